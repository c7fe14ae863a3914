//! A step while it is being derived, and what is written of it.

use sightline_guidance::WrittenId;

use super::vessels::{Heat, Sign};
use crate::{
    draft::{DraftStep, Guessed},
    recipe::Ingredient,
};

/// What every recipe declares, so that those of one meal share them.
pub const RESOURCES: [(&str, u32); 2] = [(OVEN, 1), (BURNER, 4)];
const OVEN: &str = "oven";
const BURNER: &str = "burner";

/// How long food may stay on the heat past its time: this part of that time, and at least so long.
const GRACE: f64 = 0.1;
const LEAST_GRACE_S: f64 = 60.0;

#[derive(Clone, Default)]
pub struct Step {
    pub text: Guessed<String>,
    pub seconds: Guessed<f64>,
    pub timer: Option<String>,
    pub is_stated: bool,
    /// The grounds, if it goes on by itself.
    pub waits: Option<String>,
    pub items: Guessed<Vec<String>>,
    pub tools: Guessed<Vec<String>>,
    pub signs: Vec<Sign>,
    /// The place of the sentence that it comes from.
    pub sentence: usize,
    /// Where it cooks, if it does.
    pub heat: Heat,
    /// The vessel that it ends with, and all that it works on.
    pub vessel: Option<usize>,
    pub touched: Vec<usize>,
    /// Whether that vessel holds more than fat or water.
    pub has_food: bool,
    pub leaves_on_hob: bool,
    pub heats_oven: bool,
    pub serves: bool,
    pub is_meanwhile: bool,
    /// Whether it is a wait that the step before it sets going.
    pub is_started: bool,
    /// Whether it works only on what has not been used.
    pub is_fresh: bool,
    /// Whether it names something whose place is only a guess.
    pub is_vague: bool,
    /// Whether it is known what is in its vessel.
    pub is_understood: bool,
    /// Whether it needs nothing but the wait that it ends.
    pub goes_out_of_turn: bool,
    pub after: Vec<usize>,
    pub grounds: &'static str,
    /// Whether a bake of the same recipe holds the oven for it.
    pub shares_oven: bool,
}

impl Step {
    /// One that the recipe implies.
    pub fn implied(text: String, grounds: &str, seconds: f64) -> Self {
        let seconds = Guessed::since(seconds, "no time is stated");
        Self { text: Guessed::since(text, grounds), seconds, ..Self::default() }
    }

    /// Present if it is a wait whose food can overcook.
    pub fn grace_s(&self) -> Option<f64> {
        let can_overcook = self.waits.is_some() && self.heat != Heat::Off && self.has_food;
        can_overcook.then(|| (self.seconds.0 * GRACE).max(LEAST_GRACE_S).round())
    }

    /// `at` is its place among the steps, which are numbered from 1.
    pub fn written(self, at: usize, ingredients: &[Ingredient]) -> DraftStep {
        let id = |at: usize| WrittenId::Whole(at as i64 + 1);
        DraftStep {
            origin: 0,
            id: id(at),
            after: Guessed::since(self.after.iter().copied().map(id).collect(), self.grounds),
            uses: self.uses(),
            grace_s: Guessed::since(self.grace_s(), "it is on the heat, so what follows is urgent"),
            signs: Guessed::since(self.signs.iter().map(|sign| sign.written(ingredients)).collect(), "from its words"),
            text: self.text,
            seconds: self.seconds,
            timer: self.timer,
            items: self.items,
            tools: self.tools,
        }
    }

    fn uses(&self) -> Guessed<Option<Vec<(String, u32)>>> {
        let opens_oven = self.signs.iter().any(|sign| matches!(sign, Sign::Bake(_) | Sign::OutOfOven(_)));
        let place = match self.heat {
            _ if opens_oven || self.heat == Heat::Oven => Some(OVEN).filter(|_| !self.shares_oven),
            heat if heat == Heat::Hob || self.signs.iter().any(|sign| matches!(sign, Sign::Heat(_))) => Some(BURNER),
            _ => None,
        };
        let person = self.waits.is_none().then_some("person");
        let uses = person.into_iter().chain(place).map(|name| (name.to_owned(), 1)).collect();
        match (&self.waits, place) {
            (Some(grounds), _) => Guessed::since(Some(uses), grounds),
            (None, Some(place)) => Guessed::since(Some(uses), format!("it is done at the {place}")),
            (None, None) => Guessed::default(),
        }
    }
}
