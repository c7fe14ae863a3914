//! A question about what was looked at, or the state of a conversation, gathered from the parts of its caption.

use sightline_tick::Caption;

/// As much of it as had happened.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Query {
    /// The ids of its crops, narrowest first.
    pub crops: Vec<u64>,
    /// Empty until it is asked. In a conversation, the last sentence and whose it is.
    pub question: String,
    /// A partner's.
    pub cues: String,
    /// The model's words, or why there are none.
    pub answer: String,
    /// The seconds that each stage took.
    pub delays: Vec<(String, f64)>,
}

impl Query {
    pub(crate) fn with(self, part: Caption) -> Self {
        match part {
            Caption::Clear => Self::default(),
            Caption::Pictures(crops) => Self { crops, ..self },
            Caption::Question(question) => Self { question, ..self },
            Caption::Cues(cues) => Self { cues, ..self },
            Caption::Answer { text, delays_s } => Self { answer: text, delays: delays_s, ..self },
            _ => self,
        }
    }
}
