//! What a participant has done so far, read from their recordings and from nothing else.

use serde_json::Value;

use crate::{Done, Ending, Header, ReadError, Reader, Record, Status, When};

/// The event with which a participant agrees to take part.
pub const CONSENT: &str = "consent";
/// The event with which the operator has a trial done again.
pub const REDO: &str = "redo";

/// Trials are counted from 1, as in the recordings.
#[derive(Debug, Clone, Default)]
pub struct History {
    /// How far they have come.
    pub done: Done,
    /// Whether the last sitting that was closed ended with nothing left to do.
    pub finished: bool,
    /// While a trial is open, its number and whether it is one to remember.
    open: Option<(u32, bool)>,
}

impl History {
    /// As it stood when a recording began.
    pub fn before(header: &Header) -> Self {
        Self { done: header.done.clone(), ..Self::default() }
    }

    /// Takes in the participant's next recording. Its header tells what they did in any that are missing before it.
    pub fn read(&mut self, path: &std::path::Path) -> Result<Ending, ReadError> {
        let mut reader = Reader::open(path)?.results_only();
        let (done, told) = (&mut self.done, reader.header().done.clone());
        for (trial, count) in told.attempts {
            done.attempts.entry(trial).and_modify(|own| *own = count.max(*own)).or_insert(count);
        }
        done.consented |= told.consented;
        done.consented_to_voice |= told.consented_to_voice;
        done.stratum = told.stratum.or(done.stratum.take());
        done.over.extend(told.over);
        done.ran.extend(told.ran);
        done.answered.extend(told.answered);
        done.memories.extend(told.memories);
        let (mut is_after_loss, trials) = (false, reader.header().order.len() as u32);
        for (_, record) in reader.by_ref() {
            match &record {
                Record::Lost(lost) => is_after_loss |= !lost.results_restored,
                // Nobody comes to a trial before those ahead of it are over.
                Record::TrialStart(start) if std::mem::take(&mut is_after_loss) => {
                    self.done.over.extend(1..start.trial.min(trials));
                    self.done.consented = true;
                }
                _ => {}
            }
            self.add(&record);
        }
        self.open = None;
        Ok(reader.ending())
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
                (*attempts, self.open) = (start.attempt.max(*attempts), Some((start.trial, start.remember)));
            }
            Record::TrialEnd(end) => {
                let remember = self.open.take() == Some((end.trial, true));
                done.attempts.entry(end.trial).or_insert(1);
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
                CONSENT => {
                    (done.consented, done.consented_to_voice) =
                        (event.data["given"] == true, event.data["voice"] == true)
                }
                REDO => done.over.retain(|&trial| event.data["trial"] != trial),
                _ => {}
            },
            _ => {}
        }
    }
}
