//! What the check found, for people and as JSON.

use std::{collections::BTreeMap, fmt};

use serde::Serialize;
use serde_json::Value;

/// What is checked, in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "each is its own name")]
pub enum Subject {
    Buttons,
    Grab,
    Teleport,
    Sound,
    Microphone,
    Gaze,
    Frames,
}

/// From the best to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// It works.
    Ok,
    /// It will do for some studies.
    Limited,
    /// The check did not get to it, or the operator skipped it.
    NotChecked,
    /// It must be mended before a participant comes.
    Failed,
}

/// The result for one subject.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    /// The judgement.
    pub state: State,
    /// What was found, in a sentence or two.
    pub found: String,
    /// What to do about it.
    pub remedy: Option<String>,
    /// The numbers behind it.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub figures: Value,
}

/// A finding for every subject.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Report(pub BTreeMap<Subject, Finding>);

impl Subject {
    /// In order.
    pub const ALL: [Self; 7] =
        [Self::Buttons, Self::Grab, Self::Teleport, Self::Sound, Self::Microphone, Self::Gaze, Self::Frames];
}

impl Finding {
    pub(crate) fn ok(found: impl Into<String>) -> Self {
        Self { state: State::Ok, found: found.into(), remedy: None, figures: Value::Null }
    }

    pub(crate) fn new(state: State, found: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { state, remedy: Some(remedy.into()), ..Self::ok(found) }
    }

    pub(crate) fn not_checked(why: &str) -> Self {
        Self { state: State::NotChecked, ..Self::ok(why) }
    }
}

impl Report {
    /// That of the worst finding.
    pub fn state(&self) -> State {
        self.0.values().map(|finding| finding.state).max().unwrap_or(State::NotChecked)
    }

    /// The judgement of the whole.
    pub fn verdict(&self) -> &'static str {
        match self.state() {
            State::Ok => "Ready for a participant",
            State::Limited => "Ready, with limits",
            State::NotChecked => "Not fully checked",
            State::Failed => "Not ready",
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{self:?}"))
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Ok => "ok",
            Self::Limited => "limited",
            Self::NotChecked => "not checked",
            Self::Failed => "FAILED",
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (subject, Finding { state, found, remedy, .. }) in &self.0 {
            writeln!(f, "{subject:<12}{state:<13}{found}")?;
            remedy.iter().try_for_each(|remedy| writeln!(f, "{:25}{remedy}", ""))?;
        }
        write!(f, "{}.", self.verdict())
    }
}

/// The value that this share of the values does not exceed.
pub(crate) fn quantile(values: &[f64], share: f64) -> Option<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.get(((sorted.len() as f64 * share).ceil() as usize).saturating_sub(1)).copied()
}
