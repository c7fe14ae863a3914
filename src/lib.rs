//! Sightline as a library: the whole program, with tasks and plugins of your own.
//!
//! [`Sightline`] puts a program together. It has every command, so your studies are piloted, recorded, replayed and
//! reported with no further code. It takes three kinds of thing.
//!
//! # Plugins for a trial
//!
//! Each trial of a built-in task is a Bevy world. The [`Tick`](trial::Tick) schedule advances it 90 times a second,
//! through the [`TickSystems`](trial::TickSystems). A plugin adds systems and measures to it. This one counts the
//! seconds in which a burner, the oven or the tap is on:
//!
//! ```no_run
//! use sightline::{kitchen::Knob, prelude::*};
//!
//! #[derive(Resource, Default)]
//! struct Lit(u64);
//!
//! fn energy(app: &mut App) {
//!     let measure = Measure { name: "on_s", unit: "s", meaning: "How long any knob was turned on." };
//!     app.init_resource::<Lit>()
//!         .add_systems(Tick, count.in_set(TickSystems::Extend))
//!         .add_measure(measure, |lit: Res<Lit>| Some(sightline::tick::seconds(lit.0)));
//! }
//!
//! fn count(knobs: Query<&Knob>, mut lit: ResMut<Lit>) {
//!     lit.0 += u64::from(knobs.iter().any(|knob| knob.level > 0));
//! }
//!
//! Sightline::default().add_trial_plugin("cooking", energy).run();
//! ```
//!
//! [`trial`] has what every trial shares: the schedule, selecting by gaze, asking a model, and guidance. [`kitchen`] has
//! the kitchen's components.
//!
//! # Plugins for the window
//!
//! These are ordinary Bevy plugins. They can read the trial's world, and nothing that they do is recorded.
//!
//! ```no_run
//! use sightline::prelude::*;
//!
//! fn time_in_title(app: &mut App) {
//!     app.add_systems(Update, |trial: RunningTrial, mut window: Single<&mut bevy::window::Window>| {
//!         if let Some(world) = trial.world() {
//!             window.title = format!("{:.0} s", world.resource::<Clock>().seconds());
//!         }
//!     });
//! }
//!
//! Sightline::default().add_window_plugin(time_in_title).run();
//! ```
//!
//! # Tasks
//!
//! A task implements the traits in [`tick`]. Its trial is a [`WorldTrial`](trial::WorldTrial) of plugins, or any type of
//! your own that implements [`Trial`](tick::Trial).

mod attached;
mod builder;
mod catalogue;
mod cli;
mod commands;
mod headless;
mod headset_check;
mod launch;
pub mod window;
#[cfg(windows)]
mod windows;

use std::{
    io::{self, Write},
    process::ExitCode,
    sync::Arc,
};

pub use bevy::{self, math};
pub use builder::Sightline;
pub use serde_json;
pub use sightline_jobs as jobs;
pub use sightline_tick as tick;

/// The files that a task of your own opens, and their problems.
pub mod source {
    pub use sightline_files::{Library, Problem, Problems, Shelf, Source, Spanned};
}

/// Keywords of what is heard.
pub mod listening {
    pub use sightline_speech_to_text::{Refinement, keywords};
}

/// Choosing by gaze, for a task of your own.
pub mod gaze {
    pub use sightline_gaze::{Choice, Selector, Target};
}

/// A trial as a Bevy world, and the plugins that tasks share.
pub mod trial {
    pub use sightline_trial::{
        Clock, Finished, Frame, Participant, Readings, Signals, Staged, TakesKeys, Tick, TickSystems, TrialApp,
        TrialError, WorldTrial, emit, read, world_of,
    };
    pub use sightline_trial_cues::{AddModality, Cues, Indicated};
    pub use sightline_trial_gaze::{GazePlugin, GazeSelector, GazeSystems, GazeTargets, Selected, Selections};
    pub use sightline_trial_guidance::{
        Cueing, Guidance, GuidancePolicy, GuidanceSystems, Guided, Observed, Progress, UserModel,
    };
    pub use sightline_trial_models::{Answered, Ask, Draft, ModelSystems, ModelsPlugin};
}

/// What the assistant's messages and components are made of.
pub mod guidance {
    pub use sightline_guidance::{Change, Cue, Decision, Event, Mistake, Presentation, Sequence, Step, Target, Value};
}

/// The components of the task `cooking`.
pub mod kitchen {
    pub use sightline_kitchen::{
        Aim, Doneness, Door, Fixture, Food, Heat, Identity, Item, Kitchen, KitchenSystems, Knob, Mixture, Oil, Part,
        Place, Portion, Position, Served, Size, Spoonful, Utensil, Water,
    };
}

/// The components of the task `assembly`.
pub mod workshop {
    pub use sightline_workshop::{Item, Joint, Support};
}

/// What most plugins need, with Bevy's own prelude for apps and systems.
pub mod prelude {
    pub use bevy::{app::prelude::*, ecs::prelude::*};
    pub use serde_json::json;

    pub use crate::{
        Sightline,
        tick::{Measure, Signal, TICK_HZ},
        trial::{
            Clock, Finished, Frame, Guidance, Guided, Participant, Selections, Signals, Staged, Tick, TickSystems,
            TrialApp,
        },
        window::RunningTrial,
    };
}

/// The whole command line, with `tasks` beside the built-in ones: a [`Sightline`] with no plugins.
pub fn main(tasks: impl IntoIterator<Item = Arc<dyn tick::Task>>) -> ExitCode {
    tasks.into_iter().fold(Sightline::default(), Sightline::add_shared_task).run()
}

/// Prints a line of results. A reader that has stopped listening, as `head` does, is no failure.
fn print(line: impl std::fmt::Display) -> io::Result<()> {
    writeln!(io::stdout(), "{line}")
        .or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Tells the operator something. Unlike `eprintln!`, it cannot panic in the middle of a run.
fn tell(line: impl std::fmt::Display) {
    drop(writeln!(io::stderr(), "{line}"));
}

/// Tells why the program ends.
fn tell_failure(error: &anyhow::Error) {
    tell(format_args!("error: {error:#}"));
    #[cfg(windows)]
    windows::wait_for_reader();
}
