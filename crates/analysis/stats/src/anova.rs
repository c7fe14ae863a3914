//! Analysis of variance for any mix of factors within and between participants.
//!
//! Each set of within-factors turns a participant's values into orthonormal contrasts. The between-factors are then
//! fitted to those, with type III sums of squares. One-way, two-way, repeated-measures and mixed ANOVA are all cases
//! of this. A set of factors is a bit mask.

use serde::Serialize;

use crate::{
    Person, Sample, Tested, Untestable, is_noise,
    means::mean,
    scale,
    span::{Span, dot},
    tails,
};

/// A main effect or an interaction.
#[derive(Debug, Clone)]
pub(crate) struct Effect {
    pub factors: Vec<usize>,
    pub test: Tested<FTest>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct FTest {
    pub f: f64,
    pub df1: usize,
    pub df2: usize,
    pub p: f64,
    pub partial_eta_sq: f64,
    /// Only where a factor is within participants.
    #[serde(flatten)]
    pub sphericity: Option<Sphericity>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Sphericity {
    pub gg_epsilon: f64,
    pub p_gg: f64,
    /// Absent with one contrast, which is always spherical, and where the contrasts' covariance is singular.
    pub mauchly: Option<Mauchly>,
    #[serde(skip)]
    pub contrasts: usize,
    /// The correction is made whatever Mauchly's test shows.
    #[serde(skip)]
    pub is_planned: bool,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Mauchly {
    pub w: f64,
    pub chi2: f64,
    pub df: usize,
    pub p: f64,
}

impl Sphericity {
    /// Whether Mauchly's test rejects it, or cannot be computed.
    pub(crate) fn is_doubtful(&self) -> bool {
        self.mauchly.is_none_or(|mauchly| mauchly.p < 0.05)
    }
}

impl FTest {
    pub fn new(squares: f64, df1: usize, error: f64, df2: usize) -> Self {
        let f = squares / df1 as f64 / (error / df2 as f64);
        let p = tails::f(f, df1 as f64, df2 as f64);
        Self { f, df1, df2, p, partial_eta_sq: squares / (squares + error), sphericity: None }
    }

    /// Greenhouse and Geisser's correction, if it was planned or Mauchly's test shows a need for it.
    pub fn correction(&self) -> Option<Sphericity> {
        self.sphericity.filter(|it| it.contrasts > 1 && (it.is_planned || it.is_doubtful()))
    }

    /// The p that is reported.
    pub fn decisive_p(&self) -> f64 {
        self.correction().map_or(self.p, |correction| correction.p_gg)
    }
}

/// Main effects first. Factors of one level take no part.
pub(crate) fn anova(sample: &Sample) -> Vec<Effect> {
    let members = |set: usize| (0..sample.factors.len()).filter(move |factor| set >> factor & 1 == 1);
    let mut sets: Vec<usize> = (1..1 << sample.factors.len()).collect();
    sets.retain(|&set| members(set).all(|factor| sample.factors[factor].levels.len() > 1));
    sets.sort_by_key(|set| set.count_ones());
    let between = sample.factors.iter().enumerate().filter(|(_, it)| it.between).map(|(at, _)| 1 << at).sum();
    let model = Anova { sample, people: sample.complete().collect(), between };
    sets.into_iter().map(|set| Effect { factors: members(set).collect(), test: model.test(set) }).collect()
}

struct Anova<'a> {
    sample: &'a Sample,
    people: Vec<&'a Person>,
    between: usize,
}

impl Anova<'_> {
    fn test(&self, set: usize) -> Tested<FTest> {
        let (within, term) = (set & !self.between, set & self.between);
        let mut full = Span::default();
        let terms = || (0..=self.between).filter(|other| other & !self.between == 0);
        terms().for_each(|other| self.add(&mut full, other));
        let groups = self.sample.factors.iter().filter(|it| it.between).map(|it| it.levels.len()).product();
        if self.people.len() <= full.rank() {
            return Err(Untestable::TooFew);
        }
        if full.rank() < groups {
            return Err(Untestable::EmptyGroup);
        }
        let values = Vec::from_iter(self.people.iter().flat_map(|person| person.values.iter().flatten().copied()));
        if values.iter().all(|&value| value == values[0]) {
            return Err(Untestable::Constant);
        }

        let scores = self.contrasts(within, mean(&values));
        let residuals: Vec<Vec<f64>> = scores.iter().map(|score| full.residual(score.clone())).collect();
        let error: f64 = residuals.iter().map(|residual| dot(residual, residual)).sum();
        // Type III: a term is fitted after all the others.
        let mut span = Span::default();
        terms().filter(|&other| other != term).for_each(|other| self.add(&mut span, other));
        let before = span.rank();
        self.add(&mut span, term);
        let squares: f64 = scores.iter().map(|score| span.explained(before, score)).sum();

        let free = self.people.len() - groups;
        let (df1, df2) = (scores.len() * (span.rank() - before), scores.len() * free);
        let is_nothing = |squares: f64| is_noise((squares / df2 as f64).sqrt(), scale(&values));
        if is_nothing(error) {
            return Err(match within {
                0 => Untestable::NoSpread,
                _ if scores.iter().all(|score| is_nothing(dot(score, score))) => Untestable::NoDifference,
                _ => Untestable::SameDifference,
            });
        }
        let mut test = FTest::new(squares, df1, error, df2);
        test.sphericity = (within != 0).then(|| sphericity(&test, &residuals, error, free, self.sample.own_cells()));
        Ok(test)
    }

    /// Adds a column for each contrast of a set of between-factors. Over the groups, each adds up to zero.
    fn add(&self, span: &mut Span, set: usize) {
        let mut columns = vec![vec![1.0; self.people.len()]];
        for (at, factor) in self.sample.factors.iter().enumerate().filter(|(at, _)| set >> at & 1 == 1) {
            let count = factor.levels.len();
            let crossed = |column: &Vec<f64>, row: usize| {
                column
                    .iter()
                    .zip(&self.people)
                    .map(|(it, person)| it * helmert(count, row, person.levels[at]))
                    .collect()
            };
            columns = columns.iter().flat_map(|it| (1..count).map(move |row| crossed(it, row))).collect();
        }
        columns.into_iter().for_each(|column| span.add(column));
    }

    /// For each orthonormal contrast of a set of within-factors, each participant's score.
    fn contrasts(&self, set: usize, centre: f64) -> Vec<Vec<f64>> {
        let cells = self.sample.cells();
        let mut contrasts = vec![vec![1.0; cells.len()]];
        for (at, factor) in self.sample.factors.iter().enumerate().filter(|(_, factor)| !factor.between) {
            let count = factor.levels.len();
            let rows = if set >> at & 1 == 1 { 1..count } else { 0..1 };
            let crossed = |contrast: &Vec<f64>, row: usize| {
                contrast.iter().zip(&cells).map(|(weight, cell)| weight * helmert(count, row, cell[at])).collect()
            };
            contrasts = contrasts.iter().flat_map(|it| rows.clone().map(move |row| crossed(it, row))).collect();
        }
        let score = |contrast: &[f64], person: &Person| {
            contrast.iter().zip(&person.values).filter_map(|(weight, value)| Some(weight * ((*value)? - centre))).sum()
        };
        contrasts.iter().map(|contrast| self.people.iter().map(|person| score(contrast, person)).collect()).collect()
    }
}

/// An entry of Helmert's orthonormal matrix, whose first row is constant.
fn helmert(size: usize, row: usize, column: usize) -> f64 {
    let length = ((row * (row + 1)) as f64).sqrt();
    match row {
        0 => 1.0 / (size as f64).sqrt(),
        _ if column < row => 1.0 / length,
        _ if column == row => -(row as f64) / length,
        _ => 0.0,
    }
}

fn sphericity(test: &FTest, residuals: &[Vec<f64>], error: f64, free: usize, cells: usize) -> Sphericity {
    let (contrasts, d) = (residuals.len(), residuals.len() as f64);
    // The covariance of the contrasts, scaled so that it is the identity under sphericity.
    let row = |a: &Vec<f64>| residuals.iter().map(|b| dot(a, b) / error * d).collect();
    let covariance: Vec<Vec<f64>> = residuals.iter().map(row).collect();
    let gg_epsilon = (d / covariance.iter().map(|row| dot(row, row)).sum::<f64>()).min(1.0);
    let p_gg = tails::f(test.f, test.df1 as f64 * gg_epsilon, test.df2 as f64 * gg_epsilon);
    let mauchly = log_determinant(covariance).filter(|_| (2..=free).contains(&contrasts)).map(|log_w| {
        // Box's expansion to the second order, as R and pingouin have it.
        let (free, df) = (free as f64, contrasts * (contrasts + 1) / 2 - 1);
        let rho = 1.0 - (2.0 * d * d + d + 2.0) / (6.0 * d * free);
        let cubic = 2.0 * d.powi(3) + 6.0 * d * d + 3.0 * cells as f64 + 2.0;
        let weight = (d + 2.0) * (d - 1.0) * (d - 2.0) * cubic / (288.0 * (free * d * rho).powi(2));
        let chi2 = (-free * rho * log_w).max(0.0);
        let (first, second) = (tails::chi2(chi2, df as f64), tails::chi2(chi2, df as f64 + 4.0));
        Mauchly { w: log_w.exp(), chi2, df, p: (first + weight * (second - first)).clamp(0.0, 1.0) }
    });
    Sphericity { gg_epsilon, p_gg, mauchly, contrasts, is_planned: false }
}

/// Of a symmetric matrix with a mean diagonal of 1; `None` if it is singular.
fn log_determinant(mut rows: Vec<Vec<f64>>) -> Option<f64> {
    let mut sum = 0.0;
    while let Some(last) = rows.pop() {
        let pivot = Some(last[rows.len()]).filter(|&pivot| pivot > 1e-12)?;
        for (row, share) in rows.iter_mut().zip(&last) {
            row.iter_mut().zip(&last).for_each(|(value, other)| *value -= share / pivot * other);
        }
        sum += pivot.ln();
    }
    Some(sum)
}
