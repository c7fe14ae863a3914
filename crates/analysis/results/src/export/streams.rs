//! A table for each recorded stream, and the table of what was said aloud.

use std::path::{Path, PathBuf};

use sightline_recording::{Samples, StreamInfo};

use super::{
    anonymous::stand_in,
    codebook::{self, column},
    rows,
    table::{Cell, Column, Kind, Table},
};
use crate::{
    AnalysisError,
    folder::Recording,
    participant::Participant,
    sensors::{self, Place, THOUGHT_ALOUD},
};

/// Starts the name of a stream's table.
pub(crate) const PREFIX: &str = "stream_";
pub(crate) const TRANSCRIPT: &str = "transcript";

/// They are made as their streams are met, since only the recordings know the channels.
pub(crate) struct StreamTables {
    out: PathBuf,
    ending: &'static str,
    keeps_text: bool,
    tables: Vec<(StreamInfo, String, Vec<Column>, Table)>,
}

/// Whether two have the same columns.
pub(crate) fn is_same(a: &StreamInfo, b: &StreamInfo) -> bool {
    (&a.stream, &a.channels, a.is_text) == (&b.stream, &b.channels, b.is_text)
}

/// A sitting's samples. Unless it `keeps_text`, a text that is no whole number gets a stand-in, so that equal ones stay equal.
pub(crate) fn blocks(
    sitting: &Recording,
    keeps_text: bool,
) -> impl Iterator<Item = (std::sync::Arc<StreamInfo>, Samples)> {
    sensors::blocks(sitting).map(move |(info, mut samples)| {
        let is_hidden = |text: &&mut String| !keeps_text && text.parse::<u16>().is_err();
        samples.texts.iter_mut().filter(is_hidden).for_each(|text| *text = stand_in(text));
        (info, samples)
    })
}

/// `columns`, and then one for each channel.
pub(crate) fn with_channels(mut columns: Vec<Column>, info: &StreamInfo) -> Vec<Column> {
    for channel in &info.channels {
        let mut name = channel.label.clone();
        while columns.iter().any(|column| column.name == name) || name.starts_with(['=', '+', '-', '@']) {
            name.insert_str(0, "channel_");
        }
        let kind = if info.is_text { Kind::Text } else { Kind::Real };
        let meaning = format!("The channel {} of the stream {}, as it was sent.", channel.label, info.stream).into();
        columns.push(Column { name: name.into(), kind, unit: channel.unit.clone().into(), meaning });
    }
    columns
}

/// The values of one of some samples.
pub(crate) fn values<'a>(info: &StreamInfo, samples: &'a Samples, at: usize) -> impl Iterator<Item = Cell<'a>> {
    (at * info.channels.len()..(at + 1) * info.channels.len()).map(move |at| match samples.numbers.get(at) {
        Some(&number) if info.is_double || !number.is_finite() => Cell::real(Some(number)),
        Some(&number) => Cell::Single(number as f32),
        None => Cell::text(&samples.texts[at]),
    })
}

impl StreamTables {
    pub fn new(out: &Path, ending: &'static str, keeps_text: bool) -> Self {
        Self { out: out.into(), ending, keeps_text, tables: Vec::new() }
    }

    /// A stream whose channels differ from those that it had before gets a further table.
    fn table(&mut self, info: &StreamInfo) -> Result<&mut Table, AnalysisError> {
        let at = self.tables.iter().position(|(known, ..)| is_same(known, info)).unwrap_or(self.tables.len());
        if at == self.tables.len() {
            let number = match self.tables.iter().filter(|(known, ..)| known.stream == info.stream).count() {
                0 => String::new(),
                earlier => format!("-{}", earlier + 1),
            };
            let stream = info.stream.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
            let name = format!("{PREFIX}{stream}{number}.{}", self.ending);
            let time = column(
                "time_s",
                Kind::Real,
                "s",
                "When it was measured, since the recording began, with drift corrected.",
            );
            let columns =
                with_channels(codebook::keyed([codebook::SITTING, time, codebook::TRIAL_TIME, codebook::PAUSED]), info);
            let table = Table::create(&self.out.join(&name), &columns)?;
            self.tables.push((info.clone(), name, columns, table));
        }
        Ok(&mut self.tables[at].3)
    }

    pub fn add(&mut self, participant: &Participant, sitting: &Recording) -> Result<(), AnalysisError> {
        for (info, samples) in blocks(sitting, self.keeps_text) {
            let table = self.table(&info)?;
            for (at, &time_us) in samples.times_us.iter().enumerate() {
                let place = Place::of(&participant.attempts, sitting.header.sitting, time_us);
                let mut cells = rows::key(participant, place.attempt.map(|at| &participant.attempts[at]));
                let trial_time = place.trial_us.map_or(Cell::Empty, |time_us| Cell::Fixed(time_us, 6));
                cells.extend([
                    Cell::whole(sitting.header.sitting),
                    Cell::Fixed(time_us, 6),
                    trial_time,
                    Cell::Flag(place.is_paused),
                ]);
                cells.extend(values(&info, &samples, at));
                table.row(&cells)?;
            }
        }
        Ok(())
    }

    /// Each with its file's name and its columns.
    pub fn tables(self) -> impl Iterator<Item = ((String, Vec<Column>), Table)> {
        self.tables.into_iter().map(|(_, name, columns, table)| ((name, columns), table))
    }
}

pub(crate) fn transcript_columns() -> Vec<Column> {
    codebook::keyed([
        codebook::SITTING,
        column("time_s", Kind::Real, "s", "When the sentence began, since the recording began."),
        column("end_s", Kind::Real, "s", "When it ended."),
        codebook::TRIAL_TIME,
        column(
            "text",
            Kind::Text,
            "",
            "What the participant said, as the model heard it, unless somebody corrected that.",
        ),
        column("model", Kind::Text, "", "The model that transcribed it."),
    ])
}

pub(crate) fn transcript_rows(participant: &Participant) -> impl Iterator<Item = Vec<Cell<'_>>> {
    participant.events.iter().filter(|event| event.kind == THOUGHT_ALOUD).map(|event| {
        let attempt = event.attempt.map(|at| &participant.attempts[at]);
        let trial_time = attempt.map_or(Cell::Empty, |attempt| Cell::seconds(attempt.clock(event.tick)));
        let [end, text, model] = ["end_s", "text", "model"].map(|field| Cell::json(&event.data[field]));
        [
            rows::key(participant, attempt),
            vec![Cell::whole(event.sitting), Cell::seconds(event.tick), end, trial_time, text, model],
        ]
        .concat()
    })
}
