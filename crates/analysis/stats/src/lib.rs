//! The statistics of a study, from numbers alone. See `docs/reference/statistics.md`.
//!
//! [`Sample::new`] reduces [`Observation`]s to each participant's mean in each cell of the design, and names those
//! who lack one. [`Sample::model`] fits the design's own [`FittedModel`], which is the main result; its documentation
//! has a whole example. [`Sample::analyse`] runs the classical tests, and [`Results::sentences`] words them.
//! [`Reliability`] is Cronbach's alpha, and [`PlannedT`] gives power. Tests are two-sided and intervals 95%, except
//! those of [`Equivalence`]. A test that cannot be computed is an [`Untestable`], never a NaN.

mod anova;
mod apa;
mod matrix;
mod means;
mod model;
mod noncentral;
mod order;
mod pairs;
mod power;
mod ranks;
mod reliability;
mod results;
mod sample;
mod sentence;
mod span;
mod tails;

pub use apa::Tests;
pub use means::Summary;
pub use model::{
    Bounds, Contrast, Effect, EffectTest, Equivalence, Estimate, FittedModel, PlanError, Planned, PlannedTest, Role,
    Variances,
};
pub use pairs::Correction;
pub use power::PlannedT;
pub use reliability::Reliability;
pub use results::Results;
pub use sample::{DesignError, Factor, Observation, Person, Sample};
pub use sentence::{Sentence, Style, digits_for, fixed, p_value};

/// Why a test has no result.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum Untestable {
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
    #[error("there are too few participants for so many terms")]
    TooFewForModel,
    #[error("only one condition has values")]
    OneCondition,
    #[error("a condition that it needs has no values")]
    EmptyCell,
    #[error("the scale has only one item")]
    OneItem,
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
