//! The solid shape of a scene, as far as logic needs it.

use bevy_math::{Vec2, Vec3, Vec3Swizzles};

use crate::{Pose, Ray};

/// Where one can stand, and what is in the way.
#[derive(Debug, Clone, PartialEq)]
pub struct Room {
    /// The space inside the walls.
    pub inside: Solid,
    /// Furniture. Things rest on top of these, and rays and walkers stop at them.
    pub solids: Vec<Solid>,
    /// The point of the floor where a participant starts, and the way they face.
    pub start: Pose,
}

/// A box along the world's axes.
#[derive(Debug, Clone, Copy, PartialEq, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Solid {
    /// The corner with the lowest coordinates.
    pub min: Vec3,
    /// The opposite corner.
    pub max: Vec3,
}

impl Solid {
    /// Whether a point is in it.
    pub fn contains(&self, point: Vec3) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    /// Whether a point is over, under or in it, or within `margin` of that.
    pub fn covers(&self, point: Vec2, margin: f32) -> bool {
        point.cmpge(self.min.xz() - margin).all() && point.cmple(self.max.xz() + margin).all()
    }

    /// The middle.
    pub fn centre(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// The distances at which a ray enters and leaves it; the first is 0 for a ray that starts inside.
    pub fn crossing(&self, ray: &Ray) -> Option<(f32, f32)> {
        let inverse = ray.direction.map(|part| if part == 0.0 { 1e-12 } else { part }).recip();
        let (a, b) = ((self.min - ray.origin) * inverse, (self.max - ray.origin) * inverse);
        let (enter, leave) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
        (enter <= leave).then_some((enter, leave))
    }
}

impl Room {
    /// How near to walls and furniture a walker's middle comes.
    pub const WALKER_RADIUS: f32 = 0.22;

    /// How far a ray goes before it meets furniture, a wall, the floor or the ceiling.
    pub fn cast(&self, ray: &Ray) -> f32 {
        let wall = self.inside.crossing(ray).map_or(0.0, |(_, leave)| leave);
        self.solids.iter().filter_map(|solid| solid.crossing(ray)).fold(wall, |nearest, (enter, _)| nearest.min(enter))
    }

    /// Whether a person can stand at a point `(x, z)` of the floor.
    pub fn is_free(&self, point: Vec2) -> bool {
        self.inside.covers(point, -Self::WALKER_RADIUS)
            && !self.solids.iter().any(|solid| solid.covers(point, Self::WALKER_RADIUS))
    }

    /// Where a short step ends, sliding along whatever is in the way.
    pub fn walk(&self, from: Vec2, step: Vec2) -> Vec2 {
        let tries = [step, step * Vec2::X, step * Vec2::Y].map(|step| from + step);
        tries.into_iter().find(|&to| self.is_free(to)).unwrap_or(from)
    }
}
