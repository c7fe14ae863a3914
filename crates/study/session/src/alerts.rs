//! What the operator must hear of at once. Each is put on the record too.

use serde_json::json;
use sightline_tick::Report;

use crate::flow::{Flow, Screen};

impl Flow {
    /// Tells of answers above their limits. It is called as each page is left, since someone who is unwell may never
    /// reach the last.
    pub(crate) fn raise_alerts(&mut self) {
        let Screen::Questions(form) = &mut self.step else { return };
        for alert in form.new_alerts() {
            self.event("alert", json!(alert));
            self.alerts.push(alert.message);
        }
    }

    /// Keeps what a phone sent too late for the attempt in which it was done.
    pub(crate) fn keep_late(&mut self, report: &Report) {
        let Report::LateFromPhone { trial, attempt, text, entered } = report else { return };
        self.event("phone_late", json!({ "trial": trial, "attempt": attempt, "text": text, "entered": entered }));
        let told = format!(
            "Input from the phone arrived after attempt {attempt} of trial {trial} had ended. It is recorded as \
             `phone_late`, and counts in no trial."
        );
        self.alerts.extend((!self.alerts.contains(&told)).then_some(told));
    }
}
