//! What has been written from a study's recordings, and where: `outputs.json` in the study's folder, format `outputs/1`.
//!
//! Erasing a participant goes by it. It also keeps each participant's BIDS label, so that none passes to someone else.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use sightline_design::Ledger;
use sightline_recording::Person;

use crate::{Remarks, folder::study_folders};

const FILE: &str = "outputs.json";
/// With its length, so much of a file tells whether it is still the one that was written.
const COMPARED_BYTES: u64 = 1 << 20;

/// By what a participant is known, and in which studies' folders.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Trace {
    pub(crate) identities: BTreeSet<String>,
    folders: BTreeSet<PathBuf>,
}

/// What came of deleting one file that had a participant in it.
#[derive(Debug)]
pub enum Removal {
    /// It is gone.
    Deleted(PathBuf),
    /// It may still hold them, for this reason, which follows the path in a sentence.
    Left(PathBuf, String),
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Outputs {
    format: Format,
    written: Vec<Written>,
    /// By identity.
    pub labels: BTreeMap<String, String>,
    /// A digest of each label whose owner was erased.
    retired: BTreeSet<String>,
}

#[derive(Default, Serialize, Deserialize)]
enum Format {
    #[default]
    #[serde(rename = "outputs/1")]
    One,
}

/// Files that have the same participants in them.
#[derive(Serialize, Deserialize)]
struct Written {
    identities: BTreeSet<String>,
    /// Where the study's folder was, so that the files are found when it has been moved together with them.
    study_folder: PathBuf,
    /// Each with its fingerprint.
    files: BTreeMap<PathBuf, String>,
}

impl Trace {
    /// Of someone who has recordings.
    pub fn of(person: &Person) -> Self {
        Self {
            identities: person.identities(),
            folders: study_folders(person).filter(|it| Ledger::is_in(it)).collect(),
        }
    }

    /// With further identities of theirs, and a further study's folder.
    pub fn and(mut self, identities: BTreeSet<String>, study_folder: &Path) -> Self {
        self.identities.extend(identities);
        self.folders.extend(fs::canonicalize(study_folder));
        self
    }

    /// Notes that these files have the participant in them. Gives what the user must be told if that fails.
    pub fn note(&self, paths: &[PathBuf]) -> Vec<String> {
        let mut remarks = Remarks::default();
        note(&[(paths.to_vec(), vec![self])], &mut remarks);
        remarks.notes
    }

    /// Deletes every noted file that has the participant in it and is still as it was written. The caller must hold the
    /// study's ledger.
    pub fn erase(&self) -> io::Result<Vec<Removal>> {
        let mut removals = Vec::new();
        for folder in self.folders.iter().filter(|folder| folder.join(FILE).exists()) {
            let mut outputs = Outputs::read(folder)?;
            for written in outputs.written.extract_if(.., |it| !it.identities.is_disjoint(&self.identities)) {
                for (path, fingerprint) in &written.files {
                    let moved = moved_along(path, &written.study_folder, folder);
                    let found =
                        Vec::from_iter(BTreeSet::from([path.clone(), moved]).into_iter().filter(|it| it.is_file()));
                    let gone = "held their data, and is no longer there. If it was moved, delete it.";
                    removals.extend(found.is_empty().then(|| Removal::Left(path.clone(), gone.into())));
                    removals.extend(found.into_iter().map(|path| remove(path, fingerprint)));
                }
            }
            let labels = outputs.labels.extract_if(.., |identity, _| self.identities.contains(identity));
            outputs.retired.extend(labels.map(|(_, label)| digest(label.to_lowercase())));
            outputs.write(folder)?;
        }
        Ok(removals)
    }

    /// What is noted in the participant's studies' folders. A list that cannot be read is told of when it is written.
    pub(crate) fn outputs<'a>(traces: impl Iterator<Item = &'a Self>) -> Vec<Outputs> {
        let folders = BTreeSet::from_iter(traces.flat_map(|trace| &trace.folders));
        folders.into_iter().filter_map(|folder| Outputs::read(folder).ok()).collect()
    }
}

impl Outputs {
    pub fn is_taken(&self, label: &str) -> bool {
        self.labels.values().any(|other| other.eq_ignore_ascii_case(label))
            || self.retired.contains(&digest(label.to_lowercase()))
    }

    fn read(folder: &Path) -> io::Result<Self> {
        let path = folder.join(FILE);
        let read = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            read => read.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)),
        };
        read.map_err(|error| {
            io::Error::other(format!("{} cannot be read: {error}. Restore it, or delete it.", path.display()))
        })
    }

    fn write(&self, folder: &Path) -> io::Result<()> {
        sightline_files::write_whole(&folder.join(FILE), &serde_json::to_vec_pretty(self)?)
    }
}

/// Notes groups of files, each with those who are in it.
pub(crate) fn note(groups: &[(Vec<PathBuf>, Vec<&Trace>)], remarks: &mut Remarks) {
    let stamp = |path: &PathBuf| Some((fs::canonicalize(path).ok()?, fingerprint(path).ok()?));
    let files = Vec::from_iter(groups.iter().map(|(paths, _)| BTreeMap::from_iter(paths.iter().filter_map(stamp))));
    edit(groups.iter().flat_map(|(_, traces)| traces.iter().copied()), remarks, |folder, outputs| {
        let replaced = BTreeSet::from_iter(files.iter().flat_map(BTreeMap::keys));
        outputs.written.iter_mut().for_each(|older| older.files.retain(|path, _| !replaced.contains(path)));
        for (files, (_, traces)) in files.iter().zip(groups) {
            let here = traces.iter().filter(|trace| trace.folders.contains(folder));
            let identities = here.flat_map(|trace| trace.identities.clone()).collect();
            outputs.written.push(Written { identities, study_folder: folder.into(), files: files.clone() });
        }
        outputs.written.retain(|it| !it.files.is_empty() && !it.identities.is_empty());
    });
}

/// Keeps each label for its participant.
pub(crate) fn keep_labels(labels: &[(&Trace, &String)], remarks: &mut Remarks) {
    edit(labels.iter().map(|(trace, _)| *trace), remarks, |folder, outputs| {
        for (trace, label) in labels.iter().filter(|(trace, _)| trace.folders.contains(folder)) {
            outputs.labels.extend(trace.identities.iter().map(|identity| (identity.clone(), (*label).clone())));
        }
    });
}

fn edit<'a>(traces: impl Iterator<Item = &'a Trace>, remarks: &mut Remarks, change: impl Fn(&Path, &mut Outputs)) {
    for folder in BTreeSet::from_iter(traces.flat_map(|trace| &trace.folders)) {
        let edited = Ledger::open(folder).map_err(io::Error::other).and_then(|_lock| {
            let mut outputs = Outputs::read(folder)?;
            change(folder, &mut outputs);
            outputs.write(folder)
        });
        if let Err(error) = edited {
            let cause = error.to_string().lines().next().unwrap_or_default().to_owned();
            remarks
                .notes
                .push(format!("erasing a participant later will not delete the files that were just written: {cause}"));
        }
    }
}

fn remove(path: PathBuf, written: &str) -> Removal {
    let removed = match fingerprint(&path) {
        Ok(now) if now != written => {
            Err("held their data, and has been changed since. Delete it, or remove their data.".into())
        }
        _ => fs::remove_file(&path).map_err(|error| format!("could not be deleted: {error}.")),
    };
    // A BIDS dataset names folders after its participants.
    let is_subject = |folder: &&Path| {
        folder.file_name().is_some_and(|name| name == "beh" || name.to_string_lossy().starts_with("sub-"))
    };
    path.ancestors().skip(1).take_while(is_subject).for_each(|folder| drop(fs::remove_dir(folder)));
    removed.map_or_else(|why| Removal::Left(path.clone(), why), |()| Removal::Deleted(path.clone()))
}

/// Where a file is if it has kept its place relative to a folder that has moved.
fn moved_along(path: &Path, before: &Path, now: &Path) -> PathBuf {
    let shared =
        before.ancestors().zip(now.ancestors()).find_map(|(old, new)| Some(new.join(path.strip_prefix(old).ok()?)));
    shared.unwrap_or_else(|| path.into())
}

fn fingerprint(path: &Path) -> io::Result<String> {
    let (file, mut start) = (File::open(path)?, Vec::new());
    let length = file.metadata()?.len();
    file.take(COMPARED_BYTES).read_to_end(&mut start)?;
    Ok(format!("{length} {}", digest(start)))
}

pub(crate) fn digest(bytes: impl AsRef<[u8]>) -> String {
    format!("{:.16x}", Sha256::digest(bytes))
}
