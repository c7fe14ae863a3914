//! Recordings: the versioned types on disk, and their MCAP writer and reader. See `docs/reference/recordings.md`.
//!
//! A [`Recorder`] takes what happens at each tick and writes it on a thread of its own. A [`Reader`] streams it back
//! as [`Record`]s, and a [`Seeker`] finds the stage and the body at any tick.
//! A [`Census`] tells whose the recordings in some folders are, and [`History`] how far one participant has come.
//!
//! The types here are the format: they are kept apart from the tick's, except that tones, alignments, sounds and
//! marks are stored by their serde names.

mod arrival;
mod census;
mod chain;
mod decisions;
mod delivery;
mod design;
mod disk;
mod encoder;
mod gaze_times;
mod grid;
mod history;
mod input;
mod panel;
mod pictures;
mod published;
mod reader;
mod record;
mod recorder;
mod row;
mod schema;
mod scores;
mod seeker;
mod sensors;
mod sources;
mod space;
mod spare;
mod stage;
mod stream;
mod think_aloud;
mod voice;

pub use census::{Census, Person, RecordingFile, files_under, new_enrolment};
pub use decisions::{DECLINED, Decisions, Exclusion};
pub use delivery::{Delivery, USUAL_MAX_UNDELIVERED, undelivered};
pub use design::{Analysis, Design, ExclusionRule, Factor};
pub use disk::Disk;
pub use gaze_times::{GAZE_TIMES, GazeTimes};
pub use history::{CONSENT, History, REDO};
pub use input::{Inputs, quantise};
pub use pictures::{Album, StoredPicture};
pub use published::{ONSET, gaze_values, marker, pose_values, published_streams};
pub use reader::{Ending, ReadError, Reader, recordings_in};
pub use record::{
    Answer, Done, End, Event, Haptic, Hashes, Header, Lost, Measure, Pause, Played, Record, Responses, Said, Score,
    Status, StoredMark, TrialEnd, TrialStart, When,
};
pub use recorder::Recorder;
pub use scores::{Scores, TO_SCORE, Verdict};
pub use seeker::Seeker;
pub use sensors::{Channel, Samples, StoredSamples, StreamInfo, StreamMeasure};
pub use sources::SourceFile;
pub use space::{free_bytes, low_space};
pub use stage::StageChange;
pub use think_aloud::{Aloud, Transcript, TranscriptError, Utterance};
pub use voice::Voice;

/// The version that is written, and the newest that is read.
pub const FORMAT_VERSION: u32 = 2;
