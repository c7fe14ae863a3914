//! The order of a tick.

use bevy_app::App;
use bevy_ecs::{
    prelude::*,
    schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor},
};

use crate::{Clock, Finished, Frame, Participant, Signals, Staged, TakesKeys};

/// The one schedule of a trial. It runs once for each tick that is not paused.
#[derive(ScheduleLabel, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tick;

/// The phases of a [`Tick`], in running order.
///
/// The last two also run once before the first tick, so that the trial's things furnish the room during its
/// instructions. They must therefore only draw.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TickSystems {
    /// Takes in the frame: the head and hands, speech, and models' replies.
    Input,
    /// Finds what the gaze rests on and selects.
    Gaze,
    /// Moves the task's world on.
    Simulate,
    /// Lets the assistant follow, decide and speak.
    Assist,
    /// For a plugin that runs beside any task, and must follow all of that task's logic.
    FollowUp,
    /// For the logic of added plugins. The built-in tasks leave it empty, so a system here needs no further order.
    Extend,
    /// Draws on the [`Staged`] stage, which starts empty. The [`Clock`] has counted this tick by then.
    Present,
    /// For what added plugins draw. The built-in tasks leave it empty too.
    Overlay,
}

/// Present only while the stage is drawn outside a tick.
#[derive(Resource)]
pub(crate) struct OnlyPresenting;

#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Advancing;

pub(crate) fn plugin(app: &mut App) {
    use TickSystems::*;
    let mut tick = Schedule::new(Tick);
    tick.set_executor(SingleThreadedExecutor::new())
        .set_build_settings(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            hierarchy_detection: LogLevel::Ignore,
            ..Default::default()
        })
        .configure_sets((Input, Gaze, Simulate, Assist, FollowUp, Extend).chain().in_set(Advancing))
        .configure_sets((Advancing.run_if(not(resource_exists::<OnlyPresenting>)), Present, Overlay).chain())
        .add_systems(count_tick.after(Extend).in_set(Advancing));
    app.add_schedule(tick)
        .init_resource::<Frame>()
        .init_resource::<Participant>()
        .init_resource::<Clock>()
        .init_resource::<Signals>()
        .init_resource::<Staged>()
        .init_resource::<Finished>()
        .init_resource::<TakesKeys>();
}

fn count_tick(mut clock: ResMut<Clock>) {
    clock.ticks += 1;
}
