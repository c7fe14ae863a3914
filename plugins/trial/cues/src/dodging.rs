//! Moves the heads-up display aside while it would cover the panel on the wall.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Rect, Vec2, Vec3, Vec3Swizzles, ops};
use sightline_tick::{Panel, Pose};
use sightline_trial::Staged;

use crate::{Device, confirming::BUTTON_PANEL, following::Follower, heads_up::HEADS_UP, switches::WALL_PANEL};

/// The gap that is kept, as a part of the display's distance: about a degree.
const GAP: f32 = 0.018;
/// How far above and below the line of sight the display may be: inside a desktop's
/// window, and within a glance in a headset.
const DESK_VIEW: f32 = 0.53;
const HEADSET_VIEW: f32 = 0.55;
/// The same to either side, in a window of 4 to 3. In a headset there is room above.
const DESK_SIDE: f32 = 0.68;
/// Moved down, its lower edge is this far below the line of sight: under the work, and over a desktop's legend.
const BOTTOM: f32 = 0.48;
/// It goes down only if it would otherwise leave the view.
const DOWNWARDS: f32 = 1.0;
const DOWN: usize = 1;
/// The panel on the wall is followed in this many pieces, and as far to the side of the display as this.
const PIECES: usize = 12;
const ASIDE: f32 = 0.7;
/// It keeps to the way that it has taken until another is this much shorter.
const LOYALTY: f32 = 0.15;

/// How far the display is moved, and which way that is. In a desktop's window it
/// slides, to stay square. In a headset it swings about the eyes, to stay as near.
#[derive(Component, Debug, Clone, Copy, Default)]
pub struct Dodge {
    by: Vec2,
    way: Option<usize>,
}

pub fn dodge(mut stage: ResMut<Staged>, display: Single<(&Follower, &Device, &mut Dodge)>) {
    let (follower, device, mut dodge) = display.into_inner();
    let in_headset = device.is_headset();
    let is_own = |panel: &Panel| [HEADS_UP, BUTTON_PANEL].contains(&&*panel.id);
    let own = || stage.panels.iter().filter(|panel| is_own(panel));
    let (Some(plane), Some(wall)) = (own().next(), stage.panels.iter().find(|panel| &*panel.id == WALL_PANEL)) else {
        return;
    };
    // The switches are behind the participant.
    let from_eyes = plane.pose.inverse().rotation * (wall.pose.position - follower.head.position);
    if from_eyes.z > wall.size.length() {
        *dodge = Dodge::default();
        return;
    }
    // Directions from the eyes, with the display's own as 0: as tangents on a desktop, and as angles in a headset.
    let (to_plane, head) = (plane.pose.inverse(), follower.head);
    let eye = to_plane.point(head.position);
    let seen = |point: Vec3| {
        let way = to_plane.point(point) - eye;
        (way.z < -0.01).then(|| match in_headset {
            true => Vec2::new(way.x / way.yz().length(), ops::atan2(way.y, -way.z)),
            false => way.xy() / -way.z,
        })
    };
    let outline = |panel: &Panel, pieces: usize, near: Rect| {
        let edges = (0..=pieces).flat_map(|at| [-0.5, 0.5].map(|y| Vec2::new(at as f32 / pieces as f32 - 0.5, y)));
        let points = edges.filter_map(|at| seen(panel.pose.point((panel.size * at).extend(0.0))));
        points.filter(|at| (near.min.x..near.max.x).contains(&at.x)).fold(Rect::EMPTY, |rect, at| rect.union_point(at))
    };
    let everywhere = Rect::from_center_half_size(Vec2::ZERO, Vec2::splat(1e6));
    let display = own().fold(Rect::EMPTY, |rect, panel| rect.union(outline(panel, 1, everywhere)));
    let wall = outline(wall, PIECES, display.inflate(ASIDE));
    // Coming back from below is a jump, so that takes a wider gap.
    let gap = if dodge.way == Some(DOWN) { 4.0 * GAP } else { GAP };
    let meets = !wall.is_empty() && !wall.inflate(gap).intersect(display).is_empty();
    let (way, by) = match seen(follower.ahead()).filter(|_| meets) {
        Some(sight) => {
            let half = if in_headset { Vec2::new(1e6, HEADSET_VIEW) } else { Vec2::new(DESK_SIDE, DESK_VIEW) };
            let (view, wall) = (Rect::from_center_half_size(sight, half), wall.inflate(GAP));
            let ways = [
                Vec2::Y * (wall.max.y - display.min.y).max(0.0),
                Vec2::Y * (wall.min.y - display.max.y).min(sight.y - BOTTOM - display.min.y).min(0.0),
                Vec2::X * (wall.max.x - display.min.x).max(0.0),
                Vec2::X * (wall.min.x - display.max.x).min(0.0),
            ];
            let cost = |way: usize| {
                let outside = (view.min - display.min - ways[way]).max(display.max + ways[way] - view.max);
                let extra =
                    if way == DOWN { DOWNWARDS } else { 0.0 } - if dodge.way == Some(way) { LOYALTY } else { 0.0 };
                1000.0 * outside.max_element().max(0.0) + ways[way].length() + extra
            };
            let way = (0..if in_headset { 2 } else { 4 }).min_by(|&a, &b| cost(a).total_cmp(&cost(b)));
            (way, way.map_or(Vec2::ZERO, |way| ways[way]))
        }
        None => (None, Vec2::ZERO),
    };
    // A head is never quite still, and the display should be.
    let by = if way != dodge.way || by.distance(dodge.by) > GAP / 2.0 { by } else { dodge.by };
    let motion = way.map(|_| match in_headset {
        true => {
            Pose::new(head.position, Quat::from_axis_angle(plane.pose.rotation * Vec3::X, by.y))
                * Pose::upright(-head.position, 0.0)
        }
        false => Pose::upright(plane.pose.rotation * by.extend(0.0) * eye.z, 0.0),
    });
    *dodge = Dodge { by, way };
    if let Some(motion) = motion {
        stage.panels.iter_mut().filter(|panel| is_own(panel)).for_each(|panel| panel.pose = motion * panel.pose);
    }
}
