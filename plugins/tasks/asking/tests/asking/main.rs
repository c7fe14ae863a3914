//! The task through its public face: settings in, input frames in, stage, signals and measures out.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod dialogue;
mod golden;

use std::{path::Path, sync::Arc};

use bevy_math::Vec3;
use serde_json::{Value, json};
use sightline_asking::*;
use sightline_camera::{DEFAULT_FIELDS_DEG, Photo};
use sightline_files::{Library, Problems, Shelf, Source, Spanned};
use sightline_tick::*;

const EYE: Vec3 = Vec3::new(0.0, 1.6, 0.0);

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

/// A trial, and a participant and a world whom the test plays.
struct Bench {
    trial: Box<dyn Trial>,
    body: Body,
    ticks: u64,
    signals: Vec<Signal>,
}

impl Bench {
    fn new(plan: &dyn Plan, setup: &Setup) -> Self {
        let body = Body { head: Some(Pose::upright(EYE, 0.0)), ..Body::default() };
        let mut bench = Self { trial: plan.start(setup).unwrap(), body, ticks: 0, signals: Vec::new() };
        bench.look_at(EYE + Vec3::NEG_Z);
        bench
    }

    fn time_us(&self) -> u64 {
        self.ticks * 1_000_000 / TICK_HZ
    }

    fn tick(&mut self, mut frame: InputFrame) {
        frame.samples.push(Sample { time_us: self.time_us(), body: self.body });
        self.trial.tick(&frame, &self.body, &mut self.signals);
        self.ticks += 1;
    }

    fn wait(&mut self, seconds: f32) {
        (0..(seconds * 90.0).round() as u32).for_each(|_| self.tick(InputFrame::default()));
    }

    fn look_at(&mut self, place: Vec3) {
        self.body.gaze = Some(Gaze { ray: Ray::through(EYE, place), source: GazeSource::Mouse });
        self.tick(InputFrame::default());
    }

    fn edge(&mut self, button: Button, pressed: bool) {
        self.tick(InputFrame {
            edges: vec![Edge { time_us: self.time_us(), button, pressed }],
            ..InputFrame::default()
        });
    }

    fn stage(&self) -> Stage {
        let mut stage = Stage::default();
        self.trial.stage(&mut stage);
        stage
    }

    fn widgets(&self) -> Vec<Widget> {
        self.stage().panels.into_iter().flat_map(|panel| panel.widgets).collect()
    }

    fn click(&mut self, wanted: &str) {
        let is_it = |widget: &&Widget| matches!(&widget.kind, WidgetKind::Button { label, .. } if label == wanted);
        let place = |panel: &Panel| Some(panel.point(panel.widgets.iter().find(is_it)?.rect.center()));
        self.look_at(self.stage().panels.iter().find_map(place).unwrap_or_else(|| panic!("no button {wanted}")));
        self.wait(0.3);
        self.edge(Button::Select, true);
    }

    fn events(&self, wanted: &str) -> Vec<Value> {
        let data = |signal: &Signal| match signal {
            Signal::Event { kind, data } if *kind == wanted => Some(data.clone()),
            _ => None,
        };
        self.signals.iter().filter_map(data).collect()
    }

    /// The last that was ordered.
    fn shot(&self) -> (u64, Shot) {
        let shot = |signal: &Signal| {
            if let Signal::Capture(number, shot) = signal { Some((*number, (**shot).clone())) } else { None }
        };
        self.signals.iter().rev().find_map(shot).unwrap()
    }

    fn measure(&self, name: &str) -> f64 {
        self.trial.outcome().measures[name]
    }
}

fn setup(seed: u64, memory: Value) -> Setup {
    Setup { seed: seed << 32, memory, speech: true }
}
