//! The cooking task: a kitchen that senses hands, AMMA guiding in it, and those who cook there without a headset.
//!
//! Each food, vessel, tool, fixture and door is an entity. Items have an [`Identity`], a [`Position`] and a [`Place`];
//! food has [`Food`], [`Doneness`] and perhaps [`Mixture`], and vessels have [`Heat`] and [`Water`]. [`KitchenSystems`] move and heat them,
//! and [`Kitchen`] tells a system of your own what is where. Writing to a component changes the meal:
//!
//! ```
//! use bevy_app::App;
//! use bevy_ecs::prelude::*;
//! use sightline_kitchen::Knob;
//! use sightline_trial::{Clock, Tick, TickSystems};
//!
//! /// After a minute, every burner goes out.
//! fn plugin(app: &mut App) {
//!     app.add_systems(Tick, cut_the_gas.in_set(TickSystems::Extend));
//! }
//!
//! fn cut_the_gas(clock: Res<Clock>, mut knobs: Query<&mut Knob>) {
//!     if clock.ticks() == 60 * 90 {
//!         knobs.iter_mut().for_each(|mut knob| knob.level = 0);
//!     }
//! }
//! # assert!(sightline_trial::WorldTrial::new(plugin).is_ok());
//! ```
//!
//! `simulation` is the place. `trial` joins it to an assistant, and measures. `desktop` and `cook` stand outside the
//! tick and only make hands, with the `motion`s that they share.

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod abilities;
mod chore;
mod cook;
mod desktop;
pub mod free_play;
mod layout;
mod motion;
mod recipes;
mod signs;
mod simulation;
mod stock;
mod task;
mod trial;

#[doc(hidden)]
pub use cook::hidden_uptake_s;
pub use simulation::{
    Aim, Doneness, Door, Fixture, Food, Heat, Identity, Item, Kitchen, KitchenSystems, Knob, Mixture, Oil, Part, Place,
    Portion, Position, Served, Size, Spoonful, Utensil, Water,
};
pub use task::{Cooking, built_in_kitchen, check_activity, check_activity_in, check_scene};
