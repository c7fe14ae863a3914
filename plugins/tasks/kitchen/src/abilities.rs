//! What can be done and sensed in a kitchen, so that an impossible step is found when its dish is read.

use sightline_guidance::{Step, World};

use crate::{
    layout::{FixtureKind, Layout, Use},
    simulation::POT_LITRES,
};

/// The modalities, in the order of the participant's switches.
pub const MODALITIES: [&str; 3] = ["hud", "highlight", "speech"];

impl World for Layout {
    fn count(&self, kind: &str) -> Option<usize> {
        let utensils = self.utensils.iter().filter(|utensil| &*utensil.name == kind).count();
        let count = utensils + self.fixtures.iter().filter(|fixture| fixture.kind.name() == kind).count();
        self.food(kind).map(|_| usize::MAX).or((count > 0).then_some(count))
    }

    fn objection(&self, step: &Step, needs: &[&Step]) -> Option<(String, String)> {
        let item = &step.item;
        let food = self.food(item).map(|food| &self.foods[food]);
        let with = step.with.as_deref().and_then(|with| self.usage(with));
        let is_pot = self.usage(item) == Some(Use::Pot);
        let by_itself = matches!(step.action.as_str(), "cook" | "heat");
        if by_itself != step.wait.is_some() {
            let message = format!("`{}` is {} by the cook", step.action, if by_itself { "not done" } else { "done" });
            return Some((message, "Only step types of the actions `cook` and `heat` have a `wait`.".into()));
        }
        let (possible, rule) = match (step.action.as_str(), step.property.as_str()) {
            ("fetch", "fetched") => (food.is_some() && step.amount == 1.0, "Only food is fetched, one at a time."),
            ("put", "at") => (
                step.to.as_deref().is_some_and(|to| self.fits(item, to)),
                "Food goes in a vessel or on the board, a pan or pot on a burner, a vessel in the oven or sink, and a plate on a mat.",
            ),
            ("cut", "cuts") => (
                food.is_some_and(|food| food.cut.is_some()) && with == Some(Use::Cut),
                "Cutting takes `with = \"knife\"`, and food that has a `cut` model in the scene.",
            ),
            ("season", property) => (
                food.is_some()
                    && with == Some(Use::Shake)
                    && step.with.as_deref() == Some(property)
                    && step.amount.fract() == 0.0,
                "Food is seasoned `with` a shaker, by a whole number of shakes.",
            ),
            ("pour", "oil") => (
                with == Some(Use::Pour) && (food.is_some() || self.usage(item).is_some_and(Use::is_vessel)),
                "Pouring takes `with = \"oil\"`, and goes on food or into a vessel.",
            ),
            ("fill" | "drain", "water") => (
                is_pot && step.with.as_deref() == Some("sink") && step.amount <= POT_LITRES,
                "A pot is filled and drained `with = \"sink\"`, and holds 2 litres.",
            ),
            ("turn", "level") => (
                matches!(item.as_str(), "burner" | "oven") && [0.0, 1.0, 2.0, 3.0].contains(&step.amount),
                "A burner or the oven is turned to 0, 1, 2 or 3.",
            ),
            ("flip", "turned") => (food.is_some() && with == Some(Use::Flip), "Food is flipped `with = \"spatula\"`."),
            ("stir", "turned" | "stirs") => (
                with == Some(Use::Stir) && food.is_some_and(|food| food.cut.is_some() || step.property == "stirs"),
                "Food is stirred `with = \"spoon\"`, and only chopped food is turned by that.",
            ),
            ("heat", "boiling") => (
                is_pot && step.amount == 1.0 && has_water(needs) && is_heated(needs, item, "burner"),
                "Name in `after` the steps that fill the pot, put it on a burner and turn that on.",
            ),
            ("cook", method @ ("first_side" | "second_side" | "boiled" | "baked")) => (
                food.is_some() && step.amount == 1.0 && self.cooks(item, method, needs),
                "Name in `after` the steps that put the food in its vessel, put that on a burner or in the oven, and turn it on; and those that fill the pot, or turn the food for its second side.",
            ),
            (action, property) => {
                let message = format!("the kitchen cannot sense `{action}` setting `{property}`");
                return Some((message, "Use the actions of the built-in `cooking-basics`.".into()));
            }
        };
        (!possible).then(|| (format!("`{}` cannot be done to the {item} like this", step.action), rule.into()))
    }

    fn modalities(&self) -> &[&str] {
        &MODALITIES
    }
}

impl Layout {
    fn usage(&self, kind: &str) -> Option<Use> {
        self.utensils.iter().find(|utensil| &*utensil.name == kind).map(|utensil| utensil.usage)
    }

    fn fits(&self, item: &str, to: &str) -> bool {
        let fixture = self.fixtures.iter().map(|fixture| fixture.kind).find(|kind| kind.name() == to);
        match self.usage(item) {
            Some(usage) => fixture.is_some_and(|fixture| fixture.takes(usage)),
            None => {
                self.food(item).is_some()
                    && (self.usage(to).is_some_and(Use::is_vessel) || fixture == Some(FixtureKind::Board))
            }
        }
    }

    /// Whether food cooks by that method once `needs` are done.
    fn cooks(&self, food: &str, method: &str, needs: &[&Step]) -> bool {
        let vessel =
            needs.iter().filter(|need| need.action == "put" && need.item == food).find_map(|need| need.to.as_deref());
        let Some(vessel) = vessel else { return false };
        let fries = self.usage(vessel) == Some(Use::Pan) && is_heated(needs, vessel, "burner");
        match method {
            "first_side" => fries,
            "second_side" => fries && needs.iter().any(|need| need.property == "turned"),
            "boiled" => self.usage(vessel) == Some(Use::Pot) && has_water(needs) && is_heated(needs, vessel, "burner"),
            _ => is_heated(needs, vessel, "oven"),
        }
    }
}

fn has_water(needs: &[&Step]) -> bool {
    needs.iter().any(|need| need.action == "fill" && need.amount >= crate::simulation::LEAST_TO_BOIL_LITRES)
}

fn is_heated(needs: &[&Step], vessel: &str, heater: &str) -> bool {
    needs.iter().any(|need| need.action == "put" && need.item == vessel && need.to.as_deref() == Some(heater))
        && needs.iter().any(|need| need.action == "turn" && need.item == heater && need.amount > 0.0)
}
