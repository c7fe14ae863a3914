//! One table on disk: the same bytes in every locale, and safe to open in a spreadsheet.

use std::{
    borrow::Cow,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use flate2::{Compression, write::GzEncoder};
use serde_json::Value;

use super::parquet::Parquet;
use crate::AnalysisError;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Text,
    Whole,
    Real,
    Flag,
}

#[derive(Debug, Clone)]
pub(crate) struct Column {
    pub name: Cow<'static, str>,
    pub kind: Kind,
    pub unit: Cow<'static, str>,
    pub meaning: Cow<'static, str>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Cell<'a> {
    Empty,
    Text(Cow<'a, str>),
    Whole(i64),
    Real(f64),
    /// Spelled with only the digits that it has.
    Single(f32),
    /// A whole number of steps of so many decimals, which is much quicker to write than a [`Cell::Real`].
    Fixed(i64, u8),
    Flag(bool),
}

impl<'a> Cell<'a> {
    pub fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Some(text.into()).filter(|text| !text.is_empty()).map_or(Self::Empty, Self::Text)
    }

    pub fn whole(number: impl TryInto<i64>) -> Self {
        number.try_into().map_or(Self::Empty, Self::Whole)
    }

    pub fn real(number: Option<f64>) -> Self {
        number.filter(|number| number.is_finite()).map_or(Self::Empty, Self::Real)
    }

    pub fn rounded(number: impl Into<f64>, decimals: u8) -> Self {
        Self::Fixed((number.into() * f64::from(10_u32.pow(decimals.into()))).round() as i64, decimals)
    }

    /// Ticks as seconds to the millisecond.
    pub fn seconds(ticks: u64) -> Self {
        Self::rounded(sightline_tick::seconds(ticks), 3)
    }

    pub fn json(value: &'a Value) -> Self {
        match value {
            Value::Null => Self::Empty,
            Value::Bool(flag) => Self::Flag(*flag),
            Value::Number(number) => number.as_i64().map_or(Self::real(number.as_f64()), Self::Whole),
            Value::String(text) => Self::text(text),
            other => Self::text(other.to_string()),
        }
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Whole(number) => Some(number as f64),
            Self::Real(number) => Some(number),
            Self::Single(number) => Some(number.into()),
            Self::Fixed(steps, decimals) => Some(steps as f64 / f64::from(10_u32.pow(decimals.into()))),
            _ => None,
        }
    }

    /// Appends it as text, just as it is.
    pub fn spell(&self, out: &mut Vec<u8>) {
        match *self {
            Self::Empty => {}
            Self::Text(ref text) => out.extend_from_slice(text.as_bytes()),
            Self::Whole(number) => spell_fixed(number, 0, out),
            Self::Real(number) => out.extend_from_slice((number + 0.0).to_string().as_bytes()),
            Self::Single(number) => drop(write!(out, "{number}")),
            Self::Fixed(steps, decimals) => spell_fixed(steps, decimals, out),
            Self::Flag(flag) => out.extend_from_slice(if flag { b"true" } else { b"false" }),
        }
    }
}

/// Without zeros after the last decimal.
fn spell_fixed(steps: i64, mut decimals: u8, out: &mut Vec<u8>) {
    let (mut rest, mut digits, mut at) = (steps.unsigned_abs(), [0; 32], 32);
    while decimals > 0 && rest % 10 == 0 {
        (rest, decimals) = (rest / 10, decimals - 1);
    }
    let mut written = 0;
    while rest > 0 || written <= decimals {
        if written == decimals && decimals > 0 {
            at -= 1;
            digits[at] = b'.';
        }
        at -= 1;
        (digits[at], rest, written) = (b'0' + (rest % 10) as u8, rest / 10, written + 1);
    }
    if steps < 0 {
        out.push(b'-');
    }
    out.extend_from_slice(&digits[at..]);
}

impl Kind {
    /// The narrowest that holds all of these.
    pub fn of<'a>(cells: impl Iterator<Item = Cell<'a>>) -> Self {
        let kinds = cells.filter_map(|cell| match cell {
            Cell::Empty => None,
            Cell::Text(_) => Some(Self::Text),
            Cell::Whole(_) => Some(Self::Whole),
            Cell::Real(_) | Cell::Single(_) | Cell::Fixed(..) => Some(Self::Real),
            Cell::Flag(_) => Some(Self::Flag),
        });
        let widen = |a, b| match (a, b) {
            _ if a == b => a,
            (Self::Whole, Self::Real) | (Self::Real, Self::Whole) => Self::Real,
            _ => Self::Text,
        };
        kinds.reduce(widen).unwrap_or(Self::Real)
    }
}

/// Written under another name until it is whole, so that a failed export leaves the last one as it was.
pub(crate) struct Table {
    path: PathBuf,
    // Before the draft, so that the file is closed before it is removed.
    writer: Writer,
    draft: Draft,
}

enum Writer {
    Text(Box<Text<File>>),
    Gzip(Box<Text<GzEncoder<File>>>),
    Parquet(Box<Parquet>),
}

struct Text<W: Write> {
    writer: csv::Writer<W>,
    is_bids: bool,
    record: csv::ByteRecord,
    cell: Vec<u8>,
}

struct Draft(PathBuf);

impl Drop for Draft {
    fn drop(&mut self) {
        // A finished table has been renamed, and an unfinished one has an error of its own to report.
        drop(fs::remove_file(&self.0));
    }
}

impl Table {
    /// The path's ending decides the form: `csv`, `parquet`, or as BIDS has them `tsv` and, without a header, `gz`.
    pub fn create(path: &Path, columns: &[Column]) -> Result<Self, AnalysisError> {
        let draft = Draft(path.with_added_extension("part"));
        let file = File::create(&draft.0).map_err(AnalysisError::write(path))?;
        let writer = match path.extension().and_then(|ending| ending.to_str()) {
            Some("parquet") => Writer::Parquet(Parquet::new(file, columns).map_err(AnalysisError::write(path))?.into()),
            Some("gz") => Writer::Gzip(Text::new(GzEncoder::new(file, Compression::fast()), true).into()),
            ending => Writer::Text(Text::new(file, ending == Some("tsv")).into()),
        };
        let mut table = Self { path: path.into(), writer, draft };
        if matches!(table.writer, Writer::Text(_)) {
            table.row(&Vec::from_iter(columns.iter().map(|column| Cell::text(&*column.name))))?;
        }
        Ok(table)
    }

    pub fn row(&mut self, cells: &[Cell]) -> Result<(), AnalysisError> {
        let written = match &mut self.writer {
            Writer::Text(text) => text.row(cells),
            Writer::Gzip(text) => text.row(cells),
            Writer::Parquet(parquet) => parquet.row(cells),
        };
        written.map_err(AnalysisError::write(&self.path))
    }

    pub fn finish(self) -> Result<(), AnalysisError> {
        let closed = match self.writer {
            Writer::Text(text) => text.finish().map(drop),
            Writer::Gzip(text) => text.finish().and_then(GzEncoder::finish).map(drop),
            Writer::Parquet(parquet) => parquet.finish(),
        };
        closed.and_then(|()| fs::rename(&self.draft.0, &self.path)).map_err(AnalysisError::write(&self.path))
    }
}

impl<W: Write> Text<W> {
    fn new(out: W, is_bids: bool) -> Self {
        let separator = if is_bids { b'\t' } else { b',' };
        let writer = csv::WriterBuilder::new().delimiter(separator).buffer_capacity(1 << 16).from_writer(out);
        Self { writer, is_bids, record: csv::ByteRecord::new(), cell: Vec::new() }
    }

    fn row(&mut self, cells: &[Cell]) -> io::Result<()> {
        self.record.clear();
        for cell in cells {
            self.cell.clear();
            if matches!(cell, Cell::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@'])) {
                self.cell.push(b'\'');
            }
            match cell {
                Cell::Empty if self.is_bids => self.cell.extend_from_slice(b"n/a"),
                // Readers of BIDS split at every tab and line end, quoted or not.
                Cell::Text(text) if self.is_bids => {
                    self.cell.extend(text.replace('\t', "\\t").replace('\n', "\\n").replace('\r', "\\r").bytes());
                }
                _ => cell.spell(&mut self.cell),
            }
            self.record.push_field(&self.cell);
        }
        Ok(self.writer.write_byte_record(&self.record)?)
    }

    fn finish(self) -> io::Result<W> {
        self.writer.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}
