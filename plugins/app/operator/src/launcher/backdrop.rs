//! The room that is seen behind the launcher.

use std::sync::Arc;

use bevy::prelude::*;
use sightline_render::{Scenery, Shown};
use sightline_tick::{Body, Pose, Stage};

use super::Launcher;

pub(crate) fn show_backdrop(
    launcher: Res<Launcher>,
    scenery: Option<Res<Scenery>>,
    mut shown: ResMut<Shown>,
    mut commands: Commands,
) {
    let Some(scene) = &launcher.backdrop else { return };
    if !scenery.is_some_and(|scenery| Arc::ptr_eq(&scenery.0, scene)) {
        commands.insert_resource(Scenery(scene.clone()));
    }
    let inside = scene.room().inside;
    let corner = (inside.min + (inside.max - inside.min) * Vec3::new(0.2, 0.0, 0.78)).with_y(1.6);
    let view =
        Transform::from_translation(corner).looking_at(scene.room().start.point(Vec3::new(0.0, 1.1, -1.0)), Vec3::Y);
    let body = Body { head: Some(Pose::new(corner, view.rotation)), ..default() };
    *shown = Shown { stage: Stage::default(), body };
}
