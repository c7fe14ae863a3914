//! Tracked fingers and the pointer's ray, as rods and balls of a unit size that are scaled into place.

use bevy::prelude::*;
use sightline_tick::{Fingers, Panel, Pose, Ray};

/// Where each finger's joints start in [`Fingers`], and where the last one's end.
const FINGERS: [usize; 6] = [1, 5, 10, 15, 20, 25];
const RAY_RADIUS_M: f32 = 0.0015;
/// Enough to see where a ray points that has not found the panel yet.
const STUB_M: f32 = 0.35;

/// A model with its pose and scale.
pub(crate) type Limb = (&'static str, (Pose, Vec3));

/// The pose and scale that stretch a rod of the scene, such as `pointer-ray`, between two points.
pub fn rod(from: Vec3, to: Vec3, radius: f32) -> (Pose, Vec3) {
    let rotation = Quat::from_rotation_arc(Vec3::NEG_Z, (to - from).normalize_or(Vec3::NEG_Z));
    (Pose::new(from, rotation), Vec3::new(radius, radius, from.distance(to)))
}

pub(crate) fn hand(pose: Pose, fingers: &Fingers) -> impl Iterator<Item = Limb> {
    let joints = fingers.map(|joint| pose.point(joint));
    let bones = FINGERS.windows(2).flat_map(|ends| (ends[0]..ends[1]).map(|joint| (joint, joint - ends[0])));
    bones.flat_map(move |(joint, place)| {
        // The thick bones next to the wrist merge into a palm.
        let radius = [0.016, 0.0125, 0.0095, 0.0085, 0.0075][place];
        let (from, to) = (joints[if place == 0 { 0 } else { joint - 1 }], joints[joint]);
        [("finger-bone", rod(from, to, radius)), ("finger-joint", (Pose::upright(to, 0.0), Vec3::splat(radius)))]
    })
}

/// How far along a ray the first of some panels is.
pub fn nearest_hit<'a>(ray: &Ray, panels: impl IntoIterator<Item = &'a Panel>) -> Option<f32> {
    panels.into_iter().filter_map(|panel| Some(panel.hit(ray)?.1)).reduce(f32::min)
}

/// It shows only where it is of use: on a panel with buttons, or while one stands in front of the participant.
pub(crate) fn pointer(ray: Ray, panels: &[Panel]) -> impl Iterator<Item = Limb> + use<> {
    let with_buttons = || panels.iter().filter(|panel| panel.has_buttons());
    let length = nearest_hit(&ray, with_buttons()).or(with_buttons().any(|panel| panel.overlay).then_some(STUB_M));
    length.into_iter().flat_map(move |length| {
        let dot = (Pose::upright(ray.at(length), 0.0), Vec3::splat(RAY_RADIUS_M * 2.5));
        [("pointer-ray", rod(ray.origin, ray.at(length), RAY_RADIUS_M)), ("pointer-dot", dot)]
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bone_ends_at_its_joint_and_each_finger_starts_at_the_wrist() {
        let fingers: Fingers =
            std::array::from_fn(|joint| Vec3::new(joint as f32, (joint * joint) as f32, 0.0) / 100.0);
        let pose = Pose::upright(Vec3::ONE, 1.0);
        let bones: Vec<_> = hand(pose, &fingers).filter(|limb| limb.0 == "finger-bone").map(|limb| limb.1).collect();
        for ((bone, scale), joint) in bones.iter().zip(&fingers[1..]) {
            assert!(bone.point(Vec3::NEG_Z * scale.z).abs_diff_eq(pose.point(*joint), 1e-4));
        }
        assert_eq!((bones.len(), bones.iter().filter(|(bone, _)| bone.position == pose.position).count()), (24, 5));
    }
}
