//! What an analyst writes about a recording, in a file beside it.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use sightline_files::write_whole;

const FORMAT: &str = "annotations/1";

/// Words about one moment.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Annotation {
    /// Since the recording began.
    pub time_s: f64,
    /// Anything.
    pub text: String,
    /// Fields that the analyst's own tools added, which are kept.
    #[serde(flatten)]
    more: serde_json::Map<String, serde_json::Value>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: String,
    annotations: Vec<Annotation>,
}

/// Prints as the file and the cause, then the remedy on a line of its own.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AnnotationError {
    /// The file is damaged, or of another format.
    #[error("{}: {}\n    Mend the file or move it away; it is left as it is.", .0.display(), .1)]
    Unreadable(PathBuf, String),
    /// The file could not be written.
    #[error(
        "{} cannot be saved: {}\n    Make room, or copy the recording to a folder that can be written.",
        .0.display(),
        .1
    )]
    Unsaved(PathBuf, io::Error),
}

/// The annotations of one recording.
#[derive(Debug, Clone)]
pub struct Annotations {
    path: PathBuf,
}

impl Annotations {
    /// Those of `001.mcap` are in `001.annotations.json`, which need not exist.
    pub fn beside(recording: &Path) -> Self {
        Self { path: recording.with_extension("annotations.json") }
    }

    /// In order of time.
    pub fn read(&self) -> Result<Vec<Annotation>, AnnotationError> {
        #[derive(Deserialize)]
        struct Version {
            format: String,
        }
        let fault = |cause: &dyn std::fmt::Display| AnnotationError::Unreadable(self.path.clone(), cause.to_string());
        let text = match fs::read_to_string(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            read => read.map_err(|error| fault(&error))?,
        };
        let text = text.trim_start_matches('\u{feff}');
        let Version { format } = serde_json::from_str(text).map_err(|error| fault(&error))?;
        if format != FORMAT {
            return Err(fault(&format_args!("has the format `{format}`, and this Sightline reads `{FORMAT}`")));
        }
        let Stored { mut annotations, .. } = serde_json::from_str(text).map_err(|error| fault(&error))?;
        annotations.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
        Ok(annotations)
    }

    /// Saves one more.
    pub fn add(&self, time_s: f64, text: &str) -> Result<(), AnnotationError> {
        self.change(|all| all.push(Annotation { time_s, text: text.into(), more: Default::default() }))
    }

    /// Deletes the first that has this text and is at a time that `is_then` accepts.
    pub fn remove(&self, text: &str, is_then: impl Fn(f64) -> bool) -> Result<(), AnnotationError> {
        self.change(|all| {
            let place = all.iter().position(|it| it.text == text && is_then(it.time_s));
            drop(place.map(|place| all.remove(place)));
        })
    }

    /// Starts from the file as it is now, since another viewer may have it open too.
    fn change(&self, change: impl FnOnce(&mut Vec<Annotation>)) -> Result<(), AnnotationError> {
        let mut annotations = self.read()?;
        change(&mut annotations);
        annotations.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
        let json =
            serde_json::to_string_pretty(&Stored { format: FORMAT.into(), annotations }).map_err(io::Error::from);
        json.and_then(|json| write_whole(&self.path, (json + "\n").as_bytes()))
            .map_err(|error| AnnotationError::Unsaved(self.path.clone(), error))
    }
}
