//! Where a thing comes down when it is let go. Hands pass through furniture, so that is often not straight below it.

use bevy_math::{Vec2, Vec3, Vec3Swizzles};
use sightline_tick::{Pose, Room};

/// A thing let go this far under a surface was meant to be on it.
pub const SUNK: f32 = 0.07;
/// In solid furniture, where it cannot have been meant to be, it comes up from as deep as this.
const BURIED: f32 = 0.2;
/// A thing let go this far past an edge, or into a wall, was meant for the surface beside it.
const PAST_EDGE: f32 = 0.05;
const INTO_WALL: f32 = 0.3;
/// Metres a second, each second.
pub const GRAVITY: f32 = 9.8;

/// The furniture and the floor of a room, as places to put things.
pub trait Surfaces {
    /// What is solid.
    fn room(&self) -> &Room;

    /// Whether a point is behind a door that is shut.
    fn is_shut_in(&self, _point: Vec3) -> bool {
        false
    }

    /// Whether a thing let go here has somewhere to land.
    fn is_clear(&self, point: Vec3) -> bool {
        let (room, raised) = (self.room(), point + Vec3::Y * SUNK);
        room.inside.contains(raised)
            && !room.solids.iter().any(|solid| solid.contains(raised))
            && !self.is_shut_in(raised)
    }

    /// A point in the top of furniture or under the floor, brought up to the surface. Any other stays where it is.
    fn surfaced(&self, point: Vec3) -> Vec3 {
        let around = self.room().solids.iter().filter(|solid| solid.contains(point));
        let tops = around.map(|solid| solid.max.y).filter(|top| top - point.y <= BURIED);
        point.with_y(tops.fold(point.y.max(0.0), f32::max))
    }

    /// The next pose of a held thing that `was` at a point, raised so that it rests on furniture that the hand has gone
    /// into. `lowest` is the height of its lowest point over its origin.
    fn held_up(&self, was: Vec3, pose: Pose, lowest: f32) -> Pose {
        let at = pose.position;
        let bottom = at + Vec3::Y * lowest;
        // However deep the hand goes, a thing that came from above stays above. Only a shelf can be passed.
        let under = self.room().solids.iter().filter(|solid| {
            let is_thick = solid.max.y - solid.min.y > BURIED;
            let was_above =
                is_thick && solid.covers(was.xz(), 0.0) && was.y >= solid.max.y - 0.001 && was.distance(at) < 0.6;
            solid.covers(at.xz(), 0.0) && (was_above || (solid.contains(bottom) && solid.max.y - bottom.y <= BURIED))
        });
        let top = under.map(|solid| solid.max.y).fold(0.0, f32::max);
        Pose { position: at.with_y(at.y.max(top - lowest)), ..pose }
    }

    /// The point from which a thing let go at another falls: out of the furniture, and back over an edge just missed.
    fn way_out(&self, point: Vec3) -> Option<Vec3> {
        let out = [self.surfaced(point), point - Vec3::Y * SUNK].into_iter().find(|&point| self.is_clear(point));
        let is_on_furniture = |&spot: &Vec3| {
            let surface = self.surface_below(spot);
            surface > 0.0 && spot.y - surface < BURIED && self.is_clear(spot)
        };
        match out {
            Some(out) if self.surface_below(out) > 0.0 => Some(out),
            Some(out) => spiral(out, 0.015, PAST_EDGE).find(is_on_furniture).or(Some(out)),
            None => spiral(point, 0.035, INTO_WALL).map(|spot| self.surfaced(spot)).find(is_on_furniture),
        }
    }

    /// The height of the furniture or floor under a point.
    fn surface_below(&self, point: Vec3) -> f32 {
        let under = self.room().solids.iter().filter(|solid| solid.covers(point.xz(), 0.0));
        under.map(|solid| solid.max.y).filter(|&top| top <= point.y + SUNK).fold(0.0, f32::max)
    }
}

impl Surfaces for Room {
    fn room(&self) -> &Room {
        self
    }
}

/// A sunflower spiral on the level, out to a radius: each point is a little further from the middle than the last.
pub fn spiral(middle: Vec3, spacing: f32, radius: f32) -> impl Iterator<Item = Vec3> {
    let steps = (0..).map(move |step| (step as f32 * 2.4, spacing * (step as f32).sqrt()));
    steps.take_while(move |(_, out)| *out <= radius).map(move |(angle_rad, out)| {
        let offset = Vec2::from_angle(angle_rad) * out;
        middle + Vec3::new(offset.x, 0.0, offset.y)
    })
}
