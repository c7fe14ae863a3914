//! What in the kitchen a cue is about, for the modalities to present.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use sightline_guidance::{Confirmed, Target};
use sightline_tick::Pose;
use sightline_trial_cues::{Confirming, Indicated, Walls};
use sightline_trial_guidance::Guidance;

use super::{Meal, Menu, signs::Watching};
use crate::{
    layout::{FixtureKind, Use},
    simulation::{Door, Furnishing, Item, Kitchen, Part, Place},
    stock,
};

/// A ghost hangs this far over what its thing is used on, or goes into.
const GHOST_ABOVE: f32 = 0.03;

pub fn count_signs(
    guidance: Guidance,
    menu: Res<Menu>,
    watching: Single<&Watching>,
    mut confirming: Single<&mut Confirming>,
) {
    confirming.signs_left = watching.signs_left(&guidance, &menu);
}

pub fn shut_doors(doors: Query<&Door>, layout: Res<Furnishing>, mut walls: ResMut<Walls>) {
    walls.doors.clear();
    walls.doors.extend(doors.iter().filter(|door| door.open == 0.0).map(|door| layout.doors[door.index].closes));
}

pub fn indicate(meal: Meal, mut indicated: ResMut<Indicated>) {
    let parts = meal.cued_parts();
    indicated.things.clear();
    indicated.things.extend(parts.iter().map(|part| part.id()));
    (indicated.next, indicated.ghost, indicated.line) =
        (meal.next_place(&parts), meal.ghost(&parts), meal.errand_line());
    indicated.mistaken = meal.cues.mistake().and_then(|mistake| {
        meal.kitchen.position(match Part::of(mistake.thing) {
            Part::Fixture(index) if meal.kitchen.layout.fixtures[index].knob.is_some() => Part::Knob(index),
            part => part,
        })
    });
}

impl Kitchen<'_, '_> {
    /// The part that the guidance means. Food just taken from its supply is not known to the tracker yet.
    pub fn part_for(&self, target: &Target) -> Option<Part> {
        match target {
            Target::Thing(id) => Some(Part::of(*id)),
            Target::Supply(kind) => {
                let in_hand = self.items_where(|item| **item.kind == **kind && item.place == Place::Held).next();
                in_hand.map(|item| Part::Item(item.id)).or_else(|| self.layout.food(kind).map(Part::Supply))
            }
        }
    }
}

impl Meal<'_, '_> {
    /// The parts of the present step, in the order in which they are wanted.
    fn cued_parts(&self) -> Vec<Part> {
        let Some(cue) = self.guidance.cue().filter(|cue| cue.step.wait.is_none()) else {
            return Vec::new();
        };
        if let Some(confirmed) = &cue.step.confirmed {
            return self.errand().map_or_else(|| self.named_parts(confirmed), |(chore, ..)| chore.parts());
        }
        let part = |target: &Option<Target>| Some(self.kitchen.holder(self.kitchen.part_for(target.as_ref()?)?));
        let (item, to, with) = (part(&cue.targets.item), part(&cue.targets.to), part(&cue.targets.with));
        let knob = |part| if let Some(Part::Fixture(index)) = part { Some(Part::Knob(index)) } else { None };
        let parts = match cue.step.action.as_str() {
            "turn" => [knob(item), item, None],
            "fill" => [item, with, knob(with)],
            "drain" => [item, with, None],
            "discard" => [item, self.kitchen.layout.fixture(FixtureKind::Bin).map(Part::Fixture), None],
            "fetch" => [item, self.kitchen.layout.fixture(FixtureKind::Board).map(Part::Fixture), None],
            "put" => [item, to, None],
            "add" => {
                let is_jar = matches!(with, Some(Part::Item(id)) if self.kitchen.item(id).and_then(|it| it.usage()) == Some(Use::Jar));
                let spoon = self.kitchen.utensil(Use::Stir).filter(|_| is_jar).map(|spoon| Part::Item(spoon.id));
                [spoon, with, item.or(to)]
            }
            _ => [with, item, None],
        };
        parts.into_iter().flatten().collect()
    }

    /// The parts that a confirmed step names: its ingredients, and then one of each tool.
    fn named_parts(&self, step: &Confirmed) -> Vec<Part> {
        let (layout, items) = (&self.kitchen.layout, self.kitchen.items());
        let utensils = || items.as_slice().iter().filter_map(|item| Some((Part::Item(item.id), &item.utensil()?.spec)));
        let ingredients = step.items.iter().filter_map(|item| {
            let name = layout.ingredient(item)?;
            layout.food(&name).map(Part::Supply).or_else(|| Some(utensils().find(|(_, spec)| spec.gives() == name)?.0))
        });
        let tools = step.tools.iter().filter_map(|tool| {
            let utensil = utensils().find(|(_, spec)| spec.label.is_none() && stock::is_tool(tool, &spec.name));
            let fixture = || layout.fixtures.iter().position(|fixture| stock::is_tool(tool, fixture.kind.name()));
            utensil.map(|(part, _)| part).or_else(|| fixture().map(Part::Fixture))
        });
        ingredients.chain(tools).collect()
    }

    /// The first of the parts, at the last.
    fn ghost(&self, parts: &[Part]) -> Option<(Arc<str>, Pose)> {
        let (kitchen, &[what, .., place]) = (&self.kitchen, parts) else { return None };
        let place = if matches!(place, Part::Knob(_)) { parts[1] } else { place };
        let item = |part: Part| if let Part::Item(id) = part { kitchen.item(id) } else { None };
        // A step's list of ingredients says nothing of where they go.
        let (step, _) = self.guidance.cued()?;
        if self.menu.activity.is_taking_out(step) || step.confirmed.is_some() && self.errand().is_none() {
            return None;
        }
        let model = match (what, item(what)) {
            (Part::Supply(index), _) => kitchen.layout.foods[index].model(),
            (_, Some(item)) => match (item.utensil(), kitchen.spec_of(&item)) {
                (Some(utensil), _) => utensil.spec.model(),
                (_, food) => {
                    food?.cut.as_ref().filter(|_| item.food().is_some_and(|it| it.cuts > 0)).unwrap_or(food?.model())
                }
            },
            _ => return None,
        };
        let (above, yaw_deg) = match place {
            Part::Fixture(index) => (0.0, kitchen.layout.fixtures[index].rest_deg),
            _ => (item(place)?.height + GHOST_ABOVE, 0.0),
        };
        Some((model.clone(), Pose::upright(kitchen.position(place)? + Vec3::Y * above, yaw_deg.to_radians())))
    }

    /// Where the first of the parts is that is not in hand.
    fn next_place(&self, parts: &[Part]) -> Option<Vec3> {
        let is_held = |item: Item| item.place == Place::Held;
        let is_carried = |part: &Part| match *part {
            Part::Item(id) => self
                .kitchen
                .item(id)
                .is_some_and(|it| is_held(it) || it.vessel().and_then(|id| self.kitchen.item(id)).is_some_and(is_held)),
            _ => false,
        };
        self.kitchen.position(parts.iter().copied().find(|part| !is_carried(part))?)
    }
}
