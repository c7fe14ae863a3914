//! What a report needs to know of the study, so that it needs neither the study file nor the task.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The study's design and its plan of analysis.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Design {
    /// Differs between versions of the study.
    pub digest: String,
    /// How many counterbalancing groups there are.
    pub groups: u32,
    /// Each trial names its levels of these.
    pub factors: Vec<Factor>,
    /// How the p values of pairs are corrected: `holm` or `bonferroni`.
    pub correction: String,
    /// Whether Greenhouse and Geisser's correction is made whatever Mauchly's test shows.
    pub always_correct_sphericity: bool,
    /// What the report tests. None stands for every measure and score.
    pub analyses: Vec<Analysis>,
    /// The rules that leave trials or participants out, in the order in which they are applied.
    pub exclusions: Vec<ExclusionRule>,
}

/// Something that the study varies.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Factor {
    /// Its column.
    pub name: String,
    /// Whether each participant meets only one of its levels.
    pub between: bool,
    /// In the study file's order.
    pub levels: Vec<String>,
}

/// One measure to plot and test.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Analysis {
    /// `duration_s`, a measure of the task, a score, or `questionnaire/question`.
    pub name: String,
    /// Its heading, or empty.
    pub title: String,
    /// What stands beside its result, or empty.
    pub note: String,
    /// The blocks whose trials are taken together. None stands for each block on its own.
    pub blocks: Vec<String>,
    /// Up to three factors, settings or answers, `condition` or `block`. None stands for the block's factors.
    pub by: Vec<String>,
    /// The conditions or levels whose trials are compared. None stands for all.
    pub only: Vec<String>,
    /// The classical tests that follow the model: `parametric`, `ranks` or `both`. With `none`, nothing is tested.
    pub test: String,
    /// Whether it is the study's one primary outcome.
    pub primary: bool,
    /// The planned comparisons, each the first condition or level minus the second.
    pub contrasts: Vec<[String; 2]>,
    /// The smallest difference that would matter, in the measure's unit, if equivalence is tested.
    pub equivalence: Option<f64>,
    /// The scores or answers from before the first trial that the model adjusts for.
    pub covariates: Vec<String>,
    /// None, or the two measures that say where across and up each trial lies on a map of this one.
    pub map: Vec<String>,
    /// What others found, by condition, to stand beside the results.
    pub published: BTreeMap<String, String>,
    /// Where they did.
    pub published_in: String,
    /// Whether their figures are shown even where no eyes were tracked or the pictures were the built-in shapes.
    pub published_anyway: bool,
}

/// A rule of the plan that leaves trials or whole participants out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ExclusionRule {
    /// `duration_s`, `completed` or a measure of the task. For a participant, also a score or `questionnaire/question`.
    pub measure: String,
    /// Whether it judges a participant's mean, and leaves out all of their trials.
    pub of_participant: bool,
    /// The blocks whose trials it looks at. None stands for all.
    pub blocks: Vec<String>,
    /// A lower value is left out.
    pub below: Option<f64>,
    /// A higher value is left out.
    pub above: Option<f64>,
    /// A trial more standard deviations than this from the participant's mean in its condition is left out.
    pub beyond_sd: Option<f64>,
}
