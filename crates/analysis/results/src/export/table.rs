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

/// Text is handed on in blocks of this size. What gzip makes of it depends on that.
const BLOCK_BYTES: usize = 1 << 16;
const POWERS: [u64; 9] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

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

    #[inline]
    pub fn rounded(number: impl Into<f64>, decimals: u8) -> Self {
        Self::Fixed((number.into() * POWERS[usize::from(decimals)] as f64).round() as i64, decimals)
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

    #[inline]
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Whole(number) => Some(number as f64),
            Self::Real(number) => Some(number),
            Self::Single(number) => Some(number.into()),
            Self::Fixed(steps, decimals) => Some(steps as f64 / POWERS[usize::from(decimals)] as f64),
            _ => None,
        }
    }

    /// Appends it as text, just as it is.
    pub fn spell(&self, out: &mut Vec<u8>) {
        match *self {
            Self::Empty => {}
            Self::Text(ref text) => out.extend_from_slice(text.as_bytes()),
            Self::Whole(number) => spell_fixed(number, 0, out),
            Self::Real(number) => drop(write!(out, "{}", number + 0.0)),
            Self::Single(number) => drop(write!(out, "{number}")),
            Self::Fixed(steps, decimals) => spell_fixed(steps, decimals, out),
            Self::Flag(true) => out.extend_from_slice(b"true"),
            Self::Flag(false) => out.extend_from_slice(b"false"),
        }
    }
}

/// Without zeros after the last decimal. There are at most eight decimals.
#[inline(always)]
fn spell_fixed(steps: i64, decimals: u8, out: &mut Vec<u8>) {
    let one = POWERS[usize::from(decimals)];
    let (mut whole, fraction) = (steps.unsigned_abs() / one, steps.unsigned_abs() % one);
    // The text is put together from its end in one number, which is twice as quick as adding byte after byte.
    let digits = eight_digits(fraction * POWERS[8 - usize::from(decimals)]);
    let mut text = (u128::from(digits | u64::from_le_bytes([b'0'; 8])) << 8) | u128::from(b'.');
    let mut length = if fraction > 0 { 9 - digits.leading_zeros() as usize / 8 } else { 0 };
    let mut put_before = |byte: u8| (text, length) = ((text << 8) | u128::from(byte), length + 1);
    if whole < 1_000_000 {
        while whole >= 10 {
            put_before(b'0' + (whole % 10) as u8);
            whole /= 10;
        }
        put_before(b'0' + whole as u8);
        if steps < 0 {
            put_before(b'-');
        }
    } else {
        drop(write!(out, "{}{whole}", if steps < 0 { "-" } else { "" }));
    }
    let end = out.len() + length;
    out.extend_from_slice(&text.to_le_bytes());
    out.truncate(end);
}

/// A byte for each decimal digit of a number under 10⁸, with the first digit in the lowest byte.
#[inline(always)]
fn eight_digits(number: u64) -> u64 {
    static FOURS: [[u8; 4]; 10_000] = {
        let (mut all, mut at) = ([[0; 4]; 10_000], 0);
        while at < all.len() {
            all[at] = [(at / 1000) as u8, (at / 100 % 10) as u8, (at / 10 % 10) as u8, (at % 10) as u8];
            at += 1;
        }
        all
    };
    let four = |group: u64| u64::from(u32::from_le_bytes(FOURS[group as usize]));
    four(number / 10_000) | (four(number % 10_000) << 32)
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

/// Writes what `csv::Writer` would, but neither copies numbers nor searches them for what needs quotes.
struct Text<W: Write> {
    out: W,
    is_bids: bool,
    width: usize,
    waiting: Vec<u8>,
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
            Some("gz") => {
                Writer::Gzip(Text::new(GzEncoder::new(file, Compression::fast()), true, columns.len()).into())
            }
            ending => Writer::Text(Text::new(file, ending == Some("tsv"), columns.len()).into()),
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
    fn new(out: W, is_bids: bool, width: usize) -> Self {
        Self { out, is_bids, width, waiting: Vec::new() }
    }

    fn row(&mut self, cells: &[Cell]) -> io::Result<()> {
        if cells.len() != self.width {
            return Err(io::Error::other(format!("a row has {} cells for {} columns", cells.len(), self.width)));
        }
        let (out, separator) = (&mut self.waiting, if self.is_bids { b'\t' } else { b',' });
        let start = out.len();
        for cell in cells {
            match cell {
                Cell::Fixed(steps, decimals) => spell_fixed(*steps, *decimals, out),
                Cell::Whole(digit @ 0..10) => out.push(b'0' + *digit as u8),
                Cell::Text(text) => spell_guarded(text, self.is_bids, out),
                Cell::Empty if self.is_bids => out.extend_from_slice(b"n/a"),
                Cell::Empty => {}
                _ => cell.spell(out),
            }
            out.push(separator);
        }
        out.pop();
        // Readers pass over an empty line.
        out.extend_from_slice(if out.len() == start { b"\"\"\n" } else { b"\n" });
        while self.waiting.len() > BLOCK_BYTES {
            self.out.write_all(&self.waiting[..BLOCK_BYTES])?;
            self.waiting.drain(..BLOCK_BYTES);
        }
        Ok(())
    }

    fn finish(mut self) -> io::Result<W> {
        self.out.write_all(&self.waiting)?;
        self.out.flush().map(|()| self.out)
    }
}

/// So that it stays one cell, and a spreadsheet does not run it.
fn spell_guarded(text: &str, is_bids: bool, out: &mut Vec<u8>) {
    // All that can need care is ASCII up to a comma, or stands in front.
    if text.starts_with(|first: char| first.is_ascii_alphanumeric()) && text.bytes().all(|byte| byte > b',') {
        return out.extend_from_slice(text.as_bytes());
    }
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    let (text, needs_quotes) = match is_bids {
        // Readers of BIDS split at every tab and line end, quoted or not.
        true => (text.replace('\t', "\\t").replace('\n', "\\n").replace('\r', "\\r"), text.contains('"')),
        false => (text.into(), text.contains([',', '"', '\n', '\r'])),
    };
    let quote = if needs_quotes { "\"" } else { "" };
    out.extend_from_slice([quote, guard, &text.replace('"', "\"\""), quote].concat().as_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(cells: &[Cell], is_bids: bool) -> String {
        let mut text = Text::new(Vec::new(), is_bids, cells.len());
        text.row(cells).unwrap();
        String::from_utf8(text.finish().unwrap()).unwrap()
    }

    #[test]
    fn a_fixed_number_is_spelled_as_the_float_of_its_value() {
        let large = (0..15).flat_map(|power| [-1, 0, 1].map(|off| 10_i64.pow(power) + off));
        let large = large.chain((0..10_000).map(|group| group * 10_001));
        for (steps, decimals) in (-1200..1200).chain(large).flat_map(|steps| (0..=8).map(move |it| (steps, it))) {
            let cell = Cell::Fixed(steps, decimals);
            assert_eq!(line(std::slice::from_ref(&cell), false), format!("{}\n", cell.number().unwrap()));
        }
        assert_eq!(line(&[Cell::Fixed(-99_999_912_345_678, 8)], false), "-999999.12345678\n");
        let ends = [Cell::Fixed(i64::MIN, 6), Cell::Whole(i64::MAX)];
        assert_eq!(line(&ends, false), "-9223372036854.775808,9223372036854775807\n");
    }

    #[test]
    fn text_is_quoted_as_the_csv_crate_quotes_it() {
        let pieces = ["", "a", "ü", " ", ",", "\"", "\t", "\n", "\r", "=", "-", "#"];
        let texts = pieces.iter().flat_map(|a| pieces.iter().flat_map(move |b| pieces.map(|c| format!("{a}{b}{c}"))));
        for (text, is_bids) in texts.flat_map(|text| [(text.clone(), false), (text, true)]) {
            let guard = if text.trim_start().starts_with(['=', '-']) { "'" } else { "" };
            let field = match is_bids {
                true if text.is_empty() => "n/a".into(),
                true => text.replace('\t', "\\t").replace('\n', "\\n").replace('\r', "\\r"),
                false => text.clone(),
            };
            for width in [1, 2] {
                let mut theirs =
                    csv::WriterBuilder::new().delimiter(if is_bids { b'\t' } else { b',' }).from_writer(vec![]);
                theirs.write_record(vec![format!("{guard}{field}"); width]).unwrap();
                assert_eq!(line(&vec![Cell::text(&text); width], is_bids).as_bytes(), theirs.into_inner().unwrap());
            }
        }
    }

    #[test]
    fn a_row_of_another_width_is_refused() {
        assert!(Text::new(Vec::new(), false, 2).row(&[Cell::Empty]).is_err());
    }
}
