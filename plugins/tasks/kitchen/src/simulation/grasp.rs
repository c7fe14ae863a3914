//! Following a hand: taking hold of things, moving them and letting go, through flickering grips and lost tracking.

use bevy_ecs::{prelude::*, system::SystemState};
use bevy_math::Vec3;
use sightline_tick::{self as tick, Pose, Side, TICK_S};
use sightline_trial::{Clock, Frame};

use super::{
    Item, Kitchen, SIDES,
    access::{Furnishing, KitchenMut},
    components::*,
    continuity::{jumped, leap},
    liquids::Tipping,
    strokes::Stroke,
    ticks,
};
use crate::recipes::Recipes;

/// A hand that closed too early takes what it comes to within this time, and one that closes too late what it left.
const EARLY: u64 = ticks(0.3);
const LATE: u64 = ticks(0.2);
/// A grip that opens for less than this has only flickered.
const FLICKER: u64 = ticks(0.06);
/// A motion goes on across a loss of tracking that is no longer than this.
const BRIDGED: u64 = ticks(0.12);
/// How long a thing takes to slide into its seat in the hand.
const SEATING: u64 = ticks(0.12);

/// A hand's speed is taken over its last so many samples, and is at most this many metres and radians a second.
const SWING_SAMPLES: usize = 5;
const FASTEST: [f32; 2] = [8.0, 15.0];
/// What leaves a hand faster than this, in metres a second, was thrown.
const THROWN: f32 = 0.9;

/// Food let go with its top this far down, about 127 degrees, has been turned over.
const TURNED_OVER: f32 = -0.6;
/// Supplies give no more while this much food lies about.
const MAX_FOOD: usize = 60;

/// Where the head was last tracked, and at which tick.
#[derive(Resource, Default)]
pub(crate) struct Head(pub Option<(Pose, u64)>);

/// The id of the next food to leave a supply.
#[derive(Resource)]
pub(super) struct NextFood(pub u32);

impl NextFood {
    pub fn take(&mut self) -> u32 {
        self.0 += 1;
        self.0 - 1
    }
}

/// One of the cook's hands, by its place in [`SIDES`].
#[derive(Component)]
#[require(Grasp, Stroke, Tipping)]
pub(crate) struct Hand(pub usize);

#[derive(Component, Debug, Clone, Default)]
pub(crate) struct Grasp {
    /// Where it was last tracked, and at which tick.
    seen: Option<(Pose, u64)>,
    is_lost: bool,
    /// Where it was until its fingers opened, and at which microsecond, the latest first.
    swing: [Option<(Pose, u64)>; SWING_SAMPLES],
    fingers: Fingers,
    /// What it would take, and when that was last in reach.
    near: Option<(Part, u64)>,
    hold: Option<Hold>,
    /// What the other hand has taken from it while it stayed closed.
    shares: Option<u32>,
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

/// Moves the head and hands. Each sample counts, so a grip shorter than a tick is not missed. It has the whole world,
/// because food that one sample takes from a supply must be there for the next.
pub(super) fn follow_hands(world: &mut World, access: &mut SystemState<KitchenMut>) -> Result {
    let now = world.resource::<Clock>().ticks();
    for sample in 0..world.resource::<Frame>().samples.len() {
        let tick::Sample { time_us, body: tick::Body { head, hands, .. } } = world.resource::<Frame>().samples[sample];
        let mut last = world.resource_mut::<Head>();
        let leap = last.0.zip(head).and_then(|((before, then), head)| leap(&before, &head, now - then));
        last.0 = head.map(|head| (head, now)).or(last.0);
        let mut kitchen = access.get_mut(world)?;
        for (side, hand) in hands.iter().enumerate() {
            // A hand that is not tracked keeps what it holds, where it last was.
            let wanted = hand.and_then(|hand| Some((kitchen.follow_hand(side, &hand, time_us, leap)?, hand.pose)));
            kitchen.hand(side).grasp.is_lost = hand.is_none();
            if let Some((food, hand)) = wanted {
                let id = supply(world, food, hand);
                kitchen = access.get_mut(world)?;
                id.into_iter().for_each(|id| kitchen.pick_up(side, id, hand));
            }
        }
    }
    Ok(())
}

/// Puts a new food at a hand, and gives its id.
fn supply(world: &mut World, index: usize, hand: Pose) -> Option<u32> {
    if world.query::<&Food>().iter(world).len() >= MAX_FOOD {
        return None;
    }
    let (spec, id) = (world.resource::<Furnishing>().foods[index].clone(), world.resource_mut::<NextFood>().take());
    let recipe = world.resource::<Recipes>().foods[index].clone();
    world.spawn((
        Identity { id, kind: spec.name },
        Size { radius: spec.radius, height: spec.height },
        Position(Pose::upright(hand.position - Vec3::Y * spec.height / 2.0, spec.facing_deg.to_radians())),
        Place::Held,
        Food { index: Some(index), recipe, ..Food::default() },
    ));
    Some(id)
}

pub(super) fn is_anything_held(hands: Query<&Grasp>) -> bool {
    hands.iter().any(Grasp::holds)
}

pub(super) fn is_a_hand_opening(hands: Query<&Grasp>) -> bool {
    hands.iter().any(|grasp| matches!(grasp.fingers, Fingers::Opening(_)))
}

impl Grasp {
    pub(super) fn holds(&self) -> bool {
        self.hold.is_some()
    }

    /// The hand's velocity and spin as its fingers opened.
    fn motion(&self) -> (Vec3, Vec3) {
        let (Some((now, now_us)), Some((then, then_us))) = (self.swing[0], self.swing.iter().flatten().last()) else {
            return Default::default();
        };
        let seconds = (now_us.saturating_sub(*then_us) as f32 / 1e6).max(TICK_S);
        let turn = now.rotation * then.rotation.inverse();
        let spin = turn.xyz() * 2.0 * turn.w.signum() / seconds;
        (((now.position - then.position) / seconds).clamp_length_max(FASTEST[0]), spin.clamp_length_max(FASTEST[1]))
    }
}

/// Lets go for the hands that have stayed open.
pub(super) fn release(mut kitchen: KitchenMut) {
    let now = kitchen.tick();
    for (side, hand) in SIDES.into_iter().enumerate() {
        let mut grasp = kitchen.hand(side).grasp;
        if matches!(grasp.fingers, Fingers::Opening(since) if now >= since + FLICKER) && !grasp.is_lost {
            grasp.fingers = Fingers::Open;
            kitchen.let_go(side);
        } else if matches!(grasp.fingers, Fingers::Opening(_)) && !grasp.is_lost {
            // What is thrown flies on while it is not yet known whether the grip only flickered.
            let (velocity, view) = (grasp.motion().0, kitchen.view());
            let item = view.held(hand).map(|(item, _)| (item.entity, item.pose.position + velocity * TICK_S));
            if let Some((entity, next)) = item.filter(|(_, next)| velocity.length() > THROWN && view.is_clear(*next)) {
                kitchen.item(entity).position.position = next;
            }
        }
    }
}

impl Kitchen<'_, '_> {
    /// The item in a hand, and its pose in that hand's space.
    pub fn held(&self, side: Side) -> Option<(Item<'_>, Pose)> {
        let Some(Hold::Item { id, seat, .. }) = self.grasp(side as usize).hold else { return None };
        Some((self.item(id)?, seat))
    }

    /// The fixture whose knob a hand is turning.
    pub(crate) fn knob_in(&self, side: Side) -> Option<usize> {
        if let Some(Hold::Knob { fixture, .. }) = self.grasp(side as usize).hold { Some(fixture) } else { None }
    }

    /// What an empty hand would take if it closed now.
    pub(crate) fn about_to_take(&self, side: Side) -> Option<Part> {
        let grasp = self.grasp(side as usize);
        grasp.near.filter(|_| !grasp.is_lost && grasp.fingers == Fingers::Open).map(|(part, _)| part)
    }

    /// Whether a hand holds something, or is about to.
    pub(crate) fn is_busy(&self, side: Side) -> bool {
        let grasp = self.grasp(side as usize);
        grasp.hold.is_some() || grasp.near.is_some()
    }

    /// The item that a hand can work with: it is tracked, and has a firm hold.
    pub(super) fn wielded(&self, side: usize) -> Option<Item<'_>> {
        let grasp = self.grasp(side);
        let Some(Hold::Item { id, since, .. }) = grasp.hold else { return None };
        self.item(id).filter(|_| !grasp.is_lost && self.tick() > since + SEATING)
    }
}

impl KitchenMut<'_, '_> {
    /// Gives the supply that the hand closes on, if it does.
    fn follow_hand(&mut self, side: usize, hand: &tick::Hand, time_us: u64, leap: Option<Pose>) -> Option<usize> {
        let (tick, mut own) = (self.tick(), self.hand(side));
        let grasp = &mut *own.grasp;
        let seen = grasp.seen.replace((hand.pose, tick));
        let is_back = grasp.is_lost && seen.is_some_and(|(_, then)| tick - then > BRIDGED);
        let before = seen.filter(|(before, then)| !is_back && !jumped(before, &hand.pose, tick - then, leap));
        if before.is_none() {
            (*own.stroke, *own.tipping, grasp.near, grasp.swing) = Default::default();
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
        if !matches!(grasp.fingers, Fingers::Opening(_)) {
            grasp.swing.rotate_right(1);
            grasp.swing[0] = Some((hand.pose, time_us));
        }
        grasp.shares = grasp.shares.filter(|_| hand.grip);
        match grasp.fingers {
            Fingers::Open | Fingers::Closing(_) => return self.reach(side, hand),
            // What is let go stays where the fingers opened, however the hand flies on.
            Fingers::Opening(_) => {}
            Fingers::Closed | Fingers::Clinging => {
                grasp.near = None;
                self.drag(side, before.map_or(hand.pose, |(before, _)| before), hand.pose);
            }
        }
        None
    }

    fn reach(&mut self, side: usize, hand: &tick::Hand) -> Option<usize> {
        let (tick, kitchen) = (self.tick(), self.view());
        let before = kitchen.grasp(side).near.filter(|(_, then)| tick < then + LATE);
        let now = kitchen.in_reach(hand.pose.position, before.map(|(part, _)| part));
        let near = now.map(|part| (part, tick)).or(before);
        self.hand(side).grasp.near = near;
        match near.filter(|_| hand.grip)?.0 {
            Part::Item(id) => self.pick_up(side, id, hand.pose),
            Part::Supply(food) => return Some(food),
            Part::Knob(fixture) if self.view().knob_in(SIDES[1 - side]) != Some(fixture) => {
                self.take(side, Hold::Knob { fixture, level: self.view().level(fixture) });
            }
            Part::Door(door) => {
                self.door(door)?.swing = None;
                self.take(side, Hold::Door { door, open: self.view().door(door) });
            }
            Part::Knob(_) | Part::Fixture(_) => {}
        }
        None
    }

    fn take(&mut self, side: usize, hold: Hold) {
        let mut own = self.hand(side);
        let Grasp { seen, is_lost, .. } = *own.grasp;
        *own.grasp = Grasp { seen, is_lost, hold: Some(hold), fingers: Fingers::Closed, ..Grasp::default() };
        (*own.stroke, *own.tipping) = Default::default();
        self.confirm(side);
    }

    fn pick_up(&mut self, side: usize, id: u32, hand: Pose) {
        let kitchen = self.view();
        let Some(item) = kitchen.item(id).filter(|item| !item.locked) else { return };
        // It is out of its vessel by the time that it is seated.
        let seat = kitchen.seat(&Item { place: Place::Held, ..item }, SIDES[side], &hand);
        let (entity, taken, clear) = (item.entity, hand.inverse() * item.pose, item.pose.position);
        let other = self.hand(1 - side).grasp.into_inner();
        if other.hold.take_if(|hold| matches!(hold, Hold::Item { id: held, .. } if *held == id)).is_some() {
            other.shares = (other.fingers == Fingers::Closed).then_some(id);
            other.fingers = if other.shares.is_some() { Fingers::Closed } else { Fingers::Open };
        }
        *self.item(entity).place = Place::Held;
        self.take(side, Hold::Item { id, taken, seat, since: self.tick(), clear });
    }

    /// Moves what a hand holds as the hand goes from one pose to the next.
    fn drag(&mut self, side: usize, before: Pose, hand: Pose) {
        let hold = self.view().grasp(side).hold;
        let keeps_hold = match hold {
            Some(Hold::Item { id, taken, seat, since, clear }) => {
                let entity = self.view().item(id).map(|item| item.entity);
                entity.is_some_and(|entity| {
                    let seated = (self.tick() - since) as f32 / SEATING as f32;
                    let pose = hand * if seated < 1.0 { taken.towards(&seat, seated) } else { seat };
                    let pose = self.view().item(id).map_or(pose, |item| self.view().held_up(&item, pose));
                    let clear = if self.view().is_clear(pose.position) { pose.position } else { clear };
                    self.item(entity).position.0 = pose;
                    self.hand(side).grasp.hold = Some(Hold::Item { id, taken, seat, since, clear });
                    true
                })
            }
            Some(Hold::Knob { fixture, .. }) => self.twist(side, fixture, &before, &hand),
            Some(Hold::Door { door, .. }) => self.swing(door, before.position, hand.position),
            None => true,
        };
        if !keeps_hold {
            self.let_go(side);
        }
    }

    fn let_go(&mut self, side: usize) {
        let Some(hold) = self.hand(side).grasp.hold.take() else { return };
        self.confirm(side);
        match hold {
            Hold::Item { id, clear, .. } => self.put_down(side, id, clear),
            Hold::Knob { fixture, level } => self.leave_knob(fixture, level),
            Hold::Door { door, open } => self.leave_door(door, open),
        }
    }

    fn put_down(&mut self, side: usize, id: u32, clear: Vec3) {
        let kitchen = self.view();
        let Some(item) = kitchen.item(id) else { return };
        // What was carried in both hands stays in the one that is still closed on it.
        let other = kitchen.grasp(1 - side);
        if let Some((hand, _)) = other.seen.filter(|_| other.shares == Some(id))
            && kitchen.is_at_hand(&item, hand.position)
        {
            return self.pick_up(1 - side, id, hand);
        }
        let (entity, is_turned_over) = (item.entity, item.uprightness() < TURNED_OVER);
        let pose = Pose { position: kitchen.way_out(item.pose.position).unwrap_or(clear), ..item.pose };
        let (velocity, spin) = kitchen.grasp(side).motion();
        let place = match velocity.length() < THROWN && kitchen.is_put_down(&Item { pose, ..item }) {
            true => Place::Falling { speed: 0.0 },
            false => Place::Tumbling { velocity, spin, ticks: 0, still: 0 },
        };
        self.item(entity).position.0 = pose;
        if is_turned_over {
            self.turn_over(entity, "flip");
        }
        *self.item(entity).place = place;
    }
}
