//! Notes that nobody took: the paper's automatic notes, and the summary of what was not noted.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sightline_tick::Priority;

use crate::{
    asking::{Purpose, ask},
    note::{Author, Note, Offer, VERSION},
    phrases::extracts,
    words::is_same,
};

/// A summary has a line for so many sentences, and at most so many lines.
const SENTENCES_A_LINE: usize = 8;
const MAX_LINES: usize = 8;
/// Longer than this is no note, and would not fit its page.
const MAX_CHARS: usize = 240;

/// What a trial by gaze leaves for the automatic notes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Memory {
    pub version: u32,
    pub title: String,
    pub transcript: Vec<String>,
    pub notes: usize,
}

impl Memory {
    pub fn read(memory: &Value) -> Result<Option<Self>, String> {
        let read =
            Option::<Self>::deserialize(memory).ok().filter(|it| it.as_ref().is_none_or(|it| it.version <= VERSION));
        read.ok_or("what the notes task remembers cannot be read\n    Use the Sightline that recorded it.".into())
    }
}

/// Lines that a model is writing about some sentences.
#[derive(Component)]
pub(crate) struct Writing {
    sentences: Vec<String>,
    count: usize,
}

impl Writing {
    pub fn start(sentences: Vec<String>, count: usize, commands: &mut Commands) {
        let values = json!({ "transcript": sentences, "count": count });
        commands.spawn(Self { sentences, count }).queue(ask(Purpose::Automatic, values, Priority::Background));
    }

    /// Where the model has `written` too few, sentences of the transcript make up the number.
    pub fn lines(&self, written: Vec<String>) -> Vec<Offer> {
        let mut lines: Vec<Offer> = Vec::new();
        let written = written.into_iter().map(|text| (text.trim().into(), Author::Model));
        let written = written.filter(|(text, _): &(String, _)| (1..=MAX_CHARS).contains(&text.chars().count()));
        let spare = extracts(&self.sentences, self.count).into_iter().map(|text| (text, Author::Transcript));
        for (text, author) in written.chain(spare) {
            if lines.len() < self.count && !lines.iter().any(|line| is_same(&line.text, &text)) {
                lines.push(Offer { text, author });
            }
        }
        lines
    }
}

/// The sentences that no note is about, and how many lines their summary has.
pub(crate) fn unnoted(transcript: &[String], notes: &[&Note]) -> (Vec<String>, usize) {
    let is_noted = |at: usize| notes.iter().any(|note| note.transcript.contains_key(&at));
    let rest = Vec::from_iter(transcript.iter().enumerate().filter(|(at, _)| !is_noted(*at)).map(|(_, it)| it.clone()));
    let lines = rest.len().div_ceil(SENTENCES_A_LINE).min(MAX_LINES);
    (rest, lines)
}
