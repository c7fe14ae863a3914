//! A first look at an export: means by condition.

use std::collections::BTreeMap;

use sightline_recording::Status;

use crate::{
    Export,
    trials::{Extra, Origin, Row},
};

/// The trials of one condition of one block that were neither practice nor interrupted.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Condition {
    /// `block/condition`, or the block's name if it has no conditions.
    pub name: String,
    /// Whether its participants are simulated. Real and simulated ones are never in the same one.
    pub simulated: bool,
    /// How many trials there were.
    pub trials: usize,
    /// How many of them were completed.
    pub completed: usize,
    /// For each of [`Export::measures`], the mean over completed trials and, from two up, the standard deviation.
    pub means: Vec<Option<(f64, Option<f64>)>>,
}

impl Export {
    /// The rows of `trials.csv`.
    pub fn trials(&self) -> usize {
        self.trials.rows.len()
    }

    /// The columns that hold results: the duration, the tasks' measures and the questionnaires' scores.
    pub fn measures(&self) -> Vec<&str> {
        ["duration_s"].into_iter().chain(self.results().map(|extra| extra.column.as_str())).collect()
    }

    /// Each condition of each study, by name.
    pub fn conditions(&self) -> Vec<Condition> {
        let mut groups: BTreeMap<_, Vec<&Row>> = BTreeMap::new();
        for row in self.trials.rows.iter().filter(|row| !row.start.practice && !row.interrupted) {
            let key = (&row.header.study, &row.start.block, &row.start.condition, row.header.simulated);
            groups.entry(key).or_default().push(row);
        }
        let conditions = groups.into_iter().map(|((_, block, condition, simulated), rows)| {
            let completed = || rows.iter().filter(|row| row.status == Status::Completed);
            let durations = completed().map(|row| sightline_tick::seconds(row.ticks)).collect();
            let results = self.results().map(|extra| completed().filter_map(|row| row.value(extra).as_f64()).collect());
            Condition {
                name: if condition.is_empty() { block.clone() } else { format!("{block}/{condition}") },
                simulated,
                trials: rows.len(),
                completed: completed().count(),
                means: [durations].into_iter().chain(results).map(mean_and_deviation).collect(),
            }
        });
        conditions.collect()
    }

    fn results(&self) -> impl Iterator<Item = &Extra> {
        self.trials.extras.iter().filter(|extra| extra.origin != Origin::Setting)
    }
}

fn mean_and_deviation(values: Vec<f64>) -> Option<(f64, Option<f64>)> {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>();
    (count > 0.0).then(|| (mean, (count > 1.0).then(|| (squares / (count - 1.0)).sqrt())))
}
