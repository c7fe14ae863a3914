//! A recorded talk, transcribed once beforehand, so that every participant gets the same words at the same times.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
    time::Duration,
};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use sightline_files::{Library, Problem, Source, Spanned};
use sightline_model_store::Store;
use sightline_settings::Settings;
use sightline_tick::{Clip, Heard, Sentence};

use crate::{
    Error, Event, Input, Listener, SpeechModel,
    file::{AudioFile, Part},
    frames::RATE_HZ,
};

/// A recording holds the sound in one message, which has a limit.
const LONGEST_MIN: usize = 40;

/// The cache's folder. Its number rises when the same sound would give other words.
const CACHE: &str = "transcripts-2";

/// What is said in an audio file. Recordings hold it as JSON.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transcript {
    format: Format,
    /// Of the file.
    sha256: String,
    model: String,
    /// Of the sound.
    pub length_us: u64,
    /// The start, the end, the words and the keywords of each.
    sentences: Vec<(u64, u64, String, Vec<String>)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Format {
    #[serde(rename = "transcript/1")]
    One,
}

impl Transcript {
    /// From the models folder, or else from Whisper, which takes a while and says so on standard error. A file keeps the
    /// transcript that it has, since people may have been given it, unless the settings name another model.
    fn of(path: &Path, settings: &Settings) -> Result<Self, Error> {
        let (model, store, sha256) = (SpeechModel::for_recordings(settings)?, Store::of(settings)?, checksum(path)?);
        let name_of = |model: &SpeechModel| format!("{}, language {}", model.name(), model.language());
        let file = |name: &str| Path::new(CACHE).join(format!("{:x}.json", Sha256::digest(format!("{sha256} {name}"))));
        let known = |name: &str| serde_json::from_slice(&fs::read(store.folder().join(file(name))).ok()?).ok();
        let name = name_of(&model);
        if let Some(known) = known(&name_of(&SpeechModel::choose(settings)?)).or_else(|| known(&name)) {
            return Ok(known);
        }
        let cached = file(&name);
        let length_us = clip(path)?.samples.len() as u64 * 1_000_000 / RATE_HZ as u64;
        drop(writeln!(io::stderr(), "Transcribing the {} s of {}, once only…", length_us / 1_000_000, path.display()));
        model.fetch(|_, _| {})?;
        let (listener, mut sentences) = (Listener::start(Input::File(path.into()), model), Vec::new());
        loop {
            match listener.wait(Duration::from_secs(1)) {
                Some(Event::Heard(Heard::Sentence(it))) => {
                    sentences.push((it.start_us, it.end_us, it.text, it.keywords))
                }
                Some(Event::Ended(result)) => break result?,
                _ => {}
            }
        }
        let transcript = Self { format: Format::One, sha256, model: name, length_us, sentences };
        store.keep(&cached, transcript.to_json().as_bytes())?;
        Ok(transcript)
    }

    /// Of the audio file that the study `from` names, with that file's path. The study's recordings hold it.
    pub fn embed(name: &Spanned<String>, from: &Source, library: &Library) -> Result<(Self, String), Problem> {
        let source = library.embed("audio", name, from, transcribe)?;
        let unreadable =
            |error| Problem::of_file(source.name(), format!("has no transcript: {error}"), "Use a newer Sightline.");
        Ok((serde_json::from_str(source.text()).map_err(unreadable)?, source.name().into()))
    }

    /// What a trial says to play the file at `path`. Two files of one name must not share it, or both would get one sound.
    pub fn line(&self, path: &str) -> String {
        format!("[{}, {:.6}]", path.rsplit(['/', '\\']).next().unwrap_or_default(), self.sha256)
    }

    fn to_json(&self) -> String {
        serde_json::json!(self).to_string()
    }

    /// Timed from the start of the sound.
    pub fn sentences(&self) -> Vec<Sentence> {
        let sentence = |(start_us, end_us, text, keywords)| Sentence { text, start_us, end_us, keywords };
        self.sentences.iter().cloned().map(sentence).collect()
    }
}

/// The file in the models folder that holds the transcript which a recording has as `json`, if there is one.
pub fn cached_transcript(settings: &Settings, json: &str) -> Option<std::path::PathBuf> {
    let inside = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_cache =
        |path: &Path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("transcripts-"));
    let caches = Vec::from_iter(inside(Store::of(settings).ok()?.folder()).filter(|path| is_cache(path)));
    caches.iter().flat_map(|cache| inside(cache)).find(|path| fs::read_to_string(path).is_ok_and(|text| text == json))
}

/// The whole sound of a file, in mono at 16 kHz. One that is damaged or cut short is refused.
pub fn clip(path: &Path) -> Result<Clip, Error> {
    let (mut file, mut samples) = (AudioFile::open(path)?, Vec::new());
    let too_long = || Error::of(path.display(), format!("is longer than {LONGEST_MIN} minutes"), "Cut it into parts.");
    let damaged = || Error::of(path.display(), "is damaged or cut short", "Copy it again, or convert it with ffmpeg.");
    if file.length().is_some_and(|length| length.as_secs() > LONGEST_MIN as u64 * 60) {
        return Err(too_long());
    }
    while let Some(parts) = Some(file.read()?).filter(|parts| !parts.is_empty()) {
        for part in parts {
            let Part::Sound(frames) = part else { return Err(damaged()) };
            samples.extend(frames.as_flattened().iter().map(|sample| (sample * 32767.0) as i16));
        }
        if samples.len() > (LONGEST_MIN * 60 + 1) * RATE_HZ {
            return Err(too_long());
        }
    }
    if file.shortfall().is_some() { Err(damaged()) } else { Ok(Clip { rate_hz: RATE_HZ as u32, samples }) }
}

fn checksum(path: &Path) -> Result<String, Error> {
    let mut hash = Sha256::new();
    let read = File::open(path).and_then(|mut file| io::copy(&mut file, &mut hash));
    read.map_err(|error| Error::of(path.display(), format!("cannot be read: {error}"), "Name an audio file."))?;
    Ok(format!("{:x}", hash.finalize()))
}

/// Fails with the message and the remedy.
fn transcribe(path: &Path) -> Result<String, (String, String)> {
    let settings = Settings::load().map_err(Error::Input);
    let transcript = settings.and_then(|settings| Transcript::of(path, &settings)).map_err(|error| {
        let told = error.to_string();
        let (message, remedy) = told.split_once('\n').unwrap_or((&told, "Try again."));
        (message.to_owned(), remedy.trim().to_owned())
    })?;
    if transcript.sentences().is_empty() {
        return Err((format!("no speech was heard in {}", path.display()), "Name a recording of speech.".into()));
    }
    Ok(transcript.to_json())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transcript_of_version_1_opens_whole_and_a_newer_one_is_refused() {
        let stored = include_str!("../tests/fixtures/transcript-1.json");
        let transcript: Transcript = serde_json::from_str(stored).unwrap();
        let sentence =
            Sentence { text: "Bees dance.".into(), start_us: 5, end_us: 900_000, keywords: vec!["bees".into()] };
        assert_eq!((transcript.length_us, transcript.sentences()), (1_000_000, vec![sentence]));
        assert!(serde_json::from_str::<Transcript>(&stored.replace("transcript/1", "transcript/2")).is_err());
    }
}
