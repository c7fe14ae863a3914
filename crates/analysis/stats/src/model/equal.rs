//! The model with one residual variance and a random intercept: REML, and Satterthwaite's tests as lmerTest has them.
//!
//! A participant's `n` values split into their mean, whose variance times `n` is `σ² + n τ²`, and what is left, whose
//! variance is `σ²`. So the likelihood needs only the sums of squares of a few strata, however many people there are.

use std::collections::BTreeMap;

use super::design::Design;
use crate::{
    matrix::{self, Matrix},
    span::dot,
};

#[derive(Debug, Clone)]
pub(super) struct Equal {
    pub coefficients: Vec<f64>,
    pub residual_variance: f64,
    pub intercept_variance: f64,
    covariance: Matrix,
    /// How the coefficients' covariance changes with each variance that is not at its bound.
    slopes: Vec<Matrix>,
    /// The covariance of those variances.
    uncertainty: Matrix,
}

struct Stratum {
    /// How often `τ²` is in its variance.
    size: f64,
    count: f64,
    /// Of the columns, with the values as the last.
    squares: Matrix,
}

fn strata(design: &Design) -> Vec<Stratum> {
    let (mut strata, width) = (BTreeMap::new(), design.width() + 1);
    let mut add = |size: usize, count: f64, weight: f64, row: &[f64]| {
        let empty = || Stratum { size: size as f64, count: 0.0, squares: matrix::zeros(width, width) };
        let stratum = strata.entry(size).or_insert_with(empty);
        stratum.count += count;
        matrix::add_outer(&mut stratum.squares, weight, row, row);
    };
    for person in &design.people {
        let rows = Vec::from_iter(person.x.iter().zip(&person.y).map(|(x, &y)| [&x[..], &[y]].concat()));
        let (size, share) = (rows.len(), 1.0 / rows.len() as f64);
        let mean = matrix::combine(&vec![share; size], &rows);
        add(size, 1.0, size as f64, &mean);
        for mut row in rows {
            matrix::add(&mut row, -1.0, &mean);
            add(0, 1.0 - share, 1.0, &row);
        }
    }
    strata.into_values().collect()
}

/// The strata's squares, each with a weight.
fn weighted(strata: &[Stratum], weight: impl Fn(&Stratum) -> f64) -> Matrix {
    let mut sum = matrix::zeros(strata[0].squares.len(), strata[0].squares.len());
    for (weight, stratum) in strata.iter().map(|stratum| (weight(stratum), stratum)) {
        sum.iter_mut().zip(&stratum.squares).for_each(|(sum, row)| matrix::add(sum, weight, row));
    }
    sum
}

/// The ratio `τ² / σ²` with the least deviance: the best of a grid, since there may be two dips, and then by golden
/// sections.
fn best_ratio(deviance: impl Fn(f64) -> f64) -> f64 {
    let grid = (-14..=30).map(|step| (deviance(f64::from(step).exp()), f64::from(step)));
    let best = grid.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, step)| step);
    let (mut best, mut least, mut ends) = (best, deviance(best.exp()), [best - 1.0, best + 1.0]);
    while ends[1] - ends[0] > 1e-7 {
        let wider = usize::from(ends[1] - best > best - ends[0]);
        let next = best + 0.381_966 * (ends[wider] - best);
        match deviance(next.exp()) {
            found if found < least => (ends[1 - wider], best, least) = (best, next, found),
            _ => ends[wider] = next,
        }
    }
    if deviance(0.0) <= least + 1e-9 { 0.0 } else { best.exp() }
}

impl Equal {
    /// `None` if rounding leaves no variance.
    pub fn fit(design: &Design) -> Option<Self> {
        let (strata, width) = (strata(design), design.width());
        let free = (design.places.len() - width) as f64;
        let factor = |ratio: f64| matrix::cholesky(&weighted(&strata, |it| 1.0 / (1.0 + it.size * ratio)));
        let deviance = |ratio: f64| {
            let Some(lower) = factor(ratio) else { return f64::INFINITY };
            let spread: f64 = strata.iter().map(|it| it.count * (it.size * ratio).ln_1p()).sum();
            spread + matrix::log_determinant(&lower[..width]) + 2.0 * free * lower[width][width].ln()
        };
        let ratio = if design.is_mixed() { best_ratio(deviance) } else { 0.0 };
        let residual_variance = factor(ratio)?[width][width].powi(2) / free;
        let variance = |stratum: &Stratum| residual_variance * (1.0 + stratum.size * ratio);
        let squares = weighted(&strata, |it| 1.0 / variance(it));
        let covariance = matrix::inverse(&matrix::cholesky(&squares[..width])?);
        let coefficients = matrix::apply(&covariance, &squares[width]);

        // The derivatives of the deviance by σ² and τ². Products with `covariance` leave out the last row and column.
        let (count, residual) = (if ratio > 0.0 { 2 } else { 1 }, [&coefficients[..], &[-1.0]].concat());
        let share = |stratum: &Stratum, of: usize| if of == 0 { 1.0 } else { stratum.size };
        let firsts = Vec::from_iter((0..count).map(|a| weighted(&strata, |it| share(it, a) / variance(it).powi(2))));
        let slopes = Vec::from_iter(firsts.iter().map(|first| matrix::sandwich(&covariance, &first[..width])));
        let pulls = Vec::from_iter(firsts.iter().map(|first| matrix::apply(first, &residual)));
        let (mut expected, mut observed) = (matrix::zeros(count, count), matrix::zeros(count, count));
        for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
            let both = |it: &Stratum| share(it, a) * share(it, b) / variance(it).powi(2);
            let second = weighted(&strata, |it| both(it) / variance(it));
            let trace = strata.iter().map(|it| it.count * both(it)).sum::<f64>()
                - 2.0 * matrix::inner(&covariance, &second)
                + matrix::inner(&slopes[a], &firsts[b]);
            let fitted = matrix::form(&second, &residual) - dot(&pulls[a], &matrix::apply(&covariance, &pulls[b]));
            (expected[a][b], observed[a][b]) = (trace / 2.0, fitted - trace / 2.0);
        }
        let uncertainty = matrix::inverse(&matrix::cholesky(&observed).or_else(|| matrix::cholesky(&expected))?);
        let intercept_variance = residual_variance * ratio;
        Some(Self { coefficients, residual_variance, intercept_variance, covariance, slopes, uncertainty })
    }

    /// The variance of a combination of the coefficients, and its degrees of freedom.
    pub fn variance(&self, combination: &[f64]) -> (f64, f64) {
        let variance = matrix::form(&self.covariance, combination);
        let slopes = Vec::from_iter(self.slopes.iter().map(|slope| matrix::form(slope, combination) / variance));
        (variance, 2.0 / matrix::form(&self.uncertainty, &slopes))
    }

    /// Combinations that say the same as `hypothesis`, but are independent and have a variance of 1.
    pub fn standardised(&self, hypothesis: &[Vec<f64>]) -> Matrix {
        let axes = matrix::eigen(matrix::sandwich(hypothesis, &self.covariance)).into_iter();
        let scaled = axes.map(|(variance, axis)| Vec::from_iter(axis.iter().map(|it| it / variance.sqrt())));
        scaled.map(|axis| matrix::combine(&axis, hypothesis)).collect()
    }

    /// F and its two degrees of freedom, for standardised combinations that came out as `estimates`.
    pub fn test(&self, hypothesis: &[Vec<f64>], estimates: &[f64]) -> (f64, f64, f64) {
        let dfs = Vec::from_iter(hypothesis.iter().map(|row| self.variance(row).1));
        let count = dfs.len() as f64;
        let df = if dfs.iter().all(|df| (df - dfs[0]).abs() < 1e-6) {
            dfs[0]
        } else if dfs.iter().any(|&df| df <= 2.0) {
            2.0
        } else {
            2.0 + count / dfs.iter().map(|df| 1.0 / (df - 2.0)).sum::<f64>()
        };
        (dot(estimates, estimates) / count, count, df)
    }
}
