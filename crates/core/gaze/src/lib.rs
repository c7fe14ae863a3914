//! What is done with a gaze, with no engine. See `docs/reference/gaze.md`.
//!
//! Within a tick, [`Steady`] filters it, a [`Selector`] chooses [`Target`]s by it, and a [`Validation`] judges the
//! tracker behind it. Afterwards, [`classify`] tells its fixations from its saccades, in a recording or in a
//! [`GazeFile`]. A [`FlawedTracker`] spoils a perfect gaze as a real tracker would.

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod angles;
mod classify;
mod file;
mod flaws;
mod logging;
mod selector;
mod simulated;
mod steady;
mod target;
mod validation;

use std::ops::Range;

pub use angles::{angle_deg, azimuth_elevation_deg, direction};
pub use classify::{Label, Multiples, Point, classify, classify_with};
pub use file::{AngleUnit, GazeFile};
pub use flaws::{FlawedTracker, Flaws};
pub use selector::{Choice, Selector};
pub use simulated::SimulatedEyes;
pub use steady::Steady;
pub use target::Target;
pub use validation::{Fault, Limits, PointQuality, Quality, Validation};

/// Each run of equal labels, with the samples that it covers.
pub fn runs<T: Copy + PartialEq>(labels: &[T]) -> impl Iterator<Item = (T, Range<usize>)> {
    labels.chunk_by(|a, b| a == b).scan(0, |end, run| {
        *end += run.len();
        Some((run[0], *end - run.len()..*end))
    })
}
