//! Nine by nine pictures around a target, cut off at the TV's edges.

use bevy_math::{Rect, Vec2, ops};
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use sightline_selection::Tv;
use sightline_tick::{Panel, Still, Tone, Widget, WidgetKind};

use super::Stimuli;
use crate::widgets::picture;

pub(super) const PANEL: &str = "grid";
const SIDE: usize = 9;
const MIDDLE: usize = SIDE * SIDE / 2;

/// One trial's pictures.
#[derive(Debug, Clone)]
pub struct Grid {
    /// Row by row.
    stills: Vec<Still>,
    /// The width of a picture and the gap between rows, as angles at the TV's middle.
    picture_deg: f32,
    gap_deg: f32,
}

impl Grid {
    /// Around the picture at that place of `stimuli`. No other has its label, and none repeats before all are used.
    pub fn new(stimuli: &Stimuli, target: usize, [picture_deg, gap_deg]: [f32; 2], seed: u64) -> Self {
        let (label, still) = &stimuli.pictures[target];
        let mut others =
            Vec::from_iter(stimuli.pictures.iter().filter(|other| other.0 != *label).map(|other| &other.1));
        let mut luck = ChaCha8Rng::seed_from_u64(seed);
        others.shuffle(&mut luck);
        let mut stills = Vec::from_iter(others.into_iter().cycle().take(SIDE * SIDE - 1).cloned());
        stills.shuffle(&mut luck);
        stills.insert(MIDDLE, still.clone());
        Self { stills, picture_deg, gap_deg }
    }

    /// The place of a picture on the panel, before it is cut.
    fn tile(&self, tv: &Tv, target_m: Vec2, index: usize) -> Rect {
        let [side, gap] =
            [self.picture_deg, self.gap_deg].map(|deg| 2.0 * tv.distance_m * ops::tan(deg.to_radians() / 2.0));
        let steps = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) - (SIDE / 2) as f32;
        let middle = tv.size_m / 2.0 + target_m * Vec2::new(1.0, -1.0) + steps * Vec2::new(side, side + gap);
        Rect::from_center_size(middle, Vec2::splat(side))
    }

    /// The target's place on the panel, while there is one.
    pub fn target(&self, tv: &Tv) -> Option<Rect> {
        Some(self.tile(tv, tv.target_m?, MIDDLE))
    }

    /// The target has a rim until it is selected. Before it is due, the pictures have no size: views then have them
    /// ready, and the first frame that shows them is not late.
    pub fn panel(&self, tv: &Tv) -> Panel {
        let widget = |(index, still): (usize, &Still)| {
            let Some(target_m) = tv.target_m else { return Some(picture(Rect::default(), still)) };
            let tile = self.tile(tv, target_m, index);
            let rect = Some(tile.intersect(Rect::from_corners(Vec2::ZERO, tv.size_m)))
                .filter(|it| it.size().min_element() > 1e-3)?;
            let part = Rect::from_corners((rect.min - tile.min) / tile.size(), (rect.max - tile.min) / tile.size());
            let tone = if index == MIDDLE && tv.selected.is_none() { Tone::Alert } else { Tone::Normal };
            Some(Widget { rect, tone, kind: WidgetKind::Picture { still: still.clone(), part } })
        };
        let (pose, widgets) = (tv.screen, self.stills.iter().enumerate().filter_map(widget).collect());
        Panel { id: PANEL.into(), pose, size: tv.size_m, overlay: false, widgets }
    }
}
