//! What the participant reads in the kitchen: the heads-up display, and the tags that
//! show amounts as a measuring jug would, whatever modalities are on.

use bevy_ecs::prelude::*;
use bevy_math::{Rect, Vec2, Vec3, ops};
use sightline_files::capitalised;
use sightline_tick::{Align, Panel, Pose, Side, Tone, Widget, WidgetKind};
use sightline_trial::{Finished, Staged};

use super::{HUD, Meal, confirming::set_going, following::HUD_WIDTH_DEG};
use crate::{
    layout::Use,
    simulation::{Measured, Part, SIDES},
};

pub const HEADS_UP: &str = "heads-up";

// The em of each kind of text, in degrees from where it is read. None may come out under 1.2.
const CUE_DEG: f32 = 1.75;
pub const NOTE_DEG: f32 = 1.5;
const TAG_DEG: f32 = 1.6;
/// A tag floats this much nearer than its thing, so that it is not drawn over what is in front of it.
const TAG_NEARER: f32 = 0.12;
/// A tag is this far to the side of its thing, and above it.
const TAG_OFFSET: f32 = 0.09;
/// A mistake that is told in place has lines this many ems long.
const NOTICE_EMS: f32 = 14.0;
/// A generous mean width of a letter, in ems.
pub const LETTER_WIDTH: f32 = 0.55;
/// So many timers are shown, with labels of so many letters.
const MOST_TIMERS: usize = 6;
const LONGEST_TIMER: usize = 30;

/// The size in metres that spans an angle at a distance.
pub fn span(degrees: f32, distance: f32) -> f32 {
    2.0 * distance * ops::tan(degrees.to_radians() / 2.0)
}

pub fn text(rect: Rect, tone: Tone, text: impl Into<String>, em: f32, align: Align, bold: bool) -> Widget {
    Widget { rect, tone, kind: WidgetKind::Text { text: text.into(), em, align, bold } }
}

pub fn shortened(text: &str, letters: usize) -> String {
    if text.chars().count() <= letters { text.into() } else { text.chars().take(letters - 1).chain(['…']).collect() }
}

/// A time that is left, in at most five letters.
pub fn clock(left_s: f32) -> String {
    match left_s.ceil() as i32 {
        left @ ..6000 => format!("{}:{:02}", left / 60, left % 60),
        ..36_000 => format!("{:.1} h", left_s / 3600.0),
        _ => format!("{:.0} h", left_s / 3600.0),
    }
}

pub fn show_guidance(meal: Meal, finished: Res<Finished>, mut stage: ResMut<Staged>) {
    let layout = &meal.kitchen.layout;
    if layout.utensils.iter().any(|spec| spec.label.is_some()) || layout.foods.iter().any(|food| food.is_labelled) {
        stage.panels.extend(meal.labels());
    }
    if meal.kitchen.tick() == 0 || finished.0 {
        return;
    }
    // At a desk the hands go by themselves, and the hints say what a click would take.
    if meal.follower.in_headset {
        meal.kitchen.show_reach(&mut stage);
    }
    let highlighted = meal.highlighted();
    for thing in &mut stage.things {
        thing.highlighted = highlighted.iter().any(|part| part.id() == thing.id);
    }
    stage.beacon = meal.beacon(&highlighted);
    stage.panels.push(meal.switches.panel(meal.on(), meal.selector.hovered()));
    stage.panels.extend(meal.tags());
    stage.panels.extend(meal.notice_in_place());
    stage.panels.extend(meal.heads_up());
    stage.panels.extend(meal.button_panel());
}

impl Meal<'_, '_> {
    pub(super) fn heads_up(&self) -> Option<Panel> {
        let cue = self.guidance.cue().filter(|_| self.on()[HUD])?;
        let distance = self.follower.distance();
        let [width, note, large] = [HUD_WIDTH_DEG, NOTE_DEG, CUE_DEG].map(|degrees| span(degrees, distance));
        let margin = 0.8 * note;
        let (mut widgets, mut top) = (Vec::with_capacity(8), margin * 0.7);
        let mut row = |height: f32| {
            top += height;
            Rect::new(margin, top - height, width - margin, top)
        };
        let mut paragraph = |words: &str, tone, em: f32, bold| {
            let lines = (words.chars().count() as f32 * em * LETTER_WIDTH / (width - 2.0 * margin)).ceil();
            widgets.push(text(row(lines * em * 1.3 + 0.35 * note), tone, words, em, Align::Left, bold));
        };
        paragraph(cue.task.unwrap_or("Clear up"), Tone::Accent, note, true);
        paragraph(cue.text, if cue.urgent { Tone::Alert } else { Tone::Normal }, large, true);
        if let Some(confirmed) =
            cue.step.confirmed.as_ref().filter(|it| !it.items.is_empty() && cue.step.wait.is_none())
        {
            paragraph(&capitalised(&confirmed.items.join(" · ")), Tone::Normal, note, false);
        }
        if let Some(line) = self.errand_line() {
            paragraph(&line, Tone::Accent, note, true);
        }
        for wait in set_going(&self.guidance, &self.menu) {
            paragraph(&format!("Then: {}", wait.text), Tone::Accent, note, false);
        }
        if let Some((notice, _)) = &self.announced.notice {
            paragraph(&notice.text, Tone::Alert, note, false);
        }
        let waits = self.guidance.timers().map(|timer| (timer.label, timer.left_s, timer.fraction));
        for (label, left_s, fraction) in
            self.confirming.stated_time(&self.guidance).into_iter().chain(waits).take(MOST_TIMERS)
        {
            let line = row(1.4 * note);
            let across = |from: f32, to: f32| {
                Rect::new(margin + from * line.width(), line.min.y, margin + to * line.width(), line.max.y)
            };
            let (tone, left) = if left_s > 0.0 { (Tone::Accent, clock(left_s)) } else { (Tone::Alert, "now".into()) };
            let label = capitalised(&shortened(label, LONGEST_TIMER));
            widgets.push(text(across(0.0, 0.58), Tone::Normal, label, note, Align::Left, false));
            let bar = Rect::from_center_size(across(0.6, 0.88).center(), Vec2::new(0.28 * line.width(), 0.45 * note));
            widgets.push(Widget {
                rect: bar,
                tone,
                kind: WidgetKind::Bar { fraction: (fraction * 50.0).round() / 50.0 },
            });
            widgets.push(text(across(0.89, 1.0), tone, left, note, Align::Right, true));
        }
        let size = Vec2::new(width, top + margin * 0.8);
        let pose = self.follower.place(size.y)?;
        Some(Panel { id: HEADS_UP.into(), pose, size, overlay: true, widgets })
    }

    pub(super) fn tags(&self) -> Vec<Panel> {
        let kitchen = &self.kitchen;
        let mut tags: Vec<(Part, String)> = Vec::new();
        for fixture in SIDES.into_iter().filter_map(|side| kitchen.knob_in(side)) {
            tags.push((
                Part::Knob(fixture),
                capitalised(kitchen.layout.fixtures[fixture].kind.levels()[kitchen.level(fixture)]),
            ));
        }
        for (item, amount) in kitchen.being_measured() {
            let amount = match amount {
                Measured::Litres(litres) => format!("{litres:.1} litres"),
                Measured::Millilitres(ml) => format!("{} ml", ml.floor()),
                Measured::Grams(grams) => format!("{} g", grams.floor()),
            };
            tags.push((Part::Item(item.id), amount));
        }
        for (tool, _) in SIDES.into_iter().filter_map(|side| kitchen.held(side)) {
            if tool.usage() == Some(Use::Shake)
                && let Some(below) = kitchen.food_to_season(tool.tip(), tool.kind)
                && let Some(food) = below.food()
            {
                let shakes = food.seasonings.get(tool.kind).copied().unwrap_or(0);
                tags.push((
                    Part::Item(below.id),
                    format!("{} × {shakes}", capitalised(&self.name_of(Part::Item(tool.id)))),
                ));
            }
        }
        tags.sort_by_key(|(part, _)| part.id());
        tags.dedup_by_key(|(part, _)| *part);
        tags.into_iter().filter_map(|(part, words)| self.tag(part, words)).collect()
    }

    /// Beside a part, away from the working hand.
    fn tag(&self, part: Part, words: String) -> Option<Panel> {
        let kitchen = &self.kitchen;
        let works = |side: Side| kitchen.knob_in(side).is_some() || kitchen.held(side).is_some();
        let away = if works(Side::Left) && !works(Side::Right) { 1.0 } else { -1.0 };
        let size_ems = Vec2::new(words.chars().count().max(6) as f32 * LETTER_WIDTH + 1.2, 1.9);
        let place = (Vec2::new(away, 1.0) * TAG_OFFSET, Vec2::X * away * size_ems.x / 2.0);
        self.label(format!("tag-{}", part.id()), part, place, size_ems, Tone::Normal, &words)
    }

    /// With highlights alone, a mistake's sentence hangs over its thing, clear of that thing's tag.
    pub(super) fn notice_in_place(&self) -> Option<Panel> {
        let (part, words, _) = self.pointed_out()?;
        // Lines break between words, and so fall short.
        let lines = (words.chars().count() as f32 * LETTER_WIDTH / (0.85 * NOTICE_EMS)).ceil();
        let size_ems = Vec2::new(NOTICE_EMS, 1.3 * lines + 0.6);
        let place = (Vec2::Y * TAG_OFFSET, Vec2::Y * (1.2 + size_ems.y / 2.0));
        self.label("notice".into(), part, place, size_ems, Tone::Alert, words)
    }

    /// Words that face the participant, as large wherever they stand. `place` is from the part to their middle, as
    /// the participant sees it: so many metres, and so many ems more.
    fn label(
        &self,
        id: String,
        part: Part,
        place: (Vec2, Vec2),
        size_ems: Vec2,
        tone: Tone,
        words: &str,
    ) -> Option<Panel> {
        let follower = &**self.follower;
        let (head, at) = (follower.head, self.kitchen.position(part)?);
        let at = at.move_towards(head.position, TAG_NEARER.min(at.distance(head.position) / 3.0));
        let turned_to = |point: Vec3| {
            if follower.in_headset { Pose::facing(point, point - head.position).rotation } else { head.rotation }
        };
        let beside = at + turned_to(at) * place.0.extend(0.0);
        // To a millimetre, so that its text is not laid out again at every tick.
        let em = (span(TAG_DEG, head.position.distance(beside)) * 1000.0).ceil() / 1000.0;
        let (size, middle) = (size_ems * em, beside + turned_to(at) * (place.1 * em).extend(0.0));
        let pose = Pose::new(middle, turned_to(middle));
        let widgets = vec![text(Rect::from_corners(Vec2::ZERO, size), tone, words, em, Align::Center, true)];
        Some(Panel { id, pose, size, overlay: true, widgets })
    }
}
