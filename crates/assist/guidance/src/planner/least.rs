//! The least that a half-played schedule can still come to, so that a hopeless one need not be played to its end.

use super::{Job, Micros, Problem};
use crate::activity::PERSON;

/// Of the jobs that have not started.
#[derive(Debug, Clone, Copy, Default)]
struct Load {
    /// The time of those that the person does one after the other.
    by_hand: Micros,
    /// How many start by themselves.
    waits: Micros,
    /// The sum of those waits' times.
    waiting: Micros,
}

pub struct Least {
    /// By job: its own load, and the longest chain after its end.
    jobs: Vec<(Load, Micros)>,
    all: Load,
    left: Load,
    /// The sum of the ends of the waits that have started.
    ends: Micros,
    pub makespan: Micros,
}

impl Least {
    pub fn new(problem: &Problem) -> Self {
        let load = |job: &Job| {
            let takes_person = |&(at, amount): &(usize, u32)| at == PERSON && amount == problem.capacities[PERSON];
            let is_by_hand = !job.under_way && job.demands.iter().any(|it| it.1 > 0 && takes_person(it));
            let waits = Micros::from(job.starts_itself());
            Load { by_hand: job.time * Micros::from(is_by_hand), waits, waiting: waits * job.time }
        };
        // A job that is under way starts at once, whatever it needs, and so breaks a chain.
        let is_chained = !problem.jobs.iter().any(|job| job.under_way && !job.needs.is_empty());
        let own = |(job, chain): (&Job, Micros)| (load(job), if is_chained { chain - job.time } else { 0 });
        let jobs = Vec::from_iter(problem.jobs.iter().zip(problem.chains()).map(own));
        let sum = |part: fn(&Load) -> Micros| jobs.iter().map(|(load, _)| part(load)).sum();
        let all = Load { by_hand: sum(|it| it.by_hand), waits: sum(|it| it.waits), waiting: sum(|it| it.waiting) };
        Self { jobs, all, left: all, ends: 0, makespan: 0 }
    }

    pub fn reset(&mut self) {
        (self.left, self.ends, self.makespan) = (self.all, 0, 0);
    }

    /// Takes in a job that has started, and will `end` then.
    pub fn start(&mut self, job: usize, end: Micros) {
        let (own, chain) = self.jobs[job];
        self.left.by_hand -= own.by_hand;
        self.left.waits -= own.waits;
        self.left.waiting -= own.waiting;
        self.ends += own.waits * end;
        self.makespan = self.makespan.max(end + chain.max(if own.by_hand > 0 { self.left.by_hand } else { 0 }));
    }

    /// The sum of all waits' ends, if none starts before `now`.
    pub fn waits_end(&self, now: Micros) -> Micros {
        self.ends + self.left.waits * now + self.left.waiting
    }
}
