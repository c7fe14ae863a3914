//! `social`, `cues` and `personas`. The social crate tests what they do.

use std::fs;

use serde_json::{Value, json};

use crate::Lab;

const MEMORY: &[u8] = include_bytes!("../../crates/social/tests/social/fixtures/social-1.sqlite");

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn a_script_is_answered_from_the_cache_until_its_partner_is_erased() {
    let lab = Lab::new();
    fs::create_dir(lab.path("data")).unwrap();
    fs::write(lab.path("data/social.sqlite"), MEMORY).unwrap();
    let talk = json!({ "id": "P1", "turns": [{ "speaker": "b", "text": "How was your weekend?" }] });
    fs::write(lab.path("talk.jsonl"), talk.to_string()).unwrap();
    let social = || {
        lab.command("social --script talk.jsonl")
            .env_remove("SIGHTLINE_CHAT_MODEL")
            .env_remove("OPENAI_BASE_URL")
            .output()
            .unwrap()
    };
    let line = parse(&String::from_utf8(social().stdout).unwrap());
    assert_eq!((&line["id"], &line["turn"], &line["source"]), (&json!("P1"), &json!(0), &json!("cache")));

    assert_eq!(parse(&lab.run("personas p1 --json", 0).0)["personas"][0]["facts"][0]["text"], "I keep bees.");
    assert!(lab.run("personas --erase P1", 0).0.contains("Cached suggestions erased: 1"));
    let unanswered = social();
    assert_eq!((unanswered.status.code(), unanswered.stdout.len()), (Some(1), 0));
}

#[test]
fn bad_input_names_its_cause_and_leaves_nothing_behind() {
    let lab = Lab::new();
    fs::write(lab.path("bad.jsonl"), "\n{}").unwrap();
    for (arguments, status, words) in [
        ("social --script bad.jsonl", 1, "bad.jsonl:2"),
        ("social --script bad.jsonl --formality stiff", 2, "formal, informal"),
        ("cues nothing.jpg --json", 1, "nothing.jpg: cannot be read"),
        ("personas --erase P1", 1, "not among the personas"),
        ("personas P1 --enrol face.jpg --face-model face.onnx", 2, "--consent"),
    ] {
        assert!(lab.run(arguments, status).1.contains(words), "{arguments}");
    }
    assert!(!lab.path("data").exists());
}
