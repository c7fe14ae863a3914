//! A recogniser's words, and their places on the tape.

use std::{ops::Range, time::Duration};

use crate::{
    Error,
    frames::{FRAME_US, frames},
    tape::Tape,
};

/// Turns speech into words. [`crate::Model::load`] gives the real one.
pub trait Recogniser {
    /// The words in up to 15 s of mono sound at 16 kHz.
    fn recognise(&mut self, sound: &[f32]) -> Result<Vec<Word>, Error>;
}

/// One word. Its times are from the start of the sound.
#[derive(Debug, Clone, PartialEq)]
pub struct Word {
    /// With its punctuation, and with the space before it if its script has spaces.
    pub text: String,
    /// When it has been said.
    pub end: Duration,
    /// When the next begins.
    pub next: Duration,
    /// The probability of its last part, which is its punctuation if it has any.
    pub certainty: f32,
}

/// A [`Word`] whose times are positions on the tape.
#[derive(Debug, Clone)]
pub(crate) struct Placed {
    pub(crate) text: String,
    pub(crate) start: u64,
    pub(crate) end: u64,
    pub(crate) next: u64,
    pub(crate) certainty: f32,
}

/// Places the words that were found in `span`. Those that a decoder in a loop has made up take no time, and go.
pub(crate) fn place(words: Vec<Word>, span: &Range<u64>) -> Vec<Placed> {
    let position = |time: Duration| (span.start + time.as_micros() as u64 / FRAME_US).min(span.end);
    let (mut placed, mut instant, mut start) = (Vec::new(), Vec::new(), span.start);
    for Word { text, end, next, certainty } in words {
        let end = position(end).max(start);
        let word = Placed { text, start, end, next: position(next).max(end), certainty };
        start = word.next;
        if word.end == word.start {
            instant.push(word);
            continue;
        }
        // Quick little words do come in twos and threes.
        placed.extend(Some(std::mem::take(&mut instant)).filter(|run| run.len() < 4).into_iter().flatten());
        placed.push(word);
    }
    let is_echo = |word: &Placed| placed.iter().any(|said: &Placed| said.is(word));
    if instant.len() < 2 || instant.len() < 4 && !instant.iter().all(is_echo) {
        placed.append(&mut instant);
    }
    placed.retain(|word| !word.text.trim().is_empty());
    if placed.iter().any(|word| word.text.contains(char::is_alphanumeric)) { placed } else { Vec::new() }
}

/// Mends the start of `new`, which was heard from a cut in mid-sentence, by `old`, which was heard across that cut.
/// A cut that came late has lost a word or two, and Whisper gives a capital to whatever it hears first.
pub(crate) fn mend_seam(old: &[Placed], new: &mut Vec<Placed>) {
    let agree =
        |lost: &usize| old.len() >= lost + 2 && new.len() >= 2 && old[*lost].is(&new[0]) && old[lost + 1].is(&new[1]);
    let lost = (0..4).find(agree).unwrap_or(0);
    if let Some((new, old)) = new.first_mut().zip(old.get(lost))
        && new.is(old)
        && !old.text.contains(char::is_uppercase)
    {
        new.text = new.text.to_lowercase();
    }
    new.splice(..0, old[..lost].iter().cloned());
}

impl Placed {
    /// Whether it is the same word, apart from capitals and punctuation.
    fn is(&self, other: &Self) -> bool {
        let letters = |word: &Self| word.text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        letters(self) == letters(other)
    }

    /// Whether it was mostly said before `position`.
    pub(crate) fn is_before(&self, position: u64, tape: &Tape) -> bool {
        self.end <= position + frames(80)
            || tape.voiced(self.start..position).count() > tape.voiced(position.max(self.start)..self.end).count()
    }

    /// The quietest place between this word and the one that ends at `following`. A recogniser's times are rough, and
    /// count a pause now to the word before it and now to the word after.
    pub(crate) fn cut(&self, following: u64, tape: &Tape) -> u64 {
        let first = self.end.saturating_sub(frames(500)).max((self.start + self.end) / 2);
        let last = (self.next + frames(130)).min(following.saturating_sub(frames(64))).max(self.end);
        let cost = |at: &u64| tape.level_db(*at) + 0.5 * at.abs_diff((*at).clamp(self.end, self.next)) as f32;
        (first..=last).min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(self.end)
    }
}
