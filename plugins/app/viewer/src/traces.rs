//! A channel of a recorded stream, in its lane under the timeline.

use bevy_egui::egui::{Align2, Color32, FontId, Painter, Rect, Stroke, pos2, vec2};
use sightline_replay::Trace;
use sightline_theme::INK;

pub(crate) const HEIGHT: f32 = 30.0;
/// More would leave too little of the picture.
pub(crate) const MAX_SHOWN: usize = 5;
const LINE: Color32 = Color32::from_rgb(255, 138, 128);

/// Scaled to what is in view, with the value at the tick `now`.
pub(crate) fn draw(painter: &Painter, lane: Rect, trace: &Trace, now: u64, x: impl Fn(u64) -> f32) {
    let first = trace.spans.partition_point(|span| x(span.0) < lane.left()).saturating_sub(1);
    let end = (trace.spans.partition_point(|span| x(span.0) <= lane.right()) + 1).min(trace.spans.len());
    // Hours of samples fall on the same few pixels: each has its first and last tick, and its least and greatest value.
    let columns = trace.spans[first..end].chunk_by(|a, b| x(a.0).floor() == x(b.0).floor()).map(|spans| {
        let (least, most) =
            spans.iter().fold((f32::MAX, f32::MIN), |(least, most), it| (least.min(it.1), most.max(it.2)));
        (spans[0].0, spans[spans.len() - 1].0, least, most)
    });
    let columns = Vec::from_iter(columns);
    let (least, most) =
        columns.iter().fold((f32::MAX, f32::MIN), |(least, most), it| (least.min(it.2), most.max(it.3)));
    let y = |value: f32| {
        lane.bottom() - 2.0 - (lane.height() - 4.0) * if most > least { (value - least) / (most - least) } else { 0.5 }
    };
    let (painter, stroke, mut before) = (painter.with_clip_rect(lane), Stroke::new(1.0, LINE), None);
    for (from, until, low, high) in columns {
        let middle = pos2(x(from), y(low.midpoint(high)));
        painter.vline(middle.x, y(high) - 0.5..=y(low) + 0.5, stroke);
        if let Some((_, last)) = before.replace((until, middle)).filter(|(then, _)| from - then <= trace.gap_ticks) {
            painter.line_segment([last, middle], stroke);
        }
    }
    let value = trace.value_at(now).map_or("no sample".into(), |value| {
        let digits = (3.0 - bevy::math::ops::log10(value.abs().max(1e-9))).clamp(0.0, 9.0) as usize;
        format!("{value:.digits$} {}", trace.unit)
    });
    let words =
        painter.layout_no_wrap(format!("{}  {}", trace.label, value.trim_end()), FontId::proportional(11.0), INK);
    let ground = Align2::LEFT_TOP.anchor_size(lane.left_top(), words.size() + vec2(8.0, 0.0));
    painter.rect_filled(ground, 2.0, Color32::from_black_alpha(170));
    painter.galley(ground.min + vec2(4.0, 0.0), words, INK);
}
