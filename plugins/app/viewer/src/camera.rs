//! The three cameras. The picture fills the window, and is centred on the part that the interface leaves free.

use bevy::{
    camera::{CameraProjection, ShadowLodOrigin, SubCameraView},
    core_pipeline::prepass::DepthPrepass,
    math::{Vec3A, ops},
    prelude::*,
};
use bevy_egui::{PrimaryEguiContext, egui};
use sightline_render::{Scenery, camera_look};
use sightline_tick::{Pose, Ray, Room, Solid};

use crate::{View, seen::Seen};

const NEAR_M: f32 = 0.05;
const FAR_M: f32 = 200.0;
/// The least that is seen, as tangents of half the angles: 60° up and down, as on the desktop, and 76° across.
const LEAST_SEEN: Vec2 = Vec2::new(0.78, 0.577);
const EYE_HEIGHT_M: f32 = 1.65;
/// The top-down camera cuts the room off here, above heads and below ceilings.
const CUT_M: f32 = 2.15;
/// The orbit's centre is the mean of so many of the last head positions, which is a second and a half.
const STEADYING: usize = 45;

/// From where a recording is seen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CameraMode {
    /// Through the participant's eyes.
    FirstPerson,
    /// Round the participant, within the room's walls.
    Orbit,
    /// The room as a floor plan.
    TopDown,
}

/// The place of the orbit camera, from the participant's chest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Orbit {
    /// Round the vertical. At 0 it looks the way the participant faced at the start; more goes to their right.
    pub yaw_deg: f32,
    /// Above the horizontal.
    pub pitch_deg: f32,
    /// Walls may keep it nearer.
    pub distance_m: f32,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { yaw_deg: 35.0, pitch_deg: 28.0, distance_m: 2.0 }
    }
}

/// How the world falls on the window in this frame.
#[derive(Resource)]
pub(crate) struct Lens {
    /// The window, and the part of it that the interface leaves free, in egui's points.
    pub window: egui::Rect,
    pub free: egui::Rect,
    /// How far the floor plan is dragged, in metres.
    pan: Vec2,
    zoom: f32,
    /// Half of what the free part shows: tangents, or for the floor plan metres.
    half: Vec2,
    clip_from_world: Mat4,
}

pub(crate) fn plugin(app: &mut App) {
    let window = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1280.0, 720.0));
    let (pan, half, clip_from_world) = (Vec2::ZERO, Vec2::ONE, Mat4::IDENTITY);
    app.insert_resource(Lens { window, free: window, pan, zoom: 1.0, half, clip_from_world });
    app.world_mut().spawn((Camera3d::default(), camera_look(), DepthPrepass, ShadowLodOrigin, PrimaryEguiContext));
}

pub(crate) fn aim(
    view: Res<View>,
    seen: Res<Seen>,
    scenery: Res<Scenery>,
    mut lens: ResMut<Lens>,
    camera: Single<(&mut Transform, &mut Projection), With<PrimaryEguiContext>>,
) {
    let (room, aspect) = (scenery.0.room(), lens.free.width().max(1.0) / lens.free.height().max(1.0));
    let fit = |half: Vec2| Vec2::new(aspect, 1.0) * half.y.max(half.x / aspect);
    let heads = || seen.bodies.iter().filter_map(|body| body.head);
    let head = heads().next().unwrap_or(room.start * Pose::upright(Vec3::Y * EYE_HEIGHT_M, 0.0));
    let (pose, half) = match view.camera {
        CameraMode::FirstPerson => (head, fit(LEAST_SEEN)),
        CameraMode::Orbit => {
            let recent: Vec<Vec3> = heads().take(STEADYING).map(|head| head.position).collect();
            let mean =
                if recent.is_empty() { head.position } else { recent.iter().sum::<Vec3>() / recent.len() as f32 };
            (orbit(room, mean, view.orbit), fit(LEAST_SEEN * 0.85))
        }
        CameraMode::TopDown => {
            let (Solid { min, max }, centre) = (room.inside, room.inside.centre().xz() + lens.pan);
            let place = Vec3::new(centre.x, (min.y + CUT_M).min(max.y - 0.02), centre.y);
            let down = Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2);
            (Pose::new(place, down), fit(((max - min).xz() / 2.0 + 0.1) / lens.zoom))
        }
    };
    lens.half = half;
    let framed = Framed::new(&lens, view.camera == CameraMode::TopDown);
    let (mut transform, mut projection) = camera.into_inner();
    *transform = Transform::from_translation(pose.position).with_rotation(pose.rotation);
    lens.clip_from_world = framed.clip_from_view * transform.to_matrix().inverse();
    *projection = Projection::custom(framed);
}

fn orbit(room: &Room, head: Vec3, orbit: Orbit) -> Pose {
    let within = Solid { min: room.inside.min + 0.12, max: room.inside.max - 0.12 };
    let centre = (head - 0.4 * Vec3::Y).max(within.min).min(within.max);
    let yaw_rad = room.start.yaw_rad() + orbit.yaw_deg.to_radians();
    let rotation = Quat::from_rotation_y(yaw_rad) * Quat::from_rotation_x(-orbit.pitch_deg.to_radians());
    let back = Ray { origin: centre, direction: rotation * Vec3::Z };
    Pose::new(back.at(within.crossing(&back).map_or(0.0, |(_, leave)| leave).min(orbit.distance_m)), rotation)
}

impl Lens {
    /// Follows the mouse over the picture: `drag` and `wheel` are in points.
    pub fn steer(&mut self, view: &mut View, drag: egui::Vec2, wheel: f32) {
        let nearer = ops::exp(wheel * 0.003);
        match view.camera {
            CameraMode::FirstPerson => {}
            CameraMode::Orbit => {
                let Orbit { yaw_deg, pitch_deg, distance_m } = &mut view.orbit;
                *yaw_deg = (*yaw_deg - drag.x * 0.3 + 180.0).rem_euclid(360.0) - 180.0;
                *pitch_deg = (*pitch_deg + drag.y * 0.3).clamp(0.0, 89.0);
                *distance_m = (*distance_m / nearer).clamp(0.4, 20.0);
            }
            CameraMode::TopDown => {
                self.zoom = (self.zoom * nearer).clamp(1.0, 12.0);
                self.pan -= Vec2::new(drag.x, drag.y) * 2.0 * self.half.y / self.free.height().max(1.0);
                // Zoomed out, the whole room shows and there is nowhere to go.
                let reach = self.half * (self.zoom - 1.0);
                self.pan = self.pan.max(-reach).min(reach);
            }
        }
    }

    /// Where the part of a line that is in front of the camera falls in the window.
    pub fn line(&self, ends: [Vec3; 2]) -> Option<[egui::Pos2; 2]> {
        let [a, b] = ends.map(|end| self.clip_from_world * end.extend(1.0));
        let in_front = |end: Vec4, other: Vec4| match end.w < NEAR_M {
            true => end.lerp(other, (NEAR_M - end.w) / (other.w - end.w)),
            false => end,
        };
        let place = |clip: Vec4| self.window.center() + egui::vec2(clip.x, -clip.y) / clip.w * self.window.size() / 2.0;
        (a.w.max(b.w) > NEAR_M).then(|| [in_front(a, b), in_front(b, a)].map(place))
    }
}

/// A projection whose axis is off the window's centre.
#[derive(Debug, Clone)]
struct Framed {
    clip_from_view: Mat4,
    /// What the whole window shows, in the units of [`Lens::half`].
    seen: Rect,
    is_flat: bool,
}

impl Framed {
    fn new(lens: &Lens, is_flat: bool) -> Self {
        let per_point = 2.0 * lens.half.y / lens.free.height().max(1.0);
        let [low, high] = [lens.window.left_bottom(), lens.window.right_top()].map(|corner| {
            let offset = (corner - lens.free.center()) * per_point;
            Vec2::new(offset.x, -offset.y)
        });
        let seen = Rect { min: low, max: high };
        let (scale, shift) = (seen.half_size().recip(), seen.center() / seen.half_size());
        // Bevy's depth is reversed, and in perspective has no far end.
        let clip_from_view = match is_flat {
            true => Mat4::orthographic_rh(low.x, high.x, low.y, high.y, FAR_M, 0.0),
            false => {
                Mat4::from_cols(Vec4::X * scale.x, Vec4::Y * scale.y, shift.extend(0.0).extend(-1.0), Vec4::Z * NEAR_M)
            }
        };
        Self { clip_from_view, seen, is_flat }
    }
}

impl CameraProjection for Framed {
    fn get_clip_from_view(&self) -> Mat4 {
        self.clip_from_view
    }

    fn get_clip_from_view_for_sub(&self, _: &SubCameraView) -> Mat4 {
        self.clip_from_view
    }

    fn update(&mut self, _: f32, _: f32) {}

    fn far(&self) -> f32 {
        FAR_M
    }

    fn get_frustum_corners(&self, z_near: f32, z_far: f32) -> [Vec3A; 8] {
        let Rect { min, max } = self.seen;
        let corners = [Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y), min];
        std::array::from_fn(|index| {
            let z = if index < 4 { z_near } else { z_far };
            (corners[index % 4] * if self.is_flat { 1.0 } else { z.abs() }).extend(z).into()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_axis_meets_the_middle_of_the_free_part_and_lines_stop_at_the_eye() {
        let window = egui::Rect::from_x_y_ranges(0.0..=1000.0, 0.0..=800.0);
        let free = egui::Rect::from_x_y_ranges(300.0..=900.0, 0.0..=600.0);
        let mut lens = Lens { window, free, pan: Vec2::ZERO, zoom: 1.0, half: Vec2::ONE, clip_from_world: default() };
        for (is_flat, corner) in [(true, Vec3::new(1.0, 1.0, -2.0)), (false, Vec3::new(2.0, 2.0, -2.0))] {
            lens.clip_from_world = Framed::new(&lens, is_flat).clip_from_view;
            let [middle, top_right] = lens.line([Vec3::NEG_Z, corner]).unwrap();
            assert!(middle.distance(free.center()) < 0.01 && top_right.distance(free.right_top()) < 0.01);
        }
        assert_eq!(lens.line([Vec3::Z, Vec3::ONE]), None);
        assert!(lens.line([Vec3::NEG_Z, Vec3::new(1.0, 0.0, 1.0)]).unwrap()[1].x > window.right());
    }
}
