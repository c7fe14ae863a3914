//! The task `selection`: point at a cross on a TV with the eyes, the head, the chest or a phone.
//!
//! It follows section 4.1 of Konrad and others, *GazeGPT* (2024). `docs/selection.md` has the procedure and the
//! definition of each measure.
//!
//! A trial has three entities: the TV, the target and the pointer. In each tick `keep_time` notes when the target reached
//! the display, `point_and_press` follows the samples up to each press, `measure_selection` records a press on the
//! target, `advance` shows the target or ends the trial, and `draw` fills the stage.

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod desktop;
mod layout;
mod measures;
mod simulated;
mod task;
mod trial;

pub use task::Selection;
