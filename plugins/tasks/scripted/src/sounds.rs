//! What a script can play: Sightline's own short sounds, and WAV files.

use std::{io::Cursor, path::Path};

use base64::{Engine, engine::general_purpose::STANDARD};
use hound::{SampleFormat, WavReader};
use sightline_files::{Library, Problem, Source, Spanned};
use sightline_tick::{Clip, Sound};

const MAX_BYTES: u64 = 32 << 20;

pub const BUILT_IN: [(&str, Sound); 6] = [
    ("chime", Sound::Chime),
    ("chop", Sound::Chop),
    ("click", Sound::Click),
    ("clink", Sound::Clink),
    ("shake", Sound::Shake),
    ("thud", Sound::Thud),
];

/// Opens a WAV file, as base64.
pub fn follow(name: &Spanned<String>, from: &Source, library: &Library) -> Result<Source, Problem> {
    let pack = |path: &Path| {
        let fault =
            |cause: String| (format!("{name} {cause}"), "Save it as a 16-bit PCM WAV file of at most 32 MiB.".into());
        if path.metadata().is_ok_and(|about| about.len() > MAX_BYTES) {
            return Err(fault("is too large".into()));
        }
        let bytes = std::fs::read(path).map_err(|error| fault(format!("cannot be read: {error}")))?;
        decode(&bytes).map(|_| STANDARD.encode(bytes)).map_err(|error| fault(format!("cannot be played: {error}")))
    };
    library.embed("sound", name, from, pack)
}

pub fn clip(file: &Source) -> Result<Clip, String> {
    let bytes = STANDARD.decode(file.text()).map_err(|error| error.to_string())?;
    decode(&bytes).map_err(|error| error.to_string())
}

/// With its channels mixed.
fn decode(bytes: &[u8]) -> Result<Clip, hound::Error> {
    let mut reader = WavReader::new(Cursor::new(bytes))?;
    let spec = reader.spec();
    let full = (1_u64 << (spec.bits_per_sample.clamp(1, 32) - 1)) as f32;
    let samples: Vec<f32> = match spec.sample_format {
        SampleFormat::Float => reader.samples().collect::<Result<_, _>>()?,
        SampleFormat::Int => {
            reader.samples::<i32>().map(|it| Ok(it? as f32 / full)).collect::<Result<_, hound::Error>>()?
        }
    };
    let mixed = |frame: &[f32]| (frame.iter().sum::<f32>() / frame.len() as f32 * 32768.0) as i16;
    Ok(Clip {
        rate_hz: spec.sample_rate.max(1),
        samples: samples.chunks(spec.channels.max(1).into()).map(mixed).collect(),
    })
}
