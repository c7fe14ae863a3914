//! Dwell, visits and time to first fixation for each area of interest, from the same numbers as the table `dwell`.

use std::collections::BTreeMap;

use serde_json::Value;
use sightline_stats::fixed;

use super::{
    Part, counted,
    page::{Block, Entry},
};
use crate::export::Dwell;

const MOST_AREAS: usize = 40;
const MOST_TABLES: usize = 60;

const ABOUT: &str = "Each figure is the mean (SD) of the participants’ own means over their analysed trials. A trial in \
    which an area was not looked at counts as no dwell and no visit. It has no first fixation, so read that time \
    together with the share of trials in which the area was fixated. A visit is a run of fixations on the area. These \
    figures are descriptive; dwell.csv has each trial’s.";

/// The gaze in one attempt.
#[derive(Clone)]
pub(super) struct Viewed {
    /// Empty for the scene itself.
    stimulus: String,
    areas: BTreeMap<String, Dwell>,
}

impl Viewed {
    /// From the data of that event. No area has been looked at yet.
    pub fn new(data: &Value) -> Self {
        let areas = data["areas"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let stimulus = data["stimulus"].as_str().unwrap_or_default().into();
        Self { stimulus, areas: areas.map(|area| (area.into(), Dwell::default())).collect() }
    }

    pub fn add(&mut self, area: &str, dwell: &Dwell) {
        self.areas.get_mut(area).into_iter().for_each(|own| own.add(dwell));
    }
}

/// A table for each stimulus in each condition.
pub(super) fn entries(part: &Part) -> Vec<Entry> {
    // By stimulus and place in the design, then by area, then by participant.
    let mut tables = BTreeMap::<(&str, String), BTreeMap<&str, BTreeMap<usize, Vec<&Dwell>>>>::new();
    for (member, own) in part.members.iter().enumerate() {
        for &(at, attempt) in own.outcomes.iter().filter(|(_, attempt)| attempt.analysed) {
            let Some(viewed) = own.tracking.get(at).and_then(|it| it.viewed.as_ref()) else { continue };
            let table = tables.entry((&viewed.stimulus, attempt.place())).or_default();
            viewed
                .areas
                .iter()
                .for_each(|(area, it)| table.entry(area).or_default().entry(member).or_default().push(it));
        }
    }
    let left_out = tables.len().saturating_sub(MOST_TABLES);
    let about = (!tables.is_empty()).then(|| Entry::new("", [Block::aside(ABOUT)]));
    let entries = tables.into_iter().take(MOST_TABLES).map(|((stimulus, place), areas)| {
        let mut rows = Vec::from_iter(areas.iter().map(|(area, people)| row(area, people)));
        rows.sort_by(|a, b| b.0.total_cmp(&a.0));
        let more = rows.len().saturating_sub(MOST_AREAS);
        let more = (more > 0).then(|| Block::aside(format!("{} with less dwell are left out.", counted(more, "area"))));
        let head = ["Area", "n", "Trials fixated", "Dwell (s)", "Visits", "First fixation (s)"];
        let table = Block::table(head, rows.into_iter().take(MOST_AREAS).map(|(_, row)| row).collect(), 1);
        let (shown, place) = (if stimulus.is_empty() { "The scene" } else { stimulus }, place.trim_end_matches('/'));
        Entry::new(format!("{shown}, in {place}"), [table].into_iter().chain(more))
    });
    let rest = (left_out > 0)
        .then(|| Block::aside(format!("{} are left out. See dwell.csv.", counted(left_out, "further table"))));
    about.into_iter().chain(entries).chain(rest.map(|block| Entry::new("", [block]))).collect()
}

/// With its mean dwell.
fn row(area: &str, people: &BTreeMap<usize, Vec<&Dwell>>) -> (f64, Vec<String>) {
    let means = |value: fn(&Dwell) -> Option<f64>| {
        Vec::from_iter(
            people.values().filter_map(|trials| mean(&Vec::from_iter(trials.iter().filter_map(|it| value(it))))),
        )
    };
    let spelled = |values: &[f64]| match mean(values) {
        None => "–".into(),
        Some(middle) if values.len() == 1 => fixed(middle, 2),
        Some(middle) => {
            let variance = values.iter().map(|it| (it - middle).powi(2)).sum::<f64>() / (values.len() - 1) as f64;
            format!("{} ({})", fixed(middle, 2), fixed(variance.sqrt(), 2))
        }
    };
    let (dwell, visits) = (means(|it| Some(it.dwell_us as f64 / 1e6)), means(|it| Some(it.visits.into())));
    let first = means(|it| Some(it.first_us? as f64 / 1e6));
    let fixated = mean(&means(|it| Some((it.visits > 0).into()))).unwrap_or_default();
    let share = format!("{}%", fixed(100.0 * fixated, 0));
    let cells = vec![area.into(), people.len().to_string(), share, spelled(&dwell), spelled(&visits), spelled(&first)];
    (mean(&dwell).unwrap_or_default(), cells)
}

fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}
