//! The launcher's way to a headset that was connected after the start.

use std::thread::{self, JoinHandle};

use bevy_egui::egui;
use sightline_xr::{About, NoHeadset};

use crate::theme;

/// It looks only when the operator asks, because looking starts SteamVR.
pub(crate) struct HeadsetSearch {
    /// The cause, and the remedy.
    why: String,
    has_looked: bool,
    looking: Option<JoinHandle<Result<About, NoHeadset>>>,
}

impl HeadsetSearch {
    pub fn new(why: String) -> Self {
        Self { why, has_looked: false, looking: None }
    }

    pub fn is_looking(&self) -> bool {
        self.looking.is_some()
    }

    /// Whether a headset has just been found.
    pub fn show(&mut self, ui: &mut egui::Ui) -> bool {
        match self.looking.take_if(|looking| looking.is_finished()).and_then(|looking| looking.join().ok()) {
            Some(Ok(_)) => return true,
            Some(Err(why)) => (self.why, self.has_looked) = (why.to_string(), true),
            None => {}
        }
        ui.horizontal_wrapped(|ui| {
            if self.is_looking() {
                ui.spinner();
                ui.label("Looking for a headset.");
                return;
            }
            let warning = "No headset was found, so this runs on the desktop.";
            ui.colored_label(theme::WARNING, warning).on_hover_text(&self.why);
            if ui.small_button("Look again").clicked() {
                self.looking = Some(thread::spawn(sightline_xr::probe));
            }
        });
        if self.has_looked && !self.is_looking() {
            ui.weak(format!("Still none: {}", self.why.replace("\n    ", ". ")));
        }
        false
    }
}
