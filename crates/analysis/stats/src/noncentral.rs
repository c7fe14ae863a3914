//! The noncentral t distribution, for the intervals of effect sizes and for power.

use statrs::function::{beta::beta_reg, gamma::ln_gamma};

use crate::tails;

/// Above this noncentrality the series is long, and the numerator's own spread is negligible.
const LARGE: f64 = 500.0;

/// The chance of a value up to `t`, by Lenth's (1989) series over the terms that carry weight.
pub(crate) fn below(t: f64, df: f64, shift: f64) -> f64 {
    if t < 0.0 {
        return 1.0 - below(-t, df, -shift);
    }
    if shift.abs() > LARGE {
        return if shift < 0.0 { 1.0 } else { tails::chi2((df * (shift / t).powi(2)).min(1e300), df) };
    }
    let (x, b, rate) = (t * t / (t * t + df), df / 2.0, (shift * shift / 2.0).max(1e-300));
    let (ln_x, ln_rest, reach) = (x.ln(), (df / (t * t + df)).ln(), 8.0 * rate.sqrt() + 15.0);
    let series = |half: f64| {
        let mut index = (rate - reach).max(0.0).floor() + half;
        let mut weight = (index * rate.ln() - rate - ln_gamma(index + 1.0)).exp();
        let a = index + 0.5;
        let mut ln_step = a * ln_x + b * ln_rest + ln_gamma(a + b) - ln_gamma(a + 1.0) - ln_gamma(b);
        let (mut beta, mut sum) = (beta_reg(a, b, x), 0.0);
        while index < rate + reach {
            sum += weight * beta;
            beta -= ln_step.exp();
            ln_step += ln_x + ((index + 0.5 + b) / (index + 1.5)).ln();
            index += 1.0;
            weight *= rate / index;
        }
        sum
    };
    let negative = if shift > 0.0 { tails::z(shift) / 2.0 } else { 1.0 - tails::z(shift) / 2.0 };
    (negative + (series(0.0) + shift.signum() * series(0.5)) / 2.0).clamp(0.0, 1.0)
}

/// The 95% interval of the noncentrality. It holds zero just where the t test has p of .05 or more.
pub(crate) fn interval(t: f64, df: f64) -> [f64; 2] {
    [0.975, 0.025].map(|chance| {
        let reach = 4.0 + 3.0 * t.abs() / df.sqrt();
        let (mut low, mut high) = (t - reach, t + reach);
        for _ in 0..42 {
            let middle = low.midpoint(high);
            *(if below(t, df, middle) > chance { &mut low } else { &mut high }) = middle;
        }
        low.midpoint(high)
    })
}
