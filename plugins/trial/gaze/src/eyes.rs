//! Where the eyes were meant to be at a press.

use sightline_gaze::{Selector, Steady};
use sightline_tick::{GazeSource, Ray, Sample};

/// Follows the gaze, sample by sample.
#[derive(Default)]
pub struct Eyes {
    steady: Steady,
    /// Steadied, unless it is lost.
    pub ray: Option<Ray>,
    /// The last fixation that was long enough to be meant, with its start and end.
    rested: Option<(Ray, [u64; 2])>,
}

impl Eyes {
    /// Takes in the next sample.
    pub fn see(&mut self, &Sample { time_us, body }: &Sample) {
        self.ray = body.gaze.map(|gaze| gaze.ray);
        // A mouse or a head neither trembles nor runs ahead of the finger.
        let Some(gaze) = body.gaze.filter(|gaze| matches!(gaze.source, GazeSource::Eye | GazeSource::Simulated)) else {
            return;
        };
        let ray = *self.ray.insert(self.steady.push(time_us, gaze.ray));
        let fixated_us = (self.steady.fixated_s() * 1e6) as u64;
        if fixated_us >= Selector::REST_US {
            self.rested = Some((ray, [time_us.saturating_sub(fixated_us), time_us]));
        }
    }

    /// Eyes often leave just before the finger lands, so a fixation that has only just ended still counts, unless it
    /// began before there was a target to look at.
    pub fn at_press(&self, displayed_us: u64, press_us: u64) -> Option<Ray> {
        let counts = |&(_, [start_us, end_us]): &(Ray, [u64; 2])| {
            start_us >= displayed_us && press_us <= end_us + Selector::GRACE_US
        };
        self.ray.map(|now| self.rested.filter(counts).map_or(now, |(ray, _)| ray))
    }
}
