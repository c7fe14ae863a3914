//! Where the arrow goes while the beacon is out of sight.

use bevy::{math::ops, prelude::*};
use sightline_tick::Pose;

/// Half the width and height of what counts as in sight, as tangents: 38° and 27°, just inside a desktop window.
const IN_SIGHT: Vec2 = Vec2::new(0.78, 0.51);
/// The half axes of the ellipse that the arrow runs round, as tangents: far enough out not to seem to
/// point at something in view.
const ORBIT: Vec2 = Vec2::new(0.72, 0.36);
/// Far enough for both eyes to fuse it.
const DISTANCE: f32 = 0.8;

/// The pose of an arrow that lies in its own x-y plane and points along `+x`, unless the beacon is in sight.
pub(crate) fn arrow(head: Pose, beacon: Vec3) -> Option<Pose> {
    let seen = head.inverse().point(beacon);
    if seen.xy().abs().cmple(IN_SIGHT * -seen.z).all() {
        return None;
    }
    // By the turn and the nod that would bring it into sight, so that what is behind is reached by turning.
    let way = Vec2::new(ops::atan2(seen.x, -seen.z), ops::atan2(seen.y, seen.xz().length())).normalize_or(Vec2::X);
    let place = (way / (way / ORBIT).length()).extend(-1.0) * DISTANCE;
    Some(head * Pose::new(place, Quat::from_rotation_z(way.to_angle())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arrow_points_the_short_way_round_and_only_when_needed() {
        let head = Pose::upright(Vec3::new(1.0, 1.6, 2.0), 2.0);
        let pointing = |beacon: Vec3| {
            let arrow = head.inverse() * arrow(head, head.point(beacon))?;
            assert!(arrow.position.xy().abs().cmplt(IN_SIGHT * -arrow.position.z).all(), "it must itself be in sight");
            Some(arrow.rotation * Vec3::X)
        };
        assert_eq!(pointing(Vec3::new(0.5, -0.3, -1.0)), None);
        assert!(pointing(Vec3::new(2.0, 0.0, -1.0)).unwrap().x > 0.99);
        assert!(pointing(Vec3::new(0.0, -1.0, -1.0)).unwrap().y < -0.99);
        assert!(pointing(Vec3::new(-0.1, -0.7, 2.0)).unwrap().x < -0.9, "behind and a little to the left");
        assert!(pointing(Vec3::Z).unwrap().x.abs() > 0.99, "dead behind");
    }
}
