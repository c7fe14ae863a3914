//! A study's participants as a whole: who they are, how far each has come, and which order the next one gets.

use std::{
    collections::BTreeSet,
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use sightline_design::{Entry, Ledger, ParticipantId, Run};
use sightline_recording::{Census, Decisions, Exclusion, History, Person, ReadError, files_under, recordings_in};

use crate::{Protocol, SessionError, course::Course};

const LOCK: &str = ".lock";

/// The participants of one study in one data folder. Nobody can be enrolled while this is held.
pub struct Roster {
    pub(crate) protocol: Arc<Protocol>,
    /// The study's.
    pub(crate) folder: PathBuf,
    pub(crate) ledger: Ledger,
    pub(crate) census: Census,
    pub(crate) decisions: Decisions,
}

/// One participant, as far as the ledger and the recordings know them.
#[derive(Debug, Clone)]
pub struct Member {
    /// As tables have it.
    pub id: String,
    /// `None` if they have no recording here.
    pub person: Option<Person>,
    pub(crate) entry: Option<Entry>,
}

/// How one participant stands.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing {
    /// Their id, as tables have it.
    pub id: String,
    /// Whether they are simulated.
    pub simulated: bool,
    /// From 0; `None` if the study no longer has their order.
    pub group: Option<usize>,
    /// Their answer to the question that the study balances by.
    pub stratum: Option<String>,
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
    /// All of their trials are excluded, for this reason.
    Excluded(String),
    /// They cannot be continued, for this reason.
    Faulty(String),
}

impl Member {
    /// All that their recordings, the ledger and decisions about them know them by.
    pub fn identities(&self) -> BTreeSet<String> {
        let enrolled = self.entry.iter().filter_map(|entry| entry.enrolment.clone());
        self.person.iter().flat_map(Person::identities).chain(enrolled).collect()
    }
}

impl Roster {
    /// Opens `data/<study>`, making it if need be. Whoever has recordings of the study anywhere in `data` and is not in
    /// the ledger, as after copying from another computer, is entered in it.
    pub fn open(protocol: Arc<Protocol>, data: &Path) -> Result<Self, SessionError> {
        let folder = data.join(&protocol.study().name);
        let ledger = Ledger::open(&folder)?;
        let paths = files_under(data, &mut Vec::new()).map_err(SessionError::io(data))?;
        Self::of(protocol, folder, ledger, paths)
    }

    /// As much as it takes to start one participant. So that a large study starts quickly, it looks into the folders of
    /// others in the ledger only if this one's recordings are not where they should be.
    pub(crate) fn for_starting(protocol: Arc<Protocol>, data: &Path, id: &ParticipantId) -> Result<Self, SessionError> {
        let folder = data.join(&protocol.study().name);
        let ledger = Ledger::open(&folder)?;
        let is_own = |entry: &Entry| entry.id.to_lowercase() == id.as_str().to_lowercase();
        let others = ledger.entries().iter().filter(|entry| !is_own(entry) && !entry.awaits_consent);
        let others = BTreeSet::from_iter(others.map(|entry| folder.join(&entry.id)));
        let mut paths = files_under(&folder, &mut Vec::new()).map_err(SessionError::io(&folder))?;
        paths.retain(|path| path.parent().is_none_or(|own| !others.contains(own)));
        let roster = Self::of(protocol, folder, ledger, paths)?;
        let found = roster.members().into_iter().filter(|member| member.entry.as_ref().is_some_and(is_own));
        let is_amiss = |member: Member| {
            member
                .person
                .is_none_or(|person| !person.missing(member.entry.map_or(0, |entry| entry.sittings)).is_empty())
        };
        if !found.into_iter().any(is_amiss) {
            return Ok(roster);
        }
        let paths = files_under(data, &mut Vec::new()).map_err(SessionError::io(data))?;
        Self::of(roster.protocol, roster.folder, roster.ledger, paths)
    }

    fn of(protocol: Arc<Protocol>, folder: PathBuf, ledger: Ledger, paths: Vec<PathBuf>) -> Result<Self, SessionError> {
        let census = Census::take(paths, |header| header.study == protocol.study().name);
        let decisions = Decisions::around(&census.people, [&*folder]).map_err(SessionError::io(&folder))?;
        let mut roster = Self { protocol, folder, ledger, census, decisions };
        let Self { protocol, folder, ledger, census, decisions } = &mut roster;
        ledger.edit(|entries| {
            census.people.iter().filter(|it| !decisions.is_erased(it)).for_each(|it| enter(protocol, entries, it));
            // A run that ended before consent was given leaves nothing, however it ended.
            entries.retain(|entry| !entry.awaits_consent || !remove_unused(&folder.join(&entry.id)));
        })?;
        Ok(roster)
    }

    /// Everyone, in the order of enrolling.
    pub fn members(&self) -> Vec<Member> {
        let mut people = Vec::from_iter(self.census.people.iter().map(|person| (person.identities(), person)));
        let member = |person: Option<&Person>, entry: Option<&Entry>| Member {
            id: person.map(|it| &it.id).or(entry.map(|it| &it.id)).cloned().unwrap_or_default(),
            person: person.cloned(),
            entry: entry.cloned(),
        };
        let mut members = Vec::from_iter(self.ledger.entries().iter().map(|entry| {
            let found = people.iter().position(|(identities, _)| entry.is_one_of(identities));
            member(found.map(|at| people.remove(at).1), Some(entry))
        }));
        members.extend(people.into_iter().map(|(_, person)| member(Some(person), None)));
        members
    }

    /// The one participant who is meant by an id, by `A~1` or `A~2` where two have the id `A`, or by their folder's name.
    pub fn find(&self, name: &str) -> Result<Member, SessionError> {
        let (members, folder) = (self.members(), self.folder.join(name));
        let first = name.strip_suffix("~1");
        let ways: [&dyn Fn(&Member) -> bool; 4] = [
            &|it| it.person.as_ref().is_some_and(|person| person.header().participant == name),
            &|it| it.person.is_some() && it.id == first.unwrap_or(name),
            &|it| it.id == name,
            &|it| it.person.as_ref().is_some_and(|person| person.folders().contains(&*folder)),
        ];
        let found = ways.into_iter().map(|fits| Vec::from_iter(members.iter().filter(|it| fits(it))));
        match &found.into_iter().find(|found| !found.is_empty()).unwrap_or_default()[..] {
            [only] => Ok((*only).clone()),
            // A folder whose recordings cannot be read is in no ledger, and may have to be erased all the same.
            [] if self.census.unreadable.iter().any(|(path, _)| path.parent() == Some(&folder)) => {
                Ok(Member { id: name.into(), person: None, entry: None })
            }
            [] => Err(SessionError::Unknown { id: name.into(), folder: self.folder.clone() }),
            several => Err(SessionError::ambiguous(
                name,
                several.iter().filter_map(|it| it.person.as_ref()),
                "Give one of the ids above, with its ~ and number.",
            )),
        }
    }

    /// Reads a participant's recordings.
    pub fn standing(&self, member: &Member) -> Standing {
        let (entry, latest) = (member.entry.as_ref(), member.person.as_ref().map(Person::header));
        let (trials_done, state) = match &member.person {
            None if entry.is_some_and(|entry| entry.sittings > 0) => {
                (0, State::Faulty("their recordings are missing".into()))
            }
            None => (0, State::Enrolled),
            Some(person) => match self.course(person) {
                Ok(course) => (
                    course.history.done.over.len(),
                    if course.next().is_some() { State::Begun } else { State::Finished },
                ),
                Err(SessionError::Finished(_)) => (person.header().order.len(), State::Finished),
                Err(error) => (history(person).map_or(0, |it| it.done.over.len()), State::Faulty(error.to_string())),
            },
        };
        let excluded = self.decisions.exclusions(&member.identities()).into_iter().find(Exclusion::is_whole);
        let state = excluded.map_or(state, |exclusion| State::Excluded(exclusion.reason));
        Standing {
            id: member.id.clone(),
            simulated: latest.map(|it| it.simulated).or(entry.map(|it| it.simulated)).unwrap_or_default(),
            group: self.protocol.study().orders().iter().position(|order| entry.is_some_and(|it| it.order == *order)),
            state: self.withdrawal(member).map_or(state, State::Withdrawn),
            stratum: entry.and_then(|entry| entry.stratum.clone()),
            trials_done,
            trials: latest.map_or(self.protocol.study().trials(), |header| header.order.len()),
            current: latest.is_none_or(|header| header.files == *self.protocol.fingerprints()),
            device: latest.map(|header| header.device.clone()).unwrap_or_default(),
        }
    }

    /// The group, from 0, that the next new participant of a kind gets: the first of those with the fewest who are
    /// neither withdrawn nor excluded.
    pub fn next_group(&self, simulated: bool) -> usize {
        self.next_group_in(None, simulated)
    }

    /// The same among those who gave one answer to the question that the study balances by.
    pub(crate) fn next_group_in(&self, stratum: Option<&str>, simulated: bool) -> usize {
        let is_excluded = |entry: &Entry| {
            self.decisions.exclusions(&entry.enrolment.iter().cloned().collect()).iter().any(Exclusion::is_whole)
        };
        let is_withdrawn =
            |entry: &Entry| self.decisions.withdrawal_of(entry.enrolment.as_deref(), &entry.id).is_some();
        // Until its question is answered, an entry's order is only a placeholder.
        let is_assigned = |entry: &Entry| stratum.is_none() || entry.stratum.is_some();
        let counts = |it: &Entry| it.simulated == simulated && is_assigned(it) && !is_withdrawn(it) && !is_excluded(it);
        self.ledger.next_group(&self.protocol.share.of(self.protocol.study().orders()), stratum, counts)
    }

    /// A participant's trials in order, unless the study no longer has them.
    pub fn runs(&self, member: &Member) -> Option<Vec<Run>> {
        let course = Course::recorded(self.protocol.clone(), member.person.as_ref()?.header())?;
        Some((1..=course.trials()).map(|trial| course.run(trial).clone()).collect())
    }

    pub(crate) fn withdrawal(&self, member: &Member) -> Option<String> {
        let enrolment = member.entry.as_ref().and_then(|entry| entry.enrolment.as_deref());
        let reason = match &member.person {
            Some(person) if self.decisions.is_erased(person) => Some("erased, but brought back by a backup"),
            Some(person) => self.decisions.withdrawal(person),
            None => self.decisions.withdrawal_of(enrolment, &member.id),
        };
        reason.map(Into::into)
    }

    /// Where a participant stands in the study as it is now.
    pub(crate) fn course(&self, person: &Person) -> Result<Course, SessionError> {
        let (history, id) = (history(person)?, person.id.clone());
        match Course::recorded(self.protocol.clone(), person.header()) {
            Some(course) => Ok(course.after(history)),
            None if history.finished => Err(SessionError::Finished(id)),
            None => Err(sightline_design::LedgerError::Changed(id).into()),
        }
    }

    /// Where a participant's next recording goes: with their others, unless those lie outside the study's folder.
    pub(crate) fn home(&self, person: Option<&Person>, id: &str) -> PathBuf {
        let named = self.folder.join(person.map_or(id, |person| &person.header().participant));
        let folders = person.map(Person::folders).unwrap_or_default();
        let renamed = folders.iter().find(|folder| folder.parent() == Some(&self.folder));
        renamed.filter(|_| !folders.contains(&*named)).map_or(named.clone(), |folder| folder.to_path_buf())
    }

    /// How the study's files differ from those that this participant, or else the latest of their kind, last had.
    pub(crate) fn changes(&self, own: Option<&Person>, simulated: bool) -> Option<String> {
        let latest = |entry: &Entry| {
            let census =
                Census::take(recordings_in(&self.folder.join(&entry.id)).ok()?, |it| it.simulated == simulated);
            Some(census.people.last()?.header().clone())
        };
        let mut others = self.ledger.entries().iter().rev().filter(|entry| entry.simulated == simulated);
        let before = own.map(|own| own.header().clone()).or_else(|| others.find_map(latest))?;
        let now = self.protocol.fingerprints();
        let edited = now.iter().filter_map(|(name, digest)| match before.files.get(name) {
            None => Some(format!("{name} is new")),
            Some(old) => (old != digest).then(|| format!("{name} was edited")),
        });
        let dropped = before.files.keys().filter(|name| !now.contains_key(*name));
        let changes: Vec<_> = edited.chain(dropped.map(|name| format!("{name} is no longer used"))).collect();
        // It goes into this participant's recording, where another's id would outlast that one's erasure.
        let since = if own.is_some() { "this participant's last sitting" } else { "the last participant" };
        let is_told = !changes.is_empty() && !before.files.is_empty();
        is_told.then(|| format!("The study has changed since {since}: {}.", changes.join(", ")))
    }
}

fn history(person: &Person) -> Result<History, SessionError> {
    let mut history = History::default();
    for path in person.sittings.iter().map(|sitting| &sitting.path) {
        let failed = |error: ReadError| SessionError::Recording { path: path.clone(), cause: error.to_string() };
        history.read(path).map_err(failed)?;
    }
    Ok(history)
}

/// Brings a participant's entry up to date with their recordings, which hold even if the ledger was lost.
fn enter(protocol: &Arc<Protocol>, entries: &mut Vec<Entry>, person: &Person) {
    let (header, identities) = (person.header(), person.identities());
    let is_unnamed =
        |it: &Entry| it.enrolment.is_none() && (&it.id, it.simulated) == (&header.participant, header.simulated);
    let known = entries.iter().position(|it| it.is_one_of(&identities)).or_else(|| entries.iter().position(is_unnamed));
    let at = known.unwrap_or_else(|| {
        let written = (header.group as usize).saturating_sub(1) % protocol.study().groups();
        let group = Course::recorded(protocol.clone(), header).map_or(written, |course| course.group);
        let (id, order) = (header.participant.clone(), protocol.study().orders()[group].clone());
        entries.push(Entry { id, simulated: header.simulated, order, ..Entry::default() });
        entries.len() - 1
    });
    let entry = &mut entries[at];
    entry.stratum = entry.stratum.take().or(header.done.stratum.clone());
    entry.enrolment.get_or_insert_with(|| person.enrolment());
    (entry.sittings, entry.awaits_consent) = (entry.sittings.max(header.sitting), false);
    // Version 1 recordings that were seen apart may have been entered as two people.
    let mut place = 0..;
    entries.retain(|other| place.next() == Some(at) || !other.is_one_of(&identities));
}

/// Removes a participant's folder if nothing is in it. Answers false if it is in use.
pub(crate) fn remove_unused(folder: &Path) -> bool {
    if let Err(SessionError::Busy(_)) = lock(folder, "") {
        return false;
    }
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.all(|it| it.is_ok_and(|it| it.file_name() == LOCK))) {
        // An empty folder that stays does no harm.
        drop(fs::remove_dir_all(folder));
    }
    true
}

/// Whether a participant has been run in this folder, or in the one that it is a copy of.
pub(crate) fn is_a_participants(folder: &Path) -> bool {
    folder.join(LOCK).is_file()
}

/// The system lets go of the lock when the process ends, however it ends.
pub(crate) fn lock(folder: &Path, id: &str) -> Result<File, SessionError> {
    let path = folder.join(LOCK);
    let opened: io::Result<File> = File::options().create(true).truncate(false).write(true).open(&path);
    let file = opened.map_err(SessionError::io(&path))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(SessionError::Busy(id.into())),
        Err(TryLockError::Error(cause)) => Err(SessionError::Io { path, cause }),
    }
}
