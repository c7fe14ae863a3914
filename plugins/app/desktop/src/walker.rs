//! The desktop participant's feet and neck.

use bevy::prelude::*;
use sightline_tick::{Pose, Room, TICK_S};

use crate::events::Key;

const WALK_M_S: f32 = 1.4;
const CROUCH_M_S: f32 = 2.0;
const STANDING_M: f32 = 1.62;
const CROUCHING_M: f32 = 1.05;
/// Sideways, and up or down.
const TURN_RAD_S: Vec2 = Vec2::new(100_f32.to_radians(), 60_f32.to_radians());
const STEEPEST_RAD: f32 = 80_f32.to_radians();

pub(crate) struct Walker {
    room: Room,
    feet: Vec2,
    eye_height: f32,
    yaw_rad: f32,
    pitch_rad: f32,
}

impl Walker {
    pub(crate) fn new(room: Room) -> Self {
        let (feet, yaw_rad) = (room.start.position.xz(), room.start.yaw_rad());
        Self { room, feet, eye_height: STANDING_M, yaw_rad, pitch_rad: -20_f32.to_radians() }
    }

    pub(crate) fn return_to_start(&mut self) {
        *self = Self::new(self.room.clone());
    }

    pub(crate) fn set_room(&mut self, room: Room) {
        self.feet = if room.is_free(self.feet) { self.feet } else { room.start.position.xz() };
        self.room = room;
    }

    /// At the start, looking straight ahead.
    pub(crate) fn stand_level(&mut self) {
        self.return_to_start();
        self.pitch_rad = 0.0;
    }

    pub(crate) fn head(&self) -> Pose {
        let position = Vec3::new(self.feet.x, self.room.start.position.y + self.eye_height, self.feet.y);
        Pose::new(position, Quat::from_rotation_y(self.yaw_rad) * Quat::from_rotation_x(self.pitch_rad))
    }

    /// To the left and up.
    pub(crate) fn turn(&mut self, by_rad: Vec2) {
        self.yaw_rad = (self.yaw_rad + by_rad.x) % std::f32::consts::TAU;
        self.pitch_rad = (self.pitch_rad + by_rad.y).clamp(-STEEPEST_RAD, STEEPEST_RAD);
    }

    /// One tick with these keys down.
    pub(crate) fn step(&mut self, held: impl Fn(Key) -> bool) {
        let axis = |plus, minus| f32::from(held(plus)) - f32::from(held(minus));
        self.turn(
            Vec2::new(axis(Key::TurnLeft, Key::TurnRight), axis(Key::LookUp, Key::LookDown)) * TURN_RAD_S * TICK_S,
        );
        let way = Vec3::new(axis(Key::Right, Key::Left), 0.0, axis(Key::Back, Key::Forward)).normalize_or_zero();
        let step = Quat::from_rotation_y(self.yaw_rad) * way * WALK_M_S * TICK_S;
        self.feet = self.room.walk(self.feet, step.xz());
        let rise = if held(Key::Crouch) { -CROUCH_M_S } else { CROUCH_M_S };
        self.eye_height = (self.eye_height + rise * TICK_S).clamp(CROUCHING_M, STANDING_M);
    }
}
