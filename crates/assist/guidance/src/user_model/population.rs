//! What is true of everyone: how long each step takes, and how much steps, people and attempts differ.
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
/// A prior spread counts as much as this many steps or people.
const SPREAD_PRIOR: f64 = 3.0;
/// Nobody is taken to be steadier than this, or people more alike.
const LEAST_SPREAD: f64 = 0.05;

/// One timing. People and steps are numbered from 0.
#[derive(Debug, Clone, Copy)]
pub struct Sample {
    pub person: usize,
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
    pub template: Template,
}

/// Steps or people.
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
        Self { precisions: vec![0.0; means.len()], means, variance: spread * spread, prior: spread * spread }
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
    /// There is at least one sample of each step and each person.
    pub fn fit(samples: &[Sample], step_count: usize, person_count: usize) -> Self {
        let (prior, tail, noise_prior) = (Template::default(), f64::from(TAIL), f64::from(NOISE_PRIOR));
        let mut by_step = vec![Vec::new(); step_count];
        samples.iter().for_each(|sample| by_step[sample.step].push(sample.log_s));
        let medians: Vec<f64> = by_step.iter_mut().map(|logs| median(logs)).collect();
        let centre = median(&mut medians.clone());
        let mut steps = Effects::new(medians.iter().map(|median| median - centre).collect(), STEPS_DIFFER);
        let mut people = Effects::new(vec![0.0; person_count], prior.person.into());
        let prior_noise = f64::from(prior.noise * prior.noise);
        let (mut noise, mut noises) = (prior_noise, vec![prior_noise; step_count]);
        let (mut residuals, mut weights) = (vec![0.0; samples.len()], vec![0.0; samples.len()]);
        for _ in 0..ROUNDS {
            let mut squares = vec![0.0; step_count];
            for ((sample, residual), weight) in samples.iter().zip(&mut residuals).zip(&mut weights) {
                *residual = sample.log_s - centre - steps.means[sample.step] - people.means[sample.person];
                let trust = (tail + 1.0) / (tail + *residual * *residual / noises[sample.step]);
                squares[sample.step] += trust * *residual * *residual;
                *weight = trust / noises[sample.step];
            }
            let freedom = (samples.len() - step_count) as f64;
            noise = (squares.iter().sum::<f64>() + noise_prior * prior_noise) / (freedom + noise_prior);
            noise = noise.max(LEAST_SPREAD * LEAST_SPREAD);
            for ((own, squares), logs) in noises.iter_mut().zip(squares).zip(&by_step) {
                *own = (squares + noise_prior * noise) / (logs.len() as f64 - 1.0 + noise_prior);
            }
            let weighed = || samples.iter().zip(weights.iter().copied());
            steps.fit(weighed().map(|(it, weight)| (it.step, it.log_s - centre - people.means[it.person], weight)));
            people.fit(weighed().map(|(it, weight)| (it.person, it.log_s - centre - steps.means[it.step], weight)));
            // Only their sum is seen, so this says which is which: the average person has no effect.
            let average = people.means.iter().sum::<f64>() / person_count as f64;
            people.means.iter_mut().for_each(|mean| *mean -= average);
            steps.means.iter_mut().for_each(|mean| *mean += average);
        }
        let norm = |step: usize| Norm {
            log_s: centre + steps.means[step],
            doubt: 1.0 / steps.precisions[step],
            unevenness: noises[step] / noise,
        };
        let without = |(sample, weight): (&Sample, &f64)| {
            let (mean, precision) = (steps.means[sample.step], steps.precisions[sample.step]);
            let own = sample.log_s - centre - people.means[sample.person];
            // A step's only timing says nothing about whoever did it.
            let others = if by_step[sample.step].len() > 1 {
                (mean * precision - own * weight) / (precision - weight)
            } else {
                own
            };
            centre + others
        };
        let template = Template {
            person: people.variance.sqrt() as f32,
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
            template,
        }
    }
}

/// How far one person's way with one step carries over to their next attempt: the root of the covariance between
/// such attempts, with outliers cut to size.
fn habit(samples: &[Sample], residuals: &[f64], noise: f64) -> f64 {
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
