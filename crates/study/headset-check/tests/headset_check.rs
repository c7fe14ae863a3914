//! A scripted wearer goes through the check, by way of the same input code as a real one.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::time::Duration;

use bevy_math::{Quat, Vec2, Vec3};
use sightline_headset::{Controller, EyeSample, EyeWatch, Fit, HeadsetInput, Moment, Tracking};
use sightline_headset_check::{Answer, Finding, HeadsetCheck, Reading, Start, State, Subject};
use sightline_settings::Quality;
use sightline_tick::{InputFrame, Pose, Room, Side, Signal, Solid, WidgetKind};

const MS: i64 = 1_000_000;
const EYES: Vec3 = Vec3::new(0.0, 1.6, 0.0);

/// A tracker at 60 Hz, whose samples take 20 ms to arrive.
#[derive(Clone, Copy)]
struct Tracker {
    offset_deg: f32,
    is_timed: bool,
}

struct Lab {
    check: HeadsetCheck,
    input: HeadsetInput,
    eyes: EyeWatch,
    tracking: Tracking,
    moment: Moment,
    tracker: Option<Tracker>,
    level_db: Result<f32, String>,
    /// Of the processor and the GPU.
    frame_ms: [u64; 2],
    /// One picture in so many is followed by a refresh that has none.
    drops_every: Option<u32>,
    pictures: u32,
    signals: Vec<Signal>,
}

impl Lab {
    fn new(hz: u16, usual_quality: Quality) -> Self {
        let inside = Solid { min: Vec3::new(-4.0, 0.0, -4.0), max: Vec3::splat(4.0) };
        let room = Room { inside, solids: Vec::new(), start: Pose::default() };
        let hand = |x| Some(Pose::upright(Vec3::new(x, 1.0, -0.2), 0.0));
        let controllers =
            [-0.3, 0.3].map(|x| Controller { kind: "Touch", grip: hand(x), aim: hand(x), ..Controller::default() });
        let start =
            Start { things: Vec::new(), quality: Quality::Full, usual_quality, is_software: false, chime: Side::Right };
        Self {
            check: HeadsetCheck::new(start),
            input: HeadsetInput::new(room, Fit { eye_gaze: true, ..Fit::default() }),
            eyes: EyeWatch::default(),
            tracking: Tracking {
                passed_s: 1.0 / f32::from(hz),
                refresh_hz: hz.into(),
                worn: true,
                head: Some(Pose::upright(EYES, 0.0)),
                controllers,
                ..Tracking::default()
            },
            moment: Moment::default(),
            tracker: Some(Tracker { offset_deg: 0.8, is_timed: true }),
            level_db: Ok(-65.0),
            frame_ms: [3, 5],
            drops_every: None,
            pictures: 0,
            signals: Vec::new(),
        }
    }

    fn seconds(&self) -> f32 {
        self.pictures as f32 * self.tracking.passed_s
    }

    fn picture(&mut self) {
        self.pictures += 1;
        let now_ns = 1000 * MS + (f64::from(self.seconds()) * 1e9) as i64;
        (self.tracking.read_ns, self.tracking.display_ns) = (now_ns, now_ns + 30 * MS);
        self.tracking.dropped_frames = self.drops_every.is_some_and(|every| self.pictures.is_multiple_of(every)).into();
        let panels = self.check.stage().panels;
        let dot = panels.first().map(|panel| panel.point(panel.widgets[0].rect.center()));
        self.tracking.eye = self.tracker.zip(dot).map(|(Tracker { offset_deg, is_timed }, dot)| {
            let way =
                Quat::from_rotation_x(offset_deg.to_radians()) * (self.input.origin().inverse().point(dot) - EYES);
            let measured_ns = (now_ns - 20 * MS) / (1000 * MS / 60) * (1000 * MS / 60);
            EyeSample { pose: Pose::facing(EYES, way), measured_ns, is_timed, head: self.tracking.head }
        });

        self.input.profile = self.check.profile();
        self.eyes.watch(&self.tracking);
        self.moment = self.input.read(&self.tracking, &panels, false);
        let time_us = (now_ns / 1000) as u64;
        let mut frame = InputFrame { reports: self.moment.reports.clone(), ..InputFrame::default() };
        frame.samples.push(self.input.sample(&self.moment, time_us));
        self.moment.clicks.iter().for_each(|&button| frame.click(time_us, button));
        let has_level = self.pictures.is_multiple_of((self.tracking.refresh_hz / 10.0) as u32);
        let answer = self.check.advance(Reading {
            tracking: &self.tracking,
            frame,
            controls: [0, 1].map(|side| self.input.controls(&self.tracking, side)),
            eyes: self.eyes.eyes(),
            is_ready: self.input.is_present(),
            sound: Ok("Headphones".into()),
            levels_db: Vec::from_iter(has_level.then(|| self.level_db.clone().map(|it| ("Boom".into(), it)))),
            frame_times: self.frame_ms.map(|ms| vec![Duration::from_millis(ms)]),
        });
        answer.into_iter().for_each(|answer| self.check.answer(answer));
        self.signals.extend(self.check.take_signals());
    }

    fn wait(&mut self, seconds: f32) {
        (0..(seconds * self.tracking.refresh_hz) as u32).for_each(|_| self.picture());
    }

    /// Until the step is over.
    fn sit_out(&mut self, subject: Subject) -> Finding {
        let began_s = self.seconds();
        while self.check.subject() == Some(subject) {
            self.picture();
            assert!(self.seconds() - began_s < 60.0, "{subject} never ends");
        }
        self.finding(subject)
    }

    fn skip_to(&mut self, subject: Subject) {
        self.wait(0.1);
        while self.check.subject() != Some(subject) {
            self.check.skip();
        }
    }

    fn finding(&self, subject: Subject) -> Finding {
        self.check.report().0[&subject].clone()
    }

    fn press(&mut self, side: usize, down: impl Fn(&mut Controller)) {
        let before = self.tracking.controllers[side].clone();
        down(&mut self.tracking.controllers[side]);
        self.wait(0.6);
        self.tracking.controllers[side] = before;
        self.wait(0.2);
    }

    fn press_all(&mut self, side: usize) {
        self.press(side, |it| it.trigger = 1.0);
        self.press(side, |it| it.squeeze = 1.0);
        self.press(side, |it| it.stick = Vec2::X);
        self.press(side, |it| it.buttons[0] = true);
        self.press(side, |it| it.buttons[1] = true);
    }

    fn put_hand(&mut self, in_world: Vec3) {
        self.tracking.controllers[1].grip = Some(self.input.origin().inverse() * Pose::upright(in_world, 0.0));
        self.wait(0.2);
    }

    fn choose(&mut self, wanted: &str) {
        let panel = self.check.panel().unwrap();
        let is_wanted = |kind: &WidgetKind| matches!(kind, WidgetKind::Button { label, .. } if label == wanted);
        let button = panel.widgets.iter().find(|widget| is_wanted(&widget.kind)).expect(wanted);
        let (from, to) =
            (Vec3::new(0.3, 1.2, -0.2), self.input.origin().inverse().point(panel.point(button.rect.center())));
        self.tracking.controllers[1].aim = Some(Pose::facing(from, to - from));
        self.wait(1.0);
        self.press(1, |it| it.trigger = 1.0);
    }

    fn speak(&mut self, level_db: f32) {
        self.wait(1.0);
        self.level_db = Ok(level_db);
        self.wait(2.0);
    }
}

#[test]
fn working_equipment_is_ready_within_two_minutes_at_any_refresh_rate() {
    for hz in [72, 90, 120] {
        let mut lab = Lab::new(hz, Quality::Full);
        lab.wait(1.0);
        lab.press_all(0);
        assert_eq!(lab.check.subject(), Some(Subject::Buttons), "the other hand is still to be tried");
        assert_eq!(lab.input.origin().yaw_rad(), 0.0, "a stick that is being tried turns nobody");
        lab.press_all(1);

        let salt = lab.check.stage().things[0].pose.position + Vec3::Y * 0.05;
        lab.press(1, |it| it.squeeze = 1.0);
        assert!(lab.signals.is_empty(), "it is out of reach");
        lab.put_hand(salt);
        lab.tracking.controllers[1].squeeze = 1.0;
        lab.wait(0.2);
        assert_eq!((lab.check.subject(), &*lab.signals), (Some(Subject::Grab), &[Signal::Haptic(Side::Right)][..]));
        lab.put_hand(salt + Vec3::Y * 0.2);
        lab.tracking.controllers[1].squeeze = 0.0;

        lab.press(0, |it| it.stick = Vec2::Y);
        lab.wait(2.0);
        let Some(&Signal::Play(_, chime)) = lab.signals.last() else { panic!("{:?}", lab.signals) };
        assert!((lab.moment.body.head.unwrap().inverse().point(chime) - Vec3::X).length() < 0.01);
        lab.choose("Right ear");
        lab.speak(-25.0);
        let gaze = lab.sit_out(Subject::Gaze).figures;
        let frames = lab.sit_out(Subject::Frames).figures;

        let report = lab.check.report();
        assert_eq!(report.verdict(), "Ready for a participant", "{report}");
        assert!(lab.seconds() < 90.0 && lab.check.offer().is_none(), "{} s", lab.seconds());
        let near = |figure: &serde_json::Value, wanted: f64, within| (figure.as_f64().unwrap() - wanted).abs() < within;
        assert!(near(&gaze["rate_hz"], 60.0, 0.5) && near(&gaze["validation"]["accuracy_deg"], 0.8, 0.05), "{gaze}");
        // A sample waits half a picture, on average, to be read.
        assert!(near(&gaze["age_ms"], 20.0 + 500.0 / f64::from(hz), 4.2), "{gaze}");
        assert!(near(&frames[0]["cpu_ms"]["p99"], 3.0, 1e-9) && near(&frames[0]["gpu_ms"]["median"], 5.0, 1e-9));
        assert!(near(&frames[0]["shown"], 20.0 * f64::from(hz), 3.0) && frames[0]["dropped"] == 0, "{frames}");
    }
}

#[test]
fn a_wearer_who_can_do_nothing_still_gets_a_verdict_with_remedies() {
    let mut lab = Lab::new(90, Quality::Full);
    (lab.tracking.controllers[0], lab.tracker) = (Controller::default(), None);
    // It is stuck.
    lab.tracking.controllers[1].buttons[1] = true;
    lab.wait(0.1);
    lab.press_all(1);
    let findings = Subject::ALL.map(|subject| lab.sit_out(subject));
    use State::*;
    assert_eq!(findings.each_ref().map(|it| it.state), [Failed, Failed, Failed, NotChecked, Limited, Limited, Ok]);
    assert_eq!(findings[0].found, "The left hand is not tracked. In the right hand, these did not work: upper button.");
    assert!(findings.iter().all(|it| it.remedy.is_some() == matches!(it.state, Failed | Limited)));
    assert_eq!(lab.check.report().verdict(), "Not ready");
}

#[test]
fn a_headset_that_is_not_worn_stands_still_and_what_was_not_checked_is_not_ready() {
    let mut lab = Lab::new(90, Quality::Full);
    lab.skip_to(Subject::Frames);
    (lab.tracking.worn, lab.drops_every) = (false, Some(1));
    lab.wait(100.0);
    (lab.tracking.worn, lab.drops_every) = (true, None);
    assert_eq!(lab.sit_out(Subject::Frames).state, State::Ok);
    assert_eq!(lab.check.report().verdict(), "Not fully checked");
}

#[test]
fn sound_anywhere_but_in_the_right_ear_fails() {
    for (label, told) in [
        ("Left ear", "wrong side"),
        ("Both alike", "no direction"),
        ("In the room", "the room"),
        ("Nowhere", "not heard"),
    ] {
        let mut lab = Lab::new(90, Quality::Full);
        lab.skip_to(Subject::Sound);
        lab.choose(label);
        let Finding { state, found, .. } = lab.finding(Subject::Sound);
        assert!(state == State::Failed && found.contains(told) && found.contains("Headphones"), "{found}");
        assert_eq!(lab.check.subject(), Some(Subject::Microphone), "one pull of the trigger answers once");
    }
}

#[test]
fn a_steady_hum_is_no_speech_and_clipping_or_a_fault_is_told() {
    let found = |room_db, speech_db| {
        let mut lab = Lab::new(90, Quality::Full);
        lab.level_db = room_db;
        lab.skip_to(Subject::Microphone);
        lab.speak(speech_db);
        let finding = lab.sit_out(Subject::Microphone);
        assert_eq!(finding.state, State::Limited);
        finding.found + &finding.remedy.unwrap()
    };
    assert!(found(Ok(-30.0), -28.0).contains("took in no speech. Its highest level was -28 dB"));
    assert!(found(Ok(-60.0), -3.0).contains("too loud"));
    assert!(found(Err("It is unplugged.".into()), -25.0).starts_with("It is unplugged."));
}

#[test]
fn a_tracker_that_is_far_off_fails_and_one_with_no_times_has_no_age() {
    let found = |offset_deg, is_timed| {
        let mut lab = Lab::new(90, Quality::Full);
        lab.tracker = Some(Tracker { offset_deg, is_timed });
        lab.skip_to(Subject::Gaze);
        lab.sit_out(Subject::Gaze)
    };
    let (far, untimed) = (found(3.0, true), found(0.5, false));
    assert!(far.state == State::Failed && far.remedy.unwrap().contains("Calibrate"));
    assert!(untimed.state == State::Limited && untimed.figures["age_ms"].is_null());
}

#[test]
fn dropped_frames_name_the_slow_part_and_a_lower_quality_is_measured_anew() {
    for (frame_ms, slow) in [([13, 12], "The GPU"), ([13, 4], "The processor"), ([9, 9], "Each kept")] {
        let mut lab = Lab::new(90, Quality::Full);
        (lab.frame_ms, lab.drops_every) = (frame_ms, Some(9));
        lab.skip_to(Subject::Frames);
        let Finding { state, found, remedy, .. } = lab.sit_out(Subject::Frames);
        assert!(state == State::Failed && found.contains("10.0% were dropped"), "{found}");
        assert!(remedy.unwrap().starts_with(slow));

        (lab.frame_ms, lab.drops_every) = ([3, 5], Some(200));
        lab.choose("Use reduced quality");
        assert_eq!(lab.check.quality(), Quality::Reduced);
        let Finding { state, figures, .. } = lab.sit_out(Subject::Frames);
        assert_eq!((state, lab.check.offer()), (State::Ok, None));
        assert_eq!([&figures[0]["quality"], &figures[1]["quality"]], ["full", "reduced"]);
    }
}

#[test]
fn a_machine_that_has_become_fast_enough_is_offered_full_quality_again() {
    let mut lab = Lab::new(90, Quality::Reduced);
    lab.skip_to(Subject::Frames);
    lab.sit_out(Subject::Frames);
    assert_eq!(lab.check.offer(), Some(Quality::Full));
    lab.check.answer(Answer::Use(Quality::Full));
    assert_eq!((lab.check.subject(), lab.check.offer()), (None, None));
}
