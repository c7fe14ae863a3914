//! The kitchen's vessels as a recipe leaves them, and the signs that change them.
//!
//! A vessel changes only together with a sign, and what cannot be done gives none. So the signs of a recipe can always
//! be followed, however badly its words were understood.

use super::lexicon::Kind;
use crate::{draft::DraftSign, recipe::Ingredient};

/// Two more plates are kept for serving.
const STOCK: [(Kind, &str); 12] = [
    (Kind::Bowl, "bowl"),
    (Kind::Bowl, "bowl#2"),
    (Kind::Bowl, "bowl#3"),
    (Kind::Pan, "pan"),
    (Kind::Pan, "pan#2"),
    (Kind::Pot, "pot"),
    (Kind::Pot, "pot#2"),
    (Kind::Dish, "dish"),
    (Kind::Tray, "tray"),
    (Kind::Jug, "jug"),
    (Kind::Plate, "plate"),
    (Kind::Plate, "plate#2"),
];
const MOST_SERVED: usize = 2;

/// Ingredients are known by their place in the recipe's list, and vessels by theirs in the stock.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Cut(usize),
    Add { food: usize, to: usize },
    Pour { from: usize, to: usize },
    Stir(usize),
    Flip(usize),
    Fill(usize),
    Drain(usize),
    Heat(usize),
    Turn(usize),
    Bake(usize),
    OffHob(usize),
    OutOfOven(usize),
    Serve(usize),
    OvenOn,
    OvenOff,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Heat {
    #[default]
    Off,
    Hob,
    Oven,
}

#[derive(Debug, Clone)]
pub struct Vessel {
    pub kind: Kind,
    pub foods: Vec<usize>,
    /// False while it holds no more than fat, salt or water.
    pub has_food: bool,
    pub is_filled: bool,
    pub heat: Heat,
    /// Whether it was put by, so that a sentence means it only by naming it.
    pub is_aside: bool,
    /// The words that the recipe has for it: `large`, `skillet`.
    pub called: Vec<String>,
    /// Stems of the words that the recipe has for what it holds: `sauce`.
    pub labels: Vec<String>,
    /// Counts up with each use of any vessel. 0 if it was never used.
    used: usize,
}

pub struct Vessels {
    all: Vec<Vessel>,
    served: usize,
    is_oven_on: bool,
    /// Those of the step that is being read.
    pub signs: Vec<Sign>,
    /// The vessels that this step works on, with or without a sign.
    pub touched: Vec<usize>,
}

impl Sign {
    pub fn written(self, ingredients: &[Ingredient]) -> DraftSign {
        let (name, food) = (|at: usize| STOCK[at].1.to_owned(), |at: usize| ingredients[at].name.to_lowercase());
        let (action, item, to) = match self {
            Self::Cut(at) => ("cut", food(at), None),
            Self::Add { food: at, to } => ("add", food(at), Some(name(to))),
            Self::Pour { from, to } => ("pour", name(from), Some(name(to))),
            Self::Stir(at) => ("stir", name(at), None),
            Self::Flip(at) => ("flip", name(at), None),
            Self::Fill(at) => ("fill", name(at), None),
            Self::Drain(at) => ("drain", name(at), None),
            Self::Heat(at) => ("heat", name(at), None),
            Self::Turn(at) => ("turn", name(at), None),
            Self::Bake(at) => ("bake", name(at), None),
            Self::OffHob(at) | Self::OutOfOven(at) => ("off", name(at), None),
            Self::Serve(at) => ("serve", name(at), None),
            Self::OvenOn => ("heat", "oven".into(), None),
            Self::OvenOff => ("off", "oven".into(), None),
        };
        DraftSign { action, item, to }
    }

    pub fn food(self) -> Option<usize> {
        match self {
            Self::Cut(food) | Self::Add { food, .. } => Some(food),
            _ => None,
        }
    }

    /// The vessel that it takes off the hob or out of the oven.
    pub fn takes_off(self) -> Option<usize> {
        match self {
            Self::OffHob(at) | Self::OutOfOven(at) => Some(at),
            _ => None,
        }
    }

    /// The sentence for one that only moves a vessel to or from the heat.
    pub fn sentence(self) -> Option<String> {
        let noun = |at: usize| STOCK[at].1.split('#').next().unwrap_or_default();
        match self {
            Self::Heat(at) => Some(format!("Put the {} on the heat.", noun(at))),
            Self::Bake(at) => Some(format!("Put the {} in the oven.", noun(at))),
            Self::OffHob(at) => Some(format!("Take the {} off the heat.", noun(at))),
            Self::OutOfOven(at) => Some(format!("Take the {} out of the oven.", noun(at))),
            _ => None,
        }
    }
}

impl Vessel {
    pub fn holds(&self) -> bool {
        !self.foods.is_empty()
    }

    /// Hot or full of water, with no food in it yet.
    pub fn stands_ready(&self) -> bool {
        !self.has_food && (self.heat == Heat::Hob || self.is_filled)
    }
}

impl std::ops::Index<usize> for Vessels {
    type Output = Vessel;

    fn index(&self, at: usize) -> &Vessel {
        &self.all[at]
    }
}

impl Vessels {
    pub fn new() -> Self {
        let empty = |(kind, _)| Vessel {
            kind,
            foods: Vec::new(),
            has_food: false,
            is_filled: false,
            heat: Heat::Off,
            is_aside: false,
            called: Vec::new(),
            labels: Vec::new(),
            used: 0,
        };
        Self { all: STOCK.map(empty).into(), served: 0, is_oven_on: false, signs: Vec::new(), touched: Vec::new() }
    }

    /// Those that have been used, the last first.
    pub fn recent(&self) -> Vec<usize> {
        let mut used: Vec<usize> = (0..self.all.len()).filter(|&at| self.all[at].used > 0).collect();
        used.sort_by_key(|&at| std::cmp::Reverse(self.all[at].used));
        used
    }

    pub fn last(&self, is_it: impl Fn(&Vessel) -> bool) -> Option<usize> {
        self.recent().into_iter().find(|&at| is_it(&self.all[at]))
    }

    /// One of a kind that is empty, or else one that will do instead, or else the one longest left alone.
    pub fn spare(&self, kind: Kind) -> usize {
        let of = |kind: Kind| (0..self.all.len()).filter(move |&at| self.all[at].kind == kind);
        let is_empty = |at: &usize| !self.all[*at].holds() && !self.all[*at].is_filled;
        let is_greased = |at: &usize| !self.all[*at].has_food && kind.is_for_oven();
        let free = |kind: Kind| of(kind).find(is_empty).or_else(|| of(kind).find(is_greased));
        free(kind)
            .or_else(|| free(kind.stand_in()))
            .or_else(|| of(kind).min_by_key(|&at| self.all[at].used))
            .unwrap_or(0)
    }

    /// Makes it the one last used.
    pub fn touch(&mut self, at: usize) -> &mut Vessel {
        self.touched.push(at);
        self.all[at].used = 1 + self.all.iter().map(|vessel| vessel.used).max().unwrap_or(0);
        self.all[at].is_aside = false;
        &mut self.all[at]
    }

    pub fn label(&mut self, at: usize, label: String) {
        self.all[at].labels.push(label);
    }

    pub fn call(&mut self, at: usize, words: impl Iterator<Item = String>) {
        self.all[at].called.extend(words);
    }

    pub fn set_aside(&mut self, at: usize) {
        self.all[at].is_aside = true;
    }

    /// Nothing is done to what is in the oven before it is taken out.
    pub fn reach(&mut self, at: usize) -> &mut Vessel {
        if self.all[at].heat == Heat::Oven {
            self.take_off(at);
        }
        self.touch(at)
    }

    pub fn add(&mut self, food: usize, is_food: bool, to: usize) {
        let vessel = self.reach(to);
        vessel.foods.push(food);
        vessel.has_food |= is_food;
        self.sign_once(Sign::Add { food, to });
    }

    pub fn pour(&mut self, from: usize, to: usize) {
        if from != to && self.all[from].holds() {
            self.take_off(from);
            self.lift(from, to);
        }
    }

    /// As [`Self::pour`], but a pan stays on the heat for what comes next.
    pub fn lift(&mut self, from: usize, to: usize) {
        if from == to || !self.all[from].holds() {
            return;
        }
        let source = self.reach(from);
        let (foods, labels) = (std::mem::take(&mut source.foods), std::mem::take(&mut source.labels));
        let has_food = std::mem::take(&mut source.has_food);
        source.is_filled = false;
        let target = self.reach(to);
        target.foods.extend(foods);
        target.labels.extend(labels);
        target.has_food |= has_food;
        self.signs.push(Sign::Pour { from, to });
    }

    pub fn stir(&mut self, at: usize) {
        if self.all[at].holds() {
            self.reach(at);
            self.sign_unless_last(Sign::Stir(at));
        }
    }

    pub fn flip(&mut self, at: usize) {
        if self.all[at].holds() {
            self.reach(at);
            self.sign_unless_last(Sign::Flip(at));
        }
    }

    pub fn fill(&mut self, at: usize) {
        if self.all[at].kind == Kind::Pot && !std::mem::replace(&mut self.reach(at).is_filled, true) {
            self.signs.push(Sign::Fill(at));
        }
    }

    pub fn drain(&mut self, at: usize) {
        if self.all[at].is_filled {
            self.take_off(at);
            self.touch(at).is_filled = false;
            self.signs.push(Sign::Drain(at));
        }
    }

    pub fn heat(&mut self, at: usize) {
        if self.all[at].kind.is_for_hob() && std::mem::replace(&mut self.reach(at).heat, Heat::Hob) != Heat::Hob {
            self.signs.push(Sign::Heat(at));
        }
    }

    /// Sets its burner to a level, whether or not that was lit.
    pub fn turn(&mut self, at: usize) {
        if self.touch(at).heat != Heat::Hob {
            self.heat(at);
        } else if !self.signs.contains(&Sign::Heat(at)) {
            self.sign_unless_last(Sign::Turn(at));
        }
    }

    pub fn turn_oven_on(&mut self) {
        if !std::mem::replace(&mut self.is_oven_on, true) {
            self.signs.push(Sign::OvenOn);
        }
    }

    pub fn bake(&mut self, at: usize) {
        let vessel = self.touch(at);
        if vessel.holds() && vessel.heat != Heat::Oven && (vessel.kind.is_for_hob() || vessel.kind.is_for_oven()) {
            self.take_off(at);
            (self.all[at].heat, self.is_oven_on) = (Heat::Oven, true);
            self.signs.push(Sign::Bake(at));
        }
    }

    pub fn take_off(&mut self, at: usize) {
        self.touched.push(at);
        match std::mem::take(&mut self.all[at].heat) {
            Heat::Hob => self.signs.push(Sign::OffHob(at)),
            Heat::Oven => self.signs.push(Sign::OutOfOven(at)),
            Heat::Off => {}
        }
    }

    pub fn serve(&mut self, at: usize) {
        if self.all[at].holds() && self.served < MOST_SERVED {
            self.take_off(at);
            let vessel = &mut self.all[at];
            (vessel.foods, vessel.has_food, vessel.is_filled) = (Vec::new(), false, false);
            self.served += 1;
            self.signs.push(Sign::Serve(at));
        }
    }

    pub fn has_served(&self) -> bool {
        self.served > 0
    }

    pub fn sign_once(&mut self, sign: Sign) {
        if !self.signs.contains(&sign) {
            self.signs.push(sign);
        }
    }

    fn sign_unless_last(&mut self, sign: Sign) {
        if self.signs.last() != Some(&sign) {
            self.signs.push(sign);
        }
    }
}
