//! Rooms and props as data: reads `scene/1` files, and turns them into triangles and texels with no engine.
//!
//! [`Scene::load`] only parses and checks, so headless runs pay nothing for the art. A view asks for [`Scene::props`]
//! and each [`Scene::model`] once.

mod check;
mod clearance;
mod file;
mod gltf;
mod lettering;
mod load;
mod look;
mod model;
mod noise;
mod part;
mod pattern;
mod shapes;

use std::collections::BTreeMap;

pub use clearance::Clearance;
pub use look::{Beam, Effect, Light, Material, Texture, Viewfinder};
pub use model::{Mesh, Model, Vertex};
pub use pattern::Pattern;
use sightline_files::{Library, Problems, Source};
use sightline_tick::Room;

/// A room, its lights and props, and the models that a task may put in it. Every name in it resolves.
#[derive(Debug, Clone)]
pub struct Scene {
    room: Room,
    materials: BTreeMap<String, Material>,
    models: BTreeMap<String, part::Design>,
    props: BTreeMap<String, part::Design>,
    lights: Vec<Light>,
    task_files: Vec<Source>,
}

impl Scene {
    /// Reads a scene file and those it includes, reporting every fault. The `[task]` table is left to the task.
    pub fn load(source: &Source, library: &Library) -> Result<Self, Problems> {
        load::load(source, library)
    }

    /// The files that have a `[task]` table, each after those that it includes.
    pub fn task_files(&self) -> &[Source] {
        &self.task_files
    }

    /// What is solid, and where a participant starts.
    pub fn room(&self) -> &Room {
        &self.room
    }

    /// What a thing may be drawn as, in alphabetical order.
    pub fn model_names(&self) -> impl Iterator<Item = &str> {
        self.models.keys().map(String::as_str)
    }

    /// Generates the model of that name.
    pub fn model(&self, name: &str) -> Option<Model> {
        let mut model = Model::default();
        model.add(self.models.get(name)?, &self.models);
        Some(model)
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

    /// Generates each of the props on its own, with its name.
    pub fn named_props(&self) -> impl Iterator<Item = (&str, Model)> {
        self.props.iter().map(|(name, prop)| {
            let mut model = Model::default();
            model.add(prop, &self.models);
            (name.as_str(), model)
        })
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
