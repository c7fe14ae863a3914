//! Completes a scene once all its files are read: its glTF room, its stimuli, its groups and what is graspable.

use std::{collections::BTreeMap, sync::Arc};

use bevy_math::{Affine3A, Vec3};
use sightline_files::{Library, Problem, Problems, Source};
use sightline_tick::{Pose, Thing};

use crate::{
    Beam, Light, Model, Scene, Stimulus, areas::Pattern, floor::Floor, gltf, import::Import, load::MAX_LIGHTS,
    naming::GRASPABLE, part::Design, pictures,
};

/// A panorama's middle is at this height.
const EYES_M: f32 = 1.62;
/// All pictures and textures are kept on the graphics card, at 5.3 bytes a pixel.
const MAX_PIXELS: u64 = 500_000_000;
/// The ids of graspable props on a stage start here.
const FIRST_GRASPABLE: u32 = 1_000_000;

/// A file as a room, with its own start or moved to another.
pub(crate) fn floor(design: &Design, start: Option<Pose>, library: &Library) -> Result<Floor, Problem> {
    let import = design.import.clone().unwrap_or_default();
    let found = library.once(&format!("floor {:p} {start:?}", Arc::as_ptr(&import)), || Floor::find(&import, start));
    let (message, remedy) = match &*found {
        _ if import.lights.len() > MAX_LIGHTS => (
            format!("this room has {} lights, and at most {MAX_LIGHTS} are drawn", import.lights.len()),
            "Remove some in Blender; an emissive material costs nothing.",
        ),
        Some(floor) => return Ok(floor.clone()),
        None => (
            "this room has no floor with space to stand on".into(),
            "Give it a level floor with 0.7 m clear on each side. One unit is a metre, and the export needs +Y Up.",
        ),
    };
    Err(design.source.problem(design.span.clone(), message, remedy))
}

/// A file's lights, in the world.
pub(crate) fn lights(import: &Import, place: Affine3A) -> Vec<Light> {
    let (point, way) = (|at| place.transform_point3(at), |direction| place.transform_vector3(direction));
    let beam = |beam| match beam {
        Beam::Ambient => beam,
        Beam::Sun { direction } => Beam::Sun { direction: way(direction) },
        Beam::Point { at, range } => Beam::Point { at: point(at), range },
        Beam::Spot { at, direction, range, cone_rad } => {
            Beam::Spot { at: point(at), direction: way(direction), range, cone_rad }
        }
    };
    import.lights.iter().map(|light| Light { beam: beam(light.beam), ..*light }).collect()
}

impl Scene {
    /// Makes each object of the glTF room a prop. One that the scene's files declare takes its place.
    pub(crate) fn add_room(&mut self, room: &Design) {
        let declared = Vec::from_iter(self.props.keys().cloned());
        for piece in room.pieces.iter().filter(|piece| !piece.nodes.iter().any(|node| declared.contains(node))) {
            let (name, new) = (piece.nodes.first().map_or("room", String::as_str), || room.emptied());
            self.props.entry(name.into()).or_insert_with(new).pieces.push(piece.clone());
        }
        self.lights.extend(room.import.iter().flat_map(|import| lights(import, room.place)));
    }

    /// Adds the files that tasks have named, and puts rooms and panoramas round the start.
    pub(crate) fn add_stimuli(&mut self, library: &Library, problems: &mut Problems) {
        for stimulus in Stimulus::ALL {
            for (name, file) in library.named_as(stimulus.kind()) {
                let import = match stimulus {
                    Stimulus::Model | Stimulus::Room => gltf::of(&file, library),
                    Stimulus::Picture | Stimulus::Panorama => pictures::of(&file, stimulus, &Vec::new(), library),
                };
                let design = Design::new(Source::new(&name, ""), 0..0).with(import, Some(stimulus));
                self.models.insert(name, design);
            }
        }
        let start = self.room.start;
        for design in self.models.values_mut() {
            match design.stimulus {
                Some(Stimulus::Panorama) => {
                    let eyes = start.position + Vec3::Y * EYES_M;
                    design.place = Affine3A::from_rotation_translation(start.rotation, eyes);
                }
                Some(Stimulus::Room) => {
                    let Some(Floor { place, room }) = problems.take(floor(design, Some(start), library)) else {
                        continue;
                    };
                    (design.place, design.room) = (place, Some(room));
                }
                _ => {}
            }
        }
    }

    /// Takes in the materials of all files.
    pub(crate) fn add_materials(&mut self, source: &Source, problems: &mut Problems) {
        let imports = self.models.values().chain(self.props.values()).filter_map(|design| design.import.as_ref());
        let imports = BTreeMap::from_iter(imports.map(|import| (Arc::as_ptr(import), import)));
        imports.values().for_each(|import| self.materials.extend(import.materials.clone()));
        if imports.values().map(|import| import.pixels).sum::<u64>() > MAX_PIXELS {
            let message =
                format!("a study's pictures and textures have at most {} million pixels", MAX_PIXELS / 1_000_000);
            problems.push(source.problem(0..0, message, "Scale them down, or show fewer in one study."));
        }
    }

    fn prop_names(&self) -> impl Iterator<Item = &str> {
        self.props.keys().chain(self.props.values().flat_map(Design::nodes)).map(String::as_str)
    }

    pub(crate) fn check_graspable(&self, graspable: &[Pattern], problems: &mut Problems) {
        let names = Vec::from_iter(self.prop_names().chain(self.groups.0.iter().map(|(name, _)| name.as_str())));
        graspable.iter().for_each(|pattern| pattern.check(&names, problems));
    }

    /// Reports each name in `[areas]` that stands for nothing. Ask once all trials have added their stimuli.
    pub fn check_areas(&self) -> Result<(), Problems> {
        let rooms = self.models.values().filter(|design| design.stimulus == Some(Stimulus::Room));
        let nodes = rooms.flat_map(|design| &design.pieces).flat_map(|piece| &piece.nodes).chain(&self.loosened);
        let (names, mut problems) =
            (Vec::from_iter(self.prop_names().chain(nodes.map(String::as_str))), Problems::default());
        self.groups.0.iter().flat_map(|(_, members)| members).for_each(|pattern| pattern.check(&names, &mut problems));
        problems.or(())
    }

    /// Turns props into models that stand where they stood. What is named takes its children, or its group, with it.
    pub(crate) fn loosen(&mut self, graspable: &[Pattern]) {
        let (mut models, is_named) =
            (BTreeMap::<String, Model>::new(), |it: &str| graspable.iter().any(|p| p.matches(it)));
        let (groups, designs) = (&self.groups, &self.models);
        self.props.retain(|name, design| {
            let nodes = design.lineage(name);
            let whole = Some(groups.area(&nodes)).filter(|area| *area != name && is_named(area));
            let Some(whole) = whole.or(nodes.iter().map(String::as_str).rfind(|node| is_named(node))) else {
                return true;
            };
            models.entry(whole.into()).or_default().add(design, designs);
            self.loosened.extend(nodes.iter().cloned());
            false
        });
        for ((name, mut model), id) in models.into_iter().zip(FIRST_GRASPABLE..) {
            let (low, high) = model.bounds();
            let (name, home) = (format!("{GRASPABLE}{name}"), low.midpoint(high));
            model.shift(-home);
            self.graspable.push(Thing::new(id, name.as_str().into(), Pose::upright(home, 0.0)));
            self.loose.insert(name, model.into());
        }
    }
}
