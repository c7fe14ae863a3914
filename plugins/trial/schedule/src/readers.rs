//! Reading a trial's world from outside its tick: its results, and what simulated participants and views see of it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use bevy_app::App;
use bevy_ecs::{
    prelude::*,
    system::{BoxedReadOnlySystem, ReadOnlySystemParam, SystemParamItem, SystemState},
};
use sightline_tick::{Measure, Outcome, Trial};

use crate::world_of;

/// Tells how a trial is read. The systems that it takes cannot change the world, and run only when they are asked:
/// about once a second, and at the trial's end.
pub trait TrialApp {
    /// Adds a column to `trials.csv`, with the system that gives its value so far. `None` leaves the cell empty.
    fn add_measure<M>(
        &mut self,
        measure: Measure,
        value: impl IntoSystem<(), Option<f64>, M, System: ReadOnlySystem>,
    ) -> &mut Self;

    /// Adds a system that fills in the [`Outcome`] of a task, which names its own measures. They run in the order in
    /// which they were added.
    fn add_outcome<M>(
        &mut self,
        fill: impl IntoSystem<InMut<'static, Outcome>, (), M, System: ReadOnlySystem>,
    ) -> &mut Self;

    /// Sets the system that gives [`Trial::situation`].
    fn set_situation<M>(&mut self, words: impl IntoSystem<(), Option<String>, M, System: ReadOnlySystem>) -> &mut Self;

    /// Lets [`read`] take a system parameter of that type.
    fn add_view<P: ReadOnlySystemParam + 'static>(&mut self) -> &mut Self;
}

#[derive(Resource, Default)]
pub(crate) struct Readers(Mutex<Systems>);

#[derive(Default)]
struct Systems {
    outcomes: Vec<BoxedReadOnlySystem<InMut<'static, Outcome>>>,
    measures: Vec<(Measure, BoxedReadOnlySystem<(), Option<f64>>)>,
    situation: Option<BoxedReadOnlySystem<(), Option<String>>>,
}

#[derive(Resource)]
struct View<P: ReadOnlySystemParam + 'static>(Mutex<SystemState<P>>);

impl TrialApp for App {
    fn add_measure<M>(
        &mut self,
        measure: Measure,
        value: impl IntoSystem<(), Option<f64>, M, System: ReadOnlySystem>,
    ) -> &mut Self {
        let system = initialised(self, value);
        systems(self.world()).measures.push((measure, system));
        self
    }

    fn add_outcome<M>(
        &mut self,
        fill: impl IntoSystem<InMut<'static, Outcome>, (), M, System: ReadOnlySystem>,
    ) -> &mut Self {
        let system = initialised(self, fill);
        systems(self.world()).outcomes.push(system);
        self
    }

    fn set_situation<M>(&mut self, words: impl IntoSystem<(), Option<String>, M, System: ReadOnlySystem>) -> &mut Self {
        let system = initialised(self, words);
        systems(self.world()).situation = Some(system);
        self
    }

    fn add_view<P: ReadOnlySystemParam + 'static>(&mut self) -> &mut Self {
        let state = SystemState::<P>::new(self.world_mut());
        self.insert_resource(View(Mutex::new(state)))
    }
}

/// Looks at a trial as a system with the parameter `P` would. `None` if the trial has no [such
/// view](TrialApp::add_view), as one of another task has not. `look` must not read the same view again.
pub fn read<P: ReadOnlySystemParam + 'static, R>(
    trial: &dyn Trial,
    look: impl FnOnce(SystemParamItem<P>) -> R,
) -> Option<R> {
    let world = world_of(trial)?;
    let mut state = world.get_resource::<View<P>>()?.0.lock().unwrap_or_else(PoisonError::into_inner);
    state.get(world).ok().map(look)
}

pub(crate) fn outcome(world: &World) -> Outcome {
    let (mut outcome, mut systems) = (Outcome::default(), systems(world));
    for fill in &mut systems.outcomes {
        answer(fill.run_readonly(&mut outcome, world));
    }
    for (measure, value) in &mut systems.measures {
        outcome.measures.extend(answer(value.run_readonly((), world)).map(|value| (measure.name.into(), value)));
    }
    outcome
}

/// What the participant is to do now, as the task [words it](TrialApp::set_situation).
pub fn situation(world: &World) -> Option<String> {
    answer(systems(world).situation.as_mut()?.run_readonly((), world))
}

pub(crate) fn measures(world: &World) -> Vec<Measure> {
    systems(world).measures.iter().map(|(measure, _)| *measure).collect()
}

/// A system is skipped when its `Single` matches nothing. One that fails is a fault of the program, as in the tick,
/// and must not pass for a missing value.
fn answer<T: Default>(result: Result<T, bevy_ecs::system::RunSystemError>) -> T {
    match result {
        Err(bevy_ecs::system::RunSystemError::Failed(error)) => panic!("a trial cannot be read: {error}"),
        other => other.unwrap_or_default(),
    }
}

fn systems(world: &World) -> MutexGuard<'_, Systems> {
    world.resource::<Readers>().0.lock().unwrap_or_else(PoisonError::into_inner)
}

fn initialised<I: SystemInput + 'static, O: 'static, M>(
    app: &mut App,
    system: impl IntoSystem<I, O, M, System: ReadOnlySystem>,
) -> BoxedReadOnlySystem<I, O> {
    let mut system = IntoSystem::into_system(system);
    system.initialize(app.world_mut());
    Box::new(system)
}
