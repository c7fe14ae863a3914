//! Splits a sentence where the cook's hands are freed or taken up again, and says how long each part takes.

use std::ops::Range;

use super::{
    lexicon::{self, Class, KNIFE_WORK, Verb},
    mentions::{Mention, Names},
    sentences::Sentence,
    times::{self, Stated},
    words::{Word, among, find, has, starts_with, words},
};
use crate::{draft::Guessed, recipe::Tag};

const UNKNOWN: Verb = Verb { name: "", class: Class::Handle, seconds: 30.0 };
/// What each ingredient adds to a step that is not cutting.
const MEASURING_S: f64 = 10.0;
/// Up to this much handling counts within a stated time that follows it: `add the rice and stir for 2 minutes`.
const SLIGHT_S: f64 = 90.0;
/// Nobody stands over anything for longer, unless told to do so constantly.
const LONGEST_WATCHED_S: f64 = 45.0 * 60.0;

/// A sentence, word by word.
pub struct Parsed<'a> {
    pub sentence: &'a Sentence,
    pub row: Vec<Word>,
    pub mentions: Vec<Mention>,
}

/// A part of a sentence that becomes one step.
#[derive(Debug, Clone)]
pub struct Clause {
    pub words: Range<usize>,
    pub parts: Vec<Part>,
    pub seconds: Guessed<f64>,
    /// Where in the sentence's text its time is stated, if it is.
    pub stated_at: Option<usize>,
    /// Present if it goes on by itself: the grounds for thinking so.
    pub waits: Option<String>,
}

/// A verb, and the words that go with it.
#[derive(Debug, Clone)]
pub struct Part {
    pub words: Range<usize>,
    /// The place of its word, unless no verb is known.
    pub at: Option<usize>,
    pub verb: Verb,
}

impl Clause {
    pub fn has(&self, is_it: impl Fn(Class) -> bool) -> bool {
        self.parts.iter().any(|part| is_it(part.verb.class))
    }

    /// The verb that takes the time.
    pub fn main_verb(&self) -> Verb {
        let mut verbs = self.parts.iter().map(|part| part.verb);
        verbs.clone().rfind(|verb| verb.class.lasts()).or(verbs.next_back()).unwrap_or(UNKNOWN)
    }

    fn is_lasting(&self) -> bool {
        self.stated_at.is_some() || self.waits.is_some()
    }

    fn absorb(&mut self, earlier: Self) {
        self.words.start = earlier.words.start;
        self.parts.splice(0..0, earlier.parts);
    }
}

impl<'a> Parsed<'a> {
    pub fn of(sentence: &'a Sentence, names: &Names) -> Self {
        let row = words(&sentence.text);
        let mut mentions = names.mentions(&row);
        for (span, tag) in &sentence.tags {
            let Tag::Ingredient(index, amount) = tag else { continue };
            let Some(first) = row.iter().position(|word| span.contains(&word.span.start)) else { continue };
            let words = first..first + row[first..].iter().take_while(|word| word.span.start < span.end).count();
            mentions.retain(|other| other.words.end <= words.start || other.words.start >= words.end);
            let (ingredients, has_amount) = (vec![*index], amount.is_some());
            mentions.push(Mention { words, ingredients, is_plural: false, is_tagged: true, has_amount });
        }
        mentions.sort_by_key(|mention| mention.words.start);
        Self { mentions, sentence, row }
    }

    /// The bytes of the sentence that some of its words stand for, with the punctuation that follows them.
    pub fn span(&self, words: &Range<usize>) -> Range<usize> {
        let start = if words.start == 0 { 0 } else { self.row[words.start].span.start };
        start..self.row.get(words.end).map_or(self.sentence.text.len(), |next| next.span.start)
    }

    /// Those of some words that are not about other work, as `while the rice cooks` is. Never empty.
    pub fn own(&self, words: &Range<usize>) -> Range<usize> {
        words.start.max(self.meanwhile().unwrap_or(0)).min(words.end - 1)..words.end
    }

    /// Whether a word is part of an ingredient's name.
    pub fn is_mentioned(&self, at: usize) -> bool {
        self.mentions.iter().any(|mention| mention.words.contains(&at))
    }

    /// How many words say that it is done `meanwhile`, or `while the rice cooks`.
    pub fn meanwhile(&self) -> Option<usize> {
        let row = &self.row;
        if starts_with(row, "meanwhile|in the meantime|at the same time|during this time|during that time") {
            return Some(0);
        }
        let lead = &row[..self.first_verb().unwrap_or(0)];
        let is_at_once = has(lead, "still|hot|warm|running|stirring|whisking|mixing|beating|constantly");
        let length = (1..lead.len()).find(|&at| lead[at].after_pause).unwrap_or(lead.len());
        (starts_with(lead, "while|whilst") && !is_at_once).then_some(length).or(self.sentence.is_meanwhile.then_some(0))
    }

    /// `is_left` says that the next sentence is done meanwhile, so that this one needs no watching.
    pub fn clauses(&self, is_left: bool) -> Vec<Clause> {
        let fragments = self.fragments();
        let (mut clauses, count) = (Vec::<Clause>::new(), fragments.len());
        let last_lasting = fragments.iter().rposition(|(_, at)| self.verb_of(*at, self.row.len()).class.heats());
        for (index, (words, at)) in fragments.into_iter().enumerate() {
            // `Bake for 20 minutes, and turn it after 10`
            let text = &self.sentence.text[self.span(&words)];
            if let Some(last) =
                clauses.last_mut().filter(|it| it.stated_at.is_some() && times::is_during(text, it.seconds.0))
            {
                last.words.end = words.end;
                continue;
            }
            let mut clause =
                self.clause(words, at, is_left && last_lasting.map_or(index + 1 == count, |last| last == index));
            let verb = clause.main_verb();
            // `Cook until golden, then remove, about 2 minutes`: the time is that of the cooking.
            let is_lent = |last: &Clause| {
                last.stated_at.is_none() && last.main_verb().class.heats() && last.main_verb().name != "bring"
            };
            let is_borrowed =
                clause.stated_at.is_some() && matches!(verb.class, Class::Take | Class::Handle | Class::Top);
            if let Some(last) = clauses.last_mut().filter(|last| is_borrowed && is_lent(last)) {
                let untimed = Guessed::since(verb.seconds, "no time is stated");
                (last.seconds, last.stated_at) =
                    (std::mem::replace(&mut clause.seconds, untimed), clause.stated_at.take());
                last.waits = waits(last.main_verb(), &self.row[last.words.clone()], Some(last.seconds.0), false);
                clause.waits = None;
            }
            let joins = |last: &mut Clause| match (last.is_lasting(), clause.is_lasting()) {
                (false, false) => verb.class != Class::Shape || last.main_verb().class == Class::Shape,
                (false, true) => clause.waits.is_none() && last.seconds.0 <= SLIGHT_S && !last.has(Class::heats),
                // `Refrigerate, and leave for an hour`
                (true, true) => {
                    last.stated_at.is_none()
                        && clause.stated_at.is_some()
                        && last.main_verb().name != "bring"
                        && last.main_verb().class == verb.class
                }
                (true, false) => false,
            };
            if let Some(last) = clauses.pop_if(joins) {
                clause.seconds.0 += if clause.is_lasting() { 0.0 } else { last.seconds.0 };
                clause.absorb(last);
            }
            clauses.push(clause);
        }
        clauses
    }

    fn is_verb(&self, at: usize) -> bool {
        let word = &self.row[at];
        let is_noun = self.row.get(at + 1).is_some_and(|next| among(&next.text, "of water"))
            && among(&word.text, "rest cool warm slice drizzle squeeze spoon ladle layer sprinkle juice zest top");
        let is_noun = is_noun
            || (among(&word.text, "oil butter") && !self.row[..at].iter().all(|it| lexicon::is_adverb(&it.text)));
        lexicon::verb(&word.text).is_some() && !word.in_brackets && !self.is_mentioned(at) && !is_noun
    }

    /// Past any `In a large bowl` or `Once it boils,`.
    fn first_verb(&self) -> Option<usize> {
        let row = &self.row;
        let is_conditional = starts_with(row, "once|when|while|whilst|after|as|if|before|to");
        let from = (1..row.len()).find(|&at| is_conditional && row[at].after_pause).unwrap_or(0);
        let follows_noun_cue = |at: usize| {
            at > 0
                && !row[at].after_pause
                && among(&row[at - 1].text, "a an the to of from over on medium high low is are not don't")
        };
        (from..row.len()).find(|&at| self.is_verb(at) && !follows_noun_cue(at))
    }

    /// The words from each verb to the next, and the place of that verb.
    fn fragments(&self) -> Vec<(Range<usize>, Option<usize>)> {
        let (row, first) = (&self.row, self.first_verb());
        let mut fragments = vec![(0..row.len(), first)];
        for at in (first.map_or(row.len(), |first| first + 1)..row.len()).filter(|&at| self.is_verb(at)) {
            let Some((last, Some(verb))) = fragments.last_mut() else { break };
            let mut start = at;
            while start > *verb + 1 && !row[start].after_pause && lexicon::is_adverb(&row[start - 1].text) {
                start -= 1;
            }
            let is_joined = start > *verb + 1 && row[start - 1].text == "and";
            let is_alternative = row[start - 1].text == "or";
            if (is_joined || row[start].after_pause || has(&row[start..at], "then")) && !is_alternative {
                last.end = start;
                fragments.push((start..row.len(), Some(at)));
            }
        }
        fragments
    }

    /// What the verb at a place means, given the words up to `end`.
    fn verb_of(&self, at: Option<usize>, end: usize) -> Verb {
        let Some(at) = at else { return UNKNOWN };
        let (verb, rest) = (lexicon::verb(&self.row[at].text).unwrap_or(UNKNOWN), &self.row[at + 1..end]);
        let named = |name: &str| lexicon::verb(name).unwrap_or(UNKNOWN);
        let heats_oven = find_oven(rest).is_some_and(|oven| oven <= 2 && !has(&rest[..oven], "in|into|to"))
            && !has(rest, "off|down|up");
        let to_boil = has(rest, "to a|to the|to boil|to boiling|to simmer") && has(rest, "boil|boiling|simmer");
        match verb.name {
            "stir" if starts_with(rest, "fry") => named("fry"),
            _ if !verb.class.lasts() && has(rest, "thickens|thickened|bubbles|boils") => {
                Verb { seconds: 180.0, ..verb }
            }
            "heat" | "set" | "turn" | "warm" if heats_oven => named("preheat"),
            "preheat"
                if rest.iter().any(|word| lexicon::vessel(&word.text, &[]).is_some()) && find_oven(rest).is_none() =>
            {
                named("heat")
            }
            "bring" | "get" | "heat" | "return" if to_boil => Verb {
                name: "bring",
                class: Class::Simmer,
                seconds: if has(&self.row[..end], "water") { 480.0 } else { 240.0 },
            },
            _ if verb.class.heats() && has(rest, "if needed|if necessary|longer") => Verb { seconds: 60.0, ..verb },
            "take" | "remove" if self.is_taken_out_ahead(at..end) => Verb { name: "stand", ..named("rest") },
            "boil" if has(rest, "float|floats|floating") => Verb { seconds: 180.0, ..verb },
            "cook" | "prepare" | "make" if has(rest, "package|packet|pack|box|al dente") => {
                Verb { name: "cook", ..named("simmer") }
            }
            "cook" if has(rest, "tender|absorbed|covered") => Verb { seconds: 600.0, ..verb },
            "start" if self.mentions.iter().any(|mention| (at + 1..=at + 2).contains(&mention.words.start)) => {
                named("boil")
            }
            _ => verb,
        }
    }

    /// `Take the dough out of the fridge 2 hours before baking`
    fn is_taken_out_ahead(&self, words: Range<usize>) -> bool {
        let row = &self.row[words.clone()];
        has(row, "before")
            && has(row, "out|fridge|refrigerator|freezer")
            && !has(row, "oven|heat|end|done")
            && times::duration_s(&self.sentence.text[self.span(&words)]).is_some()
    }

    fn clause(&self, words: Range<usize>, at: Option<usize>, is_left: bool) -> Clause {
        let own = self.own(&words);
        let (row, span) = (&self.row[own.clone()], self.span(&own));
        let mut verb = self.verb_of(at, words.end);
        let implied = implied(&self.row[at.map_or(own.start, |at| at + 1)..words.end]).filter(|_| !verb.class.lasts());
        // `Serve at once, or chill for an hour`
        let is_other_way =
            |at: &usize| row[*at].text == "or" && row.get(at + 1).is_some_and(|it| lexicon::verb(&it.text).is_some());
        let other_way = (0..row.len()).find(is_other_way).filter(|_| !verb.class.lasts());
        let text = &self.sentence.text[span.start..other_way.map_or(span.end, |at| row[at].span.start)];
        let stated = times::stated(text, verb.class.lasts() || verb.class == Class::Let || implied.is_some());
        let is_of_leftovers = has(&self.row, "leftover|leftovers") && !verb.class.heats();
        let stated = stated.filter(|_| !is_of_leftovers && verb.class != Class::Serve);
        let takes_time = stated.is_some() && !matches!(verb.class, Class::Mix | Class::Cut);
        let is_until = has(row, "until")
            && matches!(verb.class, Class::Add | Class::Top)
            && implied.is_some_and(|it| it.class != Class::Cook);
        if let Some(implied) = implied.filter(|_| takes_time || is_until || verb.class == Class::Let) {
            verb = implied;
        }
        let count = self.mentions.iter().filter(|mention| own.contains(&mention.words.start)).count() as f64;
        let seconds = match (&stated, verb.class) {
            (Some(Stated { seconds, doubt, .. }), _) => Guessed(*seconds, doubt.map(str::to_owned)),
            (None, class) => Guessed::since(
                match class {
                    Class::Cut if among(verb.name, KNIFE_WORK) => verb.seconds * count.max(1.0),
                    Class::Add | Class::Mix | Class::Top => verb.seconds + MEASURING_S * count,
                    Class::Rest if verb.seconds == 0.0 => UNKNOWN.seconds,
                    _ => verb.seconds,
                },
                "no time is stated",
            ),
        };
        let waits = waits(verb, row, stated.as_ref().map(|stated| stated.seconds), is_left);
        let parts = vec![Part { words: words.clone(), at, verb }];
        Clause { words, parts, seconds, stated_at: stated.map(|stated| span.start + stated.at), waits }
    }
}

/// The oven itself, and not a Dutch one or an oven-proof dish.
pub fn find_oven(row: &[Word]) -> Option<usize> {
    let is_other = |at: usize| {
        (at > 0 && row[at - 1].text == "dutch") || starts_with(&row[at + 1..], "proof|safe|rack|mitts|gloves|pan")
    };
    (0..row.len()).find(|&at| among(&row[at].text, "oven broiler") && !is_other(at))
}

/// What goes on in `let it cool`, `continue simmering` or `put it in the fridge`.
fn implied(row: &[Word]) -> Option<Verb> {
    let row = &row[..find(row, "until|before").unwrap_or(row.len())];
    let is_noun = |at: usize| {
        (at > 0 && among(&row[at - 1].text, "the a from medium high low") && !among(&row[at].text, "simmer boil"))
            || row.get(at + 1).is_some_and(|next| {
                among(&next.text, "water rack paper place") || lexicon::vessel(&next.text, &[]).is_some()
            })
    };
    let goes_on = |verb: &Verb| verb.class.lasts() && !among(verb.name, "heat warm preheat brown soften");
    let named =
        (0..row.len()).filter(|&at| !is_noun(at)).find_map(|at| lexicon::inflected(&row[at].text).filter(goes_on));
    let is_taken_out = has(row, "from|out of|off");
    named.or_else(|| match () {
        () if is_taken_out => None,
        () if find_oven(row).is_some() => lexicon::verb("bake"),
        () if has(row, "fridge|refrigerator|freezer") => lexicon::verb("chill"),
        () => None,
    })
}

/// Why the cook is free while it goes on, if they are.
fn waits(verb: Verb, row: &[Word], stated_s: Option<f64>, is_left: bool) -> Option<String> {
    let is_seldom = has(row, "occasionally|every|once|twice|halfway|time to time|now and|without|as needed");
    let is_constant = has(row, "constantly|continuously|continually|all the time");
    let is_watched = is_constant
        || has(row, "frequently|often|each side|per side|both sides|batches")
        || (has(row, "stirring|whisking|turning|tossing") && !is_seldom);
    let seconds = stated_s.unwrap_or(verb.seconds);
    let from_s = match verb.class {
        _ if stated_s.is_none() && (!verb.class.lasts() || seconds == 0.0) => return None,
        Class::Rest | Class::Preheat | Class::Let if !is_watched => 0.0,
        Class::Bake => 120.0,
        _ if is_constant => return None,
        _ if is_left && verb.class.heats() && seconds >= 180.0 => {
            return Some("the next step is done meanwhile".into());
        }
        _ if is_watched => LONGEST_WATCHED_S,
        Class::Mix | Class::Cut => LONGEST_WATCHED_S,
        Class::Simmer => 240.0,
        Class::Cook => 300.0,
        Class::Fry => 900.0,
        _ => 600.0,
    };
    let what = match verb.name {
        "bring" => "coming to the boil".into(),
        name if verb.class.lasts() => format!("`{name}`"),
        _ => "so long a time".into(),
    };
    (seconds >= from_s).then(|| format!("{what} leaves the cook free"))
}
