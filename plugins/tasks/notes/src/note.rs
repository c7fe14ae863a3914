//! A note, as the event `noted` stores it.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sightline_tick::{Lane, Mark, Pose, Signal};
use sightline_trial::emit;

/// Of [`Note`], and of what the task remembers.
pub(crate) const VERSION: u32 = 1;

/// Each thing that a note is rated on: its name, and the statement to agree with.
pub(crate) const RATINGS: [(&str, &str); 4] = [
    ("intention", "It says what I wanted to note."),
    ("reminding", "It brings back what I was thinking."),
    ("quality", "It is well written."),
    ("inspiration", "It gives me new ideas."),
];

#[derive(Component, Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Note {
    pub version: u32,
    /// From 1 in its trial. A later event of the same number replaces an earlier one.
    pub number: usize,
    /// As it was taken, whatever it was refined to.
    pub kind: Kind,
    pub text: String,
    /// Before it was refined, if it was.
    pub first_text: Option<String>,
    pub author: Author,
    pub keywords: Vec<Keyword>,
    /// On the trial's clock: the first selection or letter, and the confirmation.
    pub started_s: f64,
    pub taken_s: f64,
    pub steps: u32,
    /// The sentences that it is about, by their place in the transcript from 0.
    pub transcript: BTreeMap<usize, String>,
    /// Those on offer when it was taken.
    pub candidates: Vec<Offer>,
    pub pin: Option<Pose>,
    /// From 1 to 7.
    pub ratings: BTreeMap<String, u8>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Sentence,
    Keywords,
    /// Keywords with no derived one, kept too soon to have read any sentence.
    Quick,
    Automatic,
}

/// Who put the words together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Author {
    Participant,
    Model,
    Transcript,
}

/// A word or a sentence to choose.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Offer {
    pub text: String,
    pub author: Author,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Keyword {
    pub word: String,
    pub origin: Origin,
    /// Where in the transcript it was heard, or the word that it was derived from was.
    pub sentence: Option<usize>,
    /// It stood among the derived words, but was taken from the transcript because the model gave too few.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub quoted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Origin {
    Context,
    Own,
    Derived,
}

impl Note {
    pub fn new(number: usize, kind: Kind, Offer { text, author }: Offer) -> Self {
        let (keywords, transcript, candidates, ratings) = Default::default();
        let (version, first_text, pin, started_s, taken_s, steps) = (VERSION, None, None, 0.0, 0.0, 0);
        Self {
            version,
            number,
            kind,
            text,
            first_text,
            author,
            keywords,
            started_s,
            taken_s,
            steps,
            transcript,
            candidates,
            pin,
            ratings,
        }
    }

    pub fn has(&self, origin: Origin) -> bool {
        self.keywords.iter().any(|keyword| keyword.origin == origin)
    }

    pub fn is_beyond_context(&self) -> bool {
        self.keywords.iter().any(|keyword| keyword.origin == Origin::Derived && !keyword.quoted)
    }

    pub fn refine(&mut self, Offer { text, author }: Offer) {
        self.first_text.get_or_insert(std::mem::replace(&mut self.text, text));
        self.author = author;
    }

    /// Puts it on the record and the disk, as it is now.
    pub fn store(&self, commands: &mut Commands) {
        commands.queue(emit(Signal::Event { kind: "noted", data: json!(self) }));
        commands.queue(emit(Signal::Mark(Mark::Label { lane: Lane::Step, text: format!("Noted: {}", self.text) })));
        commands.queue(emit(Signal::Save));
    }
}

/// As they were taken.
pub(crate) fn in_order<'a>(notes: impl IntoIterator<Item = &'a Note>) -> Vec<&'a Note> {
    let mut notes = Vec::from_iter(notes);
    notes.sort_by_key(|note| note.number);
    notes
}

/// The one at that place in their order, from 0.
pub(crate) fn nth<'a>(notes: &'a mut Query<&mut Note>, at: usize) -> Option<Mut<'a, Note>> {
    notes.iter_mut().find(|note| note.number == at + 1)
}

impl Keyword {
    pub fn words(keywords: &[Self]) -> Vec<String> {
        keywords.iter().map(|keyword| keyword.word.clone()).collect()
    }

    /// As the text of a note.
    pub fn joined(keywords: &[Self]) -> Offer {
        Offer { text: Self::words(keywords).join(", "), author: Author::Participant }
    }

    /// The sentences that they came from, in order.
    pub fn sources(keywords: &[Self]) -> Vec<usize> {
        BTreeSet::from_iter(keywords.iter().filter_map(|keyword| keyword.sentence)).into_iter().collect()
    }
}
