//! What hands can take in a kitchen, and what becomes of it when they let go.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use sightline_tick::{Pose, Side};
use sightline_trial_grasp::{Grasp, Release, SIDES, Surfaces, THROWN, Taking, Workplace};

use super::{
    Item, Kitchen,
    access::{Furnishing, KitchenMut},
    components::*,
};
use crate::recipes::Recipes;

/// Food let go with its top this far down, about 127 degrees, has been turned over.
const TURNED_OVER: f32 = -0.6;
/// Supplies give no more while this much food lies about.
const MAX_FOOD: usize = 60;

/// The id of the next food to leave a supply.
#[derive(Resource)]
pub(super) struct NextFood(pub u32);

impl NextFood {
    pub fn take(&mut self) -> u32 {
        self.0 += 1;
        self.0 - 1
    }
}

pub(super) fn is_anything_held(hands: Query<&Grasp>) -> bool {
    hands.iter().any(Grasp::holds)
}

impl Kitchen<'_, '_> {
    /// The item in a hand, and its pose in that hand's space.
    pub fn held(&self, side: Side) -> Option<(Item<'_>, Pose)> {
        let (id, seat) = self.grasp(side).item()?;
        Some((self.item(id)?, seat))
    }

    /// The fixture whose knob a hand is turning.
    pub(crate) fn knob_in(&self, side: Side) -> Option<usize> {
        if let Part::Knob(fixture) = Part::of(self.grasp(side).handle()?) { Some(fixture) } else { None }
    }

    /// The item that a hand can work with.
    pub(super) fn wielded(&self, side: usize) -> Option<Item<'_>> {
        self.item(self.grasp(SIDES[side]).wielded(self.tick())?)
    }
}

impl Workplace for KitchenMut<'_, '_> {
    fn tick(&self) -> u64 {
        self.tick()
    }

    fn grasp(&mut self, side: usize) -> &mut Grasp {
        self.hand(side).grasp.into_inner()
    }

    fn in_reach(&self, at: Vec3, favoured: Option<u32>) -> Option<u32> {
        self.view().in_reach(at, favoured)
    }

    fn is_at_hand(&self, id: u32, hand: Vec3) -> bool {
        let kitchen = self.view();
        kitchen.item(id).is_some_and(|item| kitchen.is_at_hand(&item, hand))
    }

    fn take(&mut self, side: usize, id: u32, hand: &Pose) -> Option<Taking> {
        let kitchen = self.view();
        match Part::of(id) {
            Part::Item(id) => {
                let item = kitchen.item(id).filter(|item| !item.locked)?;
                // It is out of its vessel by the time that it is seated.
                let (entity, seat) =
                    (item.entity, kitchen.seat(&Item { place: Place::Held, ..item }, SIDES[side], hand));
                *self.item(entity).place = Place::Held;
                Some(Taking::Item(seat))
            }
            Part::Supply(_) => Some(Taking::Supply),
            Part::Knob(fixture) if kitchen.knob_in(SIDES[1 - side]) != Some(fixture) => {
                Some(Taking::Handle(kitchen.level(fixture) as f32))
            }
            Part::Door(index) => {
                let mut door = self.door(index)?;
                door.swing = None;
                Some(Taking::Handle(door.open))
            }
            Part::Knob(_) | Part::Fixture(_) => None,
        }
    }

    fn supply(world: &mut World, supply: u32, hand: Pose) -> Option<u32> {
        let Part::Supply(index) = Part::of(supply) else { return None };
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

    fn pose(&self, id: u32) -> Option<Pose> {
        self.view().item(id).map(|item| item.pose)
    }

    fn held_up(&self, id: u32, pose: Pose) -> Pose {
        let kitchen = self.view();
        kitchen.item(id).map_or(pose, |item| kitchen.item_held_up(&item, pose))
    }

    fn carry(&mut self, id: u32, pose: Pose) {
        if let Some(entity) = self.view().item(id).map(|item| item.entity) {
            self.item(entity).position.0 = pose;
        }
    }

    fn is_clear(&self, point: Vec3) -> bool {
        self.view().is_clear(point)
    }

    fn put_down(&mut self, id: u32, Release { clear, velocity, spin }: Release) {
        let kitchen = self.view();
        let Some(item) = kitchen.item(id) else { return };
        let (entity, is_turned_over) = (item.entity, item.uprightness() < TURNED_OVER);
        let pose = Pose { position: kitchen.way_out(item.pose.position).unwrap_or(clear), ..item.pose };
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

    fn work(&mut self, side: usize, id: u32, before: &Pose, hand: &Pose) -> bool {
        match Part::of(id) {
            Part::Knob(fixture) => self.twist(side, fixture, before, hand),
            Part::Door(door) => self.swing(door, before.position, hand.position),
            _ => false,
        }
    }

    fn leave(&mut self, id: u32, value: f32) {
        match Part::of(id) {
            Part::Knob(fixture) => self.leave_knob(fixture, value as usize),
            Part::Door(door) => self.leave_door(door, value),
            _ => {}
        }
    }

    fn interrupt(&mut self, side: usize) {
        let mut hand = self.hand(side);
        (*hand.stroke, *hand.tipping) = Default::default();
    }

    fn confirm(&mut self, side: usize) {
        self.confirm(side);
    }
}
