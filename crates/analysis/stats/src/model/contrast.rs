//! Adjusted means, and the differences between them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{FittedModel, Inner, if_tested};
use crate::{
    Correction, Untestable,
    matrix::add,
    noncentral,
    pairs::{self, P},
    tails,
};

/// An adjusted mean or a contrast of several, with its t test against zero.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// In the measure's unit.
    pub estimate: f64,
    /// Its standard error.
    pub se: f64,
    /// Satterthwaite's degrees of freedom.
    pub df: f64,
    /// The estimate over its standard error.
    pub t: f64,
    /// Not corrected.
    pub p: f64,
    /// Corrected for the contrasts of its family.
    pub p_holm: f64,
    /// The same by Bonferroni's method.
    pub p_bonferroni: f64,
    /// The 95% interval, not corrected.
    pub ci: [f64; 2],
}

impl Estimate {
    pub(super) fn new(estimate: f64, se: f64, df: f64) -> Self {
        let (t, ci) = (estimate / se, tails::interval(estimate, se, df));
        let p = tails::t(t, df);
        Self { estimate, se, df, t, p, p_holm: p, p_bonferroni: p, ci }
    }

    /// The p that sentences give.
    pub fn corrected(&self, correction: Correction) -> f64 {
        P { p: self.p, p_holm: self.p_holm, p_bonferroni: self.p_bonferroni }.corrected(correction)
    }
}

/// Corrects the p values of a family of so many tests.
pub(super) fn correct(tests: Vec<&mut Estimate>, family: usize) {
    let mut all = Vec::from_iter(tests.iter().map(|test| P::new(test.p)));
    pairs::correct(all.iter_mut().collect(), family);
    tests.into_iter().zip(all).for_each(|(test, p)| (test.p_holm, test.p_bonferroni) = (p.p_holm, p.p_bonferroni));
}

/// One level of a factor minus another.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Contrast {
    /// The first level.
    pub a: String,
    /// The level that is taken from it.
    pub b: String,
    /// Whose levels they are.
    pub factor: String,
    /// The level of each other factor. Empty stands for the average over them.
    pub at: BTreeMap<String, String>,
    /// Or why there is none.
    #[serde(flatten, serialize_with = "if_tested")]
    pub test: Result<Estimate, Untestable>,
    /// How many comparisons its p is corrected for.
    pub family: usize,
    /// The adjusted means of `a` and `b`.
    #[serde(skip)]
    pub means: [Option<f64>; 2],
    #[serde(skip)]
    pub(super) factor_index: usize,
    #[serde(skip)]
    pub(super) weights: Vec<f64>,
}

pub(super) fn pairs(levels: &[usize]) -> Vec<[usize; 2]> {
    levels.iter().enumerate().flat_map(|(at, &a)| levels[at + 1..].iter().map(move |&b| [a, b])).collect()
}

impl Inner {
    pub(super) fn contrasts(&self) -> Vec<Contrast> {
        let varied = self.varied();
        let mut all = Vec::from_iter(varied.iter().flat_map(|&factor| self.family(factor, &[Vec::new()])));
        for &factor in varied.iter().filter(|_| varied.len() > 1) {
            let places = varied.iter().filter(|&&other| other != factor).fold(vec![Vec::new()], |places, &other| {
                let longer = |place: &Vec<(usize, usize)>, level: usize| [&place[..], &[(other, level)]].concat();
                places.iter().flat_map(|it| self.levels[other].iter().map(move |&level| longer(it, level))).collect()
            });
            all.extend(self.family(factor, &places));
        }
        all
    }

    fn family(&self, factor: usize, places: &[Vec<(usize, usize)>]) -> Vec<Contrast> {
        let pairs = pairs(&self.levels[factor]);
        let name = |factor: usize, level: usize| self.factors[factor].levels[level].clone();
        let contrast = |at: &Vec<(usize, usize)>, levels: [usize; 2]| {
            let sides = levels.map(|level| self.mean_at(&[&at[..], &[(factor, level)]].concat()));
            let mut weights = sides[0].clone();
            add(&mut weights, -1.0, &sides[1]);
            Contrast {
                a: name(factor, levels[0]),
                b: name(factor, levels[1]),
                factor: self.factors[factor].name.clone(),
                at: at.iter().map(|&(other, level)| (self.factors[other].name.clone(), name(other, level))).collect(),
                test: self.estimate(&weights),
                family: places.len() * pairs.len(),
                means: sides.map(|it| Some(self.value(&self.design.combination(&it).ok()?) * self.design.unit)),
                factor_index: factor,
                weights,
            }
        };
        let mut all = Vec::from_iter(places.iter().flat_map(|at| pairs.iter().map(move |&pair| contrast(at, pair))));
        let family = all.len();
        correct(all.iter_mut().filter_map(|it| it.test.as_mut().ok()).collect(), family);
        all
    }
}

impl FittedModel {
    /// Whether a contrast's two sides are different people.
    pub fn is_between(&self, contrast: &Contrast) -> bool {
        self.inner.factors[contrast.factor_index].between
    }

    /// The d<sub>z</sub> or, between groups, the d that would give a plain t test of as many people this contrast's
    /// t, with its 95% interval. It is the effect size to plan a study of the same design with.
    pub fn effect_size(&self, contrast: &Contrast) -> Result<(f64, [f64; 2]), Untestable> {
        let (test, scale) = (contrast.test?, self.per_t(contrast));
        Ok((test.t * scale, noncentral::interval(test.t, test.df).map(|end| end * scale)))
    }

    /// The [`FittedModel::effect_size`] that a contrast would have if it came out as `difference`.
    pub fn standardised(&self, contrast: &Contrast, difference: f64) -> Result<f64, Untestable> {
        Ok(difference / contrast.test?.se * self.per_t(contrast))
    }

    fn per_t(&self, contrast: &Contrast) -> f64 {
        let people = self.inner.design.places.chunk_by(|a, b| a.0 == b.0);
        let has = |own: &[(usize, usize)], sign: f64| own.iter().any(|&(_, cell)| sign * contrast.weights[cell] > 0.0);
        let [a, b] = [1.0, -1.0].map(|sign| people.clone().filter(|own| has(own, sign)).count() as f64);
        if self.is_between(contrast) { 1.0 / a + 1.0 / b } else { 2.0 / (a + b) }.sqrt()
    }
}
