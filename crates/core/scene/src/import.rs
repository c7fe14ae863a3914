//! What a researcher's file adds to a scene, whether it is a glTF file or a picture.

use std::{collections::BTreeMap, sync::Arc};

use sightline_files::{Library, Problem, Source, Spanned};
use sightline_tick::Pose;

use crate::{Light, Material, Mesh, gltf, pictures};

/// The names of files' materials start with this.
pub(crate) const IMPORTED: &str = "file:";

/// A message and a remedy.
pub(crate) type Fault = (String, String);

/// The contents of a file.
#[derive(Debug, Default)]
pub(crate) struct Import {
    pub pieces: Vec<Arc<Piece>>,
    /// Under names that no other file or scene has.
    pub materials: BTreeMap<String, Material>,
    pub lights: Vec<Light>,
    /// That of the empty node called `Start`.
    pub start: Option<Pose>,
    /// Of all its pictures.
    pub pixels: u64,
}

/// Triangles of one node and one material.
#[derive(Debug)]
pub(crate) struct Piece {
    /// Its node's name, and then those of that node's ancestors.
    pub nodes: Vec<String>,
    pub material: String,
    pub mesh: Mesh,
}

/// The ways in which a file can be a model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stimulus {
    /// A glTF file that is one thing.
    Model,
    /// A JPEG or PNG file, a metre wide about its origin, facing `+z`.
    Picture,
    /// A glTF file that takes the place of the scene's room while it is on the stage.
    Room,
    /// An equirectangular photo, likewise.
    Panorama,
}

impl Stimulus {
    pub(crate) const ALL: [Self; 4] = [Self::Model, Self::Picture, Self::Room, Self::Panorama];

    /// Opens a file that a task's settings or script name. Scenes that are loaded with this library from now on have it
    /// as a model, under the name as it is written.
    pub fn add(self, name: &Spanned<String>, from: &Source, library: &Library) -> Result<(), Problem> {
        match self {
            Self::Model | Self::Room => gltf::follow(self.kind(), name, from, library).map(drop),
            Self::Picture | Self::Panorama => pictures::follow(self.kind(), self, name, from, library).map(drop),
        }
    }

    /// Whether what a recording's file was named as is a part of its scene.
    pub fn is_kind(kind: &str) -> bool {
        ["scene", "glTF", pictures::KIND].contains(&kind) || Self::ALL.iter().any(|it| it.kind() == kind)
    }

    /// What the library calls one that [`Stimulus::add`] has opened.
    pub(crate) fn kind(self) -> &'static str {
        match self {
            Self::Model => "model",
            Self::Picture => "picture",
            Self::Room => "room",
            Self::Panorama => "panorama",
        }
    }

    /// Whether the scene's own props are hidden while it is on the stage.
    pub fn surrounds(self) -> bool {
        matches!(self, Self::Room | Self::Panorama)
    }
}

impl Import {
    /// Fails if a texture cannot be decoded.
    pub fn with_sound_pictures(mut self) -> Result<Self, Fault> {
        let maps = self.materials.values().filter_map(|material| material.imported.as_deref()).flat_map(|it| it.maps());
        let files = BTreeMap::from_iter(maps.map(|map| (map.file.0.as_ptr(), &map.file.0)));
        for file in files.into_values() {
            let remedy = "In Blender's glTF export, set Data > Material > Images to Automatic or JPEG.";
            let unreadable = |error| (format!("has a texture that cannot be read: {error}"), remedy.to_owned());
            let picture = image::load_from_memory(file).map_err(unreadable)?;
            self.pixels += u64::from(picture.width()) * u64::from(picture.height());
        }
        Ok(self)
    }
}
