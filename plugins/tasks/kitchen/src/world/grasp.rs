//! Following a hand: taking hold of things, moving them and letting go, through flickering grips and lost tracking.

use bevy_math::Vec3;
use sightline_tick::{Body, Hand, Pose, Side};

use super::{
    Food, Item, Kitchen, Nature, Part, Place, SIDES,
    continuity::{jumped, leap},
    liquids::Tipping,
    strokes::Stroke,
    ticks,
};

/// A hand that closed too early takes what it comes to within this time, and one that closes too late what it left.
const EARLY: u64 = ticks(0.3);
const LATE: u64 = ticks(0.2);
/// A grip that opens for less than this has only flickered.
const FLICKER: u64 = ticks(0.06);
/// A motion goes on across a loss of tracking that is no longer than this.
const BRIDGED: u64 = ticks(0.12);
/// How long a thing takes to slide into its seat in the hand.
const SEATING: u64 = ticks(0.12);

/// Food let go with its top this far down, about 127 degrees, has been turned over.
const TURNED_OVER: f32 = -0.6;
/// Supplies give no more while this much food lies about.
const MAX_FOOD: usize = 60;

#[derive(Debug, Clone, Default)]
pub struct Grasp {
    /// Where it was last tracked, and at which tick.
    seen: Option<(Pose, u64)>,
    is_lost: bool,
    fingers: Fingers,
    /// What it would take, and when that was last in reach.
    near: Option<(Part, u64)>,
    hold: Option<Hold>,
    /// What the other hand has taken from it while it stayed closed.
    shares: Option<u32>,
    pub stroke: Stroke,
    pub tipping: Tipping,
}

/// Those with a tick have been so since then.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Fingers {
    #[default]
    Open,
    /// Closed, and on nothing so far.
    Closing(u64),
    Closed,
    Opening(u64),
    /// Found open after it was lost, as fingers often are by mistake. It holds on until it has closed again.
    Clinging,
}

#[derive(Debug, Clone, Copy)]
enum Hold {
    /// It slides from `taken` to `seat`, both in the hand's space. `clear` is where it last was outside all furniture.
    Item { id: u32, taken: Pose, seat: Pose, since: u64, clear: Vec3 },
    /// With its level when the hand took hold.
    Knob { fixture: usize, level: usize },
    /// With how open it was.
    Door { door: usize, open: f32 },
}

impl Kitchen {
    /// Moves the head and hands. Each sample counts, so a grip shorter than a tick is not missed.
    pub fn sense(&mut self, body: &Body) {
        let head = self.head.zip(body.head);
        let leap = head.and_then(|((before, tick), now)| leap(&before, &now, self.tick - tick));
        self.head = body.head.map(|head| (head, self.tick)).or(self.head);
        for (side, hand) in body.hands.iter().enumerate() {
            // A hand that is not tracked keeps what it holds, where it last was.
            if let Some(hand) = hand {
                self.follow_hand(side, hand, leap);
            }
            self.hands[side].is_lost = hand.is_none();
        }
    }

    /// The item in a hand, and its pose in that hand's space.
    pub fn held(&self, side: Side) -> Option<(&Item, Pose)> {
        let Some(Hold::Item { id, seat, .. }) = self.hands[side as usize].hold else { return None };
        Some((self.item(id)?, seat))
    }

    /// The fixture whose knob a hand is turning.
    pub fn knob_in(&self, side: Side) -> Option<usize> {
        if let Some(Hold::Knob { fixture, .. }) = self.hands[side as usize].hold { Some(fixture) } else { None }
    }

    /// What an empty hand would take if it closed now.
    pub fn about_to_take(&self, side: Side) -> Option<Part> {
        let grasp = &self.hands[side as usize];
        grasp.near.filter(|_| !grasp.is_lost && grasp.fingers == Fingers::Open).map(|(part, _)| part)
    }

    /// Whether a hand holds something, or is about to.
    pub fn is_busy(&self, side: Side) -> bool {
        let grasp = &self.hands[side as usize];
        grasp.hold.is_some() || grasp.near.is_some()
    }

    /// The place among the items of the one that a hand can work with: it is tracked, and has a firm hold.
    pub(super) fn wielded(&self, side: usize) -> Option<usize> {
        let grasp = &self.hands[side];
        let Some(Hold::Item { id, since, .. }) = grasp.hold else { return None };
        self.index_of(id).filter(|_| !grasp.is_lost && self.tick > since + SEATING)
    }

    /// Lets go for the hands that have stayed open.
    pub(super) fn release(&mut self) {
        for side in 0..SIDES.len() {
            let grasp = &mut self.hands[side];
            if matches!(grasp.fingers, Fingers::Opening(since) if self.tick >= since + FLICKER) && !grasp.is_lost {
                grasp.fingers = Fingers::Open;
                self.let_go(side);
            }
        }
    }

    fn follow_hand(&mut self, side: usize, hand: &Hand, leap: Option<Pose>) {
        let (tick, grasp) = (self.tick, &mut self.hands[side]);
        let seen = grasp.seen.replace((hand.pose, tick));
        let is_back = grasp.is_lost && seen.is_some_and(|(_, then)| tick - then > BRIDGED);
        let before = seen.filter(|(before, then)| !is_back && !jumped(before, &hand.pose, tick - then, leap));
        if before.is_none() {
            (grasp.stroke, grasp.tipping, grasp.near) = Default::default();
        }
        grasp.fingers = match (grasp.fingers, hand.grip, grasp.hold) {
            (_, false, None) => Fingers::Open,
            (fingers @ (Fingers::Opening(_) | Fingers::Clinging), false, _) => fingers,
            (_, false, Some(Hold::Item { .. })) if is_back => Fingers::Clinging,
            (_, false, _) => Fingers::Opening(tick),
            (Fingers::Open, true, _) => Fingers::Closing(tick),
            (Fingers::Closing(since), true, _) if tick < since + EARLY => Fingers::Closing(since),
            (_, true, _) => Fingers::Closed,
        };
        grasp.shares = grasp.shares.filter(|_| hand.grip);
        match grasp.fingers {
            Fingers::Open | Fingers::Closing(_) => self.reach(side, hand),
            // What is let go stays where the fingers opened, however the hand flies on.
            Fingers::Opening(_) => {}
            Fingers::Closed | Fingers::Clinging => {
                grasp.near = None;
                self.drag(side, before.map_or(hand.pose, |(before, _)| before), hand.pose);
            }
        }
    }

    fn reach(&mut self, side: usize, hand: &Hand) {
        let before = self.hands[side].near.filter(|(_, tick)| self.tick < tick + LATE);
        let now = self.in_reach(hand.pose.position, before.map(|(part, _)| part));
        self.hands[side].near = now.map(|part| (part, self.tick)).or(before);
        let Some((part, _)) = self.hands[side].near.filter(|_| hand.grip) else { return };
        let hold = match part {
            Part::Item(id) => self.pick_up(side, id, hand.pose),
            Part::Supply(food) => self.supply(food, hand.pose).and_then(|id| self.pick_up(side, id, hand.pose)),
            Part::Knob(fixture) if self.knob_in(SIDES[1 - side]) != Some(fixture) => {
                Some(Hold::Knob { fixture, level: self.level(fixture) })
            }
            Part::Door(door) => {
                self.swings[door] = None;
                Some(Hold::Door { door, open: self.doors[door] })
            }
            Part::Knob(_) | Part::Fixture(_) => None,
        };
        self.take(side, hold);
    }

    fn take(&mut self, side: usize, hold: Option<Hold>) {
        if hold.is_some() {
            let Grasp { seen, is_lost, .. } = self.hands[side];
            self.hands[side] = Grasp { seen, is_lost, hold, fingers: Fingers::Closed, ..Grasp::default() };
            self.confirm(side);
        }
    }

    fn pick_up(&mut self, side: usize, id: u32, hand: Pose) -> Option<Hold> {
        let index = self.index_of(id).filter(|&index| !self.items[index].locked)?;
        let other = &mut self.hands[1 - side];
        if other.hold.take_if(|hold| matches!(hold, Hold::Item { id: held, .. } if *held == id)).is_some() {
            other.shares = (other.fingers == Fingers::Closed).then_some(id);
            other.fingers = if other.shares.is_some() { Fingers::Closed } else { Fingers::Open };
        }
        self.items[index].place = Place::Held;
        let item = &self.items[index];
        let (taken, seat) = (hand.inverse() * item.pose, self.seat(item, SIDES[side], &hand));
        Some(Hold::Item { id, taken, seat, since: self.tick, clear: item.pose.position })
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

    /// Moves what a hand holds as the hand goes from one pose to the next.
    fn drag(&mut self, side: usize, before: Pose, hand: Pose) {
        let keeps_hold = match self.hands[side].hold {
            Some(Hold::Item { id, taken, seat, since, clear }) => self.index_of(id).is_some_and(|index| {
                let seated = (self.tick - since) as f32 / SEATING as f32;
                let pose = hand * if seated < 1.0 { taken.towards(&seat, seated) } else { seat };
                let clear = if self.is_clear(pose.position) { pose.position } else { clear };
                self.items[index].pose = pose;
                self.hands[side].hold = Some(Hold::Item { id, taken, seat, since, clear });
                true
            }),
            Some(Hold::Knob { fixture, .. }) => self.twist(side, fixture, &before, &hand),
            Some(Hold::Door { door, .. }) => self.swing(door, before.position, hand.position),
            None => true,
        };
        if !keeps_hold {
            self.let_go(side);
        }
    }

    fn let_go(&mut self, side: usize) {
        let Some(hold) = self.hands[side].hold.take() else { return };
        self.confirm(side);
        match hold {
            Hold::Item { id, clear, .. } => self.put_down(side, id, clear),
            Hold::Knob { fixture, level } => self.leave_knob(fixture, level),
            Hold::Door { door, open } => self.leave_door(door, open),
        }
    }

    fn put_down(&mut self, side: usize, id: u32, clear: Vec3) {
        let Some(index) = self.index_of(id) else { return };
        // What was carried in both hands stays in the one that is still closed on it.
        let other = &self.hands[1 - side];
        if let Some((hand, _)) = other.seen.filter(|_| other.shares == Some(id))
            && self.is_at_hand(&self.items[index], hand.position)
        {
            let hold = self.pick_up(1 - side, id, hand);
            return self.take(1 - side, hold);
        }
        self.items[index].pose.position = self.way_out(self.items[index].pose.position).unwrap_or(clear);
        if self.items[index].uprightness() < TURNED_OVER {
            self.turn_over(index, "flip");
        }
        self.items[index].place = Place::Falling { speed: 0.0 };
    }
}
