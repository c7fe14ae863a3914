//! What the window shows over a run. The participant may be looking, so nothing here names a block or a condition.

use bevy::{prelude::*, window::CursorOptions};
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, RichText},
};
use sightline_audio::Output;
use sightline_desktop::DesktopInput;
use sightline_headset::Eyes;
use sightline_language::Language;
use sightline_tick::{Command, Hint};

use crate::{
    console::{self, Console},
    run::Run,
    theme,
    watch::BY_OPERATOR,
    wearing::Wearing,
};

#[derive(Default)]
pub(crate) struct State {
    legend_hidden: bool,
    confirming: bool,
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    mut run: ResMut<Run>,
    mut desktop: ResMut<DesktopInput>,
    output: Res<Output>,
    console: Res<Console>,
    wearing: Option<Res<Wearing>>,
    keys: Res<ButtonInput<KeyCode>>,
    mut cursor: Single<&mut CursorOptions>,
    mut state: Local<State>,
) {
    let Ok(context) = egui.ctx_mut() else { return };
    let typing = run.session.progress().typing;
    state.legend_hidden ^= keys.just_pressed(KeyCode::KeyH) && !run.keys_taken && !typing;
    let eyes = wearing.filter(|_| run.is_worn()).map(|wearing| (wearing.input.fit.eye_gaze, wearing.eyes()));
    let (simulated, paused) = (run.session.participant().simulated, run.session.progress().paused.is_some());
    let (mut covered, language) = (Vec::new(), run.session.protocol().study().language.clone());

    let unheard = run.hearing.as_ref().and_then(|hearing| hearing.warning());
    let banner = match () {
        () if unheard.is_some() => unheard.as_deref(),
        () if run.is_on_phone && run.handset.as_ref().is_some_and(|handset| !handset.is_connected()) => {
            Some("The phone is not connected: F1 shows its code")
        }
        () if simulated && !run.audible => Some("SIMULATED participant  ·  speech is not played aloud"),
        () if simulated => Some("SIMULATED participant"),
        () if run.audible && *output != Output::Working => Some("No sound: check the headphones or speakers"),
        () if eyes == Some((true, Eyes::Silent)) => Some("The eye tracker sends nothing: gaze is recorded as lost"),
        () if matches!(eyes, Some((false, _))) => Some("Head gaze stands in for eye gaze"),
        () => None,
    };
    if let Some(words) = banner {
        let frame = theme::strip().fill(theme::WARNING);
        covered.push(theme::pin(context, "banner", Align2::CENTER_TOP, frame, |ui| {
            ui.add(egui::Label::new(RichText::new(words).color(egui::Color32::BLACK)).extend());
        }));
    }

    let hint = |control, effect: &str| Hint { control, effect: effect.into() };
    let mut controls = if state.legend_hidden || typing || !run.is_at_desk() { Vec::new() } else { desktop.legend() };
    if !controls.is_empty() && run.session.trial().is_none() {
        controls.insert(1, hint("Click", "choose"));
    }
    if !state.legend_hidden {
        controls.extend([hint("Esc", "pause"), hint("F1", "operator's console")]);
        controls.extend((!typing).then(|| hint("H", "hide this")));
        covered.push(legend(context, &controls, &language));
    }

    let is_hidden = run.session.trial().is_some_and(|trial| desktop.hides_cursor(trial));
    let is_visible = !is_hidden || paused || console.is_open(&run);
    cursor.reborrow().map_unchanged(|cursor| &mut cursor.visible).set_if_neq(is_visible);

    if paused && !console.is_open(&run) {
        let command = pause_menu(context, &run, &mut state.confirming);
        run.commands.extend(command);
    } else {
        state.confirming = false;
        if let (Some(trial), Some(pointer)) = (run.session.trial(), context.pointer_latest_pos()) {
            hints(context, pointer, &desktop.hints(trial, run.session.body()), &language);
        }
    }
    desktop.covered = covered.iter().map(|rect| Rect::new(rect.min.x, rect.min.y, rect.max.x, rect.max.y)).collect();
}

/// Sets a control and its effect side by side, with spaces that a line does not break at.
fn append(job: &mut egui::text::LayoutJob, hint: &Hint, size: f32, language: &Language) {
    let format = |color| egui::TextFormat::simple(egui::FontId::proportional(size), color);
    job.append(&language.words(hint.control).replace(' ', "\u{a0}"), 0.0, format(theme::ACCENT));
    job.append(&format!(" {}", language.words(&hint.effect)).replace(' ', "\u{a0}"), 0.0, format(theme::INK));
}

fn legend(context: &egui::Context, controls: &[Hint], language: &Language) -> egui::Rect {
    let mut job = egui::text::LayoutJob::default();
    for (index, hint) in controls.iter().enumerate() {
        if index > 0 {
            job.append("      ", 0.0, egui::TextFormat::simple(egui::FontId::proportional(13.0), theme::INK));
        }
        append(&mut job, hint, 13.0, language);
    }
    job.wrap.max_width = context.content_rect().width() - 60.0;
    let galley = context.fonts_mut(|fonts| fonts.layout_job(job));
    theme::pin(context, "legend", Align2::CENTER_BOTTOM, theme::strip(), |ui| drop(ui.label(galley)))
}

/// Painted, not laid out as a widget, so that it can never take a click.
fn hints(context: &egui::Context, pointer: egui::Pos2, hints: &[Hint], language: &Language) {
    if hints.is_empty() {
        return;
    }
    let mut job = egui::text::LayoutJob::default();
    for (index, hint) in hints.iter().enumerate() {
        if index > 0 {
            job.append("\n", 0.0, egui::TextFormat::default());
        }
        append(&mut job, hint, 14.0, language);
    }
    let painter = context.layer_painter(egui::LayerId::new(egui::Order::Tooltip, "hints".into()));
    let (galley, padding) = (painter.layout_job(job), egui::vec2(8.0, 4.0));
    let corner = (pointer + egui::vec2(28.0, 24.0)).min(context.content_rect().max - galley.size() - padding * 2.0);
    painter.rect_filled(egui::Rect::from_min_size(corner, galley.size()).expand2(padding), 6.0, theme::strip().fill);
    painter.galley(corner, galley, theme::INK);
}

fn pause_menu(context: &egui::Context, run: &Run, confirming: &mut bool) -> Option<Command> {
    let progress = run.session.progress();
    let mut command = None;
    theme::dim(context, 170);
    theme::card(context, "pause", Align2::CENTER_CENTER, 520.0, |ui| {
        if *confirming {
            ui.heading("End this run?");
            ui.label("A trial in progress is kept and marked as aborted.");
            ui.label("In a study, use the same participant id to continue from that trial's start.");
            ui.horizontal(|ui| {
                // Not where End run was, so that a double click cannot confirm.
                if ui.button(RichText::new("End it").color(theme::ALERT)).clicked() {
                    command = Some(Command::Abort);
                }
                *confirming = !theme::primary(ui, "Go back").clicked();
            });
            return;
        }
        ui.heading("Paused");
        if let Some(failure) = progress.write_failure {
            theme::error(ui, &console::unwritable(failure));
        } else if let Some(reason) = progress.paused.filter(|reason| *reason != BY_OPERATOR) {
            ui.colored_label(theme::WARNING, theme::plain(reason));
        }
        let doing = console::doing(&progress);
        ui.label(format!(
            "{}  ·  part {} of {}  ·  {doing}",
            run.session.participant().id,
            progress.trial,
            progress.trials
        ));
        theme::bar(ui, progress.trial.saturating_sub(1) as f32 / progress.trials.max(1) as f32);
        ui.weak(format!("Recording to {}", progress.recording.display()));
        ui.horizontal(|ui| {
            if ui.add_enabled_ui(run.can_resume(), |ui| theme::primary(ui, "Resume")).inner.clicked() {
                command = Some(Command::Resume);
            }
            *confirming = ui.button("End run").clicked();
        });
    });
    command
}
