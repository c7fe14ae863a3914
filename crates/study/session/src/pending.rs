//! One visit of one participant, up to the moment that its recording starts.

use std::{collections::BTreeMap, fs, io, path::Path, sync::Arc};

use sightline_design::ParticipantId;
use sightline_recording::{Disk, FORMAT_VERSION, Header, History, Measure, SourceFile, USUAL_MAX_UNDELIVERED};
use sightline_tick::{Clip, TICK_HZ};

use crate::{
    Protocol, Roster, Session, SessionError,
    course::{Course, Due},
    enrolling::{Admitted, Enrolment},
    opening::Opening,
    roster::lock,
};

/// Who takes part.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Participant {
    /// Their id within the study.
    pub id: ParticipantId,
    /// Whether a [`crate::Driver`] plays them.
    pub simulated: bool,
    /// With the id, it decides all that is drawn at random. A participant who continues keeps their first seed.
    pub seed: u64,
}

/// What a sitting is run with. All of it is recorded.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Equipment {
    /// Which Sightline this is.
    pub build: String,
    /// What gives the input, such as `desktop`. For a simulated participant `simulated` is recorded instead.
    pub device: String,
    /// Its parts, such as `runtime`, `headset` and `gpu`.
    pub devices: BTreeMap<String, String>,
    /// The language model of each role that the study needs, `chat` or `vision`; or why none is set.
    pub models: BTreeMap<String, Result<String, String>>,
    /// Nobody is there to put a fault right, as in a pilot, and so none pauses the run.
    pub is_unattended: bool,
    /// Whether the participant can hear speech.
    pub speech: bool,
    /// The sound of each line. One that is said is stored, once.
    pub voice: BTreeMap<String, Clip>,
}

/// A participant who is enrolled and has something left to do. No other process can open them while this is held.
pub struct PendingSession {
    participant: Participant,
    admitted: Admitted,
}

impl PendingSession {
    /// Enrols a new participant under `data/<study>`, or finds where a known one left off.
    pub fn open(protocol: Arc<Protocol>, data: &Path, mut participant: Participant) -> Result<Self, SessionError> {
        if let Some(problem) =
            protocol.plans().iter().find_map(|plan| plan.objection_to_people()).filter(|_| !participant.simulated)
        {
            return Err(SessionError::NotForPeople(problem));
        }
        let admitted = Roster::for_starting(protocol, data, &participant.id)?.admit(&mut participant)?;
        Ok(Self { participant, admitted })
    }

    /// Free play: a new id under `data/<study>`, the first group's order, and no ledger.
    pub fn free(protocol: Arc<Protocol>, data: &Path, simulated: bool, seed: u64) -> Result<Self, SessionError> {
        let parent = data.join(&protocol.study().name);
        fs::create_dir_all(&parent).map_err(SessionError::io(&parent))?;
        let prefix = if simulated { "sim" } else { "play" };
        for id in (1..).filter_map(|number: u32| format!("{prefix}-{number:03}").parse::<ParticipantId>().ok()) {
            let folder = parent.join(id.as_str());
            match fs::create_dir(&folder) {
                Ok(()) => {
                    let lock = lock(&folder, id.as_str())?;
                    let course = Course::new(protocol, 0, id.as_str(), seed, History::default());
                    let admitted = Admitted {
                        course,
                        enrolment: Enrolment::first(folder)?,
                        lock,
                        changes: None,
                        remarks: Vec::new(),
                    };
                    return Ok(Self { participant: Participant { id, simulated, seed }, admitted });
                }
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                Err(cause) => return Err(SessionError::Io { path: folder, cause }),
            }
        }
        Err(SessionError::Io { path: parent, cause: io::ErrorKind::StorageFull.into() })
    }

    /// The study.
    pub fn protocol(&self) -> &Arc<Protocol> {
        &self.admitted.course.protocol
    }

    /// Who takes part.
    pub fn participant(&self) -> &Participant {
        &self.participant
    }

    /// What tells them from anyone else, even with the same id. It is the same in each of their sittings.
    pub fn identity(&self) -> &str {
        &self.admitted.enrolment.identity
    }

    /// Where their recordings go.
    pub fn folder(&self) -> &Path {
        &self.admitted.enrolment.folder
    }

    /// The trial, from 1, at which or at whose questionnaire a returning participant continues.
    pub fn resumes_at(&self) -> Option<u32> {
        let Admitted { course, enrolment, .. } = &self.admitted;
        course.next().filter(|_| enrolment.sitting > 1).map(|due| course.trial_of(&due))
    }

    /// Whether it is free play, and so no study.
    pub fn is_free(&self) -> bool {
        self.admitted.enrolment.ledger.is_none()
    }

    /// What the operator should be told, and need not decide on.
    pub fn remarks(&self) -> impl Iterator<Item = &String> {
        self.protocol().remark.iter().chain(&self.admitted.remarks)
    }

    /// What the operator should know before the start, each with its remedy on a second line.
    pub fn notices(&self) -> Vec<String> {
        let remedy = "If you go on, that is recorded, and the report says who did which version.";
        let changes = self.admitted.changes.iter().map(|changes| format!("{changes}\n    {remedy}"));
        let (study, done) = (self.protocol().study(), &self.admitted.course.history.done);
        let unasked = (study.think_aloud && done.consented && !done.consented_to_voice).then(|| {
            "This participant agreed to take part before the study asked for their voice.\n    If you go on, it is not recorded.".into()
        });
        let doubts = study.language.doubts().into_iter().map(|doubt| doubt.to_string());
        changes
            .chain(unasked)
            .chain(doubts)
            .chain(sightline_recording::low_space(&self.admitted.enrolment.folder))
            .collect()
    }

    /// Starts the session, and a new recording with it or as soon as the participant has agreed to take part.
    pub fn start(self, equipment: Equipment) -> Result<Session, SessionError> {
        self.start_with(equipment, None)
    }

    /// As [`PendingSession::start`], recording to another disk than the participant's folder.
    pub fn start_on(self, equipment: Equipment, disk: Box<dyn Disk>) -> Result<Session, SessionError> {
        self.start_with(equipment, Some(disk))
    }

    fn start_with(self, mut equipment: Equipment, disk: Option<Box<dyn Disk>>) -> Result<Session, SessionError> {
        let sources = SourceFile::all(&self.protocol().source, self.protocol().library());
        let opening = Opening::new(self.header(&equipment), sources, disk);
        let is_attended = !equipment.is_unattended && !self.is_free();
        let Admitted { course, enrolment, lock, .. } = self.admitted;
        let awaits_consent = matches!(course.next(), Some(Due::Consent));
        let mut session =
            Session::new(self.participant, course, opening, awaits_consent, enrolment.path(), is_attended)?;
        (session.enrolment, session.voice) = (Some((enrolment, lock)), std::mem::take(&mut equipment.voice));
        session.equipment = equipment;
        Ok(session)
    }

    fn header(&self, equipment: &Equipment) -> Header {
        let (study, task) = (self.protocol().study(), self.protocol().task());
        let enrolment = &self.admitted.enrolment;
        let Participant { id, simulated, seed } = self.participant.clone();
        let due = self.admitted.course.next().unwrap_or(Due::Trial(1));
        let measure = |measure: &sightline_tick::Measure| Measure {
            name: measure.name.into(),
            unit: measure.unit.into(),
            meaning: measure.meaning.into(),
        };
        Header {
            format_version: FORMAT_VERSION,
            build: equipment.build.clone(),
            study: study.name.clone(),
            title: study.title.clone(),
            task: task.name().into(),
            plugins: self.protocol().plugin_names(),
            participant: id.to_string(),
            enrolment: enrolment.identity.clone(),
            follows: enrolment.follows.clone(),
            begins_at_consent: false,
            has_marks: true,
            continues_version_1: self.protocol().continues_version_1,
            models: equipment
                .models
                .iter()
                .filter_map(|(role, name)| Some((role.clone(), name.clone().ok()?)))
                .collect(),
            lacks: equipment.models.iter().filter(|(_, name)| name.is_err()).map(|(role, _)| role.clone()).collect(),
            max_undelivered: Some(study.max_undelivered.unwrap_or(USUAL_MAX_UNDELIVERED)),
            simulated,
            device: if simulated { "simulated".into() } else { equipment.device.clone() },
            devices: equipment.devices.clone(),
            language: if study.names_language { study.language.code().into() } else { String::new() },
            translation: study
                .language
                .setting("language-source")
                .filter(|_| !study.language.is_english())
                .unwrap_or_default()
                .into(),
            think_aloud: study.think_aloud,
            streams: study.lsl.streams.iter().map(|stream| stream.name.clone()).collect(),
            stream_measures: self.protocol().stream_measures.clone(),
            speech: equipment.speech,
            seed,
            group: self.admitted.course.group as u32 + 1,
            order: self.admitted.course.order(),
            sitting: enrolment.sitting,
            first_trial: self.admitted.course.trial_of(&due),
            first_questionnaire: if let Due::Questions(.., asked) = due { Some(asked.name.clone()) } else { None },
            started_unix_ms: 0,
            tick_hz: TICK_HZ,
            measures: self.protocol().measures().iter().map(measure).collect(),
            files: self.protocol().fingerprints().clone(),
            changes: Vec::from_iter(self.admitted.changes.clone()),
            done: self.admitted.course.history.done.clone(),
            design: self.protocol().design(),
        }
    }
}
