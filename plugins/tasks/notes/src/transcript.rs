//! What has been said, and the row of context keywords that shows a part of it.

use bevy_ecs::prelude::*;
use sightline_speech_to_text::Refinement;
use sightline_tick::Sentence;

use crate::note::{Keyword, Origin};

/// The context keywords on show at once.
pub(crate) const ROW: usize = 4;
/// A model is given at least so many of the last sentences as the context.
const CONTEXT: usize = 15;
/// The context drops so many at a time. In between it only grows, so a server need not read its beginning again.
const CONTEXT_STEP: usize = 8;

#[derive(Component, Default)]
pub(crate) struct Transcript {
    pub sentences: Vec<String>,
    /// When each came.
    heard_us: Vec<u64>,
    refinements: Vec<Refinement>,
    /// Of all sentences, in order.
    keywords: Vec<Keyword>,
    /// The row ends before this one of them.
    end: usize,
    /// The participant has paged back, so the row stays.
    is_browsing: bool,
    /// The gaze keeps the row as it is until then.
    pub held_until_us: u64,
}

impl Transcript {
    /// Gives the sentence's refinement, which has the values to ask a model with.
    pub fn add(&mut self, sentence: &Sentence, now_us: u64) -> &Refinement {
        self.heard_us.push(now_us);
        self.keywords.extend(of_sentence(&sentence.keywords, self.sentences.len()));
        self.sentences.push(sentence.text.clone());
        self.refinements.push_mut(Refinement::new(sentence, "en"))
    }

    /// How many sentences had come by then.
    pub fn heard_by(&self, time_us: u64) -> usize {
        self.heard_us.partition_point(|heard_us| *heard_us <= time_us)
    }

    /// Takes a model's choice of keywords for a sentence.
    pub fn refine(&mut self, sentence: usize, answer: &str) {
        self.refinements[sentence].answer(answer);
    }

    /// Brings the row up to date, unless it `is_held` by the gaze. Empty places are filled even then.
    pub fn advance(&mut self, is_held: bool) {
        let is_held = is_held || self.is_browsing;
        if self.refinements.iter_mut().map(|it| it.advance(is_held)).filter(|changed| *changed).count() > 0 {
            self.keywords =
                self.refinements.iter().enumerate().flat_map(|(at, it)| of_sentence(it.shown(), at)).collect();
        }
        self.end = if is_held { self.end.max(ROW).min(self.keywords.len()) } else { self.keywords.len() };
    }

    pub fn row(&self) -> &[Keyword] {
        &self.keywords[self.end.saturating_sub(ROW)..self.end]
    }

    /// How many keywords lie before the row, and after it.
    pub fn beyond_row(&self) -> [usize; 2] {
        [self.end.saturating_sub(ROW), self.keywords.len() - self.end]
    }

    pub fn turn(&mut self, later: bool) {
        self.end = if later { self.end + ROW } else { self.end.saturating_sub(ROW).max(ROW) }.min(self.keywords.len());
        self.is_browsing = self.end < self.keywords.len();
    }

    /// Lets the row follow the talk again.
    pub fn follow(&mut self) {
        self.is_browsing = false;
    }

    pub fn is_newest(&self, keyword: &Keyword) -> bool {
        self.keywords.last().is_some_and(|last| last.sentence == keyword.sentence)
    }

    /// The last sentences, and then any earlier ones that `keywords` came from.
    pub fn context(&self, keywords: &[Keyword]) -> Vec<&str> {
        let recent = self.sentences.len().saturating_sub(CONTEXT) / CONTEXT_STEP * CONTEXT_STEP..self.sentences.len();
        let earlier = Keyword::sources(keywords).into_iter().filter(|at| !recent.contains(at));
        recent.clone().chain(earlier).map(|at| &*self.sentences[at]).collect()
    }
}

fn of_sentence(words: &[String], at: usize) -> impl Iterator<Item = Keyword> {
    words.iter().map(move |word| Keyword {
        word: word.clone(),
        origin: Origin::Context,
        sentence: Some(at),
        quoted: false,
    })
}
