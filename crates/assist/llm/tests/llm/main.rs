//! Faults against servers on loopback, the real voice and embeddings, and one call of each real language model.
#![allow(clippy::unwrap_used, reason = "a test's helpers may panic too")]

mod embeddings;
mod exchange;
mod faults;
mod lab;
mod prompts;
mod queueing;
mod real;
mod server;
mod services;
mod speaking;
mod trying;

use std::time::Duration;

use sightline_llm::Jobs;
use sightline_tick::{Answer, Failure, Message, Reply, Request, Role};

/// Long enough for the busiest machine. No test that passes waits it out.
const PATIENCE: Duration = Duration::from_secs(60);

fn request(text: &str) -> Request {
    let mut request = Request::new("test", vec![Message::new(Role::User, text)]);
    request.deadline = PATIENCE;
    request
}

/// Every answer that is still to come, in order, and all the text that streamed in.
fn answers(jobs: &mut Jobs) -> (Vec<(u64, Answer)>, String) {
    let (mut answers, mut streamed) = (Vec::new(), String::new());
    while let Some(reply) = jobs.wait() {
        match reply {
            Reply::Text(_, piece) => streamed += &piece,
            Reply::Done(id, answer) => answers.push((id, answer)),
            other => panic!("{other:?}"),
        }
    }
    (answers, streamed)
}

fn failure(answer: &Answer) -> &Failure {
    answer.result.as_ref().unwrap_err()
}
