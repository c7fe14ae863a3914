//! Who has been given which order: `ledger.json` in a study's folder, format `ledger/1`.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::Orders;

const FILE: &str = "ledger.json";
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
    /// They are not to be run.
    #[error(
        "`{0}` has withdrawn from this study\n    Choose another id, or undo that with `participants --reinstate {0}`."
    )]
    Withdrawn(String),
}

#[derive(Debug, Serialize, Deserialize)]
struct LedgerFile {
    format: String,
    participants: Vec<Entry>,
}

/// One participant in the ledger.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// As it was first typed. Two people may have the same, if their data comes from two computers.
    pub id: String,
    /// Whether they are simulated.
    pub simulated: bool,
    /// One of [`crate::Study::orders`], spelled out so that an edit of the study cannot change what it means.
    pub order: Vec<String>,
    /// What their recordings know them by. An entry that an earlier release wrote gets it when they are next seen.
    #[serde(default)]
    pub enrolment: Option<String>,
    /// How many recordings they are known to have made.
    #[serde(default)]
    pub sittings: u32,
    /// Their answer to the question that the study balances by, once their order has been given for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stratum: Option<String>,
    /// They have yet to agree to take part, and so hold their order only while their run lasts.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub awaits_consent: bool,
}

impl Entry {
    /// Whether its enrolment is among these.
    pub fn is_one_of(&self, identities: &BTreeSet<String>) -> bool {
        self.enrolment.as_ref().is_some_and(|own| identities.contains(own))
    }
}

impl Ledger {
    /// Opens the ledger in a study's folder, making both if need be.
    pub fn open(folder: &Path) -> Result<Self, LedgerError> {
        let locked = || {
            fs::create_dir_all(folder)?;
            let lock = File::options().create(true).truncate(false).write(true).open(folder.join("ledger.lock"))?;
            lock.lock().map(|()| lock)
        };
        let lock = locked().map_err(|cause| LedgerError::Io { path: folder.into(), cause })?;
        let file = LedgerFile { format: FORMAT.into(), participants: Self::read(folder)? };
        Ok(Self { path: folder.join(FILE), file, _lock: lock })
    }

    /// Whether a folder has one, and so is a study's.
    pub fn is_in(folder: &Path) -> bool {
        folder.join(FILE).is_file()
    }

    /// The entries of the ledger in a folder, or none if it has no ledger. It neither waits nor writes.
    pub fn read(folder: &Path) -> Result<Vec<Entry>, LedgerError> {
        let path = folder.join(FILE);
        match fs::read(&path) {
            Ok(bytes) => Ok(parse(&bytes).map_err(|cause| LedgerError::Unreadable { path, cause })?.participants),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            Err(cause) => Err(LedgerError::Io { path, cause }),
        }
    }

    /// Everyone, in the order of enrolling.
    pub fn entries(&self) -> &[Entry] {
        &self.file.participants
    }

    /// Changes the entries, and saves them if they then differ.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Vec<Entry>) -> T) -> Result<T, LedgerError> {
        let before = self.file.participants.clone();
        let outcome = change(&mut self.file.participants);
        if before != self.file.participants {
            let json = serde_json::to_vec_pretty(&self.file).map_err(io::Error::from);
            let written = json.and_then(|json| sightline_files::write_whole(&self.path, &json));
            written.map_err(|cause| LedgerError::Io { path: self.path.clone(), cause })?;
        }
        Ok(outcome)
    }

    /// The first of `orders` that has the fewest of the entries that `counts`. With a `stratum`, those in it are counted
    /// first, and the others only decide a tie.
    pub fn next_group(&self, orders: &Orders, stratum: Option<&str>, counts: impl Fn(&Entry) -> bool) -> usize {
        let mut uses = BTreeMap::<&[String], (usize, usize)>::new();
        for entry in self.entries().iter().filter(|entry| counts(entry)) {
            let (alike, all) = uses.entry(&entry.order).or_default();
            (*alike, *all) = (*alike + usize::from(stratum.is_some() && entry.stratum.as_deref() == stratum), *all + 1);
        }
        orders.sequence().min_by_key(|&group| uses.get(&orders[group][..])).unwrap_or(0)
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
