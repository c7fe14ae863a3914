//! Where the real floor lies in the room, and the jumps and turns that move it.

use bevy_math::{Quat, Vec3, Vec3Swizzles};
use sightline_tick::{Pose, Ray, Room};

/// A level throw from the waist lands 1.8 m away.
const THROW_M_S: f32 = 4.0;
const ARC_STEP_S: f32 = 0.025;
const ARC_STEPS: usize = 80;
/// Nearer than this, a bare hand is reaching for the floor and not pointing at it.
const NEAREST_M: f32 = 0.9;

pub(crate) struct Feet {
    pub room: Room,
    /// The headset's space in the world, without the lift.
    place: Pose,
    /// The same, at the last recentring.
    home: Pose,
}

/// A teleport being aimed.
#[derive(Debug, Clone, Default)]
pub(crate) struct Leap {
    pub path: Vec<Vec3>,
    pub landing: Option<Vec3>,
}

impl Feet {
    pub fn new(room: Room) -> Self {
        Self { place: room.start, home: room.start, room }
    }

    pub fn origin(&self, lift_m: f32) -> Pose {
        Pose::new(self.place.position + Vec3::Y * lift_m, self.place.rotation)
    }

    /// Puts `head`, in the headset's space, over the room's start and facing its way.
    pub fn recentre(&mut self, head: Pose) {
        self.home = self.room.start * Pose::upright(head.position.with_y(0.0), head.yaw_rad()).inverse();
        self.go_home();
    }

    /// Keeps everything where it is in the room when the headset's space has moved to a pose in the one before.
    pub fn follow_space(&mut self, in_previous: Pose) {
        (self.place, self.home) = (self.place * in_previous, self.home * in_previous);
    }

    /// Undoes teleports and turns but not real steps, so that the room still lines up with the real walls.
    pub fn go_home(&mut self) {
        self.place = self.home;
    }

    /// About the head; positive is to the left.
    pub fn turn(&mut self, head: Pose, by_rad: f32) {
        let before = self.place.point(head.position);
        self.place.rotation = (Quat::from_rotation_y(by_rad) * self.place.rotation).normalize();
        self.jump(head, before);
    }

    pub fn jump(&mut self, head: Pose, to: Vec3) {
        self.place.position += (to - self.place.point(head.position)).with_y(0.0);
    }

    /// An arc from a controller. One that meets furniture or a wall lands on the last free floor before it.
    pub fn arc(&self, aim: Ray) -> Leap {
        let mut path = vec![aim.origin];
        for time in (1..=ARC_STEPS).map(|step| step as f32 * ARC_STEP_S) {
            let (from, to) = (path[path.len() - 1], aim.at(THROW_M_S * time) - Vec3::Y * 4.9 * time * time);
            let step = Ray::through(from, to);
            let clear = self.room.cast(&step);
            path.push(step.at(clear.min(from.distance(to))));
            if clear < from.distance(to) {
                break;
            }
        }
        let landing = path.iter().rev().find(|point| self.room.is_free(point.xz()));
        Leap { landing: landing.map(|point| point.with_y(self.room.start.position.y)), path }
    }

    /// Where a bare hand's straight ray meets free floor.
    pub fn spot(&self, aim: Ray) -> Option<Vec3> {
        let distance = self.room.cast(&aim);
        let point = aim.at(distance);
        let is_floor = (point.y - self.room.start.position.y).abs() < 0.02;
        (distance > NEAREST_M && is_floor && self.room.is_free(point.xz())).then_some(point)
    }
}
