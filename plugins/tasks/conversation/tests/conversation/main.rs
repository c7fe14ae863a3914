//! The real embeddings, side process and SQLite, with a scripted language model; and one call of the real one.
#![allow(clippy::unwrap_used, reason = "a test's helpers may panic too")]

mod advising;
mod briefing;
mod cues;
mod golden;
mod live;
mod pacing;
mod personas;
mod pictures;
mod real;
mod scripts;
mod speakers;
mod usage;

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use sightline_conversation::{Adviser, LanguageModel, Meeting, Memory, Origin, Party, Prompts, Query, Turn};
use sightline_files::{Library, Source};
use sightline_llm::{Embedder, Settings};
use sightline_model_store::Store;
use sightline_tick::{Failure, Request};

fn store() -> Store {
    Store::of(&Settings::default()).unwrap()
}

fn library() -> Library {
    Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../../..")).unwrap()
}

/// The purpose and the runtime part of each request.
#[derive(Clone, Default)]
struct Asked(Arc<Mutex<Vec<(String, String)>>>);

impl Asked {
    fn all(&self, purpose: &str) -> Vec<String> {
        self.0.lock().unwrap().iter().filter(|(own, _)| own == purpose).map(|(_, text)| text.clone()).collect()
    }

    fn last(&self) -> String {
        self.all("social-suggest").pop().unwrap()
    }
}

struct Scripted<F>(Asked, F);

impl<F: FnMut(&str, &str) -> Result<Value, Failure> + Send> LanguageModel for Scripted<F> {
    fn answer(&mut self, request: Request, _: &dyn Fn() -> bool) -> Option<Result<String, Failure>> {
        let text = &request.messages.last().unwrap().text;
        self.0.0.lock().unwrap().push((request.purpose.clone(), text.clone()));
        Some(self.1(&request.purpose, text).map(|answer| answer.to_string()))
    }
}

/// Repeats what it is given, so that whatever reaches a prompt shows in the result.
fn echo(purpose: &str, text: &str) -> Result<Value, Failure> {
    Ok(match purpose {
        "social-extract" => json!({ "facts": Vec::from_iter(text.split_inclusive('.').map(str::trim)) }),
        "social-reconcile" => json!({ "relation": "different", "text": "" }),
        _ => json!({ "bullets": [text.rsplit(": ").next()], "example": text }),
    })
}

fn adviser_with(memory: Memory, model: impl LanguageModel + 'static) -> Adviser {
    let prompts = Prompts::read(&Source::new("test", ""), &library()).unwrap();
    Adviser::new(memory, Embedder::open(&store(), drop).unwrap(), Box::new(model), prompts).unwrap()
}

fn adviser(
    memory: Memory,
    answer: impl FnMut(&str, &str) -> Result<Value, Failure> + Send + 'static,
) -> (Adviser, Asked) {
    let asked = Asked::default();
    (adviser_with(memory, Scripted(asked.clone(), answer)), asked)
}

fn with(partner: &str) -> Meeting {
    Meeting { partner: Some(partner.into()), ..Meeting::default() }
}

fn query(utterance: &str) -> Query {
    Query { number: 1, turn: 1, utterance: utterance.into(), ..Query::default() }
}

fn turn(speaker: Party, text: &str) -> Turn {
    Turn { speaker, text: text.into() }
}

fn source(adviser: &mut Adviser, meeting: &Meeting, query: &Query) -> Origin {
    adviser.advise(meeting, query, &|| true).unwrap().source
}
