//! Tables as spreadsheets and people save them.

use std::{collections::BTreeMap, path::Path};

use crate::{Problem, Source, source::read_text};

/// The largest table that [`Table::open`] reads.
pub(crate) const MAX_TABLE_BYTES: u64 = 256 << 20;
/// In order of preference. The last is in no text, and so stands for a table of one column.
const SEPARATORS: [u8; 5] = [b'\t', b';', b',', b'|', 0];
/// The header is looked for in this many rows.
const SAMPLE_ROWS: usize = 200;
const MISSING: [&str; 7] = ["", "na", "n/a", "#n/a", "nan", "null", "-"];

/// A table with named columns. Its separator, a title above its header and its empty rows make no difference.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Table {
    file: String,
    pub(crate) separator: u8,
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
        Self::parse(&path.display().to_string(), &read_text(path, MAX_TABLE_BYTES)?, required, required)
    }

    /// Reads a table that a [`crate::Library`] found.
    pub fn read(source: &Source, required: &[&str]) -> Result<Self, Problem> {
        Self::parse(source.name(), source.text(), required, required)
    }

    /// As [`Table::read`], where no column is required. The `likely` names tell the header from a title.
    pub fn read_any(source: &Source, likely: &[&str]) -> Result<Self, Problem> {
        Self::parse(source.name(), source.text(), likely, &[])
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

    /// The line that names the columns.
    pub fn header_line(&self) -> usize {
        self.header.line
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
        let mut marks = Marks::default();
        self.rows.iter().for_each(|row| marks.note(row.line, &row.cells[column]));
        marks.check(self, column, |line| line)?;
        let number = |row: &Row| self.number(column, &row.cells[column], || row.line);
        self.rows.iter().map(number).collect()
    }

    pub(crate) fn number(&self, column: usize, cell: &str, line: impl Fn() -> usize) -> Result<Option<f64>, Problem> {
        match parse_number(cell) {
            None if !is_missing(cell) => {
                let message = format!("`{}` is `{cell}`, which is not a number", self.columns()[column]);
                Err(self.problem(line(), message, "Give a plain number such as 1.5, or leave the cell empty."))
            }
            number => Ok(number),
        }
    }

    /// A fault on one of its lines.
    pub fn problem(&self, line: usize, message: impl Into<String>, remedy: impl Into<String>) -> Problem {
        Problem { line: Some(line), ..Problem::of_file(&self.file, message, remedy) }
    }

    /// The table with no rows yet, and its header as it is typed, which is the row with most of the `required` names.
    pub(crate) fn heading(file: &str, text: &str, required: &[&str]) -> Result<(Self, Row), Problem> {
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
        let typed = rows(text, separator).nth(at).unwrap_or(Row { line: 1, cells: Vec::new() });
        let header = Row { line: typed.line, cells: typed.cells.iter().map(|name| plain(name)).collect() };
        Ok((Self { file: file.into(), separator, header, rows: Vec::new() }, typed))
    }

    fn parse(file: &str, text: &str, likely: &[&str], required: &[&str]) -> Result<Self, Problem> {
        let text = text.trim_start_matches('\u{feff}');
        let (mut table, typed) = Self::heading(file, text, likely)?;
        table.check_header(required)?;
        let below = rows(text, table.separator).skip_while(|row| row.line <= typed.line);
        // Tables that were joined end to end repeat their header. A list of words may well hold the word `word`.
        for mut row in below.filter(|row| width(&typed) < 2 || row.cells != typed.cells) {
            table.check_row(row.cells.iter().map(String::as_str), || row.line)?;
            row.cells.resize(typed.cells.len(), String::new());
            table.rows.push(row);
        }
        Ok(table)
    }

    pub(crate) fn check_row<'a>(
        &self,
        cells: impl Iterator<Item = &'a str>,
        line: impl Fn() -> usize,
    ) -> Result<(), Problem> {
        let (columns, mut width, mut runs_on) = (self.columns().len(), 0, false);
        for (at, cell) in cells.enumerate().filter(|(_, cell)| !cell.is_empty()) {
            (width, runs_on) = (at + 1, runs_on || swallowed_rows(cell, self.separator, columns));
        }
        if width > columns {
            let message = format!("this row has {width} cells, and the header has {columns}");
            let remedy = "Put double quotes around a cell that holds the separator, such as \"1,5\".";
            return Err(self.problem(line(), message, remedy));
        }
        if runs_on {
            let remedy = "Close the double quote that opens on this line, or remove it.";
            return Err(self.problem(line(), "a quoted cell runs on over the following rows", remedy));
        }
        Ok(())
    }

    pub(crate) fn check_header(&self, required: &[&str]) -> Result<(), Problem> {
        let columns = self.columns();
        if let Some(missing) = required.iter().find(|name| self.column(name).is_none()) {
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

/// The decimal marks that a column's cells have, each with the place of the first such cell.
#[derive(Debug, Clone, Default)]
pub(crate) struct Marks {
    comma: Option<(usize, String)>,
    point: Option<(usize, String)>,
    has_decimal_comma: bool,
    has_decimal_point: bool,
    has_whole_number: bool,
    /// Such as `950`.
    has_whole_hundreds: bool,
    /// Such as `108.333`.
    has_hundreds_before_point: bool,
}

impl Marks {
    pub fn note(&mut self, place: usize, cell: &str) {
        // Cells are short and there are millions, so one pass beats a search for each mark.
        let (has_comma, has_point) =
            cell.bytes().fold((false, false), |(comma, point), byte| (comma || byte == b',', point || byte == b'.'));
        if has_comma && !self.has_decimal_comma && looks_numeric(cell) {
            self.comma.get_or_insert_with(|| (place, cell.into()));
            self.has_decimal_comma = !could_be_thousands(cell, ',');
        }
        if has_point && !self.has_decimal_point && looks_numeric(cell) {
            self.point.get_or_insert_with(|| (place, cell.into()));
            self.has_decimal_point = !could_be_thousands(cell, '.');
            self.has_hundreds_before_point |= parse_number(cell).is_some_and(|number| number.abs() >= 100.0);
        }
        if !has_comma
            && !has_point
            && (cell.len() <= 4 || !self.has_whole_number)
            && let Ok(whole) = cell.parse::<i64>()
        {
            self.has_whole_number = true;
            self.has_whole_hundreds |= (100..1000).contains(&whole.unsigned_abs());
        }
    }

    /// Of the column's points. In much of Europe 950 is followed by 1.200, and spreadsheets there separate by
    /// semicolons or tabs.
    fn may_mark_thousands(&self, table: &Table) -> bool {
        let has_comma = |cell: &String| cell.contains(',') && looks_numeric(cell);
        !self.has_decimal_point
            && match table.separator {
                b';' => self.has_whole_number || table.rows.iter().flat_map(|row| &row.cells).any(has_comma),
                b',' => false,
                _ => self.has_whole_hundreds && !self.has_hundreds_before_point,
            }
    }

    /// Refuses a column whose marks could be misread.
    pub fn check(&self, table: &Table, column: usize, line_of: impl Fn(usize) -> usize) -> Result<(), Problem> {
        let remedy = "Save the numbers with one kind of decimal mark, and with no mark between thousands.";
        let Some((place, cell)) = &self.comma else {
            let Some((place, cell)) = self.point.as_ref().filter(|_| self.may_mark_thousands(table)) else {
                return Ok(());
            };
            let message = format!("the point in `{cell}` may mark decimals or thousands");
            return Err(table.problem(line_of(*place), message, remedy));
        };
        let message = match &self.point {
            Some((other_place, other)) => {
                let (name, other_line) = (&table.columns()[column], line_of(*other_place));
                format!("`{name}` has a comma in `{cell}`, and a point in `{other}` on line {other_line}")
            }
            // Spreadsheets separate by semicolons just where the comma is the decimal mark.
            None if table.separator == b';' || self.has_decimal_comma => return Ok(()),
            None => format!("the comma in `{cell}` may mark decimals or thousands"),
        };
        Err(table.problem(line_of(*place), message, remedy))
    }
}

pub(crate) fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes())
}

/// Where the row that the reader has placed at `position` starts, and how many lines end from `from` up to there.
pub(crate) fn lines_up_to(text: &str, from: usize, position: usize) -> (usize, usize) {
    let bytes = text.as_bytes();
    // The reader's position is where the row before ended, which is before any empty lines.
    let start = position + bytes[position..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
    let ends_line = |at: &usize| bytes[*at] == b'\n' || bytes[*at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
    (start, (from..start).filter(ends_line).count())
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let (mut counted, mut line) = (0, 1);
    // Reading valid UTF-8 from memory, with rows of any length, cannot fail.
    let rows = reader(text, separator).into_records().flatten().map(move |record| {
        let (start, lines) = lines_up_to(text, counted, record.position().map_or(counted, |at| at.byte() as usize));
        (counted, line) = (start, line + lines);
        Row { line, cells: record.iter().map(|cell| unquote(cell).into()).collect() }
    });
    rows.filter(|row| width(row) > 0)
}

/// The reader keeps the quotes of a cell that has a space before them.
pub(crate) fn unquote(cell: &str) -> &str {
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
    let wide = sample.iter().position(|row| width(row) >= usual.max(2))?;
    // Notes beside the table make its rows wider than its header.
    let has_note_beside = |above: &Row| {
        let is_set_off = sample[wide].line == above.line + 1 && sample[wide].cells[width(above)].is_empty();
        width(above) >= 2 && is_wordy(above) && (is_set_off || !is_wordy(&sample[wide]))
    };
    sample[..wide].iter().rposition(has_note_beside).or(Some(wide).filter(|&at| is_wordy(&sample[at])))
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
    cell.parse()
        .or_else(|_| cell.replace(',', ".").replace('\u{2212}', "-").parse())
        .ok()
        .filter(|number: &f64| number.is_finite())
}

fn looks_numeric(cell: &str) -> bool {
    parse_number(&cell.replace([',', '.'], "")).is_some()
}

fn could_be_thousands(cell: &str, mark: char) -> bool {
    let (whole, rest) = cell.trim_start_matches(['-', '+', '\u{2212}']).split_once(mark).unwrap_or_default();
    (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
}
