//! Takes square pictures of the scene from anywhere, without the panels, highlights and pointers that are ours.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, PoisonError},
};

use bevy::{
    camera::{RenderTarget, visibility::RenderLayers},
    prelude::*,
    render::{
        render_resource::TextureFormat,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
};
use sightline_tick::Pose;

use crate::{StageSystems, camera_look};

/// Past the wearer's own nose and fingertips.
const NEAR_M: f32 = 0.08;

/// Adds [`HeadCamera`], for so many pictures at once, each so many pixels wide. Between shots it costs no drawing.
pub struct HeadCameraPlugin {
    /// The most fields of view in a shot.
    pub lenses: usize,
    /// Of each picture.
    pub side: u32,
}

/// Each picture with four bytes a pixel, or why there are none.
type Take = Box<dyn FnOnce(Result<Vec<Vec<u8>>, String>) + Send + Sync>;

/// Shots that wait for a frame. One that is ordered before [`StageSystems`] shows that frame's stage.
#[derive(Resource, Default)]
pub struct HeadCamera(VecDeque<(Pose, Vec<f32>, Take)>);

/// Its place among a shot's pictures.
#[derive(Component)]
struct Lens(usize);

impl HeadCamera {
    /// `take` is called on the frame thread, some frames later.
    pub fn shoot(
        &mut self,
        from: Pose,
        fields_deg: Vec<f32>,
        take: impl FnOnce(Result<Vec<Vec<u8>>, String>) + Send + Sync + 'static,
    ) {
        self.0.push_back((from, fields_deg, Box::new(take)));
    }
}

impl Plugin for HeadCameraPlugin {
    fn build(&self, app: &mut App) {
        let world = app.world_mut();
        for lens in 0..self.lenses {
            let film =
                world.add_asset(Image::new_target_texture(self.side, self.side, TextureFormat::Rgba8UnormSrgb, None));
            let order = -50 - lens as isize;
            let camera = Camera { order, is_active: false, clear_color: Color::BLACK.into(), ..default() };
            let mut lens =
                world.spawn((Lens(lens), Camera3d::default(), camera, RenderTarget::from(film), camera_look()));
            lens.insert(RenderLayers::default());
        }
        app.init_resource::<HeadCamera>().add_systems(Update, expose.in_set(StageSystems));
    }
}

fn expose(
    mut shots: ResMut<HeadCamera>,
    mut lenses: Query<(&Lens, &mut Camera, &mut Transform, &mut Projection, &RenderTarget)>,
    mut commands: Commands,
) {
    for (_, mut camera, ..) in lenses.iter_mut().filter(|lens| lens.1.is_active) {
        camera.is_active = false;
    }
    let Some((from, fields_deg, take)) = shots.0.pop_front() else { return };
    if fields_deg.len() > lenses.iter().len() {
        return take(Err(format!("the head camera has only {} lenses", lenses.iter().len())));
    }
    let film = Arc::new(Mutex::new((vec![None; fields_deg.len()], Some(take))));
    for (&Lens(index), mut camera, mut place, mut projection, target) in &mut lenses {
        let Some(field_deg) = fields_deg.get(index) else { continue };
        camera.is_active = true;
        *place = Transform::from_translation(from.position).with_rotation(from.rotation);
        *projection = PerspectiveProjection { fov: field_deg.to_radians(), near: NEAR_M, ..default() }.into();
        let film = film.clone();
        commands.spawn(Screenshot(target.clone())).observe(move |shot: On<ScreenshotCaptured>| {
            let (pictures, take) = &mut *film.lock().unwrap_or_else(PoisonError::into_inner);
            pictures[index] = Some(shot.image.data.clone().unwrap_or_default());
            if let Some(take) = take.take_if(|_| pictures.iter().all(Option::is_some)) {
                take(Ok(pictures.drain(..).flatten().collect()));
            }
        });
    }
}
