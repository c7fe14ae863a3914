//! Pretrained models: where they are kept, and how they are fetched.
//!
//! A [`Store`] is the models folder, and [`Store::fetch`] brings a [`PretrainedModel`] into it. All of it blocks, so
//! call it off the frame thread.

mod catalogue;
mod download;
mod error;
mod ggml;
mod mediapipe;
mod piper;
mod store;
mod whisper;

pub use catalogue::{EMBEDDER, MODELS, ModelFile, PretrainedModel, VOICE, VOICE_CONFIG, VOICE_WEIGHTS};
pub use download::get;
pub use error::Error;
pub use mediapipe::Mediapipe;
pub use store::Store;
pub use whisper::{LARGER_WHISPER, WHISPER, WHISPERS, Whisper};
