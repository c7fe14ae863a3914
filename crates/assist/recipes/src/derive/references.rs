//! What a clause says about where it belongs: the ingredients, vessels and earlier results that it names.

use std::ops::Range;

use super::{
    clauses::{Clause, Parsed, find_oven},
    lexicon::{self, COLD_PRODUCTS, Class, PARTS, PRODUCTS, SETTING, STAPLES, TOOLS, Ware},
    words::{Word, among, find, has, starts_with, stem},
};

/// An adjective or two may stand between an article and its noun: `a large heavy-bottomed frying pan`.
const LONGEST_NOUN_PHRASE: usize = 6;
const PREPOSITIONS: &str = "in into on onto to over with of from and or for until";

#[derive(Debug, Clone, PartialEq)]
pub struct Vessel {
    pub noun: String,
    pub ware: Ware,
    /// `a pan` or `another pan`, as opposed to `the pan`.
    pub is_introduced: bool,
}

#[derive(Debug, Default)]
pub struct References {
    /// Those that are food in the making, and so tell which earlier work it continues.
    pub foods: Vec<usize>,
    /// Whether it names any ingredient, staples too.
    pub names_ingredients: bool,
    /// Results of earlier steps, such as `sauce`.
    pub products: Vec<String>,
    /// What it says that it makes.
    pub makes: Vec<String>,
    pub vessels: Vec<Vessel>,
    pub tools: Vec<String>,
    pub names_oven: bool,
    /// Whether its first verb acts on an ingredient or vessel that it names.
    pub has_object: bool,
    /// Whether it speaks of `the` something that is none of the above.
    pub has_unknown: bool,
    /// Whether it puts something into or onto what it does not name.
    pub adds: bool,
    /// `in a separate bowl`
    pub is_separate: bool,
    pub serves: bool,
}

impl References {
    pub fn of(parsed: &Parsed, clause: &Clause) -> Self {
        let own = parsed.own(&clause.words);
        let row = &parsed.row[own.clone()];
        let until = own.start + find(row, "until").unwrap_or(row.len());
        let mut found = Self {
            names_oven: find_oven(row).is_some(),
            has_object: has_object(parsed, clause),
            has_unknown: has_unknown(parsed, clause, own.start..until),
            is_separate: has(row, "separately"),
            serves: clause.has(|class| class == Class::Serve)
                || starts_with(&parsed.row, "to serve")
                || has(row, "bowls|plates|serving plate|serving dish|serving bowl|platter|dish up"),
            ..Self::default()
        };
        for mention in parsed.mentions.iter().filter(|mention| own.contains(&mention.words.start)) {
            let name = &parsed.row[mention.words.clone()];
            let is_staple = among(&name[name.len() - 1].text, STAPLES) && !has(name, "bell|red|green|peanut butter");
            found.foods.extend(mention.ingredients.iter().filter(|_| !is_staple));
            found.names_ingredients = true;
        }
        let is_noun = |at: &usize| !parsed.is_mentioned(*at) && !clause.verbs.iter().any(|(verb, _)| verb == at);
        own.filter(is_noun).for_each(|at| found.add_noun(parsed, at, at >= until));
        found.adds = adds(parsed, clause, found.has_object && !found.foods.is_empty());
        found
    }

    /// `is_outcome` says that the word comes after `until`.
    fn add_noun(&mut self, parsed: &Parsed, at: usize, is_outcome: bool) {
        let (word, before) = (parsed.row[at].text.as_str(), &parsed.row[at.saturating_sub(3)..at]);
        let previous = before.last().map_or("", |word| &word.text);
        if let Some(ware) = lexicon::vessel(word, previous) {
            let phrase = noun_phrase(&parsed.row[..at]);
            let is_other = has(phrase, "another|separate|second|different|clean");
            let is_introduced = (is_other || starts_with(phrase, "a|an|two|2")) && !has(phrase, "same");
            self.is_separate |= is_other;
            self.vessels.push(Vessel { noun: stem(word), ware, is_introduced });
            let is_kind = among(previous, "baking roasting dutch food frying");
            self.tools.push(if is_kind { format!("{previous} {word}") } else { word.into() });
        } else if among(word, TOOLS) && has(before, "a|the|with") {
            self.tools.push(word.into());
        } else if is_product(word) && !parsed.row[at].in_brackets {
            match word {
                _ if is_outcome || has(before, "make|form|forms|for the|to a|into a") || previous == "for" => {
                    self.makes.push(stem(word));
                }
                // `The egg mixture` and `the batter mixture` are known by their first words.
                "mixture" if is_product(previous) || (at > 0 && parsed.is_mentioned(at - 1)) => {}
                "ingredients" if has(before, "dry|wet") => self.products.push("batter".into()),
                "ingredients" if has(before, "other|remaining|rest of") => {}
                _ => self.products.push(word.into()),
            }
        }
        self.names_ingredients |= among(word, STAPLES);
    }

    /// Whether it is only about a vessel, or the oil or water in it.
    pub fn is_only_equipment(&self) -> bool {
        self.has_object && self.foods.is_empty() && self.products.is_empty()
    }

    /// Adds what a clause that names nothing takes from the next: `Drain, and cool the potatoes`.
    pub fn borrow(&mut self, next: Self) {
        (self.foods, self.names_ingredients, self.has_object) = (next.foods, next.names_ingredients, next.has_object);
        (self.products, self.has_unknown) = (next.products, next.has_unknown);
    }
}

/// The words between the last preposition or verb and a noun, from their article on if they have one.
fn noun_phrase(before: &[Word]) -> &[Word] {
    let near = &before[before.len().saturating_sub(LONGEST_NOUN_PHRASE)..];
    let start = near.iter().rposition(|word| among(&word.text, "a an the another in into on onto to from with"));
    &near[start.unwrap_or(0)..]
}

fn is_product(word: &str) -> bool {
    among(word, PRODUCTS) || among(word, COLD_PRODUCTS)
}

fn is_vessel(row: &[Word], at: usize) -> bool {
    lexicon::vessel(&row[at].text, at.checked_sub(1).map_or("", |before| &row[before].text)).is_some()
}

fn has_unknown(parsed: &Parsed, clause: &Clause, words: Range<usize>) -> bool {
    let row = &parsed.row;
    let is_known = |at: usize| {
        let lists = [STAPLES, SETTING, TOOLS, PARTS, PRODUCTS, COLD_PRODUCTS];
        parsed.is_mentioned(at) || is_vessel(row, at) || lists.iter().any(|list| among(&row[at].text, list))
    };
    let opens = if clause.has(|class| class == Class::Top) { "the with" } else { "the" };
    words.clone().filter(|&at| among(&row[at].text, opens) && !row[at].in_brackets).any(|opening| {
        let phrase = (opening + 1..words.end).take(LONGEST_NOUN_PHRASE);
        !phrase.take_while(|&at| row[at].text == "of" || !among(&row[at].text, PREPOSITIONS)).any(is_known)
    })
}

fn has_object(parsed: &Parsed, clause: &Clause) -> bool {
    let (row, after_verb) = (&parsed.row, clause.verbs[0].0 + 1..clause.words.end);
    let is_ingredient = |at: usize| parsed.is_mentioned(at) || among(&row[at].text, STAPLES);
    let is_filler = |Word { text, in_brackets, .. }: &Word| {
        *in_brackets
            || among(text, "the together up off out from of and remaining rest")
            || among(text, PARTS)
            || lexicon::verb(text).is_some()
            || (lexicon::is_descriptor(text) && !among(text, PREPOSITIONS))
    };
    after_verb.clone().find(|&at| is_ingredient(at) || !is_filler(&row[at])).is_some_and(is_ingredient)
        || after_verb.take_while(|&at| !among(&row[at].text, PREPOSITIONS)).any(|at| is_vessel(row, at))
}

fn adds(parsed: &Parsed, clause: &Clause, acts_on_food: bool) -> bool {
    clause.verbs.iter().enumerate().any(|(index, &(at, verb))| {
        let rest = &parsed.row[at + 1..clause.words.end];
        let mixes_in = starts_with(rest, "in|into|through|it in|them in|it through|to")
            || (index == 0 && starts_with(rest, "with|it|them"))
            || rest.last().is_some_and(|last| among(&last.text, "in through over"))
            || (verb.name == "stir" && !has(rest, "together"));
        // `Brush the fish with oil` and `slice it and top with herbs` put nothing anywhere else.
        let dresses = among(verb.name, "season coat brush sprinkle dust drizzle stuff dredge fill top spread")
            && (has(rest, "with") || verb.name == "season")
            && (index > 0 || acts_on_food);
        (matches!(verb.class, Class::Add | Class::Top) && !dresses) || (verb.class == Class::Mix && mixes_in)
    })
}
