//! From a recipe's prose to steps, with their times, signs and order.
//!
//! `sentences` and `clauses` cut the prose into what the hands do and what goes on by itself. `phrases` finds what
//! each verb names, and `worktop` where that is now. `gather` and `signs` do to the kitchen's `vessels` what the
//! verb says. This file makes the steps, `endings` clears the heat, and `order` says what may overlap a wait.

mod clauses;
mod endings;
mod gather;
mod keeping;
mod lexicon;
mod mentions;
mod order;
mod pantry;
mod phrases;
mod sentences;
mod signs;
mod steps;
mod times;
mod vessels;
mod wording;
mod words;
mod worktop;

use clauses::{Clause, Parsed};
use lexicon::{COLLECTIVES, Class, Kind};
pub use lexicon::{is_descriptor, is_measure, is_preparation};
use pantry::Pantry;
use phrases::Phrase;
pub use steps::RESOURCES;
use steps::Step;
pub use times::duration_s;
use vessels::{Heat, Sign};
use words::{has, stem, words};
use worktop::Worktop;

use crate::{
    draft::{DraftStep, Guessed},
    recipe::Recipe,
};

const STARTING_S: f64 = 20.0;
const PREPARING_S: f64 = 60.0;
/// A cooking time of the whole that is longer than this is taken for a mistake.
const LONGEST_COOKING_S: f64 = 86_400.0;

pub fn steps(recipe: &Recipe) -> Vec<DraftStep> {
    let (pantry, sentences) = (Pantry::of(&recipe.ingredients), sentences::sentences(&recipe.paragraphs));
    let parsed: Vec<Parsed> = sentences.iter().map(|sentence| Parsed::of(sentence, &pantry.names)).collect();
    let mut builder = Builder {
        is_named: vec![false; pantry.ingredients.len()],
        worktop: Worktop::new(pantry),
        steps: Vec::new(),
        cold_at: 0,
        heading: None,
    };
    (0..parsed.len()).for_each(|at| builder.add_sentence(at, &parsed[at], &parsed[at + 1..]));
    builder.list_the_rest();
    let Builder { mut steps, mut worktop, .. } = builder;
    use_cooking_time(&mut steps, recipe.cook_s);
    endings::clear_the_heat(&mut steps, &mut worktop.vessels);
    endings::end_on_time(&mut steps);
    order::link(&mut steps);
    endings::turn_oven_off(&mut steps);
    steps.into_iter().enumerate().map(|(at, step)| step.written(at, &worktop.pantry.ingredients)).collect()
}

struct Builder<'a> {
    worktop: Worktop,
    steps: Vec<Step>,
    /// By ingredient: whether a step lists it.
    is_named: Vec<bool>,
    /// The last place among the steps at which nothing was on the heat.
    cold_at: usize,
    /// The heading that no vessel has been named after yet.
    heading: Option<&'a str>,
}

impl<'a> Builder<'a> {
    fn add_sentence(&mut self, index: usize, parsed: &'a Parsed, later: &[Parsed]) {
        let clauses = parsed.clauses(later.first().is_some_and(|next| next.meanwhile().is_some()));
        let phrases = Phrase::all(parsed, &clauses);
        self.look_ahead(parsed, &phrases, later);
        self.heading = parsed.sentence.heading.as_deref().or(self.heading);
        self.add_delay(parsed);
        let mut phrases = &phrases[..];
        for (at, clause) in clauses.iter().enumerate() {
            let own;
            (own, phrases) = phrases.split_at(clause.parts.len());
            let text = Guessed::stated(wording::text(parsed, clause, &clauses[at + 1..]));
            let step =
                Step { text, sentence: index + 1, is_meanwhile: parsed.meanwhile().is_some(), ..Step::default() };
            self.add_clause(parsed, clause, own, step);
        }
        if let Some((vessel, heading)) = self.worktop.at_hand.zip(self.heading) {
            words(heading).iter().for_each(|word| self.worktop.vessels.label(vessel, stem(&word.text)));
            self.heading = None;
        }
    }

    /// Tells the worktop what it has to know of a sentence as a whole, and of those after it.
    fn look_ahead(&mut self, parsed: &Parsed, phrases: &[Phrase], later: &[Parsed]) {
        let worktop = &mut self.worktop;
        (worktop.at_hand, worktop.is_last) = (None, later.is_empty());
        let wait = self.steps.iter().rfind(|step| step.waits.is_some() && !step.heats_oven);
        worktop.busy = wait.and_then(|wait| wait.vessel).filter(|_| parsed.meanwhile().is_some()).into_iter().collect();
        worktop.bound_for = phrases.iter().find_map(|phrase| match phrase.verb.class {
            _ if phrase.says("microwave") => None,
            Class::Bake => Some(Kind::Dish),
            Class::Simmer => Some(Kind::Pot),
            Class::Fry | Class::Cook => Some(Kind::Pan),
            _ => None,
        });
        worktop.drains_later = [parsed].into_iter().chain(later).any(|it| has(&it.row, "drain|strain"));
        worktop.pantry.is_named_later.fill(false);
        for &food in later.iter().flat_map(|it| &it.mentions).flat_map(|mention| &mention.ingredients) {
            worktop.pantry.is_named_later[food] = true;
        }
    }

    fn add_clause(&mut self, parsed: &Parsed, clause: &Clause, phrases: &[Phrase], step: Step) {
        let continues_wait = self.steps.last().is_some_and(|last| last.sentence == step.sentence);
        if !continues_wait && self.worktop.vessels.last(|it| it.heat != Heat::Off).is_none() {
            self.cold_at = self.steps.len();
        }
        let reading = self.worktop.follow(phrases, clause.waits.is_some());
        let Worktop { pantry, vessels, .. } = &self.worktop;
        let (first_named, items) = wording::items(parsed, clause, &reading.signs, pantry, &mut self.is_named);
        let heats_oven = clause.has(|class| class == Class::Preheat);
        let vessel = reading.vessel.filter(|_| !heats_oven).map(|at| &vessels[at]);
        // Food that only lies in the pan gives nothing to see, but it can be timed.
        let lies = reading.signs.is_empty() && clause.main_verb().class.heats() && vessel.is_some_and(|it| it.has_food);
        let waits = clause.waits.clone().or_else(|| lies.then(|| "there is nothing to do but watch it".into()));
        let mut foods = vessel.iter().flat_map(|it| &it.foods).filter(|&&food| !pantry.is_staple(food));
        let food = foods.next().filter(|first| foods.all(|other| other == *first));
        let timer = wording::timer(clause, food.map(|&food| &pantry.ingredients[food]));
        let step = Step {
            seconds: clause.seconds.clone(),
            timer: (clause.stated_at.is_some() || waits.is_some()).then_some(timer),
            is_stated: clause.stated_at.is_some(),
            waits,
            items,
            tools: wording::tools(parsed, clause, phrases),
            signs: reading.signs,
            heat: reading.heat,
            vessel: reading.vessel.filter(|_| !heats_oven),
            touched: reading.touched,
            has_food: vessel.is_none_or(|it| it.has_food),
            leaves_on_hob: vessel.is_some_and(|it| it.heat == Heat::Hob),
            heats_oven,
            serves: phrases.iter().any(|phrase| phrase.verb.class == Class::Serve || phrase.says("to serve")),
            is_fresh: reading.is_fresh && !heats_oven,
            is_vague: reading.is_vague,
            is_understood: vessel.is_some_and(|it| it.holds() || it.is_filled) && !reading.is_vague,
            ..step
        };
        for food in first_named.into_iter().filter(|&food| !step.signs.contains(&Sign::Cut(food))) {
            self.add_preparation(food);
        }
        let is_slight =
            step.signs.is_empty() && phrases.iter().all(|it| it.says("set aside|enjoy") && it.things.is_empty());
        match self.steps.last_mut() {
            _ if step.waits.is_some() => self.add_wait(step, |text| wording::starting(parsed, clause, text)),
            Some(last) if is_slight && last.waits.is_none() => last.text.0.extend([" ", &step.text.0]),
            _ => self.steps.push(step),
        }
    }

    /// What the hands must do to set a wait going is a step of its own, unless its sentence has one already.
    fn add_wait(&mut self, mut wait: Step, starting: impl Fn(&str) -> String) {
        let signs = std::mem::take(&mut wait.signs);
        // Food that the words do not name is put on the heat all the same.
        let is_unseen = wait.vessel.is_none() && self.steps.last().is_none_or(|last| last.heat != wait.heat);
        let heat = if is_unseen { wait.heat } else { Heat::Off };
        if !signs.is_empty() || heat != Heat::Off || wait.heats_oven {
            let only_moves = signs.iter().all(|sign| sign.sentence().is_some());
            let text = signs.last().filter(|_| only_moves).and_then(|sign| sign.sentence());
            let text = text.unwrap_or_else(|| starting(&wait.text.0));
            let is_own = |it: &&mut Step| {
                it.sentence == wait.sentence && it.waits.is_none() && it.timer.is_none() && it.heat == Heat::Off
            };
            if let Some(own) = self.steps.last_mut().filter(is_own).filter(|_| only_moves) {
                own.text = Guessed::since(format!("{} {text}", own.text.0), "the end is added, to set the wait going");
                own.signs.extend(signs);
                own.touched.extend(&wait.touched);
                own.heat = heat;
            } else {
                let Step { text, seconds, .. } = Step::implied(text, "added, to set the wait going", STARTING_S);
                let (timer, waits) = (None, None);
                let is_stated = false;
                self.steps.push(Step {
                    text,
                    seconds,
                    timer,
                    waits,
                    is_stated,
                    signs,
                    heat,
                    heats_oven: false,
                    ..wait.clone()
                });
            }
            wait.is_started = true;
        }
        self.steps.push(wait);
    }

    /// The knife work that the list of ingredients asks for, done before anything is put on the heat.
    fn add_preparation(&mut self, food: usize) {
        let ingredient = &self.worktop.pantry.ingredients[food];
        let Some(preparation) = &ingredient.preparation else { return };
        let text = format!("Prepare the {}: {preparation}.", ingredient.name);
        let is_meanwhile = self.steps.get(self.cold_at).map_or(!self.worktop.busy.is_empty(), |next| next.is_meanwhile);
        let is_added =
            |sign: &Sign| matches!(*sign, Sign::Add { food: it, .. } if self.worktop.pantry.is_same(it, food));
        let can_be_cut = !self.steps[..self.cold_at].iter().flat_map(|step| &step.signs).any(is_added);
        let step = Step {
            items: Guessed::stated(vec![wording::item(ingredient, ingredient.amount.as_ref())]),
            signs: can_be_cut.then_some(Sign::Cut(food)).into_iter().collect(),
            is_fresh: true,
            is_meanwhile,
            sentence: usize::MAX,
            ..Step::implied(text, "added, from how the ingredient is described", PREPARING_S)
        };
        self.steps.insert(self.cold_at, step);
        self.cold_at += 1;
    }

    /// The wait in `After 10 minutes, turn it`, unless the step before has told of it.
    fn add_delay(&mut self, parsed: &Parsed) {
        let last = self.steps.last_mut().filter(|last| !last.is_stated && !last.heats_oven);
        let Some((delay_s, last)) = times::delay_s(&parsed.sentence.text).zip(last) else { return };
        if last.waits.is_some() {
            (last.seconds, last.is_stated) = (Guessed::stated(delay_s), true);
            return;
        }
        let wait = Step {
            seconds: Guessed::stated(delay_s),
            timer: Some("Timer".into()),
            is_stated: true,
            waits: Some("the next step comes after this time".into()),
            heat: last.vessel.map_or(last.heat, |at| self.worktop.vessels[at].heat),
            vessel: last.vessel,
            has_food: last.has_food,
            is_started: true,
            ..Step::implied("Leave it until its time is up.".into(), "added, for the time in the next step", delay_s)
        };
        self.steps.push(wait);
    }

    /// Lists each ingredient that no step names with the step most likely to use it.
    fn list_the_rest(&mut self) {
        let pantry = &self.worktop.pantry;
        let rows: Vec<_> = self.steps.iter().map(|step| words(&step.text.0)).collect();
        for food in (0..pantry.listed).filter(|&food| !self.is_named[food]) {
            let hinted = rows.iter().position(|row| pantry.names.hints_at(food, row));
            let collective = || rows.iter().position(|row| has(row, COLLECTIVES));
            let any = || self.steps.iter().position(|step| step.vessel.is_some() && step.has_food);
            let at = hinted.or_else(collective).or_else(any).unwrap_or(0);
            let (ingredient, Some(step)) = (&pantry.ingredients[food], self.steps.get_mut(at)) else { return };
            step.items.0.push(wording::item(ingredient, ingredient.amount.as_ref()));
            step.items.1 = Some("those that no step names are listed here".into());
        }
    }
}

/// Where one wait does the cooking and has no time of its own, it gets what is left of the recipe's.
fn use_cooking_time(steps: &mut [Step], cook_s: Option<f64>) {
    let is_open = |step: &Step| step.grace_s().is_some() && !step.is_stated && !has(&words(&step.text.0), "bring");
    let takes_part =
        |step: &&Step| !is_open(step) && (step.is_stated || (step.heat != Heat::Off && step.text.1.is_none()));
    let others_s: f64 = steps.iter().filter(takes_part).map(|step| step.seconds.0).sum();
    let left_s = cook_s.filter(|cook_s| *cook_s <= LONGEST_COOKING_S).map(|cook_s| cook_s - others_s);
    let mut open: Vec<&mut Step> = steps.iter_mut().filter(|step| is_open(step)).collect();
    if let ([step], Some(left_s)) = (&mut open[..], left_s.filter(|left_s| *left_s >= 120.0)) {
        step.seconds = Guessed::since(left_s, "from the cooking time of the whole recipe");
    }
}
