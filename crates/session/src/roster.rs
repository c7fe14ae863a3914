//! A study's participants as a whole: how far each has come, withdrawing and erasing.

use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use sightline_recording::recordings_in;
use sightline_study::{Ledger, ParticipantId};

use crate::{
    Protocol, SessionError,
    course::Course,
    history::{History, latest_header},
    sitting::lock,
};

/// The participants of one study in one data folder. Nobody can be enrolled while this is held.
pub struct Roster {
    protocol: Arc<Protocol>,
    folder: PathBuf,
    pub(crate) ledger: Ledger,
}

/// How one participant stands.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing {
    /// Their id.
    pub id: String,
    /// Whether they are simulated.
    pub simulated: bool,
    /// From 0; `None` if the study no longer has their order.
    pub group: Option<usize>,
    /// How far they are.
    pub state: State,
    /// The trials that are behind them.
    pub trials_done: usize,
    /// The trials that they have in all.
    pub trials: usize,
    /// What their latest sitting was run with; empty before the first.
    pub device: String,
    /// Whether that sitting had the study's files as they are now.
    pub current: bool,
}

/// How far a participant is.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// They have an order, and no recording.
    Enrolled,
    /// They have something left to do.
    Begun,
    /// They have not.
    Finished,
    /// For this reason, which may be empty.
    Withdrawn(String),
    /// They cannot be continued, for this reason.
    Faulty(String),
}

impl Roster {
    /// Opens `data/<study>`, making it if need be. Whoever has recordings there and is not in the ledger, as after
    /// copying from another computer, is entered in it.
    pub fn open(protocol: Arc<Protocol>, data: &Path) -> Result<Self, SessionError> {
        let folder = data.join(&protocol.study().name);
        let mut ledger = Ledger::open(&folder)?;
        let names = fs::read_dir(&folder).and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
        let mut names: Vec<_> = names.map_err(SessionError::io(&folder))?;
        names.sort();
        let mut known = BTreeSet::from_iter(ledger.entries().iter().map(|entry| entry.id.to_lowercase()));
        for id in names.iter().filter_map(|name| name.to_str()?.parse::<ParticipantId>().ok()) {
            if !known.insert(id.as_str().to_lowercase()) {
                continue;
            }
            let header = latest_header(&folder.join(id.as_str())).filter(|header| header.participant == id.as_str());
            let Some(header) = header else { continue };
            let written = (header.group as usize).saturating_sub(1) % protocol.study().groups();
            let group = Course::recorded(protocol.clone(), &header).map_or(written, |course| course.group);
            ledger.enrol(&id, header.simulated, &protocol.study().orders(), Some(group))?;
        }
        Ok(Self { protocol, folder, ledger })
    }

    /// Everyone, in the order of enrolling. It reads all of their recordings.
    pub fn standings(&self) -> impl ExactSizeIterator<Item = Standing> {
        let orders = self.protocol.study().orders();
        self.ledger.entries().iter().map(move |entry| {
            let folder = self.folder.join(&entry.id);
            let latest = latest_header(&folder);
            let (trials_done, state) = match History::read(&folder) {
                Ok(history) => (history.done.over.len(), self.state(history)),
                Err(error) => (0, State::Faulty(error.to_string())),
            };
            Standing {
                id: entry.id.clone(),
                simulated: entry.simulated,
                group: orders.iter().position(|order| *order == entry.order),
                state: self.ledger.withdrawal(&entry.id).map_or(state, State::Withdrawn),
                trials_done,
                trials: latest.as_ref().map_or(self.protocol.study().trials(), |header| header.order.len()),
                current: latest.as_ref().is_none_or(|header| header.files == *self.protocol.fingerprints()),
                device: latest.map(|header| header.device).unwrap_or_default(),
            }
        })
    }

    /// The group, from 0, that the next new participant of a kind gets.
    pub fn next_group(&self, simulated: bool) -> Result<usize, SessionError> {
        Ok(self.ledger.next_group(simulated, &self.protocol.study().orders())?)
    }

    /// The folder that holds all that is known of a participant.
    pub fn folder_of(&self, id: &ParticipantId) -> Result<PathBuf, SessionError> {
        if self.ledger.entries().iter().any(|entry| entry.id == id.as_str()) {
            return Ok(self.folder.join(id.as_str()));
        }
        // A folder whose recordings cannot be read is in no ledger, and may have to be erased all the same.
        let mut entries = fs::read_dir(&self.folder).map_err(SessionError::io(&self.folder))?.flatten();
        let found = entries.find(|entry| entry.file_name() == id.as_str() && entry.path().is_dir());
        found
            .map(|entry| entry.path())
            .ok_or_else(|| SessionError::Unknown { id: id.to_string(), folder: self.folder.clone() })
    }

    /// Gives a participant's order to the next one, and has their data left out of tables and reports.
    pub fn withdraw(&self, id: &ParticipantId, reason: &str) -> Result<(), SessionError> {
        let _lock = self.lock(id)?;
        Ok(self.ledger.set_withdrawal(id, Some(reason))?)
    }

    /// Undoes a withdrawal. Answers whether there was one.
    pub fn reinstate(&self, id: &ParticipantId) -> Result<bool, SessionError> {
        self.folder_of(id)?;
        let withdrawn = self.ledger.withdrawal(id.as_str()).is_some();
        if withdrawn {
            self.ledger.set_withdrawal(id, None)?;
        }
        Ok(withdrawn)
    }

    /// Deletes a participant's folder, their line in the ledger, and the tables in the study's `export` folder that
    /// have them in it. Answers what is gone.
    pub fn erase(&mut self, id: &ParticipantId) -> Result<Vec<PathBuf>, SessionError> {
        // Windows cannot delete a file that is open, and holding the ledger keeps a new sitting from starting.
        drop(self.lock(id)?);
        let (folder, export) = (self.folder_of(id)?, self.folder.join("export"));
        let mut gone = tables_with(&export, id).map_err(SessionError::io(&export))?;
        // The recordings go one by one, since deleting a folder that is a link would leave them.
        for path in gone.iter().chain(&recordings_in(&folder).map_err(SessionError::io(&folder))?) {
            fs::remove_file(path).map_err(SessionError::io(path))?;
        }
        fs::remove_dir_all(&folder).map_err(SessionError::io(&folder))?;
        self.ledger.forget(id)?;
        gone.insert(0, folder);
        Ok(gone)
    }

    /// How the study's files differ from those that this participant, or else the latest of their kind, last had.
    pub(crate) fn changes(&self, id: &ParticipantId, simulated: bool) -> Option<String> {
        let others = self.ledger.entries().iter().rev().filter(|entry| entry.simulated == simulated);
        let mut ids = [id.as_str()].into_iter().chain(others.map(|entry| entry.id.as_str()));
        let before =
            ids.find_map(|id| latest_header(&self.folder.join(id))).filter(|header| !header.files.is_empty())?;
        let now = self.protocol.fingerprints();
        let edited = now.iter().filter_map(|(name, digest)| match before.files.get(name) {
            None => Some(format!("{name} is new")),
            Some(old) => (old != digest).then(|| format!("{name} was edited")),
        });
        let dropped = before.files.keys().filter(|name| !now.contains_key(*name));
        let changes: Vec<_> = edited.chain(dropped.map(|name| format!("{name} is no longer used"))).collect();
        // It goes into this participant's recording, where another's id would outlast that one's erasure.
        let since =
            if before.participant == id.as_str() { "this participant's last sitting" } else { "the last participant" };
        (!changes.is_empty()).then(|| format!("The study has changed since {since}: {}.", changes.join(", ")))
    }

    fn state(&self, history: History) -> State {
        let Some(header) = &history.header else { return State::Enrolled };
        match Course::recorded(self.protocol.clone(), header) {
            Some(mut course) if !history.finished => {
                course.history = history;
                if course.next().is_some() { State::Begun } else { State::Finished }
            }
            None if !history.finished => {
                State::Faulty("the study's blocks or conditions have changed since they began".into())
            }
            _ => State::Finished,
        }
    }

    fn lock(&self, id: &ParticipantId) -> Result<fs::File, SessionError> {
        let folder = self.folder_of(id)?;
        fs::create_dir_all(&folder).map_err(SessionError::io(&folder))?;
        lock(&folder, id.as_str())
    }
}

/// Deletes the recording of a sitting in which consent was refused, and frees the participant's order.
pub(crate) fn decline(recording: &Path, id: &ParticipantId) -> Result<(), SessionError> {
    if recording.exists() {
        fs::remove_file(recording).map_err(SessionError::io(recording))?;
    }
    let Some(study_folder) = recording.ancestors().nth(2) else { return Ok(()) };
    Ok(Ledger::open(study_folder)?.set_withdrawal(id, Some("Declined to take part."))?)
}

/// The CSV files in a folder that have rows of a participant, and the Parquet files, which may.
fn tables_with(folder: &Path, id: &ParticipantId) -> io::Result<Vec<PathBuf>> {
    let has_rows = |path: &Path| -> io::Result<bool> {
        let mut table = csv::ReaderBuilder::new().flexible(true).from_path(path)?;
        let Some(column) = table.byte_headers()?.iter().position(|name| name == b"participant") else {
            return Ok(false);
        };
        let mut cells = table.byte_records().map(|row| row.map(|row| row.get(column) == Some(id.as_str().as_bytes())));
        Ok(cells.find(|found| !matches!(found, Ok(false))).transpose()?.is_some())
    };
    let mut tables = Vec::new();
    for entry in folder.is_dir().then(|| fs::read_dir(folder)).transpose()?.into_iter().flatten() {
        let path = entry?.path();
        let ending = path.extension().unwrap_or_default();
        if ending == "parquet" || ending == "csv" && has_rows(&path)? {
            tables.push(path);
        }
    }
    tables.sort();
    Ok(tables)
}
