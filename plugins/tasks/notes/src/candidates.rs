//! The sentences on offer for a selection of keywords, three to a page.

use serde_json::json;
use sightline_tick::Priority;

use crate::{
    asking::{Asker, Purpose, Ticket},
    note::{Author, Keyword, Offer},
    phrases::phrases,
    transcript::Transcript,
    words::{Brief, is_same},
};

pub(crate) const PER_PAGE: usize = 3;

pub(crate) struct Candidates {
    pub keywords: Vec<Keyword>,
    /// A page never changes once it is here.
    pages: Vec<Vec<Offer>>,
    /// One past them while the next is awaited.
    pub page: usize,
    /// With when the participant began to wait.
    awaited: Option<(Ticket, u64)>,
    /// When the last page came.
    pub came_us: u64,
}

impl Candidates {
    /// Begins with the page `known`, or else asks for one.
    pub fn new(
        keywords: Vec<Keyword>,
        known: Vec<Offer>,
        transcript: &Transcript,
        asker: &mut Asker,
        now_us: u64,
    ) -> Self {
        let pages = Vec::from_iter(Some(known).filter(|known| !known.is_empty()));
        let mut candidates = Self { keywords, pages, page: 0, awaited: None, came_us: 0 };
        candidates.turn_to(0, transcript, asker, now_us);
        candidates
    }

    /// `None` while they are awaited.
    pub fn shown(&self) -> Option<&[Offer]> {
        self.pages.get(self.page).map(Vec::as_slice)
    }

    pub fn turn_to(&mut self, page: usize, transcript: &Transcript, asker: &mut Asker, now_us: u64) {
        self.page = page.min(self.pages.len());
        if self.shown().is_some() || self.awaited.is_some() {
            return;
        }
        let words = Keyword::words(&self.keywords);
        let Brief { topics, question_words, is_question } = Brief::of(&words);
        let values = json!({
            "keywords": topics,
            "question_words": question_words,
            "is_question": is_question,
            "context": transcript.context(&self.keywords),
            "avoid": Vec::from_iter(self.pages.iter().flatten().map(|offer| &offer.text)),
        });
        self.awaited = Some((asker.ask(Purpose::Sentences, &values, Priority::Urgent), now_us));
    }

    /// Makes a page of the model's answer if it has come, and gives how long that was waited for.
    pub fn advance(&mut self, transcript: &Transcript, asker: &mut Asker, now_us: u64) -> Option<u64> {
        let (ticket, since_us) = self.awaited?;
        let given = asker.take_list(ticket, "sentences")?;
        let words = Keyword::words(&self.keywords);
        let brief = Brief::of(&words);
        let mended = given.iter().filter_map(|sentence| brief.mend(sentence)).map(|text| (text, Author::Model));
        let spare = std::iter::once_with(|| phrases(&brief, &transcript.sentences, &Keyword::sources(&self.keywords)));
        let mut page: Vec<Offer> = Vec::new();
        for (text, author) in mended.chain(spare.flatten().map(|text| (text, Author::Transcript))) {
            if !self.pages.iter().flatten().chain(&page).any(|offer| is_same(&offer.text, &text)) {
                page.push(Offer { text, author });
            }
            if page.len() == PER_PAGE {
                break;
            }
        }
        let obeyed = (!given.is_empty()).then(|| given.len() == PER_PAGE && page.iter().map(|it| &it.text).eq(&given));
        let wait_us = now_us.saturating_sub(since_us);
        asker.account("sentences", &page, obeyed, wait_us);
        self.pages.push(page);
        (self.awaited, self.came_us) = (None, now_us);
        Some(wait_us)
    }

    pub fn close(self, asker: &mut Asker) {
        self.awaited.into_iter().for_each(|(ticket, _)| asker.cancel(ticket));
    }
}
