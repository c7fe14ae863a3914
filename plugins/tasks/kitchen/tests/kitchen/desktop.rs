//! Cooking by mouse and keys, and what the kitchen senses of the hands that they move.

use bevy_math::{Quat, Vec3};
use sightline_tick::{Body, Controls, Hand, Pose, Sound};

use crate::{
    bench::Bench,
    mouse::{CLICK, DROP, Mouse, USE},
};

const HOLD: Controls = Controls { use_pressed: false, use_held: true, ..USE };
const HANDLE: [f32; 3] = [0.0, 0.1, 0.18];

fn cooking(dish: &str) -> Mouse {
    Mouse::new(Bench::of(dish, "static"))
}

fn open_fridge(mouse: &mut Mouse) -> &mut Mouse {
    mouse.on("fridge-door", [0.35, 0.5, 0.06]).press(CLICK)
}

fn season_a_fillet(mouse: &mut Mouse) -> &mut Mouse {
    mouse.sees("Bring the fish fillet").carry("fish-supply", "board");
    mouse.sees("salt twice").using("salt", "fish", |it| it.tap(USE, 2));
    mouse.sees("pepper once").using("pepper", "fish", |it| it.press(USE))
}

fn start_frying(mouse: &mut Mouse) -> &mut Mouse {
    season_a_fillet(open_fridge(mouse)).carry("pan", "burner");
    mouse.sees("Pour 15").using("oil", "pan", |it| it.hold(USE, 0.015).hold(HOLD, 3.0).wait(1.0));
    mouse.sees("medium").turn("knob", 2).carry("fish", "pan").sees("Let the fish fillet fry")
}

fn served(mouse: &mut Mouse) -> (Vec<&str>, f64) {
    mouse.on("plate", [0.0, 0.02, 0.11]).press(CLICK).on("mat", [0.0; 3]).press(CLICK);
    let outcome = mouse.bench.trial.outcome();
    assert!(outcome.completed, "{}", mouse.bench.story(20));
    (mouse.bench.texts("mistake", "kind"), outcome.measures["dish_quality"])
}

#[test]
fn a_fillet_is_burnt_binned_made_again_and_served() {
    let mouse = &mut cooking("fish-fillet");
    start_frying(mouse).wait(5.0);
    let raw = mouse.things("fish")[0].shade;
    assert!(
        mouse
            .bench
            .stage()
            .hums
            .iter()
            .any(|hum| hum.sound == Sound::Sizzle && hum.position.distance(mouse.things("pan")[0].pose.position) < 0.1)
    );
    let done = mouse.waits_for("Flip").things("fish")[0].shade;
    let burnt = mouse.waits_for("is burnt").sees("in the bin").things("fish")[0].shade;
    assert!(
        raw[0] < 0.5 && (1.0..1.1).contains(&done[0]) && done[1] < 0.5 && burnt[0] == 2.0,
        "{raw:?} {done:?} {burnt:?}"
    );
    assert_eq!(mouse.things("smoke").len(), 1);

    season_a_fillet(mouse.carry("fish", "bin")).sees("Put the fish fillet in the pan").carry("fish", "pan");
    mouse.waits_for("Flip").using("spatula", "fish", |it| it.press(USE)).waits_for("Turn off").turn("knob", -2);
    mouse.on("pan", [0.0, 0.05, 0.22]).press(CLICK).to("plate").press(USE).at(Vec3::new(-0.65, 0.9, -1.5)).press(CLICK);
    assert_eq!(served(mouse), (vec!["burnt"], 1.0));
    let measures = mouse.bench.trial.outcome().measures;
    assert_eq!([measures["items_wasted"], measures["first_attempt_quality"]], [1.0, 0.0]);
}

#[test]
fn potatoes_are_cut_boiled_drained_and_served() {
    let mouse = &mut cooking("boiled-potatoes");
    mouse
        .on("pot", HANDLE)
        .press(CLICK)
        .on("basin", [0.0, 0.0, -0.1])
        .press(CLICK)
        .to("tap-handle")
        .press(CLICK)
        .wait(1.0);
    assert!(mouse.sees("Fill a pot").read("tag").ends_with("litres"));
    mouse.press(CLICK).on("pot", HANDLE).press(CLICK).on("burner", [0.0; 3]).press(CLICK).sees("high").turn("knob", 3);
    mouse.carry("potato-supply", "board").using("knife", "potato", |it| it.tap(USE, 5)).waits_for("in the pot");
    assert_eq!(mouse.things("bubbles").len(), 1);
    mouse.carry("potato-cut", "pot").waits_for("Turn off").turn("knob", -3);
    mouse
        .on("pot", HANDLE)
        .press(CLICK)
        .on("basin", [0.0, 0.0, -0.1])
        .press(USE)
        .wait(1.5)
        .sees("on a plate")
        .to("plate")
        .press(USE);
    mouse.at(Vec3::new(1.95, 0.9, -1.5)).press(CLICK).using("herbs", "potato-cut", |it| it.tap(USE, 2));
    assert_eq!(served(mouse), (vec![], 1.0));
}

#[test]
fn squash_is_roasted_behind_the_oven_door() {
    let mouse = &mut cooking("roast-squash");
    mouse
        .turn("knob", 2)
        .carry("squash-supply", "board")
        .using("knife", "squash", |it| it.hold(USE, 0.015).hold(HOLD, 2.8).wait(1.0));
    mouse
        .carry("squash-cut", "tray")
        .using("pepper", "squash-cut", |it| it.tap(USE, 2))
        .on("tray", [0.0, 0.02, 0.13])
        .press(CLICK);
    let door = |mouse: &mut Mouse| _ = mouse.on("oven-door", [-0.3, 0.2, 0.03]).press(CLICK);
    door(mouse);
    mouse.on("oven-rack", [0.0; 3]).press(CLICK).sees("Let the squash roast");
    door(mouse);
    door(mouse.waits_for("Take the tray out"));
    mouse
        .on("tray", [0.0, 0.02, 0.13])
        .press(CLICK)
        .at(Vec3::new(0.0, 0.9, 0.55))
        .press(CLICK)
        .sees("Turn off the oven")
        .turn("knob", -2);
    mouse.carry("squash-cut", "plate");
    assert_eq!(served(mouse), (vec![], 1.0));
}

#[test]
fn a_missed_click_keeps_the_food_in_hand_and_letting_go_drops_it() {
    let mouse = &mut cooking("fish-fillet");
    assert_eq!(mouse.to("fish-supply").hints(), ["Click: open the fridge"]);
    assert_eq!(open_fridge(mouse).to("fish-supply").hints(), ["Click: take the fish fillet"]);
    mouse.press(CLICK).at(Vec3::new(-1.0, 0.5, -1.35)).press(CLICK).at(Vec3::new(-1.0, 0.0, -1.0)).press(CLICK);
    assert!(mouse.things("fish")[0].pose.position.y > 0.9);
    mouse.at(Vec3::new(-2.0, 1.0, 0.5)).press(DROP).sees("fell on the floor").sees("in the bin");
    assert_eq!(mouse.things("fish")[0].pose.position.y, 0.0);
}

#[test]
fn a_wrong_ingredient_put_straight_back_is_no_mistake() {
    let mouse = &mut cooking("fish-fillet");
    open_fridge(mouse).carry("chicken-supply", "chicken-supply");
    assert!(mouse.things("chicken").is_empty() && mouse.bench.all("mistake").count() == 0);
    mouse.carry("chicken-supply", "board").sees("wrong ingredient");
}

#[test]
fn a_utensil_thrown_in_the_bin_comes_back() {
    let mouse = &mut cooking("fish-fillet");
    let home = mouse.things("salt")[0].pose;
    mouse.to("salt").press(CLICK);
    let bin = mouse.things("bin")[0].pose.position;
    for grip in [true; 2].into_iter().chain([false; 60]) {
        let hand = Hand { pose: Pose::upright(bin + Vec3::Y * 0.2, 0.0), grip };
        mouse.bench.step_as(Body { hands: [None, Some(hand)], ..mouse.body() });
    }
    assert_eq!(mouse.things("salt")[0].pose, home);
}

/// A left hand of someone's own: no desktop motion is involved.
#[test]
fn only_a_brisk_downward_motion_of_an_upturned_shaker_seasons() {
    let mouse = &mut cooking("fish-fillet");
    open_fridge(mouse).carry("fish-supply", "board");
    let (salt, fish) = (mouse.things("salt")[0].pose.position + Vec3::Y * 0.06, mouse.things("fish")[0].pose.position);
    let mut shakes_after = |path: &mut dyn Iterator<Item = Option<(Vec3, f32)>>| {
        for point in path {
            let hand = point.map(|(at, tilt)| Hand { pose: Pose::new(at, Quat::from_rotation_x(tilt)), grip: true });
            mouse.bench.step_as(Body { hands: [hand, None], ..mouse.body() });
        }
        mouse.bench.all("action").filter(|action| action["action"] == "season").count()
    };
    let wave = |tilt: f32, size: f32, ticks: u32| {
        (0..3 * ticks).map(move |tick| {
            Some((
                fish + Vec3::Y * (0.3 - size + size * (tick as f32 / ticks as f32 * std::f32::consts::TAU).cos()),
                tilt,
            ))
        })
    };
    assert_eq!(shakes_after(&mut [Some((salt, 0.0))].into_iter().chain(wave(0.0, 0.04, 30))), 0, "upright");
    assert_eq!(shakes_after(&mut wave(2.8, 0.04, 400)), 0, "slow");
    assert_eq!(shakes_after(&mut wave(2.8, 0.005, 10)), 0, "a tremor");
    let regained = [None; 90].into_iter().chain([wave(2.8, 0.04, 30).next().unwrap(); 15]);
    assert_eq!(shakes_after(&mut regained.chain(wave(2.8, 0.04, 30))), 3, "after lost tracking");
}

#[test]
fn a_level_passed_through_is_no_mistake_but_one_left_standing_is() {
    let mouse = &mut cooking("steak");
    mouse.carry("pan", "burner");
    let knobs: Vec<Vec3> = mouse.things("knob").iter().map(|knob| knob.pose.position + Vec3::Y * 0.02).collect();
    mouse.at(knobs[0]).press(CLICK).press(CLICK).wait(10.0);
    assert_eq!(mouse.bench.all("mistake").count(), 0);
    mouse.press(CLICK).wait(20.0).at(knobs[1]).press(CLICK).wait(5.0).sees("wrong knob");
    assert_eq!(mouse.bench.texts("mistake", "kind"), ["wrong_amount", "wrong_control"]);
}

#[test]
fn clicking_on_food_puts_a_tool_down_and_does_not_use_it() {
    let mouse = &mut cooking("fish-fillet");
    open_fridge(mouse).carry("fish-supply", "board").to("salt").press(CLICK).to("fish").press(CLICK);
    assert!(mouse.things("sprinkle-salt").is_empty() && mouse.things("salt")[0].pose.position.y < 0.93);
}

#[test]
fn half_chopped_food_is_asked_back_onto_the_board_and_not_fetched_again() {
    let mouse = &mut cooking("tomato-salad");
    mouse.carry("tomato-supply", "board").using("knife", "tomato", |it| it.tap(USE, 3)).carry("tomato", "plate");
    mouse.sees("Put the tomato back on the board.");
    assert_eq!(mouse.bench.texts("mistake", "kind"), ["wrong_amount"]);
}

#[test]
fn a_flip_just_before_the_timer_ends_is_in_time_and_an_early_one_starts_it_again() {
    for (flips_at, then) in [("0:02", "Let the other side"), ("0:10", "first side | 0:19")] {
        let mouse = &mut cooking("fish-fillet");
        start_frying(mouse).to("spatula").press(CLICK).to("fish").waits_for(flips_at).press(USE).sees(then);
    }
}

#[test]
fn a_plate_that_makes_way_onto_the_next_mat_is_on_that_mat() {
    let mouse = &mut cooking("steak");
    let (plates, mats) = (mouse.things("plate"), mouse.things("mat"));
    mouse.at(plates[0].pose.position).press(CLICK).at(mats[0].pose.position).press(CLICK);
    mouse.at(plates[1].pose.position).press(CLICK).at(Vec3::new(-0.6, 0.9, -1.4));
    let mut hand = mouse.bench.body.hands[1].unwrap();
    let plate = mouse.things("plate")[1].pose.position;
    hand.pose.position += mats[0].pose.position + Vec3::new(0.19, 0.05, 0.0) - plate;
    for grip in [true].into_iter().chain([false; 30]) {
        mouse.bench.step_as(Body { hands: [None, Some(Hand { grip, ..hand })], ..mouse.body() });
    }
    let plate = mouse.things("plate")[1].pose.position;
    assert!(
        plate == mats[1].pose.position || mats.iter().all(|mat| mat.pose.position.distance(plate) > 0.2),
        "{plate}"
    );
}
