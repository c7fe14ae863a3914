//! The sentences on offer for a selection of keywords, three to a page.

use bevy_ecs::prelude::*;
use serde_json::{Value, json};
use sightline_language::Language;
use sightline_tick::Signal;

use crate::{
    measures::Tally,
    note::{Author, Keyword, Offer},
    phrases::phrases,
    transcript::Transcript,
    words::{Brief, is_same},
};

pub(crate) const PER_PAGE: usize = 3;

#[derive(Component)]
pub(crate) struct Candidates {
    pub keywords: Vec<Keyword>,
    /// A page never changes once it is here.
    pages: Vec<Vec<Offer>>,
    /// One past them while the next is awaited.
    pub page: usize,
    /// When the participant began to wait for the next.
    wanted_us: Option<u64>,
    /// When the last page came.
    pub came_us: u64,
}

impl Candidates {
    /// Begins with the page `known`, unless that is empty.
    pub fn new(keywords: Vec<Keyword>, known: Vec<Offer>) -> Self {
        let pages = Vec::from_iter(Some(known).filter(|known| !known.is_empty()));
        Self { keywords, pages, page: 0, wanted_us: None, came_us: 0 }
    }

    /// `None` while they are awaited.
    pub fn shown(&self) -> Option<&[Offer]> {
        self.pages.get(self.page).map(Vec::as_slice)
    }

    /// Gives the values to ask a model with, if the page is neither here nor awaited.
    pub fn turn_to(&mut self, page: usize, transcript: &Transcript, now_us: u64) -> Option<Value> {
        self.page = page.min(self.pages.len());
        if self.shown().is_some() || self.wanted_us.is_some() {
            return None;
        }
        self.wanted_us = Some(now_us);
        let words = Keyword::words(&self.keywords);
        let Brief { topics, question_words, is_question } = Brief::of(&words);
        Some(json!({
            "keywords": topics,
            "question_words": question_words,
            "is_question": is_question,
            "context": transcript.context(&self.keywords),
            "avoid": Vec::from_iter(self.pages.iter().flatten().map(|offer| &offer.text)),
        }))
    }

    /// Makes the awaited page of what the model has `given`, and gives the event that says so.
    pub fn add_page(
        &mut self,
        given: &[String],
        talk: &Transcript,
        language: &Language,
        tally: &mut Tally,
        now_us: u64,
    ) -> Option<Signal> {
        let wait_us = now_us.saturating_sub(self.wanted_us.take()?);
        let words = Keyword::words(&self.keywords);
        let brief = Brief::of(&words);
        let mended = given.iter().filter_map(|sentence| brief.mend(sentence)).map(|text| (text, Author::Model));
        let spare =
            std::iter::once_with(|| phrases(&brief, &talk.sentences, &Keyword::sources(&self.keywords), language));
        let mut page: Vec<Offer> = Vec::new();
        for (text, author) in mended.chain(spare.flatten().map(|text| (text, Author::Transcript))) {
            if !self.pages.iter().flatten().chain(&page).any(|offer| is_same(&offer.text, &text)) {
                page.push(Offer { text, author });
            }
            if page.len() == PER_PAGE {
                break;
            }
        }
        let obeyed = (!given.is_empty()).then(|| given.len() == PER_PAGE && page.iter().map(|it| &it.text).eq(given));
        self.came_us = now_us;
        tally.sentence_waits_us.push(wait_us);
        Some(tally.account("sentences", self.pages.push_mut(page), obeyed, wait_us))
    }
}
