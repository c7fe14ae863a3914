//! What a hand is doing.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use sightline_tick::{Pose, Side, TICK_S, ticks};

/// How long a thing takes to slide into its seat in the hand.
pub(crate) const SEATING: u64 = ticks(0.12);
/// A hand's speed is taken over its last so many samples, and is at most this many metres and radians a second.
const SWING_SAMPLES: usize = 5;
const FASTEST: [f32; 2] = [8.0, 15.0];
/// What leaves a hand faster than this, in metres a second, was thrown.
pub const THROWN: f32 = 0.9;

/// Where the head was last tracked, and at which tick.
#[derive(Resource, Default)]
pub struct Head(pub Option<(Pose, u64)>);

/// How a thing is taken.
#[derive(Debug, Clone, Copy)]
pub enum Taking {
    /// It is carried, and slides to this pose in the hand's space.
    Item(Pose),
    /// It is moved where it is, as a knob or a door is, and has this value now.
    Handle(f32),
    /// It gives a new item.
    Supply,
}

/// How an item left a hand.
#[derive(Debug, Clone, Copy)]
pub struct Release {
    /// Where it last was outside all furniture.
    pub clear: Vec3,
    /// Metres a second.
    pub velocity: Vec3,
    /// Radians a second, about that axis.
    pub spin: Vec3,
}

/// One of the participant's hands.
#[derive(Component, Debug, Clone)]
pub struct Grasp {
    side: Side,
    /// Where it was last tracked, and at which tick.
    pub(crate) seen: Option<(Pose, u64)>,
    pub(crate) is_lost: bool,
    /// Where it was until its fingers opened, and at which microsecond, the latest first.
    pub(crate) swing: [Option<(Pose, u64)>; SWING_SAMPLES],
    pub(crate) fingers: Fingers,
    /// What it would take, and when that was last in reach.
    pub(crate) near: Option<(u32, u64)>,
    pub(crate) hold: Option<Hold>,
    /// What the other hand has taken from it while it stayed closed.
    pub(crate) shares: Option<u32>,
}

/// Those with a tick have been so since then.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Fingers {
    Open,
    /// Closed, and on nothing so far.
    Closing(u64),
    Closed,
    Opening(u64),
    /// Found open after it was lost, as fingers often are by mistake. It holds on until it has closed again.
    Clinging,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Hold {
    /// It slides from `taken` to `seat`, both in the hand's space. `clear` is as in [`Release`].
    Item { id: u32, taken: Pose, seat: Pose, since: u64, clear: Vec3 },
    /// With its value when the hand took hold.
    Handle { id: u32, value: f32 },
}

impl Grasp {
    pub(crate) fn of(side: Side) -> Self {
        let (swing, fingers) = (Default::default(), Fingers::Open);
        Self { side, seen: None, is_lost: false, swing, fingers, near: None, hold: None, shares: None }
    }

    /// Which hand.
    pub fn side(&self) -> Side {
        self.side
    }

    /// Whether it has an item or a handle.
    pub fn holds(&self) -> bool {
        self.hold.is_some()
    }

    /// The item in it, and that item's pose in the hand's space.
    pub fn item(&self) -> Option<(u32, Pose)> {
        if let Some(Hold::Item { id, seat, .. }) = self.hold { Some((id, seat)) } else { None }
    }

    /// The handle that it is on.
    pub fn handle(&self) -> Option<u32> {
        if let Some(Hold::Handle { id, .. }) = self.hold { Some(id) } else { None }
    }

    /// What it would take if it closed now.
    pub fn about_to_take(&self) -> Option<u32> {
        self.near.filter(|_| !self.is_lost && self.fingers == Fingers::Open).map(|(id, _)| id)
    }

    /// Whether it holds something, or is about to.
    pub fn is_busy(&self) -> bool {
        self.hold.is_some() || self.near.is_some()
    }

    /// The item that it can work with at a tick: it is tracked, and has a firm hold.
    pub fn wielded(&self, tick: u64) -> Option<u32> {
        let Some(Hold::Item { id, since, .. }) = self.hold else { return None };
        (!self.is_lost && tick > since + SEATING).then_some(id)
    }

    pub(crate) fn is_opening(&self) -> bool {
        matches!(self.fingers, Fingers::Opening(_))
    }

    /// Its velocity and spin as its fingers opened.
    pub(crate) fn motion(&self) -> (Vec3, Vec3) {
        let (Some((now, now_us)), Some((then, then_us))) = (self.swing[0], self.swing.iter().flatten().last()) else {
            return Default::default();
        };
        let seconds = (now_us.saturating_sub(*then_us) as f32 / 1e6).max(TICK_S);
        let turn = now.rotation * then.rotation.inverse();
        let spin = turn.xyz() * 2.0 * turn.w.signum() / seconds;
        (((now.position - then.position) / seconds).clamp_length_max(FASTEST[0]), spin.clamp_length_max(FASTEST[1]))
    }
}
