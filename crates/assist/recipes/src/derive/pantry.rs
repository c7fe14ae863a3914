//! A recipe's ingredients, and which of them have been taken so far.

use super::{
    lexicon::{BULK, DRY, FATS, FRUIT, SPICES, STAPLES, VEGETABLES},
    mentions::{Mention, Names},
    phrases::Phrase,
    times,
    words::{among, has, stem, words},
};
use crate::recipe::Ingredient;

/// What recipes use without listing it.
const UNLISTED: [&str; 6] = ["water", "salt", "pepper", "oil", "butter", "cooking spray"];

pub struct Pantry {
    /// The recipe's, and then those that any kitchen has.
    pub ingredients: Vec<Ingredient>,
    /// How many are the recipe's.
    pub listed: usize,
    pub names: Names,
    /// By ingredient: whether it has gone into a vessel.
    pub is_used: Vec<bool>,
    /// By ingredient: whether a sentence after the one being read names it.
    pub is_named_later: Vec<bool>,
}

impl Pantry {
    pub fn of(listed: &[Ingredient]) -> Self {
        let is_missing = |name: &&str| {
            let is_it = |it: &Ingredient| {
                words(&it.name).iter().any(|word| Some(word.text.as_str()) == name.split(' ').next_back())
            };
            !listed.iter().any(is_it)
        };
        let unlisted = UNLISTED.into_iter().filter(is_missing);
        let unlisted = unlisted.map(|name| Ingredient { name: name.into(), ..Ingredient::default() });
        let ingredients: Vec<Ingredient> = listed.iter().cloned().chain(unlisted).collect();
        Self {
            names: Names::of(&ingredients, listed.len()),
            listed: listed.len(),
            is_used: vec![false; ingredients.len()],
            is_named_later: vec![false; ingredients.len()],
            ingredients,
        }
    }

    /// Whether the word that says what it is, is one of a list.
    pub fn is(&self, food: usize, list: &str) -> bool {
        list.split_ascii_whitespace().any(|word| self.names.head(food) == Some(&stem(word)))
    }

    /// The kitchen knows an ingredient by its name, which a list may have twice.
    pub fn is_same(&self, food: usize, other: usize) -> bool {
        self.ingredients[food].name.to_lowercase() == self.ingredients[other].name.to_lowercase()
    }

    /// Fat, salt and water, which do not make a pan's contents a dish.
    pub fn is_staple(&self, food: usize) -> bool {
        self.is(food, STAPLES)
            && !self.is_sweet_pepper(food)
            && !has(&words(&self.ingredients[food].name), "peanut butter")
    }

    /// Whether naming it again means more from the store, and not what it went into.
    pub fn is_bulk(&self, food: usize) -> bool {
        self.is_staple(food) || self.is(food, BULK) || self.is_spice(food)
    }

    /// Of several that fit a word equally well, a plural means all that are left, and a singular the next.
    pub fn meant(&self, mention: &Mention) -> Vec<usize> {
        let mut unused: Vec<usize> = mention.ingredients.iter().copied().filter(|&it| !self.is_used[it]).collect();
        unused.truncate(if mention.is_plural { usize::MAX } else { 1 });
        if unused.is_empty() { mention.ingredients[..1].to_vec() } else { unused }
    }

    /// What `the soup` means while a can of it is still to be used.
    pub fn bought(&self, noun: &str) -> Option<usize> {
        (0..self.listed).find(|&food| !self.is_used[food] && !self.is_named_later[food] && self.names.has(food, noun))
    }

    /// What to grease a tin with, when the sentence does not say.
    pub fn fat(&self, verb: &str) -> Option<usize> {
        let find = |list: &str| (0..self.ingredients.len()).find(|&food| self.is(food, list) && self.is_staple(food));
        find(verb).or_else(|| find("spray").filter(|&food| food < self.listed)).or_else(|| find(FATS))
    }

    /// The ingredients that a word such as `spices` covers, used or not.
    pub fn members(&self, phrase: &Phrase, at: usize) -> Vec<usize> {
        let (word, before) = (phrase.sentence[at].text.as_str(), &phrase.sentence[at.saturating_sub(3)..at]);
        let is_dry = |food: usize| self.is(food, DRY) || self.is_spice(food);
        let is_member = |&food: &usize| match word {
            _ if phrase.excepted.contains(&food) => false,
            "vegetables" | "veggies" | "veg" => {
                self.is_sweet_pepper(food) || (self.is(food, VEGETABLES) && !self.is_spice(food))
            }
            "fruit" | "fruits" => self.is(food, FRUIT) || self.names.has(food, "fruit"),
            "ingredients" if has(before, "dry") => is_dry(food),
            "ingredients" if has(before, "wet|liquid") => !is_dry(food),
            "ingredients" | "everything" => true,
            _ => self.is_spice(food),
        };
        let members = (0..self.listed).filter(is_member);
        let count = before.last().and_then(|word| times::count(&word.text));
        match count.filter(|_| has(before, "first|next")) {
            Some(count) => members.filter(|&food| !self.is_used[food]).take(count).collect(),
            // What a later sentence names is kept for it.
            None => members.filter(|&it| self.is_used[it] || !self.is_named_later[it] || has(before, "all")).collect(),
        }
    }

    fn is_spice(&self, food: usize) -> bool {
        self.is(food, SPICES) && !self.is_sweet_pepper(food)
    }

    fn is_sweet_pepper(&self, food: usize) -> bool {
        let name = words(&self.ingredients[food].name);
        let is_so = name.iter().any(|word| among(&word.text, "bell red green yellow sweet jalapeno chili peppers"));
        self.is(food, "pepper") && is_so && !has(&name, "ground|flakes|crushed")
    }
}
