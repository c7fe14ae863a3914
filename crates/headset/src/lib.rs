//! A participant in a headset: from what the hardware tracks to the input frame. See `docs/headset.md`.
//!
//! The OpenXR plugin fills a [`Tracking`] for each picture. A [`Wearer`] turns it into a sample and button edges in
//! the world, and keeps the participant's place there. An [`EyeWatch`] tells whether the eye tracker really works.

mod eyes;
mod feet;
mod grasp;
mod pointing;
mod tracking;
mod wearer;

pub use eyes::{EyeWatch, Eyes};
pub use tracking::{Controller, EyeSample, Joints, Tracking};
pub use wearer::{Fit, Moment, Wearer};
