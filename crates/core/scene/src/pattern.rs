//! Procedural textures. A pattern has no colours of its own, so one image serves every material that uses it.

use std::f32::consts::TAU;

use bevy_math::{IVec3, Vec2, ops};
use serde::Deserialize;

use crate::noise::{cloudy, hash, tiling};

/// A texture that repeats without a seam. Grain and rows run along its first axis.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Pattern {
    /// Wood grain.
    Wood,
    /// Eight staggered boards, with grain.
    Planks,
    /// Four by four tiles, with grout.
    Tiles,
    /// Four by eight tiles in staggered rows, with grout.
    Bricks,
    /// Specks, as in stone.
    Speckle,
    /// Wandering veins, as in marble or meat.
    Veins,
    /// Fine streaks, as on brushed steel.
    Brushed,
    /// Sixteen threads each way, over and under.
    Weave,
    /// Soft blotches.
    Mottle,
    /// Eight thin wavering lines across the first axis.
    Stripes,
}

impl Pattern {
    /// The width and height of the largest image, in texels.
    pub const SIDE: usize = 512;

    /// Square images from [`Pattern::SIDE`] down to one texel, each half as wide as the one before.
    ///
    /// A texel's channels are: how much of the texture's colour shows; brightness, where 128 is unchanged; and the
    /// rise to the next texel along and across, where 128 is level and 255 is the whole relief over two texels.
    pub fn mipmaps(self) -> Vec<Vec<[u8; 4]>> {
        let mut side = Self::SIDE;
        let place = |index: usize| (Vec2::new((index % side) as f32, (index / side) as f32) + 0.5) / side as f32;
        let points: Vec<_> = (0..side * side).map(|index| self.at(place(index))).collect();
        let height = |x: usize, y: usize| points[y % side * side + x % side].height;
        let texel = |(index, point): (usize, &Point)| {
            let (x, y) = (index % side + side, index / side + side);
            let (along, across) = (height(x + 1, y) - height(x - 1, y), height(x, y + 1) - height(x, y - 1));
            [point.mask * 255.0, point.brightness * 128.0, 128.0 + along * 127.0, 128.0 + across * 127.0]
                .map(|channel| channel.round() as u8)
        };
        let mut levels: Vec<Vec<[u8; 4]>> = vec![points.iter().enumerate().map(texel).collect()];
        while side > 1 {
            let (larger, half) = (&levels[levels.len() - 1], side / 2);
            let mean = |index: usize| {
                let first = index / half * 2 * side + index % half * 2;
                let four = [first, first + 1, first + side, first + side + 1].map(|index| larger[index]);
                let sum = |channel: usize| four.iter().map(|texel| f32::from(texel[channel])).sum::<f32>();
                [0, 1, 2, 3].map(|channel| (sum(channel) / 4.0).round_ties_even() as u8)
            };
            levels.push((0..half * half).map(mean).collect());
            side = half;
        }
        levels
    }

    fn at(self, uv: Vec2) -> Point {
        let flat = |mask: f32| Point { mask, brightness: 1.0, height: 1.0 - mask };
        match self {
            Self::Wood => flat(grain(uv)),
            Self::Planks => {
                let row = (uv.y * 8.0) as i32;
                let shifted = Vec2::new(uv.x + row as f32 * 0.375, uv.y);
                let (own, margin) = tile(shifted, Vec2::new(1.0, 8.0));
                let board = step(0.0005, 0.003, margin);
                let mask = 0.75 * grain(uv * Vec2::new(1.0, 2.0) + own * 7.0) + 0.3 * own;
                Point { mask, brightness: (0.9 + 0.2 * (own * 13.0).fract()) * (0.5 + 0.5 * board), height: board }
            }
            Self::Tiles => glazed(uv, tile(uv, Vec2::splat(4.0))),
            Self::Bricks => {
                let shifted = Vec2::new(uv.x + (uv.y * 8.0).floor() % 2.0 / 8.0, uv.y);
                glazed(uv, tile(shifted, Vec2::new(4.0, 8.0)))
            }
            Self::Speckle => {
                let specks = step(0.68, 0.8, cloudy(uv, [64, 64])).max(0.6 * step(0.75, 0.9, tiling(uv, [256, 256])));
                Point { brightness: 0.95 + 0.1 * cloudy(uv, [8, 8]), ..flat(specks) }
            }
            Self::Veins => {
                let warped = uv + 0.09 * Vec2::new(cloudy(uv, [8, 8]), cloudy(uv + 0.37, [8, 8]));
                let vein = |cells, width| 1.0 - step(0.0, width, (cloudy(warped, cells) - 0.5).abs());
                let strength = step(0.25, 0.8, tiling(uv + 0.6, [4, 4]));
                flat((vein([2, 4], 0.025) * strength + 0.22 * vein([2, 4], 0.12) + 0.3 * vein([8, 8], 0.015)).min(1.0))
            }
            Self::Brushed => flat(0.6 * tiling(uv, [4, 256]) + 0.4 * cloudy(uv, [1, 16])),
            Self::Weave => {
                let (cell, within) = ((uv * 16.0).floor(), (uv * 16.0).fract());
                let within = if (cell.x + cell.y) % 2.0 == 0.0 { within } else { Vec2::new(within.y, within.x) };
                let height = ops::sin(within.y * TAU / 2.0) * (0.55 + 0.45 * ops::sin(within.x * TAU / 2.0));
                Point { brightness: 0.9 + 0.2 * tiling(uv, [16, 16]), ..flat(1.0 - height) }
            }
            Self::Mottle => flat(step(0.3, 0.75, cloudy(uv, [8, 8]))),
            Self::Stripes => {
                let phase = uv.x * 8.0 + 0.5 * cloudy(uv, [4, 4]) + 0.9 * ops::cos(uv.y * TAU);
                flat(step(0.6, 1.0, ops::cos(phase * TAU)))
            }
        }
    }
}

struct Point {
    mask: f32,
    brightness: f32,
    height: f32,
}

/// Smoothly from 0 at `low` to 1 at `high`.
fn step(low: f32, high: f32, value: f32) -> f32 {
    let t = ((value - low) / (high - low)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

fn grain(uv: Vec2) -> f32 {
    let rings = (uv.y * 18.0 + 5.0 * cloudy(uv, [2, 4])).rem_euclid(1.0);
    let late_wood = step(0.2, 0.85, rings) * (1.0 - step(0.85, 1.0, rings));
    0.4 * late_wood + 0.3 * tiling(uv, [8, 128]) + 0.3 * tiling(uv, [2, 8])
}

/// A number from 0 to 1 that belongs to the tile under a point, and the distance to its edge.
fn tile(uv: Vec2, counts: Vec2) -> (f32, f32) {
    let scaled = uv.fract() * counts;
    let margin = (0.5 - (scaled.fract() - 0.5).abs()) / counts;
    (hash(IVec3::new(scaled.x as i32, scaled.y as i32, 3)), margin.min_element())
}

fn glazed(uv: Vec2, (own, margin): (f32, f32)) -> Point {
    Point {
        mask: 1.0 - step(0.0015, 0.004, margin),
        brightness: 0.92 + 0.14 * own,
        height: 0.6 * step(0.002, 0.011, margin) + 0.4 * tiling(uv + own, [8, 8]),
    }
}
