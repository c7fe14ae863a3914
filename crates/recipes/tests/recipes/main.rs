//! Recipes and task graphs as their authors wrote them, read as activities.
#![allow(clippy::unwrap_used, reason = "test helpers")]

mod formats;
mod prose;
mod task_graphs;

use std::path::PathBuf;

use sightline_guidance::Activity;
use sightline_source::{Library, Problems, Source};

fn load(name: &str, text: &str) -> Result<Activity, Problems> {
    sightline_recipes::load(&[Source::new(name, text)], &Library::default(), None)
}

/// Each as `line message remedy`.
fn problems(name: &str, text: &str) -> Vec<String> {
    let problems = load(name, text).unwrap_err();
    assert!(problems.iter().all(|problem| problem.file == name));
    problems.iter().map(|it| format!("{} {} {}", it.line.unwrap(), it.message, it.remedy)).collect()
}

/// The files in a folder of the shared data, or none where that is absent.
fn shared(folder: &str) -> Vec<PathBuf> {
    let Ok(entries) = std::fs::read_dir(format!("{}/../../../shared/data/{folder}", env!("CARGO_MANIFEST_DIR"))) else {
        eprintln!("skipped: there is no ../shared/data/{folder}");
        return Vec::new();
    };
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}
