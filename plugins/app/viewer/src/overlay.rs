//! What is drawn over the picture: gaze, trails, the words being said, and what a reader of a figure must know.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align2, Color32, FontId, Painter, Stroke, pos2, vec2},
};
use sightline_recording::Ending;
use sightline_replay::{MarkKind, Replay, clock};
use sightline_theme::{ALERT, INK, WARNING};
use sightline_tick::{Body, seconds};

use crate::{
    CameraMode, View,
    camera::Lens,
    heat::{HeatOverlay, RAMP},
    seen::Seen,
};

const GAZE: Color32 = Color32::from_rgb(255, 64, 96);
const AIM: Color32 = Color32::from_rgb(40, 150, 255);
const SHADE: Color32 = Color32::from_rgba_premultiplied(8, 10, 14, 215);
/// Further apart than this in a thirtieth of a second is a teleport, and no path.
const LEAP_M: f32 = 0.5;
const TRAILS: [(&str, Color32, fn(&Body) -> Option<Vec3>); 3] = [
    ("head", Color32::WHITE, |body| Some(body.head?.position)),
    ("left hand", Color32::from_rgb(60, 224, 200), |body| Some(body.hands[0]?.pose.position)),
    ("right hand", Color32::from_rgb(255, 190, 40), |body| Some(body.hands[1]?.pose.position)),
];

pub(crate) fn draw(
    mut egui: EguiContexts,
    replay: NonSend<Replay>,
    view: Res<View>,
    seen: Res<Seen>,
    lens: Res<Lens>,
    heat_overlay: Res<HeatOverlay>,
) {
    let Ok(context) = egui.ctx_mut() else { return };
    let painter = context.layer_painter(egui::LayerId::background()).with_clip_rect(lens.free);
    let (outside, inner) = (view.camera != CameraMode::FirstPerson, lens.free.shrink(8.0));
    let mut legend = Vec::new();
    for (name, colour, place) in TRAILS.into_iter().skip(usize::from(!outside)).filter(|_| view.trails) {
        trail(&painter, &lens, &Vec::from_iter(seen.bodies.iter().map(place)), colour);
        legend.push((name, colour));
    }
    if view.gaze {
        let gaze = seen.bodies.first().and_then(|body| body.gaze).map(|gaze| gaze.ray);
        if let Some(gaze) = gaze {
            let ends = [gaze.origin, seen.hit.unwrap_or(gaze.at(20.0))];
            ray(&painter, &lens, ends, outside, if outside { 7.0 } else { 12.0 }, GAZE);
        }
        legend.push(("gaze", GAZE));
    }
    let aim = seen.aim.filter(|_| view.gaze);
    if let Some(ends) = aim {
        ray(&painter, &lens, ends, true, 7.0, AIM);
        legend.push(("selecting ray", AIM));
    }

    let mut corner = inner.left_top();
    for (text, colour) in notices(&replay, &seen) {
        corner.y = tag(&painter, corner, Align2::LEFT_TOP, &text, 13.0, colour).bottom() + 4.0;
    }
    let mut corner = inner.right_bottom();
    if view.heat {
        corner.y = heat_scale(&painter, corner, &heat_overlay).top() - 4.0;
    }
    // A lone ring needs no key.
    let has_key = view.trails || aim.is_some();
    for (name, colour) in legend.into_iter().rev().filter(|_| has_key) {
        corner.x = tag(&painter, corner, Align2::RIGHT_BOTTOM, name, 12.0, colour).left() - 3.0;
    }
    let heard = replay.soundtrack().caption(seconds(seen.tick)).map(|line| (format!("“{line}”"), INK));
    let own = replay.think_aloud().caption(seconds(seen.tick));
    let own = own.map(|line| (format!("Participant: {line}"), crate::marks::colour(MarkKind::Speech)));
    let mut above = if has_key { corner.y - 30.0 } else { corner.y - 4.0 };
    for (line, colour) in heard.into_iter().chain(own).filter(|_| view.captions) {
        above = tag(&painter, pos2(inner.center().x, above), Align2::CENTER_BOTTOM, &line, 16.0, colour).top() - 4.0;
    }
}

fn notices(replay: &Replay, seen: &Seen) -> Vec<(String, Color32)> {
    let end = clock(replay.ticks(), 0);
    let ending = match replay.ending() {
        Ending::Complete => None,
        Ending::Cut => Some((format!("Incomplete: the recording breaks off at {end}"), WARNING)),
        Ending::Damaged(_) => Some(("Damaged: the timeline marks what is missing".into(), ALERT)),
    };
    let all = [
        replay.header().simulated.then(|| ("Simulated participant".into(), WARNING)),
        ending,
        replay.story().is_paused(seen.tick).then(|| ("The run was paused".into(), INK)),
        seen.bodies.first().filter(|body| body.head.is_none()).map(|_| ("The head is not tracked".into(), INK)),
        seen.failure.clone().map(|failure| (failure, ALERT)),
    ];
    all.into_iter().flatten().collect()
}

/// `places` go back in time, and the line fades with them.
fn trail(painter: &Painter, lens: &Lens, places: &[Option<Vec3>], colour: Color32) {
    let piece = |(age, ends): (usize, &[Option<Vec3>])| {
        let ends = Some([ends[0]?, ends[1]?]).filter(|[a, b]| a.distance(*b) < LEAP_M)?;
        Some((lens.line(ends)?, 1.0 - age as f32 / places.len() as f32))
    };
    let pieces: Vec<_> = places.windows(2).enumerate().filter_map(piece).collect();
    for (edge, colour) in [(2.0, Color32::from_black_alpha(110)), (0.0, colour)] {
        for &(ends, fresh) in pieces.iter().rev() {
            painter.line_segment(ends, Stroke::new(1.2 + 2.0 * fresh + edge, colour.gamma_multiply(fresh.sqrt())));
        }
    }
}

/// A ring where it lands, and perhaps the line to there.
fn ray(painter: &Painter, lens: &Lens, [start, end]: [Vec3; 2], with_line: bool, radius: f32, colour: Color32) {
    for stroke in [Stroke::new(4.0, Color32::from_white_alpha(170)), Stroke::new(2.2, colour)] {
        if let Some(ends) = lens.line([start, end]).filter(|_| with_line) {
            painter.line_segment(ends, stroke);
        }
        if let Some([centre, _]) = lens.line([end; 2]) {
            painter.circle_stroke(centre, radius - stroke.width / 2.0, stroke);
        }
    }
}

fn heat_scale(painter: &Painter, corner: egui::Pos2, heat_overlay: &HeatOverlay) -> egui::Rect {
    let card = egui::Rect::from_min_max(corner - vec2(226.0, 50.0), corner);
    let bar = egui::Rect::from_min_size(card.min + vec2(8.0, 22.0), vec2(210.0, 8.0));
    painter.rect_filled(card, 4.0, SHADE);
    let mut mesh = egui::Mesh::default();
    for (step, [red, green, blue, alpha]) in (0..).zip(RAMP) {
        let x = bar.left() + bar.width() * step as f32 / 4.0;
        for y in [bar.top(), bar.bottom()] {
            mesh.colored_vertex(pos2(x, y), Color32::from_rgba_unmultiplied(red, green, blue, alpha));
        }
        if step > 0 {
            (2 * step - 2..2 * step).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
        }
    }
    painter.add(mesh);
    let write = |at, anchor, text: String| painter.text(at, anchor, text, FontId::proportional(12.0), INK);
    let title =
        if heat_overlay.is_behind { "Gaze dwell: still counting…" } else { "Gaze dwell in this trial so far" };
    write(bar.left_top() - vec2(0.0, 3.0), Align2::LEFT_BOTTOM, title.into());
    write(bar.left_bottom(), Align2::LEFT_TOP, "0".into());
    write(bar.center_bottom(), Align2::CENTER_TOP, format!("{:.1}", heat_overlay.peak_s / 4.0));
    write(bar.right_bottom(), Align2::RIGHT_TOP, format!("{:.1} s", heat_overlay.peak_s));
    card
}

/// Words on a dark ground. Gives what they cover.
fn tag(painter: &Painter, at: egui::Pos2, anchor: Align2, text: &str, size: f32, colour: Color32) -> egui::Rect {
    let words = painter.layout(text.into(), FontId::proportional(size), colour, painter.clip_rect().width() - 40.0);
    let ground = anchor.anchor_size(at, words.size() + vec2(14.0, 6.0));
    painter.rect_filled(ground, 4.0, SHADE);
    painter.galley(ground.min + vec2(7.0, 3.0), words, colour);
    ground
}
