//! A study's settings as the arguments of a task's function.

use serde_json::{Map, Value, json};
use sightline_files::{Problem, Problems, flag, suggest};
use sightline_python::{Description, Parameter};
use sightline_tick::Settings;

/// Those that every scripted task takes.
pub const TIME_LIMIT: &str = "time_limit_s";
pub const TESTS_GAZE: &str = "tests_gaze";

/// All of a trial's settings, each of the type that the function declares.
pub fn arguments(settings: &Settings, description: &Description, problems: &mut Problems) -> Map<String, Value> {
    let declared = description.settings.iter().map(|it| it.name.as_str());
    if !description.takes_any_setting {
        problems.take(settings.only(&Vec::from_iter(declared.chain([TIME_LIMIT, TESTS_GAZE]))));
    }
    let mut arguments =
        Map::from_iter(settings.values.iter().map(|(key, value)| (key.clone(), value.get_ref().clone())));
    for parameter @ Parameter { name, is_required, .. } in &description.settings {
        match arguments.get_mut(name) {
            Some(value) => *value = problems.take(typed(value, parameter, settings)).unwrap_or_default(),
            None if *is_required => {
                let remedy = format!("Add `{name} = …` to the settings, or give it a default in the script.");
                problems.push(settings.problem(name, format!("`{name}` is not set"), remedy));
            }
            None => {}
        }
    }
    arguments
}

/// A spreadsheet does not tell text from numbers and switches as Python does.
fn typed(
    value: &Value,
    Parameter { name, kind, choices, .. }: &Parameter,
    settings: &Settings,
) -> Result<Value, Problem> {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let whole = || value.as_f64().filter(|it| it.fract() == 0.0 && it.abs() < 9e15).map(|it| json!(it as i64));
    let (found, remedy) = match kind.as_str() {
        "str" if !choices.is_empty() => {
            let choice = choices
                .iter()
                .find(|it| **it == text)
                .or(choices.iter().find(|it| it.eq_ignore_ascii_case(text.trim())));
            (choice.map(|it| json!(it)), suggest(&text, choices.iter().map(String::as_str)))
        }
        "str" => ((!value.is_array() && !value.is_object()).then(|| json!(text)), "Give text in quotes.".into()),
        "bool" => (flag(&text).map(Value::from), "Write true or false.".into()),
        "int" => (whole(), "Give a whole number.".into()),
        "float" => (value.as_f64().map(Value::from), "Give a number.".into()),
        "number" => (whole().or(value.as_f64().map(Value::from)), "Give a number.".into()),
        _ => (Some(value.clone()), String::new()),
    };
    found.ok_or_else(|| settings.problem(name, format!("`{name}` is {value}"), remedy))
}
