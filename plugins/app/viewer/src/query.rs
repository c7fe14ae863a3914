//! The crops that were last taken, with the question about them, its answer and its delays; or a conversation's last
//! sentence, cues and suggestion.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, ColorImage, RichText, TextureHandle},
};
use sightline_replay::Replay;
use sightline_theme::{self as theme, ACCENT, INK, WARNING};

use crate::{View, camera::Lens, seen::Seen};

const WIDTH: f32 = 330.0;
const GAP: f32 = 4.0;

pub(crate) fn draw(
    mut egui: EguiContexts,
    replay: NonSend<Replay>,
    view: Res<View>,
    seen: Res<Seen>,
    lens: Res<Lens>,
    mut textures: Local<(Vec<u64>, Vec<TextureHandle>)>,
) {
    let (Ok(context), Some(query)) = (egui.ctx_mut(), replay.story().query_at(seen.tick)) else { return };
    if !view.captions || *query == default() {
        return;
    }
    if textures.0 != query.crops {
        let load = |&id: &u64| {
            let crop =
                image::load_from_memory(&replay.album().get(id)?.picture().0).ok()?.thumbnail(256, 256).into_rgb8();
            let crop = ColorImage::from_rgb([crop.width(), crop.height()].map(|side| side as usize), &crop);
            Some(context.load_texture("crop", crop, default()))
        };
        *textures = (query.crops.clone(), query.crops.iter().filter_map(load).collect());
    }
    let area = egui::Area::new("query".into()).fixed_pos(lens.free.left_top() + egui::vec2(8.0, 36.0));
    area.interactable(false).fade_in(false).show(context, |ui| {
        theme::strip().show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing = egui::Vec2::splat(GAP);
            let side = (WIDTH + GAP) / textures.1.len().max(3) as f32 - GAP;
            if !textures.1.is_empty() {
                ui.horizontal(|ui| {
                    textures.1.iter().for_each(|crop| drop(ui.image((crop.id(), egui::Vec2::splat(side)))))
                });
            }
            let delays = Vec::from_iter(
                query.delays.iter().map(|(name, delay_s)| format!("{name} {delay_s:.2} s").replace(' ', "\u{a0}")),
            );
            let lines = [
                (&query.question, 14.0, ACCENT),
                (&query.cues, 14.0, WARNING),
                (&query.answer, 14.0, INK),
                (&delays.join(", "), 12.0, INK.gamma_multiply(0.7)),
            ];
            for (words, size, colour) in lines.into_iter().filter(|line| !line.0.is_empty()) {
                ui.label(RichText::new(words).size(size).color(colour));
            }
        });
    });
}
