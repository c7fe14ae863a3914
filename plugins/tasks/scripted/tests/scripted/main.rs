//! Real scripts in a real Python process, driven by frames that the tests make.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod checking;
mod faults;
mod fitts;
mod handling;
mod waiting;

use std::{collections::BTreeMap, fs, sync::Arc};

use bevy_math::Vec3;
use serde_json::Value;
use sightline_dispatch::Dispatcher;
use sightline_files::{Library, Problems, Source};
use sightline_llm::{Settings, Voicing};
use sightline_scripted::Scripted;
use sightline_session::{Driver, Equipment, Participant, PendingSession, Protocol, Session};
use sightline_tick::{Body, Button, Command, Gaze, GazeSource, InputFrame, Pose, Ray, Sample, Signal};
use tempfile::TempDir;

const EYES: Vec3 = Vec3::new(0.0, 1.6, 0.0);
const IMPORTS: &str = "from sightline import *\n";

/// A folder with `mine.py`, and a study of two trials that runs it.
fn folder(script: &str, block: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let study = "format = 'study/1'\ntitle = 'Mine'\ntask = 'mine.py'\nscene = 'empty-room'\n\
                 [[blocks]]\nname = 'main'\nrepeats = 2\nauto_start_s = 0\n";
    fs::write(folder.path().join("study.toml"), [study, block].concat()).unwrap();
    fs::write(folder.path().join("mine.py"), script).unwrap();
    folder
}

fn load(folder: &TempDir) -> Result<Protocol, Problems> {
    let library = Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../../..")).unwrap();
    Protocol::load(&Source::open(&folder.path().join("study.toml")).unwrap(), library, &[Arc::new(Scripted)])
}

/// A session in step with its script, whose participant is the test.
struct Bench {
    folder: TempDir,
    session: Session,
    dispatcher: Dispatcher,
    body: Body,
    /// How long an onset takes to reach the display, and when the last one will.
    display_ticks: u32,
    displayed_in: Option<u32>,
    events: Vec<(&'static str, Value)>,
}

impl Bench {
    /// With the lines of a function that measures `a` and `b`.
    fn new(lines: &str) -> Self {
        let lines = String::from_iter(
            lines.lines().map(|line| format!("    {}\n", line.strip_prefix("        ").unwrap_or(line))),
        );
        Self::of(folder(
            &format!("{IMPORTS}@task(Measure('a'), Measure('b'), patience_s=20)\ndef run(trial):\n{lines}"),
            "",
        ))
    }

    /// When the script's first commands have just been carried out.
    fn of(folder: TempDir) -> Self {
        let protocol = Arc::new(load(&folder).unwrap_or_else(|problems| panic!("{problems}")));
        let (needs, participant) =
            (protocol.needs(), Participant { id: "T".parse().unwrap(), simulated: true, seed: 0 });
        let sitting = PendingSession::open(protocol, &folder.path().join("data"), participant).unwrap();
        let mut session =
            sitting.start(Equipment { speech: true, is_unattended: true, ..Equipment::default() }).unwrap();
        let (mut dispatcher, mut driver) =
            (Dispatcher::new(Settings::default(), needs, Voicing::Silent), Driver::default());
        while session.trial().is_none() {
            let frame = driver.frame(&session);
            dispatcher.tick(&mut session, frame);
        }
        let body = Body { head: Some(Pose::upright(EYES, 0.0)), ..Body::default() };
        let mut bench =
            Self { folder, session, dispatcher, body, display_ticks: 0, displayed_in: None, events: Vec::new() };
        bench.look(EYES - Vec3::Y);
        bench.ticks(3);
        bench
    }

    fn tick(&mut self, mut frame: InputFrame) {
        let time_us = self.session.time_us();
        frame.samples.push(Sample { time_us, body: self.body });
        frame.displayed_us = (self.displayed_in == Some(0)).then_some(time_us);
        self.displayed_in = self.displayed_in.and_then(|left| left.checked_sub(1));
        self.dispatcher.tick(&mut self.session, frame);
        for signal in self.session.signals() {
            match signal {
                Signal::Event { kind, data } => self.events.push((kind, data.clone())),
                Signal::Onset => self.displayed_in = Some(self.display_ticks),
                _ => {}
            }
        }
    }

    fn ticks(&mut self, count: u32) {
        (0..count).for_each(|_| self.tick(InputFrame::default()));
    }

    fn order(&mut self, command: Command) {
        self.tick(InputFrame { commands: vec![command], ..InputFrame::default() });
    }

    /// With the head, which needs no steadying.
    fn look(&mut self, at: Vec3) {
        self.body.gaze = Some(Gaze { ray: Ray::through(EYES, at), source: GazeSource::Head });
    }

    fn press(&mut self, button: Button) {
        let mut frame = InputFrame::default();
        frame.click(self.session.time_us(), button);
        self.tick(frame);
    }

    /// The data of each event of a kind.
    fn events(&self, kind: &str) -> Vec<&Value> {
        self.events.iter().filter(|event| event.0 == kind).map(|event| &event.1).collect()
    }

    fn place_of(&self, name: &str) -> Option<Vec3> {
        let is_it = |thing: &&sightline_tick::Thing| sightline_scene::Naming::of(thing).name == name;
        self.session.stage().things.iter().find(is_it).map(|thing| thing.pose.position)
    }

    /// Those of the first trial, which the script is about to end.
    fn measures(&mut self) -> BTreeMap<String, f64> {
        while self.session.trial_number() == 1 {
            let outcome = self.session.trial().unwrap().outcome();
            assert!(self.session.progress().elapsed_s < 60.0, "{outcome:?} {:?}", self.events);
            assert_eq!(self.session.progress().paused, None);
            self.ticks(1);
        }
        let path = self.session.progress().recording.to_owned();
        self.session.finish().unwrap();
        let verified = sightline_session::verify(&path, &[Arc::new(Scripted)]).unwrap();
        assert_eq!(verified.difference, None);
        let mut records = sightline_recording::Reader::open(&path).unwrap();
        records
            .find_map(
                |(_, it)| if let sightline_recording::Record::TrialEnd(end) = it { Some(end.measures) } else { None },
            )
            .unwrap()
    }
}

#[test]
fn the_golden_recordings_run_as_they_did() {
    sightline_golden::assert_unchanged(env!("CARGO_MANIFEST_DIR"), &[Arc::new(Scripted)]);
}
