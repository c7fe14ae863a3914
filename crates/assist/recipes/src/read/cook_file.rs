//! Cooklang, through the `cooklang` crate.

use cooklang::{Content, Converter, CooklangParser, Extensions, Item, Value};
use sightline_files::{Problems, Source};

use super::ingredient_line::{preparation, without_brackets};
use crate::{
    derive::duration_s,
    draft::one_line,
    recipe::{Ingredient, Paragraph, Recipe, Tag},
};

/// The parser is slow on long files, and this is far more than the longest recipe that is imported.
const MAX_BYTES: usize = 100_000;

pub fn read(source: &Source) -> Result<Recipe, Problems> {
    let parsed = parse(source)?;
    let metadata = |keys: &[&str]| keys.iter().find_map(|key| parsed.metadata.get(*key)?.as_str());
    let mut recipe = Recipe {
        title: parsed.metadata.title().map(str::to_owned),
        cook_s: metadata(&["cook time", "cook_time", "time.cook"]).and_then(duration_s),
        ..Recipe::default()
    };
    // By the parser's ingredients, which has one for each mention: its place in the recipe's.
    let places: Vec<Option<usize>> = parsed.ingredients.iter().map(|it| list(it, &mut recipe)).collect();
    for section in &parsed.sections {
        let mut heading = section.name.clone();
        for content in &section.content {
            let step = match content {
                Content::Step(step) => step,
                Content::Text(note) => {
                    recipe.notes.push(format!("The author notes: {note}"));
                    continue;
                }
            };
            let mut paragraph = Paragraph { heading: heading.take(), ..Paragraph::default() };
            for item in &step.items {
                match item {
                    Item::Text { value } => push(&mut paragraph, value, None),
                    Item::Ingredient { index } => {
                        let ingredient = &parsed.ingredients[*index];
                        let amount = ingredient.quantity.as_ref().map(amount);
                        let tag = places[*index].map(|place| Tag::Ingredient(place, amount));
                        push(&mut paragraph, &ingredient.display_name(), tag);
                        ingredient.note.iter().for_each(|note| push(&mut paragraph, &format!(" ({note})"), None));
                    }
                    Item::Cookware { index } => {
                        let name = parsed.cookware[*index].display_name();
                        push(&mut paragraph, name, Some(Tag::Tool(one_line(name).to_lowercase())));
                    }
                    Item::Timer { index } => push(&mut paragraph, &timer(&parsed.timers[*index], &mut recipe), None),
                    Item::InlineQuantity { index } => {
                        push(&mut paragraph, &amount(&parsed.inline_quantities[*index]), None)
                    }
                }
            }
            recipe.paragraphs.push(paragraph);
        }
    }
    Ok(recipe)
}

/// With the extensions that authors use most. A file that they refuse may still follow the plain specification.
fn parse(source: &Source) -> Result<cooklang::Recipe, Problems> {
    let text = source.text().trim_start_matches('\u{feff}');
    if text.len() > MAX_BYTES {
        let message = format!("this recipe is longer than {MAX_BYTES} bytes");
        return Err(source.problem(0..0, message, "Split it into several recipes.").into());
    }
    if text.contains('\r') && !text.contains('\n') {
        let message = "the lines of this file end in carriage returns alone";
        return Err(source.problem(0..0, message, "Save it with LF or CRLF line ends.").into());
    }
    let extensions = Extensions::INTERMEDIATE_PREPARATIONS | Extensions::COMPONENT_ALIAS | Extensions::MODES;
    let extended = CooklangParser::new(extensions, Converter::empty()).parse(text).into_result();
    let parsed = extended.or_else(|_| CooklangParser::canonical().parse(text).into_result());
    parsed.map(|(recipe, _warnings)| recipe).map_err(|report| {
        let mut problems = Problems::default();
        for error in report.errors() {
            let at = source.text().len() - text.len() + error.labels.first().map_or(0, |(span, _)| span.start());
            let remedy =
                error.hints.first().map_or("Write it as @name{amount%unit}, #tool{} or ~{5%minutes}.", |it| it);
            problems.push(source.problem(at..at, error.message.clone(), remedy));
        }
        problems
    })
}

/// Adds an ingredient to the recipe's list unless it is there, or is the result of an earlier step.
fn list(ingredient: &cooklang::Ingredient, recipe: &mut Recipe) -> Option<usize> {
    if ingredient.relation.is_intermediate_reference() {
        return None;
    }
    let (name, remarks) = without_brackets(&ingredient.display_name());
    let qualifiers = remarks.iter().filter(|remark| preparation(remark).is_none());
    let name = [&name].into_iter().chain(qualifiers).cloned().collect::<Vec<_>>().join(", ");
    if !name.contains(char::is_alphanumeric) {
        return None;
    }
    let known = recipe.ingredients.iter().position(|other| other.name.to_lowercase() == name.to_lowercase());
    Some(known.unwrap_or_else(|| {
        if ingredient.reference.is_some() {
            recipe.notes.push(format!("guess: {name} has a recipe of its own, and is taken to be ready."));
        }
        let preparation = remarks.iter().chain(&ingredient.note).find_map(|remark| preparation(remark));
        recipe.ingredients.push(Ingredient { name, amount: ingredient.quantity.as_ref().map(amount), preparation });
        recipe.ingredients.len() - 1
    }))
}

fn amount(quantity: &cooklang::Quantity) -> String {
    one_line(&quantity.to_string())
}

/// A timer in words, from which its time is read like any other.
fn timer(timer: &cooklang::Timer, recipe: &mut Recipe) -> String {
    let Some(quantity) = &timer.quantity else { return timer.name.clone().unwrap_or_default() };
    let words = amount(quantity);
    if duration_s(&words).is_some() || matches!(quantity.value(), Value::Text(_)) {
        return words;
    }
    recipe.notes.push(format!("guess: the timer `{words}` has no known unit, and is taken to be in minutes."));
    format!("{} minutes", quantity.value())
}

/// Adds words, with single spaces.
fn push(paragraph: &mut Paragraph, words: &str, tag: Option<Tag>) {
    let start = paragraph.text.len();
    for letter in words.chars() {
        if !letter.is_whitespace() && !letter.is_control() {
            paragraph.text.push(letter);
        } else if !paragraph.text.is_empty() && !paragraph.text.ends_with(' ') {
            paragraph.text.push(' ');
        }
    }
    paragraph.tags.extend(tag.map(|tag| (start..paragraph.text.len(), tag)));
}
