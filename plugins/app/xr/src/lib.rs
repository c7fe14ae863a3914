//! OpenXR: the only place that knows about headsets.
//!
//! [`probe`] asks whether there is one, with no window. [`plugins`] then makes Bevy draw to it, and [`XrPlugin`] keeps
//! the [`Headset`] resource: fresh tracking before `Update`, and its origin and buzzes taken out after it.

mod bindings;
mod eyes;
mod guard;
mod input;
mod probe;
mod probe_process;
mod raw;
mod session;
mod views;

use bevy::{app::PluginGroupBuilder, prelude::*};
use bevy_mod_openxr::{
    add_xr_plugins, features::handtracking::HandTrackingPlugin, init::OxrInitPlugin, resources::OxrInstance,
    types::AppInfo,
};
use sightline_headset::Tracking;
use sightline_tick::{Pose, Side};

pub use crate::{
    probe::{About, NoHeadset},
    probe_process::{PROBE_COMMAND, answer_probe, probe},
};

/// The headset in use.
#[derive(Resource, Default)]
pub struct Headset {
    /// What it is and offers.
    pub about: About,
    /// For this frame's picture.
    pub tracking: Tracking,
    /// When that was read.
    pub read: Option<std::time::Instant>,
    /// When the runtime expects this frame's picture to be lit, if it can tell that by the computer's clock.
    pub lit: Option<std::time::Instant>,
    /// The OpenXR session's state, such as `FOCUSED`.
    pub state: String,
    /// The width and height of each eye's picture.
    pub eye_pixels: UVec2,

    /// Why it has gone for good. Nothing can be drawn after that, so close the recording and end the process.
    pub lost: Option<String>,
    /// Set it to where the headset's space lies in the world.
    pub origin: Pose,
    /// Add the hands that are to feel a tick.
    pub buzzes: Vec<Side>,
    /// Set it to show the real room where nothing is drawn.
    pub passthrough: bool,
}

/// Bevy's plugins, drawing to the headset as well. It replaces the `WindowPlugin`, so set that afterwards.
pub fn plugins(bevy: impl PluginGroup) -> PluginGroupBuilder {
    let app_info = AppInfo { name: "Sightline".into(), ..default() };
    add_xr_plugins(bevy)
        .set(OxrInitPlugin { app_info, exts: probe::wanted().into(), ..default() })
        // Joints are read with the rest of the tracking, and need no entities.
        .disable::<HandTrackingPlugin>()
}

/// Whether [`plugins`] reached the headset. If not, they have logged why and draw to the window alone.
pub fn is_drawing(app: &App) -> bool {
    app.world().contains_resource::<OxrInstance>()
}

/// Keeps the [`Headset`] that [`probe`] found. Add it if [`is_drawing`].
pub struct XrPlugin(pub About);

impl Plugin for XrPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(Headset { about: self.0.clone(), ..default() }).add_plugins((
            session::plugin,
            input::plugin,
            views::plugin,
        ));
    }

    fn finish(&self, app: &mut App) {
        guard::install(app);
    }
}
