//! The interface: its layout, its buttons and its keys.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Color32, FontId, Key, Sense, TextStyle, Ui, UiBuilder, vec2},
};
use sightline_replay::{Playhead, Replay, clock};
use sightline_tick::TICK_HZ;

use crate::{
    CameraMode, Now, View,
    camera::Lens,
    gantt,
    marks::{self, Marks},
    timeline::{self, Zoom},
};

const GROUND: Color32 = Color32::from_rgb(19, 23, 30);
const SECOND: i64 = TICK_HZ as i64;
/// What the arrow keys go through.
const SPEEDS: [f64; 8] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];
const CAMERAS: [(CameraMode, &str, Key); 3] = [
    (CameraMode::FirstPerson, "First person", Key::Num1),
    (CameraMode::Orbit, "Orbit", Key::Num2),
    (CameraMode::TopDown, "Top-down", Key::Num3),
];
const LAYERS: [(&str, Key, fn(&mut View) -> &mut bool); 4] = [
    ("Gaze", Key::G, |view| &mut view.gaze),
    ("Trails", Key::T, |view| &mut view.trails),
    ("Heat map", Key::H, |view| &mut view.heat),
    ("Captions", Key::C, |view| &mut view.captions),
];

pub(crate) fn draw(
    mut egui: EguiContexts,
    replay: NonSend<Replay>,
    mut now: ResMut<Now>,
    mut view: ResMut<View>,
    mut lens: ResMut<Lens>,
    mut marks: ResMut<Marks>,
    mut zoom: ResMut<Zoom>,
) {
    let Ok(context) = egui.ctx_mut() else { return };
    let (window, was_typing) = (context.viewport_rect(), context.text_edit_focused());
    let whole = UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(window);
    let mut ui = Ui::new(context.clone(), "viewer".into(), whole);
    compact(ui.style_mut());
    if view.interface {
        let frame = egui::Frame::new().fill(GROUND).inner_margin(egui::Margin::symmetric(10, 7));
        let widths = 150.0..=(window.width() * 0.36).max(150.0);
        egui::Panel::top("view").frame(frame).show(&mut ui, |ui| top_bar(ui, &replay, &mut view));
        egui::Panel::bottom("time").frame(frame).show(&mut ui, |ui| {
            transport(ui, &replay, &mut now, &marks);
            timeline::draw(ui, &replay, &marks, &mut now, &mut zoom);
        });
        let side = |panel: egui::Panel, width| panel.frame(frame).default_size(width).size_range(widths.clone());
        side(egui::Panel::left("marks"), 270.0).show(&mut ui, |ui| marks::draw(ui, &mut marks, &mut now));
        side(egui::Panel::right("plan"), 320.0).show(&mut ui, |ui| gantt::draw(ui, replay.story(), now.tick()));
    }
    let free = ui.available_rect_before_wrap();
    // A minimised window has no size to frame a picture in.
    if free.size().min_elem() >= 1.0 {
        (lens.window, lens.free) = (window, free);
    }
    let picture = ui.interact(free.shrink(5.0), "picture".into(), Sense::drag());
    let wheel = if picture.hovered() { ui.input(|input| input.smooth_scroll_delta.y) } else { 0.0 };
    lens.steer(&mut view, picture.drag_delta(), wheel);
    if !was_typing && !context.text_edit_focused() {
        keys(context, &mut now, &mut view, &marks);
    }
}

/// The operator's style is made to be read from across a room.
fn compact(style: &mut egui::Style) {
    for (text, size) in [(TextStyle::Heading, 15.0), (TextStyle::Body, 13.0), (TextStyle::Button, 13.0)] {
        style.text_styles.insert(text, FontId::proportional(size));
    }
    (style.spacing.item_spacing, style.spacing.button_padding) = (vec2(5.0, 5.0), vec2(8.0, 3.0));
    style.spacing.interact_size.y = 24.0;
}

fn top_bar(ui: &mut Ui, replay: &Replay, view: &mut View) {
    let header = replay.header();
    ui.horizontal(|ui| {
        for (camera, name, key) in CAMERAS {
            ui.selectable_value(&mut view.camera, camera, name).on_hover_text(format!("Key {}", key.name()));
        }
        ui.separator();
        for (name, key, layer) in LAYERS {
            ui.toggle_value(layer(view), name).on_hover_text(format!("Key {}", key.name()));
        }
        if view.camera == CameraMode::Orbit {
            let place =
                format!("--orbit={:.0},{:.0},{:.1}", view.orbit.yaw_deg, view.orbit.pitch_deg, view.orbit.distance_m);
            ui.separator();
            ui.weak(place).on_hover_text("Drag and scroll to move. This option gives a picture from the same place.");
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let about = format!("{}  ·  {}  ·  sitting {}", header.title, header.participant, header.sitting);
            ui.add(egui::Label::new(about).truncate());
        });
    });
}

fn transport(ui: &mut Ui, replay: &Replay, now: &mut Playhead, marks: &Marks) {
    ui.horizontal(|ui| {
        let button = |ui: &mut Ui, label: &str, hint: &str| ui.button(label).on_hover_text(hint).clicked();
        let label = if now.is_playing() { "Pause" } else { "Play" };
        if ui.add_sized([62.0, 24.0], egui::Button::new(label)).on_hover_text("Space").clicked() {
            now.set_playing(!now.is_playing());
        }
        if button(ui, "‹ Mark", "The mark before, of those listed (Page Up)") {
            marks.go_to_neighbour(now, false);
        }
        for (label, hint, ticks) in [("‹ Step", "One tick back (comma)", -1), ("Step ›", "One tick on (full stop)", 1)]
        {
            if button(ui, label, hint) {
                step(now, ticks);
            }
        }
        if button(ui, "Mark ›", "The next mark, of those listed (Page Down)") {
            marks.go_to_neighbour(now, true);
        }
        ui.separator();
        let mut speed = now.speed();
        let slider = egui::Slider::new(&mut speed, Playhead::SPEEDS).logarithmic(true).max_decimals(2).suffix("×");
        ui.add(slider).on_hover_text("Speed (Up and Down). Sound plays from 0.5 to 2.");
        if speed != now.speed() {
            now.set_speed(speed);
        }
        ui.separator();
        ui.heading(clock(now.tick(), 2));
        ui.weak(format!("of {}", clock(replay.ticks(), 0)));
        let (story, tick) = (replay.story(), now.tick());
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if let Some(trial) = story.latest_trial(tick).filter(|trial| trial.ticks.contains(&tick)) {
                let text =
                    format!("{}  ·  {:.1} s on its clock", trial.label, story.unpaused_s(trial.ticks.start..tick));
                ui.add(egui::Label::new(text).truncate());
            }
        });
    });
}

fn step(now: &mut Playhead, ticks: i64) {
    now.set_playing(false);
    now.skip(ticks);
}

fn keys(context: &egui::Context, now: &mut Playhead, view: &mut View, marks: &Marks) {
    for event in context.input(|input| input.events.clone()) {
        let egui::Event::Key { key, pressed: true, modifiers, .. } = event else { continue };
        let stride = if modifiers.shift { 10 * SECOND } else { SECOND };
        match key {
            Key::Space => now.set_playing(!now.is_playing()),
            Key::ArrowLeft => now.skip(-stride),
            Key::ArrowRight => now.skip(stride),
            Key::Comma => step(now, -1),
            Key::Period => step(now, 1),
            Key::Home => now.seek(0),
            Key::End => now.seek(now.last()),
            Key::PageUp | Key::PageDown => marks.go_to_neighbour(now, key == Key::PageDown),
            Key::ArrowUp => now.set_speed(SPEEDS.into_iter().find(|&speed| speed > now.speed()).unwrap_or(f64::MAX)),
            Key::ArrowDown => now.set_speed(SPEEDS.into_iter().rfind(|&speed| speed < now.speed()).unwrap_or(0.0)),
            Key::I => view.interface ^= true,
            Key::A | Key::F | Key::Slash => {
                view.interface = true;
                let field = if key == Key::A { marks::DRAFT } else { marks::SEARCH };
                // What follows is meant for the field.
                return context.memory_mut(|memory| memory.request_focus(field.into()));
            }
            _ => {
                CAMERAS.iter().filter(|camera| camera.2 == key).for_each(|camera| view.camera = camera.0);
                LAYERS.iter().filter(|layer| layer.1 == key).for_each(|layer| *layer.2(view) ^= true);
            }
        }
    }
}

/// One line of text that ends in an ellipsis if it is wider than `room`, at whose left it is drawn.
pub(crate) fn line_in(painter: &egui::Painter, room: egui::Rect, text: &str, size: f32, colour: Color32) {
    let mut job = egui::text::LayoutJob::simple_singleline(text.into(), FontId::proportional(size), colour);
    job.wrap = egui::text::TextWrapping::truncate_at_width(room.width());
    let words = painter.layout_job(job);
    painter.galley(room.left_center() - vec2(0.0, words.size().y / 2.0), words, colour);
}
