//! The Piper voice, run by rten.

use std::{
    collections::BTreeMap,
    error::Error as Fault,
    fs, io,
    path::{Path, PathBuf},
};

use rten_tensor::{NdTensor, Tensor, prelude::*};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use sightline_model_store::{Store, VOICE, VOICE_WEIGHTS};
use sightline_tick::Clip;
use unicode_normalization::UnicodeNormalization;

use crate::{Error, Progress, phonemes::phonemes};

/// Every line peaks at this fraction of full scale, so that none is lost and none startles.
const PEAK: f32 = 0.7;

/// The local voice, loaded.
pub struct Voice {
    network: rten::Model,
    config: Config,
}

#[derive(Deserialize)]
struct Config {
    audio: Audio,
    espeak: Espeak,
    inference: Inference,
    phoneme_id_map: BTreeMap<String, Vec<i32>>,
    /// `text` for a voice that reads letters.
    phoneme_type: Option<String>,
}

#[derive(Deserialize)]
struct Audio {
    sample_rate: u32,
}

#[derive(Deserialize)]
struct Espeak {
    voice: String,
}

#[derive(Deserialize)]
struct Inference {
    noise_scale: f32,
    length_scale: f32,
    noise_w: f32,
}

impl Voice {
    /// Fetches a voice if need be. `name` is a Piper voice's or the path of its `.onnx` file, and none is the English one.
    pub fn load(store: &Store, name: Option<&str>, progress: impl FnMut(Progress)) -> Result<Self, Error> {
        let path = locate(store, name, progress)?;
        let load = || -> Result<Self, Box<dyn Fault>> {
            let config = serde_json::from_slice(&fs::read(path.with_added_extension("json"))?)?;
            Ok(Self { network: rten::Model::load_file(&path)?, config })
        };
        load().map_err(|fault| Error::NoVoice { path: path.clone(), cause: fault.to_string() })
    }

    /// What tells a voice from any other. It is fetched for that, unless it is the pinned one.
    pub fn checksum(store: &Store, name: Option<&str>, progress: impl FnMut(Progress)) -> Result<String, Error> {
        if name.is_none_or(|name| name == VOICE.name) {
            return Ok(VOICE_WEIGHTS.sha256.into());
        }
        let (weights, mut hash) = (locate(store, name, progress)?, Sha256::new());
        for path in [weights.with_added_extension("json"), weights] {
            let read = fs::File::open(&path).and_then(|mut file| io::copy(&mut file, &mut hash));
            read.map_err(|error| Error::NoVoice { path, cause: error.to_string() })?;
        }
        Ok(format!("{:x}", hash.finalize()))
    }

    /// The sound of a line, which is kept nowhere.
    pub fn say(&self, text: &str) -> Result<Clip, Error> {
        let reads_letters = self.config.phoneme_type.as_deref() == Some("text");
        let ipa = if reads_letters { text.to_lowercase() } else { phonemes(text, &self.config.espeak.voice)? };
        let wave = self.run(&ipa).map_err(|fault| Error::Voice(fault.to_string()))?;
        // The floor keeps a line with nothing to pronounce from becoming loud breath.
        let gain = f32::from(i16::MAX) * PEAK / wave.iter().fold(0.1, |peak: f32, sample| peak.max(sample.abs()));
        let samples = wave.iter().map(|sample| (sample * gain) as i16).collect();
        Ok(Clip { rate_hz: self.config.audio.sample_rate, samples })
    }

    fn run(&self, ipa: &str) -> Result<Vec<f32>, Box<dyn Fault>> {
        // Piper was trained on `^`, the phonemes and `$`, with `_` between them all, and with ç as c and its cedilla.
        let id = |symbol: char| self.config.phoneme_id_map.get(&symbol.to_string());
        let symbols = std::iter::once('^').chain(ipa.nfd()).filter(|&symbol| id(symbol).is_some());
        let ids =
            Vec::from_iter(symbols.flat_map(|symbol| [symbol, '_']).chain(['$']).filter_map(id).flatten().copied());
        let Inference { noise_scale, length_scale, noise_w } = self.config.inference;
        let node = |name| self.network.node_id(name);
        let mut inputs = vec![
            (node("input_lengths")?, NdTensor::from([ids.len() as i32]).into()),
            (node("input")?, NdTensor::from_data([1, ids.len()], ids).into()),
            (node("scales")?, NdTensor::from([noise_scale, length_scale, noise_w]).into()),
        ];
        // Of a voice with several speakers, the first speaks.
        inputs.extend(node("sid").map(|speaker| (speaker, NdTensor::from([0_i32]).into())));
        let [wave] = self.network.run_n(inputs, [node("output")?], None)?;
        Ok(Tensor::<f32>::try_from(wave)?.to_vec())
    }
}

fn locate(store: &Store, name: Option<&str>, mut progress: impl FnMut(Progress)) -> Result<PathBuf, Error> {
    match name.unwrap_or(VOICE.name) {
        file if Path::new(file).is_absolute() => Ok(file.into()),
        name => Ok(store.fetch_voice(name, |done, total| progress(Progress::Download { done, total }))?),
    }
}
