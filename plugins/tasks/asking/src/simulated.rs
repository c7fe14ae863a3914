//! A simulated participant who turns to places at random, and asks from a short list. Its numbers are made up.

use bevy_math::{Vec2, Vec3};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use sightline_tick::{
    Actor, Body, Button, Edge, Gaze, GazeSource, Heard, InputFrame, Pose, Ray, Sample, Sentence, Trial,
};
use sightline_trial::read;
use sightline_trial_gaze::widgets::place_of;

use crate::{
    alone::{DONE, Surroundings},
    asker::{Phase, Question, Turn},
};

const QUESTIONS: [&str; 5] =
    ["What is this?", "What colour is that?", "What is this used for?", "What is it made of?", "Describe this for me."];
/// From choosing where to look to the press; the length of a question; and its transcription.
const LOOK_US: u64 = 1_500_000;
const SPEAK_US: u64 = 1_600_000;
const TRANSCRIBE_US: u64 = 500_000;

pub(crate) struct Enquirer {
    luck: ChaCha8Rng,
    eye_m: f32,
    /// More questions than they must ask.
    curiosity: u32,
    /// Where they mean to look, and since when.
    goal: Option<(Vec3, u64)>,
    facing: Option<Vec3>,
}

impl Enquirer {
    pub fn new(seed: u64, trial_seed: u64) -> Self {
        let (eye_m, mut luck) =
            (ChaCha8Rng::seed_from_u64(seed).random_range(1.45..1.8), ChaCha8Rng::seed_from_u64(trial_seed));
        Self { eye_m, curiosity: luck.random_range(1..=2), luck, goal: None, facing: None }
    }

    /// Speaks or types, as the turn in progress calls for.
    fn ask(&mut self, (turn, question): (&Turn, &Question), time_us: u64, frame: &mut InputFrame) {
        let (start_us, text) = (turn.times.pressed_us, QUESTIONS.choose(&mut self.luck).copied().unwrap_or_default());
        match (turn.phase, turn.times.released_us) {
            (Phase::Held, _) if !question.is_hearing => frame.heard.push(Heard::Settled(turn.number)),
            (Phase::Held, _) if time_us >= start_us + SPEAK_US => {
                frame.edges.push(Edge { time_us, button: Button::Ask, pressed: false });
            }
            (Phase::Typing, _) if time_us >= start_us + SPEAK_US => {
                text.chars().chain(['\n']).for_each(|key| frame.click(time_us, Button::Key(key)));
                frame.edges.push(Edge { time_us, button: Button::Ask, pressed: false });
            }
            (Phase::Transcribing, Some(end_us)) if time_us >= end_us + TRANSCRIBE_US => {
                let sentence = Sentence { text: text.into(), start_us, end_us, keywords: Vec::new() };
                frame.heard.extend([Heard::Sentence(sentence), Heard::Settled(turn.number + 1)]);
            }
            _ => {}
        }
    }

    fn look_and_ask(&mut self, now: &Surroundings, time_us: u64, frame: &mut InputFrame) {
        let start = now.setting.room.start;
        let eye = start.point(Vec3::Y * self.eye_m);
        let has_enough = now.tally.presses() >= now.setting.least_questions + self.curiosity && now.may_end();
        if let Some(turn) = now.turns.single().ok().filter(|(turn, _)| !turn.is_over()) {
            self.goal = None;
            self.ask(turn, time_us, frame);
        } else if self.goal.is_none() && time_us > 0 {
            let somewhere = Vec2::new(self.luck.random_range(-22.0..22.0), self.luck.random_range(-20.0..8.0));
            let done = now.bar().and_then(|bar| place_of(&bar, DONE)).filter(|_| has_enough);
            let direction = done.map(|done| Ray::through(eye, done).direction);
            self.goal = Some((direction.unwrap_or(start.rotation * sightline_gaze::direction(somewhere)), time_us));
        }
        let facing = self.facing.get_or_insert(start.forward());
        let looking = self.goal.map_or(*facing, |(direction, _)| direction);
        *facing = facing.lerp(looking, 0.05).normalize_or(looking);
        let gaze = Gaze { ray: Ray { origin: eye, direction: looking }, source: GazeSource::Simulated };
        let body = Body { head: Some(Pose::facing(eye, *facing)), gaze: Some(gaze), ..Body::default() };
        frame.samples.push(Sample { time_us, body });
        match self.goal.take_if(|(_, since_us)| time_us >= *since_us + LOOK_US) {
            Some(_) if has_enough => frame.click(time_us, Button::Select),
            Some(_) => frame.edges.push(Edge { time_us, button: Button::Ask, pressed: true }),
            None => {}
        }
    }
}

impl Actor for Enquirer {
    fn act(&mut self, trial: &dyn Trial, time_us: u64, frame: &mut InputFrame) {
        read::<Surroundings, _>(trial, |now| self.look_and_ask(&now, time_us, frame));
    }
}
