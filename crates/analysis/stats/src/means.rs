//! Means, their intervals, and t tests.

use serde::Serialize;

use crate::{Tested, Untestable, is_noise, noncentral, pairs::P, scale, tails};

/// One or more values in brief.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// How many.
    pub n: usize,
    /// Their mean.
    pub mean: f64,
    /// Their median.
    pub median: f64,
    /// Their standard deviation over n - 1, from two values up.
    pub sd: Option<f64>,
    /// The mean's 95% confidence interval, from two values up.
    pub ci: Option<[f64; 2]>,
}

impl Summary {
    /// `None` if there are no values.
    pub fn of(values: &[f64]) -> Option<Self> {
        let (n, mut sorted) = (values.len(), values.to_vec());
        sorted.sort_by(f64::total_cmp);
        let median = sorted.get(n / 2)?.midpoint(sorted[(n - 1) / 2]);
        let sd = (n > 1).then(|| variance(values).sqrt()).map(|sd| if is_noise(sd, scale(values)) { 0.0 } else { sd });
        let ci = sd.map(|sd| tails::interval(mean(values), sd / (n as f64).sqrt(), n as f64 - 1.0));
        Some(Self { n, mean: mean(values), median, sd, ci })
    }
}

/// Of the first values minus the second.
#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct TTest {
    pub t: f64,
    pub df: f64,
    #[serde(flatten)]
    pub p: P,
    pub difference: f64,
    pub difference_ci: [f64; 2],
    #[serde(flatten)]
    pub size: Size,
    /// From the noncentral t with the test's own t and degrees of freedom, so that the two agree.
    pub cohen_ci: [f64; 2],
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Size {
    /// Over the deviation of the differences.
    CohenDz(f64),
    /// Over the pooled deviation.
    CohenD(f64),
}

pub(crate) fn mean(values: &[f64]) -> f64 {
    // The second pass takes out the rounding error of the first, so that equal values have themselves as their mean.
    let rough = values.iter().sum::<f64>() / values.len() as f64;
    rough + values.iter().map(|value| value - rough).sum::<f64>() / values.len() as f64
}

pub(crate) fn variance(values: &[f64]) -> f64 {
    let mean = mean(values);
    values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (values.len() as f64 - 1.0)
}

pub(crate) fn paired_t(a: &[f64], b: &[f64]) -> Tested<TTest> {
    if a.len() < 2 {
        return Err(Untestable::TooFew);
    }
    let differences: Vec<f64> = a.iter().zip(b).map(|(a, b)| a - b).collect();
    let (n, difference, sd) = (a.len() as f64, mean(&differences), variance(&differences).sqrt());
    let scale = scale(a.iter().chain(b));
    if is_noise(sd, scale) {
        let is_zero = is_noise(difference.abs(), scale);
        return Err(if is_zero { Untestable::NoDifference } else { Untestable::SameDifference });
    }
    Ok(t_test(difference, sd / n.sqrt(), n - 1.0, sd, Size::CohenDz))
}

pub(crate) fn welch_t(a: &[f64], b: &[f64]) -> Tested<TTest> {
    if a.len() < 2 || b.len() < 2 {
        return Err(Untestable::TooFew);
    }
    let (na, nb, va, vb) = (a.len() as f64, b.len() as f64, variance(a), variance(b));
    let pooled = (((na - 1.0) * va + (nb - 1.0) * vb) / (na + nb - 2.0)).sqrt();
    if is_noise(pooled, scale(a.iter().chain(b))) {
        return Err(Untestable::NoSpread);
    }
    let (difference, squared_error) = (mean(a) - mean(b), va / na + vb / nb);
    let share = va / na / squared_error;
    let df = 1.0 / (share.powi(2) / (na - 1.0) + (1.0 - share).powi(2) / (nb - 1.0));
    Ok(t_test(difference, squared_error.sqrt(), df, pooled, Size::CohenD))
}

fn t_test(difference: f64, error: f64, df: f64, sd: f64, size: fn(f64) -> Size) -> TTest {
    let (t, difference_ci) = (difference / error, tails::interval(difference, error, df));
    let (size, cohen_ci) = (size(difference / sd), noncentral::interval(t, df).map(|end| end * error / sd));
    TTest { t, df, p: P::new(tails::t(t, df)), difference, difference_ci, size, cohen_ci }
}
