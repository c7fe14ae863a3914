//! Tests on ranks. Ties get mid-ranks, and variances are corrected for them.

use serde::Serialize;

use crate::{Tested, Untestable, pairs::P, scale, tails};

/// Up to this many pairs, or participants in each group, p is counted and not approximated.
const EXACT: usize = 50;

/// Friedman's test, or Kruskal and Wallis's.
#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Omnibus {
    pub chi2: f64,
    pub df: usize,
    pub n: usize,
    pub p: f64,
    #[serde(flatten)]
    pub size: Size,
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Size {
    KendallW(f64),
    EpsilonSq(f64),
}

/// A test of two conditions.
#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct RankTest {
    #[serde(flatten)]
    pub statistic: Statistic,
    pub z: f64,
    #[serde(flatten)]
    pub p: P,
    pub p_exact: Option<f64>,
    pub p_normal: f64,
    pub p_normal_cc: f64,
    /// Positive if the first condition has the higher values. Equal pairs bring it nearer to 0.
    pub rank_biserial: f64,
    /// Positive if the test finds the first condition higher.
    #[serde(skip)]
    pub direction: f64,
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(untagged)]
pub(crate) enum Statistic {
    Wilcoxon { w: f64, w_plus: f64, n_nonzero: usize, zeros: usize },
    MannWhitney { u: f64, u_a: f64 },
}

/// The step that values are rounded to, so that ties survive floating point: nine decimals, unless the values are so
/// small that this would merge them, or so large that it would do nothing.
fn grain(scale: f64) -> f64 {
    let digits = scale.max(1e-200).log10().ceil() as i32;
    10_f64.powi(digits - digits.clamp(0, 4) - 9)
}

/// Each value's rank from 1, and the sum of t³ - t over the ties.
fn rank(values: &[f64], grain: f64) -> (Vec<f64>, f64) {
    let mut sorted: Vec<(f64, usize)> = values.iter().map(|value| (value / grain).round()).zip(0..).collect();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut ranks, mut ties, mut below) = (vec![0.0; values.len()], 0.0, 0.0);
    for tie in sorted.chunk_by(|a, b| a.0 == b.0) {
        let count = tie.len() as f64;
        tie.iter().for_each(|&(_, at)| ranks[at] = below + (count + 1.0) / 2.0);
        ties += count.powi(3) - count;
        below += count;
    }
    (ranks, ties)
}

/// z, and its p without and with the correction for continuity.
fn normal(from_mean: f64, variance: f64) -> (f64, f64, f64) {
    let z = from_mean / variance.sqrt();
    (z, tails::z(z), tails::z((from_mean.abs() - 0.5).max(0.0) / variance.sqrt()))
}

/// Pairs without a difference are dropped from the test. The effect size gives them the lowest ranks, as Pratt does.
pub(crate) fn wilcoxon(a: &[f64], b: &[f64]) -> Tested<RankTest> {
    if a.len() < 2 {
        return Err(Untestable::TooFew);
    }
    let grain = grain(scale(a.iter().chain(b)));
    let differences: Vec<f64> = a.iter().zip(b).map(|(a, b)| a - b).filter(|it| (it / grain).round() != 0.0).collect();
    if differences.is_empty() {
        return Err(Untestable::NoDifference);
    }
    let (ranks, ties) = rank(&Vec::from_iter(differences.iter().map(|difference| difference.abs())), grain);
    let n = ranks.len() as f64;
    let total = n * (n + 1.0) / 2.0;
    let w_plus = ranks.iter().zip(&differences).filter(|(_, it)| **it > 0.0).fold(0.0, |sum, (rank, _)| sum + rank);
    let w = w_plus.min(total - w_plus);
    let (z, p_normal, p_normal_cc) = normal(w - total / 2.0, total * (2.0 * n + 1.0) / 12.0 - ties / 48.0);
    let p_exact = (ranks.len() <= EXACT).then(|| {
        // The chance of each sum up to w over all flips of signs. Twice a mid-rank is whole.
        let mut chances = vec![0.0; (2.0 * w) as usize + 1];
        chances[0] = 0.5_f64.powi(ranks.len() as i32);
        for step in ranks.iter().map(|rank| (2.0 * rank) as usize) {
            (step..chances.len()).rev().for_each(|sum| chances[sum] += chances[sum - step]);
        }
        (2.0 * chances.iter().sum::<f64>()).min(1.0)
    });
    let statistic = Statistic::Wilcoxon { w, w_plus, n_nonzero: ranks.len(), zeros: a.len() - ranks.len() };
    let (p, direction, all) = (P::new(p_exact.unwrap_or(p_normal)), 2.0 * w_plus - total, a.len() as f64);
    let signs: f64 = differences.iter().map(|difference| difference.signum()).sum();
    let rank_biserial = (direction + (all - n) * signs) / (all * (all + 1.0) / 2.0);
    Ok(RankTest { statistic, z, p, p_exact, p_normal, p_normal_cc, rank_biserial, direction })
}

pub(crate) fn mann_whitney(a: &[f64], b: &[f64]) -> Tested<RankTest> {
    if a.len() < 2 || b.len() < 2 {
        return Err(Untestable::TooFew);
    }
    let all = [a, b].concat();
    let (ranks, ties) = rank(&all, grain(scale(&all)));
    let (na, nb, n) = (a.len() as f64, b.len() as f64, all.len() as f64);
    if ranks.iter().all(|&rank| rank == ranks[0]) {
        return Err(Untestable::Constant);
    }
    let u_a = ranks[..a.len()].iter().sum::<f64>() - na * (na + 1.0) / 2.0;
    let u = u_a.min(na * nb - u_a);
    let (z, p_normal, p_normal_cc) = normal(u - na * nb / 2.0, na * nb / 12.0 * (n + 1.0 - ties / (n * (n - 1.0))));
    let is_exact = ties == 0.0 && a.len().max(b.len()) <= EXACT;
    let p_exact = is_exact.then(|| (2.0 * at_most(u as usize, a.len(), b.len())).min(1.0));
    let (p, rank_biserial) = (P::new(p_exact.unwrap_or(p_normal_cc)), 2.0 * u_a / (na * nb) - 1.0);
    let statistic = Statistic::MannWhitney { u, u_a };
    Ok(RankTest { statistic, z, p, p_exact, p_normal, p_normal_cc, rank_biserial, direction: rank_biserial })
}

/// The chance that U is at most `u`. The counts of U are the coefficients of the Gaussian binomial; for groups of 50
/// they stay under 2^100, and are kept whole because the recurrence subtracts.
fn at_most(u: usize, na: usize, nb: usize) -> f64 {
    let (mut counts, mut all) = (vec![0_i128; u + 1], 1.0);
    counts[0] = 1;
    for step in 1..=na {
        (nb + step..=u).rev().for_each(|at| counts[at] -= counts[at - nb - step]);
        (step..=u).for_each(|at| counts[at] += counts[at - step]);
        all *= (nb + step) as f64 / step as f64;
    }
    counts.iter().sum::<i128>() as f64 / all
}

/// Each condition holds the same participants in the same order.
pub(crate) fn friedman(conditions: &[Vec<f64>]) -> Tested<Omnibus> {
    let (count, df) = (conditions[0].len(), conditions.len() - 1);
    if count < 2 {
        return Err(Untestable::TooFew);
    }
    let (n, k, grain) = (count as f64, conditions.len() as f64, grain(scale(conditions.iter().flatten())));
    let (mut sums, mut ties) = (vec![0.0; conditions.len()], 0.0);
    for person in 0..count {
        let (ranks, tied) = rank(&Vec::from_iter(conditions.iter().map(|values| values[person])), grain);
        sums.iter_mut().zip(ranks).for_each(|(sum, rank)| *sum += rank);
        ties += tied;
    }
    let untied = 1.0 - ties / (n * k * (k * k - 1.0));
    if untied <= 0.0 {
        return Err(Untestable::NoDifference);
    }
    let squares: f64 = sums.iter().map(|sum| (sum - n * (k + 1.0) / 2.0).powi(2)).sum();
    let chi2 = 12.0 * squares / (n * k * (k + 1.0)) / untied;
    Ok(Omnibus { chi2, df, n: count, p: tails::chi2(chi2, k - 1.0), size: Size::KendallW(chi2 / (n * (k - 1.0))) })
}

pub(crate) fn kruskal_wallis(groups: &[Vec<f64>]) -> Tested<Omnibus> {
    let all = groups.concat();
    if groups.iter().any(Vec::is_empty) {
        return Err(Untestable::EmptyGroup);
    }
    if all.len() <= groups.len() {
        return Err(Untestable::TooFew);
    }
    let ((ranks, ties), n, df) = (rank(&all, grain(scale(&all))), all.len() as f64, groups.len() - 1);
    if ranks.iter().all(|&rank| rank == ranks[0]) {
        return Err(Untestable::Constant);
    }
    let mut from_middle = ranks.iter().map(|rank| rank - (n + 1.0) / 2.0);
    let square = |group: &Vec<f64>| from_middle.by_ref().take(group.len()).sum::<f64>().powi(2) / group.len() as f64;
    let chi2 = 12.0 * groups.iter().map(square).sum::<f64>() / (n * (n + 1.0)) / (1.0 - ties / (n.powi(3) - n));
    Ok(Omnibus { chi2, df, n: all.len(), p: tails::chi2(chi2, df as f64), size: Size::EpsilonSq(chi2 / (n - 1.0)) })
}
