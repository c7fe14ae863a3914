//! How a session stands, for the operator.

use std::{collections::BTreeMap, path::Path};

use sightline_tick::seconds;

use crate::{Session, flow::Step};

/// What the participant is doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Reading, before a trial.
    Instructions,
    /// The task.
    Trial,
    /// Answering, after a trial.
    Questionnaire,
    /// Nothing is left to do.
    Finished,
    /// The run was ended early, and can be continued in another sitting.
    Stopped,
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
    /// How many the participant does in all.
    pub trials: u32,
    /// The running trial's time without pauses; otherwise 0.
    pub elapsed_s: f64,
    /// Why it is paused, if it is.
    pub paused: Option<&'a str>,
    /// Of the running or last trial, at most a second old.
    pub measures: &'a BTreeMap<String, f64>,
    /// Why the recording cannot be written. The session stays paused until this is `None` and it is resumed.
    pub write_failure: Option<&'a str>,
    /// The file being written.
    pub recording: &'a Path,
}

impl Session {
    /// How it stands.
    pub fn progress(&self) -> Progress<'_> {
        let flow = &self.flow;
        let (phase, ticks) = match &flow.step {
            Step::Instructions { .. } => (Phase::Instructions, 0),
            Step::Trial(running) => (Phase::Trial, running.ticks),
            Step::Questions { .. } => (Phase::Questionnaire, 0),
            Step::Thanks => (Phase::Finished, 0),
            Step::Stopped(_) => (Phase::Stopped, 0),
        };
        let run = flow.course.run(flow.trial);
        Progress {
            phase,
            block: &run.block,
            condition: &run.condition,
            trial: flow.trial,
            trials: flow.course.trials(),
            elapsed_s: seconds(ticks),
            paused: flow.paused.as_deref(),
            measures: &self.measures,
            write_failure: self.write_failure.as_deref(),
            recording: &self.path,
        }
    }
}
