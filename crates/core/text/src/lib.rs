//! What prose is made of: where its sentences end, and which of its words say little.

mod lines;
mod sentences;
mod words;

pub use lines::lines_needed;
pub use sentences::{CLOSERS, Splitter, is_stop};
pub use words::{Commonness, commonness};
