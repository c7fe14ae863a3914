//! The assistant as an application uses it, on the built-in dishes and with no kitchen.
#![allow(clippy::unwrap_used, reason = "test helpers")]

mod any_actions;
mod files;
mod learning;
mod planning;
mod tracking;
mod world;
