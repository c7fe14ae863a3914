//! Speech from text, with a Piper voice on this machine.
//!
//! [`speak`] turns lines of text into [`Clip`](sightline_tick::Clip)s and keeps them, fetching the [`Voice`] if it is
//! needed. All of it blocks, so call it off the frame thread.

mod error;
mod phonemes;
mod speech;
mod voice;

pub use error::Error;
pub use phonemes::{check as check_espeak, mechanical_speech};
pub use speech::{MAX_LINE_CHARS, Progress, speak};
pub use voice::Voice;
