//! Contrasts that were planned, and tests of equivalence.

use serde::Serialize;

use super::{Estimate, FittedModel, Inner, contrast::correct, if_tested};
use crate::{Untestable, matrix::add, scale, tails};

/// Why a planned contrast makes no sense.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PlanError {
    /// A weight's name, and the names that there are.
    #[error("`{0}` is no condition or level; there are {1}")]
    Unknown(String, String),
    /// Two factors have a level of that name.
    #[error("several factors have the level `{0}`; write it as FACTOR:{0}")]
    Ambiguous(String),
    /// It would test a mean, or nothing, and not a difference.
    #[error("the weights of a contrast must add up to 0 without all being 0, such as 1, -0.5 and -0.5")]
    Weights,
    /// They hold no value.
    #[error("equivalence needs a lower bound, an upper bound or both, and the lower must be below the upper")]
    Bounds,
}

/// The differences that are too small to matter, in the measure's unit.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Bounds {
    pub(super) low: Option<f64>,
    pub(super) high: Option<f64>,
}

impl Bounds {
    /// With one bound, the test is of non-inferiority: that the difference is above `low`, or below `high`.
    pub fn new(low: Option<f64>, high: Option<f64>) -> Result<Self, PlanError> {
        let is_sound = low.or(high).is_some() && low.iter().chain(&high).all(|bound| bound.abs() <= 1e100);
        let is_ordered = low.zip(high).is_none_or(|(low, high)| low < high);
        if is_sound && is_ordered { Ok(Self { low, high }) } else { Err(PlanError::Bounds) }
    }

    /// From minus `margin` to `margin`.
    pub fn within(margin: f64) -> Result<Self, PlanError> {
        Self::new(Some(-margin), Some(margin))
    }
}

/// A one-sided test against each bound (TOST), of which the weaker counts.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Equivalence {
    /// What was tested against.
    #[serde(flatten)]
    pub bounds: Bounds,
    /// The estimate minus the nearer bound, over its standard error.
    pub t: f64,
    /// Below .05, the difference is shown to lie within the bounds. It is not corrected.
    pub p: f64,
    /// The 90% interval, which lies within the bounds just then.
    pub ci90: [f64; 2],
}

impl Estimate {
    /// Tests whether it lies within the bounds.
    pub fn equivalence(&self, bounds: Bounds) -> Equivalence {
        let above = bounds.low.map_or(f64::INFINITY, |low| (self.estimate - low) / self.se);
        let below = bounds.high.map_or(f64::INFINITY, |high| (high - self.estimate) / self.se);
        let (inside, half) = (above.min(below), self.se * tails::critical(0.1, self.df));
        let tail = tails::t(inside, self.df) / 2.0;
        let (t, p) = (if above < below { above } else { -below }, if inside > 0.0 { tail } else { 1.0 - tail });
        Equivalence { bounds, t, p, ci90: [self.estimate - half, self.estimate + half] }
    }
}

/// A contrast that the plan names.
#[derive(Debug, Clone, PartialEq)]
pub struct Planned {
    /// What sentences call it. Empty stands for its weights in words, such as `gaze − head`.
    pub name: String,
    /// They add up to 0. Each is of one of [`crate::Sample::cell_names`], or of a level (`gaze`, or `mode:gaze`)
    /// averaged over the other factors.
    pub weights: Vec<(String, f64)>,
    /// If it is to be tested for equivalence too.
    pub bounds: Option<Bounds>,
}

/// What became of a [`Planned`] contrast.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct PlannedTest {
    /// Never empty.
    pub name: String,
    /// Its p is corrected for all the contrasts that were planned with it.
    #[serde(flatten, serialize_with = "if_tested")]
    pub test: Result<Estimate, Untestable>,
    /// Where there are bounds and a test.
    pub equivalence: Option<Equivalence>,
}

impl FittedModel {
    /// Tests a family of contrasts.
    pub fn planned(&self, plans: &[Planned]) -> Result<Vec<PlannedTest>, PlanError> {
        let mut tests = plans.iter().map(|plan| self.inner.planned(plan)).collect::<Result<Vec<_>, _>>()?;
        correct(tests.iter_mut().filter_map(|it| it.test.as_mut().ok()).collect(), plans.len());
        Ok(tests)
    }

    /// A test of equivalence for each pair of a factor's levels, averaged over the other factors.
    pub fn equivalences(&self, bounds: Bounds) -> Vec<PlannedTest> {
        let pairs = self.contrasts.iter().filter(|pair| pair.at.is_empty());
        Vec::from_iter(pairs.map(|pair| PlannedTest {
            name: format!("{} − {}", pair.a, pair.b),
            test: pair.test,
            equivalence: pair.test.ok().map(|test| test.equivalence(bounds)),
        }))
    }
}

impl Inner {
    fn planned(&self, plan: &Planned) -> Result<PlannedTest, PlanError> {
        let given = || plan.weights.iter().map(|(_, weight)| weight);
        let (sum, largest) = (given().sum::<f64>(), scale(given()));
        // Thirds are typed as 0.333 or 0.33.
        if !(sum.abs() <= 0.0101 * largest && (1e-9..=1e9).contains(&largest)) {
            return Err(PlanError::Weights);
        }
        let negative: f64 = given().filter(|weight| **weight < 0.0).sum();
        let mut weights = vec![0.0; self.cells.len()];
        for (name, weight) in &plan.weights {
            let exact = if *weight < 0.0 { weight * (1.0 - sum / negative) } else { *weight };
            add(&mut weights, exact, &self.mean_at(&self.named(name)?));
        }
        if scale(&weights) < 1e-9 * largest {
            return Err(PlanError::Weights);
        }
        let test = self.estimate(&weights);
        let equivalence = plan.bounds.zip(test.ok()).map(|(bounds, test)| test.equivalence(bounds));
        let name = if plan.name.is_empty() { in_words(&plan.weights) } else { plan.name.clone() };
        Ok(PlannedTest { name, test, equivalence })
    }

    /// The levels that a name stands for.
    fn named(&self, name: &str) -> Result<Vec<(usize, usize)>, PlanError> {
        let plain = |text: &str| text.trim().to_lowercase().replace(" / ", "/");
        let is_meant = |text: &str| plain(text) == plain(name);
        let words = |cell: &&Vec<usize>| {
            Vec::from_iter(cell.iter().zip(&self.factors).map(|(&level, it)| it.levels[level].as_str())).join(" / ")
        };
        if let Some(cell) = self.cells.iter().find(|cell| is_meant(&words(cell))) {
            return Ok(cell.iter().copied().enumerate().collect());
        }
        let all = self.factors.iter().enumerate().flat_map(|(factor, it)| {
            it.levels.iter().enumerate().map(move |(level, own)| ((factor, level), &it.name, own.as_str()))
        });
        let meant = all.clone().filter(|(_, factor, level)| is_meant(level) || is_meant(&format!("{factor}:{level}")));
        match Vec::from_iter(meant.map(|(at, ..)| at)) {
            none if none.is_empty() => {
                Err(PlanError::Unknown(name.into(), Vec::from_iter(all.map(|it| it.2)).join(", ")))
            }
            one if one.len() == 1 => Ok(one),
            _ => Err(PlanError::Ambiguous(name.into())),
        }
    }
}

fn in_words(weights: &[(String, f64)]) -> String {
    let terms = weights.iter().filter(|(_, weight)| *weight != 0.0).map(|(name, weight)| {
        let size =
            if weight.abs() == 1.0 { String::new() } else { format!("{} × ", crate::sentence::short(weight.abs())) };
        format!(" {} {size}{name}", if *weight < 0.0 { '−' } else { '+' })
    });
    String::from_iter(terms).trim_start_matches(" +").trim_start().into()
}
