//! Recipes and task graphs as their authors wrote them, read as activities.
#![allow(clippy::unwrap_used, reason = "test helpers")]

mod formats;
mod prose;
mod task_graphs;

use std::path::PathBuf;

use sightline_files::{Library, Problems, Source};
use sightline_guidance::Activity;

fn load(name: &str, text: &str) -> Result<Activity, Problems> {
    sightline_recipes::load(&[Source::new(name, text)], &Library::default(), None)
}

/// Each as `line message remedy`.
fn problems(name: &str, text: &str) -> Vec<String> {
    let problems = load(name, text).unwrap_err();
    assert!(problems.iter().all(|problem| problem.file == name));
    problems.iter().map(|it| format!("{} {} {}", it.line.unwrap(), it.message, it.remedy)).collect()
}

/// The files in a folder of the public data.
fn shared(folder: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(sightline_public_data::path!(folder)).unwrap();
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    files.sort();
    assert!(!files.is_empty(), "{folder} is empty");
    files
}
