//! A block: its conditions, their orders, and the trials of each condition's turn.

use std::{collections::BTreeMap, ops::RangeInclusive, sync::Arc};

use sightline_files::{Library, Problem, Problems, Source, Spanned, suggest};
use sightline_language::Language;
use sightline_tick::{Declared, Settings};

use crate::{
    Factor, Questionnaire,
    factor::{self, Cell, MAX_CELLS, spell},
    file::{self, StudyFile},
    keys::{check_names, one_of, words},
    list::{self, Item, Origin},
    order, questionnaire,
    study::{MAX_GROUPS, MAX_TRIALS},
};

/// The first is the default.
pub(crate) const TRIAL_ORDERS: [&str; 2] = ["fixed", "shuffle"];
const MAX_WAIT_S: f64 = 3600.0;

/// One trial as planned: a row of a block's trial list under one condition, with its counterbalanced settings.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Run {
    /// Tells it from the study's other runs, such as `meal/adaptive/menu=menu-fish`.
    pub label: String,
    /// The block's name.
    pub block: String,
    /// Its levels joined by `+`, those between participants first; empty if nothing varies.
    pub condition: String,
    /// The level of each factor.
    pub levels: BTreeMap<String, String>,
    /// Its row of the trial list, from 1; 0 without a list.
    pub item: u32,
    /// The heading that the participant sees.
    pub title: String,
    /// What the participant reads before the condition's turn.
    pub instructions: Arc<str>,
    /// Whether its whole block is practice.
    pub practice: bool,
    /// Whether later trials start from what the task learned in this one.
    pub remember: bool,
    /// Within a turn it starts by itself after this long.
    pub auto_start_s: Option<f64>,
    /// Whether the eye tracker is checked before its turn.
    pub validates_gaze: bool,
    /// For the task.
    pub settings: Settings,
    /// Answered after the condition's turn.
    pub questionnaires: Vec<Arc<Questionnaire>>,
    origin: Option<Origin>,
}

impl Run {
    /// Moves a problem with a setting that came from a CSV file to its line there.
    pub fn locate(&self, problem: Problem) -> Problem {
        match &self.origin {
            Some(origin) => origin.locate(problem),
            None => problem,
        }
    }
}

/// One trial of one participant.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Slot {
    /// An index into [`crate::Study::runs`].
    pub run: usize,
    /// Which pass through the trial list it is in, from 1; 0 for a turn's practice trials.
    pub repeat: u32,
    /// The numbers, from 1, of the trials in its condition's turn.
    pub turn: RangeInclusive<u32>,
    /// The least length of the rest that follows it, if one does.
    pub break_s: Option<f64>,
}

/// A checked block. Its runs are laid out by cell between participants, condition, counterbalanced values and item.
#[derive(Debug, Clone)]
pub(crate) struct Block {
    name: String,
    conditions: Vec<String>,
    /// `None` for a shuffle.
    orders: Option<Vec<Vec<usize>>>,
    /// The block whose order of conditions it has instead, as the file names it.
    same_order_as: Option<Spanned<String>>,
    /// The orders of each counterbalanced setting.
    square: Vec<Vec<usize>>,
    /// The label of each combination of their values; one empty label if there are none.
    balances: Vec<String>,
    balanced_settings: u32,
    first_run: usize,
    items: usize,
    shuffle_items: bool,
    repeats: u32,
    practice_trials: usize,
    break_s: Option<f64>,
    break_every: Option<usize>,
}

/// What the blocks of a study are read with, and add to.
pub(crate) struct Reading<'a> {
    pub source: &'a Source,
    pub library: &'a Library,
    pub declared: &'a dyn Fn(&Spanned<String>) -> Vec<Declared>,
    pub file: &'a StudyFile,
    pub between: &'a [Cell],
    pub groups: usize,
    pub trials: usize,
    pub factors: Vec<Factor>,
    pub runs: Vec<Run>,
    pub problems: &'a mut Problems,
}

impl Block {
    /// How many different orders its groups need.
    pub fn orders(&self) -> usize {
        self.condition_orders() * self.square.len().pow(self.balanced_settings)
    }

    /// The turns of one of its orders. A condition that the seed decides is `*`.
    pub fn labels(&self, order: usize) -> Vec<String> {
        let label = |(condition, balance): (usize, usize)| {
            let condition = if self.orders.is_some() { &self.conditions[condition] } else { "*" };
            label(&[&self.name, condition, &self.balances[balance]])
        };
        self.turns(order, 0).map(label).collect()
    }

    /// The order that is given out in this place. The conditions change from each place to the next. The
    /// counterbalanced values change with them, and in such a way that no value goes with one condition.
    pub fn order_at(&self, place: usize) -> usize {
        let (count, rows, own) = (self.conditions.len(), self.square.len(), self.condition_orders());
        let (order, rest) = (place % own, place / own);
        let round = |setting: u32| rest / rows.pow(setting) % rows;
        // With more orders than the square has, each `count` in turn have every condition in every position.
        let in_square = self.orders.iter().find_map(|orders| self.square.iter().position(|row| *row == orders[order]));
        let leading = in_square.filter(|_| own == rows).unwrap_or(order / count % rows);
        let row = |setting: u32| match (own, setting) {
            (1, 0) => round(0),
            (1, _) => order::partner(count, round(0), round(setting)),
            _ => order::partner(count, leading, round(setting)),
        };
        order + own * (0..self.balanced_settings).map(|setting| row(setting) * rows.pow(setting)).sum::<usize>()
    }

    /// Which of `blocks` it takes its order of conditions from, if it takes it from one.
    pub fn leader(&self, blocks: &[Self]) -> Option<usize> {
        let name = crate::keys::tidy(self.same_order_as.as_ref()?);
        blocks.iter().position(|block| block.name == name)
    }

    /// Reports a `same_order_as` that cannot be followed.
    pub fn check_leader(&self, blocks: &[Self], source: &Source, problems: &mut Problems) {
        let Some(named) = &self.same_order_as else { return };
        let name = named.get_ref();
        let (message, remedy) = match self.leader(blocks).map(|at| &blocks[at]) {
            None => (format!("there is no block `{name}`"), suggest(name, blocks.iter().map(|it| it.name.as_str()))),
            Some(leader) if leader.same_order_as.is_some() => {
                (format!("the block `{name}` has no order of its own"), "Name a block without `same_order_as`.".into())
            }
            Some(leader) if leader.conditions != self.conditions => (
                format!("the block `{name}` has other conditions"),
                "List the same conditions in both, in the same sequence.".into(),
            ),
            Some(_) => return,
        };
        problems.push(source.problem(named.span(), message, remedy));
    }

    /// Adds the trials of someone who has this cell between participants, these [`Block::turns`] and this seed.
    pub fn schedule(&self, cell: usize, turns: Vec<(usize, usize)>, seed: u64, slots: &mut Vec<Slot>) {
        for (condition, balance) in turns {
            let first_run = self.first_run
                + ((cell * self.conditions.len() + condition) * self.balances.len() + balance) * self.items;
            let pass = |repeat: u32| match self.shuffle_items {
                true => order::shuffled(self.items, seed, &format!("trials {} {condition} {repeat}", self.name)),
                false => (0..self.items).collect(),
            };
            let practice = pass(0).into_iter().cycle().take(self.practice_trials).map(|item| (0, item));
            let measured =
                (1..=self.repeats).flat_map(|repeat| pass(repeat).into_iter().map(move |item| (repeat, item)));
            let length = self.practice_trials + self.items * self.repeats as usize;
            let turn = slots.len() as u32 + 1..=(slots.len() + length) as u32;
            for (at, (repeat, item)) in practice.chain(measured).enumerate() {
                let counted = (at + 1).saturating_sub(self.practice_trials);
                let rests =
                    at + 1 == length || self.break_every.is_some_and(|every| counted > 0 && counted % every == 0);
                slots.push(Slot {
                    run: first_run + item,
                    repeat,
                    turn: turn.clone(),
                    break_s: self.break_s.filter(|_| rests),
                });
            }
        }
    }

    fn condition_orders(&self) -> usize {
        self.orders.as_ref().map_or(1, Vec::len)
    }

    /// Each turn's condition and counterbalanced values.
    pub fn turns(&self, order: usize, seed: u64) -> impl Iterator<Item = (usize, usize)> {
        let (count, rows) = (self.conditions.len(), self.square.len());
        let conditions = match &self.orders {
            Some(orders) => orders[order % orders.len()].clone(),
            None => order::shuffled(count, seed, &format!("conditions {}", self.name)),
        };
        let rest = order / self.condition_orders();
        conditions.into_iter().enumerate().map(move |(place, condition)| {
            let values = (0..self.balanced_settings).map(|setting| self.square[rest / rows.pow(setting) % rows][place]);
            (condition, values.fold(0, |balance, value| balance * count + value))
        })
    }
}

impl Reading<'_> {
    /// Checks a block and adds its runs. `None` if too much is wrong with it for that.
    pub fn block(&mut self, file: &file::Block) -> Option<Block> {
        let source = self.source;
        let template = self.template(file);
        let items = match &file.trials {
            Some(trials) => {
                self.problems.take(list::read(source, trials, self.library, || (self.declared)(&self.file.task)))
            }
            None => Some(vec![Item::default()]),
        };
        let mut word = |noun, word: &Option<Spanned<String>>, known: &[&'static str]| {
            word.as_ref().and_then(|word| one_of(source, noun, word, known, self.problems)).unwrap_or(known[0])
        };
        let order = word("order", &file.order, &order::NAMES);
        let order = if file.same_order_as.is_some() { "fixed" } else { order };
        let shuffle_items = word("trial order", &file.trial_order, &TRIAL_ORDERS) == "shuffle";
        let (repeats, break_every) =
            (self.count("repeats", &file.repeats), self.count("break_every", &file.break_every));
        let break_s = self.seconds("break_s", &file.break_s);
        if let (Some(every), None) = (&file.break_every, &file.break_s) {
            self.problems.push(source.problem(every.span(), "`break_every` needs a `break_s`", "Add `break_s = 30`."));
        }
        if let Some(named) =
            file.same_order_as.as_ref().filter(|_| file.order.is_some() || !file.counterbalance.is_empty())
        {
            let remedy = "Remove `same_order_as`, or this block's `order` and `counterbalance`.";
            self.problems.push(source.problem(named.span(), "this block has an order of its own too", remedy));
        }
        let conditions = self.conditions(file)?;
        let count = conditions.len();
        let balanced = self.counterbalance(file, count);
        let (items, repeats) = (items?, repeats.unwrap_or(1));

        let square = order::latin_square(count);
        let condition_orders = match order {
            "latin-square" => square.len(),
            "permutation" => (1..=count).fold(1, usize::saturating_mul),
            _ => 1,
        };
        let groups = balanced.iter().fold(condition_orders, |total, _| total.saturating_mul(square.len()));
        let groups = groups.saturating_mul(self.groups);
        self.within(file, groups, MAX_GROUPS, "groups", "Counterbalance less, or use `order = \"shuffle\"`.")?;
        let practice_trials = file.practice_trials.as_ref().map_or(0, |trials| *trials.get_ref() as usize);
        let trials = self.trials + count * (practice_trials + items.len() * repeats as usize);
        self.within(file, trials, MAX_TRIALS, "trials for a participant", "Use fewer trials or repeats.")?;
        let balances = balanced.iter().fold(vec![Cell::default()], |cells, values| {
            let pairs = cells.iter().flat_map(|cell| values.iter().map(move |value| (cell, value)));
            pairs.map(|(cell, value)| cell.with(value, source, self.problems)).collect()
        });
        let runs = self.runs.len() + self.between.len() * count * balances.len() * items.len();
        self.within(file, runs, MAX_TRIALS, "different trials", "Use fewer trials or conditions.")?;
        (self.groups, self.trials) = (groups, trials);

        let first_run = self.runs.len();
        self.add_runs(file, &template, &conditions, &balances, &items);
        if let Some(which) = &file.validate_gaze {
            crate::gaze::mark(source, which, &mut self.runs[first_run..], self.problems);
        }
        let orders = match order {
            "latin-square" => Some(square.clone()),
            "permutation" => Some(order::permutations(count)),
            "fixed" => Some(vec![(0..count).collect()]),
            _ => None,
        };
        Some(Block {
            name: template.block,
            conditions: conditions.iter().map(|cell| cell.names.join("+")).collect(),
            orders,
            same_order_as: file.same_order_as.clone(),
            square,
            balances: balances.iter().map(|cell| cell.names.join("/")).collect(),
            balanced_settings: balanced.len() as u32,
            first_run,
            items: items.len(),
            shuffle_items,
            repeats,
            practice_trials,
            break_s,
            break_every: break_every.map(|every| every as usize),
        })
    }

    /// What all runs of a block have in common.
    fn template(&mut self, file: &file::Block) -> Run {
        let title = words(self.source, &file.title, 40, self.problems);
        Run {
            label: String::new(),
            block: crate::keys::tidy(&file.name),
            condition: String::new(),
            levels: BTreeMap::new(),
            item: 0,
            title: if title.is_empty() { Language::of(self.library).words("Instructions").into() } else { title },
            instructions: words(self.source, &file.instructions, 20_000, self.problems).into(),
            practice: file.practice,
            remember: file.remember,
            validates_gaze: false,
            auto_start_s: self.seconds("auto_start_s", &file.auto_start_s),
            settings: Settings {
                source: self.source.clone(),
                span: file.name.span(),
                values: self.file.settings.clone(),
            },
            questionnaires: questionnaire::follow(self.source, &file.questionnaires, self.library, self.problems),
            origin: None,
        }
    }

    fn conditions(&mut self, file: &file::Block) -> Option<Vec<Cell>> {
        let Some(first) = file.conditions.first() else {
            return factor::cross(self.source, &file.within, false, &mut self.factors, self.problems);
        };
        if !file.within.is_empty() {
            let message = "this block has both `conditions` and `within`";
            self.problems.push(self.source.problem(
                first.name.span(),
                message,
                "Make the conditions a factor in `within`.",
            ));
        }
        self.within(file, file.conditions.len(), MAX_CELLS, "conditions in a block", "Use fewer, or `trials`.")?;
        check_names(self.source, "condition", file.conditions.iter().map(|level| &level.name), self.problems);
        Some(file.conditions.iter().map(|level| Cell::of(self.source, level, self.problems)).collect())
    }

    /// For each counterbalanced setting, a cell for each of its `count` values.
    fn counterbalance(&mut self, file: &file::Block, count: usize) -> Vec<Vec<Cell>> {
        let mut balanced = Vec::new();
        for (name, values) in &file.counterbalance {
            if let Some(value) = file.settings.get(name) {
                let message = format!("`{name}` is set here, and counterbalanced too");
                self.problems.push(self.source.problem(value.span(), message, "Remove one of the two."));
            }
            let given = values.get_ref().len();
            if given != count || count < 2 {
                let message = format!("`{name}` has {given} values for {count} conditions");
                let remedy = "Give the block two or more conditions, and this list one value for each.";
                self.problems.push(self.source.problem(values.span(), message, remedy));
            }
            let cells = values.get_ref().iter().cycle().take(count).map(|value| Cell {
                names: vec![format!("{name}={}", spell(value.get_ref()))],
                settings: [(name.clone(), value.clone())].into(),
                ..Cell::default()
            });
            balanced.extend((given > 0).then(|| cells.collect()));
        }
        balanced
    }

    fn add_runs(&mut self, file: &file::Block, template: &Run, conditions: &[Cell], balances: &[Cell], items: &[Item]) {
        let source = self.source;
        for (between, condition) in self.between.iter().flat_map(|cell| conditions.iter().map(move |it| (cell, it))) {
            // A block's own settings hold over the levels between participants, as for a baseline that all share.
            let mut between = between.clone();
            between.settings.retain(|key, _| !file.settings.contains_key(key));
            let cell = between.with(condition, source, self.problems);
            let texts = [&*template.instructions].into_iter().chain(cell.instructions.iter().map(String::as_str));
            let mut turn = template.clone();
            turn.instructions = Vec::from_iter(texts.filter(|text| !text.is_empty())).join("\n\n").into();
            (turn.condition, turn.levels) = (cell.names.join("+"), cell.levels.clone());
            turn.settings.values.extend(file.settings.clone());
            let varied = Cell { settings: cell.settings, ..Cell::default() };
            for (balance, (at, item)) in
                balances.iter().flat_map(|it| items.iter().enumerate().map(move |item| (it, item)))
            {
                let row = Cell { settings: item.settings.clone(), ..Cell::default() };
                let mut run = Run { origin: item.origin.clone(), ..turn.clone() };
                run.settings
                    .values
                    .extend(varied.with(balance, source, self.problems).with(&row, source, self.problems).settings);
                run.item = file.trials.as_ref().map_or(0, |_| at as u32 + 1);
                let item = if run.item > 0 { format!("#{}", run.item) } else { String::new() };
                run.label = label(&[&run.block, &run.condition, &balance.names.join("/"), &item]);
                self.runs.push(run);
            }
        }
    }

    fn within(&mut self, file: &file::Block, count: usize, most: usize, what: &str, remedy: &str) -> Option<()> {
        if count > most {
            let message = format!("with this block the study needs more than {most} {what}");
            self.problems.push(self.source.problem(file.name.span(), message, remedy));
        }
        (count <= most).then_some(())
    }

    fn count(&mut self, key: &str, value: &Option<Spanned<u32>>) -> Option<u32> {
        let value = value.as_ref()?;
        if *value.get_ref() == 0 {
            self.problems.push(self.source.problem(
                value.span(),
                format!("`{key}` is 0"),
                "Give 1 or more, or remove it.",
            ));
        }
        Some(*value.get_ref().max(&1))
    }

    fn seconds(&mut self, key: &str, value: &Option<Spanned<f64>>) -> Option<f64> {
        let value = value.as_ref()?;
        if !(0.0..=MAX_WAIT_S).contains(value.get_ref()) {
            let (message, remedy) =
                (format!("`{key}` is {}", value.get_ref()), format!("Give from 0 to {MAX_WAIT_S} seconds."));
            self.problems.push(self.source.problem(value.span(), message, remedy));
        }
        Some(*value.get_ref())
    }
}

fn label(parts: &[&str]) -> String {
    Vec::from_iter(parts.iter().copied().filter(|part| !part.is_empty())).join("/")
}
