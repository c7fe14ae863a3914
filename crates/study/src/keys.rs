//! Checks that study and questionnaire files share: misspelt keys, and names that become cells and columns.

use std::collections::BTreeSet;

use serde::de::DeserializeOwned;
use sightline_source::{Problems, Source, Spanned, suggest};
use toml::de::{DeTable, DeValue};

/// The keys allowed in each table, by its dotted path. A table that is not listed may hold any.
pub(crate) type Keys = [(&'static str, &'static [&'static str])];

/// Parses version 1 of a kind of file, and reports every unknown key, where serde would stop at the first.
pub(crate) fn parse<T: DeserializeOwned>(
    source: &Source,
    kind: &str,
    keys: &Keys,
    problems: &mut Problems,
) -> Option<T> {
    problems.take(source.parse::<serde::de::IgnoredAny>(kind, 1))?;
    if let Ok(table) = DeTable::parse(source.text()) {
        walk(source, table.get_ref(), "", keys, problems);
    }
    problems.take(source.parse(kind, 1))
}

fn walk(source: &Source, table: &DeTable, path: &str, keys: &Keys, problems: &mut Problems) {
    let Some((_, known)) = keys.iter().find(|(listed, _)| *listed == path) else { return };
    for (key, value) in table {
        let name = key.get_ref().as_ref();
        if !known.contains(&name) {
            problems.push(source.problem(key.span(), format!("unknown key `{name}`"), suggest(name, known.to_vec())));
            continue;
        }
        let children = match value.get_ref() {
            DeValue::Array(items) => items.iter().collect(),
            _ => vec![value],
        };
        for child in children.iter().filter_map(|child| child.get_ref().as_table()) {
            walk(source, child, &format!("{path}.{name}"), keys, problems);
        }
    }
}

/// Reports names that are blank or given twice.
pub(crate) fn check_names<'a>(
    source: &Source,
    noun: &str,
    names: impl IntoIterator<Item = &'a Spanned<String>>,
    problems: &mut Problems,
) {
    let mut seen = BTreeSet::new();
    for name in names {
        let text = name.get_ref().trim();
        if text.is_empty() {
            problems.push(source.problem(name.span(), format!("this {noun} has no name"), "Give it one."));
        } else if !seen.insert(text.to_lowercase()) {
            let message = format!("the {noun} `{text}` is here twice");
            problems.push(source.problem(name.span(), message, "Rename or remove one of them."));
        }
    }
}

/// Reports a text that is too long for its place on a panel.
pub(crate) fn check_length(source: &Source, text: &Spanned<String>, most: usize, problems: &mut Problems) {
    let length = text.get_ref().trim().chars().count();
    if length > most {
        let message = format!("this text has {length} characters, and its place on the panel holds {most}");
        problems.push(source.problem(text.span(), message, "Shorten it."));
    }
}

/// A text with the same line ends whichever system it was saved on.
pub(crate) fn tidy(text: &Spanned<String>) -> String {
    text.get_ref().trim().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}
