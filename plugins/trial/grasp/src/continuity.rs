//! Tells a body's own motion from a teleport, a snap turn, a change of height or a tracker's glitch.

use std::f32::consts::{PI, TAU};

use bevy_math::ops;
use sightline_tick::{Pose, TICK_S};

// The most that a head and a hand move between two samples: a constant part, and a part for each second between them.
const HEAD_METRES: [f32; 2] = [0.015, 2.0];
const HEAD_RAD: [f32; 2] = [0.1, 8.0];
const HAND_METRES: [f32; 2] = [0.03, 5.0];
const HAND_RAD: [f32; 2] = [0.15, 20.0];

fn most([constant, a_second]: [f32; 2], ticks: u64) -> f32 {
    constant + a_second * ticks.max(1) as f32 * TICK_S
}

/// If a head went further in so many ticks than a neck could take it: the move of the whole body that explains that.
pub fn leap(before: &Pose, now: &Pose, ticks: u64) -> Option<Pose> {
    // A snap turn must be seen even in a frame that came late.
    let ticks = ticks.min(3);
    let turned_rad = wrapped(now.yaw_rad() - before.yaw_rad());
    (before.position.distance(now.position) > most(HEAD_METRES, ticks) || turned_rad.abs() > most(HEAD_RAD, ticks))
        .then(|| Pose::upright(now.position, turned_rad) * Pose::upright(-before.position, 0.0))
}

/// Whether a hand got from one pose to the next otherwise than by its arm. `leap` is the head's, if it made one.
pub fn jumped(before: &Pose, now: &Pose, ticks: u64, leap: Option<Pose>) -> bool {
    let moved = before.position.distance(now.position);
    // A mouse turns the head at a stroke too, but leaves the hands at their work.
    let went_along = leap.is_some_and(|leap| leap.point(before.position).distance(now.position) < moved);
    went_along || moved > most(HAND_METRES, ticks) || turn_rad(before, now) > most(HAND_RAD, ticks)
}

/// The angle between two poses' rotations.
pub fn turn_rad(from: &Pose, to: &Pose) -> f32 {
    let turn = from.rotation.inverse() * to.rotation;
    2.0 * ops::atan2(turn.xyz().length(), turn.w.abs())
}

/// The same angle, within half a turn of 0.
pub fn wrapped(angle_rad: f32) -> f32 {
    (angle_rad + PI).rem_euclid(TAU) - PI
}
