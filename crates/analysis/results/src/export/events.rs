//! What each kind of event and each of its fields means, for the codebook. The descriptions are in `events.txt`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use crate::participant::Participant;

const UNDESCRIBED: &str = "Not described by Sightline. See the task that emits it.";

/// The kinds of event that an export holds, each with the fields that it was seen with.
#[derive(Default)]
pub(crate) struct Seen(BTreeMap<String, BTreeSet<String>>);

/// Of a kind of event, where `field` is empty, or else of one of its fields.
pub(crate) struct Description<'a> {
    pub kind: &'a str,
    pub field: &'a str,
    pub unit: &'static str,
    pub meaning: &'static str,
}

impl Seen {
    pub fn add(&mut self, participant: &Participant) {
        for event in &participant.events {
            let fields = self.0.entry(event.kind.clone()).or_default();
            fields.extend(event.data.as_object().into_iter().flat_map(Map::keys).cloned());
        }
    }

    /// Each kind, followed by its fields.
    pub fn descriptions(&self) -> impl Iterator<Item = Description<'_>> {
        self.0.iter().flat_map(|(kind, fields)| {
            std::iter::once("").chain(fields.iter().map(String::as_str)).map(move |field| {
                let known = known().find(|it| it.kind == kind && it.field == field);
                known.unwrap_or(Description { kind, field, unit: "", meaning: UNDESCRIBED })
            })
        })
    }

    /// The same for a BIDS sidecar.
    pub fn to_json(&self) -> Value {
        let mut kinds = json!({});
        for Description { kind, field, unit, meaning } in self.descriptions() {
            let entry = if field.is_empty() { &mut kinds[kind] } else { &mut kinds[kind]["Fields"][field] };
            entry["Description"] = json!(meaning);
            if !unit.is_empty() {
                entry["Units"] = json!(unit);
            }
        }
        kinds
    }
}

impl Description<'_> {
    /// What the codebook's `column` calls it.
    pub fn name(&self) -> String {
        match self.field {
            "" => format!("kind {}", self.kind),
            field => format!("data.{field} of {}", self.kind),
        }
    }
}

fn known<'a>() -> impl Iterator<Item = Description<'a>> {
    let lines = include_str!("events.txt").lines().filter(|line| !line.starts_with('#'));
    let entries = lines.filter_map(|line| line.split_once(": ")).scan("", |kinds, (name, meaning)| {
        let field = name.strip_prefix("    ").unwrap_or_else(|| {
            *kinds = name;
            ""
        });
        let (field, unit) = field.strip_suffix(']').and_then(|it| it.split_once(" [")).unwrap_or((field, ""));
        Some(kinds.split(", ").map(move |kind| Description { kind, field, unit, meaning }))
    });
    entries.flatten()
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    use super::*;

    /// The product's code under a folder, with no space in it.
    fn code(path: &Path, all: &mut String) {
        if path.is_dir() && !path.ends_with("tests") && !path.ends_with("benches") {
            fs::read_dir(path).unwrap().for_each(|entry| code(&entry.unwrap().path(), all));
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            let text = fs::read_to_string(path).unwrap();
            all.extend(text.split("#[cfg(test)]").take(1).flat_map(str::split_whitespace));
        }
    }

    /// The keys at the top of the `json!` object that starts the text.
    fn keys(text: &str) -> Vec<&str> {
        let (mut keys, mut depth) = (Vec::new(), 0);
        for (at, letter) in text.char_indices() {
            depth += i32::from("{[(".contains(letter)) - i32::from("}])".contains(letter));
            match depth {
                0 => break,
                1 if text[at..].starts_with("\":") => keys.extend(text[..at].rsplit('"').next()),
                _ => {}
            }
        }
        keys
    }

    /// This finds the events that no test brings about. The tests of the command line check those that it cannot see.
    #[test]
    fn every_kind_and_field_that_the_code_spells_out_is_described() {
        let (mut all, mut found) = (String::new(), Vec::new());
        for folder in ["../..", "../../../plugins"] {
            code(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &mut all);
        }
        for opening in ["Event{kind:\"", ".event(\""] {
            for (kind, rest) in all.split(opening).skip(1).filter_map(|after| after.split_once('"')) {
                let data = [",data:json!(", ",json!("].iter().find_map(|start| rest.strip_prefix(start));
                let fields = data.filter(|data| data.starts_with('{')).map(keys).unwrap_or_default();
                found.extend(fields.into_iter().chain([""]).map(|field| (kind, field)));
            }
        }
        assert!(found.contains(&("time_skipped", "skipped_s")) && found.contains(&("skip", "what")));
        found.retain(|&(kind, field)| !known().any(|it| it.kind == kind && it.field == field));
        assert!(found.is_empty(), "describe these in events.txt: {found:?}");
    }
}
