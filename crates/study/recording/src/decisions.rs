//! What was decided about participants after they were recorded: withdrawals, exclusions and erasures.
//!
//! The first two are files beside a participant's recordings, so that they go with any copy. All three name identities,
//! and so hold for every copy of the person and for nobody else who shares their id or their folder.

use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use sightline_files::write_whole;

use crate::{Person, recordings_in};

/// The reason with which someone who did not agree to take part is withdrawn.
pub const DECLINED: &str = "Declined to take part.";

const WITHDRAWN: &str = "withdrawn.txt";
const EXCLUDED: &str = "excluded.json";
const ERASED: &str = "erased.txt";
/// Starts a line of `withdrawn.txt` or `erased.txt` that names an identity.
const IDENTITY: &str = "Enrolment: ";

/// The decisions that are on file in some studies' folders.
#[derive(Debug, Default)]
pub struct Decisions {
    withdrawals: Vec<Withdrawal>,
    /// Each with the folder that it is in.
    exclusions: Vec<(PathBuf, Exclusion)>,
    erased: BTreeSet<String>,
}

#[derive(Debug)]
struct Withdrawal {
    folder: PathBuf,
    reason: String,
    /// With none, it is meant for whoever is in the folder.
    identities: BTreeSet<String>,
}

/// The researcher's decision that some of a participant's trials do not count.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exclusion {
    /// Whose they are.
    pub identities: BTreeSet<String>,
    /// Only this one, from 1.
    pub trial: Option<u32>,
    /// Only those of this condition or level.
    pub condition: Option<String>,
    /// In the researcher's words.
    pub reason: String,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "format")]
enum Exclusions {
    #[serde(rename = "exclusions/1")]
    One { exclusions: Vec<Exclusion> },
}

impl Exclusion {
    /// Whether it is about the whole participant.
    pub fn is_whole(&self) -> bool {
        self.trial.is_none() && self.condition.is_none()
    }
}

impl Decisions {
    /// Reads those in the folders of these people, in the folders beside them, and in `study_folders` and just below.
    /// Fails if one cannot be read, since to go on would use data that must be left out.
    pub fn around<'a>(
        people: impl IntoIterator<Item = &'a Person>,
        study_folders: impl IntoIterator<Item = &'a Path>,
    ) -> io::Result<Self> {
        let own = BTreeSet::from_iter(people.into_iter().flat_map(Person::folders).map(absolute));
        let mut studies = BTreeSet::from_iter(study_folders.into_iter().map(absolute));
        studies.extend(own.iter().filter_map(|folder| Some(folder.parent()?.to_owned())));
        let beside = studies.iter().flat_map(|study| fs::read_dir(study).into_iter().flatten().flatten());
        // What lies beside a loose recording may be anybody's, and closed to us.
        let beside = beside.map(|entry| entry.path()).filter(|path| fs::read_dir(path).is_ok());
        let mut decisions = Self::default();
        for folder in BTreeSet::from_iter(beside.chain(own)) {
            if let Some(text) = read(&folder.join(WITHDRAWN))? {
                let reason = Vec::from_iter(text.lines().filter(|line| !line.starts_with(IDENTITY))).join("\n");
                let (reason, identities) = (reason.trim().into(), identities(&text));
                decisions.withdrawals.push(Withdrawal { folder: folder.clone(), reason, identities });
            }
            decisions.exclusions.extend(exclusions(&folder)?.into_iter().map(|it| (folder.clone(), it)));
        }
        for study in studies {
            decisions.erased.extend(identities(&read(&study.join(ERASED))?.unwrap_or_default()));
        }
        Ok(decisions)
    }

    /// Why a participant has withdrawn, which may be empty; `None` if they have not.
    pub fn withdrawal(&self, person: &Person) -> Option<&str> {
        self.withdrawals.iter().find(|it| it.is_about(person)).map(|it| it.reason.as_str())
    }

    /// The same for a participant whose recordings are not at hand, by their identity or else their folder's name.
    pub fn withdrawal_of(&self, identity: Option<&str>, id: &str) -> Option<&str> {
        self.withdrawals.iter().find(|it| it.names(identity, id)).map(|it| it.reason.as_str())
    }

    /// The folders of those who withdrew or declined, and are none of these people.
    pub fn withdrawn_besides<'a>(&'a self, people: &'a [Person]) -> impl Iterator<Item = &'a Path> {
        let others = self.withdrawals.iter().filter(|it| !people.iter().any(|person| it.is_about(person)));
        others.map(|it| it.folder.as_path()).filter(|folder| has_no_recording(folder))
    }

    /// Whether a participant was erased, so that their recordings must have come back from a backup.
    pub fn is_erased(&self, person: &Person) -> bool {
        !self.erased.is_disjoint(&person.identities())
    }

    /// The exclusions of whoever has one of these identities, each once.
    pub fn exclusions(&self, identities: &BTreeSet<String>) -> Vec<Exclusion> {
        let mut own = Vec::new();
        for (_, exclusion) in self.exclusions.iter().filter(|(_, it)| !it.identities.is_disjoint(identities)) {
            own.extend(Some(exclusion.clone()).filter(|it| !own.contains(it)));
        }
        own
    }

    /// Marks whoever has these identities as withdrawn, in one folder.
    pub fn withdraw(folder: &Path, own: &BTreeSet<String>, reason: &str) -> io::Result<()> {
        let path = folder.join(WITHDRAWN);
        let all = &identities(&read(&path)?.unwrap_or_default()) | own;
        fs::create_dir_all(folder)?;
        write_whole(&path, format!("{reason}\n{}", lines(&all)).as_bytes())
    }

    /// Adds an exclusion, in one folder.
    pub fn exclude(folder: &Path, exclusion: &Exclusion) -> io::Result<()> {
        let mut all = exclusions(folder)?;
        all.push(exclusion.clone());
        write_exclusions(folder, all)
    }

    /// Removes a participant's withdrawals and exclusions wherever they were found. Answers whether there were any.
    pub fn undo(&self, person: Option<&Person>, own: &BTreeSet<String>, id: &str) -> io::Result<bool> {
        let is_meant = |it: &&Withdrawal| match person {
            Some(person) => it.is_about(person),
            None => it.names(own.first().map(String::as_str), id),
        };
        let withdrawals = Vec::from_iter(self.withdrawals.iter().filter(is_meant));
        for Withdrawal { folder, reason, identities } in withdrawals.iter().copied() {
            match identities - own {
                others if others.is_empty() => fs::remove_file(folder.join(WITHDRAWN))?,
                others => write_whole(&folder.join(WITHDRAWN), format!("{reason}\n{}", lines(&others)).as_bytes())?,
            }
        }
        let excluded = self.exclusions.iter().filter(|(_, it)| !it.identities.is_disjoint(own));
        let folders = BTreeSet::from_iter(excluded.map(|(folder, _)| folder));
        for folder in &folders {
            let others = exclusions(folder)?.into_iter().filter(|it| it.identities.is_disjoint(own));
            write_exclusions(folder, others.collect())?;
        }
        Ok(!withdrawals.is_empty() || !folders.is_empty())
    }

    /// Notes in a study's folder that whoever had these identities was erased. They are random, and tell nothing else.
    pub fn erase(study_folder: &Path, own: &BTreeSet<String>) -> io::Result<()> {
        let path = study_folder.join(ERASED);
        let all = &identities(&read(&path)?.unwrap_or_default()) | own;
        let about =
            "These participants were erased. If a backup brings one back, they are left out of tables and reports.";
        write_whole(&path, format!("{about}\n{}", lines(&all)).as_bytes())
    }
}

impl Withdrawal {
    fn is_about(&self, person: &Person) -> bool {
        if !self.identities.is_empty() {
            return !self.identities.is_disjoint(&person.identities());
        }
        // Version 1 made a folder for the mark if the participant's own had been renamed.
        let is_stand_in = || {
            self.names(None, &person.header().participant) && self.reason != DECLINED && has_no_recording(&self.folder)
        };
        let mut folders = person.folders().into_iter().map(absolute);
        folders.any(|folder| folder == self.folder || folder.parent() == self.folder.parent() && is_stand_in())
    }

    fn names(&self, identity: Option<&str>, id: &str) -> bool {
        match identity.filter(|_| !self.identities.is_empty()) {
            Some(identity) => self.identities.contains(identity),
            None => self.folder.file_name().is_some_and(|name| name == id),
        }
    }
}

fn has_no_recording(folder: &Path) -> bool {
    recordings_in(folder).is_ok_and(|all| all.is_empty())
}

fn absolute(path: &Path) -> PathBuf {
    fs::canonicalize(Path::new(".").join(path)).unwrap_or_else(|_| path.into())
}

/// `None` if there is no such file.
fn read(path: &Path) -> io::Result<Option<String>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').into())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(io::Error::other(format!("{} cannot be read: {error}", path.display()))),
    }
}

fn identities(text: &str) -> BTreeSet<String> {
    text.lines().filter_map(|line| Some(line.strip_prefix(IDENTITY)?.trim().into())).collect()
}

fn lines(identities: &BTreeSet<String>) -> String {
    identities.iter().map(|identity| format!("{IDENTITY}{identity}\n")).collect()
}

fn exclusions(folder: &Path) -> io::Result<Vec<Exclusion>> {
    let path = folder.join(EXCLUDED);
    let Some(text) = read(&path)? else { return Ok(Vec::new()) };
    let Exclusions::One { exclusions } = serde_json::from_str(&text).map_err(|error| {
        let remedy = "Restore it, or delete it and exclude those trials again.";
        io::Error::other(format!("{} cannot be read: {error}. {remedy}", path.display()))
    })?;
    Ok(exclusions)
}

fn write_exclusions(folder: &Path, exclusions: Vec<Exclusion>) -> io::Result<()> {
    let path = folder.join(EXCLUDED);
    match exclusions.is_empty() {
        true => fs::remove_file(path),
        false => write_whole(&path, &serde_json::to_vec_pretty(&Exclusions::One { exclusions })?),
    }
}
