//! From a microphone or an audio file to timed sentences and their keywords.
//!
//! A [`Listener`] runs two threads. One reads the [`Input`] and makes frames of it: 16 ms, mono, 16 kHz. The other
//! finds the voice in them, has the [`SpeechModel`] transcribe the open sentence at each pause, and tells what is
//! final.

mod capture;
mod channels;
mod cues;
mod error;
mod feed;
mod file;
mod frames;
mod ggml;
mod joined;
mod keywords;
mod listener;
mod microphone;
mod mixer;
mod model;
mod recorded;
mod refinement;
mod sentences;
mod tape;
mod think_aloud;
mod transcriber;
mod wave;
mod whisper;
mod words;

pub use channels::watch_channels;
pub use error::Error;
pub use feed::Feed;
pub use keywords::{MAX_KEYWORDS, content_words, keywords};
pub use listener::{Event, Input, Listener, MAX_BACKLOG, Status};
pub use microphone::{Microphone, microphones, try_microphone, watch_levels};
pub use model::SpeechModel;
pub use recorded::{Transcript, cached_transcript, clip};
pub use refinement::Refinement;
pub use sentences::sentences;
pub use think_aloud::{VoiceRecorder, VoiceState};
pub use words::{Recogniser, Word};
