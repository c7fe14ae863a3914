//! The heads-up display: the cue, the last mistake and the timers.

use bevy_math::{Rect, Vec2};
use sightline_files::capitalised;
use sightline_language::Blank;
use sightline_tick::{Align, Panel, Tone, Widget, WidgetKind};

use crate::{
    Cues, HUD, Indicated,
    confirming::set_going,
    following::HUD_WIDTH_DEG,
    words::{CUE_DEG, LETTER_WIDTH, NOTE_DEG, clock, shortened, span, text},
};

pub const HEADS_UP: &str = "heads-up";

/// So many timers are shown, with labels of so many letters.
const MOST_TIMERS: usize = 6;
const LONGEST_TIMER: usize = 30;

impl Cues<'_, '_> {
    pub(crate) fn heads_up(&self, indicated: &Indicated) -> Option<Panel> {
        let cue = self.guidance.cue().filter(|_| self.is_on(HUD))?;
        let (distance, language) = (self.display.follower.distance(), self.language());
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
        paragraph(cue.task.unwrap_or(language.words("Clear up")), Tone::Accent, note, true);
        paragraph(cue.text, if cue.urgent { Tone::Alert } else { Tone::Normal }, large, true);
        if let Some(confirmed) =
            cue.step.confirmed.as_ref().filter(|it| !it.items.is_empty() && cue.step.wait.is_none())
        {
            paragraph(&capitalised(&confirmed.items.join(" · ")), Tone::Normal, note, false);
        }
        if let Some(line) = &indicated.line {
            paragraph(line, Tone::Accent, note, true);
        }
        for wait in set_going(&self.guidance, &self.assistance) {
            paragraph(&language.fill("Then: {step}", &[("step", Blank::Text(&wait.text))]), Tone::Accent, note, false);
        }
        if let Some(notice) = self.mistake() {
            paragraph(&notice.text, Tone::Alert, note, false);
        }
        let waits = self.guidance.timers().map(|timer| (timer.label, timer.left_s, timer.fraction));
        for (label, left_s, fraction) in
            self.confirming().stated_time(&self.guidance).into_iter().chain(waits).take(MOST_TIMERS)
        {
            let line = row(1.4 * note);
            let across = |from: f32, to: f32| {
                Rect::new(margin + from * line.width(), line.min.y, margin + to * line.width(), line.max.y)
            };
            let (tone, left) = match left_s > 0.0 {
                true => (Tone::Accent, clock(left_s, language)),
                false => (Tone::Alert, language.words("now").into()),
            };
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
        let pose = self.display.follower.place(size.y, self.device().is_headset())?;
        Some(Panel { id: HEADS_UP.into(), pose, size, overlay: true, widgets })
    }
}
