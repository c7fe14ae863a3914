//! What is offered where no language model answers: words and phrases of the transcript itself.

use std::cmp::Reverse;

use sightline_language::Language;
use sightline_speech_to_text::content_words;

use crate::words::{Brief, MAX_WORDS, holds};

/// Opens a question that is answered by yes or no.
const YES_OR_NO: &str = "Is this so:";
/// The most words that may be selected, so that a phrase can always be made of them.
pub(crate) const MAX_SELECTED_WORDS: usize = MAX_WORDS - 3;
/// Phrases are sought in so many sentences. It bounds a tick's work, however long the talk.
const REACH: usize = 15;

/// Phrases that meet `brief`, the likeliest first. `sources` are the sentences that its keywords came from.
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
    let mut offer = |excerpt: &str| {
        let excerpt = excerpt.trim_matches(|letter: char| !letter.is_alphanumeric());
        let missing = brief.topics.iter().copied().filter(|topic| !holds(excerpt, topic));
        let body = Vec::from_iter([excerpt].into_iter().filter(|it| !it.is_empty()).chain(missing)).join(", ");
        let phrase = format!("{opening} {body}").trim_matches([' ', ':']).to_owned();
        found.extend(brief.mend(&phrase).filter(|phrase| !found.contains(phrase)));
    };
    let room = MAX_WORDS.saturating_sub(opening.split_whitespace().count());
    for length in [room, room.saturating_sub(3), room.saturating_sub(5)] {
        for (_, at) in sentences.iter().take(3) {
            offer(&excerpt(&transcript[*at], &brief.topics, length));
        }
    }
    offer("");
    found
}

/// The run of words that has most of `topics`, about its middle, and leaves room within `length` for the others.
fn excerpt(sentence: &str, topics: &[&str], length: usize) -> String {
    let words = Vec::from_iter(sentence.split_whitespace());
    let places = Vec::from_iter(topics.iter().map(|topic| words.iter().position(|word| holds(word, topic))));
    let is_content = Vec::from_iter(words.iter().map(|word| !content_words(word, "en").is_empty()));
    let runs = (1..=length.min(words.len())).flat_map(|size| (0..=words.len() - size).map(move |at| at..at + size));
    let worth = |run: &std::ops::Range<usize>| {
        let inside = || places.iter().flatten().filter(|place| run.contains(place));
        let off_centre: usize = inside().map(|place| (2 * place + 1).abs_diff(run.start + run.end)).sum();
        // A phrase that starts at "was" or stops at "of the" reads as broken.
        let is_whole = (run.start == 0 || is_content[run.start]) && is_content[run.end - 1];
        let fits = run.len() + topics.len() - inside().count() <= length;
        (fits, inside().count(), is_whole, run.len(), Reverse(off_centre))
    };
    runs.max_by_key(worth).map_or_else(String::new, |run| words[run].join(" "))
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
