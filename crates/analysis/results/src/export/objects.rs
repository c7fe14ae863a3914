//! What each gaze ray of a sitting met, in the scene and on the stage as they were recorded.

use std::collections::BTreeMap;

use bevy_math::Vec3;
use sightline_replay::{Replay, ReplayError};
use sightline_scene::{Caster, Naming, Object as Met};
use sightline_tick::{Ray, WidgetKind};

use super::table::Cell;
use crate::{Remarks, folder::Recording};

/// Something that can be looked at.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Object {
    kind: &'static str,
    pub name: String,
    id: Option<u32>,
    /// The first line of a button's words. The further lines tell its state.
    label: String,
}

impl Object {
    pub fn cells(&self) -> [Cell<'_>; 4] {
        [
            Cell::text(self.kind),
            Cell::text(&self.name),
            self.id.map_or(Cell::Empty, Cell::whole),
            Cell::text(&self.label),
        ]
    }
}

/// Casts the rays of one sitting after another.
#[derive(Default)]
pub(super) struct Objects {
    replay: Option<Replay>,
    /// With the digests of the files that they were made from: making them takes a moment, and most sittings share them.
    surfaces: Option<(BTreeMap<String, String>, Caster)>,
    known: Vec<Object>,
}

impl Objects {
    /// Turns to a sitting. A recording that cannot be read has been named as such already.
    pub fn open(&mut self, sitting: &Recording, remarks: &mut Remarks) {
        let files = &sitting.header.files;
        self.replay = Replay::open(&sitting.path).ok();
        self.surfaces.take_if(|(made_from, _)| made_from != files || files.is_empty());
        if let (Some(replay), None) = (&mut self.replay, &self.surfaces) {
            match replay.scene() {
                Ok(scene) => self.surfaces = Some((files.clone(), Caster::new(scene.surfaces().clone()))),
                Err(ReplayError::NoScene) => {}
                Err(error) => {
                    remarks.notes.push(format!("{}: {error}\n    So its gaze has no objects.", sitting.path.display()))
                }
            }
        }
    }

    /// Forgets the objects met so far, whose ids hold only for one trial.
    pub fn forget(&mut self) {
        self.known.clear();
    }

    /// What a ray met at a tick, as a number for [`Objects::get`], and where.
    pub fn cast(&mut self, tick: u64, ray: &Ray) -> (usize, Option<Vec3>) {
        let stage = self.replay.as_mut().and_then(|replay| replay.stage(tick).ok());
        let hit = stage.zip(self.surfaces.as_mut()).and_then(|(stage, (_, caster))| caster.meet(stage, ray));
        let (kind, name, id, label) = match hit.map(|(_, object)| object) {
            None => ("none", "", None, ""),
            Some(Met::Prop(name)) => ("prop", name, None, ""),
            Some(Met::Thing(thing, Some(area))) => ("area", area, Some(thing.id), Naming::of(thing).name),
            Some(Met::Thing(thing, None)) => ("thing", Naming::of(thing).name, Some(thing.id), ""),
            Some(Met::Panel(panel)) => {
                let pointed_at = panel.button_at(ray);
                let button = panel.widgets.iter().find_map(|widget| match &widget.kind {
                    WidgetKind::Button { id, label, .. } if Some(*id) == pointed_at => Some(label.lines().next()),
                    _ => None,
                });
                (
                    if button.is_some() { "button" } else { "panel" },
                    &*panel.id,
                    pointed_at,
                    button.flatten().unwrap_or(""),
                )
            }
        };
        let is_it = |it: &Object| it.id == id && it.kind == kind && it.name == name && it.label == label;
        let number = self.known.iter().position(is_it).unwrap_or_else(|| {
            self.known.push(Object { kind, name: name.into(), id, label: label.into() });
            self.known.len() - 1
        });
        (number, hit.map(|(point, _)| point))
    }

    /// Whether, between two ticks, the object `now` came onto the stage or the object `before` left it.
    pub fn was_replaced(&mut self, (then, before): (u64, usize), (tick, now): (u64, usize)) -> bool {
        let mut lacks = |tick, Object { kind, name, id, .. }: &Object| {
            let Some(stage) = self.replay.as_mut().and_then(|replay| replay.stage(tick).ok()) else { return false };
            match *kind {
                "thing" | "area" => stage.things.iter().all(|thing| Some(thing.id) != *id),
                "panel" | "button" => stage.panels.iter().all(|panel| panel.id != *name),
                _ => false,
            }
        };
        lacks(then, &self.known[now]) || lacks(tick, &self.known[before])
    }

    pub fn get(&self, number: usize) -> &Object {
        &self.known[number]
    }
}
