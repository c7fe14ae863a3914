//! What can go wrong, and what to do about it.

use std::fmt::Display;

use sightline_files::{Problem, Problems};
use sightline_llm::EmbeddingError;
use sightline_tick::{Failure, Fault};

/// Prints as the cause, then the remedy on a line of its own.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or a value is wrong.
    #[error(transparent)]
    Input(#[from] Problems),
    /// The language model gave no usable answer.
    #[error(transparent)]
    Model(#[from] Failure),
    /// The embedding model cannot be had, or did not run.
    #[error(transparent)]
    Embedding(#[from] EmbeddingError),
    /// The side process cannot be set up.
    #[error(transparent)]
    SetUp(#[from] sightline_model_store::Error),
    /// The file of personas and cached suggestions cannot be read or written.
    #[error(
        "social.sqlite cannot be used: {0}\n    \
         Check that the disk has room, and that no other program holds the file in the data folder."
    )]
    Memory(#[from] rusqlite::Error),
    /// The answer was no longer wanted.
    #[error("the request was given up")]
    GivenUp,
}

impl Error {
    pub(crate) fn of(subject: impl Display, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Problem::of_file(subject, message, remedy).into()
    }

    /// Whether only this one answer failed, so that the next request may well succeed.
    pub(crate) fn is_passing(&self) -> bool {
        use Fault::{Cut, Deadline, Malformed, Refused};
        matches!(self, Self::Model(Failure { fault: Cut | Deadline | Malformed | Refused, .. }))
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Input(problem.into())
    }
}
