//! Asking a language model: what a trial sends with [`Signal::Ask`](crate::Signal::Ask), and what comes back.

use std::{fmt, sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What a trial uses besides the participant's body, so that it is made ready and checked before the start.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Needs {
    /// It reads [`InputFrame::heard`](crate::InputFrame::heard).
    pub listening: bool,
    /// It asks a model about text.
    pub chat: bool,
    /// It asks a model about pictures.
    pub vision: bool,
    /// It speaks text that is not among its [`Plan::lines`](crate::Plan::lines).
    pub voice: bool,
    /// It shows a [panel on a phone](crate::PHONE_PANEL).
    pub phone: bool,
}

impl std::ops::BitOr for Needs {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            listening: self.listening || other.listening,
            chat: self.chat || other.chat,
            vision: self.vision || other.vision,
            voice: self.voice || other.voice,
            phone: self.phone || other.phone,
        }
    }
}

/// One question to a model. It goes to the vision model if it holds a picture, and otherwise to the chat model.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// What it is for, such as `keywords`: for the record and the operator.
    pub purpose: String,
    /// The conversation so far, oldest first.
    pub messages: Vec<Message>,
    /// A JSON Schema that the answer must meet.
    pub schema: Option<Value>,
    /// Its place in the queue.
    pub priority: Priority,
    /// It fails if it is not answered in this much real time, waiting and retries included.
    pub deadline: Duration,
    /// The longest answer. With 0, a server on this machine that takes one request at a time only reads the messages,
    /// so that a later request that begins like them is answered sooner. No other server is sent them, and
    /// [`Cost::attempts`] is then 0.
    pub max_tokens: u32,
    /// `None` leaves it to the server.
    pub temperature: Option<f64>,
}

impl Request {
    /// For free text of up to 512 tokens, at normal priority, within 30 s.
    pub fn new(purpose: impl Into<String>, messages: Vec<Message>) -> Self {
        Self {
            purpose: purpose.into(),
            messages,
            schema: None,
            priority: Priority::Normal,
            deadline: Duration::from_secs(30),
            max_tokens: 512,
            temperature: None,
        }
    }
}

/// A request like those of a task, with which a model is tried before a study.
pub struct Probe {
    /// Made of the task's own prompt.
    pub request: Request,
    /// How many answers that keep the task's rules the task wants of it, such as three sentences.
    pub wanted: usize,
    /// How many of them a reply holds.
    pub count: Box<dyn Fn(&str) -> usize + Send>,
}

/// One turn of a conversation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Message {
    /// Whose it is.
    pub role: Role,
    /// Its words.
    pub text: String,
    /// Shown before the words.
    pub pictures: Vec<Picture>,
}

impl Message {
    /// With no picture.
    pub fn new(role: Role, text: impl Into<String>) -> Self {
        Self { role, text: text.into(), pictures: Vec::new() }
    }
}

/// Who speaks in a [`Message`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// Standing instructions.
    System,
    /// The one who asks.
    User,
    /// The model.
    Assistant,
}

/// The bytes of a JPEG or PNG file. A recording keeps only their number and checksum.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture(pub Arc<[u8]>);

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Picture({} bytes)", self.0.len())
    }
}

/// Which request goes first. Among equals, the oldest does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Priority {
    /// Nobody waits for it. It gives up its place at the server to any other request, and starts again later.
    Background,
    /// The usual.
    #[default]
    Normal,
    /// The participant waits for it.
    Urgent,
}

/// News of a request, under the number that it was asked with.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// The next piece of the answer. None comes for a request that has a schema or is in the background.
    Text(u64, String),
    /// The last news of it.
    Done(u64, Answer),
}

/// How a request ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer {
    /// The whole text. With a schema, it is JSON that meets it.
    pub result: Result<String, Failure>,
    /// What it took.
    pub cost: Cost,
}

/// Why there is no answer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Failure {
    /// The kind.
    pub fault: Fault,
    /// For the operator: the cause, and the remedy on a second line.
    pub message: String,
    /// What the model had written.
    pub text: String,
}

/// A kind of [`Failure`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fault {
    /// No server or no model is set.
    Unconfigured,
    /// The queue was full of requests that matter as much or more.
    Crowded,
    /// The deadline passed.
    Deadline,
    /// The server cannot be connected to.
    Unreachable,
    /// The key is wrong or missing.
    Key,
    /// Too many requests, even after retries.
    RateLimit,
    /// The account has no credit left.
    Quota,
    /// The request itself is at fault, as with an unknown model or too long a prompt.
    Rejected,
    /// The server failed.
    Server,
    /// The answer stopped before its end: the connection broke, or it reached [`Request::max_tokens`].
    Cut,
    /// The answer is empty, is not JSON, or does not meet the schema.
    Malformed,
    /// The model declined to answer.
    Refused,
}

/// What a request took. Times are real time since it was asked.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Cost {
    /// The model as the server names it, or else as it was asked for.
    pub model: String,
    /// How often it was sent.
    pub attempts: u32,
    /// Until its first text came from the server.
    pub first_text_us: Option<u64>,
    /// Until it ended.
    pub latency_us: u64,
    /// Of the request, if the server tells.
    pub prompt_tokens: Option<u32>,
    /// Of the answer, if the server tells.
    pub reply_tokens: Option<u32>,
}

impl Reply {
    /// The number of its request.
    pub fn id(&self) -> u64 {
        let (Self::Text(id, _) | Self::Done(id, _)) = self;
        *id
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}
