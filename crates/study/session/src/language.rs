//! Checks that a study can be run in its language: with no English page, and no voice reading another language's words.

use std::collections::BTreeSet;

use sightline_design::Study;
use sightline_files::{Problems, Source};
use sightline_language::looks_english;
use sightline_tick::Plan;

use crate::form_pages::keyboard;

const MOST_KEYS_IN_ROW: usize = 16;

pub(crate) fn check<'a>(
    study: &Study,
    plans: impl Iterator<Item = &'a dyn Plan>,
    source: &Source,
    problems: &mut Problems,
) {
    let (language, code) = (&study.language, study.language.code());
    if language.is_english() || problems.take(language.problems()).is_none() {
        return;
    }
    let mut fault = |message: String, remedy: &str| problems.push(source.problem(study.task.span(), message, remedy));
    let rows = Vec::from_iter(keyboard(language).split_whitespace().map(|row| row.chars().count()));
    if rows.len() != 4 || rows.iter().any(|keys| *keys > MOST_KEYS_IN_ROW) || !keyboard(language).contains('⌫') {
        let remedy = format!(
            "Give four rows of up to {MOST_KEYS_IN_ROW} keys, with spaces between the rows and ⌫ among the keys."
        );
        fault(format!("the message `language-keyboard` of `{code}` is no keyboard"), &remedy);
    }
    let (mut lines, mut speaks) = (BTreeSet::new(), false);
    for plan in plans {
        lines.extend(plan.lines());
        speaks |= plan.needs().voice;
    }
    if study.voice.is_none() && (speaks || !lines.is_empty()) {
        fault(format!("this task speaks, and `{code}` has no voice"), "Name a Piper voice as `voice` in the study.");
    }
    let english = Vec::from_iter(lines.iter().filter(|line| looks_english(line)));
    if let [first, _, ..] = english[..] {
        let message =
            format!("the voice for `{code}` would read {} English sentences, such as “{first}”", english.len());
        fault(message, "Write the talk, the partner or the activity in the study's language.");
    }
}
