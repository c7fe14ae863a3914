//! The words derived from one keyword, four to a page.

use bevy_ecs::prelude::*;
use serde_json::{Value, json};
use sightline_tick::Signal;

use crate::{
    measures::Tally,
    note::{Author, Keyword, Offer, Origin},
    phrases::neighbours,
    transcript::Transcript,
    words::{as_keyword, lemma},
};

pub(crate) const PER_PAGE: usize = 4;

#[derive(Component)]
pub(crate) struct Derivation {
    pub from: Keyword,
    /// A page never changes once it is here.
    pages: Vec<Vec<Offer>>,
    /// One past them while the next is awaited.
    pub page: usize,
    /// When the participant began to wait, which may be long after the requests were sent.
    pub wanted_us: u64,
}

impl Derivation {
    pub fn new(from: Keyword) -> Self {
        Self { from, pages: Vec::new(), page: 0, wanted_us: 0 }
    }

    /// `None` while they are awaited.
    pub fn shown(&self) -> Option<&[Offer]> {
        self.pages.get(self.page).map(Vec::as_slice)
    }

    pub fn keyword(&self, offer: &Offer) -> Keyword {
        let quoted = offer.author == Author::Transcript;
        Keyword { word: offer.text.clone(), origin: Origin::Derived, sentence: self.from.sentence, quoted }
    }

    pub fn turn_to(&mut self, page: usize) {
        self.page = page.min(self.pages.len());
    }

    /// Makes a page that the `answers` to its questions share equally, and gives the event that says so. `shown` are
    /// the keywords on show, which must not be repeated.
    pub fn add_page(
        &mut self,
        answers: &[Vec<String>],
        shown: &[String],
        transcript: &Transcript,
        tally: &mut Tally,
        now_us: u64,
    ) -> Signal {
        let share = PER_PAGE / answers.len();
        let mut taken = Vec::from_iter(self.avoided(shown).iter().map(|word| lemma(word)));
        let mut admit = |word: &str, author| {
            let text = as_keyword(word).filter(|word| !taken.contains(&lemma(word)))?;
            taken.push(lemma(&text));
            Some(Offer { text, author })
        };
        let (mut page, mut obeyed) = (Vec::new(), true);
        for answer in answers {
            let kept = Vec::from_iter(answer.iter().filter_map(|word| admit(word, Author::Model)).take(share));
            obeyed &= kept.len() == share && kept.iter().zip(answer).all(|(offer, word)| offer.text == *word);
            page.extend(kept);
        }
        let spare = neighbours(&transcript.sentences, self.from.sentence.unwrap_or_default());
        page.extend(spare.filter_map(|word| admit(word, Author::Transcript)).take(PER_PAGE - page.len()));

        let wait_us = now_us.saturating_sub(self.wanted_us);
        let obeyed = answers.iter().all(|answer| !answer.is_empty()).then_some(obeyed);
        tally.derivation_waits_us.push(wait_us);
        tally.account("words", self.pages.push_mut(page), obeyed, wait_us)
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
        let offered = self.pages.iter().flatten().map(|offer| &offer.text);
        let others = shown.iter().chain(offered).filter(|word| **word != self.from.word);
        [&self.from.word].into_iter().chain(others).cloned().collect()
    }
}
