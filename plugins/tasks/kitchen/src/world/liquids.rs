//! What comes out of the tap, and of bottles and vessels when they tilt.

use bevy_math::{Vec3, Vec3Swizzles, ops};
use sightline_guidance::Value;
use sightline_tick::{Pose, TICK_S};

use super::{Item, Kitchen, Place, SIDES, ticks};
use crate::layout::{FixtureKind, Use};

/// What a pot holds.
pub const POT_LITRES: f32 = 2.0;
/// With less water, food in a pot fries.
pub const LEAST_TO_BOIL_LITRES: f32 = 0.3;

const TAP_LITRES_A_SECOND: f32 = 0.3;
const DRAIN_LITRES_A_SECOND: f32 = 0.9;
const OIL_ML_A_SECOND: f32 = 9.0;

/// The pouring hand feels a tick at each so many millilitres.
const OIL_TICK_ML: f32 = 5.0;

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
#[derive(Debug, Clone, Copy, Default)]
pub struct Tipping {
    liquid: u64,
    food: u64,
}

/// Counts a tick at which a tilt is so many degrees past what it takes. Says whether something comes out.
fn comes_out(ticks: &mut u64, past_deg: f32) -> bool {
    let slack_deg = if *ticks >= TILT_TAKES { STREAM_HOLDS } else { 0.0 };
    *ticks = if past_deg + slack_deg > 0.0 { *ticks + 1 } else { 0 };
    *ticks >= TILT_TAKES
}

/// A stream in the air at this tick.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Flow {
    /// The tap's fixture or the item that it comes from.
    pub source: u32,
    pub is_oil: bool,
    pub from: Vec3,
    pub down_to: f32,
    /// The items whose amounts it changes.
    changes: [Option<u32>; 2],
}

impl Kitchen {
    pub(super) fn pour(&mut self) {
        let before = std::mem::take(&mut self.flows);
        self.run_taps();
        for side in 0..SIDES.len() {
            let Some(index) = self.wielded(side) else { continue };
            let tilt_deg = ops::acos(self.items[index].uprightness().clamp(-1.0, 1.0)).to_degrees();
            match self.items[index].usage() {
                Some(Use::Pour) => self.pour_oil(side, index, tilt_deg),
                Some(usage) if usage.is_vessel() => self.tilt(side, index, tilt_deg),
                _ => {}
            }
        }
        // A hand feels a stream start and stop, whether it pours it or holds a pot under it, and tracked or not.
        for side in SIDES {
            let Some(id) = self.held(side).map(|(item, _)| item.id) else { continue };
            let is_in = |flows: &[Flow]| flows.iter().any(|flow| flow.source == id || flow.changes.contains(&Some(id)));
            if is_in(&before) != is_in(&self.flows) {
                self.confirm(side as usize);
            }
        }
        // An amount counts once the stream has stopped or moved on, so that a step is not over with the tap running.
        for flow in before {
            for id in flow.changes.into_iter().flatten() {
                let goes_on = self.flows.iter().any(|now| now.source == flow.source && now.changes.contains(&Some(id)));
                let Some(index) = self.index_of(id).filter(|_| !goes_on) else { continue };
                let item = &self.items[index];
                match (flow.is_oil, flow.source == id) {
                    (true, _) => self.report("pour", index, "oil", Value::Amount(item.oil_ml)),
                    (false, true) => self.report("drain", index, "water", Value::Amount(item.water_litres())),
                    (false, false) => self.report("fill", index, "water", Value::Amount(item.water_litres())),
                }
            }
        }
    }

    /// The items that a stream is filling or emptying.
    pub fn being_measured(&self) -> impl Iterator<Item = (&Item, bool)> {
        self.flows.iter().filter_map(|flow| Some((self.item(flow.changes.into_iter().flatten().next()?)?, flow.is_oil)))
    }

    fn run_taps(&mut self) {
        for (index, fixture) in self.layout.clone().fixtures.iter().enumerate() {
            let Some(spout) = fixture.spout.filter(|_| self.level(index) > 0) else { continue };
            let pot = self.add_water(spout, TAP_LITRES_A_SECOND * TICK_S);
            self.flow(super::Part::Fixture(index).id(), false, spout, [pot, None]);
        }
    }

    /// Adds water to the pot under a point, and gives its id.
    fn add_water(&mut self, from: Vec3, litres: f32) -> Option<u32> {
        let id = self.vessel_below(from, STREAM_SLACK).filter(|vessel| vessel.usage() == Some(Use::Pot))?.id;
        let index = self.index_of(id)?;
        let pot = self.items[index].utensil_mut()?;
        pot.warmth *= pot.water_litres / (pot.water_litres + litres);
        pot.water_litres = (pot.water_litres + litres).min(POT_LITRES);
        Some(id)
    }

    fn pour_oil(&mut self, side: usize, bottle: usize, tilt_deg: f32) {
        if !comes_out(&mut self.hands[side].tipping.liquid, tilt_deg - BOTTLE_POURS) {
            return;
        }
        let (source, tip) = (self.items[bottle].id, self.items[bottle].tip());
        let oiled = [self.vessel_below(tip, STREAM_SLACK), self.food_below(tip)].map(|item| item.map(|item| item.id));
        let measured = oiled.into_iter().flatten().next();
        let mut passes_mark = false;
        for item in self.items.iter_mut().filter(|item| oiled.contains(&Some(item.id))) {
            let marks = (item.oil_ml / OIL_TICK_ML).floor();
            item.oil_ml += OIL_ML_A_SECOND * TICK_S;
            passes_mark |= Some(item.id) == measured && (item.oil_ml / OIL_TICK_ML).floor() > marks;
        }
        if passes_mark {
            self.confirm(side);
        }
        self.flow(source, true, tip, oiled);
    }

    fn tilt(&mut self, side: usize, index: usize, tilt_deg: f32) {
        if tilt_deg < WATER_DRAINS - STREAM_HOLDS {
            self.hands[side].tipping = Tipping::default();
            return;
        }
        let vessel = &self.items[index];
        let (id, is_pot, lip) = (vessel.id, vessel.usage() == Some(Use::Pot), vessel.lip());
        // Some hold the lip over where the food is to go, and some the middle.
        let over = self.surfaced(lip.midpoint(vessel.pose.point(Vec3::Y * vessel.height)).with_y(lip.y));
        let is_over_sink = self.fixture_below(over, &[FixtureKind::Sink]).is_some();
        let catcher = self.vessel_below(over, TIPPING_SLACK).map(|vessel| (vessel.pose.position, vessel.radius));
        let catcher = catcher.or_else(|| self.fixture_below(over, &[FixtureKind::Bin, FixtureKind::Board]));

        let water_deg = if is_over_sink { WATER_DRAINS } else { WATER_SPILLS };
        if comes_out(&mut self.hands[side].tipping.liquid, tilt_deg - water_deg)
            && let Some(pot) = self.items[index].utensil_mut().filter(|pot| pot.water_litres > 0.0)
        {
            let litres = pot.water_litres.min(DRAIN_LITRES_A_SECOND * TICK_S);
            pot.water_litres -= litres;
            let filled = self.add_water(lip, litres);
            self.flow(id, false, lip, [Some(id), filled]);
        }

        let food_deg = match catcher {
            Some(_) => FOOD_SLIDES[usize::from(is_pot)],
            None if is_pot && is_over_sink => FOOD_LEAVES_DRAINED_POT,
            None => FOOD_SPILLS[usize::from(is_pot)],
        };
        if comes_out(&mut self.hands[side].tipping.food, tilt_deg - food_deg) {
            let into = catcher.map(|(middle, radius)| {
                middle.with_y(over.y.max(middle.y)) + (lip - middle).with_y(0.0).clamp_length_max(radius / 2.0)
            });
            self.tip_out(side, index, into.unwrap_or(lip));
        }
    }

    /// The middle and radius of a fixture of one of these kinds that a point is over, or nearly.
    fn fixture_below(&self, point: Vec3, kinds: &[FixtureKind]) -> Option<(Vec3, f32)> {
        let fixtures = self.layout.fixtures.iter().filter(|fixture| kinds.contains(&fixture.kind));
        fixtures.map(|fixture| (fixture.at, fixture.radius)).find(|(at, radius)| {
            at.xz().distance(point.xz()) < radius + TIPPING_SLACK && point.y > at.y - 2.0 * TIPPING_SLACK
        })
    }

    /// Empties a vessel of its food, which falls from a point, and of its oil.
    fn tip_out(&mut self, side: usize, index: usize, from: Vec3) {
        let (id, had_oil) = (self.items[index].id, std::mem::take(&mut self.items[index].oil_ml) > 0.0);
        if !had_oil && self.contents(id).next().is_none() {
            return;
        }
        let from = self.way_out(from).unwrap_or(from);
        for food in self.items.iter_mut().filter(|item| item.vessel() == Some(id)) {
            (food.pose, food.place) = (Pose::new(from, food.pose.rotation), Place::Falling { speed: 0.0 });
        }
        if had_oil {
            self.report("pour", index, "oil", Value::Amount(0.0));
        }
        self.confirm(side);
    }

    fn flow(&mut self, source: u32, is_oil: bool, from: Vec3, changes: [Option<u32>; 2]) {
        let down_to =
            self.vessel_below(from, 0.0).map_or_else(|| self.surface_below(from), |vessel| vessel.pose.position.y);
        self.flows.push(Flow { source, is_oil, from, down_to, changes });
    }
}

impl Item {
    /// The lowest point of a vessel's rim.
    fn lip(&self) -> Vec3 {
        let downhill = (self.pose.rotation.inverse() * Vec3::NEG_Y).xz().normalize_or_zero() * self.radius;
        self.pose.point(Vec3::new(downhill.x, self.height, downhill.y))
    }
}
