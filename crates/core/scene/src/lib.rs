//! Rooms and props as data: reads `scene/1` files, and turns them into triangles and texels with no engine.
//!
//! [`Scene::load`] only parses and checks, so headless runs pay nothing for the art. A view asks for [`Scene::props`]
//! and each [`Scene::model`] once.

mod areas;
mod check;
mod clearance;
mod file;
mod floor;
mod furnishing;
mod gltf;
mod import;
mod lettering;
mod load;
mod look;
mod model;
mod naming;
mod noise;
mod part;
mod pattern;
mod pictures;
mod shapes;
mod surfaces;
mod tree;

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

pub use clearance::Clearance;
pub use import::Stimulus;
pub use look::{Alpha, Beam, Effect, Imported, Light, Map, Material, Texture, Viewfinder, Wrap};
pub use model::{Mesh, Model, Vertex};
pub use naming::Naming;
pub use pattern::Pattern;
use sightline_files::{Library, Problems, Source};
use sightline_tick::{Room, Thing};
pub use surfaces::{Caster, Object, Surfaces};

/// A room, its lights and props, and the models that a task may put in it. Every name in it resolves.
#[derive(Debug, Clone)]
pub struct Scene {
    room: Room,
    materials: BTreeMap<String, Material>,
    models: BTreeMap<String, part::Design>,
    props: BTreeMap<String, part::Design>,
    lights: Vec<Light>,
    task_files: Vec<Source>,
    groups: areas::Groups,
    /// The models of the graspable props, the names of all that went into them, and where they stand.
    loose: BTreeMap<String, Arc<Model>>,
    loosened: Vec<String>,
    graspable: Vec<Thing>,
    trees: Arc<surfaces::Trees>,
    surfaces: OnceLock<Surfaces>,
}

/// Those of the [graspable props](Scene::graspable) that a stage leaves where they are, by having no thing of their model.
pub fn at_home<'a>(graspable: &'a [Thing], staged: &'a [Thing]) -> impl Iterator<Item = &'a Thing> {
    graspable.iter().filter(|prop| staged.iter().all(|thing| Naming::of(thing).model != &*prop.model))
}

impl Scene {
    /// Reads a scene file and those it includes, reporting every fault. The `[task]` table is left to the task.
    pub fn load(source: &Source, library: &Library) -> Result<Self, Problems> {
        load::load(source, library)
    }

    /// As [`Scene::load`] with its [surfaces](Scene::surfaces) ready, for a trial that casts rays. Trials share it.
    pub fn shared(source: &Source, library: &Library) -> Result<Arc<Self>, Problems> {
        let stimuli = Stimulus::ALL.map(|stimulus| library.named_as(stimulus.kind()).len());
        let load = || Self::load(source, library).inspect(|scene| _ = scene.surfaces()).map(Arc::new);
        (*library.once(&format!("scene {} {stimuli:?}", source.name()), load)).clone()
    }

    /// Its triangles, sorted for rays. The first call generates every model, which takes a moment.
    pub fn surfaces(&self) -> &Surfaces {
        self.surfaces.get_or_init(|| Surfaces::new(self))
    }

    /// The files that have a `[task]` table, each after those that it includes.
    pub fn task_files(&self) -> &[Source] {
        &self.task_files
    }

    /// What is solid, and where a participant starts.
    pub fn room(&self) -> &Room {
        &self.room
    }

    /// What a thing may be drawn as.
    pub fn model_names(&self) -> impl Iterator<Item = &str> {
        self.models.keys().chain(self.loose.keys()).map(String::as_str)
    }

    /// Generates the model of that name.
    pub fn model(&self, name: &str) -> Option<Model> {
        let Some(design) = self.models.get(name) else { return self.loose.get(name).map(|model| (**model).clone()) };
        let mut model = Model::default();
        model.add(design, &self.models);
        Some(model)
    }

    /// What kind of file a model is, if it is a picture, a room or a panorama, or was named by a task.
    pub fn stimulus(&self, model: &str) -> Option<Stimulus> {
        self.models.get(model)?.stimulus
    }

    /// Whether the props are hidden while a thing of this model is on the stage. It belongs at the world's origin.
    pub fn surrounds(&self, model: &str) -> bool {
        model == Thing::BLANK || self.stimulus(model).is_some_and(Stimulus::surrounds)
    }

    /// Where one can walk in a model that is a room.
    pub fn room_of(&self, model: &str) -> Option<&Room> {
        self.models.get(model)?.room.as_ref()
    }

    /// The lights of a model that is a room.
    pub fn lights_of(&self, model: &str) -> Vec<Light> {
        let room = self.models.get(model).filter(|design| design.room.is_some());
        room.and_then(|it| Some(furnishing::lights(it.import.as_ref()?, it.place))).unwrap_or_default()
    }

    /// The props that hands can take, where they stand at first. They are not among [`Scene::props`].
    pub fn graspable(&self) -> &[Thing] {
        &self.graspable
    }

    /// The live picture on the model of that name, if it has one.
    pub fn viewfinder(&self, name: &str) -> Option<Viewfinder> {
        self.models.get(name)?.viewfinder
    }

    /// Generates all that stands still, as one model in the world's space.
    pub fn props(&self) -> Model {
        let mut model = Model::default();
        self.props.values().for_each(|prop| model.add(prop, &self.models));
        model
    }

    /// Generates each area of interest that stands still.
    fn prop_areas(&self) -> impl Iterator<Item = (Option<String>, Model)> {
        let mut areas = BTreeMap::<_, Model>::new();
        for (name, prop) in &self.props {
            areas.entry(Some(self.groups.area(&prop.lineage(name)).into())).or_default().add(prop, &self.models);
        }
        areas.into_iter()
    }

    /// Generates a model. A room, a picture or a panorama comes in its areas.
    fn model_areas(&self, name: &str) -> Vec<(Option<String>, Model)> {
        let has_areas = |it: &&part::Design| it.stimulus.is_some_and(|stimulus| stimulus != Stimulus::Model);
        let Some(design) = self.models.get(name).filter(has_areas) else {
            return self.model(name).map(|model| (None, model)).into_iter().collect();
        };
        let (mut areas, scale) = (BTreeMap::<_, Model>::new(), bevy_math::Vec3::splat(design.scale));
        for piece in &design.pieces {
            let name = match design.stimulus {
                Some(Stimulus::Room) => Some(self.groups.area(&piece.nodes).into()),
                _ => piece.nodes.first().cloned(),
            };
            let area = areas.entry(name).or_default();
            area.add_piece(piece, design.place * bevy_math::Affine3A::from_scale(scale));
        }
        if !design.parts.is_empty() {
            let frame = part::Design { pieces: Vec::new(), ..design.clone() };
            areas.entry(None).or_default().add(&frame, &self.models);
        }
        areas.into_iter().collect()
    }

    /// The materials, by name.
    pub fn materials(&self) -> impl Iterator<Item = (&str, &Material)> {
        self.materials.iter().map(|(name, material)| (name.as_str(), material))
    }

    /// The lights.
    pub fn lights(&self) -> &[Light] {
        &self.lights
    }
}
