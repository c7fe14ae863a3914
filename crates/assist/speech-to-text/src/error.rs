//! Why nothing can be heard, and what to do about it.

use sightline_files::Problem;

/// Prints as the cause, then the remedy on a line of its own.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting, the audio file or the model's file is at fault.
    #[error("{0}")]
    Input(Problem),
    /// The model could not be fetched.
    #[error(transparent)]
    Fetch(#[from] sightline_model_store::Error),
    /// The model was loaded but did not run.
    #[error("transcription failed: {0}\n    Close other programs to free memory, or choose a smaller `whisper_model`.")]
    Transcription(String),
}

impl Error {
    /// A fault of the file or setting `what`.
    pub(crate) fn of(what: impl std::fmt::Display, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::Input(Problem::of_file(what, message, remedy))
    }
}
