//! Predicts the rows of a table from a [`History`], before their performance or as it goes on.

use std::collections::{BTreeMap, BTreeSet};

use sightline_files::{Problems, Table};

use super::{
    Estimator,
    history::{History, names, timing},
    population::Norm,
};
use crate::log::{column, spans};

/// Eight in ten draws lie within so many scales of the middle: of Student's t with four degrees, and of a normal.
const T_80: f64 = 1.533;
const NORMAL_80: f64 = 1.282;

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

/// A row that took some time.
struct Done<'a> {
    row: usize,
    recipe: &'a str,
    step: &'a str,
    end_s: f64,
    seconds: f64,
}

impl History {
    /// The columns of a table of planned steps.
    pub const PLANNED: [&str; 3] = ["person", "recipe", "step_id"];
    /// Those of a table of steps that are being performed.
    pub const PERFORMED: [&str; 6] = ["recording", "person", "recipe", "step_id", "start_s", "end_s"];

    /// A forecast for each row of a table with the columns [`Self::PLANNED`].
    pub fn forecast(&self, planned: &Table) -> Result<Vec<Forecast>, Problems> {
        let names = names(planned, Self::PLANNED)?;
        let mut forecasts = BTreeMap::new();
        for ((person, recipe), rows) in self.cooks(&names) {
            let estimator = self.estimator(person, recipe);
            forecasts.extend(rows.into_iter().map(|row| (row, self.forecast_step(&estimator, &names[row]))));
        }
        Ok(forecasts.into_values().collect())
    }

    /// A forecast for each row of a table with the columns [`Self::PERFORMED`], which also draws on that person's
    /// rows of the same recording: those that had ended when it started, or those above it if it has no start.
    pub fn forecast_online(&self, performed: &Table) -> Result<Vec<Forecast>, Problems> {
        let (recordings, names) = (names(performed, ["recording", "person"])?, names(performed, Self::PLANNED)?);
        let times = times(performed)?;
        let mut done = BTreeMap::<_, Vec<Done>>::new();
        for (row, [_, recipe, step]) in names.iter().enumerate() {
            if let (Some(start_s), Some(end_s)) = times[row]
                && end_s > start_s
            {
                let it = Done { row, recipe, step, end_s, seconds: end_s - start_s };
                done.entry(&recordings[row]).or_default().push(it);
            }
        }
        let mut forecasts = BTreeMap::new();
        for ((person, recipe), rows) in self.cooks(&names) {
            let before = self.estimator(person, recipe);
            for ((recording, has_start), rows) in grouped(rows, |row| (&recordings[row], times[row].0.is_some())) {
                // A moment is a time, or else a place in the table.
                let known_from = |it: &Done| if has_start { it.end_s } else { it.row as f64 };
                let asked_at = |row: usize| times[row].0.unwrap_or(row as f64);
                let mut lessons = Vec::from_iter(done.get(recording).into_iter().flatten());
                // Ties are broken by content, so that the order of the rows makes no difference.
                lessons.sort_by(|a, b| {
                    let by_time = known_from(a).total_cmp(&known_from(b)).then(a.seconds.total_cmp(&b.seconds));
                    by_time.then((a.recipe, a.step).cmp(&(b.recipe, b.step)))
                });
                let (mut estimator, mut lessons, mut rows) = (before.clone(), lessons.into_iter().peekable(), rows);
                rows.sort_by(|&a, &b| asked_at(a).total_cmp(&asked_at(b)));
                for row in rows {
                    while let Some(it) = lessons.next_if(|it| known_from(it) <= asked_at(row)) {
                        let Norm { log_s, doubt, .. } = self.norm(it.recipe, it.step).unwrap_or(self.population.unseen);
                        estimator.learn_with_doubt(timing(it.recipe, it.step, log_s, it.seconds), doubt as f32);
                    }
                    forecasts.insert(row, self.forecast_step(&estimator, &names[row]));
                }
            }
        }
        Ok(forecasts.into_values().collect())
    }

    /// The rows of each person and recipe. All strangers are one.
    fn cooks<'a>(&self, names: &'a [[String; 3]]) -> BTreeMap<(Option<usize>, &'a str), Vec<usize>> {
        grouped(0..names.len(), |row| (self.person(&names[row][0]), names[row][1].as_str()))
    }

    fn forecast_step(&self, estimator: &Estimator, [person, recipe, step]: &[String; 3]) -> Forecast {
        let known = self.norm(recipe, step);
        let Norm { log_s, doubt, unevenness } = known.unwrap_or(self.population.unseen);
        let estimate = estimator.predict(&timing(recipe, step, log_s, 0.0));
        let (predicted_s, spread) = (f64::from(estimate.median_s), f64::from(estimate.spread));
        let factor = libm::exp(libm::hypot(T_80 * spread * unevenness.sqrt(), NORMAL_80 * doubt.sqrt()));
        let (knows_person, knows_step) = (self.person(person).is_some(), known.is_some());
        Forecast { predicted_s, low_s: predicted_s / factor, high_s: predicted_s * factor, knows_person, knows_step }
    }
}

fn grouped<K: Ord>(rows: impl IntoIterator<Item = usize>, key: impl Fn(usize) -> K) -> BTreeMap<K, Vec<usize>> {
    let mut groups = BTreeMap::<K, Vec<usize>>::new();
    rows.into_iter().for_each(|row| groups.entry(key(row)).or_default().push(row));
    groups
}

/// Each row's `start_s` and `end_s`. They are checked as a log's are, but a step that is under way has only a start.
fn times(table: &Table) -> Result<Vec<(Option<f64>, Option<f64>)>, Problems> {
    let (starts, ends) = (table.numbers(column(table, "start_s")?)?, table.numbers(column(table, "end_s")?)?);
    let times = Vec::from_iter(starts.into_iter().zip(ends));
    let ended = table.rows().iter().zip(&times).filter(|(_, (_, end_s))| end_s.is_some());
    let (lines, mut ended) = (BTreeSet::from_iter(ended.map(|(row, _)| row.line)), table.clone());
    ended.retain(|row| lines.contains(&row.line));
    spans(&ended).map(|_| times)
}
