//! Stop words.

use std::{collections::BTreeMap, sync::LazyLock};

/// How little a word says, emptiest first. Each use draws its own line, as in `<= Commonness::Function`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Commonness {
    /// Changes no statement's meaning: `the`, `is`.
    Basic,
    /// Any other function word: `not`, `because`. Outside English, these include the basic and the spoken ones.
    Function,
    /// Empty in speech, though perhaps not in print: `um`, `hello`, `near`.
    Spoken,
    /// Carries some content: `thing`, `make`.
    Weak,
}

static WORDS: LazyLock<BTreeMap<(&str, &str), Commonness>> = LazyLock::new(|| {
    let sections = include_str!("common_words.txt").split('[').skip(1).filter_map(|section| section.split_once(']'));
    let entries = sections.flat_map(|(name, words)| {
        let (language, commonness) = match name.split_once(' ') {
            Some((language, "basic")) => (language, Commonness::Basic),
            Some((language, "spoken")) => (language, Commonness::Spoken),
            Some((language, "weak")) => (language, Commonness::Weak),
            _ => (name, Commonness::Function),
        };
        words.split_whitespace().map(move |word| ((word, language), commonness))
    });
    entries.collect()
});

/// `None` for a content word. `word` is in lower case, and `language` is a code such as `en`.
pub fn commonness(word: &str, language: &str) -> Option<Commonness> {
    WORDS.get(&(word, language)).copied()
}
