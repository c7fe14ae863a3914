//! Plays the rest of the activity for one order of priority, as the assistant would guide it.

use super::{Problem, Rescue, WaitEnd};
use crate::activity::{FREE_GRACE, WORST_LOSS};

/// With speed and quality weighted alike, a task's whole quality is worth this long.
const QUALITY_WORTH_S: f32 = 300.0;
/// The cost of each second by which a slow attempt would overrun a wait's grace. It holds at every weighting.
const RISK_COST: f32 = 20.0;
/// Turning to another task is hard on a person, so it must gain at least this.
const TURN_COST_S: f32 = 3.0;
/// The cost of each second until a wait ends. Of two plans equally long, the one that gets its waits going sooner
/// has more to fill them with when the person turns out quicker than expected.
const LATE_WAIT_COST: f32 = 0.03;

/// One way to do the rest.
#[derive(Debug, Clone, Default)]
pub struct Schedule {
    /// Jobs as they start.
    pub order: Vec<usize>,
    /// By job: start and end.
    pub times: Vec<(f32, f32)>,
    pub makespan_s: f32,
    pub cost: f32,
}

pub struct Simulator<'a> {
    problem: &'a Problem,
    needed_by: Vec<Vec<usize>>,
    /// By task: its tools.
    tools_of: Vec<Vec<usize>>,
    rescues: Vec<(usize, Rescue)>,
    rank: Vec<usize>,
    missing: Vec<usize>,
    started: Vec<bool>,
    ready: Vec<usize>,
    running: Vec<usize>,
    uses_left: Vec<usize>,
    in_hand: Vec<bool>,
    spare: Vec<i32>,
    /// The rescues whose waits have begun, each with the wait's end, the soonest to spoil first.
    looming: Vec<(usize, f32, f32)>,
}

impl<'a> Simulator<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let count = problem.jobs.len();
        let mut needed_by = vec![Vec::new(); count];
        for (index, job) in problem.jobs.iter().enumerate() {
            job.needs.iter().for_each(|&need| needed_by[need].push(index));
        }
        let mut tools_of = vec![Vec::new(); problem.tools.iter().map(|tool| tool.task + 1).max().unwrap_or(0)];
        problem.tools.iter().enumerate().for_each(|(index, tool)| tools_of[tool.task].push(index));
        Self {
            problem,
            needed_by,
            tools_of,
            rescues: problem.jobs.iter().enumerate().filter_map(|(index, job)| Some((index, job.rescue?))).collect(),
            rank: vec![0; count],
            missing: vec![0; count],
            started: vec![false; count],
            ready: Vec::new(),
            running: Vec::new(),
            uses_left: vec![0; problem.tools.len()],
            in_hand: vec![false; problem.tools.len()],
            spare: Vec::new(),
            looming: Vec::new(),
        }
    }

    pub fn run(&mut self, priority: &[usize], schedule: &mut Schedule) {
        let problem = self.problem;
        self.reset(priority, schedule);
        let (mut now, mut last_task) = (0.0_f32, problem.last_task);
        let (mut loss, mut risk_s, mut turns, mut overrun_s) = (0.0, 0.0, 0.0, 0.0);
        loop {
            while let Some(at) = self.running.iter().position(|&job| schedule.times[job].1 <= now) {
                let job = self.running.swap_remove(at);
                self.finish(job, schedule);
            }
            self.find_looming(schedule);
            let next_end = self.running.iter().map(|&job| schedule.times[job].1).reduce(f32::min);
            // With nothing to wait for, the tracker would break a deadlock over tools, so the plan does too.
            let forced = || self.ready.iter().copied().filter(|_| next_end.is_none()).min_by_key(|&job| self.rank[job]);
            let Some(index) = self.choose(now).or_else(forced) else {
                let Some(end) = next_end else { break };
                (now, overrun_s) = (end, 0.0);
                continue;
            };
            let job = &problem.jobs[index];
            if let Some(&(_, wait_end, grace_s)) = self.looming.iter().find(|looming| looming.0 == index) {
                let late = (now + job.mean_s - wait_end) / grace_s;
                loss += WORST_LOSS * (late - FREE_GRACE).max(0.0) / (1.0 - FREE_GRACE);
                risk_s += (now + overrun_s + job.slow_s - wait_end - grace_s).max(0.0);
            }
            turns += f32::from(job.task.is_some() && last_task.is_some() && job.task != last_task);
            last_task = job.task.or(last_task);
            self.ready.retain(|&other| other != index);
            self.start(index, now, schedule);
            (now, overrun_s) = (now + job.mean_s, job.slow_s - job.mean_s);
            self.finish(index, schedule);
        }
        // Some weight stays on speed, to choose among plans of equal quality.
        let weight = problem.quality_weight.min(0.99);
        schedule.makespan_s = now;
        let waits = problem.jobs.iter().zip(&schedule.times).filter(|(job, _)| job.unattended);
        let time_s = now + TURN_COST_S * turns + LATE_WAIT_COST * waits.map(|(_, times)| times.1).sum::<f32>();
        schedule.cost = (1.0 - weight) * time_s + weight * QUALITY_WORTH_S * loss + RISK_COST * risk_s;
    }

    fn reset(&mut self, priority: &[usize], schedule: &mut Schedule) {
        let problem = self.problem;
        priority.iter().enumerate().for_each(|(rank, &job)| self.rank[job] = rank);
        schedule.order.clear();
        schedule.times.clear();
        schedule.times.resize(problem.jobs.len(), (0.0, 0.0));
        self.started.fill(false);
        self.uses_left.fill(0);
        self.spare.clone_from(&problem.spare);
        self.in_hand.iter_mut().zip(&problem.tools).for_each(|(in_hand, tool)| *in_hand = tool.in_hand);
        for (index, job) in problem.jobs.iter().enumerate() {
            self.missing[index] = job.needs.len();
            job.uses.iter().for_each(|&tool| self.uses_left[tool] += 1);
        }
        for index in (0..problem.jobs.len()).filter(|&index| problem.jobs[index].needs.is_empty()) {
            self.release(index, schedule);
        }
    }

    /// The person's next job: the one under way, a pressing one, or the first in priority that leaves time to
    /// rescue all that looms even if it goes slowly.
    fn choose(&self, now: f32) -> Option<usize> {
        let jobs = &self.problem.jobs;
        if let Some(job) = self.problem.under_way.filter(|&job| !self.started[job]) {
            return Some(job);
        }
        let possible = |&job: &usize| (now > 0.0 || jobs[job].ready) && self.has_tools(job);
        let due = self.looming.iter().map(|looming| looming.0).filter(|job| self.ready.contains(job)).find(possible);
        let allowed =
            || self.ready.iter().copied().filter(possible).filter(|&job| self.is_safe(now + jobs[job].slow_s));
        due.or_else(|| allowed().min_by_key(|&job| (!jobs[job].pressing, self.rank[job])))
    }

    fn is_safe(&self, mut free_at: f32) -> bool {
        let spent = super::grace_to_spend(self.problem.quality_weight);
        self.looming.iter().all(|&(index, wait_end, grace_s)| {
            let (start, job) = (free_at.max(wait_end), &self.problem.jobs[index]);
            // Being free by the time a wait ends is as safe as can be.
            let in_time = free_at <= wait_end || start + job.slow_s <= wait_end + grace_s * spent;
            free_at = start + job.mean_s;
            in_time
        })
    }

    fn find_looming(&mut self, schedule: &Schedule) {
        self.looming.clear();
        for &(job, rescue) in self.rescues.iter().filter(|(job, _)| !self.started[*job]) {
            match rescue.ends {
                WaitEnd::With(wait) if !self.started[wait] => {}
                WaitEnd::With(wait) => self.looming.push((job, schedule.times[wait].1, rescue.grace_s)),
                WaitEnd::Ago(seconds) => self.looming.push((job, -seconds, rescue.grace_s)),
            }
        }
        self.looming.sort_by(|a, b| (a.1 + a.2).total_cmp(&(b.1 + b.2)));
    }

    /// The tools that starting a job takes. A task takes all that it will need at once, so two never deadlock.
    fn tools_to_take(&self, job: usize) -> impl Iterator<Item = usize> {
        let uses = &self.problem.jobs[job].uses;
        let lacking = uses.iter().find(|&&tool| !self.in_hand[tool]);
        let tools = lacking.map_or(&[][..], |&tool| &self.tools_of[self.problem.tools[tool].task]);
        tools.iter().copied().filter(|&tool| !self.in_hand[tool] && self.uses_left[tool] > 0)
    }

    fn has_tools(&self, job: usize) -> bool {
        self.tools_to_take(job).all(|tool| self.spare[self.problem.tools[tool].kind] > 0)
    }

    fn start(&mut self, job: usize, at: f32, schedule: &mut Schedule) {
        for tool in self.tools_to_take(job).collect::<Vec<_>>() {
            self.in_hand[tool] = true;
            self.spare[self.problem.tools[tool].kind] -= 1;
        }
        self.started[job] = true;
        schedule.times[job] = (at, at + self.problem.jobs[job].mean_s);
        schedule.order.push(job);
    }

    fn finish(&mut self, job: usize, schedule: &mut Schedule) {
        for &tool in &self.problem.jobs[job].uses {
            self.uses_left[tool] -= 1;
            if self.uses_left[tool] == 0 && std::mem::take(&mut self.in_hand[tool]) {
                self.spare[self.problem.tools[tool].kind] += 1;
            }
        }
        for position in 0..self.needed_by[job].len() {
            let later = self.needed_by[job][position];
            self.missing[later] -= 1;
            if self.missing[later] == 0 {
                self.release(later, schedule);
            }
        }
    }

    /// A job's needs are done: a wait begins by itself, and any other is ready for the person.
    fn release(&mut self, index: usize, schedule: &mut Schedule) {
        let job = &self.problem.jobs[index];
        if job.unattended {
            let at = job.needs.iter().map(|&need| schedule.times[need].1).fold(0.0, f32::max);
            self.start(index, at, schedule);
            self.running.push(index);
        } else {
            self.ready.push(index);
        }
    }
}
