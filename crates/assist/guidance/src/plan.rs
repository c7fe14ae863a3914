//! A whole activity planned before anyone starts on it, with the times that its files state.

use std::sync::Arc;

use serde::Serialize;

use crate::{
    Activity, Estimator, Modalities, Policy, Tracker, UserModel, WrittenId,
    planner::{self, seconds},
};

/// When to do each step.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Plan {
    /// The activity's.
    pub title: String,
    /// From the first start to the last end.
    pub makespan_s: f64,
    /// No plan is shorter than this.
    pub lower_bound_s: f64,
    /// Doing one step at a time in written order, and standing by through every wait.
    pub written_order_s: f64,
    /// As they start.
    pub steps: Vec<PlannedStep>,
}

/// A step's place in a [`Plan`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlannedStep {
    /// As its file gives it, or `task.step` if tasks share ids.
    pub id: WrittenId,
    /// Its sentence.
    pub text: String,
    /// From the start of the plan.
    pub start_s: f64,
    /// Likewise.
    pub end_s: f64,
    /// The title of its task.
    pub task: String,
    /// Whether it goes on without the person.
    pub hands_free: bool,
    /// Whether something spoils if it is put off.
    pub urgent: bool,
    /// Whether the application notices that it is done, with no word from the person.
    pub sensed: bool,
}

impl Plan {
    /// Plans as an assistant would, margins for a stranger's slow attempts included. `count` says how many things of
    /// a kind there are; where it does not know, there is one.
    pub fn new(activity: &Arc<Activity>, count: impl Fn(&str) -> Option<usize>) -> Self {
        let tracker = Tracker::equipped(activity, count);
        let (stranger, all) =
            (Estimator::new(activity, UserModel::default()), Modalities::first(activity.modalities.len()));
        let estimate =
            |step: usize| (activity.steps[step].seconds, stranger.estimate(&activity.steps[step], all).slow_s());
        let (steps, problem) = planner::problem(&tracker, Policy::QUALITY_WEIGHT, estimate);
        let mut written: Vec<usize> = (0..steps.len()).collect();
        written.sort_by_key(|&job| steps[job]);
        let schedule = planner::plan(&problem, &written, None);
        let ids = activity.plain_ids();
        let planned = |&job: &usize| {
            let step = &activity.steps[steps[job]];
            PlannedStep {
                id: ids[steps[job]].clone(),
                text: step.text.clone(),
                start_s: seconds(schedule.times[job].0),
                end_s: seconds(schedule.times[job].1),
                task: step.rule.task.map(|task| activity.tasks[task].title.clone()).unwrap_or_default(),
                hands_free: step.wait.is_some(),
                urgent: activity.is_urgent(steps[job]),
                sensed: activity.is_sensed(step),
            }
        };
        Self {
            title: activity.title().into(),
            makespan_s: seconds(schedule.makespan),
            lower_bound_s: seconds(planner::lower_bound(&problem)),
            written_order_s: seconds(planner::in_turn(&problem, &written).makespan),
            steps: schedule.order.iter().map(planned).collect(),
        }
    }
}

impl Activity {
    /// By step: what commands call it. That is its id as written, unless tasks share ids.
    pub(crate) fn plain_ids(&self) -> Vec<WrittenId> {
        let mut seen = std::collections::BTreeSet::new();
        let are_unique = self.steps().iter().all(|step| seen.insert(step.written_id.to_string()));
        let id =
            |step: &crate::Step| if are_unique { step.written_id.clone() } else { WrittenId::Text(step.id.clone()) };
        self.steps.iter().map(id).collect()
    }
}
