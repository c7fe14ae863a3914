//! Whether one residual variance will do.

use super::{Inner, contrast::pairs, robust::Robust, unequal};
use crate::tails;

/// With fewer participants in a cell, its variance says too little.
const FEWEST: usize = 3;
/// Of the likelihood-ratio test of a variance for each cell.
const LEVEL_OF_CELLS: f64 = 0.05;
/// Of the check of the differences' variances, over all of them.
const LEVEL_OF_DIFFERENCES: f64 = 0.01;
/// A variance that is off by less than this factor does a test no harm.
const HARMLESS: f64 = 1.15;

/// Why each cell has a variance of its own.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Cause {
    Asked,
    /// No check is sensitive enough where a small group has the large variance.
    UnequalGroups,
    /// Nor where one of several factors within participants affects each person differently.
    Factorial,
    /// The likelihood-ratio test's statistic, degrees of freedom and p.
    Cells(f64, usize, f64),
    Differences,
}

impl Inner {
    /// The variances of each cell, if they are needed.
    pub(super) fn check(&self) -> Option<(Cause, unequal::Fitted)> {
        let (counts, pooled) = (self.design.counts(), self.pooled());
        let (fewest, most) = (*counts.iter().min()?, *counts.iter().max()?);
        let has_unequal_groups = !self.design.is_mixed() && 4 * most > 5 * fewest;
        // Two conditions have only one difference, so pooling does not change its variance.
        if fewest < FEWEST || counts.len() == 2 && !has_unequal_groups {
            return None;
        }
        let fitted = unequal::fit(&self.design, pooled.clone())?;
        let p = tails::chi2(fitted.gain, counts.len() as f64 - 1.0);
        let within = self.varied().into_iter().filter(|&factor| !self.factors[factor].between).count();
        let cause = match () {
            () if has_unequal_groups => Cause::UnequalGroups,
            () if within > 1 => Cause::Factorial,
            () if p < LEVEL_OF_CELLS => Cause::Cells(fitted.gain, counts.len() - 1, p),
            () if self.varied().into_iter().any(|factor| self.has_odd_difference(factor, &pooled)) => {
                Cause::Differences
            }
            () => return None,
        };
        Some((cause, fitted))
    }

    /// Whether some difference varies between participants clearly more, or less, than one variance predicts, as where
    /// two conditions are alike for each person, or the people of one group differ more. Otherwise its variance is
    /// a part of the pooled one, and so their ratio has a beta distribution.
    fn has_odd_difference(&self, factor: usize, pooled: &[f64]) -> bool {
        if !self.design.is_mixed() || !self.factors[factor].between && self.levels[factor].len() < 3 {
            return false;
        }
        let Some(robust) = Robust::new(&self.design, pooled) else { return false };
        let probes = self.differences(&[factor], pairs).into_iter();
        let probes = Vec::from_iter(probes.filter_map(|weights| self.design.combination(&weights).ok()));
        probes.iter().any(|combination| {
            let (pooled, pooled_df) = self.equal().variance(combination);
            let (own, df) = robust.variance(combination);
            let (ratio, rest) = (own / pooled, pooled_df - df);
            rest >= 1.0
                && df > 0.0
                && !(1.0 / HARMLESS..HARMLESS).contains(&ratio)
                && tails::beta(ratio * df / pooled_df, df / 2.0, rest / 2.0)
                    < LEVEL_OF_DIFFERENCES / probes.len() as f64
        })
    }
}
