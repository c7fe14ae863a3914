//! The `[task]` tables of a scene's files as one. A later entry replaces an earlier one of the same name.

use std::{collections::BTreeMap, ops::Range};

use bevy_math::Vec3;
use serde::Deserialize;
use sightline_files::{Problems, Source, Spanned};
use sightline_tick::Pose;

use super::{Blend, Door, Fixture, Food, StandIn, Utensil};

#[derive(Deserialize)]
struct File {
    task: Option<Spanned<Written>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    switches: Option<Stand>,
    #[serde(default)]
    utensils: BTreeMap<String, Spanned<Utensil>>,
    #[serde(default)]
    places: BTreeMap<String, Spanned<Vec<Stand>>>,
    #[serde(default)]
    foods: BTreeMap<String, Spanned<Food>>,
    fixtures: Option<Vec<Spanned<Fixture>>>,
    doors: Option<Vec<Spanned<Door>>>,
    blends: Option<Vec<Spanned<Blend>>>,
    stand_ins: Option<Vec<Spanned<StandIn>>>,
    produce: Option<Spanned<Food>>,
}

impl Written {
    /// Whether it describes a kitchen by itself. What it leaves out was then left out on purpose.
    fn is_whole(&self) -> bool {
        let names_things = !(self.utensils.is_empty() || self.places.is_empty() || self.foods.is_empty());
        names_things && self.switches.is_some() && self.fixtures.is_some()
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stand {
    pub at: Vec3,
    #[serde(default)]
    pub yaw_deg: f32,
}

impl Stand {
    pub fn pose(self) -> Pose {
        Pose::upright(self.at, self.yaw_deg.to_radians())
    }
}

/// Where something is written.
#[derive(Clone)]
pub struct Origin(pub Source, pub Range<usize>);

/// An entry, and where it is written.
pub type Placed<T> = (T, Origin);

#[derive(Default)]
pub struct Table {
    /// Of the last table that was read.
    pub origin: Option<Origin>,
    pub switches: Option<Stand>,
    pub utensils: BTreeMap<String, Placed<Utensil>>,
    pub places: BTreeMap<String, Placed<Vec<Stand>>>,
    pub foods: BTreeMap<String, Placed<Food>>,
    pub fixtures: Vec<Placed<Fixture>>,
    pub doors: Vec<Placed<Door>>,
    pub blends: Vec<Placed<Blend>>,
    pub stand_ins: Vec<Placed<StandIn>>,
    pub produce: Option<Placed<Food>>,
}

impl Table {
    pub fn read(sources: &[Source]) -> Result<Self, Problems> {
        let (mut table, mut problems) = (Self::default(), Problems::default());
        for source in sources {
            if let Some(File { task: Some(written) }) = problems.take(source.parse::<File>("scene", 1)) {
                if written.get_ref().is_whole() {
                    table = Self::default();
                }
                table.origin = Some(Origin(source.clone(), written.span()));
                table.add(written.into_inner(), source);
            }
        }
        problems.or(table)
    }

    fn add(&mut self, written: Written, source: &Source) {
        fn placed<T>(entry: Spanned<T>, source: &Source) -> Placed<T> {
            let origin = Origin(source.clone(), entry.span());
            (entry.into_inner(), origin)
        }
        fn merge<T>(known: &mut BTreeMap<String, Placed<T>>, new: BTreeMap<String, Spanned<T>>, source: &Source) {
            known.extend(new.into_iter().map(|(name, entry)| (name, placed(entry, source))));
        }
        fn replace<T>(known: &mut Vec<Placed<T>>, new: Option<Vec<Spanned<T>>>, source: &Source) {
            if let Some(new) = new {
                *known = new.into_iter().map(|entry| placed(entry, source)).collect();
            }
        }
        // A name means one thing, so a food takes the place of a packet of that name, and the other way round.
        self.utensils.retain(|name, _| !written.foods.contains_key(name));
        self.places.retain(|name, _| !written.foods.contains_key(name));
        self.foods.retain(|name, _| !written.utensils.contains_key(name));
        self.switches = written.switches.or(self.switches);
        merge(&mut self.utensils, written.utensils, source);
        merge(&mut self.places, written.places, source);
        merge(&mut self.foods, written.foods, source);
        replace(&mut self.fixtures, written.fixtures, source);
        replace(&mut self.doors, written.doors, source);
        replace(&mut self.blends, written.blends, source);
        replace(&mut self.stand_ins, written.stand_ins, source);
        self.produce = written.produce.map(|entry| placed(entry, source)).or(self.produce.take());
    }
}
