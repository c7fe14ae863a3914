//! Moves the heads-up display aside while it would cover the panel on the wall.

use bevy_ecs::prelude::*;
use bevy_math::{Rect, Vec2, Vec3, Vec3Swizzles};
use sightline_tick::{Panel, Pose};
use sightline_trial::Staged;

use super::{
    confirming::BUTTON_PANEL,
    display::HEADS_UP,
    following::{Device, Follower},
    switches::WALL_PANEL,
};

/// The gap that is kept, as a part of the display's distance: about a degree.
const GAP: f32 = 0.018;
/// The tangents of the angles from the line of sight, sideways and up or down, within which the display stays: inside
/// a desktop's window, and within a glance in a headset.
const DESK_VIEW: Vec2 = Vec2::new(0.76, 0.575);
const HEADSET_VIEW: Vec2 = Vec2::new(0.84, 0.7);
/// Moved down, its top is this far below the line of sight, which is where the work is.
const BELOW_WORK: f32 = 0.1;
/// It keeps to the way that it has taken until another is this much shorter.
const LOYALTY: f32 = 0.15;

/// How far the display is moved in its own plane, and which of the four ways that is.
#[derive(Component, Debug, Clone, Copy, Default)]
pub struct Dodge {
    by: Vec2,
    way: Option<usize>,
}

impl Dodge {
    pub fn moved(&self, pose: Pose) -> Pose {
        Pose { position: pose.point(self.by.extend(0.0)), ..pose }
    }
}

pub fn dodge(mut stage: ResMut<Staged>, display: Single<(&Follower, &mut Dodge)>) {
    let (follower, mut dodge) = display.into_inner();
    let is_own = |panel: &Panel| [HEADS_UP, BUTTON_PANEL].contains(&&*panel.id);
    let own = || stage.panels.iter().filter(|panel| is_own(panel));
    let (Some(plane), Some(wall)) = (own().next(), stage.panels.iter().find(|panel| &*panel.id == WALL_PANEL)) else {
        return;
    };
    // In the display's plane, about the point of it that is nearest to the eyes, and with that as the unit of length.
    let (to_plane, head) = (plane.pose.inverse(), follower.head);
    let eye = to_plane.point(head.position);
    let seen = |point: Vec3| {
        let way = to_plane.point(point) - eye;
        (way.z < -0.01).then(|| way.xy() / -way.z)
    };
    let outline = |panel: &Panel| {
        let corners = [(-0.5, -0.5), (-0.5, 0.5), (0.5, -0.5), (0.5, 0.5)];
        let corners = corners.map(|corner| seen(panel.pose.point((panel.size * Vec2::from(corner)).extend(0.0))));
        corners.into_iter().flatten().fold(Rect::EMPTY, |rect, corner| rect.union_point(corner))
    };
    let (display, wall) = (own().fold(Rect::EMPTY, |rect, panel| rect.union(outline(panel))), outline(wall));
    // Coming back from below is a jump, so that takes a wider gap.
    let gap = if dodge.way == Some(3) { 4.0 * GAP } else { GAP };
    let (way, by) =
        match seen(follower.ahead()).filter(|_| !wall.is_empty() && !wall.inflate(gap).intersect(display).is_empty()) {
            Some(sight) => {
                let view = if follower.device == Device::Desktop { DESK_VIEW } else { HEADSET_VIEW };
                let (view, wall) = (Rect::from_center_half_size(sight, view), wall.inflate(GAP));
                let ways = [
                    Vec2::Y * (wall.max.y - display.min.y).max(0.0),
                    Vec2::X * (wall.max.x - display.min.x).max(0.0),
                    Vec2::X * (wall.min.x - display.max.x).min(0.0),
                    Vec2::Y * (wall.min.y.min(sight.y - BELOW_WORK) - display.max.y).min(0.0),
                ];
                let cost = |way: usize| {
                    let outside = (view.min - display.min - ways[way]).max(display.max + ways[way] - view.max);
                    100.0 * outside.max_element().max(0.0) + ways[way].length()
                        - if dodge.way == Some(way) { LOYALTY } else { 0.0 }
                };
                let way = (0..ways.len()).min_by(|&a, &b| cost(a).total_cmp(&cost(b)));
                (way, way.map_or(Vec2::ZERO, |way| ways[way] * eye.z))
            }
            None => (None, Vec2::ZERO),
        };
    // A head is never quite still, and the display should be.
    if way != dodge.way || by.distance(dodge.by) > GAP * eye.z / 2.0 {
        *dodge = Dodge { by, way };
    }
    stage.panels.iter_mut().filter(|panel| is_own(panel)).for_each(|panel| panel.pose = dodge.moved(panel.pose));
}
