//! One press of the button, and all that comes of it.

use serde_json::{Value, json};
use sightline_tick::{Heard, Pose, Still};

pub(super) const MAX_QUESTION_CHARS: usize = 500;

/// The delays that are measured: each one's field in the event `answer`, which is also its column.
pub(super) const DELAYS: [&str; 5] = ["capture_s", "transcription_s", "first_text_s", "voice_s", "answer_delay_s"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    /// The button is down, and the microphone's words count.
    Held,
    Typing,
    /// The last of the sound is still on its way from the microphone.
    Released,
    Transcribing,
    /// The question is known, and the crops may not be.
    Cropping,
    /// The model writes, and the voice speaks.
    Answering,
    /// The caption stays until this time.
    Over(u64),
}

/// Why a press led to no answer: for the record, and for the participant.
#[derive(Debug, Clone, Copy)]
pub(super) struct Miss(pub &'static str, pub &'static str);

impl Miss {
    pub const NOT_TRACKED: Self = Self("not_tracked", "Where you point could not be told. Please try again.");
    pub const OUTSIDE: Self = Self("outside_picture", "That is outside the picture. Point at something in it.");
    pub const NO_WORDS: Self = Self("no_question", "No question was heard. Hold the button while you speak.");
    pub const NO_PICTURE: Self = Self("no_picture", "No picture could be taken.");
    pub const FAILED: Self = Self("model_failed", "There is no answer this time. Please try again.");
    pub const DROPPED: Self = Self("interrupted", "");
}

/// On the trial's clock.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Times {
    pub pressed_us: u64,
    pub captured_us: Option<u64>,
    pub released_us: Option<u64>,
    pub transcribed_us: Option<u64>,
    pub sent_us: Option<u64>,
    pub first_text_us: Option<u64>,
    pub first_sound_us: Option<u64>,
}

pub(super) struct Turn {
    /// Of its shot, its request, and the settling at its press. That at its release has the next.
    pub number: u64,
    pub phase: Phase,
    pub times: Times,
    /// Where its caption stands.
    pub place: Pose,
    pub is_typed: bool,
    /// What was said before the press has all been told.
    pub is_hearing: bool,
    pub question: String,
    /// A guess at the words after those.
    pub partial: String,
    pub situation: Option<String>,
    pub crops: Option<Result<Vec<Still>, String>>,
    pub answer: String,
    /// The model has ended it.
    pub is_whole: bool,
    /// Where in the answer the voice is.
    pub saying: usize,
    /// The voice has begun, failed, or is not to be had.
    pub is_voiced: bool,
    /// Its event `answer` is on the record.
    pub is_told: bool,
    pub miss: Option<Miss>,
}

impl Turn {
    pub fn new(number: u64, pressed_us: u64, is_typed: bool, place: Pose, situation: Option<String>) -> Self {
        let (question, partial, answer, is_hearing, is_whole, is_voiced, is_told) = Default::default();
        Self {
            phase: if is_typed { Phase::Typing } else { Phase::Held },
            times: Times { pressed_us, ..Times::default() },
            crops: None,
            saying: 0,
            miss: None,
            number,
            place,
            is_typed,
            is_hearing,
            question,
            partial,
            situation,
            answer,
            is_whole,
            is_voiced,
            is_told,
        }
    }

    pub fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Over(_))
    }

    /// Whether its question is still being made.
    pub fn is_open(&self) -> bool {
        matches!(self.phase, Phase::Held | Phase::Typing | Phase::Released | Phase::Transcribing)
    }

    /// Takes in what the microphone tells. Answers whether the question is now whole.
    pub fn hear(&mut self, heard: &Heard) -> bool {
        match heard {
            _ if self.is_typed || !self.is_open() => {}
            Heard::Settled(number) if *number == self.number => self.is_hearing = true,
            Heard::Settled(number) if *number == self.number + 1 => {
                self.is_hearing = false;
                return true;
            }
            Heard::Partial(words) if self.is_hearing => self.partial.clone_from(words),
            Heard::Sentence(sentence) if self.is_hearing => {
                self.partial.clone_from(&sentence.text);
                self.question = self.words();
                self.partial.clear();
            }
            _ => {}
        }
        false
    }

    pub fn type_key(&mut self, key: char) {
        match key {
            '\u{8}' => drop(self.question.pop()),
            _ if !key.is_control() && self.question.chars().count() < MAX_QUESTION_CHARS => self.question.push(key),
            _ => {}
        }
    }

    /// The question so far.
    pub fn words(&self) -> String {
        format!("{} {}", self.question, self.partial).trim().into()
    }

    /// In the order of [`DELAYS`].
    pub fn delays_s(&self) -> [Option<f64>; 5] {
        let Times { pressed_us, captured_us, released_us, transcribed_us, sent_us, first_text_us, first_sound_us } =
            self.times;
        let spans = [
            (Some(pressed_us), captured_us),
            (released_us, transcribed_us.filter(|_| !self.is_typed)),
            (sent_us, first_text_us),
            (first_text_us, first_sound_us),
            (released_us, first_sound_us),
        ];
        spans.map(|(from, to)| Some(to?.saturating_sub(from?) as f64 / 1e6))
    }

    /// The data of the event `answer`.
    pub fn account(&self) -> Value {
        let outcome = self.miss.map_or("answered", |miss| miss.0);
        let mut data = json!({ "question": self.words(), "text": self.answer.trim(), "outcome": outcome });
        DELAYS.into_iter().zip(self.delays_s()).for_each(|(name, delay_s)| data[name] = json!(delay_s));
        data
    }
}
