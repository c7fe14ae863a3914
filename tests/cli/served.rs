//! A language model on loopback, whose answers a test makes.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    sync::{Arc, Mutex},
};

use serde_json::{Value, json};

use crate::Lab;

/// Names it `teller` in the lab's settings, and gives its requests. `answer` is also told how many came before. It
/// refuses one for which that has no text.
pub fn serve(lab: &Lab, answer: impl Fn(&Value, usize) -> Option<String> + Send + 'static) -> Arc<Mutex<Vec<Value>>> {
    let (listener, requests) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<Vec<Value>>>::default());
    let address = format!("openai_base_url = 'http://{}/v1'", listener.local_addr().unwrap());
    let settings = format!("format = 'settings/1'\n{address}\nchat_model = 'teller'\nvision_model = 'teller'");
    fs::write(lab.path("sightline.toml"), settings).unwrap();
    let seen = requests.clone();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let (mut reader, mut head) = (BufReader::new(&stream), String::new());
            while reader.read_line(&mut head).is_ok_and(|read| read > 2) {}
            let length =
                head.to_lowercase().lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
            // The client may have given it up.
            let Ok(request) = serde_json::from_reader(reader.take(length.unwrap_or(0))) else { continue };
            let text = answer(&request, seen.lock().unwrap().len());
            seen.lock().unwrap().push(request);
            let chunk = json!({ "choices": [{ "delta": { "content": text }, "finish_reason": "stop" }] });
            let status = if text.is_none() { "400 No" } else { "200 OK\r\nContent-Type: text/event-stream" };
            drop(write!(stream, "HTTP/1.1 {status}\r\nConnection: close\r\n\r\ndata: {chunk}\n\ndata: [DONE]\n\n"));
        }
    });
    requests
}
