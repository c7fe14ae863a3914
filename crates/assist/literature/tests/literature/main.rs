//! PDFs and a corpus of our own, services on loopback, the real embeddings, and Chromium.
#![allow(clippy::unwrap_used, reason = "a test's helpers may panic too")]

mod browser;
mod clips;
mod corpus;
mod desk;
mod downloads;
mod entries;
mod mock;
mod ranking;
mod reading;
mod sample;
mod services;
mod tab;
mod threads;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use sightline_literature::{Limits, Query, Setup};
use sightline_settings::Settings;
use tempfile::TempDir;

/// A folder with the sample corpus and an empty cache. It never waits for a service, and downloads nothing.
struct Lab {
    folder: TempDir,
    setup: Setup,
}

impl Lab {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        sample::write_corpus(folder.path());
        let models_dir = Settings::load().unwrap().models_dir;
        let settings = Settings { models_dir, literature_corpus: Some(folder.path().into()), ..Settings::default() };
        let limits = Limits {
            pace: Duration::ZERO,
            first_wait: Duration::from_millis(1),
            open_pdfs: false,
            ..Limits::default()
        };
        let cache = Some(folder.path().join("cache"));
        Self { setup: Setup { settings, cache, limits, ..Setup::default() }, folder }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn rewrite(&self, name: &str, change: impl FnOnce(String) -> String) {
        std::fs::write(self.path(name), change(std::fs::read_to_string(self.path(name)).unwrap())).unwrap();
    }
}

fn query(clip: &str, seeds: &[&str]) -> Query {
    Query { clips: vec![clip.into()], seeds: seeds.iter().map(|id| (*id).into()).collect(), ..Query::default() }
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/literature/fixtures").join(name)
}

/// Makes a database at `path` from a fixture.
fn restore(name: &str, path: &Path) -> rusqlite::Connection {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    let connection = rusqlite::Connection::open(path).unwrap();
    connection.execute_batch(&std::fs::read_to_string(fixture(name)).unwrap()).unwrap();
    connection
}

#[track_caller]
fn assert_says(message: impl ToString, part: &str) {
    assert!(message.to_string().contains(part), "`{part}` is not in: {}", message.to_string());
}
