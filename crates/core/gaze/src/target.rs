//! What a gaze can choose.

use bevy_math::{Rect, Vec2, Vec3};
use sightline_tick::{Panel, Pose, Ray, Tone, WidgetKind};

use crate::angle_deg;

/// Something to choose. Targets do not hide each other: of several that a ray meets, it takes the one whose middle is
/// nearest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Target {
    pub(crate) id: u32,
    shape: Shape,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Shape {
    Round {
        centre: Vec3,
        size_deg: f32,
    },
    /// In the plane of a panel, from its centre with `y` up.
    Flat {
        panel: Pose,
        rect: Rect,
    },
}

impl Target {
    /// A disc that is `size_deg` across from wherever it is seen.
    pub fn round(id: u32, centre: Vec3, size_deg: f32) -> Self {
        Self { id, shape: Shape::Round { centre, size_deg } }
    }

    /// What a [choice](crate::Choice) of it is known by.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// The buttons of a panel that are available, under their own ids.
    pub fn buttons(panel: &Panel) -> impl Iterator<Item = Self> {
        panel.widgets.iter().filter(|widget| widget.tone != Tone::Quiet).filter_map(|widget| {
            let WidgetKind::Button { id, .. } = widget.kind else { return None };
            let centre = (widget.rect.center() - panel.size / 2.0) * Vec2::new(1.0, -1.0);
            let rect = Rect::from_center_size(centre, widget.rect.size());
            Some(Self { id, shape: Shape::Flat { panel: panel.pose, rect } })
        })
    }

    /// By how many degrees a ray misses its edge, which is 0 for a hit, and its middle. `None` from behind.
    pub(crate) fn missed_deg(&self, ray: &Ray) -> Option<[f32; 2]> {
        match self.shape {
            Shape::Round { centre, size_deg } => {
                let off_deg = angle_deg(ray.direction, centre - ray.origin);
                (centre != ray.origin).then_some([(off_deg - size_deg / 2.0).max(0.0), off_deg])
            }
            Shape::Flat { panel, rect } => {
                let local = panel.inverse();
                let (origin, direction) = (local.point(ray.origin), local.rotation * ray.direction);
                if origin.z <= 0.0 || direction.z >= 0.0 {
                    return None;
                }
                let at = (origin - direction * (origin.z / direction.z)).truncate();
                let off_deg = |point: Vec2| angle_deg(direction, point.extend(0.0) - origin);
                let edge_deg = if rect.contains(at) { 0.0 } else { off_deg(at.max(rect.min).min(rect.max)) };
                Some([edge_deg, off_deg(rect.center())])
            }
        }
    }
}
