//! What a participant has done so far, read from their recordings and from nothing else.

use std::path::Path;

use serde_json::Value;
use sightline_recording::{Done, Ending, Header, ReadError, Reader, Record, Status, When, recordings_in};

use crate::SessionError;

/// The kinds of event that change what is left to do.
pub(crate) const CONSENT: &str = "consent";
pub(crate) const REDO: &str = "redo";

/// Trials are counted from 1, as in the recordings.
#[derive(Default)]
pub(crate) struct History {
    /// Of the first sitting, which fixed the order and the seed.
    pub header: Option<Header>,
    /// The highest number that a recording has.
    pub sittings: u32,
    pub done: Done,
    /// Whether the last sitting that was closed ended with nothing left to do.
    pub finished: bool,
    /// While a trial is open, whether it is one to remember.
    open: Option<bool>,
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
            reader.by_ref().for_each(|(_, record)| history.add(&record));
            history.open = None;
            if let Ending::Damaged(cause) = reader.ending() {
                return Err(SessionError::Recording { path, cause: format!("is damaged ({cause})") });
            }
        }
        Ok(history)
    }

    /// What a trial starts from: the memory of the last remembered trial before it.
    pub fn memory_before(&self, trial: u32) -> Value {
        self.done.memories.range(..trial).next_back().map(|(_, memory)| memory.clone()).unwrap_or_default()
    }

    /// Takes in a record, whether it is being read or made.
    pub fn add(&mut self, record: &Record) {
        let done = &mut self.done;
        match record {
            Record::TrialStart(start) => {
                let attempts = done.attempts.entry(start.trial).or_default();
                (*attempts, self.open) = (start.attempt.max(*attempts), Some(start.remember));
            }
            Record::TrialEnd(end) => {
                let remember = self.open.take() == Some(true);
                done.over.extend((!end.interrupted).then_some(end.trial));
                if !end.interrupted && end.status != Status::Skipped {
                    done.ran.insert(end.trial);
                    done.memories.extend(remember.then(|| (end.trial, end.memory.clone())));
                    // What was answered before a redo was about the earlier attempt.
                    done.answered.retain(|&(when, trial, _)| (when, trial) != (When::Condition, end.trial));
                }
            }
            Record::End(end) => self.finished = end.finished,
            Record::Responses(given) => {
                done.answered.insert((given.when, given.trial, given.questionnaire.clone()));
            }
            // An event within a trial is the task's, whatever it is called.
            Record::Event(event) if self.open.is_none() => match event.kind.as_str() {
                CONSENT => done.consented = event.data["given"] == true,
                REDO => done.over.retain(|&trial| event.data["trial"] != trial),
                _ => {}
            },
            _ => {}
        }
    }
}

/// The header of a participant's latest recording that has one.
pub(crate) fn latest_header(folder: &Path) -> Option<Header> {
    recordings_in(folder).ok()?.iter().rev().find_map(|path| Some(Reader::open(path).ok()?.header().clone()))
}
