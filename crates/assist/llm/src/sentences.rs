//! Finds the sentences in text that arrives in pieces. Where the pieces are cut makes no difference.

use sightline_text::{CLOSERS, Splitter};

/// A longer sentence is cut at a comma or between words, since none of it sounds before all of it is synthesised.
const MAX_CHARS: usize = 240;
/// Markdown's.
const EMPHASIS: [char; 2] = ['*', '_'];
const ANSWERS: Splitter = Splitter { abbreviations: "approx cf a.m p.m", exceptions: "" };

#[derive(Default)]
pub(crate) struct Sentences {
    rest: String,
}

impl Sentences {
    /// Those that `piece` completes.
    pub fn push(&mut self, piece: &str) -> Vec<String> {
        let mut whole = Vec::new();
        for next in piece.chars() {
            if let Some(end) = self.end_before(next) {
                whole.extend(speakable(self.rest.drain(..end).as_str()));
            }
            if !(self.rest.is_empty() && next.is_whitespace()) {
                self.rest.push(next);
            }
        }
        whole
    }

    /// What is left, as a sentence.
    pub fn finish(&mut self) -> Option<String> {
        speakable(&std::mem::take(&mut self.rest))
    }

    /// Where a sentence ends in the text so far, given the character that follows that.
    fn end_before(&self, next: char) -> Option<usize> {
        let (rest, text) = (&self.rest, self.rest.trim_end());
        let is_closer = |mark: char| CLOSERS.contains(&mark) || EMPHASIS.contains(&mark);
        let bare = text.trim_end_matches(is_closer);
        let is_apart = text.len() < rest.len() && !next.is_whitespace() && !next.is_lowercase();
        let is_numbering = bare.len() <= 3 && bare.trim_start_matches(|it: char| it.is_ascii_digit()) == ".";
        let word = bare.rsplit([' ', '(']).next().unwrap_or_default();
        let has_ended = match bare.chars().next_back() {
            _ if next == '\n' => true,
            // No space follows these.
            Some('。' | '！' | '？') => !is_closer(next),
            Some('…') => is_apart,
            _ => is_apart && !is_numbering && ANSWERS.ends_sentence(word, ""),
        };
        if has_ended {
            return Some(rest.len());
        }
        let clause =
            || [", ", "; ", ": "].iter().filter_map(|mark| rest.rfind(mark)).max().filter(|at| *at > MAX_CHARS / 4);
        let cut = || clause().or(rest.rfind(' ')).map_or(rest.len(), |at| at + 1);
        (rest.chars().count() >= MAX_CHARS).then(cut)
    }
}

/// Without the Markdown that models like to write, and which a voice would spell out. `None` if no word is left.
fn speakable(text: &str) -> Option<String> {
    let words = text.split_whitespace().skip_while(|word| word.chars().all(|mark| "#*->•".contains(mark)));
    let plain = words.map(|word| if word == "*" { word.into() } else { word.replace(['*', '`'], "") });
    Some(Vec::from_iter(plain).join(" ")).filter(|sentence| sentence.contains(char::is_alphanumeric))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(pieces: &[&str]) -> Vec<String> {
        let mut sentences = Sentences::default();
        let mut whole = Vec::from_iter(pieces.iter().flat_map(|piece| sentences.push(piece)));
        whole.extend(sentences.finish());
        whole
    }

    #[test]
    fn sentences_are_the_same_wherever_the_text_is_cut() {
        let text = "Ask Dr. J. Roux, e.g. at 1.5 m. He said \"Stop!\" Why? 2 * 3 is 6.\n\n## Steps\n1. Add **salt**.\n- Stir\n---\n好。对。";
        let expected = [
            "Ask Dr. J. Roux, e.g. at 1.5 m.",
            "He said \"Stop!\"",
            "Why?",
            "2 * 3 is 6.",
            "Steps",
            "1. Add salt.",
            "Stir",
            "好。",
            "对。",
        ];
        for (at, _) in text.char_indices() {
            assert_eq!(split(&[&text[..at], &text[at..]]), expected);
        }
    }

    #[test]
    fn a_sentence_is_ready_when_the_next_begins() {
        let mut sentences = Sentences::default();
        assert!(sentences.push("It is a pan. ").is_empty());
        assert_eq!(sentences.push("Y"), ["It is a pan."]);
    }

    #[test]
    fn endless_text_is_cut_between_words_and_none_is_lost() {
        let text = "and then the onions, ".repeat(40) + &"word ".repeat(100) + "end";
        let parts = split(&[&text]);
        assert!(parts[0].ends_with(',') && parts.iter().all(|part| part.len() <= MAX_CHARS));
        assert_eq!(parts.join(" "), text);
        assert_eq!(split(&[&"é".repeat(500)]).concat(), "é".repeat(500));
    }
}
