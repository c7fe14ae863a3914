//! Where punctuation ends a sentence.

/// They stand before a name or an example, so their full stop ends nothing.
const ABBREVIATIONS: [&str; 20] = [
    "mr", "mrs", "ms", "dr", "prof", "st", "mt", "rev", "capt", "lt", "sgt", "vs", "fig", "e.g", "i.e", "z.b", "bzw",
    "mme", "sr", "sra",
];

/// The sentences of a written text. A blank line ends one too.
pub fn sentences(text: &str) -> Vec<String> {
    let (mut found, lines) = (Vec::new(), Vec::from_iter(text.lines()));
    for paragraph in lines.split(|line| line.trim().is_empty()) {
        let (words, mut first) = (Vec::from_iter(paragraph.iter().flat_map(|line| line.split_whitespace())), 0);
        for (at, word) in words.iter().enumerate() {
            if at + 1 == words.len() || ends_sentence(word, words.get(at + 1).copied()) {
                found.push(words[first..=at].join(" "));
                first = at + 1;
            }
        }
    }
    found
}

/// Whether `word` is the last of its sentence, going by its punctuation and by the word after it, if there is one.
pub(crate) fn ends_sentence(word: &str, next: Option<&str>) -> bool {
    let word = word.trim().trim_end_matches(['"', '\'', '”', '’', '»', ')', ']', '」']);
    let goes_on = next.is_some_and(|next| next.trim_start().starts_with(char::is_lowercase));
    let Some(stem) = word.strip_suffix('.') else {
        return !goes_on && word.ends_with(['?', '!', '。', '？', '！', '؟', '।']);
    };
    let stem = stem.trim_start_matches(['"', '“', '(']);
    let is_initial = stem != "I" && stem.chars().count() == 1 && stem.starts_with(char::is_uppercase);
    // Dots are how Whisper writes that the sound broke off.
    !(goes_on || is_initial || stem.ends_with('.') || ABBREVIATIONS.contains(&stem.to_lowercase().as_str()))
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
