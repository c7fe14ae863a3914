//! Who a simulated cook is. None of this is known to the assistant, or drawn from its model.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use sightline_guidance::Step;

use crate::{
    chore::Chore,
    trial::{HIGHLIGHT, HUD, SPEECH},
};

#[derive(Debug, Clone)]
pub struct Person {
    pub eye_height: f32,
    /// Metres a second.
    pub walking_speed: f32,
    /// By skill: how many times longer than the desktop's brisk hands theirs take.
    pub slowness: [f32; Chore::SKILLS],
    reaction_s: f32,
    reading_words_a_second: f32,
    /// How much of a spoken sentence they hear out before they act, over its length.
    listening: f32,
    /// To find one thing with no highlight, and to work out a step with no words.
    search_s: f32,
    puzzle_s: f32,
    /// What each modality beyond the first costs in divided attention.
    clutter_s: f32,
    /// How much one attempt differs from another, as the spread of a log.
    pub unevenness: f32,
    /// By skill and modality: above 1 they turn it on, and below -1 off.
    pub tastes: [[f32; 3]; Chore::SKILLS],
    /// The chance, at a step, of acting on a taste, of a slip of the hand or eye, and of a daydream.
    pub fussiness: f32,
    pub slips: f32,
    pub daydreams: f32,
    pub is_left_handed: bool,
}

/// The median of [`Person::slowness`].
pub const USUAL_SLOWNESS: f32 = 2.2;

/// The voice's pace.
const SPOKEN_WORDS_A_SECOND: f32 = 2.7;

pub fn normal(random: &mut ChaCha8Rng) -> f32 {
    random.sample::<f32, _>(StandardNormal).clamp(-3.0, 3.0)
}

/// Log-normal about a median.
pub fn around(random: &mut ChaCha8Rng, median: f32, spread: f32) -> f32 {
    median * bevy_math::ops::exp(spread * normal(random))
}

impl Person {
    pub fn draw(seed: u64) -> Self {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let hands = around(random, USUAL_SLOWNESS, 0.25);
        let likings: [f32; 3] = std::array::from_fn(|_| 0.3 + 0.8 * normal(random));
        Self {
            eye_height: 1.6 + 0.08 * normal(random),
            walking_speed: around(random, 0.75, 0.2),
            slowness: std::array::from_fn(|_| around(random, hands, 0.25)),
            reaction_s: around(random, 0.7, 0.3),
            reading_words_a_second: around(random, 3.5, 0.35),
            listening: around(random, 0.9, 0.25),
            search_s: around(random, 1.2, 0.5),
            puzzle_s: around(random, 2.5, 0.5),
            clutter_s: around(random, 0.3, 0.8),
            unevenness: around(random, 0.2, 0.3),
            tastes: std::array::from_fn(|_| likings.map(|liking| liking + 0.5 * normal(random))),
            fussiness: random.random_range(0.1..0.7),
            slips: around(random, 0.03, 0.6),
            daydreams: around(random, 0.008, 0.7),
            is_left_handed: random.random_bool(0.1),
        }
    }

    /// How long it takes to take in a cue, with the step whose sentence it has if it has one.
    pub fn uptake_s(&self, on: [bool; 3], told: Option<&Step>) -> f32 {
        let words = told.map_or(0, |step| step.text.split_whitespace().count());
        let things = told.map_or(0, |step| 1 + usize::from(step.to.is_some() || step.with.is_some()));
        let reading_s = on[HUD].then(|| words as f32 / self.reading_words_a_second);
        let listening_s = on[SPEECH].then(|| self.listening * words as f32 / SPOKEN_WORDS_A_SECOND);
        let understanding_s = reading_s.into_iter().chain(listening_s).reduce(f32::min).unwrap_or(self.puzzle_s);
        let search_s = if on[HIGHLIGHT] { 0.0 } else { self.search_s * things as f32 };
        let extra = on.iter().filter(|&&on| on).count().saturating_sub(1);
        self.reaction_s + understanding_s + search_s + self.clutter_s * extra as f32
    }
}
