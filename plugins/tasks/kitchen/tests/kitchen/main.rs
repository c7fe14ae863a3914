//! The cooking task as a study uses it: through input frames, the stage and events.
#![allow(clippy::unwrap_used, reason = "test helpers")]

mod ablation;
mod acts;
mod bench;
mod components;
mod courses;
mod desktop;
mod files;
mod golden;
mod guiding;
mod human;
mod lesson;
mod mixtures;
mod mouse;
mod parts;
mod physics;
mod reading;
mod recipes;
mod simulated;
mod steadiness;
