//! The hand motions of assembly, for those who have no tracked hands: the desktop's controls and the simulated
//! assembler. They only make poses and grips. The workbench senses those as it would a person's.

use std::f32::consts::FRAC_PI_2;

use bevy_math::{Quat, Vec3};
use sightline_tick::{Pose, Side};
use sightline_trial_grasp::Key;

use crate::{
    bench::{Bench, Item},
    layout::Use,
};

/// The hand that does all the work.
pub const SIDE: Side = Side::Right;
/// How far a hand stays over its work on the way there and back.
const OVER: f32 = 0.09;

fn raised(pose: Pose, by: f32) -> Pose {
    Pose { position: pose.position + Vec3::Y * by, ..pose }
}

impl Bench<'_, '_> {
    /// What the working hand holds, and its pose in that hand's space.
    pub fn held(&self) -> Option<(&Item, Pose)> {
        let (id, seat) = self.hands.iter().find(|hand| hand.side() == SIDE)?.item()?;
        Some((self.item(id)?, seat))
    }

    /// The pose of a tool at work on a joint or a screw.
    pub fn at_work(&self, tool: &Item, target: u32) -> Option<Pose> {
        let tip = self.kind(tool).tip;
        let (point, way) = match self.item(target) {
            Some(screw) => (self.head_of(screw), Vec3::NEG_Y),
            None => (self.position(target)? + Vec3::Y * 0.02, Vec3::new(-0.7, -0.7, 0.0).normalize()),
        };
        let rotation = Quat::from_rotation_arc(tip.normalize(), way);
        Some(Pose::new(point - rotation * tip, rotation))
    }

    /// Picks an item up, and so pulls it out of any joint.
    pub fn taking(&self, item: &Item, head: &Pose) -> Vec<Key> {
        let at = Pose::upright(item.pose.position, head.yaw_rad());
        // Onto its top, where nothing else is nearer.
        let at = raised(at, self.kind(item).extent(item.pose.rotation).y * 0.9);
        let keys =
            [(raised(at, OVER), false, 0.25), (at, false, 0.15), (at, true, 0.15), (raised(at, OVER), true, 0.2)];
        keys.map(|(pose, grip, seconds)| Key::new(pose, grip, seconds)).into()
    }

    /// Brings what is held to a pose.
    pub fn bringing(&self, pose: Pose, seconds: f32) -> Option<Key> {
        Some(Key::new(pose * self.held()?.1.inverse(), true, seconds))
    }

    /// Brings what is held down to a pose, and lets go.
    pub fn putting(&self, pose: Pose) -> Vec<Key> {
        let Some(hand) = self.held().map(|(_, seat)| pose * seat.inverse()) else { return Vec::new() };
        let keys = [
            (raised(hand, OVER), true, 0.35),
            (hand, true, 0.2),
            (hand, false, 0.15),
            (raised(hand, OVER), false, 0.15),
        ];
        keys.map(|(pose, grip, seconds)| Key::new(pose, grip, seconds)).into()
    }

    /// Brings the held tool over its work, or takes it off that.
    pub fn hovering(&self, target: u32) -> Option<Key> {
        self.bringing(raised(self.at_work(self.held()?.0, target)?, 1.5 * OVER), 0.35)
    }

    /// A moment of gluing, or one twist of the wrist and back.
    pub fn stroke(&self, target: u32, tightens: bool) -> Vec<Key> {
        let Some((tool, pose)) = self.held().and_then(|(tool, _)| Some((tool, self.at_work(tool, target)?))) else {
            return Vec::new();
        };
        let kind = self.kind(tool);
        let twist = Quat::from_axis_angle(kind.tip.normalize(), if tightens { FRAC_PI_2 } else { -FRAC_PI_2 });
        let twisted = (kind.usage == Use::Screwdriver).then(|| Pose { rotation: pose.rotation * twist, ..pose });
        [pose].into_iter().chain(twisted).filter_map(|pose| self.bringing(pose, 0.17)).collect()
    }

    /// Whether a joint has its glue, or a screw is as far in or out as it goes.
    pub fn is_worked(&self, target: u32, tightens: bool) -> bool {
        match (self.item(target), self.joint(target)) {
            (Some(screw), _) => !self.can_be_driven(screw) || screw.tight == f32::from(tightens),
            (_, joint) => joint.is_none_or(|joint| !self.takes_glue(joint)),
        }
    }
}
