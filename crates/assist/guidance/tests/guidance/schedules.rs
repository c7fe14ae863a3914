//! Whole plans: that they are valid, how short they are, and their charts.

use std::sync::Arc;

use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};
use sightline_files::{Library, Source};
use sightline_guidance::{Activity, Assistant, Plan, Tracker, UserModel};

use crate::{
    instances::{banquet, drawn, psplib},
    planning::adaptive,
    world::{activity, count, graph, slot},
};

/// A plan that has every step once, for its time, after its needs and within every capacity.
fn valid_plan(activity: &Arc<Activity>) -> Plan {
    let plan = Plan::new(activity, count);
    assert_eq!(plan.steps.len(), activity.steps().len());
    let slots: Vec<_> = activity.steps().iter().map(|step| (step, slot(&plan, step))).collect();
    for (step, planned) in &slots {
        assert!((planned.end_s - planned.start_s - f64::from(step.seconds)).abs() < 1e-4, "{planned:?}");
        for need in activity.needs(step).filter(|need| !need.id.starts_with("discard.")) {
            assert!(slot(&plan, need).end_s <= planned.start_s, "{} is before {}", step.id, need.id);
        }
        let mut taken = vec![0; activity.resources().len()];
        for (other, _) in slots.iter().filter(|(_, it)| (it.start_s..it.end_s).contains(&planned.start_s)) {
            other.uses.iter().for_each(|&(resource, amount)| taken[resource] += amount);
        }
        assert!(taken.iter().zip(activity.resources()).all(|(taken, it)| *taken <= it.capacity), "{planned:?}");
    }
    assert_eq!(plan.makespan_s, plan.steps.iter().map(|step| step.end_s).fold(0.0, f64::max));
    assert!(plan.steps.is_sorted_by(|a, b| a.start_s <= b.start_s) && plan.lower_bound_s <= plan.makespan_s);
    plan
}

/// Seconds that an assistant takes to guide someone who is on time through confirmed steps.
fn guided_s(activity: &Arc<Activity>) -> f64 {
    let mut assistant = Assistant::new(Tracker::new(activity.clone(), []), UserModel::default(), adaptive());
    let mut cued = (String::new(), 0);
    for now_s in 0..10_000 {
        if assistant.cue().is_some_and(|cue| cue.step.wait.is_none() && (now_s - cued.1) as f32 >= cue.step.seconds) {
            assistant.confirm(&cued.0);
        }
        assistant.advance(now_s.into());
        let Some(cue) = assistant.cue() else { return now_s.into() };
        if cue.step.id != cued.0 {
            cued = (cue.step.id.clone(), now_s);
        }
    }
    panic!("stuck at {}", cued.0)
}

fn toml(steps: &str) -> Arc<Activity> {
    let head =
        "format = 'activity/1'\nmodalities = [{ name = 'hud', words = true }]\n[[tasks]]\nname = 'a'\ntitle = 'A'";
    let source = Source::new("a.toml", &format!("{head}\nsteps = [{steps}]"));
    Arc::new(Activity::load(&[source], &Library::default(), None).unwrap())
}

#[sightline_public_data::test]
fn psplib_plans_average_within_one_percent_of_the_optima() {
    let mut above = Vec::new();
    for (name, instance, optimum) in psplib() {
        let plan = valid_plan(&graph(&instance));
        assert!(plan.lower_bound_s <= optimum && optimum <= plan.makespan_s, "{name}");
        above.push(100.0 * (plan.makespan_s / optimum - 1.0));
    }
    assert!(!above.is_empty() && above.iter().sum::<f64>() <= above.len() as f64, "{above:?}");
}

#[test]
fn so_do_those_of_the_tightest_drawn_classes() {
    // Proved by `scripts/bench planning`.
    let optima = [55, 69, 64, 74, 48, 96, 109, 110, 55, 75, 120, 83];
    let above =
        |(class, optimum): (usize, u32)| valid_plan(&graph(&drawn(30, class, 0))).makespan_s / f64::from(optimum) - 1.0;
    let above: Vec<f64> = (0..48).step_by(4).zip(optima).map(above).collect();
    assert!(above.iter().all(|&above| above >= 0.0) && above.iter().sum::<f64>() <= 0.01 * 12.0, "{above:?}");
}

#[test]
fn three_hundred_steps_take_little_longer_than_their_work_and_plan_alike_twice() {
    let activity = graph(&banquet(300));
    let plan = valid_plan(&activity);
    assert!(plan.makespan_s <= 1.02 * plan.lower_bound_s, "{} {}", plan.makespan_s, plan.lower_bound_s);
    assert_eq!(plan, Plan::new(&activity, count));
    valid_plan(&graph(&drawn(300, 12, 0)));
}

#[test]
fn many_large_resources_are_all_kept_to() {
    let resources: Value = (0..20).map(|at| (format!("r{at}"), 1_000_000)).collect();
    let step = |id: u32| json!({ "id": id, "text": "x", "duration_s": 100.1, "uses": { format!("r{}", id % 20): 500_000 + id / 59 } });
    let plan = valid_plan(&graph(
        &json!({ "resources": resources, "steps": (0..60).map(step).collect::<Value>(), "edges": [] }),
    ));
    assert_eq!(plan.makespan_s, 200.2);
}

#[test]
fn the_assistant_keeps_to_the_plans_that_the_command_gives() {
    let instance = graph(&drawn(30, 12, 0));
    assert!(guided_s(&instance) <= valid_plan(&instance).makespan_s);
}

#[test]
fn the_shelf_is_guided_with_no_code_of_its_own() {
    let source = Source::new("shelf.toml", include_str!("../../../../../examples/shelf/shelf.toml"));
    let shelf = Arc::new(Activity::load(&[source], &Library::default(), None).unwrap());
    let plan = valid_plan(&shelf);
    assert!(plan.makespan_s < 1.03 * plan.lower_bound_s && guided_s(&shelf) < 0.75 * plan.written_order_s);
}

#[test]
fn the_cook_stands_by_for_a_moment_to_get_a_long_wait_going() {
    for grace in ["", "grace_s = 60,"] {
        let activity = toml(&format!(
            "{{ id = 1, text = 'Chop', seconds = 300 }}, {{ id = 2, text = 'Soak', seconds = 5, {grace} uses = {{}} }},
             {{ id = 3, text = 'Into the oven', seconds = 10, after = [2] }},
             {{ id = 4, text = 'Bake', seconds = 1000, uses = {{}}, after = [3] }}"
        ));
        assert_eq!((valid_plan(&activity).makespan_s, guided_s(&activity)), (1015.0, 1015.0));
    }
}

#[test]
fn a_stated_time_is_kept_though_overrunning_it_would_be_quicker() {
    let activity = toml(
        "{ id = 1, text = 'Fry', seconds = 120, grace_s = 60, uses = {}, after = [0] }, { id = 0, text = 'Light' },
         { id = 2, text = 'Add the garlic', after = [1, 3] }, { id = 3, text = 'Chop the garlic', seconds = 200 },
         { id = 4, text = 'Stir', seconds = 600, timer = 'Sauce', after = [2] }, { id = 5, text = 'Wash up', seconds = 300 }",
    );
    let plan = valid_plan(&activity);
    let at = |id: usize| plan.steps.iter().find(|step| step.id.to_string() == id.to_string()).unwrap();
    assert_eq!(at(2).start_s, at(1).end_s);
}

#[test]
fn menus_are_shorter_than_written_and_nothing_is_left_past_its_grace() {
    for menu in ["menu-training", "menu-personalisation", "menu-fish", "roast-squash roast-courgette steak"] {
        let activity = activity(menu);
        let plan = valid_plan(&activity);
        assert!(plan.makespan_s < 0.9 * plan.written_order_s, "{menu}");
        for step in activity.steps().iter().filter(|step| slot(&plan, step).urgent) {
            for (wait, grace_s) in activity.needs(step).filter_map(|need| Some((need, need.wait.as_ref()?.grace_s?))) {
                assert!(slot(&plan, step).end_s - slot(&plan, wait).end_s < grace_s.into(), "{}", step.id);
            }
        }
    }
}

#[test]
fn charts_show_each_step_in_its_place_and_keep_its_text_as_text() {
    let plan = valid_plan(&toml(
        r#"{ id = 1, text = "Mix <script> & \u001b[31m", seconds = 60 }, { id = 2, text = 'Rest', seconds = 180, uses = {}, after = [1] }"#,
    ));
    let (text, svg) = (plan.to_text(), plan.to_svg());
    assert!(text.contains(&format!("0:00   1:00 │{}{}│ Mix <script> & [31m", "█".repeat(9), " ".repeat(27))), "{text}");
    assert!(text.contains(&format!("1:00   3:00 │{}{}│ Rest", " ".repeat(9), "░".repeat(27))), "{text}");
    assert!(
        svg.contains("Mix &lt;script&gt; &amp; [31m")
            && svg.contains("<rect x='610.0'")
            && svg.contains("width='450.0'")
    );
}

/// By trying every order, each job as early as it fits.
fn shortest(jobs: &[(usize, [u32; 2], Vec<usize>)], placed: &mut Vec<(usize, usize)>) -> usize {
    let end = |&(job, start): &(usize, usize)| start + jobs[job].0;
    let mut best = if placed.len() == jobs.len() { placed.iter().map(end).max().unwrap_or(0) } else { usize::MAX };
    for (job, (time, demand, needs)) in jobs.iter().enumerate() {
        let end_of = |job: &usize| placed.iter().find(|it| it.0 == *job).map(end);
        let (None, Some(ends)) = (end_of(&job), needs.iter().map(end_of).collect::<Option<Vec<_>>>()) else { continue };
        let taken = |at: usize, resource: usize| -> u32 {
            placed.iter().filter(|it| (it.1..end(it)).contains(&at)).map(|it| jobs[it.0].1[resource]).sum()
        };
        let fits = |&start: &usize| (start..start + time).all(|at| (0..2).all(|it| taken(at, it) + demand[it] <= 3));
        let start = (ends.into_iter().max().unwrap_or(0)..1000).find(fits).unwrap();
        placed.push((job, start));
        best = best.min(shortest(jobs, placed));
        placed.pop();
    }
    best
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn small_graphs_get_the_shortest_plan_that_there_is(drawn in prop::collection::vec((0..9_usize, [0..4_u32, 0..4_u32], 0..12_usize), 1..7)) {
        let needs = |job: usize, need: usize| Vec::from_iter((need < job).then_some(need));
        let jobs: Vec<_> = drawn.into_iter().enumerate().map(|(job, (time, uses, need))| (time, uses, needs(job, need))).collect();
        let steps = jobs.iter().enumerate().map(|(id, (time, uses, _))| {
            json!({ "id": id, "text": "x", "duration_s": time, "uses": { "person": uses[0], "oven": uses[1] } })
        });
        let edges: Vec<_> = jobs.iter().enumerate().flat_map(|(id, job)| job.2.iter().map(move |need| (need, id))).collect();
        let activity = graph(&json!({ "resources": { "person": 3, "oven": 3 }, "steps": steps.collect::<Value>(), "edges": edges }));
        prop_assert_eq!(valid_plan(&activity).makespan_s, shortest(&jobs, &mut Vec::new()) as f64);
    }
}
