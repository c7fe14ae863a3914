//! Why one attempt at a service failed, and whether and when to make another.

use std::{
    fmt,
    hash::{BuildHasher, RandomState},
    time::{Duration, SystemTime},
};

use reqwest::{StatusCode, header::HeaderMap};
use serde_json::Value;
use sightline_tick::Fault;

const RETRIES: u32 = 2;
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// A server that asks for more patience than this gets none.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// These come with status 429 too, but no waiting mends them. The last is ElevenLabs'.
const NO_CREDIT: [&str; 6] = [
    "insufficient_quota",
    "credit_balance_exhausted",
    "organization_spend_limit_exceeded",
    "project_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
    "quota_exceeded",
];

#[derive(Debug, Clone)]
pub(crate) struct AttemptError {
    pub fault: Fault,
    /// Follows the service's name, as in `refused the key`.
    pub cause: String,
    /// The other side's words, which may hold anything, even the key.
    pub quote: String,
    /// Whether another attempt may succeed.
    pub passing: bool,
    /// How long the server asks to be left alone.
    wait: Option<Duration>,
}

impl AttemptError {
    pub fn lasting(fault: Fault, cause: impl Into<String>) -> Self {
        Self { fault, cause: cause.into(), quote: String::new(), passing: false, wait: None }
    }

    pub fn passing(fault: Fault, cause: impl Into<String>) -> Self {
        Self { passing: true, ..Self::lasting(fault, cause) }
    }

    pub fn quoting(self, quote: impl Into<String>) -> Self {
        Self { quote: quote.into(), ..self }
    }

    /// A connection that could not be made, or broke.
    pub fn of_network(error: reqwest::Error) -> Self {
        let attempt_error = match error.is_connect() {
            true => Self::passing(Fault::Unreachable, "cannot be reached"),
            false => Self::passing(Fault::Cut, "broke off"),
        };
        let error = error.without_url();
        let innermost = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source()).last();
        attempt_error.quoting(innermost.map(ToString::to_string).unwrap_or_default())
    }

    /// A reply whose status is no success.
    pub fn of_reply(status: StatusCode, headers: &HeaderMap, body: &str) -> Self {
        let attempt_error = Self::of_error(status, &serde_json::from_str(body).unwrap_or_else(|_| body.into()));
        let header = |name: &str| headers.get(name)?.to_str().ok().map(str::trim);
        let advised = header("x-should-retry").and_then(|advice| advice.parse().ok());
        let span =
            |name: &str, unit_s: f64| Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? * unit_s).ok();
        let until_date = || {
            let date = SystemTime::from(chrono::DateTime::parse_from_rfc2822(header("retry-after")?).ok()?);
            date.duration_since(SystemTime::now()).ok()
        };
        Self {
            cause: format!("{} (status {})", attempt_error.cause, status.as_u16()),
            passing: attempt_error.fault != Fault::Quota && advised.unwrap_or(attempt_error.passing),
            wait: span("retry-after-ms", 1e-3).or_else(|| span("retry-after", 1.0)).or_else(until_date),
            ..attempt_error
        }
    }

    /// An error as any of the services words it. Codes are text, numbers or absent, so nothing is assumed of its shape.
    pub fn of_error(status: StatusCode, body: &Value) -> Self {
        // Gemini sends a list of one.
        let body = body.get(0).unwrap_or(body);
        let error = body.get("error").or(body.get("detail")).unwrap_or(body);
        let is = |names: &[&str]| ["code", "type", "status"].iter().any(|key| names.iter().any(|it| error[key] == *it));
        // Gemini refuses a key with status 400.
        let is_of_key = status == StatusCode::BAD_REQUEST
            && error["message"].as_str().is_some_and(|words| words.contains("API key"));
        let attempt_error = match status.as_u16() {
            _ if is(&NO_CREDIT) => Self::lasting(Fault::Quota, "says that the account has no credit left"),
            code if matches!(code, 401 | 403) || is(&["invalid_api_key"]) || is_of_key => {
                Self::lasting(Fault::Key, "refused the key")
            }
            code if code == 429 || is(&["rate_limit_exceeded", "slow_down"]) => {
                Self::passing(Fault::RateLimit, "is limiting the rate of requests")
            }
            400 if is(&["content_filter"]) => Self::lasting(Fault::Refused, "declined to answer"),
            408 | 409 | 500.. => Self::passing(Fault::Server, "failed"),
            _ => Self::lasting(Fault::Rejected, "rejected the request"),
        };
        let words = error.get("message").unwrap_or(error);
        attempt_error.quoting(words.as_str().map_or_else(|| words.to_string(), Into::into))
    }

    /// How long to wait before the next attempt, after so many retries. `None` gives up.
    pub fn patience(&self, retries: u32) -> Option<Duration> {
        if !self.passing || retries >= RETRIES {
            return None;
        }
        // Up to a quarter less, so that requests which failed together do not return together.
        let jitter = 1.0 - (RandomState::new().hash_one(retries) % 256) as f64 / 1024.0;
        Some(self.wait.unwrap_or((FIRST_WAIT * 2_u32.pow(retries)).mul_f64(jitter)))
            .filter(|wait| *wait <= LONGEST_WAIT)
    }
}

impl fmt::Display for AttemptError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for AttemptError {}
