//! Where things go when they are let go. They fall straight down and land upright, which keeps a trial repeatable
//! and never sends a fillet skidding under the fridge.

use bevy_math::{Vec2, Vec3, Vec3Swizzles, ops};
use sightline_guidance::Value;
use sightline_tick::{Pose, Sound, TICK_S};

use super::{Item, Kitchen, Part, Place, Sensed};
use crate::layout::FixtureKind;

/// A thing let go this far under a surface was meant to be on it: hands pass through furniture.
const SUNK: f32 = 0.07;
/// In solid furniture, where it cannot have been meant to be, it comes up from as deep as this.
const BURIED: f32 = 0.2;
/// A thing let go this far past an edge, or into a wall, was meant for the surface beside it.
const PAST_EDGE: f32 = 0.05;
const INTO_WALL: f32 = 0.3;
/// A thing let go this far outside a vessel, or a fixture that takes it, was meant for that.
const NEAR_MISS: f32 = 0.04;
/// Nothing comes to rest nearer to a knob, or a hand that went for the knob would take it instead.
const KNOB_ROOM: f32 = 0.03;
/// A utensil left higher than this might not be reached again, so it goes back to its place.
const HIGHEST: f32 = 1.75;
const GRAVITY: f32 = 9.8;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Support {
    Floor,
    Furniture,
    Fixture(usize),
    Vessel(u32),
    Supply,
}

impl Kitchen {
    /// Whether a thing let go here has somewhere to land.
    pub(super) fn is_clear(&self, point: Vec3) -> bool {
        let (room, raised) = (&self.layout.room, point + Vec3::Y * SUNK);
        room.inside.contains(raised)
            && !room.solids.iter().any(|solid| solid.contains(raised))
            && self.shut_in(raised).is_none()
    }

    /// A point in the top of furniture or under the floor, brought up to the surface. Any other stays where it is.
    pub(super) fn surfaced(&self, point: Vec3) -> Vec3 {
        let around = self.layout.room.solids.iter().filter(|solid| solid.contains(point));
        let tops = around.map(|solid| solid.max.y).filter(|top| top - point.y <= BURIED);
        point.with_y(tops.fold(point.y.max(0.0), f32::max))
    }

    /// The point from which a thing let go at another falls: out of the furniture, and back over an edge just missed.
    pub(super) fn way_out(&self, point: Vec3) -> Option<Vec3> {
        let out = [self.surfaced(point), point - Vec3::Y * SUNK].into_iter().find(|&point| self.is_clear(point));
        let is_on_furniture = |&spot: &Vec3| {
            let surface = self.surface_below(spot);
            surface > 0.0 && spot.y - surface < BURIED && self.is_clear(spot)
        };
        match out {
            Some(out) if self.surface_below(out) > 0.0 => Some(out),
            Some(out) => spiral(out, 0.015, PAST_EDGE).find(is_on_furniture).or(Some(out)),
            None => spiral(point, 0.035, INTO_WALL).map(|spot| self.surfaced(spot)).find(is_on_furniture),
        }
    }

    /// The height of the furniture or floor under a point.
    pub fn surface_below(&self, point: Vec3) -> f32 {
        let under = self.layout.room.solids.iter().filter(|solid| solid.covers(point.xz(), 0.0));
        under.map(|solid| solid.max.y).filter(|&top| top <= point.y + SUNK).fold(0.0, f32::max)
    }

    /// The nearest point of the same surface where an item is clear of the edge, of knobs and of all that rests there.
    pub fn free_spot(&self, near: Vec3, item: &Item) -> Vec3 {
        let height = self.surface_below(near);
        let is_free = |spot: &Vec3| {
            let edges = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|way| *spot + way * item.radius * 0.6);
            let others =
                self.items.iter().filter(|other| other.id != item.id && matches!(other.place, Place::Resting(_)));
            let mut others = others.filter(|other| (other.pose.position.y - spot.y).abs() < 0.1);
            let mut knobs = self.layout.fixtures.iter().filter_map(|fixture| fixture.knob.as_ref());
            edges.iter().all(|&edge| self.is_clear(edge) && self.surface_below(edge) == height)
                && !others.any(|other| other.is_in_line(*spot, item.radius * 0.9))
                && !knobs.any(|knob| knob.at.distance(*spot) < item.radius + KNOB_ROOM)
        };
        spiral(near, 0.035, 0.442).find(is_free).unwrap_or(near)
    }

    /// The open vessel that something falling from a point lands in.
    pub fn vessel_below(&self, point: Vec3, margin: f32) -> Option<&Item> {
        let point = self.surfaced(point);
        let surface = self.surface_below(point);
        let open = self.items.iter().filter(|item| item.is_vessel() && item.uprightness() > 0.85 && !item.locked);
        let under = open.filter(|item| item.is_in_line(point, margin));
        let between = under.filter(|item| (surface - 0.01..=point.y + SUNK).contains(&item.pose.position.y));
        between.min_by(|a, b| a.pose.position.distance(point).total_cmp(&b.pose.position.distance(point)))
    }

    pub(super) fn fall(&mut self) {
        for index in (0..self.items.len()).rev() {
            let Place::Falling { speed } = self.items[index].place else { continue };
            let (height, support) = self.support(&self.items[index]);
            let (item, speed) = (&mut self.items[index], speed + GRAVITY * TICK_S);
            item.pose.position.y -= speed * TICK_S;
            item.place = Place::Falling { speed };
            if item.pose.position.y <= height {
                item.pose = Pose::upright(item.pose.position.with_y(height), heading_rad(&item.pose));
                self.land(index, support);
            }
        }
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
        if item.food().is_some_and(|food| food.is_untouched() && is_under(self.layout.foods[food.index].at, 0.15)) {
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

    fn land(&mut self, index: usize, support: Support) {
        let item = &self.items[index];
        let (at, is_food) = (item.pose.position, item.food().is_some());
        self.play(if is_food { Sound::Thud } else { Sound::Clink }, at);
        let item = &self.items[index];
        let fixture =
            if let Support::Fixture(index) = support { Some((index, &self.layout.fixtures[index])) } else { None };
        let in_bin = fixture.is_some_and(|(_, fixture)| fixture.kind == FixtureKind::Bin);
        let (pose, place) = match (support, fixture, item.utensil()) {
            (.., None) if in_bin || support == Support::Supply => return self.discard(index),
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
                let moved = Item { pose: Pose { position, ..item.pose }, ..item.clone() };
                if let (_, Support::Fixture(next)) = self.support(&moved)
                    && item.usage().is_some_and(|usage| self.layout.fixtures[next].kind.takes(usage))
                {
                    return self.land(index, Support::Fixture(next));
                }
                let on =
                    fixture.filter(|(_, fixture)| is_food && fixture.at.distance(position) <= fixture.radius + 0.05);
                (Pose { position, ..item.pose }, Place::Resting(on.map(|(index, _)| index)))
            }
        };
        (self.items[index].pose, self.items[index].place) = (pose, place);
        self.carry_contents();
        self.report_landing(index, support == Support::Floor, in_bin);
    }

    fn report_landing(&mut self, index: usize, on_floor: bool, in_bin: bool) {
        let id = self.items[index].id;
        if in_bin {
            // The vessel is back in its place, but what was in it is gone.
            let contents: Vec<u32> = self.contents(id).map(|food| food.id).collect();
            self.sensed.extend(contents.iter().map(|&food| Sensed::Gone(food)));
            let at = Value::Amount(0.0);
            self.report("put", index, "at", at);
            return self.items.retain(|item| !contents.contains(&item.id));
        }
        for item in self.items.iter().filter(|item| on_floor && item.food().is_some()) {
            if item.id == id || item.vessel() == Some(id) {
                self.sensed.push(Sensed::Did { action: "drop", thing: item.id, kind: item.kind.clone(), sets: None });
            }
        }
        if self.items[index].food_mut().is_some_and(|food| !std::mem::replace(&mut food.fetched, true)) {
            self.report("fetch", index, "fetched", Value::Amount(1.0));
        }
        let at = match self.items[index].place {
            Place::In { vessel, .. } => Value::Thing(vessel),
            Place::Resting(Some(fixture)) => Value::Thing(Part::Fixture(fixture).id()),
            _ => Value::Amount(0.0),
        };
        self.report("put", index, "at", at);
    }

    fn discard(&mut self, index: usize) {
        let item = self.items.remove(index);
        self.sensed.push(Sensed::Gone(item.id));
    }

    /// Where food lies in a vessel: the first in the middle, and later ones beside and on it.
    fn spot_in(&self, vessel: u32, food: &Item) -> Pose {
        let Some(spec) = self.item(vessel).and_then(Item::utensil).map(|utensil| &utensil.spec) else {
            return Pose::default();
        };
        let others = self.contents(vessel).count() as f32;
        let aside = Vec2::from_angle(others * 2.4) * (spec.radius - food.radius * 0.8).max(0.0) * others.min(1.0);
        Pose::upright(Vec3::new(aside.x, spec.floor + 0.008 * others.min(4.0), aside.y), 0.3 + others)
    }
}

/// A sunflower spiral on the level, out to a radius: each point is a little further from the middle than the last.
fn spiral(middle: Vec3, spacing: f32, radius: f32) -> impl Iterator<Item = Vec3> {
    let steps = (0..).map(move |step| (step as f32 * 2.4, spacing * (step as f32).sqrt()));
    steps.take_while(move |(_, out)| *out <= radius).map(move |(angle_rad, out)| {
        let offset = Vec2::from_angle(angle_rad) * out;
        middle + Vec3::new(offset.x, 0.0, offset.y)
    })
}

/// The way that a thing points, however it is rolled: a knife let go edge down still points away.
fn heading_rad(pose: &Pose) -> f32 {
    let forward = pose.forward();
    if forward.y.abs() < 0.9 { ops::atan2(-forward.x, -forward.z) } else { pose.yaw_rad() }
}

impl super::Food {
    /// Whether it can go back where it came from.
    fn is_untouched(&self) -> bool {
        self.cuts == 0 && self.seasonings.is_empty() && self.sides == [0.0; 2] && self.boiled + self.baked == 0.0
    }
}
