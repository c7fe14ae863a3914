//! Plays the rest of the activity for one order of priority, as the assistant would guide it.

use super::{Micros, Problem, Rescue, Schedule, WaitEnd, seconds};
use crate::activity::{FREE_GRACE, PERSON, Spot, WORST_LOSS};

/// With speed and quality weighted alike, a task's whole quality is worth this long.
const QUALITY_WORTH_S: f64 = 600.0;
/// Quality is lost only by slow attempts, so these count for this much of what is expected.
const SLOW_SHARE: f64 = 0.3;
/// The cost of each second by which a slow attempt would overrun a wait's grace. It holds at every weighting.
const RISK_COST: f64 = 20.0;
/// Turning to another task is hard on a person, so it must gain at least this.
const TURN_COST_S: f64 = 1.0;
/// And this much more where the walk to it is not known.
const UNKNOWN_WALK_S: f64 = 2.0;
/// The cost of each second until a wait ends. Of two plans equally long, the one that gets its waits going sooner
/// has more to fill them with when the person turns out quicker than expected.
const LATE_WAIT_COST: f64 = 0.03;

/// What happens while the next job in the order cannot start.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// A later one starts.
    Eager,
    /// Only what presses does. Standing by for a moment can get a long wait going sooner.
    InOrder,
}

impl Pace {
    pub fn other(self) -> Self {
        if self == Self::Eager { Self::InOrder } else { Self::Eager }
    }
}

/// How well an order went.
#[derive(Debug, Clone, Copy)]
pub struct Verdict {
    pub cost: f64,
    /// Whether a confirmed step starts after the stated time that it should end.
    pub is_late: bool,
}

/// A rescue whose wait has begun.
#[derive(Debug, Clone, Copy)]
struct Looming {
    job: usize,
    wait_end: Micros,
    grace: Micros,
}

pub struct Simulator<'a> {
    problem: &'a Problem,
    needed_by: Vec<Vec<usize>>,
    /// By task: its tools.
    tools_of: Vec<Vec<usize>>,
    /// Whether every job that can be held back wants the person.
    all_by_hand: bool,
    /// By job: the rescues that end it, each with the grace.
    rescued_by: Vec<Vec<(usize, Micros)>>,
    rank: Vec<usize>,
    missing: Vec<usize>,
    started: Vec<bool>,
    /// The jobs whose needs are done: those that press, then the rest, each by rank.
    ready: Vec<usize>,
    running: Vec<usize>,
    /// By resource.
    free: Vec<i64>,
    uses_left: Vec<usize>,
    in_hand: Vec<bool>,
    spare: Vec<i32>,
    /// The soonest to spoil first.
    looming: Vec<Looming>,
    /// Where the person is.
    spot: Option<Spot>,
}

impl<'a> Simulator<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let count = problem.jobs.len();
        let mut tools_of = vec![Vec::new(); problem.tools.iter().map(|tool| tool.task + 1).max().unwrap_or(0)];
        problem.tools.iter().enumerate().for_each(|(index, tool)| tools_of[tool.task].push(index));
        let mut rescued_by = vec![Vec::new(); count];
        for (index, job) in problem.jobs.iter().enumerate() {
            for &Rescue { ends, grace } in &job.rescues {
                if let WaitEnd::With(wait) = ends {
                    rescued_by[wait].push((index, grace));
                }
            }
        }
        Self {
            problem,
            all_by_hand: problem.jobs.iter().all(|job| job.starts_itself() || !job.unattended),
            rescued_by,
            needed_by: problem.needed_by(),
            tools_of,
            rank: vec![0; count],
            missing: vec![0; count],
            started: vec![false; count],
            ready: Vec::new(),
            running: Vec::new(),
            free: Vec::new(),
            uses_left: vec![0; problem.tools.len()],
            in_hand: vec![false; problem.tools.len()],
            spare: Vec::new(),
            looming: Vec::new(),
            spot: None,
        }
    }

    pub fn run(&mut self, priority: &[usize], pace: Pace, schedule: &mut Schedule) -> Verdict {
        let problem = self.problem;
        self.reset(priority, schedule);
        let (mut now, mut last_task, mut in_turn) = (0, problem.last_task, priority);
        let (mut loss, mut risk, mut turns_s, mut is_late) = (0.0, 0, 0.0, false);
        // When a slow attempt at the person's last job would end.
        let mut slow_end = 0;
        let mut under_way = (0..problem.jobs.len()).filter(|&job| problem.jobs[job].under_way);
        loop {
            while let Some(at) = self.running.iter().position(|&job| schedule.times[job].1 <= now) {
                let job = self.running.swap_remove(at);
                self.finish(job, schedule);
            }
            while pace == Pace::InOrder
                && in_turn.first().is_some_and(|&job| self.started[job] || problem.jobs[job].starts_itself())
            {
                in_turn = &in_turn[1..];
            }
            let only = in_turn.first().copied().filter(|_| pace == Pace::InOrder);
            // With nothing to wait for, the tracker would break a deadlock over tools, so the plan does too.
            // It is no deadlock while any job has its tools, in its turn or not.
            let idle = || self.ready.iter().copied().filter(|_| self.running.is_empty());
            let forced = || idle().min_by_key(|&job| (!self.has_tools(job), self.rank[job]));
            let begun = under_way.find(|&job| !self.started[job]);
            let Some(index) = begun.or_else(|| self.choose(now, only)).or_else(forced) else {
                let Some(end) = self.running.iter().map(|&job| schedule.times[job].1).min() else { break };
                now = end;
                continue;
            };
            let (job, walk) = (&problem.jobs[index], self.walk(index));
            while let Some(at) = self.looming.iter().position(|looming| looming.job == index) {
                let (Looming { wait_end, grace, .. }, (time, slow)) = (self.looming.remove(at), job.time_to_rescue());
                // The free part of the grace is for the rescue's own time.
                let free = if job.rescues_at_once { 0.0 } else { f64::from(FREE_GRACE) };
                let slowly = now.max(slow_end) + walk + slow - wait_end;
                let late = |overdue: Micros| (overdue as f64 / grace as f64 - free).max(0.0);
                let expected = (1.0 - SLOW_SHARE) * late(now + walk + time - wait_end) + SLOW_SHARE * late(slowly);
                loss += f64::from(WORST_LOSS / (1.0 - FREE_GRACE))
                    * if job.rescues_at_once { late(now - wait_end) } else { expected };
                risk += (slowly - grace).max(0);
                is_late |= job.rescues_at_once && now > wait_end;
            }
            if !job.unattended {
                if job.task.is_some() && last_task.is_some() && job.task != last_task {
                    turns_s += TURN_COST_S + if job.route.start.is_none() { UNKNOWN_WALK_S } else { 0.0 };
                }
                (last_task, slow_end) = (job.task.or(last_task), now + walk + job.slow);
            }
            self.ready.retain(|&other| other != index);
            self.start(index, now, schedule);
        }
        // Some weight stays on speed, to choose among plans of equal quality.
        let weight = f64::from(problem.quality_weight.min(0.99));
        schedule.makespan = now;
        let waits = problem.jobs.iter().zip(&schedule.times).filter(|(job, _)| job.starts_itself());
        let waits_end_s: f64 = waits.map(|(_, times)| seconds(times.1)).sum();
        let time_s = seconds(now) + turns_s + LATE_WAIT_COST * waits_end_s;
        Verdict { cost: (1.0 - weight) * time_s + weight * QUALITY_WORTH_S * loss + RISK_COST * seconds(risk), is_late }
    }

    fn reset(&mut self, priority: &[usize], schedule: &mut Schedule) {
        let problem = self.problem;
        priority.iter().enumerate().for_each(|(rank, &job)| self.rank[job] = rank);
        schedule.order.clear();
        schedule.times.clear();
        schedule.times.resize(problem.jobs.len(), (0, 0));
        self.spot = problem.spot;
        self.started.fill(false);
        self.uses_left.fill(0);
        self.spare.clone_from(&problem.spare);
        self.free.clear();
        self.free.extend(problem.capacities.iter().map(|&capacity| i64::from(capacity)));
        self.in_hand.iter_mut().zip(&problem.tools).for_each(|(in_hand, tool)| *in_hand = tool.in_hand);
        for (index, job) in problem.jobs.iter().enumerate() {
            self.missing[index] = job.needs.len();
            job.tools.iter().for_each(|&tool| self.uses_left[tool] += 1);
            for &Rescue { ends, grace } in &job.rescues {
                if let WaitEnd::Ago(time) = ends {
                    self.loom(Looming { job: index, wait_end: -time, grace });
                }
            }
        }
        for index in (0..problem.jobs.len()).filter(|&index| problem.jobs[index].needs.is_empty()) {
            self.release(index, 0, schedule);
        }
    }

    /// The next job to start: a rescue that is due, one that presses, or the first in priority that leaves time to
    /// rescue all that looms even if it goes slowly. With `only`, no other is in its turn.
    fn choose(&self, now: Micros, only: Option<usize>) -> Option<usize> {
        if self.all_by_hand && self.free[PERSON] <= 0 {
            return None;
        }
        let jobs = &self.problem.jobs;
        let kept = |resource: usize| -> i64 {
            let heirs = self.ready.iter().take_while(|&&job| jobs[job].pressing).filter(|&&job| jobs[job].takes_over);
            let demands = heirs.flat_map(|&job| &jobs[job].demands).filter(|it| it.0 == resource && it.0 != PERSON);
            demands.map(|it| i64::from(it.1)).sum()
        };
        let has_room = |job: usize| {
            let left = |at: usize| self.free[at] - if jobs[job].takes_over || at == PERSON { 0 } else { kept(at) };
            jobs[job].demands.iter().all(|&(at, amount)| left(at) >= i64::from(amount))
        };
        let possible = |job: usize| has_room(job) && (now > 0 || self.can_be_first(job)) && self.has_tools(job);
        let due = self.looming.iter().map(|looming| looming.job).find(|&job| self.missing[job] == 0 && possible(job));
        let in_turn = |job: usize| only.is_none_or(|only| only == job) || jobs[job].pressing;
        let is_safe = |job: usize| jobs[job].unattended || self.is_safe(now + self.walk(job) + jobs[job].slow);
        due.or_else(|| self.ready.iter().copied().find(|&job| in_turn(job) && possible(job) && is_safe(job)))
    }

    /// What coming from where the person is adds to a job.
    fn walk(&self, job: usize) -> Micros {
        let job = &self.problem.jobs[job];
        if job.under_way { 0 } else { job.route.detour(self.spot) }
    }

    /// A job with needs is only offered at the very start once those, which took no time, are done.
    fn can_be_first(&self, job: usize) -> bool {
        self.problem.jobs[job].ready || !self.problem.jobs[job].needs.is_empty()
    }

    fn is_safe(&self, mut free_at: Micros) -> bool {
        let spent = f64::from(super::grace_to_spend(self.problem.quality_weight));
        // Standing by does nothing for a rescue that is itself waiting for work to be done.
        let is_next = |looming: &&Looming| self.problem.jobs[looming.job].needs.iter().all(|&need| self.started[need]);
        self.looming.iter().filter(is_next).all(|&Looming { job, wait_end, grace }| {
            let (start, job) = (free_at.max(wait_end), &self.problem.jobs[job]);
            // Being free by the time a wait ends is as safe as can be.
            let safe_at = start + job.time_to_rescue().1;
            let in_time = free_at <= wait_end || safe_at <= wait_end + (grace as f64 * spent) as Micros;
            free_at = start + job.time;
            in_time
        })
    }

    fn loom(&mut self, new: Looming) {
        let at = self.looming.partition_point(|other| other.wait_end + other.grace <= new.wait_end + new.grace);
        self.looming.insert(at, new);
    }

    /// The tools of the task, if a job lacks one. A task takes all that it will need at once, so two never deadlock.
    fn tools_wanted(&self, job: usize) -> Option<usize> {
        let lacking = self.problem.jobs[job].tools.iter().find(|&&tool| !self.in_hand[tool]);
        lacking.map(|&tool| self.problem.tools[tool].task)
    }

    fn has_tools(&self, job: usize) -> bool {
        let tools = self.tools_wanted(job).map_or(&[][..], |task| &self.tools_of[task]);
        let at_hand = |tool: usize| self.in_hand[tool] || self.spare[self.problem.tools[tool].kind] > 0;
        tools.iter().all(|&tool| self.uses_left[tool] == 0 || at_hand(tool))
    }

    fn start(&mut self, index: usize, at: Micros, schedule: &mut Schedule) {
        let (jobs, tools) = (&self.problem.jobs, &self.problem.tools);
        for &tool in self.tools_wanted(index).map_or(&[][..], |task| &self.tools_of[task]) {
            if self.uses_left[tool] > 0 && !std::mem::replace(&mut self.in_hand[tool], true) {
                self.spare[tools[tool].kind] -= 1;
            }
        }
        jobs[index].demands.iter().for_each(|&(resource, amount)| self.free[resource] -= i64::from(amount));
        self.started[index] = true;
        self.running.push(index);
        schedule.times[index] = (at, at + self.walk(index) + jobs[index].time);
        self.spot = jobs[index].route.end.or(self.spot);
        schedule.order.push(index);
        for position in 0..self.rescued_by[index].len() {
            let (job, grace) = self.rescued_by[index][position];
            self.loom(Looming { job, wait_end: schedule.times[index].1, grace });
        }
    }

    fn finish(&mut self, index: usize, schedule: &mut Schedule) {
        let job = &self.problem.jobs[index];
        job.demands.iter().for_each(|&(resource, amount)| self.free[resource] += i64::from(amount));
        for &tool in &job.tools {
            self.uses_left[tool] -= 1;
            if self.uses_left[tool] == 0 && std::mem::take(&mut self.in_hand[tool]) {
                self.spare[self.problem.tools[tool].kind] += 1;
            }
        }
        for position in 0..self.needed_by[index].len() {
            let later = self.needed_by[index][position];
            self.missing[later] -= 1;
            if self.missing[later] == 0 {
                self.release(later, schedule.times[index].1, schedule);
            }
        }
    }

    /// A job's needs are done.
    fn release(&mut self, index: usize, now: Micros, schedule: &mut Schedule) {
        let jobs = &self.problem.jobs;
        if jobs[index].starts_itself() {
            return self.start(index, now, schedule);
        }
        let place = |job: usize| (!jobs[job].pressing, self.rank[job]);
        self.ready.insert(self.ready.partition_point(|&other| place(other) < place(index)), index);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::planner::{Job, micros};

    #[test]
    fn a_slow_attempt_makes_a_rescue_late_though_a_pause_is_planned_between_them() {
        let cost = |slow_s: f32| {
            let rescue = |time_s: f32, slow_s: f32, ends, grace_s: f32| Job {
                time: micros(time_s),
                slow: micros(slow_s),
                demands: vec![(PERSON, 1)],
                rescues: vec![Rescue { ends, grace: micros(grace_s) }],
                ready: true,
                ..Job::default()
            };
            let jobs = vec![
                Job { time: micros(10), unattended: true, ..Job::default() },
                rescue(9.0, slow_s, WaitEnd::Ago(0), 1000.0),
                Job { needs: vec![0], ..rescue(5.0, 5.0, WaitEnd::With(0), 30.0) },
            ];
            let problem = Problem { jobs, capacities: vec![1], quality_weight: 0.5, ..Problem::default() };
            Simulator::new(&problem).run(&[0, 1, 2], Pace::Eager, &mut Schedule::default()).cost
        };
        assert!(cost(25.0) > cost(9.0) + 10.0);
    }
}
