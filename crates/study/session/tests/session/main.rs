//! Whole sessions of a toy task.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod forms;
mod late;
mod operator;
mod panels;
mod people;
mod running;
mod sittings;
mod toy;
mod treatment;
mod validating;
mod verifying;
mod whole;

use std::{path::Path, sync::Arc};

use serde_json::{Value, json};
use sightline_files::{Library, Problems, Shelf};
use sightline_recording::{Reader, Record, Responses, TrialEnd, TrialStart};
use sightline_session::{Driver, Equipment, Participant, PendingSession, Phase, Protocol, Session, SessionError};
use sightline_tick::Command;
use tempfile::TempDir;

const STUDY: &str = r#"format = "study/1"
title = "Toy"
task = "toy"
scene = "room"
blocks = [
    { name = "forgotten", practice = true, settings = { presses = 2 } },
    { name = "learned", practice = true, remember = true, settings = { presses = 3 } },
    { name = "test", questionnaires = ["mood"], conditions = [{ name = "a" }, { name = "b" }], counterbalance = { presses = [4, 5] } },
]"#;

const MOOD: &str = r#"format = "questionnaire/1"
title = "Mood"
scale = { min = 0, max = 100, step = 5 }
scores = [{ name = "mood", method = "mean" }]
questions = [
    { name = "calm", text = "Calm?", low = "No", high = "Yes" },
    { name = "glad", text = "Glad?", low = "No", high = "Yes" },
]"#;

const SKILL: &str = r#"format = "questionnaire/1"
title = "Skill"
questions = [
    { name = "level", text = "How well do you cook?", kind = "choice", options = ["Novice", "Expert"] },
]"#;

fn load(study: &str) -> Result<Protocol, Problems> {
    let files = [
        ("assets/studies/toy.toml", study),
        ("assets/questionnaires/mood.toml", MOOD),
        ("assets/questionnaires/kinds.toml", include_str!("../../../design/tests/design/fixtures/kinds-1.toml")),
        ("assets/questionnaires/tlx.toml", include_str!("../../../../../assets/questionnaires/nasa-tlx-weighted.toml")),
        ("assets/questionnaires/ssq.toml", include_str!("../../../../../assets/questionnaires/ssq.toml")),
        ("assets/questionnaires/skill.toml", SKILL),
        ("scenes/room.toml", ""),
    ];
    let library = Library::new(files);
    Protocol::load(&library.open(Shelf::Studies, "toy")?, library, &[Arc::new(toy::Toy)])
}

fn equipment() -> Equipment {
    Equipment { build: "test".into(), device: "desktop".into(), speech: true, ..Equipment::default() }
}

/// A study and a folder for its data.
struct Lab(Arc<Protocol>, TempDir);

impl Lab {
    fn new(study: &str) -> Self {
        Self(Arc::new(load(study).unwrap()), tempfile::tempdir().unwrap())
    }

    fn open(&self, id: &str, simulated: bool, seed: u64) -> Result<PendingSession, SessionError> {
        PendingSession::open(self.0.clone(), self.1.path(), Participant { id: id.parse().unwrap(), simulated, seed })
    }

    fn start(&self, seed: u64) -> Session {
        self.open("P1", true, seed).unwrap().start(equipment()).unwrap()
    }
}

/// Plays at least one tick, the first with `commands`, until `done`.
fn play(session: &mut Session, driver: &mut Driver, commands: &[Command], mut done: impl FnMut(&Session) -> bool) {
    for tick in 0..100_000 {
        let mut frame = driver.frame(session);
        frame.commands.extend(commands.iter().filter(|_| tick == 0).cloned());
        session.tick(frame);
        if done(session) {
            return;
        }
    }
    panic!("stuck at {:?}", session.progress());
}

fn reach(session: &mut Session, done: impl FnMut(&Session) -> bool) {
    play(session, &mut Driver::default(), &[], done);
}

fn at(trial: u32, phase: Phase, elapsed_s: f64) -> impl Fn(&Session) -> bool {
    move |session| {
        let now = session.progress();
        (now.trial, now.phase) == (trial, phase) && now.elapsed_s >= elapsed_s
    }
}

fn close(mut session: Session) -> Vec<Record> {
    session.finish().unwrap();
    records(session.progress().recording)
}

fn play_out(mut session: Session) -> Vec<Record> {
    play(&mut session, &mut Driver::default(), &[], Session::is_finished);
    close(session)
}

fn records(path: &Path) -> Vec<Record> {
    Reader::open(path).unwrap().map(|(_, record)| record).collect()
}

fn ends(records: &[Record]) -> Vec<&TrialEnd> {
    records.iter().filter_map(|record| if let Record::TrialEnd(end) = record { Some(end) } else { None }).collect()
}

fn starts(records: &[Record]) -> Vec<&TrialStart> {
    records.iter().filter_map(|it| if let Record::TrialStart(start) = it { Some(start) } else { None }).collect()
}

fn responses(records: &[Record]) -> Vec<&Responses> {
    records.iter().filter_map(|it| if let Record::Responses(given) = it { Some(given) } else { None }).collect()
}

fn events(records: &[Record], kind: &str) -> Vec<Value> {
    let events = records.iter().filter_map(|it| if let Record::Event(event) = it { Some(event) } else { None });
    events.filter(|event| event.kind == kind).map(|event| event.data.clone()).collect()
}

/// All that ends up as numbers in a paper.
fn results(mut records: Vec<Record>) -> Vec<Record> {
    records.retain(|it| matches!(it, Record::TrialEnd(TrialEnd { interrupted: false, .. }) | Record::Responses(_)));
    records
}
