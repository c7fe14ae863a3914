//! Tables and the report, from recordings and nothing else. See `docs/reference/tables.md` and
//! `docs/reference/report.md`.
//!
//! Both find the recordings under a folder, sort them by participant, and read one participant at a time. So both
//! agree on who is left out and on which attempt counts. [`export`] streams samples and events straight to their
//! tables; [`report`] keeps a row for each trial. [`read_long`] prepares any long table for the same statistics.

mod counting;
mod counts;
mod error;
mod export;
mod folder;
mod gaze_times;
mod long;
mod models;
mod outputs;
mod participant;
mod report;
mod rules;
mod samples;
mod sensors;
mod validations;

pub use counts::{Count, counts};
pub use error::AnalysisError;
pub use export::{Condition, Export, ExportOptions, Format, export};
pub use folder::{Remarks, recordings};
pub use long::{Columns, read_long};
pub use outputs::{Removal, Trace};
pub use report::{ReportOptions, report};

/// Is told how many participants are done, of how many.
pub type Progress<'a> = &'a mut dyn FnMut(usize, usize);

/// How many participants are read at once. Each thread holds one's events, so there are at most eight.
fn threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(8)
}
