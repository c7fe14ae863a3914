//! Asking in a headset, with the head as gaze.

use bevy::math::{Quat, Vec3};
use sightline_tick::Pose;

use super::{Monado, expect, from_world, spawn};
use crate::{Lab, asking::colour_teller};

#[test]
fn a_trigger_captures_the_mug_that_is_faced() {
    let lab = Lab::new();
    colour_teller(&lab);
    let mut monado = Monado::start(&lab);
    let _app = spawn(&lab, &mut monado.sightline(&lab, "ask --xr --no-speech --no-microphone --point-by-gaze"));
    let is_start = |label: &str| label == "Start";
    let mut seen =
        expect(&lab, &mut monado, "Start", |seen| seen.body.head.is_some() && seen.button(&is_start).is_some());
    let eye = seen.body.head.unwrap().position;
    for place in [seen.button(&is_start).unwrap(), Vec3::new(-0.28, 1.13, -1.2)] {
        let way = (place - eye).normalize();
        monado.head = from_world(&monado, &seen, Pose::new(eye, Quat::from_rotation_arc(Vec3::NEG_Z, way)));
        let faced = expect(&lab, &mut monado, "it faced", |now| now.body.head.unwrap().forward().distance(way) < 0.01);
        expect(&lab, &mut monado, "a few frames", |now| now.bodies.len() > faced.bodies.len() + 10);
        monado.hands[1].trigger = 1.0;
        let pressed = expect(&lab, &mut monado, "a press", |now| now.presses > faced.presses);
        monado.hands[1].trigger = 0.0;
        seen = expect(&lab, &mut monado, "a few frames", |now| now.bodies.len() > pressed.bodies.len() + 10);
    }
    let seen = expect(&lab, &mut monado, "the crops", |seen| !seen.events("captured").is_empty());
    let mut album = sightline_recording::Album::default();
    seen.records.iter().for_each(|it| {
        if let sightline_recording::Record::Picture(picture) = it {
            album.add(picture)
        }
    });
    let crop = album.get(seen.events("captured")[0]["crops"][0].as_u64().unwrap()).unwrap();
    let image::Rgb([red, green, blue]) = image::load_from_memory(&crop.picture().0).unwrap().into_rgb8()[(256, 256)];
    assert!(red / 2 > green.max(blue), "{red} {green} {blue}");
}
