//! The operator's side of the eye tracker's check: what it found, and whether to try again or go on anyway.

use bevy_egui::egui::{self, RichText, Ui};
use sightline_gaze::{Limits, Quality};
use sightline_session::Phase;
use sightline_tick::Command;

use crate::{
    run::Run,
    theme::{self, ALERT, GOOD, INK, WARNING},
};

const MAX_REASON_CHARS: usize = 500;
const MAP_SIDE: f32 = 130.0;

#[derive(Default)]
pub(crate) struct Verdict {
    /// What has been typed, while an override waits to be confirmed.
    reason: Option<String>,
}

impl Verdict {
    pub(crate) fn show(&mut self, ui: &mut Ui, run: &mut Run) {
        let (progress, limits) = (run.session.progress(), run.session.protocol().study().validation);
        match (progress.validation_point, progress.gaze_quality) {
            (Some(point), _) => drop(ui.label(format!("Checking the gaze: dot {point} of {}", limits.points))),
            (None, Some(quality)) => show_quality(ui, quality, &limits, progress.validation_failed),
            (None, None) => {}
        }
        let (is_due, has_failed) = (progress.validation_is_due, progress.validation_failed);
        if progress.phase != Phase::Validation || !is_due {
            self.reason = None;
            if is_due {
                ui.weak("The gaze will be checked before the next trial.");
            } else if ui.button("Check the gaze before the next trial").clicked() {
                run.commands.push_back(Command::Validate);
            }
            return;
        }
        let Some(reason) = &mut self.reason else {
            ui.horizontal(|ui| {
                if theme::primary(ui, if has_failed { "Check again" } else { "Check from the first dot" }).clicked() {
                    run.commands.push_back(Command::Validate);
                }
                self.reason = ui.button("Override").clicked().then(String::new);
            });
            return;
        };
        ui.colored_label(WARNING, "Go on although the gaze check has not passed? The trials are marked as overridden.");
        let field = egui::TextEdit::singleline(reason).hint_text("Why, for the record").char_limit(MAX_REASON_CHARS);
        run.keys_taken |= ui.add(field.margin(egui::vec2(6.0, 4.0)).desired_width(f32::INFINITY)).has_focus();
        let reason = reason.trim().to_owned();
        ui.horizontal(|ui| {
            let confirmed = ui.button(RichText::new("Go on anyway").color(ALERT)).clicked();
            run.commands.extend(confirmed.then_some(Command::Override(reason)));
            if confirmed || ui.button("Go back").clicked() {
                self.reason = None;
            }
        });
    }
}

/// `is_open` while the operator has yet to decide about it.
fn show_quality(ui: &mut Ui, quality: &Quality, limits: &Limits, is_open: bool) {
    let (verdict, colour) = if quality.faults.is_empty() { ("passed", GOOD) } else { ("failed", ALERT) };
    theme::fact(ui, "Check of the gaze", verdict, colour);
    let figures = [
        ("Accuracy", quality.accuracy_deg, limits.accuracy_deg, "°"),
        ("Worst point", quality.worst_point_deg, limits.worst_point_deg, "°"),
        ("Precision", quality.precision_deg, limits.precision_deg, "°"),
        ("Data loss", quality.data_loss_percent, limits.data_loss_percent, "%"),
    ];
    for (name, found, most, unit) in figures {
        if let Some(found) = found {
            theme::fact(
                ui,
                name,
                format!("{found:.2}{unit}, at most {most}{unit}"),
                if found > most { ALERT } else { INK },
            );
        }
    }
    if is_open {
        // The later faults mostly follow from the first.
        quality.faults.first().inspect(|fault| theme::error(ui, &fault.to_string()));
        if !quality.points.is_empty() {
            ui.vertical_centered(|ui| show_map(ui, quality, limits));
        }
    }
}

/// Each point, with a line to the mean gaze at it.
fn show_map(ui: &mut Ui, quality: &Quality, limits: &Limits) {
    let (response, painter) = ui.allocate_painter(egui::Vec2::splat(MAP_SIDE), egui::Sense::hover());
    painter.rect_filled(response.rect, 6.0, ui.visuals().extreme_bg_color);
    let scaled = |[x, y]: [f64; 2]| egui::vec2(x as f32, -y as f32) * MAP_SIDE / (3.0 * limits.spread_deg as f32);
    for point in &quality.points {
        let target = response.rect.center() + scaled(point.target_deg);
        let colour = if point.accuracy_deg.is_some_and(|found| found <= limits.accuracy_deg) { GOOD } else { ALERT };
        painter.circle_stroke(target, 4.0, egui::Stroke::new(1.0, INK));
        if let Some(gaze) = point.offset_deg.map(|offset| target + scaled(offset)) {
            painter.line_segment([target, gaze], egui::Stroke::new(1.5, colour));
            painter.circle_filled(gaze, 2.5, colour);
        }
    }
}
