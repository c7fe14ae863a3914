//! What a closing hand would take, and how that then sits in it.

use std::f32::consts::PI;

use bevy_math::{Quat, Vec2, Vec3, Vec3Swizzles, ops};
use sightline_tick::{Pose, Side};
use sightline_trial_grasp::{REACH, in_reach};

use super::{Item, Kitchen, Part, Place};
use crate::layout::Use;

/// What lies on the floor comes up to a hand this low and this nearly over it: from a chair, the floor is out of reach.
const STOOPED: f32 = 0.85;
const OVER_FLOOR: f32 = 0.25;
/// A hand is out of an item's reach this far beyond the sum of its radius, height and grip.
const SURELY_OUT_OF_REACH: f32 = 0.2;

impl Kitchen<'_, '_> {
    /// What a hand at a point would take. `favoured` is what it would have taken a moment ago.
    pub(super) fn in_reach(&self, at: Vec3, favoured: Option<u32>) -> Option<u32> {
        in_reach(&self.head, at, favoured, |at| self.distances(at)).or_else(|| self.on_floor_under(at).map(Part::id))
    }

    fn distances(&self, at: Vec3) -> impl Iterator<Item = (u32, f32)> {
        let layout = &self.layout;
        let is_open = move |point: Vec3| self.shut_in(point + Vec3::Y * 0.02).is_none();
        let items = self.items_where(|item| {
            let size = item.radius + item.height + item.utensil().map_or(0.0, |utensil| utensil.spec.grip.length());
            item.pose.position.distance(at) < size + SURELY_OUT_OF_REACH
                && !item.locked
                && item.mixture.is_none()
                && is_open(item.pose.position)
        });
        let items = items.map(move |item| {
            // A hand that closes beside the other is more likely after something else than what that one holds.
            let taken = if item.place == Place::Held { 0.02 } else { 0.0 };
            (Part::Item(item.id), self.purchase(&item, at).1 + taken)
        });
        let knobs = layout.fixtures.iter().enumerate();
        let knobs =
            knobs.filter_map(move |(index, it)| Some((Part::Knob(index), it.knob.as_ref()?.grip().distance(at))));
        let doors =
            (0..layout.doors.len()).map(move |index| (Part::Door(index), padded(self.off_door(index, at), 0.07)));
        let supplies = layout.foods.iter().enumerate().filter(move |(_, food)| is_open(food.at));
        let supplies = supplies.map(move |(index, food)| {
            (Part::Supply(index), padded((food.at + Vec3::Y * 0.06).distance(at), food.supply_radius() - 0.05))
        });
        items.chain(knobs).chain(doors).chain(supplies).map(|(part, distance)| (part.id(), distance))
    }

    fn on_floor_under(&self, at: Vec3) -> Option<Part> {
        let lying = self.items_where(|item| at.y < STOOPED && item.place == Place::Resting(None));
        let off = |item: &Item| item.grip().xz().distance(at.xz());
        let under = lying.filter(|item| item.pose.position.y == 0.0 && !item.locked && off(item) < OVER_FLOOR);
        under.min_by(|a, b| off(a).total_cmp(&off(b))).map(|item| Part::Item(item.id))
    }

    /// How far a point is from a door's handle, or from the edge above and below it: wide open, the handle may be
    /// against a wall.
    pub(super) fn off_door(&self, index: usize, at: Vec3) -> f32 {
        let door = &self.layout.doors[index];
        let handle = door.pose(self.door(index)).point(door.handle);
        handle.with_y(at.y.max(door.closes.min.y).min(door.closes.max.y)).distance(at)
    }

    /// Whether a hand that was on an item may be thought to be on it still.
    pub(super) fn is_at_hand(&self, item: &Item, hand: Vec3) -> bool {
        self.purchase(item, hand).1 < 1.5 * REACH
    }

    /// The point of an item, in its own space, by which a hand would hold it, and how far off that hand counts as.
    fn purchase(&self, item: &Item, at: Vec3) -> (Vec3, f32) {
        let local = item.pose.inverse().point(at);
        let between = |from: Vec3, to: Vec3| {
            from.lerp(to, ((local - from).dot(to - from) / from.distance_squared(to).max(1e-9)).clamp(0.0, 1.0))
        };
        let vessel = item.vessel().and_then(|id| self.item(id));
        // A hand in a pan is after the food in it, and one by a handle or a rim is after that handle's owner.
        let (handle, reluctance) = match item.utensil().map(|utensil| &utensil.spec) {
            None => (Vec3::Y * item.height / 2.0, if vessel.is_some() { 0.04 } else { 0.02 }),
            Some(spec) => match spec.usage {
                Use::Plate | Use::Tray | Use::Bowl | Use::Dish => {
                    let rim = local.xz().normalize_or(Vec2::Y) * spec.grip.xz().length();
                    (Vec3::new(rim.x, spec.grip.y, rim.y), 0.055)
                }
                Use::Pan | Use::Pot | Use::Jug => {
                    let along = spec.grip.with_y(0.0) * 0.25;
                    (between(spec.grip - along, spec.grip + along), 0.055)
                }
                Use::Cut | Use::Flip | Use::Stir | Use::Whisk => (between(spec.tip, spec.grip * 1.6), 0.02),
                Use::Shake | Use::Pour | Use::Packet | Use::Jar => (between(spec.grip * 0.5, spec.grip * 1.5), 0.02),
                Use::Container => (between(spec.grip * 0.5, spec.grip * 1.5), 0.04),
            },
        };
        // Nobody reaches to the bottom of a pot.
        let (flat, top) = (local.xz().clamp_length_max(item.radius), vessel.map_or(0.0, |vessel| vessel.height));
        let body = Vec3::new(flat.x, local.y.clamp(0.0, item.height.max(top)), flat.y);
        let (to_handle, to_body) = (local.distance(handle), local.distance(body) + reluctance);
        (if to_body < to_handle && item.is_vessel() { body } else { handle }, to_handle.min(to_body))
    }

    /// The pose in a hand's space at which an item comes to rest there. Most things keep the angle at which they were
    /// taken, so that a pot stays level in any wrist. A long tool turns to point along the fingers.
    pub(super) fn seat(&self, item: &Item, side: Side, hand: &Pose) -> Pose {
        let to_hand = hand.rotation.inverse();
        let handle = item.utensil().map_or(Vec3::ZERO, |utensil| utensil.spec.grip);
        let (held_by, rotation) = match item.usage() {
            // The edge, along the knife's -x, is on the little finger's side: it is down when the thumb is up.
            Some(Use::Cut) => (handle, Quat::from_rotation_z(if side == Side::Right { PI } else { 0.0 })),
            Some(Use::Flip | Use::Stir | Use::Whisk) => {
                let up = (to_hand * Vec3::Y).xy();
                (handle, Quat::from_rotation_z(if up.length() < 0.3 { 0.0 } else { ops::atan2(-up.x, up.y) }))
            }
            _ => (self.purchase(item, hand.position).0, (to_hand * item.pose.rotation).normalize()),
        };
        Pose::new(rotation * -held_by, rotation)
    }
}

/// The distance to something of a size, from that to its middle. A small thing that is as near wins.
fn padded(distance: f32, size: f32) -> f32 {
    (distance - size).max(0.0) + size / 4.0
}
