//! Why there are no new tables, or no new report.

use std::{
    io,
    path::{Path, PathBuf},
};

/// Why nothing was written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AnalysisError {
    /// There is nothing to work on.
    #[error("{}: {cause}\n    Name the data folder, or a study's or participant's folder in it.", path.display())]
    Nothing {
        /// What was named.
        path: PathBuf,
        /// Why it gave nothing.
        cause: String,
    },
    /// The disk refused.
    #[error("{}: {cause}\n    Close it if another program has it open, or name another place.", path.display())]
    Write {
        /// What was being written.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

impl AnalysisError {
    pub(crate) fn write(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Write { path: path.into(), cause }
    }
}
