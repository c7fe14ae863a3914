//! The timeline: a lane for each kind of mark, to click, drag and zoom.

use bevy::{math::ops, prelude::*};
use bevy_egui::egui::{self, Align2, Color32, FontId, Rangef, Sense, Stroke, Ui, pos2, vec2};
use sightline_recording::Status;
use sightline_replay::{MarkKind, Playhead, Replay, clock};
use sightline_theme::{ALERT, INK};
use sightline_tick::{TICK_HZ, seconds};

use crate::{
    controls::line_in,
    marks::{Marks, colour},
    traces,
};

const LANES: [&str; 8] = ["Trials", "Steps", "Cues", "Mistakes", "Notes", "Events", "Speech", "Streams"];
const LANE: f32 = 15.0;
const NAMES: f32 = 62.0;
/// How near to a mark a click counts as on it.
const REACH: f32 = 4.0;
pub(crate) const RULE: Color32 = Color32::from_rgb(44, 52, 66);

/// The ticks that the timeline spans.
#[derive(Resource)]
pub(crate) struct Zoom {
    start: f64,
    span: f64,
    /// Where the playhead was in the last frame.
    followed: u64,
}

impl Zoom {
    pub fn whole(last: u64) -> Self {
        Self { start: 0.0, span: last.max(1) as f64, followed: 0 }
    }

    fn x(&self, across: Rangef, tick: u64) -> f32 {
        across.min + across.span() * ((tick as f64 - self.start) / self.span) as f32
    }

    fn tick(&self, across: Rangef, x: f32) -> f64 {
        self.start + self.span * f64::from((x - across.min) / across.span())
    }
}

fn lane(kind: MarkKind) -> usize {
    match kind {
        MarkKind::Trial => 0,
        MarkKind::Step => 1,
        MarkKind::Cue => 2,
        MarkKind::Mistake => 3,
        MarkKind::Note | MarkKind::Annotation => 4,
        MarkKind::Speech => 6,
        MarkKind::Stream => 7,
        _ => 5,
    }
}

/// The whole seconds within `times_s` at which an axis of `width` points is labelled.
pub(crate) fn rulings(times_s: std::ops::Range<f64>, width: f32) -> impl Iterator<Item = u64> {
    let least_s = (times_s.end - times_s.start) * 48.0 / f64::from(width.max(48.0));
    let steps = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];
    let step = steps.into_iter().find(|&step| step as f64 >= least_s).unwrap_or(3600 * (least_s as u64 / 3600 + 1));
    let first = (times_s.start.ceil() as u64).div_ceil(step).saturating_mul(step);
    (first..=times_s.end as u64).step_by(step as usize)
}

pub(crate) fn draw(ui: &mut Ui, replay: &Replay, marks: &Marks, now: &mut Playhead, zoom: &mut Zoom) {
    let (story, traces) = (replay.story(), &replay.traces()[..replay.traces().len().min(traces::MAX_SHOWN)]);
    // The last three lanes are there only while their kinds are chosen.
    let lanes =
        Vec::from_iter((0..LANES.len()).filter(|&at| at < 5 || marks.kinds.iter().any(|&kind| lane(kind) == at)));
    let row = |kind| lanes.iter().position(|&at| at == lane(kind)).unwrap_or(0);
    let height = LANE * (lanes.len() + 1) as f32 + traces::HEIGHT * traces.len() as f32;
    let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    let (names, chart) = whole.split_left_right_at_x(whole.left() + NAMES);
    let response = ui.interact(chart, "timeline".into(), Sense::click_and_drag());
    let (across, weak) = (chart.x_range(), ui.visuals().weak_text_color());
    let down = |lane: usize| Rangef::new(LANE * lane as f32, LANE * (lane + 1) as f32).shrink(1.0);
    let down = |lane: usize| Rangef::new(chart.top() + down(lane).min, chart.top() + down(lane).max);
    steer(ui, &response, now, zoom);

    for (lane, name) in lanes.iter().map(|&at| LANES[at]).enumerate() {
        line_in(ui.painter(), egui::Rect::from_x_y_ranges(names.x_range(), down(lane)), name, 11.5, weak);
        ui.painter().rect_filled(egui::Rect::from_x_y_ranges(across, down(lane)), 2.0, Color32::from_rgb(28, 34, 44));
    }
    let painter = ui.painter_at(chart.expand2(vec2(2.0, 4.0)));
    let (x, axis) = (|tick| zoom.x(across, tick), down(lanes.len()));
    for second in rulings(seconds(zoom.start as u64)..seconds((zoom.start + zoom.span) as u64), across.span()) {
        let tick = second * TICK_HZ;
        painter.vline(x(tick), chart.y_range(), Stroke::new(1.0, RULE));
        if x(tick) + 36.0 < across.max {
            painter.text(
                pos2(x(tick) + 3.0, axis.center()),
                Align2::LEFT_CENTER,
                clock(tick, 0),
                FontId::proportional(11.0),
                weak,
            );
        }
    }
    for (trace, place) in traces.iter().zip(0_u8..) {
        let top = axis.max + 1.0 + traces::HEIGHT * f32::from(place);
        let [name, lane] =
            [names, chart].map(|it| egui::Rect::from_x_y_ranges(it.x_range(), top..=top + traces::HEIGHT - 2.0));
        line_in(ui.painter(), name, &trace.stream, 11.5, weak);
        painter.rect_filled(lane, 2.0, Color32::from_rgb(28, 34, 44));
        traces::draw(&painter, lane, trace, now.tick(), x);
    }
    let span = |ticks: &std::ops::Range<u64>| Rangef::new(x(ticks.start), x(ticks.end)).intersection(across);
    for trial in story.trials().iter().filter(|trial| span(&trial.ticks).span() >= 0.0) {
        let bar = egui::Rect::from_x_y_ranges(span(&trial.ticks), down(0));
        let completed = trial.status == Some(Status::Completed);
        painter.rect_filled(
            bar,
            2.0,
            if completed { Color32::from_rgb(62, 78, 104) } else { ALERT.gamma_multiply(0.4) },
        );
        if bar.width() > 40.0 {
            line_in(&painter, bar.shrink2(vec2(5.0, 0.0)), &trial.label, 11.0, INK);
        }
    }
    for pause in story.pauses().iter().filter(|pause| span(pause).span() >= 0.0) {
        let band = egui::Rect::from_x_y_ranges(span(pause), chart.top()..=axis.min);
        painter.rect_filled(band, 0.0, Color32::from_white_alpha(26));
    }
    // Hours of marks fall on the same few pixels.
    let mut drawn = [f32::MIN; MarkKind::ALL.len()];
    for mark in marks.listed().filter(|mark| across.expand(1.0).contains(x(mark.tick))) {
        if std::mem::replace(&mut drawn[mark.kind as usize], x(mark.tick).round()) != x(mark.tick).round() {
            let width = if matches!(lane(mark.kind), 3 | 4 | 6) { 3.0 } else { 1.0 };
            painter.vline(x(mark.tick), down(row(mark.kind)), Stroke::new(width, colour(mark.kind)));
        }
    }
    let head = x(now.tick());
    painter.vline(head, chart.y_range(), Stroke::new(2.0, Color32::WHITE));
    painter.circle_filled(pos2(head, chart.top()), 4.0, Color32::WHITE);

    let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else { return };
    let off = |tick: u64| (x(tick) - pointer.x).abs();
    let near =
        marks.listed().filter(|mark| down(row(mark.kind)).expand(1.0).contains(pointer.y) && off(mark.tick) <= REACH);
    let near = near.min_by(|a, b| off(a.tick).total_cmp(&off(b.tick))).filter(|_| !response.dragged());
    let tick = near.map_or(zoom.tick(across, across.clamp(pointer.x)).round() as u64, |mark| mark.tick);
    if response.clicked() || response.dragged_by(egui::PointerButton::Primary) {
        now.seek(tick);
    }
    response.on_hover_text_at_pointer(format!("{}  {}", clock(tick, 1), near.map_or("", |mark| &mark.text)).trim_end());
}

/// The wheel zooms about the pointer, and the view keeps up with a playhead that leaves it.
fn steer(ui: &Ui, response: &egui::Response, now: &Playhead, zoom: &mut Zoom) {
    let (across, whole) = (response.rect.x_range(), now.last().max(1) as f64);
    if let Some(pointer) = response.hover_pos() {
        let (wheel, anchor) = (ui.input(|input| input.smooth_scroll_delta), zoom.tick(across, pointer.x));
        zoom.span = (zoom.span / f64::from(ops::exp(wheel.y * 0.005))).max(2.0 * TICK_HZ as f64).min(whole);
        zoom.start += anchor - zoom.tick(across, pointer.x + wheel.x);
    }
    let has_moved = std::mem::replace(&mut zoom.followed, now.tick()) != now.tick();
    if has_moved && !across.expand(1.0).contains(zoom.x(across, now.tick())) {
        zoom.start = now.tick() as f64 - 0.1 * zoom.span;
    }
    zoom.start = zoom.start.min(whole - zoom.span).max(0.0);
}
