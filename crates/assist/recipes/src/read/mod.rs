//! The formats that can be imported, and the reader of each.

mod cook_file;
mod html;
mod ingredient_line;
mod json;
mod schema_org;
mod task_graph;

use std::path::Path;

use sightline_files::{Problem, Problems, Source};

use crate::{derive, draft::Draft, recipe::Recipe};

const MAX_INGREDIENTS: usize = 200;
const MAX_INSTRUCTION_BYTES: usize = 20_000;
const MAX_SENTENCE_BYTES: usize = 2000;

#[derive(Clone, Copy)]
pub enum Format {
    Cooklang,
    Json,
    Html,
}

impl Format {
    /// By the file's extension. JSON and HTML are also known by how they start, whatever they were saved as.
    pub fn of(source: &Source) -> Option<Self> {
        let extension = Path::new(source.name()).extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match (extension.as_str(), source.text().trim_start_matches('\u{feff}').trim_start().chars().next()) {
            ("toml", _) => None,
            ("cook", _) => Some(Self::Cooklang),
            ("html" | "htm", _) | (_, Some('<')) => Some(Self::Html),
            ("json" | "jsonld", _) | (_, Some('{')) => Some(Self::Json),
            _ => None,
        }
    }
}

pub fn draft(source: &Source) -> Result<Draft, Problems> {
    let recipe = match Format::of(source) {
        Some(Format::Cooklang) => cook_file::read(source)?,
        Some(Format::Html) => schema_org::in_page(source)?,
        Some(Format::Json) => match schema_org::in_json(source)? {
            Some(recipe) => recipe,
            None => return task_graph::read(source),
        },
        None => {
            let remedy =
                "Name a .cook file, a schema.org recipe (.json, or a saved .html page) or a task graph (.json).";
            return Err(Problem::of_file(source.name(), "is neither a recipe nor a task graph", remedy).into());
        }
    };
    check_size(source, &recipe)?;
    let mut draft = Draft::new(source, recipe.title.as_deref());
    draft.steps = derive::steps(&recipe);
    draft.resources = derive::RESOURCES.map(|(name, capacity)| (name.into(), capacity, 0)).into();
    draft.notes.extend(recipe.notes);
    if draft.steps.is_empty() {
        return Err(source.problem(0..0, "this recipe has no instructions", "Add them to the file, as text.").into());
    }
    Ok(draft)
}

fn check_size(source: &Source, recipe: &Recipe) -> Result<(), Problem> {
    let bytes: usize = recipe.paragraphs.iter().map(|paragraph| paragraph.text.len() + 1).sum();
    let mut sentences = recipe.paragraphs.iter().flat_map(|paragraph| paragraph.text.split(['.', '。']));
    if sentences.any(|sentence| sentence.len() > MAX_SENTENCE_BYTES) {
        let message = format!("this recipe has a sentence of more than {MAX_SENTENCE_BYTES} bytes");
        return Err(source.problem(0..0, message, "Break it up with full stops."));
    }
    let excess = match () {
        () if recipe.ingredients.len() > MAX_INGREDIENTS => format!("{MAX_INGREDIENTS} ingredients"),
        () if bytes > MAX_INSTRUCTION_BYTES => format!("{MAX_INSTRUCTION_BYTES} bytes of instructions"),
        () => return Ok(()),
    };
    Err(source.problem(0..0, format!("this recipe has more than {excess}"), "Split it into several recipes."))
}
