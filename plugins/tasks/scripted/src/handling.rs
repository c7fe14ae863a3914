//! What hands can take in a script's trial, and where it comes to rest.

use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_math::Vec3;
use sightline_tick::{Pose, Ray, Signal};
use sightline_trial::{Clock, Signals};
use sightline_trial_grasp::{Grasp, Head, Key, REACH, Release, SIDES, Taking, Workplace, in_reach};

use crate::things::{Item, Things};

/// A thing that is let go this far inside furniture comes up onto it.
const SUNK_M: f32 = 0.12;
/// How far a hand with no tracker stays over its work on the way there and back.
const OVER_M: f32 = 0.1;

/// What was last let go, until the script has been told or a hand takes something.
#[derive(Resource, Default)]
pub struct Released(pub Option<Landing>);

pub struct Landing {
    pub thing: u32,
    pub time_us: u64,
    /// Where its origin comes to rest, and on what.
    pub point: Vec3,
    pub onto: Option<String>,
}

#[derive(SystemParam)]
pub struct Hands<'w, 's> {
    things: ResMut<'w, Things>,
    hands: Query<'w, 's, &'static mut Grasp>,
    head: Res<'w, Head>,
    clock: Res<'w, Clock>,
    released: ResMut<'w, Released>,
    signals: ResMut<'w, Signals>,
}

impl Hands<'_, '_> {
    fn item(&self, id: u32) -> Option<&Item> {
        self.things.items.get(&id).filter(|item| item.is_shown)
    }
}

impl Workplace for Hands<'_, '_> {
    fn tick(&self) -> u64 {
        self.clock.ticks()
    }

    fn grasp(&mut self, side: usize) -> &mut Grasp {
        self.hands.iter_mut().find(|hand| hand.side() == SIDES[side]).expect("there are two hands").into_inner()
    }

    fn in_reach(&self, at: Vec3, favoured: Option<u32>) -> Option<u32> {
        in_reach(&self.head, at, favoured, |at| self.things.graspable().map(move |it| (it.thing.id, it.distance(at))))
    }

    fn is_at_hand(&self, id: u32, hand: Vec3) -> bool {
        self.item(id).is_some_and(|item| item.distance(hand) < 1.5 * REACH)
    }

    fn take(&mut self, _: usize, id: u32, hand: &Pose) -> Option<Taking> {
        let item = self.things.items.get_mut(&id).filter(|item| item.is_shown)?;
        (item.fall, item.was_moved, self.released.0) = (None, false, None);
        Some(Taking::Item(hand.inverse() * item.thing.pose))
    }

    fn pose(&self, id: u32) -> Option<Pose> {
        self.item(id).filter(|item| !item.was_moved).map(|item| item.thing.pose)
    }

    fn held_up(&self, _: u32, pose: Pose) -> Pose {
        pose
    }

    fn carry(&mut self, id: u32, pose: Pose) {
        self.things.items.entry(id).and_modify(|item| item.thing.pose = pose);
    }

    fn is_clear(&self, _: Vec3) -> bool {
        true
    }

    /// It stands upright on what is under its middle.
    fn put_down(&mut self, id: u32, _: Release) {
        let Some(middle) = self.item(id).filter(|item| !item.was_moved).map(Item::middle) else { return };
        let under = self.things.meet(&Ray { origin: middle + Vec3::Y * SUNK_M, direction: Vec3::NEG_Y }, Some(id));
        let under = under.filter(|met| met.point.y > -SUNK_M);
        let Some(item) = self.things.items.get_mut(&id) else { return };
        let (rest, at) = (under.as_ref().map_or(0.0, |met| met.point.y) + item.height(), item.thing.pose.position);
        (item.thing.pose, item.fall) = (Pose::upright(at, item.thing.pose.yaw_rad()), Some((rest, 0.0)));
        let (point, onto) = (at.with_y(rest), under.map(|met| met.name));
        self.released.0 = Some(Landing { thing: id, time_us: self.clock.now_us(), point, onto });
    }

    fn interrupt(&mut self, _: usize) {}

    fn confirm(&mut self, side: usize) {
        self.signals.push(Signal::Haptic(SIDES[side]));
    }
}

/// The motion with which a hand that has no tracker picks up what is at a point.
pub fn taking(at: Vec3, head: &Pose) -> [Key; 4] {
    let keys = [(OVER_M, false, 0.3), (0.0, false, 0.15), (0.0, true, 0.15), (OVER_M, true, 0.2)];
    keys.map(|(over, grip, seconds)| Key::new(Pose::upright(at + Vec3::Y * over, head.yaw_rad()), grip, seconds))
}

/// The one with which it stands what it holds on a point. `seat` is that item's pose in the hand's space.
pub fn putting(item: &Item, seat: Pose, on: Vec3) -> [Key; 4] {
    let hand = Pose::upright(on + Vec3::Y * (item.height() + 0.01), item.thing.pose.yaw_rad()) * seat.inverse();
    let keys = [(OVER_M, true, 0.4), (0.0, true, 0.2), (0.0, false, 0.2), (OVER_M, false, 0.15)];
    keys.map(|(over, grip, seconds)| Key::new(Pose { position: hand.position + Vec3::Y * over, ..hand }, grip, seconds))
}
