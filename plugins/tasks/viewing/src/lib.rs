//! Free viewing: a room, a picture or a 360° photo is shown for a set time. See `docs/reference/viewing.md`.
//!
//! The trial only shows it. Dwell, visits and first fixations are worked out from the recording, as for every task.

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod task;
mod trial;
mod viewer;

pub use task::Viewing;
