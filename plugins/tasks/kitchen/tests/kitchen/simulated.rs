//! Whole meals by simulated cooks, and what is measured of them.

use bevy_math::{Quat, Vec3};
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use sightline_files::Shelf;
use sightline_tick::{Body, Hand, Pose, Setup};

use crate::{
    bench::{Bench, library, plan},
    mouse::{CLICK, DROP, Mouse, USE},
};

fn personalised(cook: u64) -> Value {
    let mut bench = Bench::of("menu-personalisation", "rotating");
    assert!(!bench.finish(cook).contains_key("prediction_error_after_s"));
    bench.trial.outcome().memory
}

#[test]
fn every_built_in_dish_and_menu_is_finished_and_all_that_is_said_was_synthesised_ahead() {
    let library = library();
    let names: Vec<&str> = library
        .names(Shelf::Activities)
        .filter(|name| {
            sightline_kitchen::free_play::is_cooked(name, &library) && !["cooking-basics", "lesson"].contains(name)
        })
        .collect();
    assert!(names.len() >= 10);
    for (name, cook) in names.iter().zip(0..) {
        for guidance in ["adaptive", "static", "rotating"] {
            let plan = plan(name, guidance);
            let mut bench = Bench::new(&*plan, Value::Null, true);
            assert_eq!(bench.finish(cook)["dishes_served"], if name.starts_with("menu") { 3.0 } else { 1.0 });
            let lines = plan.lines();
            assert!(bench.said.iter().all(|line| lines.contains(line)), "{name}");
        }
    }
}

#[test]
fn dishes_take_turns_when_pans_pots_or_trays_are_short() {
    for menu in [
        "fish-fillet steak fried-chicken fried-mushrooms",
        "boiled-potatoes boiled-carrots boiled-broccoli",
        "roast-squash roast-aubergine",
    ] {
        for guidance in ["adaptive", "static"] {
            assert_eq!(Bench::of(menu, guidance).finish(3)["dishes_served"], menu.split(' ').count() as f64);
        }
    }
}

#[test]
fn the_same_seed_gives_the_same_meal_and_another_does_not() {
    let [first, again, other] = [7, 7, 8].map(|cook| {
        let mut bench = Bench::of("fish-fillet tomato-salad", "adaptive");
        bench.finish(cook);
        (bench.trial.outcome(), bench.events)
    });
    assert!(first == again && first != other);
}

#[test]
fn the_measures_can_be_worked_out_from_the_events() {
    let memory = personalised(1);
    let mut bench = Bench::new(&*plan("menu-fish", "adaptive"), memory.clone(), true);
    let measures = bench.finish(1);
    let mean = |values: Vec<f64>| values.iter().sum::<f64>() / values.len() as f64;
    let error = |model: &str| {
        mean(
            bench
                .all("step_timed")
                .map(|it| (it[model].as_f64().unwrap() - it["duration_s"].as_f64().unwrap()).abs())
                .collect(),
        )
    };
    let first_cue_s = bench.events.iter().find(|event| event.1 == "decision").unwrap().0;
    let last_plate_s = bench.events.iter().rfind(|event| event.1 == "action" && event.2["item"] == "plate").unwrap().0;
    let expected = [
        ("completion_time_s", last_plate_s - first_cue_s),
        ("dish_quality", mean(bench.all("dish_served").map(|dish| dish["quality"].as_f64().unwrap()).collect())),
        ("mistakes", bench.all("mistake").count() as f64),
        ("manual_switches", bench.all("switch").count() as f64),
        ("steps_timed", bench.all("step_timed").count() as f64),
        ("prediction_error_before_s", error("predicted_before_s")),
        ("prediction_error_after_s", error("predicted_after_s")),
    ];
    for (name, value) in expected {
        assert!((measures[name] - value).abs() < 0.002, "{name}: {} against {value}", measures[name]);
    }
    assert!(
        bench
            .all("decision")
            .all(|it| it["reason"] != "" && it["modalities_reason"] != "" && it["plan"][0].is_object())
    );

    // The report's figures are drawn from events of their own, which must agree with these.
    let marks = |label: &str| bench.all("timeline_mark").filter(|mark| mark["label"] == label).count() as f64;
    assert_eq!(
        ["mistake", "dish served", "manual switch"].map(marks),
        ["mistakes", "dishes_served", "manual_switches"].map(|name| measures[name])
    );
    let spans = bench.texts("timeline_span", "label");
    assert_eq!(spans.len(), bench.all("decision").filter(|it| it["is_new"] == true).count());
    assert!(spans.contains(&"waiting") && spans.contains(&"seasoning"));
    let off = |it: &Value| (it["predicted"][1][1].as_f64().unwrap() - it["actual"].as_f64().unwrap()).abs();
    assert!((mean(bench.all("prediction").map(off).collect()) - measures["prediction_error_after_s"]).abs() < 0.002);

    // The assistant went on learning, but the models that are judged did not: like steps get like predictions.
    assert_ne!(bench.trial.outcome().memory, memory);
    let mut bench = Bench::new(&*plan("menu-fish", "static"), memory, true);
    bench.finish(2);
    let serving = bench
        .all("step_timed")
        .filter(|it| it["step_type"] == "serve" && it["modalities"].as_array().unwrap().len() == 3);
    let predicted: Vec<_> = serving
        .map(|it| (it["predicted_before_s"].as_f64().unwrap(), it["predicted_after_s"].as_f64().unwrap()))
        .collect();
    assert!(
        predicted.len() > 1 && predicted.iter().all(|both| *both == predicted[0] && both.0 == 8.0 && both.1 != 8.0),
        "{predicted:?}"
    );
}

#[test]
fn a_meal_that_runs_out_of_time_has_no_completion_time() {
    let settings = json!({ "menu": "steak", "guidance": "static", "time_limit_s": 2 });
    let plan = crate::bench::try_plan(sightline_files::Source::new("test", ""), settings).unwrap();
    let mut mouse = Mouse::new(Bench::new(&*plan, Value::Null, true));
    assert!(!mouse.wait(1.5).bench.trial.is_finished() && mouse.wait(0.5).bench.trial.is_finished());
    let outcome = mouse.bench.trial.outcome();
    assert!(!outcome.completed && !outcome.measures.contains_key("completion_time_s"));
}

#[test]
fn stored_memory_of_version_1_is_used_and_a_newer_one_is_refused() {
    let (plan, stored) = (plan("steak", "static"), include_str!("fixtures/memory-1.json"));
    let memory: Value = serde_json::from_str(stored).unwrap();
    let mut bench = Bench::new(&*plan, memory.clone(), true);
    assert_eq!(bench.trial.outcome().memory, memory);
    let measures = bench.finish(0);
    assert_ne!(measures["prediction_error_before_s"], measures["prediction_error_after_s"]);
    let memory = serde_json::from_str(&stored.replace("cooking-memory/1", "cooking-memory/2")).unwrap();
    assert!(plan.start(&Setup { seed: 0, memory, speech: true }).err().unwrap().contains("cooking-memory/2"));
}

/// Someone clicks and flails at random in the middle of a meal. A cook who then follows the guidance still finishes.
#[test]
fn the_kitchen_cannot_be_wrecked() {
    let cases = std::env::var("SIGHTLINE_WRECKS").map_or(16, |cases| cases.parse().unwrap());
    let plans = [
        plan("menu-fish", "adaptive"),
        plan("menu-training", "static"),
        plan("menu-chicken", "rotating"),
        plan("pancakes pasta-with-tomato-sauce", "adaptive"),
    ];
    for (seed, plan) in (0..cases).zip(plans.iter().cycle()) {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut bench = Bench::new(&**plan, Value::Null, true);
        let mut cook = sightline_tick::Task::actor(&sightline_kitchen::Cooking, seed, seed);
        (0..random.random_range(0..25_000)).for_each(|_| bench.step_by(&mut *cook));
        let mut mouse = Mouse::new(bench);
        let somewhere =
            |mouse: &Mouse, random: &mut ChaCha8Rng| mouse.bench.stage().things.choose(random).unwrap().pose.position;
        for _ in 0..60 {
            let point = somewhere(&mouse, random);
            mouse
                .at(point + Vec3::Y * 0.01)
                .press(*[CLICK, CLICK, CLICK, CLICK, USE, USE, DROP].choose(random).unwrap());
        }
        for _ in 0..40 {
            let (from, to) =
                (somewhere(&mouse, random), somewhere(&mouse, random) + Vec3::from(random.random::<[f32; 3]>()) - 0.4);
            let turn = Quat::from_scaled_axis((Vec3::from(random.random::<[f32; 3]>()) - 0.5) * 3.0);
            for tick in 0..50 {
                let pose = Pose::upright(from, 0.0).towards(&Pose::new(to, turn), (tick as f32 / 40.0).min(1.0));
                mouse.bench.step_as(Body { hands: [Some(Hand { pose, grip: tick < 40 }), None], ..mouse.body() });
            }
        }
        mouse.bench.finish(seed);
    }
}
