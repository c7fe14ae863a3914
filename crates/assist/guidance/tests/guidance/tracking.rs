//! Orders, mistakes and recovery.

use rand::{SeedableRng, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;
use sightline_guidance::{Action, Change, Target, Tracker, Value};

use crate::world::{activity, doing, item, tracker};

const FISH: u32 = 100;
const POTATO: u32 = 200;

fn follow(tracker: &mut Tracker, task: &str, steps: &str, fresh: u32) -> Vec<Change> {
    let mut changes = Vec::new();
    for id in steps.split(' ').map(|step| format!("{task}.{step}")) {
        let found = tracker.next().find(|(step, _)| step.id == id).map(|(step, targets)| (step.clone(), targets));
        let (step, targets) = found.unwrap_or_else(|| panic!("{id} is not next"));
        changes.extend(tracker.observe(&doing(&step, &targets, fresh).unwrap()));
    }
    changes
}

fn set(tracker: &mut Tracker, name: &str, (thing, kind): (u32, &str), property: &str, value: Value) -> Vec<String> {
    mistakes(&tracker.observe(&Action { name, thing, kind, sets: Some((property, value)) }))
}

fn mistakes(changes: &[Change]) -> Vec<String> {
    changes
        .iter()
        .filter_map(|change| if let Change::Mistake(it) = change { Some(it.kind.clone()) } else { None })
        .collect()
}

fn left(tracker: &Tracker, task: &str) -> String {
    tracker.left().filter_map(|step| step.id.strip_prefix(task)?.strip_prefix('.')).collect::<Vec<_>>().join(" ")
}

fn fish_after(steps: &str) -> Tracker {
    let mut tracker = tracker(&activity("menu-fish"));
    follow(&mut tracker, "fish-fillet", steps, FISH);
    tracker
}

#[test]
fn every_valid_order_is_accepted_with_each_step_done_once() {
    for (seed, menu) in (0..200).zip(
        ["menu-fish", "menu-training", "fish-fillet steak fried-mushrooms", "roast-squash roast-courgette"]
            .iter()
            .cycle(),
    ) {
        let (activity, mut random) = (activity(menu), ChaCha8Rng::seed_from_u64(seed));
        let mut tracker = tracker(&activity);
        for fresh in (100..).take(activity.steps().len()) {
            let (step, targets) =
                tracker.next().choose(&mut random).map(|(step, targets)| (step.clone(), targets)).unwrap();
            let changes = tracker.observe(&doing(&step, &targets, fresh).unwrap());
            assert_eq!(mistakes(&changes), [""; 0], "{} with seed {seed}", step.id);
            if tracker.is_finished() {
                break;
            }
        }
        assert!(
            tracker.is_finished(),
            "{menu} with seed {seed} still has {:?}",
            tracker.left().map(|step| &step.id).collect::<Vec<_>>()
        );
    }
}

#[test]
fn work_done_ahead_counts_whichever_pan_and_burner_it_is_done_with() {
    let mut tracker = tracker(&activity("menu-fish"));
    let (second_pan, last_burner) = ((1, "pan"), (8, "burner"));
    assert!(set(&mut tracker, "turn", last_burner, "level", Value::Amount(2.0)).is_empty());
    assert!(set(&mut tracker, "pour", second_pan, "oil", Value::Amount(20.0)).is_empty());
    assert!(set(&mut tracker, "put", second_pan, "at", Value::Thing(8)).is_empty());
    assert_eq!(left(&tracker, "fish-fillet"), "fetch salt pepper in fry flip fry-other off plate serve");
    follow(&mut tracker, "fish-fillet", "fetch pepper salt", FISH);
    assert_eq!(tracker.next().next().unwrap().1.to, Some(Target::Thing(1)));
}

#[test]
fn a_burnt_fillet_is_binned_and_made_again_while_the_potatoes_carry_on() {
    let mut tracker = fish_after("fetch salt pepper hob oil heat in fry");
    follow(&mut tracker, "boiled-potatoes", "fill hob heat fetch cut water in", POTATO);
    assert!(set(&mut tracker, "cook", (FISH, "fish"), "first_side", Value::Amount(2.4)).is_empty());
    assert_eq!(set(&mut tracker, "cook", (FISH, "fish"), "first_side", Value::Amount(2.5)), ["burnt"]);
    assert!(set(&mut tracker, "cook", (FISH, "fish"), "first_side", Value::Amount(2.6)).is_empty());

    assert_eq!(left(&tracker, "discard"), "fish");
    assert_eq!(left(&tracker, "fish-fillet"), "fetch salt pepper in fry flip fry-other off plate serve");
    assert_eq!(left(&tracker, "boiled-potatoes"), "boil off drain plate herbs serve");
    assert_eq!(item(&tracker.next().next().unwrap().1, 0), FISH);
    assert!(!tracker.next().any(|(step, _)| step.id == "fish-fillet.fetch"));
    tracker.remove(FISH);
    let changes =
        follow(&mut tracker, "fish-fillet", "fetch salt pepper in fry flip fry-other off plate serve", FISH + 1);
    assert_eq!(changes.last(), Some(&Change::TaskDone { task: "fish-fillet".into(), quality: 1.0 }));
}

#[test]
fn food_dropped_after_the_heat_is_off_needs_the_heat_again() {
    let mut tracker = fish_after("fetch salt pepper hob oil heat in fry flip fry-other off");
    assert_eq!(
        mistakes(&tracker.observe(&Action { name: "drop", thing: FISH, kind: "fish", sets: None })),
        ["dropped"]
    );
    assert_eq!(left(&tracker, "fish-fillet"), "fetch salt pepper heat in fry flip fry-other off plate serve");
}

#[test]
fn undercooked_food_goes_back_in_the_pan() {
    let mut tracker = fish_after("fetch salt pepper hob oil heat in fry flip");
    assert_eq!(set(&mut tracker, "put", (FISH, "fish"), "at", Value::Thing(10)), ["undercooked"]);
    assert_eq!(left(&tracker, "fish-fillet"), "in fry-other off plate serve");
}

#[test]
fn a_step_left_out_or_left_short_is_named_and_done_where_the_food_is() {
    let mut tracker = fish_after("fetch salt hob oil heat");
    assert_eq!(set(&mut tracker, "put", (FISH, "fish"), "at", Value::Thing(0)), ["wrong_order"]);
    assert_eq!(left(&tracker, "fish-fillet"), "pepper fry flip fry-other off plate serve");

    let mut tracker = fish_after("fetch pepper hob oil heat");
    assert!(set(&mut tracker, "season", (FISH, "fish"), "salt", Value::Amount(1.0)).is_empty());
    assert_eq!(set(&mut tracker, "put", (FISH, "fish"), "at", Value::Thing(0)), ["wrong_amount"]);
}

#[test]
fn too_much_salt_is_one_mistake_that_costs_quality_and_in_the_end_the_fillet() {
    let salt = |tracker: &mut Tracker, shakes| set(tracker, "season", (FISH, "fish"), "salt", Value::Amount(shakes));
    let mut tracker = fish_after("fetch salt");
    assert_eq!(salt(&mut tracker, 3.0), ["wrong_amount"]);
    assert!(salt(&mut tracker, 4.0).is_empty());
    let mut ruined = tracker.clone();
    assert!(salt(&mut ruined, 6.0).is_empty());
    assert_eq!(left(&ruined, "discard"), "fish");
    // Half of the way to ruin costs half of the worst loss, 0.6.
    let changes =
        follow(&mut tracker, "fish-fillet", "pepper hob oil heat in fry flip fry-other off plate serve", FISH);
    assert_eq!(changes.last(), Some(&Change::TaskDone { task: "fish-fillet".into(), quality: 0.7 }));
    let [loss] = tracker.losses() else { panic!("{:?}", tracker.losses()) };
    assert_eq!(loss.step.as_deref(), Some("fish-fillet.salt"));
    assert!(loss.cause == "too_much" && (loss.lost - 0.3).abs() < 1e-6, "{loss:?}");
}

#[test]
fn lost_quality_is_shared_among_its_causes_and_a_wait_blames_the_step_that_ends_it() {
    let mut tracker = fish_after("fetch salt pepper hob oil heat in fry");
    set(&mut tracker, "season", (FISH, "fish"), "paprika", Value::Amount(1.0));
    set(&mut tracker, "cook", (FISH, "fish"), "first_side", Value::Amount(2.3));
    let changes = follow(&mut tracker, "fish-fillet", "flip fry-other off plate serve", FISH);
    let Some(Change::TaskDone { quality, .. }) = changes.last() else { panic!("{changes:?}") };
    let causes = Vec::from_iter(tracker.losses().iter().map(|loss| (loss.step.as_deref(), &*loss.property)));
    assert_eq!(causes, [(Some("fish-fillet.flip"), "first_side"), (None, "paprika")]);
    assert!((tracker.losses().iter().map(|loss| loss.lost).sum::<f32>() + quality - 1.0).abs() < 1e-6);
}

#[test]
fn wrong_ingredients_and_methods_are_mistakes() {
    let mut tracker = fish_after("fetch hob oil");
    assert_eq!(set(&mut tracker, "season", (FISH, "fish"), "paprika", Value::Amount(1.0)), ["wrong_item"]);
    assert_eq!(left(&tracker, "discard"), "");
    assert_eq!(set(&mut tracker, "fetch", (300, "steak"), "fetched", Value::Amount(1.0)), ["wrong_item"]);
    assert_eq!(left(&tracker, "discard"), "steak");
    assert_eq!(set(&mut tracker, "cook", (FISH, "fish"), "boiled", Value::Amount(0.4)), ["wrong_method"]);
}

#[test]
fn a_served_dish_stays_served_when_its_burner_is_lit_for_another() {
    let mut tracker = fish_after("fetch salt pepper hob oil heat in fry flip fry-other off plate serve");
    assert!(tracker.is_retired(FISH));
    set(&mut tracker, "turn", (5, "burner"), "level", Value::Amount(3.0));
    assert_eq!(left(&tracker, "fish-fillet"), "");
}

#[test]
fn a_dish_is_remade_if_food_for_it_is_wasted_and_not_if_spare_food_is() {
    let drop = |tracker: &mut Tracker, thing, kind| tracker.observe(&Action { name: "drop", thing, kind, sets: None });
    let remade = |tracker: &Tracker| ["fish-fillet", "boiled-potatoes"].map(|task| tracker.is_remade(task));
    let mut before_any_step = tracker(&activity("menu-fish"));
    drop(&mut before_any_step, FISH, "fish");
    before_any_step.waste(FISH);
    assert_eq!((before_any_step.wasted(), remade(&before_any_step)), (1, [true, false]));

    let mut spare = fish_after("fetch salt");
    drop(&mut spare, FISH + 1, "fish");
    drop(&mut spare, FISH + 2, "steak");
    assert_eq!((spare.wasted(), remade(&spare)), (2, [false, false]));

    // The first shake too many is the one mistake, and a later one spoils it.
    let mut salted = fish_after("fetch salt");
    let told = [3.0, 6.0].map(|shakes| set(&mut salted, "season", (FISH, "fish"), "salt", Value::Amount(shakes)).len());
    assert_eq!((told, salted.wasted(), remade(&salted)), ([1, 0], 1, [true, false]));
}
