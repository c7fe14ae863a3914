//! What every part of Sightline agrees on: the 90 Hz tick, what enters it and what comes out.
//!
//! An [`InputFrame`] enters, from a person, a simulated participant or a recording. A [`Trial`] of some [`Task`]
//! advances by one tick. It leaves a [`Stage`], which views draw, and [`Signal`]s, which happen once. Nothing here or
//! behind these traits reads a clock, a disk or a renderer, so the same inputs always give the same trial.
//!
//! Lengths are metres. The world's floor is `y = 0`, `+y` is up, and a pose looks along its `-z`.

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod camera;
mod desktop;
mod free_play;
mod input;
mod mark;
mod model;
mod panel;
mod phone;
mod pose;
mod profile;
mod room;
mod script;
mod stage;
mod task;
mod voice;

pub use camera::{Footage, Shot, Sight, Still, Subject};
pub use desktop::{Controls, Hint, Puppet};
pub use free_play::{FreePlay, PlayOption};
pub use input::{
    Body, Button, Command, Edge, Fingers, Gaze, GazeSource, Hand, InputFrame, Reading, Report, Sample, Side,
};
pub use mark::{Caption, Lane, Mark, PlanMark, PlannedStep};
pub use model::{Answer, Cost, Failure, Fault, Message, Needs, Picture, Priority, Probe, Reply, Request, Role};
pub use panel::{Align, Panel, Tone, Widget, WidgetKind};
pub use phone::{DOUBLE_US, PHONE_PANEL, PhoneAct, PhoneInput, TAKES_DOUBLE};
pub use pose::{Pose, Ray};
#[doc(hidden)]
pub use profile::{HeldButtons, InputProfile};
#[doc(hidden)]
pub use room::{Room, Solid};
#[doc(hidden)]
pub use script::{Script, WIZARD};
pub use stage::{Clip, Hum, Signal, Sound, Stage, Thing};
pub use task::{Actor, Aide, AskButton, Measure, Outcome, Plan, Settings, Setup, Task, Trial};
#[doc(hidden)]
pub use task::{Declared, TrialPlugin};
pub use voice::{Heard, Sentence, Speak, Spoken};

/// Ticks in a second.
pub const TICK_HZ: u64 = 90;

/// The length of a tick in seconds.
pub const TICK_S: f32 = 1.0 / TICK_HZ as f32;

/// The seconds that `ticks` last.
pub fn seconds(ticks: u64) -> f64 {
    ticks as f64 / TICK_HZ as f64
}

/// The whole ticks in a time.
pub const fn ticks(seconds: f32) -> u64 {
    (seconds * TICK_HZ as f32) as u64
}
