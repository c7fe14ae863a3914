//! What a task tells the replay, in terms that name no task. Recordings store these types by their serde names.

use serde::{Deserialize, Serialize};

/// Something for the replay to show, sent as a [`Signal::Mark`](crate::Signal::Mark). No table reads it.
///
/// ```
/// use sightline_tick::{Lane, Mark, Signal};
///
/// let mut signals = Vec::new();
/// signals.push(Signal::Mark(Mark::Timeline { lane: Lane::Mistake, text: "Took the wrong screw".into() }));
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "data", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mark {
    /// A mark on the timeline, at this tick.
    Timeline {
        /// Where it is drawn.
        lane: Lane,
        /// What happened, to read and to search.
        text: String,
    },
    /// The same for the [event](crate::Signal::Event) just before it, in place of the mark that lists its fields.
    Label {
        /// Where it is drawn.
        lane: Lane,
        /// What happened, to read and to search.
        text: String,
    },
    /// The assistant's plan, until the next or the trial's end.
    Plan(Box<PlanMark>),
    /// Changes the caption of a question or a conversation. Each trial starts with none.
    Caption(Caption),
}

/// A row of the replay's timeline.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Lane {
    /// Something was done or said.
    Step,
    /// The participant was told what to do.
    Cue,
    /// Something was done wrong.
    Mistake,
    /// A detail, which is hidden until events are switched on.
    Event,
}

/// A decision of an assistant, with the plan behind it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PlanMark {
    /// The id of the step that is cued.
    pub step: String,
    /// Its sentence.
    pub text: String,
    /// Why this step.
    pub reason: String,
    /// The ways in which it is cued, such as `speech`.
    #[serde(default)]
    pub modalities: Vec<String>,
    /// Why those. If it is empty, they are not shown.
    #[serde(default)]
    pub modalities_reason: String,
    /// All that is left to do.
    pub plan: Vec<PlannedStep>,
}

/// A bar of a plan's chart.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PlannedStep {
    /// Its id. Steps whose ids agree up to a dot, as `fish.salt` and `fish.fry` do, share a colour.
    pub step: String,
    /// From now.
    pub start_s: f64,
    /// Likewise.
    pub end_s: f64,
}

/// One part of a caption. The others stay as they are.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Caption {
    /// Empties every part.
    Clear,
    /// The [ids](crate::Still::id) of pictures that were taken or shown.
    Pictures(Vec<u64>),
    /// What was asked, or last said.
    Question(String),
    /// What was shown without words.
    Cues(String),
    /// The assistant's reply.
    Answer {
        /// Its words, or why there are none.
        text: String,
        /// How long each of its stages took, by name.
        delays_s: Vec<(String, f64)>,
    },
}
