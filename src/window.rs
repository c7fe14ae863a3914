//! The program's window, and what a plugin of it can read.

use std::{
    env,
    num::NonZero,
    panic::{self, AssertUnwindSafe},
    path::Path,
    process::{self, Command},
    sync::{Arc, Mutex, PoisonError},
};

use anyhow::{Result, anyhow, bail};
use bevy::{
    app::PluginGroupBuilder,
    log::{Level, LogPlugin},
    prelude::*,
    render::{RenderPlugin, pipelined_rendering::PipelinedRenderingPlugin},
    window::{ExitCondition, PresentMode, WindowResizeConstraints, WindowResolution},
    winit::{WinitPlugin, WinitSettings},
};
use sightline_audio::AudioPlugin;
use sightline_desktop::DesktopPlugin;
use sightline_files::Shelf;
use sightline_gaze::Flaws;
use sightline_headset::Fit;
pub use sightline_operator::RunningTrial;
use sightline_operator::{Choice, Launcher, OperatorPlugin, Preparation};
use sightline_panels::PanelsPlugin;
use sightline_render::StagePlugin;
use sightline_scene::Scene;
use sightline_session::{Participant, PendingSession};
use sightline_xr::{About, XrPlugin};

use crate::{builder::program, headset_check, launch, print, tell, tell_failure};

/// These warn of things that an operator can do nothing about, or is told of in the window.
const QUIET: &str = "wgpu=error,naga=error,winit=error,bevy_egui=error,bevy_kira_audio=error,bevy_mod_openxr=error";

/// The variable in which a launcher hands its fields to the next.
const TYPED: &str = "SIGHTLINE_LAUNCHER_FIELDS";

/// How runs are played in a window.
pub(crate) struct Options {
    /// The headset to draw to, if any.
    pub headset: Option<About>,
    pub fit: Fit,
    /// What spoils the mouse's gaze, if anything does.
    pub mouse_tracker: Option<Flaws>,
    /// The pace of a simulated participant.
    pub speed: f64,
    /// False to do without it unasked.
    pub speech: bool,
}

/// Opens the launcher, from which any number of runs can be started.
pub(crate) fn launcher() -> Result<()> {
    let headset = find_headset();
    let library = launch::library();
    let free_plays = program().tasks.iter().filter_map(|task| task.free_play(&library)).collect();
    let backdrop = library.open(Shelf::Scenes, "kitchen").ok().and_then(|source| Scene::load(&source, &library).ok());
    let mut launcher = Launcher::new(
        crate::catalogue::STUDIES,
        free_plays,
        backdrop,
        headset.clone().err(),
        open_choice,
        headset_check::request,
    );
    if let Ok(typed) = env::var(TYPED) {
        launcher.fill_in(serde_json::from_str(&typed)?);
    }
    let restart = launcher.restart();
    let options = Options { headset: headset.ok(), fit: Fit::default(), mouse_tracker: None, speed: 1.0, speech: true };
    let ended = open(launcher, options);
    let Some(typed) = restart.get() else { return ended };
    // A run that failed earlier is no reason not to start again.
    let has_failed = ended.inspect_err(|error| tell(format_args!("error: {error}"))).is_err();
    let status = Command::new(env::current_exe()?).env(TYPED, serde_json::to_string(typed)?).status()?;
    process::exit((has_failed || !status.success()).into())
}

/// Runs one sitting.
pub(crate) fn run(sitting: PendingSession, options: Options) -> Result<()> {
    open(Preparation::new(sitting, options.headset.is_some()).map_err(anyhow::Error::msg)?, options)
}

/// Leads the wearer of a headset through its check, whose report goes into the folder `data`.
pub(crate) fn check_headset(headset: About, data: &Path) -> Result<()> {
    let options =
        Options { headset: Some(headset), fit: Fit::default(), mouse_tracker: None, speed: 1.0, speech: true };
    open(headset_check::request(data).map_err(anyhow::Error::msg)?, options)
}

/// The headset if there is one. Otherwise it says that the desktop will do, and why.
pub(crate) fn find_headset() -> Result<About, String> {
    sightline_xr::probe().map_err(|why| {
        tell(format_args!("No headset, so this runs on the desktop: {why}"));
        why.to_string()
    })
}

fn open_choice(choice: Choice, data: &Path, headset: Option<&About>) -> Result<PendingSession, String> {
    let sitting = match choice {
        Choice::Study(study, id) => {
            let protocol =
                launch::study_at_station(&study, data, Some(id.as_str())).map_err(|problems| problems.to_string())?;
            launch::check_for_person(&protocol)?;
            sightline_operator::unmet(&protocol.study().requires, headset).map_or(Ok(()), Err)?;
            PendingSession::open(Arc::new(protocol), data, Participant { id, simulated: false, seed: 0 })
                .map_err(anyhow::Error::from)
        }
        Choice::FreePlay(play) => launch::free_play(play.folder, &play.study_in(data)?, data, false, 0),
    };
    sitting.map_err(|error| error.to_string())
}

fn open(first_screen: impl Resource, Options { headset, fit, mouse_tracker, speed, speech }: Options) -> Result<()> {
    let failures = Arc::new(Mutex::new(Vec::new()));
    let (reported, left) = (failures.clone(), failures.clone());
    let report = Arc::new(move |ended: Result<String, String>| match ended {
        Ok(told) => drop(print(told)),
        Err(failure) => reported.lock().unwrap_or_else(PoisonError::into_inner).push(failure),
    });
    let leave = Arc::new(move |exit| {
        let failed = outcome(&left, exit).inspect_err(tell_failure).is_err();
        process::exit(failed.into());
    });
    let mut app = match headset {
        Some(about) => headset_engine(about)?,
        None => engine()?,
    };
    // The operator may be in another window, and the trial goes on.
    app.insert_resource(WinitSettings::continuous())
        .insert_resource(first_screen)
        .add_plugins((StagePlugin, PanelsPlugin, DesktopPlugin, AudioPlugin))
        .add_plugins(OperatorPlugin { build: launch::BUILD, speed, speech, fit, mouse_tracker, report, leave });
    #[cfg(windows)]
    app.add_plugins(crate::windows::plugin);
    program().window_plugins.iter().for_each(|add| add(&mut app));
    // This consumes the app, so a run in progress has closed its recording and reported when it returns.
    let exit = app.run();
    outcome(&failures, exit)
}

fn outcome(failures: &Mutex<Vec<String>>, exit: AppExit) -> Result<()> {
    let failures = failures.lock().unwrap_or_else(PoisonError::into_inner);
    match exit {
        _ if !failures.is_empty() => bail!("{}", failures.join("\n")),
        AppExit::Success => Ok(()),
        AppExit::Error(_) => bail!("the window was interrupted\n    In a study, the same command continues the run."),
    }
}

/// Bevy with a window and a graphics card.
pub(crate) fn engine() -> Result<App> {
    start(bevy_plugins().set(window(PresentMode::Fifo)))
}

/// Bevy with a graphics card and no window, whose shaders are ready in the frame that needs them. Add plugins, and
/// then call `finish`, `cleanup` and `update`.
pub(crate) fn offscreen() -> Result<App> {
    let no_window = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let renderer = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
    start(bevy_plugins().set(no_window).set(renderer).disable::<WinitPlugin>())
}

fn headset_engine(about: About) -> Result<App> {
    // The headset paces the frames, and the monitor must not.
    let mut app = start(sightline_xr::plugins(bevy_plugins()).set(window(PresentMode::AutoNoVsync)))?;
    if !sightline_xr::is_drawing(&app) {
        bail!(
            "{} was found, but cannot be drawn to\n    Update the graphics driver, and connect the headset to the card \
             that its runtime uses. --desktop runs without it.",
            about.name
        );
    }
    tell(format_args!("Using the headset {} through {}.", about.name, about.runtime));
    app.add_plugins(XrPlugin(about));
    Ok(app)
}

fn window(present_mode: PresentMode) -> WindowPlugin {
    let window = Window {
        title: "Sightline".into(),
        present_mode,
        desired_maximum_frame_latency: NonZero::new(1),
        resolution: WindowResolution::new(1280, 720),
        resize_constraints: WindowResizeConstraints { min_width: 640.0, min_height: 400.0, ..default() },
        ..default()
    };
    WindowPlugin { primary_window: Some(window), ..default() }
}

fn bevy_plugins() -> PluginGroupBuilder {
    DefaultPlugins
        .set(LogPlugin { level: Level::WARN, filter: QUIET.into(), ..default() })
        // It would show everything a frame later.
        .disable::<PipelinedRenderingPlugin>()
}

/// Bevy panics when the display or the graphics card is missing, and offers no other way to ask.
fn start(plugins: PluginGroupBuilder) -> Result<App> {
    let mut app = App::new();
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let built = panic::catch_unwind(AssertUnwindSafe(|| _ = app.add_plugins(plugins)));
    panic::set_hook(hook);
    built.map(|()| app).map_err(|panic| {
        let cause = panic.downcast_ref::<String>().map_or("the engine did not start", String::as_str);
        let (cause, remedy) = match cause {
            _ if cause.contains("event loop") => {
                ("there is no display", "Run Sightline on a desktop, with DISPLAY set on Linux")
            }
            _ if cause.contains("GPU") => (
                "no graphics adapter was found",
                "Install the graphics card's driver (libvulkan1 and mesa-vulkan-drivers on Debian and Ubuntu)",
            ),
            _ => (cause, "Check the graphics driver and the system packages that scripts/run names"),
        };
        anyhow!("no window can be opened: {cause}\n    {remedy}. `pilot` and `--simulate --headless` need no window.")
    })
}
