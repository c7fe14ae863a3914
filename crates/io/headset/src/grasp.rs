//! One hand, whether it holds a controller or is tracked bare.

use bevy_math::{Mat3, Quat, Vec3};
use sightline_tick::{Fingers, Pose, Ray};

use crate::{Controller, Joints, Tracking};

const PALM: usize = 0;
const THUMB_TIP: usize = 5;
const INDEX_KNUCKLE: usize = 7;
const INDEX_TIP: usize = 10;
const MIDDLE_TIP: usize = 15;
const RING_TIP: usize = 20;

/// Each pair is where a hand closes and where it opens again, so that tremor at the edge changes nothing.
const LEVER: [f32; 2] = [0.6, 0.3];
/// An Index controller's full force takes a hard squeeze, which nobody could keep up.
const FORCE: [f32; 2] = [0.4, 0.1];
const PINCH_M: [f32; 2] = [0.02, 0.04];
const NEAR_PINCH_M: [f32; 2] = [0.055, 0.07];
const FIST_M: [f32; 2] = [0.055, 0.07];

/// The middle of a bare hand's grasp, from its palm: between where a fist and a pinch close.
const GRASP_M: Vec3 = Vec3::new(0.0, -0.035, -0.04);
/// A handle lies aslant across the palm.
const HANDLE_SLANT_DEG: f32 = 40.0;

/// In the headset's space.
#[derive(Debug, Clone, Default)]
pub(crate) struct Grasp {
    pub pose: Option<Pose>,
    pub aim: Option<Ray>,
    pub fingers: Option<Fingers>,
    /// The trigger or a pinch, which choose as well as hold.
    pub trigger: bool,
    /// The grip button or a fist.
    pub squeeze: bool,
    /// As on a ring: the thumb rests on its button or nears the index finger, or else the grip button is held.
    pub touch: bool,
    /// The button under the thumb is down.
    pub thumb: bool,
}

impl Grasp {
    /// The hand at the next reading. `bare` prefers cameras even while the runtime reports a controller.
    pub fn next(&self, tracking: &Tracking, side: usize, bare: bool) -> Self {
        let controller = &tracking.controllers[side];
        let is_made_up = controller.grip.is_none() || controller.kind == Controller::SIMPLE;
        match &tracking.joints[side] {
            Some(joints) if bare || is_made_up => self.of_joints(joints, tracking.head, side),
            // Fingers that are out of sight have not let go.
            None if self.is_closed() && controller.grip.is_none() => {
                Self { trigger: self.trigger, squeeze: self.squeeze, touch: self.touch, ..Self::default() }
            }
            _ => self.of_controller(controller, side),
        }
    }

    pub fn is_closed(&self) -> bool {
        self.trigger || self.squeeze
    }

    fn of_controller(&self, controller: &Controller, side: usize) -> Self {
        let back = if side == 0 { Vec3::NEG_X } else { Vec3::X };
        let axes = Quat::from_mat3(&Mat3::from_cols(back.cross(Vec3::Y), back, Vec3::Y));
        let hand = Pose::new(Vec3::ZERO, Quat::from_rotation_x(HANDLE_SLANT_DEG.to_radians()) * axes);
        let limits = if controller.kind == Controller::INDEX { FORCE } else { LEVER };
        let squeeze = controller.squeeze > limits[usize::from(self.squeeze)];
        Self {
            pose: controller.grip.map(|grip| grip * hand),
            aim: controller.aim.map(|aim| Ray { origin: aim.position, direction: aim.forward() }),
            fingers: None,
            trigger: controller.trigger > LEVER[usize::from(self.trigger)],
            squeeze,
            // The simplest controller has one button beside its trigger, which arrives as the stick.
            touch: controller.touched || squeeze || controller.kind == Controller::SIMPLE && controller.stick.y > 0.0,
            thumb: controller.buttons[0],
        }
    }

    fn of_joints(&self, joints: &Joints, head: Option<Pose>, side: usize) -> Self {
        let pose = joints[PALM] * Pose::new(GRASP_M, Quat::IDENTITY);
        let between = |a: usize, b: usize| joints[a].position.distance(joints[b].position);
        // From the shoulder through the knuckle, which stays still while the fingers pinch.
        let aim = head.map(|head| {
            let outwards = if side == 0 { -0.15 } else { 0.15 };
            let shoulder = Pose::upright(head.position, head.yaw_rad()).point(Vec3::new(outwards, -0.15, 0.05));
            let origin = joints[INDEX_KNUCKLE].position;
            Ray { origin, ..Ray::through(shoulder, origin) }
        });
        let in_hand = pose.inverse();
        Self {
            pose: Some(pose),
            aim,
            fingers: Some(std::array::from_fn(|joint| in_hand.point(joints[joint + 1].position))),
            trigger: between(THUMB_TIP, INDEX_TIP) < PINCH_M[usize::from(self.trigger)],
            squeeze: between(MIDDLE_TIP, PALM).max(between(RING_TIP, PALM)) < FIST_M[usize::from(self.squeeze)],
            touch: between(THUMB_TIP, INDEX_TIP) < NEAR_PINCH_M[usize::from(self.touch)],
            thumb: false,
        }
    }
}
