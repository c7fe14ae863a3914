//! A questionnaire being filled in, a page at a time. A page is a question, or one pair of a question of pairs.

use std::sync::Arc;

use serde_json::{Value, json};
use sightline_recording::{Answer, Responses, Score, When};
use sightline_study::{Kind, Question, Questionnaire, Reply};

use crate::pages::{BACK, NEXT};

pub(crate) const SHIFT: u32 = 1100;
pub(crate) const BACKSPACE: char = '\u{8}';
/// The button of a key is this plus its character.
const KEYS: u32 = 2000;
const MAX_LETTERS: usize = 1000;
const MAX_DIGITS: usize = 10;

pub(crate) fn key_button(key: char) -> u32 {
    KEYS + u32::from(key)
}

pub(crate) struct Form {
    pub questionnaire: Arc<Questionnaire>,
    pub when: When,
    /// As [`Responses::trial`].
    trial: u32,
    seed: u64,
    replies: Vec<Reply>,
    /// The question on show.
    pub at: usize,
    /// Its pairs as they are shown, if it has any, and the one on show.
    pub pairs: Vec<[usize; 2]>,
    pub pair: usize,
    /// Whether the next letter is a capital.
    pub shifted: bool,
}

/// What a press did.
pub(crate) enum Pressed {
    Nothing,
    Typed,
    /// With the data of its event.
    Chose(Value),
    Turned,
    HandedIn,
}

impl Form {
    pub fn new(questionnaire: Arc<Questionnaire>, when: When, trial: u32, seed: u64) -> Self {
        let replies = vec![Reply::default(); questionnaire.questions.len()];
        let mut form =
            Self { questionnaire, when, trial, seed, replies, at: 0, pairs: Vec::new(), pair: 0, shifted: false };
        form.turn_to(0);
        form
    }

    pub fn question(&self) -> &Question {
        &self.questionnaire.questions[self.at]
    }

    pub fn reply(&self) -> &Reply {
        &self.replies[self.at]
    }

    pub fn takes_keys(&self) -> bool {
        matches!(self.question().kind, Kind::Text | Kind::Number(_))
    }

    pub fn page_is_answered(&self) -> bool {
        if self.pairs.is_empty() {
            self.question().is_answered_by(self.reply())
        } else {
            self.pair < self.reply().picks.len()
        }
    }

    /// Whether going on would leave the question out.
    pub fn is_passed_over(&self) -> bool {
        self.question().optional && self.reply().picks.is_empty() && self.reply().typed.trim().is_empty()
    }

    pub fn is_last_page(&self) -> bool {
        self.at + 1 == self.replies.len() && !self.has_another_pair()
    }

    pub fn press(&mut self, button: u32) -> Pressed {
        match button {
            BACK if self.pair > 0 => self.pair -= 1,
            BACK if self.at > 0 => {
                self.turn_to(self.at - 1);
                self.pair = self.pairs.len().min(self.reply().picks.len()).saturating_sub(1);
            }
            NEXT if !self.page_is_answered() && !self.is_passed_over() => return Pressed::Nothing,
            NEXT if self.is_last_page() => return Pressed::HandedIn,
            NEXT if self.has_another_pair() => self.pair += 1,
            NEXT => self.turn_to(self.at + 1),
            SHIFT => {
                self.shifted = !self.shifted;
                return Pressed::Typed;
            }
            KEYS.. => return char::from_u32(button - KEYS).map_or(Pressed::Nothing, |key| self.type_key(key)),
            _ => return self.choose(button as usize).map_or(Pressed::Nothing, Pressed::Chose),
        }
        Pressed::Turned
    }

    pub fn type_key(&mut self, key: char) -> Pressed {
        let (fits, room) = match self.question().kind {
            Kind::Text => (!key.is_control(), MAX_LETTERS),
            Kind::Number(_) => (key.is_ascii_digit(), MAX_DIGITS),
            _ => return Pressed::Nothing,
        };
        let typed = &mut self.replies[self.at].typed;
        match key {
            BACKSPACE if typed.pop().is_some() => {}
            _ if fits && typed.chars().count() < room => typed.push(key),
            _ => return Pressed::Nothing,
        }
        self.shifted = false;
        Pressed::Typed
    }

    /// The record of a questionnaire that was skipped.
    pub fn blank(&self) -> Responses {
        let Questionnaire { name, credit, .. } = &*self.questionnaire;
        Responses {
            when: self.when,
            trial: self.trial,
            questionnaire: name.clone(),
            credit: credit.clone(),
            ..Responses::default()
        }
    }

    pub fn responses(&self) -> Responses {
        let cells =
            self.questionnaire.questions.iter().zip(&self.replies).flat_map(|(asked, reply)| asked.cells(reply));
        let scores = self.questionnaire.scores.iter().filter_map(|score| {
            Some(Score { name: score.name.clone(), meaning: score.meaning.clone(), value: score.of(&self.replies)? })
        });
        let answers = cells.map(|(question, meaning, value)| Answer { question, meaning, value });
        Responses { answers: answers.collect(), scores: scores.collect(), ..self.blank() }
    }

    fn has_another_pair(&self) -> bool {
        self.pair + 1 < self.pairs.len() && !self.is_passed_over()
    }

    fn turn_to(&mut self, at: usize) {
        (self.at, self.pair, self.shifted) = (at, 0, false);
        let asked = self.question();
        self.pairs = if matches!(asked.kind, Kind::Pairs(_)) { asked.pairs(self.seed) } else { Vec::new() };
    }

    fn choose(&mut self, mut pick: usize) -> Option<Value> {
        let (asked, picks) = (&self.questionnaire.questions[self.at], &mut self.replies[self.at].picks);
        let mut data = json!({ "questionnaire": self.questionnaire.name, "question": asked.name });
        if let Some(pair) = self.pairs.get(self.pair) {
            data["over"] = asked.options()[pair[1_usize.checked_sub(pick)?]].name.clone().into();
            pick = pair[pick];
        }
        data["value"] = match &asked.kind {
            Kind::Scale(scale) => (*scale.points.get(pick)?).into(),
            _ => asked.options().get(pick)?.name.clone().into(),
        };
        let is_single = matches!(asked.kind, Kind::Scale(_) | Kind::Choice(_));
        match asked.kind {
            Kind::Pairs(_) if self.pair < picks.len() => picks[self.pair] = pick,
            Kind::Pairs(_) => picks.push(pick),
            // Choosing again takes a choice back, unless that would leave a single answer that is needed blank.
            _ if picks.contains(&pick) && (asked.optional || !is_single) => {
                picks.retain(|&other| other != pick);
                data["taken_back"] = true.into();
            }
            _ if is_single => *picks = vec![pick],
            _ => picks.push(pick),
        }
        Some(data)
    }
}
