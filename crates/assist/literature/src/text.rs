//! Words and sentences of English prose.

use std::{collections::HashSet, ops::Range, sync::LazyLock};

use sha2::{Digest, Sha256};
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

const ABBREVIATIONS: &str = "al e.g eg i.e ie cf vs fig figs eq eqs eqn sec sect ref refs tab no nos vol pp p ch \
    dr prof st approx resp ca viz inc jr";

const FUNCTION_WORDS: &str = "a about above across after again against al all almost along already also although \
    always am among an and another any are around as at be because been before being below between beyond both but by \
    can cannot could did do does doing done down due during each eg either especially et etc even ever every few first \
    for from further had has have having he hence her here his how however ie if in instead into is it its itself \
    just less like many may me might more moreover most much must my neither no nor not now of off often on once one \
    only onto or other others otherwise our ours out over own per rather same second several she should since so some \
    still such than that the their them themselves then there thereby therefore these they third this those though \
    three through thus to together too toward towards two under until up upon us very via was we well were what when \
    where whereas whether which while who whom whose why will with within without would yet you your";

pub(crate) fn is_function_word(lower_case: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| FUNCTION_WORDS.split(' ').collect());
    WORDS.contains(lower_case)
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
    // A citation may follow the full stop.
    let ends = pattern!(r#"[.?!]["”’)]*(?:[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹,–-]*|\[[0-9][0-9, –-]*\])?\s+"#);
    let (mut found, mut start) = (Vec::new(), text.len() - text.trim_start().len());
    for end in ends.find_iter(text) {
        let before = text[start..end.start()].rsplit([' ', '(', '[']).next().unwrap_or_default();
        let is_initial = before
            .rsplit(['.', '-'])
            .next()
            .is_some_and(|last| last.chars().count() == 1 && last.starts_with(char::is_uppercase));
        let is_abbreviation = is_initial || ABBREVIATIONS.split(' ').any(|it| it.eq_ignore_ascii_case(before));
        let next = text[end.end()..].trim_start_matches(['(', '"', '“', '‘']);
        let opens = next.starts_with(|it: char| it.is_uppercase() || it == '[' || it == '•');
        if opens && !(is_abbreviation && end.as_str().trim_end() == ".") {
            found.push(start..end.start() + end.as_str().trim_end().len());
            start = end.end();
        }
    }
    found.extend(Some(start..text.trim_end().len()).filter(|last| !last.is_empty()));
    found
}
