//! What passes between a trial and the microphone, the models, the voice and the camera.
//!
//! A trial numbers its requests as it likes. Outside, each has a number of the whole sitting, so that a late reply can
//! never reach another request or another trial. What arrives in a pause waits for its end.

use std::{collections::BTreeMap, mem, ops::Range};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use sightline_recording::{Event, Record};
use sightline_tick::{Answer, Heard, InputFrame, Message, Picture, Reply, Request, Signal, Speak, Spoken};

use crate::trial::time_us;

#[derive(Default)]
pub(crate) struct Exchange {
    /// How many requests the sitting has made.
    asked: u64,
    /// The unanswered requests, by the sitting's number.
    open: BTreeMap<u64, Open>,
    /// Arrived, and not yet seen by the trial.
    held: InputFrame,
    /// The recording's ticks in which the trial ran.
    ran: Vec<Range<u64>>,
    /// The trial has used the voice since it was last stopped.
    speaking: bool,
}

struct Open {
    /// The trial's number.
    own: u64,
    purpose: String,
    /// What has streamed in so far.
    text: String,
}

impl Open {
    /// An answer that had begun was given, though the trial does not wait for its end.
    fn cancel((number, Self { purpose, text, .. }): (u64, Self)) -> impl Iterator<Item = Signal> {
        let data = (!text.is_empty()).then(|| json!({ "request": number, "purpose": purpose, "text": text }));
        data.map(|data| Signal::Event { kind: "model_interrupted", data }).into_iter().chain([Signal::Cancel(number)])
    }
}

impl Exchange {
    /// Whether this is the trial's to hear. `running` says that it is in progress and not paused.
    pub fn admits(&self, heard: &mut Heard, running: bool) -> bool {
        let overlaps = |[start_us, end_us]: [&mut u64; 2]| self.clock(*start_us) < self.clock(end_us.saturating_add(1));
        heard.times_us().map_or(running, overlaps)
    }

    /// Takes in what a frame brings for the trial in progress, paused or not, and puts it on the record.
    pub fn receive(&mut self, frame: &InputFrame, signals: &mut Vec<Signal>) {
        for mut heard in frame.heard.iter().cloned() {
            heard.times_us().into_iter().flatten().for_each(|time| *time = self.clock(*time));
            signals.extend(described(&heard));
            self.held.heard.push(heard);
        }
        for reply in &frame.replies {
            let Some(Open { own, purpose, text }) = self.open.get_mut(&reply.id()) else { continue };
            self.held.replies.push(match reply.clone() {
                Reply::Text(_, piece) => {
                    text.push_str(&piece);
                    Reply::Text(*own, piece)
                }
                Reply::Done(number, answer) => {
                    let own = *own;
                    signals.push(answered(number, purpose, &answer));
                    self.open.remove(&number);
                    Reply::Done(own, answer)
                }
                _ => continue,
            });
        }
        self.held.spoken.extend(frame.spoken.iter().filter(|_| self.speaking).cloned());
        self.held.sights.extend_from_slice(&frame.sights);
        self.held.news.extend_from_slice(&frame.news);
    }

    /// Adds all that is held to the trial's own frame of the recording's tick `tick`.
    pub fn deliver(&mut self, tick: u64, own: &mut InputFrame, signals: &mut Vec<Signal>) {
        match self.ran.last_mut() {
            Some(last) if last.end == tick => last.end += 1,
            _ => self.ran.push(tick..tick + 1),
        }
        let held = mem::take(&mut self.held);
        (own.heard, own.replies, own.spoken) = (held.heard, held.replies, held.spoken);
        (own.sights, own.news) = (held.sights, held.news);
        signals.extend(own.spoken.iter().filter_map(|spoken| match spoken {
            Spoken::Began(sentence) => Some(Signal::Say(vec![sentence.clone()])),
            Spoken::Failed { sentence, message } => {
                Some(Signal::Event { kind: "speech_failed", data: json!({ "text": sentence, "message": message }) })
            }
            _ => None,
        }));
    }

    /// Turns the trial's own signals, which are those from `first` on, into the sitting's.
    pub fn send(&mut self, signals: &mut Vec<Signal>, first: usize) {
        for signal in signals.split_off(first) {
            match signal {
                Signal::Ask(own, request) => {
                    signals.extend(self.cancel(own));
                    self.asked += 1;
                    self.open.insert(self.asked, Open { own, purpose: request.purpose.clone(), text: String::new() });
                    signals.push(Signal::Ask(self.asked, request));
                }
                Signal::Cancel(own) => signals.extend(self.cancel(own)),
                Signal::Speak(Speak::Stop) if !self.speaking => {}
                Signal::Speak(Speak::Stop) => signals.extend(self.hush().into_iter().chain([Signal::Say(Vec::new())])),
                Signal::Say(_) => signals.extend(self.hush().into_iter().chain([signal])),
                _ => {
                    self.speaking |= matches!(signal, Signal::Speak(_));
                    signals.push(signal);
                }
            }
        }
    }

    /// Drops all that belongs to the trial that is over.
    pub fn close(&mut self, signals: &mut Vec<Signal>) {
        signals.extend(mem::take(&mut self.open).into_iter().flat_map(Open::cancel));
        signals.extend(self.hush());
        *self = Self { asked: self.asked, ..Self::default() };
    }

    fn cancel(&mut self, own: u64) -> Vec<Signal> {
        self.open.extract_if(.., |_, open| open.own == own).flat_map(Open::cancel).collect()
    }

    fn hush(&mut self) -> Option<Signal> {
        mem::take(&mut self.speaking).then_some(Signal::Speak(Speak::Stop))
    }

    /// From the recording's time to the trial's.
    fn clock(&self, at_us: u64) -> u64 {
        let within = |span: &Range<u64>| at_us.clamp(time_us(span.start), time_us(span.end)) - time_us(span.start);
        self.ran.iter().map(within).sum()
    }
}

/// A signal of the sitting as the recording keeps it. Text for the voice is kept when it is said.
pub(crate) fn record(signal: &Signal) -> Option<Record> {
    let (kind, data) = match signal {
        Signal::Ask(number, request) => ("model_asked", asked(*number, request)),
        Signal::Cancel(number) => ("model_cancelled", json!({ "request": number })),
        _ => return Record::of(signal),
    };
    Some(Record::Event(Event { kind: kind.into(), data }))
}

fn described(heard: &Heard) -> Option<Signal> {
    match heard {
        Heard::Sentence(sentence) => Some(sentence.event()),
        Heard::Lost { start_us, end_us } => Some(Signal::Event {
            kind: "not_heard",
            data: json!({ "start_s": seconds(*start_us), "end_s": seconds(*end_us) }),
        }),
        _ => None,
    }
}

fn asked(number: u64, request: &Request) -> Value {
    let picture =
        |Picture(bytes): &_| json!({ "bytes": bytes.len(), "sha256": format!("{:x}", Sha256::digest(bytes)) });
    let message = |Message { role, text, pictures }: &_| json!({ "role": role, "text": text, "pictures": Vec::from_iter(pictures.iter().map(picture)) });
    json!({
        "request": number,
        "purpose": request.purpose,
        "messages": Vec::from_iter(request.messages.iter().map(message)),
        "schema": request.schema,
        "priority": request.priority,
        "deadline_s": request.deadline.as_secs_f64(),
        "max_tokens": request.max_tokens,
        "temperature": request.temperature,
    })
}

fn answered(number: u64, purpose: &str, Answer { result, cost }: &Answer) -> Signal {
    let mut data = json!({
        "request": number,
        "purpose": purpose,
        "text": result.as_ref().unwrap_or_else(|failure| &failure.text),
        "model": cost.model,
        "attempts": cost.attempts,
        "first_text_s": cost.first_text_us.map(seconds),
        "latency_s": seconds(cost.latency_us),
        "prompt_tokens": cost.prompt_tokens,
        "reply_tokens": cost.reply_tokens,
    });
    if let Err(failure) = result {
        (data["fault"], data["message"]) = (json!(failure.fault), json!(failure.message));
    }
    Signal::Event { kind: if result.is_ok() { "model_answered" } else { "model_failed" }, data }
}

fn seconds(time_us: u64) -> f64 {
    time_us as f64 / 1e6
}
