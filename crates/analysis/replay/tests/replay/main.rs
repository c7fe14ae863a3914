//! Recordings that are made up for the purpose, so that what they should show is known.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod gaze;
mod seeking;
mod telling;

use std::path::PathBuf;

use serde_json::{Value, json};
use sightline_files::{Library, Shelf, Source, Spanned};
use sightline_recording::{Event, Header, Pause, Record, Recorder, SourceFile, TrialStart, quantise};
use sightline_replay::Replay;
use sightline_tick::{Body, InputFrame, Sample};
use tempfile::TempDir;

/// A wall at z = -2, and a cube of 20 cm to put in front of it.
const SCENE: &str = "format = 'scene/1'
    room = { inside = { min = [-2, 0, -2], max = [2, 3, 2] }, start.at = [0, 0, 0] }
    props.wall.parts = [{ span = [[-2, 0, -2.1], [2, 3, -2]], material = 'glove' }]
    models.cube.parts = [{ span = [[-0.1, -0.1, -0.1], [0.1, 0.1, 0.1]], material = 'glove' }]";

struct Tape(TempDir);

impl Tape {
    fn new(record: impl FnOnce(&Recorder)) -> Self {
        let (tape, study) = (Self(tempfile::tempdir().unwrap()), Source::new("study", ""));
        let library = Library::new([("scenes/room.toml", SCENE)]);
        library.follow(Shelf::Scenes, &Spanned::new(0..0, "room".into()), &study).unwrap();
        let recorder = Recorder::create(&tape.path(), Header::default(), SourceFile::all(&study, &library)).unwrap();
        record(&recorder);
        recorder.finish().unwrap();
        tape
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("001.mcap")
    }

    fn open(&self) -> Replay {
        Replay::open(&self.path()).unwrap()
    }
}

fn frame(bodies: impl IntoIterator<Item = Body>) -> InputFrame {
    let samples = bodies.into_iter().map(|body| Sample { time_us: 0, body }).collect();
    let mut frame = InputFrame { samples, ..InputFrame::default() };
    quantise(&mut frame);
    frame
}

fn start(trial: u32) -> Record {
    Record::TrialStart(TrialStart { trial, attempt: 1, block: "meal".into(), ..TrialStart::default() })
}

fn end(trial: u32) -> Record {
    let end = json!({ "trial": trial, "status": "completed", "interrupted": false, "ticks": 90, "paused_ticks": 0,
        "gaze_source": "", "measures": {}, "memory": null });
    Record::TrialEnd(serde_json::from_value(end).unwrap())
}

fn pause(on: bool) -> Record {
    Record::Pause(Pause { reason: on.then(|| "tea".into()) })
}

fn event(kind: &str, data: Value) -> Record {
    Record::Event(Event { kind: kind.into(), data })
}
