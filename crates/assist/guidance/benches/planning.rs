//! Times the planner, and prints each problem with its plan as a line of JSON for `cp_sat.py` to solve too.
#![allow(clippy::unwrap_used, reason = "a benchmark")]

use std::{sync::Arc, time::Instant};

use serde_json::{Value, json};
use sightline_bench::{Target::Under, figure, quantile};
use sightline_guidance::{Activity, Plan};

#[path = "../tests/guidance/instances.rs"]
mod instances;
#[expect(dead_code, reason = "shared with the tests")]
#[path = "../tests/guidance/world.rs"]
mod world;

const REPEATS: usize = 5;

fn main() {
    let psplib = sightline_public_data::folder!().is_dir().then(instances::psplib).into_iter().flatten();
    let times_ms =
        psplib.map(|(name, graph, optimum)| measure("PSPLIB j30", &name, Some(optimum), || world::graph(&graph)));
    figure("Planning a PSPLIB j30 problem, slowest of 10", quantile(times_ms, 1.0), "ms", Under(50.0));
    for class in 0..48 {
        let graph = instances::drawn(30, class, 0);
        measure("drawn j30", graph["name"].as_str().unwrap(), None, || world::graph(&graph));
    }
    for menu in ["menu-training", "menu-personalisation", "menu-fish", "menu-chicken"] {
        measure("menus", menu, None, || world::activity(menu));
    }
    for count in [30, 100, 300, 1000] {
        let (banquet, project) = (instances::banquet(count), instances::drawn(count, 25, 0));
        measure("size", &format!("one cook, {count} steps"), None, || world::graph(&banquet));
        measure("size", &format!("four resources, {count} steps"), None, || world::graph(&project));
    }
}

/// Gives the planner's time in ms.
fn measure(group: &str, name: &str, optimum: Option<f64>, load: impl Fn() -> Arc<Activity>) -> f64 {
    let (activity, load_ms) = timed(load);
    let (plan, plan_ms) = timed(|| Plan::new(&activity, world::count));
    let place = |id: &str| activity.steps().iter().position(|step| step.id == id).unwrap();
    let steps = activity.steps().iter().map(|step| {
        let planned = world::slot(&plan, step);
        json!({
            "seconds": step.seconds,
            "needs": activity.needs(step).filter(|need| !need.id.starts_with("discard.")).map(|need| place(&need.id)).collect::<Value>(),
            "uses": step.uses,
            "grace_s": step.wait.as_ref().and_then(|wait| wait.grace_s),
            "urgent": planned.urgent,
            "start_s": planned.start_s,
        })
    });
    let problem = json!({
        "group": group,
        "name": name,
        "capacities": activity.resources().iter().map(|resource| resource.capacity).collect::<Value>(),
        "steps": steps.collect::<Value>(),
        "optimum_s": optimum,
        "makespan_s": plan.makespan_s,
        "lower_bound_s": plan.lower_bound_s,
        "load_ms": load_ms,
        "plan_ms": plan_ms,
    });
    println!("{problem}");
    plan_ms
}

/// With the median time.
fn timed<T>(work: impl Fn() -> T) -> (T, f64) {
    let mut runs = [(); REPEATS].map(|()| {
        let start = Instant::now();
        (work(), start.elapsed().as_secs_f64() * 1e3)
    });
    runs.sort_by(|a, b| a.1.total_cmp(&b.1));
    runs.into_iter().nth(REPEATS / 2).unwrap()
}
