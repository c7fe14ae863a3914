//! The words derived from one keyword, four to a page.

use bevy_ecs::prelude::*;
use serde_json::{Value, json};
use sightline_tick::Signal;

use crate::{
    asking::Given,
    measures::Tally,
    note::{Author, Keyword, Offer, Origin},
    pages::{Offered, Pages},
    phrases::neighbours,
    transcript::Transcript,
    words::{as_keyword, lemma},
};

pub(crate) const PER_PAGE: usize = 4;

#[derive(Component)]
pub(crate) struct Derivation {
    pub from: Keyword,
    pub pages: Pages,
    reading: Reading,
}

/// How far the answers for the awaited page have been looked at. They are taken one after the other, so that a word's
/// place does not depend on which came first.
#[derive(Default)]
struct Reading {
    answer: usize,
    /// Of that answer's words, and how many of them are on offer.
    read: usize,
    kept: usize,
    has_broken_a_rule: bool,
}

impl Derivation {
    pub fn new(from: Keyword) -> Self {
        Self { from, pages: Pages::new(Offered::Words, Vec::new()), reading: Reading::default() }
    }

    /// How many of the answers are needed no further.
    pub fn answers_taken(&self) -> usize {
        self.reading.answer
    }

    pub fn keyword(&self, offer: &Offer) -> Keyword {
        let quoted = offer.author == Author::Transcript;
        Keyword { word: offer.text.clone(), origin: Origin::Derived, sentence: self.from.sentence, quoted }
    }

    /// Offers the words that the `answers` to its questions have so far, which share the page equally. `shown` are the
    /// keywords on show, which must not be repeated. Once the page is complete, it gives the event that says so.
    pub fn take(
        &mut self,
        answers: &[Given],
        (shown, transcript): (&[String], &Transcript),
        tally: &mut Tally,
        now_us: u64,
    ) -> Option<Signal> {
        let share = PER_PAGE / answers.len().max(1);
        while let Some(Given { items, is_all }) = answers.get(self.reading.answer) {
            while let Some(word) = items.get(self.reading.read).filter(|_| self.reading.kept < share) {
                let kept = self.admit(word, Author::Model, shown, now_us);
                self.reading.has_broken_a_rule |= kept.as_ref() != Some(word);
                self.reading.kept += usize::from(kept.is_some());
                self.reading.read += 1;
            }
            let is_short = self.reading.kept < share;
            if is_short && !is_all {
                return None;
            }
            let Reading { answer, has_broken_a_rule, .. } = self.reading;
            self.reading =
                Reading { answer: answer + 1, read: 0, kept: 0, has_broken_a_rule: has_broken_a_rule || is_short };
        }
        for word in neighbours(&transcript.sentences, self.from.sentence.unwrap_or_default()) {
            if self.pages.coming().len() == PER_PAGE {
                break;
            }
            self.admit(word, Author::Transcript, shown, now_us);
        }
        let obeyed = !std::mem::take(&mut self.reading).has_broken_a_rule;
        let obeyed = answers.iter().all(|answer| !answer.items.is_empty()).then_some(obeyed);
        Some(self.pages.complete(obeyed, tally, now_us))
    }

    /// Offers a word if it meets the rules, and gives it as it shows.
    fn admit(&mut self, word: &str, author: Author, shown: &[String], now_us: u64) -> Option<String> {
        let text = as_keyword(word)?;
        let own = lemma(&text);
        let is_new = self.avoided(shown).iter().all(|taken| lemma(taken) != own);
        is_new.then(|| self.pages.add(Offer { text: text.clone(), author }, now_us)).map(|()| text)
    }

    /// The values of each request for the next page. Words tied to the keyword alone have a request of their own, so
    /// that the model cannot see the talk.
    pub fn questions(&self, shown: &[String], transcript: &Transcript) -> Vec<Value> {
        let in_context =
            (self.from.origin != Origin::Derived).then(|| transcript.context(std::slice::from_ref(&self.from)));
        let contexts = Vec::from_iter(in_context.into_iter().chain([Vec::new()]));
        // Two to spare, for those that break a rule.
        let (avoid, count) = (self.avoided(shown), PER_PAGE / contexts.len() + 2);
        let values = |context| json!({ "word": self.from.word, "context": context, "avoid": avoid, "count": count });
        contexts.into_iter().map(values).collect()
    }

    fn avoided(&self, shown: &[String]) -> Vec<String> {
        let offered = self.pages.all().map(|offer| &offer.text);
        let others = shown.iter().chain(offered).filter(|word| **word != self.from.word);
        [&self.from.word].into_iter().chain(others).cloned().collect()
    }
}
