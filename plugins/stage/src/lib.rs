//! Draws a scene and what is on its stage: the room, things, highlights, hands and the beacon's arrow.
//!
//! Insert [`Scenery`], fill [`Shown`] each frame before [`StageSystems`], and give every camera [`camera_look`].
//! Nothing here knows a task, so a recording is drawn the same way as a live trial.

use std::sync::Arc;

use bevy::{asset::UnapprovedPathMode, prelude::*};
use sightline_scene::Scene;
use sightline_tick::{Body, Stage};

/// Draws [`Scenery`] and [`Shown`]. Add it after Bevy's own plugins, with [`asset_plugin`] among them.
pub struct StagePlugin;

/// The systems in `Update` that read [`Scenery`] and [`Shown`].
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct StageSystems;

/// The scene to draw. Inserting another replaces the room, which takes a moment; removing it clears the room.
#[derive(Resource, Debug, Clone)]
pub struct Scenery(pub Arc<Scene>);

/// What to draw in the scene this frame.
#[derive(Resource, Debug, Clone, Default)]
pub struct Shown {
    /// Its things and beacon are drawn here; its panels and hums are not.
    pub stage: Stage,
    /// The hands are drawn, and the arrow keeps near the head.
    pub body: Body,
}

impl Plugin for StagePlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Shown>();
    }
}

/// What a `Camera3d` needs to show a scene as it was lit: exposure, tone mapping and surroundings to mirror.
pub fn camera_look() -> impl Bundle {}

/// Bevy's asset plugin, allowed to read a researcher's glTF files wherever the scene file keeps them.
pub fn asset_plugin() -> AssetPlugin {
    AssetPlugin { unapproved_path_mode: UnapprovedPathMode::Allow, ..default() }
}
