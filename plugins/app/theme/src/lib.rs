//! The look of the operator's screens, in the colours of the participant's panels.

use std::io::Write;

use bevy_egui::{
    EguiContexts,
    egui::{
        self, Align2, Color32, Context, FontId, Frame, Margin, RichText, Stroke, TextStyle, Ui,
        epaint::text::{FontInsert, FontPriority, InsertFontFamily},
    },
};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Text.
pub const INK: Color32 = Color32::from_rgb(236, 239, 244);
/// What is chosen, or most likely wanted.
pub const ACCENT: Color32 = Color32::from_rgb(112, 200, 255);
/// What needs a look.
pub const WARNING: Color32 = Color32::from_rgb(255, 200, 87);
/// What is wrong.
pub const ALERT: Color32 = Color32::from_rgb(255, 134, 112);
/// What is in order.
pub const GOOD: Color32 = Color32::from_rgb(126, 217, 150);
/// The ground of a card.
pub const CARD: Color32 = Color32::from_rgb(19, 23, 30);
const BUTTON: Color32 = Color32::from_rgb(48, 57, 72);

/// Sets the font and the style. Run it once, in egui's pass.
pub fn apply(mut egui: EguiContexts) {
    let Ok(context) = egui.ctx_mut() else { return };
    let family = InsertFontFamily { family: egui::FontFamily::Proportional, priority: FontPriority::Highest };
    context.add_font(FontInsert::new("Noto Sans", egui::FontData::from_static(notosans::REGULAR_TTF), vec![family]));
    context.set_theme(egui::Theme::Dark);
    // Zooming would move what covers the participant's view away from where the rig takes it to be.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        for (text, size) in [(TextStyle::Heading, 26.0), (TextStyle::Body, 15.0), (TextStyle::Button, 15.0)] {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = egui::vec2(8.0, 9.0);
        style.spacing.button_padding = egui::vec2(13.0, 5.0);
        let visuals = &mut style.visuals;
        visuals.weak_text_color = Some(Color32::from_rgb(160, 170, 186));
        visuals.extreme_bg_color = Color32::from_rgb(33, 39, 50);
        visuals.selection = egui::style::Selection { bg_fill: ACCENT, stroke: Stroke::new(1.0, CARD) };
        let widgets = &mut visuals.widgets;
        (widgets.inactive.weak_bg_fill, widgets.hovered.weak_bg_fill) = (BUTTON, Color32::from_rgb(74, 88, 110));
        for look in [&mut widgets.noninteractive, &mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            (look.fg_stroke.color, look.corner_radius) = (INK, 6.into());
        }
    });
}

/// Darkens the scene; 255 hides it.
pub fn dim(context: &Context, alpha: u8) {
    let colour = Color32::from_rgba_unmultiplied(9, 11, 15, alpha);
    context.layer_painter(egui::LayerId::background()).rect_filled(context.viewport_rect(), 0.0, colour);
}

/// A dark ground for a few words over the picture.
pub fn strip() -> Frame {
    Frame::new().fill(CARD.gamma_multiply(0.98)).corner_radius(6).inner_margin(Margin::symmetric(12, 4))
}

/// Shows `content` at an edge or the centre of the window, and gives what it covers.
pub fn pin(context: &Context, id: &str, at: Align2, frame: Frame, content: impl FnOnce(&mut Ui)) -> egui::Rect {
    let area = egui::Area::new(egui::Id::new(id)).anchor(at, at.to_sign() * -6.0).fade_in(false);
    area.show(context, |ui| frame.show(ui, content)).response.rect
}

/// A card of that width, at an edge or the centre of the window.
pub fn card(context: &Context, id: &str, at: Align2, width: f32, content: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(CARD).stroke(Stroke::new(1.0, BUTTON)).corner_radius(14);
    pin(context, id, at, frame.inner_margin(Margin::symmetric(26, 18)).outer_margin(10), |ui| {
        let room = context.content_rect().size() - egui::vec2(90.0, 70.0);
        ui.set_width(width.min(room.x).max(1.0));
        ui.set_max_height(room.y.max(1.0));
        egui::ScrollArea::vertical().max_height(room.y).show(ui, content);
    });
}

/// The button that is most likely wanted.
pub fn primary(ui: &mut Ui, label: &str) -> egui::Response {
    ui.add(egui::Button::new(RichText::new(label).color(CARD)).fill(ACCENT))
}

/// A progress bar, from 0 to 1.
pub fn bar(ui: &mut Ui, fraction: f32) {
    ui.add(egui::ProgressBar::new(fraction).fill(ACCENT).desired_height(8.0));
}

/// A problem and its remedy, in a red box.
pub fn error(ui: &mut Ui, message: &str) {
    let frame = Frame::new().fill(Color32::from_rgb(66, 26, 24)).stroke(Stroke::new(1.0, ALERT)).corner_radius(6);
    frame.inner_margin(10).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label(plain(message));
    });
}

/// A message for the terminal, as the window shows it. This font sets a backtick as an accent on its neighbour.
pub fn plain(message: &str) -> String {
    message.replace("\n    ", "\n").replace('`', "\"")
}

/// A fact of the console: its name, and its value in a colour.
pub fn fact(ui: &mut Ui, name: &str, value: impl Into<String>, colour: Color32) {
    ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(egui::vec2(128.0, 0.0), egui::Layout::top_down(egui::Align::Min), |ui| {
            ui.set_width(128.0);
            ui.weak(name);
        });
        ui.add(egui::Label::new(RichText::new(value).color(colour)).wrap());
    });
}

/// A bar on standard error that counts to `total`, in bytes or in pieces. Where that is no terminal, one line.
pub fn progress_bar(doing: &str, total: u64, bytes: bool) -> ProgressBar {
    let count = if bytes { "{decimal_bytes} of {decimal_total_bytes}" } else { "{pos} of {len}" };
    let style = ProgressStyle::with_template(&format!("{{msg}} {{wide_bar}} {count}, {{eta}} left"));
    let bar = ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    if bar.is_hidden() {
        drop(writeln!(std::io::stderr(), "{doing}…"));
    }
    bar.with_message(doing.to_owned()).with_finish(ProgressFinish::Abandon)
}
