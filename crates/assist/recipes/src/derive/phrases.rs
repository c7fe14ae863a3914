//! What one verb of a sentence acts on, and where that goes, as far as the words alone tell.

use super::{
    clauses::{Clause, Parsed, Part},
    lexicon::{self, COLD_PRODUCTS, Class, GROUPS, Kind, PARTS, PRODUCTS, SETTING, TOOLS, Verb},
    mentions::Mention,
    words::{Word, among, find, has, starts_with, stem},
};

/// An adjective or two may stand between an article and its noun: `a large heavy-bottomed frying pan`.
const LONGEST_NOUN_PHRASE: usize = 7;
const TOWARDS: &str = "in into on onto to over between among through around inside across atop";
const OTHER_PREPOSITIONS: &str = "with w of from and or for until by at under";
/// What comes after one of these is not acted on.
const ENDS: &str =
    "until|till|before|so|if|while|when|as it|as they|as the|without|except|but|leaving|reserving|to make|to form";
/// After these, `in` is no place: `stir in the flour`.
const TAKE_IN: &str = "stir mix whisk beat fold blend pour tip add sift sieve crack throw sprinkle drop rub cut knead \
    grate toss spoon ladle crumble squeeze work";
const IN_PIECES: &str = "in half|in halves|in two|in quarters|in thirds|in pieces|in squares|in strips|in wedges";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Object,
    With,
    Target,
    Source,
}

#[derive(Debug, Clone)]
pub enum Thing {
    /// An ingredient. `is_more` says that it is a further amount: `the remaining milk`.
    Food { mention: Mention, is_more: bool },
    /// What earlier steps made, perhaps named after something in it: `the egg mixture`.
    Made { noun: String, of: Vec<usize> },
    /// Several ingredients, by the place of their word: `the spices`.
    Group(usize),
}

#[derive(Debug, Clone)]
pub struct NamedVessel {
    pub kind: Kind,
    pub noun: String,
    pub size: Option<String>,
    /// True for `a pan` or `another pan`, false for `the pan`, and absent for `pan`.
    pub is_new: Option<bool>,
    /// Whether the verb acts on the vessel itself: `put the pan on the heat`.
    pub is_object: bool,
}

#[derive(Clone)]
pub struct Phrase<'a> {
    pub verb: Verb,
    /// Its own words.
    pub row: &'a [Word],
    /// Those after the verb.
    pub rest: &'a [Word],
    pub sentence: &'a [Word],
    pub things: Vec<(Role, Thing)>,
    /// The ingredients that are named after `except`.
    pub excepted: Vec<usize>,
    pub vessel: Option<NamedVessel>,
    /// The vessel that something is taken from.
    pub source: Option<NamedVessel>,
    pub tools: Vec<String>,
    /// `Pour into the tin`, or `pour it in`: it acts on what was last worked on.
    pub lacks_object: bool,
    /// `Stir in the flour`
    pub goes_in: bool,
    /// Whether it speaks of `the` something that is not known.
    pub has_unknown: bool,
}

impl<'a> Phrase<'a> {
    /// Those of a sentence. A bare verb shares the object of the next: `Peel and boil the potatoes`.
    pub fn all(parsed: &'a Parsed, clauses: &[Clause]) -> Vec<Self> {
        let mut phrases: Vec<Self> = clauses.iter().flat_map(|it| &it.parts).map(|it| Self::of(parsed, it)).collect();
        for at in (1..phrases.len()).rev() {
            let next = &phrases[at];
            let lends = !next.goes_in && !matches!(next.verb.class, Class::Add | Class::Top | Class::Serve);
            let objects: Vec<_> = next.things.iter().filter(|(role, _)| *role == Role::Object).cloned().collect();
            let vessel = next.vessel.clone().filter(|_| objects.is_empty() && !next.lacks_object);
            let bare = &mut phrases[at - 1];
            if lends && (!objects.is_empty() || vessel.is_some()) && bare.rest.iter().all(|word| word.text == "and") {
                (bare.things, bare.lacks_object) = (objects, false);
                bare.vessel = bare.vessel.take().or(vessel);
                // An amount is taken from the store once, for the first of the verbs.
                for (_, thing) in &mut phrases[at].things {
                    if let Thing::Food { mention, is_more } = thing {
                        (mention.has_amount, *is_more) = (false, false);
                    }
                }
            }
        }
        phrases
    }

    fn of(parsed: &'a Parsed, part: &Part) -> Self {
        let (row, own) = (&parsed.row, parsed.own(&part.words));
        let after_verb = part.at.map_or(own.start, |at| at + 1).clamp(own.start, own.end);
        let rest = &row[after_verb..own.end];
        let is_end = |at: &usize| !row[*at].in_brackets && starts_with(&row[*at..], ENDS) && !parsed.is_mentioned(*at);
        let end = (after_verb..own.end).find(is_end).unwrap_or(own.end);
        let is_filler = |word: &&Word| lexicon::is_adverb(&word.text) || among(&word.text, FILLERS);
        let first = row[after_verb..end].iter().find(|word| !word.in_brackets && !is_filler(word));
        let goes_in =
            first.is_some_and(|it| it.text == "in") && among(part.verb.name, TAKE_IN) && !has(rest, IN_PIECES);
        let mut phrase = Self {
            verb: part.verb,
            row: &row[own.clone()],
            rest,
            sentence: row,
            things: Vec::new(),
            excepted: Vec::new(),
            vessel: None,
            source: None,
            tools: Vec::new(),
            lacks_object: first.is_none_or(|it| it.after_pause || is_preposition(it) || it.text == "about"),
            goes_in,
            has_unknown: (after_verb..end).any(|at| opens_unknown(parsed, at, end)),
        };
        // Before the verb only a place counts: `To the flour, add`, but not `Once the rice is done, add`.
        let mut role = starts_with(phrase.row, "in|into|to the|on").then_some(Role::Target);
        let particle = (after_verb..end).find(|&at| goes_in && row[at].text == "in");
        for at in own.start..end {
            role = match row[at].text.as_str() {
                _ if at + 1 == after_verb || Some(at) == particle => Some(Role::Object),
                _ if parsed.is_mentioned(at) || row[at].in_brackets => {
                    role.or(Some(Role::Object).filter(|_| at >= after_verb))
                }
                "in" if at < after_verb => Some(Role::Target),
                _ if at < after_verb => role,
                "with" | "w" | "under" => Some(Role::With),
                "from" | "off" => Some(Role::Source),
                "of" if at > 0 && row[at - 1].text == "out" => Some(Role::Source),
                word if among(word, TOWARDS) && !starts_with(&row[at + 1..], "taste") => Some(Role::Target),
                _ => role.or(Some(Role::Object)),
            };
            if let Some(role) = role.filter(|_| Some(at) != part.at) {
                phrase.read_noun(parsed, at, role);
            }
        }
        // `Put all but the eggs in a bowl`
        if row.get(end).is_some_and(|word| among(&word.text, "except but")) {
            (end..own.end)
                .filter(|&at| is_ware(row, at) && !parsed.is_mentioned(at))
                .for_each(|at| phrase.read_noun(parsed, at, Role::Target));
        }
        phrase.lacks_object &= !(goes_in && phrase.things.iter().any(|(role, _)| *role == Role::Object));
        if let Some(from) = find(rest, "except|but|apart from|other than|excluding") {
            let excepted = parsed.mentions.iter().filter(|it| (after_verb + from..own.end).contains(&it.words.start));
            phrase.excepted = excepted.flat_map(|mention| mention.ingredients.clone()).collect();
        }
        phrase
    }

    pub fn says(&self, phrases: &str) -> bool {
        has(self.row, phrases)
    }

    pub fn is(&self, verbs: &str) -> bool {
        among(self.verb.name, verbs)
    }

    fn read_noun(&mut self, parsed: &Parsed, at: usize, role: Role) {
        let (row, word) = (&parsed.row, parsed.row[at].text.as_str());
        let before = noun_phrase(&row[..at]);
        let previous = before.last().map_or("", |word| &word.text);
        let is_alternative = row[at.saturating_sub(2)..at].iter().any(|word| word.text == "or") && !row[at].after_pause;
        if let Some(mention) = parsed.mentions.iter().find(|mention| mention.words.start == at) {
            let next =
                row.get(mention.words.end).filter(|next| !next.after_pause && !parsed.is_mentioned(mention.words.end));
            let qualifies = next.is_some_and(|next| is_product(&next.text) || is_ware(row, mention.words.end));
            let bracket = &row[row[..at].iter().rposition(|it| !it.in_brackets).map_or(0, |it| it + 1)..at];
            let is_aside = row[at].in_brackets && (!mention.is_tagged || has(bracket, "or"));
            // `The pasta water` and `olive oil spray` are one thing each.
            let is_second_word =
                among(word, "water spray") && !row[at].after_pause && at > 0 && parsed.is_mentioned(at - 1);
            let is_passed = is_aside || is_second_word || (is_alternative && !self.things.is_empty());
            if !qualifies && !is_passed {
                let near = &row[at.saturating_sub(4)..at];
                let near = &near[near
                    .iter()
                    .rposition(|it| it.after_pause || (is_preposition(it) && it.text != "of"))
                    .unwrap_or(0)..];
                let is_measured = near.iter().any(|it| it.text.starts_with(char::is_numeric));
                let is_more = !row[at].after_pause
                    && (is_measured || has(near, "remaining|rest of|more|extra|additional|another"));
                self.things.push((role, Thing::Food { mention: mention.clone(), is_more }));
            }
        } else if parsed.is_mentioned(at) || row[at].in_brackets {
        } else if let Some(kind) = lexicon::vessel(word, before) {
            let is_of_water = starts_with(&row[at + 1..], "of") && has(&row[at..], "water");
            let kind = if kind == Kind::Pan && is_of_water { Kind::Pot } else { kind };
            let is_kind = among(previous, "baking roasting dutch food frying");
            self.tools.push(if is_kind { format!("{previous} {word}") } else { word.into() });
            let is_other = has(before, "another|separate|second|different|clean");
            let is_new = match () {
                () if has(before, "same|prepared") => Some(false),
                () if is_other || starts_with(before, "a|an|two|2") => Some(true),
                () => starts_with(before, "the|your").then_some(false),
            };
            let size = before.iter().find(|it| among(&it.text, "small medium large big")).map(|it| it.text.clone());
            let slot = if role == Role::Source { &mut self.source } else { &mut self.vessel };
            // `With a mixer` names a tool.
            if role != Role::With {
                slot.get_or_insert(NamedVessel {
                    kind,
                    noun: stem(word),
                    size,
                    is_new,
                    is_object: role == Role::Object,
                });
            }
        } else if among(word, TOOLS) && has(before, "a|the|with") {
            self.tools.push(word.into());
        } else if among(word, GROUPS) {
            self.things.push((role, Thing::Group(at)));
        } else if is_product(word) || (word == "mix" && previous == "the") {
            let is_named_on = row.get(at + 1).is_some_and(|next| {
                !next.after_pause && (is_product(&next.text) || next.text == "ingredients" || is_ware(row, at + 1))
            });
            let of = parsed.mentions.iter().find(|mention| mention.words.end == at && !row[at].after_pause);
            if !is_named_on && !starts_with(before, "a|an") {
                let of = of.map(|mention| mention.ingredients.clone()).unwrap_or_default();
                self.things.push((role, Thing::Made { noun: stem(word), of }));
            }
        }
    }
}

/// What may stand between a verb and its object, or in place of one.
const FILLERS: &str = "it them this these both together well back again up down out all aside covered uncovered";

fn is_preposition(word: &Word) -> bool {
    among(&word.text, TOWARDS) || among(&word.text, OTHER_PREPOSITIONS)
}

/// The words before a noun, from their article or preposition on.
fn noun_phrase(before: &[Word]) -> &[Word] {
    let near = &before[before.len().saturating_sub(LONGEST_NOUN_PHRASE)..];
    let start = near.iter().rposition(|word| among(&word.text, "a an the your another in into on onto to from with"));
    &near[start.or_else(|| near.iter().position(|word| word.text == "two")).unwrap_or(0)..]
}

fn is_product(word: &str) -> bool {
    among(word, PRODUCTS) || among(word, COLD_PRODUCTS)
}

fn is_ware(row: &[Word], at: usize) -> bool {
    lexicon::vessel(&row[at].text, &[]).is_some() || among(&row[at].text, TOOLS)
}

fn opens_unknown(parsed: &Parsed, at: usize, end: usize) -> bool {
    let row = &parsed.row;
    let is_known = |at: usize| {
        let lists = [SETTING, PARTS, GROUPS];
        let word = &row[at].text;
        parsed.is_mentioned(at) || is_ware(row, at) || is_product(word) || lists.iter().any(|list| among(word, list))
    };
    let phrase = (at + 1..end).take(LONGEST_NOUN_PHRASE);
    row[at].text == "the"
        && !row[at].in_brackets
        && !phrase.take_while(|&at| row[at].text == "of" || !is_preposition(&row[at])).any(is_known)
}
