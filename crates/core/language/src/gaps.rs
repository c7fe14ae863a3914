//! What a study would show in English, though it is in another language.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, MutexGuard, PoisonError},
};

use sightline_files::{Problem, Problems, Source, Spanned};

use crate::looks_english;

/// So many ids are named.
const LISTED: usize = 12;

pub struct Gaps {
    /// Where the study names its language.
    place: Problem,
    code: String,
    found: Mutex<Found>,
}

#[derive(Default)]
struct Found {
    lacking: BTreeSet<String>,
    /// By built-in file, the first text that has no id.
    built_in: BTreeMap<String, Problem>,
    doubts: BTreeSet<Problem>,
}

impl Gaps {
    pub fn new(place: Problem, code: &str) -> Self {
        Self { place, code: code.into(), found: Mutex::default() }
    }

    fn found(&self) -> MutexGuard<'_, Found> {
        self.found.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn lack(&self, id: &str) {
        self.found().lacking.insert(id.into());
    }

    /// Takes in words that are shown as their file has them.
    pub fn keep_as_written(&self, source: &Source, text: &Spanned<String>) {
        let mut outside_blanks = text.get_ref().split(['{', '}']).step_by(2);
        if source.name().starts_with("built-in ") && outside_blanks.any(|part| part.contains(char::is_alphabetic)) {
            let remedy = "Copy the study that uses it with `sightline new`, and translate the copy's words.";
            let problem =
                source.problem(text.span(), format!("this file has no translation into `{}`", self.code), remedy);
            self.found().built_in.entry(source.name().into()).or_insert(problem);
        } else if looks_english(text.get_ref()) {
            let start = String::from_iter(text.get_ref().chars().take(50));
            let message = format!("the study's language is `{}`, but this seems to be English: “{start}…”", self.code);
            self.found().doubts.insert(source.problem(
                text.span(),
                message,
                "It is shown as it is written. Translate it.",
            ));
        }
    }

    pub fn problems(&self) -> Result<(), Problems> {
        let (found, mut problems, code) = (self.found(), Problems::default(), &self.code);
        found.built_in.values().for_each(|problem| problems.push(problem.clone()));
        if let count @ 1.. = found.lacking.len() {
            let ids = Vec::from_iter(found.lacking.iter().take(LISTED).map(String::as_str)).join(", ");
            let more = if count > LISTED { format!(" and {} more", count - LISTED) } else { String::new() };
            let remedy = format!(
                "Add them to {code}.ftl beside the study, and give each name its `.gender`. `sightline new FOLDER --from en` \
                 gives the English."
            );
            let message = format!("`{code}` lacks messages that this study needs: {ids}{more}");
            problems.push(Problem { message, remedy, ..self.place.clone() });
        }
        problems.or(())
    }

    pub fn doubts(&self) -> Vec<Problem> {
        self.found().doubts.iter().cloned().collect()
    }
}
