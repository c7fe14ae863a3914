//! A plugin that a program adds to a task that it did not write.

use std::sync::Arc;

use bevy_app::Plugin;
use sightline_tick::{Measure, Trial, TrialPlugin};

use crate::{WorldTrial, trial::measures_of};

struct Added<P> {
    task: String,
    plugin: P,
}

/// Makes a Bevy plugin one that a session adds to every trial of the task with that name.
pub fn for_task(task: &str, plugin: impl Plugin + Clone) -> Arc<dyn TrialPlugin> {
    Arc::new(Added { task: task.into(), plugin })
}

impl<P: Plugin + Clone> TrialPlugin for Added<P> {
    fn name(&self) -> &str {
        self.plugin.name()
    }

    fn task(&self) -> &str {
        &self.task
    }

    fn extend(&self, trial: Box<dyn Trial>) -> Result<(Box<dyn Trial>, Vec<Measure>), String> {
        let before = measures_of(&*trial).len();
        let trial = WorldTrial::extend(trial, self.plugin.clone())
            .map_err(|error| format!("the plugin {} cannot be added: {error}", self.name()))?;
        let added = measures_of(&trial).split_off(before);
        Ok((Box::new(trial), added))
    }
}
