//! When to ask, and when to change the display. It reads no clock, disk, network or model, so a tick may own it.

use serde::{Deserialize, Serialize};

use crate::{Cues, Party, Suggestion, named::named, words::tail};

/// Between queries on unfinished speech.
const PARTIAL_US: u64 = 2_000_000;
/// Between changes of the display.
const DISPLAY_US: u64 = 3_000_000;
/// A partner who goes on after a longer silence begins a new turn.
const PAUSE_US: u64 = 2_000_000;
/// How many earlier turns a query carries, and how much of the end of each.
const HISTORY: usize = 6;
const MAX_TURN_CHARS: usize = 800;

/// What one party said without a break.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    /// Whose it is.
    pub speaker: Party,
    /// Its words.
    pub text: String,
}

/// A request for advice. It holds all that the adviser needs to know of the conversation so far.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Query {
    /// Counts queries, from 1.
    pub number: u64,
    /// Counts the partner's turns, from 1.
    pub turn: u64,
    /// What the partner has said in this turn.
    pub utterance: String,
    /// They are still speaking, so their intent is to be inferred.
    pub is_partial: bool,
    /// The last turns before it, oldest first.
    pub history: Vec<Turn>,
    /// As they stand.
    pub cues: Cues,
    /// What is on display, or about to be.
    pub shown: Option<Basis>,
}

/// A suggestion, and what it answers.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Basis {
    /// As [`Query::utterance`].
    pub utterance: String,
    /// As [`Query::is_partial`].
    pub is_partial: bool,
    /// As [`Query::cues`].
    pub cues: Cues,
    /// The answer.
    pub suggestion: Suggestion,
}

named! {
    /// Where advice comes from. With `unchanged`, the partner meant the same again, and nothing was looked up or asked.
    Origin { Cache = "cache", Model = "model", Unchanged = "unchanged" }
}

/// The answer to a [`Query`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Advice {
    /// As [`Query::number`].
    pub number: u64,
    /// As [`Query::turn`].
    pub turn: u64,
    /// Where it comes from.
    pub source: Origin,
    /// What should be on display.
    pub basis: Basis,
}

/// What the owner of a [`Pacer`] is to do, or to put on record.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PacerAction {
    /// Give this to the adviser.
    Ask(Query),
    /// The display has changed to this.
    Show(Advice),
    /// This means what is on display, which stays.
    Keep(Advice),
    /// This came too late, or newer advice overtook it.
    Drop(Advice),
}

/// The conversation so far and the display. Give it what happened, then call [`Pacer::advance`]. Times are
/// microseconds on any one clock.
#[derive(Debug, Clone, Default)]
pub struct Pacer {
    /// Finished sentences only. The partner's present turn is the last, from `turn_start` on.
    transcript: Vec<Turn>,
    turn: u64,
    turn_start: usize,
    /// When the partner was last heard, while they have the floor.
    heard_us: Option<u64>,
    partial: String,
    /// A finished sentence has not been asked about.
    is_due: bool,
    cues: Cues,
    /// The last query, and when it was made or else when its turn began.
    asked: Query,
    asked_us: u64,
    /// The number of the newest advice that was taken.
    answered: u64,
    waiting: Option<Advice>,
    shown: Option<(Basis, u64)>,
    actions: Vec<PacerAction>,
}

impl Pacer {
    /// Takes a guess at the words since the last sentence, in place of the guess before.
    pub fn hear_partial(&mut self, now_us: u64, speaker: Party, text: &str) {
        if speaker == Party::Partner && text.contains(char::is_alphanumeric) {
            self.hear_partner(now_us);
            self.partial = text.trim().into();
        } else {
            self.partial.clear();
        }
    }

    /// Takes a finished sentence, or several.
    pub fn hear(&mut self, now_us: u64, speaker: Party, text: &str) {
        if text.trim().is_empty() {
            return self.partial.clear();
        }
        match speaker {
            Party::Partner => {
                self.hear_partner(now_us);
                self.is_due = true;
            }
            Party::Wearer => self.heard_us = None,
        }
        self.partial.clear();
        let goes_on = self.transcript.len() > self.turn_start;
        match self.transcript.last_mut().filter(|last| goes_on && last.speaker == speaker) {
            Some(last) => last.text.extend([" ", text.trim()]),
            None => self.transcript.push(Turn { speaker, text: text.trim().into() }),
        }
    }

    /// Takes the partner's cues, which stand until the next.
    pub fn see(&mut self, cues: Cues) {
        self.cues = cues;
    }

    /// The partner is about to begin a new turn, so the last is not asked about again.
    pub(crate) fn end_turn(&mut self) {
        self.heard_us = None;
    }

    /// Takes the adviser's answer.
    pub fn receive(&mut self, advice: Advice) {
        if advice.turn != self.turn || advice.number <= self.answered {
            return self.actions.push(PacerAction::Drop(advice));
        }
        self.answered = advice.number;
        self.actions.extend(self.waiting.replace(advice).map(PacerAction::Drop));
    }

    /// Moves on to `now_us`, and says what follows.
    pub fn advance(&mut self, now_us: u64) -> Vec<PacerAction> {
        if let Some(advice) = self.waiting.take() {
            match &mut self.shown {
                Some((shown, _)) if shown.suggestion == advice.basis.suggestion => {
                    *shown = advice.basis.clone();
                    self.actions.push(PacerAction::Keep(advice));
                }
                Some((_, since_us)) if now_us < *since_us + DISPLAY_US => self.waiting = Some(advice),
                _ => {
                    self.shown = Some((advice.basis.clone(), now_us));
                    self.actions.push(PacerAction::Show(advice));
                }
            }
        }
        self.ask(now_us);
        std::mem::take(&mut self.actions)
    }

    /// What is on display.
    pub fn shown(&self) -> Option<&Suggestion> {
        self.shown.as_ref().map(|(basis, _)| &basis.suggestion)
    }

    /// All that was said, from which personas are learned afterwards.
    pub fn transcript(&self) -> &[Turn] {
        &self.transcript
    }

    fn hear_partner(&mut self, now_us: u64) {
        let goes_on = self.heard_us.is_some_and(|heard_us| !self.partial.is_empty() || now_us <= heard_us + PAUSE_US);
        if !goes_on {
            (self.turn, self.turn_start, self.asked_us) = (self.turn + 1, self.transcript.len(), now_us);
            self.is_due = false;
            self.actions.extend(self.waiting.take().map(PacerAction::Drop));
        }
        self.heard_us = Some(now_us);
    }

    fn ask(&mut self, now_us: u64) {
        let is_whole = std::mem::take(&mut self.is_due);
        if !is_whole && (self.heard_us.is_none() || now_us < self.asked_us + PARTIAL_US) {
            return;
        }
        let (before, said) = self.transcript.split_at(self.turn_start);
        let said = said.first().filter(|turn| turn.speaker == Party::Partner).map_or("", |turn| &turn.text);
        let partial = if is_whole { "" } else { &self.partial };
        let utterance = tail(&format!("{said} {partial}"), MAX_TURN_CHARS);
        let is_news = self.asked.turn != self.turn || self.asked.utterance != utterance;
        if utterance.is_empty() || !is_whole && !is_news && self.cues.are_like(&self.asked.cues) {
            return;
        }
        let history = before[before.len().saturating_sub(HISTORY)..].iter();
        let shown = self.waiting.as_ref().map(|advice| &advice.basis).or(self.shown.as_ref().map(|(basis, _)| basis));
        self.asked = Query {
            number: self.asked.number + 1,
            turn: self.turn,
            utterance,
            is_partial: !partial.is_empty(),
            history: history
                .map(|turn| Turn { speaker: turn.speaker, text: tail(&turn.text, MAX_TURN_CHARS) })
                .collect(),
            cues: self.cues.clone(),
            shown: shown.cloned(),
        };
        self.asked_us = now_us;
        self.actions.push(PacerAction::Ask(self.asked.clone()));
    }
}
