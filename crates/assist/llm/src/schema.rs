//! The adapter for boon: checks an answer against its JSON Schema.

use boon::{CompileError, Compiler, InstanceToken, SchemaIndex, Schemas, UrlLoader, ValidationError};
use serde_json::Value;

/// The name by which boon knows the schema.
const URL: &str = "sightline:/schema";
/// Those of all drafts. The standard ignores any other, so a misspelt one would silently check nothing.
const KEYWORDS: &str = "$anchor $comment $defs $dynamicAnchor $dynamicRef $id $recursiveAnchor $recursiveRef $ref \
    $schema $vocabulary additionalItems additionalProperties allOf anyOf const contains contentEncoding \
    contentMediaType contentSchema default definitions dependencies dependentRequired dependentSchemas deprecated \
    description else enum examples exclusiveMaximum exclusiveMinimum format id if items maxContains maximum maxItems \
    maxLength maxProperties minContains minimum minItems minLength minProperties multipleOf not oneOf pattern \
    patternProperties prefixItems properties propertyNames readOnly required then title type unevaluatedItems \
    unevaluatedProperties uniqueItems writeOnly";
/// OpenAI's strict mode refuses a schema with one of these.
const NOT_STRICT: &str = "allOf contains dependentRequired dependentSchemas if maxProperties minProperties not oneOf \
    patternProperties prefixItems propertyNames unevaluatedItems unevaluatedProperties uniqueItems";

/// Each prints as a cause. Those of the schema itself follow "a schema that".
#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum SchemaError {
    #[error("uses `{0}`, which Sightline cannot check")]
    Unknown(String),
    #[error("refers to {0}, which is outside it")]
    Outside(String),
    #[error("is not valid: {0}")]
    Invalid(String),
    #[error("{0}")]
    Broken(String),
}

/// Fails unless [`check`] can enforce `schema`.
pub(crate) fn vet(schema: &Value) -> Result<(), SchemaError> {
    let mut keywords = parts(schema).into_iter().filter_map(Value::as_object).flat_map(|part| part.keys());
    match keywords.find(|it| !it.starts_with("x-") && !KEYWORDS.split(' ').any(|known| known == *it)) {
        Some(unknown) => Err(SchemaError::Unknown(unknown.clone())),
        None => compile(schema).map(drop),
    }
}

/// Whether OpenAI's strict mode takes it: every object is closed, and needs all of its properties.
pub(crate) fn is_strict(schema: &Value) -> bool {
    let is_closed = |part: &Value| {
        let mut names = part["properties"].as_object().into_iter().flatten().map(|(name, _)| name);
        part["additionalProperties"] == false && names.all(|name| listed(&part["required"]).iter().any(|it| it == name))
    };
    let is_object = |part: &Value| listed(&part["type"]).iter().any(|name| name == "object");
    let is_foreign = |part: &Value| NOT_STRICT.split(' ').any(|name| part.get(name).is_some());
    is_object(schema) && parts(schema).iter().all(|part| !is_foreign(part) && (!is_object(part) || is_closed(part)))
}

/// Without the limits on numbers, lengths and counts, which some servers refuse.
pub(crate) fn without_bounds(schema: &Value) -> Value {
    let is_bound = |key: &str, rule: &Value| {
        let starts = ["min", "max", "exclusive", "multipleOf", "uniqueItems"];
        // A property that has such a name has a schema for its value.
        starts.iter().any(|start| key.starts_with(start)) && (rule.is_number() || rule.is_boolean())
    };
    match schema {
        Value::Object(rules) => {
            let kept = rules.iter().filter(|(key, rule)| !is_bound(key, rule));
            kept.map(|(key, rule)| (key.clone(), without_bounds(rule))).collect()
        }
        Value::Array(options) => options.iter().map(without_bounds).collect(),
        other => other.clone(),
    }
}

/// Fails with the first place where `value` breaks a schema that [`vet`] has passed.
pub(crate) fn check(schema: &Value, value: &Value) -> Result<(), SchemaError> {
    let (schemas, index) = compile(schema)?;
    schemas.validate(value, index).map_err(|error| {
        let (place, error) = first_cause("the answer", &error);
        let part = error.schema_url.strip_prefix(URL).and_then(|rest| schema.pointer(rest.strip_prefix('#')?));
        let rule = part.zip(error.kind.keyword_path()).and_then(|(part, it)| Some((it.keyword, part.get(it.keyword)?)));
        SchemaError::Broken(match rule {
            Some((keyword, rule)) => format!("{place} breaks {keyword} {rule}"),
            None => format!("{place}: {}", error.kind),
        })
    })
}

fn compile(schema: &Value) -> Result<(Schemas, SchemaIndex), SchemaError> {
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.register_url_loader("file", Box::new(NoFiles));
    let explain = |error| match error {
        CompileError::LoadUrlError { url, .. } | CompileError::UnsupportedUrlScheme { url } => {
            SchemaError::Outside(url)
        }
        CompileError::ValidationError { src, .. } => {
            let (place, error) = first_cause("schema", &src);
            let rule = schema.pointer(&error.instance_location.to_string()).unwrap_or(schema);
            SchemaError::Invalid(format!("{place} cannot be {rule}"))
        }
        other => SchemaError::Invalid(format!("{other:#}").replace(URL, "")),
    };
    compiler.add_resource(URL, schema.clone()).map_err(explain)?;
    let index = compiler.compile(URL, &mut schemas).map_err(explain)?;
    Ok((schemas, index))
}

/// Takes the place of boon's only loader, so that a `$ref` reaches neither the disk nor the network.
struct NoFiles;

impl UrlLoader for NoFiles {
    fn load(&self, _: &str) -> Result<Value, Box<dyn std::error::Error>> {
        Err("no file is read".into())
    }
}

/// The first error that is no mere group of others, and its path from `root`.
fn first_cause<'e, 's, 'v>(root: &str, error: &'e ValidationError<'s, 'v>) -> (String, &'e ValidationError<'s, 'v>) {
    let is_choice = matches!(error.kind, boon::ErrorKind::AnyOf | boon::ErrorKind::OneOf(_));
    if let Some(cause) = error.causes.first().filter(|_| !is_choice) {
        return first_cause(root, cause);
    }
    let path = error.instance_location.tokens.iter().fold(root.to_owned(), |path, token| match token {
        InstanceToken::Prop(name) => format!("{path}.{name}"),
        InstanceToken::Item(at) => format!("{path}[{at}]"),
    });
    (path, error)
}

/// A schema and all those within it.
fn parts(schema: &Value) -> Vec<&Value> {
    let mut found = vec![schema];
    for (keyword, rule) in schema.as_object().into_iter().flatten() {
        match (keyword.as_str(), rule) {
            (
                "properties" | "patternProperties" | "dependentSchemas" | "$defs" | "definitions",
                Value::Object(named),
            ) => found.extend(named.values().flat_map(parts)),
            ("anyOf" | "oneOf" | "allOf" | "prefixItems" | "items", Value::Array(options)) => {
                found.extend(options.iter().flat_map(parts))
            }
            ("items" | "additionalProperties" | "contains" | "not" | "if" | "then" | "else", _) => {
                found.extend(parts(rule))
            }
            _ => {}
        }
    }
    found
}

fn listed(rule: &Value) -> &[Value] {
    rule.as_array().map_or(std::slice::from_ref(rule), Vec::as_slice)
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
            (json!({ "not": { "const": 1 } }), json!(2), json!(1)),
            (json!({ "multipleOf": 5 }), json!(10), json!(11)),
            (json!({ "prefixItems": [{ "type": "string" }] }), json!(["a", 1]), json!([1, "a"])),
            (json!({ "contains": { "const": 1 } }), json!([2, 1]), json!([2])),
            (json!({ "minProperties": 1, "deprecated": true, "x-order": 1 }), json!({ "a": 1 }), json!({})),
            (json!({ "patternProperties": { "^n": { "type": "number" } } }), json!({ "n": 1 }), json!({ "n": "1" })),
            (json!({ "if": { "minimum": 5 }, "then": { "const": 7 } }), json!(4), json!(6)),
            (json!({ "$schema": "http://json-schema.org/draft-07/schema#", "items": [false] }), json!([]), json!([1])),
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
    fn a_reference_reads_no_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("other.json");
        std::fs::write(&path, "{}").unwrap();
        for url in [reqwest::Url::from_file_path(path).unwrap().as_str(), "other.json"] {
            assert!(matches!(vet(&json!({ "$ref": url })), Err(SchemaError::Outside(_))), "{url}");
        }
    }

    #[test]
    fn a_fault_names_its_place_and_rule() {
        let schema = json!({ "properties": { "a": { "items": { "maxLength": 1 } } } });
        let error = check(&schema, &json!({ "a": ["b", "cd"] })).unwrap_err();
        assert_eq!(error.to_string(), "the answer.a[1] breaks maxLength 1");
        let error = vet(&json!({ "items": { "type": "list" } })).unwrap_err();
        assert_eq!(error.to_string(), r#"is not valid: schema.items.type cannot be "list""#);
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
