//! The simple shapes that parts are, as bare triangles wound anticlockwise from outside.
//!
//! Corners that meet are computed the same way, so they are equal to the bit and can be welded exactly.

use std::{
    f32::consts::{FRAC_PI_2, PI, TAU},
    ops::{Add, Mul},
};

use bevy_math::{Quat, Vec2, Vec3, Vec3Swizzles};

use crate::lettering;

pub(crate) type Triangle = [Vec3; 3];

#[derive(Debug, Clone)]
pub(crate) enum Shape {
    Box { centre: Vec3, size: Vec3, round: f32 },
    Ball { radii: Vec3, sides: usize },
    Lathe { profile: Vec<Vec2>, smooth: usize, sides: usize },
    Slab { outline: Vec<Vec2>, smooth: usize, height: f32, round: f32 },
    Tube { path: Vec<Vec3>, radii: Vec<f32>, smooth: usize, sides: usize },
    Text { text: String, height: f32, room: usize },
}

impl Shape {
    /// Without making them.
    pub fn most_triangles(&self) -> u64 {
        let (rings, around) = match self {
            Self::Box { round, .. } => (2 * steps(*round) + 2, 4 * steps(*round) + 4),
            Self::Ball { sides, .. } => (sides.div_ceil(2), *sides),
            Self::Lathe { profile, smooth, sides } => (profile.len() * smooth, *sides),
            Self::Slab { outline, smooth, round, .. } => (2 * steps(*round) + 2, outline.len() * smooth),
            Self::Tube { path, smooth, sides, .. } => (path.len() * smooth + 4, *sides),
            Self::Text { text, .. } => return text.len().max(1) as u64 * lettering::MOST_TRIANGLES_EACH,
        };
        2 * rings as u64 * around as u64
    }

    pub fn triangles(&self) -> Vec<Triangle> {
        match self {
            Self::Box { centre, size, round } => moved(cuboid(*size, *round), |point| point + *centre),
            Self::Ball { radii, sides } => {
                let rows = sides.div_ceil(2);
                let meridian = (1..rows).map(|row| Vec2::from_angle(PI * row as f32 / rows as f32 - FRAC_PI_2));
                let profile: Vec<_> = [Vec2::NEG_Y].into_iter().chain(meridian).chain([Vec2::Y]).collect();
                moved(lathe(&profile, *sides), |point| point * *radii)
            }
            Self::Lathe { profile, smooth, sides } => lathe(&curve(profile, *smooth, false), *sides),
            Self::Slab { outline, smooth, height, round } => slab(curve(outline, *smooth, true), *height, *round),
            Self::Tube { path, radii, smooth, sides } => tube(&curve(path, *smooth, false), radii, *sides),
            Self::Text { text, height, room } => lettering::letter(text, *height, *room),
        }
    }
}

pub(crate) fn moved(triangles: Vec<Triangle>, change: impl Fn(Vec3) -> Vec3) -> Vec<Triangle> {
    triangles.into_iter().map(|triangle| triangle.map(&change)).collect()
}

/// How many facets a quarter circle of this radius deserves.
fn steps(radius: f32) -> usize {
    [0.0, 0.004, 0.014, 0.05].into_iter().filter(|&limit| radius > limit).count()
}

/// From `+x` to `+y`, with exact ends.
fn quarter(steps: usize) -> impl DoubleEndedIterator<Item = Vec2> + Clone {
    (0..=steps)
        .map(move |step| if step == steps { Vec2::Y } else { Vec2::from_angle(FRAC_PI_2 * step as f32 / steps as f32) })
}

/// The edge of a slab from bottom to top, as pairs of inset and height.
fn edge(height: f32, round: f32) -> Vec<Vec2> {
    let round = round.min(height / 2.0);
    let arc = quarter(steps(round)).map(|turn| (Vec2::ONE - turn) * round);
    arc.clone().rev().chain(arc.map(|point| Vec2::new(point.x, height - point.y))).collect()
}

pub(crate) fn cylinder_profile(radius: f32, height: f32, round: f32) -> Vec<Vec2> {
    let side = edge(height, round.min(radius)).into_iter().map(|point| Vec2::new(radius - point.x, point.y));
    [Vec2::ZERO].into_iter().chain(side).chain([Vec2::Y * height]).collect()
}

/// A Catmull-Rom curve through the points, with `smooth` segments between each two.
fn curve<P: Copy + Add<Output = P> + Mul<f32, Output = P>>(points: &[P], smooth: usize, closed: bool) -> Vec<P> {
    let count = points.len() as isize;
    let at = |index: isize| points[if closed { index.rem_euclid(count) } else { index.clamp(0, count - 1) } as usize];
    let between = |index: isize, t: f32| {
        let (t2, t3) = (t * t, t * t * t);
        at(index - 1) * (t2 - 0.5 * (t3 + t))
            + at(index) * (1.5 * t3 - 2.5 * t2 + 1.0)
            + at(index + 1) * (2.0 * t2 - 1.5 * t3 + 0.5 * t)
            + at(index + 2) * (0.5 * (t3 - t2))
    };
    let total = if closed { points.len() * smooth } else { (points.len() - 1) * smooth + 1 };
    (0..total).map(|step| between((step / smooth) as isize, (step % smooth) as f32 / smooth as f32)).collect()
}

/// Joins closed rings of equal length. Rings that rise, each turning from `+x` to `+z`, face outwards.
fn skin(rings: &[Vec<Vec3>]) -> Vec<Triangle> {
    let mut triangles = Vec::new();
    for pair in rings.windows(2) {
        let (low, high) = (&pair[0], &pair[1]);
        for this in 0..low.len() {
            let next = (this + 1) % low.len();
            triangles.extend([[low[this], high[this], high[next]], [low[this], high[next], low[next]]]);
        }
    }
    triangles
}

fn circle(sides: usize) -> impl Iterator<Item = Vec3> {
    (0..sides).map(move |side| Vec2::from_angle(TAU * side as f32 / sides as f32).extend(0.0).xzy())
}

fn lathe(profile: &[Vec2], sides: usize) -> Vec<Triangle> {
    let ring = |point: &Vec2| circle(sides).map(|out| out * point.x + Vec3::Y * point.y).collect();
    skin(&profile.iter().map(ring).collect::<Vec<_>>())
}

/// Skins the rings, and closes the first and the last with triangles given as indices that turn as the rings do.
fn capped(rings: &[Vec<Vec3>], cap: &[[usize; 3]]) -> Vec<Triangle> {
    let (bottom, top) = (&rings[0], &rings[rings.len() - 1]);
    let ends = cap.iter().flat_map(|&[a, b, c]| [[bottom[a], bottom[b], bottom[c]], [top[a], top[c], top[b]]]);
    skin(rings).into_iter().chain(ends).collect()
}

/// A thin box keeps its wide corners, like a chopping board.
fn cuboid(size: Vec3, round: f32) -> Vec<Triangle> {
    let corner = round.min(size.xz().min_element() / 2.0);
    let core = size.xz() / 2.0 - corner;
    let ring = |edge: Vec2| {
        let quarters = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().flat_map(|side| {
            let centre = side.rotate(Vec2::ONE) * core;
            quarter(steps(corner)).map(move |turn| centre + side.rotate(turn) * (corner - edge.x))
        });
        quarters.map(|point| point.extend(edge.y - size.y / 2.0).xzy()).collect::<Vec<_>>()
    };
    let rings: Vec<_> = edge(size.y, corner).into_iter().map(ring).collect();
    capped(&rings, &(2..rings[0].len()).map(|last| [0, last - 1, last]).collect::<Vec<_>>())
}

fn slab(mut outline: Vec<Vec2>, height: f32, round: f32) -> Vec<Triangle> {
    let count = outline.len();
    if (0..count).map(|this| outline[this].perp_dot(outline[(this + 1) % count])).sum::<f32>() < 0.0 {
        outline.reverse();
    }
    let inwards = |this: usize| {
        let normal = |from: usize| (outline[(from + 1) % count] - outline[from]).normalize_or_zero().perp();
        let (before, after) = (normal((this + count - 1) % count), normal(this));
        (before + after) / (1.0 + before.dot(after)).max(0.5)
    };
    let ring = |edge: Vec2| (0..count).map(|at| (outline[at] + inwards(at) * edge.x).extend(edge.y).xzy()).collect();
    let rings: Vec<Vec<Vec3>> = edge(height, round).into_iter().map(ring).collect();
    capped(&rings, &ears(&outline))
}

/// Triangulates an anticlockwise polygon by clipping ears. One that crosses itself still gets a cover.
fn ears(polygon: &[Vec2]) -> Vec<[usize; 3]> {
    let left_of = |a: usize, b: usize, point: usize| (polygon[b] - polygon[a]).perp_dot(polygon[point] - polygon[a]);
    let mut left: Vec<usize> = (0..polygon.len()).collect();
    let mut triangles = Vec::new();
    let (mut at, mut refused) = (0, 0);
    while left.len() > 2 {
        let [a, b, c] = [at, at + 1, at + 2].map(|index| left[index % left.len()]);
        let inside = |&point: &usize| {
            ![a, b, c].contains(&point) && [(a, b), (b, c), (c, a)].iter().all(|&(x, y)| left_of(x, y, point) >= 0.0)
        };
        // Once a whole lap has found no ear, none is looked for again.
        let hopeless = refused > left.len();
        if hopeless || left_of(a, b, c) > 0.0 && !left.iter().any(inside) {
            triangles.push([a, b, c]);
            left.remove((at + 1) % left.len());
            refused = if hopeless { refused } else { 0 };
        } else {
            refused += 1;
        }
        at += 1;
    }
    triangles
}

/// With rounded ends. The radii are spread evenly along the path.
fn tube(path: &[Vec3], radii: &[f32], sides: usize) -> Vec<Triangle> {
    let last = path.len() - 1;
    let mut frame = Quat::IDENTITY;
    let mut rings = Vec::new();
    for (index, &centre) in path.iter().enumerate() {
        let before = (centre - path[index.saturating_sub(1)]).normalize_or_zero();
        let after = (path[last.min(index + 1)] - centre).normalize_or_zero();
        // Carrying the frame along keeps the tube from twisting.
        frame = (Quat::from_rotation_arc(frame * Vec3::Y, (before + after).normalize_or(Vec3::Y)) * frame).normalize();
        let place = (radii.len() - 1) as f32 * index as f32 / last as f32;
        let (from, to) = (radii[place as usize], radii[(radii.len() - 1).min(place as usize + 1)]);
        let radius = from + (to - from) * place.fract();
        let sections: &[(f32, f32)] = match index {
            0 => &[(0.0, -0.7), (0.7, -0.5), (1.0, 0.0)],
            _ if index == last => &[(1.0, 0.0), (0.7, 0.5), (0.0, 0.7)],
            _ => &[(1.0, 0.0)],
        };
        for &(width, along) in sections {
            rings.push(circle(sides).map(|out| centre + frame * (out * width + Vec3::Y * along) * radius).collect());
        }
    }
    skin(&rings)
}
