//! Prompt files.

use std::time::Duration;

use serde_json::{Value, json};
use sightline_files::{Problems, Source};
use sightline_llm::Prompt;
use sightline_tick::{Message, Role};

const VERSION_1: &str = include_str!("fixtures/prompt-1.toml");

fn values() -> Value {
    json!({ "question": "<{{ 1 + 1 }}> & \"sea\"?", "options": ["blue", "a \"b\""] })
}

fn read(text: &str) -> Result<Prompt, Problems> {
    Prompt::read_for(&Source::new("prompts/colour.toml", text), &values())
}

#[test]
fn version_1_makes_a_request_in_which_values_stay_text() {
    let request = read(VERSION_1).unwrap().request(&values()).unwrap();
    let turns = [
        (Role::System, "Pick one of blue a \"b\".\nBe brief."),
        (Role::User, "Sky?"),
        (Role::Assistant, "\"blue\""),
        (Role::User, "<{{ 1 + 1 }}> & \"sea\"?"),
    ];
    assert_eq!(request.messages, turns.map(|(role, text)| Message::new(role, text)));
    assert_eq!(request.schema, Some(json!({ "enum": ["blue", "a \"b\""] })));
    let limits = (request.max_tokens, request.temperature, request.deadline);
    assert_eq!((request.purpose.as_str(), limits), ("colour", (20, Some(0.0), Duration::from_millis(2500))));
    let from_windows = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
    assert_eq!(read(&from_windows).unwrap().request(&values()).unwrap(), request);
}

#[test]
fn each_slip_is_found_at_its_line() {
    for (right, wrong, line, words) in [
        ("prompt/1", "prompt/2", 1, "newer Sightline"),
        ("max_tokens = 20", "max_token = 20", 2, "unknown field"),
        ("max_tokens = 20", "max_tokens = 0", 2, "from 1 to"),
        ("deadline_s = 2.5", "deadline_s = nan", 4, "from 0.1 to"),
        ("Be brief.", "Be {{ brief }.", 7, "syntax error"),
        ("Be brief.", "Be brief about {{ questoin }}.", 7, "Did you mean `question`?"),
        ("{{ question }}", "{{\u{a0}question }}", 9, "no-break space"),
        ("options | json", "options", 10, "not JSON"),
        ("\"enum\"", "\"among\"", 10, "`among`"),
    ] {
        // A list of plain words would be JSON even without the filter.
        let text = VERSION_1.replace(right, wrong).replace("{{ options }}", "{{ question }}");
        let problems = read(&text).unwrap_err();
        let problem = problems.iter().next().unwrap();
        assert!(problem.line == Some(line) && problem.to_string().contains(words), "{wrong}: {problem}");
    }
}
