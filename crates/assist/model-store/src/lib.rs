//! Pretrained models: where they are kept, how they are fetched, and speech from text.
//!
//! [`Settings`] say which models and services this machine uses.
//! A [`Store`] is the models folder. [`Store::fetch`] brings a [`Model`] into it, and [`speak`] turns lines of text
//! into [`Clip`]s, fetching the voice if it is needed. All of it blocks, so call it off the frame thread.

mod catalogue;
mod download;
mod error;
mod ggml;
mod mediapipe;
mod phonemes;
mod settings;
mod speech;
mod store;
mod voice;
mod whisper;

pub use catalogue::{EMBEDDER, MODELS, Model, ModelFile, VOICE};
pub use download::get;
pub use error::Error;
pub use mediapipe::Mediapipe;
pub use phonemes::check as check_espeak;
pub use settings::{Secret, Settings, VoiceService};
pub use sightline_tick::Clip;
pub use speech::{MAX_LINE_CHARS, Progress, speak};
pub use store::Store;
pub use voice::Voice;
pub use whisper::{WHISPER, WHISPERS, Whisper};
