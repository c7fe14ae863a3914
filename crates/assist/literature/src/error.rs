//! What can go wrong.

use std::fmt::Display;

/// Prints as the cause, then the remedy on a line of its own.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file, a setting or a request cannot be used as it is.
    #[error("{0}")]
    Input(String),
    /// A service, a model or the disk failed. The same request may succeed later.
    #[error("{0}")]
    Failed(String),
    /// The outline has changed since the change was asked for.
    #[error("{0}")]
    Conflict(String),
    /// The listener to the progress asked to stop.
    #[error("the search was stopped\n    Start it again to go on from what was fetched.")]
    Stopped,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn input(cause: impl Display, remedy: impl Display) -> Self {
        Self::Input(format!("{cause}\n    {remedy}"))
    }

    pub(crate) fn failed(cause: impl Display, remedy: impl Display) -> Self {
        Self::Failed(format!("{cause}\n    {remedy}"))
    }

    /// Cause and remedy as one line, for a list of notices.
    pub(crate) fn in_a_line(&self) -> String {
        self.to_string().replace("\n    ", ". ")
    }
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        Self::failed(format_args!("the database failed: {cause}"), "Check that the disk has room, and try again.")
    }
}

impl From<serde_json::Error> for Error {
    fn from(cause: serde_json::Error) -> Self {
        Self::failed(format_args!("stored data cannot be read: {cause}"), "Use the Sightline that wrote it.")
    }
}

impl From<sightline_llm::EmbeddingError> for Error {
    fn from(cause: sightline_llm::EmbeddingError) -> Self {
        Self::Failed(cause.to_string())
    }
}

impl From<sightline_files::Problem> for Error {
    fn from(problem: sightline_files::Problem) -> Self {
        Self::Input(problem.to_string())
    }
}
