//! The studies that were last used in the window, each with its data folder.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sightline_files::Source;

use crate::{keys_file, saving::write_privately};

const KEPT: usize = 6;

/// A study, and where its participants are.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recent {
    /// A built-in name, or a whole path.
    pub study: String,
    /// `None` for the usual folder.
    pub data: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct File {
    format: String,
    studies: Vec<Recent>,
}

/// The file of recent studies, which need not exist.
pub fn recent_file() -> PathBuf {
    keys_file().with_file_name("recent.toml")
}

impl Recent {
    /// The newest first. The list is a convenience, so one that cannot be read is empty.
    pub fn all(path: &Path) -> Vec<Self> {
        Source::open(path).and_then(|it| it.parse("recent", 1)).map(|file: File| file.studies).unwrap_or_default()
    }

    /// Puts it first, and gives the new list.
    pub fn note(self, path: &Path) -> Vec<Self> {
        let others = Self::all(path).into_iter().filter(|other| other.study != self.study).take(KEPT - 1);
        let file = File { format: "recent/1".into(), studies: [self.clone()].into_iter().chain(others).collect() };
        toml::to_string(&file).iter().for_each(|text| drop(write_privately(path, text)));
        file.studies
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_opens_and_a_study_is_listed_once_with_its_last_folder() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("recent.toml");
        let first_version =
            "format = 'recent/1'\n[[studies]]\nstudy = 'fitts'\n[[studies]]\nstudy = 'C:\\a.toml'\ndata = 'D:'";
        std::fs::write(&path, first_version).unwrap();
        let recent = |study: &str, data: Option<&str>| Recent { study: study.into(), data: data.map(Into::into) };
        assert_eq!(Recent::all(&path), [recent("fitts", None), recent("C:\\a.toml", Some("D:"))]);
        recent("C:\\a.toml", Some("E:")).note(&path);
        assert_eq!(Recent::all(&path), [recent("C:\\a.toml", Some("E:")), recent("fitts", None)]);
    }
}
