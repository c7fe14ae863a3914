//! What the participant sees.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::{Rect, Vec2, Vec3};
use sightline_language::Language;
use sightline_tick::{Align, Panel, Pose, Thing, Tone, Widget, WidgetKind};
use sightline_trial::Staged;
use sightline_trial_gaze::Mode;

use super::{Phase, Pointing, Tv};

const TV: &str = "tv";
const MARKERS: &str = "markers";
const PHONE: &str = "phone";
const CROSSES: [&str; 3] = ["cross", "cross-selected", "cross-captured"];
pub(crate) const MODELS: [&str; 6] = [TV, MARKERS, PHONE, CROSSES[0], CROSSES[1], CROSSES[2]];

/// The language of the prompts.
#[derive(Resource)]
pub(super) struct Prompting(pub Language);

pub(super) fn draw(Pointing { tv, target, pointer }: Pointing, prompting: Res<Prompting>, mut stage: ResMut<Staged>) {
    let (screen, layout, place) = (tv.screen(), &tv.layout, target.place(&tv));
    let thing = |id, model: &str, pose, scale| Thing { scale, ..Thing::new(id, Arc::from(model), pose) };
    stage.things.push(thing(0, TV, screen.0, layout.tv_scale()));
    let (cross, has_markers) = match target.phase {
        Phase::Ready(_) | Phase::Waiting => (CROSSES[0], false),
        Phase::Target(_) => (CROSSES[0], true),
        Phase::Selected => (CROSSES[1], true),
        Phase::Captured => (CROSSES[2], true),
        Phase::Over => return,
    };
    let (pose, scale) = (screen.pose_at(place), layout.cross_scale(place));
    stage.things.push(thing(1, cross, pose, scale));
    stage.things.extend(has_markers.then(|| thing(2, MARKERS, pose, scale)));
    stage.things.extend(pointer.phone().map(|pose| thing(3, PHONE, pose, Vec3::ONE)));
    stage.panels.extend(prompt(&tv, target.phase, pointer.mode, &prompting.0));
    stage.aim = pointer.ray();
}

fn prompt(tv: &Tv, phase: Phase, mode: Mode, language: &Language) -> Option<Panel> {
    let words = match (phase, mode) {
        (Phase::Ready(0), _) => "Press to start",
        (Phase::Ready(_), Mode::Gaze) => "Look at the cross, then press",
        (Phase::Ready(_), Mode::Head | Mode::Body) => "Face the cross, then press",
        (Phase::Ready(_), Mode::Phone) => "Lower the phone, then press",
        _ => return None,
    };
    // It looks the same at any distance, and near enough to the cross to be read from there.
    let scale = tv.layout.distance_m;
    let (english, words) = (words, language.words(words));
    let longer = (words.chars().count() as f32 / english.len() as f32).max(1.0);
    let size = Vec2::new(longer * if phase == Phase::Ready(0) { 0.3 } else { 0.52 }, 0.07) * scale;
    let above = Vec3::new(0.0, tv.layout.cross_size_m(Vec2::ZERO).y + size.y, 0.004);
    let kind = WidgetKind::Text { text: words.into(), em: 0.034 * scale, align: Align::Center, bold: false };
    let widgets = vec![Widget { rect: Rect::from_corners(Vec2::ZERO, size), tone: Tone::Normal, kind }];
    Some(Panel { id: "prompt".into(), pose: tv.screen().0 * Pose::upright(above, 0.0), size, overlay: false, widgets })
}
