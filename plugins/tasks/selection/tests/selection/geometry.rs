//! Angles against plane and spherical trigonometry in double precision, which shares no code with the task.

use bevy_math::{Quat, Vec3};
use serde_json::json;
use sightline_files::{Library, Shelf};
use sightline_scene::Scene;
use sightline_tick::{Hand, Pose};

use crate::{Bench, EYE, eyes_on, looking, start};

/// The angle at `eye` between two points, by the law of cosines.
fn subtended_deg(eye: Vec3, a: Vec3, b: Vec3) -> f64 {
    let length = |p: Vec3, q: Vec3| p.as_dvec3().distance(q.as_dvec3());
    let (to_a, to_b, between) = (length(eye, a), length(eye, b), length(a, b));
    ((to_a * to_a + to_b * to_b - between * between) / (2.0 * to_a * to_b)).acos().to_degrees()
}

fn places() -> impl Iterator<Item = (u8, u8)> {
    (1..=5).flat_map(|column| (1..=5).map(move |row| (column, row)))
}

#[test]
fn all_25_targets_stand_at_their_angles_subtend_theirs_and_are_whole_on_a_75_inch_screen() {
    let library = Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../../..")).unwrap();
    let scene = Scene::load(&library.open(Shelf::Scenes, "tv-room").unwrap(), &library).unwrap();
    let extent = |model: &str| scene.model(model).unwrap().bounds().1.with_z(0.0);
    let screen =
        scene.model("tv").unwrap().meshes["screen"].vertices.iter().fold(Vec3::ZERO, |most, it| most.max(it.position));
    for (column, row) in places() {
        let bench = Bench::new("gaze", column, row).reach_target();
        let [tv, cross, markers] = ["tv", "cross", "markers"].map(|model| bench.thing(model).unwrap());
        let (half, at) = (screen * tv.scale, cross.pose.position - tv.pose.position);
        assert!((half.length() * 2.0 / 0.0254 - 75.0).abs() < 0.01 && (half.x / half.y - 16.0 / 9.0).abs() < 1e-4);
        assert_eq!((tv.pose.position, at.z), (EYE + Vec3::NEG_Z, 0.0));
        let wanted = [(f64::from(column) - 3.0) * 11.0, (3.0 - f64::from(row)) * 11.0];
        for (metres, wanted, name) in [(at.x, wanted[0], "target_x_deg"), (at.y, wanted[1], "target_y_deg")] {
            assert!((f64::from(metres).atan().to_degrees() - wanted).abs() < 1e-4);
            bench.expect(name, wanted, 0.0);
        }
        for axis in [Vec3::X, Vec3::Y] {
            let reach = extent("cross") * cross.scale * axis;
            let size_deg = subtended_deg(EYE, cross.pose.position - reach, cross.pose.position + reach);
            assert!((size_deg - 1.06).abs() < 0.002, "{size_deg} at {column}, {row}");
        }
        assert!((at.abs() + extent("markers") * markers.scale).cmple(half).all());
    }
}

#[test]
fn pointing_ahead_misses_each_target_by_its_eccentricity() {
    for (column, row) in places() {
        let mut bench = Bench::new("head", column, row).reach_target();
        bench.press();
        let [x, y] = [column, row].map(|place| (11.0 * (f64::from(place) - 3.0)).to_radians().tan());
        bench.expect("error_deg", x.hypot(y).atan().to_degrees(), 0.001);
    }
    // Not the 31.11 degrees that adding 22 to 22 by Pythagoras would give.
    let mut corner = Bench::new("head", 5, 1).reach_target();
    corner.press();
    corner.expect("error_deg", 29.743, 0.001);
    assert!(corner.measure("error_x_deg").unwrap() < -15.0 && corner.measure("error_y_deg").unwrap() < -15.0);
}

#[test]
fn every_mode_is_measured_at_the_eyes_wherever_its_ray_starts() {
    for (column, row) in [(1, 1), (5, 1), (1, 5), (5, 5), (3, 3), (4, 2)] {
        for mode in ["gaze", "head", "body", "phone"] {
            let mut bench = Bench::new(mode, column, row);
            // Strapped on askew.
            let (chest, strap) = (
                EYE + Vec3::new(0.02, -0.35, -0.05),
                Pose::new(Vec3::ZERO, Quat::from_rotation_z(1.0) * Quat::from_rotation_x(0.7)),
            );
            bench.body.chest = Some(looking(chest, EYE + Vec3::NEG_Z) * strap);
            bench.body.hands[1] = Some(Hand { pose: Pose::upright(EYE - Vec3::Y * 0.8, 0.0), grip: true });
            let mut bench = bench.reach_target();
            let (target, mut eye) = (bench.cross(), EYE);
            let chosen = target + Vec3::new(0.05, -0.02, 0.0);
            match mode {
                "gaze" => bench.body.gaze = eyes_on(chosen),
                "head" => {
                    eye += Vec3::new(0.1, -0.05, -0.1);
                    bench.body.head = Some(looking(eye, chosen));
                }
                "body" => bench.body.chest = Some(looking(chest + Vec3::X * 0.03, chosen) * strap),
                _ => {
                    let in_hand = bench.body.hands[1].unwrap().pose.inverse() * bench.thing("phone").unwrap().pose;
                    let phone = looking(EYE + Vec3::new(0.15, -0.2, -0.4), chosen);
                    bench.body.hands[1] = Some(Hand { pose: phone * in_hand.inverse(), grip: true });
                }
            }
            bench.wait(30);
            bench.press();
            bench.expect("error_deg", subtended_deg(eye, target, chosen), 0.002);
            bench.expect("eye_distance_m", f64::from(1.0 + eye.z), 1e-4);
            assert!(bench.measure("error_x_deg").unwrap() > 1.5 && bench.measure("error_y_deg").unwrap() < -0.3);
            assert_eq!(bench.measure("chest_tracked"), (mode == "body").then_some(1.0));
        }
    }
}

#[test]
fn a_ray_that_misses_the_plane_of_the_tv_is_a_large_error() {
    let mut bench = Bench::new("head", 3, 3).reach_target();
    bench.body.head = Some(Pose::upright(EYE, 120_f32.to_radians()));
    bench.press();
    bench.expect("error_deg", 120.0, 0.01);
}

#[test]
fn with_no_tracker_the_chest_turns_with_the_hands_and_leans_with_the_neck_and_ignores_a_glance() {
    let hands = |yaw_rad| {
        let hand = |x| Pose::upright(Vec3::Y, yaw_rad) * Pose::upright(Vec3::new(x, 0.0, -0.2), 0.0);
        [-0.2, 0.2].map(|x| Some(Hand { pose: hand(x), grip: false }))
    };
    let aim_deg = |with_hands: bool, change: &dyn Fn(&mut Bench)| {
        let mut bench = Bench::new("body", 3, 3);
        bench.body.hands = if with_hands { hands(0.0) } else { [None; 2] };
        let mut bench = bench.reach_target();
        let before = bench.stage().aim.unwrap().direction;
        change(&mut bench);
        bench.press();
        bench.expect("chest_tracked", 0.0, 0.0);
        let after = bench.stage().aim.unwrap().direction;
        let angles = |way: Vec3| [f64::from(way.x / -way.z).atan(), f64::from(way.y).asin()].map(f64::to_degrees);
        [0, 1].map(|axis| (angles(after)[axis] - angles(before)[axis]).round())
    };
    let neck = EYE + Vec3::new(0.0, -0.15, 0.09);
    let glance = |bench: &mut Bench| {
        bench.body.head = Some(Pose::upright(neck, 20_f32.to_radians()) * Pose::upright(EYE - neck, 0.0));
    };
    assert_eq!(aim_deg(true, &|bench| bench.body.hands = hands(-15_f32.to_radians())), [15.0, 0.0]);
    assert_eq!(aim_deg(true, &glance), [0.0, 0.0]);
    assert_eq!(aim_deg(false, &glance), [-20.0, 0.0], "with no hands, only the head can tell");
    // Ten degrees backwards, about hips half a metre below the neck.
    let leant = Pose::upright(EYE + Vec3::new(0.0, -0.0076, 0.0868), 0.0);
    assert_eq!(aim_deg(true, &|bench| bench.body.head = Some(leant)), [0.0, 10.0]);
}

#[test]
fn the_geometry_follows_its_settings_and_what_cannot_be_shown_is_refused() {
    let settings = json!({ "mode": " Head", "column": 1, "row": 2, "columns": 2, "rows": 3, "spacing_deg": 8,
        "distance_m": 2, "tv_inches": 98, "cross_deg": 2 });
    let bench = Bench::with(settings, 0).reach_target();
    assert!(bench.cross().abs_diff_eq(EYE + Vec3::new(-0.139_854, 0.0, -2.0), 1e-5));

    for (key, value, told) in [
        ("mode", json!("gase"), "gaze"),
        ("column", json!(6), "the grid has 5 columns"),
        ("row", json!(1.5), "whole number"),
        ("spacing_deg", json!(13), "is off a 75-inch TV"),
        ("distance_m", json!(3), "m of room ahead"),
        ("waits_s", json!([2, "3"]), "a list of them"),
        ("wait_s", json!(2), "waits_s"),
    ] {
        let mut settings = json!({ "mode": "gaze", "column": 1, "row": 1 });
        settings[key] = value;
        let problems = start(settings, 0, json!(null)).err().unwrap().to_string();
        assert!(problems.contains(told), "{problems}");
    }
}
