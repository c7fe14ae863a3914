//! The sign that says that the voice is being recorded. Only what is said while it is in view is kept.

use std::{collections::VecDeque, ops::Range};

use bevy_math::{Rect, Vec2, Vec3};
use sightline_language::Language;
use sightline_tick::{Align, Panel, Pose, Tone, Widget, WidgetKind};

use crate::{pages, trial::time_us};

/// From the head: 22° below straight ahead, which a window and a headset both show, and under any task's display.
const PLACE: Vec3 = Vec3::new(0.0, -0.36, -0.9);
const EM: f32 = 0.021;
/// It covers this share of the way to its place in each tick, so that it does not tremble with the head.
const FOLLOWING: f32 = 0.15;
/// Sound comes at most some seconds late, and so no more spans than these are asked about.
const SPANS_KEPT: usize = 64;

#[derive(Default)]
pub(crate) struct Sign {
    head: Option<Pose>,
    /// The latest ticks in which it was shown.
    shown: VecDeque<Range<u64>>,
}

impl Sign {
    /// With no head, there is nowhere to show it.
    pub fn show(&mut self, tick: u64, head: Option<Pose>, language: &Language) -> Option<Panel> {
        let head = head?;
        let before = self.head.filter(|_| self.shown.back().is_some_and(|last| last.end == tick));
        match self.shown.back_mut().filter(|_| before.is_some()) {
            Some(last) => last.end += 1,
            None => self.shown.push_back(tick..tick + 1),
        }
        self.shown.drain(..self.shown.len().saturating_sub(SPANS_KEPT));
        let rotation = before.map_or(head, |before| before.towards(&head, FOLLOWING)).rotation;
        let head = *self.head.insert(Pose { rotation, ..head });

        let words = language.words("Recording your voice");
        let size = Vec2::new(words.chars().count() as f32 * 0.56 + 2.8, 1.9) * EM;
        let dot = Rect::from_center_size(Vec2::new(1.1 * EM, size.y / 2.0), Vec2::splat(0.9 * EM));
        let widgets = vec![
            Widget { rect: dot, tone: Tone::Alert, kind: WidgetKind::Bar { fraction: 1.0 } },
            pages::text(Rect::new(1.9 * EM, 0.0, size.x, size.y), words, EM, Align::Center, Tone::Normal, false),
        ];
        Some(Panel {
            id: "recording-voice".into(),
            pose: head * Pose::upright(PLACE, 0.0),
            size,
            overlay: true,
            widgets,
        })
    }

    /// Whether it was in view throughout a time of the recording.
    pub fn was_shown(&self, span_us: Range<u64>) -> bool {
        self.shown.iter().rev().any(|ticks| time_us(ticks.start) <= span_us.start && span_us.end <= time_us(ticks.end))
    }
}
