//! Speech on disk.

use base64::{Engine, engine::general_purpose::STANDARD};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sightline_tick::Clip;

/// The sound of a line, stored when it is first said.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Voice {
    /// The words.
    pub line: String,
    /// Samples in a second.
    rate_hz: u32,
    /// Base64 of the samples: mono, signed, 16 bits, little-endian.
    pcm: String,
}

impl Voice {
    pub(crate) fn pack(line: String, clip: &Clip) -> Self {
        let bytes: Vec<u8> = clip.samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
        Self { line, rate_hz: clip.rate_hz, pcm: STANDARD.encode(bytes) }
    }

    /// `None` if it is no sound at all.
    pub fn clip(&self) -> Option<Clip> {
        let bytes = STANDARD.decode(&self.pcm).ok().filter(|_| self.rate_hz > 0)?;
        let samples = bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
        Some(Clip { rate_hz: self.rate_hz, samples })
    }
}
