//! Composes the plugins into the program's window.

use std::{
    num::NonZero,
    panic::{self, AssertUnwindSafe},
    path::Path,
    sync::{Arc, mpsc},
};

use anyhow::{Result, anyhow, bail};
use bevy::{
    log::{Level, LogPlugin},
    prelude::*,
    render::pipelined_rendering::PipelinedRenderingPlugin,
    window::{WindowResizeConstraints, WindowResolution},
    winit::WinitSettings,
};
use sightline_audio::AudioPlugin;
use sightline_panels::PanelsPlugin;
use sightline_rig::RigPlugin;
use sightline_runner::{Choice, Launcher, Preparation, RunnerPlugin};
use sightline_scene::Scene;
use sightline_session::{Participant, Sitting};
use sightline_source::Shelf;
use sightline_stage::StagePlugin;

use crate::{launch, print};

/// Holds only the words that the dishes share.
const VOCABULARY: &str = "cooking-basics";

/// These warn of things that an operator can do nothing about, or is told of in the window.
const QUIET: &str = "wgpu=error,naga=error,winit=error,bevy_egui=error,bevy_kira_audio=error";

/// Opens the launcher, from which any number of runs can be started.
pub fn launcher() -> Result<()> {
    let library = launch::library();
    let names = |shelf| library.names(shelf).filter(|name| !name.contains('/') && *name != VOCABULARY);
    let studies = names(Shelf::Studies).map(String::from).collect();
    let activities = names(Shelf::Activities).map(|name| (name.into(), name == launch::DEFAULT_ACTIVITY)).collect();
    let backdrop = library.open(Shelf::Scenes, "kitchen").ok().and_then(|source| Scene::load(&source, &library).ok());
    open(Launcher::new(studies, activities, backdrop, open_choice), 1.0, true)
}

/// Runs one sitting. `speed` paces a simulated participant, and `speech` is false to do without it unasked.
pub fn run(sitting: Sitting, speed: f64, speech: bool) -> Result<()> {
    open(Preparation::new(sitting).map_err(anyhow::Error::msg)?, speed, speech)
}

fn open_choice(choice: Choice, data: &Path) -> Result<Sitting, String> {
    let sitting = match choice {
        Choice::Study(study, id) => launch::participant(&study, data, Participant { id, simulated: false, seed: 0 }),
        Choice::FreePlay(activities) => launch::free_play(&activities, launch::DEFAULT_GUIDANCE, data, false, 0),
    };
    sitting.map_err(|error| error.to_string())
}

fn open(first_screen: impl Resource, speed: f64, speech: bool) -> Result<()> {
    let (fail, failures) = mpsc::channel();
    let report = Arc::new(move |ended: Result<String, String>| match ended {
        Ok(told) => drop(print(told)),
        Err(failure) => drop(fail.send(failure)),
    });
    let mut app = engine()?;
    // The operator may be in another window, and the trial goes on.
    app.insert_resource(WinitSettings::continuous())
        .insert_resource(first_screen)
        .add_plugins((StagePlugin, PanelsPlugin, RigPlugin, AudioPlugin))
        .add_plugins(RunnerPlugin { build: launch::BUILD, speed, speech, report });
    // This consumes the app, so a run in progress has closed its recording and reported when it returns.
    let exit = app.run();
    let failures: Vec<String> = failures.try_iter().collect();
    match exit {
        _ if !failures.is_empty() => bail!("{}", failures.join("\n")),
        AppExit::Success => Ok(()),
        AppExit::Error(_) => bail!("the window was interrupted\n    In a study, the same command continues the run."),
    }
}

/// Bevy with a window and a graphics card. It panics when either is missing, and offers no other way to ask.
pub fn engine() -> Result<App> {
    let window = Window {
        title: "Sightline".into(),
        desired_maximum_frame_latency: NonZero::new(1),
        resolution: WindowResolution::new(1280, 720),
        resize_constraints: WindowResizeConstraints { min_width: 640.0, min_height: 400.0, ..default() },
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin { level: Level::WARN, filter: QUIET.into(), ..default() })
        .set(sightline_stage::asset_plugin())
        // It would show everything a frame later.
        .disable::<PipelinedRenderingPlugin>();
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
