//! Repeatable randomness, from whole numbers alone.

use bevy_math::{IVec3, Vec2, Vec3};

/// From 0 to 1.
pub(crate) fn hash(cell: IVec3) -> f32 {
    let mixed = cell.wrapping_mul(IVec3::new(0x27d4_eb2d, 0x1656_67b1, 0x2c1b_3c6d));
    let mut bits = (mixed.x ^ mixed.y.rotate_left(11) ^ mixed.z.rotate_left(21)).cast_unsigned() ^ 0x9e37_79b9;
    bits = (bits ^ bits >> 16).wrapping_mul(0x7feb_352d);
    bits = (bits ^ bits >> 15).wrapping_mul(0x846c_a68b);
    ((bits ^ bits >> 16) >> 8) as f32 / (1 << 24) as f32
}

fn ease(t: f32) -> f32 {
    t * t * (3.0 - 2.0 * t)
}

fn mix(a: f32, b: f32, t: f32) -> f32 {
    a + (b - a) * t
}

/// Smooth noise from -1 to 1, with features about one unit wide.
pub(crate) fn solid(point: Vec3) -> f32 {
    let (cell, t) = (point.floor().as_ivec3(), point.fract_gl().map(ease));
    let corner = |x, y, z| hash(cell.wrapping_add(IVec3::new(x, y, z)));
    let face = |z| mix(mix(corner(0, 0, z), corner(1, 0, z), t.x), mix(corner(0, 1, z), corner(1, 1, z), t.x), t.y);
    2.0 * mix(face(0), face(1), t.z) - 1.0
}

/// Smooth noise from 0 to 1 that repeats each unit, in which it has `cells` features: a power of two each way.
pub(crate) fn tiling(point: Vec2, cells: [i32; 2]) -> f32 {
    let scaled = point * Vec2::new(cells[0] as f32, cells[1] as f32);
    let (cell, t) = (scaled.floor().as_ivec2(), scaled.fract_gl().map(ease));
    let corner = |x, y| hash(IVec3::new((cell.x + x) & (cells[0] - 1), (cell.y + y) & (cells[1] - 1), cells[0]));
    mix(mix(corner(0, 0), corner(1, 0), t.x), mix(corner(0, 1), corner(1, 1), t.x), t.y)
}

/// [`tiling`] with two finer layers over it.
pub(crate) fn cloudy(point: Vec2, [x, y]: [i32; 2]) -> f32 {
    0.57 * tiling(point, [x, y]) + 0.29 * tiling(point, [2 * x, 2 * y]) + 0.14 * tiling(point, [4 * x, 4 * y])
}
