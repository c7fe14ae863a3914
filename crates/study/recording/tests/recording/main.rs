//! Writing and reading recordings, whole and broken.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod faults;
mod round_trip;

use std::path::Path;

use sightline_recording::{Ending, FORMAT_VERSION, Header, Reader, Record};

/// Written once by format version 1, and never again: a toy study with a pause, a questionnaire and every topic.
const VERSION_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/version-1.mcap");

/// Likewise by version 2: a toy study with consent, a pause and questionnaires.
const VERSION_2: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/version-2.mcap");

fn header() -> Header {
    Header { format_version: FORMAT_VERSION, participant: "P1".into(), ..Header::default() }
}

fn read(path: impl AsRef<Path>) -> (Vec<(u64, Record)>, Ending) {
    let mut reader = Reader::open(path.as_ref()).unwrap();
    (reader.by_ref().collect(), reader.ending())
}
