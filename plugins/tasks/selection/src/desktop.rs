//! Each mode with a mouse: its place in the window is where the eyes, the head, the chest or the phone point.

use bevy_math::Vec3;
use sightline_tick::{Body, Controls, Hand, Hint, Pose, Puppet, TICK_S, Trial};

use sightline_trial::read;
use sightline_trial_gaze::{Mode, Steering, pointing};

use crate::trial::{Phase, Pointing};

/// The time that an arm takes to lift the phone.
const LIFT_S: f32 = 0.5;
/// A move of the mouse that is no tremor.
const MOVED_RAD: f32 = 0.01;
const PHONE_AHEAD_M: f32 = 0.3;
/// From the eyes.
const PHONE_LOWERED_M: Vec3 = Vec3::new(0.25, -0.7, -0.1);

#[derive(Default)]
pub(crate) struct Mouse {
    steering: Steering,
    /// Where it pointed while there was no target.
    rest: Option<Vec3>,
    /// From 0, at the side, to 1.
    lifted: f32,
}

impl Puppet for Mouse {
    fn steer(&mut self, trial: &dyn Trial, body: &mut Body) {
        read::<Pointing, _>(trial, |now| self.steering.steer(now.pointer.mode, body, |ray| now.tv.screen().hit(ray)));
    }

    fn hides_cursor(&self, trial: &dyn Trial) -> bool {
        read::<Pointing, _>(trial, |now| now.pointer.mode != Mode::Gaze).unwrap_or(false)
    }

    fn hands(&mut self, trial: &dyn Trial, body: &Body, _: Controls) -> [Option<Hand>; 2] {
        let seen = read::<Pointing, _>(trial, |now| (now.pointer.mode, now.target.phase));
        let (Some((Mode::Phone, phase)), Some(head), Some(wanted)) = (seen, body.head, self.steering.wanted()) else {
            return [None; 2];
        };
        let is_up = match phase {
            Phase::Target(_) => self.lifted > 0.0 || self.rest.is_none_or(|rest| rest.distance(wanted) > MOVED_RAD),
            Phase::Selected => self.lifted > 0.0,
            _ => {
                self.rest = Some(wanted);
                false
            }
        };
        self.lifted = (self.lifted + if is_up { TICK_S } else { -TICK_S } / LIFT_S).clamp(0.0, 1.0);
        let lowered = Pose::facing(head.point(PHONE_LOWERED_M), head.forward() - Vec3::Y);
        let raised = Pose::facing(head.position + wanted * PHONE_AHEAD_M, wanted);
        let phone: Pose = lowered.towards(&raised, self.lifted * (2.0 - self.lifted));
        [None, Some(Hand { pose: phone * pointing::phone_in_hand(1).inverse(), grip: true })]
    }

    fn legend(&self) -> Vec<Hint> {
        [("Mouse", "point"), ("Click, Space", "press")]
            .map(|(control, effect)| Hint { control, effect: effect.into() })
            .into()
    }
}
