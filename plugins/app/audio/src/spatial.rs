//! Loudness and direction at the head. bevy_kira_audio's own emitters overwrite a sound's volume, so a hum's gain
//! would be lost with them.

use bevy::math::{Vec3, ops};
use sightline_tick::Pose;

/// Within this distance a sound has its full level.
const NEAR_M: f32 = 0.9;

pub(crate) struct Heard {
    pub(crate) decibels: f32,
    /// From -1, left, to 1, right.
    pub(crate) panning: f32,
}

impl Heard {
    pub(crate) fn at(head: &Pose, position: Vec3, gain: f32) -> Self {
        let from_head = head.inverse().point(position);
        let amplitude = gain.clamp(0.0, 1.0) * NEAR_M / from_head.length().max(NEAR_M);
        // In a room the far ear always hears something.
        Self { decibels: 20.0 * ops::log10(amplitude.max(1e-3)), panning: 0.8 * from_head.normalize_or_zero().x }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sound_follows_the_turning_head_and_fades_with_distance_and_gain() {
        let turned_left = Pose::upright(Vec3::Y, std::f32::consts::FRAC_PI_2);
        let heard = |z: f32, gain| Heard::at(&turned_left, Vec3::new(0.0, 1.0, z), gain);
        assert!(heard(-2.0, 1.0).panning > 0.7 && heard(2.0, 1.0).panning < -0.7);
        assert!((heard(-2.0, 1.0).decibels - heard(-4.0, 1.0).decibels - 6.02).abs() < 0.01);
        assert!((heard(0.0, 0.5).decibels + 6.02).abs() < 0.01);
    }
}
