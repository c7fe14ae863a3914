//! Whatever a server does wrong, the trial goes on, the operator is told, and the key stays secret.

use std::{
    net::TcpListener,
    sync::{Arc, Mutex},
    time::{Duration, SystemTime},
};

use serde_json::json;
use sightline_dispatch::Dispatcher;
use sightline_llm::{Jobs, Settings, Voicing, check_model};
use sightline_recording::{Record, Status};
use sightline_settings::Secret;
use sightline_tick::{Answer, Fault, Needs, Picture, Reply, Request};
use tracing::{Event, Metadata, span};

use crate::{
    answers, failure,
    lab::{self, Lab, has_finished_speaking},
    request,
    server::{Act, KEY, Server, error, events, finish, status, text},
};

/// Gathers all that any library logs, at any level.
#[derive(Clone, Default)]
struct Log(Arc<Mutex<String>>);

impl tracing::Subscriber for Log {
    fn enabled(&self, _: &Metadata) -> bool {
        true
    }
    fn new_span(&self, _: &span::Attributes) -> span::Id {
        span::Id::from_u64(1)
    }
    fn event(&self, event: &Event) {
        *self.0.lock().unwrap() += &format!("{event:?}");
    }
    fn record(&self, _: &span::Id, _: &span::Record) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}

fn answer(settings: &Settings, request: Request) -> Answer {
    let mut jobs = Jobs::new(settings);
    jobs.ask(1, request);
    answers(&mut jobs).0.remove(0).1
}

#[test]
fn after_each_fault_the_trial_goes_on_the_operator_is_told_and_the_key_is_nowhere() {
    let log = Log::default();
    tracing::subscriber::set_global_default(log.clone()).unwrap();
    tracing::error!("the log is heard");
    let (mut hasty, mut in_json) = (request("Hello"), request("Hello"));
    hasty.deadline = Duration::from_millis(700);
    in_json.schema = Some(json!({ "type": "array", "maxItems": 1 }));
    let (plain, stream) = (request("Hello"), |chunks: &[String]| Act::Send(events(chunks)));
    let refusal =
        json!({ "choices": [{ "delta": { "refusal": format!("Not with {KEY}") }, "finish_reason": "stop" }] });
    let mid_stream = json!({ "error": { "message": format!("Lost {KEY}"), "code": 500 } });
    let echo = [text("Your key is "), text(&KEY[..9]), text(&KEY[9..]), text(" or "), text(&KEY[..15])];
    let cases = [
        (error(429, "rate_limit_exceeded"), &plain, Fault::RateLimit, 3, "limiting the rate"),
        (error(429, "insufficient_quota"), &plain, Fault::Quota, 1, "Add credit"),
        (error(429, "project_spend_limit_exceeded"), &plain, Fault::Quota, 1, "Add credit"),
        (status(500, "retry-after: 0\r\n", format!("<b>{KEY}</b>\n\x1b[2J")), &plain, Fault::Server, 3, "status 500"),
        (error(401, "invalid_api_key"), &plain, Fault::Key, 1, "No, [key].\n    Check OPENAI_API_KEY"),
        (Act::Stall(Vec::new()), &hasty, Fault::Deadline, 1, "within 700ms"),
        (Act::Stall(events(&[text("It is")])), &hasty, Fault::Deadline, 1, "within 700ms"),
        (stream(&echo), &plain, Fault::Cut, 1, "broke off"),
        (stream(&[text("It is"), mid_stream.to_string()]), &plain, Fault::Server, 1, "Lost [key]"),
        (stream(&[text("It is"), finish("length")]), &plain, Fault::Cut, 1, "max_tokens"),
        (stream(&[format!("{{\"key\": {KEY}")]), &plain, Fault::Server, 1, "malformed JSON"),
        (stream(&[text("[1, "), finish("stop")]), &in_json, Fault::Malformed, 2, "gave no JSON"),
        (stream(&[text("[1, 2]"), finish("stop")]), &in_json, Fault::Malformed, 2, "breaks maxItems 1"),
        (stream(&[finish("stop")]), &plain, Fault::Malformed, 1, "empty"),
        (stream(&[refusal.to_string()]), &plain, Fault::Refused, 1, "Not with [key]"),
        (stream(&[finish("content_filter")]), &plain, Fault::Refused, 1, "declined"),
    ];
    for (act, request, fault, attempts, words) in cases {
        let (server, mut lab) = (Server::start(&[act]), Lab::new([lab::ask(0, 7, request.clone())]));
        let mut dispatcher = Dispatcher::new(server.settings(), Needs::default(), Voicing::Silent);
        lab.run(&mut dispatcher, has_finished_speaking);
        let Some(Reply::Done(7, answer)) = lab.script().seen.replies.last().cloned() else { panic!("{words}") };
        assert_eq!((failure(&answer).fault, answer.cost.attempts), (fault, attempts), "{answer:?}");
        let told = dispatcher.notices().concat();
        assert!(told.contains(words) && told.lines().count() == 2 && !told.contains('\x1b'), "{told}");
        assert_eq!((dispatcher.tally().failed, dispatcher.tally().pending), (1, 0));

        lab.end_trial();
        let records = lab.close();
        assert!(records.iter().any(|(_, it)| matches!(it, Record::TrialEnd(end) if end.status == Status::Completed)));
        let failed = &lab::events(&records, "model_failed")[0];
        assert_eq!((&failed["fault"], &failed["attempts"]), (&json!(fault), &json!(attempts)));
        assert_eq!(lab::events(&records, "model_asked")[0]["messages"][0]["text"], "Hello");
        assert!(!format!("{records:?} {told}").contains(&KEY[..9]), "{words}");
        // Verifying has added none. On a busy machine a deadline can pass before the request has left.
        assert!(server.seen.len() == attempts as usize || fault == Fault::Deadline, "{words}");
        assert!(server.seen.try_iter().all(|seen| seen.head.contains(&format!("authorization: bearer {KEY}"))));
    }
    let log = log.0.lock().unwrap();
    assert!(log.contains("the log is heard") && !log.contains(KEY), "{log}");
}

#[test]
fn retries_wait_as_the_server_says_or_else_back_off() {
    let server = Server::start(&[status(429, "retry-after-ms: 700\r\nretry-after: 50\r\n", ""), status(503, "", "")]);
    assert_eq!(failure(&answer(&server.settings(), request("Hello"))).fault, Fault::Server);
    let [first, second, third] = [(); 3].map(|()| server.next().at);
    assert!((700..40_000).contains(&(second - first).as_millis()) && (third - second).as_millis() >= 750);

    let in_an_hour = chrono::DateTime::<chrono::Utc>::from(SystemTime::now() + Duration::from_secs(3600));
    let date = format!("retry-after: {}\r\n", in_an_hour.format("%a, %d %b %Y %H:%M:%S GMT"));
    let cases = [
        (429, date.as_str(), 1),
        // Past the request's deadline.
        (429, "retry-after: 100\r\n", 1),
        (500, "x-should-retry: false\r\n", 1),
        (400, "x-should-retry: true\r\nretry-after: 0\r\n", 3),
        (408, "retry-after: 0\r\n", 3),
        (404, "retry-after: 0\r\n", 1),
    ];
    for (code, headers, attempts) in cases {
        let server = Server::start(&[status(code, headers, "")]);
        assert_eq!(answer(&server.settings(), request("Hello")).cost.attempts, attempts, "{code} {headers}");
    }
}

#[test]
fn a_cut_that_nobody_has_seen_is_mended_by_asking_again() {
    let mut in_json = request("Hello");
    in_json.schema = Some(json!({ "type": "array" }));
    let whole = events(&[text("```json\n[2]\n```"), finish("stop")]);
    let server = Server::start(&[Act::Send(events(&[text("[1,")])), Act::Send(whole)]);
    let answer = answer(&server.settings(), in_json);
    assert_eq!((answer.result, answer.cost.attempts), (Ok("[2]".into()), 2));
    let body = server.next().body;
    assert_eq!(body["response_format"]["json_schema"]["schema"]["type"], "array");
    assert_eq!((&body["max_tokens"], body.get("temperature")), (&json!(512), None));
}

#[test]
fn other_servers_errors_and_wrong_addresses_are_explained() {
    let llama = json!({ "error": { "code": 400, "message": "too many tokens", "type": "exceed_context_size_error" } });
    for (act, words) in [
        (status(400, "", llama), "(status 400): too many tokens\n"),
        (status(404, "", "404 page not found"), "ends in /v1"),
        (status(200, "Content-Type: text/html\r\n", "<p>Sign in"), "no stream of events"),
    ] {
        let answer = answer(&Server::start(&[act]).settings(), request("Hello"));
        assert!(failure(&answer).fault == Fault::Rejected && failure(&answer).message.contains(words), "{answer:?}");
    }
    let server = Server::start(&[error(401, "invalid_api_key")]);
    assert!(check_model(&server.settings(), false).unwrap_err().to_string().contains("Check OPENAI_API_KEY"));
    // A port of our own on which nothing listens any more.
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let openai_base_url = Some(format!("http://{closed}/v1"));
    let answer =
        answer(&Settings { openai_base_url, chat_model: Some("chat".into()), ..Settings::default() }, request("Hi"));
    assert_eq!((failure(&answer).fault, answer.cost.attempts), (Fault::Unreachable, 3));
}

#[test]
fn what_is_missing_or_mistyped_is_named_and_nothing_is_sent() {
    let server = Server::start(&[error(500, "")]);
    let with = |change: fn(&mut Settings)| {
        let mut settings = server.settings();
        change(&mut settings);
        settings
    };
    for (settings, words) in [
        (with(|it| it.openai_base_url = None), "press “Language model”"),
        (with(|it| it.chat_model = None), "SIGHTLINE_CHAT_MODEL"),
        (
            with(|it| it.openai_base_url = it.openai_base_url.take().map(|it| it.replace("http://", ""))),
            "not a plain address",
        ),
        (with(|it| it.openai_base_url = it.openai_base_url.take().map(|it| it + "?key=" + KEY)), "not a plain address"),
        (with(|it| it.openai_api_key = Some(Secret::new(format!("“{KEY}”")))), "Copy it again"),
    ] {
        let answer = answer(&settings, request("Hello"));
        let message = &failure(&answer).message;
        assert!(failure(&answer).fault == Fault::Unconfigured && message.contains(words) && !message.contains(KEY));
        assert_eq!(&check_model(&settings, false).unwrap_err().to_string(), message);
    }
    let (mut of_picture, mut unchecked) = (request("What is this?"), request("Hello"));
    of_picture.messages[0].pictures.push(Picture(b"GIF89a".as_slice().into()));
    unchecked.schema = Some(json!({ "max_items": 1 }));
    assert!(failure(&answer(&server.settings(), of_picture.clone())).message.contains("SIGHTLINE_VISION_MODEL"));
    assert!(failure(&answer(&with(|it| it.vision_model = Some("eyes".into())), of_picture)).message.contains("JPEG"));
    assert!(failure(&answer(&server.settings(), unchecked)).message.contains("`max_items`"));
    assert!(server.seen.is_empty());
}
