//! CSV tables as spreadsheets and people save them.

use std::{collections::BTreeMap, path::Path};

use crate::{Problem, Source, source::read_text};

/// The largest table that [`Table::open`] reads.
const MAX_TABLE_BYTES: u64 = 256 << 20;
/// In order of preference. The last is in no text, and so stands for a table of one column.
const SEPARATORS: [u8; 5] = [b'\t', b';', b',', b'|', 0];
/// The header is looked for in this many rows.
const SAMPLE_ROWS: usize = 200;
const MISSING: [&str; 7] = ["", "na", "n/a", "#n/a", "nan", "null", "-"];

/// A table with named columns. Its separator, a title above its header and its empty rows make no difference.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Table {
    file: String,
    separator: u8,
    header: Row,
    rows: Vec<Row>,
}

/// A row that is not empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    /// Where it starts in the file, from 1.
    pub line: usize,
    /// One for each column, without the space around it.
    pub cells: Vec<String>,
}

impl Table {
    /// Reads a file of at most 256 MiB, which must have the `required` columns.
    pub fn open(path: &Path, required: &[&str]) -> Result<Self, Problem> {
        Self::parse(&path.display().to_string(), &read_text(path, MAX_TABLE_BYTES)?, required)
    }

    /// Reads a table that a [`crate::Library`] found.
    pub fn read(source: &Source, required: &[&str]) -> Result<Self, Problem> {
        Self::parse(source.name(), source.text(), required)
    }

    /// The names of the columns, in lower case and with `_` for spaces and hyphens. A name may be empty.
    pub fn columns(&self) -> &[String] {
        &self.header.cells
    }

    /// The place of a column, however its name is spelled.
    pub fn column(&self, name: &str) -> Option<usize> {
        let name = plain(name);
        self.columns().iter().position(|column| *column == name)
    }

    /// The rows below the header.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Keeps only some rows, each with its line.
    pub fn retain(&mut self, keep: impl FnMut(&Row) -> bool) {
        self.rows.retain(keep);
    }

    /// Whether a column holds something, and nothing but what is written like a number or a missing one.
    pub fn is_numeric(&self, column: usize) -> bool {
        let mut cells = self.rows.iter().map(|row| &row.cells[column]).filter(|cell| !is_missing(cell)).peekable();
        cells.peek().is_some() && cells.all(|cell| looks_numeric(cell))
    }

    /// A column's number in each row; `None` for an empty cell or `NA`. The decimal mark is a point or a comma, and
    /// is decided for the whole column. Where it could as well be a mark of thousands, the column is refused.
    pub fn numbers(&self, column: usize) -> Result<Vec<Option<f64>>, Problem> {
        let cells = || self.rows.iter().map(|row| (row.line, row.cells[column].as_str()));
        let with = |mark: char| cells().filter(move |(_, cell)| cell.contains(mark) && looks_numeric(cell));
        let name = &self.columns()[column];
        let remedy = "Save the numbers with one kind of decimal mark, and with no mark between thousands.";
        if let Some((line, cell)) = with(',').next() {
            if let Some((other_line, other)) = with('.').next() {
                let message =
                    format!("`{name}` has a comma in `{cell}`, and a point in `{other}` on line {other_line}");
                return Err(self.problem(line, message, remedy));
            }
            // Spreadsheets separate by semicolons just where the comma is the decimal mark.
            if self.separator != b';' && with(',').all(|(_, cell)| could_be_thousands(cell)) {
                return Err(self.problem(
                    line,
                    format!("the comma in `{cell}` may mark decimals or thousands"),
                    remedy,
                ));
            }
        }
        let number = |(line, cell): (usize, &str)| match parse_number(cell) {
            None if !is_missing(cell) => {
                let remedy = "Give a plain number such as 1.5, or leave the cell empty.";
                Err(self.problem(line, format!("`{name}` is `{cell}`, which is not a number"), remedy))
            }
            number => Ok(number),
        };
        cells().map(number).collect()
    }

    /// A fault on one of its lines.
    pub fn problem(&self, line: usize, message: impl Into<String>, remedy: impl Into<String>) -> Problem {
        Problem { line: Some(line), ..Problem::of_file(&self.file, message, remedy) }
    }

    fn parse(file: &str, text: &str, required: &[&str]) -> Result<Self, Problem> {
        let text = text.trim_start_matches('\u{feff}');
        let required: Vec<String> = required.iter().map(|name| plain(name)).collect();
        let guesses = SEPARATORS.iter().rev().filter_map(|&separator| {
            let sample: Vec<Row> = rows(text, separator).take(SAMPLE_ROWS).collect();
            let at = find_header(&sample, separator, &required)?;
            let width = sample[at].cells.len();
            let fitting = sample[at..].iter().filter(|row| row.cells.len() == width).count();
            Some(((named(&sample[at], &required), separator != 0, fitting), separator, at))
        });
        let Some((_, separator, at)) = guesses.max_by_key(|(merit, ..)| *merit) else {
            return Err(Problem::of_file(file, "has no row of column names", "Put the names above the columns."));
        };
        let mut below = rows(text, separator).skip(at);
        let typed = below.next().unwrap_or(Row { line: 1, cells: Vec::new() });
        let header = Row { line: typed.line, cells: typed.cells.iter().map(|name| plain(name)).collect() };
        let mut table = Self { file: file.into(), separator, header, rows: Vec::new() };
        table.check_header(&required)?;
        // Tables that were joined end to end repeat their header.
        for mut row in below.filter(|row| row.cells != typed.cells) {
            if width(&row) > typed.cells.len() {
                let message = format!("this row has {} cells, and the header has {}", width(&row), typed.cells.len());
                let remedy = "Put double quotes around a cell that holds the separator, such as \"1,5\".";
                return Err(table.problem(row.line, message, remedy));
            }
            if row.cells.iter().any(|cell| swallowed_rows(cell, separator, typed.cells.len())) {
                let remedy = "Close the double quote that opens on this line, or remove it.";
                return Err(table.problem(row.line, "a quoted cell runs on over the following rows", remedy));
            }
            row.cells.resize(typed.cells.len(), String::new());
            table.rows.push(row);
        }
        Ok(table)
    }

    fn check_header(&self, required: &[String]) -> Result<(), Problem> {
        let columns = self.columns();
        if let Some(missing) = required.iter().find(|name| !columns.contains(name)) {
            let message = format!("there is no column `{missing}` among {}", columns.join(", "));
            return Err(self.problem(self.header.line, message, format!("Name the columns {}.", required.join(", "))));
        }
        let mut seen = std::collections::BTreeSet::new();
        match columns.iter().find(|name| !name.is_empty() && !seen.insert(*name)) {
            Some(name) => {
                Err(self.problem(self.header.line, format!("two columns are called `{name}`"), "Rename one."))
            }
            None => Ok(()),
        }
    }
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let (bytes, mut counted, mut line) = (text.as_bytes(), 0, 1);
    // Reading valid UTF-8 from memory, with rows of any length, cannot fail.
    let rows = reader.into_records().flatten().map(move |record| {
        // The reader's position is where the row before ended, which is before any empty lines.
        let mut start = record.position().map_or(counted, |position| position.byte() as usize);
        start += bytes[start..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let ends_line = |at: &usize| bytes[*at] == b'\n' || bytes[*at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
        line += (std::mem::replace(&mut counted, start)..start).filter(ends_line).count();
        Row { line, cells: record.iter().map(|cell| unquote(cell).into()).collect() }
    });
    rows.filter(|row| width(row) > 0)
}

/// The reader keeps the quotes of a cell that has a space before them.
fn unquote(cell: &str) -> &str {
    let bare = cell.trim();
    let inner = bare.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| cell.starts_with(' ') && !inner.contains('"')).unwrap_or(bare)
}

/// The row with most of the required names, or else the first without numbers that is as wide as most rows are.
fn find_header(sample: &[Row], separator: u8, required: &[String]) -> Option<usize> {
    let naming = (0..sample.len()).rev().max_by_key(|&at| named(&sample[at], required));
    if let Some(at) = naming.filter(|&at| named(&sample[at], required) > 0) {
        return Some(at);
    }
    if separator == 0 {
        let has_title = sample.get(1).is_some_and(|second| second.line > sample[0].line + 1 && is_wordy(second));
        return (!sample.is_empty()).then_some(usize::from(has_title)).filter(|&at| is_wordy(&sample[at]));
    }
    let mut counts = BTreeMap::<usize, usize>::new();
    sample.iter().for_each(|row| *counts.entry(width(row)).or_default() += 1);
    let (usual, _) = counts.into_iter().max_by_key(|&(_, count)| count)?;
    sample.iter().position(|row| width(row) >= usual.max(2)).filter(|&at| is_wordy(&sample[at]))
}

fn named(row: &Row, required: &[String]) -> usize {
    required.iter().filter(|name| row.cells.iter().any(|cell| plain(cell) == **name)).count()
}

fn is_wordy(row: &Row) -> bool {
    !row.cells.iter().any(|cell| looks_numeric(cell))
}

/// Up to the last cell that holds anything.
fn width(row: &Row) -> usize {
    row.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

/// Whether every further line of a cell looks like a row of its own, as after a quote that is never closed.
fn swallowed_rows(cell: &str, separator: u8, columns: usize) -> bool {
    let is_row = |line: &str| line.split(char::from(separator)).count() == columns;
    columns > 1 && cell.contains('\n') && cell.lines().skip(1).all(is_row)
}

fn plain(name: &str) -> String {
    name.to_lowercase().replace('-', " ").split_whitespace().collect::<Vec<_>>().join("_")
}

fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

fn parse_number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").replace('\u{2212}', "-").parse().ok().filter(|number: &f64| number.is_finite())
}

fn looks_numeric(cell: &str) -> bool {
    parse_number(&cell.replace([',', '.'], "")).is_some()
}

fn could_be_thousands(cell: &str) -> bool {
    let (whole, rest) = cell.trim_start_matches(['-', '+', '\u{2212}']).split_once(',').unwrap_or_default();
    (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
}
