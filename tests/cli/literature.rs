//! `references`, `threads` and `serve`. What lies behind them is tested in `crates/assist/literature`.

#[path = "../../crates/assist/literature/tests/literature/sample.rs"]
mod sample;

use std::{
    fs,
    io::{self, BufRead, BufReader, Write},
    net::TcpStream,
    process::Stdio,
};

use serde_json::{Value, json};

use crate::Lab;

#[test]
fn references_prints_a_papers_citations_and_names_a_scan() {
    let lab = Lab::new();
    fs::write(lab.path("paper.pdf"), sample::paper("Choosing with the Eyes")).unwrap();
    fs::write(lab.path("scan.pdf"), sample::scan()).unwrap();
    let found: Value = serde_json::from_str(&lab.run("references paper.pdf --json", 0).0).unwrap();
    assert_eq!(found["title"], "Choosing with the Eyes");
    assert_eq!(found["references"][5]["text"], "G. Author. 1999. A book that no corpus has. Example Press.");
    assert_eq!([&found["contexts"][0]["page"], &found["contexts"][0]["cites"]], [&json!(1), &json!([0, 1, 2])]);
    assert!(lab.run("references paper.pdf", 0).0.contains("6 references, cited in 2 sentences"));
    assert!(lab.run("references scan.pdf --json", 1).1.contains("scanned"));
}

#[test]
fn threads_prints_thirty_papers_and_their_threads() {
    let lab = Lab::new();
    sample::write_corpus(&lab.path(""));
    let mut command = lab.command("threads --seed p3 p15 --seed p27 --corpus . --cache cache --threads 2 --json");
    let output = command.args(["--clip", sample::CLIP]).env_remove("SIGHTLINE_CHAT_MODEL").output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("Labelling threads"));
    let found: Value = serde_json::from_slice(&output.stdout).unwrap();
    let [papers, threads] = ["papers", "threads"].map(|name| found[name].as_array().unwrap());
    assert_eq!([papers.len(), threads.len()], [30, 2]);
    assert!(papers.iter().all(|it| it["id"] != "p3" && it["title"].is_string() && it["score"].is_f64()));
    assert!(threads.iter().all(|it| it["label"].is_string() && it["children"].is_array() && it["excerpts"].is_array()));
    assert!(lab.run("threads --clip gaze --seed p99 --corpus . --cache cache", 1).1.contains("`p99`"));
    lab.run("threads --seed p3 --corpus .", 2);
}

/// The whole reply of the server at `url` to a request such as `GET /`.
pub fn reply_of(url: &str, request: &str, body: &str) -> io::Result<String> {
    let host = url.trim().trim_start_matches("http://").trim_end_matches('/');
    assert!(host.starts_with("127.0.0.1:"), "{host}");
    let head = format!("Host: {host}\r\nConnection: close\r\nContent-Type: application/json");
    let mut stream = TcpStream::connect(host)?;
    write!(stream, "{request} HTTP/1.1\r\n{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len())?;
    io::read_to_string(stream)
}

/// Starts `serve` with `flags`, and kills it once it has answered the request.
fn ask_once(lab: &Lab, flags: &str, request: &str, body: &str) -> String {
    let mut server = lab.command(&format!("serve {flags}")).stdout(Stdio::piped()).spawn().unwrap();
    let url = BufReader::new(server.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let reply = reply_of(&url, request, body).unwrap();
    server.kill().unwrap();
    server.wait().unwrap();
    reply
}

#[test]
fn serve_keeps_an_edit_when_it_is_killed() {
    let lab = Lab::new();
    let edit = json!({ "type": "create", "place": { "parent": 0 }, "text": "Kept" }).to_string();
    ask_once(&lab, "--port 0", "POST /api/outline", &edit);
    let reply = ask_once(&lab, "--port 0", "GET /export/outline.md", "");
    assert!(reply.ends_with("# Your outline\n\n## Kept\n"), "{reply}");
}

#[test]
fn erasing_a_participant_takes_their_notes_out_of_the_clips_and_the_outline() {
    let lab = Lab::new();
    lab.run("pilot notes-talk --participants 1", 0);
    let (notes, _) = lab.run("notes --export data/notes-talk/sim-001/001.mcap --json", 0);
    let notes: Value = serde_json::from_str(&notes).unwrap();
    let notes = notes["talks"].as_array().unwrap().iter().flat_map(|talk| talk["notes"].as_array().unwrap());
    let theirs = notes.map(|note| note["text"].as_str().unwrap()).max_by_key(|text| text.len()).unwrap();
    for (clip, text) in [(1, theirs), (2, "My own thought")] {
        ask_once(&lab, "--port 0", "POST /api/clips", &json!({ "text": text }).to_string());
        let edit = json!({ "type": "import_clip", "place": { "parent": 0 }, "clip": clip }).to_string();
        ask_once(&lab, "--port 0", "POST /api/outline", &edit);
    }
    let holds = |text| String::from_utf8_lossy(&lab.read("data/literature/desk.sqlite")).contains(text);
    assert!(holds(theirs));
    lab.run("participants notes-talk --erase sim-001 --yes", 0);
    assert!(!holds(theirs), "{theirs}");
    let outline = ask_once(&lab, "--port 0", "GET /export/outline.md", "");
    assert!(outline.contains("This note was erased") && outline.contains("My own thought"), "{outline}");
}

#[test]
fn serve_with_no_threads_refuses_a_search() {
    let reply = ask_once(&Lab::new(), "--port 0 --no-threads", "POST /api/searches", r#"{"clips": []}"#);
    assert!(reply.starts_with("HTTP/1.1 422") && reply.contains("--no-threads"), "{reply}");
}
