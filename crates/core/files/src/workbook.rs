//! A spreadsheet's workbook as tab-separated text, which is read and recorded as any other table is.

use std::io::Cursor;

use calamine::{Data, DataType, Range, Reader, SheetType, SheetVisible, Sheets};

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;
/// A message and its remedy.
type Fault = (String, &'static str);

const SAVE_AGAIN: &str = "Open it in a spreadsheet program, and save it as .xlsx without a password or as CSV.";

/// Whether the bytes start as a workbook's do: as a zip archive, or as the container of the older `.xls`.
pub(crate) fn may_be(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// The first visible sheet that holds anything. Each row is on the line of its number.
pub(crate) fn text(bytes: &[u8]) -> Result<String, Fault> {
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))
        .map_err(|_| ("is neither text nor a workbook that can be opened".to_owned(), SAVE_AGAIN))?;
    let sheets = workbook.sheets_metadata().to_vec();
    let mut filled = Vec::new();
    for sheet in sheets.into_iter().filter(|it| it.typ == SheetType::WorkSheet && it.visible == SheetVisible::Visible) {
        let cells = workbook.worksheet_range(&sheet.name).map_err(unreadable)?;
        if !cells.is_empty() {
            filled.push((sheet.name, cells));
        }
    }
    let mut filled = filled.into_iter();
    let (name, mut cells) = filled.next().ok_or(("is an empty workbook".to_owned(), "Put the table on a sheet."))?;
    if let Some((other, _)) = filled.find(|(_, other)| other.rows().next() == cells.rows().next()) {
        let message =
            format!("the sheets `{name}` and `{other}` have the same first row, so either could be the table");
        return Err((message, "Put all rows on one sheet, or hide the sheets that are not meant."));
    }
    check_formulas(&mut workbook, &name, &cells)?;
    fill_merged(&mut workbook, &name, &mut cells);
    Ok(tab_separated(&cells))
}

fn unreadable(error: calamine::Error) -> Fault {
    (format!("cannot be read as a workbook: {error}"), SAVE_AGAIN)
}

/// A script that writes formulas does not work them out, and their cells would pass for empty ones.
fn check_formulas(workbook: &mut Workbook, sheet: &str, cells: &Range<Data>) -> Result<(), Fault> {
    let formulas = workbook.worksheet_formula(sheet).map_err(unreadable)?;
    let (top, left) = formulas.start().unwrap_or_default();
    let mut places = formulas.used_cells().map(|(row, column, _)| (top + row as u32, left + column as u32)).peekable();
    let Some(&(first_row, _)) = places.peek() else { return Ok(()) };
    if places.any(|place| cells.get_value(place).is_some_and(|cell| !written(cell).is_empty())) {
        return Ok(());
    }
    let message = format!("its formulas, the first of which is in row {}, have no results", first_row + 1);
    Err((message, "Open it in a spreadsheet program and save it, or replace the formulas by their values."))
}

/// A cell that is merged down over several rows belongs to each of them.
fn fill_merged(workbook: &mut Workbook, sheet: &str, cells: &mut Range<Data>) {
    let merged = match workbook {
        Sheets::Xlsx(workbook) => workbook.worksheet_merge_cells(sheet).and_then(Result::ok),
        Sheets::Xls(workbook) => workbook.worksheet_merge_cells(sheet),
        Sheets::Xlsb(_) | Sheets::Ods(_) => None,
    };
    let (last_row, _) = cells.end().unwrap_or_default();
    for area in merged.unwrap_or_default() {
        let (Some(value), (top, column)) = (cells.get_value(area.start).cloned(), area.start) else { continue };
        (top + 1..=area.end.0.min(last_row)).for_each(|row| cells.set_value((row, column), value.clone()));
    }
}

fn tab_separated(cells: &Range<Data>) -> String {
    // Quotes keep a comma or a semicolon in a cell from being taken for the separator.
    let quoted = |cell: &Data| match written(cell) {
        text if text.contains(['\t', ';', ',', '|', '"', '\n', '\r']) => format!("\"{}\"", text.replace('"', "\"\"")),
        text => text,
    };
    let mut text = "\n".repeat(cells.start().map_or(0, |(top, _)| top as usize));
    text.extend(cells.rows().map(|row| Vec::from_iter(row.iter().map(quoted)).join("\t") + "\n"));
    text
}

/// A date or a time is stored as a count of days, which must not pass for the number that was meant.
fn written(cell: &Data) -> String {
    match cell {
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            let seconds = (time.as_f64() * 86_400.0).round() as i64;
            format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
        }
        Data::DateTime(_) => cell.as_datetime().map_or("#DATE".into(), |date| date.to_string()),
        _ => cell.to_string(),
    }
}
