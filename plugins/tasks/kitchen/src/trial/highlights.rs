//! What the highlight modality marks, and where its arrow points.

use bevy_math::Vec3;
use sightline_guidance::Target;

use super::{HIGHLIGHT, HUD, Meal, SPEECH};
use crate::{
    layout::{FixtureKind, Use},
    simulation::{Item, Kitchen, Part, Place, ticks},
};

/// How long the arrow leaves the cue for a mistake.
const POINTING_OUT: u64 = ticks(3.0);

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
    pub(super) fn highlighted(&self) -> Vec<Part> {
        let Some(cue) = self.guidance.cue().filter(|cue| self.on()[HIGHLIGHT] && cue.step.wait.is_none()) else {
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

    /// The last mistake's part, sentence and age in ticks, while highlights are all that can tell of it.
    pub(super) fn pointed_out(&self) -> Option<(Part, &str, u64)> {
        let on = self.on();
        let (mistake, since) = self.announced.notice.as_ref().filter(|_| on[HIGHLIGHT] && !on[HUD] && !on[SPEECH])?;
        let part = match Part::of(mistake.thing) {
            Part::Fixture(index) if self.kitchen.layout.fixtures[index].knob.is_some() => Part::Knob(index),
            part => part,
        };
        Some((part, &mistake.text, self.kitchen.tick() - since))
    }

    /// A fresh mistake, unless the cue cannot wait. Otherwise the first highlighted part that is not in hand.
    pub(super) fn beacon(&self, highlighted: &[Part]) -> Option<Vec3> {
        let can_wait = || self.guidance.cue().is_none_or(|cue| !cue.urgent);
        let mistaken = self.pointed_out().filter(|(.., age)| can_wait() && *age < POINTING_OUT);
        if let Some(at) = mistaken.and_then(|(part, ..)| self.kitchen.position(part)) {
            return Some(at);
        }
        let is_held = |item: Item| item.place == Place::Held;
        let is_carried = |part: &Part| match *part {
            Part::Item(id) => self
                .kitchen
                .item(id)
                .is_some_and(|it| is_held(it) || it.vessel().and_then(|id| self.kitchen.item(id)).is_some_and(is_held)),
            _ => false,
        };
        self.kitchen.position(highlighted.iter().copied().find(|part| !is_carried(part))?)
    }
}
