//! A study file's `[analysis]`: the measures that the report plots, and how it tests them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use sightline_source::{Problems, Source, Spanned, suggest};

const CORRECTIONS: [&str; 2] = ["holm", "bonferroni"];
const SPHERICITIES: [&str; 2] = ["mauchly", "always"];
const TESTS: [&str; 4] = ["parametric", "ranks", "both", "none"];
const MAX_MEASURES: usize = 200;

/// What the report plots and tests.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
#[non_exhaustive]
pub struct Analysis {
    /// How the p values of pairs are corrected: `holm`, the default, or `bonferroni`.
    #[schemars(with = "Option<String>")]
    pub correction: Option<Spanned<String>>,
    /// When the Greenhouse-Geisser correction is made: if `mauchly`'s test asks for it, the default, or `always`.
    #[schemars(with = "Option<String>")]
    pub sphericity: Option<Spanned<String>>,
    /// With none, the report shows every measure and score.
    #[serde(default)]
    pub measures: Vec<AnalysedMeasure>,
}

/// One measure to plot and test.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
#[non_exhaustive]
pub struct AnalysedMeasure {
    /// `duration_s`, a measure of the task, a questionnaire's score, or `questionnaire/question`.
    #[schemars(with = "String")]
    pub name: Spanned<String>,
    /// Its heading in the report.
    pub title: Option<String>,
    /// The blocks whose trials are taken together. By default, each block that is not practice on its own.
    #[serde(default)]
    #[schemars(with = "Vec<String>", skip_serializing_if = "Vec::is_empty")]
    pub blocks: Vec<Spanned<String>>,
    /// Up to three factors or settings, `condition` or `block`. By default, the block's factors.
    #[serde(default)]
    #[schemars(with = "Vec<String>", skip_serializing_if = "Vec::is_empty")]
    pub by: Vec<Spanned<String>>,
    /// The conditions or levels whose trials are compared. By default, all.
    #[serde(default)]
    #[schemars(with = "Vec<String>", skip_serializing_if = "Vec::is_empty")]
    pub only: Vec<Spanned<String>>,
    /// `parametric`, the default, `ranks`, `both` or `none`.
    #[schemars(with = "Option<String>")]
    pub test: Option<Spanned<String>>,
    /// Two measures of the task that say where across and up each trial lies on a map of this one.
    #[schemars(with = "Option<[String; 2]>")]
    pub map: Option<[Spanned<String>; 2]>,
    /// What others found, as text by condition, to stand beside the results.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, String>", skip_serializing_if = "BTreeMap::is_empty")]
    pub published: BTreeMap<Spanned<String>, String>,
    /// Where they did.
    pub published_in: Option<String>,
}

impl Analysis {
    /// Trims every name, and reports what is wrong whatever the task and the blocks are.
    pub(crate) fn checked(mut self, source: &Source, problems: &mut Problems) -> Self {
        choose(source, "correction", &mut self.correction, &CORRECTIONS, problems);
        choose(source, "sphericity", &mut self.sphericity, &SPHERICITIES, problems);
        if let Some(first_over) = self.measures.get(MAX_MEASURES) {
            let message = format!("the analysis has {} measures", self.measures.len());
            problems.push(source.problem(first_over.name.span(), message, format!("Name at most {MAX_MEASURES}.")));
            self.measures.truncate(MAX_MEASURES);
        }
        for measure in &mut self.measures {
            choose(source, "test", &mut measure.test, &TESTS, problems);
            let names = measure.blocks.iter_mut().chain(&mut measure.by).chain(measure.map.iter_mut().flatten());
            for name in names.chain(&mut measure.only).chain([&mut measure.name]) {
                *name.get_mut() = name.get_ref().trim().to_owned();
            }
            match &measure.by[..] {
                [_, _, _, fourth, ..] => {
                    let remedy = "Name up to three, or `condition` for every combination as one factor.";
                    problems.push(source.problem(fourth.span(), "`by` has more than three factors", remedy));
                }
                [first, again] | [first, again, _] | [first, _, again] | [_, first, again]
                    if first.get_ref() == again.get_ref() =>
                {
                    problems.push(source.problem(again.span(), "`by` names this twice", "Remove one of them."));
                }
                _ => {}
            }
        }
        self
    }
}

fn choose(source: &Source, noun: &str, given: &mut Option<Spanned<String>>, known: &[&str], problems: &mut Problems) {
    let Some(given) = given else { return };
    let word = given.get_ref().trim().to_lowercase();
    if !known.contains(&word.as_str()) {
        problems.push(source.problem(given.span(), format!("unknown {noun} `{word}`"), suggest(&word, known.to_vec())));
    }
    *given.get_mut() = word;
}
