//! Taking a note in a headset, with the head as gaze and a controller's lower button as the ring.

use std::fs;

use bevy::math::{Quat, Vec3};
use sightline_recording::Record;
use sightline_tick::Pose;

use super::{Monado, expect, from_world, spawn};
use crate::{Lab, recorded::Recorded, window::notes::TALK};

#[test]
fn a_resting_thumb_anchors_the_layout_and_its_button_keeps_a_sentence() {
    let lab = Lab::new();
    fs::write(lab.path("talk.toml"), TALK).unwrap();
    let mut monado = Monado::start(&lab);
    let _app = spawn(&lab, &mut monado.sightline(&lab, "notes --talk talk.toml --xr --no-speech --point-by-gaze"));
    let click = |monado: &mut Monado, is_wanted: &dyn Fn(&str) -> bool, by_thumb: bool| {
        let seen =
            expect(&lab, monado, "the button", |seen| seen.body.head.is_some() && seen.button(is_wanted).is_some());
        let (eye, at) = (seen.body.head.unwrap().position, seen.button(is_wanted).unwrap());
        monado.head =
            from_world(monado, &seen, Pose::new(eye, Quat::from_rotation_arc(Vec3::NEG_Z, (at - eye).normalize())));
        let seen = expect(&lab, monado, "it faced", |now| now.hovered() && now.button(is_wanted) == Some(at));
        let seen = expect(&lab, monado, "a few frames", |now| now.bodies.len() > seen.bodies.len() + 10);
        (monado.hands[1].thumb[0], monado.hands[1].trigger) = (by_thumb, (!by_thumb).into());
        expect(&lab, monado, "a press", |now| now.presses > seen.presses);
        (monado.hands[1].thumb[0], monado.hands[1].trigger) = (false, 0.0);
    };
    click(&mut monado, &|label| label == "Start", false);
    click(&mut monado, &|label| label == "Close", false);
    let is_word = |label: &str| label == "crafts";
    expect(&lab, &mut monado, "the layout hidden", |seen| {
        seen.button(&|it| it == "Notes").is_some() && seen.button(&is_word).is_none()
    });
    monado.hands[1].thumb[1] = true;
    click(&mut monado, &is_word, true);
    click(&mut monado, &|label| label.starts_with('“'), true);
    let is_note = |record: &Record| matches!(record, Record::Event(event) if event.kind == "noted" && event.data["kind"] == "sentence");
    expect(&lab, &mut monado, "the note", |seen: &Recorded| {
        seen.records.iter().any(is_note) && seen.body.pointer.is_none()
    });
}
