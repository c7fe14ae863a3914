//! The check of the eye tracker, and panels that the gaze operates.

use bevy_math::{Quat, Vec3};
use sightline_tick::{Button, GazeSource, InputFrame, Ray, Report};

use crate::{panels::words, *};

/// Trials 1 and 2 are by hand, and 3 and 4 by the eyes.
const CHECKED: &str = r#"format = "study/1"
title = "Toy"
task = "toy"
scene = "room"
validation = { points = 5, accuracy_deg = 1.5 }

[[blocks]]
name = "test"
settings = { presses = 2 }
order = "fixed"
repeats = 2
auto_start_s = 0
within.mode = ["hand", "eyes"]
validate_gaze = ["Eyes"]
"#;

fn has_failed(session: &Session) -> bool {
    session.progress().validation_failed
}

/// Plays until `done`, with an eye tracker that changes the true gaze at the dots so.
fn track(session: &mut Session, commands: &[Command], change: fn(Vec3) -> Vec3, done: impl Fn(&Session) -> bool) {
    let mut driver = Driver::default();
    for tick in 0..20_000 {
        let mut frame = driver.frame(session);
        frame.commands = if tick == 0 { commands.into() } else { Vec::new() };
        let at_dot = frame.samples.iter_mut().filter(|_| session.progress().validation_point.is_some());
        for gaze in at_dot.filter_map(|sample| sample.body.gaze.as_mut()) {
            (gaze.ray.direction, gaze.source) = (change(gaze.ray.direction), GazeSource::Eye);
        }
        session.tick(frame);
        if done(session) {
            return;
        }
    }
    panic!("stuck at {:?}", session.progress());
}

fn off_by_five(direction: Vec3) -> Vec3 {
    Quat::from_rotation_y(5_f32.to_radians()) * direction
}

fn checked_trials(records: &[Record]) -> Vec<Value> {
    let before = events(records, "validation").into_iter().filter(|data| data["closing"].is_null());
    before.map(|data| json!([data["trial"], data["passed"]])).collect()
}

#[test]
fn the_simulated_participant_passes_before_the_marked_condition_only() {
    let records = play_out(Lab::new(CHECKED).start(0));
    assert_eq!((checked_trials(&records), ends(&records).len()), (vec![json!([3, true])], 4));
    let found = &events(&records, "validation")[0]["found"];
    assert!((found["accuracy_deg"].as_f64().unwrap() - 0.7).abs() < 0.05, "{found}");
    assert_eq!(found["points"].as_array().unwrap().len(), 5);

    let strict = play_out(Lab::new(&CHECKED.replace("1.5", "0.1")).start(0));
    assert_eq!((checked_trials(&strict), events(&strict, "validation_overridden").len()), (vec![json!([3, false])], 1));
}

#[test]
fn a_failure_waits_for_the_operator_who_retries_or_overrides_on_the_record() {
    let lab = Lab::new(CHECKED);
    let mut session = lab.start(0);
    track(&mut session, &[Command::Override("too early".into())], off_by_five, has_failed);
    let since_us = session.time_us();
    track(&mut session, &[Command::Skip, Command::Redo], off_by_five, |it| it.time_us() > since_us + 5_000_000);
    assert!(has_failed(&session) && words(&session)[1].contains("operator"));
    track(&mut session, &[Command::Validate], |_| Vec3::NEG_Z, has_failed);
    track(&mut session, &[Command::Override("squint".into())], off_by_five, Session::is_finished);

    let path = session.progress().recording.to_owned();
    let records = close(session);
    let faults = Vec::from_iter(events(&records, "validation").iter().map(|data| data["found"]["faults"][0].clone()));
    assert_eq!(faults, ["accuracy", "frozen", "accuracy"], "the one after the trials waits for nobody");
    let [overridden] = &events(&records, "validation_overridden")[..] else { panic!("one override") };
    assert_eq!(
        json!([overridden["validation"], overridden["reason"], overridden["last_trial"]]),
        json!([2, "squint", 4])
    );
    assert_eq!(ends(&records).len(), 4);
    assert_eq!(sightline_session::verify(&path, &[Arc::new(toy::Toy)]).unwrap().difference, None);
}

#[test]
fn it_comes_again_on_resuming_after_the_headset_was_off_and_on_request() {
    let lab = Lab::new(CHECKED);
    let mut session = lab.start(0);
    play(&mut session, &mut Driver::default(), &[], at(1, Phase::Trial, 0.1));
    play(&mut session, &mut Driver::default(), &[Command::Validate], at(3, Phase::Trial, 0.1));
    let reports = vec![Report::Device { what: "worn".into(), value: "false".into() }];
    session.tick(InputFrame { reports, ..InputFrame::default() });
    reach(&mut session, at(4, Phase::Trial, 0.1));
    assert_eq!(checked_trials(&close(session)), [2, 3, 4].map(|trial| json!([trial, true])));

    assert_eq!(checked_trials(&play_out(lab.start(0))), [json!([4, true])]);
    let resumed = lab.1.path().join("toy/P1/002.mcap");
    assert_eq!(sightline_session::verify(&resumed, &[Arc::new(toy::Toy)]).unwrap().difference, None);
}

#[test]
fn a_pause_repeats_its_dot() {
    let lab = Lab::new(CHECKED);
    let (mut session, mut driver) = (lab.start(0), Driver::default());
    play(&mut session, &mut driver, &[], |it| it.progress().validation_point == Some(2));
    let since_us = session.time_us();
    play(&mut session, &mut driver, &[], |it| it.time_us() > since_us + 1_300_000);
    play(&mut session, &mut driver, &[Command::Pause("tea".into())], |it| it.time_us() > since_us + 3_000_000);
    play(&mut session, &mut driver, &[Command::Resume], |it| it.progress().validation_point == Some(3));
    assert!(session.time_us() > since_us + 4_750_000);
    assert_eq!(checked_trials(&play_out(session)), [json!([3, true])]);
}

#[test]
fn a_click_answers_what_the_eyes_have_just_left_and_none_does_in_a_blink() {
    for (is_blinking, phase) in [(false, Phase::Trial), (true, Phase::Instructions)] {
        let lab = Lab::new(STUDY);
        let (mut session, mut driver) = (lab.start(0), Driver::default());
        // The driver's gaze is on Start by now, and it has not pressed yet.
        play(&mut session, &mut driver, &[], |it| it.time_us() > 800_000);
        for tick in 0..8 {
            let mut frame = driver.frame(&session);
            let gaze = &mut frame.samples[0].body.gaze;
            gaze.iter_mut().for_each(|gaze| gaze.ray = Ray { direction: Vec3::Y, ..gaze.ray });
            gaze.take_if(|_| is_blinking);
            if tick == 7 {
                frame.click(session.time_us(), Button::Select);
            }
            session.tick(frame);
        }
        assert_eq!(session.progress().phase, phase);
    }
}

#[test]
fn with_a_dwell_a_whole_study_needs_no_press() {
    let with_dwell = |dwell: &str| {
        let lab = Lab::new(&STUDY.replace("blocks = [", &format!("{dwell}\nblocks = [")));
        let (mut session, mut driver, mut presses) = (lab.start(0), Driver::default(), 0);
        while !session.is_finished() && session.time_us() < 200_000_000 {
            let frame = driver.frame(&session);
            presses += frame.presses().filter(|button| *button == Button::Select).count();
            session.tick(frame);
        }
        (presses, Vec::from_iter(responses(&close(session)).into_iter().cloned()))
    };
    let (by_button, by_dwell) = (with_dwell(""), with_dwell("panel_dwell_s = 0.3"));
    assert!(by_button.0 > 10 && by_button.1.len() == 2);
    assert_eq!(by_dwell, (0, by_button.1));
}

#[test]
fn mistakes_in_the_study_file_are_named_with_their_lines() {
    let cases = [
        ("points = 5", "points = 7", 5, "Give 5 or 9"),
        ("accuracy_deg = 1.5", "accuracy_deg = -1", 5, "from 0.01 to 45"),
        ("accuracy_deg", "acuracy_deg", 5, "`accuracy_deg`?"),
        ("[\"Eyes\"]", "\"eye\"", 14, "`eyes`?"),
        ("validate_gaze = [\"Eyes\"]", "", 5, "no block uses it"),
        ("scene = \"room\"", "scene = \"room\"\npanel_dwell_s = 800", 5, "from 0.3 to 5"),
    ];
    for (right, wrong, line, words) in cases {
        let problems = load(&CHECKED.replace(right, wrong)).err().unwrap();
        assert!(problems.iter().all(|it| it.line == Some(line) && it.to_string().contains(words)), "{problems}");
    }
}

#[test]
fn the_check_after_the_last_gaze_trial_shows_drift_in_the_tables() {
    let lab = Lab::new(CHECKED);
    let mut session = lab.start(0);
    reach(&mut session, at(4, Phase::Trial, 0.1));
    track(&mut session, &[], off_by_five, Session::is_finished);
    close(session);
    let (rows, _) = people::trials(&lab, "analysed validation validation_after");
    assert_eq!(rows, ["true  ", "true  ", "true passed failed", "true passed failed"]);
    let page = lab.1.path().join("report.html");
    sightline_results::report(lab.1.path(), &page, &Default::default(), &mut |_, _| {}).unwrap();
    let page = std::fs::read_to_string(page).unwrap();
    assert!(page.contains("did not pass, and they are analysed: P1 (2 trials)") && page.contains("after trial 4"));
}
