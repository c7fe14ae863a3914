//! The cooking task as a study uses it: through input frames, the stage and events.
#![allow(clippy::unwrap_used, reason = "test helpers")]

mod bench;
mod desktop;
mod files;
mod guiding;
mod mouse;
mod simulated;
