//! What a clause says about where it belongs: the ingredients, vessels and earlier results that it names.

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
        let own = clause.words.start.max(parsed.meanwhile().unwrap_or(0)).min(clause.words.end)..clause.words.end;
        let (all, row) = (&parsed.row, &parsed.row[own.clone()]);
        let mention_at = |at: usize| parsed.mentions.iter().find(|mention| mention.words.contains(&at));
        let vessel_at = |at: usize| lexicon::vessel(&all[at].text, at.checked_sub(1).map_or("", |at| &all[at].text));
        let mut found = Self { names_oven: find_oven(row).is_some(), ..Self::default() };
        for mention in parsed.mentions.iter().filter(|mention| own.contains(&mention.words.start)) {
            let is_staple = among(&all[mention.words.end - 1].text, STAPLES)
                && !has(&all[mention.words.clone()], "bell|red|green|peanut butter");
            found.foods.extend(mention.ingredients.iter().filter(|_| !is_staple));
            found.names_ingredients = true;
        }
        let until = own.start + find(row, "until").unwrap_or(row.len());
        for at in
            own.clone().filter(|&at| mention_at(at).is_none() && !clause.verbs.iter().any(|(verb, _)| *verb == at))
        {
            let (word, before) = (all[at].text.as_str(), &all[at.saturating_sub(3)..at]);
            let is_product = |word: &str| among(word, PRODUCTS) || among(word, COLD_PRODUCTS);
            if let Some(ware) = vessel_at(at) {
                let phrase = noun_phrase(&all[..at]);
                let is_other = has(phrase, "another|separate|second|different|clean");
                found.is_separate |= is_other;
                let is_introduced = (is_other || starts_with(phrase, "a|an|two|2")) && !has(phrase, "same");
                found.vessels.push(Vessel { noun: stem(word), ware, is_introduced });
                let is_kind = at > 0
                    && (ware == Ware::Oven
                        && word.starts_with(['p', 's', 'd', 't'])
                        && all[at - 1].text.ends_with("ing")
                        || among(&all[at - 1].text, "dutch food frying"));
                found.tools.push(if is_kind { format!("{} {word}", all[at - 1].text) } else { word.into() });
            } else if among(word, TOOLS) && has(before, "a|the|with") {
                found.tools.push(word.into());
            } else if is_product(word)
                && (has(before, "make|form|forms|for the|to a|into a")
                    || at >= until
                    || (at == 1 && all[0].text == "for"))
            {
                found.makes.push(stem(word));
            } else if is_product(word) && !all[at].in_brackets {
                // `The egg mixture` and `the batter mixture` are known by their first words.
                let is_qualified =
                    at > 0 && word == "mixture" && (mention_at(at - 1).is_some() || is_product(&all[at - 1].text));
                let is_cold = word == "ingredients" && has(before, "dry|wet");
                let is_unused = word == "ingredients" && has(before, "other|remaining|rest of") && !is_cold;
                found
                    .products
                    .extend((!is_qualified && !is_unused).then(|| if is_cold { "batter".into() } else { word.into() }));
            }
            found.names_ingredients |= among(word, STAPLES);
        }
        let is_known = |at: usize| {
            let word = all[at].text.as_str();
            mention_at(at).is_some()
                || vessel_at(at).is_some()
                || [STAPLES, SETTING, TOOLS, PARTS, PRODUCTS, COLD_PRODUCTS].iter().any(|list| among(word, list))
        };
        found.has_unknown = (own.start..until).filter(|&at| all[at].text == "the" && !all[at].in_brackets).any(|the| {
            let phrase =
                (the + 1..until).take(LONGEST_NOUN_PHRASE).take_while(|&at| !among(&all[at].text, PREPOSITIONS));
            !phrase.into_iter().any(is_known)
        });
        let after_verb = clause.verbs[0].0 + 1..own.end;
        let is_object = |at: usize| mention_at(at).is_some() || among(&all[at].text, STAPLES);
        let is_filler = |at: usize| {
            let word = all[at].text.as_str();
            let is_link = among(word, "the together up off out from of and remaining rest");
            all[at].in_brackets
                || is_link
                || among(word, PARTS)
                || lexicon::verb(word).is_some()
                || (lexicon::is_descriptor(word) && !among(word, PREPOSITIONS))
        };
        let object = after_verb.clone().find(|&at| is_object(at) || !is_filler(at));
        let is_of_vessel =
            after_verb.take_while(|&at| !among(&all[at].text, PREPOSITIONS)).any(|at| vessel_at(at).is_some());
        found.has_object = object.is_some_and(is_object) || is_of_vessel;
        found.adds = clause.verbs.iter().enumerate().any(|(index, &(at, verb))| {
            let rest = &all[at + 1..clause.words.end];
            let is_bare = rest.last().is_some_and(|last| among(&last.text, "in through over"));
            let mixes_in = starts_with(rest, "in|into|through|it in|them in|it through|to")
                || (index == 0 && starts_with(rest, "with|it|them"))
                || is_bare
                || (verb.name == "stir" && !has(rest, "together"));
            // `Brush the fish with oil` and `slice it and top with herbs` put nothing anywhere else.
            let dresses = among(verb.name, "season coat brush sprinkle dust drizzle stuff dredge fill top spread")
                && (has(rest, "with") || verb.name == "season")
                && (index > 0 || (found.has_object && !found.foods.is_empty()));
            (matches!(verb.class, Class::Add | Class::Top) && !dresses) || (verb.class == Class::Mix && mixes_in)
        });
        found.serves = clause.has(|class| class == Class::Serve)
            || starts_with(all, "to serve")
            || has(row, "bowls|plates|serving plate|serving dish|serving bowl|platter|dish up");
        found.is_separate |= has(row, "separately");
        found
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
