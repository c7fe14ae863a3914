//! A filter that steadies fixations and does not delay saccades.

use std::collections::VecDeque;

use bevy_math::{Vec3, ops};
use sightline_tick::Ray;

use crate::angle_deg;

/// A fixation's samples are averaged, and forgotten at this pace.
const MEMORY_S: f32 = 0.15;
/// A sample starts a new fixation if it is this many times the noise from the old one, within the bounds below.
const JUMP_NOISES: f32 = 4.5;
const JUMP_DEG: [f32; 2] = [0.3, 4.0];
const NOISE_SAMPLES: usize = 128;
/// The lower quartile of the second differences of white noise, in its standard deviations along one axis. Noise is in
/// every sample, whereas the jerks of a moving mouse are in only some.
const BEND_PER_NOISE: f32 = 1.858;

/// Averages the samples of one fixation, and follows the very sample that leaves it. What counts as leaving is learned
/// from the tracker's noise.
#[derive(Debug, Clone, Default)]
pub struct Steady {
    fixation: Option<Fixation>,
    /// The one before, until the next sample shows whether the jump from it was only a spike.
    left: Option<Fixation>,
    last_us: u64,
    /// The latest two directions, and how sharply the path has bent lately. Smooth movement does not bend it.
    latest: [Option<Vec3>; 2],
    bends_deg: VecDeque<f32>,
    noise_deg: f32,
}

#[derive(Debug, Clone, Copy)]
struct Fixation {
    direction: Vec3,
    weight: f32,
    since_us: u64,
}

impl Steady {
    /// Takes in a ray with the time at which it was measured, and gives the steadied one.
    pub fn push(&mut self, time_us: u64, ray: Ray) -> Ray {
        if let Some(fixation) =
            self.fixation.filter(|_| time_us == self.last_us && self.latest[1] == Some(ray.direction))
        {
            return Ray { direction: fixation.direction, ..ray };
        }
        let passed_s = time_us.saturating_sub(std::mem::replace(&mut self.last_us, time_us)) as f32 / 1e6;
        let jump_deg = (JUMP_NOISES * self.noise_deg).clamp(JUMP_DEG[0], JUMP_DEG[1]);
        self.learn_noise(ray.direction);
        let is_near = |fixation: &Fixation| angle_deg(fixation.direction, ray.direction) <= jump_deg;
        let fixation = match self.left.take().filter(is_near).or(self.fixation.filter(is_near)) {
            Some(fixation) => {
                let weight = fixation.weight * ops::exp(-passed_s / MEMORY_S) + 1.0;
                let direction = fixation.direction.lerp(ray.direction, 1.0 / weight).normalize_or(ray.direction);
                Fixation { direction, weight, ..fixation }
            }
            None => {
                self.left = self.fixation;
                Fixation { direction: ray.direction, weight: 1.0, since_us: time_us }
            }
        };
        Ray { direction: self.fixation.insert(fixation).direction, ..ray }
    }

    /// How long the present fixation has lasted.
    pub fn fixated_s(&self) -> f32 {
        self.fixation.map_or(0.0, |fixation| self.last_us.saturating_sub(fixation.since_us) as f32 / 1e6)
    }

    /// The standard deviation of the tracker's noise along one axis.
    pub fn noise_deg(&self) -> f32 {
        self.noise_deg
    }

    fn learn_noise(&mut self, direction: Vec3) {
        if let [Some(first), Some(second)] = self.latest {
            if self.bends_deg.len() == NOISE_SAMPLES {
                self.bends_deg.pop_front();
            }
            self.bends_deg.push_back((first - 2.0 * second + direction).length().to_degrees());
            // Filled up with calm, so that a saccade among the first samples is not taken for noise.
            let mut bends_deg = Vec::from(self.bends_deg.clone());
            bends_deg.resize(bends_deg.len().max(NOISE_SAMPLES / 8), 0.0);
            let quartile = bends_deg.len() / 4;
            self.noise_deg = *bends_deg.select_nth_unstable_by(quartile, f32::total_cmp).1 / BEND_PER_NOISE;
        }
        self.latest = [self.latest[1], Some(direction)];
    }
}
