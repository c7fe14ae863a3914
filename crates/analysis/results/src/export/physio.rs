//! A sitting's recorded streams in BIDS: numbers as physiological recordings, and text as behaviour.

use std::path::PathBuf;

use serde_json::json;
use sightline_recording::StreamInfo;

use super::{
    bids::{described, label, unused, write_json},
    codebook::column,
    streams::{blocks, is_same, values, with_channels},
    table::{Cell, Column, Kind, Table},
};
use crate::{AnalysisError, folder::Recording};

/// Most readers of BIDS count rows to tell the time, so a silence that is longer than this is filled with empty ones.
const GAP_US: f64 = 250_000.0;
const MAX_FILLING_ROWS: i64 = 10_000_000;

struct Track {
    info: StreamInfo,
    label: String,
    stem: PathBuf,
    columns: Vec<Column>,
    table: Table,
    rows: u64,
    span_us: (i64, i64),
}

/// `stem` gives a file's path without its ending, from a stream's label and whether it is text.
pub(super) fn write(
    sitting: &Recording,
    task: &str,
    keeps_text: bool,
    stem: impl Fn(&str, bool) -> PathBuf,
) -> Result<(), AnalysisError> {
    let mut tracks = Vec::<Track>::new();
    for (info, samples) in blocks(sitting, keeps_text) {
        let at = tracks.iter().position(|track| is_same(&track.info, &info)).unwrap_or(tracks.len());
        if at == tracks.len() {
            let is_taken = |name: &str| name == "eye1" || tracks.iter().any(|track| track.label == name);
            let label = unused(&label(&info.stream, "stream"), is_taken);
            let time = column("timestamp", Kind::Real, "s", "When it was measured, since the recording began.");
            let (stem, columns) = (stem(&label, info.is_text), with_channels(vec![time], &info));
            let table =
                Table::create(&stem.with_added_extension(if info.is_text { "tsv" } else { "tsv.gz" }), &columns)?;
            let span_us = (samples.times_us[0], samples.times_us[0]);
            tracks.push(Track { info: (*info).clone(), label, stem, columns, table, rows: 0, span_us });
        }
        let track = &mut tracks[at];
        for (at, &time_us) in samples.times_us.iter().enumerate() {
            track.fill_to(time_us)?;
            track.row(time_us, values(&info, &samples, at))?;
        }
    }
    tracks.into_iter().try_for_each(|track| track.finish(task))
}

impl Track {
    fn row<'a>(&mut self, time_us: i64, values: impl Iterator<Item = Cell<'a>>) -> Result<(), AnalysisError> {
        (self.rows, self.span_us.1) = (self.rows + 1, time_us);
        self.table.row(&Vec::from_iter([Cell::Fixed(time_us, 6)].into_iter().chain(values)))
    }

    fn fill_to(&mut self, time_us: i64) -> Result<(), AnalysisError> {
        let (last_us, width) = (self.span_us.1, self.info.channels.len());
        let gap_us = time_us.saturating_sub(last_us) as f64;
        let is_filled = gap_us > GAP_US && !self.info.is_text;
        let steps =
            if is_filled { ((gap_us * self.info.rate_hz / 1e6).round() as i64).min(MAX_FILLING_ROWS) } else { 0 };
        let empty = || std::iter::repeat_n(Cell::Empty, width);
        (1..steps).try_for_each(|step| self.row(last_us + (gap_us * step as f64 / steps as f64) as i64, empty()))
    }

    fn finish(self, task: &str) -> Result<(), AnalysisError> {
        let Self { info, label, stem, columns, table, rows, span_us: (first, last) } = self;
        table.finish()?;
        let rate_hz = if last > first { (rows - 1) as f64 * 1e6 / (last as f64 - first as f64) } else { info.rate_hz };
        let fields = match info.is_text {
            true => json!({ "TaskName": format!("{task}stream{label}") }),
            false => json!({
                "PhysioType": "generic",
                "SamplingFrequency": (rate_hz * 1e6).round() / 1e6,
                "SamplingDescription": "The frequency is the mean, on the recording's clock. `timestamp` has each sample's own time.",
                "StartTime": first as f64 / 1e6,
                "Columns": Vec::from_iter(columns.iter().map(|column| &column.name)),
            }),
        };
        write_json(&stem.with_added_extension("json"), described(&columns, fields))
    }
}
