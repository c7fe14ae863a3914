//! The language model, and the prompts that it is asked with.

use std::{thread, time::Duration};

use serde_json::{Value, json};
use sightline_files::{Library, Problems, Shelf, Source, Spanned};
use sightline_language::Language;
use sightline_llm::{Jobs, Prompt, Settings};
use sightline_tick::{Failure, Fault, Probe, Reply, Request};

use crate::{Error, Factors, MAX_WORDS, Suggestion};

/// Answers requests, one at a time.
pub trait LanguageModel: Send {
    /// Blocks until the answer is whole. Gives `None` soon after `is_wanted` turns false.
    fn answer(&mut self, request: Request, is_wanted: &dyn Fn() -> bool) -> Option<Result<String, Failure>>;

    /// What it has used so far, if it keeps count.
    fn usage(&self) -> Usage {
        Usage::default()
    }
}

/// What the requests took that were not given up.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// Failed ones too.
    pub requests: u64,
    /// Those of them for which the server left out a count of tokens.
    pub uncounted: u64,
    /// Summed over the requests.
    pub prompt_tokens: u64,
    /// Likewise.
    pub reply_tokens: u64,
}

/// The chat model of the settings.
pub struct Server {
    jobs: Jobs,
    usage: Usage,
}

impl Server {
    /// If the settings name none, every request fails and says so.
    pub fn new(settings: &Settings) -> Self {
        Self { jobs: Jobs::new(settings), usage: Usage::default() }
    }
}

impl LanguageModel for Server {
    fn answer(&mut self, request: Request, is_wanted: &dyn Fn() -> bool) -> Option<Result<String, Failure>> {
        self.jobs.ask(0, request);
        while is_wanted() {
            match self.jobs.poll() {
                Some(Reply::Done(_, answer)) => {
                    let (prompt, reply) = (answer.cost.prompt_tokens, answer.cost.reply_tokens);
                    self.usage.requests += 1;
                    self.usage.uncounted += u64::from(prompt.is_none() || reply.is_none());
                    self.usage.prompt_tokens += u64::from(prompt.unwrap_or_default());
                    self.usage.reply_tokens += u64::from(reply.unwrap_or_default());
                    return Some(answer.result);
                }
                Some(_) => {}
                None => thread::sleep(Duration::from_millis(2)),
            }
        }
        self.jobs.cancel(0);
        None
    }

    fn usage(&self) -> Usage {
        self.usage
    }
}

/// The checked prompt files, `social-*.toml`.
#[derive(Debug, Clone)]
pub struct Prompts {
    pub(crate) suggest: Prompt,
    pub(crate) factors: Prompt,
    pub(crate) extract: Prompt,
    pub(crate) reconcile: Prompt,
    pub(crate) role: Prompt,
    pub(crate) baseline: Prompt,
    pub(crate) judge: Prompt,
}

impl Prompts {
    /// Each is the file of its name beside `study`, or else the built-in one.
    pub fn read(study: &Source, library: &Library) -> Result<Self, Problems> {
        let read = |name: &str, sample: Value| {
            let source = library.follow(Shelf::Prompts, &Spanned::new(0..0, name.into()), study)?;
            Ok::<_, Problems>(Prompt::read_for(&source, &sample)?.in_language(&Language::of(library)))
        };
        let history = json!([{ "speaker": "wearer", "text": "Hello." }]);
        let suggest = json!({
            "factors": ["peer"], "goal": "Chat.", "wearer": ["I row."], "partner": ["I sing."], "weather": "fog",
            "news": ["Ferry returns"], "history": history, "utterance": "Hi", "is_partial": true, "cues": ["neutral"],
        });
        let role = json!({
            "role": "wearer", "factors": ["peer"], "persona": ["I row."], "history": history, "cues": ["neutral"],
            "advice": "Ask.",
        });
        let judge = json!({
            "wearer": ["I row."], "partner": ["I sing."], "history": history, "utterance": "Hi", "cues": ["neutral"],
            "suggestion": "Ask.",
        });
        Ok(Self {
            suggest: read("social-suggest", suggest)?,
            factors: read("social-factors", Factors::question("A chat."))?,
            extract: read("social-extract", json!({ "sentences": ["I row."] }))?,
            reconcile: read("social-reconcile", json!({ "old": "I row.", "new": "I sing." }))?,
            role: read("social-role", role)?,
            baseline: read("social-baseline", json!({ "history": history, "utterance": "Hi", "step_by_step": true }))?,
            judge: read("social-judge", judge)?,
        })
    }

    /// Requests for suggestions, which must have bullets and an example, and need no shortening.
    pub(crate) fn probes(&self) -> Vec<Probe> {
        let probe = |(utterance, cue): (&str, &str)| {
            let values = json!({
                "factors": ["peer", "informal"], "goal": "", "wearer": ["I row."], "partner": ["I sing."], "weather": "",
                "news": [], "history": [], "utterance": utterance, "is_partial": false, "cues": [cue],
            });
            let count = |text: &str| {
                let answer: Value = serde_json::from_str(text).unwrap_or_default();
                let texts = answer["bullets"].as_array().into_iter().flatten().chain([&answer["example"]]);
                let words = texts.filter_map(Value::as_str).flat_map(str::split_whitespace).count();
                usize::from(Suggestion::of_answer(&answer).is_some() && words <= MAX_WORDS)
            };
            Some(Probe { request: self.suggest.request(&values).ok()?, wanted: 1, count: Box::new(count) })
        };
        let turns = [
            ("My choir has its first concert on Saturday.", "happiness"),
            ("I do not see what you mean by that.", "confusion"),
            ("We had to give our old dog away.", "sadness"),
        ];
        turns.into_iter().filter_map(probe).collect()
    }
}

/// What `read` makes of the model's JSON. An answer that is of no use is asked for once more.
pub(crate) fn ask<T>(
    model: &mut dyn LanguageModel,
    prompt: &Prompt,
    values: &Value,
    is_wanted: &dyn Fn() -> bool,
    read: impl Fn(&Value) -> Option<T>,
) -> Result<T, Error> {
    let request = prompt.request(values)?;
    let mut attempt = || {
        let failure = match model.answer(request.clone(), is_wanted).ok_or(Error::GivenUp)? {
            Ok(text) => {
                let message =
                    format!("the model's answer to `{}` is of no use\n    Try a larger model.", request.purpose);
                Failure { fault: Fault::Malformed, message, text }
            }
            // One that misses the schema, as with a bullet too many, may serve all the same.
            Err(failure) if failure.fault == Fault::Malformed => failure,
            Err(failure) => return Err(failure.into()),
        };
        serde_json::from_str(&failure.text).ok().as_ref().and_then(&read).ok_or(Error::Model(failure))
    };
    match attempt() {
        Err(Error::Model(Failure { fault: Fault::Malformed | Fault::Cut, .. })) => attempt(),
        first => first,
    }
}
