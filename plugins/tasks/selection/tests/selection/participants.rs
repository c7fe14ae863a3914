//! The two that stand outside the tick: the mouse, and the simulated participant.

use bevy_math::Vec3;
use sightline_selection::Selection;
use sightline_tick::*;

use crate::{Bench, EYE};

const MODES: [&str; 4] = ["gaze", "head", "body", "phone"];

#[test]
fn the_mouse_on_the_target_selects_it_in_every_mode() {
    for mode in MODES {
        let (mut bench, mut puppet) = (Bench::new(mode, 1, 5), Selection.puppet());
        let mut point = |bench: &mut Bench, at: Vec3, ticks| {
            for _ in 0..ticks {
                let gaze = Some(Gaze { ray: Ray::through(EYE, at), source: GazeSource::Mouse });
                bench.body = Body { head: Some(Pose::upright(EYE, 0.0)), gaze, ..Body::default() };
                puppet.steer(&*bench.trial, &mut bench.body);
                bench.body.hands = puppet.hands(&*bench.trial, &bench.body, Controls::default());
                bench.wait(1);
            }
        };
        point(&mut bench, EYE + Vec3::NEG_Z, 5);
        let mut bench = bench.reach_target();
        point(&mut bench, EYE + Vec3::NEG_Z, 60);
        assert!(bench.thing("phone").is_none_or(|phone| phone.pose.position.y < 1.1), "it rises when the mouse moves");
        let target = bench.cross();
        point(&mut bench, target, 120);
        bench.press();
        bench.expect("error_deg", 0.0, 0.02);
        assert_eq!(puppet.hides_cursor(&*bench.trial), mode != "gaze");
    }
}

#[test]
fn simulated_eyes_lead_the_head_and_the_trunk_at_human_speeds_and_all_return() {
    for (seed, mode) in (0..12).zip(MODES.into_iter().cycle()) {
        let (mut bench, mut actor) = (Bench::new(mode, 5, 1), Selection.actor(seed, seed + 100));
        let mut bodies = Vec::new();
        while !bench.trial.is_finished() {
            let mut frame = InputFrame::default();
            actor.act(&*bench.trial, bench.time_us(), &mut frame);
            frame.displayed_us = bench.signals.contains(&Signal::Onset).then(|| bench.time_us());
            bench.tick(frame);
            bodies.push(bench.body);
        }
        assert!(bench.trial.outcome().completed && bench.measure("error_deg").unwrap() < 25.0, "{mode}");
        assert!((0.3..4.0).contains(&bench.measure("selection_time_s").unwrap()), "{mode}");

        let parts: [fn(&Body) -> Option<Vec3>; 3] = [
            |body| Some(body.gaze?.ray.direction),
            |body| Some(body.head?.forward()),
            |body| Some(body.chest?.forward()),
        ];
        let [eyes, head, trunk] = parts.map(|part| {
            let ways = Vec::from_iter(bodies.iter().map(part));
            let aside_deg = |way: &Option<Vec3>| way.map_or(0.0, |way| sightline_gaze::angle_deg(way, Vec3::NEG_Z));
            let furthest = ways.iter().map(aside_deg).fold(0.0, f32::max);
            assert!(aside_deg(ways.last().unwrap()) < 3.0, "{mode} has not returned");
            let steps = ways.windows(2).filter_map(|two| Some(sightline_gaze::angle_deg(two[0]?, two[1]?)));
            (ways.iter().position(|way| aside_deg(way) > furthest / 2.0).unwrap(), steps.fold(0.0, f32::max) / TICK_S)
        });
        assert!(eyes.0 < head.0 && head.0 <= trunk.0 + 10, "{mode}: {eyes:?} {head:?} {trunk:?}");
        assert!((300.0..900.0).contains(&eyes.1) && head.1 < 200.0 && trunk.1 < 120.0, "{eyes:?} {head:?} {trunk:?}");
    }
}
