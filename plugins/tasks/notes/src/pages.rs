//! Pages of offers that fill up as a model writes. An offer never changes or moves once it shows.

use sightline_tick::Signal;

use crate::{measures::Tally, note::Offer};

/// What a page holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Offered {
    Words,
    Sentences,
}

pub(crate) struct Pages {
    what: Offered,
    complete: Vec<Vec<Offer>>,
    /// The next page, so far.
    coming: Vec<Offer>,
    /// The one on show: one past the complete ones while the next is awaited.
    pub at: usize,
    /// When the participant began to wait for the next, which may be long after it was asked for.
    pub wanted_us: u64,
    /// When each offer of the newest page came.
    came_us: Vec<u64>,
}

impl Pages {
    /// Begins with the page `known`, unless that is empty.
    pub fn new(what: Offered, known: Vec<Offer>) -> Self {
        let complete = Vec::from_iter(Some(known).filter(|known| !known.is_empty()));
        Self { what, complete, coming: Vec::new(), at: 0, wanted_us: 0, came_us: Vec::new() }
    }

    pub fn shown(&self) -> &[Offer] {
        self.complete.get(self.at).unwrap_or(&self.coming)
    }

    /// Whether the page on show may get more offers.
    pub fn is_awaited(&self) -> bool {
        self.at == self.complete.len()
    }

    /// The next page, if there may be one.
    pub fn next(&self) -> Option<usize> {
        (!self.is_awaited() && !self.shown().is_empty()).then_some(self.at + 1)
    }

    pub fn turn_to(&mut self, page: usize) {
        self.at = page.min(self.complete.len());
    }

    /// The offers of every page so far.
    pub fn all(&self) -> impl Iterator<Item = &Offer> {
        self.complete.iter().flatten().chain(&self.coming)
    }

    pub fn coming(&self) -> &[Offer] {
        &self.coming
    }

    /// When the newest page's offer at `place` came.
    pub fn came_us(&self, place: usize) -> Option<u64> {
        self.came_us.get(place).copied()
    }

    pub fn add(&mut self, offer: Offer, now_us: u64) {
        self.came_us.truncate(self.coming.len());
        self.came_us.push(now_us);
        self.coming.push(offer);
    }

    /// Completes the awaited page, and gives the event that says so. `obeyed` says whether the model's own reply met
    /// the rules, if it gave one.
    pub fn complete(&mut self, obeyed: Option<bool>, tally: &mut Tally, now_us: u64) -> Signal {
        self.came_us.truncate(self.coming.len());
        let waits_us = [self.came_us.first(), self.came_us.last()]
            .map(|came_us| came_us.unwrap_or(&now_us).saturating_sub(self.wanted_us));
        let (what, waited_us) = match self.what {
            Offered::Words => ("words", &mut tally.derivation_waits_us),
            Offered::Sentences => ("sentences", &mut tally.sentence_waits_us),
        };
        waited_us.push(waits_us[0]);
        tally.account(what, self.complete.push_mut(std::mem::take(&mut self.coming)), obeyed, waits_us)
    }
}
