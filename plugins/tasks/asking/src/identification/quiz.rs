//! The participant names one clean picture, from the same list as the model, and with no limit of time.

use std::sync::Arc;

use bevy_math::{Vec2, Vec3};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use sightline_gaze::{Selector, Target};
use sightline_tick::{
    Align, Body, Button, Gaze, GazeSource, InputFrame, Outcome, Panel, Plan, Pose, Ray, Sample, Setup, Signal, Sound,
    Stage, Still, TICK_HZ, Tone, Trial,
};

use super::{
    Stimuli,
    scoring::{Case, View},
    task::CORRECT,
};
use crate::widgets::{Buttons, picture, place_of, sized, text};

const ROWS: usize = 9;
const PAGE: usize = 3 * ROWS;
/// Labels' buttons have their places in the list.
const FIRST_PAGE: u32 = 1000;
const CONFIRM: u32 = 2000;
const DISTANCE_M: f32 = 1.0;
const SIZE_M: Vec2 = Vec2::new(1.48, 0.8);
const EM_M: f32 = 0.023;

pub(super) struct QuizPlan {
    pub stimuli: Arc<Stimuli>,
    /// Its place among the pictures.
    pub target: usize,
    pub spot: Pose,
}

pub(super) struct Quiz {
    stimuli: Arc<Stimuli>,
    labels: Vec<String>,
    label: String,
    still: Still,
    spot: Pose,
    eye_m: Option<f32>,
    selector: Selector,
    page: usize,
    chosen: Option<usize>,
    is_confirmed: bool,
    /// Handed on as it came.
    memory: Value,
}

impl Plan for QuizPlan {
    fn start(&self, setup: &Setup) -> Result<Box<dyn Trial>, String> {
        let Self { stimuli, target, spot } = self;
        let (label, still) = stimuli.pictures[*target].clone();
        let (labels, memory) = (stimuli.labels().into_iter().map(String::from).collect(), setup.memory.clone());
        let (eye_m, selector, page, chosen, is_confirmed) = Default::default();
        Ok(Box::new(Quiz {
            stimuli: stimuli.clone(),
            labels,
            label,
            still,
            spot: *spot,
            eye_m,
            selector,
            page,
            chosen,
            is_confirmed,
            memory,
        }))
    }
}

impl Quiz {
    fn panel(&self) -> Option<Panel> {
        let buttons = Buttons { selector: &self.selector, em: EM_M };
        let (tone, answer) =
            self.chosen.map_or((Tone::Quiet, "Choose its name"), |at| (Tone::Accent, &self.labels[at]));
        let mut widgets = vec![
            text(sized(0.03, 0.03, 0.34, 0.06), Tone::Normal, "What is this?", 1.4 * EM_M, Align::Center),
            picture(sized(0.03, 0.11, 0.34, 0.34), &self.still),
            text(sized(0.03, 0.47, 0.34, 0.09), tone, answer, 1.2 * EM_M, Align::Center),
            buttons.make(
                sized(0.08, 0.58, 0.24, 0.08),
                if self.chosen.is_some() { Tone::Good } else { Tone::Quiet },
                CONFIRM,
                "Confirm",
                false,
            ),
        ];
        for (at, label) in self.labels.iter().enumerate().skip(self.page * PAGE).take(PAGE) {
            let rect = sized(0.4 + 0.355 * (at % PAGE / ROWS) as f32, 0.03 + 0.072 * (at % ROWS) as f32, 0.34, 0.062);
            widgets.push(buttons.make(rect, Tone::Normal, at as u32, label, self.chosen == Some(at)));
        }
        let pages = Vec::from_iter(self.labels.chunks(PAGE));
        let pitch = 1.065 / pages.len().max(3) as f32;
        for (page, labels) in pages.iter().enumerate().filter(|_| pages.len() > 1) {
            // As at the top of a dictionary's page.
            let letters = if pages.len() > 3 { 2 } else { 8 };
            let start =
                |label: &String| String::from_iter(label.split(' ').next().unwrap_or_default().chars().take(letters));
            let range = format!("{} – {}", start(labels.first()?), start(labels.last()?));
            let rect = sized(0.4 + pitch * page as f32, 0.705, pitch - 0.015, 0.065);
            widgets.push(buttons.make(rect, Tone::Accent, FIRST_PAGE + page as u32, range, page == self.page));
        }
        let pose = self.spot * Pose::upright(Vec3::new(0.0, self.eye_m?, -DISTANCE_M), 0.0);
        Some(Panel { id: "quiz".into(), pose, size: SIZE_M, overlay: false, widgets })
    }

    fn is_correct(&self) -> bool {
        self.chosen.is_some_and(|at| self.labels[at] == self.label)
    }
}

impl Trial for Quiz {
    fn tick(&mut self, frame: &InputFrame, body: &Body, signals: &mut Vec<Signal>) {
        self.eye_m = self.eye_m.or(body.head.map(|head| head.position.y - self.spot.position.y));
        let Some(panel) = self.panel() else { return };
        let Some(choice) = self.selector.tick(frame, &Vec::from_iter(Target::buttons(&panel))) else { return };
        match (choice.id, self.chosen) {
            (CONFIRM, None) => return,
            (CONFIRM, Some(at)) => {
                self.is_confirmed = true;
                let data = json!({ "label": self.label, "answer": self.labels[at], "correct": self.is_correct() });
                signals.push(Signal::Event { kind: "named", data });
                signals.push(Case::new(&self.label, &self.stimuli, View::Clean { picture: self.still.id() }).event());
            }
            (page @ FIRST_PAGE.., _) => self.page = (page - FIRST_PAGE) as usize,
            (label, _) => self.chosen = Some(label as usize),
        }
        signals.push(Signal::Play(Sound::Click, panel.pose.position));
    }

    fn stage(&self, stage: &mut Stage) {
        stage.panels.extend(self.panel());
    }

    fn is_finished(&self) -> bool {
        self.is_confirmed
    }

    fn outcome(&self) -> Outcome {
        let measures =
            self.is_confirmed.then(|| (CORRECT.to_owned(), f64::from(self.is_correct()))).into_iter().collect();
        Outcome { completed: self.is_confirmed, measures, memory: self.memory.clone() }
    }
}

/// A simulated participant who knows a share of the pictures, and guesses at the rest. Its numbers are made up.
pub(super) struct Guesser {
    eye_m: f32,
    knows: bool,
    guess: usize,
    ticks: u64,
}

impl Guesser {
    pub fn new(seed: u64, trial_seed: u64) -> Self {
        let (mut person, mut luck) = (ChaCha8Rng::seed_from_u64(seed), ChaCha8Rng::seed_from_u64(trial_seed));
        let eye_m = person.random_range(1.45..1.8);
        Self {
            eye_m,
            knows: luck.random_bool(person.random_range(0.1..0.6)),
            guess: luck.random_range(0..1 << 20),
            ticks: 0,
        }
    }

    pub fn act(&mut self, quiz: &Quiz, time_us: u64, frame: &mut InputFrame) {
        let known = quiz.labels.iter().position(|label| *label == quiz.label).filter(|_| self.knows);
        let answer = known.unwrap_or(self.guess % quiz.labels.len());
        let button = match () {
            () if quiz.page != answer / PAGE => FIRST_PAGE + (answer / PAGE) as u32,
            () if quiz.chosen != Some(answer) => answer as u32,
            () => CONFIRM,
        };
        let head = quiz.spot * Pose::upright(Vec3::Y * self.eye_m, 0.0);
        let place = quiz.panel().and_then(|panel| place_of(&panel, button));
        let gaze = place.map(|place| Gaze { ray: Ray::through(head.position, place), source: GazeSource::Simulated });
        frame.samples.push(Sample { time_us, body: Body { head: Some(head), gaze, ..Body::default() } });
        self.ticks += 1;
        if self.ticks.is_multiple_of(TICK_HZ) {
            frame.click(time_us, Button::Select);
        }
    }
}
