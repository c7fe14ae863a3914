//! What the operator's commands do. Each that takes effect is recorded; one that cannot does nothing.

use serde_json::json;
use sightline_recording::{Pause, REDO, Record, When};
use sightline_tick::{Command, Signal};

use crate::{
    flow::{Flow, Screen},
    trial::Cause,
};

impl Flow {
    pub(crate) fn obey(&mut self, command: &Command) {
        match command {
            Command::Note(text) => self.event("note", json!({ "text": text, "trial": self.trial })),
            _ if self.is_over() => {}
            Command::Pause(reason) if self.paused.is_none() => self.set_pause(Some(reason.clone())),
            Command::Resume if self.paused.is_some() => self.set_pause(None),
            Command::Skip => self.skip(),
            Command::Redo => self.redo(),
            Command::Validate => self.validate_on_request(),
            Command::Override(reason) => self.override_validation(reason),
            Command::Abort => {
                self.event("abort", json!({ "trial": self.trial }));
                self.cut_short(Cause::Interrupted);
                (self.step, self.paused) = (Screen::Stopped(None), None);
            }
            _ => {}
        }
    }

    /// What a skip would pass over.
    pub(crate) fn skippable(&self) -> Option<&'static str> {
        match self.step {
            Screen::Instructions { .. } | Screen::Gap(_) | Screen::Trial(_) => Some("trial"),
            Screen::Questions(_) => Some("questionnaire"),
            Screen::Break { .. } => Some("break"),
            _ => None,
        }
    }

    /// The trial that a redo would start again.
    pub(crate) fn redo_trial(&self) -> Option<u32> {
        // A trial that is being done again already must not let a second press reach further back.
        let is_fresh = || !self.course.history.done.attempts.contains_key(&self.trial);
        match &self.step {
            Screen::Trial(_) => Some(self.trial),
            Screen::Questions(form) if form.when != When::Before => Some(self.trial),
            Screen::Instructions { .. } | Screen::Gap(_) | Screen::Break { .. } if self.trial > 1 && is_fresh() => {
                Some(self.trial - 1)
            }
            _ => None,
        }
    }

    fn set_pause(&mut self, reason: Option<String>) {
        self.record(self.tick, Record::Pause(Pause { reason: reason.clone() }));
        self.paused = reason;
    }

    fn skip(&mut self) {
        let Some(what) = self.skippable() else { return };
        self.event("skip", json!({ "what": what, "trial": self.trial }));
        match &self.step {
            Screen::Questions(form) => self.record(self.tick, Record::Responses(form.blank())),
            Screen::Break { .. } => self.event("break_ended", json!({})),
            Screen::Trial(_) => self.cut_short(Cause::Skipped),
            _ => {
                self.start_trial(self.tick);
                self.cut_short(Cause::Skipped);
            }
        }
        self.go_on_or_stop();
    }

    fn redo(&mut self) {
        let Some(trial) = self.redo_trial() else { return };
        self.cut_short(Cause::Interrupted);
        self.event(REDO, json!({ "trial": trial }));
        (self.briefed, self.break_due_s) = (None, None);
        self.go_on_or_stop();
    }

    fn cut_short(&mut self, cause: Cause) {
        self.end_trial(cause);
        self.signals.push(Signal::Say(Vec::new()));
    }
}
