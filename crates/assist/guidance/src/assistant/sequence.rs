//! Chooses the step to cue: puts what is left to the planner, and says why its first step is first.

use super::{Sequence, Slot, guide::Deciding};
use crate::{
    Modalities, PERSON,
    planner::{self, Micros, Problem, Schedule, micros, seconds},
};

/// The least that is thought to be left of a step that has run long.
const WIND_UP_S: f32 = 3.0;

impl Deciding<'_> {
    /// An urgent step that cannot wait for the end of the one under way. Nothing else breaks into a step.
    pub(super) fn interruption(&self, now_s: f64) -> Option<usize> {
        let current = self.guide.current.as_ref().filter(|_| self.policy.sequence == Sequence::Planned)?;
        let cued = &self.activity.steps[current.step];
        // An urgent step that is confirmed has done its rescue by beginning, however long it then goes on.
        let rescues = self.activity.is_urgent(current.step) && !cued.has_fixed_time();
        if rescues || cued.wait.is_some() {
            return None;
        }
        let urgent = self.tracker.pending().filter(|&step| step != current.step && self.activity.is_urgent(step));
        let has_rescued = |step: usize| self.guide.broken_off[step] && self.activity.steps[step].has_fixed_time();
        let waiting = urgent.filter(|&step| self.tracker.is_ready(step) && !has_rescued(step));
        let due = waiting.filter_map(|step| {
            let due_in_s = self.spoils_in_s(step, planner::grace_to_spend(self.policy.quality_weight))?;
            let spent_s = (now_s - current.since_s) as f32;
            let left_s = (self.estimate(current.step, self.guide.modalities).0 - spent_s).max(WIND_UP_S);
            // Work that is broken off is partly done again, so the mere chance of a slow rescue is not worth that.
            let rescue_s = match self.activity.steps[step].confirmed {
                Some(_) => 0.0,
                None => self.estimate(step, self.expected_modalities(step)).0,
            };
            (due_in_s < left_s + rescue_s).then_some((due_in_s, step))
        });
        due.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, step)| step)
    }

    /// The step to cue, the reason, and the plan behind it. Waits that the plan starts now are begun.
    pub(super) fn choose_step(
        &mut self,
        now_s: f64,
        interruption: Option<usize>,
    ) -> Option<(usize, String, Vec<Slot>)> {
        let (steps, problem) = self.problem(now_s, interruption);
        let mut written: Vec<usize> = (0..steps.len()).collect();
        // What is derived, such as undoing a step, goes before what is written.
        written.sort_by_key(|&job| (problem.jobs[job].task.is_some(), steps[job]));
        let mut as_before = written.clone();
        as_before.sort_by_key(|&job| self.guide.places[steps[job]]);
        let is_first = self.guide.places.iter().all(Option::is_none);
        let in_turn = planner::in_turn(&problem, &written);
        let schedule = match self.policy.sequence {
            Sequence::Written => in_turn.clone(),
            Sequence::Fixed if !is_first => planner::keep_to(&problem, &as_before),
            Sequence::Fixed | Sequence::Planned => planner::plan(&problem, &written, (!is_first).then_some(&as_before)),
        };
        if is_first || self.policy.sequence != Sequence::Fixed {
            self.guide.places.fill(None);
            schedule.order.iter().enumerate().for_each(|(place, &job)| self.guide.places[steps[job]] = Some(place));
        }
        for job in (0..steps.len()).filter(|&job| schedule.times[job].0 == 0) {
            self.tracker.begin(steps[job]);
        }
        let (job, reason) = if self.policy.sequence == Sequence::Written {
            let job = written.iter().copied().find(|&job| problem.jobs[job].ready)?;
            (job, "it is the first that is left in written order".into())
        } else {
            let job = first(&problem, &schedule)?;
            let why = self.why(&problem, (job, steps[job]), interruption.is_some());
            let [rest_s, written_s] = [schedule.makespan, in_turn.makespan].map(seconds);
            (job, format!("{why}; the rest takes {rest_s:.0} s, against {written_s:.0} s in written order"))
        };
        self.guide.spot = problem.jobs[job].route.end.or(self.guide.spot);
        let tenths = |time: Micros| (seconds(time) * 10.0).round() / 10.0;
        let plan = schedule.order.iter().map(|&job| Slot {
            step: self.activity.steps[steps[job]].id.clone(),
            start_s: tenths(schedule.times[job].0),
            end_s: tenths(schedule.times[job].1),
        });
        Some((steps[job], reason, plan.collect()))
    }

    /// The seconds that a step is expected to take, and those of a slow attempt.
    pub(super) fn estimate(&self, step: usize, modalities: Modalities) -> (f32, f32) {
        let step = &self.activity.steps[step];
        if step.has_fixed_time() {
            return (step.seconds, step.seconds);
        }
        let stranger = self.guide.stranger.as_ref().filter(|_| !self.policy.personal_times);
        let estimate = stranger.unwrap_or(self.estimator).estimate(step, modalities);
        (estimate.mean_s(), estimate.slow_s())
    }

    /// How long it is until an urgent step has used up that part of its grace.
    pub(super) fn spoils_in_s(&self, step: usize, part: f32) -> Option<f32> {
        let waits = planner::waits_before(self.tracker, step);
        waits.map(|(wait, grace_s)| grace_s * part - planner::overdue_s(self.tracker, wait)).reduce(f32::min)
    }

    /// What is left for the one person who is guided, with the step that they are on, or must turn to, under way.
    fn problem(&self, now_s: f64, interruption: Option<usize>) -> (Vec<usize>, Problem) {
        let estimate = |step| self.estimate(step, self.expected_modalities(step));
        let (steps, mut problem) = planner::problem(self.tracker, self.policy.quality_weight, estimate);
        (problem.capacities[PERSON], problem.spot) = (1, self.guide.spot);
        let routes = planner::routes(self.activity);
        for (job, &step) in problem.jobs.iter_mut().zip(&steps) {
            job.demands.iter_mut().filter(|demand| demand.0 == PERSON).for_each(|demand| demand.1 = 1);
            job.route = routes[step];
            job.pressing |= self.guide.broken_off[step] && !job.unattended;
            job.under_way |= interruption == Some(step);
            let cued = self.guide.current.as_ref().filter(|current| current.step == step && interruption.is_none());
            if let Some(current) = cued.filter(|_| job.ready && !job.unattended) {
                let left = |time: Micros| (time - micros(now_s - current.since_s)).max(micros(WIND_UP_S).min(time));
                (job.time, job.slow, job.under_way) = (left(job.time), left(job.slow), true);
            }
        }
        (steps, problem)
    }

    fn why(&self, problem: &Problem, (job, step): (usize, usize), breaks_in: bool) -> String {
        let job = &problem.jobs[job];
        let others_ready = || problem.jobs.iter().any(|job| job.ready && !job.unattended);
        match self.spoils_in_s(step, 1.0) {
            Some(left_s) if breaks_in => {
                format!("it cannot wait for the step under way: its item spoils in {left_s:.0} s")
            }
            _ if job.under_way && !job.unattended => "it is under way".into(),
            Some(left_s) => format!("it is urgent: its item spoils in {left_s:.0} s"),
            None if job.task.is_none() => "something spoiled or misplaced is in the way".into(),
            None if self.policy.sequence == Sequence::Fixed => "it is next in the order planned at the start".into(),
            None if job.unattended && others_ready() => {
                "any other step now would risk spoiling something, or hold up what follows".into()
            }
            None if job.unattended => "nothing else can be done until a wait ends".into(),
            None if self.guide.broken_off[step] => "it was broken off".into(),
            None if problem.jobs.iter().any(|job| job.ready && job.unattended) => "it fits into a wait".into(),
            None => "the best plan found starts with it".into(),
        }
    }
}

/// What the person does now, or else the wait that ends soonest.
fn first(problem: &Problem, schedule: &Schedule) -> Option<usize> {
    let ready = || schedule.order.iter().copied().filter(|&job| problem.jobs[job].ready);
    let at_once = || ready().filter(|&job| schedule.times[job].0 == 0);
    let by_hand = at_once().filter(|&job| !problem.jobs[job].unattended);
    let by_hand = by_hand.min_by_key(|&job| (!problem.jobs[job].under_way, schedule.times[job].1));
    by_hand.or_else(|| at_once().min_by_key(|&job| schedule.times[job].1)).or_else(|| ready().next())
}
