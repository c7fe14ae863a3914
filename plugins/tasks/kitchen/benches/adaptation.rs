//! What a user model buys simulated cooks over `overlapping` guidance, and the most that one could.
//!
//! The arguments are the first cook's seed and the number of cooks. docs/evaluation/amma.md has the method.
#![allow(clippy::unwrap_used, reason = "a benchmark")]

use std::{collections::BTreeMap, sync::Arc, thread};

use serde_json::{Value, json};
use sightline_bench::{Target::*, figure};
use sightline_files::Shelf;
use sightline_guidance::Activity;
use sightline_kitchen::{Cooking, hidden_uptake_s};
use sightline_tick::{Plan, Task};

#[expect(dead_code, reason = "shared with the tests")]
#[path = "../tests/kitchen/bench.rs"]
mod bench;

use bench::{Bench, library, plan};

const MENUS: [&str; 2] = ["menu-fish", "menu-chicken"];
const MODALITIES: [&str; 3] = ["hud", "highlight", "speech"];
const CONDITIONS: [&str; 4] = ["static", "overlapping", "adaptive", "oracle"];
/// The oracle's model has seen each step this often with each combination of modalities.
const COPIES: usize = 3;

/// The time and the quality under each of [`CONDITIONS`].
type Meals = [[f64; 2]; CONDITIONS.len()];

struct Menu {
    activity: Activity,
    /// In the order of [`CONDITIONS`].
    plans: [Arc<dyn Plan>; 4],
}

fn main() {
    let numbers = Vec::from_iter(std::env::args().filter_map(|argument| argument.parse::<u64>().ok()));
    let (first, count) = (numbers.first().copied().unwrap_or(0), numbers.get(1).copied().unwrap_or(48));
    let menus = MENUS.map(|name| Menu {
        activity: Activity::load(&[library().open(Shelf::Activities, name).unwrap()], &library(), None).unwrap(),
        plans: ["static", "overlapping", "adaptive", "adaptive"].map(|guidance| plan(name, guidance)),
    });
    let practice = plan("menu-personalisation", "rotating");
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let cooks: Vec<Meals> = thread::scope(|scope| {
        let (menus, practice) = (&menus, &*practice);
        let share = |at: u64| {
            let seeds = (first + at..first + count).step_by(threads);
            scope.spawn(move || Vec::from_iter(seeds.map(|seed| meals(seed, &menus[seed as usize / 2 % 2], practice))))
        };
        Vec::from_iter((0..threads as u64).map(share)).into_iter().flat_map(|it| it.join().unwrap()).collect()
    });
    let mean = |value: &dyn Fn(&Meals) -> f64| cooks.iter().map(value).sum::<f64>() / cooks.len() as f64;
    for (at, name) in CONDITIONS.into_iter().enumerate() {
        figure(&format!("Time under {name}"), mean(&|meals| meals[at][0]), "s", Untargeted);
        figure(&format!("Quality under {name}"), 100.0 * mean(&|meals| meals[at][1]), "%", Untargeted);
    }
    let [gain, ceiling] = [2, 3].map(|at| {
        let gain = mean(&|meals| meals[1][0] - meals[at][0]);
        let variance = mean(&|meals| (meals[1][0] - meals[at][0] - gain) * (meals[1][0] - meals[at][0] - gain));
        figure(&format!("Gain of {} over overlapping", CONDITIONS[at]), gain, "s", Untargeted);
        figure("Its standard error", (variance / (cooks.len() - 1) as f64).sqrt(), "s", Untargeted);
        gain
    });
    figure("Adaptive's share of the oracle's gain", 100.0 * gain / ceiling, "%", AtLeast(50.0));
    figure(
        "Quality that adaptive loses beside static",
        100.0 * mean(&|meals| meals[0][1] - meals[2][1]),
        "points",
        Under(2.0),
    );
}

fn cooked(plan: &dyn Plan, memory: Value, seed: u64, trial_seed: u64) -> (Bench, [f64; 2]) {
    let mut bench = Bench::new(plan, memory, true);
    let measures = bench.finish_with(seed, &mut *Cooking.actor(seed, 10 * seed + trial_seed));
    (bench, [measures["completion_time_s"], measures["dish_quality"]])
}

fn meals(seed: u64, menu: &Menu, practice: &dyn Plan) -> Meals {
    let memory = cooked(practice, Value::Null, seed, 0).0.trial.outcome().memory;
    let (written, baseline) = cooked(&*menu.plans[0], memory.clone(), seed, 1);
    let [overlapping, adaptive] = [1, 2].map(|at| cooked(&*menu.plans[at], memory.clone(), seed, 2).1);
    [baseline, overlapping, adaptive, cooked(&*menu.plans[3], all_knowing(seed, menu, &written), seed, 2).1]
}

/// A user model that knows what the cook's hands take over each step of the menu, from a meal that they have cooked,
/// and exactly how long they take to grasp its cue with each combination of modalities.
fn all_knowing(seed: u64, menu: &Menu, meal: &Bench) -> Value {
    let stored = meal.trial.outcome().memory;
    let timed = stored["model"]["timings"].as_array().unwrap();
    let latest = BTreeMap::from_iter(timed.iter().map(|timing| (timing["step"].as_str().unwrap(), timing)));
    let mut timings = Vec::new();
    for (step, timing) in menu.activity.steps().iter().filter_map(|step| Some((step, *latest.get(&*step.id)?))) {
        let had = MODALITIES.map(|name| timing["modalities"].as_array().unwrap().contains(&json!(name)));
        let hands_s = (timing["seconds"].as_f64().unwrap() as f32 - hidden_uptake_s(seed, step, had)).max(1.0);
        for on in (1..8).map(|bits| [1, 2, 4].map(|bit| bits & bit != 0)) {
            let mut timing = timing.clone();
            timing["modalities"] = json!(Vec::from_iter(MODALITIES.iter().zip(on).filter(|it| it.1).map(|it| it.0)));
            timing["seconds"] = json!(hands_s + hidden_uptake_s(seed, step, on));
            timings.push(timing);
        }
    }
    let timings = Vec::from_iter(std::iter::repeat_n(timings, COPIES).flatten());
    json!({ "format": "cooking-memory/1", "before": null, "model": { "format": "user-model/1", "timings": timings, "switches": [] } })
}
