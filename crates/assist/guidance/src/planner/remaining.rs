//! Puts what a tracker has left into the planner's terms.

use super::{Job, Micros, Problem, Rescue, Route, Tool, WaitEnd, micros};
use crate::{PERSON, Step, Tracker, activity::Usage};

/// The least that is thought to be left of a sensed wait, which is over only when the world says so.
const LAST_MOMENT_S: f32 = 0.1;

/// The steps that are left, each after its needs, and the problem whose jobs they are. `estimate` gives the expected
/// seconds and a slow attempt's for a step whose time is not fixed.
pub fn problem(
    tracker: &Tracker,
    quality_weight: f32,
    estimate: impl Fn(usize) -> (f32, f32),
) -> (Vec<usize>, Problem) {
    let activity = &*tracker.activity;
    let steps: Vec<usize> = activity.sorted.iter().copied().filter(|&step| tracker.is_pending(step)).collect();
    let mut job_of = vec![None; activity.steps.len()];
    steps.iter().enumerate().for_each(|(job, &step)| job_of[step] = Some(job));
    let job = |&index: &usize| {
        let step = &activity.steps[index];
        let (time_s, slow_s) = if step.wait.is_some() {
            let least_s = if step.confirmed.is_some() { 0.0 } else { LAST_MOMENT_S };
            [(-overdue_s(tracker, index)).max(least_s); 2].into()
        } else if step.has_fixed_time() {
            (step.seconds, step.seconds)
        } else {
            estimate(index)
        };
        let rescue = |(wait, grace_s): (usize, f32)| Rescue {
            ends: job_of[wait].map_or_else(|| WaitEnd::Ago(micros(overdue_s(tracker, wait))), WaitEnd::With),
            grace: micros(grace_s),
        };
        // What is stirred for a stated time is most likely on the heat, and should not be left there.
        let is_stirred = |&need: &usize| activity.steps[need].wait.is_none() && activity.steps[need].has_fixed_time();
        let follows_on = step.wait.is_none() && step.rule.needs.iter().any(is_stirred);
        // Food stays where it was put between two steps. A task graph says nothing of food.
        let is_seen =
            |step: &Step| activity.is_sensed(step) || step.wait.as_ref().is_some_and(|it| it.grace_s.is_some());
        let hands_on = |need: &Step| {
            let shares = |used: &(usize, u32)| used.0 != PERSON && need.uses.iter().any(|it| it.0 == used.0);
            (is_seen(need) || is_seen(step)) && step.uses.iter().any(shares)
        };
        let takes_over = step.confirmed.is_some()
            && (activity.needs(step).any(hands_on) || (step.wait.is_some() && !step.uses.is_empty() && is_seen(step)));
        Job {
            time: as_written(time_s),
            slow: as_written(slow_s),
            unattended: step.wait.is_some(),
            demands: step.uses.clone(),
            needs: step.rule.waits_for.iter().filter_map(|&earlier| job_of[earlier]).collect(),
            takes_over,
            task: step.rule.task,
            tools: step.rule.uses.iter().copied().filter(|&role| activity.usage_of(role) == Usage::Held).collect(),
            pressing: step.rule.task.is_none() || activity.is_urgent(index) || follows_on || takes_over,
            rescues: waits_before(tracker, index).map(rescue).collect(),
            rescues_at_once: step.confirmed.is_some(),
            ready: tracker.is_ready(index),
            under_way: step.wait.is_some() && tracker.is_going_on(index),
            route: Route::default(),
        }
    };
    let tools = activity.roles.iter().enumerate();
    let tools: Vec<Tool> = tools
        .map(|(index, role)| Tool { kind: role.kind, task: role.task, in_hand: tracker.is_bound(index) })
        .collect();
    let mut spare: Vec<i32> = (0..activity.kinds.len()).map(|kind| tracker.count(kind) as i32).collect();
    tools.iter().filter(|tool| tool.in_hand).for_each(|tool| spare[tool.kind] -= 1);
    let jobs = steps.iter().map(job).collect();
    let capacities = activity.resources().iter().map(|resource| resource.capacity).collect();
    (steps, Problem { jobs, capacities, tools, spare, last_task: tracker.focus, spot: None, quality_weight })
}

/// The waits that an urgent step ends, each with its grace.
pub fn waits_before(tracker: &Tracker, step: usize) -> impl Iterator<Item = (usize, f32)> {
    let activity = &*tracker.activity;
    let needs = activity.steps[step].rule.needs.iter().filter(move |_| activity.is_urgent(step));
    needs.filter_map(|&need| Some((need, activity.steps[need].wait.as_ref()?.grace_s?)))
}

/// Below 0 until the wait is over.
pub fn overdue_s(tracker: &Tracker, wait: usize) -> f32 {
    (tracker.progress(wait) - 1.0) * tracker.activity.steps[wait].seconds
}

/// By way of its decimal digits, so that a file's 100.1 s is not 100.099998 s.
fn as_written(seconds: f32) -> Micros {
    micros(seconds.to_string().parse::<f64>().unwrap_or_default())
}
