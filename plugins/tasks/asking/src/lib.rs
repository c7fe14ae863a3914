//! Look at something and ask about it, after Konrad and others, *GazeGPT* (2024). See `docs/reference/asking.md`.
//!
//! The task [`Asking`] is questions alone, and [`WithAsking`] adds them to the world of any other task. Both use one
//! plugin. Its asker is an entity with an `Aim`, a `Tally` and a `History`. Each press spawns a `Turn`, with its
//! `Question`, `Crops`, `Response` and `Caption`.
//!
//! A tick begins with the asker's systems:
//!
//! 1. `start_afresh` drops the turn after a pause.
//! 2. `receive_crops`, `hear_question`, `take_answer` and `follow_voice` take in what the camera, the microphone, the
//!    model and the voice have brought.
//! 3. `point_and_press` follows the samples up to each button or key, which may begin a turn and order its crops.
//! 4. `advance` asks the model once the question and the crops are there, and does what is due by the clock.
//!
//! Any of them may end a turn, and observers then count it and put it on the record. The task's own logic comes next:
//! for [`Asking`], the footage and the bar's buttons. Then `close_with_trial` and `take_keys` run, and beside another task
//! `hold_back_speech` keeps its words for after the answer. `draw_caption` draws last.

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod alone;
mod asker;
pub mod free_play;
mod rules;
mod simulated;
mod task;
mod with_asking;

pub use rules::question_about;
pub use task::Asking;
pub use with_asking::WithAsking;
