//! A trial to put inputs into, with a mouse to work it.

use std::{collections::BTreeMap, sync::Arc};

use bevy_math::Vec3;
use serde_json::{Value, json};
use sightline_files::{Library, Problems, Shelf, Source, Spanned};
use sightline_tick::{
    Body, Controls, Gaze, GazeSource, InputFrame, Plan, Pose, Puppet, Ray, Sample, Settings, Setup, Signal, Stage,
    TICK_HZ, Task, Trial,
};
use sightline_trial::world_of;
use sightline_workshop::{Assembly, Item, Support};

pub const EYES: Vec3 = Vec3::new(0.0, 1.62, 0.1);

pub fn library() -> Library {
    Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../../..")).unwrap()
}

/// The stool under static guidance, unless `settings` say otherwise.
pub fn plan(settings: Value) -> Result<Arc<dyn Plan>, Problems> {
    let usual = json!({ "piece": "stool", "guidance": "static", "time_limit_s": 1200 });
    let values = usual.as_object().unwrap().iter().chain(settings.as_object().unwrap());
    let values = values.map(|(key, value)| (key.clone(), Spanned::new(0..0, value.clone()))).collect();
    let (settings, library) = (Settings { source: Source::new("test", ""), span: 0..0, values }, library());
    Assembly.plan(&settings, &library.open(Shelf::Scenes, "workshop").unwrap(), &library)
}

pub fn start(settings: Value) -> Box<dyn Trial> {
    let plan = plan(settings).unwrap_or_else(|problems| panic!("{problems}"));
    plan.start(&Setup { speech: true, ..Setup::default() }).unwrap()
}

pub struct Sitting {
    pub trial: Box<dyn Trial>,
    pub tick: u64,
    pub signals: Vec<Signal>,
    puppet: Box<dyn Puppet>,
}

impl Sitting {
    pub fn new(settings: Value) -> Self {
        Self::of(start(settings))
    }

    pub fn of(trial: Box<dyn Trial>) -> Self {
        Self { trial, tick: 0, signals: Vec::new(), puppet: Assembly.puppet() }
    }

    pub fn time_us(&self) -> u64 {
        self.tick * 1_000_000 / TICK_HZ
    }

    pub fn step(&mut self, frame: &InputFrame) {
        self.trial.tick(frame, &frame.samples.last().unwrap().body, &mut self.signals);
        self.tick += 1;
    }

    pub fn frame(&self, body: Body) -> InputFrame {
        InputFrame { samples: vec![Sample { time_us: self.time_us(), body }], ..InputFrame::default() }
    }

    /// Lets a simulated assembler go on to the end, which must be a finished piece.
    pub fn finish(&mut self, seed: u64) -> BTreeMap<String, f64> {
        let mut actor = Assembly.actor(seed, seed + 1000);
        while !self.trial.is_finished() {
            let mut frame = InputFrame::default();
            actor.act(&*self.trial, self.time_us(), &mut frame);
            self.step(&frame);
        }
        let cues = self.cues();
        assert!(self.trial.outcome().completed, "{seed} is stuck: {:?}", &cues[cues.len().saturating_sub(8)..]);
        self.trial.outcome().measures
    }

    pub fn events(&self, wanted: &str) -> impl Iterator<Item = &Value> {
        self.signals.iter().filter_map(move |signal| match signal {
            Signal::Event { kind, data } if *kind == wanted => Some(data),
            _ => None,
        })
    }

    /// The steps that were cued, without their task's name.
    pub fn cues(&self) -> Vec<String> {
        let new = self.events("decision").filter(|it| it["is_new"] == true);
        new.map(|it| it["step"].as_str().unwrap().replace("stool.", "")).collect()
    }

    pub fn cue(&self) -> String {
        self.cues().pop().unwrap()
    }

    pub fn mistakes(&self) -> Vec<&str> {
        self.events("mistake").map(|it| it["kind"].as_str().unwrap()).collect()
    }

    pub fn stage(&self) -> Stage {
        let mut stage = Stage::default();
        self.trial.stage(&mut stage);
        stage
    }

    /// Those of a kind, by id.
    pub fn items(&self, name: &str) -> Vec<Item> {
        let world = world_of(&*self.trial).unwrap();
        let mut all =
            Vec::from_iter(world.try_query::<&Item>().unwrap().iter(world).filter(|it| &*it.name == name).cloned());
        all.sort_by_key(|item| item.id);
        all
    }

    /// Points the mouse, works the controls once, and waits.
    pub fn press(&mut self, at: Vec3, mut controls: Controls, seconds: f32) {
        for _ in 0..(seconds * TICK_HZ as f32) as u32 {
            let gaze = Some(Gaze { ray: Ray::through(EYES, at), source: GazeSource::Mouse });
            let mut body = Body { head: Some(Pose::facing(EYES, Vec3::new(0.0, -0.6, -1.0))), gaze, ..Body::default() };
            body.hands = self.puppet.hands(&*self.trial, &body, std::mem::take(&mut controls));
            self.step(&self.frame(body));
        }
    }

    pub fn wait(&mut self, seconds: f32) {
        self.press(Vec3::Y * 3.0, Controls::default(), seconds);
    }

    pub fn click(&mut self, at: Vec3) {
        self.press(at, Controls { click: true, ..Controls::default() }, 2.0);
    }

    pub fn press_f(&mut self, at: Vec3) {
        self.press(at, Controls { use_pressed: true, ..Controls::default() }, 4.5);
    }

    /// The first of a kind that lies about, and gives where it lay.
    pub fn take(&mut self, name: &str) -> Vec3 {
        let item = self.items(name).into_iter().find(|item| item.support == Support::Lying).unwrap();
        self.click(item.pose.position);
        assert!(
            self.items(name).iter().any(|it| it.id == item.id && it.support == Support::Held),
            "{name} was not taken"
        );
        item.pose.position.with_y(0.92)
    }

    /// Takes a part and fits it at a joint, the right way up or not.
    pub fn fit(&mut self, name: &str, joint: Vec3, is_upright: bool) {
        self.take(name);
        let held = self.items(name).into_iter().find(|item| item.support == Support::Held).unwrap();
        if !name.ends_with("screw") && ((held.pose.rotation * Vec3::Y).y > 0.0) != is_upright {
            self.press_f(joint);
        }
        self.click(joint);
    }

    /// Takes a tool, uses it at each point, and puts it back.
    pub fn work(&mut self, tool: &str, points: &[Vec3]) {
        let home = self.take(tool);
        points.iter().for_each(|&point| self.press_f(point));
        self.click(home);
    }
}
