//! A task that a researcher has written in Python. See `docs/guides/python-task.md`.
//!
//! The script runs in another process, and answers each order with commands that end in a wait. The trial carries them
//! out in one tick, watches for the end of the wait, and then wakes the script with the next order. So onsets,
//! selections and times are the engine's, and the script's commands are inputs like any other.

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod cards;
mod commands;
mod desktop;
mod handling;
mod obeying;
mod parameters;
mod participant;
mod pointing;
mod sounds;
mod task;
mod things;
mod trial;
mod waiting;

pub use task::Scripted;
