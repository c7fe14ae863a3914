//! The adapter for rfd: the system's dialog for choosing a file or a folder.

use std::{
    path::{Path, PathBuf},
    thread::{self, JoinHandle},
};

use bevy_egui::egui;

#[derive(Clone, Copy)]
pub(super) enum Wanted {
    Study,
    Folder,
}

/// It is open on a thread of its own, so that the window goes on drawing.
#[derive(Default)]
pub(super) struct Dialog(Option<JoinHandle<Option<PathBuf>>>);

impl Dialog {
    /// A field with a button that fills it. The dialog opens at the folder `start`. Gives whether something was chosen.
    pub fn field(&mut self, ui: &mut egui::Ui, text: &mut String, hint: &str, wanted: Wanted, start: &Path) -> bool {
        let row = egui::vec2(ui.available_width(), 30.0);
        ui.allocate_ui_with_layout(row, egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if ui.add_enabled(self.0.is_none(), egui::Button::new("Browse…")).clicked() {
                let start = std::path::absolute(start).unwrap_or_default();
                let start = start.ancestors().find(|folder| folder.is_dir()).map(Path::to_owned).unwrap_or_default();
                self.0 = Some(thread::spawn(move || {
                    let dialog = rfd::FileDialog::new().set_directory(start);
                    match wanted {
                        Wanted::Study => dialog.set_title("Open a study").add_filter("Studies", &["toml"]).pick_file(),
                        Wanted::Folder => dialog.set_title("Choose the data folder").pick_folder(),
                    }
                }));
            }
            super::field(ui, text, hint);
        });
        let chosen = self.0.take_if(|open| open.is_finished()).and_then(|open| open.join().ok().flatten());
        chosen.map(|path| *text = path.display().to_string()).is_some()
    }
}
