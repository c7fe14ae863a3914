//! The operator's console: progress, measures and health, and the commands that go on the record.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, PrimaryEguiContext,
    egui::{self, Align2, RichText},
};
use sightline_audio::Output;
use sightline_desktop::DesktopInput;
use sightline_headset::Eyes;
use sightline_render::{Scenery, Shown};
use sightline_session::{Need, Phase, Progress};
use sightline_tick::{Command, Measure};
use sightline_xr::Headset;

use crate::{
    fitting,
    health::Health,
    run::Run,
    theme::{self, ALERT, INK, WARNING},
    validation::Verdict,
    watch::BY_OPERATOR,
    wearing::Wearing,
    wizard::Wizard,
};

const WIDTH: f32 = 330.0;
const MAX_NOTE_CHARS: usize = 2000;

#[derive(Resource, Default)]
pub(crate) struct Console {
    /// F1 has turned it from how it starts: shut where the participant sees the window, and otherwise open.
    toggled: bool,
    /// With the trial and phase that it was asked in, since the same command means something else after that.
    confirming: Option<(Command, (u32, Phase))>,
    verdict: Verdict,
    wizard: Wizard,
    note: String,
    /// Each with its time in the recording.
    notes: Vec<(f64, String)>,
}

/// `time_to_first_cue_s` is "Time to first cue". The unit stands by the value.
fn in_words(measure: &Measure) -> String {
    let units = [measure.unit, "s", "ms", "m", "deg", "bps", "hz"];
    let name = measure.name.rsplit_once('_').filter(|(_, last)| !measure.unit.is_empty() && units.contains(last));
    sightline_files::capitalised(&name.map_or(measure.name, |(name, _)| name).replace('_', " "))
}

impl Console {
    pub(crate) fn is_open(&self, run: &Run) -> bool {
        self.toggled == run.is_at_desk() || run.dispatcher.question().is_some()
    }
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    mut console: ResMut<Console>,
    mut run: ResMut<Run>,
    mut desktop: ResMut<DesktopInput>,
    mut wearing: Option<ResMut<Wearing>>,
    headset: Option<Res<Headset>>,
    (health, output, keys): (Res<Health>, Res<Output>, Res<ButtonInput<KeyCode>>),
    (shown, scenery, settings): (Res<Shown>, Res<Scenery>, Res<crate::OperatorPlugin>),
    camera: Single<(&Camera, &GlobalTransform), With<PrimaryEguiContext>>,
) {
    let (Ok(context), console) = (egui.ctx_mut(), &mut *console) else { return };
    if run.is_added() {
        *console = default();
    }
    console.toggled ^= keys.just_pressed(KeyCode::F1);
    run.keys_taken = false;
    let frame = theme::strip().fill(theme::CARD).inner_margin(12);
    let mut cover = |rect: egui::Rect| desktop.covered.push(Rect::new(rect.min.x, rect.min.y, rect.max.x, rect.max.y));
    if !console.is_open(&run) {
        // This much names no condition, and so a participant at the desk may see it.
        let failed = run.session.progress().validation_failed;
        if failed || !run.alerts.open(&run.session).is_empty() {
            cover(theme::pin(context, "verdict", Align2::RIGHT_TOP, frame, |ui| {
                ui.set_width(WIDTH);
                show_alerts(ui, &mut run);
                if failed {
                    console.verdict.show(ui, &mut run);
                }
            }));
        }
        return;
    }
    if let Some(gaze) = shown.body.gaze.filter(|_| !run.is_at_desk() || settings.mouse_tracker.is_some()) {
        let on_panel = sightline_render::nearest_hit(&gaze.ray, &shown.stage.panels);
        let target = gaze.ray.at(on_panel.unwrap_or_else(|| scenery.0.room().cast(&gaze.ray)).max(0.2));
        if let Ok(at) = camera.0.world_to_viewport(camera.1, target) {
            let painter = context.layer_painter(egui::LayerId::background());
            for (width, colour) in [(6.0, theme::CARD), (3.0, WARNING)] {
                painter.circle_stroke(egui::pos2(at.x, at.y), 16.0 - width / 2.0, egui::Stroke::new(width, colour));
            }
        }
    }
    let mut worn = wearing.as_deref_mut().zip(headset.as_deref()).filter(|_| run.is_worn());
    let covered = theme::pin(context, "console", Align2::RIGHT_TOP, frame, |ui| {
        let height = (context.content_rect().height() - 40.0).max(1.0);
        ui.set_width(WIDTH);
        ui.set_max_height(height);
        (ui.spacing_mut().item_spacing, ui.spacing_mut().button_padding) = (egui::vec2(6.0, 3.0), egui::vec2(9.0, 3.0));
        egui::ScrollArea::vertical().max_height(height).show(ui, |ui| {
            show_alerts(ui, &mut run);
            show_progress(ui, &run);
            let command = console.buttons(ui, &run);
            let note = console.take_note(ui, &mut run);
            run.commands.extend(command.into_iter().chain(note));
            console.wizard.show(ui, &mut run);
            ui.separator();
            console.verdict.show(ui, &mut run);
            ui.separator();
            health.show(ui, &run, *output, worn.as_ref().map(|(wearing, headset)| (&**wearing, *headset)));
            if let Some(hearing) = &mut run.hearing {
                ui.separator();
                hearing.show(ui);
            }
            let Run { dispatcher, microphones, .. } = &mut *run;
            if let Some(sensors) = dispatcher.sensors().filter(|sensors| !sensors.states().is_empty()) {
                ui.separator();
                crate::sensors::show(ui, sensors, microphones);
            }
            if let Some(handset) = &run.handset {
                ui.separator();
                handset.show(ui);
            }
            if let Some((wearing, headset)) = &mut worn {
                ui.separator();
                fitting::settings(ui, wearing, &headset.about);
                // Never within a trial, whose gaze would then be of two kinds.
                let is_free = run.session.trial().is_none() && !run.requires(Need::EyeTracker);
                if is_free && (wearing.input.fit.eye_gaze || wearing.eyes() == Eyes::Working) {
                    ui.checkbox(&mut wearing.input.fit.eye_gaze, "Gaze from the eyes");
                }
            }
            ui.separator();
            show_measures(ui, &run);
            run.remarks.iter().for_each(|remark| drop(ui.colored_label(WARNING, theme::plain(remark))));
        });
    });
    cover(covered);
}

fn show_alerts(ui: &mut egui::Ui, run: &mut Run) {
    run.alerts.show(ui, &run.session);
}

fn show_progress(ui: &mut egui::Ui, run: &Run) {
    let (progress, study) = (run.session.progress(), run.session.protocol().study());
    ui.label(RichText::new(format!("{}  ·  {}", run.session.participant().id, study.name)).size(19.0));
    let names = [progress.block, progress.condition].into_iter().filter(|name| !name.is_empty());
    ui.label(format!("Trial {} of {}: {}", progress.trial, progress.trials, Vec::from_iter(names).join(", ")));
    theme::bar(ui, progress.trial.saturating_sub(1) as f32 / progress.trials.max(1) as f32);
    ui.label(doing(&progress));
    match (progress.write_failure, progress.paused) {
        (Some(failure), _) => theme::error(ui, &unwritable(failure)),
        (None, Some(reason)) => drop(ui.colored_label(WARNING, theme::plain(reason))),
        (None, None) => {}
    }
}

pub(crate) fn doing(progress: &Progress) -> String {
    match progress.phase {
        Phase::Trial => format!("{} so far", clock(progress.elapsed_s)),
        phase => phase.to_string(),
    }
}

pub(crate) fn unwritable(failure: &str) -> String {
    let remedy = "Make room on the disk or connect it again. Resume is possible once writing works.";
    format!("The recording cannot be written: {failure}\n{remedy}")
}

fn show_measures(ui: &mut egui::Ui, run: &Run) {
    let values = run.session.progress().measures;
    if values.is_empty() {
        ui.weak("Measures appear with the first trial.");
    }
    for measure in run.session.protocol().measures() {
        let Some(value) = values.get(measure.name) else { continue };
        ui.horizontal(|ui| {
            ui.weak(in_words(measure)).on_hover_text(format!("{}\nIn the tables: {}", measure.meaning, measure.name));
            let digits = if value.fract() == 0.0 { 0 } else { 2 };
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.colored_label(INK, format!("{value:.digits$} {}", measure.unit).trim_end());
            });
        });
    }
}

impl Console {
    fn buttons(&mut self, ui: &mut egui::Ui, run: &Run) -> Option<Command> {
        let progress = run.session.progress();
        let (now, mut command) = ((progress.trial, progress.phase), None);
        self.confirming.take_if(|(_, asked)| *asked != now);
        ui.horizontal(|ui| {
            let (label, toggle, enabled) = match progress.paused {
                Some(_) => ("Resume", Command::Resume, run.can_resume()),
                None => ("Pause", Command::Pause(BY_OPERATOR.into()), true),
            };
            command = ui.add_enabled_ui(enabled, |ui| theme::primary(ui, label)).inner.clicked().then_some(toggle);
            let grave = [
                ("Skip", Command::Skip, progress.can_skip),
                ("Redo", Command::Redo, progress.can_redo),
                ("End run", Command::Abort, true),
            ];
            for (label, asked, enabled) in grave {
                if ui.add_enabled(enabled, egui::Button::new(label)).clicked() {
                    self.confirming = Some((asked, now));
                }
            }
        });
        let Some((asked, _)) = self.confirming.clone() else { return command };
        let (question, yes) = match (&asked, progress.phase) {
            (Command::Skip, Phase::Trial | Phase::Instructions) => {
                (format!("Skip trial {}? It is marked as skipped.", progress.trial), "Skip it")
            }
            (Command::Skip, phase) => (format!("Skip this {phase}? That is recorded."), "Skip it"),
            (Command::Redo, _) => {
                let trial = progress.redo_trial.unwrap_or(progress.trial);
                (
                    format!("Do trial {trial} again? Every attempt is kept, and the last completed one counts."),
                    "Redo it",
                )
            }
            _ => (
                "End this sitting? You can continue later with the same participant id, from this trial's start."
                    .into(),
                "End it",
            ),
        };
        ui.colored_label(WARNING, question);
        ui.horizontal(|ui| {
            let confirmed = ui.button(RichText::new(yes).color(ALERT)).clicked();
            if confirmed || ui.button("Go back").clicked() {
                (self.confirming, command) = (None, confirmed.then_some(asked));
            }
        });
        command
    }

    fn take_note(&mut self, ui: &mut egui::Ui, run: &mut Run) -> Option<Command> {
        let field = egui::TextEdit::singleline(&mut self.note).hint_text("A note for the record, then Enter");
        let field = ui.add(field.char_limit(MAX_NOTE_CHARS).margin(egui::vec2(6.0, 4.0)).desired_width(f32::INFINITY));
        run.keys_taken = field.has_focus();
        for (time_s, note) in self.notes.iter().rev().take(3) {
            ui.add(egui::Label::new(RichText::new(format!("{}  {note}", clock(*time_s))).weak()).truncate());
        }
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let note = entered.then(|| std::mem::take(&mut self.note).trim().to_owned()).filter(|note| !note.is_empty())?;
        self.notes.push((run.session.time_us() as f64 / 1e6, note.clone()));
        Some(Command::Note(note))
    }
}

/// Minutes and seconds.
fn clock(seconds: f64) -> String {
    sightline_replay::clock((seconds * sightline_tick::TICK_HZ as f64) as u64, 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_measure_is_named_without_its_unit_or_underscores() {
        let named = [("note_time_s", "s"), ("error_deg", "°"), ("order_errors", ""), ("plan_b_s", "")];
        let words = named.map(|(name, unit)| in_words(&Measure { name, unit, meaning: "" }));
        assert_eq!(words, ["Note time", "Error", "Order errors", "Plan b s"]);
    }
}
