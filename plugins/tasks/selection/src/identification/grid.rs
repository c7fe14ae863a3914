//! Nine by nine pictures around a target, cut off at the TV's edges.

use bevy_ecs::prelude::*;
use bevy_math::{Rect, Vec2, ops};
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use sightline_tick::{Panel, Pose, Still, Tone, Widget, WidgetKind};
use sightline_trial_gaze::widgets::picture;

use super::Stimuli;

pub(super) const PANEL: &str = "grid";
const SIDE: usize = 9;
const MIDDLE: usize = SIDE * SIDE / 2;

/// One trial's pictures.
#[derive(Component, Debug, Clone)]
pub struct Grid {
    /// Row by row.
    stills: Vec<Still>,
    /// The width of a picture and the gap between rows, as angles at the TV's middle.
    picture_deg: f32,
    gap_deg: f32,
}

/// The TV that shows a [`Grid`], and where on it the target is.
#[derive(Debug, Clone, Copy)]
pub struct GridPlace {
    /// The middle of the screen, which faces `+z`.
    pub screen: Pose,
    /// Its width and height.
    pub size_m: Vec2,
    /// From the participant's spot.
    pub distance_m: f32,
    /// To the right of the middle and above it, from when it appears.
    pub target_m: Option<Vec2>,
    /// Whether the target has a rim.
    pub is_marked: bool,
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
    fn tile(&self, tv: &GridPlace, target_m: Vec2, index: usize) -> Rect {
        let [side, gap] =
            [self.picture_deg, self.gap_deg].map(|deg| 2.0 * tv.distance_m * ops::tan(deg.to_radians() / 2.0));
        let steps = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) - (SIDE / 2) as f32;
        let middle = tv.size_m / 2.0 + target_m * Vec2::new(1.0, -1.0) + steps * Vec2::new(side, side + gap);
        Rect::from_center_size(middle, Vec2::splat(side))
    }

    /// The target's place on the panel, while there is one.
    pub fn target(&self, tv: &GridPlace) -> Option<Rect> {
        Some(self.tile(tv, tv.target_m?, MIDDLE))
    }

    /// Before the target is due, the pictures have no size: views then have them
    /// ready, and the first frame that shows them is not late.
    pub fn panel(&self, tv: &GridPlace) -> Panel {
        let widget = |(index, still): (usize, &Still)| {
            let Some(target_m) = tv.target_m else { return Some(picture(Rect::default(), still)) };
            let tile = self.tile(tv, target_m, index);
            let rect = Some(tile.intersect(Rect::from_corners(Vec2::ZERO, tv.size_m)))
                .filter(|it| it.size().min_element() > 1e-3)?;
            let part = Rect::from_corners((rect.min - tile.min) / tile.size(), (rect.max - tile.min) / tile.size());
            let tone = if index == MIDDLE && tv.is_marked { Tone::Alert } else { Tone::Normal };
            Some(Widget { rect, tone, kind: WidgetKind::Picture { still: still.clone(), part } })
        };
        let (pose, widgets) = (tv.screen, self.stills.iter().enumerate().filter_map(widget).collect());
        Panel { id: PANEL.into(), pose, size: tv.size_m, overlay: false, widgets }
    }
}
