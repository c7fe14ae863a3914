//! `sightline transcribe` of recordings: what each participant said, into a file beside their recording.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use sightline_recording::{Reader, Transcript, Utterance};
use sightline_settings::Settings;
use sightline_speech_to_text::SpeechModel;
use sightline_theme::progress_bar;
use sightline_tick::Sentence;

use super::{export::conclude, transcribe::fetch};
use crate::print;

/// In each study's own language, unless the `settings` that were asked for name one. A transcript that is there is kept,
/// since it may have been corrected.
pub fn transcribe(data: &Path, settings: &Settings, language: Option<&String>) -> Result<()> {
    let (recordings, remarks) = sightline_results::recordings(data)?;
    let (mut made, mut kept) = (0, 0);
    for path in recordings {
        let open = || Reader::open(&path).with_context(|| path.display().to_string());
        let header = open()?.header().clone();
        let is_there = Transcript::path(&path).exists();
        kept += usize::from(is_there);
        if is_there || !header.think_aloud {
            continue;
        }
        let named = Some(header.language).filter(|code| !code.is_empty());
        let language = language.cloned().or(named).or(settings.language.clone());
        let model = SpeechModel::for_recordings(&Settings { language, ..settings.clone() })?;
        fetch(&model)?;
        let length_s = open()?.voice().last().map_or(0, |(time_us, _)| time_us / 1_000_000);
        let bar = progress_bar("Transcribing, in seconds of the recording", length_s, false);
        let heard = model.transcribe_voice(open()?.voice(), |done_us| bar.set_position(done_us / 1_000_000))?;
        bar.finish_and_clear();
        let seconds = |time_us: u64| (time_us / 1000) as f64 / 1000.0;
        let sentence =
            |it: Sentence| Utterance { start_s: seconds(it.start_us), end_s: seconds(it.end_us), text: it.text };
        let transcript = Transcript::new(model.to_string(), heard.into_iter().map(sentence).collect());
        let file = Transcript::path(&path);
        transcript.save(&path).with_context(|| format!("{} cannot be written", file.display()))?;
        print(format_args!("{}: {} sentences", file.display(), transcript.sentences.len()))?;
        made += 1;
    }
    ensure!(made + kept > 0, "{}: holds no voice\n    A study records it with `think_aloud = true`.", data.display());
    conclude(
        &remarks,
        format!(
            "Transcribed {made} recordings, and kept the transcripts of {kept}. `export` and `replay` now show them."
        ),
    )
}
