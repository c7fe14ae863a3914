//! A hand for those who have no tracked ones. It only makes poses and grips, which a task senses as it would a person's.

use std::collections::VecDeque;

use bevy_math::Vec3;
use sightline_tick::{Hand, Pose, Side, TICK_S};

/// Metres a second, for a hand that has far to go.
const TRAVEL_SPEED: f32 = 1.8;
/// The time constant with which an idle hand follows the body.
const SETTLE_S: f32 = 0.1;

/// A pose that a hand moves to, taking at least so long.
#[derive(Debug, Clone, Copy)]
pub struct Key {
    pose: Pose,
    grip: bool,
    seconds: f32,
    is_flick: bool,
}

impl Key {
    /// With the hand closed or open.
    pub fn new(pose: Pose, grip: bool, seconds: f32) -> Self {
        Self { pose, grip, seconds, is_flick: false }
    }

    /// With the hand closed, and as quick for a slow person as for any.
    pub fn flick(pose: Pose, seconds: f32) -> Self {
        Self::new(pose, true, seconds).as_flick()
    }

    /// The same, as quick for a slow person as for any.
    #[must_use]
    pub fn as_flick(self) -> Self {
        Self { is_flick: true, ..self }
    }
}

/// A hand that plays keys, and otherwise hangs before the body.
#[derive(Debug, Clone)]
pub struct Arm {
    side: Side,
    hand: Option<Hand>,
    keys: VecDeque<Key>,
    from: Pose,
    elapsed_s: f32,
}

impl Arm {
    /// With nothing to do.
    pub fn new(side: Side) -> Self {
        Self { side, hand: None, keys: VecDeque::new(), from: Pose::default(), elapsed_s: 0.0 }
    }

    /// Whether it has played all its keys.
    pub fn is_idle(&self) -> bool {
        self.keys.is_empty()
    }

    /// Adds keys after those that it has.
    pub fn play(&mut self, keys: impl IntoIterator<Item = Key>) {
        self.keys.extend(keys);
    }

    /// Keeps it where it is for a tick.
    pub fn stay(&mut self) {
        self.play(self.hand.map(|hand| Key::new(hand.pose, hand.grip, 0.0)));
    }

    /// Opens the hand where it is.
    pub fn open(&mut self) {
        self.play(self.hand.map(|hand| Key::new(hand.pose, false, 0.15)));
    }

    /// Moves on by a tick, `slowness` times slower than the keys say.
    pub fn step(&mut self, head: &Pose, slowness: f32) -> Hand {
        let rest = self.rest(head);
        let hand = self.hand.get_or_insert(Hand { pose: rest, grip: false });
        let Some(next) = self.keys.front() else {
            hand.pose = hand.pose.towards(&rest, TICK_S / SETTLE_S);
            return *hand;
        };
        if self.elapsed_s == 0.0 {
            self.from = hand.pose;
        }
        self.elapsed_s += TICK_S / if next.is_flick { 1.0 } else { slowness };
        let travel_s = self.from.position.distance(next.pose.position) / TRAVEL_SPEED;
        let done = (self.elapsed_s / next.seconds.max(travel_s).max(1e-3)).min(1.0);
        // Short keys are parts of one sweep, which would judder if each started and stopped gently.
        let eased = if next.seconds > 0.11 { done * done * (3.0 - 2.0 * done) } else { done };
        *hand = Hand { pose: self.from.towards(&next.pose, eased), grip: next.grip };
        if done == 1.0 {
            self.keys.pop_front();
            self.elapsed_s = 0.0;
        }
        *hand
    }

    /// In view and out of the way; a full hand a little higher, and never down in the worktop.
    fn rest(&self, head: &Pose) -> Pose {
        let across = if self.side == Side::Left { -1.0 } else { 1.0 };
        let is_full = self.hand.is_some_and(|hand| hand.grip);
        let offset = if is_full { Vec3::new(0.27, -0.21, -0.52) } else { Vec3::new(0.3, -0.29, -0.46) };
        let position = head.point(offset * Vec3::new(across, 1.0, 1.0));
        Pose::upright(position.with_y(position.y.max(head.position.y - 0.6)), head.yaw_rad())
    }
}
