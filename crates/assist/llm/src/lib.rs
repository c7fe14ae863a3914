//! Language models, voices and embeddings, none of which ever holds up a frame. See `docs/reference/models.md`.
//!
//! A [`Prompt`] file makes a [`Request`](sightline_tick::Request). [`Jobs`] takes requests to an OpenAI-compatible
//! server, and a [`Speaker`] turns streaming text into sound, each on a thread of its own. An [`Embedder`] blocks,
//! and so belongs on a thread of its user's.

mod attempt_error;
mod chat;
mod check;
mod dialect;
mod embedder;
mod error;
mod jobs;
mod needs;
mod prompt;
mod queue;
mod schema;
mod scoring;
mod sentences;
mod servers;
mod service;
mod speaker;
mod synthesis;
mod thinking;
mod vectors;

pub use check::{check_model, check_study, plain_picture, with_sight};
pub use embedder::{Embedder, Embedding, EmbeddingError};
pub use error::Error;
pub use jobs::Jobs;
pub use needs::{adaptations, models_for, settings_for};
pub use prompt::Prompt;
pub use queue::MAX_REQUESTS;
pub use scoring::{Score, score};
pub use servers::{Offered, RECOMMENDED_MODEL, SERVERS, fetch_model, offered};
pub use sightline_settings::Settings;
pub use speaker::{Speaker, Voicing};
pub use synthesis::check_voice;
