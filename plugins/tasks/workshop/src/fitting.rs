//! Parts going into joints and out again, and things that are put down.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3, Vec3Swizzles};
use sightline_guidance::Value;
use sightline_tick::{Pose, Sound, TICK_S};
use sightline_trial_grasp::{GRAVITY, Surfaces, spiral, turn_rad};
use sightline_trial_guidance::Observed;

use crate::{
    bench::{Bench, BenchMut, Item, Joint, Support},
    layout::{Kind, Use, flips},
};

/// A part let go this near to a joint goes into it: its own, and one for another part, which is less likely meant.
const SNAPS: [f32; 2] = [0.09, 0.05];
/// A board must also be turned to within this of how it would sit.
const SNAPS_RAD: f32 = 0.9;
/// The part of a screw's length that is in its hole: as it is put in, and when it is tight.
const SUNK: [f32; 2] = [0.15, 0.93];
/// Things that lie about keep this far apart, and are moved at most this far for it.
const GAP: f32 = 0.015;
const MAKES_WAY: f32 = 0.9;

/// How many parts have been taken out of a joint.
#[derive(Resource, Default)]
pub struct Removed(pub u32);

/// How a part would go into a joint.
pub struct Fit {
    pub joint: u32,
    pub pose: Pose,
    /// `fit` if all is well.
    action: &'static str,
}

impl Bench<'_, '_> {
    /// The pose of a part in a joint, after one of [`flips`]. `tight` is as [`Item::tight`].
    pub fn seated(&self, kind: &Kind, joint: &Joint, flip: usize, tight: f32) -> Pose {
        let pose = self.layout.joints[joint.index()].pose;
        pose * match kind.usage {
            Use::Screw => {
                Pose::upright(Vec3::Y * kind.size.y * (0.5 - SUNK[0] - (SUNK[1] - SUNK[0]) * tight), -8.0 * tight)
            }
            _ => Pose::new(Vec3::Y * kind.size.y / 2.0, flips()[flip]),
        }
    }

    /// The one of [`flips`] that a rotation is nearest to, in a joint.
    pub fn nearest_flip(&self, joint: &Joint, rotation: Quat) -> usize {
        let own = self.layout.joints[joint.index()].pose.rotation;
        let likeness = |flip: &usize| (own * flips()[*flip]).dot(rotation).abs();
        (0..4).rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or(0)
    }

    /// The joints that a part can go in, rightly or not: any board in any board's, and any screw in any hole.
    pub fn joints_for(&self, item: &Item) -> impl Iterator<Item = &Joint> {
        let usage = self.kind(item).usage;
        self.joints().filter(move |joint| self.taken_by(joint).usage == usage && self.is_open(joint))
    }

    /// How an item would be fitted if it were let go now.
    pub fn fit_of(&self, item: &Item) -> Option<Fit> {
        let kind = self.kind(item);
        let fits = self.joints_for(item).filter_map(|joint| {
            let (flip, is_own) = (self.nearest_flip(joint, item.pose.rotation), self.taken_by(joint).name == kind.name);
            let pose = self.seated(kind, joint, flip, 0.0);
            // People let go above a place more often than beside it.
            let off = item.pose.position - pose.position;
            let distance = off.with_y(if off.y > 0.0 { 0.7 * off.y } else { off.y }).length();
            let is_aligned = kind.usage == Use::Screw || turn_rad(&item.pose, &pose) < SNAPS_RAD;
            let action = match (is_own, kind.is_same_after(flip)) {
                (false, _) => "misfit",
                (true, false) => "reverse",
                (true, true) => "fit",
            };
            (is_aligned && distance < SNAPS[usize::from(!is_own)])
                .then_some((distance, Fit { joint: joint.id, pose, action }))
        });
        fits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, fit)| fit)
    }

    /// Where an item comes to lie: on its broadest face, clear of other things and of the piece. From the floor, or
    /// with no room, it goes back to its place, since a seated participant could not reach it.
    fn resting(&self, item: &Item) -> Pose {
        let (kind, room) = (self.kind(item), &self.layout.room);
        let thinnest = item.pose.rotation * Vec3::AXES[kind.size.min_position()];
        let flat = Quat::from_rotation_arc(thinnest, Vec3::Y * thinnest.y.signum()) * item.pose.rotation;
        let rotation = if kind.usage == Use::Glue { item.home.rotation } else { flat.normalize() };
        let lying = self.items().filter(|other| other.id != item.id && other.support == Support::Lying);
        let lying = lying.map(|other| (self.kind(other), other.pose));
        let piece = self.joints().map(|joint| (self.taken_by(joint), self.seated(self.taken_by(joint), joint, 0, 0.0)));
        let taken = Vec::from_iter(lying.chain(piece).map(|(kind, pose)| (pose.position, kind.extent(pose.rotation))));
        let free = |near: Vec3, rotation: Quat| {
            let (height, half) = (room.surface_below(near), kind.extent(rotation));
            let is_free = |spot: &Vec3| {
                let is_carried = |way: Vec3| {
                    room.is_clear(*spot + way * half * 0.8) && room.surface_below(*spot + way * half * 0.8) == height
                };
                let is_apart = |&(at, other): &(Vec3, Vec3)| {
                    (at.y - height).abs() > 0.5 || (at - *spot).xz().abs().cmpgt((half + other).xz() + GAP).any()
                };
                [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].into_iter().all(is_carried) && taken.iter().all(is_apart)
            };
            let spot = spiral(near.with_y(height), 0.02, MAKES_WAY).filter(|_| height > 0.0).find(is_free)?;
            Some(Pose::new(spot + Vec3::Y * half.y, rotation))
        };
        free(item.pose.position, rotation).or_else(|| free(item.home.position, item.home.rotation)).unwrap_or(item.home)
    }
}

impl BenchMut<'_, '_> {
    pub fn fit(&mut self, id: u32, Fit { joint, pose, action }: Fit) {
        let Some(item) = self.item(id) else { return };
        (item.pose, item.support) = (pose, Support::Fitted(joint));
        self.play(Sound::Click, pose.position);
        self.report(action, id, "at", Value::Thing(joint));
    }

    /// Takes a part out of its joint. The glue under it and on it goes with it, and nothing is held against the part.
    pub fn remove(&mut self, id: u32, joint: u32) {
        self.report("remove", id, "at", Value::Amount(0.0));
        self.observed.write(Observed::Gone(id));
        let bench = self.view();
        for joint in Vec::from_iter(bench.joints_on(joint).map(|other| other.id).chain([joint])) {
            let Some(state) = self.joint(joint) else { continue };
            let had = [("glue", &mut state.glue), ("set", &mut state.set)].map(|(name, it)| (name, std::mem::take(it)));
            for (property, _) in had.into_iter().filter(|(_, value)| *value > 0.0) {
                self.report("set", joint, property, Value::Amount(0.0));
            }
        }
    }
}

pub fn count_removals(mut observed: MessageReader<Observed>, mut removed: ResMut<Removed>) {
    removed.0 += observed.read().filter(|it| matches!(it, Observed::Gone(_))).count() as u32;
}

pub fn fall(mut bench: BenchMut) {
    let falling =
        bench.view().items().filter(|item| matches!(item.support, Support::Falling(_))).cloned().collect::<Vec<_>>();
    for mut item in falling {
        let (view, Support::Falling(speed)) = (bench.view(), item.support) else { continue };
        let floor = view.layout.room.surface_below(item.pose.position) + view.kind(&item).extent(item.pose.rotation).y;
        let speed = speed + GRAVITY * TICK_S;
        (item.pose.position.y, item.support) =
            (floor.max(item.pose.position.y - speed * TICK_S), Support::Falling(speed));
        if item.pose.position.y == floor {
            (item.pose, item.support) = (view.resting(&item), Support::Lying);
            bench.play(Sound::Thud, item.pose.position);
        }
        if let Some(own) = bench.item(item.id) {
            *own = item;
        }
    }
}
