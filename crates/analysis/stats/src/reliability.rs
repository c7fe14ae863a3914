//! How well the items of a scale agree.

use serde::Serialize;

use crate::{
    Sentence, Untestable, is_noise,
    means::variance,
    scale,
    sentence::{fraction, words},
    tails,
};

/// Cronbach's alpha.
///
/// ```
/// let answers = [vec![1.0, 2.0, 2.0], vec![3.0, 3.0, 4.0], vec![5.0, 4.0, 5.0], vec![2.0, 3.0, 2.0]];
/// let found = sightline_stats::Reliability::of(&answers)?;
/// assert!(found.sentence().to_string().starts_with("Cronbach’s α = .93"));
/// # Ok::<(), sightline_stats::Untestable>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reliability {
    /// At most 1, and negative where the items disagree.
    pub alpha: f64,
    /// Feldt's 95% interval, which takes the rows to be independent.
    pub ci: [f64; 2],
    /// How many items the scale has.
    pub items: usize,
    /// How many rows were used.
    pub n: usize,
}

impl Reliability {
    /// Takes a row for each respondent, with each item as it is scored: reversed and weighted already. A row that is
    /// shorter than the longest, or that holds a NaN, is left out.
    pub fn of(rows: &[Vec<f64>]) -> Result<Self, Untestable> {
        let items = rows.iter().map(Vec::len).max().unwrap_or(0);
        let rows = Vec::from_iter(rows.iter().filter(|row| row.len() == items && row.iter().all(|it| it.is_finite())));
        if rows.len() < 3 {
            return Err(Untestable::TooFew);
        }
        if items < 2 {
            return Err(Untestable::OneItem);
        }
        let totals = Vec::from_iter(rows.iter().map(|row| row.iter().sum::<f64>()));
        if is_noise(variance(&totals).sqrt(), scale(rows.iter().copied().flatten())) {
            return Err(Untestable::Constant);
        }
        let own: f64 = (0..items).map(|item| variance(&Vec::from_iter(rows.iter().map(|row| row[item])))).sum();
        let (count, df) = (items as f64, rows.len() as f64 - 1.0);
        let alpha = (count / (count - 1.0) * (1.0 - own / variance(&totals))).min(1.0);
        let ci = [0.025, 0.975].map(|tail| 1.0 - (1.0 - alpha) * tails::critical_f(tail, df, df * (count - 1.0)));
        Ok(Self { alpha, ci, items, n: rows.len() })
    }

    /// In APA style.
    pub fn sentence(&self) -> Sentence {
        let ([alpha, low, high], Self { items, n, .. }) = ([self.alpha, self.ci[0], self.ci[1]].map(fraction), self);
        words(format!("Cronbach’s α = {alpha}, 95% CI [{low}, {high}] ({items} items, *n* = {n})."))
    }
}
