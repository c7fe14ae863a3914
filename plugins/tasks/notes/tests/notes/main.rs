//! The task through its public face: settings in, input frames in, stage, events and measures out.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod files;
mod gaze;
mod golden;
mod offers;
mod phone;
mod real;
mod reviewing;
mod streaming;

use std::{collections::BTreeMap, sync::Arc};

use bevy_math::Vec3;
use serde_json::{Value, json};
use sightline_files::{Library, Problems, Shelf, Source, Spanned};
use sightline_notes::Notes;
use sightline_tick::*;

const EYE: Vec3 = Vec3::new(0.0, 1.6, 0.0);

fn library() -> Library {
    Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../../..")).unwrap()
}

fn plan(settings: &Value, folder: &std::path::Path) -> Result<Arc<dyn Plan>, Problems> {
    let values =
        settings.as_object().unwrap().iter().map(|(key, value)| (key.clone(), Spanned::new(0..0, value.clone())));
    let (library, source) = (library(), Source::in_folder("study.toml", "", folder));
    let scene = library.open(Shelf::Scenes, "lecture-room").unwrap();
    Notes.plan(&Settings { source, span: 0..0, values: values.collect() }, &scene, &library)
}

/// A trial that listens to the microphone, and a participant and a model whom the test plays.
struct Bench {
    trial: Box<dyn Trial>,
    body: Body,
    ticks: u64,
    signals: Vec<Signal>,
    /// The unanswered requests.
    open: BTreeMap<u64, Request>,
    /// The server works on one request at a time, and so reads ahead.
    is_local: bool,
    /// What it has read ahead, and the replies that say so.
    read: Vec<Request>,
    replies: Vec<Reply>,
}

impl Bench {
    fn with(mut settings: Value, memory: Value) -> Self {
        settings.as_object_mut().unwrap().entry("talk").or_insert("microphone".into());
        let trial = plan(&settings, "".as_ref()).unwrap().start(&Setup { seed: 0, memory, speech: true }).unwrap();
        let body = Body { head: Some(Pose::upright(EYE, 0.0)), ..Body::default() };
        let mut bench = Self {
            trial,
            body,
            ticks: 0,
            signals: Vec::new(),
            open: BTreeMap::new(),
            is_local: false,
            read: Vec::new(),
            replies: Vec::new(),
        };
        bench.look_away();
        bench
    }

    /// With two sentences heard, and the ring touched.
    fn new(settings: Value) -> Self {
        Self::at(settings, false)
    }

    fn at(settings: Value, is_local: bool) -> Self {
        let mut bench = Self { is_local, ..Self::with(settings, Value::Null) };
        bench.hear("The old harbour was closed to large ships last winter.", "harbour ships winter");
        bench.hear("People in the city held rallies against the closure.", "city rallies");
        bench.touch(true);
        bench
    }

    fn time_us(&self) -> u64 {
        self.ticks * 1_000_000 / TICK_HZ
    }

    fn tick(&mut self, mut frame: InputFrame) {
        frame.samples.push(Sample { time_us: self.time_us(), body: self.body });
        frame.replies.append(&mut self.replies);
        let first = self.signals.len();
        self.trial.tick(&frame, &self.body, &mut self.signals);
        for signal in &self.signals[first..] {
            match signal {
                Signal::Ask(id, request) if request.max_tokens == 0 => {
                    let cost = Cost { attempts: self.is_local.into(), ..Cost::default() };
                    self.replies.push(Reply::Done(*id, Answer { result: Ok(String::new()), cost }));
                    self.read.push((**request).clone());
                }
                Signal::Ask(id, request) => drop(self.open.insert(*id, (**request).clone())),
                Signal::Cancel(id) => drop(self.open.remove(id)),
                _ => {}
            }
        }
        self.ticks += 1;
    }

    fn wait(&mut self, seconds: f32) {
        (0..(seconds * 90.0).round() as u32).for_each(|_| self.tick(InputFrame::default()));
    }

    fn hear(&mut self, text: &str, keywords: &str) {
        let keywords = keywords.split(' ').map(String::from).collect();
        let heard = vec![Heard::Sentence(Sentence { text: text.into(), keywords, ..Sentence::default() })];
        self.tick(InputFrame { heard, ..InputFrame::default() });
    }

    fn touch(&mut self, pressed: bool) {
        let edges = vec![Edge { time_us: self.time_us(), button: Button::Touch, pressed }];
        self.tick(InputFrame { edges, ..InputFrame::default() });
    }

    fn panels(&self) -> Vec<Panel> {
        let mut stage = Stage::default();
        self.trial.stage(&mut stage);
        stage.panels
    }

    /// Each button's label, id and middle, in the order drawn.
    fn buttons(&self) -> Vec<(String, u32, Vec3)> {
        let button = |panel: &Panel, widget: &Widget| match &widget.kind {
            WidgetKind::Button { id, label, .. } => Some((label.clone(), *id, panel.point(widget.rect.center()))),
            _ => None,
        };
        self.panels().iter().flat_map(|panel| panel.widgets.iter().filter_map(|widget| button(panel, widget))).collect()
    }

    fn labels(&self) -> String {
        Vec::from_iter(self.buttons().into_iter().map(|button| button.0)).join("|")
    }

    fn says(&self, words: &str) -> bool {
        let mut widgets = self.panels().into_iter().flat_map(|panel| panel.widgets);
        widgets.any(|widget| matches!(widget.kind, WidgetKind::Text { text, .. } if text.contains(words)))
    }

    /// The first button with this label, or with `>` before it the last.
    #[track_caller]
    fn button(&self, label: &str) -> (u32, Vec3) {
        let mut found = self.buttons().into_iter().filter(|button| button.0 == label.trim_start_matches('>'));
        let found = if label.starts_with('>') { found.next_back() } else { found.next() };
        found.map(|(_, id, at)| (id, at)).unwrap_or_else(|| panic!("no {label} in {}", self.labels()))
    }

    fn look_at(&mut self, at: Vec3) {
        self.body.gaze =
            Some(Gaze { ray: Ray::through(self.body.head.unwrap().position, at), source: GazeSource::Eye });
        self.wait(0.3);
    }

    fn look_away(&mut self) {
        self.look_at(EYE + Vec3::new(0.0, -3.0, -1.0));
    }

    fn press(&mut self) {
        let mut frame = InputFrame::default();
        frame.click(self.time_us(), Button::Select);
        self.tick(frame);
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.look_at(self.button(label).1);
        self.press();
        self.wait(0.6);
    }

    #[track_caller]
    fn double(&mut self, label: &str) {
        self.look_at(self.button(label).1);
        self.press();
        self.wait(0.2);
        self.press();
        self.wait(0.6);
    }

    fn asked(&self, purpose: &str) -> Vec<(u64, String)> {
        let open = self.open.iter().filter(|(_, request)| request.purpose == purpose);
        open.map(|(id, request)| (*id, request.messages.last().unwrap().text.clone())).collect()
    }

    /// Answers the oldest open request of that purpose. Null is a failure.
    #[track_caller]
    fn answer(&mut self, purpose: &str, answer: Value) {
        let id = self.asked(purpose)[0].0;
        self.open.remove(&id);
        let failure = Failure { fault: Fault::Unreachable, message: String::new(), text: String::new() };
        let result = if answer.is_null() { Err(failure) } else { Ok(answer.to_string()) };
        let replies = vec![Reply::Done(id, Answer { result, cost: Cost::default() })];
        self.tick(InputFrame { replies, ..InputFrame::default() });
    }

    /// Streams a piece of the answer to the oldest open request of that purpose.
    #[track_caller]
    fn write(&mut self, purpose: &str, piece: &str) {
        self.replies.push(Reply::Text(self.asked(purpose)[0].0, piece.into()));
        self.tick(InputFrame::default());
    }

    fn events(&self, wanted: &str) -> Vec<Value> {
        let data = |signal: &Signal| match signal {
            Signal::Event { kind, data } if *kind == wanted => Some(data.clone()),
            _ => None,
        };
        self.signals.iter().filter_map(data).collect()
    }

    /// The kind and the text of each time that a note was stored.
    fn noted(&self) -> Vec<String> {
        let line = |note: &Value| format!("{}: {}", note["kind"].as_str().unwrap(), note["text"].as_str().unwrap());
        self.events("noted").iter().map(line).collect()
    }

    fn measure(&self, name: &str) -> Option<f64> {
        self.trial.outcome().measures.get(name).map(|value| (value * 100.0).round() / 100.0)
    }
}

fn no_model() -> Value {
    json!({ "language_model": false })
}
