//! The assistant's plan as it stood at the playhead, with its reasons.

use bevy_egui::egui::{self, Align2, Color32, FontId, RichText, Sense, Stroke, Ui, pos2, vec2};
use sightline_replay::{Plan, Slot, Story, clock};
use sightline_theme::{ACCENT, INK};
use sightline_tick::TICK_HZ;

use crate::{
    controls::line_in,
    timeline::{RULE, rulings},
};

const ROW: f32 = 14.0;
/// After Okabe and Ito, whose colours differ for every kind of colour vision.
const TASKS: [[u8; 3]; 6] =
    [[86, 180, 233], [230, 159, 0], [0, 178, 130], [204, 121, 167], [240, 228, 66], [213, 94, 0]];

/// A step's task, if its id names one, and its own name.
fn split(slot: &Slot) -> (&str, &str) {
    slot.step.split_once('.').unwrap_or(("", &slot.step))
}

pub(crate) fn draw(ui: &mut Ui, story: &Story, tick: u64) {
    ui.take_available_space();
    let Some(plan) = story.plan_at(tick) else {
        ui.heading("Plan");
        ui.weak("No assistant has a plan at this moment.");
        return;
    };
    // Words of different lengths must not make the chart jump.
    ui.scope(|ui| {
        ui.set_min_height(128.0);
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.weak(format!("Plan made at {}", clock(plan.tick, 1)));
        ui.label(RichText::new(&plan.text).size(14.5).color(ACCENT));
        ui.label(RichText::new(format!("Why: {}.", plan.reason)).size(12.5));
        if !plan.modalities_reason.is_empty() {
            let how = if plan.modalities.is_empty() { "nothing".into() } else { plan.modalities.join(", ") };
            ui.label(RichText::new(format!("By {how}: {}.", plan.modalities_reason)).size(12.5).weak());
        }
    });
    chart(ui, plan, story.unpaused_s(plan.tick..tick) as f32);
}

fn chart(ui: &mut Ui, plan: &Plan, elapsed_s: f32) {
    let mut slots: Vec<&Slot> = plan.slots.iter().collect();
    slots.sort_by(|a, b| a.start_s.total_cmp(&b.start_s));
    let mut tasks: Vec<&str> = slots.iter().map(|slot| split(slot).0).collect();
    tasks.sort_unstable();
    tasks.dedup();
    // A task keeps its colour when others are finished.
    let colour = |task: &str| {
        let [red, green, blue] = TASKS[plan.tasks.iter().position(|known| **known == *task).unwrap_or(0) % TASKS.len()];
        Color32::from_rgb(red, green, blue)
    };
    ui.horizontal_wrapped(|ui| {
        (ui.spacing_mut().interact_size.y, ui.spacing_mut().item_spacing) = (14.0, vec2(10.0, 0.0));
        for task in tasks.into_iter().filter(|task| !task.is_empty()) {
            ui.add(egui::Label::new(RichText::new(task).size(12.0).color(colour(task))).extend());
        }
    });
    let end_s = slots.iter().map(|slot| slot.end_s).fold(elapsed_s, f32::max).max(1.0);
    let (axis, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    let (left, weak) = (axis.left() + (axis.width() * 0.27).min(130.0), ui.visuals().weak_text_color());
    let x = |time_s: f32| left + (axis.right() - 8.0 - left) * time_s / end_s;
    let ruled: Vec<u64> = rulings(0.0..end_s.into(), axis.right() - left).collect();
    for &second in ruled.iter().filter(|&&second| x(second as f32) + 16.0 < axis.right()) {
        let (at, label) = (pos2(x(second as f32), axis.center().y), format!("+{}", clock(second * TICK_HZ, 0)));
        ui.painter().text(at, Align2::CENTER_CENTER, label, FontId::proportional(11.0), weak);
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, slots.len(), |ui, rows| {
        for slot in &slots[rows] {
            let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
            let (painter, (task, name)) = (ui.painter(), split(slot));
            if *slot.step == plan.step || response.hovered() {
                painter.rect_filled(row, 2.0, Color32::from_rgb(48, 57, 72));
            }
            for &second in &ruled {
                painter.vline(x(second as f32), row.y_range(), Stroke::new(1.0, RULE));
            }
            line_in(painter, row.with_min_x(row.left() + 3.0).with_max_x(left - 3.0), name, 11.5, colour(task));
            let across = x(slot.start_s)..=x(slot.end_s).max(x(slot.start_s) + 2.0);
            painter.rect_filled(egui::Rect::from_x_y_ranges(across, row.y_range().shrink(2.5)), 1.5, colour(task));
            painter.vline(x(elapsed_s), row.y_range(), Stroke::new(1.0, INK));
            response.on_hover_text(format!("{}: from {:.1} s to {:.1} s", slot.step, slot.start_s, slot.end_s));
        }
    });
}
