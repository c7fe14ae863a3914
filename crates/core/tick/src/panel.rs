//! Text and buttons in the world: all that a participant reads, so that it reads the same in a headset.

use bevy_math::{Rect, Vec2};
use serde::{Deserialize, Serialize};

use crate::{Pose, Ray, Still};

/// A flat card, solid-backed unless it holds only pictures. Its front faces its own `+z`, and its origin is its centre.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Panel {
    /// Unique on the stage, and the same from tick to tick.
    pub id: String,
    /// Where it is.
    pub pose: Pose,
    /// Width and height in metres.
    pub size: Vec2,
    /// Drawn over the scene even where something is nearer.
    pub overlay: bool,
    /// What is on it, later ones on top.
    pub widgets: Vec<Widget>,
}

/// Something on a panel.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Widget {
    /// Metres from the panel's top left corner, `y` downwards.
    pub rect: Rect,
    /// What it means, which decides its colour.
    pub tone: Tone,
    /// What it is.
    pub kind: WidgetKind,
}

/// The kinds of [`Widget`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WidgetKind {
    /// Plain text, wrapped to the width and centred in the height of its rectangle.
    Text {
        /// Never markup.
        text: String,
        /// The font's em in metres.
        em: f32,
        /// Across the rectangle.
        align: Align,
        /// Heavier type.
        bold: bool,
    },
    /// Chosen by gaze and [`crate::Button::Select`].
    Button {
        /// What [`Panel::button_at`] answers.
        id: u32,
        /// Centred on it; may be empty.
        label: String,
        /// The font's em in metres.
        em: f32,
        /// Switched on, or the answer given.
        selected: bool,
        /// The gaze rests on it.
        hovered: bool,
    },
    /// A place to type, with a phone's own keyboard.
    Field {
        /// The phone takes over `text` only when this changes.
        id: u32,
        /// What it holds.
        text: String,
        /// The font's em in metres.
        em: f32,
    },
    /// Stretched over its rectangle, on top of all other kinds. With [`Tone::Alert`] it has a red rim.
    Picture {
        /// What it shows.
        still: Still,
        /// Which part of that, from its top left corner, in shares of its width and height.
        part: Rect,
    },
    /// A track filled from the left.
    Bar {
        /// From 0 to 1.
        fraction: f32,
    },
}

/// Where text sits across its rectangle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Align {
    /// Flush left.
    Left,
    /// Centred.
    Center,
    /// Flush right.
    Right,
}

/// The meaning of a colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Tone {
    /// The main content.
    Normal,
    /// Secondary, or not available.
    Quiet,
    /// What to attend to.
    Accent,
    /// Done or right.
    Good,
    /// Urgent or wrong.
    Alert,
}

impl Panel {
    /// Where a ray meets the front, in widget coordinates, and how far along the ray that is.
    pub fn hit(&self, ray: &Ray) -> Option<(Vec2, f32)> {
        let local = self.pose.inverse();
        let (origin, direction) = (local.point(ray.origin), local.rotation * ray.direction);
        if origin.z <= 0.0 || direction.z >= 0.0 {
            return None;
        }
        let distance = -origin.z / direction.z;
        let point = origin + direction * distance;
        let at = Vec2::new(point.x, -point.y) + self.size / 2.0;
        Rect::from_corners(Vec2::ZERO, self.size).contains(at).then_some((at, distance))
    }

    /// Whether there is anything on it to choose.
    pub fn has_buttons(&self) -> bool {
        self.widgets.iter().any(|widget| matches!(widget.kind, WidgetKind::Button { .. }))
    }

    /// The button that a ray points at.
    pub fn button_at(&self, ray: &Ray) -> Option<u32> {
        let (at, _) = self.hit(ray)?;
        self.widgets.iter().rev().find_map(|widget| match widget.kind {
            WidgetKind::Button { id, .. } if widget.rect.contains(at) => Some(id),
            _ => None,
        })
    }

    /// The point of the world at widget coordinates `at`.
    pub fn point(&self, at: Vec2) -> bevy_math::Vec3 {
        let centred = at - self.size / 2.0;
        self.pose.point(bevy_math::Vec3::new(centred.x, -centred.y, 0.0))
    }
}
