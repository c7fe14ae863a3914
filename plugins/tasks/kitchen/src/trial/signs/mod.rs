//! Watches for the signs of the confirmed step that is cued, and ends the step when all have been seen.
//!
//! The tracker would take a recipe's onion or burner for a mistake in some other dish. So what a confirmed step uses
//! is borrowed: the tracker hears nothing of it until it is given back.

mod errands;
mod seeing;
mod wording;

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use sightline_guidance::{Change, Event, Step, Tracker, Value};
use sightline_trial::Participant;
use sightline_trial_cues::Confirming;
use sightline_trial_guidance::{Guidance, Guided, Observed};

use super::Menu;
use crate::{
    layout::Use,
    signs::{Sign, Vessel},
    simulation::{Item, Kitchen, Part, Place, Sensed, Served},
};

#[derive(Component, Debug, Default, Clone)]
pub struct Watching {
    /// By step's id and sign: how often it has been seen.
    seen: BTreeMap<String, Vec<u32>>,
    /// By task and name: the vessel that the cook has chosen.
    vessels: BTreeMap<(String, String), u32>,
    /// By thing's id: the task that has it.
    borrowed: BTreeMap<u32, String>,
}

/// The step that is cued, and what it is watched with.
#[derive(Clone, Copy)]
struct Watched<'a> {
    kitchen: &'a Kitchen<'a, 'a>,
    tracker: &'a Tracker,
    watching: &'a Watching,
    task: &'a str,
}

/// Stirring takes this many rounds, and any other sign one sight.
const ROUNDS: u32 = 2;

fn times(sign: &Sign) -> u32 {
    if matches!(sign, Sign::Stir(_)) { ROUNDS } else { 1 }
}

fn cued<'a>(guidance: &'a Guidance, menu: &'a Menu) -> Option<(&'a Step, &'a [Sign])> {
    let step = guidance.cued()?.0;
    Some((step, menu.signs.get(&step.id)?))
}

impl Watching {
    pub fn has_borrowed(&self, thing: u32) -> bool {
        self.borrowed.contains_key(&thing)
    }

    /// Of the cued step, if it has signs.
    pub fn signs_left(&self, guidance: &Guidance, menu: &Menu) -> Option<usize> {
        cued(guidance, menu).map(|(step, signs)| self.left(step, signs).count())
    }

    /// The places of a step's signs that have not been seen yet.
    fn left<'a>(&'a self, step: &Step, signs: &'a [Sign]) -> impl Iterator<Item = usize> + use<'a> {
        let seen = self.seen.get(&step.id);
        (0..signs.len()).filter(move |&place| seen.map_or(0, |seen| seen[place]) < times(&signs[place]))
    }
}

pub fn has_signs(menu: Res<Menu>) -> bool {
    !menu.signs.is_empty()
}

pub fn watch(
    mut sensed: MessageReader<Sensed>,
    kitchen: Kitchen,
    guidance: Guidance,
    menu: Res<Menu>,
    participant: Res<Participant>,
    mut watching: Single<&mut Watching>,
    confirming: Single<&Confirming>,
    mut observed: MessageWriter<Observed>,
) {
    let tracker = guidance.tracker();
    let news = Vec::from_iter(sensed.read().filter(|it| !matches!(it, Sensed::Felt(_))));
    let mut borrow = |watching: &mut Watching, thing: u32, task: &str| {
        if watching.borrowed.insert(thing, task.into()).is_none() && tracker.kind_of(thing).is_some() {
            observed.write(Observed::Gone(thing));
        }
    };
    let cued = cued(&guidance, &menu);
    let task = cued.and_then(|(step, _)| step.task()).unwrap_or_default();
    if let Some((step, signs)) = cued {
        for news in news.iter().map(|news| Some(*news)).chain([None]) {
            // Ingredients may come in any order. All else waits for its turn.
            let may_be =
                |&(turn, place): &(usize, usize)| turn == 0 || matches!(signs[place], Sign::Add(..) | Sign::Cut(_));
            let scene = Watched { kitchen: &kitchen, tracker, watching: &watching, task };
            let mut open = watching.left(step, signs).enumerate().filter(may_be);
            let found = open.find_map(|(_, place)| Some((place, scene.sees(&signs[place], news, &participant)?)));
            drop(open);
            let Some((place, things)) = found else { continue };
            watching.seen.entry(step.id.clone()).or_insert_with(|| vec![0; signs.len()])[place] += 1;
            for (name, thing) in things {
                borrow(&mut watching, thing, task);
                watching.vessels.extend(name.map(|name| ((task.to_owned(), name.to_owned()), thing)));
            }
        }
    }
    for news in &news {
        let Sensed::Seen(Observed::Did { thing, kind, .. }) = news else { continue };
        let Some(food) = kitchen.item(*thing).filter(|it| it.food().is_some() && tracker.kind_of(it.id).is_none())
        else {
            continue;
        };
        let is_named = cued.is_some_and(|(_, signs)| signs.iter().any(|sign| names(sign, kind)));
        let vessel_owner = food.vessel().and_then(|vessel| watching.borrowed.get(&vessel)).cloned();
        let is_nobody_else_s = menu.activity.steps().iter().all(|step| step.confirmed.is_some());
        if let Some(task) = vessel_owner.or((is_named || is_nobody_else_s).then(|| task.into())) {
            borrow(&mut watching, *thing, &task);
        }
    }
    if let Some((step, _)) = cued.filter(|(step, signs)| watching.left(step, signs).next().is_none())
        && confirming.may_end(&guidance, kitchen.tick())
    {
        observed.write(Observed::Confirmed(step.id.clone()));
    }
}

fn names(sign: &Sign, kind: &str) -> bool {
    matches!(sign, Sign::Go(it) | Sign::Take(it) | Sign::Put(it, _) | Sign::Cut(it) | Sign::Add(it, _) | Sign::Dress(_, it) if **it == *kind)
}

impl Watching {
    /// The empty vessels that their tasks have no more use for, and the burners and ovens that are off and bear no other.
    fn finished_with(&self, kitchen: &Kitchen, tracker: &Tracker, menu: &Menu) -> Vec<u32> {
        let is_needed = |task: &str, name: &str| {
            let left = tracker.left().filter(|step| step.task() == Some(task));
            left.filter_map(|step| menu.signs.get(&step.id)).flatten().any(|sign| sign.needs(name))
        };
        let is_idle = |id: u32| {
            let is_empty = kitchen.contents(id).next().is_none();
            let is_vessel = kitchen.item(id).is_some_and(|it| it.is_vessel() && it.usage() != Some(Use::Plate));
            is_empty && is_vessel && !self.vessels.iter().any(|((task, name), it)| *it == id && is_needed(task, name))
        };
        let is_spare = |id: &u32| match Part::of(*id) {
            Part::Fixture(index) => {
                kitchen.level(index) == 0
                    && kitchen.occupant(index).is_none_or(|it| !self.has_borrowed(it.id) || is_idle(it.id))
            }
            _ => is_idle(*id),
        };
        self.borrowed.keys().copied().filter(is_spare).collect()
    }
}

/// Gives the tracker what a task has finished with, and all that a finished task had borrowed. That one's food would be
/// in the others' way, and goes unless it is on a plate.
pub fn give_back(
    mut guided: MessageReader<Guided>,
    kitchen: Kitchen,
    guidance: Guidance,
    menu: Res<Menu>,
    mut watching: Single<&mut Watching>,
    mut observed: MessageWriter<Observed>,
    mut commands: Commands,
) {
    for event in guided.read() {
        let things = match &event.0 {
            Event::Changed(Change::TaskDone { task, .. }) => {
                watching.borrowed.iter().filter(|(_, owner)| *owner == task).map(|(thing, _)| *thing).collect()
            }
            Event::Changed(Change::StepDone { .. }) => watching.finished_with(&kitchen, guidance.tracker(), &menu),
            _ => continue,
        };
        watching.vessels.retain(|_, thing| !things.contains(thing));
        watching.borrowed.retain(|thing, _| !things.contains(thing));
        for thing in things.into_iter().filter(|_| !guidance.tracker().is_finished()) {
            let (kind, sets) = match (Part::of(thing), kitchen.item(thing)) {
                (Part::Fixture(index), _) => {
                    let level = ("level".into(), Value::Amount(kitchen.level(index) as f32));
                    (kitchen.layout.fixtures[index].kind.name().into(), level)
                }
                (_, Some(food)) if food.food().is_some() => {
                    match food.vessel().and_then(|id| kitchen.item(id)).and_then(|vessel| vessel.usage()) {
                        Some(Use::Plate) => _ = commands.entity(food.entity).insert(Served),
                        _ => commands.entity(food.entity).despawn(),
                    }
                    continue;
                }
                (_, Some(Item { kind, place: Place::Resting(Some(fixture)), .. })) => {
                    (kind.clone(), ("at".into(), Value::Thing(Part::Fixture(fixture).id())))
                }
                (_, Some(vessel)) => (vessel.kind.clone(), ("at".into(), Value::Amount(0.0))),
                (_, None) => continue,
            };
            observed.write(Observed::Did { action: "put", thing, kind, sets: Some(sets) });
        }
    }
}

impl Watched<'_> {
    /// The vessel that the cook has chosen for a name or, until then, one that is free.
    fn vessel(&self, vessel: &Vessel) -> Option<Item<'_>> {
        let chosen = self.watching.vessels.iter().find(|((task, name), _)| task == self.task && *name == vessel.name);
        chosen.and_then(|(_, id)| self.kitchen.item(*id)).or_else(|| {
            let all = self.kitchen.items_where(|item| item.usage() == Some(vessel.usage) && !item.locked);
            // The tracker sets the first ones aside, so plates, which leave with their dish, are taken from the last.
            let order = |item: &Item| if vessel.usage == Use::Plate { u32::MAX - item.id } else { item.id };
            all.min_by_key(|item| (!self.is_free(item.id), order(item)))
        })
    }

    fn is_free(&self, thing: u32) -> bool {
        !self.watching.vessels.values().any(|chosen| *chosen == thing) && !self.tracker.is_in_use(thing)
    }

    /// Whether an item may be the vessel of a name. While that is empty, the cook may change to another.
    fn may_be(&self, vessel: &Vessel, item: &Item) -> bool {
        self.vessel(vessel).is_some_and(|own| {
            let is_empty = || self.kitchen.contents(own.id).next().is_none() && own.water_litres() + own.oil_ml == 0.0;
            let is_chosen = !self.is_free(own.id);
            own.id == item.id
                || (item.usage() == Some(vessel.usage) && self.is_free(item.id) && (!is_chosen || is_empty()))
        })
    }

    /// The pieces of a food that the step may use, those in a vessel aside.
    fn pieces(&self, name: &str) -> impl Iterator<Item = Item<'_>> {
        let is_own = |id: u32| self.watching.has_borrowed(id) || self.tracker.kind_of(id).is_none();
        self.kitchen
            .items_where(move |it| **it.kind == *name && it.food().is_some() && it.vessel().is_none() && is_own(it.id))
    }
}
