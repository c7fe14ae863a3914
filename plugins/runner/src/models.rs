//! The console's account of the language model and the voice, for a study that uses them.

use bevy_egui::egui;
use sightline_language::Tally;
use sightline_tick::Needs;

use crate::theme::{self, ALERT, GOOD, fact};

pub(crate) fn show(ui: &mut egui::Ui, tally: &Tally, needs: Needs) {
    let Tally { pending, answered, failed, unspoken, latency, failure, .. } = tally;
    if needs.chat || needs.vision || answered + failed > 0 {
        let last = latency.map(|latency| format!(", the last in {:.1} s", latency.as_secs_f32())).unwrap_or_default();
        let state = format!("{answered} answered{last}\n{pending} waiting, {failed} failed");
        fact(ui, "Model", state, if *failed > 0 { ALERT } else { GOOD });
    }
    if *unspoken > 0 {
        fact(ui, "Voice", format!("{unspoken} not spoken"), ALERT);
    }
    failure.iter().for_each(|failure| theme::error(ui, failure));
}
