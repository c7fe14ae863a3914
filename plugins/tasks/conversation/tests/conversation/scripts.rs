//! Files of conversations.

use std::fs;

use serde_json::json;
use sightline_conversation::{Adviser, Error, Line, Memory, Options, Origin, Script};
use sightline_tick::{Failure, Fault};

use crate::{adviser, echo};

const SCRIPT: &str = include_str!("fixtures/script-1.jsonl");

fn open(text: &str) -> Result<Script, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    Script::open(file.path()).map_err(|problems| problems.to_string())
}

fn run(adviser: &mut Adviser, text: &str, options: &Options) -> (Vec<Line>, Result<Vec<String>, Error>) {
    let mut lines = Vec::new();
    let ended = open(text).unwrap().run(adviser, options, |line| {
        lines.push(line);
        Ok(())
    });
    (lines, ended)
}

fn sources(lines: &[Line]) -> String {
    Vec::from_iter(lines.iter().map(|line| format!("{}:{}", line.turn, line.source))).join(" ")
}

#[test]
fn each_of_the_partners_turns_has_a_line_and_a_second_meeting_uses_the_first() {
    let (mut adviser, asked) = adviser(Memory::transient().unwrap(), echo);
    let (lines, notices) = run(&mut adviser, SCRIPT, &Options::default());
    assert_eq!((sources(&lines).as_str(), notices.unwrap()), ("1:model 2:unchanged 4:model 0:model 0:model", vec![]));
    let (bullets, example) = (lines[0].suggestion.bullets(), lines[0].suggestion.example());
    assert_eq!(
        json!(lines[1]),
        json!({ "id": "first", "turn": 2, "bullets": bullets, "example": example, "source": "unchanged" })
    );
    let prompts = asked.all("social-suggest");
    assert!(prompts[1].contains("cues: frowning") && prompts[1].contains("Setting: informal"));
    assert!(prompts[2].contains("Partner's persona: I paint boats.") && prompts[2].contains("I keep bees."));
    assert!(!prompts[3].contains("boats") && !prompts[3].contains("bees") && prompts[3].contains("I fly kites."));

    let saved_on_windows = format!("\u{feff}{}", SCRIPT.replace('\n', "\r\n\r\n").replace("\"b\"", "\"B\""));
    let (again, _) = run(&mut adviser, &saved_on_windows, &Options::default());
    assert_eq!(sources(&again), "1:cache 2:unchanged 4:cache 0:cache 0:cache");
    assert!(again.iter().zip(&lines).all(|(again, first)| again.suggestion == first.suggestion));
}

#[test]
fn partial_speech_goes_to_the_model_every_five_words() {
    let (mut adviser, asked) = adviser(Memory::transient().unwrap(), echo);
    let text = "Last week my train broke down and then a goat ate all of our sandwiches.";
    let script = json!({ "id": 1, "turns": [{ "speaker": "b", "text": text }] }).to_string();
    let (lines, _) = run(&mut adviser, &script, &Options { partial_speech: true, ..Options::default() });
    let prompts = asked.all("social-suggest");
    assert!(
        prompts.len() == 3 && prompts[0].ends_with("broke down") && prompts[1].ends_with("goat ate"),
        "{prompts:?}"
    );
    assert_eq!(sources(&lines), "0:model");
}

#[test]
fn a_useless_answer_is_marked_and_a_dead_server_ends_the_run() {
    let (mut adviser, _) = adviser(Memory::transient().unwrap(), |purpose, text| match purpose {
        "social-suggest" if text.contains("frowning") => Ok(json!({ "bullets": [], "example": "" })),
        "social-suggest" if text.contains("kites") => {
            Err(Failure { fault: Fault::Unreachable, message: "gone".into(), text: String::new() })
        }
        _ => echo(purpose, text),
    });
    let (lines, ended) = run(&mut adviser, SCRIPT, &Options::default());
    assert_eq!((lines.len(), ended.unwrap_err().to_string().as_str()), (4, "gone"));
    assert!(lines[2].source == Origin::Unchanged && lines[2].error.is_some() && lines[3].error.is_none());
}

#[test]
fn a_bad_file_is_refused_with_each_line_and_cause() {
    let bad = [
        r#"{"id": 1, "turns": [{"speaker": "c", "text": "Hi"}]}"#,
        r#"{"id": 2, "turns": [{"speaker": "b", "text": "Hi", "cues": {"expression": "glee"}}]}"#,
        r#"{"turns": []}"#,
        r#"{"id": 4, "turns": ["#,
    ];
    let message = open(&bad.join("\n")).unwrap_err();
    for part in [":1: the speaker `c`", ":2: `glee` is none of", ":3: missing field `id`", ":4: EOF"] {
        assert!(message.contains(part), "{message}");
    }
    assert!(open("\n").unwrap_err().contains("holds no conversation"));
}

#[test]
fn keys_may_have_capitals() {
    let line = r#"{"id": 1, "persona_b": ["I keep Bees."], "turns": [{"speaker": "b", "text": "Hello."}]}"#;
    let capitals = line.replace("persona_b", "Persona_B").replace("text", "Text");
    assert_eq!(format!("{:?}", open(&capitals).unwrap()), format!("{:?}", open(line).unwrap()));
}

#[sightline_public_data::test]
fn the_public_dialogues_are_read() {
    for name in ["dailydialog", "synthetic_persona_chat"] {
        Script::open(&sightline_public_data::path!(format!("dialogue/{name}.jsonl"))).unwrap();
    }
}
