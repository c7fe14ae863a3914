//! A study's choice of modalities, the ghost, haptics, and one that a plugin adds.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use serde_json::{Value, json};
use sightline_tick::{Body, Button, Gaze, GazeSource, Hand, Pose, Ray, Side, Signal, Trial};
use sightline_trial::{Signals, Tick, TickSystems, WorldTrial};
use sightline_trial_cues::{AddModality, Cues};

use crate::sitting::{EYES, Sitting, plan, start};

fn on(sitting: &Sitting) -> &Value {
    &sitting.events("decision").last().unwrap()["modalities"]
}

/// Two seconds with controllers, the right one at a point. Gives its pulses.
fn hold_controllers(sitting: &mut Sitting, right: Vec3, switch: Option<u8>) -> usize {
    let hand = |at| Some(Hand { pose: Pose::upright(at, 0.0), grip: false });
    let gaze = Some(Gaze { ray: Ray::through(EYES, right), source: GazeSource::Eye });
    let body =
        Body { head: Some(Pose::upright(EYES, 0.0)), gaze, hands: [hand(Vec3::Z), hand(right)], ..Body::default() };
    let before = sitting.signals.len();
    for tick in 0..180 {
        let mut frame = sitting.frame(body);
        switch.filter(|_| tick == 0).into_iter().for_each(|it| frame.click(sitting.time_us(), Button::Switch(it)));
        sitting.step(&frame);
    }
    sitting.signals[before..].iter().filter(|signal| **signal == Signal::Haptic(Side::Right)).count()
}

#[test]
fn a_study_has_only_the_modalities_that_it_chooses() {
    for chosen in [json!(["ghost", "hud"]), json!("HUD; Ghost"), json!("hud + ghost, hud")] {
        let mut sitting = Sitting::new(json!({ "modalities": chosen }));
        sitting.wait(0.1);
        let stage = sitting.stage();
        assert_eq!(on(&sitting), &json!(["hud", "ghost"]));
        assert!(stage.things.iter().all(|thing| !thing.highlighted) && stage.beacon.is_none());
        assert!(!sitting.signals.iter().any(|signal| matches!(signal, Signal::Say(_))));
        let ghost = stage.things.iter().find(|thing| &*thing.model == "ghost:seat").unwrap();
        assert_eq!(ghost.pose.rotation * Vec3::Y, Vec3::Y);
        assert!(ghost.pose.position.distance(Vec3::new(0.0, 0.936, -0.74)) < 1e-4);
    }
    let refused = |chosen: Value| plan(json!({ "modalities": chosen })).err().unwrap().to_string();
    assert!(refused(json!(["ghost", "haptics"])).contains("none of these modalities has words"));
    assert!(refused(json!(3)).contains("Give a list of names"));
}

#[test]
fn pulses_quicken_near_the_part_and_need_controllers() {
    let mut sitting = Sitting::new(json!({}));
    sitting.wait(0.1);
    assert_eq!(on(&sitting), &json!(["hud", "highlight", "speech", "ghost"]), "a mouse feels nothing");
    let seat = sitting.items("seat")[0].pose.position;
    assert_eq!(hold_controllers(&mut sitting, seat + Vec3::Y * 0.7, None), 2);
    assert_eq!(on(&sitting), &json!(["hud", "highlight", "speech", "haptics", "ghost"]));
    assert!(hold_controllers(&mut sitting, seat + Vec3::Y * 0.05, None) >= 9);
    assert_eq!(hold_controllers(&mut sitting, seat + Vec3::Y * 0.05, Some(4)), 0);
    assert_eq!(sitting.events("switch").last().unwrap(), &json!({ "modality": "haptics", "on": false }));
}

#[test]
fn a_plugin_adds_a_modality_that_is_switched_and_learned_like_any_other() {
    fn scent(app: &mut App) {
        let puff = |cues: Cues, mut signals: ResMut<Signals>| signals.event("scent", json!(cues.is_on("scent")));
        app.add_modality("scent", "Scent").add_systems(Tick, puff.in_set(TickSystems::Extend));
    }
    let settings = json!({ "modalities": ["hud", "highlight", "scent"] });
    let with_plugin = || Box::new(WorldTrial::extend(start(settings.clone()), scent).unwrap()) as Box<dyn Trial>;
    let plan = plan(settings.clone()).unwrap();
    assert!(plan.check_plugins(&|| Some(with_plugin())).is_ok());
    let without = plan.check_plugins(&|| Some(start(settings.clone()))).unwrap_err().to_string();
    assert!(without.contains("unknown modality `scent`"), "{without}");

    let mut sitting = Sitting::of(with_plugin());
    for (switch, is_on) in [(None, true), (Some(6), false), (Some(6), true)] {
        hold_controllers(&mut sitting, Vec3::Y, switch);
        assert_eq!(sitting.events("scent").last().unwrap(), is_on);
    }
    sitting.finish(2);
    let model = &sitting.trial.outcome().memory["model"];
    assert_eq!(
        (&model["switches"][1]["modality"], &model["timings"][0]["modalities"][2]),
        (&json!("scent"), &json!("scent"))
    );
}
