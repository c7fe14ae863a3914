//! Speech in both directions: what was heard, and speaking text that was not known beforehand.

use serde_json::json;

use crate::Signal;

/// What the microphone took in.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Heard {
    /// A first guess at the words since the last sentence. It replaces the guess before it.
    Partial(String),
    /// Final.
    Sentence(Sentence),
    /// Whatever was said in this time is missing, as when transcription has fallen too far behind.
    Lost {
        /// As [`Sentence::start_us`].
        start_us: u64,
        /// Likewise.
        end_us: u64,
    },
    /// All that was said before the [`Signal::Settle`] of that number has been told.
    Settled(u64),
}

impl Heard {
    /// Its start and end, if it has them.
    pub fn times_us(&mut self) -> Option<[&mut u64; 2]> {
        match self {
            Self::Partial(_) | Self::Settled(_) => None,
            Self::Sentence(Sentence { start_us, end_us, .. }) | Self::Lost { start_us, end_us } => {
                Some([start_us, end_us])
            }
        }
    }
}

/// A sentence that somebody has finished.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sentence {
    /// Its words.
    pub text: String,
    /// When they began, as [`Sample::time_us`](crate::Sample::time_us).
    pub start_us: u64,
    /// When they ended, which is some time before the sentence arrives.
    pub end_us: u64,
    /// At most four of its content words.
    pub keywords: Vec<String>,
}

impl Sentence {
    /// The event `heard`. The session adds it for what a microphone hears.
    pub fn event(&self) -> Signal {
        let [start_s, end_s] = [self.start_us, self.end_us].map(|time_us| time_us as f64 / 1e6);
        let data = json!({ "text": self.text, "keywords": self.keywords, "start_s": start_s, "end_s": end_s });
        Signal::Event { kind: "heard", data }
    }
}

/// An order to the voice, in [`Signal::Speak`](crate::Signal::Speak).
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Speak {
    /// More text, cut anywhere. Each sentence is spoken, in turn, as soon as it is whole.
    Text(String),
    /// No more is coming, so what is left is a sentence too.
    End,
    /// Falls silent at once, and forgets what was still to be said.
    Stop,
}

/// News from the voice.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spoken {
    /// This sentence begins to sound.
    Began(String),
    /// A sentence is passed over, because it cannot be spoken.
    Failed {
        /// Its words.
        sentence: String,
        /// For the operator: the cause, and the remedy on a second line.
        message: String,
    },
    /// All before a [`Speak::End`] has been said.
    Finished,
}
