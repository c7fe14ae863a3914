//! The menu of microphones, and the meter of their level.

use std::thread;

use bevy_egui::egui;
use crossbeam_channel::{Receiver, unbounded};
use sightline_speech_to_text::Microphone;

use crate::theme::{ALERT, GOOD};

/// The meter's scale runs from here to full scale.
const METER_DB: f32 = -70.0;
/// Above this mean level, the peaks of speech are clipped.
const TOO_LOUD_DB: f32 = -6.0;

#[derive(Default)]
pub(crate) struct Microphones {
    /// As the settings name it, or as it was last chosen. `None` is the system's default.
    pub(crate) wanted: Option<String>,
    known: Vec<Microphone>,
    listing: Option<Receiver<Vec<Microphone>>>,
}

pub(crate) fn meter(ui: &mut egui::Ui, level_db: Option<f32>) {
    let level_db = level_db.unwrap_or(METER_DB);
    let meter = egui::ProgressBar::new(1.0 - level_db / METER_DB).desired_height(8.0);
    ui.add(meter.fill(if level_db > TOO_LOUD_DB { ALERT } else { GOOD }));
}

impl Microphones {
    pub(crate) fn wanting(wanted: Option<String>) -> Self {
        Self { wanted, ..Self::default() }
    }

    /// Gives a choice in the frame in which it is made.
    pub(crate) fn choose(&mut self, ui: &mut egui::Ui, in_use: Option<Microphone>) -> Option<Option<String>> {
        self.known =
            self.listing.get_or_insert_with(list).try_recv().unwrap_or_else(|_| std::mem::take(&mut self.known));
        let name = in_use.as_ref().map_or("none", |microphone| &microphone.name);
        let menu = egui::ComboBox::from_id_salt(ui.next_auto_id()).selected_text(format!("Microphone: {name}"));
        let menu = menu.width(ui.available_width()).truncate().show_ui(ui, |ui| {
            let mut chosen =
                ui.selectable_label(self.wanted.is_none(), "The system's default").clicked().then_some(None);
            for microphone @ Microphone { id, name } in &self.known {
                let is_shared = self.known.iter().any(|other| other.name == *name && other.id != *id);
                let label = if is_shared { format!("{name} ({id})") } else { name.clone() };
                if ui.selectable_label(self.wanted.is_some() && in_use.as_ref() == Some(microphone), label).clicked() {
                    chosen = Some(Some(id.clone()));
                }
            }
            chosen
        });
        // One may have been plugged in since the last time.
        if menu.response.clicked() {
            self.listing = None;
        }
        menu.inner.flatten().inspect(|chosen| self.wanted.clone_from(chosen))
    }
}

/// On another thread, since the system can take a second to answer.
fn list() -> Receiver<Vec<Microphone>> {
    let (send, listing) = unbounded();
    thread::spawn(move || send.send(sightline_speech_to_text::microphones()));
    listing
}
