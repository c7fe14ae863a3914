//! AMMA: an assistant that adapts to a person's progress, preferences and capabilities, after Yang et al. (2024).
//!
//! An [`Activity`] is read from TOML files. The application reports what it senses as [`Action`]s. A [`Tracker`],
//! generated from the activity, works out from the state of things what is left to do, mistakes included. A
//! [`Guide`] plans with a [`UserModel`], and says which step to cue and how. An [`Assistant`] holds all three.
//!
//! The same three work without a person at hand: on a whole activity as a [`Plan`], on a [`Log`] of one performance,
//! and on a [`History`] of many.
//!
//! This crate knows no particular activity, and reads no clock.

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod activity;
mod assistant;
mod gantt;
mod log;
mod modality;
mod plan;
mod planner;
mod rehearsal;
mod tracker;
mod user_model;

pub use activity::{Activity, Confirmed, PERSON, Resource, Sign, Spot, Step, Translate, Wait, World, WrittenId};
pub use assistant::{
    Assistant, Choice, Cue, Decision, Event, Guide, Policy, Presentation, Sequence, Situation, Slot, Timer,
};
pub use log::{Lapse, LapseKind, Log};
pub use modality::Modalities;
pub use plan::{Plan, PlannedStep};
pub use rehearsal::rehearse;
pub use tracker::{Action, Change, Loss, Mistake, Target, Targets, Tracker, Value};
pub use user_model::{Estimate, Estimator, Forecast, History, StepTimes, Timing, UserModel};
