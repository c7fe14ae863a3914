//! Places and directions.

use std::ops::Mul;

use bevy_math::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// A position and a rotation, in the world unless a name says otherwise.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Metres.
    pub position: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
}

impl Pose {
    /// From its parts.
    pub fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation }
    }

    /// Upright at `position`, turned about the vertical; positive is to the left.
    pub fn upright(position: Vec3, yaw_rad: f32) -> Self {
        Self::new(position, Quat::from_rotation_y(yaw_rad))
    }

    /// At `position`, looking along `direction` with no roll.
    pub fn facing(position: Vec3, direction: Vec3) -> Self {
        let yaw_rad = bevy_math::ops::atan2(-direction.x, -direction.z);
        let pitch_rad = bevy_math::ops::atan2(direction.y, direction.with_y(0.0).length());
        Self::new(position, Quat::from_rotation_y(yaw_rad) * Quat::from_rotation_x(pitch_rad))
    }

    /// Takes a point from this pose's own space to its parent's.
    pub fn point(&self, local: Vec3) -> Vec3 {
        self.position + self.rotation * local
    }

    /// The pose that undoes this one.
    pub fn inverse(&self) -> Self {
        let rotation = self.rotation.inverse();
        Self::new(rotation * -self.position, rotation)
    }

    /// Where it looks.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// Its heading about the vertical, as [`Pose::upright`] takes it.
    pub fn yaw_rad(&self) -> f32 {
        let right = self.rotation * Vec3::X;
        bevy_math::ops::atan2(-right.z, right.x)
    }

    /// Part of the way to `other`.
    pub fn towards(&self, other: &Self, fraction: f32) -> Self {
        Self::new(self.position.lerp(other.position, fraction), self.rotation.slerp(other.rotation, fraction))
    }
}

impl Mul for Pose {
    type Output = Self;

    fn mul(self, local: Self) -> Self {
        Self::new(self.point(local.position), (self.rotation * local.rotation).normalize())
    }
}

/// A half-line.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// A unit vector.
    pub direction: Vec3,
}

impl Ray {
    /// From `origin` through `target`.
    pub fn through(origin: Vec3, target: Vec3) -> Self {
        Self { origin, direction: (target - origin).normalize_or(Vec3::NEG_Z) }
    }

    /// The point `distance` along it.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }
}
