//! `social`, `cues` and `personas`. The social crate tests what they do.

use std::fs;

use serde_json::{Value, json};

use crate::{Lab, columns, served::serve};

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

/// Suggests asking about whatever it knows of the partner, and learns what is said about a cello.
fn adviser(lab: &Lab) -> std::sync::Arc<std::sync::Mutex<Vec<Value>>> {
    serve(lab, |request, _| {
        let text = request["messages"].as_array()?.last()?["content"].as_str()?;
        let answer = match &request["response_format"]["json_schema"]["schema"]["properties"] {
            asked if asked.get("facts").is_some() => {
                json!({ "facts": Vec::from_iter(text.contains("cello").then_some("I started learning the cello.")) })
            }
            _ => {
                json!({ "bullets": ["Ask."], "example": if text.contains("cello") { "How is the music?" } else { "Go on." } })
            }
        };
        Some(answer.to_string())
    })
}

#[test]
fn a_second_conversation_uses_what_the_first_taught_and_no_other_participant_does() {
    let lab = Lab::new();
    adviser(&lab);
    // In another place, the cache has no answers. The simulated partner's second sentence tells of a cello.
    let study = "format = 'study/1'\ntitle = 'Twice'\ntask = 'conversation'\nscene = 'practice-room'
        blocks = [{ name = 'talk', settings.partner = 'P', within.location = ['home', 'shop'] }]";
    fs::write(lab.path("twice.toml"), study).unwrap();
    lab.run("pilot twice.toml --participants 2", 0);
    let events = lab.table("data/twice/export/events.csv");
    let first = events.iter().filter(|row| row["kind"] == "suggestion" && parse(&row["data"])["number"] == 1);
    let examples = Vec::from_iter(first.map(|row| parse(&row["data"])["example"].clone()));
    assert_eq!(examples, ["Go on.", "How is the music?"].repeat(2));
    assert!(
        lab.run("personas --data data/twice/sim-002", 0).0.contains("cello")
            && !lab.path("data/social.sqlite").exists()
    );
    fs::remove_file(lab.path("sightline.toml")).unwrap();
    lab.run("replay data/twice/sim-001/001.mcap --verify", 0);
}

#[test]
fn the_study_pilots_to_a_report_and_free_play_runs() {
    let lab = Lab::new();
    adviser(&lab);
    lab.run("pilot conversation --participants 4", 0);
    let mut trials = lab.table("data/conversation/export/trials.csv");
    trials.retain(|row| row["practice"] == "false");
    assert_eq!(columns(&trials, "status failed_queries"), ["completed 0"; 8]);
    assert!(
        trials
            .iter()
            .all(|row| (row["queries"] == "0") == (row["assistance"] == "none") && !row["tlx_score"].is_empty())
    );
    lab.run("report data --out report.html", 0);
    let page = String::from_utf8(lab.read("report.html")).unwrap();
    assert!(
        ["SIMULATED DATA", "Workload", "Rating of the conversation", "Would use it"].iter().all(|it| page.contains(it))
    );
    lab.run("social --microphone --partner P --simulate --headless --speed 1000", 0);
    assert!(lab.run("personas --data data/social/sim-001", 0).0.contains('P'));
}
