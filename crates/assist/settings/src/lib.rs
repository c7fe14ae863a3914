//! This machine's settings: from the environment, then from `sightline.toml` in the working folder.

mod folder;
mod key_store;
mod keys;
mod quality;
mod recent;
mod saving;

use std::{
    collections::BTreeMap,
    env, fmt,
    path::{Path, PathBuf},
};

use sightline_files::{Problem, Source, Spanned, suggest};
use toml::Value;

pub use crate::{
    folder::{data_folder, settings_file},
    keys::{keys_file, store_key, stored_key},
    quality::Quality,
    recent::{Recent, recent_file},
    saving::{save, save_quality},
};

const QUALITY: (&str, &str) = ("quality", "SIGHTLINE_QUALITY");

/// Each setting's key in the file, and its environment variable.
const NAMES: [(&str, &str); 27] = [
    QUALITY,
    ("station", "SIGHTLINE_STATION"),
    ("models_dir", "SIGHTLINE_MODELS_DIR"),
    ("openai_base_url", "OPENAI_BASE_URL"),
    ("openai_api_key", "OPENAI_API_KEY"),
    ("chat_model", "SIGHTLINE_CHAT_MODEL"),
    ("vision_model", "SIGHTLINE_VISION_MODEL"),
    ("parallel_requests", "SIGHTLINE_PARALLEL_REQUESTS"),
    ("voice", "SIGHTLINE_VOICE"),
    ("voice_name", "SIGHTLINE_VOICE_NAME"),
    ("voice_model", "SIGHTLINE_VOICE_MODEL"),
    ("voice_base_url", "SIGHTLINE_VOICE_BASE_URL"),
    ("elevenlabs_api_key", "ELEVENLABS_API_KEY"),
    ("whisper_model", "SIGHTLINE_WHISPER_MODEL"),
    ("whisper_threads", "SIGHTLINE_WHISPER_THREADS"),
    ("language", "SIGHTLINE_LANGUAGE"),
    ("microphone", "SIGHTLINE_MICROPHONE"),
    ("phone_address", "SIGHTLINE_PHONE_ADDRESS"),
    ("literature_corpus", "SIGHTLINE_LITERATURE_CORPUS"),
    ("literature_service", "SIGHTLINE_LITERATURE_SERVICE"),
    ("literature_base_url", "SIGHTLINE_LITERATURE_BASE_URL"),
    ("semantic_scholar_api_key", "S2_API_KEY"),
    ("openalex_api_key", "OPENALEX_API_KEY"),
    ("grobid_url", "GROBID_URL"),
    ("weather_at", "SIGHTLINE_WEATHER_AT"),
    ("weather_url", "SIGHTLINE_WEATHER_URL"),
    ("news_feed", "SIGHTLINE_NEWS_FEED"),
];

/// What differs between machines and is no part of a study. A command's flags overwrite these fields.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Settings {
    /// How the scene is drawn. Without it, that depends on whether there is a GPU.
    pub quality: Option<Quality>,
    /// Which of how many computers that run the same study this is, from 1.
    pub station: Option<(usize, usize)>,
    /// The local voice, by its name or its file. Only a study sets it.
    pub piper_voice: Option<String>,
    /// Where models are kept.
    pub models_dir: Option<PathBuf>,
    /// An OpenAI-compatible server, as in `http://localhost:11434/v1`.
    pub openai_base_url: Option<String>,
    /// For that server.
    pub openai_api_key: Option<Secret>,
    /// That server's name for the model that answers text.
    pub chat_model: Option<String>,
    /// That server's name for the model that answers about pictures.
    pub vision_model: Option<String>,
    /// How many requests that server gets at once.
    pub parallel_requests: Option<u8>,
    /// Who speaks the words that are not known ahead.
    pub voice: VoiceService,
    /// The service's name or id for a voice.
    pub voice_name: Option<String>,
    /// The service's name for its speech model.
    pub voice_model: Option<String>,
    /// The speech service's address, where that is not the usual one.
    pub voice_base_url: Option<String>,
    /// For ElevenLabs.
    pub elevenlabs_api_key: Option<Secret>,
    /// A Whisper model of the catalogue, or the path of a ggml file.
    pub whisper_model: Option<String>,
    /// How many threads Whisper computes on.
    pub whisper_threads: Option<u8>,
    /// The language that is listened to, as a code or an English name.
    pub language: Option<String>,
    /// A microphone's id, or a part of its name.
    pub microphone: Option<String>,
    /// This machine's address on the network of a participant's phone, perhaps with a port.
    pub phone_address: Option<String>,
    /// A folder of papers and their citations. It comes before a service.
    pub literature_corpus: Option<PathBuf>,
    /// Where papers are looked up: `semantic-scholar` or `openalex`.
    pub literature_service: Option<String>,
    /// That service's address, where that is not the usual one.
    pub literature_base_url: Option<String>,
    /// For Semantic Scholar.
    pub semantic_scholar_api_key: Option<Secret>,
    /// For OpenAlex.
    pub openalex_api_key: Option<Secret>,
    /// A GROBID server, as in `http://localhost:8070`.
    pub grobid_url: Option<String>,
    /// The latitude and longitude whose weather a conversation's suggestions may use.
    pub weather_at: Option<String>,
    /// Open-Meteo's address, where that is not the usual one.
    pub weather_url: Option<String>,
    /// The address of a feed whose headlines they may use.
    pub news_feed: Option<String>,
}

/// Where speech is synthesised.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum VoiceService {
    /// On this machine.
    #[default]
    Local,
    /// By an OpenAI-compatible server.
    OpenAi,
    /// By ElevenLabs.
    ElevenLabs,
}

/// A key. It cannot be printed or serialised by accident.
#[derive(Clone, PartialEq, Eq)]
pub struct Secret(String);

impl Secret {
    /// Wraps a key.
    pub fn new(key: impl Into<String>) -> Self {
        Self(key.into())
    }

    /// The key itself, for a request's header.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("(hidden)")
    }
}

impl Settings {
    /// This process's settings. An empty variable counts as unset.
    pub fn load() -> Result<Self, Problem> {
        let file = Source::open_if_any(&settings_file())?;
        let mut settings =
            Self::read(file.as_ref(), |name| env::var_os(name).map(|value| value.to_string_lossy().into()))?;
        // A key in the environment may be another service's than the one that was chosen in the window.
        let is_of_file = env::var_os("OPENAI_BASE_URL").is_none_or(|address| address.is_empty());
        if let Some(address) =
            settings.openai_base_url.as_ref().filter(|_| is_of_file || settings.openai_api_key.is_none())
        {
            settings.openai_api_key = stored_key(&keys_file(), address)?.unwrap_or(settings.openai_api_key);
        }
        Ok(settings)
    }

    /// The settings in `file`, each overwritten by its environment variable, which `variable` looks up.
    pub fn read(file: Option<&Source>, variable: impl Fn(&str) -> Option<String>) -> Result<Self, Problem> {
        let mut settings = Self::default();
        if let Some(file) = file {
            settings.read_file(file)?;
        }
        for (key, name) in NAMES {
            let value = variable(name).unwrap_or_default();
            settings.set(key, &value).map_err(|remedy| Problem::of_file(name, unusable(key, &value), remedy))?;
        }
        Ok(settings)
    }

    fn read_file(&mut self, file: &Source) -> Result<(), Problem> {
        let quoting =
            r"Write a line as key = 'value'. A Windows path needs the single quotes: models_dir = 'D:\models'";
        let entries: BTreeMap<Spanned<String>, Value> = file.deserialize(quoting)?;
        // A file without the line is of version 1.
        if entries.contains_key("format") {
            file.parse::<toml::Table>("settings", 1)?;
        }
        for (written, value) in entries.iter().filter(|(written, _)| written.get_ref() != "format") {
            let problem = |message: String, remedy: &str| file.problem(written.span(), message, remedy);
            let is = |name: &str| name.eq_ignore_ascii_case(written.get_ref());
            let Some((key, _)) = NAMES.into_iter().find(|(key, variable)| is(key) || is(variable)) else {
                let remedy = suggest(written.get_ref(), NAMES.map(|(key, _)| key));
                return Err(problem(format!("unknown setting `{}`", written.get_ref()), &remedy));
            };
            let value = match value {
                // In double quotes, the `\t` of "D:\tools" is a tab.
                Value::String(text) if text.contains(char::is_control) => {
                    return Err(problem(format!("a backslash in `{key}` was read as an escape"), quoting));
                }
                Value::String(text) => text.clone(),
                Value::Integer(number) => number.to_string(),
                other => return Err(problem(format!("`{key}` must be text, but is {}", other.type_str()), quoting)),
            };
            self.set(key, &value).map_err(|remedy| problem(unusable(key, &value), remedy))?;
        }
        Ok(())
    }

    /// Fails with the remedy.
    fn set(&mut self, key: &str, value: &str) -> Result<(), &'static str> {
        let value = value.trim();
        let text = Some(value.to_owned());
        let count =
            || value.parse::<u8>().ok().filter(|it| (1..=64).contains(it)).ok_or("Give a whole number from 1 to 64.");
        match key {
            _ if value.is_empty() => {}
            "quality" => self.quality = Some(value.parse()?),
            "station" => self.station = Some(station(value)?),
            "models_dir" => self.models_dir = Some(in_home(value)),
            "openai_base_url" => self.openai_base_url = text,
            "openai_api_key" => self.openai_api_key = text.map(Secret),
            "chat_model" => self.chat_model = text,
            "vision_model" => self.vision_model = text,
            "parallel_requests" => self.parallel_requests = Some(count()?),
            "voice" => {
                self.voice = match value.to_lowercase().as_str() {
                    "local" => VoiceService::Local,
                    "openai" => VoiceService::OpenAi,
                    "elevenlabs" => VoiceService::ElevenLabs,
                    _ => return Err("Use local, openai or elevenlabs. A voice's own name goes in `voice_name`."),
                }
            }
            "voice_name" => self.voice_name = text,
            "voice_model" => self.voice_model = text,
            "voice_base_url" => self.voice_base_url = text,
            "elevenlabs_api_key" => self.elevenlabs_api_key = text.map(Secret),
            "whisper_model" => self.whisper_model = Some(in_home(value).to_string_lossy().into()),
            "whisper_threads" => self.whisper_threads = Some(count()?),
            "language" => self.language = text,
            "microphone" => self.microphone = text,
            "phone_address" => self.phone_address = text,
            "literature_corpus" => self.literature_corpus = Some(in_home(value)),
            "literature_service" => self.literature_service = text,
            "literature_base_url" => self.literature_base_url = text,
            "semantic_scholar_api_key" => self.semantic_scholar_api_key = text.map(Secret),
            "openalex_api_key" => self.openalex_api_key = text.map(Secret),
            "grobid_url" => self.grobid_url = text,
            "weather_at" => self.weather_at = text,
            "weather_url" => self.weather_url = text,
            "news_feed" => self.news_feed = text,
            _ => return Err("Remove it."),
        }
        Ok(())
    }
}

/// Reads `2/3` or `2 of 3`. Fails with the remedy.
pub fn station(text: &str) -> Result<(usize, usize), &'static str> {
    let text = text.to_lowercase().replace("of", "/");
    let both = text.split_once('/').and_then(|(own, all)| Some((own.trim().parse().ok()?, all.trim().parse().ok()?)));
    let remedy = "Give this computer's number and how many there are, as in 1/2.";
    both.filter(|(own, all)| (1..=*all).contains(own) && *all <= 1000).ok_or(remedy)
}

fn unusable(key: &str, value: &str) -> String {
    format!("`{}` cannot be the `{key}`", value.trim())
}

/// `path`, with a leading `~` as the user's home.
fn in_home(path: &str) -> PathBuf {
    let rest = Path::new(path).strip_prefix("~").ok();
    rest.zip(dirs::home_dir()).map_or_else(|| path.into(), |(rest, home)| home.join(rest))
}
