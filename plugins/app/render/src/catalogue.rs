//! Every model of the scene, generated once and kept on the GPU, so that nothing is made during a trial.

use std::collections::HashMap;

use bevy::{
    camera::visibility::{NoFrustumCulling, RenderLayers},
    mesh::VertexAttributeValues,
    prelude::*,
};
use sightline_scene::{Model, Naming};
use sightline_tick::Thing;

use crate::{
    Drawing, RealRoom, Scenery, Shown,
    materials::{Halo, HaloLayer, Variant},
    paints::{Paint, Painter},
};

#[derive(Resource, Default)]
pub(crate) struct Catalogue {
    pub models: HashMap<String, Kit>,
    pub halos: [Handle<Halo>; 2],
}

/// A model's assets.
#[derive(Clone)]
pub(crate) struct Kit {
    pieces: Vec<(Handle<Mesh>, Paint)>,
    /// The lowest and the highest corner.
    pub bounds: (Vec3, Vec3),
}

/// The parent of all that stands still.
#[derive(Component)]
pub(crate) struct Props;

/// The parent of the specks that keep pipelines ready.
#[derive(Component)]
pub(crate) struct Specks;

/// The model on the stage that takes the place of the scene's room, if there is one.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct Surround(pub Option<String>);

impl Kit {
    /// Gives `parent` a child for each mesh.
    pub fn spawn(&self, parent: Entity, layers: &RenderLayers, commands: &mut Commands) {
        for (mesh, paint) in &self.pieces {
            paint.apply(&mut commands.spawn((ChildOf(parent), Mesh3d(mesh.clone()), layers.clone())));
        }
    }

    /// A copy whose colours are multiplied by one in sRGB. It needs no new pipeline.
    pub fn tinted(&self, [red, green, blue]: [u8; 3], meshes: &mut Assets<Mesh>) -> Self {
        let tint = Color::srgb_u8(red, green, blue).to_linear().to_vec4();
        let copy = |(mesh, paint): &(Handle<Mesh>, Paint)| {
            let mut mesh = meshes.get(mesh)?.clone();
            if let Some(VertexAttributeValues::Float32x4(colours)) = mesh.attribute_mut(Mesh::ATTRIBUTE_COLOR) {
                colours.iter_mut().for_each(|colour| *colour = (Vec4::from(*colour) * tint).into());
            }
            Some((meshes.add(mesh), paint.clone()))
        };
        Self { pieces: self.pieces.iter().filter_map(copy).collect(), ..*self }
    }
}

pub(crate) fn replace_catalogue(
    scenery: Option<Res<Scenery>>,
    old: Query<Entity, Or<(With<Props>, With<Specks>)>>,
    drawing: Res<Drawing>,
    mut catalogue: ResMut<Catalogue>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut painter: Painter,
    mut halos: ResMut<Assets<Halo>>,
    mut commands: Commands,
) {
    old.iter().for_each(|props| commands.entity(props).despawn());
    *catalogue = Catalogue::default();
    let Some(Scenery(scene)) = scenery.as_deref() else { return };

    let props = scene.props();
    let paints = painter.paints(scene, &props, drawing.quality);
    let mut kit = |model: &Model| Kit {
        pieces: (model.meshes.iter())
            .map(|(name, mesh)| (mesh, paints[name.as_str()].clone()))
            .map(|(mesh, paint)| (meshes.add(paint.mesh(&mesh.vertices, &mesh.triangles)), paint))
            .collect(),
        bounds: model.bounds(),
    };
    let room = commands.spawn((Props, Transform::default(), Visibility::default())).id();
    kit(&props).spawn(room, &default(), &mut commands);
    let models = scene.model_names().filter_map(|name| Some((name.to_owned(), kit(&scene.model(name)?))));
    let with_ghost = |(name, kit): (String, Kit)| {
        let pieces = kit.pieces.iter().map(|(mesh, _)| (mesh.clone(), paints["ghost"].clone())).collect();
        [([Thing::GHOST, &name].concat(), Kit { pieces, ..kit }), (name, kit)]
    };
    catalogue.models = models.flat_map(with_ghost).collect();
    catalogue.halos = [HaloLayer::Outline, HaloLayer::Ghost].map(|layer| halos.add(layer));

    // A pipeline is compiled when it is first used. A triangle of no size in each material uses them all from the
    // start, so that the first flame, highlight or stimulus of a trial is not late.
    let Some(corner) = scene.model("arrow").and_then(|model| model.meshes.values().next()?.vertices.first().copied())
    else {
        return;
    };
    let (specks, mut warmed) = (commands.spawn((Specks, Transform::default(), Visibility::default())).id(), Vec::new());
    for (name, look) in scene.materials() {
        let imported = look.imported.as_ref().filter(|_| !look.is_flat);
        let imported = imported.map(|it| (std::mem::discriminant(&it.alpha), it.is_double_sided, it.normals.is_some()));
        let pipeline = (look.effect, look.opacity < 1.0, Variant::of(look, drawing.quality), look.is_flat, imported);
        if warmed.contains(&pipeline) {
            continue;
        }
        let mesh = meshes.add(paints[name].mesh(&[corner; 3], &[[0, 1, 2]]));
        let speck = (ChildOf(specks), Mesh3d(mesh), NoFrustumCulling);
        paints[name].apply(&mut commands.spawn(speck.clone()));
        if warmed.iter().all(|(effect, ..)| effect.is_some()) && look.effect.is_none() {
            for halo in &catalogue.halos {
                commands.spawn((speck.clone(), MeshMaterial3d(halo.clone())));
            }
        }
        warmed.push(pipeline);
    }
}

pub(crate) fn find_surround(shown: Res<Shown>, scenery: Option<Res<Scenery>>, mut surround: ResMut<Surround>) {
    let mut models = shown.stage.things.iter().map(|thing| Naming::of(thing).model);
    let found = scenery.and_then(|scenery| models.find(|model| scenery.0.surrounds(model)));
    if surround.0.as_deref() != found {
        surround.0 = found.map(String::from);
    }
}

pub(crate) fn hide_props(
    real: Option<Res<RealRoom>>,
    surround: Res<Surround>,
    mut props: Single<&mut Visibility, With<Props>>,
) {
    props.set_if_neq(if real.is_some() || surround.0.is_some() { Visibility::Hidden } else { Visibility::Inherited });
}
