//! For a study with a phone: the code that joins it, and its place in the run.

use bevy_egui::egui::{self, Color32, Rect, Sense, Vec2};
use sightline_phone::Phone;
use sightline_session::Session;
use sightline_tick::{InputFrame, PHONE_PANEL, Panel, Report};

use crate::{
    tell,
    theme::{ALERT, GOOD, fact},
};

/// The side of the code's squares in points, and the white round it in squares.
const MODULE: f32 = 4.0;
const QUIET_ZONE: usize = 4;

pub(crate) struct Handset {
    phone: Phone,
    /// As it was last recorded.
    was_connected: Option<bool>,
}

impl Handset {
    /// Fails with the cause and the remedy.
    pub(crate) fn start(address: Option<&str>) -> Result<Self, String> {
        let phone = Phone::serve(address)?;
        tell(&format!("The phone joins at {}", phone.url()));
        Ok(Self { phone, was_connected: None })
    }

    pub(crate) fn is_connected(&self) -> bool {
        self.phone.is_connected()
    }

    /// Before a tick. What was done on the phone waits while no trial is `running`.
    pub(crate) fn add_to(&mut self, frame: &mut InputFrame, now_us: u64, running: bool) {
        let connected = self.is_connected();
        if self.was_connected.replace(connected) != Some(connected) {
            let value = if connected { "connected" } else { "not connected" }.into();
            frame.reports.push(Report::Device { what: "phone".into(), value });
        }
        if running {
            self.phone.add_to(frame, now_us);
        }
    }

    /// After a tick.
    pub(crate) fn follow(&self, session: &Session) {
        self.phone.show(screen(session));
    }

    pub(crate) fn show(&self, ui: &mut egui::Ui) {
        if self.is_connected() {
            return fact(ui, "Phone", "connected", GOOD);
        }
        fact(ui, "Phone", "not connected: scan this", ALERT);
        let rows = self.phone.code();
        let side = (rows.len() + 2 * QUIET_ZONE) as f32 * MODULE;
        let (card, _) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
        ui.painter().rect_filled(card, 0.0, Color32::WHITE);
        for (y, row) in rows.iter().enumerate() {
            for (x, _) in row.iter().enumerate().filter(|(_, is_dark)| **is_dark) {
                let corner = card.min.round() + egui::vec2((x + QUIET_ZONE) as f32, (y + QUIET_ZONE) as f32) * MODULE;
                ui.painter().rect_filled(Rect::from_min_size(corner, Vec2::splat(MODULE)), 0.0, Color32::BLACK);
            }
        }
        ui.weak(self.phone.url());
    }
}

/// What the phone is to show, while a trial is done on it.
pub(crate) fn screen(session: &Session) -> Option<&Panel> {
    session.stage().panels.iter().find(|panel| panel.id == PHONE_PANEL)
}
