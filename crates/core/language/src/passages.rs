//! Translates what is ours in a longer text, to which a researcher may have added.

use std::collections::BTreeSet;

use sightline_files::{Source, Spanned};
use sightline_text::Splitter;

use crate::{english::english, translation::Translation};

/// None of our texts has more.
const MOST_SENTENCES: usize = 4;
/// Common in English, and no words of its neighbours.
const TELLING: [&str; 12] =
    ["the", "and", "you", "your", "with", "this", "that", "what", "which", "are", "have", "they"];

/// Whether a text has two of the commonest English words.
pub fn looks_english(text: &str) -> bool {
    let lower = text.to_lowercase();
    BTreeSet::from_iter(lower.split(|letter: char| !letter.is_alphabetic()).filter(|word| TELLING.contains(word))).len()
        > 1
}

pub fn translate(own: &Translation, source: &Source, text: &Spanned<String>) -> String {
    let mut kept = Vec::new();
    let lines = Vec::from_iter(text.get_ref().trim().lines().map(str::trim_end)).join("\n");
    let paragraphs =
        Vec::from_iter(lines.split("\n\n").map(|paragraph| translate_paragraph(own, paragraph, &mut kept)));
    own.gaps.keep_as_written(source, &Spanned::new(text.span(), kept.join(" ")));
    paragraphs.join("\n\n")
}

/// Takes the longest run of sentences that is ours at each place, and adds the others to `kept`.
fn translate_paragraph<'a>(own: &Translation, text: &'a str, kept: &mut Vec<&'a str>) -> String {
    let sentences = Splitter::PLAIN.sentences(text, |_, _| true);
    let (mut translated, mut done, mut at) = (String::new(), 0, 0);
    while at < sentences.len() {
        let start = sentences[at].start;
        let id = |last: usize| {
            let words = Vec::from_iter(text[start..sentences[last].end].split_whitespace()).join(" ");
            Some((last, english().id_of.get(&words)?))
        };
        match (at..sentences.len().min(at + MOST_SENTENCES)).rev().find_map(id) {
            Some((last, id)) => {
                let words = own.plain.get(id).map_or_else(|| (own.gaps.lack(id), "").1, String::as_str);
                translated.extend([&text[done..start], words]);
                (done, at) = (sentences[last].end, last + 1);
            }
            None => {
                kept.push(&text[sentences[at].clone()]);
                at += 1;
            }
        }
    }
    translated + &text[done..]
}
