//! Text on panels, sized by the angle that it spans.

use bevy_math::{Rect, Vec2, Vec3, ops};
use sightline_language::Language;
use sightline_tick::{Align, Panel, Pose, Tone, Widget, WidgetKind};

use crate::Cues;

// The em of each kind of text, in degrees from where it is read. None may come out under 1.2.
pub(crate) const CUE_DEG: f32 = 1.75;
pub(crate) const NOTE_DEG: f32 = 1.5;
const TAG_DEG: f32 = 1.6;
/// A tag floats this much nearer than its thing, so that it is not drawn over what is in front of it.
const TAG_NEARER: f32 = 0.12;
/// A tag is this far to the side of its thing, and above it.
pub(crate) const TAG_OFFSET: f32 = 0.09;
/// A generous mean width of a letter, in ems.
pub const LETTER_WIDTH: f32 = 0.55;

/// The size in metres that spans an angle at a distance.
pub fn span(degrees: f32, distance: f32) -> f32 {
    2.0 * distance * ops::tan(degrees.to_radians() / 2.0)
}

/// A widget of text.
pub fn text(rect: Rect, tone: Tone, text: impl Into<String>, em: f32, align: Align, bold: bool) -> Widget {
    Widget { rect, tone, kind: WidgetKind::Text { text: text.into(), em, align, bold } }
}

/// With an ellipsis, if it has more than so many letters.
pub fn shortened(text: &str, letters: usize) -> String {
    if text.chars().count() <= letters { text.into() } else { text.chars().take(letters - 1).chain(['…']).collect() }
}

/// A time that is left, in at most five letters.
pub(crate) fn clock(left_s: f32, language: &Language) -> String {
    match left_s.ceil() as i32 {
        left @ ..6000 => format!("{}:{:02}", left / 60, left % 60),
        ..36_000 => language.decimal(&format!("{:.1} h", left_s / 3600.0)).into(),
        _ => format!("{:.0} h", left_s / 3600.0),
    }
}

impl Cues<'_, '_> {
    /// A few words beside a thing, such as an amount. `side` is 1 for its right, and -1 for its left.
    pub fn tag(&self, thing: u32, at: Vec3, side: f32, words: &str) -> Panel {
        let size_ems = Vec2::new(words.chars().count().max(6) as f32 * LETTER_WIDTH + 1.2, 1.9);
        let place = (Vec2::new(side, 1.0) * TAG_OFFSET, Vec2::X * side * size_ems.x / 2.0);
        self.label(format!("tag-{thing}"), at, place, size_ems, Tone::Normal, words)
    }

    /// Words that face the participant, as large wherever they stand. `place` is from `at` to their middle, as
    /// the participant sees it: so many metres, and so many ems more.
    pub(crate) fn label(
        &self,
        id: String,
        at: Vec3,
        place: (Vec2, Vec2),
        size_ems: Vec2,
        tone: Tone,
        words: &str,
    ) -> Panel {
        let head = self.head();
        let at = at.move_towards(head.position, TAG_NEARER.min(at.distance(head.position) / 3.0));
        let turned_to = |point: Vec3| {
            if self.device().is_headset() { Pose::facing(point, point - head.position).rotation } else { head.rotation }
        };
        let beside = at + turned_to(at) * place.0.extend(0.0);
        // To a millimetre, so that its text is not laid out again at every tick.
        let em = (span(TAG_DEG, head.position.distance(beside)) * 1000.0).ceil() / 1000.0;
        let (size, middle) = (size_ems * em, beside + turned_to(at) * (place.1 * em).extend(0.0));
        let pose = Pose::new(middle, turned_to(middle));
        let widgets = vec![text(Rect::from_corners(Vec2::ZERO, size), tone, words, em, Align::Center, true)];
        Panel { id, pose, size, overlay: true, widgets }
    }
}
