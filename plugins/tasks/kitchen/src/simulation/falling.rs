//! Where things go when they are put down. They fall straight to the place that was meant, and land upright.

use bevy_ecs::prelude::*;
use bevy_math::{Vec2, Vec3, Vec3Swizzles, ops};
use sightline_guidance::Value;
use sightline_tick::{Pose, Room, Sound, TICK_S};
use sightline_trial_grasp::{GRAVITY, SUNK, Surfaces, spiral};
use sightline_trial_guidance::Observed;

use super::{
    Deed, Doneness, Food, Identity, Item, Kitchen, Part, Place, Position, Sensed, access::KitchenMut,
    strokes::CUT_RADIUS,
};
use crate::layout::{self, FixtureKind};

/// A thing let go this far outside a vessel, or a fixture that takes it, was meant for that.
const NEAR_MISS: f32 = 0.04;
/// Nothing comes to rest nearer to a knob, or a hand that went for the knob would take it instead.
const KNOB_ROOM: f32 = 0.03;
/// A thing let go higher than this over a surface is dropped on it.
const PUT_DOWN: f32 = 0.2;
/// What is left higher than this might not be reached again, so it goes back to its place or its supply.
const HIGHEST: f32 = 1.75;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Support {
    Floor,
    Furniture,
    Fixture(usize),
    Vessel(u32),
    Supply,
}

enum Landing {
    Rests {
        pose: Pose,
        place: Place,
        in_bin: bool,
    },
    /// To that fixture.
    MovesOn(usize),
    /// A mixture that misses every vessel is lost.
    Spills,
}

/// Keeps food where it lies in its vessel.
pub(super) fn carry_contents(
    mut foods: Query<(&Place, &mut Position), With<Food>>,
    vessels: Query<(&Identity, &Position), Without<Food>>,
) {
    for (place, mut position) in &mut foods {
        if let Place::In { vessel, local } = *place
            && let Some((_, vessel)) = vessels.iter().find(|(it, _)| it.id == vessel)
        {
            position.0 = vessel.0 * local;
        }
    }
}

pub(super) fn is_anything_falling(places: Query<&Place>) -> bool {
    places.iter().any(|place| matches!(place, Place::Falling { .. }))
}

pub(super) fn fall(mut kitchen: KitchenMut, mut commands: Commands) {
    let falling = kitchen
        .view()
        .items_where(|item| matches!(item.place, Place::Falling { .. }))
        .map(|it| it.id)
        .collect::<Vec<_>>();
    for id in falling.into_iter().rev() {
        let view = kitchen.view();
        let Some(item @ Item { entity, place: Place::Falling { speed }, .. }) = view.item(id) else { continue };
        let ((height, support), speed) = (view.support(&item), speed + GRAVITY * TICK_S);
        let mut item = kitchen.item(entity);
        item.position.position.y -= speed * TICK_S;
        *item.place = Place::Falling { speed };
        if item.position.position.y <= height {
            item.position.0 = Pose::upright(item.position.position.with_y(height), heading_rad(&item.position));
            kitchen.land(id, support, &mut commands);
        }
    }
}

impl Surfaces for Kitchen<'_, '_> {
    fn room(&self) -> &Room {
        &self.layout.room
    }

    fn is_shut_in(&self, point: Vec3) -> bool {
        self.shut_in(point).is_some()
    }
}

impl Kitchen<'_, '_> {
    /// A held item's next pose, raised so that it rests on furniture that the hand has gone into.
    pub(super) fn item_held_up(&self, item: &Item, pose: Pose) -> Pose {
        let up = pose.rotation.inverse() * Vec3::Y;
        let lowest = match item.utensil().map(|utensil| &utensil.spec).filter(|spec| spec.usage.is_tool()) {
            Some(spec) => spec.tip.dot(up).min(spec.grip.dot(up)) - 0.005,
            None => (item.height * up.y).min(0.0) - item.radius * up.xz().length(),
        };
        self.held_up(item.pose.position, pose, lowest)
    }

    /// Whether an item that is gently let go is being put somewhere, as opposed to dropped.
    pub(super) fn is_put_down(&self, item: &Item) -> bool {
        let (height, support) = self.support(item);
        let is_meant = match self.fixture_of(support) {
            Some((_, fixture)) => fixture.kind == FixtureKind::Bin,
            None => matches!(support, Support::Vessel(_)),
        };
        is_meant || item.pose.position.y - height < PUT_DOWN
    }

    /// Whether an item in flight is coming down into a vessel or the bin.
    pub(super) fn is_caught(&self, item: &Item) -> bool {
        let (y, support) = (item.pose.position.y, self.support(item).1);
        let reach = item.radius + item.height + 0.04;
        match (support, self.fixture_of(support)) {
            (Support::Vessel(id), _) => self.item(id).is_some_and(|it| y < it.pose.position.y + it.height + reach),
            (_, Some((_, bin))) => bin.kind == FixtureKind::Bin && (-0.06..reach).contains(&(y - bin.at.y)),
            _ => false,
        }
    }

    /// The nearest point of the same surface where an item is clear of the edge, of knobs and of all that rests there.
    pub(crate) fn free_spot(&self, near: Vec3, item: &Item) -> Vec3 {
        let height = self.surface_below(near);
        let resting = self.items_where(|other| other.id != item.id && matches!(other.place, Place::Resting(_)));
        // What may be cut needs room for its pieces.
        let room = if self.spec_of(item).is_some_and(|it| it.cut.is_some()) {
            item.radius.max(CUT_RADIUS)
        } else {
            item.radius
        };
        let is_free = |spot: &Vec3| {
            let edges = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|way| *spot + way * item.radius * 0.6);
            let mut others = resting.as_slice().iter().filter(|other| (other.pose.position.y - spot.y).abs() < 0.1);
            let mut knobs = self.layout.fixtures.iter().filter_map(|fixture| fixture.knob.as_ref());
            edges.iter().all(|&edge| self.is_clear(edge) && self.surface_below(edge) == height)
                && !others.any(|other| other.is_in_line(*spot, room * 0.9))
                && !knobs.any(|knob| knob.at.distance(*spot) < item.radius + KNOB_ROOM)
        };
        spiral(near, 0.035, 0.442).find(is_free).unwrap_or(near)
    }

    /// The open vessel that something falling from a point lands in.
    pub(crate) fn vessel_below(&self, point: Vec3, margin: f32) -> Option<Item<'_>> {
        let point = self.surfaced(point);
        // A plate on the floor beside the bin does not catch what goes into the bin.
        let mut bins = self.layout.fixtures.iter().filter(|it| it.kind == FixtureKind::Bin);
        let bin = bins.find(|bin| bin.at.xz().distance(point.xz()) <= bin.radius);
        let surface = bin.map_or_else(|| self.surface_below(point), |bin| bin.at.y);
        let open = self.items_where(|item| item.is_vessel() && item.uprightness() > 0.85 && !item.locked);
        let under = open.filter(|item| item.is_in_line(point, margin));
        let between = under.filter(|item| (surface - 0.01..=point.y + SUNK).contains(&item.pose.position.y));
        between.min_by(|a, b| a.pose.position.distance(point).total_cmp(&b.pose.position.distance(point)))
    }

    fn support(&self, item: &Item) -> (f32, Support) {
        let at = item.pose.position;
        if let Some(vessel) = self.vessel_below(at, NEAR_MISS).filter(|_| item.food().is_some()) {
            return (vessel.pose.position.y, Support::Vessel(vessel.id));
        }
        let surface = self.surface_below(at);
        let is_under = |point: Vec3, radius: f32| {
            point.xz().distance(at.xz()) <= radius && (surface - 0.01..=at.y + SUNK).contains(&point.y)
        };
        let is_over_supply = self.spec_of(item).is_some_and(|spec| is_under(spec.at, spec.supply_radius() + 0.02));
        if is_over_supply && item.food.is_some_and(is_untouched) {
            return (surface, Support::Supply);
        }
        let fixtures = self.layout.fixtures.iter().enumerate().filter(|(index, fixture)| {
            let has_room = match item.usage() {
                Some(usage) if fixture.kind.takes(usage) => self.occupant(*index).is_none(),
                Some(_) => matches!(fixture.kind, FixtureKind::Bin | FixtureKind::Board),
                None => true,
            };
            // Whatever is let go inside the bin is in it, however deep.
            let depth = if fixture.kind == FixtureKind::Bin { (fixture.at.y - at.y).max(0.0) } else { 0.0 };
            let attracts = fixture.kind == FixtureKind::Bin || item.usage().is_some_and(|it| fixture.kind.takes(it));
            has_room && is_under(fixture.at - Vec3::Y * depth, fixture.radius + if attracts { NEAR_MISS } else { 0.0 })
        });
        match fixtures.min_by(|a, b| a.1.at.distance(at).total_cmp(&b.1.at.distance(at))) {
            Some((index, bin)) if bin.kind == FixtureKind::Bin => {
                ((bin.at.y - 0.15).max(surface), Support::Fixture(index))
            }
            Some((index, fixture)) => (fixture.at.y, Support::Fixture(index)),
            None => (surface, if surface > 0.0 { Support::Furniture } else { Support::Floor }),
        }
    }

    /// Where an item comes to rest. `None` for food that is thrown away or put back.
    fn landing(&self, item: &Item, support: Support) -> Option<Landing> {
        let (at, is_food, fixture) = (item.pose.position, item.food().is_some(), self.fixture_of(support));
        let in_bin = fixture.is_some_and(|(_, fixture)| fixture.kind == FixtureKind::Bin);
        let (pose, place) = match (support, fixture, item.utensil()) {
            (.., None) if in_bin || support == Support::Supply || at.y > HIGHEST => return None,
            (.., None) if item.mixture.is_some() && !matches!(support, Support::Vessel(_)) => {
                return Some(Landing::Spills);
            }
            (.., Some(utensil)) if in_bin || at.y > HIGHEST => (
                Pose { position: self.free_spot(utensil.spec.home.position, item), ..utensil.spec.home },
                Place::Resting(None),
            ),
            (Support::Vessel(vessel), ..) => (item.pose, Place::In { vessel, local: self.spot_in(vessel, item) }),
            (_, Some((index, fixture)), Some(utensil)) if fixture.kind.takes(utensil.spec.usage) => {
                (Pose::upright(fixture.at, fixture.rest_deg.to_radians()), Place::Resting(Some(index)))
            }
            (_, fixture, _) => {
                let position = self.free_spot(at, item);
                // A plate that has made way for another, and ends on the next mat, is on that mat.
                let moved = Item { pose: Pose { position, ..item.pose }, ..*item };
                if let (_, Support::Fixture(next)) = self.support(&moved)
                    && item.usage().is_some_and(|usage| self.layout.fixtures[next].kind.takes(usage))
                {
                    return Some(Landing::MovesOn(next));
                }
                let on =
                    fixture.filter(|(_, fixture)| is_food && fixture.at.distance(position) <= fixture.radius + 0.05);
                (Pose { position, ..item.pose }, Place::Resting(on.map(|(index, _)| index)))
            }
        };
        Some(Landing::Rests { pose, place, in_bin })
    }

    fn fixture_of(&self, support: Support) -> Option<(usize, &layout::Fixture)> {
        if let Support::Fixture(index) = support { Some((index, &self.layout.fixtures[index])) } else { None }
    }

    /// Where food lies in a vessel: the first in the middle, and later ones beside and on it.
    fn spot_in(&self, vessel: u32, food: &Item) -> Pose {
        let Some(spec) = self.item(vessel).and_then(|item| item.utensil()).map(|utensil| &utensil.spec) else {
            return Pose::default();
        };
        let others = self.contents(vessel).count() as f32;
        if food.mixture.is_some() {
            let under = self.contents(vessel).filter(|other| other.mixture.is_some()).count() as f32;
            return Pose::upright(Vec3::Y * (spec.floor + 0.022 * under.min(3.0)), 0.0);
        }
        let aside = Vec2::from_angle(others * 2.4) * (spec.radius - food.radius * 0.8).max(0.0) * others.min(1.0);
        Pose::upright(Vec3::new(aside.x, spec.floor + 0.008 * others.min(4.0), aside.y), 0.3 + others)
    }
}

impl KitchenMut<'_, '_> {
    /// As the system of that name, for what has just landed.
    fn carry_contents(&mut self) {
        let kitchen = self.view();
        let carried = Vec::from_iter(kitchen.items_where(|item| item.vessel().is_some()).filter_map(|food| {
            let Place::In { vessel, local } = food.place else { return None };
            Some((food.entity, kitchen.item(vessel)?.pose * local))
        }));
        carried.into_iter().for_each(|(food, pose)| self.item(food).position.0 = pose);
    }

    fn land(&mut self, id: u32, support: Support, commands: &mut Commands) {
        let kitchen = self.view();
        let Some(item) = kitchen.item(id) else { return };
        let (entity, landing) = (item.entity, kitchen.landing(&item, support));
        let (kind, is_piece) = (item.kind.clone(), kitchen.spec_of(&item).is_some());
        self.play(if item.food().is_some() { Sound::Thud } else { Sound::Clink }, item.pose.position);
        match landing {
            None if support == Support::Supply => self.remove(id, entity, commands),
            None => self.discard(id, entity, commands),
            Some(Landing::Spills) => {
                self.sensed.write(Sensed::Seen(Observed::Did { action: "spill", thing: id, kind, sets: None }));
                self.discard(id, entity, commands);
            }
            Some(Landing::MovesOn(next)) => self.land(id, Support::Fixture(next), commands),
            Some(Landing::Rests { pose, place, in_bin }) => {
                let mut item = self.item(entity);
                (item.position.0, *item.place) = (pose, place);
                self.carry_contents();
                if in_bin {
                    // The vessel is back in its place, but what was in it is gone.
                    let contents = Vec::from_iter(self.view().contents(id).map(|food| (food.id, food.entity)));
                    contents.into_iter().for_each(|(id, food)| self.discard(id, food, commands));
                } else if support == Support::Floor {
                    self.report_dropped(id);
                }
                if let (Place::In { vessel, .. }, true) = (place, is_piece) {
                    self.tell(Deed::Added { what: kind, onto: vessel });
                }
                self.report_place(entity, place);
            }
        }
    }

    /// An item has touched the floor, and so has any food in it.
    pub(super) fn report_dropped(&mut self, id: u32) {
        let kitchen = self.view();
        let foods = kitchen.items_where(|item| item.id == id || item.vessel() == Some(id));
        for (entity, thing, kind) in Vec::from_iter(foods.map(|food| (food.entity, food.id, food.kind.clone()))) {
            if self.item(entity).food.is_some_and(|(mut food, _)| !std::mem::replace(&mut food.was_dropped, true)) {
                self.sensed.write(Sensed::Seen(Observed::Did { action: "drop", thing, kind, sets: None }));
            }
        }
    }

    pub(super) fn report_place(&mut self, entity: Entity, place: Place) {
        if self.item(entity).food.is_some_and(|(mut food, _)| !std::mem::replace(&mut food.fetched, true)) {
            self.report("fetch", entity, "fetched", Value::Amount(1.0));
        }
        let at = match place {
            Place::In { vessel, .. } => Value::Thing(vessel),
            Place::Resting(Some(fixture)) => Value::Thing(Part::Fixture(fixture).id()),
            _ => Value::Amount(0.0),
        };
        self.report("put", entity, "at", at);
    }

    fn discard(&mut self, id: u32, entity: Entity, commands: &mut Commands) {
        self.tell(Deed::Wasted(id));
        self.remove(id, entity, commands);
    }

    fn remove(&mut self, id: u32, entity: Entity, commands: &mut Commands) {
        self.despawn(entity, commands);
        self.report_gone(id);
    }

    pub(super) fn despawn(&mut self, entity: Entity, commands: &mut Commands) {
        // Until it is gone, nothing that lands may find it in its way.
        *self.item(entity).place = Place::Falling { speed: 0.0 };
        commands.entity(entity).despawn();
    }
}

/// The way that a thing points, however it is rolled: a knife let go edge down still points away.
pub(super) fn heading_rad(pose: &Pose) -> f32 {
    let forward = pose.forward();
    if forward.y.abs() < 0.9 { ops::atan2(-forward.x, -forward.z) } else { pose.yaw_rad() }
}

/// Whether a food can go back where it came from.
fn is_untouched((food, doneness): (&Food, &Doneness)) -> bool {
    food.cuts == 0
        && food.seasonings.is_empty()
        && doneness.sides == [0.0; 2]
        && doneness.boiled + doneness.baked + doneness.melted == 0.0
}
