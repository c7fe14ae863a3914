//! A first look at an export: means by condition.

use std::collections::BTreeMap;

use sightline_stats::Summary;

use super::{Export, rows::Layout};
use crate::participant::Attempt;

/// The trials of one condition of one block on one device, without practice.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Condition {
    /// `block/condition`, or the block's name if it has no conditions.
    pub name: String,
    /// Whether its participants are simulated. Real and simulated ones are never in the same one.
    pub simulated: bool,
    /// How many trials were begun.
    pub trials: usize,
    /// How many of them were completed, and count.
    pub completed: usize,
    /// For each of [`Export::measures`], the mean of the participants' means and, from two up, their standard deviation.
    pub means: Vec<Option<(f64, Option<f64>)>>,
}

impl Export {
    /// The rows of the table of trials.
    pub fn trials(&self) -> usize {
        self.participants.iter().map(|participant| participant.attempts.len()).sum()
    }

    /// The columns that hold results: the duration, the tasks' measures and the questionnaires' scores.
    pub fn measures(&self) -> Vec<String> {
        let layout = Layout::of_trials(&self.participants);
        ["duration_s"].into_iter().chain(layout.results().map(|(name, _)| name)).map(Into::into).collect()
    }

    /// Each condition of each study, by name.
    pub fn conditions(&self) -> Vec<Condition> {
        let layout = Layout::of_trials(&self.participants);
        let mut groups = BTreeMap::<_, BTreeMap<&str, Vec<&Attempt>>>::new();
        for participant in &self.participants {
            for (_, it) in participant.outcomes() {
                let key = (&it.header.study, it.place(), it.header.simulated, &it.header.device);
                groups.entry(key).or_default().entry(participant.id()).or_default().push(it);
            }
        }
        let conditions = groups.into_iter().map(|((_, name, simulated, _), people)| {
            let summary = |of: &dyn Fn(&Attempt) -> Option<f64>| {
                let own =
                    |all: &Vec<&Attempt>| Vec::from_iter(all.iter().filter(|it| it.analysed).filter_map(|it| of(it)));
                let means = people.values().filter_map(|attempts| Some(Summary::of(&own(attempts))?.mean));
                Summary::of(&Vec::from_iter(means)).map(|summary| (summary.mean, summary.sd))
            };
            let durations = summary(&|attempt| Some(attempt.duration_s()));
            Condition {
                name,
                simulated,
                trials: people.values().flatten().count(),
                completed: people.values().flatten().filter(|attempt| attempt.analysed && !attempt.timed_out()).count(),
                means: [durations].into_iter().chain(layout.results().map(|(_, of)| summary(&of))).collect(),
            }
        });
        conditions.collect()
    }
}
