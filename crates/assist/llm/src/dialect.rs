//! How one model at one server wants to be asked. Servers tell that only by refusing, so each refusal is learned from.

use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard, PoisonError},
};

use serde_json::{Value, json};
use sightline_tick::{Fault, Request};

use crate::{attempt_error::AttemptError, schema, service::Service};

/// From the least thinking up. A model takes only some of them.
const EFFORTS: [&str; 3] = ["none", "minimal", "low"];
/// Tokens for thinking, which count towards the limit of the answer's length.
const ROOM: u32 = 4096;

/// What has worked, by address and model. It lasts as long as the program, so the check before a study teaches the study.
static KNOWN: Mutex<BTreeMap<(String, String), Dialect>> = Mutex::new(BTreeMap::new());

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Dialect {
    /// OpenAI's reasoning models refuse `max_tokens`, and Ollama ignores its new name.
    has_new_cap: bool,
    refuses_old_cap: bool,
    refuses_temperature: bool,
    refuses_usage: bool,
    /// The place in [`EFFORTS`]. Past its end, none is sent.
    effort: usize,
    /// The tokens that are added to the limit, once the model has been seen to think.
    room: u32,
    /// It refuses the switch with which vLLM and llama-server turn thinking off.
    refuses_switch: bool,
    /// The server begins the thinking itself, so that only its end is marked in the answer.
    pub opens_thinking: bool,
    /// It has named a picture's colour.
    pub sees: bool,
    format: Format,
    /// The schema is in the prompt too, since the server does not hold the model to all of it.
    spells_schema: bool,
}

/// How a schema is given to the server.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Format {
    #[default]
    Whole,
    WithoutBounds,
    AnyJson,
    Nothing,
}

/// What an attempt showed of the model's thinking.
#[derive(Clone, Copy)]
pub(crate) struct Thinking {
    pub is_seen: bool,
    pub was_unopened: bool,
}

fn known() -> MutexGuard<'static, BTreeMap<(String, String), Dialect>> {
    KNOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Dialect {
    pub fn of(service: &Service, model: &str) -> Self {
        let domains = [".openai.com", ".azure.com"];
        let has_new_cap = domains.iter().any(|domain| service.host().ends_with(domain));
        let first = Self { has_new_cap, refuses_switch: has_new_cap, ..Self::default() };
        known().get(&(service.base().into(), model.into())).copied().unwrap_or(first)
    }

    pub fn remember(self, service: &Service, model: &str) {
        known().insert((service.base().into(), model.into()), self);
    }

    /// A request's body, from its model and its messages.
    pub fn body(&self, plain: &Value, request: &Request) -> Value {
        let mut body = plain.clone();
        let cap = if request.max_tokens == 0 { 1 } else { request.max_tokens + self.room };
        body[if self.has_new_cap { "max_completion_tokens" } else { "max_tokens" }] = cap.into();
        let optional = [
            ("stream_options", (!self.refuses_usage).then(|| json!({ "include_usage": true }))),
            ("temperature", request.temperature.filter(|_| !self.refuses_temperature).map(Value::from)),
            ("reasoning_effort", EFFORTS.get(self.effort).map(|effort| json!(effort))),
            ("chat_template_kwargs", self.sends_switch().then(|| json!({ "enable_thinking": false }))),
            ("response_format", request.schema.as_ref().and_then(|schema| self.format(schema))),
        ];
        optional.into_iter().filter_map(|(key, value)| Some((key, value?))).for_each(|(key, value)| body[key] = value);
        if let Some((schema, messages)) =
            request.schema.as_ref().filter(|_| self.spells_schema).zip(body["messages"].as_array_mut())
        {
            let order = format!("Answer with nothing but JSON that follows this JSON Schema: {schema}");
            match messages.first().filter(|first| first["role"] == "system").and_then(|first| first["content"].as_str())
            {
                Some(own) => messages[0]["content"] = format!("{own}\n\n{order}").into(),
                None => messages.insert(0, json!({ "role": "system", "content": order })),
            }
        }
        body
    }

    fn sends_switch(&self) -> bool {
        self.room > 0 && !self.refuses_switch
    }

    fn format(&self, schema: &Value) -> Option<Value> {
        let named = |schema: &Value| json!({ "type": "json_schema", "json_schema": { "name": "answer", "strict": schema::is_strict(schema), "schema": schema } });
        match self.format {
            Format::Whole => Some(named(schema)),
            Format::WithoutBounds => Some(named(&schema::without_bounds(schema))),
            Format::AnyJson => Some(json!({ "type": "json_object" })),
            Format::Nothing => None,
        }
    }

    /// With room for the thinking that an attempt showed.
    pub fn seeing(self, Thinking { is_seen, was_unopened }: Thinking) -> Self {
        let room = if is_seen && self.room == 0 { ROOM } else { self.room };
        Self { room, opens_thinking: self.opens_thinking || was_unopened, ..self }
    }

    /// The next to try after a failure, if another may do better. Each step is one way, so the trying ends.
    pub fn after(self, failure: &AttemptError, request: &Request, thinking: Thinking) -> Option<Self> {
        let next = match failure.fault {
            Fault::Rejected => self.refused(&failure.quote.to_lowercase(), request),
            Fault::Cut if !failure.passing => self.seeing(thinking),
            Fault::Malformed => Self { spells_schema: self.spells_schema || request.schema.is_some(), ..self },
            _ => self,
        };
        (next != self).then_some(next)
    }

    fn refused(mut self, words: &str, request: &Request) -> Self {
        let says = |any: &[&str]| any.iter().any(|it| words.contains(it));
        let names_cap = says(&["max_tokens", "max_completion_tokens", "context length"]);
        if names_cap && says(&["too large", "maximum", "exceed"]) {
            self.room = if self.room > 256 { self.room / 4 } else { self.room };
        } else if names_cap && !self.refuses_old_cap {
            (self.has_new_cap, self.refuses_old_cap) = (!self.has_new_cap, true);
        } else if says(&["chat_template_kwargs", "enable_thinking"]) {
            self.refuses_switch = true;
        } else if says(&["temperature"]) {
            self.refuses_temperature = true;
        } else if says(&["stream_options"]) {
            self.refuses_usage = true;
        } else if says(&["reasoning", "think"]) {
            let is_unknown =
                says(&["unrecognized", "unknown", "unsupported parameter", "extra", "does not support thinking"]);
            self.effort = if is_unknown { EFFORTS.len() } else { EFFORTS.len().min(self.effort + 1) };
        } else if says(&["response_format", "schema", "json_object"]) && request.schema.is_some() {
            self.spells_schema = true;
            self.format = match self.format {
                Format::Whole => Format::WithoutBounds,
                Format::WithoutBounds => Format::AnyJson,
                _ => Format::Nothing,
            };
        }
        self
    }

    /// How it differs from what the prompts ask for, in words for the record. Empty if it does not.
    pub fn changes(&self) -> String {
        let effort =
            EFFORTS.get(self.effort).map_or("no reasoning effort".into(), |it| format!("reasoning effort {it}"));
        let format = match self.format {
            Format::Whole => "the schema in the prompt too",
            Format::WithoutBounds => "the schema's bounds only in the prompt",
            Format::AnyJson | Format::Nothing => "the schema only in the prompt",
        };
        let all = [
            (self.refuses_temperature, "the server's own temperature".into()),
            (self.effort > 0, effort),
            (self.room > 0, format!("{} more tokens for thinking", self.room)),
            (self.sends_switch(), "thinking switched off in its template".into()),
            (self.spells_schema, format.into()),
            (self.refuses_old_cap, "the other name for max_tokens".into()),
            (self.refuses_usage, "no count of tokens".to_owned()),
        ];
        Vec::from_iter(all.into_iter().filter_map(|(holds, words)| holds.then_some(words))).join(", ")
    }
}
