//! Works out from a glTF room's triangles where its floor is, and where on it one can stand.

use std::collections::BTreeMap;

use bevy_math::{Affine3A, IVec2, Vec2, Vec3, Vec3Swizzles};
use sightline_tick::{Pose, Room, Solid};

use crate::import::Import;

const CELL_M: f32 = 0.1;
/// How far one can walk from the start, along each axis.
const RANGE_M: f32 = 25.0;
/// What is lower than this is stepped on, and what is higher than that is walked under.
const STEP_M: f32 = 0.25;
const HEADROOM_M: f32 = 1.8;
/// Furniture's tops are rounded up to this, so that neighbouring cells become one solid.
const TOP_STEP_M: f32 = 0.05;
/// The solid that stands for a hole in the floor is this high.
const HOLE_M: f32 = 0.01;

/// A file as a room.
#[derive(Debug, Clone)]
pub(crate) struct Floor {
    /// From the file's space to the world, whose floor is at height 0.
    pub place: Affine3A,
    pub room: Room,
}

impl Floor {
    /// With a `start`, the room is moved and turned so that its own start is there. `None` if it has no floor with
    /// room to stand.
    pub fn find(import: &Import, start: Option<Pose>) -> Option<Self> {
        let place = Affine3A::from_translation(Vec3::NEG_Y * height(import)?);
        let wish = import.start.unwrap_or_default();
        let grid = Grid::of(import, place, wish.position.xz())?;
        // A marked start is kept if one can stand there at all. Otherwise it is nicer to have some room.
        let margins = if import.start.is_some() { [3, 3] } else { [6, 3] };
        let at = margins.into_iter().find_map(|margin| grid.free_near(wish.position.xz(), margin))?;
        let own = Pose::new(Vec3::new(at.x, 0.0, at.y), wish.rotation);
        let Some(start) = start else { return Some(Self { place, room: grid.room(own) }) };
        let moved = start * own.inverse();
        let place = Affine3A::from_rotation_translation(moved.rotation, moved.position.with_y(0.0)) * place;
        Some(Self { place, room: Grid::of(import, place, start.position.xz())?.room(start) })
    }
}

fn triangles(import: &Import, place: Affine3A) -> impl Iterator<Item = [Vec3; 3]> {
    let meshes = import.pieces.iter().map(|piece| &piece.mesh);
    meshes.flat_map(|mesh| mesh.corners()).map(move |corners| corners.map(|corner| place.transform_point3(corner)))
}

/// Its area, if it is level. Either side may be up, since Blender shows both.
fn level_area([a, b, c]: [Vec3; 3]) -> Option<f32> {
    let normal = (b - a).cross(c - a);
    (normal.y.abs() > 0.9 * normal.length()).then(|| normal.y.abs() / 2.0)
}

/// Of the floor: what is under the marked start; or else at 0; or else the lowest large level.
fn height(import: &Import) -> Option<f32> {
    let level = || triangles(import, Affine3A::IDENTITY).filter_map(|it| Some((it, level_area(it)?)));
    let middle = |[a, b, c]: [Vec3; 3]| (a.y + b.y + c.y) / 3.0;
    if let Some(at) = import.start.map(|start| start.position) {
        let under = level().filter(|(it, _)| middle(*it) < at.y + 0.1 && touches(&it.map(Vec3::xz), at.xz(), 0.01));
        if let Some(height) = under.map(|(it, _)| middle(it)).reduce(f32::max) {
            return Some(height);
        }
    }
    let mut areas = BTreeMap::<i32, f32>::new();
    level().for_each(|(it, area)| *areas.entry((middle(it) * 100.0).round() as i32).or_default() += area);
    let largest = areas.values().copied().reduce(f32::max)?;
    let large = || areas.iter().filter(|(_, area)| **area >= largest / 2.0).map(|(cm, _)| *cm);
    // A slab has an underside.
    let lowest = large().next()?;
    let top = large().rfind(|cm| cm - lowest <= 50)?;
    Some(if !(0..=50).contains(&top) && areas.get(&0).is_some_and(|area| *area >= 4.0) {
        0.0
    } else {
        top as f32 / 100.0
    })
}

/// Whether a convex polygon, or a line, meets the square of that half side about a point.
fn touches(polygon: &[Vec2], at: Vec2, half: f32) -> bool {
    let sides = polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(from, to)| (*to - *from).perp());
    sides.chain([Vec2::X, Vec2::Y]).all(|axis| {
        let (along, reach) = (polygon.iter().map(|corner| (*corner - at).dot(axis)), half * axis.abs().element_sum());
        along.clone().any(|it| it <= reach) && along.clone().any(|it| it >= -reach)
    })
}

/// Keeps the part of a polygon that is above a height, or with a `sign` of -1 below it.
fn clip(polygon: &[Vec3], height: f32, sign: f32, kept: &mut Vec<Vec3>) {
    kept.clear();
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [start, end] = [from, to].map(|corner| (corner.y - height) * sign);
        kept.extend((start >= 0.0).then_some(*from));
        kept.extend(((start >= 0.0) != (end >= 0.0)).then(|| from.lerp(*to, start / (start - end))));
    }
}

struct Grid {
    origin: Vec2,
    counts: IVec2,
    /// For each cell, the height of what is in the way, or 0.
    tops: Vec<f32>,
    ceiling: f32,
}

impl Grid {
    /// Over the floor that is in range of a point.
    fn of(import: &Import, place: Affine3A, near: Vec2) -> Option<Self> {
        let is_floor = |it: &[Vec3; 3]| it.iter().all(|corner| corner.y.abs() < STEP_M) && level_area(*it).is_some();
        let corners = triangles(import, place).filter(is_floor).flatten().map(|corner| (corner.xz(), corner.xz()));
        let (low, high) = corners.reduce(|(low, high), (corner, _)| (low.min(corner), high.max(corner)))?;
        let near = near.clamp(low, high);
        let (origin, end) = (low.max(near - RANGE_M), high.min(near + RANGE_M));
        let counts = ((end - origin) / CELL_M - 0.01).ceil().as_ivec2().max(IVec2::ONE);
        let mut grid = Self { origin, counts, tops: vec![HOLE_M; counts.element_product() as usize], ceiling: 2.5 };
        for floor in triangles(import, place).filter(is_floor) {
            grid.cover(&floor.map(Vec3::xz), |_| 0.0);
        }
        let (mut above, mut within, mut plan) = (Vec::new(), Vec::new(), Vec::new());
        for corners in triangles(import, place) {
            grid.ceiling = corners.iter().fold(grid.ceiling, |ceiling, corner| ceiling.max(corner.y.min(20.0)));
            clip(&corners, STEP_M, 1.0, &mut above);
            clip(&above, HEADROOM_M, -1.0, &mut within);
            let Some(top) = within.iter().map(|corner| corner.y).reduce(f32::max) else { continue };
            plan.clear();
            plan.extend(within.iter().map(|corner| corner.xz()));
            grid.cover(&plan, |before| before.max((top / TOP_STEP_M - 0.01).ceil() * TOP_STEP_M));
        }
        Some(grid)
    }

    fn index(&self, cell: IVec2) -> usize {
        (cell.y * self.counts.x + cell.x) as usize
    }

    fn centre(&self, cell: IVec2) -> Vec2 {
        self.origin + (cell.as_vec2() + 0.5) * CELL_M
    }

    fn cell(&self, at: Vec2) -> IVec2 {
        ((at - self.origin) / CELL_M).floor().as_ivec2()
    }

    fn cover(&mut self, polygon: &[Vec2], change: impl Fn(f32) -> f32) {
        let [low, high] = [Vec2::min, Vec2::max].map(|pick| self.cell(polygon.iter().copied().fold(polygon[0], pick)));
        for cell in cells(low.max(IVec2::ZERO), high.min(self.counts - 1)) {
            let at = self.index(cell);
            if change(self.tops[at]) != self.tops[at] && touches(polygon, self.centre(cell), CELL_M / 2.0) {
                self.tops[at] = change(self.tops[at]);
            }
        }
    }

    /// The point itself, or else the nearest, that has so many free cells on every side.
    fn free_near(&self, at: Vec2, margin: i32) -> Option<Vec2> {
        let is_free = |cell: &IVec2| cells(cell - margin, cell + margin).all(|it| self.tops[self.index(it)] == 0.0);
        let free = cells(IVec2::splat(margin), self.counts - 1 - margin).filter(is_free);
        let nearest = free.min_by(|a, b| self.centre(*a).distance(at).total_cmp(&self.centre(*b).distance(at)))?;
        Some(if self.centre(nearest).distance(at) < 0.75 * CELL_M { at } else { self.centre(nearest) })
    }

    /// Each rectangle of cells with one top becomes a solid.
    fn room(mut self, start: Pose) -> Room {
        let origin = self.origin;
        let corner = |cell: IVec2, height| (origin + cell.as_vec2() * CELL_M).extend(height).xzy();
        let mut solids = Vec::new();
        for first in cells(IVec2::ZERO, self.counts - 1) {
            let (top, mut last) = (self.tops[self.index(first)], first);
            if top == 0.0 {
                continue;
            }
            let is_same = |cell: IVec2| cell.cmplt(self.counts).all() && self.tops[self.index(cell)] == top;
            while is_same(last + IVec2::X) {
                last.x += 1;
            }
            while (first.x..=last.x).all(|x| is_same(IVec2::new(x, last.y + 1))) {
                last.y += 1;
            }
            for at in Vec::from_iter(cells(first, last).map(|cell| self.index(cell))) {
                self.tops[at] = 0.0;
            }
            let top = if top > HEADROOM_M - TOP_STEP_M { self.ceiling } else { top };
            solids.push(Solid { min: corner(first, 0.0), max: corner(last + 1, top) });
        }
        Room { inside: Solid { min: corner(IVec2::ZERO, 0.0), max: corner(self.counts, self.ceiling) }, solids, start }
    }
}

fn cells(first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
}
