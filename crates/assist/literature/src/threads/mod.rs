//! From excerpts to a labelled tree of threads.

mod excerpts;
mod labels;
mod phrases;
mod tree;

pub use excerpts::RELEVANT;
pub(crate) use excerpts::{Passages, choose};
pub(crate) use labels::Labeller;
pub use labels::NEAR_DUPLICATE;
use serde::{Deserialize, Serialize};

use crate::paper::Excerpt;

/// The most top-level threads that can be asked for.
pub const MAX_THREADS: usize = 20;

/// A line of research. There are at most three levels of them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Thread {
    /// At most six words.
    pub label: String,
    /// Whether a language model worded the label. Otherwise it is a key phrase.
    pub by_model: bool,
    /// The place of its top-level thread, from 0.
    pub colour: usize,
    /// The most relevant first.
    pub children: Vec<Thread>,
    /// Those that are in none of its children, with each paper's together.
    pub excerpts: Vec<Excerpt>,
}

impl Thread {
    /// Its own and its descendants'.
    pub fn all_excerpts(&self) -> Vec<&Excerpt> {
        self.excerpts.iter().chain(self.children.iter().flat_map(Self::all_excerpts)).collect()
    }
}
