//! What hands can take at the workbench, and what becomes of it when they let go.

use bevy_math::{Quat, Vec3};
use sightline_tick::{Pose, Signal};
use sightline_trial_grasp::{Grasp, REACH, Release, SIDES, Surfaces, Taking, Workplace, in_reach};

use crate::{
    bench::{Bench, BenchMut, Item, Support},
    layout::Use,
};

/// A fitted part comes out once it is pulled this far, so that to close a hand on it by mistake does no harm.
const PULL: f32 = 0.04;
/// A hand counts as this much further from a board than it is, and again from anything fitted. A screw beside a board
/// is then taken before it.
const RELUCTANCE: f32 = 0.03;

impl Bench<'_, '_> {
    /// The point of an item's box, in its own space, that is nearest to another.
    fn purchase(&self, item: &Item, at: Vec3) -> Vec3 {
        let half = self.kind(item).size / 2.0;
        item.pose.inverse().point(at).clamp(-half, half)
    }

    fn distance(&self, item: &Item, at: Vec3) -> f32 {
        let reluctant = [self.kind(item).usage == Use::Board, item.support != Support::Lying];
        item.pose.point(self.purchase(item, at)).distance(at)
            + RELUCTANCE * reluctant.map(f32::from).iter().sum::<f32>()
    }
}

impl Workplace for BenchMut<'_, '_> {
    fn tick(&self) -> u64 {
        self.clock.ticks()
    }

    fn grasp(&mut self, side: usize) -> &mut Grasp {
        self.hands.iter_mut().find(|hand| hand.side() == SIDES[side]).expect("there are two hands").into_inner()
    }

    fn in_reach(&self, at: Vec3, favoured: Option<u32>) -> Option<u32> {
        let bench = &self.view();
        let near =
            Vec::from_iter(bench.items().filter(|item| bench.distance(item, at) < 3.0 * REACH && bench.is_free(item)));
        in_reach(&bench.head, at, favoured, |at| near.iter().map(move |item| (item.id, bench.distance(item, at))))
    }

    fn is_at_hand(&self, id: u32, hand: Vec3) -> bool {
        let bench = self.view();
        bench.item(id).is_some_and(|item| bench.distance(item, hand) < 1.5 * REACH)
    }

    fn take(&mut self, _: usize, id: u32, hand: &Pose) -> Option<Taking> {
        let bench = self.view();
        let item = bench.item(id).filter(|item| bench.is_free(item))?;
        let (kind, as_it_is) = (bench.kind(item), hand.inverse() * item.pose);
        let held_by = |point: Vec3, rotation: Quat| Pose::new(rotation * -point, rotation);
        let seat = match (kind.usage, item.support) {
            (_, Support::Fitted(_)) => return Some(Taking::Item(as_it_is)),
            // It points along the fingers, so that a twist of the wrist turns it.
            (Use::Screwdriver, _) => {
                held_by(-kind.tip / 2.0, Quat::from_rotation_arc(kind.tip.normalize(), Vec3::NEG_Z))
            }
            // In the fingertips, where it can be seen.
            (Use::Screw, _) => Pose::upright(Vec3::NEG_Z * 0.045, 0.0),
            _ => held_by(bench.purchase(item, hand.position), as_it_is.rotation),
        };
        self.item(id)?.support = Support::Held;
        Some(Taking::Item(seat))
    }

    fn pose(&self, id: u32) -> Option<Pose> {
        self.view().item(id).map(|item| item.pose)
    }

    fn held_up(&self, id: u32, pose: Pose) -> Pose {
        let bench = self.view();
        let Some(item) = bench.item(id) else { return pose };
        bench.layout.room.held_up(item.pose.position, pose, -bench.kind(item).extent(pose.rotation).y)
    }

    fn carry(&mut self, id: u32, pose: Pose) {
        let bench = self.view();
        let Some(item) = bench.item(id) else { return };
        match item.support {
            Support::Fitted(_) if item.pose.position.distance(pose.position) < PULL || !bench.is_free(item) => return,
            Support::Fitted(joint) => self.remove(id, joint),
            _ => {}
        }
        if let Some(item) = self.item(id) {
            (item.pose, item.support) = (pose, Support::Held);
        }
    }

    fn is_clear(&self, point: Vec3) -> bool {
        self.layout.room.is_clear(point)
    }

    fn put_down(&mut self, id: u32, release: Release) {
        let bench = self.view();
        let Some(item) = bench.item(id).filter(|item| item.support == Support::Held) else { return };
        let position = bench.layout.room.way_out(item.pose.position).unwrap_or(release.clear);
        if let Some(fit) = bench.fit_of(item) {
            self.fit(id, fit);
        } else if let Some(item) = self.item(id) {
            (item.pose.position, item.support, item.ratchet) = (position, Support::Falling(0.0), None);
        }
    }

    fn interrupt(&mut self, side: usize) {
        if let Some(item) = self.grasp(side).item().and_then(|(id, _)| self.item(id)) {
            item.ratchet.iter_mut().for_each(|ratchet| ratchet.rotation = None);
        }
    }

    fn confirm(&mut self, side: usize) {
        self.signals.push(Signal::Haptic(SIDES[side]));
    }
}
