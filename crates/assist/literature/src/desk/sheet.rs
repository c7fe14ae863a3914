//! The outline as a table, to count what is in it and to have it rated.

use std::collections::{BTreeSet, HashMap};

use sightline_files::as_text;

use super::{outline::Node, references::Reference};
use crate::error::{Error, Result};

const COLUMNS: [&str; 9] =
    ["level", "kind", "text", "papers", "threads", "excerpts", "references", "rating", "comment"];

/// As CSV, with a row for each node in the order of reading. The first is the root's, and so has the totals.
pub(crate) fn sheet(outline: &Node, references: &[Reference]) -> Result<String> {
    let mut key_of = HashMap::new();
    for reference in references {
        key_of.extend(reference.ids.iter().map(|id| (id.clone(), reference.key.clone())));
    }
    let (mut rows, mut waiting) = (Vec::new(), vec![(outline, 0)]);
    while let Some((node, level)) = waiting.pop() {
        rows.push(row(node, level, &key_of));
        waiting.extend(node.children.iter().rev().map(|child| (child, level + 1)));
    }
    table(COLUMNS, &rows)
}

fn row(node: &Node, level: usize, key_of: &HashMap<String, String>) -> [String; 9] {
    let kind = match &node.quote {
        None if level == 0 => "outline",
        None => "thread",
        Some(quote) if quote.paper.is_empty() => "note",
        Some(_) if node.is_edited() => "edited excerpt",
        Some(_) => "excerpt",
    };
    let own = node.quote.iter().flat_map(|quote| quote.papers()).filter_map(|id| key_of.get(id).cloned());
    let all = node.all();
    let quotes = Vec::from_iter(all.iter().filter_map(|it| it.quote.as_ref()));
    let used = BTreeSet::from_iter(quotes.iter().flat_map(|quote| quote.papers()).filter_map(|id| key_of.get(id)));
    [
        level.to_string(),
        kind.into(),
        node.text.clone(),
        Vec::from_iter(own).join(" "),
        all.iter().skip(1).filter(|it| it.quote.is_none()).count().to_string(),
        quotes.len().to_string(),
        used.len().to_string(),
        String::new(),
        String::new(),
    ]
}

/// CSV in which a spreadsheet takes no cell for a formula.
pub(super) fn table<const N: usize>(columns: [&str; N], rows: &[[String; N]]) -> Result<String> {
    let mut table = csv::Writer::from_writer(Vec::new());
    let written = table.write_record(columns).and_then(|()| {
        rows.iter().try_for_each(|row| table.write_record(row.iter().map(|cell| as_text(cell).into_owned())))
    });
    let bytes = written.ok().and_then(|()| table.into_inner().ok());
    bytes
        .and_then(|bytes| String::from_utf8(bytes).ok())
        .ok_or_else(|| Error::failed("the table cannot be written", "Try again."))
}
