//! Counting tokens, against a server on loopback.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    thread,
};

use serde_json::{Value, json};
use sightline_conversation::{Memory, Server, Usage};
use sightline_llm::Settings;

use crate::adviser_with;

#[test]
fn tokens_are_summed_and_a_request_without_a_count_is_owned_up_to() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let openai_base_url = Some(format!("http://{}/v1", listener.local_addr().unwrap()));
    let counted = json!({ "prompt_tokens": 100, "completion_tokens": 7 });
    thread::spawn(move || {
        for (usage, mut stream) in
            [counted.clone(), Value::Null, counted].into_iter().zip(listener.incoming().flatten())
        {
            let (mut reader, mut head) = (BufReader::new(&stream), String::new());
            while reader.read_line(&mut head).is_ok_and(|read| read > 2) {}
            let length =
                head.to_lowercase().lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
            reader.take(length.unwrap()).read_to_end(&mut Vec::new()).unwrap();
            let text = json!({ "norm": "request", "relation": "peer", "formality": "formal", "location": "office" });
            let choice = json!({ "delta": { "content": text.to_string() }, "finish_reason": "stop" });
            let chunk = json!({ "choices": [choice], "usage": usage });
            let head = "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close";
            write!(stream, "{head}\r\n\r\ndata: {chunk}\n\ndata: [DONE]\n\n").unwrap();
        }
    });
    let settings = Settings { openai_base_url, chat_model: Some("teller".into()), ..Settings::default() };
    let mut adviser = adviser_with(Memory::transient().unwrap(), Server::new(&settings));
    for _ in 0..3 {
        adviser.parse_factors("A favour.").unwrap();
    }
    assert_eq!(adviser.usage(), Usage { requests: 3, uncounted: 1, prompt_tokens: 200, reply_tokens: 14 });
}
