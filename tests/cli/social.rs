//! `social`, `cues` and `personas`. The social crate tests what they do.

use std::fs;

use serde_json::{Value, json};

use crate::{Lab, columns, served::serve};

const MEMORY: &[u8] = include_bytes!("../../plugins/tasks/conversation/tests/conversation/fixtures/social-1.sqlite");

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
    assert!(String::from_utf8(social().stderr).unwrap().contains("Requests to the model: 0. Tokens: 0"));

    assert_eq!(parse(&lab.run("personas p1 --json", 0).0)["personas"][0]["facts"][0]["text"], "I keep bees.");
    assert!(lab.run("personas --erase P1", 0).0.contains("Cached suggestions erased: 1"));
    let unanswered = social();
    assert_eq!((unanswered.status.code(), unanswered.stdout.len()), (Some(1), 0));
    assert!(lab.run("personas --erase-cache", 0).0.contains("Facts erased: 0"));
}

#[test]
fn bad_input_names_its_cause_and_leaves_nothing_behind() {
    let lab = Lab::new();
    fs::write(lab.path("bad.jsonl"), "\n{}").unwrap();
    for (arguments, status, words) in [
        ("social --script bad.jsonl", 1, "bad.jsonl:2"),
        ("social --script bad.jsonl --formality stiff", 2, "formal, informal"),
        ("social --face-model face.onnx --simulate --headless", 1, "Add --face, --webcam or --video"),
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
    let page = crate::report::built_in(&lab, "report.html");
    assert!(
        ["SIMULATED DATA", "Workload", "Rating of the conversation", "Would use it"].iter().all(|it| page.contains(it))
    );
    lab.run("social --microphone --partner P --simulate --headless --speed 1000", 0);
    assert!(lab.run("personas --data data/social/sim-001", 0).0.contains('P'));
}

#[test]
fn in_the_study_a_participant_starts_with_no_persona_and_has_one_when_it_counts() {
    let lab = Lab::new();
    let requests = serve(&lab, |request, _| {
        let answer = match request["response_format"]["json_schema"]["schema"]["properties"].get("facts") {
            Some(_) => json!({ "facts": ["I play the cello."] }),
            None => json!({ "bullets": ["Tell."], "example": "I play the cello." }),
        };
        Some(answer.to_string())
    });
    lab.run("pilot conversation --participants 2", 0);
    let requests = requests.lock().unwrap();
    let prompts =
        Vec::from_iter(requests.iter().filter_map(|it| it["messages"].as_array()?.last()?["content"].as_str()));
    let knows = |words: &str| prompts.iter().any(|it| it.contains(words) && it.contains("persona: I play the cello."));
    assert!(!knows("the library") && (knows("on Monday") || knows("upstairs")));
}

#[test]
fn an_evaluation_takes_its_setting_its_opening_and_its_judge_from_the_flags() {
    let lab = Lab::new();
    let requests = serve(&lab, |request, _| {
        let answer = match &request["response_format"]["json_schema"]["schema"]["properties"] {
            _ if request["model"] == "umpire" => {
                json!({ "analysis": "Apt.", "cues": 1, "engagement": 2, "personalisation": 3 })
            }
            asked if asked.get("norm").is_some() => {
                json!({ "norm": "apology", "relation": "family", "formality": "formal", "location": "office" })
            }
            asked if asked.get("facts").is_some() => json!({ "facts": [] }),
            _ => json!({ "bullets": ["Ask.", "Listen."], "example": "Go on." }),
        };
        Some(answer.to_string())
    });
    let talk =
        json!({ "id": 1, "turns": [{ "speaker": "a", "text": "Hi." }, { "speaker": "b", "text": "You are late." }] });
    fs::write(lab.path("talk.jsonl"), talk.to_string()).unwrap();
    let flags = "--turns 1 --judge umpire --opening script --location home --describe Amends";
    let result = parse(&lab.run(&format!("social --evaluate talk.jsonl {flags}"), 0).0);
    let row = &result["rows"][0];
    assert_eq!(
        json!([result["model"], result["judge"], row["utterance"], row["analysis"]]),
        json!(["teller", "umpire", "You are late.", "Apt."])
    );
    assert_eq!(json!([row["factors"]["norm"], row["factors"]["location"]]), json!(["apology", "home"]));
    assert!(requests.lock().unwrap().iter().any(|it| it.to_string().contains("goal: Amends")));
}

#[test]
fn the_camera_finds_the_place_unless_one_is_picked() {
    let lab = Lab::new();
    adviser(&lab);
    fs::create_dir_all(lab.path("data/places/office")).unwrap();
    for name in ["data/places/office/1.png", "view.png"] {
        image::RgbImage::from_pixel(90, 60, image::Rgb([200, 150, 90])).save(lab.path(name)).unwrap();
    }
    // The place is told before the conversation begins, which needs mediapipe.
    let told = |flags: &str| {
        let arguments = format!("social --video view.png {flags} --simulate --headless --speed 1000");
        String::from_utf8(lab.command(&arguments).output().unwrap().stderr).unwrap()
    };
    assert!(told("--view 90").contains("The location is office."));
    assert!(!told("--location home").contains("The location is"));
}
