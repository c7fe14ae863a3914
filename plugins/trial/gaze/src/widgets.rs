//! The parts of a task's panels, and what a simulated participant needs to press them.

use bevy_math::{Rect, Vec2, Vec3};
use sightline_gaze::Selector;
use sightline_tick::{Align, Panel, Still, Tone, Widget, WidgetKind};

/// All of a picture.
const WHOLE: Rect = Rect { min: Vec2::ZERO, max: Vec2::ONE };

/// A widget's place, in metres from its panel's top left corner.
pub fn sized(left: f32, top: f32, width: f32, height: f32) -> Rect {
    Rect::new(left, top, left + width, top + height)
}

/// Words in plain type.
pub fn text(rect: Rect, tone: Tone, words: impl Into<String>, em: f32, align: Align) -> Widget {
    Widget { rect, tone, kind: WidgetKind::Text { text: words.into(), em, align, bold: false } }
}

/// A picture, uncut.
pub fn picture(rect: Rect, still: &Still) -> Widget {
    Widget { rect, tone: Tone::Normal, kind: WidgetKind::Picture { still: still.clone(), part: WHOLE } }
}

/// What buttons of one size of type have in common.
pub struct Buttons<'a> {
    /// Tells which is looked at.
    pub selector: &'a Selector,
    /// The font's em in metres.
    pub em: f32,
}

impl Buttons<'_> {
    /// One that is [`Tone::Quiet`] cannot be chosen.
    pub fn make(&self, rect: Rect, tone: Tone, id: u32, label: impl Into<String>, selected: bool) -> Widget {
        let hovered = tone != Tone::Quiet && self.selector.hovered() == Some(id);
        Widget { rect, tone, kind: WidgetKind::Button { id, label: label.into(), em: self.em, selected, hovered } }
    }
}

/// The middle of a button, in the world.
pub fn place_of(panel: &Panel, button: u32) -> Option<Vec3> {
    let is_it = |widget: &&Widget| matches!(widget.kind, WidgetKind::Button { id, .. } if id == button);
    panel.widgets.iter().find(is_it).map(|widget| panel.point(widget.rect.center()))
}
