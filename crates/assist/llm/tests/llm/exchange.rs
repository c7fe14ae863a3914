//! What a session lets through to a trial, and what it records, with the inputs given by hand.

use std::path::Path;

use serde_json::json;
use sightline_recording::{Reader, Record};
use sightline_tick::*;

use crate::{
    lab::{Lab, ask, events, said},
    request,
};

fn done(id: u64, text: &str) -> Reply {
    let cost = Cost {
        model: "small".into(),
        attempts: 1,
        first_text_us: Some(250_000),
        latency_us: 1_500_000,
        prompt_tokens: Some(30),
        reply_tokens: Some(4),
    };
    Reply::Done(id, Answer { result: Ok(text.into()), cost })
}

fn replies(replies: impl Into<Vec<Reply>>) -> InputFrame {
    InputFrame { replies: replies.into(), ..InputFrame::default() }
}

fn sentence(text: &str, start_us: u64, end_us: u64) -> Heard {
    Heard::Sentence(Sentence { text: text.into(), start_us, end_us, keywords: vec![text.to_lowercase()] })
}

fn hear(lab: &mut Lab, heard: impl Into<Vec<Heard>>) {
    lab.session.tick(InputFrame { heard: heard.into(), ..InputFrame::default() });
}

#[test]
fn a_reply_waits_out_a_pause_and_never_reaches_another_request_or_trial() {
    let mut with_picture = request("Second");
    with_picture.messages[0].pictures.push(Picture(b"abc".as_slice().into()));
    let mut lab = Lab::new([ask(0, 7, request("First")), ask(1, 7, with_picture), ask(2, 8, request("Third"))]);
    lab.idle(3);
    lab.command(Command::Pause("A knock".into()));
    lab.session.tick(replies([done(1, "Replaced"), Reply::Text(2, "Ye".into()), done(2, "Yes"), done(2, "Twice")]));
    assert!(lab.script().seen.replies.is_empty());
    lab.command(Command::Resume);
    assert_eq!(lab.script().seen.replies, [Reply::Text(7, "Ye".into()), done(7, "Yes")]);
    lab.session.tick(replies([Reply::Text(3, "Th".into()), Reply::Text(3, "e".into())]));
    lab.end_trial();
    assert!(lab.session.signals().contains(&Signal::Cancel(3)));
    lab.reach_trial();
    lab.idle(3);
    lab.session.tick(replies([done(3, "Late"), done(6, "In time")]));
    assert_eq!(lab.script().seen.replies, [done(8, "In time")]);

    let records = lab.close();
    let numbers = |kind| Vec::from_iter(events(&records, kind).iter().map(|it| it["request"].as_u64().unwrap()));
    assert_eq!(numbers("model_asked"), [1, 2, 3, 4, 5, 6]);
    assert_eq!((numbers("model_answered"), numbers("model_cancelled")), (vec![2, 6], vec![1, 3, 4, 5]));
    assert_eq!(events(&records, "model_interrupted"), [json!({ "request": 3, "purpose": "test", "text": "The" })]);
    let answered = json!({ "request": 2, "purpose": "test", "text": "Yes", "model": "small", "attempts": 1,
        "first_text_s": 0.25, "latency_s": 1.5, "prompt_tokens": 30, "reply_tokens": 4 });
    assert_eq!(events(&records, "model_answered")[0], answered);
    let picture = &events(&records, "model_asked")[1]["messages"][0]["pictures"][0];
    assert!(picture["bytes"] == 3 && picture["sha256"].as_str().unwrap().starts_with("ba7816bf"));
}

#[test]
fn a_trial_hears_on_its_own_clock_and_what_is_said_outside_it_is_not_recorded() {
    let mut lab = Lab::new([]);
    let began = lab.session.time_us();
    let at = |seconds: f64| began + (seconds * 1e6) as u64;
    lab.idle(90);
    hear(&mut lab, [sentence("Secret before", 0, began - 1), Heard::Partial("Dur".into())]);
    lab.idle(89);
    lab.command(Command::Pause("A question".into()));
    lab.idle(178);
    hear(
        &mut lab,
        [sentence("During", at(0.5), at(1.5)), sentence("Secret", at(2.5), at(3.5)), Heard::Partial("Secret".into())],
    );
    lab.command(Command::Resume);
    lab.idle(90);
    hear(&mut lab, [Heard::Lost { start_us: at(4.0), end_us: at(4.25) }, sentence("After", at(4.5), at(5.0))]);
    let lost = Heard::Lost { start_us: 2_000_000, end_us: 2_250_000 };
    let expected = [
        Heard::Partial("Dur".into()),
        sentence("During", 500_000, 1_500_000),
        lost,
        sentence("After", 2_500_000, 3_000_000),
    ];
    assert_eq!(lab.script().seen.heard, expected);
    lab.end_trial();
    hear(&mut lab, [sentence("Secret after", at(5.1), at(5.2)), Heard::Partial("Secret".into())]);

    let records = lab.close();
    assert!(!format!("{records:?}").contains("Secret"));
    assert_eq!(
        events(&records, "heard")[1],
        json!({ "text": "After", "keywords": ["after"], "start_s": 2.5, "end_s": 3.0 })
    );
    assert_eq!(events(&records, "not_heard"), [json!({ "start_s": 2.0, "end_s": 2.25 })]);
}

#[test]
fn a_listed_line_stops_the_voice() {
    let text = Signal::Speak(Speak::Text("One. Two.".into()));
    let mut lab = Lab::new([(0, text), (2, Signal::Say(vec!["Listed.".into()]))]);
    let began = |sentence: &str| InputFrame { spoken: vec![Spoken::Began(sentence.into())], ..InputFrame::default() };
    lab.idle(1);
    lab.session.tick(began("One."));
    lab.idle(1);
    assert!(lab.session.signals().contains(&Signal::Speak(Speak::Stop)));
    lab.session.tick(began("Two."));
    assert_eq!(Vec::from_iter(said(&lab.close()).into_iter().map(|(_, line)| line)), ["One.", "Listed.", ""]);
}

#[test]
fn every_kind_of_arrival_in_version_1_is_read() {
    let failure = Failure { fault: Fault::RateLimit, message: "Slow".into(), text: "Half".into() };
    let frame = InputFrame {
        heard: vec![Heard::Partial("Hel".into()), sentence("Hello", 1, 2), Heard::Lost { start_us: 3, end_us: 4 }],
        replies: vec![
            Reply::Text(1, "Ye".into()),
            done(1, "Yes"),
            Reply::Done(2, Answer { result: Err(failure), cost: Cost::default() }),
        ],
        spoken: vec![
            Spoken::Began("Yes.".into()),
            Spoken::Failed { sentence: "No.".into(), message: "Mute".into() },
            Spoken::Finished,
        ],
        ..InputFrame::default()
    };
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/llm/fixtures/arrivals-1.mcap");
    let Some((_, Record::Inputs(inputs))) = Reader::open(&path).unwrap().next() else { panic!("no inputs") };
    assert_eq!(inputs.frames(), [(0, frame)]);
}
