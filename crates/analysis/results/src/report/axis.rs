//! Round numbers for a figure's scale.

use sightline_stats::fixed;

/// Numbers along one side of a figure.
pub(super) struct Axis {
    first: f64,
    step: f64,
    steps: usize,
}

impl Axis {
    /// From a round number to a round number, in about `steps` steps of 1, 2 or 5 times a power of ten.
    pub fn covering(mut low: f64, mut high: f64, steps: f64, whole: bool) -> Self {
        if high - low <= 1e-9 * high.abs().max(low.abs()) {
            let margin = (high.abs() / 10.0).max(1.0);
            (low, high) = (if low >= 0.0 { (low - margin).max(0.0) } else { low - margin }, high + margin);
        }
        let rough = (high - low) / steps;
        let power = 10_f64.powi(rough.log10().floor() as i32);
        let step = [1.0, 2.0, 5.0].into_iter().map(|times| times * power).find(|&step| step >= rough);
        let step = step.unwrap_or(10.0 * power).max(if whole { 1.0 } else { 0.0 });
        let first = (low / step + 1e-9).floor();
        Self { first: first * step, step, steps: ((high / step - 1e-9).ceil() - first).clamp(1.0, 40.0) as usize }
    }

    /// From 0 at its start to 1 at its end.
    pub fn share(&self, value: f64) -> f64 {
        (value - self.first) / (self.step * self.steps as f64)
    }

    /// Each tick's share and label.
    pub fn ticks(&self) -> Vec<(f64, String)> {
        let digits = (-self.step.log10() - 1e-9).ceil().clamp(0.0, 15.0) as usize;
        let tick = |at: usize| (at as f64 / self.steps as f64, fixed(self.first + at as f64 * self.step, digits));
        (0..=self.steps).map(tick).collect()
    }
}
