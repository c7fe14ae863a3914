//! A participant in a headset: from what the hardware tracks to the input frame. See `docs/reference/headset.md`.
//!
//! The OpenXR plugin fills a [`Tracking`] for each picture. A [`HeadsetInput`] turns it into a sample and button edges in
//! the world, and keeps the participant's place there. An [`EyeWatch`] tells whether the eye tracker really works.

mod carrying;
mod eye_tracker;
mod eyes;
mod feet;
mod grasp;
mod input;
mod pacing;
mod pointing;
mod tracking;

pub use carrying::Carrying;
pub use eye_tracker::{EyeSample, EyeTracker, GazeRuntime, between_eyes};
pub use eyes::{EyeWatch, Eyes};
pub use input::{Fit, HeadsetInput, Moment};
pub use pacing::Pacing;
pub use tracking::{Controller, Joints, SpaceChange, Tracking};
