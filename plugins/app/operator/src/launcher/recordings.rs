//! The launcher's list of recordings. Each opens in a viewer of its own, so that none can disturb a run.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
    time::{Duration, Instant},
};

use bevy_egui::egui;
use crossbeam_channel::{Receiver, bounded};
use sightline_recording::recordings_in;

use crate::theme;

const SHOWN: usize = 40;
const FRESH: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(crate) struct Recordings {
    /// When and where they were looked for, and the newest first.
    found: Option<(Instant, PathBuf, Vec<PathBuf>)>,
    /// Of the viewer that was opened last.
    failure: Option<Receiver<String>>,
    error: Option<String>,
}

impl Recordings {
    pub(crate) fn show(&mut self, ui: &mut egui::Ui, data: &Path) {
        self.found.take_if(|(when, folder, _)| when.elapsed() > FRESH || folder != data);
        let (.., files) = self.found.get_or_insert_with(|| (Instant::now(), data.into(), newest(data)));
        ui.weak(if files.is_empty() { "There is no recording in it." } else { "The newest come first." });
        ui.weak("Drop any other recording on this window.");
        let label = |file: &Path| file.strip_prefix(data).unwrap_or(file).display().to_string();
        let clicked: Vec<_> = files.iter().filter(|file| ui.button(label(file)).clicked()).cloned().collect();
        clicked.iter().for_each(|file| self.watch(file));
        self.show_error(ui);
    }

    /// Why the viewer that was opened last has failed, if it has.
    pub(crate) fn show_error(&mut self, ui: &mut egui::Ui) {
        self.error = self.failure.as_ref().and_then(|failure| failure.try_recv().ok()).or(self.error.take());
        if let Some(error) = &self.error {
            theme::error(ui, error);
        }
    }

    pub(crate) fn watch(&mut self, file: &Path) {
        let ((fail, failure), file) = (bounded(1), file.to_owned());
        (self.failure, self.error) = (Some(failure), None);
        std::thread::spawn(move || {
            let replay = |program| Command::new(program).args(["replay", "--"]).arg(file).stdin(Stdio::null()).output();
            _ = match env::current_exe().and_then(replay) {
                Ok(Output { status, .. }) if status.success() => Ok(()),
                Ok(Output { stderr, .. }) => fail.send(String::from_utf8_lossy(&stderr).trim().into()),
                Err(error) => fail.send(format!("The viewer could not be started: {error}")),
            };
        });
    }
}

/// Those in `data/<study>/<participant>/`.
fn newest(data: &Path) -> Vec<PathBuf> {
    let inside = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let participants = inside(data.into()).flat_map(inside);
    let mut files = Vec::from_iter(participants.flat_map(|folder| recordings_in(&folder).unwrap_or_default()));
    files.sort_by_cached_key(|file| std::cmp::Reverse(file.metadata().and_then(|file| file.modified()).ok()));
    files.truncate(SHOWN);
    files
}
