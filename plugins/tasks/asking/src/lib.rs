//! Look at something and ask about it, after Konrad and others, *GazeGPT* (2024). See `docs/asking.md`.
//!
//! The task [`Asking`] is questions alone, and [`WithAsking`] adds them to any other task. The task
//! [`Identification`] only points at pictures, and a [`Scorer`] has a model name them afterwards. Trials order their
//! pictures from a [`Camera`], which stands outside the tick.

mod asking;
mod identification;
mod inside;
mod optics;
mod widgets;

pub use asking::{Asking, WithAsking, question_about};
pub use identification::{Grid, Identification, Progress, Scorer, Stimuli};
pub use optics::{
    Camera, DEFAULT_CAMERA_DEG, DEFAULT_FIELDS_DEG, MAX_CROPS, Photo, SIDE, SceneShot, check_fields, check_footage,
    crops_of_panel,
};
