//! The participant's own voice, and the transcript that lies beside its recording.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use base64::{Engine, engine::general_purpose::STANDARD};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A stretch of the participant's voice.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Aloud {
    /// When it began, on the recording's clock.
    pub start_us: u64,
    /// Base64 of each Opus packet: 20 ms of mono sound.
    packets: Vec<String>,
}

impl Aloud {
    /// The length of a packet.
    pub const PACKET_US: u64 = 20_000;

    /// Of packets that follow each other.
    pub fn pack(start_us: u64, packets: &[Vec<u8>]) -> Self {
        Self { start_us, packets: packets.iter().map(|packet| STANDARD.encode(packet)).collect() }
    }

    /// Each with its time.
    pub fn packets(&self) -> impl Iterator<Item = (u64, Vec<u8>)> {
        let time_us = |at: u64| self.start_us.saturating_add(at * Self::PACKET_US);
        self.packets.iter().zip(0..).filter_map(move |(packet, at)| Some((time_us(at), STANDARD.decode(packet).ok()?)))
    }
}

/// What a participant said in one recording, as a model heard it. It may be corrected by hand.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Transcript {
    format: Format,
    /// The model and its language.
    pub model: String,
    /// In order of time.
    pub sentences: Vec<Utterance>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Format {
    #[serde(rename = "think-aloud/1")]
    One,
}

/// One sentence.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Utterance {
    /// On the recording's clock.
    pub start_s: f64,
    /// Likewise.
    pub end_s: f64,
    /// Its words.
    pub text: String,
}

/// Why a transcript cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}\n    Correct it, or remove it and run `sightline transcribe` on its recording again.", path.display())]
pub struct TranscriptError {
    path: PathBuf,
    cause: io::Error,
}

impl Transcript {
    /// Of this release's format.
    pub fn new(model: String, sentences: Vec<Utterance>) -> Self {
        Self { format: Format::One, model, sentences }
    }

    /// Where that of a recording is kept.
    pub fn path(recording: &Path) -> PathBuf {
        recording.with_extension("transcript.json")
    }

    /// That beside a recording, if it has one.
    pub fn of(recording: &Path) -> Result<Option<Self>, TranscriptError> {
        let path = Self::path(recording);
        let read = match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.and_then(|text| Ok(serde_json::from_str(text.trim_start_matches('\u{feff}'))?)),
        };
        read.map_err(|cause| TranscriptError { path, cause })
    }

    /// Puts it beside its recording.
    pub fn save(&self, recording: &Path) -> io::Result<()> {
        sightline_files::write_whole(&Self::path(recording), &serde_json::to_vec_pretty(self)?)
    }
}
