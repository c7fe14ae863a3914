//! What is true of everyone: how long each step takes, and how much steps, people, performances and attempts differ.
//!
//! An activity file states these. Here they are fitted to timings instead, as effects on the log of a duration with
//! Student's t for the noise, each effect drawn towards none by as much as its evidence is thin.

use std::collections::BTreeMap;

use super::{NOISE_PRIOR, TAIL};
use crate::activity::Template;

/// The fit has settled after this many.
const ROUNDS: usize = 20;
/// The standard deviation of steps' log durations, before any is known.
const STEPS_DIFFER: f64 = 1.0;
/// That of people's lasting paces.
const PEOPLE_DIFFER: f64 = 0.2;
/// That of one person's performances.
const PERFORMANCES_DIFFER: f64 = 0.1;
/// A prior spread counts as much as this many steps, people or performances.
const SPREAD_PRIOR: f64 = 3.0;
/// For one step's noise, that of all steps counts as much as this many timings.
const STEP_NOISE_PRIOR: f64 = 15.0;
/// Someone's recorded performances tend to share a day, a place or an instruction that the next will not. So however
/// many there are, they show the lasting pace no better than this many independent ones would.
const INDEPENDENT_PERFORMANCES: f64 = 3.0;
/// Nobody is taken to be steadier than this, or people more alike.
pub const LEAST_SPREAD: f64 = 0.05;

/// One timing. People, performances and steps are numbered from 0.
#[derive(Debug, Clone, Copy)]
pub struct Sample {
    pub person: usize,
    pub performance: usize,
    pub step: usize,
    pub log_s: f64,
}

/// What a stranger takes over a step. Variances are of the log.
#[derive(Debug, Clone, Copy)]
pub struct Norm {
    pub log_s: f64,
    /// How unsure that is.
    pub doubt: f64,
    /// How much attempts at this step vary, against attempts at any.
    pub unevenness: f64,
}

#[derive(Debug, Clone)]
pub struct Population {
    /// By step.
    pub norms: Vec<Norm>,
    /// For a step that nobody has done.
    pub unseen: Norm,
    /// By sample: its step's log duration by the other samples, so that no timing is compared with itself.
    pub expected: Vec<f64>,
    /// By sample: what its step, person and performance leave unexplained.
    pub residuals: Vec<f64>,
    pub template: Template,
    /// The share of a person's pace in the samples that is expected of their next performance.
    pub carried_over: f32,
}

/// Steps, people or performances.
struct Effects {
    means: Vec<f64>,
    /// The inverse of each one's variance.
    precisions: Vec<f64>,
    /// Among them.
    variance: f64,
    prior: f64,
}

impl Effects {
    fn new(means: Vec<f64>, spread: f64) -> Self {
        let variance = spread * spread;
        Self { precisions: vec![1.0 / variance; means.len()], means, variance, prior: variance }
    }

    /// Fits them to what other effects leave unexplained: an index, a value and a weight for each sample.
    fn fit(&mut self, left: impl Iterator<Item = (usize, f64, f64)>) {
        self.means.fill(0.0);
        self.precisions.fill(1.0 / self.variance);
        for (index, value, weight) in left {
            self.means[index] += weight * value;
            self.precisions[index] += weight;
        }
        self.means.iter_mut().zip(&self.precisions).for_each(|(mean, precision)| *mean /= precision);
        let squares: f64 = self.means.iter().zip(&self.precisions).map(|(mean, it)| mean * mean + 1.0 / it).sum();
        self.variance = (squares + SPREAD_PRIOR * self.prior) / (self.means.len() as f64 + SPREAD_PRIOR);
    }
}

impl Population {
    /// There is at least one sample of each step, person and performance.
    pub fn fit(samples: &[Sample], step_count: usize, person_count: usize, performance_count: usize) -> Self {
        let (prior, tail, noise_prior) = (Template::default(), f64::from(TAIL), f64::from(NOISE_PRIOR));
        let mut by_step = vec![Vec::new(); step_count];
        samples.iter().for_each(|sample| by_step[sample.step].push(sample.log_s));
        let medians: Vec<f64> = by_step.iter_mut().map(|logs| median(logs)).collect();
        let centre = median(&mut medians.clone());
        let mut steps = Effects::new(medians.iter().map(|median| median - centre).collect(), STEPS_DIFFER);
        let mut people = Effects::new(vec![0.0; person_count], PEOPLE_DIFFER);
        let mut performances = Effects::new(vec![0.0; performance_count], PERFORMANCES_DIFFER);
        let prior_noise = f64::from(prior.noise * prior.noise);
        let (mut noise, mut noises) = (prior_noise, vec![prior_noise; step_count]);
        let (mut residuals, mut weights) = (vec![0.0; samples.len()], vec![0.0; samples.len()]);
        for _ in 0..ROUNDS {
            let mut squares = vec![0.0; step_count];
            for ((sample, residual), weight) in samples.iter().zip(&mut residuals).zip(&mut weights) {
                let pace = people.means[sample.person] + performances.means[sample.performance];
                *residual = sample.log_s - centre - steps.means[sample.step] - pace;
                let square = *residual * *residual + 1.0 / performances.precisions[sample.performance];
                let trust = (tail + 1.0) / (tail + square / noises[sample.step]);
                squares[sample.step] += trust * square;
                *weight = trust / noises[sample.step];
            }
            let freedom = (samples.len() - step_count) as f64;
            noise = (squares.iter().sum::<f64>() + noise_prior * prior_noise) / (freedom + noise_prior);
            noise = noise.max(LEAST_SPREAD * LEAST_SPREAD);
            for ((own, squares), logs) in noises.iter_mut().zip(squares).zip(&by_step) {
                *own = (squares + STEP_NOISE_PRIOR * noise) / (logs.len() as f64 - 1.0 + STEP_NOISE_PRIOR);
            }
            let weighed = || samples.iter().zip(&weights).map(|(it, weight)| (it, it.log_s - centre, *weight));
            steps.fit(weighed().map(|(it, log, weight)| {
                (it.step, log - people.means[it.person] - performances.means[it.performance], weight)
            }));
            let paces = || weighed().map(|(it, log, weight)| (it, log - steps.means[it.step], weight));
            people.fit(by_performance(paces(), performance_count, performances.variance));
            performances
                .fit(paces().map(|(it, pace, weight)| (it.performance, pace - people.means[it.person], weight)));
            // Only their sum is seen, so this says which is which: the average person has no effect.
            let average = people.means.iter().sum::<f64>() / person_count as f64;
            people.means.iter_mut().for_each(|mean| *mean -= average);
            steps.means.iter_mut().for_each(|mean| *mean += average);
        }
        // With few timings of a step, its fitted time and its median err differently, and their middle beats both.
        let mut typical = medians;
        samples.iter().for_each(|it| typical[it.step] -= people.means[it.person] / by_step[it.step].len() as f64);
        let norm = |step: usize| Norm {
            log_s: f64::midpoint(centre + steps.means[step], typical[step]),
            doubt: 1.0 / steps.precisions[step],
            unevenness: noises[step] / noise,
        };
        let without = |(sample, weight): (&Sample, &f64)| {
            let (mean, precision) = (steps.means[sample.step], steps.precisions[sample.step]);
            let own = sample.log_s - centre - people.means[sample.person] - performances.means[sample.performance];
            // A step's only timing says nothing about whoever did it.
            let others = if by_step[sample.step].len() > 1 {
                (mean * precision - own * weight) / (precision - weight)
            } else {
                own
            };
            centre + others
        };
        let pace_variance = people.variance + performances.variance;
        let template = Template {
            person: pace_variance.sqrt() as f32,
            today_share: (performances.variance / pace_variance) as f32,
            family: LEAST_SPREAD as f32,
            step_type: habit(samples, &residuals, noise.sqrt()).max(LEAST_SPREAD) as f32,
            interaction: 0.0,
            noise: noise.sqrt() as f32,
            ..prior
        };
        Self {
            norms: (0..step_count).map(norm).collect(),
            unseen: Norm { log_s: centre, doubt: steps.variance, unevenness: 1.0 },
            expected: samples.iter().zip(&weights).map(without).collect(),
            residuals,
            template,
            carried_over: (people.variance / (people.variance + performances.variance / INDEPENDENT_PERFORMANCES))
                as f32,
        }
    }
}

/// Sums up each performance's paces as one piece of evidence about its person. However many steps it has, it is no
/// surer than the `variance` among performances allows.
fn by_performance<'a>(
    paces: impl Iterator<Item = (&'a Sample, f64, f64)>,
    count: usize,
    variance: f64,
) -> impl Iterator<Item = (usize, f64, f64)> {
    let mut sums = vec![(0, 0.0, 0.0); count];
    for (sample, pace, weight) in paces {
        let (_, sum, total) = sums[sample.performance];
        sums[sample.performance] = (sample.person, sum + weight * pace, total + weight);
    }
    sums.into_iter().map(move |(person, sum, total)| (person, sum / total, 1.0 / (1.0 / total + variance)))
}

/// How far one person's way with one step carries over to their next attempt: the root of the covariance between
/// such attempts, with outliers cut to size.
pub fn habit(samples: &[Sample], residuals: &[f64], noise: f64) -> f64 {
    let mut cells = BTreeMap::<(usize, usize), (f64, f64)>::new();
    let (mut products, mut pairs) = (0.0, f64::from(NOISE_PRIOR));
    for (sample, residual) in samples.iter().zip(residuals) {
        let residual = residual.clamp(-3.0 * noise, 3.0 * noise);
        let (sum, count) = cells.entry((sample.person, sample.step)).or_default();
        (products, pairs) = (products + residual * *sum, pairs + *count);
        (*sum, *count) = (*sum + residual, *count + 1.0);
    }
    (products / pairs).max(0.0).sqrt()
}

fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}
