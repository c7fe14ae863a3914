//! Predicts durations from a table of past ones. The population takes the place of an activity file's times and
//! template, and each person then gets the same [`Estimator`] as an assistant would give them.

use std::collections::{BTreeMap, BTreeSet};

use sightline_files::{Problem, Problems, Table};

use super::{
    Estimator, StepType, Timing, UserModel,
    population::{Norm, Population, Sample},
};
use crate::log::{column, key, spans};

/// Eight in ten draws lie within so many scales of the middle: of Student's t with four degrees, and of a normal.
const T_80: f64 = 1.533;
const NORMAL_80: f64 = 1.282;
/// A person is fitted to their latest so many timings of the recipe, and as many of other recipes.
const MOST_TIMINGS: usize = 500;

/// How long people took over the steps of recipes.
#[derive(Debug, Clone)]
pub struct History {
    people: BTreeMap<String, usize>,
    /// By recipe and id.
    steps: BTreeMap<(String, String), usize>,
    /// By person, in the table's order.
    timings: Vec<Vec<Timing>>,
    population: Population,
}

/// How long a step will take, in seconds.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// The median.
    pub predicted_s: f64,
    /// One attempt in ten is quicker.
    pub low_s: f64,
    /// One in ten is slower.
    pub high_s: f64,
    /// Whether the history has this person.
    pub knows_person: bool,
    /// Whether it has this step of this recipe.
    pub knows_step: bool,
}

impl History {
    /// The columns of a history.
    pub const COLUMNS: [&str; 5] = ["person", "recipe", "step_id", "start_s", "end_s"];
    /// Those of a table of planned steps.
    pub const PLANNED: [&str; 3] = ["person", "recipe", "step_id"];

    /// Fits a table with those [`Self::COLUMNS`]. A row without times, or that took no time, is not a timing.
    pub fn fit(table: &Table) -> Result<Self, Problems> {
        let (mut people, mut steps) = (BTreeMap::new(), BTreeMap::new());
        let (mut samples, mut named) = (Vec::new(), Vec::new());
        for ([person, recipe, step], span) in names(table)?.into_iter().zip(spans(table)?) {
            let Some(seconds) = span.map(|(start, end)| end - start).filter(|seconds| *seconds > 0.0) else { continue };
            let (person, place) = (number(&mut people, person), number(&mut steps, (recipe.clone(), step.clone())));
            samples.push(Sample { person, step: place, log_s: libm::log(seconds) });
            named.push((recipe, step, seconds));
        }
        if samples.is_empty() {
            let line = table.rows().first().map_or(1, |row| row.line);
            return Err(table
                .problem(line, "no step has a duration", "Give rows with `end_s` after `start_s`.")
                .into());
        }
        let population = Population::fit(&samples, steps.len(), people.len());
        let mut timings = vec![Vec::new(); people.len()];
        for ((sample, expected), (recipe, step, seconds)) in samples.iter().zip(&population.expected).zip(named) {
            timings[sample.person].push(timing(&recipe, &step, libm::exp(*expected), seconds));
        }
        Ok(Self { people, steps, timings, population })
    }

    /// A forecast for each row of a table with the columns [`Self::PLANNED`].
    pub fn forecast(&self, planned: &Table) -> Result<Vec<Forecast>, Problems> {
        let names = names(planned)?;
        let mut groups = BTreeMap::<(Option<usize>, &str), Vec<usize>>::new();
        for (row, [person, recipe, _]) in names.iter().enumerate() {
            groups.entry((self.people.get(person).copied(), recipe)).or_default().push(row);
        }
        let mut forecasts = BTreeMap::new();
        for ((person, recipe), rows) in groups {
            let estimator = self.estimator(person, recipe);
            for row in rows {
                let step = &names[row][2];
                let known = self.steps.get(&(recipe.to_owned(), step.clone())).map(|&step| self.population.norms[step]);
                let Norm { log_s, doubt, unevenness } = known.unwrap_or(self.population.unseen);
                let estimate = estimator.predict(&timing(recipe, step, libm::exp(log_s), 0.0));
                let (predicted_s, spread) = (f64::from(estimate.median_s), f64::from(estimate.spread));
                let factor = libm::exp(libm::hypot(T_80 * spread * unevenness.sqrt(), NORMAL_80 * doubt.sqrt()));
                let (low_s, high_s) = (predicted_s / factor, predicted_s * factor);
                let (knows_person, knows_step) = (person.is_some(), known.is_some());
                forecasts.insert(row, Forecast { predicted_s, low_s, high_s, knows_person, knows_step });
            }
        }
        Ok(forecasts.into_values().collect())
    }

    /// The person, about to cook a recipe. Its steps are the types, and other recipes tell only of their pace.
    fn estimator(&self, person: Option<usize>, recipe: &str) -> Estimator {
        let all = person.map_or(&[][..], |person| &self.timings[person]);
        let latest = |of_recipe: bool| {
            let chosen: Vec<&Timing> = all.iter().filter(|timing| (timing.family == recipe) == of_recipe).collect();
            let older = chosen.len().saturating_sub(MOST_TIMINGS);
            chosen.into_iter().skip(older)
        };
        let steps: BTreeSet<&String> = latest(true).map(|timing| &timing.step_type).collect();
        let step_types = steps.into_iter().map(|name| StepType { name: name.clone(), family: recipe.into() });
        let model = UserModel { timings: latest(false).chain(latest(true)).cloned().collect(), ..UserModel::default() };
        Estimator::fit(self.population.template.clone(), Vec::new(), step_types.collect(), model)
    }
}

fn timing(recipe: &str, step: &str, nominal_s: f64, seconds: f64) -> Timing {
    Timing {
        step: step.into(),
        step_type: format!("{recipe}\n{step}"),
        family: recipe.into(),
        modalities: Vec::new(),
        nominal_s: nominal_s as f32,
        seconds: seconds as f32,
    }
}

/// Numbers names as they are first met.
fn number<K: Ord>(known: &mut BTreeMap<K, usize>, name: K) -> usize {
    let next = known.len();
    *known.entry(name).or_insert(next)
}

/// Each row's person, recipe and step.
fn names(table: &Table) -> Result<Vec<[String; 3]>, Problem> {
    let [person, recipe, step] = History::PLANNED.map(|name| column(table, name));
    let columns = [person?, recipe?, step?];
    let names = table.rows().iter().map(|row| match columns.into_iter().find(|&at| row.cells[at].is_empty()) {
        Some(at) => {
            Err(table.problem(row.line, format!("`{}` is empty", table.columns()[at]), "Fill it in on every row."))
        }
        None => Ok(columns.map(|at| key(&row.cells[at]))),
    });
    names.collect()
}
