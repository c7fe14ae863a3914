//! Searches for the order that goes best when it is guided, by moving one job at a time.

use std::cmp::Reverse;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{
    Micros, Problem, Schedule, lower_bound,
    simulate::{Pace, Simulator, Verdict},
};

/// Jobs simulated in one bout of search, over all of its simulations.
const BOUT: usize = 11_000;
/// A first plan may take this many bouts, for as long as it overruns a stated time or has much to gain.
const MOST_BOUTS: usize = 16;
/// Much is more than this above the shortest that a plan could be.
const MUCH: Micros = 45_000_000;
/// The share of moves that are tried at the other pace.
const CHANGE_OF_PACE: f64 = 0.15;

#[derive(Debug, Clone)]
struct Attempt {
    schedule: Schedule,
    pace: Pace,
    verdict: Verdict,
}

/// Improves on the best of `hints`, which are orders of priority, and of longest-chain-first.
pub fn best(problem: &Problem, hints: &[&[usize]], is_first: bool) -> Schedule {
    let (count, chains) = (problem.jobs.len(), problem.chains());
    let mut longest_first: Vec<usize> = (0..count).collect();
    longest_first.sort_by_key(|&job| Reverse(chains[job]));
    let mut simulator = Simulator::new(problem);
    let mut attempt = |order: &[usize], pace| {
        let mut schedule = Schedule::default();
        Attempt { verdict: simulator.run(order, pace, &mut schedule), schedule, pace }
    };
    let mut best = attempt(hints.first().copied().unwrap_or(&longest_first), Pace::Eager);
    for order in hints.iter().copied().chain([&longest_first[..]]) {
        for candidate in [Pace::Eager, Pace::InOrder].map(|pace| attempt(order, pace)) {
            if candidate.verdict.cost < best.verdict.cost - 1e-3 {
                best = candidate;
            }
        }
    }
    let (mut random, enough) = (ChaCha8Rng::seed_from_u64(0), lower_bound(problem) + MUCH);
    for bout in 0..if is_first { MOST_BOUTS } else { 1 } {
        if count > 1 && (bout == 0 || best.verdict.is_late || best.schedule.makespan > enough) {
            improve(problem, &mut simulator, &mut random, bout, &mut best);
        }
    }
    best.schedule
}

fn improve(problem: &Problem, simulator: &mut Simulator, random: &mut ChaCha8Rng, bout: usize, best: &mut Attempt) {
    let count = problem.jobs.len();
    let (mut current, mut candidate) = (best.clone(), best.clone());
    let (mut order, mut moving) = (Vec::new(), vec![false; count]);
    let rounds = (BOUT / count).min(count * count);
    for round in 0..rounds {
        let from = random.random_range(1..count as u32) as usize;
        let to = random.random_range(0..from as u32) as usize;
        let is_pulled = random.random_bool(0.5);
        shift(problem, &current.schedule.order, (to, from), is_pulled, &mut moving, &mut order);
        candidate.pace = if random.random_bool(CHANGE_OF_PACE) { current.pace.other() } else { current.pace };
        candidate.verdict = simulator.run(&order, candidate.pace, &mut candidate.schedule);
        // Slightly worse orders are followed at first, to get out of a dead end. Later bouts stray further.
        let slack = 0.01 * (1 + bout % 4 * 2) as f64 * best.verdict.cost * (1.0 - round as f64 / rounds as f64);
        if candidate.verdict.cost <= best.verdict.cost + slack {
            std::mem::swap(&mut current, &mut candidate);
            if current.verdict.cost < best.verdict.cost - 1e-3 {
                best.clone_from(&current);
            }
        }
    }
}

/// Between two places of an order, pulls the last job to the front with all that it needs, or else pushes the first
/// to the back with all that needs it.
fn shift(
    problem: &Problem,
    order: &[usize],
    (first, last): (usize, usize),
    is_pulled: bool,
    moving: &mut [bool],
    moved: &mut Vec<usize>,
) {
    let (jobs, between) = (&problem.jobs, &order[first..=last]);
    moving.fill(false);
    moving[order[if is_pulled { last } else { first }]] = true;
    if is_pulled {
        for &job in between.iter().rev() {
            if moving[job] {
                jobs[job].needs.iter().for_each(|&need| moving[need] = true);
            }
        }
    } else {
        between.iter().for_each(|&job| moving[job] |= jobs[job].needs.iter().any(|&need| moving[need]));
    }
    moved.clear();
    moved.extend(&order[..first]);
    moved.extend(between.iter().filter(|&&job| moving[job] == is_pulled));
    moved.extend(between.iter().filter(|&&job| moving[job] != is_pulled));
    moved.extend(&order[last + 1..]);
}
