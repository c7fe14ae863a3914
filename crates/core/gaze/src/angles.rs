//! Visual angles. Straight ahead is `-z`.

use bevy_math::{Vec2, Vec3, ops};

/// The angle between two directions of any length. Unlike an arc cosine, it is exact for small angles too.
pub fn angle_deg(a: Vec3, b: Vec3) -> f32 {
    ops::atan2(a.cross(b).length(), a.dot(b)).to_degrees()
}

/// The unit vector that is `x` degrees to the right, and then `y` degrees up.
pub fn direction(azimuth_elevation_deg: Vec2) -> Vec3 {
    let [(right, ahead), (up, level)] = azimuth_elevation_deg.to_array().map(|angle| ops::sin_cos(angle.to_radians()));
    Vec3::new(right * level, up, -ahead * level)
}

/// The inverse of [`direction`].
pub fn azimuth_elevation_deg(Vec3 { x, y, z }: Vec3) -> Vec2 {
    Vec2::new(ops::atan2(x, -z), ops::atan2(y, ops::hypot(x, z))).map(f32::to_degrees)
}
