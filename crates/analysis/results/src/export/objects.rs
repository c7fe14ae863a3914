//! What each gaze ray of a sitting met, in the scene and on the stage as they were recorded.

use std::collections::BTreeMap;

use bevy_math::Vec3;
use sightline_replay::{Replay, ReplayError};
use sightline_scene::{Caster, Naming, Object as Met};
use sightline_tick::{Ray, WidgetKind};

use super::table::Cell;
use crate::{Remarks, folder::Recording};

/// About 45 minutes of cooking. The rest of a longer sitting is read from the disk again.
const HELD_STAGE_BYTES: usize = 16 << 20;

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
    /// At the last ray but one, and at the last. Going back to an earlier stage would take far longer than noting this.
    staged: [Option<Staged>; 2],
}

/// The ids of the things and the panels on a stage.
#[derive(Default)]
struct Staged {
    things: Vec<u32>,
    panels: Vec<String>,
}

impl Objects {
    /// Turns to a sitting. A recording that cannot be read has been named as such already.
    pub fn open(&mut self, sitting: &Recording, remarks: &mut Remarks) {
        let files = &sitting.header.files;
        // The last one is let go first.
        self.replay = None;
        self.replay = Replay::open_holding(&sitting.path, HELD_STAGE_BYTES).ok();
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
        self.staged.swap(0, 1);
        self.staged[1] = stage.map(|stage| {
            let mut it = self.staged[1].take().unwrap_or_default();
            it.things.splice(.., stage.things.iter().map(|thing| thing.id));
            it.panels.resize(stage.panels.len(), String::new());
            it.panels.iter_mut().zip(&stage.panels).for_each(|(id, panel)| id.clone_from(&panel.id));
            it
        });
        let hit = stage.zip(self.surfaces.as_mut()).and_then(|(stage, (_, caster))| caster.meet(stage, ray));
        (number(&mut self.known, hit.map(|(_, object)| object), Some(ray)), hit.map(|(point, _)| point))
    }

    /// The numbers of the objects with these `names` that could be looked at at a tick.
    pub fn on_show(&mut self, tick: u64, names: &[&str]) -> Vec<usize> {
        let stage = self.replay.as_mut().and_then(|replay| replay.stage(tick).ok());
        let objects = stage.zip(self.surfaces.as_ref()).map(|(stage, (_, it))| it.surfaces().objects(&stage.things));
        let named = objects.into_iter().flatten().filter(|(object, _)| names.contains(&object.name()));
        named.map(|(object, _)| number(&mut self.known, Some(object), None)).collect()
    }

    /// Whether, between the last two rays, the object `now` came onto the stage or the object `before` left it.
    pub fn was_replaced(&self, before: usize, now: usize) -> bool {
        let lacks = |staged: &Option<Staged>, Object { kind, name, id, .. }: &Object| match (staged, *kind) {
            (Some(staged), "thing" | "area") => staged.things.iter().all(|thing| Some(*thing) != *id),
            (Some(staged), "panel" | "button") => !staged.panels.contains(name),
            _ => false,
        };
        lacks(&self.staged[0], &self.known[now]) || lacks(&self.staged[1], &self.known[before])
    }

    pub fn get(&self, number: usize) -> &Object {
        &self.known[number]
    }
}

/// The place among the `known` of what a `ray` has met, where it is added if it is new.
fn number(known: &mut Vec<Object>, met: Option<Met>, ray: Option<&Ray>) -> usize {
    let (kind, name, id, label) = match met {
        None => ("none", "", None, ""),
        Some(Met::Prop(name)) => ("prop", name, None, ""),
        Some(Met::Thing(thing, Some(area))) => ("area", area, Some(thing.id), Naming::of(thing).name),
        Some(Met::Thing(thing, None)) => ("thing", Naming::of(thing).name, Some(thing.id), ""),
        Some(Met::Panel(panel)) => {
            let pointed_at = ray.and_then(|ray| panel.button_at(ray));
            let button = panel.widgets.iter().find_map(|widget| match &widget.kind {
                WidgetKind::Button { id, label, .. } if Some(*id) == pointed_at => Some(label.lines().next()),
                _ => None,
            });
            (if button.is_some() { "button" } else { "panel" }, &*panel.id, pointed_at, button.flatten().unwrap_or(""))
        }
    };
    let is_it = |it: &Object| it.id == id && it.kind == kind && it.name == name && it.label == label;
    known.iter().position(is_it).unwrap_or_else(|| {
        known.push(Object { kind, name: name.into(), id, label: label.into() });
        known.len() - 1
    })
}
