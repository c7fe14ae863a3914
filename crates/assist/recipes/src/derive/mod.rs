//! From a recipe's prose to steps, with their times and dependencies.
//!
//! `sentences` and `clauses` cut the prose into what the hands do and what goes on by itself. `references` finds what
//! each clause names, and `strands` which earlier work it continues. This file makes the steps, and `graph` orders
//! them.

mod clauses;
mod graph;
mod lexicon;
mod mentions;
mod references;
mod sentences;
mod strands;
mod times;
mod wording;
mod words;

use clauses::{Clause, Parsed};
use graph::{Graph, Node};
use lexicon::{COLLECTIVES, Class};
pub use lexicon::{is_descriptor, is_measure, is_preparation};
use mentions::Names;
use references::References;
use strands::{CONTINUES, Context, Heat, Strand};
pub use times::duration_s;
use words::{has, stem, words};

use crate::{
    draft::{DraftStep, Guessed},
    recipe::Recipe,
};

/// Unless the recipe says `meanwhile`, nothing else is cooked during a longer wait than the first, or prepared during
/// a longer one than the second: it would be cold or stale by the end.
const LONG_FOR_COOKING_S: f64 = 45.0 * 60.0;
const LONG_FOR_PREPARING_S: f64 = 3.0 * 3600.0;
const STARTING_S: f64 = 20.0;
const PREPARING_S: f64 = 60.0;
/// A cooking time of the whole that is longer than this is taken for a mistake.
const LONGEST_COOKING_S: f64 = 86_400.0;

pub fn steps(recipe: &Recipe) -> Vec<DraftStep> {
    let (names, sentences) = (Names::of(&recipe.ingredients), sentences::sentences(&recipe.paragraphs));
    let parsed: Vec<Parsed> = sentences.iter().map(|sentence| Parsed::of(sentence, &names)).collect();
    let mut builder = Builder {
        recipe,
        graph: Graph::default(),
        strands: Vec::new(),
        oven: None,
        first: None,
        is_named: vec![false; recipe.ingredients.len()],
    };
    for (index, sentence) in parsed.iter().enumerate() {
        let next = parsed.get(index + 1);
        builder.add_sentence(
            sentence,
            &sentence.clauses(next.is_some_and(|it| it.meanwhile().is_some())),
            next.is_none(),
        );
    }
    builder.list_the_rest(&names);
    builder.use_cooking_time();
    builder.graph.end_waits();
    builder.graph.into_steps()
}

struct Builder<'a> {
    recipe: &'a Recipe,
    graph: Graph,
    /// The one last worked on is last.
    strands: Vec<Strand>,
    /// The wait for the oven to heat.
    oven: Option<usize>,
    /// Washing hands or gathering the ingredients, which everything comes after.
    first: Option<usize>,
    /// By ingredient.
    is_named: Vec<bool>,
}

impl Builder<'_> {
    fn add_sentence(&mut self, parsed: &Parsed, clauses: &[Clause], is_last: bool) {
        let mut continues_sentence = false;
        for (index, clause) in clauses.iter().enumerate() {
            let later = &clauses[index + 1..];
            let mut references = References::of(parsed, clause);
            let lender = later.iter().find(|later| !wording::is_bare(parsed, later));
            if let Some(lender) = lender.filter(|_| wording::is_bare(parsed, clause)) {
                references.borrow(References::of(parsed, lender));
            }
            let preheats = clause.has(|class| class == Class::Preheat);
            let context = Context {
                clause,
                row: &parsed.row[clause.words.clone()],
                references: &references,
                is_meanwhile: parsed.meanwhile().is_some(),
                continues_sentence: continues_sentence && !preheats,
                is_last: is_last && later.is_empty(),
            };
            self.add_clause(parsed, &context, wording::text(parsed, clause, later));
            continues_sentence = !preheats;
        }
    }

    fn add_clause(&mut self, parsed: &Parsed, context: &Context, text: String) {
        let Context { clause, references, .. } = *context;
        let (mut node, mut strand, mut taken_in) = self.join(context);
        let heat_before = strand.heat;
        strand.apply(context);
        let (first_named, [items, tools]) =
            wording::lists((parsed, clause, references), &self.recipe.ingredients, &mut self.is_named);
        let preheats = clause.has(|class| class == Class::Preheat);
        if node.previous.is_none() || !context.is_meanwhile && strand.heat != Heat::Off && heat_before == Heat::Off {
            node.follows = self.not_before(strand.heat != Heat::Off || preheats, context.is_meanwhile);
        }
        for &index in first_named.iter().filter(|_| !clause.has(|class| class == Class::Cut)) {
            taken_in.extend(self.add_preparation(index, context.is_meanwhile).map(|step| (step, false)));
        }
        node.needs = taken_in.iter().map(|(step, _)| *step).collect();
        let enters_oven = strand.heat == Heat::Oven && heat_before != Heat::Oven;
        node.needs.extend(self.oven.filter(|_| enters_oven || references.serves));
        (node.heat, node.has_food) = (strand.heat, strand.has_food);
        node.foods = strand.foods.iter().map(|&food| self.recipe.ingredients[food].name.clone()).collect();
        node.foods.dedup();
        self.add_delay(parsed, context, &mut node, heat_before);
        (node.items, node.tools) = (items, tools);
        let changes = node.heat != Heat::Off && (node.heat != heat_before || !first_named.is_empty());
        let starts = clause.waits.is_some() && (changes || !self.is_going(&node));
        let entry = starts.then(|| self.add_starter(&mut node, wording::starting(parsed, clause, &text)));
        let food = strand
            .foods
            .first()
            .filter(|_| strand.foods.iter().all(|food| *food == strand.foods[0]) && !references.names_ingredients);
        let food = references.foods.first().filter(|_| references.foods.len() == 1).or(food);
        let timer = wording::timer(clause, food.map(|&food| &self.recipe.ingredients[food]));
        strand.last = self.graph.push(Node {
            text: Guessed::stated(text),
            seconds: clause.seconds.clone(),
            timer: (clause.stated_at.is_some() || clause.waits.is_some()).then_some(timer),
            is_stated: clause.stated_at.is_some(),
            waits: clause.waits.clone(),
            ..node
        });
        for (ready, is_slow) in taken_in {
            self.graph.have_ready(ready, entry.unwrap_or(strand.last), is_slow);
        }
        let heading = parsed.sentence.heading.iter().flat_map(|heading| words(heading));
        strand.labels.extend(heading.map(|word| stem(&word.text)));
        if preheats && strand.foods.is_empty() {
            self.oven = Some(strand.last);
        } else if self.strands.is_empty()
            && (has(context.row, "gather") || (has(context.row, "hands") && has(context.row, "wash")))
        {
            self.first = Some(strand.last);
        } else {
            self.strands.push(strand);
        }
    }

    /// A wait begins the moment that it can, so one step of the cook's hands must be all that it needs.
    fn is_going(&self, wait: &Node) -> bool {
        let is_by_hand = |previous: usize| self.graph.nodes[previous].waits.is_none();
        wait.previous.is_some_and(is_by_hand) && wait.needs.is_empty() && wait.follows.is_none()
    }

    /// Adds such a step, which takes over what the wait needed.
    fn add_starter(&mut self, wait: &mut Node, text: String) -> usize {
        let cooking = wait.previous.filter(|&it| self.graph.nodes[it].can_overcook() && wait.heat == Heat::Off);
        let Node { text, seconds, .. } = match cooking {
            Some(cooking) => Node::taking_off(cooking, &self.graph.nodes[cooking]),
            None => Node::implied(text, "added, to set the wait going", STARTING_S),
        };
        let starter = self.graph.push(Node { text, seconds, ..wait.clone() });
        (wait.previous, wait.needs, wait.follows, wait.grounds) = (Some(starter), Vec::new(), None, CONTINUES);
        starter
    }

    /// Takes out the strands that a clause joins. Gives the start of its step, those strands as one, and the last
    /// step of each but its own, with whether that was slow in the making.
    fn join(&mut self, context: &Context) -> (Node, Strand, Vec<(usize, bool)>) {
        let mut choice = strands::choose(&self.strands, context);
        choice.strands.sort_unstable();
        choice.strands.dedup();
        let mut joined: Vec<Strand> = choice.strands.iter().rev().map(|&at| self.strands.remove(at)).collect();
        // Its own is the one on the hob, if any is.
        let own = joined.iter().position(|strand| strand.heat == Heat::Hob).unwrap_or(0);
        let own = (own < joined.len()).then(|| joined.remove(own));
        let node = Node { previous: own.as_ref().map(|own| own.last), grounds: choice.grounds, ..Node::default() };
        let taken_in = joined.iter().map(|other| (other.last, other.is_cooked || other.has_waited)).collect();
        let mut strand = own.unwrap_or_default();
        joined.into_iter().for_each(|other| strand.merge(other));
        (node, strand, taken_in)
    }

    /// The step before which new work should not begin. Cooking may fill the last wait, and preparing any.
    fn not_before(&self, cooks: bool, is_meanwhile: bool) -> Option<usize> {
        let nodes = &self.graph.nodes;
        let waits = || (0..nodes.len()).rev().filter(|&at| nodes[at].waits.is_some() && Some(at) != self.oven);
        let long_s = if cooks { LONG_FOR_COOKING_S } else { LONG_FOR_PREPARING_S };
        let long = waits().skip(usize::from(is_meanwhile)).find(|&at| nodes[at].seconds.0 > long_s);
        let filled = waits().next().and_then(|wait| nodes[wait].previous);
        let cooking = filled.or_else(|| nodes.iter().rposition(|node| node.heat == Heat::Hob)).filter(|_| cooks);
        long.max(cooking).max(self.first)
    }

    /// The knife work that the list of ingredients asks for.
    fn add_preparation(&mut self, index: usize, is_meanwhile: bool) -> Option<usize> {
        let ingredient = &self.recipe.ingredients[index];
        let text = format!("Prepare the {}: {}.", ingredient.name, ingredient.preparation.as_ref()?);
        Some(self.graph.push(Node {
            items: Guessed::stated(vec![wording::item(ingredient, ingredient.amount.as_ref())]),
            follows: self.not_before(false, is_meanwhile),
            grounds: "it needs only its ingredient",
            ..Node::implied(text, "added, from how the ingredient is described", PREPARING_S)
        }))
    }

    /// The wait in `After 10 minutes, turn it`, unless the step before has told of it.
    fn add_delay(&mut self, parsed: &Parsed, context: &Context, node: &mut Node, heat: Heat) {
        let delay_s = times::delay_s(&parsed.sentence.text).filter(|_| context.clause.words.start == 0);
        let (Some(delay_s), Some(previous)) = (delay_s, node.previous) else { return };
        let before = &mut self.graph.nodes[previous];
        if before.is_stated {
            return;
        }
        if before.waits.is_some() {
            (before.seconds, before.is_stated) = (Guessed::stated(delay_s), true);
            return;
        }
        node.previous = Some(self.graph.push(Node {
            seconds: Guessed::stated(delay_s),
            timer: Some("Timer".into()),
            is_stated: true,
            waits: Some("the next step comes after this time".into()),
            previous: Some(previous),
            heat,
            has_food: true,
            ..Node::implied("Leave it until its time is up.".into(), "added, for the time in the next step", delay_s)
        }));
    }

    /// Gives each ingredient that no step names to the step most likely to use it.
    fn list_the_rest(&mut self, names: &Names) {
        let rows: Vec<_> = self.graph.nodes.iter().map(|node| words(&node.text.0)).collect();
        for index in (0..self.is_named.len()).filter(|&index| !self.is_named[index]) {
            let hinted = rows.iter().position(|row| names.hints_at(index, row));
            let collective = || rows.iter().position(|row| has(row, COLLECTIVES));
            let any = || self.graph.nodes.iter().position(|node| node.has_food);
            let step = hinted.or_else(collective).or_else(any).unwrap_or(0);
            let (ingredient, Some(node)) = (&self.recipe.ingredients[index], self.graph.nodes.get_mut(step)) else {
                return;
            };
            node.items.0.push(wording::item(ingredient, ingredient.amount.as_ref()));
            node.items.1 = Some("those that no step names are listed here".into());
        }
    }

    /// Where one wait does the cooking and has no time of its own, it gets what is left of the recipe's.
    fn use_cooking_time(&mut self) {
        let nodes = &mut self.graph.nodes;
        let is_open = |node: &Node| node.can_overcook() && !node.is_stated && !has(&words(&node.text.0), "bring");
        let others_s: f64 =
            nodes.iter().filter(|node| node.heat != Heat::Off && node.is_stated).map(|node| node.seconds.0).sum();
        let left_s = self.recipe.cook_s.filter(|cook_s| *cook_s <= LONGEST_COOKING_S).map(|cook_s| cook_s - others_s);
        let mut open: Vec<&mut Node> = nodes.iter_mut().filter(|node| is_open(node)).collect();
        if let ([node], Some(left_s)) = (&mut open[..], left_s.filter(|left_s| *left_s >= 120.0)) {
            node.seconds = Guessed::since(left_s, "from the cooking time of the whole recipe");
        }
    }
}
