//! How many participants a comparison of two conditions needs.

use crate::{noncentral, tails};

/// More than this many are never advised.
const MOST: usize = 1_000_000;

/// A two-sided t test that is being planned.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PlannedT {
    /// The difference over the deviation of the differences, or over that within groups. Its sign does not matter.
    pub effect: f64,
    /// Whether the two conditions have different participants.
    pub between: bool,
    /// The level of significance, above 0 and below 1.
    pub alpha: f64,
    /// The degrees of freedom that go into what the model allows for, such as the period and the material.
    pub spent_df: usize,
}

impl PlannedT {
    /// The chance of a significant result with `count` participants in each condition.
    pub fn power(&self, count: usize) -> f64 {
        let (count, groups) = (count.max(2) as f64, if self.between { 2.0 } else { 1.0 });
        let (df, shift) = (groups * (count - 1.0) - self.spent_df as f64, self.effect.abs() * (count / groups).sqrt());
        if df < 1.0 {
            return 0.0;
        }
        let critical = tails::critical(self.alpha, df);
        1.0 - noncentral::below(critical, df, shift) + noncentral::below(-critical, df, shift)
    }

    /// The fewest participants in each condition that give so much power. `None` if a million are too few.
    pub fn needed(&self, power: f64) -> Option<usize> {
        let mut doubling = std::iter::successors(Some(2), |&count| (count < MOST).then_some(MOST.min(2 * count)));
        let mut enough = doubling.find(|&count| self.power(count) >= power)?;
        let mut too_few = enough / 2;
        while enough - too_few > 1 {
            let middle = too_few.midpoint(enough);
            *(if self.power(middle) >= power { &mut enough } else { &mut too_few }) = middle;
        }
        Some(enough)
    }
}
