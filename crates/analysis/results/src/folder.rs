//! Finds the participants under a folder, and leaves out those who withdrew or never agreed.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use sightline_design::{Entry, Ledger};
use sightline_recording::{
    CONSENT, Census, Decisions, Exclusion, ExclusionRule, Header, Person, ReadError, Reader, Record, RecordingFile,
    Scores, files_under,
};

use crate::{AnalysisError, Trace};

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
pub(crate) struct Recording {
    pub path: PathBuf,
    /// Its `sitting` is one that no other of the participant's has.
    pub header: Arc<Header>,
    pub scores: Arc<Scores>,
    /// The tick at which the participant agreed to take part, if version 1 recorded any before that. None of it is used.
    pub consent_tick: u64,
}

/// One participant's recordings.
#[derive(Debug, Clone)]
pub(crate) struct Recordings {
    /// As recorded, unless someone else in the study has the same.
    pub id: String,
    /// At least one, in order.
    pub sittings: Vec<Recording>,
    /// The numbers of those that were made and are not here.
    pub missing: Vec<u32>,
    pub exclusions: Vec<Exclusion>,
    /// Those of the study's first recorded plan.
    pub rules: Vec<ExclusionRule>,
    pub enrolment: String,
    pub trace: Trace,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Withdrawn {
    pub study: String,
    pub id: String,
    /// Unknown for someone who has no recording.
    pub simulated: Option<bool>,
    pub trace: Trace,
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

    /// `None` if nothing was recorded after consent. `entries` are those of the study's ledger.
    pub fn of(person: &Person, decisions: &Decisions, entries: &[Entry], remarks: &mut Remarks) -> Option<Self> {
        let mut sittings = Vec::<Recording>::new();
        for file in &person.sittings {
            let name = file.path.display();
            remarks
                .notes
                .extend(file.copies.iter().map(|it| format!("{}: is a copy of {name}, and is left out", it.display())));
            let Some(consent_tick) = consent_tick(file) else {
                remarks.notes.push(format!("{name}: ended before consent was given, and is left out"));
                continue;
            };
            // A participant who was continued from two copies of their folder has two recordings of one number.
            let number =
                sittings.last().map_or(0, |last| last.header.sitting.saturating_add(1)).max(file.header.sitting);
            let header = match number == file.header.sitting {
                true => file.header.clone(),
                false => Arc::new(Header { sitting: number, ..(*file.header).clone() }),
            };
            let mut scores =
                file.paths().filter_map(|path| Scores::of(path).map_err(|fault| remarks.faults.push(fault)).ok());
            let scores = scores.find(|scores| scores.scorer().is_some()).unwrap_or_default().into();
            sittings.push(Recording { path: file.path.clone(), header, scores, consent_tick });
        }
        let identities = person.identities();
        let made = entries.iter().filter(|entry| entry.is_one_of(&identities)).map(|entry| entry.sittings).max();
        let (missing, exclusions) = (person.missing(made.unwrap_or(0)), decisions.exclusions(&identities));
        (!sittings.is_empty()).then(|| Self {
            id: person.id.clone(),
            sittings,
            missing,
            exclusions,
            rules: Vec::new(),
            enrolment: person.enrolment(),
            trace: Trace::of(person),
        })
    }
}

/// The recordings that tables and the report are made of: no copies, and none of anyone who has withdrawn.
pub fn recordings(data: &Path) -> Result<(Vec<PathBuf>, Remarks), AnalysisError> {
    let Found { participants, remarks, .. } = find(data, &[], |_| true)?;
    Ok((participants.into_iter().flat_map(|own| own.sittings).map(|sitting| sitting.path).collect(), remarks))
}

/// Reads the header of one recording, or of all under a folder; and likewise for each of `more`.
pub(crate) fn find(data: &Path, more: &[PathBuf], is_wanted: impl Fn(&Header) -> bool) -> Result<Found, AnalysisError> {
    let mut remarks = Remarks::default();
    let nothing = |cause: String| AnalysisError::Nothing { path: data.into(), cause };
    let failed = |error: std::io::Error| nothing(error.to_string());
    let (mut paths, mut insides, mut known) = (Vec::new(), Vec::new(), BTreeSet::new());
    for place in [data].into_iter().chain(more.iter().map(PathBuf::as_path)) {
        let failed = |cause: String| AnalysisError::Nothing { path: place.into(), cause };
        let own = if place.is_file() { Ok(vec![place.into()]) } else { files_under(place, &mut remarks.faults) };
        let own = own.map_err(|error| failed(error.to_string()))?;
        // A slip in one name must not cost half of the participants unnoticed.
        if own.is_empty() && !more.is_empty() {
            return Err(failed("holds no recordings to use".into()));
        }
        paths.extend(
            own.into_iter().filter(|path| known.insert(fs::canonicalize(path).unwrap_or_else(|_| path.clone()))),
        );
        insides.push(fs::canonicalize(place).map_err(|error| failed(error.to_string()))?);
    }
    let Census { people, unreadable } = Census::take(paths, |_| true);
    for (path, error) in unreadable {
        let told = if matches!(error, ReadError::Empty) { &mut remarks.notes } else { &mut remarks.faults };
        told.push(format!("{}: {error}", path.display()));
    }
    let decisions = Decisions::around(&people, []).map_err(failed)?;
    let mut studies = BTreeMap::new();
    for person in people.iter().filter(|person| is_wanted(person.header())) {
        studies.extend(
            study_folders(person)
                .filter(|it| insides.iter().any(|inside| it.starts_with(inside)))
                .map(|it| (it, &person.header().study)),
        );
    }
    // Only the ledger knows that a participant's last recording, or all of them, is missing.
    let ledgers = BTreeMap::from_iter(studies.keys().map(|folder| (folder, Ledger::read(folder).unwrap_or_default())));
    let entries = Vec::from_iter(ledgers.values().flatten().cloned());

    let (mut participants, mut withdrawn) = (Vec::new(), BTreeSet::new());
    for person in people.iter().filter(|person| is_wanted(person.header())) {
        let (study, simulated) = (person.header().study.clone(), Some(person.header().simulated));
        if decisions.is_erased(person) {
            let paths = Vec::from_iter(person.paths().map(|path| path.display().to_string())).join(", ");
            remarks
                .notes
                .push(format!("left out, and still to be deleted, since this participant was erased: {paths}"));
        } else if decisions.withdrawal(person).is_some() {
            withdrawn.insert(Withdrawn { study, id: person.id.clone(), simulated, trace: Trace::of(person) });
        } else {
            participants.extend(Recordings::of(person, &decisions, &entries, &mut remarks));
        }
    }
    for folder in decisions.withdrawn_besides(&people) {
        let Some((study, id)) = folder.parent().and_then(|study| studies.get(study)).zip(folder.file_name()) else {
            continue;
        };
        withdrawn.insert(Withdrawn {
            study: (*study).clone(),
            id: id.to_string_lossy().into(),
            simulated: None,
            trace: Trace::default(),
        });
    }
    let known = BTreeSet::from_iter(people.iter().flat_map(Person::identities));
    for (folder, entries) in &ledgers {
        let is_withdrawn = |it: &Entry| decisions.withdrawal_of(it.enrolment.as_deref(), &it.id).is_some();
        let gone = entries.iter().filter(|it| it.sittings > 0 && !it.is_one_of(&known) && !is_withdrawn(it));
        remarks
            .notes
            .extend(gone.map(|it| format!("{}/{}: all of their recordings are missing", studies[*folder], it.id)));
    }
    if !withdrawn.is_empty() {
        let ids = Vec::from_iter(withdrawn.iter().map(|it| format!("{}/{}", it.study, it.id)));
        remarks.notes.push(format!("withdrawn, and left out: {}", ids.join(", ")));
    }
    if participants.is_empty() {
        let causes = ["holds no recordings to use".to_owned()].into_iter().chain(remarks.faults).chain(remarks.notes);
        return Err(nothing(Vec::from_iter(causes).join("\n    ")));
    }
    for own in participants.iter().filter(|own| own.id != own.header().participant) {
        let (path, id) = (own.sittings[0].path.display(), &own.header().participant);
        remarks.notes.push(format!("{path}: is another person with the id `{id}`, and is called `{}`", own.id));
    }
    tell_scorers(&participants, &mut remarks);
    crate::gaze_times::tell(&participants, &mut remarks);
    crate::rules::share(&mut participants);
    Ok(Found { participants, withdrawn, remarks })
}

/// Those that hold a folder of the participant's.
pub(crate) fn study_folders(person: &Person) -> impl Iterator<Item = PathBuf> {
    let whole = |path: &PathBuf| Some(fs::canonicalize(path).ok()?.parent()?.parent()?.to_owned());
    BTreeSet::from_iter(person.paths().filter_map(whole)).into_iter()
}

/// Version 1 recorded from the first page of the terms on. `None` if it ends before they were agreed to.
fn consent_tick(file: &RecordingFile) -> Option<u64> {
    let may_ask = file.header.enrolment.is_empty() && !file.header.done.consented;
    let Some(reader) = may_ask.then(|| Reader::open(&file.path).ok()).flatten() else { return Some(0) };
    let mut records = reader.filter(|(_, record)| !matches!(record, Record::Lost(_)));
    if !matches!(records.next(), Some((_, Record::Source(study))) if study.asks_consent()) {
        return Some(0);
    }
    records.find_map(|(tick, record)| match record {
        Record::Event(event) if event.kind == CONSENT => Some(tick),
        Record::TrialStart(_) | Record::TrialEnd(_) | Record::Responses(_) => Some(tick),
        _ => None,
    })
}

/// Scores by two models must not pass for one measure.
fn tell_scorers(participants: &[Recordings], remarks: &mut Remarks) {
    let mut scorers = BTreeMap::<_, BTreeSet<_>>::new();
    for Recording { header, scores, .. } in participants.iter().flat_map(|own| &own.sittings) {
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
