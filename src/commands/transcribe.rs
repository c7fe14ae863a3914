//! `sightline transcribe`: what is said, a sentence a line, through the same pipeline as in a study.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use sightline_settings::Settings;
use sightline_speech_to_text::{Event, Input, Listener, SpeechModel, Status};
use sightline_theme::progress_bar;
use sightline_tick::{Heard, Sentence};

use crate::{print, tell};

#[derive(clap::Args)]
pub struct Args {
    /// WAV, FLAC, MP3, M4A, Ogg, Opus or WebM, of any rate and channel count; or a recording, or a folder of them
    #[arg(required_unless_present = "microphone")]
    audio: Option<PathBuf>,
    /// Play the file at its own pace, as a microphone would deliver it
    #[arg(long)]
    realtime: bool,
    /// Listen to a microphone until Ctrl+C: its id, a part of its name, or else the one in the settings
    #[arg(long, value_name = "NAME", conflicts_with = "audio")]
    microphone: Option<Option<String>>,
    /// The language that is spoken, as a code or an English name [default: SIGHTLINE_LANGUAGE, then en]
    #[arg(long)]
    language: Option<String>,
    /// whisper-tiny, whisper-base, whisper-small or a ggml file [default: SIGHTLINE_WHISPER_MODEL, then whisper-small for a file, and the largest that keeps up for live speech]
    #[arg(long, value_name = "MODEL")]
    whisper_model: Option<String>,
    /// How many threads Whisper computes on [default: SIGHTLINE_WHISPER_THREADS, then half the cores, from 2 to 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=64))]
    whisper_threads: Option<u8>,
    /// The models folder [default: SIGHTLINE_MODELS_DIR, then the user's cache]
    #[arg(long, value_name = "DIR")]
    models_dir: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let is_recording = |path: &Path| path.is_dir() || sightline_files::has_ending(path, &["mcap"]);
    match args.audio.as_deref().filter(|path| is_recording(path)) {
        Some(data) => super::think_aloud::transcribe(data, &settings(&args)?, args.language.as_ref()),
        None => listen(args, |sentence| sentence.text),
    }
}

/// Prints a `line` for each sentence as it ends. A terminal also shows the level and the words that are not final.
pub fn listen(args: Args, line: impl Fn(Sentence) -> String) -> Result<()> {
    let listener = start(args)?;
    let bar = ProgressBar::new_spinner().with_style(ProgressStyle::with_template("{prefix} {wide_msg}")?);
    let (mut was_behind, mut has_worked) = (false, false);
    let say = |news: &str| bar.suspend(|| tell(news));
    loop {
        match listener.wait(Duration::from_millis(100)) {
            Some(Event::Heard(Heard::Sentence(sentence))) => bar.suspend(|| print(line(sentence)))?,
            Some(Event::Heard(Heard::Partial(words))) => bar.set_message(ending(&words)),
            Some(Event::Heard(Heard::Lost { start_us, end_us })) => {
                let [start_s, end_s] = [start_us, end_us].map(|time_us| time_us as f64 / 1e6);
                say(&format!("warning: the sound from {start_s:.1} s to {end_s:.1} s was not transcribed"));
            }
            Some(Event::Microphone(Ok(microphone))) => {
                has_worked = true;
                say(&format!("Listening to {}. Ctrl+C stops.", microphone.name));
            }
            Some(Event::Microphone(Err(fault))) if !has_worked => bail!(fault),
            Some(Event::Microphone(Err(warning)) | Event::Warning(warning)) => say(&format!("warning: {warning}")),
            Some(Event::Ended(result)) => return Ok(result?),
            Some(Event::Heard(_)) | None => {}
        }
        let status = listener.status();
        if !std::mem::replace(&mut was_behind, status.is_behind()) && was_behind {
            say("warning: transcription is falling behind. Close other programs, or choose a smaller --whisper-model.");
        }
        bar.set_prefix(describe(&status));
    }
}

fn settings(args: &Args) -> Result<Settings> {
    let stored = Settings::load().map_err(sightline_speech_to_text::Error::Input)?;
    Ok(Settings {
        language: args.language.clone().or(stored.language),
        whisper_model: args.whisper_model.clone().or(stored.whisper_model),
        whisper_threads: args.whisper_threads.or(stored.whisper_threads),
        models_dir: args.models_dir.clone().or(stored.models_dir),
        microphone: args.microphone.clone().flatten().or(stored.microphone),
        ..Settings::default()
    })
}

fn start(args: Args) -> Result<Listener> {
    let settings = settings(&args)?;
    let model = SpeechModel::for_recordings(&settings)?;
    let input = match args.audio {
        Some(path) if args.realtime => Input::Playing(path),
        Some(path) => Input::File(path),
        None => Input::Microphone(settings.microphone.clone()),
    };
    // Before any download, so that a mistyped name costs no waiting.
    input.check()?;
    let model = match input {
        Input::File(_) => fetch(&model).map(|()| model)?,
        _ => SpeechModel::fetch_for_live(&settings, download_bar())?,
    };
    Ok(Listener::start(input, model))
}

pub fn fetch(model: &SpeechModel) -> Result<()> {
    Ok(model.fetch(download_bar())?)
}

fn download_bar() -> impl FnMut(u64, u64) {
    let mut shown: Option<indicatif::ProgressBar> = None;
    move |done, total| {
        shown.take_if(|bar| bar.length() != Some(total));
        shown.get_or_insert_with(|| progress_bar("Downloading Whisper, once only", total, true)).set_position(done);
    }
}

fn describe(status: &Status) -> String {
    let bars = ((status.level_db + 60.0) / 5.0).clamp(0.0, 12.0) as usize;
    let length = status.length.map(|length| format!(" of {} s", length.as_secs())).unwrap_or_default();
    let behind = if status.is_behind() { format!(", {} s behind", status.backlog.as_secs()) } else { String::new() };
    format!("[{:<12}] {} s{length}{behind}", "#".repeat(bars), status.transcribed.as_secs())
}

/// The newest words, which are those to watch.
fn ending(words: &str) -> String {
    words.chars().skip(words.chars().count().saturating_sub(50)).collect()
}
