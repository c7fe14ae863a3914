//! The eyes and the head of a simulated participant who looks from one place to another.

use bevy_math::{Quat, Vec3};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sightline_tick::{Body, Gaze, GazeSource, Pose, Ray, TICK_S};

use crate::{FlawedTracker, Flaws, angle_deg};

const TRACKER: Flaws = Flaws { offset_deg: 0.5, jitter_deg: 0.08, delay_ms: 0.0, dropouts_percent: 1.0 };
const SACCADE_DEG_S: f32 = 450.0;
/// The head follows what is further than this from straight ahead, with that time constant.
const COMFORT_DEG: f32 = 15.0;
const HEAD_S: f32 = 0.15;

/// As an eye tracker would report them.
pub struct SimulatedEyes {
    height_m: f32,
    tracker: FlawedTracker,
    /// Where the eyes and the head point.
    directions: Option<[Vec3; 2]>,
    /// The head points at what is looked at, and does not leave the last degrees to the eyes.
    pub points_with_head: bool,
}

impl SimulatedEyes {
    /// `seed` decides who they are, and `trial_seed` their tracker's errors.
    pub fn new(seed: u64, trial_seed: u64) -> Self {
        let height_m = ChaCha8Rng::seed_from_u64(seed).random_range(1.52..1.72);
        Self { height_m, tracker: FlawedTracker::new(TRACKER, trial_seed), directions: None, points_with_head: false }
    }

    /// Of the eyes, for someone who stands there.
    pub fn position(&self, feet: Pose) -> Vec3 {
        feet.position + Vec3::Y * self.height_m
    }

    /// Moves on by a tick, towards a place or else straight ahead. Gives the head and the gaze.
    pub fn step(&mut self, feet: Pose, towards: Option<Vec3>, time_us: u64) -> Body {
        let origin = self.position(feet);
        let wanted = towards.map_or(feet.forward(), |place| Ray::through(origin, place).direction);
        let [eyes, head] = self.directions.get_or_insert([feet.forward(); 2]);
        let slack_deg = if self.points_with_head { 0.0 } else { COMFORT_DEG };
        *eyes = turned(*eyes, wanted, SACCADE_DEG_S * TICK_S);
        *head = turned(*head, wanted, (angle_deg(*head, wanted) - slack_deg).max(0.0) * TICK_S / HEAD_S);
        let head = Pose::facing(origin, *head);
        let measured = self.tracker.measure(time_us, head, Some(Ray { origin, direction: *eyes }));
        let gaze = measured.map(|(ray, _)| Gaze { ray, source: GazeSource::Simulated });
        Body { head: Some(head), gaze, ..Body::default() }
    }
}

fn turned(from: Vec3, to: Vec3, by_deg: f32) -> Vec3 {
    if angle_deg(from, to) <= by_deg {
        return to;
    }
    (Quat::from_axis_angle(from.cross(to).normalize_or(Vec3::Y), by_deg.to_radians()) * from).normalize()
}
