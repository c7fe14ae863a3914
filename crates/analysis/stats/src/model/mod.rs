//! The design's own model: a linear mixed model of each participant's mean in each condition.

mod check;
mod contrast;
mod design;
mod equal;
mod period;
mod planned;
mod robust;
mod unequal;
mod wording;

use check::Cause;
pub use contrast::{Contrast, Estimate};
use design::Design;
use equal::Equal;
pub use planned::{Bounds, Equivalence, PlanError, Planned, PlannedTest};
use robust::Robust;
use serde::Serialize;
use unequal::Fitted;

use crate::{Factor, Sample, Tested, Untestable, matrix::Matrix, span::dot, tails};

/// With fewer degrees of freedom, an interval is endless.
const FEWEST_DF: f64 = 0.5;

/// What a model assumes of the variances.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Variances {
    /// One residual variance. In R: `lmerTest::lmer` and `emmeans` with Satterthwaite's degrees of freedom, or `lm`
    /// where [`FittedModel::is_mixed`] is false.
    Equal,
    /// A residual variance for each cell, and cluster-robust tests. In R: `nlme::lme` (or `gls`) with
    /// `weights = varIdent(form = ~ 1 | cell)`, and clubSandwich's `linear_contrast` with `vcov = "CR2"`. Its F
    /// tests are Box's approximation, which `with_unequal_variances` in `tests/model_reference.R` works out.
    Unequal,
}

/// What a term of the model stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// A factor of the design, or an interaction of several.
    Condition,
    /// Whether a condition was the participant's first, second and so on, as a factor.
    Period,
    /// Where the conditions' trials were mixed: their mean place among the participant's trials, as a number.
    Trend,
    /// Something counterbalanced, as a factor.
    Material,
    /// A number.
    Covariate,
}

/// A term's type III test.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Effect {
    /// A factor's name, several joined by `:`, `period`, or the name of material or of a covariate.
    pub term: String,
    /// What it stands for.
    pub role: Role,
    /// Or why there is none.
    #[serde(flatten, serialize_with = "if_tested")]
    pub test: Result<EffectTest, Untestable>,
    #[serde(skip)]
    factors: Vec<usize>,
}

/// An F test.
#[derive(Debug, Clone, Copy, Serialize)]
#[non_exhaustive]
pub struct EffectTest {
    /// The statistic.
    pub f: f64,
    /// The term's degrees of freedom, which are whole with equal variances.
    pub df1: f64,
    /// The error's.
    pub df2: f64,
    /// Not corrected.
    pub p: f64,
}

/// What a reader must know to trust the model.
#[derive(Debug, Clone)]
enum Caution {
    Confounded { name: String, role: Role, is_wholly: bool },
    Redundant(String),
    Unknown(String),
    Lacking(String, Vec<String>),
}

#[derive(Debug, Clone)]
enum Fit {
    Equal(Equal),
    Unequal(Robust, Equal, Cause),
}

/// A linear mixed model of each participant's mean in each cell, with the conditions, the period, material and
/// covariates as fixed effects and a random intercept for each participant. Whoever lacks a cell is kept. The period
/// comes from [`crate::Observation::order`]; give it also for trials without a value.
///
/// ```
/// use sightline_stats::{Bounds, Correction, Factor, Observation, Planned, Sample};
///
/// // Participant, condition, order, dish, age and seconds.
/// let trials = [
///     ("A", 0, 1.0, "fish", 21.0, 410.0), ("A", 1, 2.0, "hen", 21.0, 392.0),
///     ("B", 1, 1.0, "fish", 34.0, 505.0), ("B", 0, 2.0, "hen", 34.0, 401.0),
///     ("C", 0, 1.0, "hen", 27.0, 352.0), ("C", 1, 2.0, "fish", 27.0, 335.0),
///     ("D", 1, 1.0, "hen", 45.0, 470.0), ("D", 0, 2.0, "fish", 45.0, 361.0),
///     ("E", 0, 1.0, "fish", 30.0, 444.0), ("E", 1, 2.0, "hen", 30.0, 419.0),
///     ("F", 1, 1.0, "hen", 23.0, 431.0),
/// ];
/// let factor = Factor { name: "condition".into(), between: false, levels: vec!["adaptive".into(), "static".into()] };
/// let observations = trials.map(|(id, level, order, _, _, value)| Observation {
///     participant: id.into(), levels: vec![level], value: Some(value), order: Some(order),
/// });
/// let sample = Sample::new(vec![factor], observations)?
///     .with_material("dish", trials.map(|trial| trial.3))?
///     .with_covariate("age", trials.map(|trial| Some(trial.4)))?;
///
/// // The error says why there is no model, and `Untestable::instead_of_model` makes a sentence of it.
/// let model = sample.model()?;
/// assert_eq!(model.formula("time"), "time ~ condition + period + dish + age + (1 | participant)");
/// let (adaptive, pair) = (model.means[0]?, model.contrasts[0].test?);
/// assert!(adaptive.ci[0] < adaptive.estimate && pair.estimate < 0.0 && pair.corrected(Correction::Holm) < 0.05);
/// let paragraph = model.sentences("s", Correction::Holm);
/// let headline = model.contrast_sentence(&model.contrasts[0], "s", Correction::Holm);
///
/// // A planned contrast. With bounds it is a test of equivalence, and with one bound of non-inferiority.
/// let weights = vec![("adaptive".into(), 1.0), ("static".into(), -1.0)];
/// let plan = Planned { name: String::new(), weights, bounds: Some(Bounds::new(None, Some(10.0))?) };
/// let tests = model.planned(&[plan])?;
/// assert!(tests[0].equivalence.is_some_and(|test| test.p < 0.05));
/// let sentences = model.planned_sentences(&tests, "s", Correction::Holm);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct FittedModel {
    /// How many people it has.
    pub participants: usize,
    /// How many of their means.
    pub observations: usize,
    /// What it assumes.
    pub variances: Variances,
    /// Whether the variance between participants came out as zero.
    #[serde(rename = "singular")]
    pub is_singular: bool,
    /// The factors, their interactions, and then all that is allowed for.
    pub effects: Vec<Effect>,
    /// For each of [`Sample::cells`], its mean over all periods and material alike, at the covariates' means.
    #[serde(skip)]
    pub means: Vec<Result<Estimate, Untestable>>,
    /// All pairs of each factor's levels: first averaged over the other factors, then at each combination of theirs.
    pub contrasts: Vec<Contrast>,
    #[serde(skip)]
    inner: Inner,
}

/// What a further contrast needs.
#[derive(Debug, Clone)]
struct Inner {
    factors: Vec<Factor>,
    cells: Vec<Vec<usize>>,
    /// Each factor's levels that have data.
    levels: Vec<Vec<usize>>,
    /// Who is kept without all their cells.
    incomplete: Vec<String>,
    digits: usize,
    design: Design,
    fit: Fit,
}

fn if_tested<T: Serialize, S: serde::Serializer>(test: &Tested<T>, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Untested {
        p: Option<f64>,
        untested_because: String,
    }
    match test {
        Ok(test) => test.serialize(serializer),
        Err(cause) => Untested { p: None, untested_because: cause.to_string() }.serialize(serializer),
    }
}

impl Sample {
    /// Fits the design's model. It has equal variances unless the data speak against that, or the design has
    /// several factors within participants, or is between groups of different sizes.
    pub fn model(&self) -> Result<FittedModel, Untestable> {
        self.model_with(None)
    }

    /// The model for planned contrasts. Nothing else guards a single contrast against variances that differ too little
    /// for the check to show it, so among more than two conditions they are taken to differ.
    pub fn model_for_contrasts(&self) -> Result<FittedModel, Untestable> {
        let design = Design::new(self)?;
        let (counts, most_each) = (design.counts(), design.people.iter().map(|rows| rows.cells.len()).max());
        let conditions = if design.is_mixed() { most_each.unwrap_or(0) } else { counts.len() };
        let is_needed = conditions > 2 && counts.iter().all(|&count| count >= 3);
        let robust = is_needed.then(|| self.model_with(Some(Variances::Unequal)).ok()).flatten();
        robust.map_or_else(|| self.model(), Ok)
    }

    /// As [`Sample::model`], but with the variances that a plan has settled beforehand, if any.
    pub fn model_with(&self, variances: Option<Variances>) -> Result<FittedModel, Untestable> {
        let mut inner = Inner::new(self)?;
        let (design, mut intercept_variance) = (&inner.design, inner.equal().intercept_variance);
        let unequal = match variances {
            None => inner.check(),
            Some(Variances::Equal) => None,
            Some(Variances::Unequal) if design.counts().contains(&1) => return Err(Untestable::TooFewForModel),
            Some(Variances::Unequal) => {
                Some((Cause::Asked, unequal::fit(design, inner.pooled()).ok_or(Untestable::NoSpread)?))
            }
        };
        if let Some((cause, Fitted { components, .. })) = &unequal {
            let robust = Robust::new(design, components).ok_or(Untestable::NoSpread)?;
            (inner.fit, intercept_variance) =
                (Fit::Unequal(robust, inner.equal().clone(), *cause), components[components.len() - 1]);
        }
        let cell = |at: usize| Vec::from_iter((0..inner.cells.len()).map(|cell| f64::from(cell == at)));
        Ok(FittedModel {
            participants: design.people.len(),
            observations: design.places.len(),
            variances: if unequal.is_some() { Variances::Unequal } else { Variances::Equal },
            is_singular: design.is_mixed() && intercept_variance == 0.0,
            effects: inner.effects(),
            means: (0..inner.cells.len()).map(|at| inner.estimate(&cell(at))).collect(),
            contrasts: inner.contrasts(),
            inner,
        })
    }
}

impl FittedModel {
    /// Whether it has a random intercept, which it has not where nobody has two cells.
    pub fn is_mixed(&self) -> bool {
        self.inner.design.is_mixed()
    }

    /// In the notation of R's lme4, with the terms that could be estimated.
    pub fn formula(&self, measure: &str) -> String {
        let factors = self.inner.varied().into_iter().map(|factor| self.inner.factors[factor].name.as_str());
        let factors = Vec::from_iter(factors).join(" * ");
        let others = self.inner.design.terms.iter().map(|term| term.name.as_str());
        let terms = [factors.as_str()].into_iter().chain(others).chain(self.is_mixed().then_some("(1 | participant)"));
        format!("{measure} ~ {}", Vec::from_iter(terms).join(" + "))
    }
}

impl Inner {
    fn new(sample: &Sample) -> Tested<Self> {
        let (design, cells) = (Design::new(sample)?, sample.cells());
        let has_data = |factor: usize, level: usize| {
            cells.iter().zip(&design.columns).any(|(cell, column)| cell[factor] == level && column.is_some())
        };
        let levels = sample.factors.iter().enumerate();
        let levels =
            levels.map(|(at, it)| (0..it.levels.len()).filter(|&level| has_data(at, level)).collect()).collect();
        // A cell that nobody has is nobody's lack.
        let lacks = |own: &&[(usize, usize)]| {
            let is_own = |cell: &Vec<usize>| sample.group(cell) == sample.people[own[0].0].levels;
            own.len() < cells.iter().zip(&design.columns).filter(|(cell, it)| it.is_some() && is_own(cell)).count()
        };
        let incomplete = design.places.chunk_by(|a, b| a.0 == b.0).filter(lacks);
        let incomplete = incomplete.map(|own| sample.people[own[0].0].id.clone()).collect();
        let fit = Equal::fit(&design).ok_or(Untestable::NoSpread)?;
        let digits = crate::digits_for([design.unit * fit.residual_variance.sqrt()]);
        let (factors, fit) = (sample.factors.clone(), Fit::Equal(fit));
        Ok(Self { factors, cells, levels, incomplete, digits, design, fit })
    }

    fn equal(&self) -> &Equal {
        let (Fit::Equal(equal) | Fit::Unequal(_, equal, _)) = &self.fit;
        equal
    }

    /// The factors that have data at several levels.
    fn varied(&self) -> Vec<usize> {
        (0..self.factors.len()).filter(|&factor| self.levels[factor].len() > 1).collect()
    }

    /// Every set of them, the main effects first.
    fn sets(&self) -> Vec<Vec<usize>> {
        let varied = self.varied();
        let members = |set: usize| varied.iter().enumerate().filter(move |(at, _)| set >> at & 1 == 1).map(|it| *it.1);
        let mut sets = Vec::from_iter((1..1 << varied.len()).map(|set| Vec::from_iter(members(set))));
        sets.sort_by_key(Vec::len);
        sets
    }

    /// The cells' weights in the mean at some factors' levels, over all levels of the others alike.
    fn mean_at(&self, at: &[(usize, usize)]) -> Vec<f64> {
        let weight = |(factor, level): (usize, &usize)| match at.iter().find(|(given, _)| *given == factor) {
            Some((_, wanted)) => f64::from(level == wanted),
            None => f64::from(self.levels[factor].contains(level)) / self.levels[factor].len() as f64,
        };
        self.cells.iter().map(|cell| cell.iter().enumerate().map(weight).product()).collect()
    }

    /// The cells' weights in each difference, or difference of differences, between the pairs that `pairs` chooses
    /// from each factor's levels.
    fn differences(&self, set: &[usize], pairs: impl Fn(&[usize]) -> Vec<[usize; 2]>) -> Matrix {
        let all = self.mean_at(&[]);
        set.iter().fold(vec![all], |rows, &factor| {
            let (pairs, count) = (pairs(&self.levels[factor]), self.levels[factor].len() as f64);
            let crossed = |row: &Vec<f64>, [a, b]: [usize; 2]| {
                let sign = |cell: &Vec<usize>| f64::from(cell[factor] == a) - f64::from(cell[factor] == b);
                row.iter().zip(&self.cells).map(|(weight, cell)| weight * count * sign(cell)).collect()
            };
            rows.iter().flat_map(|row| pairs.iter().map(move |&pair| crossed(row, pair))).collect()
        })
    }

    /// One residual variance for each cell, and then the intercept's.
    fn pooled(&self) -> Vec<f64> {
        let Equal { residual_variance, intercept_variance, .. } = *self.equal();
        [vec![residual_variance; self.design.counts().len()], vec![intercept_variance]].concat()
    }

    /// A combination of the coefficients, in units of [`Design::unit`].
    fn value(&self, combination: &[f64]) -> f64 {
        let coefficients = match &self.fit {
            Fit::Equal(fit) => &fit.coefficients,
            Fit::Unequal(fit, ..) => &fit.coefficients,
        };
        dot(combination, &self.design.start) / self.design.unit + dot(combination, coefficients)
    }

    /// Of the cells' means with these weights.
    fn estimate(&self, weights: &[f64]) -> Tested<Estimate> {
        let (combination, unit) = (self.design.combination(weights)?, self.design.unit);
        let pooled = self.equal().variance(&combination);
        let (variance, df) = if let Fit::Unequal(fit, ..) = &self.fit { fit.variance(&combination) } else { pooled };
        if variance <= robust::SMALL * pooled.0 {
            return Err(Untestable::NoSpread);
        }
        if !(df >= FEWEST_DF && df.is_finite() && variance.is_finite()) {
            return Err(Untestable::TooFewForModel);
        }
        Ok(Estimate::new(self.value(&combination) * unit, variance.sqrt() * unit, df))
    }

    fn test(&self, hypothesis: &[Vec<f64>]) -> Tested<EffectTest> {
        let hypothesis = self.equal().standardised(hypothesis);
        let estimates = Vec::from_iter(hypothesis.iter().map(|row| self.value(row)));
        let (f, df1, df2) = match &self.fit {
            Fit::Equal(fit) => fit.test(&hypothesis, &estimates),
            Fit::Unequal(fit, ..) => fit.test(&hypothesis, &estimates).ok_or(Untestable::NoSpread)?,
        };
        if !(df2 >= FEWEST_DF && df2.is_finite() && f.is_finite()) {
            return Err(Untestable::TooFewForModel);
        }
        Ok(EffectTest { f, df1, df2, p: tails::f(f, df1, df2) })
    }

    fn effects(&self) -> Vec<Effect> {
        let of_conditions = self.sets().into_iter().map(|factors| {
            let rows = self.differences(&factors, |levels| levels[1..].iter().map(|&it| [it, levels[0]]).collect());
            let hypothesis: Tested<Matrix> = rows.iter().map(|row| self.design.combination(row)).collect();
            let term = Vec::from_iter(factors.iter().map(|&factor| self.factors[factor].name.as_str())).join(":");
            Effect { term, role: Role::Condition, test: hypothesis.and_then(|it| self.test(&it)), factors }
        });
        let others = self.design.terms.iter().map(|term| Effect {
            term: term.name.clone(),
            role: term.role,
            test: self.test(&term.hypothesis),
            factors: Vec::new(),
        });
        of_conditions.chain(others).collect()
    }
}
