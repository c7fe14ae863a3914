//! Tables of millions of rows, read as a [`Table`] is but a row at a time.

use std::path::Path;

use crate::{
    Problem, Row, Table,
    source::read_text,
    table::{MAX_TABLE_BYTES, Marks, lines_up_to, reader, unquote},
};

/// A table whose rows are visited, and not kept.
#[derive(Debug)]
pub struct LongTable {
    heading: Table,
    typed: Row,
    text: String,
}

/// One row of a [`LongTable`].
#[derive(Debug)]
pub struct Cells<'a> {
    table: &'a LongTable,
    record: csv::StringRecord,
    marks: Vec<Marks>,
}

impl LongTable {
    /// Reads a file of at most 256 MiB, which must have all the columns of one of the `layouts`. Answers which is the
    /// first that it has.
    pub fn open(path: &Path, layouts: &[&[&str]]) -> Result<(Self, usize), Problem> {
        let mut text = read_text(path, MAX_TABLE_BYTES)?;
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        let (heading, typed) = Table::heading(&path.display().to_string(), &text, &layouts.concat())?;
        let missing = |at: &usize| layouts[*at].iter().filter(|name| heading.column(name).is_none()).count();
        let nearest = (0..layouts.len()).min_by_key(missing).unwrap_or(0);
        heading.check_header(layouts.get(nearest).copied().unwrap_or_default())?;
        Ok((Self { heading, typed, text }, nearest))
    }

    /// The place of a column, however its name is spelled.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.heading.column(name)
    }

    /// Visits each row below the header that is not empty. Numbers are sound only if this ends with no problem.
    pub fn rows(&self, mut visit: impl FnMut(&mut Cells) -> Result<(), Problem>) -> Result<(), Problem> {
        let marks = vec![Marks::default(); self.typed.cells.len()];
        let mut cells = Cells { table: self, record: csv::StringRecord::new(), marks };
        let (mut reader, mut is_below) = (reader(&self.text, self.heading.separator), false);
        // Reading valid UTF-8 from memory, with rows of any length, cannot fail.
        while reader.read_record(&mut cells.record).unwrap_or(false) {
            let all = || cells.record.iter().map(unquote);
            // Tables that were joined end to end repeat their header.
            if all().eq(&self.typed.cells) {
                is_below = true;
            } else if is_below && all().any(|cell| !cell.is_empty()) {
                if cells.record.len() > self.typed.cells.len() || cells.record.as_slice().contains('\n') {
                    self.heading.check_row(all(), || cells.line())?;
                }
                visit(&mut cells)?;
            }
        }
        let mut columns = cells.marks.iter().enumerate();
        columns.try_for_each(|(column, marks)| marks.check(&self.heading, column, |position| self.line_at(position)))
    }

    fn line_at(&self, position: usize) -> usize {
        1 + lines_up_to(&self.text, 0, position).1
    }
}

impl Cells<'_> {
    /// Without the space around it; empty where the row is short.
    pub fn text(&self, column: usize) -> &str {
        self.record.get(column).map_or("", unquote)
    }

    /// As [`Table::numbers`] reads it.
    pub fn number(&mut self, column: usize) -> Result<Option<f64>, Problem> {
        let (position, cell) = (self.position(), self.record.get(column).map_or("", unquote));
        self.marks[column].note(position, cell);
        self.table.heading.number(column, cell, || self.line())
    }

    fn position(&self) -> usize {
        self.record.position().map_or(0, |position| position.byte() as usize)
    }

    fn line(&self) -> usize {
        self.table.line_at(self.position())
    }
}
