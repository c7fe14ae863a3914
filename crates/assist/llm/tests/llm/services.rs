//! Servers on loopback that refuse, ignore and think as the services' documentation and error reports say that they do.

use serde_json::{Value, json};
use sightline_dispatch::Dispatcher;
use sightline_files::Source;
use sightline_llm::{Jobs, Prompt, Voicing, check_model};
use sightline_tick::{Needs, Request};

use crate::{
    answers,
    lab::{self, Lab, has_finished_speaking},
    request,
    server::{Act, Server, events, finish, status, text},
};

const WORDS: &str = "Bread rises by yeast.";
const THOUGHT: &str = "Let me ponder.";

fn refuse(message: &str) -> Act {
    status(400, "", json!({ "error": { "message": message, "type": "invalid_request_error" } }))
}

fn has(body: &Value, key: &str) -> bool {
    body.get(key).is_some()
}

/// What a model says that is held to a schema, or told of one, if `is_held`.
fn content(body: &Value, is_held: bool) -> String {
    let is_told = body["messages"][0]["content"].as_str().is_some_and(|system| system.contains("JSON Schema"));
    match body.to_string() {
        _ if !(is_told || is_held && has(body, "response_format")) => WORDS.into(),
        all if all.contains("colours") => r#"{"colours": ["blue"]}"#.into(),
        _ => r#"{"label": "cat"}"#.into(),
    }
}

fn say(pieces: &str) -> Act {
    Act::Send(events(&Vec::from_iter(pieces.chars().map(|letter| text(&letter.to_string())).chain([finish("stop")]))))
}

/// It needs 500 tokens for that, and `sign` is how the server shows them.
fn think(body: &Value, sign: Value) -> Act {
    let cap = body["max_tokens"].as_u64().or(body["max_completion_tokens"].as_u64()).unwrap();
    let rest = if cap > 500 { vec![text(&content(body, true)), finish("stop")] } else { vec![finish("length")] };
    Act::Send(events(&[vec![sign.to_string()], rest].concat()))
}

fn gpt_5(body: &Value) -> Act {
    match body["reasoning_effort"].as_str() {
        _ if has(body, "max_tokens") => refuse(
            "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
        ),
        _ if has(body, "chat_template_kwargs") => refuse("Unknown parameter: 'chat_template_kwargs'."),
        _ if has(body, "temperature") => refuse("Unsupported value: 'temperature' does not support 0 with this model."),
        Some("none") => refuse("Unsupported value: 'reasoning_effort' does not support 'none' with this model."),
        // Azure's first chunk has no choice and no model.
        _ => think(body, json!({ "choices": [], "model": "", "prompt_filter_results": [] })),
    }
}

fn gpt_4o(body: &Value) -> Act {
    match has(body, "reasoning_effort") {
        true => refuse("Unrecognized request argument supplied: reasoning_effort"),
        false => say(&content(body, true)),
    }
}

fn anthropic_ignoring(body: &Value) -> Act {
    say(&content(body, false))
}

fn anthropic_enforcing(body: &Value) -> Act {
    match body["response_format"].to_string().contains("maxItems") {
        true => refuse("response_format.json_schema.schema: For 'array' type, property 'maxItems' is not supported"),
        false => say(&content(body, true)),
    }
}

fn gemini_pro(body: &Value) -> Act {
    let refuse = |message| {
        status(400, "", json!([{ "error": { "code": 400, "message": message, "status": "INVALID_ARGUMENT" } }]))
    };
    match () {
        () if body["reasoning_effort"] == "none" => {
            refuse("Budget 0 is invalid. This model only works in thinking mode.")
        }
        () if has(body, "chat_template_kwargs") => {
            refuse("Invalid JSON payload received. Unknown name \"chat_template_kwargs\"")
        }
        () => think(
            body,
            json!({ "choices": [], "usage": { "prompt_tokens": 9, "completion_tokens": 0, "total_tokens": 33 } }),
        ),
    }
}

fn ollama_qwen(body: &Value) -> Act {
    if body["reasoning_effort"] == "none" { say(&content(body, true)) } else { ollama_always_thinking(body) }
}

fn ollama_always_thinking(body: &Value) -> Act {
    think(body, json!({ "choices": [{ "delta": { "content": "", "reasoning": THOUGHT } }] }))
}

fn vllm_qwen(body: &Value) -> Act {
    match body["reasoning_effort"].as_str() {
        Some("none" | "minimal") => status(
            400,
            "",
            json!({ "object": "error", "code": 400,
            "message": "[{'loc': ('body', 'reasoning_effort'), 'msg': \"Input should be 'low', 'medium' or 'high'\"}]" }),
        ),
        _ if body["max_tokens"].as_u64() > Some(2000) => {
            refuse("'max_tokens' is too large. This model's maximum context length is 2048")
        }
        _ if body["chat_template_kwargs"]["enable_thinking"] == false => say(&content(body, true)),
        _ => say(&format!("\n<think>{THOUGHT}</think>\n\n{}", content(body, true))),
    }
}

fn vllm_r1(body: &Value) -> Act {
    say(&format!("{THOUGHT}\n</think>\n\n{}", content(body, true)))
}

fn built_in(name: &str, values: Value) -> Request {
    let path = format!("{}/../../../assets/prompts/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    Prompt::read(&Source::open(path.as_ref()).unwrap()).unwrap().request(&values).unwrap()
}

#[test]
fn after_the_check_each_service_answers_our_prompts_at_the_first_attempt_and_shows_no_thinking() {
    let services: [(fn(&Value) -> Act, &str); 9] = [
        (
            gpt_5,
            "the server's own temperature, reasoning effort minimal, 4096 more tokens for thinking, the other name",
        ),
        (gpt_4o, "with no reasoning effort"),
        (anthropic_ignoring, "with the schema in the prompt too"),
        (anthropic_enforcing, "with the schema's bounds only in the prompt"),
        (gemini_pro, "with reasoning effort minimal, 4096 more tokens"),
        (ollama_qwen, " s"),
        (ollama_always_thinking, "4096 more tokens"),
        (vllm_qwen, "reasoning effort low, 1024 more tokens for thinking, thinking switched off"),
        (vllm_r1, "4096 more tokens"),
    ];
    for (service, changes) in services {
        let server = Server::answering(service);
        let told = check_model(&server.settings(), false).unwrap();
        assert!(told.contains(changes) && !told.contains("did not keep"), "{told}");
        let mut jobs = Jobs::new(&server.settings());
        jobs.ask(1, built_in("ask", json!({ "crops": 3, "situation": "", "question": "Why?" })));
        jobs.ask(2, built_in("identify", json!({ "labels": ["cat", "dog"], "pictures": 1 })));
        let (answers, streamed) = answers(&mut jobs);
        let results = Vec::from_iter(answers.into_iter().map(|(_, it)| (it.result.unwrap(), it.cost.attempts)));
        assert_eq!(results, [(WORDS.into(), 1), (r#"{"label": "cat"}"#.into(), 1)], "{told}");
        assert_eq!(streamed, WORDS, "{told}");
    }
}

#[test]
fn with_no_check_a_request_adapts_by_itself_and_the_recording_says_how() {
    let mut cold = request("Why?");
    (cold.temperature, cold.max_tokens) = (Some(0.0), 40);
    let (server, mut lab) = (Server::answering(gpt_5), Lab::new([lab::ask(0, 7, cold)]));
    lab.run(&mut Dispatcher::new(server.settings(), Needs::default(), Voicing::Silent), has_finished_speaking);
    let records = lab.close();
    assert_eq!(lab::events(&records, "model_answered")[0]["text"], WORDS);
    let change = lab::events(&records, "device").into_iter().find(|it| it["what"] == "chat_requests").unwrap();
    assert!(change["value"].as_str().unwrap().starts_with("the server's own temperature"), "{change}");
}

#[test]
fn the_check_fails_a_model_that_says_nothing_or_only_thinks_or_cannot_see() {
    for chunks in [vec![finish("length")], vec![text("<think>Hm"), finish("length")], vec![finish("stop")]] {
        assert!(check_model(&Server::start(&[Act::Send(events(&chunks))]).settings(), false).is_err());
    }
    let blind = check_model(&Server::answering(ollama_qwen).settings(), true).unwrap_err();
    assert!(blind.to_string().contains("does not see pictures"));
    let seeing = Server::start(&[say("Green.")]);
    check_model(&seeing.settings(), true).unwrap();
    assert_eq!(seeing.next().body["model"], "chat");

    // Only a chat model that has proved to see is sent a picture.
    let mut of_picture = request("What is this?");
    of_picture.messages[0].pictures.push(sightline_tick::Picture(b"\x89PNG".as_slice().into()));
    let is_answered = |server: &Server| {
        let mut jobs = Jobs::new(&server.settings());
        jobs.ask(1, of_picture.clone());
        answers(&mut jobs).0[0].1.result.is_ok()
    };
    assert!(is_answered(&seeing) && !is_answered(&Server::start(&[say("Green.")])));
}

#[test]
fn a_refusal_that_no_change_mends_changes_no_later_request() {
    let server = Server::answering(|body| match body["messages"][0]["content"] == "Bad" {
        true => refuse("The temperature of the room is wrong."),
        false => say(WORDS),
    });
    let mut jobs = Jobs::new(&server.settings());
    for (id, words) in [(1, "Bad"), (2, "Good")] {
        let mut warm = request(words);
        warm.temperature = Some(0.5);
        jobs.ask(id, warm);
        answers(&mut jobs);
    }
    assert_eq!(Vec::from_iter(server.seen.try_iter().map(|seen| has(&seen.body, "temperature"))), [true, false, true]);
}

#[test]
fn a_server_s_chat_models_are_listed_and_ollama_fetches_one_with_progress() {
    let list = json!({ "data": [{ "id": "models/b" }, { "id": "text-embedding-3" }, { "id": "a" }] });
    let pull = "{\"status\":\"pulling manifest\"}\n{\"total\":9,\"completed\":4}\n";
    let server = Server::start(&[
        status(200, "", &list),
        status(200, "", json!({ "models": [] })),
        status(200, "", &list),
        status(404, "", ""),
        status(200, "", format!("{pull}{{\"status\":\"success\"}}\n")),
        status(200, "", format!("{pull}{{\"error\":\"no space left\"}}\n")),
        status(200, "", pull),
        status(400, "", json!([{ "error": { "message": "API key not valid." } }])),
    ]);
    let [ollama, other] = [(); 2].map(|()| sightline_llm::offered(&server.settings()).unwrap());
    assert_eq!((ollama.models, ollama.is_ollama, other.is_ollama), (vec!["a".into(), "b".into()], true, false));
    let mut told = Vec::new();
    let mut fetch = || {
        let progress = |done, total| {
            told.push((done, total));
            true
        };
        sightline_llm::fetch_model(&server.settings(), "a", progress).map_err(|error| error.to_string())
    };
    assert!(
        fetch().is_ok() && fetch().unwrap_err().contains("no space left") && fetch().unwrap_err().contains("broke off")
    );
    assert_eq!(told[..2], [(0, 0), (4, 9)]);
    assert!(sightline_llm::offered(&server.settings()).unwrap_err().to_string().contains("refused the key"));
}
