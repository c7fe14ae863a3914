//! Every model of the scene, generated once and kept on the GPU, so that nothing is made during a trial.

use std::collections::HashMap;

use bevy::{
    asset::RenderAssetUsages,
    camera::visibility::{NoFrustumCulling, RenderLayers},
    gltf::Gltf,
    light::NotShadowCaster,
    mesh::{Indices, MeshTag, PrimitiveTopology},
    prelude::*,
};
use sightline_scene::{Clearance, Model, Scene, Vertex};
use sightline_settings::Quality;
use sightline_tick::Thing;

use crate::{
    Drawing, RealRoom, Scenery, images,
    imports::Import,
    lights,
    materials::{Animated, Halo, HaloLayer, Surface, Variant},
};

#[derive(Resource, Default)]
pub(crate) struct Catalogue {
    pub models: HashMap<String, Kit>,
    pub halos: [Handle<Halo>; 2],
}

/// A model's assets.
pub(crate) struct Kit {
    pieces: Vec<(Handle<Mesh>, Paint)>,
    files: Vec<(Handle<Gltf>, Transform)>,
    /// The lowest and the highest corner.
    pub bounds: (Vec3, Vec3),
}

#[derive(Clone)]
enum Paint {
    Surface { material: Handle<Surface>, shadows: bool },
    Animated(Handle<Animated>),
}

/// The parent of all that stands still.
#[derive(Component)]
pub(crate) struct Props;

impl Kit {
    /// Gives `parent` a child for each mesh. Those from glTF files follow when they have loaded.
    pub fn spawn(&self, parent: Entity, layers: &RenderLayers, commands: &mut Commands) {
        for (mesh, paint) in &self.pieces {
            paint.apply(&mut commands.spawn((ChildOf(parent), Mesh3d(mesh.clone()), layers.clone())));
        }
        for (file, place) in &self.files {
            commands.spawn((ChildOf(parent), Import { file: file.clone(), place: *place }));
        }
    }
}

impl Paint {
    fn apply(&self, piece: &mut EntityCommands) {
        match self {
            Self::Surface { material, shadows } => {
                piece.insert((MeshMaterial3d(material.clone()), MeshTag(0))).insert_if(NotShadowCaster, || !shadows)
            }
            Self::Animated(material) => {
                // Steam leaves the bounds of its mesh.
                piece.insert((MeshMaterial3d(material.clone()), NotShadowCaster, NoFrustumCulling))
            }
        };
    }
}

pub(crate) fn replace_catalogue(
    scenery: Option<Res<Scenery>>,
    old: Query<Entity, With<Props>>,
    server: Res<AssetServer>,
    drawing: Res<Drawing>,
    mut catalogue: ResMut<Catalogue>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
    mut surfaces: ResMut<Assets<Surface>>,
    mut animated: ResMut<Assets<Animated>>,
    mut halos: ResMut<Assets<Halo>>,
    mut commands: Commands,
) {
    old.iter().for_each(|props| commands.entity(props).despawn());
    *catalogue = Catalogue::default();
    let Some(Scenery(scene)) = scenery.as_deref() else { return };

    let props = scene.props();
    let paints = paints(scene, &props, drawing.quality, &mut images, &mut surfaces, &mut animated);
    let mut kit = |model: &Model| Kit {
        pieces: (model.meshes.iter())
            .map(|(name, mesh)| (mesh, paints[name.as_str()].clone()))
            .map(|(mesh, paint)| (meshes.add(convert(&mesh.vertices, &mesh.triangles, &paint)), paint))
            .collect(),
        files: (model.files.iter())
            .map(|(path, place)| (server.load(path.clone()), Transform::from_matrix((*place).into())))
            .collect(),
        bounds: model.bounds(),
    };
    let room = commands.spawn((Props, Transform::default(), Visibility::default())).id();
    kit(&props).spawn(room, &default(), &mut commands);
    let models = scene.model_names().filter_map(|name| Some((name.to_owned(), kit(&scene.model(name)?))));
    let with_ghost = |(name, kit): (String, Kit)| {
        let pieces = kit.pieces.iter().map(|(mesh, _)| (mesh.clone(), paints["ghost"].clone())).collect();
        [([Thing::GHOST, &name].concat(), Kit { pieces, files: kit.files.clone(), ..kit }), (name, kit)]
    };
    catalogue.models = models.flat_map(with_ghost).collect();
    catalogue.halos = [HaloLayer::Outline, HaloLayer::Ghost].map(|layer| halos.add(layer));

    // A pipeline is compiled when it is first used. A triangle of no size in each material uses them all from the
    // start, so that the first flame or highlight of a trial is not late.
    let Some(corner) = scene.model("arrow").and_then(|model| model.meshes.values().next()?.vertices.first().copied())
    else {
        return;
    };
    let mut warmed = Vec::new();
    for (name, look) in scene.materials() {
        let pipeline = (look.effect, look.opacity < 1.0, Variant::of(look, drawing.quality));
        if warmed.contains(&pipeline) {
            continue;
        }
        let speck = (ChildOf(room), Mesh3d(meshes.add(convert(&[corner], &[[0; 3]], &paints[name]))), NoFrustumCulling);
        paints[name].apply(&mut commands.spawn(speck.clone()));
        if warmed.iter().all(|(effect, ..)| effect.is_some()) && look.effect.is_none() {
            for halo in &catalogue.halos {
                commands.spawn((speck.clone(), MeshMaterial3d(halo.clone())));
            }
        }
        warmed.push(pipeline);
    }
}

pub(crate) fn hide_props(real: Option<Res<RealRoom>>, mut props: Single<&mut Visibility, With<Props>>) {
    props.set_if_neq(if real.is_some() { Visibility::Hidden } else { Visibility::Inherited });
}

fn paints<'a>(
    scene: &'a Scene,
    props: &Model,
    quality: Quality,
    images: &mut Assets<Image>,
    surfaces: &mut Assets<Surface>,
    animated: &mut Assets<Animated>,
) -> HashMap<&'a str, Paint> {
    let grid = Clearance::measure(props, &scene.room().inside);
    let clearance = images.add(images::clearance(&grid));
    let ambient = lights::ambient_lux(scene);
    let mut patterns = HashMap::new();
    let mut paint = |look: &sightline_scene::Material| {
        if let Some(effect) = look.effect {
            return Paint::Animated(animated.add(Animated::new(look, effect)));
        }
        let pattern = look.texture.map(|texture| texture.pattern);
        let pattern: &Handle<Image> =
            patterns.entry(pattern).or_insert_with(|| images.add(images::pattern(pattern, quality == Quality::Full)));
        let material = surfaces.add(Surface::new(look, pattern.clone(), (&grid, clearance.clone()), ambient, quality));
        Paint::Surface { material, shadows: look.shadows }
    };
    scene.materials().map(|(name, look)| (name, paint(look))).collect()
}

fn convert(vertices: &[Vertex], triangles: &[[u32; 3]], paint: &Paint) -> Mesh {
    fn each<T>(vertices: &[Vertex], part: impl Fn(&Vertex) -> T) -> Vec<T> {
        vertices.iter().map(part).collect()
    }
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_indices(Indices::U32(triangles.as_flattened().to_vec()))
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, each(vertices, |vertex| vertex.position))
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, each(vertices, |vertex| vertex.normal))
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, each(vertices, |vertex| vertex.tint.extend(1.0)));
    match paint {
        Paint::Surface { .. } => mesh.with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, each(vertices, |vertex| vertex.uv)),
        // An effect has no texture, so its two sets of coordinates carry the anchor.
        Paint::Animated(_) => mesh
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, each(vertices, |vertex| vertex.anchor.xy()))
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_1, each(vertices, |vertex| vertex.anchor.zz())),
    }
}
