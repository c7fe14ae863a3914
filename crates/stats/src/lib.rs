//! The statistics of a study, from numbers alone. See `docs/statistics.md`.
//!
//! [`Sample::new`] reduces [`Observation`]s to each participant's mean in each cell of the design, and names those
//! who lack one. [`Sample::analyse`] runs every test that fits the design, and [`Results::sentences`] words them. All
//! tests are two-sided and all intervals 95%. A test that cannot be computed is an [`Untestable`], never a NaN.

mod anova;
mod apa;
mod means;
mod order;
mod pairs;
mod ranks;
mod results;
mod sample;
mod sentence;
mod span;
mod tails;

pub use apa::Tests;
pub use means::Summary;
pub use pairs::Correction;
pub use results::Results;
pub use sample::{DesignError, Factor, Observation, Person, Sample};
pub use sentence::{Sentence, Style, digits_for, fixed};

/// Why a test has no result.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Untestable {
    #[error("there are too few participants with complete data")]
    TooFew,
    #[error("a group has no participant with complete data")]
    EmptyGroup,
    #[error("all values are the same")]
    Constant,
    #[error("every participant shows the same difference, which leaves no variance to test it against")]
    SameDifference,
    #[error("no participant's values differ")]
    NoDifference,
    #[error("the values do not vary within groups, which leaves no variance to test against")]
    NoSpread,
    #[error("everyone met the conditions in the same order, so order and condition cannot be told apart")]
    OneOrder,
    #[error("the conditions were interleaved, and so have no order")]
    Interleaved,
}

pub(crate) type Tested<T> = Result<T, Untestable>;

/// The largest magnitude among some values.
pub(crate) fn scale<'a>(values: impl IntoIterator<Item = &'a f64>) -> f64 {
    values.into_iter().fold(0.0, |most, value| most.max(value.abs()))
}

/// Whether a standard deviation is only the rounding error of values of that scale.
pub(crate) fn is_noise(deviation: f64, scale: f64) -> bool {
    deviation <= 1e-13 * scale
}
