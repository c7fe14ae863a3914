//! The home screen's choice of a study: a built-in one, a recent one, or a file.

use std::path::Path;

use bevy_egui::egui;
use sightline_settings::{Recent, recent_file};

use super::{
    dialog::{Dialog, Wanted},
    unquoted,
};

/// A built-in study, as the home screen presents it.
#[derive(Debug, Clone, Copy)]
pub struct BuiltInStudy {
    /// As the commands take it.
    pub name: &'static str,
    /// What participants do in it, and what it compares.
    pub description: &'static str,
    /// How long a simulated participant takes. People also have to read.
    pub minutes: u32,
}

pub(super) struct Studies {
    built_in: &'static [BuiltInStudy],
    recent: Vec<Recent>,
    dialog: Dialog,
    /// A name or a path.
    pub typed: String,
}

impl Studies {
    /// With the study that was last used chosen, and else the first. Also gives that study's data folder.
    pub fn new(built_in: &'static [BuiltInStudy]) -> (Self, Option<String>) {
        let recent = Recent::all(&recent_file());
        let first = || Recent { study: built_in.first().map_or("", |study| study.name).into(), data: None };
        let Recent { study, data } = recent.first().cloned().unwrap_or_else(first);
        (Self { built_in, recent, dialog: Dialog::default(), typed: study }, data)
    }

    pub fn chosen(&self) -> &str {
        unquoted(&self.typed)
    }

    /// Remembers the chosen study with its data folder, which is `None` if it is the usual one.
    pub fn note(&mut self, data: Option<&Path>) {
        let whole = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.into()).display().to_string();
        let file = Some(Path::new(self.chosen())).filter(|path| path.is_file());
        let study = file.map_or_else(|| self.chosen().into(), whole);
        self.recent = Recent { study, data: data.map(whole) }.note(&recent_file());
    }

    /// `summary` is of the chosen study, for one that is not built in. Gives the recent entry of a study that has just
    /// been chosen, so that it goes on in its own data folder.
    pub fn show(&mut self, ui: &mut egui::Ui, summary: Option<String>) -> Option<Recent> {
        let mut is_chosen = false;
        let mut row = |ui: &mut egui::Ui, studies: Vec<(String, &str)>| {
            for (label, study) in studies {
                let button = egui::Button::new(label).selected(unquoted(&self.typed) == study);
                if ui.add(button).on_hover_text(study).clicked() {
                    (self.typed, is_chosen) = (study.into(), true);
                }
            }
        };
        ui.horizontal_wrapped(|ui| row(ui, self.built_in.iter().map(|it| (it.name.into(), it.name)).collect()));
        let own = self.recent.iter().filter(|recent| self.built_in.iter().all(|it| it.name != recent.study));
        let name = |path: &str| Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let own = Vec::from_iter(own.map(|recent| (name(&recent.study), &*recent.study)));
        if !own.is_empty() {
            ui.horizontal_wrapped(|ui| {
                super::caption(ui, "Recent");
                row(ui, own);
            });
        }
        let start = Path::new(".").join(self.chosen());
        is_chosen |= self.dialog.field(ui, &mut self.typed, "Or your own study's file", Wanted::Study, &start);
        let built_in = self.built_in.iter().find(|study| study.name == self.chosen()).map(|study| {
            let BuiltInStudy { description, minutes, .. } = study;
            format!("{description} A simulated participant takes {minutes} minutes.")
        });
        // Its height is fixed, so that no button moves while a study is being read.
        ui.allocate_ui(egui::vec2(ui.available_width(), 42.0), |ui| {
            ui.set_min_height(42.0);
            ui.weak(built_in.or(summary).unwrap_or_default());
        });
        self.recent.iter().find(|recent| is_chosen && recent.study == self.chosen()).cloned()
    }
}
