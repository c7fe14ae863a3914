//! Reading ahead, and trying a model with a task's own requests.

use serde_json::json;
use sightline_llm::{Jobs, Settings, check_study, score};
use sightline_tick::{Needs, Probe, Request};

use crate::{
    answers, request,
    server::{Act, Server, error, events, finish, status, text},
};

fn says(words: &str, reason: &str) -> Act {
    Act::Send(events(&[text(words), finish(reason)]))
}

fn probe(purpose: &str, words: &str) -> Probe {
    let mut request: Request = request(words);
    request.purpose = purpose.into();
    Probe { request, wanted: 2, count: Box::new(|reply| reply.matches("good").count()) }
}

#[test]
fn only_a_server_with_one_place_reads_ahead_and_its_empty_answer_teaches_nothing() {
    let server = Server::start(&[says("", "length"), says("Yes", "stop")]);
    let read = |settings: &Settings| {
        let (mut jobs, mut request) = (Jobs::new(settings), request("The talk so far"));
        request.max_tokens = 0;
        jobs.ask(0, request);
        let answer = answers(&mut jobs).0.remove(0).1;
        (answer.result.unwrap(), answer.cost.attempts)
    };
    assert_eq!(read(&Settings { parallel_requests: Some(2), ..server.settings() }), (String::new(), 0));
    assert_eq!(read(&server.settings()), (String::new(), 1));
    assert_eq!(server.next().body["max_tokens"], 1);
    assert!(server.seen.is_empty() && sightline_llm::adaptations(&server.settings()).is_empty());
}

#[test]
fn a_study_is_checked_with_its_own_prompts_and_one_that_is_refused_stops_it() {
    let needs = Needs { chat: true, ..Needs::default() };
    let server = Server::answering(|body| match body["messages"][0]["content"].as_str() {
        Some("Too long") => status(400, "", json!({ "error": { "message": "the prompt is unwelcome" } })),
        _ => says("Well", "length"),
    });
    check_study(&server.settings(), needs, vec![probe("a", "First"), probe("a", "Again"), probe("b", "Other")])
        .unwrap();
    let seen = Vec::from_iter(server.seen.try_iter().map(|seen| seen.body["messages"][0]["content"].clone()));
    assert_eq!(seen, ["First", "Other"]);
    let refusal = check_study(&server.settings(), needs, vec![probe("a", "Too long")]).unwrap_err().to_string();
    assert!(refusal.contains("unwelcome"), "{refusal}");
}

#[test]
fn a_score_counts_what_keeps_the_rules_and_a_failing_server_has_none() {
    let server = Server::answering(|body| says(body["messages"][0]["content"].as_str().unwrap(), "stop"));
    let scored = |replies: [&str; 3]| {
        let score = score(&server.settings(), &replies.map(|reply| probe("notes", reply))).unwrap();
        (score.kept, score.wanted, score.faults.contains(&"breaks too many rules"))
    };
    assert_eq!(scored(["good good good", "good", "good bad"]), (4, 6, false));
    assert_eq!(scored(["good good good", "good", "bad"]), (3, 6, true));
    let refusing = Server::start(&[error(401, "invalid_api_key")]);
    assert!(score(&refusing.settings(), &[probe("notes", "good")]).is_err());
}
