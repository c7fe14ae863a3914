//! One CSV file, the same in every locale and safe to open in a spreadsheet.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use serde_json::Value;

use crate::ExportError;

/// A column's name, unit and meaning.
pub(crate) type Column = (&'static str, &'static str, &'static str);

/// Written under another name until it is whole, so that a failed export leaves the last one as it was.
pub(crate) struct Table {
    path: PathBuf,
    writer: csv::Writer<File>,
}

impl Table {
    pub fn create<'a>(
        folder: &Path,
        name: &str,
        columns: impl IntoIterator<Item = &'a str>,
    ) -> Result<Self, ExportError> {
        let path = folder.join(name);
        let file = File::create(draft(&path)).map_err(|cause| ExportError::Write { path: path.clone(), cause })?;
        let mut table = Self { path, writer: csv::Writer::from_writer(file) };
        table.row(columns.into_iter().map(Value::from))?;
        Ok(table)
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = Value>) -> Result<(), ExportError> {
        let written = self.writer.write_record(cells.into_iter().map(cell));
        written.map_err(|error| ExportError::Write { path: self.path.clone(), cause: io::Error::from(error) })
    }

    pub fn finish(self) -> Result<(), ExportError> {
        let Self { path, writer } = self;
        let closed = writer.into_inner().map(drop).map_err(csv::IntoInnerError::into_error);
        closed.and_then(|()| fs::rename(draft(&path), &path)).map_err(|cause| ExportError::Write { path, cause })
    }
}

fn draft(path: &Path) -> PathBuf {
    path.with_extension("csv.part")
}

/// A number, whole where it can be: a count of 3 is not `3.0`.
pub(crate) fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { Value::from(value as i64) } else { Value::from(value) }
}

/// Ticks as seconds to the millisecond.
pub(crate) fn seconds(ticks: u64) -> Value {
    number((sightline_tick::seconds(ticks) * 1000.0).round() / 1000.0)
}

fn cell(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{text}"),
        Value::String(text) => text,
        other => other.to_string(),
    }
}
