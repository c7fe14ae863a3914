//! Which Whisper listens, and to what language.

use std::{
    fmt,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use sightline_files::suggest;
use sightline_model_store::{LARGER_WHISPER, Store, WHISPER, WHISPERS, Whisper};
use sightline_settings::Settings;

use crate::{Error, Recogniser, frames::RATE_HZ, ggml, whisper};

/// Two cores that keep up with the smaller model take 250 ms for a call with no speech in it. The larger model is a
/// little over three times as much work.
const LONGEST_CALL_FOR_LARGER: Duration = Duration::from_millis(80);

/// The model, language and threads that the settings ask for.
#[derive(Debug, Clone)]
pub struct SpeechModel {
    path: PathBuf,
    /// Unless the file is the user's own.
    catalogued: Option<(Whisper, Store)>,
    language: &'static str,
    threads: usize,
}

impl SpeechModel {
    /// Checks the settings, and a user's own file. Downloads nothing.
    pub fn choose(settings: &Settings) -> Result<Self, Error> {
        whisper::check_processor()?;
        let language = language(settings.language.as_deref().unwrap_or("en"))?;
        // Half of the cores, which are often twins, leaves room to draw. Beyond four, more threads gain little.
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let threads = settings.whisper_threads.map_or((cores / 2).clamp(2, 4).min(cores), usize::from);
        let name = settings.whisper_model.as_deref().unwrap_or(WHISPER.published.name);
        let is_named = |known: &str| [name, &format!("whisper-{name}")].iter().any(|n| n.eq_ignore_ascii_case(known));
        if let Some(whisper) = WHISPERS.iter().find(|whisper| is_named(whisper.published.name)) {
            let store = Store::of(settings)?;
            return Ok(Self { path: whisper.path(&store), catalogued: Some((*whisper, store)), language, threads });
        }
        if !Path::new(name).is_file() {
            let names = Vec::from_iter(WHISPERS.iter().map(|whisper| whisper.published.name)).join(", ");
            let message = format!("`{name}` is neither a file nor a model that Sightline can download");
            return Err(Error::of("whisper_model", message, format!("Use {names}, or the path of a ggml file.")));
        }
        if !ggml::inspect(Path::new(name))?.is_multilingual() && language != "en" {
            let remedy = "Choose a model without `.en` in its name, or set the language to en.";
            return Err(Error::of(name, format!("knows only English, but the language is `{language}`"), remedy));
        }
        Ok(Self { path: name.into(), catalogued: None, language, threads })
    }

    /// For sound that nobody waits on: the larger model, unless the settings name one.
    pub fn for_recordings(settings: &Settings) -> Result<Self, Error> {
        let whisper_model = settings.whisper_model.clone().or(Some(LARGER_WHISPER.published.name.into()));
        Self::choose(&Settings { whisper_model, ..settings.clone() })
    }

    /// Fetches the model for live speech. Unless the settings name one, that is the larger if this machine is fast
    /// enough for it and it can be downloaded. Blocks.
    pub fn fetch_for_live(settings: &Settings, mut progress: impl FnMut(u64, u64)) -> Result<Self, Error> {
        let model = Self::choose(settings)?;
        model.fetch(&mut progress)?;
        if settings.whisper_model.is_some() || model.time_a_call()? > LONGEST_CALL_FOR_LARGER {
            return Ok(model);
        }
        let larger = Self::for_recordings(settings)?;
        Ok(larger.fetch(progress).map_or(model, |()| larger))
    }

    /// The shorter of two calls with four seconds of silence.
    pub fn time_a_call(&self) -> Result<Duration, Error> {
        let (mut loaded, silence) = (self.load()?, vec![0.0; 4 * RATE_HZ]);
        let mut time = || {
            let began = Instant::now();
            loaded.recognise(&silence).map(|_| began.elapsed())
        };
        Ok(time()?.min(time()?))
    }

    /// Its name in the catalogue, or else its file's.
    pub fn name(&self) -> String {
        let file = || self.path.file_name().unwrap_or_default().to_string_lossy().into();
        self.catalogued.as_ref().map_or_else(file, |(whisper, _)| whisper.published.name.into())
    }

    /// The code of the language that it listens to.
    pub(crate) fn language(&self) -> &'static str {
        self.language
    }

    /// Its entry in the catalogue, unless the file is the user's own.
    pub fn catalogued(&self) -> Option<&Whisper> {
        self.catalogued.as_ref().map(|(whisper, _)| whisper)
    }

    /// Downloads and converts it unless its file is here at full length, which takes no time to see. `progress` hears
    /// the bytes so far and in all.
    pub fn fetch(&self, mut progress: impl FnMut(u64, u64)) -> Result<(), Error> {
        match &self.catalogued {
            Some((whisper, store)) if !self.path.metadata().is_ok_and(|file| file.len() == whisper.converted.bytes) => {
                Ok(whisper.fetch(store, |done| progress(done, whisper.published.bytes()))?)
            }
            _ => Ok(()),
        }
    }

    /// Verifies the file and reads it into memory, which takes about a second.
    pub fn load(&self) -> Result<impl Recogniser + use<>, Error> {
        if self.catalogued.as_ref().is_some_and(|(whisper, store)| !whisper.is_in(store)) {
            let remedy = format!("Run `sightline models {}`.", self.name());
            return Err(Error::of(self.path.display(), "is missing or damaged", remedy));
        }
        whisper::Loaded::new(&self.path, ggml::inspect(&self.path)?, self.language, self.threads)
    }
}

/// As in `whisper-base, language en, 2 threads of the CPU`.
impl fmt::Display for SpeechModel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let gpu = if whisper::is_built_for_gpu() { ", and the GPU if there is one" } else { "" };
        write!(f, "{}, language {}, {} threads of the CPU{gpu}", self.name(), self.language, self.threads)
    }
}

/// The code of a language given as `de`, `de-AT` or `German`.
fn language(given: &str) -> Result<&'static str, Error> {
    let lower = given.to_lowercase();
    let wanted = lower.split(['-', '_']).next().unwrap_or_default();
    let found = whisper::languages().find(|(code, name)| wanted == *code || wanted == *name);
    found.map(|(code, _)| code).ok_or_else(|| {
        let nearest = suggest(given, whisper::languages().map(|(_, name)| name));
        Error::of("language", format!("`{given}` is not the code or English name of a language of Whisper's"), nearest)
    })
}
