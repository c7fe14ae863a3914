//! How far each point of a room is from its props. A shader darkens corners with it, at no cost per frame.

use bevy_math::{IVec3, UVec3, Vec3};
use sightline_tick::Solid;

use crate::Model;

const FINEST_CELL: f32 = 0.04;
const MOST_CELLS: f32 = 1_500_000.0;
const MOST_CELLS_ALONG: f32 = 500.0;
const MOST_SAMPLES: f32 = 4_000_000.0;

/// A grid of distances to the nearest surface.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Clearance {
    /// The middle of the first cell.
    pub origin: Vec3,
    /// The width of a cell in metres.
    pub cell: f32,
    /// Cells along each axis.
    pub counts: UVec3,
    /// With x changing fastest and z slowest; 255 is [`Clearance::REACH`] or more.
    pub distances: Vec<u8>,
}

impl Clearance {
    /// The greatest distance that is told apart, in metres.
    pub const REACH: f32 = 0.64;

    /// Measures the space `inside` against a model's meshes. A larger room gets a coarser grid.
    pub fn measure(model: &Model, inside: &Solid) -> Self {
        let size = inside.max - inside.min;
        let by_volume = bevy_math::ops::cbrt(size.element_product() / MOST_CELLS);
        let cell = FINEST_CELL.max(by_volume).max(size.max_element() / MOST_CELLS_ALONG);
        // A border of cells all round lets every inner one look at its neighbours unchecked.
        let counts = (size / cell).ceil().as_uvec3() + 3;
        let mut grid = Self { origin: inside.min - cell, cell, counts, distances: Vec::new() };
        let mut distances = vec![Self::REACH; counts.element_product() as usize];
        grid.seed(model, &mut distances);
        grid.spread(&mut distances);
        grid.distances = distances.iter().map(|distance| (distance / Self::REACH * 255.0).round() as u8).collect();
        grid
    }

    fn offset(&self, cell: IVec3) -> isize {
        (cell.x + self.counts.x as i32 * (cell.y + self.counts.y as i32 * cell.z)) as isize
    }

    /// Gives the cells next to a surface their distance from points strewn over it.
    fn seed(&self, model: &Model, distances: &mut [f32]) {
        let corners = model.meshes.values().flat_map(|mesh| {
            let in_cells = |index: u32| (mesh.vertices[index as usize].position - self.origin) / self.cell;
            mesh.triangles.iter().map(move |triangle| triangle.map(in_cells))
        });
        let last = (self.counts - 1).as_vec3();
        let near =
            corners.filter(|[a, b, c]| a.min(*b).min(*c).cmplt(last).all() && a.max(*b).max(*c).min_element() > 0.0);
        let area: f32 = near.clone().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        let spacing = (area / MOST_SAMPLES).sqrt().max(1.0);
        let along = |from: Vec3, to: Vec3, length: f32| {
            let steps = (length / spacing).ceil().clamp(1.0, MOST_CELLS_ALONG);
            (0..=steps as usize).map(move |step| from.lerp(to, step as f32 / steps))
        };
        for [a, b, c] in near {
            // Rows run parallel to the shortest side, so that a sliver costs little.
            let turns = [[a, b, c], [b, c, a], [c, a, b]].into_iter();
            let [a, b, c] =
                turns.min_by(|x, y| x[1].distance(x[2]).total_cmp(&y[1].distance(y[2]))).unwrap_or([a, b, c]);
            let length = a.distance(b).max(a.distance(c));
            let rows = along(a, b, length).zip(along(a, c, length));
            for point in rows.flat_map(|(from, to)| along(from, to, from.distance(to))) {
                if point.min_element() >= 0.0 && point.cmplt(last).all() {
                    for corner in 0..8 {
                        let cell = point.as_ivec3() + IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2);
                        let distance = &mut distances[self.offset(cell) as usize];
                        *distance = distance.min(point.distance(cell.as_vec3()) * self.cell);
                    }
                }
            }
        }
    }

    /// A chamfer distance transform: one sweep forwards and one back.
    fn spread(&self, distances: &mut [f32]) {
        let steps = (0..13).map(|index| IVec3::new(index % 3, index / 3 % 3, index / 9) - 1);
        let earlier: Vec<_> = steps.map(|step| (self.offset(step), step.as_vec3().length() * self.cell)).collect();
        let last = self.counts.as_ivec3() - 1;
        let rows = (1..last.z).flat_map(|z| (1..last.y).map(move |y| self.offset(IVec3::new(0, y, z))));
        let cells = rows.flat_map(|row| row + 1..row + last.x as isize);
        let mut relax = |cell: isize, sign: isize| {
            let through = earlier.iter().map(|(offset, length)| distances[(cell + sign * offset) as usize] + length);
            distances[cell as usize] = through.fold(distances[cell as usize], f32::min);
        };
        cells.clone().for_each(|cell| relax(cell, 1));
        cells.rev().for_each(|cell| relax(cell, -1));
    }
}
