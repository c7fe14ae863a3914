//! The course of a trial, and what is timed and flagged in it.

use std::collections::BTreeSet;

use bevy_math::Vec3;
use serde_json::json;
use sightline_tick::{Command, Hand, InputFrame, Pose, TICK_HZ, seconds};

use crate::{Bench, EYE, eyes_on, start};

#[test]
fn the_cross_waits_jumps_and_turns_yellow_and_green_and_only_the_phone_shows_its_aim() {
    let mut waits = BTreeSet::new();
    for seed in 0..12 {
        let mut bench = Bench::with(json!({ "mode": "head", "column": 1, "row": 1 }), seed);
        bench.wait(200);
        assert_eq!((bench.prompt().unwrap().as_str(), bench.cross()), ("Press to start", EYE + Vec3::NEG_Z));
        bench.press();
        let began = bench.ticks;
        assert!(bench.prompt().is_none() && bench.thing("markers").is_none());
        bench.until_onset();
        bench.expect("wait_s", seconds(bench.ticks - began), 0.0);
        waits.insert((bench.ticks - began) / TICK_HZ);

        bench.tick(InputFrame { displayed_us: Some(bench.time_us()), ..InputFrame::default() });
        let before = bench.stage().things;
        bench.body.head = Some(Pose::upright(EYE, 0.3));
        bench.wait(1);
        assert_eq!(bench.stage().things, before, "nothing follows the head");
        bench.press();
        let mut colours = Vec::new();
        while !bench.trial.is_finished() {
            colours.push(bench.stage().things[1].model.to_string());
            bench.press();
        }
        colours.dedup();
        assert_eq!(colours, ["cross-selected", "cross-captured"]);
        assert!(bench.trial.outcome().completed);
        bench.expect("early_presses", 0.0, 0.0);
    }
    assert_eq!(Vec::from_iter(waits), [2, 3, 4]);
}

#[test]
fn time_runs_from_the_display_and_presses_before_it_are_flagged_and_select_nothing() {
    let mut bench = Bench::new("head", 2, 2);
    bench.press();
    bench.wait(50);
    bench.press();
    bench.until_onset();
    bench.press();
    // A headset tells ahead of time when its picture will be lit.
    let displayed_us = bench.time_us() + 35_000;
    bench.tick(InputFrame { displayed_us: Some(displayed_us), ..InputFrame::default() });
    bench.press();
    bench.expect("early_presses", 3.0, 0.0);
    assert_eq!(bench.measure("error_deg"), None);

    bench.wait(60);
    let (mut frame, press_us) = (InputFrame::default(), bench.time_us() + 4321);
    frame.click(press_us, sightline_tick::Button::Select);
    bench.tick(frame);
    bench.expect("selection_time_s", (press_us - displayed_us) as f64 / 1e6, 0.0);
}

#[test]
fn a_press_selects_what_the_eyes_have_just_left_but_not_in_a_blink_nor_the_central_cross() {
    let error_after = |ticks_on_target, ticks_away| {
        let mut bench = Bench::new("gaze", 5, 3).reach_target();
        bench.wait(20);
        bench.body.gaze = eyes_on(bench.cross());
        bench.wait(ticks_on_target);
        if ticks_away > 0 {
            bench.body.gaze = eyes_on(EYE + Vec3::NEG_Z);
            bench.wait(ticks_away);
        }
        bench.press();
        bench.measure("error_deg").unwrap().round()
    };
    assert_eq!([error_after(30, 4), error_after(30, 25), error_after(2, 0)], [0.0, 22.0, 0.0]);

    let mut bench = Bench::new("gaze", 5, 3).reach_target();
    let on_target = eyes_on(bench.cross());
    bench.body.gaze = on_target;
    bench.wait(30);
    bench.body.gaze = None;
    bench.press();
    assert_eq!((bench.measure("error_deg"), bench.measure("lost_presses")), (None, Some(1.0)));
    bench.body.gaze = on_target;
    bench.press();
    bench.expect("error_deg", 0.0, 0.01);
}

#[test]
fn a_start_is_refused_until_the_participant_has_returned_but_never_for_good() {
    let mut bench = Bench::new("phone", 1, 1);
    let hand = |below_m: f32| Some(Hand { pose: Pose::upright(EYE - Vec3::Y * below_m, 0.0), grip: false });
    bench.body.hands[0] = hand(0.2);
    bench.press();
    assert_eq!(bench.prompt().unwrap(), "Lower the phone, then press");
    bench.body.hands[0] = hand(0.8);
    bench.press();
    assert!(bench.prompt().is_none() && bench.thing("phone").is_some());

    let mut bench = Bench::new("head", 1, 1);
    bench.body.head = Some(Pose::upright(EYE, 20_f32.to_radians()));
    let prompts = [(); 3].map(|()| (bench.press(), bench.prompt().is_some()).1);
    assert_eq!(prompts, [true, true, false]);
    bench.until_onset();
    bench.expect("start_offset_deg", 20.0, 0.001);
}

#[test]
fn a_pause_starts_the_trial_again_and_no_press_in_time_leaves_it_without_a_result() {
    let mut bench = Bench::new("head", 1, 1).reach_target();
    bench.tick(InputFrame { commands: vec![Command::Resume], ..InputFrame::default() });
    assert_eq!((bench.prompt().unwrap().as_str(), bench.measure("restarts")), ("Press to start", Some(1.0)));
    let mut bench = bench.reach_target();
    bench.wait(20 * TICK_HZ);
    assert!(bench.trial.is_finished() && !bench.trial.outcome().completed && bench.measure("error_deg").is_none());
}

#[test]
fn the_tv_keeps_its_height_through_a_slouch_and_moves_for_a_new_one() {
    let first = Bench::new("head", 1, 1).reach_target().trial.outcome().memory;
    assert_eq!(first["format"], "selection-memory/1");
    for (eye_m, tv_m) in [(1.65, 1.7), (1.3, 1.3)] {
        let mut bench = Bench::new("head", 3, 3);
        let stored = json!({ "format": "selection-memory/1", "eye_m": 1.7 });
        bench.trial = start(json!({ "mode": "head", "column": 3, "row": 3, "return_deg": 90 }), 0, stored).unwrap();
        bench.body.head = Some(Pose::upright(Vec3::Y * eye_m, 0.0));
        bench.wait(1);
        assert_eq!(bench.cross().y, first["eye_m"].as_f64().unwrap() as f32);
        assert_eq!(bench.reach_target().cross().y, tv_m);
    }
}
