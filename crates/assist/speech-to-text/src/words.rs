//! A recogniser's words, and their places on the tape.

use std::{ops::Range, time::Duration};

use crate::{
    Error,
    frames::{FRAME_US, frames},
    sentences::ends_sentence,
    tape::Tape,
};

/// Nobody says a letter in less, on average over a phrase.
const FASTEST_LETTER_US: u64 = 40_000;

/// Turns speech into words. [`crate::SpeechModel::load`] gives the real one.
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

/// Places the words that were found in `span`, less those that a decoder in a loop has made up.
pub(crate) fn place(words: Vec<Word>, span: &Range<u64>, tape: &Tape) -> Vec<Placed> {
    let position = |time: Duration| (span.start + time.as_micros() as u64 / FRAME_US).min(span.end);
    let (mut placed, mut instant, mut start) = (Vec::new(), Vec::new(), span.start);
    for Word { text, end, next, certainty } in words.into_iter().filter(|word| !word.text.trim().is_empty()) {
        let end = position(end).max(start);
        let word = Placed { text, start, end, next: position(next).max(end), certainty };
        start = word.next;
        if word.end == word.start {
            instant.push(word);
            continue;
        }
        // Made-up words take no time, but so do quick little ones, in twos and threes.
        placed.extend(Some(std::mem::take(&mut instant)).filter(|run| run.len() < 4).into_iter().flatten());
        placed.push(word);
    }
    placed.extend(Some(instant).filter(|run| run.len() < 4).into_iter().flatten());
    drop_echoes(&mut placed, tape);
    if placed.iter().any(|word| word.text.contains(char::is_alphanumeric)) { placed } else { Vec::new() }
}

/// Drops last words that repeat earlier ones with no voice to account for them. A speaker's own repeats stay.
fn drop_echoes(words: &mut Vec<Placed>, tape: &Tape) {
    let voiced = |span: Range<u64>| tape.voiced(span).count() as u64;
    let count = words.iter().rposition(|word| voiced(word.start..word.end) > 0).map_or(words.len(), |last| last + 1);
    let (said, after) = words.split_at(count);
    let is_past_the_end = after.len() > 1 || said.last().is_some_and(|last| ends_sentence(&last.text, None));
    if is_past_the_end && after.iter().all(|word| said.iter().any(|earlier| earlier.is(word))) {
        words.truncate(count);
    }
    // The copies may also share the time of the one that was said.
    let is_doubled = |words: &[Placed], length: usize| {
        let (first, second) = words[words.len() - 2 * length..].split_at(length);
        let letters = second.iter().flat_map(|word| word.text.chars()).filter(|letter| letter.is_alphanumeric());
        first.iter().zip(second).all(|(a, b)| a.is(b))
            && voiced(first[0].start..second[length - 1].next) * FRAME_US
                < 2 * letters.count() as u64 * FASTEST_LETTER_US
    };
    while let Some(length) = (1..=words.len() / 2).find(|length| is_doubled(words, *length)) {
        let echo = words.split_off(words.len() - length);
        if let Some((kept, last)) = words.last_mut().zip(echo.last()) {
            (kept.end, kept.next) = (last.end, last.next);
        }
    }
}

/// Mends the start of `new`, which was heard from a cut in mid-sentence, by `old`, which was heard across that cut.
/// A cut that came late has lost a word or two, one that came early has them twice, and Whisper gives a capital to
/// whatever it hears first.
pub(crate) fn mend_seam(old: &[Placed], new: &mut Vec<Placed>) {
    let agree = |&(lost, again): &(usize, usize)| {
        let pairs = old.iter().skip(lost).zip(new.iter().skip(again)).take(2);
        pairs.filter(|(old, new)| old.is(new)).count() == old.len().clamp(1, 2)
    };
    let (lost, again) = [(0, 0), (1, 0), (0, 1), (2, 0), (0, 2), (3, 0)].into_iter().find(agree).unwrap_or_default();
    new.drain(..again);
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
        let voiced = Vec::from_iter(tape.voiced(self.start..self.end));
        let middle = voiced.get(voiced.len() / 2).copied().unwrap_or(self.end);
        let first = self.end.saturating_sub(frames(500)).max(middle);
        let last = (self.next + frames(130)).min(following.saturating_sub(frames(64))).max(self.end);
        let cost = |at: &u64| tape.level_db(*at) + 0.5 * at.abs_diff((*at).clamp(self.end, self.next)) as f32;
        (first..=last).min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(self.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cues::Reading;

    /// Each word takes a fifth of a second, unless it is marked with a star.
    fn heard(text: &str) -> Vec<Placed> {
        let mut end = Duration::ZERO;
        let words = text.split(' ').map(|word| {
            end += Duration::from_millis(if word.starts_with('*') { 0 } else { 200 });
            Word { text: format!(" {}", word.trim_start_matches('*')), end, next: end, certainty: 1.0 }
        });
        let mut tape = Tape::default();
        (0..200).for_each(|number| tape.push(number, [0.0; 256], Reading { level_db: -20.0, voiced: true }));
        place(words.collect(), &(0..200), &tape)
    }

    fn text(words: &[Placed]) -> String {
        String::from_iter(words.iter().map(|word| word.text.as_str())).trim().into()
    }

    #[test]
    fn a_loop_goes_and_quick_words_stay() {
        assert_eq!(text(&heard("stir it well *Stir *it")), "stir it well");
        assert_eq!(text(&heard("so *it *is hot *right *now")), "so it is hot right now");
        assert_eq!(text(&heard("Wonderful vegetables. Wonderful vegetables.")), "Wonderful vegetables.");
        assert_eq!(text(&heard("oh no oh no")), "oh no oh no");
        assert_eq!(text(&heard("... ♪")), "");
    }

    #[test]
    fn a_seam_neither_loses_nor_doubles_a_word() {
        for new in ["To the left, then", "Turn to the left, then", "The left, then", "to the left, then"] {
            let mut new = heard(new);
            mend_seam(&heard("to the left"), &mut new);
            assert_eq!(text(&new), "to the left, then");
        }
    }
}
