//! The real binary, run from an empty folder with no display.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod asking;
mod cooking;
mod faults;
mod fuzz;
mod gaze;
mod golden;
mod home;
mod language;
mod layers;
mod listening;
mod literature;
#[cfg(target_os = "linux")]
mod lsl;
mod models;
mod notes;
#[cfg(target_os = "linux")]
mod own;
mod people;
mod planning;
mod plugins;
mod recipes;
#[cfg(target_os = "linux")]
mod recorded;
mod replay;
mod report;
mod selection;
mod served;
mod social;
mod stations;
mod statistics;
mod studies;
mod think_aloud;
mod translated;
mod usage;
#[cfg(target_os = "linux")]
mod window;
mod workshop;
#[cfg(target_os = "linux")]
mod xr;

use std::{
    collections::BTreeMap,
    fs,
    path::PathBuf,
    process::{Command, Output},
};

use tempfile::TempDir;

/// A working folder.
struct Lab(TempDir);

type Row = BTreeMap<String, String>;

impl Lab {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sightline"));
        command.args(arguments.split(' ')).current_dir(&self.0).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        // The larger one has a test of its own.
        command.env("SIGHTLINE_WHISPER_MODEL", "whisper-base");
        command
    }

    /// Standard output and standard error of a command that must end with `status`.
    #[track_caller]
    fn run(&self, arguments: &str, status: i32) -> (String, String) {
        let Output { status: ended, stdout, stderr } = self.command(arguments).output().unwrap();
        let (out, err) = (String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap());
        assert_eq!(ended.code(), Some(status), "sightline {arguments}\n{out}\n{err}");
        (out, err)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Also checks that the codebook beside it describes every event that the test brought about.
    fn table(&self, name: &str) -> Vec<Row> {
        let codebook = fs::read_to_string(self.path(name).with_file_name("codebook.csv")).unwrap_or_default();
        // The events of the toy task in a stored recording, of the example plugin, and of scripts.
        let is_added = |row: &str| row.contains(" pressed,") || row.contains(" hint,") || row.contains(" task_");
        let is_unknown = |row: &&str| row.contains("Not described by Sightline") && !is_added(row);
        let unknown = Vec::from_iter(codebook.lines().filter(is_unknown));
        assert!(unknown.is_empty(), "describe these in crates/analysis/results/src/export/events.txt: {unknown:#?}");
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    fn inspect(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("inspect {name} --json"), 0).0).unwrap()
    }
}

/// Some columns of each row.
fn columns(rows: &[Row], names: &str) -> Vec<String> {
    rows.iter().map(|row| Vec::from_iter(names.split(' ').map(|name| row[name].as_str())).join(" ")).collect()
}
