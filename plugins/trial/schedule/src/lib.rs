//! A trial as a Bevy [`World`](bevy_ecs::world::World), which one schedule advances 90 times a second.
//!
//! A [`WorldTrial`] is built from plugins. They add systems to the [`Tick`] schedule, each in one of the
//! [`TickSystems`]. A system reads what entered the tick from [`Frame`], [`Participant`] and [`Clock`]. It says what
//! happened through [`Signals`], and draws on the [`Staged`] stage. All other state is the plugins' own components.
//!
//! The schedule runs on one thread, and refuses two systems that use the same data in no set order. So the same
//! inputs always give the same trial, provided that no system reads a clock, a file or the order of a query.
//!
//! ```
//! use bevy_app::App;
//! use bevy_ecs::prelude::*;
//! use sightline_tick::{Body, Button, InputFrame, Measure, Trial};
//! use sightline_trial::{Finished, Frame, Tick, TickSystems, TrialApp, WorldTrial};
//!
//! #[derive(Component)]
//! struct Presses(usize);
//!
//! fn plugin(app: &mut App) {
//!     let measure = Measure { name: "presses", unit: "", meaning: "How often a button was pressed." };
//!     app.add_systems(Tick, count.in_set(TickSystems::Simulate))
//!         .add_measure(measure, |presses: Single<&Presses>| Some(presses.0 as f64));
//!     app.world_mut().spawn(Presses(0));
//! }
//!
//! fn count(frame: Res<Frame>, mut presses: Single<&mut Presses>, mut finished: ResMut<Finished>) {
//!     presses.0 += frame.presses().count();
//!     finished.0 = presses.0 >= 1;
//! }
//!
//! let mut trial = WorldTrial::new(plugin)?;
//! let mut frame = InputFrame::default();
//! frame.click(0, Button::Select);
//! trial.tick(&frame, &Body::default(), &mut Vec::new());
//! assert!(trial.is_finished());
//! assert_eq!(trial.outcome().measures["presses"], 1.0);
//! # Ok::<(), sightline_trial::TrialError>(())
//! ```

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod added;
mod readers;
mod resources;
mod schedule;
mod trial;

pub use added::for_task;
pub use readers::{TrialApp, read, situation};
pub use resources::{Clock, Finished, Frame, Participant, Readings, Signals, Staged, TakesKeys, emit};
pub use schedule::{Tick, TickSystems};
pub use trial::{TrialError, WorldTrial, world_of};
