//! Chooses the step to cue: puts what is left to the planner, and says why its first step is first.

use super::{Assistant, Sequence, Slot};
use crate::{
    Estimate,
    activity::Usage,
    planner::{self, Job, Problem, Rescue, Schedule, Tool, WaitEnd},
};

/// The least that is thought to be left of a step that has run long.
const WIND_UP_S: f32 = 3.0;

impl Assistant {
    /// An urgent step that cannot wait for the end of the one under way. Nothing else breaks into a step.
    pub(super) fn interruption(&self, now_s: f64) -> Option<usize> {
        let current = self.current.as_ref().filter(|_| self.policy.sequence == Sequence::Planned)?;
        if self.activity.type_of(current.step).urgent || self.activity.steps[current.step].wait.is_some() {
            return None;
        }
        let urgent = self.tracker.pending().filter(|&step| self.activity.type_of(step).urgent);
        let due = urgent.filter(|&step| self.tracker.is_ready(step)).filter_map(|step| {
            let (wait, grace_s) = self.wait_before(step)?;
            let due_in_s = grace_s * planner::grace_to_spend(self.policy.quality_weight) - self.overdue_s(wait);
            let under_way = self.estimator.estimate(&self.activity.steps[current.step], self.modalities);
            let left_s = (under_way.mean_s() - (now_s - current.since_s) as f32).max(WIND_UP_S);
            (due_in_s < left_s + self.estimate(step).slow_s()).then_some((due_in_s, step))
        });
        due.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, step)| step)
    }

    /// The step to cue, the reason, and the plan behind it.
    pub(super) fn choose_step(
        &mut self,
        now_s: f64,
        interruption: Option<usize>,
    ) -> Option<(usize, String, Vec<Slot>)> {
        let steps: Vec<usize> =
            self.activity.sorted.iter().copied().filter(|&step| self.tracker.is_pending(step)).collect();
        let job_of = |step: usize| steps.iter().position(|&other| other == step);
        let attended = |&step: &usize| self.tracker.is_ready(step) && self.activity.steps[step].wait.is_none();
        let kept = self.current.as_ref().map(|current| current.step).filter(attended);
        let mut problem = self.problem(&steps);
        problem.under_way = interruption.or(kept).and_then(job_of);
        if let (Some(current), Some(job), None) = (&self.current, problem.under_way, interruption) {
            let job = &mut problem.jobs[job];
            let spent = |seconds: f32| (seconds - (now_s - current.since_s) as f32).max(WIND_UP_S.min(seconds));
            (job.mean_s, job.slow_s) = (spent(job.mean_s), spent(job.slow_s));
        }
        let mut written: Vec<usize> = (0..steps.len()).collect();
        written.sort_by_key(|&job| steps[job]);
        let (job, reason, schedule) = match self.policy.sequence {
            Sequence::Written => {
                let job = written.iter().copied().find(|&job| problem.jobs[job].ready)?;
                (job, "it is the first that is left in written order".into(), planner::in_turn(&problem, &written))
            }
            Sequence::Planned => {
                let mut as_before = written.clone();
                as_before.sort_by_key(|&job| self.order.iter().position(|&step| step == steps[job]));
                let schedule = planner::plan(&problem, &[as_before, written.clone()]);
                let job = first(&problem, &schedule)?;
                let saved_s = planner::in_turn(&problem, &written).makespan_s - schedule.makespan_s;
                (job, self.reason(&problem, &schedule, (job, steps[job]), interruption.is_some(), saved_s), schedule)
            }
        };
        self.order = schedule.order.iter().map(|&job| steps[job]).collect();
        let tenths = |seconds: f32| (f64::from(seconds) * 10.0).round() / 10.0;
        let plan = schedule.order.iter().map(|&job| Slot {
            step: self.activity.steps[steps[job]].id.clone(),
            start_s: tenths(schedule.times[job].0),
            end_s: tenths(schedule.times[job].1),
        });
        Some((steps[job], reason, plan.collect()))
    }

    fn estimate(&self, step: usize) -> Estimate {
        self.estimator.estimate(&self.activity.steps[step], self.expected_modalities(step))
    }

    /// The wait that an urgent step ends, and that wait's grace.
    fn wait_before(&self, step: usize) -> Option<(usize, f32)> {
        let needs = self.activity.steps[step].rule.needs.iter().filter(|_| self.activity.type_of(step).urgent);
        needs.into_iter().find_map(|&need| Some((need, self.activity.steps[need].wait.as_ref()?.grace_s?)))
    }

    fn overdue_s(&self, wait: usize) -> f32 {
        (self.tracker.progress(wait) - 1.0) * self.activity.steps[wait].seconds
    }

    fn spoils_in_s(&self, step: usize) -> Option<f32> {
        self.wait_before(step).map(|(wait, grace_s)| grace_s - self.overdue_s(wait))
    }

    /// `steps` are those that are left, each after its needs.
    fn problem(&self, steps: &[usize]) -> Problem {
        let activity = &self.activity;
        let mut job_of = vec![None; activity.steps.len()];
        steps.iter().enumerate().for_each(|(job, &step)| job_of[step] = Some(job));
        let job = |&index: &usize| {
            let step = &activity.steps[index];
            let (mean_s, slow_s) = if step.wait.is_some() {
                let left_s = (-self.overdue_s(index)).max(0.1);
                (left_s, left_s)
            } else {
                let estimate = self.estimate(index);
                (estimate.mean_s(), estimate.slow_s())
            };
            Job {
                mean_s,
                slow_s,
                unattended: step.wait.is_some(),
                needs: step.rule.waits_for.iter().filter_map(|&earlier| job_of[earlier]).collect(),
                task: step.rule.task,
                uses: step.rule.uses.iter().copied().filter(|&role| activity.usage_of(role) == Usage::Held).collect(),
                pressing: step.rule.task.is_none() || activity.type_of(index).urgent || self.broken_off[index],
                rescue: self.wait_before(index).map(|(wait, grace_s)| Rescue {
                    ends: job_of[wait].map_or_else(|| WaitEnd::Ago(self.overdue_s(wait)), WaitEnd::With),
                    grace_s,
                }),
                ready: self.tracker.is_ready(index),
            }
        };
        let tools = activity.roles.iter().enumerate();
        let tools: Vec<Tool> = tools
            .map(|(index, role)| Tool { kind: role.kind, task: role.task, in_hand: self.tracker.is_bound(index) })
            .collect();
        let mut spare: Vec<i32> = (0..activity.kinds.len()).map(|kind| self.tracker.count(kind) as i32).collect();
        tools.iter().filter(|tool| tool.in_hand).for_each(|tool| spare[tool.kind] -= 1);
        Problem {
            jobs: steps.iter().map(job).collect(),
            tools,
            spare,
            under_way: None,
            last_task: self.tracker.focus,
            quality_weight: self.policy.quality_weight,
        }
    }

    fn reason(
        &self,
        problem: &Problem,
        schedule: &Schedule,
        (job, step): (usize, usize),
        breaks_in: bool,
        saved_s: f32,
    ) -> String {
        let others_ready = || problem.jobs.iter().any(|job| job.ready && !job.unattended);
        let why = match self.spoils_in_s(step) {
            Some(left_s) if breaks_in => {
                format!("it cannot wait for the step under way: its item spoils in {left_s:.0} s")
            }
            _ if problem.under_way == Some(job) => "it is under way".into(),
            Some(left_s) => format!("it is urgent: its item spoils in {left_s:.0} s"),
            None if problem.jobs[job].task.is_none() => "a spoiled item is in the way".into(),
            None if problem.jobs[job].unattended && others_ready() => {
                "no other step would surely end before something spoils".into()
            }
            None if problem.jobs[job].unattended => "nothing else can be done until a wait ends".into(),
            None if self.broken_off[step] => "it was broken off".into(),
            None if problem.jobs.iter().any(|job| job.ready && job.unattended) => "it fits into a wait".into(),
            None => "the best plan found starts with it".into(),
        };
        format!(
            "{why}; the rest takes {:.0} s, against {:.0} s in written order",
            schedule.makespan_s,
            schedule.makespan_s + saved_s
        )
    }
}

/// What the person does now, or else the wait that ends soonest.
fn first(problem: &Problem, schedule: &Schedule) -> Option<usize> {
    let ready = || schedule.order.iter().copied().filter(|&job| problem.jobs[job].ready);
    let attended = |&job: &usize| !problem.jobs[job].unattended;
    let at_once = ready().filter(attended).find(|&job| schedule.times[job].0 == 0.0);
    let soonest =
        || ready().filter(|job| !attended(job)).min_by(|&a, &b| schedule.times[a].1.total_cmp(&schedule.times[b].1));
    at_once.or_else(soonest).or_else(|| ready().next())
}
