//! Assembling with the mouse, and what the assistant makes of going wrong.

use bevy_math::Vec3;
use serde_json::json;
use sightline_workshop::Support;

use crate::sitting::Sitting;

pub const MAT: Vec3 = Vec3::new(0.0, 0.924, -0.74);
const GROOVES: [Vec3; 2] = [Vec3::new(-0.16, 0.948, -0.74), Vec3::new(0.16, 0.948, -0.74)];
const ARCHES: Vec3 = Vec3::new(0.0, 1.1, -0.74);
const RAIL_HOLES: [Vec3; 2] = [Vec3::new(-0.16, 1.12, -0.74), Vec3::new(0.16, 1.12, -0.74)];
const EDGE: Vec3 = Vec3::new(0.0, 0.95, -0.652);
const BATTEN_HOLES: [Vec3; 2] = [Vec3::new(-0.07, 0.97, -0.652), Vec3::new(0.07, 0.97, -0.652)];
const SPARE: Vec3 = Vec3::new(-0.6, 0.92, -0.64);

fn with_legs(left_is_upright: bool) -> Sitting {
    let mut sitting = Sitting::new(json!({}));
    sitting.fit("seat", MAT, true);
    sitting.work("glue", &GROOVES);
    sitting.fit("leg", GROOVES[0], left_is_upright);
    sitting.fit("leg", GROOVES[1], true);
    sitting
}

fn screw(sitting: &mut Sitting, name: &str, holes: &[Vec3]) {
    holes.iter().for_each(|&hole| sitting.fit(name, hole, true));
    sitting.work("screwdriver", holes);
}

#[test]
fn the_stool_is_assembled_with_the_mouse() {
    let mut sitting = with_legs(true);
    sitting.fit("batten", EDGE, true);
    screw(&mut sitting, "short-screw", &BATTEN_HOLES);
    assert_eq!(sitting.cue(), "set-left", "work done ahead is accepted");
    sitting.wait(20.0);
    sitting.fit("long-rail", ARCHES, true);
    screw(&mut sitting, "long-screw", &RAIL_HOLES);
    let outcome = sitting.trial.outcome();
    assert!(outcome.completed, "{:?}", sitting.cues());
    assert_eq!((outcome.measures["mistakes"], outcome.measures["parts_removed"]), (0.0, 0.0));
    assert!((70.0..130.0).contains(&outcome.measures["completion_time_s"]));
}

#[test]
fn a_reversed_leg_under_a_screwed_rail_is_reached_by_taking_the_stool_apart_from_the_top() {
    let mut sitting = with_legs(false);
    assert_eq!((sitting.mistakes(), sitting.cue()), (vec!["reversed"], "undo.left-leg".into()));
    sitting.wait(41.0);
    sitting.fit("long-rail", ARCHES, true);
    screw(&mut sitting, "long-screw", &RAIL_HOLES[..1]);
    let (before, right_leg) = (sitting.cues().len() - 1, sitting.items("leg")[1].clone());
    sitting.click(GROOVES[0] + Vec3::Y * 0.05);
    assert!(matches!(sitting.items("leg")[0].support, Support::Fitted(_)), "the rail holds it");

    sitting.finish(4);
    let undone = ["undo.tighten-rail-left", "undo.rail-left", "undo.rail", "undo.left-leg"];
    let again = ["glue-left", "left-leg", "set-left", "rail"];
    assert_eq!(sitting.cues()[before..][..8], [undone, again].concat());
    assert_eq!(sitting.items("leg")[1].pose, right_leg.pose, "what is sound stays");
    assert_eq!(sitting.events("piece_finished").next().unwrap()["remade"], true);
}

#[test]
fn a_wrong_part_is_noticed_and_does_not_count() {
    let mut sitting = with_legs(true);
    sitting.wait(41.0);
    sitting.fit("short-rail", ARCHES, true);
    assert_eq!((sitting.mistakes(), sitting.cue()), (vec!["wrong_item"], "undo.rail".into()));
    sitting.click(ARCHES + Vec3::Y * 0.01);
    sitting.click(SPARE);
    assert_eq!(sitting.cue(), "rail");

    sitting.fit("long-rail", ARCHES, true);
    screw(&mut sitting, "short-screw", &RAIL_HOLES[1..]);
    assert_eq!((sitting.mistakes().len(), sitting.cue()), (2, "undo.tighten-rail-right".into()));
    sitting.work("screwdriver", &RAIL_HOLES[1..]);
    assert_eq!(sitting.cue(), "undo.rail-right");
    sitting.click(RAIL_HOLES[1] + Vec3::Y * 0.02);
    sitting.click(SPARE + Vec3::NEG_Z * 0.2);
    assert_eq!((sitting.cue(), sitting.trial.outcome().measures["parts_removed"]), ("rail-left".into(), 2.0));
}

#[test]
fn a_leg_with_no_glue_comes_out_again_and_a_rail_laid_too_soon_is_only_a_mistake() {
    let mut sitting = Sitting::new(json!({}));
    sitting.fit("seat", MAT, true);
    sitting.fit("leg", GROOVES[0], true);
    assert_eq!((sitting.mistakes(), sitting.cue()), (vec!["wrong_order"], "undo.left-leg".into()));

    let mut sitting = with_legs(true);
    sitting.fit("long-rail", ARCHES, true);
    assert_eq!(sitting.mistakes(), ["not_set"]);
    assert!(!sitting.cues().iter().any(|cue| cue.starts_with("undo")));
}

#[test]
fn glue_on_a_reversed_seat_goes_with_it() {
    let mut sitting = Sitting::new(json!({}));
    sitting.fit("seat", MAT, false);
    sitting.work("glue", &GROOVES[..1]);
    sitting.click(MAT + Vec3::Y * 0.02);
    assert!(sitting.stage().things.iter().all(|thing| &*thing.model != "glue-bead"));
    sitting.press_f(MAT);
    sitting.click(MAT);
    assert_eq!(sitting.cue(), "glue-left");
}
