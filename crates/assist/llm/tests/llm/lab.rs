//! A study of two trials, whose task does what a test tells it to and notes all that reaches it.

use std::{any::Any, path::PathBuf, sync::Arc, time::Instant};

use serde_json::Value;
use sightline_dispatch::Dispatcher;
use sightline_files::{Library, Problems, Source};
use sightline_recording::{Reader, Record};
use sightline_session::{Driver, Equipment, PendingSession, Protocol, Session};
use sightline_tick::*;
use tempfile::TempDir;

use crate::PATIENCE;

const STUDY: &str = "format = 'study/1'\ntitle = 'Asking'\ntask = 'script'\nscene = 'room'\n\
    blocks = [{ name = 'ask', repeats = 2, auto_start_s = 0.1 }]";

/// Sends each signal at its tick, speaks whatever streams in, and ends at a switch.
#[derive(Clone, Default)]
pub struct Script {
    pub signals: Vec<(u64, Signal)>,
    pub seen: InputFrame,
    pub ticks: u64,
    over: bool,
}

impl Task for Script {
    fn name(&self) -> &'static str {
        "script"
    }

    fn measures(&self) -> Vec<Measure> {
        Vec::new()
    }

    fn plan(&self, _: &Settings, _: &Source, _: &Library) -> Result<Arc<dyn Plan>, Problems> {
        Ok(Arc::new(self.clone()))
    }

    fn actor(&self, _: u64, _: u64) -> Box<dyn Actor> {
        Box::new(self.clone())
    }
}

impl Plan for Script {
    fn start(&self, _: &Setup) -> Result<Box<dyn Trial>, String> {
        Ok(Box::new(self.clone()))
    }
}

impl Trial for Script {
    fn tick(&mut self, frame: &InputFrame, _: &Body, signals: &mut Vec<Signal>) {
        signals.extend(self.signals.iter().filter(|(tick, _)| *tick == self.ticks).map(|(_, signal)| signal.clone()));
        signals.extend(frame.replies.iter().map(|reply| match reply {
            Reply::Text(_, piece) => Signal::Speak(Speak::Text(piece.clone())),
            _ => Signal::Speak(Speak::End),
        }));
        self.seen.heard.extend(frame.heard.clone());
        self.seen.replies.extend(frame.replies.clone());
        self.seen.spoken.extend(frame.spoken.clone());
        (self.ticks, self.over) = (self.ticks + 1, frame.presses().any(|button| button == Button::Switch(0)));
    }

    fn stage(&self, _: &mut Stage) {}

    fn is_finished(&self) -> bool {
        self.over
    }

    /// So that verifying compares all that the trial has seen.
    fn outcome(&self) -> Outcome {
        Outcome { completed: self.over, memory: format!("{:?}", self.seen).into(), ..Outcome::default() }
    }
}

impl Actor for Script {
    fn act(&mut self, _: &dyn Trial, time_us: u64, frame: &mut InputFrame) {
        frame.samples.push(Sample { time_us, body: Body { head: Some(Pose::default()), ..Body::default() } });
    }
}

pub struct Lab {
    pub session: Session,
    task: Arc<dyn Task>,
    _data: TempDir,
}

impl Lab {
    /// Just before the first tick of the first trial.
    pub fn new(signals: impl IntoIterator<Item = (u64, Signal)>) -> Self {
        let task: Arc<dyn Task> = Arc::new(Script { signals: signals.into_iter().collect(), ..Script::default() });
        let library = Library::new([("scenes/room.toml", "")]);
        let protocol = Protocol::load(&Source::new("asking", STUDY), library, std::slice::from_ref(&task)).unwrap();
        let data = tempfile::tempdir().unwrap();
        let session =
            PendingSession::free(Arc::new(protocol), data.path(), true, 1).unwrap().start(Equipment::default());
        let mut lab = Self { session: session.unwrap(), task, _data: data };
        lab.reach_trial();
        lab
    }

    pub fn reach_trial(&mut self) {
        let mut driver = Driver::default();
        while self.session.trial().is_none() {
            assert!(self.session.time_us() < 60_000_000, "no trial starts");
            self.session.tick(driver.frame(&self.session));
        }
    }

    pub fn script(&self) -> &Script {
        (self.session.trial().unwrap() as &dyn Any).downcast_ref().unwrap()
    }

    pub fn idle(&mut self, ticks: u64) {
        (0..ticks).for_each(|_| self.session.tick(InputFrame::default()));
    }

    pub fn command(&mut self, command: Command) {
        self.session.tick(InputFrame { commands: vec![command], ..InputFrame::default() });
    }

    /// Ticks as a headless run does, until `done`. Gives the sounds that were to be played.
    pub fn run(&mut self, dispatcher: &mut Dispatcher, done: impl Fn(&Script) -> bool) -> Vec<(String, Clip)> {
        let (began, mut sounds) = (Instant::now(), Vec::new());
        while !done(self.script()) {
            assert!(began.elapsed() < 10 * PATIENCE && self.script().ticks < 60_000, "{:?}", self.script().seen);
            sounds.extend(dispatcher.tick(&mut self.session, InputFrame::default()));
            dispatcher.keep_pace();
        }
        sounds
    }

    pub fn end_trial(&mut self) {
        let mut frame = InputFrame::default();
        frame.click(self.session.time_us(), Button::Switch(0));
        self.session.tick(frame);
    }

    pub fn path(&self) -> PathBuf {
        self.session.progress().recording.into()
    }

    /// Closes the recording, verifies it with no dispatcher, and reads it.
    pub fn close(&mut self) -> Vec<(u64, Record)> {
        self.session.finish().unwrap();
        let verified = sightline_session::verify(&self.path(), std::slice::from_ref(&self.task)).unwrap();
        assert_eq!(verified.difference, None);
        Reader::open(&self.path()).unwrap().collect()
    }
}

pub fn ask(tick: u64, id: u64, request: Request) -> (u64, Signal) {
    (tick, Signal::Ask(id, Box::new(request)))
}

pub fn has_finished_speaking(script: &Script) -> bool {
    script.seen.spoken.contains(&Spoken::Finished)
}

pub fn events(records: &[(u64, Record)], kind: &str) -> Vec<Value> {
    let events = records.iter().filter_map(|(_, it)| if let Record::Event(event) = it { Some(event) } else { None });
    events.filter(|event| event.kind == kind).map(|event| event.data.clone()).collect()
}

/// Each with its tick. Silence is the empty text.
pub fn said(records: &[(u64, Record)]) -> Vec<(u64, String)> {
    let lines = |(tick, it): &(u64, Record)| {
        if let Record::Said(said) = it { Some((*tick, said.lines.concat())) } else { None }
    };
    records.iter().filter_map(lines).collect()
}
