//! A participant in a headset: from what the hardware tracks to the input frame. See `docs/headset.md`.
//!
//! The OpenXR plugin fills a [`Tracking`] for each picture. A [`HeadsetInput`] turns it into a sample and button edges in
//! the world, and keeps the participant's place there. An [`EyeWatch`] tells whether the eye tracker really works.

mod eyes;
mod feet;
mod grasp;
mod input;
mod pointing;
mod tracking;

pub use eyes::{EyeWatch, Eyes};
pub use input::{Fit, HeadsetInput, Moment};
pub use tracking::{Controller, EyeSample, Joints, Tracking};
