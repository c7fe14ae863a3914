//! A table of past durations. The population takes the place of an activity file's times and template, and each
//! person then gets the same [`Estimator`] as an assistant would give them.

use std::collections::{BTreeMap, BTreeSet};

use sightline_files::{Problem, Problems, Table};

use super::{
    Estimator, StepType, Timing,
    population::{Norm, Population, Sample},
};
use crate::log::{column, key, spans};

/// A person is fitted to their latest so many timings of the recipe, and as many of other recipes.
const MOST_TIMINGS: usize = 500;

/// How long people took over the steps of recipes.
#[derive(Debug, Clone)]
pub struct History {
    people: BTreeMap<String, usize>,
    /// By recipe and id.
    steps: BTreeMap<(String, String), usize>,
    /// By person, in the table's order, each with the number of its performance.
    timings: Vec<Vec<(usize, Timing)>>,
    pub(super) population: Population,
}

/// What tells one person's performances apart.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Performance {
    Recording(String),
    /// Where none is named: the recipe, and how often they have come to this step of it.
    Attempt(String, usize),
}

impl History {
    /// The columns of a history. It may also have `recording`, which names the performance.
    pub const COLUMNS: [&str; 5] = ["person", "recipe", "step_id", "start_s", "end_s"];

    /// Fits a table with those [`Self::COLUMNS`]. A row without times, or that took no time, is not a timing.
    pub fn fit(table: &Table) -> Result<Self, Problems> {
        let (mut people, mut steps, mut performances) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        let (mut samples, mut named) = (Vec::new(), Vec::new());
        let names = names(table, Self::PLANNED)?;
        for (([person, recipe, step], performance), span) in
            names.iter().zip(performances_of(table, &names)).zip(spans(table)?)
        {
            let Some(seconds) = span.map(|(start, end)| end - start).filter(|seconds| *seconds > 0.0) else { continue };
            let person = number(&mut people, person.clone());
            let performance = number(&mut performances, (person, performance));
            let place = number(&mut steps, (recipe.clone(), step.clone()));
            samples.push(Sample { person, performance, step: place, log_s: libm::log(seconds) });
            named.push((recipe, step, seconds));
        }
        if samples.is_empty() {
            let line = table.rows().first().map_or(1, |row| row.line);
            return Err(table
                .problem(line, "no step has a duration", "Give rows with `end_s` after `start_s`.")
                .into());
        }
        let population = Population::fit(&samples, steps.len(), people.len(), performances.len());
        let mut timings = vec![Vec::new(); people.len()];
        for ((sample, expected), (recipe, step, seconds)) in samples.iter().zip(&population.expected).zip(named) {
            timings[sample.person].push((sample.performance, timing(recipe, step, *expected, seconds)));
        }
        Ok(Self { people, steps, timings, population })
    }

    pub(super) fn person(&self, name: &str) -> Option<usize> {
        self.people.get(name).copied()
    }

    pub(super) fn norm(&self, recipe: &str, step: &str) -> Option<Norm> {
        self.steps.get(&(recipe.into(), step.into())).map(|&step| self.population.norms[step])
    }

    /// The person, about to cook a recipe. Its steps are the types, and other recipes tell only of their pace.
    pub(super) fn estimator(&self, person: Option<usize>, recipe: &str) -> Estimator {
        let all = person.map_or(&[][..], |person| &self.timings[person]);
        let latest = |of_recipe: bool| {
            all.iter().rev().filter(move |(_, timing)| (timing.family == recipe) == of_recipe).take(MOST_TIMINGS)
        };
        let steps: BTreeSet<&String> = latest(true).map(|(_, timing)| &timing.step_type).collect();
        let step_types = steps.into_iter().map(|name| StepType { name: name.clone(), family: recipe.into() });
        let mut estimator = Estimator::stranger(self.population.template.clone(), Vec::new(), step_types.collect());
        let mut chosen: Vec<_> = latest(true).chain(latest(false)).collect();
        chosen.reverse();
        chosen.sort_by_key(|(performance, _)| *performance);
        for performance in chosen.chunk_by(|a, b| a.0 == b.0) {
            performance.iter().for_each(|(_, timing)| estimator.learn(timing.clone()));
            estimator.end_performance();
        }
        estimator.fade_pace(self.population.carried_over);
        estimator
    }
}

pub(super) fn timing(recipe: &str, step: &str, nominal_log_s: f64, seconds: f64) -> Timing {
    Timing {
        step: step.into(),
        step_type: format!("{recipe}\n{step}"),
        family: recipe.into(),
        modalities: Vec::new(),
        nominal_s: libm::exp(nominal_log_s) as f32,
        seconds: seconds as f32,
    }
}

/// Each row's names in those columns, none of which may be empty.
pub(super) fn names<const N: usize>(table: &Table, columns: [&str; N]) -> Result<Vec<[String; N]>, Problem> {
    let places = columns.iter().map(|name| column(table, name)).collect::<Result<Vec<_>, _>>()?;
    let names = table.rows().iter().map(|row| match places.iter().find(|&&at| row.cells[at].is_empty()) {
        Some(&at) => {
            Err(table.problem(row.line, format!("`{}` is empty", table.columns()[at]), "Fill it in on every row."))
        }
        None => Ok(std::array::from_fn(|at| key(&row.cells[places[at]]))),
    });
    names.collect()
}

/// Each row's performance, given its person, recipe and step.
fn performances_of(table: &Table, names: &[[String; 3]]) -> Vec<Performance> {
    let (recordings, mut attempts) = (table.column("recording"), BTreeMap::<_, usize>::new());
    let performances = table.rows().iter().zip(names).map(|(row, names @ [_, recipe, _])| {
        match recordings.map(|at| &row.cells[at]).filter(|cell| !cell.is_empty()) {
            Some(recording) => Performance::Recording(key(recording)),
            None => Performance::Attempt(recipe.clone(), *attempts.entry(names).and_modify(|it| *it += 1).or_default()),
        }
    });
    performances.collect()
}

/// Numbers names as they are first met.
pub(super) fn number<K: Ord>(known: &mut BTreeMap<K, usize>, name: K) -> usize {
    let next = known.len();
    *known.entry(name).or_insert(next)
}
