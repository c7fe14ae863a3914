//! Asking before the participant does: for derived words while the gaze rests on a keyword, and for sentences while a
//! click may yet become a double one.

use sightline_tick::Priority;

use super::{Action, Noting};
use crate::{candidates::Candidates, derivation::Derivation, note::Keyword};

/// Longer than the eyes take to pass over a keyword.
const REST_US: u64 = 150_000;
/// A right guess saves half a second. A wrong one costs a server with one place a whole request, and the prompt that it
/// had read. So there is no guessing while pages take longer than this on average.
const SLOW_US: u64 = 4_000_000;

#[derive(Default)]
pub(super) struct Ahead {
    derivation: Option<Derivation>,
    candidates: Option<Candidates>,
    /// The button that the gaze is on, and when its derivation is due unless it has been started.
    rest: Option<(u32, Option<u64>)>,
}

impl Noting {
    pub(super) fn work_ahead(&mut self) {
        if !self.rules.head_start || self.rules.prompts.is_empty() {
            return;
        }
        let now_us = self.now_us();
        let word =
            |id: u32| if let Some(Action::Word(keyword)) = self.ids.action(id) { Some(keyword.clone()) } else { None };
        let (hovered, clicked) =
            (self.ring.hovered(), self.ring.waiting.and_then(|it| Some((word(it.id)?, it.time_us))));
        let (hovered, clicked) = if self.is_model_slow() { (None, None) } else { (hovered, clicked) };
        if hovered != self.ahead.rest.map(|(id, _)| id) {
            self.ahead.rest = hovered.map(|id| (id, Some(now_us + REST_US)));
        }
        let rested =
            self.ahead.rest.as_mut().and_then(|(id, due)| due.take_if(|due_us| *due_us <= now_us).and(Some(*id)));
        if let Some(keyword) = rested.and_then(word) {
            let (early, shown) = (self.take_early_derivation(&keyword), self.shown_words());
            let new = || Derivation::new(keyword, &shown, Priority::Normal, &self.transcript, &mut self.asker);
            self.ahead.derivation = Some(early.unwrap_or_else(new));
        }

        match clicked.map(|(keyword, time_us)| (self.toggled(&keyword), time_us)).filter(|(it, _)| !it.is_empty()) {
            Some((selection, time_us)) if self.ahead.candidates.as_ref().is_none_or(|it| it.keywords != selection) => {
                let new = Candidates::new(selection, Vec::new(), &self.transcript, &mut self.asker, time_us);
                self.ahead.candidates.replace(new).into_iter().for_each(|old| old.close(&mut self.asker));
            }
            Some(_) => {}
            None => self.ahead.candidates.take().into_iter().for_each(|old| old.close(&mut self.asker)),
        }
    }

    fn is_model_slow(&self) -> bool {
        let waits_us = self.tally.derivation_waits_us.iter().chain(&self.tally.sentence_waits_us);
        waits_us.clone().sum::<u64>() > SLOW_US * waits_us.count() as u64
    }

    /// The derivation that was begun for `keyword`. One for another is given up.
    pub(super) fn take_early_derivation(&mut self, keyword: &Keyword) -> Option<Derivation> {
        let wanted = self.ahead.derivation.take_if(|early| early.from == *keyword);
        self.ahead.derivation.take().into_iter().for_each(|other| other.close(&mut self.asker));
        wanted
    }

    /// The sentences that were begun for `selection`. An early derivation is given up, to leave the model to them.
    pub(super) fn take_early_candidates(&mut self, selection: &[Keyword]) -> Option<Candidates> {
        self.ahead.derivation.take().into_iter().for_each(|early| early.close(&mut self.asker));
        self.ahead.candidates.take_if(|early| early.keywords == selection)
    }
}
