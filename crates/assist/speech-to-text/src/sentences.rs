//! Sentences as Whisper and the authors of talks write them.

use sightline_text::{CLOSERS, Splitter};

/// The sentences of a written text. A blank line ends one too.
pub fn sentences(text: &str) -> Vec<String> {
    let (mut found, lines) = (Vec::new(), Vec::from_iter(text.lines()));
    for paragraph in lines.split(|line| line.trim().is_empty()) {
        let text = Vec::from_iter(paragraph.iter().flat_map(|line| line.split_whitespace())).join(" ");
        found.extend(Splitter::PLAIN.sentences(&text, |word, _| is_final(word)).into_iter().map(|it| text[it].into()));
    }
    found
}

/// Whether `word` is the last of its sentence, going by its punctuation and by the word after it, if there is one.
pub(crate) fn ends_sentence(word: &str, next: Option<&str>) -> bool {
    is_final(word) && Splitter::PLAIN.ends_sentence(word, next.unwrap_or_default())
}

/// Dots are how Whisper writes that the sound broke off. Another mark would change how recorded talks replay.
fn is_final(word: &str) -> bool {
    let word = word.trim().trim_end_matches(CLOSERS);
    word.ends_with(['.', '?', '!', '。', '？', '！', '؟', '।']) && !word.ends_with("..")
}

/// Whether a letter is of a script that puts no spaces between words: Thai, Lao, Burmese, Khmer, Japanese or Chinese.
pub(crate) fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{9fff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_real_full_stop_ends_a_sentence() {
        for (word, next) in [("done.", None), ("I.", Some(" Then")), ("why?\"", Some(" He")), ("す。", Some("次"))] {
            assert!(ends_sentence(word, next), "{word}");
        }
        for (word, next) in [("Dr.", Some(" Ng")), ("J.", None), ("etc.", Some(" and")), ("so...", None), ("3.5", None)]
        {
            assert!(!ends_sentence(word, next), "{word}");
        }
    }
}
