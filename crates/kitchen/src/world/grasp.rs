//! Taking hold of things, moving them, turning knobs, swinging doors and letting go.

use std::f32::consts::{FRAC_PI_4, PI, TAU};

use bevy_math::{Quat, Vec3, Vec3Swizzles, ops};
use sightline_guidance::Value;
use sightline_tick::{Hand, Pose, Side, Sound};

use super::{Food, Item, Kitchen, Nature, Part, Place, Sensed, strokes::Stroke};

/// A knob's turn from one level to the next.
pub const LEVEL_RAD: f32 = FRAC_PI_4;

/// How far from a thing a closing hand still takes it.
const REACH: f32 = 0.07;

/// Supplies give no more while this much food lies about.
const MAX_FOOD: usize = 60;

#[derive(Debug, Clone, Default)]
pub struct Grasp {
    closed: bool,
    pub hold: Option<Hold>,
    pub stroke: Stroke,
}

#[derive(Debug, Clone, Copy)]
pub enum Hold {
    /// `clear` is where the item last was outside all furniture.
    Item { id: u32, in_hand: Pose, clear: Vec3 },
    /// With the hand's rotation at the last sample, and the level when it took hold.
    Knob { fixture: usize, hand: Quat, level: usize },
    /// With the hand's bearing from the hinge at the last sample.
    Door { door: usize, bearing_rad: f32 },
}

impl Kitchen {
    /// The item in a hand, and its pose in that hand's space.
    pub fn held(&self, side: Side) -> Option<(&Item, Pose)> {
        let Some(Hold::Item { id, in_hand, .. }) = self.hands[side as usize].hold else { return None };
        Some((self.item(id)?, in_hand))
    }

    /// The fixtures whose knobs are being turned.
    pub fn knobs_in_hand(&self) -> impl Iterator<Item = usize> {
        self.hands
            .iter()
            .filter_map(|hand| if let Some(Hold::Knob { fixture, .. }) = hand.hold { Some(fixture) } else { None })
    }

    pub(super) fn follow_hand(&mut self, side: usize, hand: &Hand) {
        let was_closed = std::mem::replace(&mut self.hands[side].closed, hand.grip);
        if hand.grip && !was_closed {
            self.take(side, hand.pose);
        }
        self.hands[side].hold = self.hands[side].hold.and_then(|hold| self.drag(side, hold, hand.pose));
        if !hand.grip
            && let Some(hold) = self.hands[side].hold.take()
        {
            self.let_go(side, hold);
        }
    }

    /// The nearest thing within reach of a hand.
    fn nearest(&self, at: Vec3) -> Option<Part> {
        let items = self
            .items
            .iter()
            .filter(|item| !item.locked && self.shut_in(item.pose.position + Vec3::Y * 0.02).is_none());
        let items = items.map(|item| {
            let local = item.pose.inverse().point(at);
            let beside = (local.xz().length() - item.radius).max(0.0);
            let to_body = ops::hypot(beside, local.y - local.y.clamp(0.0, item.height));
            // A hand in a pan is after the food in it, and one by a handle is after that handle's owner.
            let penalty = if item.is_vessel() { 0.05 } else { 0.02 };
            (Part::Item(item.id), at.distance(item.grip()).min(to_body + penalty))
        });
        let layout = &self.layout;
        let knobs = (0..layout.fixtures.len()).map(|index| (Part::Knob(index), 0.0));
        let doors = (0..layout.doors.len()).map(|index| (Part::Door(index), 0.07));
        let supplies =
            (0..layout.foods.len()).filter(|&index| self.shut_in(layout.foods[index].at + Vec3::Y * 0.02).is_none());
        let others = knobs.chain(doors).chain(supplies.map(|index| (Part::Supply(index), 0.08)));
        let others = others
            .filter_map(|(part, size)| Some((part, (self.position(part)?.distance(at) - size).max(0.0) + size / 4.0)));
        items
            .chain(others)
            .filter(|(_, distance)| *distance <= REACH)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(part, _)| part)
    }

    fn take(&mut self, side: usize, hand: Pose) {
        let hold = match self.nearest(hand.position) {
            Some(Part::Item(id)) => self.pick_up(id, hand),
            Some(Part::Supply(food)) => self.supply(food, hand).and_then(|id| self.pick_up(id, hand)),
            Some(Part::Knob(fixture)) => Some(Hold::Knob { fixture, hand: hand.rotation, level: self.level(fixture) }),
            Some(Part::Door(door)) => Some(Hold::Door { door, bearing_rad: self.bearing(door, hand.position) }),
            Some(Part::Fixture(_)) | None => None,
        };
        if hold.is_some() {
            self.confirm(side);
        }
        (self.hands[side].hold, self.hands[side].stroke) = (hold, Stroke::default());
    }

    fn pick_up(&mut self, id: u32, hand: Pose) -> Option<Hold> {
        // It may be passed from the other hand.
        for other in &mut self.hands {
            other.hold = other.hold.filter(|hold| !matches!(hold, Hold::Item { id: held, .. } if *held == id));
        }
        let index = self.index_of(id)?;
        let item = &mut self.items[index];
        item.place = Place::Held;
        Some(Hold::Item { id, in_hand: hand.inverse() * item.pose, clear: item.pose.position })
    }

    fn supply(&mut self, index: usize, hand: Pose) -> Option<u32> {
        if self.items.len() >= self.layout.utensils.len() + MAX_FOOD {
            return None;
        }
        let (spec, id) = (&self.layout.foods[index], self.next_id);
        self.next_id += 1;
        self.items.push(Item {
            id,
            kind: spec.name.clone(),
            pose: Pose::upright(hand.position - Vec3::Y * spec.height / 2.0, spec.facing_deg.to_radians()),
            place: Place::Held,
            radius: spec.radius,
            height: spec.height,
            locked: false,
            oil_ml: 0.0,
            nature: Nature::Food(Food { index, ..Food::default() }),
        });
        Some(id)
    }

    fn bearing(&self, door: usize, hand: Vec3) -> f32 {
        let from_hinge = hand - self.layout.doors[door].hinge;
        ops::atan2(-from_hinge.z, from_hinge.x)
    }

    fn drag(&mut self, side: usize, hold: Hold, hand: Pose) -> Option<Hold> {
        Some(match hold {
            Hold::Item { id, in_hand, clear } => {
                let (index, pose) = (self.index_of(id)?, hand * in_hand);
                self.items[index].pose = pose;
                Hold::Item { id, in_hand, clear: if self.is_clear(pose.position) { pose.position } else { clear } }
            }
            Hold::Knob { fixture, hand: before, level } => {
                let spec = &self.layout.fixtures[fixture];
                let (knob, most) = (spec.knob.as_ref()?, (spec.kind.levels().len() - 1) as f32 * LEVEL_RAD);
                let turn = hand.rotation * before.inverse();
                let twist = wrapped(2.0 * ops::atan2(turn.xyz().dot(knob.axis), turn.w));
                let (at, was) = (knob.at, self.level(fixture));
                self.knobs_rad[fixture] = (self.knobs_rad[fixture] - twist).clamp(0.0, most);
                if self.level(fixture) != was {
                    self.play(Sound::Click, at);
                    self.confirm(side);
                }
                Hold::Knob { fixture, hand: hand.rotation, level }
            }
            Hold::Door { door, bearing_rad } => {
                let now = self.bearing(door, hand.position);
                let swung = wrapped(now - bearing_rad) / self.layout.doors[door].open_deg.to_radians();
                self.doors[door] = (self.doors[door] + swung).clamp(0.0, 1.0);
                Hold::Door { door, bearing_rad: now }
            }
        })
    }

    fn let_go(&mut self, side: usize, hold: Hold) {
        match hold {
            Hold::Item { id, clear, .. } => {
                let Some(index) = self.index_of(id) else { return };
                if !self.is_clear(self.items[index].pose.position) {
                    self.items[index].pose.position = clear;
                }
                if self.items[index].uprightness() < -0.2 {
                    self.turn_over(index, "flip");
                }
                self.items[index].place = Place::Falling { speed: 0.0 };
            }
            // A level counts once the hand has left, so that passing through one is not choosing it.
            Hold::Knob { fixture, level: before, .. } => {
                let level = self.level(fixture);
                self.knobs_rad[fixture] = level as f32 * LEVEL_RAD;
                if level != before {
                    let (thing, kind) = (Part::Fixture(fixture).id(), self.layout.fixtures[fixture].kind.name().into());
                    let sets = Some(("level".into(), Value::Amount(level as f32)));
                    self.sensed.push(Sensed::Did { action: "turn", thing, kind, sets });
                }
            }
            Hold::Door { door, .. } if self.doors[door] < 0.12 => {
                self.doors[door] = 0.0;
                self.play(Sound::Thud, self.layout.doors[door].hinge);
                self.confirm(side);
            }
            Hold::Door { .. } => {}
        }
    }
}

/// The same angle, within half a turn of 0.
pub fn wrapped(angle_rad: f32) -> f32 {
    (angle_rad + PI).rem_euclid(TAU) - PI
}
