//! Brings the session's alerts to the operator: in the terminal, and in the window until they are acknowledged.

use bevy_egui::egui::{self, RichText};
use sightline_session::Session;

use crate::{tell, theme::ALERT};

/// How many of the session's alerts have been printed, and how many acknowledged.
#[derive(Default)]
pub(crate) struct Alerts {
    printed: usize,
    acknowledged: usize,
}

impl Alerts {
    /// After a tick.
    pub(crate) fn follow(&mut self, session: &Session) {
        let all = session.progress().alerts;
        all[self.printed..].iter().for_each(|alert| tell(alert));
        self.printed = all.len();
    }

    /// Those that have not been acknowledged.
    pub(crate) fn open<'a>(&self, session: &'a Session) -> &'a [String] {
        &session.progress().alerts[self.acknowledged..]
    }

    pub(crate) fn show(&mut self, ui: &mut egui::Ui, session: &Session) {
        let open = self.open(session);
        for alert in open {
            ui.label(RichText::new(crate::theme::plain(alert)).color(ALERT).size(17.0));
        }
        if !open.is_empty() && ui.button("Acknowledge").clicked() {
            self.acknowledged += open.len();
        }
    }
}
