//! One sentence to sound: with the local voice, an OpenAI-compatible server or ElevenLabs.

use std::time::Duration;

use reqwest::header::CONTENT_TYPE;
use serde_json::json;
use sightline_model_store::Store;
use sightline_settings::{Settings, VoiceService};
use sightline_text_to_speech::{Progress, Voice};
use sightline_tick::{Clip, Fault};
use tokio::time::{Instant, sleep, timeout_at};

use crate::{
    Error,
    attempt_error::AttemptError,
    service::{self, Names, Service},
};

/// Both services send raw 16-bit samples at this rate.
const RATE_HZ: u32 = 24_000;
/// For a sentence, with its retries.
const DEADLINE: Duration = Duration::from_secs(15);
/// Two minutes of sound.
const MAX_BYTES: usize = 240 * RATE_HZ as usize;

pub(crate) enum Synthesiser {
    Local(Box<Voice>),
    Remote(Box<Remote>),
}

pub(crate) struct Remote {
    service: Service,
    is_elevenlabs: bool,
    voice: String,
    model: String,
}

/// Fetches the voice that the settings name and has it say a word, unheard. Blocks.
pub fn check_voice(settings: &Settings, progress: impl FnMut(Progress)) -> Result<(), Error> {
    let voice = Synthesiser::open(settings, progress)?;
    service::block_on(voice.say("Ready."))
        .unwrap_or_else(|| Err(Error::Request(crate::speaker::STOPPED.into())))
        .map(drop)
}

impl Synthesiser {
    pub fn open(settings: &Settings, progress: impl FnMut(Progress)) -> Result<Self, Error> {
        let remote = match settings.voice {
            VoiceService::OpenAi => Remote::openai(settings)?,
            VoiceService::ElevenLabs => Remote::elevenlabs(settings)?,
            VoiceService::Local => {
                sightline_text_to_speech::check_espeak()?;
                let store = Store::of(settings).map_err(sightline_text_to_speech::Error::Store)?;
                return Ok(Self::Local(Box::new(Voice::load(&store, settings.piper_voice.as_deref(), progress)?)));
            }
        };
        Ok(Self::Remote(Box::new(remote)))
    }

    /// The local voice blocks its thread.
    pub async fn say(&self, sentence: &str) -> Result<Clip, Error> {
        match self {
            Self::Local(voice) => Ok(voice.say(sentence)?),
            Self::Remote(remote) => {
                remote.say(sentence).await.map_err(|error| Error::Request(remote.service.explain(&error)))
            }
        }
    }
}

impl Remote {
    fn openai(settings: &Settings) -> Result<Self, Error> {
        let (variable, address) = match (&settings.voice_base_url, &settings.openai_base_url) {
            (Some(address), _) => ("SIGHTLINE_VOICE_BASE_URL", address),
            (None, Some(address)) => ("OPENAI_BASE_URL", address),
            (None, None) => return Err(Error::NoSpeechServer),
        };
        Ok(Self {
            service: Service::new(names(variable, "OPENAI_API_KEY"), address, settings.openai_api_key.as_ref())?,
            is_elevenlabs: false,
            voice: settings.voice_name.clone().unwrap_or("alloy".into()),
            model: settings.voice_model.clone().unwrap_or("tts-1".into()),
        })
    }

    fn elevenlabs(settings: &Settings) -> Result<Self, Error> {
        // The id becomes part of an address.
        let voice = settings.voice_name.clone().filter(|id| id.chars().all(|letter| letter.is_ascii_alphanumeric()));
        let (Some(voice), Some(key)) = (voice, &settings.elevenlabs_api_key) else {
            return Err(Error::NoElevenLabsVoice);
        };
        let address = settings.voice_base_url.as_deref().unwrap_or("https://api.elevenlabs.io/v1");
        Ok(Self {
            service: Service::new(names("SIGHTLINE_VOICE_BASE_URL", "ELEVENLABS_API_KEY"), address, Some(key))?,
            is_elevenlabs: true,
            voice,
            model: settings.voice_model.clone().unwrap_or("eleven_flash_v2_5".into()),
        })
    }

    async fn say(&self, sentence: &str) -> Result<Clip, AttemptError> {
        let (deadline, mut retries) = (Instant::now() + DEADLINE, 0);
        loop {
            let attempt_error = match timeout_at(deadline, self.attempt(sentence)).await {
                Ok(Ok(clip)) => return Ok(clip),
                Ok(Err(attempt_error)) => attempt_error,
                Err(_) => AttemptError::lasting(Fault::Deadline, format!("did not answer within {DEADLINE:?}")),
            };
            sleep(
                attempt_error
                    .patience(retries)
                    .filter(|wait| Instant::now() + *wait < deadline)
                    .ok_or(attempt_error)?,
            )
            .await;
            retries += 1;
        }
    }

    async fn attempt(&self, sentence: &str) -> Result<Clip, AttemptError> {
        let Self { service, is_elevenlabs, voice, model } = self;
        let (client, base) = (service.client()?, service.base());
        let request = if *is_elevenlabs {
            let post = client.post(format!("{base}/text-to-speech/{voice}/stream?output_format=pcm_{RATE_HZ}"));
            post.header("xi-api-key", service.key()).json(&json!({ "text": sentence, "model_id": model }))
        } else {
            let body = json!({ "model": model, "input": sentence, "voice": voice, "response_format": "pcm" });
            client.post(format!("{base}/audio/speech")).bearer_auth(service.key()).json(&body)
        };
        let mut response = service.send(request.build().map_err(AttemptError::of_network)?).await?;
        let kind =
            response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default().to_owned();
        let mut bytes = Vec::new();
        while let (true, Some(chunk)) =
            (bytes.len() <= MAX_BYTES, response.chunk().await.map_err(AttemptError::of_network)?)
        {
            bytes.extend(chunk);
        }
        // Played as samples, any of these would be loud noise in a participant's ears.
        let is_other =
            ["text/", "json", "mpeg", "mp3", "ogg", "opus", "aac", "flac"].iter().any(|it| kind.contains(it))
                || [b"RIFF", b"OggS", b"fLaC", b"ID3\x03", b"ID3\x04"].iter().any(|magic| bytes.starts_with(*magic));
        if is_other || !(2..=MAX_BYTES).contains(&bytes.len()) {
            return Err(AttemptError::lasting(Fault::Server, "sent no raw sound of a sentence").quoting(kind));
        }
        let samples = bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
        Ok(Clip { rate_hz: RATE_HZ, samples })
    }
}

fn names(address: &'static str, key: &'static str) -> Names {
    Names { service: "the speech server", address, key, model: "SIGHTLINE_VOICE_NAME and SIGHTLINE_VOICE_MODEL" }
}
