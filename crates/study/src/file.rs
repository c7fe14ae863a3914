//! A study file as it is written: format `study/1`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use sightline_source::Spanned;

use crate::keys::Keys;

pub(crate) const KEYS: &Keys = &[
    ("", &["format", "title", "task", "scene", "requires", "thanks", "settings", "blocks", "analysis"]),
    (".analysis", &["correction", "measures"]),
    (".analysis.measures", &["name", "title", "blocks", "by", "test"]),
    (
        ".blocks",
        &[
            "name",
            "title",
            "instructions",
            "practice",
            "remember",
            "settings",
            "questionnaires",
            "conditions",
            "order",
            "counterbalance",
        ],
    ),
    (".blocks.conditions", &["name", "settings"]),
];

pub(crate) type Values = BTreeMap<String, Spanned<Value>>;

#[derive(Deserialize)]
pub(crate) struct StudyFile {
    pub title: Spanned<String>,
    pub task: Spanned<String>,
    pub scene: Spanned<String>,
    #[serde(default)]
    pub requires: Vec<Spanned<String>>,
    pub thanks: Option<Spanned<String>>,
    #[serde(default)]
    pub settings: Values,
    #[serde(default)]
    pub blocks: Vec<Block>,
    #[serde(default)]
    pub analysis: crate::Analysis,
}

#[derive(Deserialize)]
pub(crate) struct Block {
    pub name: Spanned<String>,
    pub title: Option<Spanned<String>>,
    pub instructions: Option<Spanned<String>>,
    #[serde(default)]
    pub practice: bool,
    #[serde(default)]
    pub remember: bool,
    #[serde(default)]
    pub settings: Values,
    #[serde(default)]
    pub questionnaires: Vec<Spanned<String>>,
    #[serde(default)]
    pub conditions: Vec<Condition>,
    pub order: Option<Spanned<String>>,
    #[serde(default)]
    pub counterbalance: BTreeMap<String, Spanned<Vec<Spanned<Value>>>>,
}

#[derive(Deserialize)]
pub(crate) struct Condition {
    pub name: Spanned<String>,
    #[serde(default)]
    pub settings: Values,
}
