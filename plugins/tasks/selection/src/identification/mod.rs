//! The task `identification`: point at the marked picture in a grid, for a model to name; or name it unaided.

mod grid;
mod pointing;
mod quiz;
mod scoring;
mod shapes;
mod stimuli;
mod task;

pub use grid::{Grid, GridPlace};
pub use scoring::{Progress, Scorer};
pub use stimuli::Stimuli;
pub use task::Identification;
