//! Loading scene files, and what is generated from them.

#![cfg(test)]

mod generating;
mod importing;
mod loading;

use sightline_files::{Library, Problems, Source};
use sightline_scene::Scene;

const VERSION_1: &str = include_str!("version-1.toml");

/// Loads `text` after two lines that include the fixture.
fn load(text: &str) -> Result<Scene, Problems> {
    let source = Source::new("test.toml", &format!("format = 'scene/1'\ninclude = ['fixture']\n{text}"));
    Scene::load(&source, &Library::new([("scenes/fixture.toml", VERSION_1)]))
}
