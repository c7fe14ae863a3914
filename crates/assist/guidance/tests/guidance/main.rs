//! The assistant as an application uses it, on the built-in dishes and with no kitchen.
#![allow(clippy::unwrap_used, reason = "test helpers")]

mod adaptation;
mod any_actions;
mod earlier;
mod files;
mod forecasts;
mod instances;
mod learning;
mod logs;
mod planning;
mod schedules;
mod shape;
mod tracking;
mod world;
