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
    /// The blocks whose trials are taken together. None stands for each block on its own.
    pub blocks: Vec<String>,
    /// Up to three factors or settings, `condition` or `block`. None stands for the block's factors.
    pub by: Vec<String>,
    /// The conditions or levels whose trials are compared. None stands for all.
    pub only: Vec<String>,
    /// `parametric`, `ranks`, `both` or `none`.
    pub test: String,
    /// None, or the two measures that say where across and up each trial lies on a map of this one.
    pub map: Vec<String>,
    /// What others found, by condition, to stand beside the results.
    pub published: BTreeMap<String, String>,
    /// Where they did.
    pub published_in: String,
}
