//! JSON whose parts know where they stand in their file.

use std::{collections::BTreeMap, ops::Range};

use serde::Deserialize;
use serde_json::value::RawValue;
use sightline_files::{Problem, Source};

/// A value in the text of a file.
#[derive(Clone, Copy)]
pub struct Json<'a> {
    source: &'a Source,
    raw: &'a RawValue,
}

impl<'a> Json<'a> {
    pub fn of(source: &'a Source) -> Result<Self, Problem> {
        let raw = serde_json::from_str(source.text().trim_start_matches('\u{feff}'));
        raw.map(|raw| Self { source, raw }).map_err(|error| syntax_problem(source, &error, 1))
    }

    pub fn span(self) -> Range<usize> {
        let start = self.raw.get().as_ptr().addr() - self.source.text().as_ptr().addr();
        start..start + self.raw.get().len()
    }

    pub fn problem(self, message: impl Into<String>, remedy: impl Into<String>) -> Problem {
        self.source.problem(self.span(), message, remedy)
    }

    pub fn parse<T: Deserialize<'a>>(self) -> Option<T> {
        serde_json::from_str(self.raw.get()).ok()
    }

    /// The members that are not `null`.
    pub fn object(self) -> Option<BTreeMap<String, Self>> {
        let members = self.parse::<BTreeMap<String, Option<&RawValue>>>()?.into_iter();
        Some(members.filter_map(|(key, raw)| Some((key, Self { raw: raw?, ..self }))).collect())
    }

    pub fn list(self) -> Option<Vec<Self>> {
        Some(self.parse::<Vec<&RawValue>>()?.into_iter().map(|raw| Self { raw, ..self }).collect())
    }
}

/// For JSON that starts on `first_line` of its file.
pub fn syntax_problem(source: &Source, error: &serde_json::Error, first_line: usize) -> Problem {
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    let remedy = "Correct the JSON: text goes in straight double quotes, and no comma comes before a `]` or `}`.";
    Problem {
        line: Some(first_line + error.line().saturating_sub(1)),
        ..Problem::of_file(source.name(), format!("the JSON cannot be read: {message}"), remedy)
    }
}
