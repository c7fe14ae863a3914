//! Asking with mouse and keys, in the kitchen and about a photo.

use super::{Process, display, open, point_at, until, xdotool};
use crate::{
    Lab,
    asking::{colour_teller, pictures, stripes},
    recorded::Recorded,
};

fn expect(lab: &Lab, what: &str, done: impl Fn(&Recorded) -> bool) -> Recorded {
    until(lab, what, || {}, || done(&Recorded::read(lab)));
    Recorded::read(lab)
}

fn begin(lab: &Lab, display: &str, arguments: &str) -> Process {
    let window = open(lab, display, arguments);
    let is_next = |label: &str| label == "Next" || label == "Start";
    let click = || {
        let seen = Recorded::read(lab);
        if let Some(button) = seen.button(&is_next) {
            point_at(display, seen.body.head.unwrap().inverse().point(button));
            xdotool(display, "click 1");
            expect(lab, "a press", |now| now.bodies.len() > seen.bodies.len() + 200);
        }
    };
    until(lab, "the trial", click, || Recorded::read(lab).button(&is_next).is_none());
    window
}

/// Points at a place in the head's space, and types a question. Gives the event `answer`.
fn ask(lab: &Lab, display: &str, way: [f32; 3], question: &str) -> serde_json::Value {
    let before = Recorded::read(lab).events("answer").len();
    point_at(display, way.into());
    xdotool(display, "key Return");
    expect(lab, "the crops", |seen| seen.events("captured").len() > before);
    xdotool(display, &format!("type {question}"));
    xdotool(display, "key Return");
    expect(lab, "the answer", |seen| seen.events("answer").len() > before).events("answer")[before].clone()
}

#[test]
fn typed_questions_about_a_photo_are_answered_and_replayed() {
    let (lab, (_server, display)) = (Lab::new(), display());
    let requests = colour_teller(&lab);
    stripes(&lab);
    let window = begin(&lab, &display, "ask --image stripes.png --no-microphone");
    expect(&lab, "the photo", |seen| seen.stage.panels.iter().any(|panel| panel.id == "footage"));
    let first = ask(&lab, &display, [0.4, 0.0, -1.0], "was-123?");
    assert_eq!([&first["question"], &first["text"]], ["was-123?", "It is blue."]);
    // The caption now covers that place.
    assert_eq!(ask(&lab, &display, [0.0, 0.0, -1.0], "and?")["text"], "It is green.");
    assert!(requests.lock().unwrap().last().unwrap()["messages"].to_string().contains("It is blue."));
    drop(window);
    lab.run("replay data/ask/play-001/001.mcap --verify", 0);
}

#[test]
fn in_the_kitchen_the_model_is_told_the_step_and_sees_no_panel() {
    let (lab, (_server, display)) = (Lab::new(), display());
    let requests = colour_teller(&lab);
    let _window = begin(&lab, &display, "cook steak --guidance static --ask --no-microphone");
    let seen = expect(&lab, "the display", |seen| seen.stage.panels.iter().any(|panel| panel.id == "heads-up"));
    let card = seen.stage.panels.iter().find(|panel| panel.id == "heads-up").unwrap();
    let answer = ask(&lab, &display, seen.body.head.unwrap().inverse().point(card.pose.position).into(), "what?");
    assert_eq!(answer["outcome"], "answered");

    let request = requests.lock().unwrap().pop().unwrap();
    let step = seen.events("decision").last().unwrap()["text"].as_str().unwrap().to_owned();
    assert!(request["messages"].to_string().contains(&step), "{step}");
    let is_card =
        |pixel: &&image::Rgb<u8>| pixel.0.iter().zip([19, 23, 30]).all(|(part, card)| part.abs_diff(card) < 4);
    for crop in pictures(&request) {
        let is_lit = crop.pixels().filter(|pixel| pixel[1] > 80).count() > 512 * 512 / 3;
        assert!(is_lit && crop.pixels().filter(is_card).count() < 512 * 512 / 100);
    }
}
