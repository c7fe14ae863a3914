//! Keeps a script's process through a sitting, and notices when it has failed or hangs.

use std::{
    collections::VecDeque,
    sync::Arc,
    time::{Duration, Instant},
};

use crossbeam_channel::RecvTimeoutError;
use serde_json::{Value, json};
use sightline_tick::Script;

use crate::{
    description::LOADING,
    process::{Line, Process},
};

const AFTER_FAULT: &str = "All that was recorded is kept. Redo or skip this trial. To change the script, end the run \
    first: the same participant id continues from this trial's start.";
const AFTER_HANG: &str = "If it answers after all, you can resume. Otherwise redo or skip this trial. For a script that \
    must think this long, raise `patience_s` in @task.";

/// One script, for one trial after another.
pub struct Runner {
    script: Arc<Script>,
    process: Option<Process>,
    /// Orders wait here until the script is loaded.
    held: Option<Vec<Value>>,
    /// When each order that has no answer was given. The first counts from the last answer.
    unanswered: VecDeque<Instant>,
    is_in_trial: bool,
    at: Option<String>,
    fault: Option<String>,
}

impl Runner {
    /// Starts its process, so that its imports are done before a trial needs it.
    pub fn new(script: Arc<Script>) -> Self {
        let (process, fault) = match Process::start(&script, false) {
            Ok(process) => (Some(process), None),
            Err((message, remedy)) => (None, Some(format!("{message}\n    {remedy}"))),
        };
        let (held, unanswered) = (Some(Vec::new()), VecDeque::new());
        Self { script, process, held, unanswered, is_in_trial: false, at: None, fault }
    }

    /// As the study names it.
    pub fn name(&self) -> &str {
        &self.script.name
    }

    /// Each order gets one answer.
    pub fn obey(&mut self, order: Value) {
        self.is_in_trial = true;
        self.unanswered.push_back(Instant::now());
        match (&mut self.held, &self.process) {
            (Some(held), _) => held.push(order),
            (None, process) => process.iter().for_each(|process| process.send(&order)),
        }
    }

    /// The answers that have come. `in_step`, it waits for all that are due, or until the script counts as hung.
    pub fn answers(&mut self, in_step: bool) -> Vec<Value> {
        let mut answers = Vec::new();
        while let Some(process) = &self.process {
            let deadline = self.deadline().filter(|_| in_step).unwrap_or_else(Instant::now);
            match process.lines.recv_deadline(deadline) {
                Ok(line) => answers.extend(self.take(line)),
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => {
                    let at = self.at.take().unwrap_or_else(|| self.script.name.clone());
                    self.fail(&format!("{at}: Python ended without an answer. The terminal may say why."));
                }
            }
        }
        answers
    }

    /// Why the trial cannot go on: the file and line, and the remedy on a second line.
    pub fn fault(&self) -> Option<String> {
        let hang = || {
            let (at, patience_s) = (self.at.as_ref().unwrap_or(&self.script.name), self.patience().as_secs_f64());
            format!("The script has not answered for {patience_s} s, and is at {at}.\n    {AFTER_HANG}")
        };
        let is_late = self.deadline().is_some_and(|deadline| deadline <= Instant::now());
        self.fault.clone().or_else(|| is_late.then(hang)).filter(|_| self.is_in_trial)
    }

    /// The trial is over, however it ended. A process that is not waiting for an order is replaced.
    pub fn rest(&mut self) {
        match &self.process {
            _ if !self.is_in_trial => {}
            Some(process) if self.unanswered.is_empty() => {
                process.send(&json!({ "end": true }));
                (self.is_in_trial, self.held) = (false, Some(Vec::new()));
            }
            _ => *self = Self::new(self.script.clone()),
        }
    }

    fn patience(&self) -> Duration {
        if self.held.is_some() { LOADING } else { self.script.patience }
    }

    fn deadline(&self) -> Option<Instant> {
        self.unanswered.front().map(|since| *since + self.patience())
    }

    fn take(&mut self, Line { ready, answer, fault, at }: Line) -> Option<Value> {
        if ready {
            let held = self.held.take().unwrap_or_default();
            held.iter().for_each(|order| self.process.iter().for_each(|process| process.send(order)));
        }
        if answer.is_some() {
            self.unanswered.pop_front();
        }
        if ready || answer.is_some() {
            self.unanswered.front_mut().into_iter().for_each(|since| *since = Instant::now());
            self.at = None;
        }
        self.at = at.or(self.at.take());
        fault.inspect(|fault| self.fail(fault));
        answer
    }

    fn fail(&mut self, cause: &str) {
        let cause = Vec::from_iter(cause.lines()).join(" ");
        (self.process, self.fault) = (None, Some(format!("The script failed at {cause}\n    {AFTER_FAULT}")));
        self.unanswered.clear();
    }
}
