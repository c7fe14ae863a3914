//! Pans warm, water boils, and food cooks side by side.

use sightline_guidance::Value;
use sightline_tick::{TICK_HZ, TICK_S};

use super::{Food, Item, Kitchen, LEAST_TO_BOIL_LITRES, Place, Utensil};
use crate::{
    layout::FixtureKind,
    recipes::{HEAT_AT_LEVEL, METHODS, Recipe},
};

/// The time constant with which a vessel follows its burner.
const WARMING_S: f32 = 1.5;
/// The warmth that water gains past the boil, so that lifting the pot for a moment does not undo it.
const ROLLING_BOIL: f32 = 1.15;
const COOLING_A_SECOND: f32 = 0.008;
/// Cooking is reported this many ticks apart.
const REPORT_TICKS: u64 = TICK_HZ / 4;

impl Kitchen {
    pub(super) fn heat(&mut self) {
        let reports = self.tick.is_multiple_of(REPORT_TICKS);
        for index in 0..self.items.len() {
            if self.items[index].is_vessel() {
                self.heat_vessel(index, reports);
            } else if !self.items[index].locked {
                self.heat_food(index, reports);
            }
        }
    }

    /// The heat of the burner or oven that an item rests on. An open door costs the oven nothing: no step asks for
    /// it to be shut, and a slower roast would weigh most on guidance that stands by through every wait.
    fn heat_under(&self, item: &Item, kind: FixtureKind) -> f32 {
        match item.place {
            Place::Resting(Some(index)) if self.layout.fixtures[index].kind == kind => HEAT_AT_LEVEL[self.level(index)],
            _ => 0.0,
        }
    }

    fn heat_vessel(&mut self, index: usize, reports: bool) {
        let (flame, to_boil) = (self.heat_under(&self.items[index], FixtureKind::Burner), self.recipes.to_boil);
        let Some(vessel) = self.items[index].utensil_mut() else { return };
        vessel.heat += (flame - vessel.heat) * TICK_S / WARMING_S;
        if flame == 0.0 && vessel.heat < 0.05 {
            vessel.heat = 0.0;
        }
        let change = if flame > 0.0 { flame / to_boil } else { -COOLING_A_SECOND };
        let has_water = vessel.water_litres >= LEAST_TO_BOIL_LITRES;
        vessel.warmth = if has_water { (vessel.warmth + change * TICK_S).clamp(0.0, ROLLING_BOIL) } else { 0.0 };
        let boiling = vessel.warmth.min(1.0);
        if reports && std::mem::replace(&mut vessel.reported, boiling) != boiling {
            self.report("heat", index, "boiling", Value::Amount(boiling));
        }
    }

    fn heat_food(&mut self, index: usize, reports: bool) {
        let item = &self.items[index];
        let vessel = item.vessel().and_then(|id| self.item(id));
        let baking = self.heat_under(vessel.unwrap_or(item), FixtureKind::Oven);
        let (frying, boiling) = match vessel.and_then(Item::utensil) {
            Some(pot) if pot.water_litres >= LEAST_TO_BOIL_LITRES => (0.0, f32::from(pot.is_boiling())),
            Some(pan) => (pan.heat, 0.0),
            None => (self.heat_under(item, FixtureKind::Burner), 0.0),
        };
        let recipes = &self.recipes;
        let Some(food) = self.items[index].food_mut() else { return };
        let recipe = recipes.foods[food.index];
        food.cooking = frying + baking;
        food.sides[food.down] += frying * TICK_S;
        food.boiled += boiling * TICK_S;
        food.baked += baking * TICK_S;
        if food.first.is_none() && food.sides[food.down] >= recipe.doses[0].done {
            food.first = Some(food.down);
        }
        if reports {
            let now: [f32; 4] = std::array::from_fn(|method| food.heats()[method] / recipe.doses[method].done);
            let before = std::mem::replace(&mut food.reported, now);
            for method in (0..METHODS.len()).filter(|&method| now[method] != before[method]) {
                self.report("cook", index, METHODS[method], Value::Amount(now[method]));
            }
        }
    }
}

impl Utensil {
    pub(super) fn is_boiling(&self) -> bool {
        self.warmth >= 1.0 && self.heat > 0.3
    }
}

impl Food {
    /// The side that was done first, or until one is, the one that is cooking.
    fn first_side(&self) -> usize {
        self.first.unwrap_or(self.down)
    }

    /// The heat it has had, in the order of [`METHODS`].
    fn heats(&self) -> [f32; 4] {
        [self.sides[self.first_side()], self.sides[1 - self.first_side()], self.boiled, self.baked]
    }

    /// Of its underside and its top: 0 raw, 1 done and 2 burnt. Boiling never chars.
    pub(super) fn shades(&self, recipe: &Recipe) -> [f32; 2] {
        let throughout = recipe.doses[2].shade(self.boiled).min(1.3).max(recipe.doses[3].shade(self.baked));
        let of_side = |side: usize| recipe.doses[usize::from(side != self.first_side())].shade(self.sides[side]);
        let (under, top) = (of_side(self.down), of_side(1 - self.down));
        // Cooking creeps up from below, so that the cook can see it without lifting the food.
        let creeping = if under < 1.0 { under * 0.4 } else { 0.4 + (under - 1.0) * 1.45 };
        [under.max(throughout), top.max(creeping).max(throughout)]
    }
}
