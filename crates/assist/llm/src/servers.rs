//! For choosing a model: the usual servers, the models that one has, and fetching one into Ollama. All of it blocks.

use std::time::Duration;

use reqwest::{Method, Request, Response, header::CONTENT_TYPE};
use serde_json::{Value, json};
use sightline_settings::Settings;
use sightline_tick::Fault;

use crate::{
    Error,
    attempt_error::AttemptError,
    chat,
    service::{Service, block_on},
};

/// Each with its OpenAI-compatible address.
pub const SERVERS: [(&str, &str); 7] = [
    ("Ollama", "http://localhost:11434/v1"),
    ("vLLM", "http://localhost:8000/v1"),
    ("OpenAI", "https://api.openai.com/v1"),
    ("Azure", "https://YOUR-RESOURCE.openai.azure.com/openai/v1"),
    ("Anthropic", "https://api.anthropic.com/v1"),
    ("Gemini", "https://generativelanguage.googleapis.com/v1beta/openai"),
    ("Another", ""),
];

/// For Ollama. It reads pictures, knows many languages, does not think before it answers, and fits a GPU of 12 GB.
pub const RECOMMENDED_MODEL: &str = "gemma3:12b";

const PATIENCE: Duration = Duration::from_secs(15);
const MAX_BYTES: usize = 8 << 20;

/// What a server offers.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Offered {
    /// By name, without those that are plainly not for chat.
    pub models: Vec<String>,
    /// Whether it is an Ollama on this machine, which can [fetch](fetch_model) more.
    pub is_ollama: bool,
}

fn ollama(service: &Service, path: &str) -> String {
    format!("{}/api/{path}", service.base().trim_end_matches("/v1"))
}

fn request(service: &Service, method: Method, url: &str, body: Option<Value>) -> Result<Request, AttemptError> {
    let mut request = service.client()?.request(method, url);
    if !service.key().is_empty() {
        request = request.bearer_auth(service.key());
    }
    // Its list of models is no part of its OpenAI-compatible interface.
    if service.host() == "api.anthropic.com" {
        request = request.header("x-api-key", service.key()).header("anthropic-version", "2023-06-01");
    }
    match body {
        Some(body) => request.header(CONTENT_TYPE, "application/json").body(body.to_string()),
        None => request.timeout(PATIENCE),
    }
    .build()
    .map_err(AttemptError::of_network)
}

async fn more(response: &mut Response, bytes: &mut Vec<u8>) -> Result<bool, AttemptError> {
    let chunk = response.chunk().await.map_err(AttemptError::of_network)?.filter(|_| bytes.len() < MAX_BYTES);
    Ok(chunk.map(|chunk| bytes.extend(chunk)).is_some())
}

async fn get(service: &Service, url: &str) -> Result<Value, AttemptError> {
    let (mut response, mut bytes) = (service.send(request(service, Method::GET, url, None)?).await?, Vec::new());
    while more(&mut response, &mut bytes).await? {}
    serde_json::from_slice(&bytes).map_err(|_| AttemptError::lasting(Fault::Rejected, "sent no list of models"))
}

fn finish<T>(service: &Service, work: impl Future<Output = Result<T, AttemptError>>) -> Result<T, Error> {
    let result = block_on(work).unwrap_or_else(|| Err(AttemptError::lasting(Fault::Unreachable, "cannot be asked")));
    result.map_err(|fault| Error::Request(service.explain(&fault)))
}

/// Asks the settings' server.
pub fn offered(settings: &Settings) -> Result<Offered, Error> {
    let service = chat::service(settings)?;
    finish(&service, async {
        let list = get(&service, &format!("{}/models", service.base())).await?;
        let names = list["data"].as_array().into_iter().flatten().filter_map(|model| model["id"].as_str());
        let others = ["embed", "tts", "whisper", "dall-e", "moderation", "transcribe", "realtime"];
        let names = names.filter(|name| !others.iter().any(|kind| name.contains(kind)));
        let mut models = Vec::from_iter(names.map(|name| service.clean(name.trim_start_matches("models/"))));
        models.sort();
        let is_ollama = service.is_local()
            && get(&service, &ollama(&service, "tags")).await.is_ok_and(|it| it["models"].is_array());
        Ok(Offered { models, is_ollama })
    })
}

/// Has Ollama download a model. `progress` hears the bytes so far and in all, and stops it by answering `false`.
pub fn fetch_model(settings: &Settings, model: &str, mut progress: impl FnMut(u64, u64) -> bool) -> Result<(), Error> {
    let service = chat::service(settings)?;
    finish(&service, async {
        let asked = request(&service, Method::POST, &ollama(&service, "pull"), Some(json!({ "model": model })))?;
        let (mut response, mut bytes) = (service.send(asked).await?, Vec::new());
        while more(&mut response, &mut bytes).await? {
            while let Some(end) = bytes.iter().position(|byte| *byte == b'\n') {
                let news: Value = serde_json::from_slice(bytes.drain(..=end).as_slice()).unwrap_or_default();
                if let Some(words) = news["error"].as_str() {
                    return Err(AttemptError::lasting(Fault::Server, format!("could not fetch {model}")).quoting(words));
                }
                let [done, total] = ["completed", "total"].map(|key| news[key].as_u64().unwrap_or(0));
                if news["status"] == "success" || !progress(done, total) {
                    return Ok(());
                }
            }
        }
        Err(AttemptError::passing(Fault::Cut, format!("broke off fetching {model}")))
    })
}
