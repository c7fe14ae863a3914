//! Finds a good order for the steps that are left, in two stages.
//!
//! The first packs the jobs as tightly as their needs and the resources' capacities allow. Where tools are held or
//! something can spoil, the second rehearses that order as the assistant would guide it, and changes it until a slow
//! attempt does no harm. Budgets count work, never time, so a plan is the same on every machine.

mod bound;
mod evolve;
mod pack;
mod rehearse;
mod remaining;
mod simulate;
mod walking;

pub use bound::lower_bound;
pub use remaining::{overdue_s, problem, waits_before};
use simulate::{Pace, Simulator};
use walking::Route;
pub use walking::routes;

use crate::{Policy, Spot, activity::FREE_GRACE};

/// Whole microseconds, in which sums are exact.
pub type Micros = i64;

/// Stretches of time that packing may examine in one plan.
const PACKING_WORK: usize = 1_500_000;
/// Packing gets this small a part of its work when it has a plan to start from, or only feeds a rehearsal.
const LESSER_PART: usize = 32;

/// To the nearest microsecond.
pub fn micros(seconds: impl Into<f64>) -> Micros {
    // `round` would be a call into the C library, in the planner's innermost loop.
    let exact = seconds.into() * 1e6;
    (exact + 0.5_f64.copysign(exact)) as Micros
}

pub fn seconds(micros: Micros) -> f64 {
    micros as f64 / 1e6
}

/// A step that is left.
#[derive(Debug, Clone, Default)]
pub struct Job {
    pub time: Micros,
    /// What a slow attempt takes.
    pub slow: Micros,
    /// Goes on by itself, leaving the person's hands free.
    pub unattended: bool,
    /// Resources, by index, and how much of each it occupies from start to end.
    pub demands: Vec<(usize, u32)>,
    /// Earlier jobs, by index.
    pub needs: Vec<usize>,
    /// Whether it takes over what a job before it occupied, as a bake does the oven that its dish was put in.
    pub takes_over: bool,
    pub task: Option<usize>,
    /// Tools, by index, that stay with the task until the last job that uses them.
    pub tools: Vec<usize>,
    /// Goes before any job that is not, as soon as it can be done.
    pub pressing: bool,
    /// The waits that it stops from spoiling something.
    pub rescues: Vec<Rescue>,
    /// Whether it does so by starting, and not only by ending.
    pub rescues_at_once: bool,
    /// Whether it can start now.
    pub ready: bool,
    /// It has begun, and `time` is what is left of it.
    pub under_way: bool,
    pub route: Route,
}

impl Job {
    /// Nothing can hold it back, so it begins the moment that its needs end.
    fn starts_itself(&self) -> bool {
        self.unattended && self.demands.is_empty()
    }

    /// From its start until what it rescues is safe: as expected, and at a slow attempt.
    fn time_to_rescue(&self) -> (Micros, Micros) {
        if self.rescues_at_once { (0, 0) } else { (self.time, self.slow) }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Rescue {
    pub ends: WaitEnd,
    pub grace: Micros,
}

#[derive(Debug, Clone, Copy)]
pub enum WaitEnd {
    /// With that job.
    With(usize),
    /// So long ago.
    Ago(Micros),
}

/// One task's need of one tool.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tool {
    pub kind: usize,
    pub task: usize,
    pub in_hand: bool,
}

/// Jobs come after those that they need, and none demands more than there is.
#[derive(Debug, Clone, Default)]
pub struct Problem {
    pub jobs: Vec<Job>,
    /// By resource.
    pub capacities: Vec<u32>,
    pub tools: Vec<Tool>,
    /// By kind: how many no task has now.
    pub spare: Vec<i32>,
    /// The task last worked on.
    pub last_task: Option<usize>,
    /// Where the person is.
    pub spot: Option<Spot>,
    /// From 0, speed alone, to 1.
    pub quality_weight: f32,
}

impl Problem {
    /// By job: those that need it.
    fn needed_by(&self) -> Vec<Vec<usize>> {
        let mut needed_by = vec![Vec::new(); self.jobs.len()];
        for (index, job) in self.jobs.iter().enumerate() {
            job.needs.iter().for_each(|&need| needed_by[need].push(index));
        }
        needed_by
    }

    /// By job: the longest chain from its start to the end of everything.
    fn chains(&self) -> Vec<Micros> {
        let mut chains: Vec<Micros> = self.jobs.iter().map(|job| job.time).collect();
        for (index, job) in self.jobs.iter().enumerate().rev() {
            for &need in &job.needs {
                chains[need] = chains[need].max(self.jobs[need].time + chains[index]);
            }
        }
        chains
    }
}

/// One way to do the rest, in time from now.
#[derive(Debug, Clone, Default)]
pub struct Schedule {
    /// Jobs as they start, each after its needs.
    pub order: Vec<usize>,
    /// By job: start and end.
    pub times: Vec<(Micros, Micros)>,
    pub makespan: Micros,
}

/// The part of a wait's grace that even a slow attempt may use up. From the usual weight up, that is no more than the
/// part which costs no quality.
pub fn grace_to_spend(quality_weight: f32) -> f32 {
    let usual = quality_weight / Policy::QUALITY_WEIGHT;
    if usual < 1.0 { 1.0 - (1.0 - FREE_GRACE) * usual } else { FREE_GRACE / usual }
}

/// The best schedule found. `written` and `before`, the last plan's, are orders of priority to improve on.
pub fn plan(problem: &Problem, written: &[usize], before: Option<&[usize]>) -> Schedule {
    let mut hints: Vec<&[usize]> = before.into_iter().chain([written]).collect();
    let is_delicate = problem.jobs.iter().any(|job| job.pressing || !job.rescues.is_empty() || !job.tools.is_empty());
    let work = if is_delicate || before.is_some() { PACKING_WORK / LESSER_PART } else { PACKING_WORK };
    let packed = evolve::tightest(problem, &hints, work);
    if !is_delicate {
        return packed;
    }
    hints.push(&packed.order);
    rehearse::best(problem, &hints, before.is_none())
}

/// The schedule of keeping to an order. Only what would spoil goes out of its turn.
pub fn keep_to(problem: &Problem, order: &[usize]) -> Schedule {
    let mut schedule = Schedule::default();
    Simulator::new(problem).run(order, Pace::InOrder, &mut schedule);
    schedule
}

/// The schedule of doing one thing at a time, in the given order, and standing by through every wait.
pub fn in_turn(problem: &Problem, order: &[usize]) -> Schedule {
    let order = evolve::after_needs(problem, &problem.needed_by(), &ranks(order));
    let (mut times, mut makespan) = (vec![(0, 0); problem.jobs.len()], 0);
    for &index in &order {
        let job = &problem.jobs[index];
        let needs_end = job.needs.iter().map(|&need| times[need].1).max().unwrap_or(0);
        let start = if job.starts_itself() || job.unattended && job.under_way { needs_end } else { makespan };
        times[index] = (start, start + job.time);
        makespan = makespan.max(start + job.time);
    }
    Schedule { order, times, makespan }
}

/// By job: its place in an order.
fn ranks(order: &[usize]) -> Vec<usize> {
    let mut ranks = vec![0; order.len()];
    order.iter().enumerate().for_each(|(rank, &job)| ranks[job] = rank);
    ranks
}
