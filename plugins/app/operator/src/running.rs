//! Lets the window's systems read the trial.

use bevy::{
    ecs::system::{ReadOnlySystemParam, SystemParam, SystemParamItem},
    prelude::*,
};

use crate::run::Run;

/// The trial that is running or paused, for a system of the window. It cannot be changed from there: whatever changes a
/// trial must be one of its own systems, or it would not replay.
#[derive(SystemParam)]
pub struct RunningTrial<'w> {
    run: Option<Res<'w, Run>>,
}

impl RunningTrial<'_> {
    /// Its world. `None` between trials, and for a task whose trials have none.
    pub fn world(&self) -> Option<&World> {
        sightline_trial::world_of(self.run.as_ref()?.session.trial()?)
    }

    /// Looks at it as one of its own systems with the parameter `P` would, if the trial has that view.
    pub fn read<P: ReadOnlySystemParam + 'static, R>(&self, look: impl FnOnce(SystemParamItem<P>) -> R) -> Option<R> {
        sightline_trial::read::<P, R>(self.run.as_ref()?.session.trial()?, look)
    }
}
