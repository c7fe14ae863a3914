//! The one [`Trial`] that owns a world.

use std::{any::Any, mem};

use bevy_app::{App, Plugins};
use bevy_ecs::{message::MessageRegistry, prelude::*};
use sightline_tick::{Body, InputFrame, Measure, Outcome, Signal, Stage, Trial};

use crate::{
    Finished, Frame, Participant, Signals, Staged, TakesKeys, Tick,
    readers::{self, Readers},
    schedule::{self, OnlyPresenting},
};

/// A trial whose state is a world, and whose logic is the systems of its [`Tick`] schedule.
pub struct WorldTrial {
    world: World,
    /// These two are kept outside the world, since taking each out of it and back would cost more than most systems.
    tick: Schedule,
    messages: MessageRegistry,
}

/// Why plugins do not make a trial.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TrialError {
    /// Bevy's account of the systems that have no order, or a circular one.
    #[error(
        "the trial's systems have no single order: {0}\n    Put an added system in `TickSystems::Extend` or `Overlay`, \
         and order those within a set with `chain`, `before` or `after`."
    )]
    Order(String),
    /// The name of a schedule other than [`Tick`] that has systems.
    #[error("a trial never runs the schedule `{0}`\n    Add systems to `Tick`, and spawn in the plugin's `build`.")]
    Schedule(String),
    /// Plugins were to be added to a trial that is no [`WorldTrial`].
    #[error("this task's trials have no world to add a plugin to\n    Start them as a `WorldTrial`.")]
    NoWorld,
}

/// So that [`Plan::start`](sightline_tick::Plan::start) can use `?`.
impl From<TrialError> for String {
    fn from(error: TrialError) -> Self {
        error.to_string()
    }
}

impl WorldTrial {
    /// A trial that is ready for its first tick.
    pub fn new<M>(plugins: impl Plugins<M>) -> Result<Self, TrialError> {
        let mut app = App::empty();
        app.init_resource::<Readers>()
            .init_resource::<crate::Readings>()
            .add_plugins(schedule::plugin)
            .add_plugins(plugins);
        Self::from_app(app)
    }

    /// Adds plugins to a trial that has not begun.
    pub fn extend<M>(trial: Box<dyn Trial>, plugins: impl Plugins<M>) -> Result<Self, TrialError> {
        let Self { world, tick, messages } = *(trial as Box<dyn Any>).downcast().map_err(|_| TrialError::NoWorld)?;
        let mut app = App::empty();
        *app.world_mut() = world;
        app.insert_resource(messages).add_schedule(tick).add_plugins(plugins);
        Self::from_app(app)
    }

    /// Its state. Writing to a component changes the trial, but is not recorded: only a system's writes replay.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    fn from_app(mut app: App) -> Result<Self, TrialError> {
        app.finish();
        app.cleanup();
        let mut world = mem::replace(app.world_mut(), World::new());
        let mut schedules = world.resource_mut::<Schedules>();
        let mut tick = schedules.remove(Tick).unwrap_or_else(|| Schedule::new(Tick));
        // Every app has this one, for its messages.
        schedules.remove(bevy_app::First);
        if let Some(idle) = schedules.iter().map(|(label, _)| format!("{label:?}")).min() {
            return Err(TrialError::Schedule(idle));
        }
        tick.initialize(&mut world).map_err(|error| TrialError::Order(error.to_string(tick.graph(), &world)))?;
        let mut trial = Self { messages: world.remove_resource().unwrap_or_default(), world, tick };
        trial.world.insert_resource(OnlyPresenting);
        trial.run();
        trial.world.remove_resource::<OnlyPresenting>();
        Ok(trial)
    }

    fn run(&mut self) {
        self.world.resource_mut::<Staged>().clear();
        self.tick.run(&mut self.world);
    }
}

impl Trial for WorldTrial {
    fn tick(&mut self, frame: &InputFrame, body: &Body, signals: &mut Vec<Signal>) {
        if self.is_finished() {
            return;
        }
        self.world.resource_mut::<Frame>().0.clone_from(frame);
        self.world.resource_mut::<Participant>().0 = *body;
        for reading in &frame.readings {
            self.world.resource_mut::<crate::Readings>().0.insert(reading.stream.clone(), reading.clone());
        }
        self.run();
        signals.append(&mut self.world.resource_mut::<Signals>());
        // Old messages and the notes of removed components would pile up.
        let since = self.world.last_change_tick();
        self.messages.run_updates(&mut self.world, since);
        self.world.clear_trackers();
    }

    fn stage(&self, stage: &mut Stage) {
        let staged = self.world.resource::<Staged>();
        stage.things.extend_from_slice(&staged.things);
        stage.panels.extend_from_slice(&staged.panels);
        stage.hums.extend_from_slice(&staged.hums);
        (stage.beacon, stage.aim) = (staged.beacon, staged.aim);
    }

    fn takes_keys(&self) -> bool {
        self.world.resource::<TakesKeys>().0
    }

    fn situation(&self) -> Option<String> {
        readers::situation(&self.world)
    }

    fn is_finished(&self) -> bool {
        self.world.resource::<Finished>().0
    }

    fn outcome(&self) -> Outcome {
        readers::outcome(&self.world)
    }
}

/// The world of a trial, if it has one.
pub fn world_of(trial: &dyn Trial) -> Option<&World> {
    (trial as &dyn Any).downcast_ref::<WorldTrial>().map(|trial| &trial.world)
}

/// Those that were [added](crate::TrialApp::add_measure) to a trial.
pub(crate) fn measures_of(trial: &dyn Trial) -> Vec<Measure> {
    world_of(trial).map(readers::measures).unwrap_or_default()
}
