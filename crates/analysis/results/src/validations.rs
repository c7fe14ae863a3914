//! The checks of the eye tracker, as their events tell them.

use std::ops::RangeInclusive;

use serde::Deserialize;
use sightline_gaze::{Limits, Quality};

use crate::participant::Event;

/// One validation that was brought to an end, or passed over by the operator.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct Validation {
    #[serde(skip)]
    pub sitting: u32,
    #[serde(skip)]
    pub tick: u64,
    /// From 1 within its sitting; `None` if it was overridden before its end.
    #[serde(rename = "validation")]
    pub number: Option<u32>,
    pub block: String,
    pub condition: String,
    pub trial: u32,
    last_trial: u32,
    /// It came after its trials, and not before them.
    #[serde(default)]
    pub closing: bool,
    pub gaze_source: Option<String>,
    pub limits: Option<Limits>,
    #[serde(default)]
    pub found: Quality,
    /// The operator's, if they overrode it.
    pub reason: Option<String>,
}

impl Validation {
    /// All that some events, in the order recorded, tell of.
    pub fn all(events: &[Event]) -> Vec<Self> {
        let mut all = Vec::<Self>::new();
        // An event within a trial is the task's, whatever it is called.
        let is_own = |it: &&Event| it.attempt.is_none() && ["validation", "validation_overridden"].contains(&&*it.kind);
        for event in events.iter().filter(is_own) {
            let Ok(told) = Self::deserialize(&event.data) else { continue };
            let is_same =
                |it: &&mut Self| told.number.is_some() && (it.sitting, it.number) == (event.sitting, told.number);
            match all.last_mut().filter(is_same) {
                Some(failed) => failed.reason = told.reason,
                None => all.push(Self { sitting: event.sitting, tick: event.tick, ..told }),
            }
        }
        all
    }

    /// The trials that it was for.
    pub fn trials(&self) -> RangeInclusive<u32> {
        self.trial..=self.last_trial
    }

    pub fn result(&self) -> &'static str {
        match (&self.reason, self.found.faults.is_empty()) {
            (Some(_), _) => "overridden",
            (None, true) => "passed",
            (None, false) => "failed",
        }
    }
}
