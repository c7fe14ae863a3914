//! A recording as a function of time, with no engine. See `docs/reference/replay.md`.
//!
//! [`Replay::open`] reads a recording through once, for its [`Story`] and an index. [`Replay::moment`] then gives
//! what there was at any tick, and a [`Playhead`] says which tick that is. Nothing here builds on an earlier answer
//! in a way that could change a later one, so seeking and playing through cannot differ.

mod annotations;
mod heat;
mod migration;
mod playhead;
mod query;
mod replay;
mod sketch;
mod sound;
mod story;
mod think_aloud;
mod traces;

pub use annotations::{Annotation, AnnotationError, Annotations};
pub use heat::Heat;
pub use migration::migrated_marks;
pub use playhead::{Playhead, clock};
pub use query::Query;
pub use replay::{HEAD_MODEL, Moment, Replay, ReplayError, STAGE_TICKS};
pub use sketch::View;
pub use sound::{Mixer, Soundtrack};
pub use story::{Mark, MarkKind, Plan, Slot, Story, TrialSpan};
pub use think_aloud::ThinkAloud;
pub use traces::Trace;
