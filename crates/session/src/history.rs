//! What a participant has done so far, read from their recordings and from nothing else.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use serde_json::Value;
use sightline_recording::{Ending, Header, ReadError, Reader, Record, recordings_in};

use crate::SessionError;

/// Trials are counted from 1, as in the recordings.
#[derive(Default)]
pub(crate) struct History {
    /// Of the first sitting, which fixed the order and the seed.
    pub header: Option<Header>,
    /// The highest number that a recording has.
    pub sittings: u32,
    /// How often each trial was started.
    pub attempts: BTreeMap<u32, u32>,
    /// The trials that ran to their end.
    pub over: BTreeSet<u32>,
    /// The questionnaires answered, each with the trial that it followed.
    pub answered: BTreeSet<(u32, String)>,
    /// What the remembered trials ended with.
    pub memories: BTreeMap<u32, Value>,
}

impl History {
    pub fn read(folder: &Path) -> Result<Self, SessionError> {
        let mut history = Self::default();
        if !folder.is_dir() {
            return Ok(history);
        }
        for path in recordings_in(folder).map_err(SessionError::io(folder))? {
            let number = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
            history.sittings = history.sittings.max(number.unwrap_or(0));
            let mut reader = match Reader::open(&path) {
                Ok(reader) => reader.results_only(),
                Err(ReadError::Empty) => continue,
                Err(error) => return Err(SessionError::Recording { path, cause: error.to_string() }),
            };
            history.sittings = history.sittings.max(reader.header().sitting);
            let first = history.header.get_or_insert_with(|| reader.header().clone());
            if (&first.participant, first.simulated) != (&reader.header().participant, reader.header().simulated) {
                return Err(SessionError::Recording { path, cause: "is another participant's recording".into() });
            }
            history.add(&mut reader);
            if let Ending::Damaged(cause) = reader.ending() {
                return Err(SessionError::Recording { path, cause: format!("is damaged ({cause})") });
            }
        }
        Ok(history)
    }

    /// What a trial starts from: the memory of the last remembered trial before it.
    pub fn memory_before(&self, trial: u32) -> Value {
        self.memories.range(..trial).next_back().map(|(_, memory)| memory.clone()).unwrap_or_default()
    }

    fn add(&mut self, reader: &mut Reader) {
        let mut remember = false;
        for (_, record) in reader {
            match record {
                Record::TrialStart(start) => {
                    let attempts = self.attempts.entry(start.trial).or_default();
                    (*attempts, remember) = (start.attempt.max(*attempts), start.remember);
                }
                Record::TrialEnd(end) if !end.interrupted => {
                    self.over.insert(end.trial);
                    if remember {
                        self.memories.insert(end.trial, end.memory);
                    }
                }
                Record::Responses(responses) => drop(self.answered.insert((responses.trial, responses.questionnaire))),
                _ => {}
            }
        }
    }
}
