//! A plain grey picture of a room, drawn with no engine, on which a heat map can be laid.

use std::collections::BTreeMap;

use bevy_math::{UVec2, Vec2, Vec3};
use image::{DynamicImage, GrayImage, imageops::FilterType};
use sightline_scene::{Material, Model, Naming, Scene, at_home};
use sightline_tick::{Pose, Stage};

/// A camera sees nothing that is nearer.
const NEAREST_M: f32 = 0.05;
/// Neighbouring pixels are on either side of an edge if the surface between them bends or breaks by this much.
const EDGE_M: f32 = 0.012;
/// A stimulus is drawn with so many pixels each way. Any other texture is only its mean.
const PICTURE_PIXELS: u32 = 512;
const LIGHT: Vec3 = Vec3::new(-0.3, 0.85, 0.43);

/// A way of looking at a room.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct View {
    /// Looks along -z. Nothing behind it is drawn.
    pub camera: Pose,
    /// In pixels.
    pub size: UVec2,
    /// Pixels to the metre; in perspective, at a distance of one metre.
    pub scale: f32,
    /// Whether far things are smaller. If not, it is a plan.
    pub has_perspective: bool,
}

impl View {
    /// Where a point of the world is in the picture, from its top left. A plan also places what is above its camera.
    pub fn place(&self, point: Vec3) -> Option<Vec2> {
        let seen = self.camera.inverse().point(point);
        (!self.has_perspective || seen.z <= -NEAREST_M).then(|| self.project(seen).truncate())
    }

    /// Each pixel's lightness from 0 to 1, row by row. Heads-up displays, glass and flames are left out, and panels
    /// are blank.
    pub fn sketch(&self, scene: &Scene, stage: &Stage) -> Vec<f32> {
        let pixels = vec![(f32::NEG_INFINITY, 1.0); self.size.element_product() as usize];
        let mut canvas = Canvas { view: self, to_camera: self.camera.inverse(), pixels };
        let looks = BTreeMap::from_iter(scene.materials().filter(|(_, look)| look.is_opaque()));
        let shows_props = !stage.things.iter().any(|thing| scene.surrounds(Naming::of(thing).model));
        if shows_props {
            canvas.model(&scene.props(), &looks, |point| point);
        }
        let mut models = BTreeMap::new();
        for thing in stage.things.iter().chain(at_home(scene.graspable(), &stage.things).filter(|_| shows_props)) {
            if let Some(model) = models.entry(&thing.model).or_insert_with(|| scene.model(Naming::of(thing).model)) {
                canvas.model(model, &looks, |point| thing.pose.point(point * thing.scale));
            }
        }
        for panel in stage.panels.iter().filter(|panel| !panel.overlay) {
            let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
            canvas.face(&corners.map(|at| panel.pose.point((Vec2::from(at) * panel.size).extend(0.0))), 0.9);
        }
        canvas.outlined()
    }

    /// The same for a model that is a picture or a panorama, stretched over the whole view.
    pub fn unrolled(&self, scene: &Scene, model: &str) -> Vec<f32> {
        let model = scene.model(model).unwrap_or_default();
        let own = scene.materials().filter(|(name, _)| model.meshes.contains_key(*name));
        let picture = own.filter_map(|(_, look)| picture_of(look)).next().unwrap_or(DynamicImage::new_luma8(1, 1));
        let picture = picture.resize_exact(self.size.x, self.size.y, FilterType::Triangle).into_luma8();
        picture.iter().map(|&lightness| f32::from(lightness) / 255.0).collect()
    }

    /// From the camera's space to pixels, with a nearness that is linear across the picture.
    fn project(&self, seen: Vec3) -> Vec3 {
        let (shrink, nearness) = if self.has_perspective { (-1.0 / seen.z, -1.0 / seen.z) } else { (1.0, seen.z) };
        (self.size.as_vec2() / 2.0 + Vec2::new(seen.x, -seen.y) * self.scale * shrink).extend(nearness)
    }
}

fn picture_of(look: &Material) -> Option<DynamicImage> {
    image::load_from_memory(&look.imported.as_ref()?.colour.as_ref()?.file.0).ok()
}

struct Canvas<'a> {
    view: &'a View,
    to_camera: Pose,
    /// Nearness and lightness.
    pixels: Vec<(f32, f32)>,
}

impl Canvas<'_> {
    fn model(&mut self, model: &Model, looks: &BTreeMap<&str, &Material>, placed: impl Fn(Vec3) -> Vec3) {
        for (look, mesh) in model.meshes.iter().filter_map(|(name, mesh)| Some((looks.get(name.as_str())?, mesh))) {
            let side = if look.is_flat { PICTURE_PIXELS } else { 1 };
            let picture = picture_of(look).map(|whole| whole.thumbnail_exact(side, side).into_luma8());
            for corners in mesh.triangles.iter().map(|corners| corners.map(|at| &mesh.vertices[at as usize])) {
                let lightness = (look.colour * corners[0].tint).dot(Vec3::new(0.21, 0.72, 0.07)).sqrt();
                let [a, b, c] = corners.map(|corner| (placed(corner.position), corner.uv));
                self.textured([a, b, c], lightness, picture.as_ref());
                if look.imported.as_ref().is_some_and(|it| it.is_double_sided) {
                    self.textured([a, c, b], lightness, picture.as_ref());
                }
            }
        }
    }

    /// Quarters a triangle until each part is within a pixel of its picture.
    fn textured(&mut self, corners @ [a, b, c]: [(Vec3, Vec2); 3], lightness: f32, picture: Option<&GrayImage>) {
        let Some(picture) = picture else { return self.face(&corners.map(|corner| corner.0), lightness) };
        let (side, last) = (picture.width() as f32, picture.width() - 1);
        if last == 0 || (a.1.max(b.1).max(c.1) - a.1.min(b.1).min(c.1)).max_element() * side <= 1.0 {
            let at = ((a.1 + b.1 + c.1) / 3.0 * side).as_uvec2().min(UVec2::splat(last));
            return self.textured(corners, lightness * f32::from(picture[(at.x, at.y)][0]) / 255.0, None);
        }
        let [ab, bc, ca] = [(a, b), (b, c), (c, a)].map(|(from, to)| (from.0.midpoint(to.0), from.1.midpoint(to.1)));
        for part in [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]] {
            self.textured(part, lightness, Some(picture));
        }
    }

    /// A flat convex face of the world, anticlockwise from its front.
    fn face(&mut self, corners: &[Vec3], lightness: f32) {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or_zero();
        let lightness = lightness.min(1.0) * (0.8 + 0.2 * normal.dot(LIGHT));
        let depth = |seen: Vec3| -seen.z - if self.view.has_perspective { NEAREST_M } else { 0.0 };
        let mut kept = Vec::with_capacity(5);
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let [from, to] = [from, to].map(|corner| self.to_camera.point(*corner));
            kept.extend((depth(from) >= 0.0).then(|| self.view.project(from)));
            if (depth(from) >= 0.0) != (depth(to) >= 0.0) {
                kept.push(self.view.project(from.lerp(to, depth(from) / (depth(from) - depth(to)))));
            }
        }
        (2..kept.len()).for_each(|at| self.triangle([kept[0], kept[at - 1], kept[at]], lightness));
    }

    fn triangle(&mut self, corners: [Vec3; 3], lightness: f32) {
        let [a, b, c] = corners.map(Vec3::truncate);
        // Rows run downwards, so a face's front is clockwise here.
        let area = (b - a).perp_dot(c - a);
        if area >= 0.0 {
            return;
        }
        let (from, to) = (a.min(b).min(c).round().as_uvec2(), a.max(b).max(c).round().as_uvec2().min(self.view.size));
        for y in from.y..to.y {
            for x in from.x..to.x {
                let at = UVec2::new(x, y).as_vec2() + 0.5;
                let shares = Vec3::new((c - b).perp_dot(at - b), (a - c).perp_dot(at - c), (b - a).perp_dot(at - a));
                let nearness = (shares / area).dot(corners.map(|corner| corner.z).into());
                let pixel = &mut self.pixels[(y * self.view.size.x + x) as usize];
                if shares.max_element() <= 0.0 && nearness > pixel.0 {
                    *pixel = (nearness, lightness);
                }
            }
        }
    }

    /// Darkens the pixels on the near side of each edge.
    fn outlined(&self) -> Vec<f32> {
        let nearness = |at: Option<usize>| Some(self.pixels.get(at?)?.0);
        let lightness = |(at, &(own, lightness)): (usize, &(f32, f32))| {
            let least = if self.view.has_perspective { EDGE_M * own * own } else { EDGE_M };
            let is_edge = [1, self.view.size.x as usize].into_iter().any(|step| {
                let beside = nearness(at.checked_sub(step)).zip(nearness(Some(at + step)));
                beside.is_some_and(|(before, after)| 2.0 * own - before - after > least)
            });
            if is_edge { lightness * 0.35 } else { lightness }
        };
        self.pixels.iter().enumerate().map(lightness).collect()
    }
}
