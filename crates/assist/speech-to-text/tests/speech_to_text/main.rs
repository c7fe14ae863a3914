//! The pipeline on real and made-up sound. Stand-ins for Whisper only watch what reaches it, or make it slow.
#![allow(clippy::unwrap_used, reason = "a test's helpers may panic too")]

mod files;
mod keywords;
mod live;
#[cfg(target_os = "linux")]
mod microphone;
mod noise;
mod whisper;

use std::{
    path::Path,
    process::Command,
    sync::{Arc, LazyLock, Mutex},
    time::Duration,
};

use sightline_settings::Settings;
use sightline_speech_to_text::{Error, Event, Input, Listener, Recogniser, SpeechModel, Word};
use sightline_tick::{Heard, Sentence};

const RATE_HZ: usize = 16_000;

/// Long enough for a machine that is busy with other work.
const PATIENCE: Duration = Duration::from_secs(180);

/// The smallest real model, on one thread so that it does not spin against the other tests.
static TINY: LazyLock<SpeechModel> = LazyLock::new(|| {
    let model = SpeechModel::choose(&tiny_settings()).unwrap();
    model.fetch(|_, _| {}).unwrap();
    model
});

fn tiny_settings() -> Settings {
    let models_dir = Settings::load().unwrap().models_dir;
    Settings { models_dir, whisper_model: Some("tiny".into()), whisper_threads: Some(1), ..Settings::default() }
}

fn ffmpeg(input: &Path, options: &str, output: &Path) {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-y", "-i"]).arg(input).args(options.split_whitespace()).arg(output);
    assert!(ffmpeg.status().unwrap().success());
}

/// espeak-ng's voice, from its first sound to its last.
fn spoken(text: &str) -> Vec<f32> {
    let folder = tempfile::tempdir().unwrap();
    let (raw, resampled) = (folder.path().join("raw.wav"), folder.path().join("resampled.wav"));
    assert!(Command::new("espeak-ng").arg("-w").arg(&raw).arg(text).status().unwrap().success());
    ffmpeg(&raw, "-ar 16000", &resampled);
    let samples = hound::WavReader::open(resampled).unwrap().into_samples::<i16>();
    let all = Vec::from_iter(samples.map(|sample| f32::from(sample.unwrap()) / 65536.0));
    let is_sound = |sample: &f32| sample.abs() > 0.002;
    all[all.iter().position(is_sound).unwrap()..all.iter().rposition(is_sound).unwrap()].to_vec()
}

fn silence(seconds: f32) -> Vec<f32> {
    vec![0.0; (seconds * RATE_HZ as f32) as usize]
}

fn write(path: &Path, samples: &[f32]) {
    let sample_format = hound::SampleFormat::Float;
    let spec = hound::WavSpec { channels: 1, sample_rate: RATE_HZ as u32, bits_per_sample: 32, sample_format };
    let mut wav = hound::WavWriter::create(path, spec).unwrap();
    samples.iter().for_each(|sample| wav.write_sample(*sample).unwrap());
    wav.finalize().unwrap();
}

/// Notes the seconds of sound in each call, and answers with one word and no punctuation.
#[derive(Clone, Default)]
struct Probe(Arc<Mutex<Vec<f64>>>);

impl Recogniser for Probe {
    fn recognise(&mut self, sound: &[f32]) -> Result<Vec<Word>, Error> {
        let end = Duration::from_secs_f64(sound.len() as f64 / RATE_HZ as f64);
        self.0.lock().unwrap().push(end.as_secs_f64());
        Ok(vec![Word { text: " something".into(), end, next: end, certainty: 1.0 }])
    }
}

/// All that a listener tells.
#[derive(Debug, Default)]
struct Told {
    sentences: Vec<Sentence>,
    partials: Vec<String>,
    lost_s: Vec<[f64; 2]>,
    warnings: Vec<String>,
    error: Option<String>,
}

impl Told {
    fn until_end(listener: &Listener) -> Self {
        let mut told = Self::default();
        loop {
            match listener.wait(PATIENCE).unwrap() {
                Event::Heard(Heard::Sentence(sentence)) => told.sentences.push(sentence),
                Event::Heard(Heard::Partial(words)) => told.partials.push(words),
                Event::Heard(Heard::Lost { start_us, end_us }) => told.lost_s.push([start_us, end_us].map(seconds)),
                Event::Heard(other) => panic!("nobody asked for {other:?}"),
                Event::Warning(warning) => told.warnings.push(warning),
                Event::Microphone(state) => panic!("a file has no microphone: {state:?}"),
                Event::Ended(result) => return Self { error: result.err().map(|error| error.to_string()), ..told },
            }
        }
    }

    fn spans_s(&self) -> Vec<[f64; 2]> {
        self.sentences.iter().map(|sentence| [sentence.start_us, sentence.end_us].map(seconds)).collect()
    }
}

/// What is told of a file, and the seconds of sound in each call.
fn probe_file(path: &Path) -> (Told, Vec<f64>) {
    let probe = Probe::default();
    let calls = probe.0.clone();
    let told = Told::until_end(&Listener::with(Input::File(path.into()), "en", || Ok(probe)));
    (told, calls.lock().unwrap().clone())
}

fn probe(samples: &[f32]) -> (Told, Vec<f64>) {
    let file = tempfile::NamedTempFile::new().unwrap();
    write(file.path(), samples);
    probe_file(file.path())
}

fn seconds(time_us: u64) -> f64 {
    time_us as f64 / 1e6
}

#[track_caller]
fn assert_near(found_s: &[[f64; 2]], expected_s: &[[f64; 2]], within_s: f64) {
    let is_near = found_s.as_flattened().iter().zip(expected_s.as_flattened()).all(|(a, b)| (a - b).abs() <= within_s);
    assert!(is_near && found_s.len() == expected_s.len(), "{found_s:?} is not {expected_s:?}");
}
