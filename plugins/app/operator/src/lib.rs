//! Runs a session in a window, and gives the operator the screens around it.
//!
//! The screens follow one another, and each is a resource that exists while it shows: the launcher, the preparation
//! of speech and shaders, the run, and its end. The run ticks its session in step with the clock and fills what the
//! stage, panels and audio plugins read.

mod alerts;
mod checking;
mod clipboard;
mod clock;
mod console;
mod display;
mod ending;
mod fitting;
mod health;
mod hearing;
mod launcher;
mod microphones;
mod model_setup;
mod models;
mod overlay;
mod phone;
mod preparation;
mod run;
mod running;
mod sensors;
mod shader_warmup;
mod validation;
mod voice;
mod watch;
mod wearing;
mod wizard;

use std::sync::Arc;

use bevy::{ecs::schedule::SingleThreadedExecutor, prelude::*};
use bevy_egui::{EguiGlobalSettings, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext};
use sightline_audio::AudioSystems;
use sightline_camera::{MAX_CROPS, SIDE};
use sightline_desktop::FIELD_OF_VIEW_RAD;
use sightline_gaze::Flaws;
use sightline_headset::Fit;
use sightline_render::{FrameTimesPlugin, HeadCameraPlugin, Shown, StageSystems, camera_look};
use sightline_theme as theme;
use sightline_xr::Headset;

use crate::checking::Checking;
pub use crate::{
    checking::CheckRequest,
    fitting::unmet,
    launcher::{ATTACHED, BuiltInStudy, Choice, Launcher, PROGRESS, Typed},
    preparation::Preparation,
    running::RunningTrial,
};

/// The height of the operator's view of a headset: about what its wearer sees.
const HEADSET_VIEW_RAD: f32 = 85_f32.to_radians();

/// Add it after the stage, panels, desktop and audio plugins, and insert a [`Launcher`], a [`Preparation`] or a
/// [`CheckRequest`].
#[derive(Resource, Clone)]
pub struct OperatorPlugin {
    /// Which Sightline this is, for the recording.
    pub build: &'static str,
    /// How many times faster than life a simulated participant goes.
    pub speed: f64,
    /// False if the operator has chosen beforehand to do without speech.
    pub speech: bool,
    /// How a headset is fitted at first.
    pub fit: Fit,
    /// What spoils the gaze of a participant at the desk, if anything does.
    pub mouse_tracker: Option<Flaws>,
    /// Hears how each run ended, however it ended: where its data is, or what went wrong.
    pub report: Arc<dyn Fn(Result<String, String>) + Send + Sync>,
    /// With a headset, `App::run` must not return. This is called instead, and is to end the process.
    pub leave: Arc<dyn Fn(AppExit) + Send + Sync>,
}

impl Plugin for OperatorPlugin {
    fn build(&self, app: &mut App) {
        let advance = (
            checking::begin.run_if(resource_exists::<CheckRequest>),
            wearing::read,
            checking::advance.run_if(resource_exists::<Checking>),
            launcher::show_backdrop.run_if(resource_exists::<Launcher>.and_then(launcher::is_in_front)),
            (preparation::try_equipment, preparation::warm_shaders, preparation::start)
                .chain()
                .run_if(resource_exists::<Preparation>),
            run::advance.run_if(resource_exists::<run::Run>),
            wearing::show_aids,
            follow_head,
        );
        let screens = (
            theme::apply.run_if(run_once),
            launcher::draw.run_if(
                resource_exists::<Launcher>
                    .and_then(launcher::is_in_front)
                    .and_then(not(resource_exists::<model_setup::ModelSetup>)),
            ),
            preparation::draw
                .run_if(resource_exists::<Preparation>.and_then(not(resource_exists::<model_setup::ModelSetup>))),
            model_setup::draw.run_if(resource_exists::<model_setup::ModelSetup>),
            checking::draw.run_if(resource_exists::<Checking>),
            (overlay::draw, console::draw).chain().run_if(resource_exists::<run::Run>),
            ending::draw.run_if(resource_exists::<ending::Ending>),
        );
        app.add_plugins((EguiPlugin::default(), display::plugin, shader_warmup::plugin, health::plugin))
            .add_plugins((HeadCameraPlugin { lenses: MAX_CROPS, side: SIDE }, FrameTimesPlugin))
            .insert_resource(EguiGlobalSettings { auto_create_primary_context: false, ..default() })
            .insert_resource(self.clone())
            .init_resource::<console::Console>()
            .add_systems(Startup, spawn_camera)
            .add_systems(Last, leave_headset.after(bevy::window::ExitSystems).run_if(resource_exists::<Headset>))
            .add_systems(Update, advance.chain().before(StageSystems).before(AudioSystems))
            .add_systems(
                PreUpdate,
                (
                    sensors::fit_screen,
                    clipboard::paste
                        .after(bevy_egui::EguiPreUpdateSet::ProcessInput)
                        .before(bevy_egui::EguiPreUpdateSet::BeginPass),
                ),
            )
            .add_systems(EguiPrimaryContextPass, screens.chain());
    }

    fn cleanup(&self, app: &mut App) {
        // A frame's systems are many and tiny, and waking a thread for each takes longer than running it.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }
}

fn spawn_camera(mut commands: Commands) {
    let projection = PerspectiveProjection { near: 0.05, ..default() };
    commands.spawn((Camera3d::default(), Projection::from(projection), camera_look(), PrimaryEguiContext));
}

fn follow_head(
    shown: Res<Shown>,
    (run, checking): (Option<Res<run::Run>>, Option<Res<Checking>>),
    camera: Single<(&mut Transform, &mut Projection), With<PrimaryEguiContext>>,
) {
    let (mut place, projection) = camera.into_inner();
    if let Some(head) = shown.body.head {
        (place.translation, place.rotation) = (head.position, head.rotation);
    }
    let is_worn = checking.is_some() || run.is_some_and(|run| run.is_worn());
    let wanted = if is_worn { HEADSET_VIEW_RAD } else { FIELD_OF_VIEW_RAD };
    if matches!(*projection, Projection::Perspective(ref lens) if lens.fov != wanted)
        && let Projection::Perspective(lens) = projection.into_inner()
    {
        lens.fov = wanted;
    }
}

/// Ends the process when the headset is lost or the window closes. Tearing down a session whose runtime has died can
/// crash or hang, so the recording is closed first and the rest is left to the system.
fn leave_headset(world: &mut World) {
    let lost = world.resource::<Headset>().lost.clone();
    let exit = world.resource::<Messages<AppExit>>().iter_current_update_messages().next().cloned();
    if lost.is_none() && exit.is_none() {
        return;
    }
    let was_check = world.remove_resource::<Checking>().is_some();
    let run = world.remove_resource::<run::Run>();
    if let (Some(mut run), Some(why)) = (run, &lost) {
        run.lose_headset(why);
    }
    let settings = world.resource::<OperatorPlugin>();
    if let Some(why) = lost {
        let remedy = match was_check {
            true => "Start the runtime and the check again.",
            false => "All that was done is recorded. Start the runtime again; in a study, the same command continues.",
        };
        (settings.report)(Err(format!("the headset was lost: {why}\n    {remedy}")));
    }
    (settings.leave)(exit.unwrap_or(AppExit::Success));
}

/// Tells the operator at the terminal. Unlike `eprintln!`, it cannot panic.
fn tell(line: &str) {
    use std::io::Write;
    drop(writeln!(std::io::stderr(), "{line}"));
}
