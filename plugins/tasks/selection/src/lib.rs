//! The task `selection`: point at a cross on a TV with the eyes, the head, the chest or a phone. And the task
//! `identification`, which builds on it.
//!
//! It follows section 4.1 of Konrad and others, *GazeGPT* (2024). `docs/reference/selection.md` has the procedure
//! and the definition of each measure.
//!
//! A trial has three entities: the TV, the target and the pointer. In each tick `keep_time` notes when the target reached
//! the display, `point_and_press` follows the samples up to each press, `measure_selection` records a press on the
//! target, `advance` shows the target or ends the trial, and `draw` fills the stage.
//!
//! [`Identification`] adds a second plugin to that world, with a [`Grid`] of pictures. After `advance`, `record_crops` notes
//! the crops that have come, and `photograph_selection` orders them for a press. After `draw`, `draw_grid` covers the cross.
//! A [`Scorer`] has a model name the pictures afterwards.
//!
//! Its unaided quiz is a plugin alone: `stand_at_eyes` places the panel, `offer_names` gives its buttons to the gaze,
//! `choose_name` acts on the one that is selected, and `draw_quiz` shows it.

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod desktop;
mod identification;
mod layout;
mod measures;
mod simulated;
mod task;
mod trial;

pub use identification::{Grid, GridPlace, Identification, Progress, Scorer, Stimuli};
pub use task::Selection;
