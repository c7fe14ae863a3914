//! `doctor --headset`, worn from start to finish.

use std::fs;

use bevy::math::{Vec2, Vec3};
use serde_json::Value;
use sightline_tick::Pose;

use super::{ended, log, monado::Monado, spawn};
use crate::{Lab, window::until};

/// Does each of the `moves` in turn, again and again, until the terminal has `wanted`.
fn repeat(lab: &Lab, monado: &mut Monado, wanted: &str, moves: &[&dyn Fn(&mut Monado)]) {
    let mut moves = moves.iter().cycle();
    until(
        lab,
        wanted,
        || {},
        || {
            assert!(!log(lab).contains("error: "), "{}", log(lab));
            log(lab).contains(wanted) || {
                moves.next().unwrap()(monado);
                monado.send();
                monado.shrink();
                std::thread::sleep(std::time::Duration::from_millis(700));
                false
            }
        },
    );
}

/// Pulls the right trigger at a point of the verdict's panel, in metres from its centre.
fn choose(lab: &Lab, monado: &mut Monado, at: Vec2, wanted: &str) {
    let from = monado.head.point(Vec3::new(0.2, -0.3, -0.2));
    monado.hands[1].pose = Pose::facing(from, monado.head.point(at.extend(-0.9)) - from);
    repeat(lab, monado, wanted, &[&|it| it.hands[1].trigger = 0.0, &|it| it.hands[1].trigger = 1.0]);
    monado.hands[1].trigger = 0.0;
    monado.send();
}

#[test]
fn the_wearer_is_led_to_a_verdict_and_the_lower_quality_is_saved() {
    let lab = Lab::new();
    fs::write(lab.path("sightline.toml"), "quality = 'reduced' # for the test").unwrap();
    let mut monado = Monado::start(&lab);
    let mut app = spawn(&lab, &mut monado.sightline(&lab, "doctor --headset"));
    repeat(&lab, &mut monado, "Step 1 of 7: Buttons", &[&|_| {}]);

    let set = |monado: &mut Monado, level: f32| {
        for hand in &mut monado.hands {
            (hand.trigger, hand.squeeze, hand.stick) = (level, level, Vec2::X * level);
            (hand.thumb, hand.upper) = ([level > 0.0; 2], level > 0.0);
        }
    };
    repeat(&lab, &mut monado, "Step 2 of 7: Grab", &[&|it| set(it, 1.0), &|it| set(it, 0.0)]);
    set(&mut monado, 0.0);
    let hold = |monado: &mut Monado, height_m: f32, squeeze| {
        let place = Pose::upright(monado.head.point(Vec3::new(0.0, height_m, -0.4)), 0.0);
        (monado.hands[1].pose, monado.hands[1].squeeze) = (place, squeeze);
    };
    let lift: [&dyn Fn(&mut Monado); 4] =
        [&|it| hold(it, -0.1, 0.0), &|it| hold(it, -0.35, 0.0), &|it| hold(it, -0.35, 1.0), &|it| hold(it, -0.1, 1.0)];
    repeat(&lab, &mut monado, "Step 3 of 7: Teleport", &lift);
    monado.hands[1].squeeze = 0.0;
    // It has no sound card and no eye tracker, so their steps end by themselves.
    repeat(
        &lab,
        &mut monado,
        "Step 7 of 7",
        &[&|it| it.hands[0].stick = Vec2::Y, &|it| it.hands[0].stick = Vec2::ZERO],
    );
    monado.hands[0].stick = Vec2::ZERO;
    repeat(&lab, &mut monado, "Not ready.", &[&|_| {}]);

    choose(&lab, &mut monado, Vec2::new(0.0, -0.29), "New studies will be drawn at plain quality");
    assert_eq!(lab.read("sightline.toml").trim_ascii(), b"quality = \"plain\" # for the test");
    choose(&lab, &mut monado, Vec2::new(0.36, -0.29), "To report a problem, attach");
    assert_eq!(ended(&lab, &mut app), Some(0), "{}", log(&lab));
    assert!(!log(&lab).contains("ERROR"), "{}", log(&lab));

    let file = fs::read_dir(lab.path("data/headset-checks")).unwrap().next().unwrap().unwrap().path();
    let report: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    let findings = &report["findings"];
    let states =
        ["buttons", "grab", "teleport", "sound", "microphone", "gaze", "frames"].map(|it| &findings[it]["state"]);
    assert_eq!(states, ["ok", "ok", "ok", "failed", "limited", "limited", "failed"], "{report:#}");
    for (frames, quality) in [0, 1].map(|at| &findings["frames"]["figures"][at]).into_iter().zip(["reduced", "plain"]) {
        let is_measured = |figure: &Value| figure.as_f64().is_some_and(|figure| figure > 0.0);
        let figures = [&frames["cpu_ms"]["median"], &frames["gpu_ms"]["median"], &frames["dropped"]];
        assert!(frames["quality"] == quality && figures.into_iter().all(is_measured), "{frames}");
    }
    assert!(report["equipment"]["runtime"].as_str().unwrap().contains("Monado"));
    assert_eq!(report["equipment"]["left_hand"], "Index");
    assert!(!report.to_string().contains(lab.0.path().to_str().unwrap()));
}
