//! What enters and leaves every trial's world.

use bevy_derive::{Deref, DerefMut};
use bevy_ecs::prelude::*;
use serde_json::Value;
use sightline_tick::{Body, InputFrame, Mark, Signal, Stage, TICK_HZ, seconds};

/// What arrived for this tick.
#[derive(Resource, Debug, Default, Deref)]
pub struct Frame(pub(crate) InputFrame);

/// The participant's latest sample, which may be from an earlier frame.
#[derive(Resource, Debug, Default, Deref)]
pub struct Participant(pub(crate) Body);

/// The trial's own time, which starts at 0 and stands still in a pause.
#[derive(Resource, Debug, Default, Clone, Copy)]
pub struct Clock {
    pub(crate) ticks: u64,
}

impl Clock {
    /// How many ticks are over.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The same in microseconds, as the frame's samples and presses are timed.
    pub fn now_us(&self) -> u64 {
        self.ticks * 1_000_000 / TICK_HZ
    }

    /// The same in seconds.
    pub fn seconds(&self) -> f64 {
        seconds(self.ticks)
    }
}

/// What has happened in this tick so far, in order. The session records it and carries it out.
#[derive(Resource, Debug, Default, Deref, DerefMut)]
pub struct Signals(pub(crate) Vec<Signal>);

impl Signals {
    /// Puts a fact on the record, as a row of `events.csv`. `kind` is in snake case, and `data` is a JSON object.
    pub fn event(&mut self, kind: &'static str, data: Value) {
        self.push(Signal::Event { kind, data });
    }

    /// Tells the replay what to show.
    pub fn mark(&mut self, mark: Mark) {
        self.push(Signal::Mark(mark));
    }
}

/// A command that adds to [`Signals`]. It keeps a signal in order with those that other commands cause.
pub fn emit(signal: Signal) -> impl Command<Out = ()> {
    move |world: &mut World| world.resource_mut::<Signals>().push(signal)
}

/// What there is to see and hear after this tick. It is recorded, so a replay needs none of the trial's plugins.
#[derive(Resource, Debug, Default, Deref, DerefMut)]
pub struct Staged(pub(crate) Stage);

/// The latest sample of each stream that the study lets its task read, by the stream's name.
#[derive(Resource, Debug, Default, Deref)]
pub struct Readings(pub(crate) std::collections::BTreeMap<String, sightline_tick::Reading>);

impl Readings {
    /// Adds them to an order for a script, if there are any.
    #[doc(hidden)]
    pub fn add_to(&self, order: &mut Value) {
        for (name, it) in &self.0 {
            order["streams"][name] = serde_json::json!({ "time": it.time_us as f64 / 1e6, "values": it.values });
        }
    }
}

/// Set it to end the trial after this tick.
#[derive(Resource, Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Finished(pub bool);

/// While it is set, a keyboard's keys give their letters and do nothing else.
#[derive(Resource, Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct TakesKeys(pub bool);
