//! A study file as it is written: format `study/1`. The comments here become the descriptions in its JSON Schema.

use std::{collections::BTreeMap, fmt, marker::PhantomData};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;
use sightline_files::{Source, Spanned};
use sightline_language::Language;

pub(crate) type Values = BTreeMap<String, Spanned<Value>>;
pub(crate) type Factors = BTreeMap<String, Spanned<Vec<Spanned<Short<Level>>>>>;
type PlainValues = BTreeMap<String, Value>;
type PlainFactors = BTreeMap<String, Vec<Short<Level>>>;

/// A Sightline study.
#[derive(Deserialize, JsonSchema)]
#[schemars(title = "Sightline study")]
pub(crate) struct StudyFile {
    /// For the operator and the record.
    #[schemars(with = "String")]
    pub title: Spanned<String>,
    /// What participants do, such as `cooking`.
    #[schemars(with = "String")]
    pub task: Spanned<String>,
    /// Where they do it: a scene file, or a built-in name such as `kitchen`.
    #[schemars(with = "String")]
    pub scene: Spanned<String>,
    /// The language of all that a participant reads, hears and says, as a code such as `de`. By default English.
    pub language: Option<String>,
    /// A Piper voice of that language: a name such as `de_DE-thorsten-medium`, or an `.onnx` file.
    #[schemars(with = "Option<String>")]
    pub voice: Option<Spanned<String>>,
    /// Records the participant's voice during the trials. The consent form must say so.
    #[schemars(with = "Option<bool>")]
    pub think_aloud: Option<Spanned<bool>>,
    /// What is published on the Lab Streaming Layer, and the streams to record.
    #[serde(default)]
    pub lsl: crate::lsl::LslFile,
    /// Equipment that a person cannot take part without: `headset`, `eye-tracker` or `passthrough`.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub requires: Vec<Spanned<String>>,
    /// What a participant must agree to before anything else.
    #[schemars(with = "Option<String>")]
    pub consent: Option<Spanned<String>>,
    /// Read once, before the first block's instructions.
    #[schemars(with = "Option<String>")]
    pub instructions: Option<Spanned<String>>,
    /// Questionnaires before the first trial, such as `demographics`.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub before: Vec<Spanned<String>>,
    /// A multiple-choice question in `before`, as `questionnaire/question`. The orders are then balanced
    /// among the participants who give the same answer.
    #[schemars(with = "Option<String>")]
    pub balance_by: Option<Spanned<String>>,
    /// Questionnaires after the last trial.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub after: Vec<Spanned<String>>,
    /// The words of the last panel.
    #[schemars(with = "Option<String>")]
    pub thanks: Option<Spanned<String>>,
    /// The task's settings for every block.
    #[serde(default)]
    #[schemars(with = "PlainValues")]
    pub settings: Values,
    /// Factors of which each participant meets one level, by name.
    #[serde(default)]
    #[schemars(with = "PlainFactors")]
    pub between: Factors,
    /// The check of the eye tracker before the conditions that a block's `validate_gaze` names.
    #[serde(default)]
    pub validation: crate::gaze::Validation,
    /// Where the gaze is the pointer, looking at a page's button for this many seconds chooses it too.
    #[schemars(with = "Option<f64>", range(min = 0.3, max = 5))]
    pub panel_dwell_s: Option<Spanned<f64>>,
    /// A trial does not count if more than this share of its requests to a model goes unanswered, or if the eye tracker
    /// is silent or frozen for more than this share of it in a gaze condition. By default 0.2.
    #[schemars(with = "Option<f64>", range(min = 0, max = 1))]
    pub max_undelivered: Option<Spanned<f64>>,
    /// The parts of the study, in order.
    #[serde(default)]
    pub blocks: Vec<Block>,
    /// What the report plots and tests.
    #[serde(default)]
    pub analysis: crate::Analysis,
}

impl StudyFile {
    /// Puts all that a participant reads into their language.
    pub fn translate(&mut self, language: &Language, source: &Source) {
        let mut texts = vec![&mut self.consent, &mut self.instructions, &mut self.thanks];
        let mut factors = Vec::from_iter(self.between.values_mut());
        for block in &mut self.blocks {
            texts.extend([&mut block.title, &mut block.instructions]);
            texts.extend(block.conditions.iter_mut().map(|level| &mut level.instructions));
            factors.extend(block.within.values_mut());
        }
        for level in factors.into_iter().flat_map(Spanned::get_mut) {
            if let Short::Full(level) = level.get_mut() {
                texts.push(&mut level.instructions);
            }
        }
        texts.into_iter().flatten().for_each(|text| *text.get_mut() = language.passage(source, text));
    }
}

/// A part of the study, in which each condition has one turn.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Block {
    /// The `block` column of the tables.
    #[schemars(with = "String")]
    pub name: Spanned<String>,
    /// The heading that participants see.
    #[schemars(with = "Option<String>")]
    pub title: Option<Spanned<String>>,
    /// Read before each condition's turn.
    #[schemars(with = "Option<String>")]
    pub instructions: Option<Spanned<String>>,
    /// Whether analyses leave the whole block out.
    #[serde(default)]
    pub practice: bool,
    /// Whether later trials start from what the task learned in this block.
    #[serde(default)]
    pub remember: bool,
    /// The task's settings for this block.
    #[serde(default)]
    #[schemars(with = "PlainValues")]
    pub settings: Values,
    /// Answered after each condition's turn.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub questionnaires: Vec<Spanned<String>>,
    /// Factors of which each participant meets every level, by name. Each combination is a condition.
    #[serde(default)]
    #[schemars(with = "PlainFactors")]
    pub within: Factors,
    /// Conditions listed one by one, in place of `within`.
    #[serde(default)]
    pub conditions: Vec<Level>,
    /// The conditions or levels before whose trials the eye tracker is checked, or `true` for all.
    #[schemars(with = "Option<Short<Vec<String>>>")]
    pub validate_gaze: Option<Spanned<Short<Vec<String>>>>,
    /// The order of the conditions.
    #[schemars(with = "Option<String>", extend("enum" = crate::order::NAMES))]
    pub order: Option<Spanned<String>>,
    /// Another block with the same conditions, whose order each participant has here too. It suits practice.
    #[schemars(with = "Option<String>")]
    pub same_order_as: Option<Spanned<String>>,
    /// For a setting, one value for each condition's turn, ordered independently of the conditions.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Vec<Value>>")]
    pub counterbalance: BTreeMap<String, Spanned<Vec<Spanned<Value>>>>,
    /// The trials of each turn: a list of settings, or the name of a CSV file with a column for each setting.
    #[schemars(with = "Option<Short<Vec<PlainValues>>>")]
    pub trials: Option<Spanned<Short<Vec<Values>>>>,
    /// The order of `trials` in each repeat.
    #[schemars(with = "Option<String>", extend("enum" = crate::block::TRIAL_ORDERS))]
    pub trial_order: Option<Spanned<String>>,
    /// How often each turn goes through its trials.
    #[schemars(with = "Option<u32>", range(min = 1))]
    pub repeats: Option<Spanned<u32>>,
    /// Further trials at the start of each turn, which analyses leave out.
    #[schemars(with = "Option<u32>")]
    pub practice_trials: Option<Spanned<u32>>,
    /// Within a turn, the next trial starts by itself after this many seconds.
    #[schemars(with = "Option<f64>", range(min = 0))]
    pub auto_start_s: Option<Spanned<f64>>,
    /// A rest of at least this many seconds after each turn.
    #[schemars(with = "Option<f64>", range(min = 0))]
    pub break_s: Option<Spanned<f64>>,
    /// The same rest within a turn too, after every so many trials.
    #[schemars(with = "Option<u32>", range(min = 1))]
    pub break_every: Option<Spanned<u32>>,
}

/// A condition, or a level of a factor.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Level {
    /// What the tables call it.
    #[schemars(with = "String")]
    pub name: Spanned<String>,
    /// The task's settings that make it.
    #[serde(default)]
    #[schemars(with = "PlainValues")]
    pub settings: Values,
    /// Read after the block's instructions.
    #[schemars(with = "Option<String>")]
    pub instructions: Option<Spanned<String>>,
}

#[derive(JsonSchema)]
#[serde(untagged)]
pub(crate) enum Short<T> {
    Plain(#[schemars(extend("type" = ["string", "number", "boolean"]))] Value),
    Full(T),
}

/// By hand, since serde's untagged enums lose the places of the values within.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Short<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ShortVisitor(PhantomData))
    }
}

struct ShortVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for ShortVisitor<T> {
    type Value = Short<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text, a number, a list or a table")
    }

    fn visit_bool<E>(self, value: bool) -> Result<Short<T>, E> {
        Ok(Short::Plain(value.into()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Short<T>, E> {
        Ok(Short::Plain(value.into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Short<T>, E> {
        Ok(Short::Plain(value.into()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Short<T>, E> {
        Ok(Short::Plain(value.into()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Short<T>, A::Error> {
        T::deserialize(de::value::SeqAccessDeserializer::new(list)).map(Short::Full)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Short<T>, A::Error> {
        T::deserialize(de::value::MapAccessDeserializer::new(table)).map(Short::Full)
    }
}
