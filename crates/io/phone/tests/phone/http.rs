//! The protocol, as the page speaks it.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use sightline_phone::Phone;
use sightline_tick::PhoneAct::{self, DoubleTap, Entered, Tap, Typed};
use ureq::http::Response;

use crate::{FIRST, NOW_US, late, panel, serve, take, take_late};

fn call(url: &str, body: Option<String>) -> Response<String> {
    let agent = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().new_agent();
    let response = match body {
        Some(body) => agent.post(url).content_type("application/json").send(body),
        None => agent.get(url).call(),
    };
    response.expect("the server answers").map(|mut body| body.read_to_string().expect("the answer is text"))
}

/// Each is from a page of its own, so that nothing is known of its clock.
fn route(phone: &Phone, path: &str) -> String {
    let client = getrandom::u32().expect("there is randomness");
    format!("{}&client={client}&clock_ms=0", phone.url().replace("/?", &format!("/{path}?")))
}

/// As if they were done on the screen that is on show.
fn stamped(phone: &Phone, inputs: &[Value]) -> Option<String> {
    let (mut inputs, stamp) = (inputs.to_vec(), screen(phone, 0)["stamp"].clone());
    inputs.iter_mut().for_each(|input| input["stamp"] = stamp.clone());
    Some(json!(inputs).to_string())
}

fn post(phone: &Phone, inputs: &[Value]) -> u16 {
    call(&route(phone, "inputs"), stamped(phone, inputs)).status().as_u16()
}

fn screen(phone: &Phone, seen: u64) -> Value {
    serde_json::from_str(call(&format!("{}&seen={seen}", route(phone, "screen")), None).body()).expect("it is JSON")
}

fn input(client: u64, seq: u64, age_ms: u64, act: Value) -> Value {
    json!({"client": client, "seq": seq, "age_ms": age_ms, "act": act})
}

fn tap(seq: u64) -> Value {
    input(1, seq, 0, json!({"tap": seq}))
}

fn text(seq: u64, kind: &str, text: &str) -> Value {
    input(1, seq, 0, json!({kind: {"field": 7, "text": text}}))
}

fn acts(phone: &Phone) -> Vec<PhoneAct> {
    take(phone, NOW_US).into_iter().map(|input| input.act).collect()
}

#[test]
fn data_needs_the_token() {
    let (phone, other) = (serve(), serve());
    let (base, token) = phone.url().split_once("?token=").unwrap();
    assert_eq!(token.len(), 32);
    for query in ["", "token=", other.url().split_once('?').unwrap().1] {
        let url = |path| format!("{base}{path}?client=1&clock_ms=0&{query}");
        assert_eq!(call(&url("screen"), None).status(), 403);
        assert_eq!(call(&url("inputs"), Some(json!([tap(1)]).to_string())).status(), 403);
    }
    assert!(!phone.is_connected() && acts(&phone).is_empty());
    screen(&phone, 0);
    assert!(phone.is_connected());

    let page = call(phone.url(), None);
    assert_eq!(page.headers()["cache-control"], "no-store");
    assert!(page.headers()["content-security-policy"].to_str().unwrap().starts_with("default-src 'none'"));
}

#[test]
fn the_code_is_square_and_starts_with_a_finder() {
    fn shared(phone: Phone) -> impl std::ops::Deref<Target = Phone> + Send + Sync {
        Box::new(phone)
    }
    let phone = shared(serve());
    assert!(phone.code().iter().all(|row| row.len() == phone.code().len()));
    assert_eq!(phone.code()[2][..8], [true, false, true, true, true, false, true, false]);
}

#[test]
fn a_port_is_held_until_the_drop() {
    let phone = serve();
    let address = phone.url().split('/').nth(2).unwrap().to_owned();
    assert!(Phone::serve(Some(&address), "").err().unwrap().to_string().contains("\n    Set `phone_address`"));
    drop(phone);
    // A process that another test is starting holds the socket for a moment.
    let began = Instant::now();
    while let Err(error) = Phone::serve(Some(&address), "") {
        assert!(began.elapsed().as_secs() < 5, "{error}");
    }
}

#[test]
fn a_poll_waits_for_a_change() {
    let phone = serve();
    let mut shown = panel(Vec::new());
    phone.show(FIRST, Some(&shown));
    assert_eq!(screen(&phone, 0)["version"], 3);
    shown.overlay = true;
    phone.show(FIRST, Some(&shown));
    let began = Instant::now();
    assert_eq!(screen(&phone, 3)["version"], 3);
    assert!(began.elapsed().as_secs() >= 1);
    phone.show(None, None);
    let last = screen(&phone, 3);
    assert_eq!(json!(["version", "stamp", "panel", "draft"].map(|key| &last[key])), json!([4, null, null, null]));
}

#[test]
fn an_input_goes_only_to_the_attempt_in_which_it_was_done() {
    // After a skip, and after a redo.
    for next in [Some((2, 1)), Some((1, 2))] {
        let phone = serve();
        post(&phone, &[tap(1)]);
        assert!(take_late(&phone).is_empty(), "it waits through a pause");
        let typing = [text(2, "typed", "a"), text(3, "entered", "a"), text(4, "typed", "b"), text(5, "typed", "bc")];
        let offline = stamped(&phone, &typing);
        phone.show(next, None);
        call(&route(&phone, "inputs"), offline);
        assert_eq!(screen(&phone, 0)["draft"], Value::Null);
        post(&phone, &[tap(6)]);
        assert_eq!(acts(&phone), [Tap(6)]);
        assert_eq!(
            take_late(&phone),
            [late(1, 1, None, false), late(1, 1, Some("a"), true), late(1, 1, Some("bc"), false)]
        );
    }
}

#[test]
fn inputs_come_once_and_in_order() {
    let phone = serve();
    assert_eq!(post(&phone, &[tap(1), text(2, "typed", "né")]), 204);
    assert_eq!(screen(&phone, 0)["draft"], json!({"field": 7, "text": "né"}));
    assert_eq!(post(&phone, &[tap(1), text(2, "typed", "né"), text(4, "entered", "née")]), 204);
    assert_eq!(acts(&phone), [Tap(1), Typed("né".into()), Entered("née".into())]);
    assert_eq!(post(&phone, &[tap(1), input(2, 1, 0, json!({"double_tap": u32::MAX}))]), 204);
    assert_eq!(acts(&phone), [DoubleTap(u32::MAX)]);
}

#[test]
fn an_input_is_dated_to_when_it_was_done() {
    let phone = serve();
    let began = Instant::now();
    let aged = |seq, age_ms| input(1, seq, age_ms, json!({"tap": 1}));
    post(&phone, &[aged(1, 4_000_000), aged(2, 60_000), aged(3, 60_020)]);
    std::thread::sleep(Duration::from_millis(300));
    let times: Vec<u64> = take(&phone, NOW_US).iter().map(|input| input.time_us).collect();
    assert_eq!(times[0], 0);
    assert!((300_000..=began.elapsed().as_micros() as u64).contains(&(NOW_US - 60_000_000 - times[1])));
    assert_eq!(times[2], times[1]);
}

#[test]
fn a_request_that_the_network_held_skews_no_time() {
    let phone = serve();
    let url = route(&phone, "inputs");
    call(&url, Some("[]".into()));
    std::thread::sleep(Duration::from_millis(500));
    // By the page's clock, this left together with the first.
    call(&url, stamped(&phone, &[tap(1)]));
    assert!(take(&phone, NOW_US)[0].time_us <= NOW_US - 500_000);
}

#[test]
fn what_is_over_a_limit_is_refused_and_stops_nothing() {
    let phone = serve();
    assert_eq!(post(&phone, &[tap(1), text(2, "typed", &"é".repeat(2001))]), 422);
    assert_eq!(post(&phone, &[input(1, 1, 0, json!({"shake": 1}))]), 422);
    assert_eq!(call(&route(&phone, "inputs"), Some("[".into())).status(), 400);
    assert_eq!(call(&route(&phone, "inputs"), Some(" ".repeat(512 * 1024 + 1))).status(), 413);
    let fullest: Vec<_> = (1..=32).map(|seq| text(seq, "typed", &"\u{1}".repeat(2000))).collect();
    assert_eq!(post(&phone, &fullest), 204);
    assert_eq!(acts(&phone).len(), 32);

    for batch in (101..=10_100).map(tap).collect::<Vec<_>>().chunks(2500) {
        assert_eq!(post(&phone, batch), 204);
    }
    assert_eq!(post(&phone, &[tap(10_101)]), 503);
    assert_eq!(acts(&phone).len(), 10_000);
    assert_eq!(post(&phone, &[tap(10_101)]), 204);
    assert_eq!(acts(&phone), [Tap(10_101)]);
}
