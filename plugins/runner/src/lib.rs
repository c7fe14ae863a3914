//! Runs a session in a window, and gives the operator the screens around it.
//!
//! The screens follow one another, and each is a resource that exists while it shows: the launcher, the preparation
//! of speech and shaders, the run, and its end. The run ticks its session in step with the clock and fills what the
//! stage, panels and audio plugins read.

mod clock;
mod ending;
mod launcher;
mod overlay;
mod preparation;
mod run;
mod theme;
mod voice;
mod warmth;

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::{EguiGlobalSettings, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext};
use sightline_audio::AudioSystems;
use sightline_rig::FIELD_OF_VIEW_RAD;
use sightline_stage::{Shown, StageSystems, camera_look};

pub use crate::{
    launcher::{Choice, Launcher},
    preparation::Preparation,
    voice::progress_bar,
};

/// Add it after the stage, panels, rig and audio plugins, and insert a [`Launcher`] or a [`Preparation`].
#[derive(Resource, Clone)]
pub struct RunnerPlugin {
    /// Which Sightline this is, for the recording.
    pub build: &'static str,
    /// How many times faster than life a simulated participant goes.
    pub speed: f64,
    /// False if the operator has chosen beforehand to do without speech.
    pub speech: bool,
    /// Hears how each run ended, however it ended: where its data is, or what went wrong.
    pub report: Arc<dyn Fn(Result<String, String>) + Send + Sync>,
}

impl Plugin for RunnerPlugin {
    fn build(&self, app: &mut App) {
        let advance = (
            launcher::show_backdrop.run_if(resource_exists::<Launcher>.and_then(launcher::is_in_front)),
            preparation::prepare.run_if(resource_exists::<Preparation>),
            run::advance.run_if(resource_exists::<run::Run>),
            follow_head,
        );
        let screens = (
            theme::apply.run_if(run_once),
            launcher::draw.run_if(resource_exists::<Launcher>.and_then(launcher::is_in_front)),
            preparation::draw.run_if(resource_exists::<Preparation>),
            overlay::draw.run_if(resource_exists::<run::Run>),
            ending::draw.run_if(resource_exists::<ending::Ending>),
        );
        app.add_plugins((EguiPlugin::default(), warmth::plugin))
            .insert_resource(EguiGlobalSettings { auto_create_primary_context: false, ..default() })
            .insert_resource(self.clone())
            .add_systems(Startup, spawn_camera)
            .add_systems(Update, advance.chain().before(StageSystems).before(AudioSystems))
            .add_systems(EguiPrimaryContextPass, screens.chain());
    }
}

fn spawn_camera(mut commands: Commands) {
    let projection = PerspectiveProjection { fov: FIELD_OF_VIEW_RAD, near: 0.05, ..default() };
    commands.spawn((Camera3d::default(), Projection::from(projection), camera_look(), PrimaryEguiContext));
}

fn follow_head(shown: Res<Shown>, mut camera: Single<&mut Transform, With<PrimaryEguiContext>>) {
    if let Some(head) = shown.body.head {
        (camera.translation, camera.rotation) = (head.position, head.rotation);
    }
}

/// Tells the operator at the terminal. Unlike `eprintln!`, it cannot panic.
fn tell(line: &str) {
    use std::io::Write;
    drop(writeln!(std::io::stderr(), "{line}"));
}
