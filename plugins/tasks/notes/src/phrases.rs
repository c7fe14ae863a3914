//! What is offered where no language model answers: words and clauses of the transcript itself.

use std::cmp::Reverse;

use sightline_language::Language;
use sightline_speech_to_text::content_words;

use crate::{
    clauses::clauses,
    words::{Brief, MAX_WORDS, holds},
};

/// Opens a question that is answered by yes or no.
const YES_OR_NO: &str = "Is this so:";
/// The most words that may be selected, so that a phrase can always be made of them.
pub(crate) const MAX_SELECTED_WORDS: usize = MAX_WORDS - 3;
/// Phrases are sought in so many sentences. It bounds a tick's work, however long the talk.
const REACH: usize = 15;
/// So many of those, which have the most keywords, are taken apart.
const SENTENCES: usize = 4;

/// Whole clauses that meet `brief`, the likeliest first, and last the keywords alone. `sources` are the sentences that
/// the keywords came from. A keyword that a clause lacks follows it in brackets.
pub(crate) fn phrases(brief: &Brief, transcript: &[String], sources: &[usize], language: &Language) -> Vec<String> {
    let opening = match &brief.question_words[..] {
        [] if brief.is_question => language.words(YES_OR_NO).into(),
        [] => String::new(),
        words => sightline_files::capitalised(&format!("{}:", words.join(", "))),
    };
    let held = |text: &str| brief.topics.iter().filter(|topic| holds(text, topic)).count();
    let others = (0..transcript.len()).rev().take(REACH).filter(|at| !sources.contains(at));
    let mut sentences = Vec::from_iter(sources.iter().copied().chain(others).map(|at| (held(&transcript[at]), at)));
    sentences.retain(|(count, at)| *count > 0 || sources.contains(at));
    sentences.sort_by_key(|(count, _)| Reverse(*count));

    let mut found = Vec::new();
    for (_, at) in sentences.iter().take(SENTENCES) {
        let clauses = clauses(&transcript[*at]);
        let phrases = clauses.iter().filter_map(|clause| {
            let missing = Vec::from_iter(brief.topics.iter().copied().filter(|topic| !holds(clause, topic)));
            let rest = if missing.is_empty() { String::new() } else { format!(" ({})", missing.join(", ")) };
            let is_apt = missing.len() < brief.topics.len() || sources.contains(at);
            Some((missing.len(), brief.mend(&format!("{opening} {clause}{rest}")).filter(|_| is_apt)?))
        });
        let mut phrases = Vec::from_iter(phrases);
        phrases.sort_by_key(|(missing, _)| *missing);
        // Each sentence's best comes before any sentence's second best.
        found.extend(phrases.into_iter().zip(0..).map(|((missing, phrase), rank)| ((rank, missing), phrase)));
    }
    found.sort_by_key(|(order, _)| *order);
    let bare = brief.mend(format!("{opening} {}", brief.topics.join(", ")).trim_matches([' ', ':']));
    found.into_iter().map(|(_, phrase)| phrase).chain(bare).collect()
}

/// The content words of the sentences around the one at `source`, the nearest first.
pub(crate) fn neighbours(transcript: &[String], source: usize) -> impl Iterator<Item = &str> {
    let mut near = Vec::from_iter(source.saturating_sub(REACH)..transcript.len().min(source + REACH));
    near.sort_by_key(|at| at.abs_diff(source));
    let words = near.into_iter().flat_map(|at| content_words(&transcript[at], "en"));
    words.filter(|(_, weight)| *weight > 0).map(|(word, _)| word)
}

/// Up to `count` of the sentences: the richest of each equal part.
pub(crate) fn extracts(sentences: &[String], count: usize) -> Vec<String> {
    let richness = |sentence: &&String| content_words(sentence, "en").iter().map(|(_, weight)| weight).sum::<usize>();
    let part = |at: usize| &sentences[at * sentences.len() / count..(at + 1) * sentences.len() / count];
    (0..count).filter_map(|at| part(at).iter().max_by_key(richness).cloned()).collect()
}
