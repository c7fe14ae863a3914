//! The ray of each mode, from what is tracked.

use std::f32::consts::FRAC_PI_2;

use bevy_math::{Quat, Vec3, Vec3Swizzles, ops};
use sightline_tick::{Body, Pose, Ray};

/// The base of the neck from between the eyes, in the head's own space.
pub const NECK_M: Vec3 = Vec3::new(0.0, -0.15, 0.09);
/// From the hips to the base of the neck.
pub const TRUNK_M: f32 = 0.5;
/// A camera on the chest, from the hips.
pub const CHEST_M: Vec3 = Vec3::new(0.0, 0.33, -0.12);
/// Hands that are closer than this give no line across the body.
const HANDS_APART_M: f32 = 0.25;
/// The phone's middle stands this far out of the fist, along the thumb.
const PHONE_ABOVE_HAND_M: f32 = 0.11;

/// What points.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The eyes.
    Gaze,
    /// The face.
    Head,
    /// A camera on the chest.
    Body,
    /// A phone's camera.
    Phone,
}

/// Each with its name in study files.
pub const MODES: [(&str, Mode); 4] =
    [("gaze", Mode::Gaze), ("head", Mode::Head), ("body", Mode::Body), ("phone", Mode::Phone)];

/// The ray along which a pose looks.
pub fn ahead(pose: Pose) -> Ray {
    Ray { origin: pose.position, direction: pose.forward() }
}

/// The phone in the space of the hand on that side: upright when the thumb is up, and facing along the fingers.
pub fn phone_in_hand(side: usize) -> Pose {
    let thumb = if side == 0 { 1.0 } else { -1.0 };
    Pose::new(Vec3::X * thumb * PHONE_ABOVE_HAND_M, Quat::from_rotation_z(-thumb * FRAC_PI_2))
}

/// The side of the hand that points at panels, or else of the higher hand.
pub fn phone_side(body: &Body) -> Option<usize> {
    let worth = |at: Vec3| body.pointer.map_or(at.y, |pointer| -pointer.origin.distance(at));
    let hands = (0..2).filter_map(|side| Some((side, worth(body.hands[side]?.pose.position))));
    hands.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(side, _)| side)
}

/// A camera on the chest, set to point at the middle of the TV while the participant faces it.
#[derive(Debug, Clone, Copy)]
#[expect(missing_docs, reason = "the estimate's parts are its own business")]
pub enum Mount {
    /// Its direction in the tracker's own space.
    Tracker(Vec3),
    /// The trunk leans about hips that stay where they are, and turns as the hands or the head do.
    Estimate { hips: Vec3, upright: Ray, head_yaw_rad: f32, hands_yaw_rad: Option<f32> },
}

impl Mount {
    /// Set now, unless neither chest nor head is tracked.
    pub fn towards(body: &Body, middle: Vec3) -> Option<Self> {
        if let Some(chest) = body.chest {
            return Some(Self::Tracker(chest.rotation.inverse() * Ray::through(chest.position, middle).direction));
        }
        let head = body.head?;
        let hips = head.point(NECK_M) - Vec3::Y * TRUNK_M;
        let chest = Pose::upright(hips, head.yaw_rad()).point(CHEST_M);
        let upright = Ray { origin: chest - hips, ..Ray::through(chest, middle) };
        Some(Self::Estimate { hips, upright, head_yaw_rad: head.yaw_rad(), hands_yaw_rad: hands_yaw_rad(body) })
    }

    /// Where it points.
    pub fn ray(&self, body: &Body) -> Option<Ray> {
        match *self {
            Self::Tracker(direction) => {
                body.chest.map(|chest| Ray { origin: chest.position, direction: chest.rotation * direction })
            }
            Self::Estimate { hips, upright, head_yaw_rad, .. } => {
                let head = body.head?;
                let lean = Quat::from_rotation_arc(Vec3::Y, (head.point(NECK_M) - hips).normalize_or(Vec3::Y));
                let turn_rad = self.turn_of_hands_rad(body).unwrap_or(head.yaw_rad() - head_yaw_rad);
                let trunk = lean * Quat::from_rotation_y(turn_rad);
                Some(Ray { origin: hips + trunk * upright.origin, direction: trunk * upright.direction })
            }
        }
    }

    /// What tells how the chest is turned.
    pub fn source(&self, body: &Body) -> &'static str {
        match self {
            Self::Tracker(_) => "tracker",
            _ if self.turn_of_hands_rad(body).is_some() => "hands",
            _ => "head",
        }
    }

    fn turn_of_hands_rad(&self, body: &Body) -> Option<f32> {
        let Self::Estimate { hands_yaw_rad: at_rest, .. } = *self else { return None };
        Some(hands_yaw_rad(body)? - at_rest?)
    }
}

fn hands_yaw_rad(body: &Body) -> Option<f32> {
    let across = body.hands[1]?.pose.position - body.hands[0]?.pose.position;
    (across.xz().length() > HANDS_APART_M).then(|| ops::atan2(-across.z, across.x))
}
