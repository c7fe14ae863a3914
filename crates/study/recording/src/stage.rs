//! The stage on disk: what changed since it was last sampled.

use std::{collections::BTreeMap, sync::Arc};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sightline_tick::{Hum, Stage, TICK_HZ, Thing};

use crate::{grid, panel::StoredPanel};

/// How often the whole stage is stored, so that a viewer can seek without starting from the beginning.
const KEY_EVERY_TICKS: u64 = 10 * TICK_HZ;

/// A change of the stage. Poses are x y z in 0.1 mm and a quaternion x y z w in 1/32768. What is left out is as before.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct StageChange {
    /// The change starts from an empty stage.
    #[serde(skip_serializing_if = "is_default")]
    key: bool,
    /// Things that are new or different.
    #[serde(skip_serializing_if = "is_default")]
    things: Vec<StoredThing>,
    /// The ids of things that are gone.
    #[serde(skip_serializing_if = "is_default")]
    gone: Vec<u32>,
    /// All panels.
    #[serde(skip_serializing_if = "is_default")]
    panels: Option<Vec<StoredPanel>>,
    /// All looping sounds.
    #[serde(skip_serializing_if = "is_default")]
    hums: Option<Vec<StoredHum>>,
    /// The place to look next, or an empty list for none.
    #[serde(skip_serializing_if = "is_default")]
    beacon: Option<Vec<[i32; 3]>>,
    /// The ray that the task measures with, as origin and direction, or an empty list for none.
    #[serde(skip_serializing_if = "is_default")]
    aim: Option<Vec<[i32; 6]>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
struct StoredThing {
    id: u32,
    model: String,
    pose: [i32; 7],
    /// In thousandths; left out at the natural size.
    #[serde(default, skip_serializing_if = "is_default")]
    scale: Option<[i32; 3]>,
    /// In thousandths.
    #[serde(default, skip_serializing_if = "is_default")]
    shade: [i32; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    highlighted: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
struct StoredHum {
    id: u32,
    sound: String,
    position: [i32; 3],
    /// In thousandths.
    gain: i32,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl StageChange {
    /// Whether it holds the whole stage, and so needs no change before it.
    pub fn is_key(&self) -> bool {
        self.key
    }

    /// Brings a stage up to date.
    pub fn apply(&self, stage: &mut Stage) {
        if self.key {
            *stage = Stage::default();
        }
        if !self.gone.is_empty() {
            stage.things.retain(|thing| !self.gone.contains(&thing.id));
        }
        for stored in &self.things {
            match stage.things.iter_mut().find(|old| old.id == stored.id) {
                Some(old) if *old.model == *stored.model => *old = unpack_thing(stored, old.model.clone()),
                Some(old) => *old = unpack_thing(stored, stored.model.as_str().into()),
                None => stage.things.push(unpack_thing(stored, stored.model.as_str().into())),
            }
        }
        if let Some(panels) = &self.panels {
            // Mostly the same panels have only moved, and their widgets need no copying.
            let has_moved = |(at, panel): (usize, &StoredPanel)| {
                panel.widgets.is_none() && stage.panels.iter().position(|old| old.id == panel.id) == Some(at)
            };
            if panels.len() == stage.panels.len() && panels.iter().enumerate().all(has_moved) {
                panels.iter().zip(&mut stage.panels).for_each(|(stored, panel)| stored.place(panel));
            } else {
                let before = |id: &str| stage.panels.iter().find(|panel| panel.id == id);
                stage.panels = panels.iter().map(|panel| panel.unpack(before(&panel.id))).collect();
            }
        }
        if let Some(hums) = &self.hums {
            stage.hums = hums.iter().filter_map(unpack_hum).collect();
        }
        if let Some(beacon) = &self.beacon {
            stage.beacon = beacon.first().map(|&place| grid::unpack_lengths(place).into());
        }
        if let Some(aim) = &self.aim {
            stage.aim = aim.first().map(|&ray| grid::unpack_ray(ray));
        }
    }
}

/// Remembers the stage as last stored.
#[derive(Default)]
pub(crate) struct Differ {
    next_key_tick: u64,
    /// Each thing as last seen and as last stored: most have not moved at all, and need not be packed again.
    things: BTreeMap<u32, (Thing, StoredThing)>,
    panels: Vec<StoredPanel>,
    hums: Vec<StoredHum>,
    beacon: Vec<[i32; 3]>,
    aim: Vec<[i32; 6]>,
}

impl Differ {
    /// What has changed, if anything has.
    pub fn change(&mut self, tick: u64, stage: Stage) -> Option<StageChange> {
        let mut change = StageChange { key: tick >= self.next_key_tick, ..StageChange::default() };
        if change.key {
            *self = Self { next_key_tick: tick + KEY_EVERY_TICKS, ..Self::default() };
        }
        let mut present: Vec<u32> = stage.things.iter().map(|thing| thing.id).collect();
        present.sort_unstable();
        let gone = self.things.extract_if(.., |id, _| present.binary_search(id).is_err());
        change.gone = gone.map(|(id, _)| id).collect();
        for thing in stage.things {
            let before = self.things.get(&thing.id);
            if before.is_some_and(|(seen, _)| *seen == thing) {
                continue;
            }
            let stored = pack_thing(&thing);
            if before.is_none_or(|(_, before)| *before != stored) {
                change.things.push(stored.clone());
            }
            self.things.insert(thing.id, (thing, stored));
        }

        let panels: Vec<_> = stage.panels.iter().map(StoredPanel::pack).collect();
        if panels != self.panels {
            let before = std::mem::replace(&mut self.panels, panels.clone());
            let slim = panels.into_iter().map(|mut panel| {
                if before.iter().any(|old| old.id == panel.id && old.widgets == panel.widgets) {
                    panel.widgets = None;
                }
                panel
            });
            change.panels = Some(slim.collect());
        }
        change.hums = if_changed(&mut self.hums, stage.hums.iter().map(pack_hum).collect());
        let beacon = stage.beacon.iter().map(|place| grid::pack_lengths(place.to_array()));
        change.beacon = if_changed(&mut self.beacon, beacon.collect());
        change.aim = if_changed(&mut self.aim, stage.aim.iter().filter_map(grid::pack_ray).collect());
        (!is_default(&change)).then_some(change)
    }
}

fn if_changed<T: Clone + PartialEq>(before: &mut T, now: T) -> Option<T> {
    (*before != now).then(|| {
        before.clone_from(&now);
        now
    })
}

fn pack_thing(thing: &Thing) -> StoredThing {
    StoredThing {
        id: thing.id,
        model: thing.model.to_string(),
        pose: grid::pack_placed(&thing.pose),
        scale: Some(grid::pack_thousandths(thing.scale.to_array())).filter(|&scale| scale != [1000; 3]),
        shade: grid::pack_thousandths(thing.shade),
        highlighted: thing.highlighted,
    }
}

fn unpack_thing(stored: &StoredThing, model: Arc<str>) -> Thing {
    Thing {
        scale: grid::unpack_thousandths(stored.scale.unwrap_or([1000; 3])).into(),
        shade: grid::unpack_thousandths(stored.shade),
        highlighted: stored.highlighted,
        ..Thing::new(stored.id, model, grid::unpack_pose(stored.pose))
    }
}

fn pack_hum(hum: &Hum) -> StoredHum {
    let [gain] = grid::pack_thousandths([hum.gain]);
    StoredHum {
        id: hum.id,
        sound: grid::name_of(hum.sound),
        position: grid::pack_lengths(hum.position.to_array()),
        gain,
    }
}

fn unpack_hum(stored: &StoredHum) -> Option<Hum> {
    let ([gain], position) = (grid::unpack_thousandths([stored.gain]), grid::unpack_lengths(stored.position).into());
    Some(Hum { id: stored.id, sound: grid::named(&stored.sound)?, position, gain })
}
