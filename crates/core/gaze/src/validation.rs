//! Judges a tracker by the gaze at known points: its accuracy, its precision and its data loss.

use std::fmt;

use bevy_math::{Quat, Vec2, Vec3, ops};
use serde::{Deserialize, Serialize};
use sightline_tick::{GazeSource, InputFrame, Pose, Ray, Sample, TICK_HZ};

use crate::{Steady, angle_deg, azimuth_elevation_deg};

/// A point is measured once the gaze has been steady near it, but after no less than the first and no more than the
/// second of these. So a slow mouse is waited for, and a tracker that is far off is still measured.
const SETTLING_TICKS: [u64; 2] = [TICK_HZ * 4 / 5, TICK_HZ * 4];
const STEADY_S: f32 = 0.3;
/// Near, as a share of the way to the next point.
const NEAR: f32 = 0.45;
const MEASURING_TICKS: u64 = TICK_HZ;
/// No living eye stays this still from one point through the next. The recording rounds to a tenth of it.
const FROZEN_DEG: f32 = 0.03;

/// In the order shown, as shares of the spread to the right and up. The first five make the smaller set.
const PLACES: [[f32; 2]; 9] =
    [[0.0, 0.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [0.0, 1.0], [1.0, 0.0], [0.0, -1.0], [-1.0, 0.0]];

/// How a validation is laid out, and what it allows.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// 5 or 9.
    pub points: usize,
    /// How far the outer points are to each side of the middle one, and above and below it.
    pub spread_deg: f64,
    /// The most that [`Quality::accuracy_deg`] may be; and so on.
    pub accuracy_deg: f64,
    /// For [`Quality::worst_point_deg`].
    pub worst_point_deg: f64,
    /// For [`Quality::precision_deg`].
    pub precision_deg: f64,
    /// For [`Quality::data_loss_percent`].
    pub data_loss_percent: f64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            points: 9,
            spread_deg: 15.0,
            accuracy_deg: 2.0,
            worst_point_deg: 4.0,
            precision_deg: 1.0,
            data_loss_percent: 20.0,
        }
    }
}

/// Why a validation failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fault {
    /// The head stands in for the eyes.
    NoTracker,
    /// The tracker gave one and the same direction for two points in a row.
    Frozen,
    /// A point has no gaze at all.
    MissingPoint,
    /// Over [`Limits::accuracy_deg`].
    Accuracy,
    /// Over [`Limits::worst_point_deg`].
    WorstPoint,
    /// Over [`Limits::precision_deg`].
    Precision,
    /// Over [`Limits::data_loss_percent`].
    DataLoss,
}

/// For the operator, with what to try.
impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::NoTracker => "The head stands in for the eyes. Switch on the eye tracker, and gaze from the eyes.",
            Self::Frozen => "The tracker is frozen: its gaze does not move. Restart it.",
            Self::MissingPoint => "A point had no gaze at all. Refit the headset.",
            Self::Accuracy => "The gaze is too far from the points. Calibrate the tracker again.",
            Self::WorstPoint => "The gaze is too far from one point. Did the participant look at each?",
            Self::Precision => "The gaze is too noisy. Clean the lenses, and look for glare on glasses.",
            Self::DataLoss => "Too much of the gaze was lost. Refit the headset, and ask for fewer blinks.",
        })
    }
}

/// What a validation found. It is the data of the recording's `validation` event. Figures are means over the points
/// that had a gaze, rounded to three decimals.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Quality {
    /// None if it passed.
    pub faults: Vec<Fault>,
    /// As [`PointQuality::accuracy_deg`].
    pub accuracy_deg: Option<f64>,
    /// The largest of those.
    pub worst_point_deg: Option<f64>,
    /// As [`PointQuality::precision_deg`].
    pub precision_deg: Option<f64>,
    /// As [`PointQuality::scatter_deg`].
    pub scatter_deg: Option<f64>,
    /// As [`PointQuality::data_loss_percent`], over all points.
    pub data_loss_percent: Option<f64>,
    /// In the order shown.
    pub points: Vec<PointQuality>,
}

/// The gaze at one point.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PointQuality {
    /// How far the point was to the right of the middle one, and above it.
    pub target_deg: [f64; 2],
    /// How far the mean gaze was to the right of the point, and above it.
    pub offset_deg: Option<[f64; 2]>,
    /// The angle between the two.
    pub accuracy_deg: Option<f64>,
    /// The root mean square of the angles between successive samples.
    pub precision_deg: Option<f64>,
    /// The root mean square of the samples' angles from their mean.
    pub scatter_deg: Option<f64>,
    /// The share of the samples that had no gaze.
    pub data_loss_percent: f64,
    /// How many there were, with a gaze or without.
    pub samples: usize,
}

/// One pass over the points, which lie in a plane in front of the participant.
#[derive(Debug, Clone)]
pub struct Validation {
    limits: Limits,
    distance_m: f32,
    steady: Steady,
    /// Since the present point appeared, and when its measuring began.
    ticks: u64,
    measuring_from: Option<u64>,
    /// Of the present point, and of the one before.
    looks: Vec<Option<Look>>,
    looks_before: Vec<Option<Look>>,
    done: Vec<PointQuality>,
    is_frozen: bool,
}

#[derive(Debug, Clone, Copy)]
struct Look {
    measured_us: i64,
    source: GazeSource,
    /// The gaze's direction, in a space where the point is straight ahead.
    from_target: Vec3,
    in_world: Vec3,
    in_head: Option<Vec3>,
}

impl Validation {
    /// For a plane that is `distance_m` from the eyes.
    pub fn new(limits: Limits, distance_m: f32) -> Self {
        let (steady, looks, looks_before, done) = Default::default();
        Self { limits, distance_m, steady, ticks: 0, measuring_from: None, looks, looks_before, done, is_frozen: false }
    }

    /// Which point is on show, from 0.
    pub fn point(&self) -> usize {
        self.done.len().min(PLACES.len() - 1)
    }

    /// Where that is: metres to the right of the plane's centre, and above it.
    pub fn place_m(&self) -> Vec2 {
        Vec2::from(PLACES[self.point()]) * self.distance_m * ops::tan((self.limits.spread_deg as f32).to_radians())
    }

    /// For how many ticks it has been on show.
    pub fn shown_ticks(&self) -> u64 {
        self.ticks
    }

    /// Starts the present point again, as after a pause.
    pub fn repeat_point(&mut self) {
        (self.ticks, self.measuring_from) = (0, None);
        self.looks.clear();
    }

    /// Takes in a tick during which the point was shown on a plane at `plane`, whose front faces its `+z`. Gives the
    /// result after the last point, or at once if there is no tracker to judge.
    pub fn tick(&mut self, frame: &InputFrame, plane: Pose) -> Option<Quality> {
        let (target, mut has_settled) = (plane.point(self.place_m().extend(0.0)), false);
        for Sample { time_us, body } in &frame.samples {
            let measured_us = (*time_us as i64).saturating_sub(body.gaze_age_us.into());
            let look = body.gaze.map(|gaze| {
                let (wanted, direction) = (Ray::through(gaze.ray.origin, target).direction, gaze.ray.direction);
                let steadied = self.steady.push(measured_us.max(0) as u64, gaze.ray).direction;
                let is_near = angle_deg(steadied, wanted) < NEAR * self.limits.spread_deg as f32;
                has_settled = is_near && self.steady.fixated_s() >= STEADY_S;
                let Vec2 { x, y } = azimuth_elevation_deg(plane.rotation.inverse() * wanted).map(f32::to_radians);
                let facing = plane.rotation * Quat::from_rotation_y(-x) * Quat::from_rotation_x(y);
                let (from_target, in_head) = (facing.inverse() * direction, body.gaze_in_head());
                Look { measured_us, source: gaze.source, from_target, in_world: direction, in_head }
            });
            if look.is_some_and(|look| look.source == GazeSource::Head) {
                return Some(Quality { faults: vec![Fault::NoTracker], ..Quality::default() });
            }
            // A display that is faster than its tracker hands some measurements over twice.
            let is_repeat =
                look.zip(self.looks.last().copied().flatten()).is_some_and(|(a, b)| a.measured_us == b.measured_us);
            if self.measuring_from.is_some() && !is_repeat {
                self.looks.push(look);
            }
        }
        self.ticks += 1;
        match self.measuring_from {
            None if self.ticks >= SETTLING_TICKS[usize::from(!has_settled)] => self.measuring_from = Some(self.ticks),
            Some(from) if self.ticks >= from + MEASURING_TICKS => self.close_point(),
            _ => {}
        }
        (self.done.len() >= self.limits.points.min(PLACES.len())).then(|| self.quality())
    }

    fn close_point(&mut self) {
        let [before, own] = [&self.looks_before, &self.looks].map(|looks| Vec::from_iter(looks.iter().flatten()));
        if let (Some(first), false) = (before.first(), own.is_empty()) {
            let is_still = |of: fn(&Look) -> Option<Vec3>| {
                let is_same = |look: &&Look| of(look).zip(of(first)).is_some_and(|(a, b)| angle_deg(a, b) < FROZEN_DEG);
                before.iter().chain(&own).all(is_same)
            };
            // A mouse may well be held still.
            let is_tracker = first.source != GazeSource::Mouse;
            self.is_frozen |= is_tracker && (is_still(|look| look.in_head) || is_still(|look| Some(look.in_world)));
        }
        let mean = own.iter().map(|look| look.from_target).sum::<Vec3>().try_normalize();
        let steps =
            self.looks.windows(2).filter_map(|pair| Some(angle_deg(pair[0]?.from_target, pair[1]?.from_target)));
        let lost = if self.looks.is_empty() { 1.0 } else { 1.0 - own.len() as f64 / self.looks.len() as f64 };
        self.done.push(PointQuality {
            target_deg: PLACES[self.point()].map(|share| f64::from(share) * self.limits.spread_deg),
            offset_deg: mean.map(|mean| azimuth_elevation_deg(mean).to_array().map(rounded)),
            accuracy_deg: mean.map(|mean| rounded(angle_deg(mean, Vec3::NEG_Z))),
            precision_deg: root_mean_square(steps),
            scatter_deg: mean.and_then(|mean| root_mean_square(own.iter().map(|it| angle_deg(it.from_target, mean)))),
            data_loss_percent: rounded(100.0 * lost),
            samples: self.looks.len(),
        });
        self.looks_before = std::mem::take(&mut self.looks);
        self.repeat_point();
    }

    fn quality(&self) -> Quality {
        let (points, limits) = (&self.done, &self.limits);
        let over_points = |of: fn(&PointQuality) -> Option<f64>| mean(points.iter().filter_map(of)).map(rounded);
        let mut quality = Quality {
            faults: Vec::new(),
            accuracy_deg: over_points(|point| point.accuracy_deg),
            worst_point_deg: points.iter().filter_map(|point| point.accuracy_deg).reduce(f64::max),
            precision_deg: over_points(|point| point.precision_deg),
            scatter_deg: over_points(|point| point.scatter_deg),
            data_loss_percent: over_points(|point| Some(point.data_loss_percent)),
            points: points.clone(),
        };
        let checks = [
            (Fault::Frozen, self.is_frozen),
            (Fault::MissingPoint, points.iter().any(|point| point.accuracy_deg.is_none())),
            (Fault::Accuracy, quality.accuracy_deg > Some(limits.accuracy_deg)),
            (Fault::WorstPoint, quality.worst_point_deg > Some(limits.worst_point_deg)),
            (Fault::Precision, quality.precision_deg > Some(limits.precision_deg)),
            (Fault::DataLoss, quality.data_loss_percent > Some(limits.data_loss_percent)),
        ];
        quality.faults.extend(checks.into_iter().filter_map(|(fault, is_found)| is_found.then_some(fault)));
        quality
    }
}

fn rounded(number: impl Into<f64>) -> f64 {
    (number.into() * 1000.0).round() / 1000.0 + 0.0
}

fn mean(numbers: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = numbers.fold((0.0, 0.0), |(count, sum), number| (count + 1.0, sum + number));
    (count > 0.0).then(|| sum / count)
}

fn root_mean_square(angles: impl Iterator<Item = f32>) -> Option<f64> {
    mean(angles.map(|angle| f64::from(angle * angle))).map(|square| rounded(square.sqrt()))
}
