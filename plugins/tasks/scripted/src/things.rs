//! The things that a script has shown, and the scene's graspable ones.

use std::{collections::BTreeMap, sync::Arc};

use bevy_ecs::prelude::*;
use bevy_math::{EulerRot, Quat, Vec3};
use sightline_language::Language;
use sightline_scene::{Naming, Object, Scene};
use sightline_tick::{Pose, Ray, TICK_S, Thing};
use sightline_trial::Staged;
use sightline_trial_grasp::GRAVITY;

use crate::commands::{Change, Show, Target};

/// A model that is thinner than this share of its width is turned to face the eyes.
const FLAT: f32 = 0.01;

/// They are one resource, in the order of their ids, because every ray is cast at them all as a stage.
#[derive(Resource)]
pub struct Things {
    pub language: Language,
    pub scene: Arc<Scene>,
    pub items: BTreeMap<u32, Item>,
}

#[derive(Debug, Clone)]
pub struct Item {
    pub thing: Thing,
    pub is_shown: bool,
    pub is_graspable: bool,
    /// As it was first shown.
    facing: Quat,
    /// The lowest and the highest corner, at its size and in its own space.
    bounds: (Vec3, Vec3),
    /// While it falls: the height at which it will rest, and its speed.
    pub fall: Option<(f32, f32)>,
    /// The script has moved it since a hand last took it, and so out of that hand.
    pub was_moved: bool,
}

/// What a ray has met.
#[derive(Debug, Clone, PartialEq)]
pub struct Met {
    pub point: Vec3,
    pub name: String,
    /// With its own name, where `name` is that of one of its areas.
    pub thing: Option<(u32, String)>,
}

impl Met {
    pub fn is(&self, target: &Target) -> bool {
        match target {
            Target::Id(id) => self.thing.as_ref().is_some_and(|(own, _)| own == id),
            Target::Name(name) => self.name == *name || self.thing.as_ref().is_some_and(|(_, own)| own == name),
            Target::Point(_) => false,
        }
    }
}

impl Item {
    pub fn name(&self) -> &str {
        Naming::of(&self.thing).name
    }

    pub fn is(&self, target: &Target) -> bool {
        match target {
            Target::Id(id) => self.thing.id == *id,
            Target::Name(name) => self.name() == name,
            Target::Point(_) => false,
        }
    }

    pub fn middle(&self) -> Vec3 {
        self.thing.pose.point(self.bounds.0.midpoint(self.bounds.1))
    }

    /// From a point to its box.
    pub fn distance(&self, to: Vec3) -> f32 {
        let own = self.thing.pose.inverse().point(to);
        own.distance(own.max(self.bounds.0).min(self.bounds.1))
    }

    /// How far its origin is over what it stands on.
    pub fn height(&self) -> f32 {
        -self.bounds.0.y
    }
}

impl Things {
    pub fn new(scene: Arc<Scene>, language: Language) -> Self {
        let prop = |thing: &Thing| {
            let (bounds, facing) = (scene.surfaces().bounds(&thing.model).unwrap_or_default(), Quat::IDENTITY);
            (
                thing.id,
                Item {
                    thing: thing.clone(),
                    is_shown: true,
                    is_graspable: true,
                    facing,
                    bounds,
                    fall: None,
                    was_moved: false,
                },
            )
        };
        Self { language, items: scene.graspable().iter().map(prop).collect(), scene }
    }

    pub fn add(&mut self, Show { id, model, name, colour, at, size, is_graspable }: Show, eyes: Vec3) {
        let (low, high) = self.scene.surfaces().bounds(&model).unwrap_or_default();
        let own = (high - low).max(Vec3::splat(1e-6));
        let scale = match size[..] {
            [longest] => Vec3::splat(longest / own.max_element()),
            [x, y, z] => Vec3::new(x, y, z) / own,
            _ => Vec3::ONE,
        };
        let (pose, scale) = match () {
            () if self.scene.surrounds(&model) => (Pose::default(), Vec3::ONE),
            () if own.z < FLAT * own.max_element() => (Pose::facing(at, at - eyes), scale),
            () => (Pose::new(at, self.scene.room().start.rotation), scale),
        };
        let model = format!("{model}|{}|{name}", colour.unwrap_or_default());
        let (thing, bounds) = (Thing { scale, ..Thing::new(id, model.into(), pose) }, (low * scale, high * scale));
        self.items.insert(
            id,
            Item { thing, is_shown: true, is_graspable, facing: pose.rotation, bounds, fall: None, was_moved: false },
        );
    }

    pub fn change(&mut self, Change { id, at, turn_deg, colour, highlighted, is_shown }: &Change) {
        let Some(item) = self.items.get_mut(id) else { return };
        if let Some(at) = at {
            (item.thing.pose.position, item.fall, item.was_moved) = (*at, None, true);
        }
        if let Some(turn) = turn_deg.map(|turn| turn.map(f32::to_radians)) {
            item.thing.pose.rotation = item.facing * Quat::from_euler(EulerRot::YXZ, turn.x, turn.y, turn.z);
        }
        if let Some(colour) = colour {
            let Naming { model, name, .. } = Naming::of(&item.thing);
            item.thing.model = format!("{model}|{colour}|{name}").into();
        }
        item.thing.highlighted = highlighted.unwrap_or(item.thing.highlighted);
        item.is_shown = is_shown.unwrap_or(item.is_shown);
    }

    /// Those that the script has shown, and not the scene's own.
    pub fn shown_by_script(&self) -> Vec<u32> {
        let is_own = |id: &u32| self.scene.graspable().iter().all(|prop| prop.id != *id);
        self.items.iter().filter(|(_, item)| item.is_shown).map(|(id, _)| *id).filter(is_own).collect()
    }

    pub fn graspable(&self) -> impl Iterator<Item = &Item> {
        self.items.values().filter(|item| item.is_shown && item.is_graspable)
    }

    /// A hidden prop of the scene would be back where it stood if it were left out, so it shrinks to nothing.
    pub fn staged(&self, without: Option<u32>) -> Vec<Thing> {
        let stage = |item: &Item| match item.is_shown && Some(item.thing.id) != without {
            true => Some(item.thing.clone()),
            false if self.scene.graspable().iter().all(|prop| prop.id != item.thing.id) => None,
            false => Some(Thing { scale: Vec3::ZERO, highlighted: false, ..item.thing.clone() }),
        };
        self.items.values().filter_map(stage).collect()
    }

    /// By the same triangles as the tables and the heat maps.
    pub fn meet(&self, ray: &Ray, without: Option<u32>) -> Option<Met> {
        let things = self.staged(without);
        let (point, object) = self.scene.surfaces().meet_among(&things, &[], ray)?;
        let thing = match object {
            Object::Thing(thing, _) => Some(thing),
            _ => self.scene.graspable().iter().find(|prop| Naming::of(prop).name == object.name()),
        };
        Some(Met { point, name: object.name().into(), thing: thing.map(|it| (it.id, Naming::of(it).name.into())) })
    }
}

pub fn fall(mut things: ResMut<Things>) {
    for item in things.items.values_mut() {
        let Some((rest, speed)) = item.fall else { continue };
        let height = &mut item.thing.pose.position.y;
        *height = (*height - speed * TICK_S).max(rest);
        item.fall = (*height > rest).then_some((rest, speed + GRAVITY * TICK_S));
    }
}

pub fn show(things: Res<Things>, mut staged: ResMut<Staged>) {
    staged.things.extend(things.staged(None));
}
