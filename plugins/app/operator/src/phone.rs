//! For a study with a phone: the code that joins it, and its place in the run.

use bevy_egui::egui::{self, Color32, Rect, Sense, Vec2};
use sightline_phone::Phone;
use sightline_session::{PendingSession, Session};
use sightline_tick::{Command, InputFrame, PHONE_PANEL, Panel, Report};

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
    /// The last trial on the phone, until the phone is connected after it.
    unheard: Option<u32>,
}

impl Handset {
    /// Fails with the cause and the remedy.
    pub(crate) fn start(address: Option<&str>, sitting: &PendingSession) -> Result<Self, String> {
        let phone = Phone::serve(address, sitting.identity()).map_err(|error| error.to_string())?;
        phone.translate(sitting.protocol().study().language.part("phone"));
        tell(&format!("The phone joins at {}", phone.url()));
        Ok(Self { phone, was_connected: None, unheard: None })
    }

    pub(crate) fn is_connected(&self) -> bool {
        self.phone.is_connected()
    }

    /// Before a tick. What was done on the phone waits while its trial is not `running`.
    pub(crate) fn add_to(&mut self, frame: &mut InputFrame, now_us: u64, running: bool) {
        let connected = self.is_connected();
        if self.was_connected.replace(connected) != Some(connected) {
            let value = if connected { "connected" } else { "not connected" }.into();
            frame.reports.push(Report::Device { what: "phone".into(), value });
        }
        // What waits for an attempt that now ends must be recorded in this tick, which may be the last.
        if frame.commands.iter().any(|command| matches!(command, Command::Skip | Command::Redo | Command::Abort)) {
            self.phone.show(None, None);
        }
        self.phone.add_late_to(frame);
        if running {
            self.phone.add_to(frame, now_us);
        }
    }

    /// After a tick.
    pub(crate) fn follow(&mut self, session: &Session) {
        let (progress, panel) = (session.progress(), screen(session));
        self.phone.show(progress.attempt.map(|attempt| (progress.trial, attempt)), panel);
        self.phone.set_paused(progress.paused.is_some());
        self.unheard = panel.map(|_| progress.trial).or(self.unheard).filter(|_| !self.phone.is_connected());
    }

    /// Before the recording is closed: stops a session that is still going, with what waits on the record. Gives a
    /// warning if the phone may hold more.
    pub(crate) fn close(&mut self, session: &mut Session) -> Option<String> {
        if !session.is_finished() {
            let mut frame = InputFrame { commands: vec![Command::Abort], ..InputFrame::default() };
            self.add_to(&mut frame, session.time_us(), false);
            session.tick(frame);
        }
        self.phone.end();
        self.unheard.map(|trial| {
            format!(
                "The phone has not been connected since trial {trial}, and may hold notes that are not recorded. Its \
                 page lists them. They are recorded if this participant goes on with the same phone."
            )
        })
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
