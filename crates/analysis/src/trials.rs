//! The rows of `trials.csv`, and the columns that tasks, studies and questionnaires add to it.

use std::{collections::BTreeMap, sync::Arc};

use serde_json::Value;
use sightline_recording::{Header, Status, TrialStart};

use crate::{
    codebook,
    table::{number, seconds},
};

/// One attempt at one trial.
#[derive(Debug)]
pub(crate) struct Row {
    pub header: Arc<Header>,
    /// Without its memory, which is large and in no table.
    pub start: TrialStart,
    pub status: Status,
    pub interrupted: bool,
    pub ticks: u64,
    pub paused_ticks: u64,
    pub gaze_source: String,
    pub measures: BTreeMap<String, f64>,
    pub scores: BTreeMap<String, f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    Setting,
    Measure,
    Score,
}

/// A column that is not in every export.
#[derive(Debug)]
pub(crate) struct Extra {
    pub origin: Origin,
    /// Its name in the recordings.
    pub key: String,
    /// The same, unless another column has that name.
    pub column: String,
    pub unit: String,
    pub meaning: String,
}

#[derive(Debug, Default)]
pub(crate) struct Trials {
    pub rows: Vec<Row>,
    /// Settings, then measures, then scores; each kind in the order met.
    pub extras: Vec<Extra>,
}

impl Trials {
    pub fn declare(&mut self, origin: Origin, key: &str, unit: &str, meaning: &str) {
        if self.extras.iter().any(|extra| extra.origin == origin && extra.key == key) {
            return;
        }
        let prefix = match origin {
            Origin::Setting => "setting_",
            Origin::Measure => "task_",
            Origin::Score => "score_",
        };
        let mut column = key.to_owned();
        while codebook::names(&codebook::TRIALS).any(|name| name == column)
            || self.extras.iter().any(|extra| extra.column == column)
        {
            column.insert_str(0, prefix);
        }
        let at = self.extras.partition_point(|extra| extra.origin <= origin);
        self.extras.insert(at, Extra { origin, key: key.into(), column, unit: unit.into(), meaning: meaning.into() });
    }
}

/// The cells of [`codebook::KEY`].
pub(crate) fn key(header: &Header, start: Option<&TrialStart>) -> Vec<Value> {
    vec![
        header.study.clone().into(),
        header.participant.clone().into(),
        start.map(|start| start.block.clone()).into(),
        start.map(|start| start.condition.clone()).into(),
        start.map(|start| start.trial).into(),
        start.map(|start| start.attempt).into(),
        start.map(|start| start.practice).into(),
        header.simulated.into(),
    ]
}

impl Row {
    pub fn cells(&self, extras: &[Extra]) -> Vec<Value> {
        let mut cells = key(&self.header, Some(&self.start));
        cells.extend([
            self.header.device.clone().into(),
            self.gaze_source.clone().into(),
            serde_json::json!(self.status),
            seconds(self.ticks),
            seconds(self.paused_ticks),
            self.interrupted.into(),
            self.header.group.into(),
            self.start.speech.into(),
            self.header.seed.into(),
            self.header.sitting.into(),
        ]);
        cells.extend(extras.iter().map(|extra| self.value(extra)));
        cells
    }

    pub fn value(&self, extra: &Extra) -> Value {
        match extra.origin {
            Origin::Setting => self.start.settings.get(&extra.key).cloned(),
            Origin::Measure => self.measures.get(&extra.key).copied().map(number),
            Origin::Score => self.scores.get(&extra.key).copied().map(number),
        }
        .unwrap_or_default()
    }
}
