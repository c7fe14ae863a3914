//! What can be done and sensed in a kitchen, so that an impossible step is found when its dish is read.

use sightline_guidance::{Spot, Step, World};

use crate::{
    layout::{FixtureKind, JUG_WATER, Layout, Use},
    signs,
};

impl World for Layout {
    fn count(&self, kind: &str) -> Option<usize> {
        let utensils = self.utensils.iter().filter(|utensil| &*utensil.name == kind).count();
        let count = utensils + self.fixtures.iter().filter(|fixture| fixture.kind.name() == kind).count();
        self.food(kind).map(|_| usize::MAX).or((count > 0).then_some(count))
    }

    fn spot(&self, kind: &str) -> Option<Spot> {
        let utensil = || self.utensils.iter().find(|it| &*it.name == kind).map(|it| it.home.position);
        let fixture = || self.fixtures.iter().find(|it| it.kind.name() == kind).map(|it| it.at);
        let at = self.food(kind).map(|food| self.foods[food].at).or_else(utensil).or_else(fixture)?;
        at.is_finite().then_some([at.x, at.z])
    }

    fn objection(&self, step: &Step, needs: &[&Step]) -> Option<(String, String)> {
        if let Some(confirmed) = &step.confirmed {
            return confirmed.signs.iter().find_map(signs::objection);
        }
        let item = &step.item;
        let food = self.food(item).map(|food| &self.foods[food]);
        let is_food = food.is_some() || step.is_made;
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
                step.to.as_deref().is_some_and(|to| self.fits(step, to)),
                "Food goes in a vessel or on the board, a pan or pot on a burner, a vessel in the oven or sink, and a plate on a mat.",
            ),
            ("cut", "cuts") => (
                food.is_some_and(|food| food.cut.is_some()) && with == Some(Use::Cut),
                "Cutting takes `with = \"knife\"`, and food that has a `cut` model in the scene.",
            ),
            ("season", property) => (
                is_food
                    && with == Some(Use::Shake)
                    && step.with.as_deref() == Some(property)
                    && step.amount.fract() == 0.0,
                "Food is seasoned `with` a shaker, by a whole number of shakes.",
            ),
            ("pour", "oil") => (
                with == Some(Use::Pour) && (is_food || self.usage(item).is_some_and(Use::is_vessel)),
                "Pouring takes `with = \"oil\"`, and goes on food or into a vessel.",
            ),
            ("fill" | "drain", "water") => (
                step.with.as_deref() == Some("sink")
                    && self.usage(item).is_some_and(|it| (step.amount.max(0.01)..).contains(&it.litres())),
                "A pot or a jug is filled and drained `with = \"sink\"`. A pot holds 2 litres, and a jug 1.",
            ),
            ("add", property) => (
                step.is_made && self.adds(step, property, needs),
                "An ingredient is added to something `made`, in the vessel `to`, which is no plate. `with` is food, a packet, a jar or something else made; or, with a step in `after` that fills it, the jug.",
            ),
            ("whisk", "whisked") => {
                (step.is_made && with == Some(Use::Whisk), "Something `made` is whisked `with = \"whisk\"`.")
            }
            ("mix", "mixed") => (
                step.is_made && matches!(with, Some(Use::Stir | Use::Whisk)),
                "Something `made` is mixed `with` the spoon or the whisk.",
            ),
            ("turn", "level") => (
                matches!(item.as_str(), "burner" | "oven") && [0.0, 1.0, 2.0, 3.0].contains(&step.amount),
                "A burner or the oven is turned to 0, 1, 2 or 3.",
            ),
            ("flip", "turned") => (is_food && with == Some(Use::Flip), "Food is flipped `with = \"spatula\"`."),
            ("stir", "turned" | "stirs") => (
                with == Some(Use::Stir)
                    && food.map_or(step.is_made && step.property == "turned", |food| {
                        food.cut.is_some() || step.property == "stirs"
                    }),
                "Food is stirred `with = \"spoon\"`, and only chopped food is turned by that.",
            ),
            ("heat", "boiling") => (
                is_pot && step.amount == 1.0 && has_water(needs) && is_heated(needs, step.things().0, "burner"),
                "Name in `after` the steps that fill the pot, put it on a burner and turn that on.",
            ),
            ("cook", method @ ("first_side" | "second_side" | "boiled" | "baked" | "simmered" | "melted")) => (
                is_food && step.amount == 1.0 && self.cooks(step, method, needs),
                "Name in `after` the steps that put the food in its vessel, put that on a burner or in the oven, and turn it on; and those that fill the pot, or turn the food for its second side. Only something `made` simmers, and only food that `melts` does.",
            ),
            (action, property) => {
                let message = format!("the kitchen cannot sense `{action}` setting `{property}`");
                return Some((message, "Use the actions of the built-in `cooking-basics`.".into()));
            }
        };
        (!possible).then(|| (format!("`{}` cannot be done to the {item} like this", step.action), rule.into()))
    }

    fn modalities(&self) -> &[&str] {
        &sightline_trial_cues::BUILT_IN
    }
}

impl Layout {
    fn usage(&self, kind: &str) -> Option<Use> {
        self.utensils.iter().find(|utensil| &*utensil.name == kind).map(|utensil| utensil.usage)
    }

    fn fits(&self, step: &Step, to: &str) -> bool {
        let fixture = self.fixtures.iter().map(|fixture| fixture.kind).find(|kind| kind.name() == to);
        let into_vessel = self.usage(to).is_some_and(Use::is_vessel);
        match self.usage(&step.item) {
            Some(usage) => fixture.is_some_and(|fixture| fixture.takes(usage)),
            None if step.is_made => into_vessel,
            None => self.food(&step.item).is_some() && (into_vessel || fixture == Some(FixtureKind::Board)),
        }
    }

    /// Whether a step's `with` can go into its vessel as the ingredient `property`.
    fn adds(&self, step: &Step, property: &str, needs: &[&Step]) -> bool {
        let vessel = step.to.as_deref().and_then(|to| self.usage(to)).filter(|it| it.is_vessel() && *it != Use::Plate);
        let (Some(vessel), Some(with)) = (vessel, step.with.as_deref()) else { return false };
        match self.usage(with) {
            Some(Use::Jug) => {
                property == JUG_WATER && vessel.litres() == 0.0 && needs.iter().any(|it| it.action == "fill")
            }
            Some(Use::Packet) => property == with,
            Some(Use::Jar) => {
                property == with && step.amount.fract() == 0.0 && self.utensils.iter().any(|it| it.usage == Use::Stir)
            }
            Some(_) => false,
            None => {
                property == with
                    && with != step.item
                    && step.amount.fract() == 0.0
                    && self.count(with).is_none_or(|it| it == usize::MAX)
            }
        }
    }

    /// Whether a step's food cooks by that method once `needs` are done.
    fn cooks(&self, step: &Step, method: &str, needs: &[&Step]) -> bool {
        let putting = needs.iter().find(|need| need.action == "put" && need.things().0 == step.things().0);
        let Some((usage, vessel)) = putting.and_then(|need| Some((self.usage(need.to.as_deref()?), need.things().1)))
        else {
            return false;
        };
        let (is_hot, melts) =
            (is_heated(needs, vessel, "burner"), self.food(&step.item).is_some_and(|it| self.foods[it].melts));
        let fries = usage == Some(Use::Pan) && is_hot && !melts;
        match method {
            "first_side" => fries,
            "second_side" => fries && needs.iter().any(|need| need.property == "turned"),
            "boiled" => usage == Some(Use::Pot) && has_water(needs) && is_hot,
            "simmered" => is_hot && step.is_made && !has_water(needs),
            "melted" => is_hot && melts,
            _ => is_heated(needs, vessel, "oven"),
        }
    }
}

fn has_water(needs: &[&Step]) -> bool {
    needs.iter().any(|need| need.action == "fill" && need.amount >= crate::simulation::LEAST_TO_BOIL_LITRES)
}

/// Whether `needs` put a vessel on a burner or in the oven, and turn that very one on.
fn is_heated(needs: &[&Step], vessel: Option<usize>, heater: &str) -> bool {
    let is_on = |thing| needs.iter().any(|need| need.action == "turn" && need.things().0 == thing && need.amount > 0.0);
    let mut putting = needs.iter().filter(|need| need.action == "put" && need.things().0 == vessel);
    putting.any(|need| need.to.as_deref() == Some(heater) && is_on(need.things().1))
}
