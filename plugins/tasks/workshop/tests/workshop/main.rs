//! The assembly task as a study uses it: through input frames, the stage and events.
#![allow(clippy::unwrap_used, reason = "test helpers")]

mod files;
mod golden;
mod hands;
mod modalities;
mod mouse;
mod simulated;
mod sitting;
