//! What comes out of the tap, and of bottles, packets and vessels when they tilt.

use bevy_ecs::prelude::*;
use bevy_math::{Vec3, Vec3Swizzles, ops};
use sightline_guidance::Value;
use sightline_tick::TICK_S;
use sightline_trial_grasp::{Grasp, Surfaces};

use super::{Deed, Item, Kitchen, Knob, Part, Place, SIDES, access::KitchenMut, ticks};
use crate::layout::{FixtureKind, Form, MAX_EACH, Use};

/// With less water, food in a pot fries.
pub const LEAST_TO_BOIL_LITRES: f32 = 0.3;

const TAP_LITRES_A_SECOND: f32 = 0.3;
const DRAIN_LITRES_A_SECOND: f32 = 0.9;
const OIL_ML_A_SECOND: f32 = 9.0;

/// The pouring hand feels a tick at each so many millilitres.
const OIL_TICK_ML: f32 = 5.0;
/// And at each amount of an ingredient that takes so many seconds to pour.
const TICK_EVERY_S: f32 = 0.5;

// The degrees of tilt at which things come out. Nothing has weight in a hand, so a vessel is often carried askew:
// it gives more readily over a place where that is likely meant. A pot keeps its food while it is drained.
const BOTTLE_POURS: f32 = 75.0;
const WATER_DRAINS: f32 = 45.0;
const WATER_SPILLS: f32 = 60.0;
const FOOD_SLIDES: [f32; 2] = [50.0, 85.0];
const FOOD_SPILLS: [f32; 2] = [75.0, 115.0];
const FOOD_LEAVES_DRAINED_POT: f32 = 150.0;
/// A stream stops this many degrees short of where it started, so that a trembling hand does not chop it up.
const STREAM_HOLDS: f32 = 8.0;
/// A tilt that is over sooner than this was a jolt.
const TILT_TAKES: u64 = ticks(0.1);

/// How far outside a vessel a stream still goes in, and how far outside a vessel or a fixture tipped food does.
const STREAM_SLACK: f32 = 0.035;
const TIPPING_SLACK: f32 = 0.07;

/// For how many ticks what a hand holds has been tilted enough for its liquid, and for its food.
#[derive(Component, Debug, Clone, Copy, Default)]
pub(crate) struct Tipping {
    liquid: u64,
    food: u64,
}

/// Counts a tick at which a tilt is so many degrees past what it takes. Says whether something comes out.
fn comes_out(ticks: &mut u64, past_deg: f32) -> bool {
    let slack_deg = if *ticks >= TILT_TAKES { STREAM_HOLDS } else { 0.0 };
    *ticks = if past_deg + slack_deg > 0.0 { *ticks + 1 } else { 0 };
    *ticks >= TILT_TAKES
}

/// What a stream is of.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Stuff {
    Water,
    Oil,
    /// What its source gives to a mixture.
    Ingredient,
}

/// How much there is so far of what a stream brings or takes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Measured {
    Litres(f32),
    Millilitres(f32),
    Grams(f32),
}

/// A stream in the air at this tick.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Flow {
    /// The tap's fixture or the item that it comes from.
    pub source: u32,
    pub stuff: Stuff,
    pub from: Vec3,
    pub down_to: f32,
    /// The items whose amounts it changes.
    changes: [Option<u32>; 2],
}

/// What is coming out of a tap, or of the thing in a hand.
#[derive(Component, Debug)]
pub(crate) struct Stream {
    /// Its place among all streams: the taps, and then the hands.
    rank: usize,
    flow: Option<Flow>,
}

impl Stream {
    pub(super) fn of_tap(fixture: usize) -> Self {
        Self { rank: fixture, flow: None }
    }

    pub(super) fn of_hand(side: usize) -> Self {
        Self { rank: MAX_EACH + side, flow: None }
    }
}

/// Whether a tap is on, a stream has yet to stop, or a hand holds something that it may tilt.
pub(super) fn may_pour(streams: Query<(&Stream, Option<&Knob>, Option<&Grasp>)>) -> bool {
    streams.iter().any(|(stream, knob, hand)| {
        stream.flow.is_some() || knob.is_some_and(|knob| knob.level > 0) || hand.is_some_and(Grasp::holds)
    })
}

pub(super) fn pour(mut kitchen: KitchenMut) {
    let before = kitchen.view().flows();
    kitchen.streams.iter_mut().for_each(|mut stream| stream.flow = None);
    kitchen.run_taps();
    for side in 0..SIDES.len() {
        let view = kitchen.view();
        let Some(item) = view.wielded(side) else { continue };
        let tilt_deg = ops::acos(item.uprightness().clamp(-1.0, 1.0)).to_degrees();
        match item.usage() {
            Some(Use::Pour) => kitchen.pour_oil(side, item.id, item.tip(), tilt_deg),
            Some(Use::Packet | Use::Container) => kitchen.pour_packet(side, item.id, tilt_deg),
            Some(usage) if usage.is_vessel() => kitchen.tilt(side, item.id, tilt_deg),
            _ => {}
        }
    }
    let now = kitchen.view().flows();
    if !(before.is_empty() && now.is_empty()) {
        kitchen.report_streams(&before, &now);
    }
}

impl Kitchen<'_, '_> {
    pub(super) fn flows(&self) -> Vec<Flow> {
        let mut flows = Vec::from_iter(self.streams.iter().filter_map(|stream| Some((stream.rank, stream.flow?))));
        flows.sort_by_key(|(rank, _)| *rank);
        flows.into_iter().map(|(_, flow)| flow).collect()
    }

    /// The items that a stream is filling or emptying.
    pub(crate) fn being_measured(&self) -> impl Iterator<Item = (Item<'_>, Measured)> {
        self.flows().into_iter().filter_map(|flow| {
            let item = self.item(flow.changes.into_iter().flatten().next()?)?;
            let amount = match flow.stuff {
                Stuff::Water => Measured::Litres(item.water_litres()),
                Stuff::Oil => Measured::Millilitres(item.oil_ml),
                Stuff::Ingredient => {
                    let portion = self.item(flow.source)?.portion(0.0)?;
                    let amount = self.amount_in(item.id, &portion.name);
                    if portion.loose.form == Form::Liquid {
                        Measured::Millilitres(amount)
                    } else {
                        Measured::Grams(amount)
                    }
                }
            };
            Some((item, amount))
        })
    }

    /// How much of an ingredient has been added to the mixture in a vessel.
    pub(crate) fn amount_in(&self, vessel: u32, name: &str) -> f32 {
        self.mixture_for(vessel, name).and_then(|item| item.mixture).map_or(0.0, |mixture| mixture.amount_of(name))
    }

    /// The middle and radius of a fixture of one of these kinds that a point is over, or nearly.
    fn fixture_below(&self, point: Vec3, kinds: &[FixtureKind]) -> Option<(Vec3, f32)> {
        let fixtures = self.layout.fixtures.iter().filter(|fixture| kinds.contains(&fixture.kind));
        fixtures.map(|fixture| (fixture.at, fixture.radius)).find(|(at, radius)| {
            at.xz().distance(point.xz()) < radius + TIPPING_SLACK && point.y > at.y - 2.0 * TIPPING_SLACK
        })
    }
}

impl KitchenMut<'_, '_> {
    fn report_streams(&mut self, before: &[Flow], now: &[Flow]) {
        // A hand feels a stream start and stop, whether it pours it or holds a pot under it, and tracked or not.
        for side in SIDES {
            let Some(id) = self.view().held(side).map(|(item, _)| item.id) else { continue };
            let is_in = |flows: &[Flow]| flows.iter().any(|flow| flow.source == id || flow.changes.contains(&Some(id)));
            if is_in(before) != is_in(now) {
                self.confirm(side as usize);
            }
        }
        // An amount counts once the stream has stopped or moved on, so that a step is not over with the tap running.
        for flow in before {
            for id in flow.changes.into_iter().flatten() {
                let goes_on = now.iter().any(|now| now.source == flow.source && now.changes.contains(&Some(id)));
                let kitchen = self.view();
                let Some(item) = kitchen.item(id).filter(|_| !goes_on) else { continue };
                let (entity, source) = (item.entity, kitchen.item(flow.source));
                let (what, portion) =
                    (source.and_then(|it| Some(it.utensil()?.spec.gives())), source.and_then(|it| it.portion(0.0)));
                let (litres, oil_ml) = (Value::Amount(item.water_litres()), Value::Amount(item.oil_ml));
                match (flow.stuff, flow.source == id) {
                    (Stuff::Oil, _) => self.report("pour", entity, "oil", oil_ml),
                    (_, true) => self.report("drain", entity, "water", litres),
                    (Stuff::Water, false) => self.report("fill", entity, "water", litres),
                    (Stuff::Ingredient, false) => {
                        portion.into_iter().for_each(|portion| self.add(id, portion, true, None))
                    }
                }
                if let Some(what) = what.filter(|_| flow.source != id) {
                    self.tell(Deed::Added { what, onto: id });
                }
            }
        }
    }

    fn run_taps(&mut self) {
        for index in 0..self.layout.fixtures.len() {
            let Some(spout) = self.layout.fixtures[index].spout.filter(|_| self.view().level(index) > 0) else {
                continue;
            };
            let pot = self.add_water(spout, TAP_LITRES_A_SECOND * TICK_S);
            self.flow(Stream::of_tap(index), Part::Fixture(index).id(), Stuff::Water, spout, [pot, None]);
        }
    }

    /// Adds water to the pot or jug under a point, and gives its id.
    fn add_water(&mut self, from: Vec3, litres: f32) -> Option<u32> {
        let kitchen = self.view();
        let vessel @ Item { id, entity, .. } = kitchen.vessel_below(from, STREAM_SLACK)?;
        let most = Some(vessel.usage()?.litres()).filter(|most| *most > 0.0)?;
        let water = self.item(entity).water?.into_inner();
        water.warmth *= water.litres / (water.litres + litres);
        water.litres = (water.litres + litres).min(most);
        Some(id)
    }

    fn pour_packet(&mut self, side: usize, id: u32, tilt_deg: f32) {
        let Some((tip, rate)) = self.view().item(id).and_then(|it| Some((it.tip(), it.portion(0.0)?.loose.rate)))
        else {
            return;
        };
        if comes_out(&mut self.hand(side).tipping.liquid, tilt_deg - BOTTLE_POURS) {
            let vessel = self.pour_ingredient(side, id, tip, rate * TICK_S);
            self.flow(Stream::of_hand(side), id, Stuff::Ingredient, tip, [vessel, None]);
        }
    }

    /// Adds so much of what an item gives to the vessel under a point, and gives that vessel's id.
    fn pour_ingredient(&mut self, side: usize, source: u32, from: Vec3, amount: f32) -> Option<u32> {
        let kitchen = self.view();
        let (vessel, portion) = (kitchen.vessel_below(from, STREAM_SLACK)?.id, kitchen.item(source)?.portion(amount)?);
        let marks = |amount: f32| (amount / (portion.loose.rate * TICK_EVERY_S)).floor();
        let so_far = kitchen.amount_in(vessel, &portion.name);
        if marks(so_far + amount) > marks(so_far) {
            self.confirm(side);
        }
        self.add(vessel, portion, false, None);
        Some(vessel)
    }

    fn pour_oil(&mut self, side: usize, bottle: u32, tip: Vec3, tilt_deg: f32) {
        if !comes_out(&mut self.hand(side).tipping.liquid, tilt_deg - BOTTLE_POURS) {
            return;
        }
        let kitchen = self.view();
        let oiled = [kitchen.vessel_below(tip, STREAM_SLACK), kitchen.food_below(tip)];
        let oiled = oiled.map(|item| item.map(|item| (item.id, item.entity)));
        for (place, (_, entity)) in oiled.into_iter().flatten().enumerate() {
            let oil = self.item(entity).oil.into_inner();
            let marks = (oil.0 / OIL_TICK_ML).floor();
            oil.0 += OIL_ML_A_SECOND * TICK_S;
            // The first is the one that is measured.
            if place == 0 && (oil.0 / OIL_TICK_ML).floor() > marks {
                self.confirm(side);
            }
        }
        self.flow(Stream::of_hand(side), bottle, Stuff::Oil, tip, oiled.map(|item| item.map(|(id, _)| id)));
    }

    fn tilt(&mut self, side: usize, id: u32, tilt_deg: f32) {
        if tilt_deg < WATER_DRAINS - STREAM_HOLDS {
            *self.hand(side).tipping = Tipping::default();
            return;
        }
        let kitchen = self.view();
        let Some(vessel) = kitchen.item(id) else { return };
        let (entity, is_pot, lip) = (vessel.entity, matches!(vessel.usage(), Some(Use::Pot | Use::Jug)), vessel.lip());
        // Some hold the lip over where the food is to go, and some the middle.
        let over = kitchen.surfaced(lip.midpoint(vessel.pose.point(Vec3::Y * vessel.height)).with_y(lip.y));
        let is_over_sink = kitchen.fixture_below(over, &[FixtureKind::Sink]).is_some();
        let below = kitchen.vessel_below(over, TIPPING_SLACK);
        let (into, catcher) = below.map(|vessel| (vessel.id, (vessel.pose.position, vessel.radius))).unzip();
        // A jug measures its water into a vessel that takes none for boiling.
        let takes_none =
            kitchen.vessel_below(lip, STREAM_SLACK).and_then(|it| it.usage()).is_some_and(|it| it.litres() == 0.0);
        let jug_rate = vessel.portion(0.0).map(|portion| portion.loose.rate).filter(|_| takes_none);
        let catcher = catcher.or_else(|| kitchen.fixture_below(over, &[FixtureKind::Bin, FixtureKind::Board]));

        let water_deg = if is_over_sink { WATER_DRAINS } else { WATER_SPILLS };
        if comes_out(&mut self.hand(side).tipping.liquid, tilt_deg - water_deg)
            && let Some(mut water) = self.item(entity).water.filter(|water| water.litres > 0.0)
        {
            let litres = water.litres.min(jug_rate.map_or(DRAIN_LITRES_A_SECOND, |rate| rate / 1000.0) * TICK_S);
            water.litres -= litres;
            let (stuff, changes) = match jug_rate {
                Some(_) => (Stuff::Ingredient, [self.pour_ingredient(side, id, lip, 1000.0 * litres), Some(id)]),
                None => (Stuff::Water, [Some(id), self.add_water(lip, litres)]),
            };
            self.flow(Stream::of_hand(side), id, stuff, lip, changes);
        }

        let food_deg = match catcher {
            Some(_) => FOOD_SLIDES[usize::from(is_pot)],
            None if is_pot && is_over_sink => FOOD_LEAVES_DRAINED_POT,
            None => FOOD_SPILLS[usize::from(is_pot)],
        };
        if comes_out(&mut self.hand(side).tipping.food, tilt_deg - food_deg) {
            if let Some(into) = into.filter(|_| self.hand(side).tipping.food == TILT_TAKES) {
                self.tell(Deed::Tipped { from: id, into });
                self.confirm(side);
            }
            let into = catcher.map(|(middle, radius)| {
                middle.with_y(over.y.max(middle.y)) + (lip - middle).with_y(0.0).clamp_length_max(radius / 2.0)
            });
            self.tip_out(side, id, entity, into.unwrap_or(lip));
        }
    }

    /// Empties a vessel of its food, which falls from a point, and of its oil.
    fn tip_out(&mut self, side: usize, id: u32, vessel: Entity, from: Vec3) {
        let had_oil = std::mem::take(&mut self.item(vessel).oil.0) > 0.0;
        let contents = Vec::from_iter(self.view().contents(id).map(|food| food.entity));
        if !had_oil && contents.is_empty() {
            return;
        }
        let from = self.view().way_out(from).unwrap_or(from);
        for food in contents {
            let mut food = self.item(food);
            (food.position.position, *food.place) = (from, Place::Falling { speed: 0.0 });
        }
        if had_oil {
            self.report("pour", vessel, "oil", Value::Amount(0.0));
        }
        self.confirm(side);
    }

    fn flow(&mut self, of: Stream, source: u32, stuff: Stuff, from: Vec3, changes: [Option<u32>; 2]) {
        let kitchen = self.view();
        let down_to =
            kitchen.vessel_below(from, 0.0).map_or_else(|| kitchen.surface_below(from), |it| it.pose.position.y);
        for mut stream in self.streams.iter_mut().filter(|stream| stream.rank == of.rank) {
            stream.flow = Some(Flow { source, stuff, from, down_to, changes });
        }
    }
}

impl Item<'_> {
    /// The lowest point of a vessel's rim.
    fn lip(&self) -> Vec3 {
        let downhill = (self.pose.rotation.inverse() * Vec3::NEG_Y).xz().normalize_or_zero() * self.radius;
        self.pose.point(Vec3::new(downhill.x, self.height, downhill.y))
    }
}
