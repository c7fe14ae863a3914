//! Asks a service for JSON: from the cache if it can, at the service's pace, and again after a refusal.

use std::{
    hash::{BuildHasher, RandomState},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use sightline_settings::Secret;
use ureq::Agent;
use url::Url;

use crate::{
    Setup,
    cache::{Cache, DAY},
    error::{Error, Result},
    net,
    progress::{Listener, report},
    text::{is_function_word, words},
};

const TRIES: u32 = 6;
const PATIENCE: Duration = Duration::from_secs(60);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const MAX_REPLY_BYTES: u64 = 32 << 20;
/// An older reply is asked for again, and used only if that fails.
const FRESH: Duration = DAY.saturating_mul(30);

/// What sets one service apart.
pub(super) struct Service {
    pub name: &'static str,
    pub address: &'static str,
    pub key_setting: &'static str,
    pub key_header: (&'static str, &'static str),
    /// The status with which it asks for a slower pace, beside 429.
    pub too_fast: u16,
    /// How many requests it takes in the time that Semantic Scholar takes one.
    pub speed: u32,
}

pub(super) struct Client<'a> {
    service: &'static Service,
    base: Url,
    key: Option<Secret>,
    agent: Agent,
    cache: &'a Cache,
    listener: Listener<'a>,
    pace: Duration,
    first_wait: Duration,
    next_turn: Instant,
    /// After this nothing more is sent, and only the cache answers.
    gave_up: Option<Error>,
    has_just_failed: bool,
    stale: usize,
}

enum Outcome {
    Answered(Value),
    Moved(Url),
    /// With the cause, and the wait that the service asks for.
    Busy(String, Option<Duration>),
}

impl<'a> Client<'a> {
    pub fn new(
        service: &'static Service,
        key: Option<&Secret>,
        setup: &Setup,
        cache: &'a Cache,
        listener: Listener<'a>,
    ) -> Result<Self> {
        let address = setup.settings.literature_base_url.as_deref().unwrap_or(service.address);
        let base = net::plain_address("SIGHTLINE_LITERATURE_BASE_URL", address)?;
        if key.is_some_and(|key| !key.expose().bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(Error::input(
                format_args!("{} holds a character that no key has", service.key_setting),
                "Copy it again.",
            ));
        }
        Ok(Self {
            service,
            agent: net::service_agent(&base, PATIENCE),
            base,
            key: key.cloned(),
            cache,
            listener,
            pace: setup.limits.pace / service.speed,
            first_wait: setup.limits.first_wait,
            next_turn: Instant::now(),
            gave_up: None,
            has_just_failed: false,
            stale: 0,
        })
    }

    /// Whatever the parts hold, they stay single segments and values.
    pub fn url(&self, path: &[&str], query: &[(&str, &str)]) -> Url {
        let mut url = self.base.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(path);
        }
        url.query_pairs_mut().extend_pairs(query);
        url
    }

    /// Null if there is no such thing.
    pub fn get(&mut self, url: &Url) -> Result<Value> {
        match self.cache.get(url.as_str())? {
            Some((reply, age)) if age < FRESH => Ok(reply),
            old => match (self.send(url, None), old) {
                (Ok(reply), _) => self.cache.put(url.as_str(), &reply).map(|()| reply),
                (Err(Error::Failed(_)), Some((reply, _))) => {
                    self.stale += 1;
                    Ok(reply)
                }
                (Err(error), _) => Err(error),
            },
        }
    }

    /// So that the next search asks for it again.
    pub fn forget(&self, url: &Url) -> Result<()> {
        self.cache.remove(url.as_str())
    }

    /// A reply for each id, cached by itself. `fetch` gets those that are missing, `batch` at a time.
    pub fn each(
        &mut self,
        ids: &[String],
        batch: usize,
        fetch: impl Fn(&mut Self, &[&str]) -> Result<Vec<Value>>,
    ) -> Result<Vec<Value>> {
        let keys = Vec::from_iter(ids.iter().map(|id| format!("{} {id}", self.base)));
        let mut found = keys.iter().map(|key| self.cache.get::<Value>(key)).collect::<Result<Vec<_>>>()?;
        let missing =
            Vec::from_iter((0..ids.len()).filter(|at| found[*at].as_ref().is_none_or(|(_, age)| *age >= FRESH)));
        for places in missing.chunks(batch) {
            match fetch(self, &Vec::from_iter(places.iter().map(|at| ids[*at].as_str()))) {
                Err(Error::Failed(_)) if places.iter().all(|at| found[*at].is_some()) => self.stale += places.len(),
                replies => {
                    for (at, reply) in places.iter().zip(replies?) {
                        self.cache.put(&keys[*at], &reply)?;
                        found[*at] = Some((reply, Duration::ZERO));
                    }
                }
            }
        }
        Ok(found.into_iter().map(|it| it.map_or(Value::Null, |(reply, _)| reply)).collect())
    }

    /// Past the cache. With a body it is a POST.
    pub fn send(&mut self, url: &Url, body: Option<&Value>) -> Result<Value> {
        self.gave_up.clone().map_or(Ok(()), Err)?;
        let (mut url, mut last) = (url.clone(), String::new());
        for tries in 0..TRIES {
            self.wait_for_turn(tries > 0)?;
            match self.attempt(&url, body)? {
                Outcome::Answered(reply) => {
                    self.has_just_failed = false;
                    return Ok(reply);
                }
                Outcome::Moved(to) => (url, last) = (to, "redirects without end".into()),
                Outcome::Busy(cause, wait) => {
                    // Up to a quarter more, so that clients which were refused together do not return together.
                    let jitter = 1.0 + (RandomState::new().hash_one(tries) % 256) as f64 / 1024.0;
                    let wait = wait.unwrap_or((self.first_wait * 2_u32.pow(tries)).mul_f64(jitter).min(LONGEST_WAIT));
                    last = cause;
                    if wait > 2 * LONGEST_WAIT {
                        self.has_just_failed = true;
                        break;
                    }
                    self.next_turn = Instant::now() + wait;
                }
            }
        }
        let remedy = format!(
            "Search again later to go on from what was fetched. A key in {} raises the limits.",
            self.service.key_setting
        );
        let failure = Error::failed(format_args!("{} {last}", self.service.name), remedy);
        // One request that always fails must not keep every search from the rest.
        self.gave_up = std::mem::replace(&mut self.has_just_failed, true).then(|| failure.clone());
        Err(failure)
    }

    pub fn misshapen(&self) -> Error {
        let remedy = "Check SIGHTLINE_LITERATURE_BASE_URL, and whether the network wants you to sign in.";
        Error::failed(format_args!("{} gave a reply of an unknown shape", self.service.name), remedy)
    }

    pub fn notices(&self) -> Vec<String> {
        let notice = || {
            format!(
                "{} could not be asked again, so {} of its replies are over 30 days old.",
                self.service.name, self.stale
            )
        };
        Vec::from_iter((self.stale > 0).then(notice))
    }

    fn wait_for_turn(&mut self, was_refused: bool) -> Result<()> {
        while let Some(left) = self.next_turn.checked_duration_since(Instant::now()) {
            if was_refused {
                report(self.listener, "Waiting for the service, which is busy", 0, 0)?;
            }
            thread::sleep(left.min(Duration::from_millis(250)));
        }
        self.next_turn = Instant::now() + self.pace;
        Ok(())
    }

    fn attempt(&self, url: &Url, body: Option<&Value>) -> Result<Outcome> {
        let Service { name, key_setting, key_header: (header, prefix), too_fast, .. } = *self.service;
        let mut request = ureq::http::Request::builder().uri(url.as_str());
        if let Some(key) = &self.key {
            request = request.header(header, format!("{prefix}{}", key.expose()));
        }
        let reply = match body {
            Some(body) => request
                .method("POST")
                .header("content-type", "application/json")
                .body(body.to_string())
                .map(|it| self.agent.run(it)),
            None => request.body(()).map(|it| self.agent.run(it)),
        };
        let read = reply.map_err(ureq::Error::from).flatten().and_then(|mut reply| {
            let text = reply.body_mut().with_config().limit(MAX_REPLY_BYTES).lossy_utf8(true).read_to_string()?;
            Ok((reply, text))
        });
        let (reply, text) = match read {
            Ok(read) => read,
            // Waiting minutes does not bring a network back.
            Err(cause) => return Ok(Outcome::Busy(format!("cannot be reached: {cause}"), Some(self.first_wait / 5))),
        };
        let header = |name| reply.headers().get(name).and_then(|value| value.to_str().ok());
        let seconds = |name| header(name).and_then(|value| value.parse().ok()).map(Duration::from_secs);
        let said = || net::quoted(&self.key.as_ref().map_or(text.clone(), |key| text.replace(key.expose(), "[key]")));
        let moved = header("location").and_then(|to| url.join(to).ok()).filter(|to| to.origin() == url.origin());
        Ok(match (reply.status().as_u16(), moved) {
            (200, _) => match serde_json::from_str::<Value>(&text) {
                Ok(reply) if reply.get("error").or(reply.get("message")).is_none() => Outcome::Answered(reply),
                _ => Outcome::Busy("gave a reply that is not what was asked for".into(), None),
            },
            (404, _) => Outcome::Answered(Value::Null),
            (300..400, Some(to)) => Outcome::Moved(to),
            (429, _) if header("x-ratelimit-remaining") == Some("0") => {
                Outcome::Busy("says that today's budget is spent".into(), seconds("x-ratelimit-reset"))
            }
            (status, _) if status == 429 || status == too_fast => {
                Outcome::Busy("is limiting the rate of requests".into(), seconds("retry-after"))
            }
            (401 | 403, _) => {
                return Err(Error::input(
                    format_args!("{name} refused the key"),
                    format_args!("Check {key_setting}, or unset it."),
                ));
            }
            (status @ (408 | 500..), _) => {
                Outcome::Busy(format!("failed with status {status}"), seconds("retry-after"))
            }
            // What a batch of none but unknown ids is answered with.
            (400, _) if text.contains("No valid paper ids") => Outcome::Answered(Value::Null),
            (status, _) => {
                return Err(Error::failed(
                    format_args!("{name} rejected a request with status {status}: {}", said()),
                    "Check the ids.",
                ));
            }
        })
    }
}

/// The first few words of `text` that mean something, and nothing that a service could take for syntax.
pub(super) fn keywords(text: &str, most: usize) -> String {
    let mut chosen = Vec::new();
    for word in words(text).map(str::to_lowercase) {
        if chosen.len() < most
            && !is_function_word(&word)
            && word.contains(char::is_alphabetic)
            && !chosen.contains(&word)
        {
            chosen.push(word);
        }
    }
    chosen.join(" ")
}

/// A text that is there and not empty.
pub(super) fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::trim).filter(|text| !text.is_empty()).map(String::from)
}

/// The items of a list that may be absent.
pub(super) fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
