//! A server on loopback that fails in the ways that it is told to.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
    time::Instant,
};

use crossbeam_channel::{Receiver, Sender, unbounded};
use serde_json::{Value, json};
use sightline_llm::Settings;
use sightline_settings::Secret;

use crate::PATIENCE;

pub const KEY: &str = "sk-test-4f9a1c77e2b05d38";

/// What it does with one request.
#[derive(Clone)]
pub enum Act {
    /// Writes this, and hangs up.
    Send(Vec<u8>),
    /// Writes this, and waits for the client to hang up.
    Stall(Vec<u8>),
}

pub struct Seen {
    /// The request line and the headers, in lower case.
    pub head: String,
    pub body: Value,
    pub at: Instant,
}

pub struct Server {
    address: String,
    pub seen: Receiver<Seen>,
    hung_up: Receiver<()>,
}

impl Server {
    /// The last act is repeated.
    pub fn start(acts: &[Act]) -> Self {
        let (acts, last) = (Mutex::new(Vec::from(acts).into_iter()), acts.last().unwrap().clone());
        Self::answering(move |_| acts.lock().unwrap().next().unwrap_or(last.clone()))
    }

    /// Chooses what to do from each request's body.
    pub fn answering(choose: impl Fn(&Value) -> Act + Send + Sync + 'static) -> Self {
        let (listener, choose) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(choose));
        let address = format!("http://{}/v1", listener.local_addr().unwrap());
        let ((see, seen), (hang_up, hung_up)) = (unbounded(), unbounded());
        thread::spawn(move || {
            for stream in listener.incoming() {
                let (see, hang_up, choose) = (see.clone(), hang_up.clone(), choose.clone());
                thread::spawn(move || serve(stream.ok()?, &*choose, &see, &hang_up));
            }
        });
        Self { address, seen, hung_up }
    }

    pub fn settings(&self) -> Settings {
        Settings {
            openai_base_url: Some(self.address.clone()),
            openai_api_key: Some(Secret::new(KEY)),
            chat_model: Some("chat".into()),
            ..Settings::default()
        }
    }

    /// Waits for the next request.
    pub fn next(&self) -> Seen {
        self.seen.recv_timeout(PATIENCE).unwrap()
    }

    /// Waits until the client has given up a stalled request.
    pub fn await_hang_up(&self) {
        self.hung_up.recv_timeout(PATIENCE).unwrap();
    }
}

fn serve(stream: TcpStream, choose: &dyn Fn(&Value) -> Act, see: &Sender<Seen>, hang_up: &Sender<()>) -> Option<()> {
    let (mut reader, mut head) = (BufReader::new(&stream), String::new());
    while reader.read_line(&mut head).ok()? > 2 {}
    let head = head.to_lowercase();
    let mut body =
        vec![0; head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap_or("0").parse().ok()?];
    reader.read_exact(&mut body).ok()?;
    let body = serde_json::from_slice(&body).unwrap_or_default();
    let act = &choose(&body);
    drop(see.send(Seen { head, body, at: Instant::now() }));
    let (Act::Send(bytes) | Act::Stall(bytes)) = act;
    drop((&stream).write_all(bytes));
    if matches!(act, Act::Stall(_)) {
        drop(reader.read(&mut [0]));
        hang_up.send(()).ok()?;
    }
    Some(())
}

/// Each of `headers` ends in a line break.
pub fn status(code: u16, headers: &str, body: impl ToString) -> Act {
    Act::Send(format!("HTTP/1.1 {code} Fault\r\nConnection: close\r\n{headers}\r\n{}", body.to_string()).into())
}

/// An error in OpenAI's shape, which asks to be retried at once and repeats the key.
pub fn error(code: u16, kind: &str) -> Act {
    let error = json!({ "message": format!("No, {KEY}."), "type": "error", "param": null, "code": kind });
    status(code, "retry-after-ms: 1\r\n", json!({ "error": error }))
}

pub fn events(chunks: &[String]) -> Vec<u8> {
    let head = "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n: a comment\n\n";
    chunks.iter().fold(head.to_owned(), |stream, chunk| format!("{stream}data: {chunk}\n\n")).into()
}

pub fn text(piece: &str) -> String {
    json!({ "choices": [{ "delta": { "content": piece }, "finish_reason": null }] }).to_string()
}

pub fn finish(reason: &str) -> String {
    json!({ "choices": [{ "delta": {}, "finish_reason": reason }] }).to_string()
}
