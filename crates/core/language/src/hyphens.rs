//! Breaks words that are too long for a narrow place.

use crate::Language;

impl Language {
    /// With each word of over `most` letters broken between syllables. A language whose rules are not known keeps its words.
    pub fn hyphenated(&self, text: &str, most: usize) -> String {
        let code = self.code().as_bytes().try_into().ok().filter(|_| !self.is_english());
        let Some(rules) = code.and_then(hypher::Lang::from_iso) else { return text.into() };
        let broken = |word: &str| {
            if word.chars().count() <= most || word.contains('-') {
                return word.to_owned();
            }
            let mut lines = Vec::<String>::new();
            for syllable in hypher::hyphenate(word, rules) {
                match lines.last_mut().filter(|line| line.chars().count() + syllable.chars().count() <= most) {
                    Some(line) => line.push_str(syllable),
                    None => lines.push(syllable.into()),
                }
            }
            lines.join("-\n")
        };
        text.split_inclusive(char::is_whitespace)
            .map(|piece| broken(piece.trim_end()) + &piece[piece.trim_end().len()..])
            .collect()
    }
}
