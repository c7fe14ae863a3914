//! Choosing the buttons of the session's panel, by a hand's ray or by the gaze.

use bevy_math::Rect;
use sightline_design::Study;
use sightline_gaze::{Selector, Target};
use sightline_tick::{InputFrame, Panel, Tone, Widget, WidgetKind};

/// The bar that fills during a dwell is this share of its button's height, and moves in this many steps.
const BAR_SHARE: f32 = 0.1;
const BAR_STEPS: f32 = 20.0;

/// Follows the pointing at one panel.
#[derive(Default)]
pub struct Pointing(Selector);

impl Pointing {
    pub(crate) fn new(study: &Study) -> Self {
        Self(study.panel_dwell_s.map_or_else(Selector::default, |dwell_s| Selector::with_dwell(dwell_s as f32)))
    }

    /// The button that a tick chooses, of the panel as the participant last saw it.
    pub fn chosen(&mut self, frame: &InputFrame, panel: Option<&Panel>) -> Option<u32> {
        let buttons = Vec::from_iter(panel.into_iter().flat_map(Target::buttons));
        self.0.tick(frame, &buttons).map(|choice| choice.id)
    }

    /// Shows which button is pointed at, and how far a dwell on it has come.
    pub fn mark(&self, panel: &mut Panel) {
        let mut place = None;
        for widget in panel.widgets.iter_mut().filter(|widget| widget.tone != Tone::Quiet) {
            if let WidgetKind::Button { id, hovered, .. } = &mut widget.kind {
                *hovered = self.0.hovered() == Some(*id);
                place = place.or(hovered.then_some(widget.rect));
            }
        }
        if let Some((button, dwelt)) = place.zip(self.0.dwelt()) {
            let height = button.size().min_element() * BAR_SHARE;
            let Rect { min, max } = button.inflate(-height);
            let kind = WidgetKind::Bar { fraction: (dwelt * BAR_STEPS).round() / BAR_STEPS };
            panel.widgets.push(Widget { rect: Rect::new(min.x, max.y - height, max.x, max.y), tone: Tone::Good, kind });
        }
    }
}
