//! A researcher's Python scripts: reads one with its imports, has it described, and runs it in a process of its own.
//!
//! The package in `python/sightline` is carried in the program, so a script needs only Python 3.10 or later. Orders and
//! answers are lines of JSON, which `_host.py` there reads and writes.

mod description;
mod interpreter;
mod process;
mod runner;

pub use description::{Described, Description, Kind, Mention, Parameter, is_script};
pub use runner::Runner;
