//! What must do nothing: tremor, lost tracking, teleports and flickering grips. And what two hands do together.

use std::f32::consts::TAU;

use bevy_math::{Quat, Vec3, ops};
use sightline_tick::{Pose, Side};

use crate::{courses::handle, human::Human};

const PEOPLE: u64 = 6;

fn take(human: &mut Human, model: &str) -> u32 {
    let point = handle(&human.things(model)[0]);
    human.take(model.trim_end_matches("-supply"), point).unwrap()
}

/// Someone who has put a potato in a pan on the board, and holds a tool level over it.
fn over_a_potato(seed: u64, tool: &str) -> (Human, u32, Quat, Vec3) {
    let mut human = Human::new(seed);
    let board = human.things("board")[0].pose.position;
    for model in ["pan", "potato-supply"] {
        let id = take(&mut human, model);
        human.put(id, board);
    }
    let (tool, food) = (take(&mut human, tool), human.things("potato")[0].pose.position);
    human.go_to(food);
    let level = human.levelled(tool);
    (human, tool, level, food)
}

/// Someone with a tool just short of working: what it is, the point that works, its roll, and its height.
fn poised(seed: u64, (model, tip, degrees, height): (&str, [f32; 3], f32, f32)) -> Human {
    let (mut human, tool, level, food) = over_a_potato(seed, model);
    let wrist = human.rolled(level, degrees);
    let at = human.bringing(tool, tip, wrist, food + Vec3::Y * height);
    human.reach(Pose::new(at.position + Vec3::Y * 0.15, level));
    human.reach_in(2.0, at);
    human.wait(1.0);
    human
}

const TOOLS: [(&str, [f32; 3], f32, f32); 5] = [
    ("knife", [-0.025, 0.0, -0.06], 0.0, 0.036),
    ("salt", [0.0, 0.1, 0.0], 160.0, 0.15),
    ("spatula", [0.0, 0.0, -0.11], 30.0, 0.01),
    ("spoon", [0.0, 0.0, -0.12], 0.0, 0.02),
    ("oil", [0.0, 0.25, 0.0], 65.0, 0.15),
];

#[track_caller]
fn does_nothing(human: &mut Human, what: &str, act: impl FnOnce(&mut Human)) {
    let (events, haptics) = (human.bench.events.len(), human.bench.haptics.len());
    act(human);
    human.wait(0.5);
    assert!(human.actions_since(events).is_empty(), "{what}: {:?}", human.actions_since(events));
    assert_eq!(human.bench.haptics.len(), haptics, "{what}");
}

#[test]
fn a_trembling_hand_poised_over_its_work_does_nothing() {
    for seed in 0..PEOPLE {
        for tool in TOOLS {
            does_nothing(&mut poised(seed, tool), tool.0, |human| human.wait(20.0));
        }
    }
}

#[test]
fn teleports_snap_turns_and_changes_of_height_are_not_strokes() {
    for seed in 0..PEOPLE {
        for tool in TOOLS {
            does_nothing(&mut poised(seed, tool), tool.0, |human| {
                for step in [Vec3::Y * 0.06, Vec3::X * 0.08, Vec3::Z * 0.5].repeat(3) {
                    for way in [step, -step] {
                        human.move_trunk(Pose { position: human.trunk.position + way, ..human.trunk });
                        human.wait(0.2);
                    }
                    for degrees in [30.0, -30.0] {
                        human.snap_turn(degrees);
                        human.wait(0.2);
                    }
                }
            });
        }
    }
}

#[test]
fn what_a_hand_does_while_it_is_not_tracked_is_nothing() {
    for seed in 0..PEOPLE {
        for tool in TOOLS {
            does_nothing(&mut poised(seed, tool), tool.0, |human| {
                let low = human.hand();
                for pose in [Pose::new(low.position + Vec3::Y * 0.06, low.rotation), low].repeat(3) {
                    human.lost_for_s = 0.2;
                    human.reach_in(0.15, pose);
                    human.wait(0.1);
                }
            });
        }
    }
}

#[test]
fn walking_past_food_with_an_upturned_shaker_does_not_season_it() {
    for seed in 0..PEOPLE {
        does_nothing(&mut poised(seed, TOOLS[1]), "walking", |human| {
            let start = human.trunk;
            human.play(8.0, |human, part| {
                let way = Vec3::new(0.6 * ops::sin(2.0 * TAU * part), 0.02 * ops::sin(15.0 * TAU * part), 0.0);
                human.move_trunk(Pose { position: start.position + way, ..start });
            });
        });
    }
}

#[test]
fn oil_stops_when_tracking_does() {
    let (mut human, oil, level, food) = over_a_potato(0, "oil");
    let wrist = human.rolled(level, 120.0);
    let pouring = human.bringing(oil, [0.0, 0.25, 0.0], wrist, food + Vec3::Y * 0.15);
    human.reach(pouring);
    human.wait(0.5);
    let poured = human.tag_amount();
    human.lost_for_s = 5.0;
    human.wait(4.9);
    assert!(poured > 0.0 && human.things("oil-stream").is_empty());
    human.wait(0.3);
    assert!((poured..=poured + 2.0).contains(&human.tag_amount()), "{poured}, then {}", human.tag());
}

#[test]
fn a_knob_is_turned_neither_by_tremor_between_two_levels_nor_by_a_snap_turn() {
    for seed in 0..PEOPLE {
        let mut human = Human::new(seed);
        let knob = human.things("knob")[0].pose.position;
        human.go_to(knob);
        let on = Pose::new(knob + Vec3::Y * 0.03, human.wrist(30.0, 0.0));
        human.reach(on);
        human.grip_after(0.1, true);
        human.wait(0.2);
        human.reach(Pose { rotation: Quat::from_rotation_y(-22.5_f32.to_radians()) * on.rotation, ..on });
        does_nothing(&mut human, "knob", |human| {
            human.wait(10.0);
            for degrees in [-30.0, 30.0] {
                human.snap_turn(degrees);
                human.wait(0.3);
                assert_eq!(human.tag(), "Off");
            }
        });
        // A teleport takes the hand off it, and off a door, rather than dragging that along.
        human.go_to(Vec3::new(-2.7, 0.9, 0.0));
        assert_eq!((human.tag(), human.actions_since(0).len()), (String::new(), 0));
    }
}

#[test]
fn a_flickering_grip_keeps_hold_and_so_does_a_hand_that_comes_back_open() {
    let mut human = Human::new(0);
    let potato = take(&mut human, "potato-supply");
    does_nothing(&mut human, "holding", |human| {
        for (grip, seconds) in [(false, 0.03), (true, 0.2)].repeat(5) {
            human.grip_after(0.0, grip);
            human.wait(seconds);
        }
        human.lost_for_s = 1.0;
        human.grip_after(0.5, false);
        human.wait(2.0);
        human.go_to(Vec3::new(-1.5, 0.9, -1.6));
    });
    assert!(human.in_hand(potato).unwrap().position.length() < 0.05);
    human.put(potato, human.things("board")[0].pose.position);
    assert_eq!(human.bench.texts("action", "action"), ["fetch", "put"]);
}

#[test]
fn a_hand_that_was_seen_to_open_has_let_go_though_it_is_lost_or_turned_at_once() {
    for is_lost in [true, false] {
        let mut human = Human::new(0);
        take(&mut human, "knife");
        human.grip_after(0.0, false);
        if is_lost {
            human.wait(0.02);
            human.lost_for_s = 0.5;
        } else {
            human.snap_turn(30.0);
        }
        human.wait(1.5);
        assert_eq!(human.bench.texts("action", "action"), ["put"]);
    }
}

#[test]
fn a_teleport_or_a_snap_turn_spills_nothing() {
    for seed in 0..PEOPLE {
        let (mut human, oil, ..) = over_a_potato(seed, "oil");
        human.put(oil, Vec3::new(-0.65, 0.9, -1.55));
        let pan = take(&mut human, "pan");
        does_nothing(&mut human, "carrying", |human| {
            for place in ["basin", "bin", "mat", "burner"].repeat(2) {
                human.go_to(human.things(place)[0].pose.position);
                (0..6).for_each(|_| {
                    human.snap_turn(30.0);
                    human.wait(0.1);
                });
            }
        });
        let [pan, potato] = [human.thing(pan).unwrap(), human.things("potato").remove(0)].map(|it| it.pose.position);
        assert!(pan.distance(potato) < 0.03 && pan.distance(human.hand().position) < 0.35);
    }
}

#[test]
fn a_pot_carried_in_both_hands_stays_in_whichever_is_left() {
    for first_to_open in [Side::Left, Side::Right] {
        let mut human = Human::new(0);
        let pot = take(&mut human, "pot");
        human.side = Side::Left;
        human.reach(Pose::new(
            human.thing(pot).unwrap().pose.point(Vec3::new(-0.11, 0.08, 0.0)),
            human.wrist(0.0, 90.0),
        ));
        human.grip_after(0.0, true);
        human.wait(0.5);
        human.hands[first_to_open as usize].grip = false;
        human.wait(1.0);
        assert!(human.actions_since(0).is_empty());
        human.hands[1 - first_to_open as usize].grip = false;
        human.wait(3.0);
        assert_eq!(human.bench.texts("action", "action"), ["put"]);
    }
}

#[test]
fn food_steadied_by_one_hand_is_cut_by_the_other() {
    let mut human = Human::new(0);
    let (knife, board) = (take(&mut human, "knife"), human.things("board")[0].pose.position);
    human.side = Side::Left;
    let potato = take(&mut human, "potato-supply");
    human.go_to(board);
    human.reach(Pose { position: board + Vec3::Y * 0.04, ..human.hand() });
    human.side = Side::Right;
    human.chop(knife, board, 3).unwrap();
    assert!(human.actions_since(0).iter().all(|it| it["action"] == "cut" && it["thing"] == potato));
}

#[test]
fn a_shaker_set_down_on_a_knob_leaves_the_knob_free() {
    let mut human = Human::new(0);
    let (salt, knob) = (take(&mut human, "salt"), human.things("knob")[0].pose.position);
    human.go_to(knob);
    let wrist = human.levelled(salt);
    let down = human.bringing(salt, [0.0; 3], wrist, knob);
    human.reach(down);
    human.let_go(salt, down);
    assert!((0.05..0.15).contains(&human.thing(salt).unwrap().pose.position.distance(knob)));
}

#[test]
fn only_what_a_hand_would_take_swells() {
    let mut human = Human::new(0);
    let swollen = |human: &Human| -> Vec<String> {
        let things = human.bench.stage().things.into_iter();
        things.filter(|thing| thing.scale != Vec3::ONE).map(|thing| thing.model.to_string()).collect()
    };
    assert!(swollen(&human).is_empty());
    for model in ["knife", "spatula", "salt", "knob", "potato-supply"] {
        let at = handle(&human.things(model)[0]);
        human.go_to(at);
        human.reach(Pose::upright(at + Vec3::Y * 0.04, 0.0));
        assert_eq!(swollen(&human), [model]);
    }
    assert!(human.bench.haptics.is_empty());
}
