//! Finds the participant whom an id means, or enrols a new one.

use std::{
    fs,
    path::{Path, PathBuf},
};

use sightline_design::{Entry, Ledger, LedgerError};
use sightline_recording::{DECLINED, Decisions, History, Person, ReadError, Reader, Record, When, new_enrolment};

use crate::{
    Member, Participant, Roster, SessionError,
    course::{Course, Due},
    roster::{lock, remove_unused},
};

/// Where a sitting stands among a participant's recordings.
#[derive(Debug, Clone)]
pub(crate) struct Enrolment {
    pub identity: String,
    /// From 1.
    pub sitting: u32,
    /// When each earlier recording began.
    pub follows: Vec<u64>,
    pub folder: PathBuf,
    /// The study's folder. Free play has no ledger.
    pub ledger: Option<PathBuf>,
}

/// A participant who is ready to start.
pub(crate) struct Admitted {
    pub course: Course,
    pub enrolment: Enrolment,
    pub lock: fs::File,
    /// How the study differs from the one that was run before.
    pub changes: Option<String>,
    /// What is amiss with their earlier recordings.
    pub remarks: Vec<String>,
}

impl Roster {
    /// Gives a participant who continues the seed that they began with.
    pub(crate) fn admit(&mut self, participant: &mut Participant) -> Result<Admitted, SessionError> {
        let (id, simulated) = (participant.id.to_string(), participant.simulated);
        let members = self.with_id(&id, simulated)?;
        let (person, course) = self.unfinished(&id, &members)?.unzip();
        let (home, mut remarks) = (self.home(person, &id), Vec::new());
        self.check_folder(&home, person, &mut remarks)?;
        fs::create_dir_all(&home).map_err(SessionError::io(&home))?;
        let lock = lock(&home, &id)?;

        let is_own = |it: &&Member| it.person.as_ref().map(|it| &it.id) == person.map(|it| &it.id);
        let entry = members.iter().find(is_own).and_then(|member| member.entry.clone());
        let made = entry.as_ref().map_or(0, |entry| entry.sittings);
        let orders = self.protocol.study().orders();
        let (course, enrolment) = match person.zip(course) {
            Some((person, course)) => {
                participant.seed = person.sittings[0].header.seed;
                let course = match course.next() {
                    Some(Due::Assignment) => self.assign(person, course.history),
                    _ if self.protocol.share.allows(course.group) || course.awaits_group() => course,
                    _ => return Err(SessionError::OtherGroup { id, group: course.group + 1 }),
                };
                let missing = person.missing(made).into_iter();
                remarks.extend(missing.map(|number| {
                    format!("Recording {number} of {id} is missing. Tables and the report will say so.")
                }));
                let follows = person.sittings.iter().map(|sitting| sitting.header.started_unix_ms).collect();
                let sitting = made.max(person.header().sitting).saturating_add(1);
                (course, Enrolment { identity: person.enrolment(), sitting, follows, folder: home, ledger: None })
            }
            None => {
                remarks.extend((made > 0).then(|| {
                    format!("The recordings of an earlier {id} are missing, so this is taken to be a new participant.")
                }));
                // Someone who has not begun can be given another order when theirs has left the study.
                let given = orders.iter().position(|order| entry.as_ref().is_some_and(|entry| entry.order == *order));
                let group = given
                    .filter(|&group| self.protocol.share.allows(group))
                    .unwrap_or_else(|| self.next_group(simulated));
                let course = Course::new(self.protocol.clone(), group, &id, participant.seed, History::default());
                (course, Enrolment::first(home)?)
            }
        };
        let new = Entry {
            id,
            simulated,
            order: orders[course.group].clone(),
            enrolment: entry
                .as_ref()
                .filter(|_| person.is_some())
                .map_or(Some(enrolment.identity.clone()), |it| it.enrolment.clone()),
            stratum: course.history.done.stratum.clone(),
            sittings: enrolment.sitting - 1,
            awaits_consent: person.is_none() && !self.protocol.study().consent.is_empty(),
        };
        let changes = self.changes(person, simulated);
        self.ledger.edit(|entries| match entries.iter_mut().find(|it| Some(&**it) == entry.as_ref()) {
            Some(old) => *old = new,
            None => entries.push(new),
        })?;
        Ok(Admitted {
            course,
            enrolment: Enrolment { ledger: Some(self.folder.clone()), ..enrolment },
            lock,
            changes,
            remarks,
        })
    }

    /// Gives a participant the order that is rarest among those who answered as they did.
    fn assign(&self, person: &Person, mut history: History) -> Course {
        let wanted = self.protocol.study().balance_by.as_ref();
        let readers = person.sittings.iter().filter_map(|sitting| Reader::open(&sitting.path).ok());
        let answers = readers.flat_map(Reader::results_only).filter_map(|(_, record)| {
            let Record::Responses(given) = record else { return None };
            let (_, question) =
                wanted.filter(|(name, _)| given.when == When::Before && given.questionnaire == *name)?;
            given.answers.into_iter().find(|answer| answer.question == *question)
        });
        // Those who left it out are balanced among themselves.
        let stratum = answers.last().and_then(|answer| Some(answer.value.as_str()?.to_owned())).unwrap_or_default();
        let header = person.header();
        let group = self.next_group_in(Some(&stratum), header.simulated);
        history.done.stratum = Some(stratum);
        Course::new(self.protocol.clone(), group, &header.participant, header.seed, history)
    }

    /// Those who have this id and have not withdrawn.
    fn with_id(&self, id: &str, simulated: bool) -> Result<Vec<Member>, SessionError> {
        let mut all = Vec::new();
        for member in self.members() {
            let recorded = member.person.as_ref().map(Person::header).map(|it| (&it.participant, it.simulated));
            match recorded.or(member.entry.as_ref().map(|it| (&it.id, it.simulated))) {
                Some((known, _)) if known.to_lowercase() != id.to_lowercase() => {}
                Some((known, _)) if known != id => {
                    return Err(LedgerError::Case { typed: id.into(), known: known.clone() }.into());
                }
                Some((_, kind)) if kind != simulated => {
                    return Err(LedgerError::Kind { id: id.into(), simulated: kind }.into());
                }
                _ => all.push(member),
            }
        }
        let was_known = !all.is_empty() || self.decisions.withdrawal_of(None, id).is_some();
        all.retain(|member| self.withdrawal(member).is_none());
        if was_known && all.is_empty() { Err(LedgerError::Withdrawn(id.into()).into()) } else { Ok(all) }
    }

    /// The one of them who has begun and has something left to do. `None` if nobody has begun.
    fn unfinished<'a>(&self, id: &str, members: &'a [Member]) -> Result<Option<(&'a Person, Course)>, SessionError> {
        let (people, mut open) = (Vec::from_iter(members.iter().filter_map(|it| it.person.as_ref())), Vec::new());
        for &person in &people {
            match self.course(person) {
                Ok(course) if course.next().is_some() => open.push((person, course)),
                Ok(_) | Err(SessionError::Finished(_)) => {}
                Err(error) => return Err(error),
            }
        }
        let remedy =
            "Move the other person's recordings out of the study's folder until this participant has finished.";
        match open.len() {
            0 if !people.is_empty() => Err(SessionError::Finished(id.into())),
            0 | 1 => Ok(open.pop()),
            _ => Err(SessionError::ambiguous(id, people, remedy)),
        }
    }

    /// Refuses a folder that is another's, or in which a file that cannot be read may hold the latest trials.
    fn check_folder(&self, home: &Path, own: Option<&Person>, remarks: &mut Vec<String>) -> Result<(), SessionError> {
        if let Some(other) = self.census.people.iter().find(|it| own.is_none() && it.folders().contains(home)) {
            return Err(SessionError::Taken { folder: home.into(), by: other.header().participant.clone() });
        }
        let last = own.and_then(|own| own.paths().filter(|path| path.parent() == Some(home)).max());
        for (path, error) in self.census.unreadable.iter().filter(|(path, _)| path.parent() == Some(home)) {
            let is_numbered = path.file_stem().and_then(|stem| stem.to_str()?.parse::<u32>().ok()).is_some();
            match error {
                ReadError::Empty => {}
                _ if is_numbered && Some(path) > last => {
                    return Err(SessionError::Recording { path: path.clone(), cause: error.to_string() });
                }
                _ => remarks.push(format!("{} {error}.", path.display())),
            }
        }
        Ok(())
    }
}

impl Enrolment {
    /// For someone new.
    pub fn first(folder: PathBuf) -> Result<Self, SessionError> {
        let identity = new_enrolment().map_err(SessionError::io(&folder))?;
        Ok(Self { identity, sitting: 1, follows: Vec::new(), folder, ledger: None })
    }

    /// The sitting's file. It has the sitting's number, unless a file that holds anything has that already.
    pub fn path(&self) -> PathBuf {
        let mut paths = (self.sitting..).map(|number| self.folder.join(format!("{number:03}.mcap")));
        let is_free =
            |path: &PathBuf| fs::metadata(path).map_or(true, |it| it.len() == 0 && fs::remove_file(path).is_ok());
        paths.find(is_free).unwrap_or_default()
    }

    /// Tells the ledger how the sitting went. The participant's lock must have been let go of.
    pub fn close(&self, is_recorded: bool, has_declined: bool) -> Result<(), SessionError> {
        let Some(study_folder) = &self.ledger else { return Ok(()) };
        let own = [self.identity.clone()].into();
        let mut ledger = Ledger::open(study_folder)?;
        if has_declined {
            Decisions::withdraw(&self.folder, &own, DECLINED).map_err(SessionError::io(&self.folder))?;
        }
        Ok(ledger.edit(|entries| {
            for entry in entries.iter_mut().filter(|entry| entry.is_one_of(&own) && (is_recorded || has_declined)) {
                (entry.sittings, entry.awaits_consent) =
                    (if is_recorded { self.sitting } else { entry.sittings }, false);
            }
            entries.retain(|entry| !(entry.is_one_of(&own) && entry.awaits_consent && remove_unused(&self.folder)));
        })?)
    }
}
