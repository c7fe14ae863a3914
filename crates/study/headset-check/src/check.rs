//! The steps, one after another.

use std::{collections::BTreeMap, mem, time::Duration};

use bevy_math::Vec3;
use serde_json::Value;
use sightline_headset::{Eyes, Tracking};
use sightline_session::{Placement, Pointing};
use sightline_settings::Quality;
use sightline_tick::{
    Body, InputFrame, InputProfile, Panel, Pose, Report as Told, Side, Signal, Sound, Stage, TICK_HZ, Thing,
};

use crate::{
    Finding, Report, State, Subject,
    frames::Frames,
    gaze::{self, GazeStep},
    hands::{Buttons, Grab},
    hearing::{self, Levels, SOUND_REMEDY},
};

/// A step that the wearer cannot do ends by itself, since a broken controller could not say so.
pub(crate) const PATIENCE_S: f32 = 45.0;
pub(crate) const FRAMES_S: f32 = 20.0;
/// The time to read what the dots are for.
const EXPLAINING_S: f32 = 5.0;
const CHIME_EVERY_S: f32 = 1.5;
/// Far above the ids of the kitchen's things.
const THING_ID: u32 = 1 << 30;

/// What a check begins with.
pub struct Start {
    /// What stands in the room all the while, so that a frame costs what it does in a study.
    pub things: Vec<Thing>,
    /// The first to measure.
    pub quality: Quality,
    /// The one that new studies have on this machine.
    pub usual_quality: Quality,
    /// Whether the processor draws, for want of a GPU.
    pub is_software: bool,
    /// Where the chime is to play. Draw it at random.
    pub chime: Side,
}

/// All that is known at one picture.
pub struct Reading<'a> {
    /// From the headset.
    pub tracking: &'a Tracking,
    /// The same in the world, as a session would get it.
    pub frame: InputFrame,
    /// As [`sightline_headset::HeadsetInput::controls`].
    pub controls: [Vec<(&'static str, bool)>; 2],
    /// Whether the eye tracker sends anything.
    pub eyes: Eyes,
    /// The headset is worn, and no shader is left to compile. Otherwise the check stands still.
    pub is_ready: bool,
    /// The name of the device that plays, or why none does.
    pub sound: Result<String, String>,
    /// While [`HeadsetCheck::subject`] is the microphone: its name and level for each new tenth of a second, or its fault.
    pub levels_db: Vec<Result<(String, f32), String>>,
    /// The processor's and the GPU's times for the frames since the last reading.
    pub frame_times: [Vec<Duration>; 2],
}

/// What the wearer can choose on the panel, and the operator in the window.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    /// This step cannot be done.
    GiveUp,
    /// The chime is in that ear.
    Ear(Side),
    /// It is alike in both.
    BothEars,
    /// It comes from outside the headset.
    Room,
    /// New studies on this machine are to have this quality.
    Use(Quality),
    /// The verdict has been read.
    Finish,
}

pub(crate) enum Step {
    Buttons(Buttons),
    /// From the first sight of the head.
    Grab(Option<Grab>),
    Teleport,
    /// With the time until the next chime.
    Sound(f32),
    Microphone(Levels),
    GazeExplained,
    Gaze(Box<GazeStep>),
    Frames(Frames),
    Verdict,
}

/// A check in progress.
pub struct HeadsetCheck {
    start: Start,
    pub(crate) step: Step,
    /// For how long it has run.
    pub(crate) step_s: f32,
    findings: BTreeMap<Subject, Finding>,
    /// Each quality that was measured to the end.
    measured: Vec<Frames>,
    /// The input that waits for a tick, and the share of a tick that has passed.
    waiting: InputFrame,
    tick_share: f32,
    body: Body,
    sound_device: String,
    placement: Placement,
    pointing: Pointing,
    signals: Vec<Signal>,
}

impl HeadsetCheck {
    /// At its first step.
    pub fn new(start: Start) -> Self {
        Self {
            start,
            step: Step::Buttons(Buttons::default()),
            step_s: 0.0,
            findings: BTreeMap::new(),
            measured: Vec::new(),
            waiting: InputFrame::default(),
            tick_share: 0.0,
            body: Body::default(),
            sound_device: String::new(),
            placement: Placement::default(),
            pointing: Pointing::default(),
            signals: Vec::new(),
        }
    }

    /// What is being checked. `None` at the verdict.
    pub fn subject(&self) -> Option<Subject> {
        Some(match self.step {
            Step::Buttons(_) => Subject::Buttons,
            Step::Grab(_) => Subject::Grab,
            Step::Teleport => Subject::Teleport,
            Step::Sound(_) => Subject::Sound,
            Step::Microphone(_) => Subject::Microphone,
            Step::GazeExplained | Step::Gaze(_) => Subject::Gaze,
            Step::Frames(_) => Subject::Frames,
            Step::Verdict => return None,
        })
    }

    /// The quality to draw at.
    pub fn quality(&self) -> Quality {
        self.start.quality
    }

    /// What the controls mean. While the buttons are tried, they move nobody.
    pub fn profile(&self) -> InputProfile {
        InputProfile { clicker: matches!(self.step, Step::Buttons(_)), ..InputProfile::default() }
    }

    /// The quality that this machine had better use: the next lower one after dropped frames, or else the one that was
    /// just found to work.
    pub fn offer(&self) -> Option<Quality> {
        let last = self.measured.last().filter(|last| last.quality == self.quality() && self.subject().is_none())?;
        match last.drops_too_many() {
            true => last.quality.lower(),
            false => Some(last.quality).filter(|quality| *quality != self.start.usual_quality),
        }
    }

    /// What was found so far.
    pub fn report(&self) -> Report {
        let finding =
            |it| self.findings.get(&it).cloned().unwrap_or(Finding::not_checked("The check did not get here."));
        Report(Subject::ALL.map(|subject| (subject, finding(subject))).into())
    }

    /// What the wearer sees.
    pub fn stage(&self) -> Stage {
        let mut stage =
            Stage { things: self.start.things.clone(), panels: Vec::from_iter(self.panel()), ..Stage::default() };
        if let Step::Grab(Some(grab)) = &self.step {
            let thing = Thing::new(THING_ID, "salt".into(), Pose::upright(grab.position - Vec3::Y * 0.05, 0.0));
            stage.things.push(Thing { highlighted: !grab.is_held(), ..thing });
            stage.beacon = Some(grab.position).filter(|_| !grab.is_held());
        }
        stage
    }

    /// The part of that which they read.
    pub fn panel(&self) -> Option<Panel> {
        let mut panel = self.page(self.placement.pose()?);
        self.pointing.mark(&mut panel);
        Some(panel)
    }

    /// The sounds and haptic ticks since the last call.
    pub fn take_signals(&mut self) -> Vec<Signal> {
        mem::take(&mut self.signals)
    }

    /// Takes in a picture. Gives what the wearer chose, if anything. Pass that to [`HeadsetCheck::answer`].
    pub fn advance(&mut self, mut reading: Reading) -> Option<Answer> {
        self.body = reading.frame.samples.last().map_or(self.body, |sample| sample.body);
        if !reading.is_ready {
            if let Step::Gaze(gaze) = &mut self.step {
                gaze.validation.repeat_point();
            }
            self.placement.follow(self.body.head);
            return None;
        }
        self.step_s += reading.tracking.passed_s;
        let chosen = self.pointing.chosen(&reading.frame, self.panel().as_ref());
        let chosen = chosen.and_then(|button| Some(self.answers().get(button as usize)?.1));
        self.waiting.samples.append(&mut reading.frame.samples);
        let finding = self.tick(reading.tracking.passed_s).or_else(|| self.observe(&reading));
        match finding {
            Some(finding) => self.conclude(finding),
            None if self.step_s > PATIENCE_S && self.can_give_up() => self.give_up(true),
            None => return chosen,
        }
        None
    }

    /// Carries out one of [`HeadsetCheck::answers`]. Whoever gives [`Answer::Use`] has saved the setting.
    pub fn answer(&mut self, answer: Answer) {
        match (answer, &self.step) {
            (Answer::Use(quality), Step::Verdict) => {
                self.start.usual_quality = quality;
                if mem::replace(&mut self.start.quality, quality) != quality {
                    self.begin(Step::Frames(Frames::new(quality)));
                }
            }
            (_, Step::Sound(_)) => self.conclude(hearing::sound(&self.sound_device, self.start.chime, Some(answer))),
            (Answer::GiveUp, _) if self.can_give_up() => self.give_up(false),
            _ => {}
        }
    }

    /// The operator passes over the step, which then counts as not checked.
    pub fn skip(&mut self) {
        self.conclude(Finding::not_checked("The operator skipped it."));
    }

    /// The panel's place and the validation count ticks, and a display has a rate of its own.
    fn tick(&mut self, passed_s: f32) -> Option<Finding> {
        self.tick_share += passed_s.min(1.0) * TICK_HZ as f32;
        while self.tick_share >= 1.0 {
            self.tick_share -= 1.0;
            let frame = mem::take(&mut self.waiting);
            let (Step::Gaze(gaze), Some(plane)) = (&mut self.step, self.placement.pose()) else {
                self.placement.follow(self.body.head);
                continue;
            };
            if let Some(quality) = gaze.validation.tick(&frame, plane) {
                return Some(gaze.finding(&quality));
            }
        }
        None
    }

    /// Gives the step's finding once it has one.
    fn observe(&mut self, reading: &Reading) -> Option<Finding> {
        match &mut self.step {
            Step::Buttons(buttons) => {
                (0..2).for_each(|side| buttons.take_in(side, &reading.controls[side]));
                return Some(buttons.finding()).filter(|finding| finding.state == State::Ok);
            }
            Step::Grab(grab) => {
                *grab = grab.take().or(self.body.head.map(Grab::new));
                let is_carried = grab.as_mut()?.take_in(&self.body, &mut self.signals);
                return is_carried.then(|| Finding::ok("The salt was taken and carried."));
            }
            Step::Teleport => {
                let is_teleport = |it: &Told| matches!(it, Told::Device { value, .. } if value == "teleported");
                return reading.frame.reports.iter().any(is_teleport).then(|| Finding::ok("The wearer teleported."));
            }
            Step::Sound(next_s) => {
                match &reading.sound {
                    Ok(device) => self.sound_device.clone_from(device),
                    Err(cause) => return Some(Finding::new(State::Failed, cause, SOUND_REMEDY)),
                }
                *next_s -= reading.tracking.passed_s;
                if let Some(head) = self.body.head.filter(|_| *next_s <= 0.0) {
                    let beside = if self.start.chime == Side::Left { Vec3::NEG_X } else { Vec3::X };
                    self.signals.push(Signal::Play(Sound::Chime, head.point(beside)));
                    *next_s = CHIME_EVERY_S;
                }
            }
            Step::Microphone(levels) => {
                for level in &reading.levels_db {
                    match level {
                        Ok((name, level_db)) => levels.add(name, *level_db),
                        Err(cause) => return Some(hearing::no_microphone(cause)),
                    }
                }
                return levels.of_speech();
            }
            Step::GazeExplained => match reading.eyes {
                Eyes::Silent => return Some(gaze::no_tracker()),
                Eyes::Working if self.step_s > EXPLAINING_S => self.begin(Step::Gaze(GazeStep::new().into())),
                _ => {}
            },
            Step::Gaze(gaze) => gaze.take_in(reading.tracking),
            Step::Frames(frames) => {
                frames.take_in(reading.tracking, &reading.frame_times);
                if self.step_s >= FRAMES_S {
                    let finding = frames.finding(self.start.is_software);
                    self.measured.push(mem::replace(frames, Frames::new(self.start.quality)));
                    return Some(Finding {
                        figures: Value::from_iter(self.measured.iter().map(Frames::figures)),
                        ..finding
                    });
                }
            }
            Step::Verdict => {}
        }
        None
    }

    pub(crate) fn can_give_up(&self) -> bool {
        self.subject().is_some_and(|subject| subject < Subject::Gaze)
    }

    fn give_up(&mut self, is_out_of_time: bool) {
        let failed = |found, remedy| Finding::new(State::Failed, found, remedy);
        self.conclude(match &self.step {
            Step::Buttons(buttons) => buttons.finding(),
            Step::Grab(_) => failed(
                "The salt was not taken and carried.",
                "Hold the grip or the trigger down with the hand at it. If the hands drift, light the room better.",
            ),
            Step::Teleport => failed(
                "The wearer did not teleport.",
                "Aim at free floor before letting go. If the floor is at the wrong height, set it up again in the runtime.",
            ),
            Step::Microphone(levels) => levels.of_silence(),
            _ => hearing::sound(&self.sound_device, self.start.chime, Some(Answer::GiveUp).filter(|_| !is_out_of_time)),
        });
    }

    fn conclude(&mut self, finding: Finding) {
        let Some(subject) = self.subject() else { return };
        self.findings.insert(subject, finding);
        self.begin(match subject {
            Subject::Buttons => Step::Grab(None),
            Subject::Grab => Step::Teleport,
            Subject::Teleport => Step::Sound(CHIME_EVERY_S / 2.0),
            Subject::Sound => Step::Microphone(Levels::default()),
            Subject::Microphone => Step::GazeExplained,
            Subject::Gaze => Step::Frames(Frames::new(self.start.quality)),
            Subject::Frames => Step::Verdict,
        });
    }

    fn begin(&mut self, step: Step) {
        (self.step, self.step_s, self.pointing) = (step, 0.0, Pointing::default());
    }
}
