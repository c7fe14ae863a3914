//! The console's part for an operator who is the guidance policy: a Wizard of Oz.

use std::collections::BTreeSet;

use bevy_egui::egui::{self, RichText};
use serde_json::{Value, json};

use crate::{
    run::Run,
    theme::{self, WARNING},
};

const MAX_WORDS_CHARS: usize = 300;

#[derive(Default)]
pub(crate) struct Wizard {
    /// In place of the next cue's own sentence.
    words: String,
    /// The modalities that the wizard has unticked.
    off: BTreeSet<String>,
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

impl Wizard {
    /// Shows nothing unless the running trial has a wizard.
    pub fn show(&mut self, ui: &mut egui::Ui, run: &mut Run) {
        let Some(question) = run.dispatcher.question() else { return };
        ui.separator();
        match run.session.trial().and_then(|trial| trial.situation()) {
            Some(_) => ui.label(RichText::new("You are the assistant").size(17.0)),
            None => ui.label(RichText::new("The participant waits for your cue").size(17.0).color(WARNING)),
        };
        ui.horizontal_wrapped(|ui| {
            for modality in texts(&question["modalities"]) {
                if ui.checkbox(&mut !self.off.contains(modality), modality).clicked() && !self.off.remove(modality) {
                    self.off.insert(modality.into());
                }
            }
        });
        let field = egui::TextEdit::singleline(&mut self.words).hint_text("Your own words for the next cue, if any");
        let field = ui.add(field.char_limit(MAX_WORDS_CHARS).margin(egui::vec2(6.0, 4.0)).desired_width(f32::INFINITY));
        let mut chosen = None;
        for step in question["steps"].as_array().into_iter().flatten().filter(|step| step["possible"] == true) {
            let mut label = step["text"].as_str().unwrap_or_default().to_owned();
            label.extend(step["spoils_in_s"].is_number().then_some("  (urgent)"));
            label.extend((step["id"] == question["amma"]["step"]).then_some("  (AMMA's choice)"));
            let button = egui::Button::new(theme::plain(&label)).wrap().min_size(egui::vec2(ui.available_width(), 0.0));
            chosen = ui.add(button).clicked().then(|| step["id"].clone()).or(chosen);
        }
        let modalities = json!(Vec::from_iter(texts(&question["modalities"]).filter(|it| !self.off.contains(*it))));
        run.keys_taken |= field.has_focus();
        if let Some(step) = chosen {
            let words = Some(std::mem::take(&mut self.words).trim().to_owned()).filter(|words| !words.is_empty());
            run.dispatcher.choose(
                json!({ "step": step, "modalities": modalities, "words": words, "reason": sightline_tick::WIZARD }),
            );
        }
    }
}
