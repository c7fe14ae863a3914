//! A second copy of a chunk's results, so that damage to one chunk costs no trial and no answer.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Record;

pub(crate) const SPARE: &str = "/spare";
/// How many channels come before it. Topics that were added later follow it, so that every channel keeps its number.
pub(crate) const SPARE_PLACE: usize = 16;
/// The topics that always get a copy.
pub(crate) const RESULTS: [&str; 6] = ["/header", "/trial/start", "/trial/end", "/responses", "/pause", "/end"];

/// Copies of the results in the chunk before this one. They are read only if that chunk is damaged.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Spare {
    /// The number of that chunk's first message.
    pub first: u32,
    /// In the order written.
    pub messages: Vec<Kept>,
}

/// One message.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Kept {
    /// Its number.
    pub sequence: u32,
    /// Its tick.
    pub tick: u64,
    /// Its topic.
    pub topic: String,
    /// Its content.
    pub json: String,
}

impl Spare {
    /// For the chunk whose first message will have this number.
    pub fn new(first: u32) -> Self {
        Self { first, messages: Vec::new() }
    }

    /// Whether a record is worth a copy. Events between trials are: they tell of consent, validations and redoing.
    pub fn holds(record: &Record, in_trial: bool) -> bool {
        RESULTS.contains(&record.topic()) || matches!(record, Record::Source(_) | Record::Event(_)) && !in_trial
    }

    pub fn keep(&mut self, sequence: u32, tick: u64, topic: &str, json: &[u8]) {
        self.messages.push(Kept { sequence, tick, topic: topic.into(), json: String::from_utf8_lossy(json).into() });
    }
}
