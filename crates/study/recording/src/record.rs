//! The messages of a recording, a type to a topic. Their comments become the descriptions in the JSON schemas.

use std::collections::{BTreeMap, BTreeSet};

use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sightline_tick::{Mark, Side, Signal};

use crate::{
    Aloud, Design, Inputs, SourceFile, StageChange, StoredPicture, StoredSamples, StreamInfo, StreamMeasure, Voice,
    grid, schema,
};

pub(crate) const LOST: &str = "/lost";

macro_rules! records {
    ($($variant:ident($stored:ty) = $topic:literal,)*) => {
        /// One message of a recording.
        #[derive(Debug, Clone, PartialEq)]
        #[non_exhaustive]
        pub enum Record {
            $(#[doc = concat!("Topic `", $topic, "`.")] $variant($stored),)*
            /// Never stored: the reader gives it where damage has cost messages.
            Lost(Lost),
        }

        impl Record {
            /// Every topic, with the name and the schema of its type.
            pub(crate) fn schemas() -> Vec<(&'static str, &'static str, Schema)> {
                vec![$(($topic, stringify!($variant), schema::of::<$stored>())),*]
            }

            /// In the order of their channels. A new topic goes last.
            pub(crate) const TOPICS: &[&str] = &[$($topic),*];

            /// Its topic.
            pub fn topic(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $topic,)*
                    Self::Lost(_) => LOST,
                }
            }

            /// Appends its JSON.
            pub(crate) fn encode(&self, json: &mut Vec<u8>) -> serde_json::Result<()> {
                match self {
                    $(Self::$variant(stored) => serde_json::to_writer(json, stored),)*
                    Self::Lost(lost) => serde_json::to_writer(json, lost),
                }
            }

            /// `None` for a topic that a later Sightline added.
            pub(crate) fn decode(topic: &str, json: &[u8]) -> serde_json::Result<Option<Self>> {
                match topic {
                    $($topic => serde_json::from_slice(json).map(|stored| Some(Self::$variant(stored))),)*
                    LOST => serde_json::from_slice(json).map(|lost| Some(Self::Lost(lost))),
                    _ => Ok(None),
                }
            }
        }
    };
}

records! {
    Header(Box<Header>) = "/header",
    Source(SourceFile) = "/source",
    Inputs(Inputs) = "/input",
    Stage(StageChange) = "/stage",
    Event(Event) = "/event",
    Said(Said) = "/said",
    Voice(Voice) = "/voice",
    Played(Played) = "/sound",
    Haptic(Haptic) = "/haptic",
    TrialStart(TrialStart) = "/trial/start",
    TrialEnd(TrialEnd) = "/trial/end",
    Responses(Responses) = "/responses",
    Pause(Pause) = "/pause",
    Hashes(Hashes) = "/hash",
    End(End) = "/end",
    Picture(StoredPicture) = "/picture",
    Mark(StoredMark) = "/mark",
    Stream(StreamInfo) = "/stream",
    Samples(StoredSamples) = "/stream/samples",
    Aloud(Aloud) = "/aloud",
}

/// The first message: who did what, with which build.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Header {
    /// Of the recording's format.
    pub format_version: u32,
    /// The Sightline that recorded it.
    pub build: String,
    /// The study's name.
    pub study: String,
    /// The study's title.
    pub title: String,
    /// The task's name.
    pub task: String,
    /// The names of the plugins that the program added to each trial, in order.
    #[serde(default)]
    pub plugins: Vec<String>,
    /// The participant's id.
    pub participant: String,
    /// Tells this participant from any other with the same id. It is random, and the same in all of their recordings.
    /// Empty in version 1.
    #[serde(default)]
    pub enrolment: String,
    /// The `started_unix_ms` of each earlier recording that this one continues.
    #[serde(default)]
    pub follows: Vec<u64>,
    /// Whether the participant agreed to take part just before tick 0.
    #[serde(default)]
    pub begins_at_consent: bool,
    /// Whether the study had people's recordings of version 1. It then goes on as it began: with no validation after a
    /// condition, and with a ranking's options in the order written.
    #[serde(default)]
    pub continues_version_1: bool,
    /// Whether the marks that the task sent were recorded. False in version 1.
    #[serde(default)]
    pub has_marks: bool,
    /// Whether the participant is simulated.
    pub simulated: bool,
    /// What gave the input, such as `desktop` or `simulated`.
    pub device: String,
    /// The equipment by part, such as `runtime`, `headset` and `gpu`.
    #[serde(default)]
    pub devices: BTreeMap<String, String>,
    /// The language models that were set, by role: `chat` or `vision`.
    #[serde(default)]
    pub models: BTreeMap<String, String>,
    /// The roles of the models that the study needs and that were not set. Only a simulation or free play has any.
    #[serde(default)]
    pub lacks: Vec<String>,
    /// A trial does not count if more than this share of its requests went unanswered, or of its time had no gaze in a
    /// gaze condition. Null in version 1, where it is a fifth.
    #[serde(default)]
    pub max_undelivered: Option<f64>,
    /// The code of the participant's language. Empty if the study names none.
    #[serde(default)]
    pub language: String,
    /// Where Sightline's own words in that language come from. Empty for English.
    #[serde(default)]
    pub translation: String,
    /// Whether the study records the participant's voice.
    #[serde(default)]
    pub think_aloud: bool,
    /// The study's names for the streams that it records.
    #[serde(default)]
    pub streams: Vec<String>,
    /// The measures that are made of those.
    #[serde(default)]
    pub stream_measures: Vec<StreamMeasure>,
    /// Whether speech was available.
    pub speech: bool,
    /// The seed that was asked for. The participant's own is derived from it and their id.
    pub seed: u64,
    /// The participant's counterbalancing group, from 1.
    pub group: u32,
    /// The labels of their trials, in order.
    pub order: Vec<String>,
    /// Which of the participant's recordings this is, from 1.
    pub sitting: u32,
    /// The trial that it begins with, from 1.
    pub first_trial: u32,
    /// The questionnaire after that trial that it begins with instead, if the trial was over.
    pub first_questionnaire: Option<String>,
    /// The wall clock at tick 0, in milliseconds since 1970 UTC. No duration is taken from it.
    pub started_unix_ms: u64,
    /// Ticks in a second.
    pub tick_hz: u64,
    /// What the task measures, in the order of its columns.
    pub measures: Vec<Measure>,
    /// The study's design and plan of analysis.
    #[serde(default)]
    pub design: Design,
    /// A digest of the content of each of the study's files, by the file's name.
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    /// How the study differs from the one that was run before, as the operator was told.
    #[serde(default)]
    pub changes: Vec<String>,
    /// What the participant had done in earlier sittings.
    #[serde(default)]
    pub done: Done,
}

impl Header {
    /// The key of [`Header::devices`] that holds [`Header::quality`].
    pub const QUALITY: &str = "quality";

    /// Whether the session follows version 1's procedure.
    pub fn has_first_procedure(&self) -> bool {
        self.format_version == 1 || self.continues_version_1
    }

    /// The quality at which the scene was drawn, if it was. Sightline 0.1.0 did not record it, and chose by the GPU.
    pub fn quality(&self) -> Option<&str> {
        let by_gpu = |gpu: &String| if gpu.contains("llvmpipe") { "plain" } else { "full" };
        self.devices.get(Self::QUALITY).map(String::as_str).or(self.devices.get("gpu").map(by_gpu))
    }
}

/// How far a participant has come. Trials are counted from 1.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Done {
    /// Whether they have agreed to take part.
    pub consented: bool,
    /// Whether they have agreed to their voice being recorded.
    pub consented_to_voice: bool,
    /// Their answer to the question that the study balances by, once their order has been given for it.
    pub stratum: Option<String>,
    /// How often each trial was started.
    pub attempts: BTreeMap<u32, u32>,
    /// The trials that are not to be done again.
    pub over: BTreeSet<u32>,
    /// The trials that ran to their end at least once.
    pub ran: BTreeSet<u32>,
    /// The questionnaires answered or skipped, each with its `when` and `trial`.
    pub answered: BTreeSet<(When, u32, String)>,
    /// What the remembered trials ended with.
    pub memories: BTreeMap<u32, Value>,
}

/// A number that the task reports for each trial.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Measure {
    /// Its column.
    pub name: String,
    /// Empty for a count or a ratio.
    pub unit: String,
    /// For the codebook.
    pub meaning: String,
}

/// A fact, such as a mistake or a decision.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Event {
    /// In snake case.
    pub kind: String,
    /// Depends on the kind.
    pub data: Value,
}

/// Something for the replay to show.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StoredMark {
    /// `timeline`, `label`, `plan` or `caption`.
    pub kind: String,
    /// Depends on the kind.
    pub data: Value,
}

/// Speech began, cutting short what was being said.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Said {
    /// Spoken in turn. None is silence.
    pub lines: Vec<String>,
}

/// A sound was played.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Played {
    /// Which.
    pub sound: String,
    /// Where, in 0.1 mm.
    pub position: [i32; 3],
}

/// An action was confirmed to a hand.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Haptic {
    /// `left` or `right`.
    pub side: String,
}

/// A trial begins. Its first tick is this message's.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TrialStart {
    /// Its place in the participant's order, from 1.
    pub trial: u32,
    /// From 1; more after an interruption or a redo.
    pub attempt: u32,
    /// The block's name.
    pub block: String,
    /// The condition's name, or empty.
    pub condition: String,
    /// By factor, those between participants too.
    #[serde(default)]
    pub levels: BTreeMap<String, String>,
    /// Which pass through the condition's trials it is in, from 1; 0 for the practice before them.
    #[serde(default)]
    pub repeat: u32,
    /// Its row of the block's trial list, from 1; 0 without a list.
    #[serde(default)]
    pub item: u32,
    /// Whether analyses leave it out.
    pub practice: bool,
    /// Whether later trials start from the memory that it ends with.
    pub remember: bool,
    /// The task's settings.
    pub settings: BTreeMap<String, Value>,
    /// For what the trial draws at random.
    pub seed: u64,
    /// What the task remembered of the participant.
    pub memory: Value,
    /// Whether speech was available.
    pub speech: bool,
    /// What stood for the eyes when it was started.
    pub gaze_source: String,
}

/// How a trial ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// The participant reached its end.
    Completed,
    /// They did not.
    Aborted,
    /// The operator passed over it.
    Skipped,
}

/// The trial in progress is over.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TrialEnd {
    /// As it started.
    pub trial: u32,
    /// How it ended.
    pub status: Status,
    /// Whether it was stopped from outside, and so is to be done again. A trial that ran out of time is not.
    pub interrupted: bool,
    /// Its length without pauses.
    pub ticks: u64,
    /// The length of its pauses.
    pub paused_ticks: u64,
    /// The refreshes of a headset's display that had no new picture, outside pauses. Null without a headset.
    #[serde(default)]
    pub dropped_frames: Option<u64>,
    /// In a gaze condition, how many of its ticks fell in spells of a second or more in which the tracker was silent or
    /// frozen. Null in other conditions, and in version 1.
    #[serde(default)]
    pub gaze_lost_ticks: Option<u64>,
    /// All that stood for the eyes, joined by `+`.
    pub gaze_source: String,
    /// Those of the header's measures that have a value.
    pub measures: BTreeMap<String, f64>,
    /// What the task had learned of the participant.
    pub memory: Value,
}

/// The place of a questionnaire in a study.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum When {
    /// Before the first trial.
    Before,
    /// After the trials of one condition of a block.
    #[default]
    Condition,
    /// After the last trial.
    After,
}

/// A questionnaire was answered to its end, or skipped by the operator.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Responses {
    /// Its place in the study.
    #[serde(default)]
    pub when: When,
    /// The last trial of the condition that it is about; 0 if it is before or after the whole study.
    pub trial: u32,
    /// Its name.
    pub questionnaire: String,
    /// Whose it is.
    pub credit: String,
    /// In the order written; none if it was skipped.
    pub answers: Vec<Answer>,
    /// What sums them up.
    #[serde(default)]
    pub scores: Vec<Score>,
}

/// The final answer to one question.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Answer {
    /// The question's name, or `question.option` where each option has an answer of its own.
    pub question: String,
    /// Its words and those at the ends of its scale, for the codebook.
    pub meaning: String,
    /// A number or text; null if an optional question was left out.
    pub value: Value,
}

/// A questionnaire's score.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Score {
    /// Its column.
    pub name: String,
    /// For the codebook.
    pub meaning: String,
    /// The score.
    pub value: f64,
    /// What each of its questions gave, by name: reversed, stretched and times its weight. Older recordings have none.
    #[serde(default)]
    pub items: BTreeMap<String, f64>,
    /// Whether it is an established instrument's own scoring.
    #[serde(default)]
    pub published: bool,
}

/// From this tick on the run is paused, or is no longer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Pause {
    /// Why it is paused; null when it goes on.
    pub reason: Option<String>,
}

/// Digests of the state. The same build gives the same ones for the same inputs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Hashes {
    /// By the name of the part: four hex digits for each tick, the last for this message's.
    pub parts: BTreeMap<String, String>,
}

/// The sitting was closed in good order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct End {
    /// Whether the participant has nothing left to do.
    pub finished: bool,
}

/// Messages are missing from this record's tick on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lost {
    /// The tick at which the recording is sound again.
    pub until: u64,
    /// Whether the starts and ends of trials and the answers among them were restored from their spare copies.
    pub results_restored: bool,
}

impl Played {
    /// As views take it. `None` for a sound that a later Sightline added.
    pub fn signal(&self) -> Option<Signal> {
        Some(Signal::Play(grid::named(&self.sound)?, grid::unpack_lengths(self.position).into()))
    }
}

impl StoredMark {
    /// As the task sent it. `None` for a sort that a later Sightline added.
    pub fn mark(&self) -> Option<Mark> {
        serde_json::from_value(serde_json::json!(self)).ok()
    }
}

impl Record {
    /// `None` for an order to a model, the voice, the microphone, the camera or an aide, of which events tell.
    #[warn(clippy::wildcard_enum_match_arm, reason = "a new kind must not pass unnoticed")]
    pub fn of(signal: &Signal) -> Option<Self> {
        Some(match signal {
            Signal::Event { kind, data } => Self::Event(Event { kind: (*kind).into(), data: data.clone() }),
            Signal::Say(lines) => Self::Said(Said { lines: lines.clone() }),
            Signal::Play(sound, at) => {
                Self::Played(Played { sound: grid::name_of(sound), position: grid::pack_lengths(at.to_array()) })
            }
            Signal::Haptic(side) => {
                Self::Haptic(Haptic { side: if *side == Side::Left { "left" } else { "right" }.into() })
            }
            Signal::Onset => Self::Event(Event { kind: "onset".into(), data: serde_json::json!({}) }),
            Signal::Mark(mark) => Self::Mark(serde_json::from_value(serde_json::json!(mark)).ok()?),
            Signal::Ask(..) | Signal::Cancel(_) | Signal::Speak(_) | Signal::Save => return None,
            Signal::Settle(_) | Signal::Watch(_) | Signal::Capture(..) | Signal::Tell(_) => return None,
            _ => unreachable!("every kind is listed"),
        })
    }
}
