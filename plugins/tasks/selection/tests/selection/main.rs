//! The task through its public face: settings in, input frames in, stage and measures out.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod geometry;
mod golden;
mod identification;
mod participants;
mod procedure;

use std::{path::Path, sync::Arc};

use bevy_math::{Quat, Vec3};
use serde_json::{Value, json};
use sightline_files::{Library, Problems, Shelf, Source, Spanned};
use sightline_selection::Selection;
use sightline_tick::*;

const EYE: Vec3 = Vec3::new(0.0, 1.7, 0.0);

fn library() -> Library {
    Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../../..")).unwrap()
}

fn plan(task: &dyn Task, settings: &Value, folder: &Path) -> Result<Arc<dyn Plan>, Problems> {
    let values =
        settings.as_object().unwrap().iter().map(|(key, value)| (key.clone(), Spanned::new(0..0, value.clone())));
    let (library, source) = (library(), Source::in_folder("study.toml", "", folder));
    let scene = library.open(Shelf::Scenes, "tv-room").unwrap();
    task.plan(&Settings { source, span: 0..0, values: values.collect() }, &scene, &library)
}

fn start(settings: Value, seed: u64, memory: Value) -> Result<Box<dyn Trial>, Problems> {
    Ok(plan(&Selection, &settings, "".as_ref())?.start(&Setup { seed, memory, speech: false }).unwrap())
}

fn looking(from: Vec3, at: Vec3) -> Pose {
    let way = (at - from).normalize();
    let (yaw, pitch) = (f64::from(-way.x).atan2((-way.z).into()), f64::from(way.y).asin());
    Pose::new(from, Quat::from_rotation_y(yaw as f32) * Quat::from_rotation_x(pitch as f32))
}

fn eyes_on(at: Vec3) -> Option<Gaze> {
    Some(Gaze { ray: Ray::through(EYE, at), source: GazeSource::Eye })
}

/// A trial, and a participant whom the test moves.
struct Bench {
    trial: Box<dyn Trial>,
    body: Body,
    ticks: u64,
    signals: Vec<Signal>,
}

impl Bench {
    fn new(mode: &str, column: u8, row: u8) -> Self {
        Self::with(json!({ "mode": mode, "column": column, "row": row }), 1)
    }

    fn with(settings: Value, seed: u64) -> Self {
        let body = Body { head: Some(Pose::upright(EYE, 0.0)), gaze: eyes_on(EYE + Vec3::NEG_Z), ..Body::default() };
        Self { trial: start(settings, seed, Value::Null).unwrap(), body, ticks: 0, signals: Vec::new() }
    }

    fn time_us(&self) -> u64 {
        self.ticks * 1_000_000 / TICK_HZ
    }

    fn tick(&mut self, mut frame: InputFrame) {
        if frame.samples.is_empty() {
            frame.samples.push(Sample { time_us: self.time_us(), body: self.body });
        }
        self.body = frame.samples.last().unwrap().body;
        self.signals.clear();
        self.trial.tick(&frame, &self.body, &mut self.signals);
        self.ticks += 1;
    }

    fn wait(&mut self, ticks: u64) {
        (0..ticks).for_each(|_| self.tick(InputFrame::default()));
    }

    fn press(&mut self) {
        let mut frame = InputFrame::default();
        frame.click(self.time_us(), Button::Select);
        self.tick(frame);
    }

    fn until_onset(&mut self) {
        while !self.signals.contains(&Signal::Onset) {
            assert!(self.ticks < 2000, "no target came");
            self.wait(1);
        }
    }

    /// Starts the trial, and displays its target at once.
    fn reach_target(mut self) -> Self {
        self.press();
        self.until_onset();
        self.tick(InputFrame { displayed_us: Some(self.time_us()), ..InputFrame::default() });
        self
    }

    fn stage(&self) -> Stage {
        let mut stage = Stage::default();
        self.trial.stage(&mut stage);
        stage
    }

    fn thing(&self, model: &str) -> Option<Thing> {
        self.stage().things.into_iter().find(|thing| &*thing.model == model)
    }

    fn cross(&self) -> Vec3 {
        self.thing("cross").unwrap().pose.position
    }

    fn prompt(&self) -> Option<String> {
        let WidgetKind::Text { text, .. } = self.stage().panels.first()?.widgets[0].kind.clone() else { return None };
        Some(text)
    }

    fn measure(&self, name: &str) -> Option<f64> {
        self.trial.outcome().measures.get(name).copied()
    }

    #[track_caller]
    fn expect(&self, name: &str, wanted: f64, within: f64) {
        let found = self.measure(name).unwrap();
        assert!((found - wanted).abs() <= within, "{name} is {found}, not {wanted}");
    }
}
