//! Finds a good order for the steps that are left, by simulating the rest of the activity many times.
//!
//! The budget is a number of simulations, never a time, so a plan is the same on every machine.

mod simulate;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
pub use simulate::Schedule;
use simulate::Simulator;

/// Jobs simulated in one plan, over all of its simulations.
const BUDGET: usize = 16_000;

/// A step that is left, with times in seconds from now.
#[derive(Debug, Clone, Default)]
pub struct Job {
    pub mean_s: f32,
    pub slow_s: f32,
    /// Goes on by itself, leaving the person's hands free.
    pub unattended: bool,
    /// Earlier jobs, by index.
    pub needs: Vec<usize>,
    pub task: Option<usize>,
    /// Tools, by index, that stay with the task until the last job that uses them.
    pub uses: Vec<usize>,
    /// Goes before any job that is not, as soon as it can be done.
    pub pressing: bool,
    /// Present if it stops a wait from spoiling something.
    pub rescue: Option<Rescue>,
    /// Whether it can be the first job.
    pub ready: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Rescue {
    pub ends: WaitEnd,
    pub grace_s: f32,
}

#[derive(Debug, Clone, Copy)]
pub enum WaitEnd {
    /// With that job.
    With(usize),
    /// So many seconds ago.
    Ago(f32),
}

/// One task's need of one tool.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tool {
    pub kind: usize,
    pub task: usize,
    pub in_hand: bool,
}

/// Jobs come after those that they need.
#[derive(Debug, Clone, Default)]
pub struct Problem {
    pub jobs: Vec<Job>,
    pub tools: Vec<Tool>,
    /// By kind: how many no task has now.
    pub spare: Vec<i32>,
    /// The job that is under way, and stays first.
    pub under_way: Option<usize>,
    /// The task last worked on.
    pub last_task: Option<usize>,
    /// From 0, speed alone, to 1.
    pub quality_weight: f32,
}

/// The part of a wait's grace that even a slow attempt may use up: the more quality counts, the less.
pub fn grace_to_spend(quality_weight: f32) -> f32 {
    1.0 - 0.5 * quality_weight
}

/// Improves on the best of `hints`, which are orders of priority, and of longest-chain-first.
pub fn plan(problem: &Problem, hints: &[Vec<usize>]) -> Schedule {
    let mut simulator = Simulator::new(problem);
    let mut best = Schedule::default();
    let mut candidate = Schedule::default();
    for order in hints.iter().chain([&longest_chain_first(&problem.jobs)]) {
        simulator.run(order, &mut candidate);
        if best.order.is_empty() || candidate.cost < best.cost {
            std::mem::swap(&mut best, &mut candidate);
        }
    }
    let count = problem.jobs.len();
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let (mut current, mut order, mut moving) = (best.clone(), Vec::new(), vec![false; count]);
    let rounds = if count < 2 { 0 } else { (BUDGET / count).min(count * count) };
    for round in 0..rounds {
        let from = random.random_range(1..count as u32) as usize;
        let to = random.random_range(0..from as u32) as usize;
        pull_forward(&problem.jobs, &current.order, (from, to), &mut moving, &mut order);
        simulator.run(&order, &mut candidate);
        // Slightly worse orders are followed at first, to get out of a dead end.
        let slack = 0.01 * best.cost * (1.0 - round as f32 / rounds as f32);
        if candidate.cost <= best.cost + slack {
            std::mem::swap(&mut current, &mut candidate);
            if current.cost < best.cost - 1e-3 {
                best.clone_from(&current);
            }
        }
    }
    best
}

/// The schedule of doing one thing at a time, in the given order, and standing by through every wait.
pub fn in_turn(problem: &Problem, order: &[usize]) -> Schedule {
    let mut times = vec![(0.0_f32, 0.0_f32); problem.jobs.len()];
    let mut done = vec![false; problem.jobs.len()];
    let mut schedule = Schedule::default();
    let can_start = |job: usize, done: &[bool]| !done[job] && problem.jobs[job].needs.iter().all(|&need| done[need]);
    while let Some(&index) = order.iter().find(|&&job| can_start(job, &done)) {
        let job = &problem.jobs[index];
        let needs_end = job.needs.iter().map(|&need| times[need].1).fold(0.0, f32::max);
        let start = if job.unattended { needs_end } else { schedule.makespan_s };
        (times[index], done[index]) = ((start, start + job.mean_s), true);
        schedule.makespan_s = schedule.makespan_s.max(start + job.mean_s);
        schedule.order.push(index);
    }
    Schedule { times, ..schedule }
}

fn longest_chain_first(jobs: &[Job]) -> Vec<usize> {
    let mut chain: Vec<f32> = jobs.iter().map(|job| job.mean_s).collect();
    for (index, job) in jobs.iter().enumerate().rev() {
        for &need in &job.needs {
            chain[need] = chain[need].max(jobs[need].mean_s + chain[index]);
        }
    }
    let mut order: Vec<usize> = (0..jobs.len()).collect();
    order.sort_by(|&a, &b| chain[b].total_cmp(&chain[a]));
    order
}

/// Moves the job at one place of an order to an earlier place, and with it all between that it needs.
fn pull_forward(
    jobs: &[Job],
    order: &[usize],
    (from, to): (usize, usize),
    moving: &mut [bool],
    moved: &mut Vec<usize>,
) {
    moving.fill(false);
    moving[order[from]] = true;
    for &job in order[to..=from].iter().rev() {
        if moving[job] {
            jobs[job].needs.iter().for_each(|&need| moving[need] = true);
        }
    }
    moved.clear();
    moved.extend(&order[..to]);
    moved.extend(order[to..].iter().filter(|&&job| moving[job]));
    moved.extend(order[to..].iter().filter(|&&job| !moving[job]));
}
