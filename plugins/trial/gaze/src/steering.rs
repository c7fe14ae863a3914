//! Pointing with the head or the chest at a desk, where there is only a mouse.

use bevy_math::{Vec3, ops};
use sightline_tick::{Body, Gaze, Pose, Ray, TICK_S};

use crate::Mode;

/// The time that a trunk takes to cover most of a turn.
const TRUNK_S: f32 = 0.15;
const CHEST_BELOW_EYES_M: f32 = 0.32;

/// Lets the mouse turn the head or the chest.
#[derive(Default)]
pub struct Steering {
    /// Where it last pointed, and where the trunk has got to.
    wanted: Option<Vec3>,
    trunk: Option<Vec3>,
}

impl Steering {
    /// The way that the mouse last pointed.
    pub fn wanted(&self) -> Option<Vec3> {
        self.wanted
    }

    /// The mouse arrives as the gaze. `lands` gives the place that a ray from the eyes meets, which the chest then faces.
    pub fn steer(&mut self, mode: Mode, body: &mut Body, lands: impl Fn(&Ray) -> Option<Vec3>) {
        self.wanted = body.gaze.map(|gaze| gaze.ray.direction).or(self.wanted);
        let (Some(eye), Some(wanted)) = (body.head.map(|it| it.position), self.wanted) else { return };
        let direction = match mode {
            Mode::Gaze | Mode::Phone => return,
            Mode::Head => wanted,
            Mode::Body => {
                let turned = self.trunk.unwrap_or(wanted).lerp(wanted, 1.0 - ops::exp(-TICK_S / TRUNK_S)).normalize();
                let (chest, ray) = (eye - Vec3::Y * CHEST_BELOW_EYES_M, Ray { origin: eye, direction: turned });
                body.chest = lands(&ray).map(|faced| Pose::facing(chest, faced - chest));
                *self.trunk.insert(turned)
            }
        };
        body.head = Some(Pose::facing(eye, direction));
        body.gaze = body.gaze.map(|gaze| Gaze { ray: Ray { origin: eye, direction }, ..gaze });
    }
}
