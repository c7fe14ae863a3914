//! The sentences on offer for a selection of keywords, three to a page.

use bevy_ecs::prelude::*;
use serde_json::{Value, json};
use sightline_language::Language;
use sightline_tick::Signal;

use crate::{
    asking::Given,
    measures::Tally,
    note::{Author, Keyword, Offer},
    pages::{Offered, Pages},
    phrases::phrases,
    transcript::Transcript,
    words::{Brief, is_same},
};

pub(crate) const PER_PAGE: usize = 3;

#[derive(Component)]
pub(crate) struct Candidates {
    pub keywords: Vec<Keyword>,
    pub pages: Pages,
    /// How many of the model's sentences have been looked at, while a page is asked for.
    read: Option<usize>,
}

impl Candidates {
    /// Begins with the page `known`, unless that is empty.
    pub fn new(keywords: Vec<Keyword>, known: Vec<Offer>) -> Self {
        Self { keywords, pages: Pages::new(Offered::Sentences, known), read: None }
    }

    pub fn is_asked_for(&self) -> bool {
        self.read.is_some()
    }

    /// Gives the values to ask a model with, if the page is neither here nor asked for.
    pub fn turn_to(&mut self, page: usize, transcript: &Transcript, now_us: u64) -> Option<Value> {
        self.pages.turn_to(page);
        if !self.pages.is_awaited() || self.is_asked_for() {
            return None;
        }
        (self.pages.wanted_us, self.read) = (now_us, Some(0));
        let avoid = Vec::from_iter(self.pages.all().map(|offer| &*offer.text));
        Some(question(&Keyword::words(&self.keywords), &transcript.context(&self.keywords), &avoid))
    }

    /// Offers what the model has `given` so far. Once the page is complete, it gives the event that says so.
    pub fn take(
        &mut self,
        given: &Given,
        (talk, language): (&Transcript, &Language),
        tally: &mut Tally,
        now_us: u64,
    ) -> Option<Signal> {
        let read = self.read.as_mut().map(|read| std::mem::replace(read, given.items.len()))?;
        let words = Keyword::words(&self.keywords);
        let brief = Brief::of(&words);
        let mended = given.items.iter().skip(read).filter_map(|it| brief.mend(it)).map(|text| (text, Author::Model));
        let quoted = || phrases(&brief, &talk.sentences, &Keyword::sources(&self.keywords), language);
        let spare = std::iter::once_with(|| if given.is_all { quoted() } else { Vec::new() });
        for (text, author) in mended.chain(spare.flatten().map(|text| (text, Author::Transcript))) {
            if !self.pages.all().any(|offer| is_same(&offer.text, &text)) {
                self.pages.add(Offer { text, author }, now_us);
            }
            if self.pages.coming().len() == PER_PAGE {
                break;
            }
        }
        self.read.take_if(|_| given.is_all || self.pages.coming().len() == PER_PAGE)?;
        let page = self.pages.coming();
        let is_given = |(offer, given): (&Offer, &String)| offer.author == Author::Model && offer.text == *given;
        let obeyed = page.iter().zip(&given.items).filter(|pair| is_given(*pair)).count() == PER_PAGE;
        Some(self.pages.complete((!given.items.is_empty()).then_some(obeyed), tally, now_us))
    }
}

/// The values of the prompt that asks for sentences with the selected `words`.
pub(crate) fn question(words: &[String], context: &[&str], avoid: &[&str]) -> Value {
    let Brief { topics, question_words, is_question } = Brief::of(words);
    json!({
        "keywords": topics,
        "question_words": question_words,
        "is_question": is_question,
        "context": context,
        "avoid": avoid,
    })
}
