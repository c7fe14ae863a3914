//! Tail probabilities, from `statrs`. Callers pass finite statistics and positive degrees of freedom.

use statrs::distribution::{Beta, ChiSquared, ContinuousCDF, FisherSnedecor, Normal, StudentsT};

const POSITIVE: &str = "degrees of freedom are checked before a test is computed";

pub(crate) fn f(f: f64, df1: f64, df2: f64) -> f64 {
    FisherSnedecor::new(df1, df2).expect(POSITIVE).sf(f)
}

pub(crate) fn chi2(chi2: f64, df: f64) -> f64 {
    ChiSquared::new(df).expect(POSITIVE).sf(chi2)
}

/// Both tails.
pub(crate) fn t(t: f64, df: f64) -> f64 {
    2.0 * StudentsT::new(0.0, 1.0, df).expect(POSITIVE).sf(t.abs())
}

/// Both tails.
pub(crate) fn z(z: f64) -> f64 {
    2.0 * Normal::standard().sf(z.abs())
}

/// The 95% interval around an estimate with that standard error.
pub(crate) fn interval(estimate: f64, error: f64, df: f64) -> [f64; 2] {
    let half = error * critical(0.05, df);
    [estimate - half, estimate + half]
}

/// Both tails. Values outside 0 to 1 have none.
pub(crate) fn beta(value: f64, a: f64, b: f64) -> f64 {
    let below = Beta::new(a, b).expect(POSITIVE).cdf(value);
    2.0 * below.min(1.0 - below)
}

/// The t that leaves `alpha` in both tails together.
pub(crate) fn critical(alpha: f64, df: f64) -> f64 {
    StudentsT::new(0.0, 1.0, df).expect(POSITIVE).inverse_cdf(1.0 - alpha / 2.0)
}

/// The F that leaves `tail` above it.
pub(crate) fn critical_f(tail: f64, df1: f64, df2: f64) -> f64 {
    FisherSnedecor::new(df1, df2).expect(POSITIVE).inverse_cdf(1.0 - tail)
}
