//! What comes out of the tap, and of bottles and vessels when they tilt.

use bevy_math::{Vec3, Vec3Swizzles};
use sightline_guidance::Value;
use sightline_tick::{Pose, TICK_S};

use super::{Item, Kitchen, Place};
use crate::layout::Use;

/// What a pot holds.
pub const POT_LITRES: f32 = 2.0;
/// With less water, food in a pot fries.
pub const LEAST_TO_BOIL_LITRES: f32 = 0.3;

const TAP_LITRES_A_SECOND: f32 = 0.3;
const DRAIN_LITRES_A_SECOND: f32 = 0.9;
const OIL_ML_A_SECOND: f32 = 9.0;

// How upright a thing may be and still pour: the cosines of about 72, 45, 53 and 96 degrees. A pot lets go of its
// water long before its food, so that it can be drained.
const BOTTLE_POURS: f32 = 0.3;
const WATER_POURS: f32 = 0.7;
const FOOD_SLIDES: f32 = 0.6;
const FOOD_LEAVES_POT: f32 = -0.1;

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
        for index in 0..self.items.len() {
            let item = &self.items[index];
            match item.usage().filter(|_| item.place == Place::Held) {
                Some(Use::Pour) if item.uprightness() < BOTTLE_POURS => self.pour_oil(index),
                Some(usage) if usage.is_vessel() => self.tilt(index),
                _ => {}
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
        let id = self.vessel_below(from, 0.01).filter(|vessel| vessel.usage() == Some(Use::Pot))?.id;
        let index = self.index_of(id)?;
        let pot = self.items[index].utensil_mut()?;
        pot.warmth *= pot.water_litres / (pot.water_litres + litres);
        pot.water_litres = (pot.water_litres + litres).min(POT_LITRES);
        Some(id)
    }

    fn pour_oil(&mut self, bottle: usize) {
        let (source, tip) = (self.items[bottle].id, self.items[bottle].tip());
        let oiled = [self.vessel_below(tip, 0.015), self.food_below(tip)].map(|item| item.map(|item| item.id));
        for item in self.items.iter_mut().filter(|item| oiled.contains(&Some(item.id))) {
            item.oil_ml += OIL_ML_A_SECOND * TICK_S;
        }
        self.flow(source, true, tip, oiled);
    }

    fn tilt(&mut self, index: usize) {
        let vessel = &self.items[index];
        let (id, uprightness, lip) = (vessel.id, vessel.uprightness(), vessel.lip());
        let food_leaves = if vessel.usage() == Some(Use::Pot) { FOOD_LEAVES_POT } else { FOOD_SLIDES };
        if uprightness < WATER_POURS
            && let Some(pot) = self.items[index].utensil_mut().filter(|pot| pot.water_litres > 0.0)
        {
            let litres = pot.water_litres.min(DRAIN_LITRES_A_SECOND * TICK_S);
            pot.water_litres -= litres;
            let filled = self.add_water(lip, litres);
            self.flow(id, false, lip, [Some(id), filled]);
        }
        if uprightness < food_leaves {
            for food in self.items.iter_mut().filter(|item| item.vessel() == Some(id)) {
                (food.pose, food.place) = (Pose::new(lip, food.pose.rotation), Place::Falling { speed: 0.0 });
            }
            if std::mem::take(&mut self.items[index].oil_ml) > 0.0 {
                self.report("pour", index, "oil", Value::Amount(0.0));
            }
        }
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
