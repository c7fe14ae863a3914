//! Word error rate, the delay of keywords, and memory, at the default settings. See docs/evaluation/listening.md.
//!
//! Arguments name parts: `errors`, `delay`, `memory`, or the start of a recording's name for its errors alone.

use std::{
    env,
    error::Error,
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use sightline_bench::{Target::*, figure, memory_mb, quantile};
use sightline_settings::Settings;
use sightline_speech_to_text::{Event, Input, Listener, Recogniser, SpeechModel, Word};
use sightline_tick::{Heard, Sentence};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/data/speech");
    let mut parts = Vec::from_iter(env::args().skip(1).filter(|part| !part.starts_with('-')));
    if parts.is_empty() {
        parts = ["errors", "delay", "memory"].map(String::from).into();
    }
    let settings = Settings::load().map_err(|problem| problem.to_string())?;
    let (model, for_files) =
        (SpeechModel::fetch_for_live(&settings, |_, _| {})?, SpeechModel::for_recordings(&settings)?);
    for_files.fetch(|_, _| {})?;
    println!("Live: {model}, whose call takes {:.0?}. Files: {for_files}", model.time_a_call()?);
    let errors = |kind: &str| [&model, &for_files].into_iter().try_for_each(|model| errors(model, &data, kind));
    for part in parts {
        match part.as_str() {
            "errors" => ["read", "talk", "meeting", "conversation"].into_iter().try_for_each(errors)?,
            "delay" => ["talk", "read"].iter().try_for_each(|kind| delay(&model, &data, kind))?,
            "memory" => memory(&model, &recordings(&data, "talk")?[0])?,
            kind => errors(kind)?,
        }
    }
    Ok(())
}

fn recordings(data: &Path, kind: &str) -> Outcome<Vec<PathBuf>> {
    let all = fs::read_dir(data).map_err(|error| format!("{}: {error}", data.display()))?;
    let is_wanted = |name: &str| name.starts_with(kind) && name.ends_with(".flac");
    let mut paths = Vec::from_iter(
        all.flatten().filter(|file| is_wanted(&file.file_name().to_string_lossy())).map(|file| file.path()),
    );
    paths.sort();
    if paths.is_empty() { Err(format!("no recording's name starts with `{kind}`").into()) } else { Ok(paths) }
}

/// Calls `each` with every sentence, as it comes.
fn listen(listener: Listener, mut each: impl FnMut(Sentence)) -> Outcome {
    loop {
        match listener.wait(Duration::from_secs(1)) {
            Some(Event::Heard(Heard::Sentence(sentence))) => each(sentence),
            Some(Event::Heard(lost @ Heard::Lost { .. })) => println!("  {lost:?}"),
            Some(Event::Ended(result)) => return Ok(result?),
            _ => {}
        }
    }
}

/// In lower case, with no punctuation but apostrophes. Nothing else is forgiven: "Mr" for "mister" is an error.
fn words(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '\'');
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn errors(model: &SpeechModel, data: &Path, kind: &str) -> Outcome {
    let (mut all_wrong, mut all) = (0, 0);
    for path in recordings(data, kind)? {
        let mut heard = Vec::new();
        listen(Listener::start(Input::File(path.clone()), model.clone()), |sentence| {
            eprintln!(
                "{:7.2} {:7.2}  {}  {:?}",
                seconds(sentence.start_us),
                seconds(sentence.end_us),
                sentence.text,
                sentence.keywords
            );
            heard.extend(words(&sentence.text));
        })?;
        let said = words(&fs::read_to_string(path.with_extension("txt"))?);
        let wrong = strsim::generic_levenshtein(&said, &heard);
        println!("  {}: {wrong} errors in {} words", path.file_stem().unwrap_or_default().display(), said.len());
        (all_wrong, all) = (all_wrong + wrong, all + said.len());
    }
    let (percent, target) =
        (100.0 * all_wrong as f64 / all as f64, if kind == "read" { Under(16.0) } else { Untargeted });
    figure(&format!("Words wrong of {all}, `{kind}`, {}", model.name()), percent, "%", target);
    Ok(())
}

fn seconds(time_us: u64) -> f64 {
    time_us as f64 / 1e6
}

fn delay(model: &SpeechModel, data: &Path, kind: &str) -> Outcome {
    // Each sentence's end and its arrival, and the delay after each full stop of the reference text.
    let (mut told, mut after_stops) = (Vec::new(), Vec::new());
    let paths = recordings(data, kind)?;
    for path in &paths {
        let (began, first) = (Instant::now(), told.len());
        listen(Listener::start(Input::Playing(path.clone()), model.clone()), |sentence| {
            told.push((seconds(sentence.end_us), began.elapsed().as_secs_f64()));
        })?;
        for line in fs::read_to_string(path.with_extension("turns.jsonl"))?.lines() {
            let turn: serde_json::Value = serde_json::from_str(line)?;
            let stop_s = turn["end"].as_f64().filter(|_| turn["text"].as_str().is_some_and(|text| text.ends_with('.')));
            let arrival = |stop_s: f64| {
                told[first..].iter().find(|(end_s, _)| *end_s > stop_s - 0.5).map(|(_, at_s)| at_s - stop_s)
            };
            after_stops.extend(stop_s.and_then(arrival));
        }
    }
    let delays = |told: &[(f64, f64)], share| quantile(told.iter().map(|(end_s, at_s)| at_s - end_s), share);
    figure(
        &format!("From a sentence to its keywords, median of {}, `{kind}`", told.len()),
        delays(&told, 0.5),
        "s",
        Under(1.5),
    );
    println!("  90% within {:.2} s", delays(&told, 0.9));
    if paths.len() == 1 {
        let thirds = Vec::from_iter(
            told.chunks(told.len().div_ceil(3).max(1)).map(|third| format!("{:.2}", delays(third, 0.5))),
        );
        // Theil and Sen's slope, which the odd late sentence does not tilt.
        let pairs = told.iter().enumerate().flat_map(|(index, a)| told[index + 1..].iter().map(move |b| (a, b)));
        let slope = quantile(pairs.map(|(a, b)| (b.1 - a.1) / (b.0 - a.0) - 1.0), 0.5);
        println!("  median by thirds {} s; trend {:+.3} s a minute", thirds.join(", "), 60.0 * slope);
    }
    if !after_stops.is_empty() {
        println!(
            "  after the reference text's {} full stops: median {:.2} s",
            after_stops.len(),
            quantile(after_stops, 0.5)
        );
    }
    Ok(())
}

/// Gives every twelfth call to Whisper, and answers the others with its last words, stretched to fit.
struct Sparing<R> {
    whisper: R,
    calls: usize,
    last: (Vec<Word>, usize),
}

impl<R: Recogniser> Recogniser for Sparing<R> {
    fn recognise(&mut self, sound: &[f32]) -> Result<Vec<Word>, sightline_speech_to_text::Error> {
        if self.calls.is_multiple_of(12) {
            self.last = (self.whisper.recognise(sound)?, sound.len());
        }
        self.calls += 1;
        let stretch = |time: Duration| time.mul_f64(sound.len() as f64 / self.last.1 as f64);
        Ok(self
            .last
            .0
            .iter()
            .map(|word| Word { end: stretch(word.end), next: stretch(word.next), ..word.clone() })
            .collect())
    }
}

/// The talk, over and over for an hour, as one 44.1 kHz file.
fn memory(model: &SpeechModel, talk: &Path) -> Outcome {
    let folder = tempfile::tempdir()?;
    let hour = folder.path().join("hour.wav");
    let mut ffmpeg = std::process::Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-stream_loop", "-1", "-i"]).arg(talk).args(["-t", "3600", "-ar", "44100"]).arg(&hour);
    if !ffmpeg.status()?.success() {
        return Err("ffmpeg failed".into());
    }
    let model = model.clone();
    let load = move || Ok(Sparing { whisper: model.load()?, calls: 0, last: Default::default() });
    let mut sizes_mb = Vec::new();
    listen(Listener::with(Input::File(hour), "en", load), |sentence| {
        sizes_mb.extend(memory_mb(std::process::id()).filter(|_| seconds(sentence.end_us) >= 300.0));
    })?;
    let [least_mb, most_mb] = [0.0, 1.0].map(|share| quantile(sizes_mb.clone(), share));
    figure("Memory over an hour of listening, most", most_mb, "MB", Untargeted);
    figure("Its range after five minutes", most_mb - least_mb, "MB", Untargeted);
    Ok(())
}
