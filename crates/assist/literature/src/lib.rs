//! Synergi: from a clipped passage to an outline of the literature. See `docs/reference/literature.md`.
//!
//! A [`Document`] is what a PDF cites, and where. A [`Query`] gathers the [`Graph`] around its seeds, has a [`Ranker`]
//! choose 30 papers, and sorts their sentences into [`Thread`]s. A [`Server`] shows the reader and the outline editor,
//! and keeps the user's work. All of it blocks, and none of it is part of a study's tick.

mod cache;
mod catalogue;
mod database;
mod desk;
mod error;
mod graph;
mod meaning;
mod net;
mod notes;
mod open_access;
mod paper;
mod pdf;
mod progress;
mod rank;
mod search;
mod server;
mod setup;
mod text;
mod threads;

pub use desk::erase_notes;
pub use error::Error;
pub use graph::Graph;
pub use net::Limits;
pub use notes::read_notes;
pub use paper::{Excerpt, Mark, Paper};
pub use pdf::{Context, Document};
pub use progress::{Listener, Progress};
pub use rank::{Likeness, Ranker, marginals};
pub use search::{Findings, Query, Recommendation};
pub use server::Server;
pub use setup::Setup;
pub use threads::{MAX_THREADS, NEAR_DUPLICATE, RELEVANT, Thread};
