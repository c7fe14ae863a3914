//! The Piper voice, run by rten.

use std::{collections::BTreeMap, error::Error as Fault, fs};

use rten_tensor::{NdTensor, Tensor, prelude::*};
use serde::Deserialize;
use sightline_model_store::{Store, VOICE, VOICE_CONFIG, VOICE_WEIGHTS};
use sightline_tick::Clip;

use crate::{Error, phonemes::phonemes};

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
    phoneme_id_map: BTreeMap<char, Vec<i32>>,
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
    /// From a store that has fetched it.
    pub fn load(store: &Store) -> Result<Self, Error> {
        let load = || -> Result<Self, Box<dyn Fault>> {
            let config = serde_json::from_slice(&fs::read(store.path(&VOICE, &VOICE_CONFIG))?)?;
            Ok(Self { network: rten::Model::load_file(store.path(&VOICE, &VOICE_WEIGHTS))?, config })
        };
        load().map_err(|fault| Error::Voice(fault.to_string()))
    }

    /// The sound of a line, which is kept nowhere.
    pub fn say(&self, text: &str) -> Result<Clip, Error> {
        let ipa = phonemes(text, &self.config.espeak.voice)?;
        let wave = self.run(&ipa).map_err(|fault| Error::Voice(fault.to_string()))?;
        // The floor keeps a line with nothing to pronounce from becoming loud breath.
        let gain = f32::from(i16::MAX) * PEAK / wave.iter().fold(0.1, |peak: f32, sample| peak.max(sample.abs()));
        let samples = wave.iter().map(|sample| (sample * gain) as i16).collect();
        Ok(Clip { rate_hz: self.config.audio.sample_rate, samples })
    }

    fn run(&self, ipa: &str) -> Result<Vec<f32>, Box<dyn Fault>> {
        // Piper was trained on `^`, the phonemes and `$`, with `_` between them all.
        let symbols =
            std::iter::once('^').chain(ipa.chars()).filter(|symbol| self.config.phoneme_id_map.contains_key(symbol));
        let padded = symbols.flat_map(|symbol| [symbol, '_']).chain(['$']);
        let ids: Vec<i32> =
            padded.filter_map(|symbol| self.config.phoneme_id_map.get(&symbol)).flatten().copied().collect();
        let Inference { noise_scale, length_scale, noise_w } = self.config.inference;
        let node = |name| self.network.node_id(name);
        let inputs = vec![
            (node("input_lengths")?, NdTensor::from([ids.len() as i32]).into()),
            (node("input")?, NdTensor::from_data([1, ids.len()], ids).into()),
            (node("scales")?, NdTensor::from([noise_scale, length_scale, noise_w]).into()),
        ];
        let [wave] = self.network.run_n(inputs, [node("output")?], None)?;
        Ok(Tensor::<f32>::try_from(wave)?.to_vec())
    }
}
