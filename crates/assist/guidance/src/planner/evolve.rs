//! Searches for the order that packs tightest, by crossing good orders with each other.

use std::{cmp::Reverse, collections::BinaryHeap};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{
    Micros, Problem, Schedule, lower_bound,
    pack::{Direction, Packer},
    ranks,
};

const MOST_MEMBERS: usize = 30;
/// A population is made small enough for the work to last about this many generations.
const LEAST_GENERATIONS: usize = 30;
/// After this many without a new best, the search starts again with another population.
const BARREN_GENERATIONS: usize = 15;
/// Jobs moved at random in each child.
const SHIFTS: usize = 2;

/// The tightest packing found with about so much work. A hint is kept unless something is shorter.
pub fn tightest(problem: &Problem, hints: &[&[usize]], work: usize) -> Schedule {
    let count = problem.jobs.len();
    let mut search = Search {
        problem,
        packer: Packer::new(problem),
        random: ChaCha8Rng::seed_from_u64(0),
        chains: problem.chains(),
        bound: lower_bound(problem),
        // Few jobs have few orders.
        work: work.min(16 * count.saturating_pow(4)),
        best: Schedule { makespan: Micros::MAX, ..Schedule::default() },
    };
    let mut seeds = Vec::new();
    for hint in hints {
        let order = after_needs(problem, &search.packer.needed_by, &ranks(hint));
        seeds.push(search.forwards(order));
    }
    while search.goes_on() {
        search.evolve(std::mem::take(&mut seeds));
    }
    search.best
}

/// The jobs by their keys, lowest first, as far as their needs allow.
pub fn after_needs<K: Ord + Copy>(problem: &Problem, needed_by: &[Vec<usize>], keys: &[K]) -> Vec<usize> {
    let mut missing: Vec<usize> = problem.jobs.iter().map(|job| job.needs.len()).collect();
    let entry = |job: usize| Reverse((keys[job], job));
    let mut ready: BinaryHeap<_> = (0..missing.len()).filter(|&job| missing[job] == 0).map(entry).collect();
    let mut order = Vec::with_capacity(missing.len());
    while let Some(Reverse((_, job))) = ready.pop() {
        order.push(job);
        for &later in &needed_by[job] {
            missing[later] -= 1;
            if missing[later] == 0 {
                ready.push(entry(later));
            }
        }
    }
    order
}

/// A packing, as the order of its jobs from last to first.
struct Member {
    order: Vec<usize>,
    makespan: Micros,
    /// The same for the same times.
    print: Micros,
}

struct Search<'a> {
    problem: &'a Problem,
    packer: Packer<'a>,
    random: ChaCha8Rng,
    chains: Vec<Micros>,
    bound: Micros,
    work: usize,
    best: Schedule,
}

impl Search<'_> {
    fn goes_on(&self) -> bool {
        self.best.makespan > self.bound && self.packer.work < self.work
    }

    /// Breeds one population, until it has stopped getting better.
    fn evolve(&mut self, seeds: Vec<Member>) {
        let mut members: Vec<Member> = Vec::new();
        let before = self.packer.work;
        // The first is longest-chain-first itself, which also shows how many members the work allows.
        let first = self.drawn(0.0);
        let size = (self.work / (self.packer.work - before) / LEAST_GENERATIONS).clamp(4, MOST_MEMBERS);
        members.push(first);
        for seed in seeds {
            members.push(self.tightened(seed.order));
        }
        while members.len() < size && self.goes_on() {
            let disorder = self.random.random_range(0.0..1.0);
            members.push(self.drawn(disorder));
        }
        let mut barren = 0;
        while barren < BARREN_GENERATIONS * size && self.goes_on() {
            let [mother, father] = [(); 2].map(|()| self.below(members.len()));
            let mut order = self.crossed(&members[mother].order, &members[father].order);
            (0..SHIFTS).for_each(|_| self.shift(&mut order));
            let child = self.tightened(order);
            let is_record = members.iter().all(|member| child.makespan < member.makespan);
            barren = if is_record { 0 } else { barren + 1 };
            let rival = if members[mother].makespan > members[father].makespan { mother } else { father };
            if child.makespan <= members[rival].makespan && members.iter().all(|member| member.print != child.print) {
                members[rival] = child;
            }
        }
    }

    /// The same on every platform, whatever the size of `usize`.
    fn below(&mut self, count: usize) -> usize {
        self.random.random_range(0..count as u32) as usize
    }

    /// From longest-chain-first, with so large a part of each chain left to chance.
    fn drawn(&mut self, disorder: f64) -> Member {
        let blurred = |&chain: &Micros| -(chain as f64 * (1.0 - disorder * self.random.random::<f64>())) as Micros;
        let keys: Vec<Micros> = self.chains.iter().map(blurred).collect();
        let member = self.forwards(after_needs(self.problem, &self.packer.needed_by, &keys));
        self.tightened(member.order)
    }

    /// The mother's order, with a part of it in the father's.
    fn crossed(&mut self, mother: &[usize], father: &[usize]) -> Vec<usize> {
        let cuts = [(); 2].map(|()| self.below(mother.len() + 1));
        let (from, to) = (cuts[0].min(cuts[1]), cuts[0].max(cuts[1]));
        let (mut taken, mut child) = (vec![false; mother.len()], Vec::with_capacity(mother.len()));
        for (parent, until) in [(mother, from), (father, to), (mother, mother.len())] {
            for &job in parent {
                if child.len() < until && !std::mem::replace(&mut taken[job], true) {
                    child.push(job);
                }
            }
        }
        child
    }

    /// Moves one job to any place that its neighbours allow.
    fn shift(&mut self, order: &mut Vec<usize>) {
        let from = self.below(order.len());
        let job = order.remove(from);
        let (earlier, later) = self.packer.neighbours(job, Direction::Backwards);
        let first = order[..from].iter().rposition(|other| earlier.contains(other)).map_or(0, |at| at + 1);
        let last = order[from..].iter().position(|other| later.contains(other)).map_or(order.len(), |at| from + at);
        order.insert(first + self.below(last - first + 1), job);
    }

    fn tightened(&mut self, mut order: Vec<usize>) -> Member {
        self.packer.pack(&mut order, Direction::Backwards);
        self.forwards(order)
    }

    fn forwards(&mut self, mut order: Vec<usize>) -> Member {
        let makespan = self.packer.pack(&mut order, Direction::Forwards);
        let ends = || self.packer.ends.iter().map(|end| end.0);
        if makespan < self.best.makespan {
            let times: Vec<_> = ends().zip(&self.problem.jobs).map(|(end, job)| (end - job.time, end)).collect();
            let mut order: Vec<usize> = (0..times.len()).collect();
            order.sort_by_key(|&job| times[job].0);
            self.best = Schedule { order, times, makespan };
        }
        let print = ends().fold(0, |print: Micros, end| print.wrapping_mul(0x0100_0000_01b3).wrapping_add(end));
        Member { order, makespan, print }
    }
}
