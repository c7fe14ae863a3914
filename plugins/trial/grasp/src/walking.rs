//! Where in a room a person can stand, and the way there.

use bevy_math::{Vec2, Vec3, Vec3Swizzles};
use sightline_tick::Room;

/// A person works on what is this near across the floor.
const ARM: f32 = 0.8;

/// The corners to walk by to come within reach of a point, the last first. Empty if it is in reach already.
pub fn route(room: &Room, from: Vec2, to: Vec3) -> Vec<Vec2> {
    let to = to.xz();
    if from.distance(to) <= ARM {
        return Vec::new();
    }
    let ring = |radius: f32| {
        (0..32).map(move |step| to + Vec2::from_angle(step as f32 * std::f32::consts::TAU / 32.0) * radius)
    };
    let nearest_free = |radius| {
        ring(radius).filter(|&spot| room.is_free(spot)).min_by(|a, b| a.distance(from).total_cmp(&b.distance(from)))
    };
    let Some(stand) = [0.6, 0.75, 0.9, 1.1].into_iter().find_map(nearest_free) else { return Vec::new() };
    let clearance = Room::WALKER_RADIUS + 0.08;
    let corners = room.solids.iter().flat_map(|solid| {
        let (min, max) = (solid.min.xz() - clearance, solid.max.xz() + clearance);
        [min, max, Vec2::new(min.x, max.y), Vec2::new(max.x, min.y)]
    });
    let nodes: Vec<Vec2> = [from, stand].into_iter().chain(corners.filter(|&corner| room.is_free(corner))).collect();
    let is_clear = |a: Vec2, b: Vec2| {
        let steps = (a.distance(b) / 0.05).ceil() as u32;
        (1..steps).all(|step| room.is_free(a.lerp(b, step as f32 / steps as f32)))
    };
    // Dijkstra's search from node 0 to node 1.
    let mut best: Vec<(f32, usize)> =
        (0..nodes.len()).map(|node| (if node == 0 { 0.0 } else { f32::INFINITY }, 0)).collect();
    let mut open: Vec<usize> = (0..nodes.len()).collect();
    while let Some(node) =
        open.iter().copied().min_by(|&a, &b| best[a].0.total_cmp(&best[b].0)).filter(|&node| node != 1)
    {
        open.retain(|&other| other != node);
        for &next in &open {
            let length = best[node].0 + nodes[node].distance(nodes[next]);
            if length < best[next].0.min(best[1].0) && is_clear(nodes[node], nodes[next]) {
                best[next] = (length, node);
            }
        }
    }
    std::iter::successors(Some(1), |&node| Some(best[node].1).filter(|&before| before != 0))
        .map(|node| nodes[node])
        .collect()
}

/// Whether there is floor to stand on within reach of a point.
pub fn can_be_reached(room: &Room, at: Vec3) -> bool {
    let around = |step: i32| at.xz() + Vec2::from_angle(step as f32 * 0.2) * 0.3 * (1 + step % 3) as f32;
    (0..96).any(|step| room.is_free(around(step)))
}
