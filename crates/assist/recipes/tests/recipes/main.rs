//! Recipes and task graphs as their authors wrote them, read as activities.
#![allow(clippy::unwrap_used, reason = "test helpers")]

mod formats;
mod invariants;
mod plans;
mod prose;
mod signs;
mod task_graphs;

use std::path::{Path, PathBuf};

use serde_json::json;
use sightline_files::{Library, Problems, Source};
use sightline_guidance::Activity;

fn load(name: &str, text: &str) -> Result<Activity, Problems> {
    sightline_recipes::load(&[Source::new(name, text)], &Library::default(), None)
}

fn open(path: &Path) -> Activity {
    load(&path.to_string_lossy(), &std::fs::read_to_string(path).unwrap()).unwrap()
}

/// Some instructions, with a list of ingredients that is always the same.
fn recipe(instructions: &str) -> Activity {
    let ingredients = ["1 kg beef", "2 eggs", "flour", "sugar", "rice", "1 Red Onion", "olive oil"];
    let json = json!({ "@type": "Recipe", "recipeIngredient": ingredients, "recipeInstructions": instructions });
    load("a.json", &json.to_string()).unwrap()
}

/// Each as `line message remedy`.
fn problems(name: &str, text: &str) -> Vec<String> {
    let problems = load(name, text).unwrap_err();
    assert!(problems.iter().all(|problem| problem.file == name));
    problems.iter().map(|it| format!("{} {} {}", it.line.unwrap(), it.message, it.remedy)).collect()
}

/// The files in a folder of the public data.
fn shared(folder: &str) -> Vec<PathBuf> {
    files(&sightline_public_data::path!(folder))
}

fn samples() -> Vec<PathBuf> {
    files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recipes/samples"))
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap();
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    files.sort();
    assert!(!files.is_empty(), "{} is empty", folder.display());
    files
}
