//! Turns an order into a schedule: each job in turn takes the first gap in which all that it demands is free.
//! This is serial schedule generation, which gives a shortest schedule for some order.

use std::cmp::Reverse;

use super::{Micros, Problem};

/// Placing a job is about as much work as examining this many stretches.
const WORK_OF_PLACING: usize = 8;

/// Packing from the end and then from the start again closes gaps, and never opens any.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forwards,
    Backwards,
}

/// A stretch of time in which no job starts or ends. It lasts until the next one.
#[derive(Debug, Clone, Copy)]
struct Stretch {
    from: Micros,
    next: usize,
}

/// Amounts of all resources are bit fields of a few words, each field under a guard bit. Taking a demand from what
/// is free clears a guard just where there is too little, so one subtraction tests many resources.
pub struct Packer<'a> {
    problem: &'a Problem,
    pub needed_by: Vec<Vec<usize>>,
    under_way: Vec<usize>,
    guards: Vec<u64>,
    /// With the guards set.
    capacities: Vec<u64>,
    /// By job, then by word.
    demands: Vec<u64>,
    stretches: Vec<Stretch>,
    /// By stretch, then by word.
    free: Vec<u64>,
    /// By job: its end in the last packing, and the stretch that starts then.
    pub ends: Vec<(Micros, usize)>,
    /// All that it has done so far.
    pub work: usize,
}

impl<'a> Packer<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let (mut guards, mut capacities, mut fields, mut shift) = (vec![0_u64], vec![0_u64], Vec::new(), 0);
        for &capacity in &problem.capacities {
            let bits = u32::BITS - capacity.leading_zeros();
            if shift + bits >= u64::BITS {
                guards.push(0);
                capacities.push(0);
                shift = 0;
            }
            let word = guards.len() - 1;
            guards[word] |= 1 << (shift + bits);
            capacities[word] |= guards[word] | u64::from(capacity) << shift;
            fields.push((word, shift));
            shift += bits + 1;
        }
        let mut demands = vec![0; problem.jobs.len() * guards.len()];
        for (job, words) in problem.jobs.iter().zip(demands.chunks_mut(guards.len())) {
            for &(resource, amount) in &job.demands {
                words[fields[resource].0] |= u64::from(amount) << fields[resource].1;
            }
        }
        Self {
            problem,
            needed_by: problem.needed_by(),
            under_way: (0..problem.jobs.len()).filter(|&job| problem.jobs[job].under_way).collect(),
            guards,
            capacities,
            demands,
            stretches: Vec::new(),
            free: Vec::new(),
            ends: vec![(0, 0); problem.jobs.len()],
            work: 0,
        }
    }

    /// The jobs that must be placed before one, and those that must be placed after it.
    pub fn neighbours(&self, job: usize, direction: Direction) -> (&[usize], &[usize]) {
        let (needs, needed_by) = (&self.problem.jobs[job].needs, &self.needed_by[job]);
        match direction {
            Direction::Forwards => (needs, needed_by),
            Direction::Backwards => (needed_by, needs),
        }
    }

    /// Packs the jobs and gives the makespan. It leaves them in the order for packing the other way.
    pub fn pack(&mut self, order: &mut [usize], direction: Direction) -> Micros {
        self.stretches.clear();
        self.stretches.extend([Stretch { from: 0, next: 1 }, Stretch { from: Micros::MAX, next: 1 }]);
        self.free.clear();
        self.free.extend(self.capacities.iter().chain(&self.capacities));
        let forwards = direction == Direction::Forwards;
        for index in (0..self.under_way.len()).filter(|_| forwards) {
            self.place(self.under_way[index], 0);
        }
        for &job in order.iter().filter(|&&job| !(forwards && self.problem.jobs[job].under_way)) {
            let earlier = self.neighbours(job, direction).0;
            let (_, stretch) = earlier.iter().map(|&other| self.ends[other]).max_by_key(|end| end.0).unwrap_or((0, 0));
            self.work += earlier.len() / 2;
            self.place(job, stretch);
        }
        order.reverse();
        order.sort_by_key(|&job| Reverse(self.ends[job].0));
        order.first().map_or(0, |&last| self.ends[last].0)
    }

    /// Places a job in the first gap from a stretch on.
    fn place(&mut self, job: usize, earliest: usize) {
        let (time, words) = (self.problem.jobs[job].time, self.guards.len());
        let demand = &self.demands[job * words..][..words];
        let (mut first, mut last, mut at) = (earliest, earliest, earliest);
        let (mut end, mut examined) = (self.stretches[at].from + time, WORK_OF_PLACING);
        while self.stretches[at].from < end {
            let fits = |word: usize| !(self.free[at * words + word] - demand[word]) & self.guards[word] == 0;
            let has_room = fits(0) && (1..words).all(fits);
            (last, at, examined) = (at, self.stretches[at].next, examined + 1);
            if !has_room {
                (first, end) = (at, self.stretches[at].from + time);
            }
        }
        if self.stretches[at].from > end {
            self.stretches.push(Stretch { from: end, next: at });
            at = self.stretches.len() - 1;
            self.stretches[last].next = at;
            (0..words).for_each(|word| self.free.push(self.free[last * words + word]));
        }
        while first != at {
            (0..words).for_each(|word| self.free[first * words + word] -= demand[word]);
            first = self.stretches[first].next;
        }
        self.ends[job] = (end, at);
        self.work += examined * words;
    }
}
