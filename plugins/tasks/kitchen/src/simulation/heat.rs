//! Pans warm, water boils, and food cooks side by side.

use bevy_ecs::{prelude::*, system::SystemParam};
use sightline_guidance::Value;
use sightline_tick::{TICK_HZ, TICK_S};
use sightline_trial::Clock;

use super::{LEAST_TO_BOIL_LITRES, Sensed, access::Furnishing, components::*};
use crate::{
    layout::FixtureKind,
    recipes::{HEAT_AT_LEVEL, METHODS, Recipe, Recipes, Simmers},
};

/// The time constant with which a vessel follows its burner.
const WARMING_S: f32 = 1.5;
/// The warmth that water gains past the boil, so that lifting the pot for a moment does not undo it.
const ROLLING_BOIL: f32 = 1.15;
const COOLING_A_SECOND: f32 = 0.008;
/// Cooking is reported this many ticks apart.
const REPORT_TICKS: u64 = TICK_HZ / 4;

/// The heat of the burner or oven that something rests on. An open door costs the oven nothing: no step asks for it to
/// be shut, and a slower roast would weigh most on guidance that stands by through every wait.
#[derive(SystemParam)]
pub(super) struct Stove<'w, 's> {
    layout: Res<'w, Furnishing>,
    knobs: Query<'w, 's, (&'static Fixture, &'static Knob)>,
}

impl Stove<'_, '_> {
    fn heat_under(&self, place: &Place, kind: FixtureKind) -> f32 {
        let &Place::Resting(Some(index)) = place else { return 0.0 };
        let knob = self.knobs.iter().find(|(it, _)| it.0 == index && self.layout.fixtures[index].kind == kind);
        knob.map_or(0.0, |(_, knob)| HEAT_AT_LEVEL[knob.level.min(HEAT_AT_LEVEL.len() - 1)])
    }
}

pub(super) fn warm_vessels(mut vessels: Query<(&Place, &mut Heat, &mut Water)>, stove: Stove, recipes: Res<Recipes>) {
    for (place, mut heat, mut water) in &mut vessels {
        let flame = stove.heat_under(place, FixtureKind::Burner);
        heat.0 += (flame - heat.0) * TICK_S / WARMING_S;
        if flame == 0.0 && heat.0 < 0.05 {
            heat.0 = 0.0;
        }
        let change = if flame > 0.0 { flame / recipes.to_boil } else { -COOLING_A_SECOND };
        let has_water = water.litres >= LEAST_TO_BOIL_LITRES;
        water.warmth = if has_water { (water.warmth + change * TICK_S).clamp(0.0, ROLLING_BOIL) } else { 0.0 };
    }
}

pub(super) fn cook_food(
    mut foods: Query<(&Place, &Food, &mut Doneness, Option<&Mixture>), Without<Served>>,
    vessels: Query<(&Identity, &Place, &Heat, &Water)>,
    stove: Stove,
) {
    for (place, food, doneness, mixture) in &mut foods {
        let vessel = match *place {
            Place::In { vessel, .. } => vessels.iter().find(|(it, ..)| it.id == vessel),
            _ => None,
        };
        let baking = stove.heat_under(vessel.map_or(place, |(_, place, ..)| place), FixtureKind::Oven);
        let (frying, boiling) = match vessel {
            Some((.., heat, water)) if water.litres >= LEAST_TO_BOIL_LITRES => (0.0, f32::from(water.is_boiling(heat))),
            Some((.., heat, _)) => (heat.0, 0.0),
            None => (stove.heat_under(place, FixtureKind::Burner), 0.0),
        };
        let doneness = doneness.into_inner();
        doneness.cooking = frying + baking;
        let simmers = mixture.is_some_and(|mixture| match &food.recipe.simmers {
            Simmers::Never => false,
            Simmers::WhenWet => mixture.is_wet() && !stove.layout.blends.iter().any(|blend| mixture.is(blend)),
            Simmers::With(names) => names.iter().all(|name| mixture.amount_of(name) > 0.0),
        });
        *match food.index {
            Some(index) if stove.layout.foods[index].melts => &mut doneness.melted,
            _ if simmers => &mut doneness.simmered,
            _ => &mut doneness.sides[doneness.down],
        } += frying * TICK_S;
        doneness.boiled += boiling * TICK_S;
        doneness.baked += baking * TICK_S;
        if doneness.first.is_none() && doneness.sides[doneness.down] >= food.recipe.doses[0].done {
            doneness.first = Some(doneness.down);
        }
    }
}

pub(super) fn is_report_due(clock: Res<Clock>) -> bool {
    clock.ticks().is_multiple_of(REPORT_TICKS)
}

/// Tells how near each pot is to the boil, and each food to being done.
pub(super) fn report_cooking(
    mut vessels: Query<(&Identity, &mut Water)>,
    mut foods: Query<(&Identity, &Food, &mut Doneness), Without<Served>>,
    mut sensed: MessageWriter<Sensed>,
) {
    let mut reports = Vec::new();
    for (vessel, mut water) in &mut vessels {
        let boiling = water.warmth.min(1.0);
        if std::mem::replace(&mut water.reported, boiling) != boiling {
            reports.push((vessel.id, Sensed::set("heat", vessel, "boiling", Value::Amount(boiling))));
        }
    }
    for (item, food, mut doneness) in foods.iter_mut().filter(|(_, food, _)| food.fetched) {
        let doses = food.recipe.doses;
        let now: [f32; METHODS.len()] = std::array::from_fn(|method| doneness.heats()[method] / doses[method].done);
        let before = std::mem::replace(&mut doneness.reported, now);
        for method in (0..METHODS.len()).filter(|&method| now[method] != before[method]) {
            reports.push((item.id, Sensed::set("cook", item, METHODS[method], Value::Amount(now[method]))));
        }
    }
    reports.sort_by_key(|(id, _)| *id);
    sensed.write_batch(reports.into_iter().map(|(_, report)| report));
}

impl Water {
    pub(super) fn is_boiling(&self, heat: &Heat) -> bool {
        self.warmth >= 1.0 && heat.0 > 0.3
    }
}

impl Doneness {
    /// Takes in another mixture's, which makes up that share of the two.
    pub(super) fn blend(&mut self, other: &Self, share: f32) {
        let Self { sides: [under, top], boiled, baked, simmered, melted, .. } = self;
        let others = [other.sides[0], other.sides[1], other.boiled, other.baked, other.simmered, other.melted];
        for (own, other) in [under, top, boiled, baked, simmered, melted].into_iter().zip(others) {
            *own += share * (other - *own);
        }
    }

    /// The side that was done first, or until one is, the one that is cooking.
    fn first_side(&self) -> usize {
        self.first.unwrap_or(self.down)
    }

    /// The heat it has had, in the order of [`METHODS`].
    fn heats(&self) -> [f32; METHODS.len()] {
        let [first, second] = [self.first_side(), 1 - self.first_side()].map(|side| self.sides[side]);
        [first, second, self.boiled, self.baked, self.simmered, self.melted]
    }

    /// Of its underside and its top: 0 raw, 1 done and 2 burnt. Boiling never chars.
    pub(super) fn shades(&self, recipe: &Recipe, is_mixture: bool) -> [f32; 2] {
        // A sauce, or butter, browns only once it is past done.
        let gently = |shade: f32| if shade < 1.0 { 0.3 * shade } else { 0.3 + 1.7 * (shade - 1.0) };
        let boiled = recipe.doses[2].shade(self.boiled).min(1.3) * if is_mixture { 0.3 } else { 1.0 };
        let wet = gently(recipe.doses[4].shade(self.simmered)).max(gently(recipe.doses[5].shade(self.melted)));
        let throughout = boiled.max(recipe.doses[3].shade(self.baked)).max(wet);
        let of_side = |side: usize| recipe.doses[usize::from(side != self.first_side())].shade(self.sides[side]);
        let (under, top) = (of_side(self.down), of_side(1 - self.down));
        // Cooking creeps up from below, so that the cook can see it without lifting the food.
        let creeping = if under < 1.0 { under * 0.4 } else { 0.4 + (under - 1.0) * 1.45 };
        [under.max(throughout), top.max(creeping).max(throughout)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_mixtures_together_are_as_done_as_their_shares_make_them() {
        let mut larger = Doneness { simmered: 10.0, ..Doneness::default() };
        larger.blend(&Doneness { simmered: 50.0, sides: [8.0, 0.0], ..Doneness::default() }, 0.25);
        assert_eq!((larger.simmered, larger.sides), (20.0, [2.0, 0.0]));
    }
}
