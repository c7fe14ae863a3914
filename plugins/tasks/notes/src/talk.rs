//! What is listened to: a talk file in the local voice, an audio file, or the microphone.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, de::IgnoredAny};
use sightline_files::{Library, Problem, Shelf, Source, Spanned, has_ending};
use sightline_speech_to_text::{Transcript, keywords, sentences};
use sightline_tick::{Clip, Sentence};

/// The silence before a talk.
const LEAD_US: u64 = 2_000_000;
/// A sentence's keywords come this long after its end, about as they do from a microphone.
const LAG_US: u64 = 1_000_000;
/// The time given to a written sentence: for each character, for each digit besides, and after it. The local voice
/// needs less.
const CHARACTER_US: u64 = 68_000;
const DIGIT_US: u64 = 400_000;
const BREATH_US: u64 = 900_000;
const MAX_SENTENCE_CHARS: usize = 400;
const MAX_SENTENCES: usize = 1000;

#[derive(Debug, Clone)]
pub(crate) enum Talk {
    Known(Arc<Script>),
    Microphone,
}

/// A talk whose words and times are known beforehand.
#[derive(Debug, Clone)]
pub struct Script {
    pub(crate) title: String,
    /// On the trial's clock.
    pub(crate) sentences: Vec<Sentence>,
    /// Each line to say, with its time.
    pub(crate) cues: Vec<(u64, String)>,
    /// When its last sentence has been given.
    pub(crate) end_us: u64,
    /// The sound of its only cue, if it is a recording.
    audio: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    title: String,
    text: Spanned<String>,
}

impl Talk {
    /// Opens what the study `from` names. A name with an ending other than `.toml` is an audio file.
    pub fn open(name: &Spanned<String>, from: &Source, library: &Library) -> Result<Self, Problem> {
        let is_audio = Path::new(name.get_ref()).extension().is_some_and(|ending| !ending.eq_ignore_ascii_case("toml"));
        let script = match () {
            () if name.get_ref().eq_ignore_ascii_case("microphone") => return Ok(Self::Microphone),
            () if has_ending(name.get_ref(), &["txt", "md", "docx"]) => {
                let remedy = "Put the words in a file like the one under Talks in docs/reference/notes.md.";
                Err(from.problem(name.span(), "a written talk must be a .toml file", remedy))
            }
            () if is_audio => Transcript::embed(name, from, library).map(Script::of_audio),
            () => Script::read(&library.follow(Shelf::Talks, name, from)?),
        };
        script.map(|script| Self::Known(Arc::new(script)))
    }

    pub fn script(&self) -> Option<&Script> {
        if let Self::Known(script) = self { Some(script) } else { None }
    }
}

impl Script {
    /// Reads a talk file.
    pub fn read(source: &Source) -> Result<Self, Problem> {
        let File { title, text, .. } = source.parse("talk", 1)?;
        let written = sentences(text.get_ref());
        if !(1..=MAX_SENTENCES).contains(&written.len()) {
            let message = format!("the talk has {} sentences", written.len());
            return Err(source.problem(text.span(), message, format!("Write 1 to {MAX_SENTENCES}.")));
        }
        if let Some(long) = written.iter().find(|sentence| sentence.chars().count() > MAX_SENTENCE_CHARS) {
            let message =
                format!("the sentence that starts `{}` is too long", String::from_iter(long.chars().take(40)));
            return Err(source.problem(text.span(), message, format!("Keep each to {MAX_SENTENCE_CHARS} characters.")));
        }
        let mut next_us = LEAD_US;
        let sentences = Vec::from_iter(written.into_iter().map(|text| {
            let time = |letter: char| CHARACTER_US + if letter.is_ascii_digit() { DIGIT_US } else { 0 };
            let (start_us, end_us) = (next_us, next_us + text.chars().map(time).sum::<u64>());
            next_us = end_us + BREATH_US;
            Sentence { keywords: keywords(&text, "en"), text, start_us, end_us }
        }));
        let cues = sentences.iter().map(|sentence| (sentence.start_us, sentence.text.clone())).collect();
        Ok(Self { title, sentences, cues, end_us: next_us + LAG_US, audio: None })
    }

    fn of_audio((transcript, path): (Transcript, String)) -> Self {
        let mut sentences = transcript.sentences();
        for sentence in &mut sentences {
            (sentence.start_us, sentence.end_us) = (sentence.start_us + LEAD_US, sentence.end_us + LEAD_US);
        }
        let end_us = sentences.iter().map(|it| it.end_us).fold(LEAD_US + transcript.length_us, u64::max) + LAG_US;
        let title = path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        Self { title, sentences, cues: vec![(LEAD_US, transcript.line(&path))], end_us, audio: Some(path.into()) }
    }

    /// How many sentences have been given to the participant by `now_us`.
    pub(crate) fn heard(&self, now_us: u64) -> usize {
        self.sentences.partition_point(|sentence| sentence.end_us + LAG_US <= now_us)
    }

    /// The sentence that was begun last.
    pub(crate) fn caption(&self, now_us: u64) -> Option<&str> {
        let begun = self.sentences.partition_point(|sentence| sentence.start_us <= now_us);
        self.sentences[..begun].last().filter(|_| now_us < self.end_us).map(|sentence| &*sentence.text)
    }

    pub(crate) fn clips(&self) -> Result<Vec<(String, Clip)>, String> {
        let clip = |path: &PathBuf| {
            Ok((self.cues[0].1.clone(), sightline_speech_to_text::clip(path).map_err(|it| it.to_string())?))
        };
        self.audio.iter().map(clip).collect()
    }
}
