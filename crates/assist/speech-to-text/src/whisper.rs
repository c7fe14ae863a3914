//! The adapter for whisper.cpp: from up to some seconds of speech to timed words.

use std::{path::Path, time::Duration};

use whisper_rs::{
    DtwMode, DtwModelPreset, FullParams, SamplingStrategy, WhisperContext, WhisperContextParameters, WhisperError,
    WhisperState,
};

use crate::{Error, Recogniser, Word, frames::RATE_HZ, ggml::Shape, sentences::is_unspaced};

/// The encoder reads 1500 positions of 20 ms unless told otherwise, and its time grows with them. With too few, or too
/// little silence after the speech, the decoder repeats itself.
const LEAST_POSITIONS: usize = 384;
const SILENT_POSITIONS: usize = 64;

/// Above any speaker's pace in any script, so that only a decoder that is stuck in a loop reaches it.
const TOKENS_PER_S: usize = 14;

/// Quieter sound is raised to this peak.
const LEAST_PEAK: f32 = 0.1;

pub(crate) struct Loaded {
    context: WhisperContext,
    state: WhisperState,
    language: &'static str,
    threads: usize,
}

/// Each language's code and English name.
pub(crate) fn languages() -> impl Iterator<Item = (&'static str, &'static str)> {
    (0..=whisper_rs::get_lang_max_id())
        .filter_map(|id| whisper_rs::get_lang_str(id).zip(whisper_rs::get_lang_str_full(id)))
}

pub(crate) fn is_built_for_gpu() -> bool {
    WhisperContextParameters::default().use_gpu
}

/// whisper.cpp is compiled for fixed instructions, and would kill the program on a processor without them.
pub(crate) fn check_processor() -> Result<(), Error> {
    #[cfg(target_arch = "x86_64")]
    if whisper_rs::SystemInfo::default().avx2 && !std::arch::is_x86_feature_detected!("avx2") {
        let remedy = "Build Sightline on this machine, or listen on one made after about 2015.";
        return Err(Error::of("Whisper", "was built for a processor with AVX2, which this one lacks", remedy));
    }
    Ok(())
}

impl Loaded {
    pub(crate) fn new(path: &Path, shape: Shape, language: &'static str, threads: usize) -> Result<Self, Error> {
        // With no logging feature of whisper-rs on, this silences whisper.cpp.
        whisper_rs::install_logging_hooks();
        let mut parameters = WhisperContextParameters::default();
        parameters.dtw_parameters.mode = alignment(shape);
        let remedy = "Free some memory, or choose another `whisper_model`.";
        let failed = |error| Error::of(path.display(), format!("could not be loaded: {error}"), remedy);
        let context = WhisperContext::new_with_params(path, parameters).map_err(failed)?;
        Ok(Self { state: context.create_state().map_err(failed)?, context, language, threads })
    }

    fn transcribe(&mut self, sound: &[f32]) -> Result<Vec<Word>, WhisperError> {
        let peak = sound.iter().fold(1e-4_f32, |peak, sample| peak.max(sample.abs()));
        let mut sound = Vec::from_iter(sound.iter().map(|sample| sample * (LEAST_PEAK / peak).max(1.0)));
        // The alignment aborts the process on less than 0.16 s.
        sound.resize(sound.len().max(RATE_HZ / 2), 0.0);
        let positions = (sound.len() * 50 / RATE_HZ + SILENT_POSITIONS).next_multiple_of(16);

        let mut parameters = FullParams::new(SamplingStrategy::Greedy { best_of: 1 });
        parameters.set_n_threads(self.threads as i32);
        parameters.set_language(Some(self.language));
        parameters.set_audio_ctx(positions.clamp(LEAST_POSITIONS, 1500) as i32);
        parameters.set_max_tokens((8 + sound.len() * TOKENS_PER_S / RATE_HZ).min(200) as i32);
        // Given the words before, Whisper often repeats them. The sound before makes the better context.
        parameters.set_no_context(true);
        parameters.set_no_timestamps(true);
        parameters.set_suppress_nst(true);
        // Trying again at a higher temperature would take longer than anyone can wait.
        parameters.set_temperature_inc(0.0);
        parameters.set_print_progress(false);
        self.state.full(parameters, &sound)?;
        self.words()
    }

    /// Joins the tokens. One may hold part of a character.
    fn words(&self) -> Result<Vec<Word>, WhisperError> {
        let (mut words, mut bytes) = (Vec::<Word>::new(), Vec::new());
        for segment in self.state.as_iter() {
            for token in (0..segment.n_tokens()).filter_map(|index| segment.get_token(index)) {
                let data = token.token_data();
                if data.id >= self.context.token_eot() {
                    continue;
                }
                bytes.extend(token.to_bytes()?);
                if str::from_utf8(&bytes).is_err_and(|error| error.error_len().is_none()) {
                    continue;
                }
                let text = String::from_utf8_lossy(&std::mem::take(&mut bytes)).into_owned();
                let text = text.replace(char::REPLACEMENT_CHARACTER, "").replace(char::is_control, " ");
                // A token's time is that of its end.
                let time = Duration::from_millis(10 * data.t_dtw.max(0) as u64);
                match words.last_mut() {
                    Some(word) if !text.starts_with(|first| first == ' ' || is_unspaced(first)) => {
                        word.text += &text;
                        word.end = if text.contains(char::is_alphanumeric) { time } else { word.end };
                        (word.next, word.certainty) = (time, data.p);
                    }
                    _ => words.push(Word { text, end: time, next: time, certainty: data.p }),
                }
            }
        }
        Ok(words)
    }
}

impl Recogniser for Loaded {
    fn recognise(&mut self, sound: &[f32]) -> Result<Vec<Word>, Error> {
        self.transcribe(sound).map_err(|error| Error::Transcription(error.to_string()))
    }
}

/// The attention heads that follow the sound, and so give each word its time.
fn alignment(shape: Shape) -> DtwMode<'static> {
    use DtwModelPreset::*;
    let model_preset = match (shape.audio_layers, shape.text_layers, shape.vocabulary) {
        (4, 4, 51_864) => TinyEn,
        (4, 4, 51_865) => Tiny,
        (6, 6, 51_864) => BaseEn,
        (6, 6, 51_865) => Base,
        (12, 12, 51_864) => SmallEn,
        (12, 12, 51_865) => Small,
        (24, 24, 51_864) => MediumEn,
        (24, 24, 51_865) => Medium,
        (32, 32, 51_865) => LargeV2,
        (32, 32, 51_866) => LargeV3,
        (32, 4, 51_866) => LargeV3Turbo,
        _ => return DtwMode::TopMost { n_top: 1 },
    };
    DtwMode::ModelPreset { model_preset }
}
