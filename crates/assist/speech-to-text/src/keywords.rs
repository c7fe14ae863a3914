//! A sentence's keywords, with no model.

use std::{cmp::Reverse, collections::BTreeSet};

use sightline_text::{Commonness, commonness};

use crate::sentences::is_unspaced;

/// The most keywords of one sentence.
pub const MAX_KEYWORDS: usize = 4;

/// In a script with no spaces, a longer run of letters is a phrase and not a word.
const LONGEST_UNSPACED: usize = 6;

/// At most [`MAX_KEYWORDS`] content words of `sentence`, spelt and ordered as they are there. Names come first, then
/// numbers and long words. `language` is a code such as `en`.
pub fn keywords(sentence: &str, language: &str) -> Vec<String> {
    let mut words = Vec::from_iter(content_words(sentence, language).into_iter().enumerate());
    words.sort_by_key(|(_, (_, weight))| Reverse(*weight));
    words.truncate(MAX_KEYWORDS);
    words.sort_by_key(|(place, _)| *place);
    words.into_iter().map(|(_, (word, _))| word.into()).collect()
}

/// Each content word once, in order, with its claim to be a keyword.
pub fn content_words<'a>(sentence: &'a str, language: &str) -> Vec<(&'a str, usize)> {
    let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
    for (place, word) in words(sentence).enumerate() {
        let is_common = |word: &str| {
            commonness(&word.to_lowercase().replace('’', "'"), language).is_some_and(|it| it <= Commonness::Spoken)
        };
        // "It's" and "isn't" are as empty as "it" and "is", and "l'hôpital" starts with an article.
        let word = match word.split_once(['\'', '’']) {
            _ if is_common(word) => continue,
            Some((stem, "s" | "m" | "ll" | "d" | "ve" | "re")) if is_common(stem) => continue,
            Some((_, "t")) if language == "en" => continue,
            Some((article, stem)) if language != "en" && is_common(article) => stem,
            _ => word,
        };
        let (lower, length) = (word.to_lowercase(), word.chars().count());
        let is_acronym = length > 1 && word.chars().all(|letter| letter.is_ascii_uppercase());
        let has_digit = word.contains(|letter: char| letter.is_ascii_digit());
        let weight = match () {
            () if is_common(word) || !word.contains(char::is_alphanumeric) => continue,
            () if word.contains(is_unspaced) && length > LONGEST_UNSPACED => continue,
            () if word.contains(is_unspaced) => 3 * length,
            () if length < 2 && !has_digit => continue,
            () if is_acronym || place > 0 && word.starts_with(char::is_uppercase) => 12 + length.min(8),
            () if commonness(&lower, language) == Some(Commonness::Weak) => 0,
            () if has_digit => 8 + length.min(4),
            // Adverbs and verbs say less of the subject than nouns do.
            () if language == "en" && lower.ends_with("ly") => length.min(10) / 3,
            () if language == "en" && lower.ends_with("ed") => length.min(10) * 2 / 3,
            () => length.min(10),
        };
        if seen.insert(lower.strip_suffix('s').filter(|_| language == "en").unwrap_or(&lower).to_owned()) {
            found.push((word, weight));
        }
    }
    found
}

/// Apostrophes and hyphens stay within a word, and separators within a number. Japanese particles part words.
fn words(sentence: &str) -> impl Iterator<Item = &str> {
    let is_mark = |letter: char| letter.is_ascii_punctuation() || "‘’“”„«»¿¡।؟،".contains(letter);
    let parts = |letter: char| {
        letter.is_whitespace()
            || matches!(letter, '–' | '—' | '…' | '/' | '\u{3000}'..='\u{309f}' | '！' | '，' | '：' | '？')
    };
    let pieces = sentence.split(parts).flat_map(|piece| piece.split("--")).flat_map(|piece| piece.split(".."));
    pieces.map(move |piece| piece.trim_matches(is_mark)).filter(|word| !word.is_empty())
}
