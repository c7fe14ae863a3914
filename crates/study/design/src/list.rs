//! A block's trial list: inline, or from a CSV file or a workbook.

use std::ops::Range;

use serde::Deserialize;
use serde_json::Value;
use sightline_files::{Library, Problem, Problems, Row, Shelf, Source, Spanned, Table};
use sightline_tick::{Declared, Settings};

use crate::file::{Short, Values};

/// One trial of a list.
#[derive(Debug, Clone, Default)]
pub(crate) struct Item {
    pub settings: Values,
    /// Of a row of a file, whose settings have the place of `trials = "…"` in the study file.
    pub origin: Option<Origin>,
}

#[derive(Debug, Clone)]
pub(crate) struct Origin {
    file: String,
    line: usize,
    header_line: usize,
    /// Where the study names the file.
    named_at: Problem,
}

impl Origin {
    pub fn locate(&self, problem: Problem) -> Problem {
        if (&problem.file, problem.line) != (&self.named_at.file, self.named_at.line) {
            return problem;
        }
        if !problem.is_of_name {
            return Problem { file: self.file.clone(), line: Some(self.line), ..problem };
        }
        // Every row has a column that the task does not know, and it is one fault.
        let remedy = format!("{} If the column is only for you to read, start its name with #.", problem.remedy);
        Problem { file: self.file.clone(), line: Some(self.header_line), remedy, ..problem }
    }
}

pub(crate) fn read(
    source: &Source,
    trials: &Spanned<Short<Vec<Values>>>,
    library: &Library,
    declared: impl FnOnce() -> Vec<Declared>,
) -> Result<Vec<Item>, Problems> {
    let items = match trials.get_ref() {
        Short::Full(rows) => rows.iter().map(|row| Item { settings: row.clone(), origin: None }).collect(),
        Short::Plain(Value::String(name)) => {
            let file = library.follow(Shelf::Lists, &Spanned::new(trials.span(), name.clone()), source)?;
            from_table(&file, &declared(), source, trials.span())?
        }
        Short::Plain(other) => {
            let remedy =
                "List the trials' settings or name a CSV file or a workbook. To repeat the same trial, use `repeats`.";
            return Err(source.problem(trials.span(), format!("`trials` is {other}"), remedy).into());
        }
    };
    if items.is_empty() {
        return Err(source.problem(trials.span(), "this list has no trials", "Add one, or remove `trials`.").into());
    }
    Ok(items)
}

fn from_table(file: &Source, declared: &[Declared], study: &Source, span: Range<usize>) -> Result<Vec<Item>, Problems> {
    let names = Vec::from_iter(declared.iter().map(|it| it.name.as_str()));
    let (mut table, mut problems) = (Table::read_any(file, &names)?, Problems::default());
    // A column without a name is a note beside the table, or an index as pandas and R write one.
    let (read, unread): (Vec<usize>, Vec<usize>) = (0..table.columns().len())
        .partition(|&column| !table.columns()[column].is_empty() && !table.columns()[column].starts_with('#'));
    let is_filled = |row: &Row, column: usize| !row.cells[column].is_empty();
    let is_index = |&column: &usize| table.is_numeric(column) && table.rows().iter().all(|row| is_filled(row, column));
    if !unread.iter().any(is_index) {
        // A note that stands lower than the last trial is no trial.
        table.retain(|row| read.iter().any(|&column| is_filled(row, column)));
    }
    let named_at = study.problem(span.clone(), "", "");
    let origin = |line| {
        Some(Origin { file: file.name().into(), line, header_line: table.header_line(), named_at: named_at.clone() })
    };
    let mut items: Vec<Item> =
        table.rows().iter().map(|row| Item { origin: origin(row.line), ..Item::default() }).collect();
    for column in read {
        let known = declared.iter().find(|it| table.column(&it.name) == Some(column));
        let name = known.map_or(&table.columns()[column], |it| &it.name);
        // A task in Rust declares nothing, and wants `01` as a number.
        let may_be_id = !declared.is_empty() || Settings::is_remark(name);
        let is_text = known.and_then(|it| it.is_text).unwrap_or_else(|| may_be_id && has_ids(&table, column));
        let values = problems.take(values(&table, column, is_text)).unwrap_or_default();
        for (item, value) in items.iter_mut().zip(values) {
            item.settings.extend(value.map(|value| (name.clone(), Spanned::new(span.clone(), value))));
        }
    }
    problems.or(items)
}

/// Whether a column's numbers have leading zeros, as in `007`.
fn has_ids(table: &Table, column: usize) -> bool {
    let is_padded = |cell: &str| cell.len() > 1 && cell.starts_with('0') && cell.bytes().all(|it| it.is_ascii_digit());
    table.is_numeric(column) && table.rows().iter().any(|row| is_padded(&row.cells[column]))
}

/// Text stays as it is typed, even `1.10`, `TRUE` or `NA`.
fn values(table: &Table, column: usize, is_text: bool) -> Result<Vec<Option<Value>>, Problem> {
    let cells = table.rows().iter().map(|row| row.cells[column].as_str());
    Ok(if is_text {
        cells.map(|cell| (!cell.is_empty()).then(|| cell.into())).collect()
    } else if table.is_numeric(column) {
        table.numbers(column)?.into_iter().map(|number| number.map(whole_if_it_is)).collect()
    } else {
        cells.map(word).collect()
    })
}

fn whole_if_it_is(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e15 { (number as i64).into() } else { number.into() }
}

/// A cell of a column that is not all numbers, such as one of `100`, `200` and `none`.
fn word(cell: &str) -> Option<Value> {
    let number = cell
        .parse()
        .ok()
        .map(whole_if_it_is)
        .filter(|number| number.to_string().as_str() == cell && number.is_number());
    let truth = cell.to_lowercase().parse::<bool>().ok().map(Value::from);
    (!cell.is_empty()).then(|| number.or(truth).or_else(|| list(cell)).unwrap_or_else(|| cell.into()))
}

/// A list or a table, written as in the study file. A spreadsheet may have curled its quotes.
fn list(cell: &str) -> Option<Value> {
    let text = Some(cell).filter(|cell| cell.starts_with(['[', '{']))?.replace(['“', '”'], "\"");
    Value::deserialize(toml::de::ValueDeserializer::parse(&text).ok()?).ok()
}
