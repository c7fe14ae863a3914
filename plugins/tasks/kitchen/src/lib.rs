//! The cooking task: a kitchen that senses hands, AMMA guiding in it, and those who cook there without a headset.
//!
//! `world` is the place and knows no guidance. `trial` joins it to an assistant, and measures. `desktop` and `cook`
//! stand outside the tick and only make hands, with the `motion`s that they share.

mod abilities;
mod cook;
mod desktop;
mod guidance;
mod layout;
mod motion;
mod recipes;
mod stock;
mod task;
mod trial;
mod world;

pub use task::{Cooking, built_in_kitchen, check_activity, check_scene};
