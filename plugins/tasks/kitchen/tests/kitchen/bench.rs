//! A trial to put inputs into.

use std::{collections::BTreeMap, sync::Arc};

use serde_json::{Value, json};
use sightline_files::{Library, Problems, Shelf, Source, Spanned};
use sightline_kitchen::Cooking;
use sightline_tick::{
    Actor, Body, InputFrame, Plan, Sample, Settings, Setup, Side, Signal, Stage, TICK_HZ, Task, Trial,
};

pub fn library() -> Library {
    Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../../..")).unwrap()
}

pub fn try_plan(source: Source, settings: Value) -> Result<Arc<dyn Plan>, Problems> {
    plan_in(None, source, settings)
}

/// In the built-in kitchen if there is no `scene`.
pub fn plan_in(scene: Option<Source>, source: Source, settings: Value) -> Result<Arc<dyn Plan>, Problems> {
    let values =
        settings.as_object().unwrap().iter().map(|(key, value)| (key.clone(), Spanned::new(0..0, value.clone())));
    let settings = Settings { source, span: 0..0, values: values.collect() };
    let library = library();
    Cooking.plan(&settings, &scene.unwrap_or_else(|| library.open(Shelf::Scenes, "kitchen").unwrap()), &library)
}

pub fn plan(menu: &str, guidance: &str) -> Arc<dyn Plan> {
    let settings = json!({ "menu": menu.split(' ').collect::<Vec<_>>(), "guidance": guidance, "time_limit_s": 2400 });
    try_plan(Source::new("test", ""), settings).unwrap_or_else(|problems| panic!("{problems}"))
}

pub struct Bench {
    pub trial: Box<dyn Trial>,
    pub body: Body,
    pub tick: u64,
    /// Each with its second.
    pub events: Vec<(f64, &'static str, Value)>,
    pub said: Vec<String>,
    pub haptics: Vec<(f64, Side)>,
}

impl Bench {
    pub fn new(plan: &dyn Plan, memory: Value, speech: bool) -> Self {
        let trial = plan.start(&Setup { seed: 0, memory, speech }).unwrap();
        Self { trial, body: Body::default(), tick: 0, events: Vec::new(), said: Vec::new(), haptics: Vec::new() }
    }

    pub fn of(menu: &str, guidance: &str) -> Self {
        Self::new(&*plan(menu, guidance), Value::Null, true)
    }

    pub fn time_us(&self) -> u64 {
        self.tick * 1_000_000 / TICK_HZ
    }

    pub fn step(&mut self, frame: &InputFrame) {
        self.body = frame.samples.last().map_or(self.body, |sample| sample.body);
        let mut signals = Vec::new();
        self.trial.tick(frame, &self.body, &mut signals);
        for signal in signals {
            match signal {
                Signal::Event { kind, data } => self.events.push((sightline_tick::seconds(self.tick), kind, data)),
                Signal::Say(lines) => self.said.extend(lines),
                Signal::Haptic(side) => self.haptics.push((sightline_tick::seconds(self.tick), side)),
                _ => {}
            }
        }
        self.tick += 1;
    }

    pub fn step_as(&mut self, body: Body) {
        self.step(&InputFrame { samples: vec![Sample { time_us: self.time_us(), body }], ..InputFrame::default() });
    }

    pub fn step_by(&mut self, actor: &mut dyn Actor) {
        let mut frame = InputFrame::default();
        actor.act(&*self.trial, self.time_us(), &mut frame);
        self.step(&frame);
    }

    /// Lets a simulated cook go on to the end, which must be a finished meal.
    pub fn finish(&mut self, cook: u64) -> BTreeMap<String, f64> {
        self.finish_with(cook, &mut *Cooking.actor(cook, cook + 1000))
    }

    pub fn finish_with(&mut self, cook: u64, actor: &mut dyn Actor) -> BTreeMap<String, f64> {
        while !self.trial.is_finished() {
            self.step_by(actor);
        }
        let outcome = self.trial.outcome();
        assert!(
            outcome.completed,
            "cook {cook} is stuck at {}:\n{}",
            self.texts("decision", "step").last().unwrap(),
            self.story(6)
        );
        outcome.measures
    }

    pub fn stage(&self) -> Stage {
        let mut stage = Stage::default();
        self.trial.stage(&mut stage);
        stage
    }

    pub fn all(&self, kind: &str) -> impl Iterator<Item = &Value> {
        self.events.iter().filter(move |event| event.1 == kind).map(|event| &event.2)
    }

    pub fn texts(&self, kind: &str, key: &str) -> Vec<&str> {
        self.all(kind).map(|data| data[key].as_str().unwrap()).collect()
    }

    /// The last events, for a failure's message.
    pub fn story(&self, count: usize) -> String {
        let told = self.events.iter().filter(|(_, kind, data)| *kind != "decision" || data["is_new"] == true);
        let lines: Vec<String> = told
            .map(|(second, kind, data)| match *kind {
                "decision" => format!("{second:.1} CUE {} {} {}", data["step"], data["modalities"], data["reason"]),
                _ => format!("{second:.1}   {kind} {data}"),
            })
            .collect();
        lines[lines.len().saturating_sub(count)..].join("\n")
    }
}
