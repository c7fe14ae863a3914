//! A study file's `[analysis]`: the measures that the report plots, how it tests them, and what is left out.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use sightline_files::{Problems, Source, Spanned, suggest};

const CORRECTIONS: [&str; 2] = ["holm", "bonferroni"];
const SPHERICITIES: [&str; 2] = ["mauchly", "always"];
const TESTS: [&str; 4] = ["parametric", "ranks", "both", "none"];
const SUBJECTS: [&str; 2] = ["trial", "participant"];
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
    /// Rules that leave trials or participants out of the tables' `analysed` rows and of the report.
    #[serde(default)]
    pub exclude: Vec<ExclusionRule>,
}

/// A rule that leaves trials or whole participants out.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
#[non_exhaustive]
pub struct ExclusionRule {
    /// `duration_s`, `completed` or a measure of the task. For a participant, also a score or `questionnaire/question`.
    #[schemars(with = "String")]
    pub measure: Spanned<String>,
    /// `trial`, the default, judges each trial. `participant` judges a participant's mean, and leaves them out whole.
    #[schemars(with = "Option<String>")]
    pub each: Option<Spanned<String>>,
    /// The blocks whose trials it looks at. By default, all.
    #[serde(default)]
    #[schemars(with = "Vec<String>", skip_serializing_if = "Vec::is_empty")]
    pub blocks: Vec<Spanned<String>>,
    /// A lower value is left out.
    pub below: Option<f64>,
    /// A higher value is left out.
    pub above: Option<f64>,
    /// A trial more standard deviations than this from the participant's mean in its condition is left out.
    pub beyond_sd: Option<f64>,
}

/// One measure to plot and test.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
#[non_exhaustive]
pub struct AnalysedMeasure {
    /// `duration_s`, `completed`, a measure of the task, a questionnaire's score, or `questionnaire/question`.
    #[schemars(with = "String")]
    pub name: Spanned<String>,
    /// Its heading in the report.
    pub title: Option<String>,
    /// What a reader must know to understand its result. The report shows it there, as plain text.
    pub note: Option<String>,
    /// The blocks whose trials are taken together. By default, each block that is not practice on its own.
    #[serde(default)]
    #[schemars(with = "Vec<String>", skip_serializing_if = "Vec::is_empty")]
    pub blocks: Vec<Spanned<String>>,
    /// Up to three factors, settings or answers such as `demographics/gender`, `condition` or `block`. By default, the
    /// block's factors.
    #[serde(default)]
    #[schemars(with = "Vec<String>", skip_serializing_if = "Vec::is_empty")]
    pub by: Vec<Spanned<String>>,
    /// The conditions or levels whose trials are compared. By default, all.
    #[serde(default)]
    #[schemars(with = "Vec<String>", skip_serializing_if = "Vec::is_empty")]
    pub only: Vec<Spanned<String>>,
    /// The classical tests that follow the model: `parametric`, the default, `ranks` or `both`. With `none`, nothing
    /// is tested.
    #[schemars(with = "Option<String>")]
    pub test: Option<Spanned<String>>,
    /// Whether it is the study's one primary outcome.
    #[serde(default)]
    pub primary: bool,
    /// The planned comparisons, such as `[["adaptive", "static"]]`: each the first condition or level minus the second.
    #[serde(default)]
    #[schemars(with = "Vec<[String; 2]>", skip_serializing_if = "Vec::is_empty")]
    pub contrasts: Vec<[Spanned<String>; 2]>,
    /// Tests whether the conditions differ by less than this, in the measure's unit.
    #[schemars(with = "Option<f64>")]
    pub equivalence: Option<Spanned<f64>>,
    /// Scores or answers from before the first trial that the model adjusts for, such as `demographics/age`.
    #[serde(default)]
    #[schemars(with = "Vec<String>", skip_serializing_if = "Vec::is_empty")]
    pub covariates: Vec<Spanned<String>>,
    /// Two measures of the task that say where across and up each trial lies on a map of this one.
    #[schemars(with = "Option<[String; 2]>")]
    pub map: Option<[Spanned<String>; 2]>,
    /// What others found, as text by condition, to stand beside the results.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, String>", skip_serializing_if = "BTreeMap::is_empty")]
    pub published: BTreeMap<Spanned<String>, String>,
    /// Where they did.
    pub published_in: Option<String>,
    /// Shows their figures even where no eyes were tracked or the pictures were the built-in shapes.
    #[serde(default)]
    pub published_anyway: bool,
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
            let names = names.chain(measure.contrasts.iter_mut().flatten()).chain(&mut measure.covariates);
            names.chain(&mut measure.only).chain([&mut measure.name]).for_each(trim);
            measure.check_plan(source, problems);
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
        for second in self.measures.iter().filter(|measure| measure.primary).skip(1) {
            let remedy = "Keep `primary = true` on one. Another with `contrasts` is a planned secondary outcome.";
            problems.push(source.problem(second.name.span(), "this is a second primary outcome", remedy));
        }
        self.exclude.iter_mut().for_each(|rule| rule.check(source, problems));
        self
    }
}

impl AnalysedMeasure {
    fn check_plan(&self, source: &Source, problems: &mut Problems) {
        let mut fault = |span, message: &str, remedy: &str| problems.push(source.problem(span, message, remedy));
        let is_planned = self.primary || !self.contrasts.is_empty() || self.equivalence.is_some();
        if let Some(test) = self.test.as_ref().filter(|test| test.get_ref() == "none" && is_planned) {
            let remedy = "Remove `test`, or remove `primary`, `contrasts` and `equivalence`.";
            fault(test.span(), "a test is planned for this measure, and `test` is `none`", remedy);
        }
        if let Some(bound) = self.equivalence.as_ref().filter(|it| !(it.get_ref().is_finite() && *it.get_ref() > 0.0)) {
            let remedy = "Give the smallest difference that would matter, in the measure's unit.";
            fault(bound.span(), "`equivalence` is not a number above 0", remedy);
        }
        for (at, [a, b]) in self.contrasts.iter().enumerate() {
            if a == b {
                fault(b.span(), "this compares a condition with itself", "Name two different ones.");
            } else if self.contrasts[..at].iter().any(|earlier| earlier.contains(a) && earlier.contains(b)) {
                fault(a.span(), "this contrast is here twice", "Remove one of them.");
            }
        }
        for (at, name) in self.covariates.iter().enumerate() {
            if self.covariates[..at].contains(name) || self.by.contains(name) || *name == self.name {
                fault(
                    name.span(),
                    "this is already the measure, a factor or a covariate",
                    "Remove it from `covariates`.",
                );
            }
        }
    }
}

impl ExclusionRule {
    /// Whether it judges a participant's mean, and not each trial.
    pub fn is_of_participant(&self) -> bool {
        self.each.as_ref().is_some_and(|each| each.get_ref() == "participant")
    }

    fn check(&mut self, source: &Source, problems: &mut Problems) {
        choose(source, "value of `each`", &mut self.each, &SUBJECTS, problems);
        self.blocks.iter_mut().chain([&mut self.measure]).for_each(trim);
        let limits = [self.below, self.above, self.beyond_sd];
        let (message, remedy) = match (self.below.zip(self.above), self.beyond_sd) {
            _ if limits.iter().all(Option::is_none) => {
                ("this rule has no limit", "Add `below`, `above` or `beyond_sd`.")
            }
            _ if limits.iter().flatten().any(|it| !it.is_finite()) => ("a limit is not a number", "Give a number."),
            (Some((below, above)), _) if below > above => {
                ("this rule leaves out every value", "Values from `below` to `above` are kept, so swap the two.")
            }
            (_, Some(_)) if self.is_of_participant() => {
                ("`beyond_sd` judges trials, and not participants", "Use `below` or `above`, or remove `each`.")
            }
            (_, Some(..1.0)) => ("`beyond_sd` is less than 1", "Give a number such as 3."),
            _ => return,
        };
        problems.push(source.problem(self.measure.span(), message, remedy));
    }
}

fn trim(name: &mut Spanned<String>) {
    *name.get_mut() = name.get_ref().trim().to_owned();
}

fn choose(source: &Source, noun: &str, given: &mut Option<Spanned<String>>, known: &[&str], problems: &mut Problems) {
    let Some(given) = given else { return };
    let word = given.get_ref().trim().to_lowercase();
    if !known.contains(&word.as_str()) {
        problems.push(source.problem(given.span(), format!("unknown {noun} `{word}`"), suggest(&word, known.to_vec())));
    }
    *given.get_mut() = word;
}
