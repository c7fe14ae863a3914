//! Why a session cannot begin or end well.

use std::{io, path::PathBuf};

use sightline_design::LedgerError;
use sightline_recording::Person;

/// Each message names the cause and, on a second line, the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SessionError {
    /// The participant has nothing left to do.
    #[error(
        "`{0}` has already finished this study, and nothing was changed\n    Choose another id for a new participant."
    )]
    Finished(String),
    /// The study may only be simulated as it stands.
    #[error("{0}")]
    NotForPeople(sightline_files::Problem),
    /// They have begun in a group that was not asked for.
    #[error("`{id}` has begun in group {group}, and nothing was changed\n    Leave out --group to continue them.")]
    OtherGroup {
        /// The participant.
        id: String,
        /// From 1.
        group: usize,
    },
    /// Another process has the participant open.
    #[error("`{0}` is being run by another Sightline\n    Close that one first, or choose another id.")]
    Busy(String),
    /// Nobody of that id is there.
    #[error("there is no participant `{id}` in {}\n    Check the id and its letter case, or name their folder with --data.", folder.display())]
    Unknown {
        /// As it was typed.
        id: String,
        /// The study's folder.
        folder: PathBuf,
    },
    /// Two or more people have the id.
    #[error("`{id}` is the id of more than one person:\n{people}    {remedy}")]
    Ambiguous {
        /// As it was typed.
        id: String,
        /// A line for each.
        people: String,
        /// What to do.
        remedy: &'static str,
    },
    /// The folder of a new id holds somebody's recordings.
    #[error("{}: holds the recordings of `{by}`\n    Type `{by}` to continue them, or choose another id.", folder.display())]
    Taken {
        /// The folder.
        folder: PathBuf,
        /// Their id.
        by: String,
    },
    /// The participant cannot be enrolled.
    #[error(transparent)]
    Ledger(#[from] LedgerError),
    /// An earlier recording cannot be trusted to say where the participant stands.
    #[error("{}: {cause}\n    Restore it from a copy, or move it out of the folder, and the participant does its \
             trials again.", path.display())]
    Recording {
        /// The recording.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The disk refused.
    #[error("{}: {cause}\n    Make room on the disk, or name a folder that can be written with --data.", path.display())]
    Io {
        /// What was being written.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The task cannot read what it remembered.
    #[error("the next trial cannot start: {0}\n    Continue this participant with the Sightline that they began with.")]
    Trial(String),
}

impl SessionError {
    pub(crate) fn ambiguous<'a>(id: &str, people: impl IntoIterator<Item = &'a Person>, remedy: &'static str) -> Self {
        let line = |person: &Person| {
            let number = if person.id.contains('~') { "" } else { "~1" };
            let paths = Vec::from_iter(person.sittings.iter().map(|it| it.path.display().to_string()));
            format!("      {}{number} made {}\n", person.id, paths.join(", "))
        };
        Self::Ambiguous { id: id.into(), people: people.into_iter().map(line).collect(), remedy }
    }

    pub(crate) fn io(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), cause }
    }
}
