//! Which of several things a closing hand would take.

use bevy_math::Vec3;

use crate::Head;

/// How far from a thing's handle a closing hand still takes it.
pub const REACH: f32 = 0.1;
/// What a hand is about to take stays so until something else is this much nearer, or tremor would swap them.
const LOYALTY: f32 = 0.006;
/// A hand this far from the head, across the floor, is at the end of a seated person's arm. If nothing is in its
/// reach, it takes what is these distances further on.
const STRETCHED: f32 = 0.55;
const BEYOND: [f32; 2] = [0.08, 0.16];

/// The id of what a hand at a point would take. `distances` gives each thing's from a point.
pub fn in_reach<D: Iterator<Item = (u32, f32)>>(
    head: &Head,
    at: Vec3,
    favoured: Option<u32>,
    distances: impl Fn(Vec3) -> D,
) -> Option<u32> {
    let arm = head.0.map_or(Vec3::ZERO, |(head, _)| (at - head.position).with_y(0.0));
    let beyond = BEYOND.iter().filter(|_| arm.length() > STRETCHED).map(|&more| at + arm.normalize() * more);
    [at].into_iter().chain(beyond).find_map(|at| {
        let loyal =
            distances(at).map(|(id, distance)| (id, distance - if Some(id) == favoured { LOYALTY } else { 0.0 }));
        loyal.filter(|(_, distance)| *distance <= REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
    })
}
