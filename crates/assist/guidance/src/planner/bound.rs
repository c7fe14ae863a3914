//! How short a schedule could at best be. A search that gets there can stop.

use std::collections::BinaryHeap;

use super::{Micros, Problem};

/// No schedule is shorter: the longest chain of jobs, or the time in which the busiest resource gets through its
/// work if that could be split at will (Jackson's preemptive schedule).
pub fn lower_bound(problem: &Problem) -> Micros {
    let (jobs, chains) = (&problem.jobs, problem.chains());
    let mut earliest: Vec<Micros> = Vec::with_capacity(jobs.len());
    let mut loads = vec![Vec::new(); problem.capacities.len()];
    for (job, chain) in jobs.iter().zip(&chains) {
        let start = job.needs.iter().map(|&need| earliest[need] + jobs[need].time).max().unwrap_or(0);
        earliest.push(start);
        for &(resource, amount) in &job.demands {
            let work = i128::from(job.time) * i128::from(amount) / i128::from(problem.capacities[resource]);
            loads[resource].push(Load { earliest: start, work: work as Micros, after: chain - job.time });
        }
    }
    let bound = loads.into_iter().map(split_at_will).chain(chains).max().unwrap_or(0);
    // A tight schedule's length is a sum of jobs' times.
    let unit = jobs.iter().fold(0, |unit, job| greatest_divisor(unit, job.time)).max(1);
    (bound + unit - 1) / unit * unit
}

/// A job as one resource sees it.
#[derive(Debug, Clone, Copy)]
struct Load {
    earliest: Micros,
    /// How long it would take with the whole resource.
    work: Micros,
    /// The longest chain that follows it.
    after: Micros,
}

/// Always works on the load with the longest chain after it.
fn split_at_will(mut loads: Vec<Load>) -> Micros {
    loads.sort_by_key(|load| load.earliest);
    let (mut open, mut bound) = (BinaryHeap::new(), 0);
    for (index, load) in loads.iter().enumerate() {
        open.push((load.after, load.work));
        let (mut now, until) = (load.earliest, loads.get(index + 1).map_or(Micros::MAX, |next| next.earliest));
        while let Some((after, work)) = open.pop() {
            if now + work > until {
                open.push((after, work - (until - now)));
                break;
            }
            now += work;
            bound = bound.max(now + after);
        }
    }
    bound
}

fn greatest_divisor(a: Micros, b: Micros) -> Micros {
    if b == 0 { a } else { greatest_divisor(b, a % b) }
}
