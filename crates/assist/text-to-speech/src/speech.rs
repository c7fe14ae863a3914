//! Lines of text to sound, each synthesised once and then kept on disk.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::Cursor,
    path::Path,
};

use hound::{SampleFormat, WavReader, WavSpec, WavWriter};
use sha2::{Digest, Sha256};
use sightline_model_store::Store;
use sightline_tick::Clip;

use crate::{Error, phonemes, voice::Voice};

/// The longest line that is spoken: over half a minute of speech.
pub const MAX_LINE_CHARS: usize = 600;

/// The cache's folder. Its number rises when the same text would sound different.
const CACHE: &str = "speech-1";

/// How far [`speak`] has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    /// The voice is being downloaded.
    Download {
        /// Bytes.
        done: u64,
        /// Bytes.
        total: u64,
    },
    /// The lines that were not in the cache are being synthesised.
    Synthesis {
        /// Lines.
        done: u64,
        /// Lines.
        total: u64,
    },
}

/// The sound of each line, in the voice that [`Voice::load`] would. When all are in the cache, it needs neither the network
/// nor espeak-ng.
pub fn speak(
    store: &Store,
    voice: Option<&str>,
    lines: &[String],
    mut progress: impl FnMut(Progress),
) -> Result<BTreeMap<String, Clip>, Error> {
    if let Some(long) = lines.iter().find(|line| line.chars().count() > MAX_LINE_CHARS) {
        return Err(Error::LineTooLong { start: long.chars().take(40).collect() });
    }
    let (mut clips, mut missing) = (BTreeMap::new(), Vec::new());
    let checksum = if lines.is_empty() { String::new() } else { Voice::checksum(store, voice, &mut progress)? };
    // Within the models folder.
    let cached = |line: &str| {
        Path::new(CACHE).join(format!("{:x}.wav", Sha256::new().chain_update(&checksum).chain_update(line).finalize()))
    };
    for line in BTreeSet::from_iter(lines) {
        match read(&store.folder().join(cached(line))) {
            Ok(clip) => drop(clips.insert(line.clone(), clip)),
            Err(_) => missing.push(line),
        }
    }
    if missing.is_empty() {
        return Ok(clips);
    }

    // What fails quickly goes first.
    phonemes::check()?;
    store.make_folder(Path::new(CACHE))?;
    let voice = Voice::load(store, voice, &mut progress)?;
    let total = missing.len() as u64;
    progress(Progress::Synthesis { done: 0, total });
    for (line, done) in missing.into_iter().zip(1..) {
        let clip = voice.say(line)?;
        store.keep(&cached(line), &encode(&clip).map_err(|error| Error::Voice(error.to_string()))?)?;
        clips.insert(line.clone(), clip);
        progress(Progress::Synthesis { done, total });
    }
    Ok(clips)
}

fn read(path: &Path) -> hound::Result<Clip> {
    let mut wav = WavReader::open(path)?;
    Ok(Clip { rate_hz: wav.spec().sample_rate, samples: wav.samples().collect::<Result<_, _>>()? })
}

fn encode(clip: &Clip) -> hound::Result<Vec<u8>> {
    let spec =
        WavSpec { channels: 1, sample_rate: clip.rate_hz, bits_per_sample: 16, sample_format: SampleFormat::Int };
    let mut bytes = Cursor::new(Vec::new());
    let mut wav = WavWriter::new(&mut bytes, spec)?;
    clip.samples.iter().try_for_each(|&sample| wav.write_sample(sample))?;
    wav.finalize()?;
    Ok(bytes.into_inner())
}
