//! The JSON Schemas of the topics, in a form that Foxglove parses too.
//!
//! Foxglove refuses a whole schema if one of its `properties` is nullable, a choice, any value, or a list of lists. Such a
//! field is described under `patternProperties` instead, which means the same to a validator and which Foxglove ignores.

use schemars::{JsonSchema, Schema, generate::SchemaSettings};
use serde_json::{Map, Value};

const PLAIN: [&str; 5] = ["boolean", "string", "number", "integer", "object"];

pub(crate) fn of<T: JsonSchema>() -> Schema {
    let generator = SchemaSettings::draft07().with(|it| it.inline_subschemas = true).into_generator();
    let mut schema = generator.into_root_schema_for::<T>();
    set_aside(schema.ensure_object());
    schema
}

fn set_aside(object: &mut Map<String, Value>) {
    let (mut plain, mut others) = (Map::new(), Map::new());
    let Value::Object(fields) = object.remove("properties").unwrap_or(Map::new().into()) else { return };
    for (name, mut field) in fields {
        let item = if field["type"] == "array" { &mut field["items"] } else { &mut field };
        if item.get("oneOf").is_some() || !PLAIN.iter().any(|kind| item.get("type").is_some_and(|own| own == kind)) {
            others.insert(format!("^{name}$"), field);
            continue;
        }
        item.as_object_mut().filter(|item| item["type"] == "object").into_iter().for_each(set_aside);
        plain.insert(name, field);
    }
    object.insert("properties".into(), plain.into());
    if !others.is_empty() {
        object.insert("patternProperties".into(), others.into());
    }
}
