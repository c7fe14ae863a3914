//! JSON Schemas, with which an editor completes and checks the files. Sightline finds unknown keys by them too.

use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::{Value, json};

use crate::{file::StudyFile, questionnaire::QuestionnaireFile};

/// The JSON Schema of each format, with the format's name.
pub fn schemas() -> [(&'static str, Value); 2] {
    [("study", of::<StudyFile>("study")), ("questionnaire", of::<QuestionnaireFile>("questionnaire"))]
}

pub(crate) fn of<T: JsonSchema>(kind: &str) -> Value {
    let close = RecursiveTransform(|schema: &mut Schema| {
        if schema.get("properties").is_some() {
            schema.insert("additionalProperties".into(), false.into());
        }
    });
    let settings = SchemaSettings::draft07().with(|it| it.inline_subschemas = true).with_transform(close);
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    schema["properties"]["format"] =
        json!({ "const": format!("{kind}/1"), "description": "The kind of file, and its version." });
    if let Some(required) = schema["required"].as_array_mut() {
        required.insert(0, "format".into());
    }
    schema
}
