//! Where the session's panel stands: still while it is read, and in front of the head again once that has left it.

use bevy_math::{Quat, Vec3, ops};
use sightline_tick::{Pose, TICK_HZ};

/// From the eyes to the panel.
pub const DISTANCE_M: f32 = 0.9;
/// Just past the panel's corners, so that pointing at any of it with the head never moves it.
const TURNED_AWAY_DEG: f32 = 42.0;
const WALKED_AWAY_M: f32 = 0.4;
/// A glance aside is shorter than this.
const PATIENCE_TICKS: u64 = TICK_HZ / 2;

/// Keeps a panel where it can be read.
#[derive(Default)]
pub struct Placement {
    /// The head, without its roll, when the panel was placed.
    viewpoint: Option<Pose>,
    away_ticks: u64,
}

impl Placement {
    /// Call it once a tick.
    pub fn follow(&mut self, head: Option<Pose>) {
        let Some(head) = head else { return };
        if let (Some(viewpoint), Some(panel)) = (self.viewpoint, self.pose()) {
            let facing = head.forward().dot((panel.position - head.position).normalize_or_zero());
            let turned = facing < ops::cos(TURNED_AWAY_DEG.to_radians());
            let away = turned || head.position.distance(viewpoint.position) > WALKED_AWAY_M;
            self.away_ticks = if away { self.away_ticks + 1 } else { 0 };
            if self.away_ticks < PATIENCE_TICKS {
                return;
            }
        }
        let pitch = ops::asin(head.forward().y.clamp(-1.0, 1.0));
        let rotation = Quat::from_rotation_y(head.yaw_rad()) * Quat::from_rotation_x(pitch);
        *self = Self { viewpoint: Some(Pose::new(head.position, rotation)), away_ticks: 0 };
    }

    /// `None` until the head has been tracked.
    pub fn pose(&self) -> Option<Pose> {
        self.viewpoint.map(|viewpoint| viewpoint * Pose::new(Vec3::NEG_Z * DISTANCE_M, Quat::IDENTITY))
    }
}
