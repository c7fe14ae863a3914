//! Opaque triangles in a bounding volume hierarchy, each with the area that it belongs to.

use std::{collections::BTreeMap, fmt, time::Duration};

use bevy_math::Vec3;
use obvhs::{
    BvhBuildParams,
    aabb::Aabb,
    bvh2::{Bvh2, builder::build_bvh2},
    ray::RayHit,
};
use sightline_tick::Ray;

use crate::{Material, Model};

/// So many points stand for an area.
const SPOTS: usize = 32;

#[derive(Clone, Copy)]
struct Face {
    corners: [Vec3; 3],
    area: u32,
    is_double_sided: bool,
}

pub(crate) struct Area {
    pub name: Option<String>,
    pub bounds: (Vec3, Vec3),
    /// Points on it.
    pub spots: Vec<Vec3>,
}

pub(crate) struct Tree {
    bvh: Bvh2,
    /// In the hierarchy's order.
    faces: Vec<Face>,
    areas: Vec<Area>,
    pub bounds: (Vec3, Vec3),
}

impl Tree {
    pub fn new(areas: &[(Option<String>, Model)], materials: &BTreeMap<String, Material>) -> Self {
        let (mut faces, mut named) = (Vec::new(), Vec::new());
        for (area, (name, model)) in (0..).zip(areas) {
            let first = faces.len();
            for (look, mesh) in model.meshes.iter().filter_map(|(name, mesh)| Some((materials.get(name)?, mesh))) {
                let is_double_sided = look.imported.as_ref().is_some_and(|it| it.is_double_sided);
                let corners = mesh.corners().filter(|_| look.is_opaque());
                faces.extend(corners.map(|corners| Face { corners, area, is_double_sided }));
            }
            named.push(Area { name: name.clone(), bounds: model.bounds(), spots: spots(&faces[first..]) });
        }
        let around = |&Face { corners: [a, b, c], .. }: &Face| {
            Aabb::new((a.min(b).min(c) - 1e-5).to_array().into(), (a.max(b).max(c) + 1e-5).to_array().into())
        };
        let boxes = Vec::from_iter(faces.iter().map(around));
        let bvh = build_bvh2(&boxes, BvhBuildParams::fastest_build(), &mut Duration::default());
        let bounds = named.iter().map(|area| area.bounds).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let faces = bvh.primitive_indices.iter().map(|&at| faces[at as usize]).collect();
        Self { bvh, faces, areas: named, bounds: bounds.unwrap_or_default() }
    }

    /// The distance to the first triangle that shows itself to the ray, if that is under `limit`, and its area.
    pub fn cast(&self, ray: &Ray, limit: f32) -> Option<(f32, Option<&str>)> {
        let probe = obvhs::ray::Ray::new(ray.origin.to_array().into(), ray.direction.to_array().into(), 0.0, limit);
        let mut hit = RayHit::none();
        self.bvh.ray_traverse(probe, &mut hit, |_, at| meet(ray, &self.faces[at]).unwrap_or(f32::INFINITY));
        let face = self.faces.get(hit.primitive_id as usize).filter(|_| hit.t < limit)?;
        Some((hit.t, self.areas[face.area as usize].name.as_deref()))
    }

    /// Those that have an opaque face.
    pub fn areas(&self) -> impl Iterator<Item = &Area> {
        self.areas.iter().filter(|area| !area.spots.is_empty())
    }
}

impl fmt::Debug for Tree {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Tree({} triangles)", self.faces.len())
    }
}

/// Their middle, and then points that are spread evenly over their surface, the nearest to it first.
fn spots(faces: &[Face]) -> Vec<Vec3> {
    let size = |&Face { corners: [a, b, c], .. }: &Face| f64::from((b - a).cross(c - a).length());
    let (stride, mut covered, mut spots) = (faces.iter().map(size).sum::<f64>() / SPOTS as f64, 0.0, Vec::new());
    for face @ &Face { corners: [a, b, c], .. } in faces {
        covered += size(face);
        while spots.len() < SPOTS && (spots.len() as f64 + 0.5) * stride < covered {
            let [out, across] = [0.618, 0.755].map(|step: f32| (step * spots.len() as f32 + 0.5).fract());
            spots.push(a.lerp(b.lerp(c, across), out.sqrt()));
        }
    }
    let middle = spots.iter().sum::<Vec3>() / spots.len().max(1) as f32;
    spots.sort_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
    spots.splice(..0, spots.first().map(|_| middle));
    spots
}

/// Möller and Trumbore's test. That of obvhs always meets back faces, and lets a ray slip between two triangles.
fn meet(ray: &Ray, &Face { corners: [a, b, c], is_double_sided, .. }: &Face) -> Option<f32> {
    let (along, across, from_a) = (b - a, c - a, ray.origin - a);
    let (side, up) = (ray.direction.cross(across), from_a.cross(along));
    let area = along.dot(side);
    let (u, v, distance) = (from_a.dot(side) / area, ray.direction.dot(up) / area, across.dot(up) / area);
    let shows = area > 0.0 || is_double_sided;
    (shows && u >= -1e-6 && v >= -1e-6 && u + v <= 1.0 + 1e-6 && distance > 0.0).then_some(distance)
}
