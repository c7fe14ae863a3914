//! One attempt at a chat completion, through async-openai.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use async_openai::{Client, config::OpenAIConfig, error::OpenAIError, middleware::HttpRequestFactory};
use base64::{Engine, engine::general_purpose::STANDARD};
use reqwest::{StatusCode, header::CONTENT_TYPE};
use serde_json::{Value, json};
use sightline_settings::Settings;
use sightline_tick::{Fault, Message, Picture, Request};
use tokio_stream::StreamExt;

use crate::{
    Error,
    attempt_error::AttemptError,
    dialect::{Dialect, Thinking},
    schema,
    service::{Names, Service},
    thinking,
};

/// Far more than any `max_tokens` allows, for a server that ignores it.
const MAX_ANSWER_BYTES: usize = 256 << 10;

/// No server's context is too small for fewer.
const FEWEST_WORDS_CUT: usize = 1000;

const NAMES: Names =
    Names { service: "the model server", address: "OPENAI_BASE_URL", key: "OPENAI_API_KEY", model: "the model's name" };

/// The address is never guessed: a key in the environment is no consent to send a participant's words anywhere.
pub(crate) fn service(settings: &Settings) -> Result<Service, Error> {
    Service::new(
        NAMES,
        settings.openai_base_url.as_deref().ok_or(Error::NoModelServer)?,
        settings.openai_api_key.as_ref(),
    )
}

/// The chat model stands in for a vision model that is not set.
pub(crate) fn model(settings: &Settings, vision: bool) -> Result<&str, Error> {
    let own = settings.vision_model.as_ref().filter(|_| vision);
    own.or(settings.chat_model.as_ref()).map(String::as_str).ok_or(match vision {
        true => Error::NoModel("vision", "SIGHTLINE_VISION_MODEL"),
        false => Error::NoModel("chat", "SIGHTLINE_CHAT_MODEL"),
    })
}

pub(crate) fn has_pictures(request: &Request) -> bool {
    request.messages.iter().any(|message| !message.pictures.is_empty())
}

/// What has come of an attempt so far. It outlives one that is stopped from outside.
#[derive(Default)]
pub(crate) struct Draft {
    /// The answer, without any thinking.
    pub text: String,
    /// As it was sent.
    raw: String,
    may_be_unopened: bool,
    /// The server has sent thinking apart from the answer, or has counted some.
    has_thought: bool,
    /// How many bytes of the text have been handed on.
    pub told: usize,
    pub first_text: Option<Instant>,
    pub model: Option<String>,
    pub prompt_tokens: Option<u32>,
    pub reply_tokens: Option<u32>,
    refusal: String,
    finish: Option<String>,
}

pub(crate) fn lock(draft: &Mutex<Draft>) -> MutexGuard<'_, Draft> {
    draft.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Why a request could never be answered. It follows "the request".
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unsendable {
    #[error("has no message")]
    Empty,
    #[error("has a picture that is neither JPEG nor PNG")]
    Picture,
    #[error("has a schema that {0}")]
    Schema(#[from] schema::SchemaError),
}

/// The part of the body that is the same in every [dialect](crate::dialect).
pub(crate) fn body(model: &str, request: &Request) -> Result<Value, Unsendable> {
    if request.messages.is_empty() {
        return Err(Unsendable::Empty);
    }
    request.schema.iter().try_for_each(schema::vet)?;
    let messages = request.messages.iter().map(message).collect::<Result<Vec<_>, _>>()?;
    Ok(json!({ "model": model, "messages": messages, "stream": true }))
}

fn message(Message { role, text, pictures }: &Message) -> Result<Value, Unsendable> {
    if pictures.is_empty() {
        return Ok(json!({ "role": role, "content": text }));
    }
    let part = |Picture(bytes): &Picture| {
        let kind = match **bytes {
            [0xff, 0xd8, ..] => "jpeg",
            [0x89, b'P', b'N', b'G', ..] => "png",
            _ => return Err(Unsendable::Picture),
        };
        let url = format!("data:image/{kind};base64,{}", STANDARD.encode(bytes));
        Ok(json!({ "type": "image_url", "image_url": { "url": url } }))
    };
    let parts = pictures.iter().map(part).chain([Ok(json!({ "type": "text", "text": text }))]);
    Ok(json!({ "role": role, "content": parts.collect::<Result<Vec<_>, _>>()? }))
}

/// Streams the answer into `draft`, and gives each new piece to `tell`, if there is one.
pub(crate) async fn attempt(
    service: Arc<Service>,
    body: Value,
    draft: Arc<Mutex<Draft>>,
    tell: Option<impl Fn(String)>,
) -> Result<(), AttemptError> {
    let client = client(&service)?;
    let mut chunks = client.chat().create_stream_byot::<_, Value>(&body).await.map_err(attempt_error)?;
    let mut ending = Ok(());
    while let Some(chunk) = chunks.next().await {
        let mut draft = lock(&draft);
        ending = chunk.map_err(attempt_error).and_then(|chunk| draft.add(&service, &chunk));
        if ending.is_err() {
            break;
        }
        if let Some(tell) = &tell {
            let end = if draft.finish.is_some() { draft.text.len() } else { service.settled(&draft.text).len() };
            if let Some(piece) = draft.text.get(draft.told..end).filter(|piece| !piece.is_empty()) {
                tell(piece.into());
                draft.told = end;
            }
        }
    }
    let draft = lock(&draft);
    let declined = AttemptError::lasting(Fault::Refused, "declined to answer").quoting(&draft.refusal);
    match draft.finish.as_deref() {
        _ if !draft.refusal.is_empty() => Err(declined),
        Some("content_filter") => Err(declined),
        Some("length") => Err(AttemptError::lasting(Fault::Cut, "stopped at the limit of the answer's length")),
        // What breaks after this costs only the token counts.
        Some(_) => Ok(()),
        None => ending.and(Err(AttemptError::passing(Fault::Cut, "broke off its answer"))),
    }
}

/// Ollama cuts a prompt down to its context and answers as if nothing had happened. A word takes at least one token.
pub(crate) fn was_read_whole(request: &Request, prompt_tokens: Option<u32>) -> Result<(), AttemptError> {
    let words = request.messages.iter().map(|message| message.text.split_whitespace().count()).sum();
    match prompt_tokens.filter(|&tokens| words >= FEWEST_WORDS_CUT && (1..words).contains(&(tokens as usize))) {
        Some(tokens) => Err(AttemptError::lasting(
            Fault::Server,
            format!(
                "read only {tokens} tokens of a prompt of {words} words, so its context is too small (for Ollama, \
                 raise OLLAMA_CONTEXT_LENGTH)"
            ),
        )),
        None => Ok(()),
    }
}

/// The text of a finished answer, if it is what was asked for.
pub(crate) fn checked(text: &str, schema: Option<&Value>) -> Result<String, AttemptError> {
    let malformed = |cause: &str| AttemptError::lasting(Fault::Malformed, cause);
    let text = text.trim();
    let Some(schema) = schema else {
        return if text.is_empty() { Err(malformed("gave an empty answer")) } else { Ok(text.into()) };
    };
    // A server that does not enforce the schema lets the model dress its JSON as Markdown.
    let fenced = text.strip_prefix("```").and_then(|text| text.strip_suffix("```"));
    let text = fenced.map_or(text, |inner| inner.trim_start_matches("json").trim());
    let value = serde_json::from_str(text).map_err(|error| malformed("gave no JSON").quoting(error.to_string()))?;
    schema::check(schema, &value)
        .map_err(|cause| malformed("gave JSON that does not follow the schema").quoting(cause.to_string()))?;
    Ok(text.into())
}

impl Draft {
    pub fn new(dialect: Dialect) -> Self {
        Self { may_be_unopened: dialect.opens_thinking, ..Self::default() }
    }

    pub fn thinking(&self) -> Thinking {
        let (is_opened, has_ended) = (thinking::is_opened(&self.raw), thinking::after_its_end(&self.raw).is_some());
        // A model that comes to the limit with nothing to show has spent it on something.
        let is_hidden = self.finish.as_deref() == Some("length") && self.text.trim().is_empty();
        Thinking {
            is_seen: self.has_thought || is_opened || has_ended || is_hidden,
            was_unopened: has_ended && !is_opened,
        }
    }

    fn add(&mut self, service: &Service, chunk: &Value) -> Result<(), AttemptError> {
        if !chunk["error"].is_null() {
            return Err(AttemptError::of_error(StatusCode::INTERNAL_SERVER_ERROR, chunk));
        }
        let count = |name: &str| u32::try_from(chunk["usage"][name].as_u64()?).ok();
        self.prompt_tokens = count("prompt_tokens").or(self.prompt_tokens);
        self.reply_tokens = count("completion_tokens").or(self.reply_tokens);
        let text = |value: &Value| value.as_str().filter(|text| !text.is_empty()).map(|text| service.clean(text));
        self.model = self.model.take().or_else(|| text(&chunk["model"]));
        let choice = &chunk["choices"][0];
        self.finish = text(&choice["finish_reason"]).or(self.finish.take());
        self.refusal.extend(text(&choice["delta"]["refusal"]));
        let counted = chunk["usage"]["completion_tokens_details"]["reasoning_tokens"].as_u64().unwrap_or(0);
        // Gemini counts its thinking only in the total.
        let shown = self.prompt_tokens.zip(self.reply_tokens).map(|(prompt, reply)| prompt.saturating_add(reply));
        self.has_thought |= counted > 0 || count("total_tokens").zip(shown).is_some_and(|(total, shown)| total > shown);
        self.has_thought |= ["reasoning", "reasoning_content"].iter().any(|key| text(&choice["delta"][key]).is_some());
        if let Some(piece) = text(&choice["delta"]["content"]) {
            self.raw = service.clean(&(std::mem::take(&mut self.raw) + &piece));
        }
        // What was cut off may all be thinking.
        let is_whole = self.finish.as_deref().is_some_and(|reason| reason != "length" || !self.may_be_unopened);
        let answer = thinking::answer(&self.raw, self.may_be_unopened, is_whole);
        self.text = answer.into();
        self.first_text = self.first_text.or((!self.text.is_empty()).then(Instant::now));
        if self.raw.len() + self.refusal.len() > MAX_ANSWER_BYTES {
            return Err(AttemptError::lasting(Fault::Cut, "went on past 256 KiB"));
        }
        Ok(())
    }
}

/// With our own transport in place of the library's, which would retry by rules of its own, hide the headers that say
/// when to retry, and fail to read llama-server's errors.
fn client(service: &Arc<Service>) -> Result<Client<OpenAIConfig>, AttemptError> {
    let config = OpenAIConfig::new().with_api_base(service.base()).with_api_key(service.key());
    let (client, service) = (Client::build(service.client()?.clone(), config), service.clone());
    Ok(client.with_http_service(tower::service_fn(move |request: HttpRequestFactory| {
        let service = service.clone();
        async move {
            let failed = |attempt_error: AttemptError| OpenAIError::Boxed(Box::new(attempt_error));
            let response = service.send(request.build().await?).await.map_err(failed)?;
            match response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok()) {
                Some(kind) if kind.starts_with("text/html") || kind.starts_with("application/json") => {
                    Err(failed(AttemptError::lasting(Fault::Rejected, "sent no stream of events").quoting(kind)))
                }
                _ => Ok(response),
            }
        }
    })))
}

fn attempt_error(error: OpenAIError) -> AttemptError {
    let failed = |quote: String| AttemptError::lasting(Fault::Server, "could not be asked").quoting(quote);
    match error {
        OpenAIError::Boxed(inner) => inner.downcast().map_or_else(|other| failed(other.to_string()), |ours| *ours),
        OpenAIError::Reqwest(error) => AttemptError::of_network(error),
        OpenAIError::StreamError(_) => AttemptError::passing(Fault::Cut, "broke off its answer"),
        OpenAIError::JSONDeserialize(_, sent) => {
            AttemptError::lasting(Fault::Server, "sent malformed JSON").quoting(sent)
        }
        other => failed(other.to_string()),
    }
}
