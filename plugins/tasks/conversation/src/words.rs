//! What a text tells, as a set of word stems. The lists are English.

use std::collections::BTreeSet;

use rust_stemmers::{Algorithm, Stemmer};
use sightline_text::{Commonness, commonness};

/// Beside the basic words, these tell nothing about anyone.
const EMPTY: &str = "d good hello hey hi him i ll m oh ok okay please re really s t thank thanks ve yeah yes";
/// The `t` is what is left of `n't`.
const NEGATIONS: [&str; 8] = ["no", "not", "t", "never", "cannot", "nothing", "nobody", "none"];

pub(crate) type Stems = BTreeSet<String>;

pub(crate) fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

pub(crate) fn stems(text: &str) -> Stems {
    let stemmer = Stemmer::create(Algorithm::English);
    let is_empty =
        |word: &str| commonness(word, "en") == Some(Commonness::Basic) || EMPTY.split(' ').any(|it| it == word);
    let telling = words(text).filter(|word| !is_empty(word));
    telling.map(|word| stemmer.stem(&word).into_owned()).collect()
}

pub(crate) fn is_mostly_in(told: &Stems, said: &Stems) -> bool {
    2 * told.intersection(said).count() > told.len()
}

pub(crate) fn negations(text: &str) -> usize {
    words(text).filter(|word| NEGATIONS.contains(&word.as_str())).count()
}

/// Embeddings hardly notice a `not` or another number, and either changes the meaning. They read all signs that they do
/// not know as one, so texts of those are alike only if they are equal.
pub(crate) fn could_mean_the_same(one: &str, other: &str) -> bool {
    let marks =
        |text: &str| (negations(text), Stems::from_iter(words(text).filter(|word| word.contains(char::is_numeric))));
    let is_read = |text: &str| text.contains(|letter: char| letter.is_ascii_alphabetic());
    one == other || is_read(one) && is_read(other) && marks(one) == marks(other)
}

/// On one line, with no control characters, so that it cannot pose as another part of a prompt or of the display.
pub(crate) fn one_line(text: &str) -> String {
    let parts = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    Vec::from_iter(parts.filter(|part| !part.is_empty())).join(" ")
}

/// The last `most` characters, on one line.
pub(crate) fn tail(text: &str, most: usize) -> String {
    let start = text.char_indices().rev().nth(most - 1).map_or(0, |(at, _)| at);
    one_line(&text[start..])
}
