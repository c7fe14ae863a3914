//! Following a hand: taking hold of things, moving them and letting go, through flickering grips and lost tracking.

use bevy_ecs::{
    prelude::*,
    system::{StaticSystemParam, SystemParam, SystemState},
};
use sightline_tick::{Body, Hand, Pose, Sample, TICK_S, ticks};
use sightline_trial::{Clock, Frame};

use crate::{
    Grasp, Head, Release, SIDES, THROWN, Taking, Workplace,
    continuity::{jumped, leap},
    grasp::{Fingers, Hold, SEATING},
};

/// A hand that closed too early takes what it comes to within this time, and one that closes too late what it left.
const EARLY: u64 = ticks(0.3);
const LATE: u64 = ticks(0.2);
/// A grip that opens for less than this has only flickered.
const FLICKER: u64 = ticks(0.06);
/// A motion goes on across a loss of tracking that is no longer than this.
const BRIDGED: u64 = ticks(0.12);

/// Moves the head and hands. Each sample counts, so a grip shorter than a tick is not missed. It has the whole world,
/// because an item that one sample takes from a supply must be there for the next.
pub fn follow_hands<W: SystemParam + 'static>(world: &mut World, access: &mut SystemState<W>) -> Result
where
    for<'w, 's> W::Item<'w, 's>: Workplace,
{
    let now = world.resource::<Clock>().ticks();
    for sample in 0..world.resource::<Frame>().samples.len() {
        let Sample { time_us, body: Body { head, hands, .. } } = world.resource::<Frame>().samples[sample];
        let mut last = world.resource_mut::<Head>();
        let leap = last.0.zip(head).and_then(|((before, then), head)| leap(&before, &head, now - then));
        last.0 = head.map(|head| (head, now)).or(last.0);
        for (side, hand) in hands.iter().enumerate() {
            let mut place = access.get_mut(world)?;
            // A hand that is not tracked keeps what it holds, where it last was.
            let wanted = hand.and_then(|hand| Some((follow(&mut place, side, &hand, time_us, leap)?, hand.pose)));
            place.grasp(side).is_lost = hand.is_none();
            drop(place);
            if let Some((supply, hand)) = wanted
                && let Some(id) = <W::Item<'static, 'static>>::supply(world, supply, hand)
            {
                take(&mut access.get_mut(world)?, side, id, hand);
            }
        }
    }
    Ok(())
}

/// Lets go for the hands that have stayed open.
pub fn release<W: SystemParam + 'static>(place: StaticSystemParam<W>)
where
    for<'w, 's> W::Item<'w, 's>: Workplace,
{
    let place = &mut place.into_inner();
    let now = place.tick();
    for side in 0..SIDES.len() {
        let grasp = place.grasp(side);
        let (Fingers::Opening(since), false) = (grasp.fingers, grasp.is_lost) else { continue };
        let (velocity, item) = (grasp.motion().0, grasp.item());
        if now >= since + FLICKER {
            grasp.fingers = Fingers::Open;
            let_go(place, side);
        } else if let Some((id, pose)) = item.and_then(|(id, _)| Some((id, place.pose(id)?))) {
            // What is thrown flies on while it is not yet known whether the grip only flickered.
            let position = pose.position + velocity * TICK_S;
            if velocity.length() > THROWN && place.is_clear(position) {
                place.carry(id, Pose { position, ..pose });
            }
        }
    }
}

/// Gives the supply that the hand closes on, if it does.
fn follow(place: &mut impl Workplace, side: usize, hand: &Hand, time_us: u64, leap: Option<Pose>) -> Option<u32> {
    let (tick, grasp) = (place.tick(), place.grasp(side));
    let seen = grasp.seen.replace((hand.pose, tick));
    let is_back = grasp.is_lost && seen.is_some_and(|(_, then)| tick - then > BRIDGED);
    let before = seen.filter(|(before, then)| !is_back && !jumped(before, &hand.pose, tick - then, leap));
    if before.is_none() {
        (grasp.near, grasp.swing) = Default::default();
        place.interrupt(side);
    }
    let grasp = place.grasp(side);
    grasp.fingers = match (grasp.fingers, hand.grip, grasp.hold) {
        (_, false, None) => Fingers::Open,
        (fingers @ (Fingers::Opening(_) | Fingers::Clinging), false, _) => fingers,
        (_, false, Some(Hold::Item { .. })) if is_back => Fingers::Clinging,
        (_, false, _) => Fingers::Opening(tick),
        (Fingers::Open, true, _) => Fingers::Closing(tick),
        (Fingers::Closing(since), true, _) if tick < since + EARLY => Fingers::Closing(since),
        (_, true, _) => Fingers::Closed,
    };
    if !grasp.is_opening() {
        grasp.swing.rotate_right(1);
        grasp.swing[0] = Some((hand.pose, time_us));
    }
    grasp.shares = grasp.shares.filter(|_| hand.grip);
    match grasp.fingers {
        Fingers::Open | Fingers::Closing(_) => return reach(place, side, hand),
        // What is let go stays where the fingers opened, however the hand flies on.
        Fingers::Opening(_) => {}
        Fingers::Closed | Fingers::Clinging => {
            grasp.near = None;
            drag(place, side, before.map_or(hand.pose, |(before, _)| before), hand.pose);
        }
    }
    None
}

fn reach(place: &mut impl Workplace, side: usize, hand: &Hand) -> Option<u32> {
    let tick = place.tick();
    let before = place.grasp(side).near.filter(|(_, then)| tick < then + LATE);
    let now = place.in_reach(hand.pose.position, before.map(|(id, _)| id));
    let near = now.map(|id| (id, tick)).or(before);
    place.grasp(side).near = near;
    take(place, side, near.filter(|_| hand.grip)?.0, hand.pose)
}

/// Gives the thing back if it is a supply.
fn take(place: &mut impl Workplace, side: usize, id: u32, hand: Pose) -> Option<u32> {
    let hold = match place.take(side, id, &hand)? {
        Taking::Supply => return Some(id),
        Taking::Handle(value) => Hold::Handle { id, value },
        Taking::Item(seat) => {
            let pose = place.pose(id)?;
            let other = place.grasp(1 - side);
            if other.hold.take_if(|hold| matches!(hold, Hold::Item { id: held, .. } if *held == id)).is_some() {
                other.shares = (other.fingers == Fingers::Closed).then_some(id);
                other.fingers = if other.shares.is_some() { Fingers::Closed } else { Fingers::Open };
            }
            Hold::Item { id, taken: hand.inverse() * pose, seat, since: place.tick(), clear: pose.position }
        }
    };
    let grasp = place.grasp(side);
    (grasp.hold, grasp.fingers) = (Some(hold), Fingers::Closed);
    (grasp.swing, grasp.near, grasp.shares) = Default::default();
    place.interrupt(side);
    place.confirm(side);
    None
}

/// Moves what a hand holds as the hand goes from one pose to the next.
fn drag(place: &mut impl Workplace, side: usize, before: Pose, hand: Pose) {
    let hold = place.grasp(side).hold;
    let keeps_hold = match hold {
        Some(Hold::Item { id, .. }) if place.pose(id).is_none() => false,
        Some(Hold::Item { id, taken, seat, since, clear }) => {
            let seated = (place.tick() - since) as f32 / SEATING as f32;
            let pose = place.held_up(id, hand * if seated < 1.0 { taken.towards(&seat, seated) } else { seat });
            let clear = if place.is_clear(pose.position) { pose.position } else { clear };
            place.carry(id, pose);
            place.grasp(side).hold = Some(Hold::Item { id, taken, seat, since, clear });
            true
        }
        Some(Hold::Handle { id, .. }) => place.work(side, id, &before, &hand),
        None => true,
    };
    if !keeps_hold {
        let_go(place, side);
    }
}

fn let_go(place: &mut impl Workplace, side: usize) {
    let Some(hold) = place.grasp(side).hold.take() else { return };
    place.confirm(side);
    match hold {
        Hold::Handle { id, value } => place.leave(id, value),
        Hold::Item { id, clear, .. } => {
            // What was carried in both hands stays in the one that is still closed on it.
            let Grasp { seen, shares, .. } = *place.grasp(1 - side);
            match seen.filter(|(hand, _)| shares == Some(id) && place.is_at_hand(id, hand.position)) {
                Some((hand, _)) => _ = take(place, 1 - side, id, hand),
                None => {
                    let (velocity, spin) = place.grasp(side).motion();
                    place.put_down(id, Release { clear, velocity, spin });
                }
            }
        }
    }
}
