//! Words and sentences of English prose.

use std::ops::Range;

use sha2::{Digest, Sha256};
use sightline_text::{Commonness, Splitter, commonness};
use unicode_normalization::UnicodeNormalization;

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($pattern:expr) => {{
        static COMPILED: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("the pattern is valid"));
        &*COMPILED
    }};
}
pub(crate) use pattern;

pub(crate) const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

const PAPERS: Splitter = Splitter {
    abbreviations: "al eg ie cf figs eq eqs eqn sec sect ref refs tab no nos vol pp p ch approx resp ca viz inc jr",
    exceptions: "ms mr sr mt lt",
};

pub(crate) fn is_function_word(lower_case: &str) -> bool {
    matches!(
        lower_case,
        "al" | "due" | "eg" | "et" | "first" | "ie" | "second" | "third" | "three" | "together" | "two"
    ) || commonness(lower_case, "en").is_some_and(|it| it <= Commonness::Function)
}

/// Only the letters and digits, in lower case and without accents: what two printings of a title have in common.
pub(crate) fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.chars().filter(char::is_ascii_alphanumeric).map(|it| it.to_ascii_lowercase()).collect();
    }
    text.nfkd().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// On one line, with single spaces.
pub(crate) fn tidied(text: &str) -> String {
    Vec::from_iter(text.split(|it: char| it.is_whitespace() || it.is_control()).filter(|it| !it.is_empty())).join(" ")
}

/// Runs of letters and digits.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// A word without the ending of its plural.
pub(crate) fn singular(word: &str) -> &str {
    word.strip_suffix('s').filter(|rest| rest.len() > 2 && !rest.ends_with('s')).unwrap_or(word)
}

/// A name for some bytes.
pub(crate) fn digest(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))[..24].into()
}

/// The bytes of each sentence.
pub(crate) fn sentences(text: &str) -> Vec<Range<usize>> {
    // A bracket or a citation may follow the full stop, which is then no abbreviation's. Marks of the same length stand
    // in.
    let closed = pattern!(r#"([.?!](?:["”’)]*(?:[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹,–-]*|\[[0-9][0-9, –-]*\])|["”’)]+))(\s)"#);
    let plain = closed.replace_all(text, |found: &regex::Captures| "!".repeat(found[1].len()) + &found[2]);
    PAPERS.sentences(&plain, |word, after| {
        let stem = word.strip_suffix('.').and_then(|stem| stem.rsplit(['(', '[']).next()).unwrap_or_default();
        let last = stem.rsplit(['.', '-']).next().unwrap_or_default();
        let is_initial = last.chars().count() == 1 && last.starts_with(char::is_uppercase);
        let next = after.trim_start_matches(['(', '"', '“', '‘']);
        next.starts_with(|it: char| it.is_uppercase() || it == '[' || it == '•')
            && !(is_initial || PAPERS.is_abbreviation(stem))
    })
}
