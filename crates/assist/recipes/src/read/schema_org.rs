//! schema.org recipes in JSON-LD, in the shapes that sites really publish.

use serde_json::Value;
use sightline_files::{Problem, Source};

use super::{html, ingredient_line, json::syntax_problem};
use crate::{
    derive::duration_s,
    draft::one_line,
    recipe::{Paragraph, Recipe},
};

/// The recipe in a JSON file. `None` leaves the file to be read as a task graph.
pub fn in_json(source: &Source) -> Result<Option<Recipe>, Problem> {
    let value = parse(source.text()).map_err(|error| syntax_problem(source, &error, 1))?;
    match best(std::slice::from_ref(&value)) {
        Some(recipe) => read(recipe, source, 0).map(Some),
        None if value.get("steps").is_some() => Ok(None),
        None => {
            let remedy = r#"A recipe has "@type": "Recipe"; a task graph has "steps": [{"id": 1, "text": "…"}, …]."#;
            Err(source.problem(0..0, "this is neither a schema.org recipe nor a task graph", remedy))
        }
    }
}

/// The recipe in any of a page's blocks.
pub fn in_page(source: &Source) -> Result<Recipe, Problem> {
    let (mut values, mut starts, mut broken) = (Vec::new(), Vec::new(), None);
    for (start, block) in html::json_ld_blocks(source.text()) {
        // Some sites wrap the JSON in a comment or in CDATA.
        let from = block.find("CDATA[").map_or(0, |at| at + "CDATA[".len());
        let from = from + block[from..].find(['{', '[']).unwrap_or(0);
        match parse(&block[from..]) {
            Ok(value) => {
                values.push(value);
                starts.push(start);
            }
            Err(error) if broken.is_none() && block.contains("Recipe") => {
                let line = source.problem(start..start, "", "").line.unwrap_or(1) + block[..from].matches('\n').count();
                broken = Some(syntax_problem(source, &error, line));
            }
            Err(_) => {}
        }
    }
    if let Some(recipe) = best(&values) {
        let block = values.iter().position(|value| best(std::slice::from_ref(value)) == Some(recipe));
        return read(recipe, source, block.map_or(0, |block| starts[block]));
    }
    Err(broken.unwrap_or_else(|| {
        let message = match source.text().contains("schema.org/Recipe") {
            true => "this page marks up its recipe as microdata, and only JSON-LD is read",
            false => "this page has no schema.org recipe in JSON-LD",
        };
        source.problem(0..0, message, "Save the recipe's own page in full, or copy its steps into a .cook file.")
    }))
}

/// The first value of some JSON. It may have raw control characters in its strings, comments, and commas too many.
fn parse(text: &str) -> Result<Value, serde_json::Error> {
    let (mut mended, mut in_string, mut is_escaped) = (String::new(), false, false);
    let mut rest = text.trim_start_matches('\u{feff}');
    while let Some(letter) = rest.chars().next() {
        let comment = [("//", "\n"), ("/*", "*/")].into_iter().find(|(start, _)| !in_string && rest.starts_with(start));
        if let Some((_, end)) = comment {
            let length = rest.find(end).map_or(rest.len(), |at| at + end.len());
            mended.extend(rest[..length].matches('\n'));
            rest = &rest[length..];
            continue;
        }
        match letter {
            '\n' if in_string && !is_escaped => mended.push_str("\\n"),
            '\0'..'\u{20}' if in_string => mended.push(' '),
            ']' | '}' | ',' if !in_string && mended.trim_end().ends_with(',') => {
                mended.remove(mended.trim_end().len() - 1);
                mended.push(letter);
            }
            _ => mended.push(letter),
        }
        in_string ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        rest = &rest[letter.len_utf8()..];
    }
    let first = serde_json::Deserializer::from_str(&mended).into_iter().next();
    first.unwrap_or_else(|| serde_json::from_str(&mended))
}

/// Sites write a property's name in any case, and some with the vocabulary before it: `schema:recipeInstructions`.
fn property<'a>(value: &'a Value, name: &str) -> &'a Value {
    let mut members = value.as_object().into_iter().flatten();
    let found = value.get(name).or_else(|| members.find(|(key, _)| is_called(key, name)).map(|(_, value)| value));
    found.unwrap_or(&Value::Null)
}

fn is_called(written: &str, name: &str) -> bool {
    written.rsplit(['/', ':']).next().is_some_and(|written| written.trim().eq_ignore_ascii_case(name))
}

/// The first recipe that has instructions, or else the first: a page may also list related recipes by name.
fn best(values: &[Value]) -> Option<&Value> {
    fn collect<'a>(value: &'a Value, found: &mut Vec<&'a Value>) {
        match value {
            Value::Object(_) if is_a(value, "Recipe") || !property(value, "recipeInstructions").is_null() => {
                found.push(value)
            }
            Value::Object(members) => members.values().for_each(|member| collect(member, found)),
            Value::Array(values) => values.iter().for_each(|value| collect(value, found)),
            _ => {}
        }
    }
    let mut found = Vec::new();
    values.iter().for_each(|value| collect(value, &mut found));
    found.iter().find(|recipe| !paragraphs(recipe).is_empty()).or(found.first()).copied()
}

fn is_a(value: &Value, kind: &str) -> bool {
    let mut types = each(property(value, "@type")).iter().filter_map(Value::as_str);
    types.any(|name| is_called(name, kind))
}

/// Any property may be one value or a list.
fn each(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// The lines of plain text in a string, or in the strings and named things of a list.
fn lines(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => html::plain(text).lines().map(one_line).filter(|line| !line.is_empty()).collect(),
        Value::Array(values) => values.iter().flat_map(lines).collect(),
        Value::Object(_) => {
            let mut texts = ["@value", "text", "name", "description"].iter().map(|key| lines(property(value, key)));
            texts.find(|lines| !lines.is_empty()).unwrap_or_default()
        }
        _ => Vec::new(),
    }
}

fn paragraphs(recipe: &Value) -> Vec<Paragraph> {
    fn add(value: &Value, heading: &mut Option<String>, paragraphs: &mut Vec<Paragraph>) {
        let parts = ["itemListElement", "item", "step", "steps"]
            .iter()
            .map(|key| property(value, key))
            .find(|parts| !parts.is_null());
        match (value, parts.filter(|parts| !each(parts).is_empty())) {
            (Value::Array(values), _) => values.iter().for_each(|value| add(value, heading, paragraphs)),
            (_, Some(parts)) if !is_a(value, "HowToStep") || lines(property(value, "text")).is_empty() => {
                *heading = lines(property(value, "name")).into_iter().next().or(heading.take());
                add(parts, heading, paragraphs);
            }
            _ => paragraphs.extend(lines(value).into_iter().map(|text| Paragraph {
                heading: heading.take(),
                text: if is_a(value, "HowToTip") { format!("Tip: {text}") } else { text },
                tags: Vec::new(),
            })),
        }
    }
    let mut paragraphs = Vec::new();
    add(property(recipe, "recipeInstructions"), &mut None, &mut paragraphs);
    paragraphs
}

/// `start` is where its block stands in the file.
fn read(recipe: &Value, source: &Source, start: usize) -> Result<Recipe, Problem> {
    let paragraphs = paragraphs(recipe);
    if paragraphs.is_empty() {
        let remedy = "Add the steps there as a list of strings, or copy them into a .cook file.";
        return Err(source.problem(start..start, "this recipe has no `recipeInstructions`", remedy));
    }
    let listed = ["recipeIngredient", "recipeIngredients", "ingredients"].map(|key| property(recipe, key));
    let listed = listed.into_iter().find(|listed| !listed.is_null()).unwrap_or(&Value::Null);
    let mut listing = lines(listed);
    if let ([line], true) = (&listing[..], listed.is_string()) {
        listing = ingredient_line::split(line);
    }
    let first = |key: &str| lines(property(recipe, key)).into_iter().next();
    let source_note = first("url").map(|url| format!("From {url}"));
    Ok(Recipe {
        title: first("name").or_else(|| first("headline")),
        ingredients: listing.iter().filter_map(|line| ingredient_line::read(line)).collect(),
        cook_s: first("cookTime").and_then(|time| iso_duration_s(&time).or_else(|| duration_s(&time))),
        notes: source_note.into_iter().collect(),
        paragraphs,
    })
}

/// Such as `PT1H30M` or `P0Y0M0DT0H45M0.000S`.
fn iso_duration_s(text: &str) -> Option<f64> {
    let (days, time) = text.strip_prefix('P')?.split_once('T')?;
    let part = |text: &str, units: &[(char, f64)]| -> Option<f64> {
        let seconds = text.split_inclusive(char::is_alphabetic).map(|part| {
            let (number, unit_s) = units.iter().find_map(|&(unit, unit_s)| Some((part.strip_suffix(unit)?, unit_s)))?;
            number.parse::<f64>().ok().filter(|number| *number >= 0.0).map(|number| number * unit_s)
        });
        seconds.sum()
    };
    let seconds = part(days, &[('Y', 0.0), ('M', 0.0), ('D', 86_400.0)])?
        + part(time, &[('H', 3600.0), ('M', 60.0), ('S', 1.0)])?;
    (seconds > 0.0).then_some(seconds)
}
