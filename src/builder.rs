//! Puts a program together from tasks and plugins.

use std::{
    process::ExitCode,
    sync::{Arc, OnceLock},
};

use bevy::app::{App, Plugin};
use sightline_asking::{Asking, WithAsking};
use sightline_conversation::Conversation;
use sightline_kitchen::Cooking;
use sightline_notes::Notes;
use sightline_scripted::Scripted;
use sightline_selection::{Identification, Selection};
use sightline_tick::{Task, TrialPlugin};
use sightline_viewing::Viewing;
use sightline_workshop::Assembly;

use crate::{cli, tell_failure};

pub(crate) const COOKING_AND_ASKING: &str = "cooking-and-asking";

/// The one that is running.
static PROGRAM: OnceLock<Sightline> = OnceLock::new();

/// A program with all of Sightline's commands and tasks, and whatever you add. See [the crate's docs](crate).
#[must_use = "nothing happens until `run` is called"]
pub struct Sightline {
    pub(crate) tasks: Vec<Arc<dyn Task>>,
    pub(crate) trial_plugins: Vec<Arc<dyn TrialPlugin>>,
    pub(crate) window_plugins: Vec<Box<dyn Fn(&mut App) + Send + Sync>>,
}

impl Default for Sightline {
    fn default() -> Self {
        Self { tasks: Vec::new(), trial_plugins: Vec::new(), window_plugins: Vec::new() }
            .add_task(Cooking)
            .add_task(Assembly)
            .add_task(Viewing)
            .add_task(Scripted)
            .add_task(Selection)
            .add_task(Identification)
            .add_task(Notes)
            .add_task(Asking)
            .add_task(Conversation)
            .add_task(WithAsking(COOKING_AND_ASKING, Cooking))
    }
}

impl Sightline {
    /// Adds a task that study files can name. It replaces any task of the same name.
    pub fn add_task(self, task: impl Task + 'static) -> Self {
        self.add_shared_task(Arc::new(task))
    }

    pub(crate) fn add_shared_task(mut self, task: Arc<dyn Task>) -> Self {
        self.tasks.retain(|known| !known.name().eq_ignore_ascii_case(task.name()));
        self.tasks.push(task);
        self
    }

    /// Adds a plugin to the world of every trial of the task with that name, such as `cooking`. Its systems go in the
    /// [`Tick`](crate::trial::Tick) schedule. Recordings name it by [`Plugin::name`], and verify only where it is added.
    pub fn add_trial_plugin(mut self, task: &str, plugin: impl Plugin + Clone) -> Self {
        self.trial_plugins.push(sightline_trial::for_task(task, plugin));
        self
    }

    /// Adds a plugin to the window in which studies run. It can read the trial through
    /// [`RunningTrial`](crate::window::RunningTrial), and cannot change it. Nothing that it draws is recorded.
    pub fn add_window_plugin(mut self, plugin: impl Plugin + Clone) -> Self {
        self.window_plugins.push(Box::new(move |app| _ = app.add_plugins(plugin.clone())));
        self
    }

    /// Carries out the command line, once in a process. Results go to standard output, and all else to standard error.
    /// The exit status is 0 when done, 1 on failure and 2 on wrong usage.
    pub fn run(self) -> ExitCode {
        #[cfg(windows)]
        let _reader = crate::windows::PanicReader;
        let result = PROGRAM.get_or_init(|| self).check().and_then(|()| cli::run());
        result.map_or_else(
            |error| {
                tell_failure(&error);
                ExitCode::FAILURE
            },
            |()| ExitCode::SUCCESS,
        )
    }

    /// A plugin for a misspelt task would leave a study without it, unnoticed.
    fn check(&self) -> anyhow::Result<()> {
        let names = || self.tasks.iter().map(|task| task.name());
        for plugin in &self.trial_plugins {
            let (name, task) = (plugin.name(), plugin.task());
            anyhow::ensure!(
                names().any(|known| known.eq_ignore_ascii_case(task)),
                "the plugin {name} is added to an unknown task `{task}`\n    {}",
                sightline_files::suggest(task, names())
            );
        }
        Ok(())
    }
}

/// The program that is running.
pub(crate) fn program() -> &'static Sightline {
    PROGRAM.get_or_init(Sightline::default)
}
