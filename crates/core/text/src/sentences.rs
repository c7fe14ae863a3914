//! Where punctuation ends a sentence.
//!
//! Unicode says which marks can end one. Its whole algorithm is not used, since it knows no abbreviations, breaks in
//! `"Why?" he asked`, and does not break in `It is done. 3 more follow`.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

/// They may stand between a sentence's last mark and its end.
pub const CLOSERS: [char; 8] = ['"', '\'', '”', '’', '»', ')', ']', '」'];

/// They stand before a name or an example, so their full stop ends nothing. A written talk is split by them, so a
/// change here changes how recordings of the notes task replay.
const ABBREVIATIONS: &str = "mr mrs ms dr prof st mt rev capt lt sgt vs fig e.g i.e z.b bzw mme sr sra";

/// Whether a mark can end a sentence, in any script.
pub fn is_stop(mark: char) -> bool {
    !mark.is_alphanumeric() && !mark.is_whitespace() && format!("a{mark} A").split_sentence_bounds().nth(1).is_some()
}

/// Finds the ends of sentences in one kind of text. Its lists are in lower case, with spaces between the words.
#[derive(Debug, Clone, Copy)]
pub struct Splitter {
    /// Those of this kind of text, beside the usual ones.
    pub abbreviations: &'static str,
    /// Usual abbreviations that are plain words here.
    pub exceptions: &'static str,
}

impl Splitter {
    /// For everyday prose.
    pub const PLAIN: Self = Self { abbreviations: "", exceptions: "" };

    /// Whether a full stop after `word` would be its own.
    pub fn is_abbreviation(&self, word: &str) -> bool {
        let word = word.to_lowercase();
        let is_in = |list: &str| list.split_whitespace().any(|listed| listed == word);
        is_in(self.abbreviations) || is_in(ABBREVIATIONS) && !is_in(self.exceptions)
    }

    /// Whether `word` is the last of its sentence, going by its punctuation and by the text after it, which may be
    /// empty.
    pub fn ends_sentence(&self, word: &str, after: &str) -> bool {
        let word = word.trim().trim_end_matches(CLOSERS);
        let is_short = |stem: &str| {
            let stem = stem.trim_start_matches(['"', '“', '(']);
            let is_initial = stem != "I" && stem.chars().count() == 1 && stem.starts_with(char::is_uppercase);
            is_initial || self.is_abbreviation(stem)
        };
        word.ends_with(is_stop)
            && !after.trim_start().starts_with(char::is_lowercase)
            && !word.strip_suffix('.').is_some_and(is_short)
    }

    /// The bytes of each sentence, without the space around it. `agrees` gets each last word and the text after it,
    /// and may refuse that end.
    pub fn sentences(&self, text: &str, agrees: impl Fn(&str, &str) -> bool) -> Vec<Range<usize>> {
        let (mut found, mut start, mut rest) = (Vec::new(), None, text.trim_start());
        while !rest.is_empty() {
            let (word, after) = rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
            let first = *start.get_or_insert(text.len() - rest.len());
            rest = after.trim_start();
            if rest.is_empty() || self.ends_sentence(word, rest) && agrees(word, rest) {
                found.push(first..text.len() - after.len());
                start = None;
            }
        }
        found
    }
}
