//! A scene's materials on the graphics card, and the meshes that each kind of them takes.

use std::collections::HashMap;

use bevy::{
    asset::RenderAssetUsages,
    camera::visibility::NoFrustumCulling,
    ecs::system::SystemParam,
    light::NotShadowCaster,
    mesh::{Indices, MeshTag, PrimitiveTopology},
    prelude::*,
};
use sightline_scene::{Clearance, Model, Scene, Vertex};
use sightline_settings::Quality;

use crate::{
    images,
    imports::{Flat, Textures},
    lights,
    materials::{Animated, Surface},
};

#[derive(Clone)]
pub(crate) enum Paint {
    Surface { material: Handle<Surface>, shadows: bool },
    Animated(Handle<Animated>),
    Flat(Handle<Flat>),
    Imported { material: Handle<StandardMaterial>, shadows: bool, has_normal_map: bool },
}

#[derive(SystemParam)]
pub(crate) struct Painter<'w> {
    images: ResMut<'w, Assets<Image>>,
    surfaces: ResMut<'w, Assets<Surface>>,
    animated: ResMut<'w, Assets<Animated>>,
    flat: ResMut<'w, Assets<Flat>>,
    imported: ResMut<'w, Assets<StandardMaterial>>,
}

impl Painter<'_> {
    /// By the material's name.
    pub fn paints<'a>(&mut self, scene: &'a Scene, props: &Model, quality: Quality) -> HashMap<&'a str, Paint> {
        let Self { images, surfaces, animated, flat, imported } = self;
        let grid = Clearance::measure(props, &scene.room().inside);
        let clearance = images.add(images::clearance(&grid));
        let ambient = lights::ambient_lux(scene);
        let (mut patterns, mut textures) = (HashMap::new(), Textures::default());
        textures.is_anisotropic = quality != Quality::Plain;
        let mut paint = |look: &sightline_scene::Material| match (look.effect, &look.imported) {
            (Some(effect), _) => Paint::Animated(animated.add(Animated::new(look, effect))),
            _ if look.is_flat => Paint::Flat(flat.add(textures.flat(look, images))),
            (_, Some(own)) => Paint::Imported {
                material: imported.add(textures.lit(look, own, images)),
                shadows: look.shadows,
                has_normal_map: own.normals.is_some(),
            },
            _ => {
                let pattern = look.texture.map(|texture| texture.pattern);
                let new = || images.add(images::pattern(pattern, quality == Quality::Full));
                let pattern: &Handle<Image> = patterns.entry(pattern).or_insert_with(new);
                let material = Surface::new(look, pattern.clone(), (&grid, clearance.clone()), ambient, quality);
                Paint::Surface { material: surfaces.add(material), shadows: look.shadows }
            }
        };
        scene.materials().map(|(name, look)| (name, paint(look))).collect()
    }
}

impl Paint {
    pub fn apply(&self, piece: &mut EntityCommands) {
        match self {
            Self::Surface { material, shadows } => {
                piece.insert((MeshMaterial3d(material.clone()), MeshTag(0))).insert_if(NotShadowCaster, || !shadows)
            }
            Self::Animated(material) => {
                // Steam leaves the bounds of its mesh.
                piece.insert((MeshMaterial3d(material.clone()), NotShadowCaster, NoFrustumCulling))
            }
            Self::Flat(material) => piece.insert((MeshMaterial3d(material.clone()), NotShadowCaster)),
            Self::Imported { material, shadows, .. } => {
                piece.insert(MeshMaterial3d(material.clone())).insert_if(NotShadowCaster, || !shadows)
            }
        };
    }

    pub fn mesh(&self, vertices: &[Vertex], triangles: &[[u32; 3]]) -> Mesh {
        fn each<T>(vertices: &[Vertex], part: impl Fn(&Vertex) -> T) -> Vec<T> {
            vertices.iter().map(part).collect()
        }
        let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_indices(Indices::U32(triangles.as_flattened().to_vec()))
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, each(vertices, |vertex| vertex.position))
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, each(vertices, |vertex| vertex.normal))
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, each(vertices, |vertex| vertex.tint.extend(1.0)));
        let coordinates: &[fn(&Vertex) -> Vec2] = match self {
            Self::Surface { .. } | Self::Flat(_) => &[|vertex| vertex.uv],
            // An effect has no texture, so its two sets of coordinates carry the anchor.
            Self::Animated(_) => &[|vertex| vertex.anchor.xy(), |vertex| vertex.anchor.zz()],
            Self::Imported { .. } => &[|vertex| vertex.uv, |vertex| vertex.anchor.xy()],
        };
        for (attribute, part) in [Mesh::ATTRIBUTE_UV_0, Mesh::ATTRIBUTE_UV_1].into_iter().zip(coordinates) {
            mesh.insert_attribute(attribute, each(vertices, part));
        }
        if let Self::Imported { has_normal_map: true, .. } = self {
            // Without them it is drawn smooth.
            drop(mesh.generate_tangents());
        }
        mesh
    }
}
