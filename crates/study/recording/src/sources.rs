//! The files that set a run up, kept so that they can be loaded again with no study folder.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sightline_files::{Library, Link, Source};

/// A file as it was. The first is the study.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SourceFile {
    /// Its path as given, or `built-in` and its path.
    pub name: String,
    /// All of it. A glTF prop has its buffers and images inside.
    pub text: String,
    /// Where other files name it.
    #[serde(default)]
    named: Vec<Naming>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
struct Naming {
    /// The file that names it.
    by: String,
    /// As what, such as `scene`, `activity` or `glTF`.
    kind: String,
    /// The name as it is written there.
    name: String,
}

impl SourceFile {
    /// A study, and all else that its library has opened.
    pub fn all(study: &Source, library: &Library) -> Vec<Self> {
        let opened = library.opened();
        let stored = |source: &Source| Self {
            name: source.name().into(),
            text: source.text().into(),
            named: library.links(source).into_iter().map(|Link { by, kind, name }| Naming { by, kind, name }).collect(),
        };
        [study].into_iter().chain(opened.iter().filter(|source| *source != study)).map(stored).collect()
    }

    /// Whether it is named as a file of this kind, such as `audio`.
    pub fn is_named_as(&self, kind: &str) -> bool {
        self.named.iter().any(|naming| naming.kind == kind)
    }

    /// Whether it is a study that asks for consent.
    pub fn asks_consent(&self) -> bool {
        let study = self.text.parse::<toml::Table>().unwrap_or_default();
        study.get("consent").and_then(toml::Value::as_str).is_some_and(|terms| !terms.trim().is_empty())
    }

    /// The way back: each file with a place that names it, for [`Library::recorded`].
    pub fn links(files: &[Self]) -> Vec<(Link, Source)> {
        let mut links = Vec::new();
        for file in files {
            let (source, named) = (Source::new(&file.name, &file.text), file.named.iter().cloned());
            links.extend(named.map(|Naming { by, kind, name }| (Link { by, kind, name }, source.clone())));
        }
        links
    }
}
