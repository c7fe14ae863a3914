//! Recordings: the versioned types on disk, and their MCAP writer and reader. See `docs/recordings.md`.
//!
//! A [`Recorder`] takes what happens at each tick and writes it on a thread of its own. A [`Reader`] streams it back
//! as [`Record`]s. The types here are the format: they are kept apart from the tick's, which may change freely.

mod design;
mod encoder;
mod grid;
mod input;
mod panel;
mod reader;
mod record;
mod recorder;
mod row;
mod space;
mod stage;

pub use design::{Analysis, Design, Factor};
pub use input::{Inputs, quantise};
pub use reader::{Ending, ReadError, Reader, recordings_in};
pub use record::{
    Answer, Done, End, Event, Haptic, Hashes, Header, Measure, Pause, Played, Record, Responses, Said, Score,
    SourceFile, Status, TrialEnd, TrialStart, When,
};
pub use recorder::{Disk, Recorder};
pub use space::{free_bytes, low_space};
pub use stage::StageChange;

/// The version that is written, and the newest that is read.
pub const FORMAT_VERSION: u32 = 1;
