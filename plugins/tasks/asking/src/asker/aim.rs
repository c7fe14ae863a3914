//! Where the eyes, the head or the chest point.

use bevy_ecs::prelude::*;
use sightline_tick::{Body, GazeSource, Pose, Ray, Sample};
use sightline_trial_gaze::{Eyes, Mode, Mount, pointing::ahead};

/// The chest's camera is set to point this far ahead of the eyes, level with them.
const ZEROED_AT_M: f32 = 1.2;

#[derive(Component)]
pub(crate) struct Aim {
    pub mode: Mode,
    body: Body,
    /// As it was last tracked.
    pub head: Pose,
    eyes: Eyes,
    mount: Option<Mount>,
}

impl Aim {
    pub fn new(mode: Mode) -> Self {
        Self { mode, body: Body::default(), head: Pose::default(), eyes: Eyes::default(), mount: None }
    }

    /// Takes the hips to be under the next head that is seen: an estimated chest reads a step as a lean.
    pub fn restand(&mut self) {
        self.mount.take_if(|mount| matches!(mount, Mount::Estimate { .. }));
    }

    pub fn see(&mut self, sample: &Sample) {
        self.eyes.see(sample);
        (self.body, self.head) = (sample.body, sample.body.head.unwrap_or(self.head));
        // A trial begins with the participant facing its Start button, and so standing square.
        if self.mount.is_none() && sample.body.head.is_some() {
            let ahead =
                Pose::upright(self.head.position, self.head.yaw_rad()).point(bevy_math::Vec3::NEG_Z * ZEROED_AT_M);
            self.mount = Mount::towards(&sample.body, ahead);
        }
    }

    /// Now, or as it was meant by a press at that time.
    pub fn ray(&self, press_us: Option<u64>) -> Option<Ray> {
        let is_at_desk = self.body.gaze.is_some_and(|gaze| gaze.source == GazeSource::Mouse);
        match (self.mode, press_us) {
            (Mode::Gaze, Some(press_us)) => self.eyes.at_press(0, press_us),
            (Mode::Gaze, None) => self.eyes.ray,
            // A chest that the mouse turns is strapped on straight.
            (Mode::Body, _) if is_at_desk && self.body.chest.is_some() => self.body.chest.map(ahead),
            (Mode::Body, _) => self.mount?.ray(&self.body),
            _ => self.body.head.map(ahead),
        }
    }
}
