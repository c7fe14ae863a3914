//! Where a gaze ray lands: on a panel, a thing or the room, by their own triangles.

use std::{collections::BTreeMap, time::Duration};

use bevy_math::Vec3;
use obvhs::{
    BvhBuildParams,
    aabb::Aabb,
    bvh2::{Bvh2, builder::build_bvh2},
    ray::RayHit,
};
use sightline_scene::{Model, Scene};
use sightline_tick::{Panel, Ray, Room, Stage, Thing};

/// Where a ray ends.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// In the world.
    pub point: Vec3,
    /// On a panel, and so not on the scene behind it.
    pub is_panel: bool,
}

/// What a ray ends on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Object<'a> {
    /// One of the scene's, by name; or `room`, where its solids stand in for glTF props.
    Prop(&'a str),
    /// On the stage.
    Thing(&'a Thing),
    /// On the stage.
    Panel(&'a Panel),
}

/// A scene's opaque triangles, sorted for rays.
pub struct Surfaces {
    props: Vec<(String, Tree)>,
    models: BTreeMap<String, Tree>,
    /// Stands in for glTF props, whose triangles only the engine reads.
    solids: Option<Room>,
}

impl Surfaces {
    /// Generates every model, which takes a moment.
    pub fn new(scene: &Scene) -> Self {
        let opaque = scene.materials().filter(|(_, look)| look.effect.is_none() && look.opacity >= 1.0);
        let opaque: Vec<&str> = opaque.map(|(name, _)| name).collect();
        let tree = |model: &Model| {
            let meshes = model.meshes.iter().filter(|(material, _)| opaque.contains(&material.as_str()));
            let triangles = meshes.flat_map(|(_, mesh)| {
                mesh.triangles.iter().map(|corners| corners.map(|corner| mesh.vertices[corner as usize].position))
            });
            Tree::new(triangles.collect())
        };
        let mut has_files = false;
        let props = scene.named_props().inspect(|(_, prop)| has_files |= !prop.files.is_empty());
        let props = props.map(|(name, prop)| (name.to_owned(), tree(&prop))).collect();
        let models = scene.model_names().filter_map(|name| Some((name.to_owned(), tree(&scene.model(name)?))));
        let solids = has_files.then(|| scene.room().clone());
        Self { props, models: models.collect(), solids }
    }

    /// The first thing that a ray meets, as the participant saw it: a heads-up display hides even what is nearer.
    pub fn cast(&self, stage: &Stage, ray: &Ray) -> Option<Hit> {
        let (point, object) = self.meet(stage, ray)?;
        Some(Hit { point, is_panel: matches!(object, Object::Panel(_)) })
    }

    /// As [`Surfaces::cast`], with what it is.
    pub fn meet<'a>(&'a self, stage: &'a Stage, ray: &Ray) -> Option<(Vec3, Object<'a>)> {
        let mut nearest = (self.solids.as_ref().map_or(f32::INFINITY, |room| room.cast(ray)), Object::Prop("room"));
        let mut try_on = |tree: &Tree, ray: &Ray, object| {
            let distance = tree.cast(ray, nearest.0);
            nearest = if distance < nearest.0 { (distance, object) } else { nearest };
        };
        self.props.iter().for_each(|(name, tree)| try_on(tree, ray, Object::Prop(name)));
        for thing in &stage.things {
            let Some(tree) = self.models.get(&*thing.model) else { continue };
            // The direction is scaled with the rest, so distances along it stay those of the world.
            let (local, scale) = (thing.pose.inverse(), thing.scale.max(Vec3::splat(1e-4)));
            let ray =
                Ray { origin: local.point(ray.origin) / scale, direction: local.rotation * ray.direction / scale };
            try_on(tree, &ray, Object::Thing(thing));
        }
        let panels = stage.panels.iter().filter_map(|panel| Some((panel.hit(ray)?.1, panel)));
        let panels = panels.filter(|&(distance, panel)| panel.overlay || distance <= nearest.0);
        let panel = panels.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(distance, panel)| (distance, Object::Panel(panel)));
        let (distance, object) = panel.unwrap_or(nearest);
        distance.is_finite().then(|| (ray.at(distance), object))
    }
}

/// Triangles, in the order of their bounding volume hierarchy.
struct Tree {
    bvh: Bvh2,
    triangles: Vec<[Vec3; 3]>,
}

impl Tree {
    fn new(triangles: Vec<[Vec3; 3]>) -> Self {
        let around = |&[a, b, c]: &[Vec3; 3]| {
            Aabb::new((a.min(b).min(c) - 1e-5).to_array().into(), (a.max(b).max(c) + 1e-5).to_array().into())
        };
        let boxes = Vec::from_iter(triangles.iter().map(around));
        let bvh = build_bvh2(&boxes, BvhBuildParams::fastest_build(), &mut Duration::default());
        Self { triangles: bvh.primitive_indices.iter().map(|&at| triangles[at as usize]).collect(), bvh }
    }

    /// The distance to the first triangle that faces the ray, or `limit` if none is nearer.
    fn cast(&self, ray: &Ray, limit: f32) -> f32 {
        let probe = obvhs::ray::Ray::new(ray.origin.to_array().into(), ray.direction.to_array().into(), 0.0, limit);
        let mut hit = RayHit::none();
        self.bvh.ray_traverse(probe, &mut hit, |_, at| meet(ray, &self.triangles[at]).unwrap_or(f32::INFINITY));
        hit.t.min(limit)
    }
}

/// Möller and Trumbore's test. That of obvhs also meets back faces, and lets a ray slip between two triangles.
fn meet(ray: &Ray, &[a, b, c]: &[Vec3; 3]) -> Option<f32> {
    let (along, across, from_a) = (b - a, c - a, ray.origin - a);
    let (side, up) = (ray.direction.cross(across), from_a.cross(along));
    let area = along.dot(side);
    let (u, v, distance) = (from_a.dot(side) / area, ray.direction.dot(up) / area, across.dot(up) / area);
    (area > 0.0 && u >= -1e-6 && v >= -1e-6 && u + v <= 1.0 + 1e-6 && distance > 0.0).then_some(distance)
}
