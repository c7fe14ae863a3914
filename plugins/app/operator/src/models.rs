//! The language model and the voice, for a study that uses them: tried before the start, and shown in the console.

use std::{
    sync::Arc,
    thread::{self, JoinHandle},
};

use bevy_egui::egui;
use sightline_dispatch::Tally;
use sightline_llm::Settings;
use sightline_session::Protocol;
use sightline_tick::Needs;

use crate::theme::{self, ALERT, GOOD, fact};

/// What trying found, each with its remedy.
pub(crate) struct Tried {
    /// Why a model that the study needs does not answer.
    pub(crate) model: Option<String>,
    /// What is wrong with the task's own equipment.
    pub(crate) equipment: Option<String>,
}

/// Asks each model with the study's own prompts, so that no trial meets a refusal or waits while a local server loads the
/// model, and tries the task's own equipment.
pub(crate) fn try_models(settings: Settings, protocol: Arc<Protocol>) -> JoinHandle<Tried> {
    thread::spawn(move || {
        let failure = sightline_llm::check_study(&settings, protocol.needs(), protocol.probes()).err();
        let model = failure.map(|failure| format!("This study asks a language model, but {failure}"));
        Tried { model, equipment: protocol.check().err() }
    })
}

/// The voice that speaks freely, as the recording's header names it.
pub(crate) fn voice(settings: &Settings) -> String {
    let chosen = [&settings.voice_name, &settings.voice_model].into_iter().flatten();
    chosen.fold(format!("{:?}", settings.voice).to_lowercase(), |name, part| format!("{name} {part}"))
}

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
