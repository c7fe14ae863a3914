//! Withdrawing, excluding and erasing a participant, wherever their recordings have been copied to in the data folder.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use sightline_recording::{Decisions, Exclusion, Person, ReadError, Transcript, files_under};

use crate::{
    Member, Roster, SessionError,
    roster::{is_a_participants, lock},
};

/// What erasing did.
#[derive(Debug, Default)]
pub struct Erasure {
    /// The files and folders that are gone.
    pub deleted: Vec<PathBuf>,
    /// What may still hold the participant's data, each as a sentence.
    pub left: Vec<String>,
}

impl Roster {
    /// Gives a participant's order to the next one, and has their data left out of tables and reports.
    pub fn withdraw(&self, member: &Member, reason: &str) -> Result<(), SessionError> {
        let _lock = self.lock(member)?;
        let mark = |folder: &PathBuf| {
            Decisions::withdraw(folder, &member.identities(), reason).map_err(SessionError::io(folder))
        };
        self.folders(member).iter().try_for_each(mark)
    }

    /// Has some or all of a participant's trials marked as not counting.
    pub fn exclude(&self, member: &Member, exclusion: Exclusion) -> Result<(), SessionError> {
        let exclusion = Exclusion { identities: member.identities(), ..exclusion };
        let mark = |folder: &PathBuf| Decisions::exclude(folder, &exclusion).map_err(SessionError::io(folder));
        self.folders(member).iter().try_for_each(mark)
    }

    /// Undoes a withdrawal and all exclusions. Answers whether there was any.
    pub fn reinstate(&self, member: &Member) -> Result<bool, SessionError> {
        let undone = self.decisions.undo(member.person.as_ref(), &member.identities(), &member.id);
        undone.map_err(SessionError::io(&self.folder))
    }

    /// Every folder that holds a recording of theirs, or else the one that would.
    pub fn folders(&self, member: &Member) -> Vec<PathBuf> {
        match &member.person {
            Some(person) => person.folders().into_iter().map(Into::into).collect(),
            None => vec![self.folder.join(&member.id)],
        }
    }

    /// Fails if the participant is being run.
    pub fn lock(&self, member: &Member) -> Result<Option<File>, SessionError> {
        let home = self.home(member.person.as_ref(), &member.id);
        home.is_dir().then(|| lock(&home, &member.id)).transpose()
    }

    /// Deletes every copy of a participant's recordings, what lies with them, and their line in the ledger.
    pub fn erase(&mut self, member: &Member) -> Result<Erasure, SessionError> {
        // Windows cannot delete a file that is open, and holding the ledger keeps a new sitting from starting.
        drop(self.lock(member)?);
        let (identities, mut erasure) = (member.identities(), Erasure::default());
        if member.entry.as_ref().is_some_and(|entry| entry.sittings > 0) || member.person.is_some() {
            // First, so that whatever cannot be deleted is at least left out.
            Decisions::erase(&self.folder, &identities).map_err(SessionError::io(&self.folder))?;
        }
        let mut folders = BTreeSet::from_iter(self.folders(member));
        let named = self.home(None, member.person.as_ref().map_or(&member.id, |it| &it.header().participant));
        folders
            .extend(Some(named.clone()).filter(|it| files_under(it, &mut Vec::new()).is_ok_and(|all| all.is_empty())));
        self.reinstate(member)?;
        // A withdrawal that names no identity was for everyone in its folder, and must still hold for the others.
        let shares_a_folder =
            |it: &Member| it.id != member.id && self.folders(it).iter().any(|own| folders.contains(own));
        for other in self.members().iter().filter(|it| it.person.is_some() && shares_a_folder(it)) {
            self.withdrawal(other).map_or(Ok(()), |reason| self.withdraw(other, &reason))?;
        }
        let own = BTreeSet::from_iter(member.person.iter().flat_map(Person::paths));
        let is_unreadable = |path: &PathBuf| self.census.unreadable.iter().any(|(other, _)| other == path);
        for folder in folders.iter().filter(|folder| folder.is_dir()) {
            let inside = files_under(folder, &mut Vec::new()).map_err(SessionError::io(folder))?;
            let is_theirs_alone = (is_a_participants(folder) || *folder == named)
                && inside.iter().all(|path| own.contains(path) || is_unreadable(path));
            // The recordings go one by one, since deleting a folder that is a link would leave them.
            for path in inside.iter().filter(|path| own.contains(path) || is_theirs_alone) {
                let beside = [
                    path.clone(),
                    path.with_extension("annotations.json"),
                    path.with_extension("scores.jsonl"),
                    Transcript::path(path),
                ];
                beside
                    .iter()
                    .filter(|it| it.exists())
                    .for_each(|it| erasure.note(it, fs::remove_file(it), !is_theirs_alone));
            }
            if is_theirs_alone {
                erasure.note(folder, fs::remove_dir_all(folder), true);
            } else if fs::remove_dir(folder).is_err() {
                erasure.left.push(format!(
                    "{} is kept, since it holds other files than their recordings. Look through it.",
                    folder.display()
                ));
            }
        }
        let unknown =
            self.census.unreadable.iter().filter(|(path, error)| path.exists() && !matches!(error, ReadError::Empty));
        erasure
            .left
            .extend(unknown.map(|(path, _)| format!("{} cannot be read, and so may be theirs.", path.display())));
        self.ledger.edit(|entries| entries.retain(|entry| Some(entry) != member.entry.as_ref()))?;
        Ok(erasure)
    }
}

impl Erasure {
    /// Takes in how deleting something went. Success is listed only if `is_listed`.
    pub fn note(&mut self, path: &Path, deleted: io::Result<()>, is_listed: bool) {
        match deleted {
            Ok(()) => self.deleted.extend(is_listed.then(|| path.into())),
            Err(error) => self.left.push(format!("{} could not be deleted: {error}.", path.display())),
        }
    }
}
