//! A questionnaire being filled in, a page at a time. A page is a part of its instructions, a question, or one pair
//! of a question of pairs.

use std::sync::Arc;

use serde_json::{Value, json};
use sightline_design::{Alert, Kind, Question, Questionnaire, Reply};
use sightline_recording::{Answer, Responses, Score, When};

use crate::pages::{self, BACK, NEXT};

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
    shuffles_rankings: bool,
    replies: Vec<Reply>,
    /// What the operator has been alerted to.
    alerted: Vec<Alert>,
    /// The pages of the instructions, and the one on show while they are read.
    pub instructions: Vec<String>,
    pub reading: Option<usize>,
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
    pub fn new(questionnaire: Arc<Questionnaire>, when: When, trial: u32, seed: u64, shuffles_rankings: bool) -> Self {
        let mut instructions = pages::paginate(&questionnaire.instructions);
        instructions.retain(|page| !page.is_empty());
        let mut form = Self {
            replies: vec![Reply::default(); questionnaire.questions.len()],
            reading: (!instructions.is_empty()).then_some(0),
            alerted: Vec::new(),
            at: 0,
            pairs: Vec::new(),
            pair: 0,
            shifted: false,
            questionnaire,
            when,
            trial,
            seed,
            shuffles_rankings,
            instructions,
        };
        form.turn_to(0);
        form
    }

    pub fn question(&self) -> &Question {
        &self.questionnaire.questions[self.at]
    }

    pub fn reply(&self) -> &Reply {
        &self.replies[self.at]
    }

    /// The question's options by index, in the order shown.
    pub fn shown_options(&self) -> Vec<usize> {
        self.question().shown_options(self.seed, self.shuffles_rankings)
    }

    pub fn takes_keys(&self) -> bool {
        self.reading.is_none() && matches!(self.question().kind, Kind::Text | Kind::Number(_))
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
        if let Some(page) = self.reading {
            self.reading = match button {
                BACK => Some(page.saturating_sub(1)),
                NEXT => Some(page + 1).filter(|next| *next < self.instructions.len()),
                _ => return Pressed::Nothing,
            };
            return Pressed::Turned;
        }
        match button {
            BACK if self.pair > 0 => self.pair -= 1,
            BACK if self.at > 0 => {
                self.turn_to(self.at - 1);
                self.pair = self.pairs.len().min(self.reply().picks.len()).saturating_sub(1);
            }
            BACK if !self.instructions.is_empty() => self.reading = Some(self.instructions.len() - 1),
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
            _ if self.reading.is_some() => return Pressed::Nothing,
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
            Some(Score {
                name: score.name.clone(),
                meaning: score.meaning.clone(),
                value: score.of(&self.replies)?,
                items: score.keyed(&self.replies),
                published: score.published,
            })
        });
        let answers = cells.map(|(question, meaning, value)| Answer { question, meaning, value });
        Responses { answers: answers.collect(), scores: scores.collect(), ..self.blank() }
    }

    /// What has gone above its limit since the last call.
    pub fn new_alerts(&mut self) -> Vec<Alert> {
        let mut alerts = self.questionnaire.alerts(&self.replies);
        alerts.retain(|alert| !self.alerted.contains(alert));
        self.alerted.extend_from_slice(&alerts);
        alerts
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
