//! A server and its key: the only use of the network here, and the one place where its words are made safe to show.

use std::{future::Future, net::IpAddr, sync::OnceLock, thread, time::Duration};

use reqwest::{Client, Request, Response, Url, redirect::Policy};
use sightline_settings::Secret;
use sightline_tick::Fault;

use crate::{Error, attempt_error::AttemptError};

const CONNECTING: Duration = Duration::from_secs(10);
const MAX_ERROR_BYTES: usize = 64 << 10;
const MAX_QUOTE_CHARS: usize = 300;
const HIDDEN: &str = "[key]";
/// A shorter key is a placeholder, such as `ollama` or `none`, which an answer may well hold as a word.
const SHORTEST_REAL_KEY: usize = 12;

/// What messages call a service and its settings.
pub(crate) struct Names {
    pub service: &'static str,
    pub address: &'static str,
    pub key: &'static str,
    pub model: &'static str,
}

pub(crate) struct Service {
    names: Names,
    base: Url,
    key: Option<Secret>,
    /// Made at the first request, since that reads the system's certificates.
    client: OnceLock<Result<Client, String>>,
}

impl Service {
    pub fn new(names: Names, address: &str, key: Option<&Secret>) -> Result<Self, Error> {
        let base = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        // Neither is shown, in case it holds a secret.
        let is_plain = |url: &Url| url.username().is_empty() && url.password().is_none() && url.query().is_none();
        let base = base.filter(is_plain).ok_or(Error::Address(names.address, names.key))?;
        if key.is_some_and(|key| !key.expose().bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(Error::Key(names.key));
        }
        Ok(Self { names, base, key: key.cloned(), client: OnceLock::new() })
    }

    /// With no slash at its end.
    pub fn base(&self) -> &str {
        self.base.as_str().trim_end_matches('/').trim_end_matches("/chat/completions")
    }

    pub fn host(&self) -> &str {
        self.base.host_str().unwrap_or_default()
    }

    pub fn is_local(&self) -> bool {
        self.host() == "localhost"
            || self.host().trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    }

    /// Empty if there is none.
    pub fn key(&self) -> &str {
        self.key.as_ref().map_or("", Secret::expose)
    }

    pub fn client(&self) -> Result<&Client, AttemptError> {
        let client = self.client.get_or_init(|| {
            #[allow(deprecated, reason = "the provider with post-quantum ciphers needs a far longer build")]
            drop(rustls::crypto::ring::default_provider().install_default());
            // A redirect would take the key and a participant's words to a host that nobody chose.
            let builder = Client::builder().connect_timeout(CONNECTING).redirect(Policy::none());
            if self.is_local() { builder.no_proxy() } else { builder }.build().map_err(|error| format!("{error:?}"))
        });
        client.as_ref().map_err(|cause| AttemptError::lasting(Fault::Unreachable, "cannot be reached").quoting(cause))
    }

    /// One attempt, up to the head of a successful reply.
    pub async fn send(&self, request: Request) -> Result<Response, AttemptError> {
        let mut response = self.client()?.execute(request).await.map_err(AttemptError::of_network)?;
        if response.status().is_success() {
            return Ok(response);
        }
        let mut body = Vec::new();
        while let (true, Ok(Some(chunk))) = (body.len() < MAX_ERROR_BYTES, response.chunk().await) {
            body.extend(chunk);
        }
        Err(AttemptError::of_reply(response.status(), response.headers(), &String::from_utf8_lossy(&body)))
    }

    /// A model's text without the key.
    pub fn clean(&self, text: &str) -> String {
        if self.key().len() < SHORTEST_REAL_KEY { text.into() } else { text.replace(self.key(), HIDDEN) }
    }

    /// Text that is still growing, without an end that may turn out to be the start of the key.
    pub fn settled<'a>(&self, text: &'a str) -> &'a str {
        self.without_start_of_key(text, 1)
    }

    /// Text that was cut short, without an end that is too much like the start of the key to be a word.
    pub fn trimmed<'a>(&self, text: &'a str) -> &'a str {
        self.without_start_of_key(text, 6)
    }

    fn without_start_of_key<'a>(&self, text: &'a str, shortest: usize) -> &'a str {
        let key = Some(self.key()).filter(|key| key.len() >= SHORTEST_REAL_KEY).unwrap_or_default();
        (shortest..key.len()).rev().find_map(|length| text.strip_suffix(&key[..length])).unwrap_or(text)
    }

    /// For the operator and the record: the cause, and the remedy on a second line.
    pub fn explain(&self, attempt_error: &AttemptError) -> String {
        let Names { service, address, key, model } = self.names;
        let remedy = match attempt_error.fault {
            Fault::Unreachable => format!("Start the server, and check the network and {address}."),
            Fault::Key => format!("Check {key}."),
            Fault::Quota => "Add credit to the account, or raise its spending limit.".into(),
            Fault::RateLimit => "Ask less often, or raise the account's rate limit.".into(),
            Fault::Rejected => format!("Check {model}, and that {address} ends in /v1 if the server expects that."),
            Fault::Deadline | Fault::Crowded => "Check that the server is working, or use a faster model.".into(),
            Fault::Malformed | Fault::Refused => "If it goes on, reword the request or use another model.".into(),
            Fault::Cut if !attempt_error.passing => {
                "Raise the prompt's `max_tokens`, or ask for a shorter answer.".into()
            }
            _ => "If it goes on, look at the server's log or status page.".into(),
        };
        // The key goes before the quote is shortened, or a part of it could stay.
        let quote = if self.key().len() < 4 {
            attempt_error.quote.clone()
        } else {
            attempt_error.quote.replace(self.key(), HIDDEN)
        };
        let words = self.trimmed(&quote).split(|it: char| it.is_whitespace() || it.is_control());
        let quote = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
        let quote: String = quote.chars().take(MAX_QUOTE_CHARS).collect();
        let colon = if quote.is_empty() { "" } else { ": " };
        format!("{service} at {} {}{colon}{quote}\n    {remedy}", self.base.authority(), attempt_error.cause)
    }
}

/// Runs `work` to its end on a new thread. If that cannot be started, `work` is dropped with the channels that it holds.
pub(crate) fn spawn<F: Future<Output = ()>>(name: &str, work: impl FnOnce() -> F + Send + 'static) {
    drop(thread::Builder::new().name(name.into()).spawn(move || block_on(work())));
}

/// `None` if the system has no resources left for it.
pub(crate) fn block_on<T>(work: impl Future<Output = T>) -> Option<T> {
    // async-openai logs what it cannot parse, and a server may have put the key in that.
    let _quiet = tracing::dispatcher::set_default(&tracing::Dispatch::none());
    Some(tokio::runtime::Builder::new_current_thread().enable_all().build().ok()?.block_on(work))
}
