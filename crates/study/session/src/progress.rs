//! How a session stands, for the operator.

use std::{collections::BTreeMap, fmt, path::Path};

use sightline_gaze::Quality;
use sightline_tick::seconds;

use crate::{Session, flow::Screen, validation::Check};

/// What the participant is doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Reading the terms, and deciding.
    Consent,
    /// Reading or waiting, before a trial.
    Instructions,
    /// Having the eye tracker checked.
    Validation,
    /// The task.
    Trial,
    /// Answering.
    Questionnaire,
    /// Resting.
    Break,
    /// Nothing is left to do.
    Finished,
    /// The run was ended early, and can be continued in another sitting.
    Stopped,
    /// They did not agree to take part. Nothing was recorded.
    Declined,
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// How a session stands, for the operator. It names the condition, so participants must not see it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// What the participant is doing.
    pub phase: Phase,
    /// The block's name.
    pub block: &'a str,
    /// The condition's name, or empty.
    pub condition: &'a str,
    /// The trial that is coming, running or being asked about, from 1.
    pub trial: u32,
    /// Which attempt at that trial is running or paused, from 1.
    pub attempt: Option<u32>,
    /// How many the participant does in all.
    pub trials: u32,
    /// The running trial's time without pauses; otherwise 0.
    pub elapsed_s: f64,
    /// Whether the next tick is the first of a trial.
    pub trial_begins: bool,
    /// The pictures that a headset missed in the running trial.
    pub dropped_frames: u64,
    /// Why it is paused, if it is.
    pub paused: Option<&'a str>,
    /// Of the running or last trial, at most a second old.
    pub measures: &'a BTreeMap<String, f64>,
    /// Why the recording cannot be written. The session stays paused until this is `None` and it is resumed.
    pub write_failure: Option<&'a str>,
    /// Whether there is a trial, a break or a questionnaire to pass over.
    pub can_skip: bool,
    /// Whether there is a trial to do again.
    pub can_redo: bool,
    /// Which that is.
    pub redo_trial: Option<u32>,
    /// Whether a keyboard's keys are now letters and digits of an answer.
    pub typing: bool,
    /// Whether the validation on show is still to be passed or overridden, or the operator has asked for one.
    pub validation_is_due: bool,
    /// The dot that is on show, from 1.
    pub validation_point: Option<usize>,
    /// Whether one has just failed, so that the session waits for the operator.
    pub validation_failed: bool,
    /// What this sitting's last one found.
    pub gaze_quality: Option<&'a Quality>,
    /// What the operator must hear of, such as an answer above its limit: all of this sitting, in order.
    pub alerts: &'a [String],
    /// The file being written, or to be written once the participant has agreed to take part.
    pub recording: &'a Path,
    /// Whether that file has been begun.
    pub is_recorded: bool,
}

impl Session {
    /// How it stands.
    pub fn progress(&self) -> Progress<'_> {
        let flow = &self.flow;
        let (phase, ticks) = match &flow.step {
            Screen::Consent { .. } => (Phase::Consent, 0),
            Screen::Break { .. } => (Phase::Break, 0),
            Screen::Declined => (Phase::Declined, 0),
            Screen::Assignment | Screen::Instructions { .. } | Screen::Gap(_) => (Phase::Instructions, 0),
            Screen::Validation(_) => (Phase::Validation, 0),
            Screen::Trial(running) => (Phase::Trial, running.ticks),
            Screen::Questions(_) => (Phase::Questionnaire, 0),
            Screen::Thanks => (Phase::Finished, 0),
            Screen::Stopped(_) => (Phase::Stopped, 0),
        };
        let running = if let Screen::Trial(running) = &flow.step { Some(running) } else { None };
        let run = flow.course.run(flow.trial);
        Progress {
            phase,
            block: &run.block,
            condition: &run.condition,
            trial: flow.trial,
            attempt: running.and(flow.course.history.done.attempts.get(&flow.trial).copied()),
            trials: flow.course.trials(),
            elapsed_s: seconds(ticks),
            trial_begins: running.is_some_and(|running| running.ticks + running.paused_ticks == 0),
            dropped_frames: running.and_then(|running| running.dropped_frames).unwrap_or(0),
            paused: flow.paused.as_deref(),
            measures: &self.measures,
            write_failure: self.write_failure.as_deref(),
            can_skip: flow.skippable().is_some(),
            can_redo: flow.redo_trial().is_some(),
            redo_trial: flow.redo_trial(),
            typing: flow.paused.is_none()
                && (matches!(&flow.step, Screen::Questions(form) if form.takes_keys())
                    || self.trial().is_some_and(|trial| trial.takes_keys())),
            validation_is_due: flow.checks.is_requested || phase == Phase::Validation && flow.is_validation_due(),
            validation_point: match &flow.step {
                Screen::Validation(Check::Measuring(validation)) => Some(validation.point() + 1),
                _ => None,
            },
            validation_failed: matches!(flow.step, Screen::Validation(Check::Failed)),
            gaze_quality: flow.checks.latest.as_ref(),
            alerts: &flow.alerts,
            recording: &self.path,
            is_recorded: self.is_recorded,
        }
    }
}
