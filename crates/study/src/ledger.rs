//! Who has been given which order: `ledger.json` in a study's folder, format `ledger/1`.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::ParticipantId;

const FORMAT: &str = "ledger/1";

/// A study's participants. Other processes wait to open it for as long as this is held.
#[derive(Debug)]
pub struct Ledger {
    path: PathBuf,
    file: LedgerFile,
    _lock: File,
}

/// Why a participant cannot be enrolled.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LedgerError {
    /// The disk refused.
    #[error("{}: {cause}\n    Name a folder that can be written with --data.", path.display())]
    Io {
        /// What was being read or written.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The file is damaged, or from a newer version.
    #[error("{}: {cause}\n    Restore the file, or use the Sightline that wrote it.", path.display())]
    Unreadable {
        /// The ledger.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// Windows and macOS would give the two the same folder.
    #[error(
        "`{typed}` differs only in case from the participant `{known}`\n    Type `{known}` to continue them, or choose another id."
    )]
    Case {
        /// The id asked for.
        typed: String,
        /// The id in the ledger.
        known: String,
    },
    /// A simulated run would continue a person's, or the reverse.
    #[error("`{id}` is a {} participant, and real and simulated data are never mixed\n    Choose another id.", if *simulated { "simulated" } else { "real" })]
    Kind {
        /// The participant.
        id: String,
        /// What they were enrolled as.
        simulated: bool,
    },
    /// The participant's order is no longer one of the study's.
    #[error(
        "the study's blocks or conditions have changed since `{0}` began\n    Restore the study file to continue them, or choose another id."
    )]
    Changed(String),
}

#[derive(Debug, Serialize, Deserialize)]
struct LedgerFile {
    format: String,
    participants: Vec<Entry>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Entry {
    id: String,
    simulated: bool,
    /// Spelled out, so that an edit of the study cannot change what it means.
    order: Vec<String>,
}

impl Ledger {
    /// Opens the ledger in a study's folder, making both if need be.
    pub fn open(folder: &Path) -> Result<Self, LedgerError> {
        let path = folder.join("ledger.json");
        let locked = || {
            fs::create_dir_all(folder)?;
            let lock = File::options().create(true).truncate(false).write(true).open(folder.join("ledger.lock"))?;
            lock.lock().map(|()| lock)
        };
        let lock = locked().map_err(|cause| LedgerError::Io { path: folder.into(), cause })?;
        let file = match fs::read(&path) {
            Ok(bytes) => parse(&bytes).map_err(|cause| LedgerError::Unreadable { path: path.clone(), cause })?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                LedgerFile { format: FORMAT.into(), participants: Vec::new() }
            }
            Err(cause) => return Err(LedgerError::Io { path, cause }),
        };
        Ok(Self { path, file, _lock: lock })
    }

    /// The participant's group, as an index into `orders`. A new participant gets the first of the orders used least
    /// among their own kind, real or simulated. `recorded` is the order in their recordings, if they have any: it
    /// holds even if the ledger was lost.
    pub fn enrol(
        &mut self,
        id: &ParticipantId,
        simulated: bool,
        orders: &[Vec<String>],
        recorded: Option<&[String]>,
    ) -> Result<usize, LedgerError> {
        let entries = &mut self.file.participants;
        let known = entries.iter().position(|entry| entry.id.to_lowercase() == id.as_str().to_lowercase());
        if let Some(entry) = known.map(|at| &entries[at]) {
            if entry.id != id.as_str() {
                return Err(LedgerError::Case { typed: id.to_string(), known: entry.id.clone() });
            }
            if entry.simulated != simulated {
                return Err(LedgerError::Kind { id: id.to_string(), simulated: entry.simulated });
            }
        }
        let place = |order: &[String]| orders.iter().position(|other| other == order);
        let uses = |group: &usize| {
            entries.iter().filter(|entry| entry.simulated == simulated && entry.order == orders[*group]).count()
        };
        let group = match recorded {
            Some(order) => place(order),
            // Someone who has not begun can be given another order when theirs has left the study.
            None => known.and_then(|at| place(&entries[at].order)).or_else(|| (0..orders.len()).min_by_key(uses)),
        };
        let group = group.ok_or_else(|| LedgerError::Changed(id.to_string()))?;
        let order = orders[group].clone();
        match known {
            Some(at) if entries[at].order == order => return Ok(group),
            Some(at) => entries[at].order = order,
            None => entries.push(Entry { id: id.to_string(), simulated, order }),
        }
        self.save().map_err(|cause| LedgerError::Io { path: self.path.clone(), cause })?;
        Ok(group)
    }

    /// A crash leaves the old ledger or the new one, never a part.
    fn save(&self) -> io::Result<()> {
        let draft = self.path.with_extension("json.new");
        let mut file = File::create(&draft)?;
        file.write_all(&serde_json::to_vec_pretty(&self.file)?)?;
        file.sync_all()?;
        drop(file);
        fs::rename(draft, &self.path)
    }
}

fn parse(bytes: &[u8]) -> Result<LedgerFile, String> {
    #[derive(Deserialize)]
    struct Version {
        format: String,
    }
    let damaged = |error: serde_json::Error| format!("the ledger is damaged: {error}");
    let Version { format } = serde_json::from_slice(bytes).map_err(damaged)?;
    if format != FORMAT {
        return Err(format!("format `{format}` is unknown: this Sightline reads `{FORMAT}`"));
    }
    serde_json::from_slice(bytes).map_err(damaged)
}
