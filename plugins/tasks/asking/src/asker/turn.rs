//! One press of the button, and all that comes of it.

use bevy_ecs::prelude::*;
use sightline_tick::{Heard, Still};

const MAX_QUESTION_CHARS: usize = 500;

/// The delays that are measured: each one's field in the event `answer`, which is also its column.
pub(super) const DELAYS: [&str; 5] = ["capture_s", "transcription_s", "first_text_s", "voice_s", "answer_delay_s"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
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
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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
pub(crate) struct Times {
    pub pressed_us: u64,
    pub captured_us: Option<u64>,
    pub released_us: Option<u64>,
    pub transcribed_us: Option<u64>,
    pub sent_us: Option<u64>,
    pub first_text_us: Option<u64>,
    pub first_sound_us: Option<u64>,
}

/// There is at most one at a time.
#[derive(Component)]
#[require(Crops, Response)]
pub(crate) struct Turn {
    /// Of its shot, and the settling at its press. That at its release has the next.
    pub number: u64,
    pub phase: Phase,
    pub times: Times,
    pub(super) miss: Option<Miss>,
    /// Its event `answer` is on the record.
    pub(super) is_recorded: bool,
}

#[derive(Component, Default)]
pub(crate) struct Question {
    pub(super) is_typed: bool,
    /// What was said before the press has all been told.
    pub is_hearing: bool,
    pub(super) text: String,
    /// A guess at the words after those.
    partial: String,
}

/// What the participant was to do at the press, as another task words it.
#[derive(Component)]
pub(super) struct Situation(pub Option<String>);

/// What the camera has made of the press, once it has.
#[derive(Component, Default)]
pub(super) struct Crops(pub Option<Result<Vec<Still>, String>>);

/// The answer, as far as the participant has been given it.
#[derive(Component, Default)]
pub(super) struct Response {
    pub text: String,
    /// The model has ended it.
    pub is_whole: bool,
    /// Where in the text the voice is.
    pub saying: usize,
    /// The voice has begun or failed.
    pub is_voiced: bool,
}

impl Turn {
    pub(super) fn new(number: u64, pressed_us: u64, is_typed: bool) -> Self {
        let phase = if is_typed { Phase::Typing } else { Phase::Held };
        Self { number, phase, times: Times { pressed_us, ..Times::default() }, miss: None, is_recorded: false }
    }

    pub fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Over(_))
    }

    /// Whether its question is still being made.
    pub fn is_open(&self) -> bool {
        matches!(self.phase, Phase::Held | Phase::Typing | Phase::Released | Phase::Transcribing)
    }
}

impl Question {
    pub(super) fn new(is_typed: bool) -> Self {
        Self { is_typed, ..Self::default() }
    }

    /// Takes in what the microphone tells the turn of that number. Answers whether the question is now whole.
    pub(super) fn hear(&mut self, heard: &Heard, turn: u64) -> bool {
        match heard {
            Heard::Settled(number) if *number == turn => self.is_hearing = true,
            Heard::Settled(number) if *number == turn + 1 => {
                self.is_hearing = false;
                return true;
            }
            Heard::Partial(words) if self.is_hearing => self.partial.clone_from(words),
            Heard::Sentence(sentence) if self.is_hearing => {
                self.partial.clone_from(&sentence.text);
                self.settle();
            }
            _ => {}
        }
        false
    }

    /// Takes the guess for the truth.
    pub(super) fn settle(&mut self) {
        self.text = self.words();
        self.partial.clear();
    }

    pub fn type_key(&mut self, key: char) {
        match key {
            '\u{8}' => drop(self.text.pop()),
            _ if !key.is_control() && self.text.chars().count() < MAX_QUESTION_CHARS => self.text.push(key),
            _ => {}
        }
    }

    /// The question so far.
    pub fn words(&self) -> String {
        format!("{} {}", self.text, self.partial).trim().into()
    }
}

impl Crops {
    pub fn taken(&self) -> Option<&[Still]> {
        self.0.as_ref()?.as_deref().ok()
    }
}

impl Times {
    /// In the order of [`DELAYS`].
    pub fn delays_s(self, is_typed: bool) -> [Option<f64>; 5] {
        let Self { pressed_us, captured_us, released_us, transcribed_us, sent_us, first_text_us, first_sound_us } =
            self;
        let spans = [
            (Some(pressed_us), captured_us),
            (released_us, transcribed_us.filter(|_| !is_typed)),
            (sent_us, first_text_us),
            (first_text_us, first_sound_us),
            (released_us, first_sound_us),
        ];
        spans.map(|(from, to)| Some(to?.saturating_sub(from?) as f64 / 1e6))
    }
}
