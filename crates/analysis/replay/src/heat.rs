//! How long the gaze has rested on each part of the scene, as a grid for a shader to lay over it.

use bevy_math::{UVec3, Vec3, ops};
use sightline_scene::{Object, Surfaces};
use sightline_tick::{Solid, seconds};

use crate::{Replay, ReplayError, replay::STAGE_TICKS};

/// A large room gets larger cells, so that there are no more than this many.
const MOST_CELLS: f32 = 700_000.0;
const SMALLEST_CELL_M: f32 = 0.05;
/// The standard deviation of the blur, in cells.
const BLUR: f32 = 1.2;
/// How many cells the blur reaches to each side.
const REACH: i32 = 3;
/// What one sample adds where it lands. Whole numbers can be taken away again exactly.
const WEIGHT: f32 = 1024.0;

/// The gaze of one trial up to some tick, sampled 30 times a second. Gaze in a pause or on a panel is left out.
pub struct Heat {
    bounds: Solid,
    counts: UVec3,
    cell_m: f32,
    weights: Vec<u32>,
    /// The tick of the first sample.
    start: u64,
    /// Where each sample landed, as far as they have been cast.
    hits: Vec<Option<Vec3>>,
    /// How many of them are in `weights`.
    counted: usize,
}

impl Heat {
    /// Cold, for the space inside a room's walls.
    pub fn new(inside: &Solid) -> Self {
        let cell_m = ops::cbrt((inside.max - inside.min).element_product() / MOST_CELLS).max(SMALLEST_CELL_M);
        let min = inside.min - 2.0 * cell_m;
        let counts = (((inside.max - min) / cell_m).ceil() + 2.0).min(Vec3::splat(2048.0));
        let (bounds, counts) = (Solid { min, max: min + counts * cell_m }, counts.as_uvec3());
        let weights = vec![0; counts.element_product() as usize];
        Self { bounds, counts, cell_m, weights, start: 0, hits: Vec::new(), counted: 0 }
    }

    /// The box that the cells fill.
    pub fn bounds(&self) -> Solid {
        self.bounds
    }

    /// The cells along each axis.
    pub fn counts(&self) -> UVec3 {
        self.counts
    }

    /// Changes whenever the cells do.
    pub fn version(&self) -> (u64, usize) {
        (self.start, self.counted)
    }

    /// Brings it towards the running or last trial as it stood at `tick`, casting at most `budget` rays. Answers
    /// whether it is there.
    pub fn follow(
        &mut self,
        replay: &mut Replay,
        surfaces: &Surfaces,
        tick: u64,
        budget: usize,
    ) -> Result<bool, ReplayError> {
        let ticks = replay.story().latest_trial(tick).map_or(0..0, |trial| trial.ticks.clone());
        let start = ticks.start.next_multiple_of(STAGE_TICKS);
        if start != self.start {
            self.weights.fill(0);
            (self.start, self.hits, self.counted) = (start, Vec::new(), 0);
        }
        let wanted = ticks.end.min(tick + 1).saturating_sub(start).div_ceil(STAGE_TICKS) as usize;
        for sample in (self.hits.len()..wanted).take(budget) {
            let tick = start + sample as u64 * STAGE_TICKS;
            let gaze = replay.body(tick)?.gaze.filter(|_| !replay.story().is_paused(tick));
            let stage = replay.seeker.stage(tick)?;
            let hit = gaze.and_then(|gaze| surfaces.meet(stage, &gaze.ray));
            let point = hit.filter(|(_, object)| !matches!(object, Object::Panel(_))).map(|(point, _)| point);
            self.hits.push(point.filter(|point| self.bounds.contains(*point)));
        }
        let known = wanted.min(self.hits.len());
        (known..self.counted).for_each(|sample| self.spread(sample, u32::wrapping_sub));
        (self.counted..known).for_each(|sample| self.spread(sample, u32::wrapping_add));
        self.counted = known;
        Ok(known == wanted)
    }

    /// The dwell time of the hottest cell, and each cell's share of that from 0 to 255, as its square root so that
    /// glances are not rounded away. `x` changes fastest and `z` slowest.
    pub fn cells(&self) -> (f64, Vec<u8>) {
        let peak = self.weights.iter().copied().max().unwrap_or(0);
        let scale = 255.0 / (peak.max(1) as f32).sqrt();
        let shares = self.weights.iter().map(|&weight| ((weight as f32).sqrt() * scale + 0.5) as u8);
        (f64::from(peak) / f64::from(WEIGHT) * seconds(STAGE_TICKS), shares.collect())
    }

    fn spread(&mut self, sample: usize, change: fn(u32, u32) -> u32) {
        let Some(point) = self.hits[sample] else { return };
        let place = (point - self.bounds.min) / self.cell_m - 0.5;
        let [xs, ys, zs] = [0, 1, 2].map(|axis| {
            let cells = (-REACH..=REACH).filter_map(|step| u32::try_from(place[axis].round() as i32 + step).ok());
            let share = |cell: u32| ops::exp(-0.5 * ops::powf((cell as f32 - place[axis]) / BLUR, 2.0));
            Vec::from_iter(cells.filter(|&cell| cell < self.counts[axis]).map(|cell| (cell, share(cell))))
        });
        for &(z, deep) in &zs {
            for &(y, high) in &ys {
                for &(x, wide) in &xs {
                    let weight = &mut self.weights[((z * self.counts.y + y) * self.counts.x + x) as usize];
                    *weight = change(*weight, (WEIGHT * deep * high * wide + 0.5) as u32);
                }
            }
        }
    }
}
