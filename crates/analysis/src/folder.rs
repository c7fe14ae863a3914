//! Finds the recordings under a folder, and tells whose they are.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use sightline_recording::{Header, Reader, Scores, recordings_in};
use sightline_study::Ledger;

use crate::AnalysisError;

/// A data folder is two deep; this leaves room for a lab's own folders above it, and ends a loop of links.
const MAX_DEPTH: usize = 8;

/// What came up in reading the recordings.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Remarks {
    /// Each recording that could not be read in full, and why. The results hold all the rest.
    pub faults: Vec<String>,
    /// What else a reader of the results should know.
    pub notes: Vec<String>,
}

/// One recording.
#[derive(Debug, Clone)]
pub(crate) struct Sitting {
    pub path: PathBuf,
    pub header: Arc<Header>,
    pub scores: Arc<Scores>,
    bytes: u64,
    withdrawn: bool,
}

/// One participant's recordings.
#[derive(Debug, Clone)]
pub(crate) struct Recordings {
    /// As recorded, unless someone else in the study has the same.
    pub id: String,
    /// At least one, in order.
    pub sittings: Vec<Sitting>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Withdrawn {
    pub study: String,
    pub id: String,
    /// Unknown for someone who has no recording.
    pub simulated: Option<bool>,
}

#[derive(Debug)]
pub(crate) struct Found {
    /// By study, people before simulated participants, then by id. At least one.
    pub participants: Vec<Recordings>,
    pub withdrawn: BTreeSet<Withdrawn>,
    pub remarks: Remarks,
}

impl Recordings {
    /// Of the latest sitting.
    pub fn header(&self) -> &Header {
        &self.sittings[self.sittings.len() - 1].header
    }
}

/// The recordings that tables and the report are made of: no copies, and none of anyone who has withdrawn.
pub fn recordings(data: &Path) -> Result<(Vec<PathBuf>, Remarks), AnalysisError> {
    let Found { participants, remarks, .. } = find(data, |_| true)?;
    Ok((participants.into_iter().flat_map(|own| own.sittings).map(|sitting| sitting.path).collect(), remarks))
}

/// Reads the header of one recording, or of all under a folder.
pub(crate) fn find(data: &Path, is_wanted: impl Fn(&Header) -> bool) -> Result<Found, AnalysisError> {
    let (mut paths, mut remarks) = (Vec::new(), Remarks::default());
    let nothing = |cause: String| AnalysisError::Nothing { path: data.into(), cause };
    if data.is_file() {
        paths.push(data.into());
    } else {
        list(data, 0, &mut paths, &mut remarks.faults).map_err(|error| nothing(error.to_string()))?;
    }
    let (mut sittings, mut withdrawals) = (Vec::new(), Withdrawals::default());
    for path in paths {
        match open(&path, &mut withdrawals, &mut remarks) {
            Ok(sitting) => sittings.extend(Some(sitting).filter(|sitting| is_wanted(&sitting.header))),
            Err(cause) => remarks.faults.push(format!("{}: {cause}", path.display())),
        }
    }
    let (gone, participants): (Vec<_>, Vec<_>) = by_participant(without_copies(sittings, &mut remarks), &mut remarks)
        .into_iter()
        .partition(|recordings| recordings.sittings.iter().any(|sitting| sitting.withdrawn));
    let mut withdrawn = BTreeSet::from_iter(gone.iter().map(|it| Withdrawn {
        study: it.header().study.clone(),
        id: it.id.clone(),
        simulated: Some(it.header().simulated),
    }));
    let inside = fs::canonicalize(data).map_err(|error| nothing(error.to_string()))?;
    for (folder, (study, ids)) in withdrawals.0.into_iter().filter(|(folder, _)| folder.starts_with(&inside)) {
        let unrecorded = ids.into_iter().filter(|id| recordings_in(&folder.join(id)).is_ok_and(|all| all.is_empty()));
        withdrawn.extend(unrecorded.map(|id| Withdrawn { study: study.clone(), id, simulated: None }));
    }
    if !withdrawn.is_empty() {
        let ids = Vec::from_iter(withdrawn.iter().map(|it| format!("{}/{}", it.study, it.id)));
        remarks.notes.push(format!("withdrawn, and left out: {}", ids.join(", ")));
    }
    if participants.is_empty() {
        let causes = ["holds no recordings to use".to_owned()].into_iter().chain(remarks.faults).chain(remarks.notes);
        return Err(nothing(Vec::from_iter(causes).join("\n    ")));
    }
    tell_scorers(&participants, &mut remarks);
    Ok(Found { participants, withdrawn, remarks })
}

/// Scores by two models must not pass for one measure.
fn tell_scorers(participants: &[Recordings], remarks: &mut Remarks) {
    let mut scorers = BTreeMap::<_, BTreeSet<_>>::new();
    for Sitting { header, scores, .. } in participants.iter().flat_map(|own| &own.sittings) {
        scorers.entry((&header.study, header.simulated)).or_default().extend(scores.scorer());
    }
    for ((study, _), names) in scorers {
        match &Vec::from_iter(names)[..] {
            [] => {}
            [name] => remarks.notes.push(format!("{study}: was scored by {name}")),
            names => remarks.faults.push(format!(
                "{study}: mixes the scores of {}. Run `sightline score` on its whole folder with one of them",
                names.join(" and of ")
            )),
        }
    }
}

/// By a study's folder: the study's name, and the folders in it of those who have withdrawn.
#[derive(Default)]
struct Withdrawals(BTreeMap<PathBuf, (String, Vec<String>)>);

fn open(
    path: &Path,
    withdrawals: &mut Withdrawals,
    remarks: &mut Remarks,
) -> Result<Sitting, Box<dyn std::error::Error>> {
    let (header, whole) = (Arc::new(Reader::open(path)?.header().clone()), fs::canonicalize(path)?);
    let mut withdrawn = false;
    if let Some((own, study)) = whole.parent().and_then(|own| own.file_name().zip(own.parent())) {
        if !withdrawals.0.contains_key(study) {
            withdrawals.0.insert(study.into(), (header.study.clone(), Ledger::withdrawn(study)?));
        }
        withdrawn = withdrawals.0[study].1.iter().any(|id| own == id.as_str());
    }
    let scores = Scores::of(path).map_err(|fault| remarks.faults.push(fault)).unwrap_or_default().into();
    Ok(Sitting { path: path.into(), header, scores, bytes: fs::metadata(path)?.len(), withdrawn })
}

/// A backup beside the original must not count a participant twice. It may have been made before the sitting ended,
/// or before they withdrew.
fn without_copies(sittings: Vec<Sitting>, remarks: &mut Remarks) -> Vec<Sitting> {
    let mut kept = BTreeMap::<_, Sitting>::new();
    for mut sitting in sittings {
        let Header { study, participant, simulated, sitting: number, started_unix_ms, .. } = &*sitting.header;
        let key = (study.clone(), *simulated, participant.clone(), *number, *started_unix_ms);
        let Some(first) = kept.get_mut(&key) else {
            kept.insert(key, sitting);
            continue;
        };
        if sitting.bytes > first.bytes {
            std::mem::swap(first, &mut sitting);
        }
        first.withdrawn |= sitting.withdrawn;
        if first.scores.scorer().is_none() {
            first.scores = sitting.scores;
        }
        let (copy, original) = (sitting.path.display(), first.path.display());
        remarks.notes.push(format!("{copy}: is a copy of {original}, and is left out"));
    }
    kept.into_values().collect()
}

/// Two first sittings under one id are two participants, as when two labs each had a P01.
fn by_participant(sittings: Vec<Sitting>, remarks: &mut Remarks) -> Vec<Recordings> {
    let who = |it: &Sitting| (it.header.study.clone(), it.header.simulated, it.header.participant.clone());
    let (mut all, mut taken) = (Vec::new(), BTreeMap::<_, usize>::new());
    for same_id in sittings.chunk_by(|a, b| who(a) == who(b)) {
        let mut runs: Vec<Vec<Sitting>> = Vec::new();
        for sitting in same_id {
            let open = runs.iter_mut().filter(|run| run.iter().all(|it| it.header.sitting != sitting.header.sitting));
            match open.min_by_key(|run| run[0].path.parent() != sitting.path.parent()) {
                Some(run) => run.push(sitting.clone()),
                None => runs.push(vec![sitting.clone()]),
            }
        }
        for sittings in runs {
            let (study, _, mut id) = who(&sittings[0]);
            let count = *taken.entry((study, id.clone())).and_modify(|count| *count += 1).or_insert(1);
            if count > 1 {
                let path = sittings[0].path.display();
                remarks.notes.push(format!("{path}: is another run with the id `{id}`, and is called `{id}~{count}`"));
                id = format!("{id}~{count}");
            }
            all.push(Recordings { id, sittings });
        }
    }
    all
}

fn list(folder: &Path, depth: usize, paths: &mut Vec<PathBuf>, faults: &mut Vec<String>) -> io::Result<()> {
    if depth > MAX_DEPTH {
        return Err(io::Error::other(format!("is more than {MAX_DEPTH} folders deep")));
    }
    paths.extend(recordings_in(folder)?);
    let mut inner = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    inner.sort();
    for path in inner.iter().filter(|path| path.is_dir()) {
        if let Err(error) = list(path, depth + 1, paths, faults) {
            faults.push(format!("{}: {error}", path.display()));
        }
    }
    Ok(())
}
