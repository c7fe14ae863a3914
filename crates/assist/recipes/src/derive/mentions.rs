//! Finds a recipe's ingredients in its prose, which seldom names them in full.

use std::ops::Range;

use super::{
    lexicon::{self, COLD_PRODUCTS, KINDS, PARTS, PRODUCTS},
    words::{Word, among, stem, words},
};
use crate::recipe::Ingredient;

/// Words that name an ingredient, or several equally well.
#[derive(Debug, Clone)]
pub struct Mention {
    pub words: Range<usize>,
    pub ingredients: Vec<usize>,
    pub is_plural: bool,
    /// Whether the author marked it as an ingredient, and whether with an amount.
    pub is_tagged: bool,
    pub has_amount: bool,
}

/// The names of a recipe's ingredients.
pub struct Names(Vec<Name>);

struct Name {
    stems: Vec<String>,
    /// The stem that says what it is: `chicken` in `chicken thighs`, but `stock` in `chicken stock`.
    head: Option<String>,
    /// Other stems that may stand for it.
    others: Vec<String>,
    /// Whether the recipe lists it. One that it does yields to none that it does not.
    is_listed: bool,
}

impl Names {
    /// The first `listed` are the recipe's own.
    pub fn of(ingredients: &[Ingredient], listed: usize) -> Self {
        Self(ingredients.iter().enumerate().map(|(at, it)| Name::of(&it.name, at < listed)).collect())
    }

    /// The stem that says what an ingredient is.
    pub fn head(&self, ingredient: usize) -> Option<&String> {
        self.0[ingredient].head.as_ref()
    }

    /// Whether a stem is in an ingredient's name.
    pub fn has(&self, ingredient: usize, stem: &str) -> bool {
        self.0[ingredient].stems.iter().any(|own| own == stem)
    }

    /// From left to right, each as long as it can be.
    pub fn mentions(&self, row: &[Word]) -> Vec<Mention> {
        let stems: Vec<String> = row.iter().map(|word| stem(&word.text)).collect();
        let (mut mentions, mut at) = (Vec::new(), 0);
        while at < row.len() {
            let fits: Vec<_> = self
                .0
                .iter()
                .map(|name| name.fit(&row[at..], &stems[at..]).map(|(length, fit)| (length, name.is_listed, fit)))
                .collect();
            let best = fits.iter().flatten().max().copied();
            // `Cream the butter`, and `the baking dish`.
            let is_verb = |length: usize| {
                let is_first = row[..at].iter().all(|word| lexicon::is_adverb(&word.text));
                let leads = is_first
                    || row.get(at + 1).is_some_and(|next| among(&next.text, "the together") && !next.after_pause);
                length == 1 && leads && lexicon::verb(&row[at].text).is_some()
            };
            match best.filter(|&(length, ..)| !is_verb(length)) {
                Some((length, ..)) => {
                    let ingredients = (0..fits.len()).filter(|&index| fits[index] == best).collect();
                    let is_plural = row[at + length - 1].text.ends_with('s');
                    mentions.push(Mention {
                        words: at..at + length,
                        ingredients,
                        is_plural,
                        is_tagged: false,
                        has_amount: false,
                    });
                    at += length;
                }
                None => at += 1,
            }
        }
        mentions
    }

    /// Whether any word of a text could be the ingredient.
    pub fn hints_at(&self, ingredient: usize, row: &[Word]) -> bool {
        row.iter().any(|word| self.0[ingredient].head.as_ref() == Some(&stem(&word.text)))
    }
}

impl Name {
    fn of(name: &str, is_listed: bool) -> Self {
        let row = words(name);
        let is_telling = |word: &&Word| !lexicon::is_descriptor(&word.text);
        // A qualifier follows a comma, but so does the rest of `boneless, skinless chicken`.
        let first = row.iter().position(|word| is_telling(&word)).unwrap_or(0);
        let own = &row[..(first + 1..row.len()).find(|&at| row[at].after_pause).unwrap_or(row.len())];
        let head = own.iter().filter(is_telling).rfind(|word| !among(&word.text, PARTS)).or(own.last());
        let kinds = KINDS.iter().filter(|(_, members)| head.is_some_and(|head| among(&head.text, members)));
        let others = row.iter().filter(is_telling).map(|word| word.text.as_str()).chain(kinds.map(|(kind, _)| *kind));
        // `The olives` are not the olive oil.
        let is_flavoured = head.is_some_and(|head| among(&head.text, "oil broth stock bouillon"));
        let synonyms = head.filter(|head| among(&head.text, "broth stock")).map(|_| ["broth", "stock"]);
        Self {
            stems: own.iter().map(|word| stem(&word.text)).collect(),
            head: head.map(|word| stem(&word.text)),
            others: others
                .filter(|word| !is_flavoured && !among(word, "fat skin vegetable fruit"))
                .chain(synonyms.into_iter().flatten())
                .map(stem)
                .collect(),
            is_listed,
        }
    }

    /// How many of the first words name it, and how well.
    fn fit(&self, row: &[Word], stems: &[String]) -> Option<(usize, u8)> {
        let unbroken = 1 + row[1..].iter().take(self.stems.len()).take_while(|word| !word.after_pause).count();
        let run = |from: usize| self.stems[from..].iter().zip(&stems[..unbroken]).take_while(|(a, b)| a == b).count();
        let length = (0..self.stems.len()).map(run).max().unwrap_or(0);
        let is_telling = |length: usize| row[..length].iter().any(|word| !lexicon::is_descriptor(&word.text));
        let is_split = || unbroken > 1 && self.head == Some(stem(&format!("{}{}", row[0].text, row[1].text)));
        let is_product = || among(&row[0].text, PRODUCTS) || among(&row[0].text, COLD_PRODUCTS);
        match () {
            () if length > 0 && length == self.stems.len() => Some((length, 3)),
            () if length > 1 && is_telling(length) => Some((length, 2)),
            () if is_split() => Some((2, 2)),
            () if self.head.as_ref() == Some(&stems[0]) => (!is_product()).then_some((1, 1)),
            () if self.others.contains(&stems[0]) => {
                (!is_product() && lexicon::vessel(&row[0].text, &[]).is_none()).then_some((1, 0))
            }
            () => None,
        }
    }
}
