//! Checks an answer against its JSON Schema: the part of the standard that model servers take.

use regex::Regex;
use serde_json::Value;

/// They say nothing about which values are right.
const NOTES: [&str; 8] = ["$schema", "$id", "$comment", "title", "description", "default", "examples", "format"];
const TYPES: [&str; 7] = ["null", "boolean", "integer", "number", "string", "array", "object"];
/// Ends a schema that refers to itself in a circle.
const DEEPEST: usize = 64;

/// Fails unless [`check`] enforces all that `schema` says. The cause follows "a schema that".
pub(crate) fn vet(schema: &Value) -> Result<(), String> {
    for part in parts(schema).into_iter().filter(|part| !part.is_boolean()) {
        for (keyword, rule) in part.as_object().ok_or_else(|| format!("has {part} where an object belongs"))? {
            let is_sound = match keyword.as_str() {
                "type" => listed(rule).iter().all(|name| TYPES.iter().any(|known| name == known)),
                "pattern" => rule.as_str().is_some_and(|pattern| Regex::new(pattern).is_ok()),
                "$ref" => {
                    target(schema, rule).is_some_and(|it| parts(schema).iter().any(|part| std::ptr::eq(*part, it)))
                }
                "enum" | "anyOf" | "oneOf" | "allOf" => rule.as_array().is_some_and(|options| !options.is_empty()),
                "required" => rule.as_array().is_some_and(|names| names.iter().all(Value::is_string)),
                "properties" | "$defs" | "definitions" => rule.is_object(),
                "minItems" | "maxItems" | "minLength" | "maxLength" => rule.is_u64(),
                "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => rule.is_number(),
                "uniqueItems" => rule.is_boolean(),
                "const" | "items" | "additionalProperties" => true,
                note if NOTES.contains(&note) => true,
                _ => return Err(format!("uses `{keyword}`, which Sightline cannot check")),
            };
            if !is_sound {
                return Err(format!("has {rule} for `{keyword}`"));
            }
        }
    }
    Ok(())
}

/// Whether OpenAI's strict mode takes it: every object is closed, and needs all of its properties.
pub(crate) fn is_strict(schema: &Value) -> bool {
    let is_closed = |part: &Value| {
        let mut names = part["properties"].as_object().into_iter().flatten().map(|(name, _)| name);
        part["additionalProperties"] == false && names.all(|name| listed(&part["required"]).iter().any(|it| it == name))
    };
    let is_object = |part: &Value| listed(&part["type"]).iter().any(|name| name == "object");
    let is_foreign = |part: &Value| ["uniqueItems", "oneOf", "allOf"].iter().any(|name| part.get(name).is_some());
    is_object(schema) && parts(schema).iter().all(|part| !is_foreign(part) && (!is_object(part) || is_closed(part)))
}

/// Fails with the first place where `value` breaks a schema that [`vet`] has passed.
pub(crate) fn check(schema: &Value, value: &Value) -> Result<(), String> {
    Place { root: schema, path: "the answer".into(), depth: 0 }.check(schema, value)
}

/// A schema and all those within it.
fn parts(schema: &Value) -> Vec<&Value> {
    let mut found = vec![schema];
    for (keyword, rule) in schema.as_object().into_iter().flatten() {
        match (keyword.as_str(), rule) {
            ("properties" | "$defs" | "definitions", Value::Object(named)) => {
                found.extend(named.values().flat_map(parts))
            }
            ("anyOf" | "oneOf" | "allOf", Value::Array(options)) => found.extend(options.iter().flat_map(parts)),
            ("items" | "additionalProperties", _) => found.extend(parts(rule)),
            _ => {}
        }
    }
    found
}

fn listed(rule: &Value) -> &[Value] {
    rule.as_array().map_or(std::slice::from_ref(rule), Vec::as_slice)
}

fn target<'a>(root: &'a Value, reference: &Value) -> Option<&'a Value> {
    root.pointer(reference.as_str()?.strip_prefix('#')?)
}

fn is_of(value: &Value, name: &Value) -> bool {
    match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => {
            name == "number" || name == "integer" && number.as_f64().is_some_and(|it| it.fract() == 0.0)
        }
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}

struct Place<'a> {
    root: &'a Value,
    path: String,
    depth: usize,
}

impl Place<'_> {
    fn within(&self, step: &str) -> Self {
        Self { root: self.root, path: format!("{}{step}", self.path), depth: self.depth + 1 }
    }

    fn check(&self, schema: &Value, value: &Value) -> Result<(), String> {
        if *schema == false || self.depth > DEEPEST {
            return Err(format!("{} is not allowed", self.path));
        }
        for (keyword, rule) in schema.as_object().into_iter().flatten() {
            if !self.keeps(keyword, rule, value)? {
                return Err(format!("{} breaks {keyword} {rule}", self.path));
            }
        }
        for (at, item) in value.as_array().into_iter().flatten().enumerate() {
            self.within(&format!("[{at}]")).check(&schema["items"], item)?;
        }
        for (name, field) in value.as_object().into_iter().flatten() {
            let own = schema["properties"].get(name).unwrap_or(&schema["additionalProperties"]);
            self.within(&format!(".{name}")).check(own, field)?;
        }
        Ok(())
    }

    fn keeps(&self, keyword: &str, rule: &Value, value: &Value) -> Result<bool, String> {
        let met = || listed(rule).iter().filter(|option| self.within("").check(option, value).is_ok()).count();
        let (bound, number) = (rule.as_f64().unwrap_or_default(), value.as_f64().unwrap_or_default());
        let equals = |other: &Value| other == value || other.is_number() && other.as_f64() == value.as_f64();
        Ok(match (keyword, value) {
            ("type", _) => listed(rule).iter().any(|name| is_of(value, name)),
            ("enum", _) => listed(rule).iter().any(equals),
            ("const", _) => equals(rule),
            ("anyOf", _) => met() > 0,
            ("oneOf", _) => met() == 1,
            ("allOf", _) => met() == listed(rule).len(),
            ("$ref", _) => return self.within("").check(target(self.root, rule).unwrap_or(rule), value).map(|()| true),
            ("minimum", Value::Number(_)) => number >= bound,
            ("maximum", Value::Number(_)) => number <= bound,
            ("exclusiveMinimum", Value::Number(_)) => number > bound,
            ("exclusiveMaximum", Value::Number(_)) => number < bound,
            ("minLength", Value::String(text)) => text.chars().count() as f64 >= bound,
            ("maxLength", Value::String(text)) => text.chars().count() as f64 <= bound,
            ("pattern", Value::String(text)) => {
                rule.as_str().and_then(|pattern| Regex::new(pattern).ok()).is_some_and(|pattern| pattern.is_match(text))
            }
            ("minItems", Value::Array(items)) => items.len() as f64 >= bound,
            ("maxItems", Value::Array(items)) => items.len() as f64 <= bound,
            ("uniqueItems", Value::Array(items)) => {
                *rule == false || items.iter().enumerate().all(|(at, item)| !items[..at].contains(item))
            }
            ("required", Value::Object(fields)) => {
                listed(rule).iter().filter_map(Value::as_str).all(|name| fields.contains_key(name))
            }
            _ => true,
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_keyword_takes_one_value_and_refuses_another() {
        let tree = json!({ "$defs": { "tree": { "type": "array", "items": { "$ref": "#/$defs/tree" } } }, "$ref": "#/$defs/tree" });
        let cases = [
            (json!({ "type": "integer" }), json!(2.0), json!(2.5)),
            (json!({ "type": ["string", "null"] }), json!(null), json!(1)),
            (json!({ "enum": ["a", 1] }), json!(1.0), json!("b")),
            (json!({ "const": "a" }), json!("a"), json!("A")),
            (json!({ "minimum": 1 }), json!(1), json!(0)),
            (json!({ "maximum": 1 }), json!(1), json!(2)),
            (json!({ "exclusiveMinimum": 1 }), json!(2), json!(1)),
            (json!({ "exclusiveMaximum": 1 }), json!(0), json!(1)),
            (json!({ "minLength": 2 }), json!("ab"), json!("é")),
            (json!({ "maxLength": 1 }), json!("é"), json!("ab")),
            (json!({ "pattern": "^[a-z]+$" }), json!("salt"), json!("]}")),
            (json!({ "minItems": 1 }), json!([1]), json!([])),
            (json!({ "maxItems": 1 }), json!([1]), json!([1, 2])),
            (json!({ "uniqueItems": true }), json!([1, 2]), json!([1, 2, 1])),
            (json!({ "items": { "type": "string" } }), json!(["a"]), json!(["a", 1])),
            (json!({ "required": ["a"] }), json!({ "a": null }), json!({ "b": 1 })),
            (json!({ "properties": { "type": { "const": 1 } } }), json!({ "type": 1, "b": 2 }), json!({ "type": 2 })),
            (
                json!({ "properties": { "a": true }, "additionalProperties": false }),
                json!({ "a": 1 }),
                json!({ "b": 1 }),
            ),
            (json!({ "anyOf": [{ "const": 1 }, { "const": 2 }] }), json!(2), json!(3)),
            (json!({ "oneOf": [{ "minimum": 1 }, { "minimum": 2 }] }), json!(1), json!(2)),
            (json!({ "allOf": [{ "minimum": 1 }, { "maximum": 2 }] }), json!(1), json!(3)),
            (tree, json!([[], [[]]]), json!([[], [1]])),
        ];
        for (schema, right, wrong) in cases {
            assert_eq!((vet(&schema), check(&schema, &right)), (Ok(()), Ok(())), "{schema}");
            assert!(check(&schema, &wrong).is_err(), "{schema} took {wrong}");
        }
        assert!(check(&json!({ "$ref": "#" }), &json!(1)).is_err());
    }

    #[test]
    fn a_rule_that_would_not_be_checked_is_refused() {
        let inner = [
            json!({ "maxitems": 1 }),
            json!({ "type": "list" }),
            json!({ "pattern": "(" }),
            json!([]),
            json!({ "$ref": "#/x" }),
        ];
        for schema in inner.map(|items| json!({ "items": items })) {
            assert!(vet(&schema).is_err(), "{schema}");
        }
    }

    #[test]
    fn only_closed_objects_are_strict() {
        let mut schema = json!({ "type": "object", "properties": { "a": {} }, "additionalProperties": false });
        assert!(!is_strict(&schema));
        schema["required"] = json!(["a"]);
        assert!(is_strict(&schema));
        schema["properties"]["a"] = json!({ "type": "object" });
        assert!(!is_strict(&schema));
    }
}
