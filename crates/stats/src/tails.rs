//! Tail probabilities, from `statrs`. Callers pass finite statistics and positive degrees of freedom.

use statrs::distribution::{ChiSquared, ContinuousCDF, FisherSnedecor, Normal, StudentsT};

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
    let half = error * StudentsT::new(0.0, 1.0, df).expect(POSITIVE).inverse_cdf(0.975);
    [estimate - half, estimate + half]
}
