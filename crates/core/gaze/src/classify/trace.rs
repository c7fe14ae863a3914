//! An unbroken stretch of gaze, with its velocity and its noise.

use std::ops::Range;

use bevy_math::Vec3;

use super::median;

const SPIKE: f32 = 2.0;
/// The velocity's window widens until white noise leaves about this much in it.
const WANTED_NOISE_DEG_S: f32 = 8.0;
/// How far that window reaches to each side. A small saccade lasts about twice the longest reach.
const SHORTEST_REACH_S: f32 = 0.0055;
const LONGEST_REACH_S: f32 = 0.02;
/// Bounds the work at rates above any tracker's.
const MOST_REACHED: usize = 32;
/// Drift and noise are each a median that is found anew so often, from so far to each side, of at most so many steps.
const DRIFT: Pool = Pool { every_s: 0.05, reach_s: 0.2, most: 32 };
const NOISE: Pool = Pool { every_s: 0.2, reach_s: 0.5, most: 128 };
/// An eye at rest drifts and trembles at about this speed, however good the tracker.
const LEAST_NOISE_DEG_S: f32 = 4.0;

struct Pool {
    every_s: f64,
    reach_s: f64,
    most: usize,
}

/// Step `n` leads from sample `n` to the next.
pub(super) struct Trace {
    pub times_s: Vec<f64>,
    /// On a sphere whose arcs are as long as their angles in degrees.
    pub places: Vec<Vec3>,
    /// Of each step in degrees a second, less the slow drift of pursuit or of a moving head.
    pub velocities: Vec<Vec3>,
    /// Their lengths.
    pub speeds: Vec<f32>,
    /// The median speed around each step.
    pub noise: Vec<f32>,
    /// The usual time from one sample to the next.
    pub interval_s: f64,
    /// How much the velocity's window was widened for noise, and so how much longer movements seem at each end.
    pub smear_s: f32,
}

impl Trace {
    /// The times rise.
    pub fn new(samples: impl Iterator<Item = (f64, Vec3)>) -> Self {
        let (times_s, raw): (Vec<f64>, Vec<Vec3>) =
            samples.map(|(time_s, at)| (time_s, at * 1_f32.to_degrees())).unzip();
        let mut places = raw.clone();
        // A spike goes out and comes back in steps far longer than those around it. An overshoot does not.
        for (place, near) in places.iter_mut().skip(2).zip(raw.windows(5)) {
            let [before, out, back, after] = [0, 1, 2, 3].map(|step| near[step].distance(near[step + 1]));
            if out.min(back) > SPIKE * before.max(after).max(near[1].distance(near[3])) {
                *place = (near[1] + near[3]) / 2.0;
            }
        }
        let steps = times_s.len().saturating_sub(1);
        let interval_s = pooled(0..steps, 1024, |at| (times_s[at + 1] - times_s[at]) as f32);
        let jitter_deg = pooled(0..steps, 1024, |at| raw[at].distance(raw[at + 1]));
        // White noise in a fitted slope falls with the power 3/2 of the window's length.
        let reach_s =
            libm::cbrtf(jitter_deg * jitter_deg * interval_s * 0.75 / (WANTED_NOISE_DEG_S * WANTED_NOISE_DEG_S));
        let reach_s = reach_s.clamp(SHORTEST_REACH_S, LONGEST_REACH_S);
        let smear_s = if reach_s > 1.5 * interval_s { reach_s - SHORTEST_REACH_S } else { 0.0 };
        let velocities = Vec::from_iter((0..steps).map(|step| slope(&times_s, &places, step, reach_s.into())));
        let (speeds, noise) = (Vec::new(), Vec::new());
        let mut trace = Self { times_s, places, velocities, speeds, noise, interval_s: interval_s.into(), smear_s };
        trace.take_out_drift();
        trace.find_noise();
        trace
    }

    /// The samples from `from_s` up to `to_s`.
    pub fn between(&self, from_s: f64, to_s: f64) -> Range<usize> {
        self.times_s.partition_point(|&time| time < from_s)..self.times_s.partition_point(|&time| time <= to_s)
    }

    /// Runs of steps, each with the steps that are within reach of its middle.
    fn blocks(&self, pool: Pool) -> Vec<(Range<usize>, Range<usize>)> {
        let (steps, mut blocks, mut start) = (self.velocities.len(), Vec::new(), 0);
        // A median of fewer steps could be a saccade's.
        let reach_s = pool.reach_s.max(4.0 * self.interval_s);
        while start < steps {
            let from_s = self.times_s[start];
            let end = (start + 1..steps).find(|&at| self.times_s[at] >= from_s + pool.every_s).unwrap_or(steps);
            let middle_s = from_s.midpoint(self.times_s[end - 1]);
            let around = self.between(middle_s - reach_s, middle_s + reach_s);
            blocks.push((start..end, around.start..around.end.min(steps)));
            start = end;
        }
        blocks
    }

    fn take_out_drift(&mut self) {
        let mut own = self.velocities.clone();
        for (block, around) in self.blocks(DRIFT) {
            let drift = [0, 1, 2].map(|axis| pooled(around.clone(), DRIFT.most, |at| self.velocities[at][axis]));
            own[block].iter_mut().for_each(|velocity| *velocity -= Vec3::from(drift));
        }
        self.speeds = own.iter().map(|velocity| velocity.length()).collect();
        self.velocities = own;
    }

    fn find_noise(&mut self) {
        for (block, around) in self.blocks(NOISE) {
            let noise = pooled(around, NOISE.most, |at| self.speeds[at]);
            self.noise.resize(block.end, libm::hypotf(noise, LEAST_NOISE_DEG_S));
        }
    }
}

/// The median over a range, or over at most `most` places spread evenly through it.
pub(super) fn pooled(range: Range<usize>, most: usize, value: impl Fn(usize) -> f32) -> f32 {
    let stride = range.len().div_ceil(most).max(1);
    median(range.step_by(stride).map(value))
}

/// The least-squares velocity of a step's two samples, and of all others within `reach_s` of its middle.
fn slope(times_s: &[f64], places: &[Vec3], step: usize, reach_s: f64) -> Vec3 {
    let middle_s = times_s[step].midpoint(times_s[step + 1]);
    let is_near = |time_s: &&f64| (**time_s - middle_s).abs() <= reach_s;
    let first = step - times_s[..step].iter().rev().take(MOST_REACHED).take_while(is_near).count();
    let end = step + 2 + times_s[step + 2..].iter().take(MOST_REACHED).take_while(is_near).count();
    let (mut times, mut squares, mut moves, mut products) = (0.0, 0.0, Vec3::ZERO, Vec3::ZERO);
    for at in first..end {
        let (time, moved) = ((times_s[at] - middle_s) as f32, places[at] - places[step]);
        (times, squares, moves, products) =
            (times + time, squares + time * time, moves + moved, products + moved * time);
    }
    let count = (end - first) as f32;
    (products - moves * (times / count)) / (squares - times * times / count).max(f32::MIN_POSITIVE)
}
