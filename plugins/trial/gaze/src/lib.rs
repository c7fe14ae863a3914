//! Selecting by gaze in a trial's world, and the ways of pointing that tasks share.
//!
//! A task gives entities [`GazeTargets`] in [`GazeSystems::Offer`]. The [`GazePlugin`] then casts the gaze at them,
//! keeps what it rests on in the [`GazeSelector`], and writes [`Selected`] for a press or a dwell.
//!
//! ```
//! use bevy_app::App;
//! use bevy_ecs::prelude::*;
//! use bevy_math::Vec3;
//! use sightline_gaze::Target;
//! use sightline_tick::{Body, Button, InputFrame, Ray, Sample, Trial};
//! use sightline_trial::{Finished, Tick, TickSystems, WorldTrial};
//! use sightline_trial_gaze::{GazePlugin, GazeTargets, Selected};
//!
//! fn plugin(app: &mut App) {
//!     app.add_plugins(GazePlugin).add_systems(Tick, finish.in_set(TickSystems::Simulate));
//!     app.world_mut().spawn(GazeTargets(vec![Target::round(7, Vec3::NEG_Z, 2.0)]));
//! }
//!
//! fn finish(mut selected: MessageReader<Selected>, mut finished: ResMut<Finished>) {
//!     finished.0 = selected.read().any(|choice| choice.id == 7);
//! }
//!
//! let body = Body { pointer: Some(Ray::through(Vec3::ZERO, Vec3::NEG_Z)), ..Body::default() };
//! let mut frame = InputFrame { samples: vec![Sample { time_us: 0, body }], ..InputFrame::default() };
//! frame.click(0, Button::Select);
//! let mut trial = WorldTrial::new(plugin)?;
//! trial.tick(&frame, &body, &mut Vec::new());
//! assert!(trial.is_finished());
//! # Ok::<(), sightline_trial::TrialError>(())
//! ```

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod eyes;
pub mod pointing;
mod selecting;
mod steering;
pub mod widgets;

pub use eyes::Eyes;
pub use pointing::{Mode, Mount};
pub use selecting::{GazePlugin, GazeSelector, GazeSystems, GazeTargets, Selected, Selections};
pub use steering::Steering;
