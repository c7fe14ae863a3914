//! The assembly task: a workbench at which parts are fitted, glued and screwed by hand, with AMMA guiding.
//!
//! The room, its parts and their joints are a scene, and the order of work is an activity. This crate only senses what
//! hands do. What is left to do, and what has to come apart again, the guidance plugin works out as it does for a meal.
//!
//! `bench`, `fitting` and `tools` are the place. `desktop` and `assembler` stand outside the tick and only make hands,
//! with the `motion`s that they share.

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod abilities;
mod assembler;
mod bench;
mod chore;
mod desktop;
mod fitting;
mod handling;
mod layout;
mod look;
mod motion;
mod task;
mod tools;
mod trial;

pub use bench::{Item, Joint, Support};
pub use task::{Assembly, check_activity_in, check_scene, is_assembly, is_workshop};
