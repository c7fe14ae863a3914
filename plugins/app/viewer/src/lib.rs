//! The viewer: draws a [`Replay`] through the plugins that draw a live run, in a window or into pictures.
//!
//! Each frame is made afresh from the playhead and the [`View`], so a picture never depends on the frames before it.

mod camera;
mod controls;
mod gantt;
mod heat;
mod marks;
mod overlay;
mod preview;
mod query;
mod seen;
mod sound;
mod studio;
mod timeline;
mod traces;
mod video;

use std::{sync::Arc, time::Duration};

use anyhow::{Result, anyhow};
use bevy::{
    prelude::*,
    winit::{UpdateMode, WinitSettings},
};
use bevy_egui::{EguiGlobalSettings, EguiPlugin, EguiPrimaryContextPass};
use sightline_audio::{AudioPlugin, AudioSystems};
use sightline_panels::PanelsPlugin;
use sightline_render::{Scenery, StagePlugin, StageSystems};
use sightline_replay::{Playhead, Replay};
use sightline_theme as theme;

pub use crate::{
    camera::{CameraMode, Orbit},
    preview::{Loaded, photograph, preview},
    studio::Studio,
    video::{Video, find_ffmpeg},
};

/// How a recording is looked at.
#[derive(Resource, Debug, Clone, PartialEq)]
pub struct View {
    /// From where.
    pub camera: CameraMode,
    /// The place of the orbit camera.
    pub orbit: Orbit,
    /// The gaze ray, and a ring where it lands.
    pub gaze: bool,
    /// The last seconds' paths of head and hands.
    pub trails: bool,
    /// The gaze heat map.
    pub heat: bool,
    /// The words being said, and the crops that were last taken.
    pub captions: bool,
    /// The timeline, the marks and the plan.
    pub interface: bool,
}

#[derive(Resource, Deref, DerefMut)]
struct Now(Playhead);

/// Shows a recording in the window of `app`, until that is closed.
pub fn watch(mut app: App, replay: Replay, view: View, playhead: Playhead) -> Result<()> {
    let title = format!("Sightline replay: {}", replay.path().display());
    let world = app.world_mut();
    world.query::<&mut Window>().iter_mut(world).for_each(|mut window| window.title.clone_from(&title));
    add_viewer(&mut app, replay, view, playhead)?;
    app.add_plugins(AudioPlugin)
        .add_systems(Update, pass_time.before(seen::look))
        .add_systems(Update, sound::play.after(seen::look).before(AudioSystems));
    run(app)
}

fn run(mut app: App) -> Result<()> {
    match app.run() {
        // Bevy's own status for Ctrl+C.
        AppExit::Error(status) if status.get() != 130 => Err(anyhow!("the viewer's renderer stopped")),
        _ => Ok(()),
    }
}

fn add_viewer(app: &mut App, replay: Replay, view: View, playhead: Playhead) -> Result<()> {
    let scene = replay.scene().map_err(|error| anyhow!("{}: {error}", replay.path().display()))?;
    app.add_plugins((StagePlugin, PanelsPlugin, EguiPlugin::default()))
        .insert_resource(EguiGlobalSettings { auto_create_primary_context: false, ..default() })
        .insert_resource(ClearColor(Color::srgb_u8(13, 16, 22)))
        .insert_resource(Scenery(Arc::new(scene)))
        .insert_resource(marks::Marks::new(&replay))
        .insert_resource(timeline::Zoom::whole(playhead.last()))
        .insert_resource(Now(playhead))
        .insert_resource(view)
        .insert_non_send(replay)
        .init_resource::<seen::Seen>()
        .add_plugins((camera::plugin, heat::plugin))
        .add_systems(Update, (seen::look, camera::aim, heat::follow).chain().before(StageSystems))
        .add_systems(
            EguiPrimaryContextPass,
            (theme::apply.run_if(run_once), controls::draw, overlay::draw, query::draw).chain(),
        )
        .add_systems(Last, stop_shaders_clock);
    Ok(())
}

fn pass_time(
    time: Res<Time<Real>>,
    heat: Res<heat::HeatOverlay>,
    mut now: ResMut<Now>,
    mut pace: ResMut<WinitSettings>,
) {
    now.advance(time.delta());
    let busy = now.is_playing() || heat.is_behind;
    let mode = if busy { UpdateMode::Continuous } else { UpdateMode::reactive_low_power(Duration::from_millis(100)) };
    *pace = WinitSettings { focused_mode: mode, unfocused_mode: mode };
}

/// Flames, steam and highlights move by the clock that shaders read. Here it is the recording's.
fn stop_shaders_clock(seen: Res<seen::Seen>, mut time: ResMut<Time>) {
    *time = Time::default();
    time.advance_to(Duration::from_secs_f64(sightline_tick::seconds(seen.tick)));
}
