//! Where a simulated cook puts down what is in the way.

use bevy_math::{Vec2, Vec3, Vec3Swizzles};

use crate::{
    layout::FixtureKind,
    simulation::{Item, Kitchen, Place},
};

/// The nearest bare worktop with room for an item, clear of the hob, the sink and the like.
pub fn worktop_near(kitchen: &Kitchen, near: Vec2, item: &Item) -> Option<Vec3> {
    let layout = &kitchen.layout;
    let tops = layout.room.solids.iter().filter(|solid| (0.7..1.1).contains(&solid.max.y));
    let spots = tops.flat_map(|solid| {
        let (min, size) = (solid.min.xz() + item.radius, (solid.max - solid.min).xz() - 2.0 * item.radius);
        let steps = |length: f32| 0..((length / 0.08).floor() as i32 + 1);
        steps(size.x).flat_map(move |x| {
            steps(size.y).map(move |z| Vec3::new(min.x + x as f32 * 0.08, solid.max.y, min.y + z as f32 * 0.08))
        })
    });
    let others = kitchen.items_where(|other| matches!(other.place, Place::Resting(_)));
    let is_bare = |spot: &Vec3| {
        let apart = |at: Vec3, radius: f32| at.xz().distance(spot.xz()) > radius + item.radius;
        layout.fixtures.iter().all(|fixture| fixture.kind == FixtureKind::Bin || apart(fixture.at, fixture.radius))
            && layout.foods.iter().all(|food| apart(food.at, 0.15))
            && !layout.doors.iter().any(|door| door.closes.covers(spot.xz(), 0.0))
            && others.as_slice().iter().all(|other| apart(other.pose.position, other.radius))
    };
    spots.filter(is_bare).min_by(|a, b| a.xz().distance(near).total_cmp(&b.xz().distance(near)))
}
