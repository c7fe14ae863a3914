//! Tables from recordings, and from nothing else. See `docs/recordings.md`.
//!
//! [`export`] streams each recording once. Events and answers go straight to their tables; only a row for each trial
//! is held, because the columns of `trials.csv` are known only at the end.

mod codebook;
mod export;
mod sitting;
mod summary;
mod table;
mod trials;

pub use export::{Export, ExportError, Include, export};
pub use summary::Condition;
