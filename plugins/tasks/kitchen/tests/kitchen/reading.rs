//! Panels in a headset: how large their text is, how the heads-up display follows, and the ray that works the switches.

use bevy_math::{Quat, Vec2, Vec3, ops};
use sightline_kitchen::Cooking;
use sightline_tick::{Body, Button, GazeSource, InputFrame, Panel, Pose, Ray, Side, Task, WidgetKind};

use crate::{
    bench::Bench,
    human::{Human, ROOM},
    mouse::Mouse,
};

fn panel(bench: &Bench, id: &str) -> Panel {
    bench.stage().panels.into_iter().find(|panel| panel.id == id).unwrap()
}

/// The angle of the smallest em on a panel, at the far end of its line.
pub fn smallest_deg(panel: &Panel, eye: Vec3) -> f32 {
    let sizes = panel.widgets.iter().filter_map(|widget| match widget.kind {
        WidgetKind::Text { em, .. } | WidgetKind::Button { em, .. } => {
            let ends = [widget.rect.min.x, widget.rect.max.x].map(|x| Vec2::new(x, widget.rect.center().y));
            let distance = ends.map(|end| panel.point(end).distance(eye)).into_iter().fold(0.0, f32::max);
            Some(2.0 * ops::atan(em / 2.0 / distance).to_degrees())
        }
        _ => None,
    });
    sizes.fold(f32::INFINITY, f32::min)
}

fn corners(panel: &Panel, head: &Pose) -> [Vec3; 4] {
    [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|corner| head.inverse().point(panel.point(corner * panel.size)))
}

#[test]
fn all_text_of_a_meal_is_at_least_1_2_degrees_high() {
    for source in [GazeSource::Head, GazeSource::Mouse] {
        let (mut bench, mut cook) = (Bench::of("menu-fish", "static"), Cooking.actor(1, 1));
        let (mut read, mut heads) = (std::collections::BTreeSet::new(), [Vec3::ZERO; 2]);
        while !bench.trial.is_finished() {
            let mut frame = InputFrame::default();
            cook.act(&*bench.trial, bench.time_us(), &mut frame);
            frame.samples[0].body.gaze.as_mut().unwrap().source = source;
            frame.edges.clear();
            bench.step(&frame);
            if !bench.tick.is_multiple_of(30) {
                continue;
            }
            heads = [heads[1], bench.body.head.unwrap().position];
            // The display may fall behind someone who backs away from it.
            for panel in bench.stage().panels.iter().filter(|panel| panel.overlay && heads[0] == heads[1]) {
                // In a window, what is moved aside keeps its size on the screen.
                let square_on = panel.pose.point(Vec3::Z * panel.pose.inverse().point(heads[1]).z);
                let degrees = smallest_deg(panel, if source == GazeSource::Mouse { square_on } else { heads[1] });
                assert!(degrees >= 1.2, "{}: {degrees} at tick {}", panel.id, bench.tick);
                read.insert(panel.id[..3].to_owned());
            }
        }
        assert_eq!(read.len(), 2);
    }
    let switches = panel(&Human::new(0).bench, "switches");
    assert!(smallest_deg(&switches, ROOM.start.position + Vec3::Y * 1.62) >= 1.2);
}

#[test]
fn in_a_headset_the_display_hangs_still_while_it_is_read_and_glides_after_a_turn() {
    // At 90 Hz, so that each sample is one tick of the glide.
    let mut human = Human::new(2);
    let (start, hung) = (human.trunk, panel(&human.bench, "heads-up"));
    let top = corners(&hung, &human.head()).map(|corner| corner.normalize().y).into_iter().fold(0.0, f32::max);
    assert!(ops::asin(top).to_degrees() <= 15.0);
    let look = |human: &mut Human, seconds: f32, [yaw_deg, pitch_deg]: [f32; 2]| {
        let from = Vec2::new(human.trunk.yaw_rad(), human.pitch_rad);
        human.play(seconds, |human, part| {
            let now = from.lerp(Vec2::new(yaw_deg.to_radians(), pitch_deg.to_radians()), part);
            (human.trunk, human.pitch_rad) = (Pose::upright(start.position, now.x), now.y);
        });
    };
    for degrees in [[18.0, 15.0], [-18.0, 15.0], [0.0, -10.0]] {
        look(&mut human, 0.5, degrees);
        human.wait(2.0);
    }
    [[35.0, 0.0], [0.0, 0.0]].into_iter().for_each(|degrees| look(&mut human, 0.25, degrees));
    human.wait(1.0);
    assert_eq!(panel(&human.bench, "heads-up").pose, hung.pose);

    look(&mut human, 0.3, [90.0, 0.0]);
    let mut yaws_deg = Vec::new();
    human.play(4.0, |human, _| {
        let pose = panel(&human.bench, "heads-up").pose;
        assert!((pose.rotation * Vec3::X).y.abs() < 1e-4, "it rolls");
        yaws_deg.push(pose.yaw_rad().to_degrees());
    });
    let steps: Vec<f32> = yaws_deg.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(steps.iter().all(|step| *step >= 0.0) && steps.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 1.0));
    assert!(yaws_deg[0] < 1.0 && (yaws_deg.last().unwrap() - 90.0).abs() < 0.1, "{yaws_deg:?}");
}

#[test]
fn the_display_goes_along_with_a_teleport_or_a_snap_turn_at_once() {
    let mut human = Human::new(0);
    let seen = |human: &Human| corners(&panel(&human.bench, "heads-up"), &human.head()).map(Vec3::normalize);
    let before = seen(&human);
    for (step, degrees) in [(Vec3::X * 1.5, 0.0), (Vec3::ZERO, 30.0), (Vec3::X * -2.0, -120.0), (Vec3::Y * 0.3, 0.0)] {
        human.move_trunk(Pose::upright(human.trunk.position + step, human.trunk.yaw_rad() + f32::to_radians(degrees)));
        for seconds in [0.03, 0.1, 1.0] {
            human.wait(seconds);
            assert!(seen(&human).into_iter().zip(before).all(|(now, before)| now.distance(before) < 0.002));
        }
    }
}

#[test]
fn the_display_comes_nearer_rather_than_hang_inside_the_fridge() {
    let mut human = Human::new(0);
    let distance = |human: &Human| panel(&human.bench, "heads-up").pose.position.distance(human.trunk.position);
    assert!(distance(&human) > 0.8);
    human.move_trunk(Pose::upright(Vec3::new(-2.6, 1.6, -0.65), 0.0));
    human.wait(0.1);
    assert!(corners(&panel(&human.bench, "heads-up"), &Pose::default()).iter().all(|corner| corner.z > -1.32));
}

#[test]
fn at_a_desk_the_display_never_leaves_the_window() {
    let mouse = &mut Mouse::new(Bench::of("steak", "static"));
    for tick in 0..1800 {
        let wave = |hz: f32| ops::sin(tick as f32 / 90.0 * hz * std::f32::consts::TAU);
        let rotation = Quat::from_rotation_y(2.0 * wave(0.31)) * Quat::from_rotation_x(1.3 * wave(0.43));
        let head = Pose::new(Vec3::new(wave(0.2), 1.35 + 0.28 * wave(1.0), -0.7), rotation);
        mouse.bench.step_as(Body { head: Some(head), ..mouse.body() });
        for corner in corners(&panel(&mouse.bench, "heads-up"), &head) {
            // 60 degrees high, and as narrow as 4 to 3.
            let half_height = -corner.z * ops::tan(30.0_f32.to_radians());
            assert!(corner.y.abs() < half_height && corner.x.abs() < half_height * 4.0 / 3.0, "{corner} at {tick}");
        }
    }
}

#[test]
fn a_ray_from_a_free_hand_works_the_switches_and_one_from_a_full_hand_does_not() {
    let mut human = Human::new(1);
    let switches = panel(&human.bench, "switches");
    let button = switches.point(switches.widgets[1].rect.center());
    let select = |human: &mut Human| {
        human.pointer = Some(Ray::through(human.hand().position, button));
        human.wait(0.1);
        let mut frame = InputFrame::default();
        frame.click(human.bench.time_us(), Button::Select);
        human.bench.step(&frame);
        human.bench.all("switch").count()
    };
    assert_eq!((select(&mut human), human.bench.haptics.pop().map(|tick| tick.1)), (1, Some(Side::Left)));
    let pan = crate::courses::handle(&human.things("pan")[0]);
    human.take("pan", pan).unwrap();
    assert_eq!(select(&mut human), 1);
}

#[test]
fn the_heads_up_display_never_covers_the_panel_on_the_wall() {
    for source in [GazeSource::Head, GazeSource::Mouse] {
        let (mut bench, mut cook) = (Bench::of("lesson menu-fish", "static"), Cooking.actor(2, 2));
        let mut nearly = 0;
        while !bench.trial.is_finished() {
            let mut frame = InputFrame::default();
            cook.act(&*bench.trial, bench.time_us(), &mut frame);
            frame.samples[0].body.gaze.as_mut().unwrap().source = source;
            frame.edges.clear();
            bench.step(&frame);
            let (panels, eye) = (bench.stage().panels, bench.body.head.unwrap().position);
            let [Some(wall), Some(display)] = ["switches", "heads-up"].map(|id| panels.iter().find(|it| it.id == id))
            else {
                continue;
            };
            let covers = |margin: f32| {
                let grid = (0..45).map(|at| Vec2::new((at % 9) as f32 / 8.0, (at / 9) as f32 / 4.0));
                let mut points = grid.map(|at| wall.point(at * (wall.size + 2.0 * margin) - margin));
                points.any(|point| display.hit(&Ray::through(eye, point)).is_some())
            };
            assert!(!covers(0.0), "at tick {}", bench.tick);
            nearly += usize::from(covers(0.06));
        }
        assert!(nearly > 90, "the two never met");
    }
}
