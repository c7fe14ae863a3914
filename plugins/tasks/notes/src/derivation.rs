//! The words derived from one keyword, four to a page.

use serde_json::json;
use sightline_tick::Priority;

use crate::{
    asking::{Asker, Purpose, Ticket},
    note::{Author, Keyword, Offer, Origin},
    phrases::neighbours,
    transcript::Transcript,
    words::{as_keyword, lemma},
};

pub(crate) const PER_PAGE: usize = 4;

pub(crate) struct Derivation {
    pub from: Keyword,
    /// A page never changes once it is here.
    pages: Vec<Vec<Offer>>,
    /// One past them while the next is awaited.
    pub page: usize,
    /// The requests for the next page, each with its answer once that has come. They share the page equally.
    awaited: Vec<(Ticket, Option<Vec<String>>)>,
    /// When the participant began to wait, which may be long after the requests were sent.
    pub wanted_us: u64,
}

impl Derivation {
    /// Asks for the first page. `shown` are the keywords on show, which must not be repeated.
    pub fn new(
        from: Keyword,
        shown: &[String],
        priority: Priority,
        transcript: &Transcript,
        asker: &mut Asker,
    ) -> Self {
        let mut derivation = Self { from, pages: Vec::new(), page: 0, awaited: Vec::new(), wanted_us: 0 };
        derivation.ask(shown, priority, transcript, asker);
        derivation
    }

    /// `None` while they are awaited.
    pub fn shown(&self) -> Option<&[Offer]> {
        self.pages.get(self.page).map(Vec::as_slice)
    }

    pub fn keyword(&self, offer: &Offer) -> Keyword {
        let quoted = offer.author == Author::Transcript;
        Keyword { word: offer.text.clone(), origin: Origin::Derived, sentence: self.from.sentence, quoted }
    }

    pub fn turn_to(&mut self, page: usize, shown: &[String], transcript: &Transcript, asker: &mut Asker, now_us: u64) {
        self.page = page.min(self.pages.len());
        if self.shown().is_none() && self.awaited.is_empty() {
            self.wanted_us = now_us;
            self.ask(shown, Priority::Urgent, transcript, asker);
        }
    }

    /// Makes a page once all its answers have come, and gives how long that was waited for.
    pub fn advance(
        &mut self,
        shown: &[String],
        transcript: &Transcript,
        asker: &mut Asker,
        now_us: u64,
    ) -> Option<u64> {
        for (ticket, answer) in self.awaited.iter_mut().filter(|(_, answer)| answer.is_none()) {
            *answer = asker.take_list(*ticket, "words");
        }
        let answers = self.awaited.iter().map(|(_, answer)| answer.clone()).collect::<Option<Vec<_>>>()?;
        let share = PER_PAGE.checked_div(answers.len())?;
        let mut taken = Vec::from_iter(self.avoided(shown).iter().map(|word| lemma(word)));
        let mut admit = |word: &str, author| {
            let text = as_keyword(word).filter(|word| !taken.contains(&lemma(word)))?;
            taken.push(lemma(&text));
            Some(Offer { text, author })
        };
        let (mut page, mut obeyed) = (Vec::new(), true);
        for answer in &answers {
            let kept = Vec::from_iter(answer.iter().filter_map(|word| admit(word, Author::Model)).take(share));
            obeyed &= kept.len() == share && kept.iter().zip(answer).all(|(offer, word)| offer.text == *word);
            page.extend(kept);
        }
        let spare = neighbours(&transcript.sentences, self.from.sentence.unwrap_or_default());
        page.extend(spare.filter_map(|word| admit(word, Author::Transcript)).take(PER_PAGE - page.len()));

        let wait_us = now_us.saturating_sub(self.wanted_us);
        asker.account("words", &page, answers.iter().all(|answer| !answer.is_empty()).then_some(obeyed), wait_us);
        self.pages.push(page);
        self.awaited.clear();
        Some(wait_us)
    }

    pub fn close(self, asker: &mut Asker) {
        self.awaited.into_iter().filter(|(_, answer)| answer.is_none()).for_each(|(ticket, _)| asker.cancel(ticket));
    }

    /// Words tied to the keyword alone have a request of their own, so that the model cannot see the talk.
    fn ask(&mut self, shown: &[String], priority: Priority, transcript: &Transcript, asker: &mut Asker) {
        let in_context =
            (self.from.origin != Origin::Derived).then(|| transcript.context(std::slice::from_ref(&self.from)));
        let contexts = Vec::from_iter(in_context.into_iter().chain([Vec::new()]));
        // Two to spare, for those that break a rule.
        let (avoid, count) = (self.avoided(shown), PER_PAGE / contexts.len() + 2);
        for context in contexts {
            let values = json!({ "word": self.from.word, "context": context, "avoid": avoid, "count": count });
            self.awaited.push((asker.ask(Purpose::Derivation, &values, priority), None));
        }
    }

    fn avoided(&self, shown: &[String]) -> Vec<String> {
        let offered = self.pages.iter().flatten().map(|offer| &offer.text);
        let others = shown.iter().chain(offered).filter(|word| **word != self.from.word);
        [&self.from.word].into_iter().chain(others).cloned().collect()
    }
}
