//! Draws a scene and what is on its stage: the room, things, highlights, hands and the beacon's arrow.
//!
//! Insert [`Scenery`], fill [`Shown`] each frame before [`StageSystems`], and give every camera [`camera_look`].
//! Nothing here knows a task, so a recording is drawn the same way as a live trial.

mod catalogue;
mod frame_times;
mod guide;
mod head_camera;
mod images;
mod imports;
mod lights;
mod limbs;
mod materials;
mod paints;
mod quality;
mod things;
mod viewfinder;

use std::sync::Arc;

use bevy::{
    camera::visibility::RenderLayers, light::cluster::GlobalClusterSettings, prelude::*,
    transform::systems::StaticTransformOptimizations,
};
pub use frame_times::{FrameTimes, FrameTimesPlugin};
pub use head_camera::{HeadCamera, HeadCameraPlugin};
pub use lights::camera_look;
pub use limbs::{nearest_hit, rod};
pub use quality::Drawing;
use sightline_scene::Scene;
use sightline_tick::{Body, Stage};

/// For what is ours and not the world's, such as panels: every camera sees it but the [`HeadCamera`].
pub const AIDS: RenderLayers = RenderLayers::layer(1);

/// Draws [`Scenery`] and [`Shown`]. Add it after Bevy's own plugins.
pub struct StagePlugin;

/// The systems in `Update` that read [`Scenery`] and [`Shown`].
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct StageSystems;

/// The scene to draw. Inserting another replaces the room, which takes a moment; removing it clears the room.
#[derive(Resource, Debug, Clone)]
pub struct Scenery(pub Arc<Scene>);

/// While this exists the scene's props are hidden, so that a headset can show the real room around the things.
#[derive(Resource, Debug, Clone, Copy)]
pub struct RealRoom;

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
        let is_new = || resource_changed_or_removed::<Scenery>.or_eager(resource_changed::<Drawing>);
        let systems = (
            catalogue::find_surround,
            (catalogue::replace_catalogue, lights::replace_surroundings, viewfinder::replace_finders).run_if(is_new()),
            lights::replace_lights.run_if(is_new().or_eager(resource_changed::<catalogue::Surround>)),
            catalogue::hide_props,
            lights::adjust_cameras,
            things::place_things,
            things::mark_things,
            viewfinder::follow_things,
        );
        app.add_plugins((materials::plugin, imports::plugin, viewfinder::plugin))
            // Finding which of a few hundred transforms have changed wakes threads, and takes longer than all of them.
            .insert_resource(StaticTransformOptimizations::Disabled)
            .init_resource::<Shown>()
            .init_resource::<catalogue::Catalogue>()
            .init_resource::<catalogue::Surround>()
            .add_systems(Update, systems.chain().in_set(StageSystems));
    }

    fn finish(&self, app: &mut App) {
        app.init_resource::<Drawing>();
        // Its shaders branch on uniforms, and a room's few lights cost the CPU nothing.
        if let Some(mut clusters) = app.world_mut().get_resource_mut::<GlobalClusterSettings>() {
            clusters.gpu_clustering = None;
        }
    }
}
