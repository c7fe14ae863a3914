//! Checks that study and questionnaire files share: misspelt keys, and names that become cells and columns.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;
use sightline_files::{Problems, Source, Spanned, suggest};
use toml::de::{DeTable, DeValue};

use crate::schema;

/// Parses version 1 of a kind of file, and reports every key that its schema lacks, where serde would stop at the
/// first.
pub(crate) fn parse<T: DeserializeOwned + JsonSchema>(
    source: &Source,
    kind: &str,
    problems: &mut Problems,
) -> Option<T> {
    problems.take(source.parse::<serde::de::IgnoredAny>(kind, 1))?;
    if let Ok(table) = DeTable::parse(source.text()) {
        walk(source, &DeValue::Table(table.into_inner()), &schema::of::<T>(kind), problems);
    }
    problems.take(source.parse(kind, 1))
}

fn walk(source: &Source, value: &DeValue, schema: &Value, problems: &mut Problems) {
    for alternative in schema["anyOf"].as_array().into_iter().flatten() {
        walk(source, value, alternative, problems);
    }
    match (value, schema["properties"].as_object()) {
        (DeValue::Array(items), _) => {
            items.iter().for_each(|item| walk(source, item.get_ref(), &schema["items"], problems))
        }
        (DeValue::Table(table), None) => {
            table.values().for_each(|item| walk(source, item.get_ref(), &schema["additionalProperties"], problems));
        }
        (DeValue::Table(table), Some(known)) => {
            for (key, item) in table {
                let name = key.get_ref().as_ref();
                match known.get(name) {
                    Some(schema) => walk(source, item.get_ref(), schema, problems),
                    None => {
                        let remedy = suggest(name, known.keys().map(String::as_str));
                        problems.push(source.problem(key.span(), format!("unknown key `{name}`"), remedy));
                    }
                }
            }
        }
        _ => {}
    }
}

/// Which of `known` a word is, in any letter case and with a space or `_` for `-`.
pub(crate) fn one_of(
    source: &Source,
    noun: &str,
    word: &Spanned<String>,
    known: &[&'static str],
    problems: &mut Problems,
) -> Option<&'static str> {
    let typed = word.get_ref().trim().to_lowercase().replace([' ', '_'], "-");
    let found = known.iter().copied().find(|name| *name == typed);
    if found.is_none() {
        let remedy = suggest(&typed, known.iter().copied());
        problems.push(source.problem(word.span(), format!("unknown {noun} `{}`", word.get_ref()), remedy));
    }
    found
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

/// An optional text that is checked for its length; empty if it is left out.
pub(crate) fn words(source: &Source, text: &Option<Spanned<String>>, most: usize, problems: &mut Problems) -> String {
    text.as_ref().inspect(|text| check_length(source, text, most, problems)).map(tidy).unwrap_or_default()
}
