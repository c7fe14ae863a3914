//! From each frame's landmarks to cues that hold still.

use std::collections::VecDeque;

use bevy_math::ops;

use super::{Cues, Distance, Expression, Gesture, Landmarks, face::Face, hands};

/// What a webcam sees across the longer side of its picture.
pub const USUAL_VIEW_DEG: f32 = 65.0;
/// Between the outer corners of an adult's eyes.
const EYE_SPAN_M: f32 = 0.09;
/// Personal distance, and the near part of social distance.
const PROPER_M: [f32; 2] = [0.45, 2.1];
/// Expression and distance are voted on over this long.
const VOTE_US: u64 = 1_000_000;
/// A gesture is looked for, and lingers, this long.
const GESTURE_US: u64 = 2_000_000;
const HOLD_US: u64 = 200_000;
const NOD_DEG: f32 = 5.0;
const SHAKE_DEG: f32 = 8.0;
/// There, back and there again. Two swings are a glance.
const SWINGS: usize = 3;

/// Steadies cues over time. It reads no clock, and the same landmarks give the same cues.
#[derive(Debug, Clone)]
pub struct Tracker {
    view_deg: f32,
    recent: VecDeque<Reading>,
    cues: Cues,
}

#[derive(Debug, Clone, Copy)]
struct Reading {
    time_us: u64,
    expression: Expression,
    distance: Distance,
    hands: Option<Gesture>,
    yaw_and_pitch_deg: Option<[f32; 2]>,
}

impl Tracker {
    /// For a camera that sees `view_deg` across the longer side of its picture.
    pub fn new(view_deg: f32) -> Self {
        Self { view_deg, recent: VecDeque::new(), cues: Cues::default() }
    }

    /// The cues of one picture by itself, in which no head moves.
    pub fn still(&self, landmarks: &Landmarks) -> Cues {
        let Reading { expression, distance, hands, .. } = self.read(0, landmarks, false);
        Cues { expression, gestures: Vec::from_iter(hands), distance }
    }

    /// Takes the next frame, and gives the cues as they now stand.
    pub fn see(&mut self, time_us: u64, landmarks: &Landmarks) -> &Cues {
        self.recent.retain(|reading| time_us.saturating_sub(reading.time_us) < GESTURE_US);
        self.recent.push_back(self.read(time_us, landmarks, true));
        let voters = || self.recent.iter().filter(|reading| time_us.saturating_sub(reading.time_us) < VOTE_US);
        let expression = vote(&Vec::from_iter(voters().map(|it| it.expression)), self.cues.expression);
        let distance = vote(&Vec::from_iter(voters().map(|it| it.distance)), self.cues.distance);
        let held = [Gesture::HandsSpreading, Gesture::ThumbsUp].into_iter().filter(|gesture| self.was_held(*gesture));
        self.cues = Cues { expression, gestures: self.head_gesture().into_iter().chain(held).collect(), distance };
        &self.cues
    }

    fn read(&self, time_us: u64, landmarks: &Landmarks, is_moving: bool) -> Reading {
        let face = Face::of(&landmarks.face);
        let focal_px = landmarks.longer_side_px as f32 / 2.0 / ops::tan(self.view_deg.to_radians() / 2.0);
        let distance = match face.as_ref().map(|face| focal_px * EYE_SPAN_M / face.span_px) {
            None => Distance::Unknown,
            Some(metres) if metres < PROPER_M[0] => Distance::TooClose,
            Some(metres) if metres > PROPER_M[1] => Distance::TooFar,
            Some(_) => Distance::Proper,
        };
        let face = face.filter(|face| !face.is_covered(&landmarks.hands));
        Reading {
            time_us,
            expression: face.as_ref().map_or(Expression::Unknown, |face| face.expression(is_moving)),
            distance,
            hands: hands::gesture(&landmarks.hands),
            yaw_and_pitch_deg: face.map(|face| [face.yaw_deg, face.pitch_deg]),
        }
    }

    fn was_held(&self, gesture: Gesture) -> bool {
        let mut since_us = None;
        self.recent.iter().any(|reading| {
            since_us = since_us.or(Some(reading.time_us)).filter(|_| reading.hands == Some(gesture));
            since_us.is_some_and(|since_us| reading.time_us.saturating_sub(since_us) >= HOLD_US)
        })
    }

    fn head_gesture(&self) -> Option<Gesture> {
        let angles = |axis: usize| self.recent.iter().filter_map(move |it| Some(it.yaw_and_pitch_deg?[axis]));
        let range = |axis| angles(axis).fold(f32::MIN, f32::max) - angles(axis).fold(f32::MAX, f32::min);
        if range(0) > range(1) {
            (swings(angles(0), SHAKE_DEG) >= SWINGS).then_some(Gesture::ShakingHead)
        } else {
            (swings(angles(1), NOD_DEG) >= SWINGS).then_some(Gesture::Nodding)
        }
    }
}

/// A value takes over with three votes and 60% of all, and stays while it has 30%. Otherwise nothing is known.
fn vote<T: Copy + PartialEq + Default>(votes: &[T], standing: T) -> T {
    let count = |value: T| votes.iter().filter(|vote| **vote == value).count();
    let winner = votes.iter().copied().find(|value| count(*value) >= 3 && 10 * count(*value) >= 6 * votes.len());
    winner.or((10 * count(standing) >= 3 * votes.len()).then_some(standing)).unwrap_or_default()
}

/// How many movements of at least `least_deg` there are, each against the one before.
fn swings(angles_deg: impl Iterator<Item = f32>, least_deg: f32) -> usize {
    let (mut count, mut rising, mut low, mut high) = (0, None, f32::MAX, f32::MIN);
    for angle in angles_deg {
        (low, high) = (low.min(angle), high.max(angle));
        let rose = rising != Some(true) && angle - low >= least_deg;
        if rose || rising != Some(false) && high - angle >= least_deg {
            (count, rising, low, high) = (count + 1, Some(rose), angle, angle);
        }
    }
    count
}
