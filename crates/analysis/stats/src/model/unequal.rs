//! The variances of the model with a random intercept and a residual variance for each cell, by REML.

use super::design::{Design, Rows};
use crate::{
    matrix::{self, Matrix},
    span::dot,
};

const MAX_STEPS: usize = 200;
/// No cell's variance goes below this share of the pooled one, so that a cell without variance has a finite weight.
const FLOOR: f64 = 1e-7;

pub(super) struct Fitted {
    /// Each cell's residual variance, and then the intercept's.
    pub components: Vec<f64>,
    /// How much less the deviance is than with one residual variance.
    pub gain: f64,
}

/// The least squares that some variances weigh.
pub(super) struct Weighted {
    pub coefficients: Vec<f64>,
    /// The factor of the inverse of their covariance.
    pub lower: Matrix,
    deviance: f64,
    /// For each participant, the inverse of their values' covariance, and that times their columns.
    people: Vec<(Matrix, Matrix)>,
}

/// The inverse of a participant's covariance, and the logarithm of its determinant.
fn precision(person: &Rows, components: &[f64]) -> (Matrix, f64) {
    let weights = Vec::from_iter(person.cells.iter().map(|&cell| 1.0 / components[cell]));
    let intercept = components[components.len() - 1];
    let total = 1.0 + intercept * weights.iter().sum::<f64>();
    let mut inverse = matrix::zeros(weights.len(), weights.len());
    matrix::add_outer(&mut inverse, -intercept / total, &weights, &weights);
    for (at, weight) in weights.iter().enumerate() {
        let others: f64 = weights[..at].iter().chain(&weights[at + 1..]).sum();
        inverse[at][at] = weight * (1.0 + intercept * others) / total;
    }
    (inverse, total.ln() - weights.iter().map(|weight| weight.ln()).sum::<f64>())
}

impl Weighted {
    pub fn new(design: &Design, components: &[f64]) -> Option<Self> {
        let (mut squares, mut sums) = (matrix::zeros(design.width(), design.width()), vec![0.0; design.width()]);
        let (mut deviance, mut people) = (0.0, Vec::new());
        for person in &design.people {
            let (inverse, log_determinant) = precision(person, components);
            let weighted = Vec::from_iter(inverse.iter().map(|row| matrix::combine(row, &person.x)));
            for ((x, &y), row) in person.x.iter().zip(&person.y).zip(&weighted) {
                matrix::add_outer(&mut squares, 1.0, x, row);
                matrix::add(&mut sums, y, row);
            }
            deviance += log_determinant + matrix::form(&inverse, &person.y);
            people.push((inverse, weighted));
        }
        let lower = matrix::cholesky(&squares)?;
        let coefficients = matrix::apply(&matrix::inverse(&lower), &sums);
        deviance += matrix::log_determinant(&lower) - dot(&coefficients, &sums);
        Some(Self { coefficients, lower, deviance, people })
    }

    /// The deviance's slope by each variance, and the average information, which stands for its curvature.
    fn derivatives(&self, design: &Design, count: usize) -> (Vec<f64>, Matrix) {
        let (mut slope, mut curvature) = (vec![0.0; count], matrix::zeros(count, count));
        let mut pulls = matrix::zeros(count, design.width());
        for (person, (inverse, weighted)) in design.people.iter().zip(&self.people) {
            let rest = Vec::from_iter(person.x.iter().zip(&person.y).map(|(x, y)| y - dot(x, &self.coefficients)));
            // Each variance acts along one direction of a participant's values: a cell's own, or all alike.
            let owners = Vec::from_iter(person.cells.iter().copied().chain([count - 1]));
            let with_sum = |row: &Vec<f64>| [&row[..], &[row.iter().sum()]].concat();
            let summed = |rows: &Matrix| matrix::combine(&vec![1.0; rows.len()], rows);
            let mut overlaps = Vec::from_iter(inverse.iter().map(with_sum));
            overlaps.push(summed(&overlaps));
            let (scores, all) = (with_sum(&matrix::apply(inverse, &rest)), summed(weighted));
            for (at, (&owner, columns)) in owners.iter().zip(weighted.iter().chain([&all])).enumerate() {
                let used = matrix::solve_lower(&self.lower, columns);
                slope[owner] += overlaps[at][at] - dot(&used, &used) - scores[at].powi(2);
                matrix::add(&mut pulls[owner], scores[at], &used);
                for (other, &second) in owners.iter().enumerate() {
                    curvature[owner][second] += scores[at] * scores[other] * overlaps[at][other];
                }
            }
        }
        curvature.iter_mut().zip(&pulls).for_each(|(row, pull)| matrix::add(row, -1.0, &matrix::apply(&pulls, pull)));
        (slope, curvature)
    }
}

/// Improves on the variances of the model with one residual variance, by damped Newton steps within the bounds.
pub(super) fn fit(design: &Design, mut components: Vec<f64>) -> Option<Fitted> {
    let (count, pooled) = (components.len(), components[0]);
    let floor = |at: usize| if at + 1 < count { FLOOR * pooled } else { 0.0 };
    let (mut best, mut damping) = (Weighted::new(design, &components)?, 1e-2);
    let start = best.deviance;
    for _ in 0..MAX_STEPS {
        let (slope, curvature) = best.derivatives(design, count);
        let varied = 0..if design.is_mixed() { count } else { count - 1 };
        let free = Vec::from_iter(varied.filter(|&at| components[at] > floor(at) || slope[at] < 0.0));
        let step = |damping: f64| {
            let least = |at: usize| 1e-3 / (components[at] + if at + 1 < count { 0.0 } else { pooled }).powi(2);
            let entry =
                |a: usize, b: usize| curvature[a][b] + f64::from(a == b) * damping * (curvature[a][a] + least(a));
            let damped = Vec::from_iter(free.iter().map(|&a| Vec::from_iter(free.iter().map(|&b| entry(a, b)))));
            let slope = Vec::from_iter(free.iter().map(|&at| slope[at]));
            let mut next = components.clone();
            for (&at, step) in free.iter().zip(matrix::apply(&matrix::inverse(&matrix::cholesky(&damped)?), &slope)) {
                // A residual variance nears its floor by tenths, since the deviance may rise steeply there.
                let lowest = if at + 1 < count { floor(at).max(next[at] / 10.0) } else { 0.0 };
                next[at] = (next[at] - step).max(lowest);
            }
            Weighted::new(design, &next).filter(|it| it.deviance < best.deviance).map(|it| (next, it, damping))
        };
        let dampings = std::iter::successors(Some(damping), |damping| Some(damping * 10.0));
        let Some((next, better, used)) = dampings.take_while(|&damping| damping < 1e7).find_map(step) else { break };
        let gain = best.deviance - better.deviance;
        (components, best, damping) = (next, better, (used / 10.0).max(1e-4));
        if gain < 1e-8 {
            break;
        }
    }
    Some(Fitted { components, gain: start - best.deviance })
}
