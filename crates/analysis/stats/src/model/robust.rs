//! Standard errors from how much the participants really differ, whatever the model assumes: the CR2 estimator with
//! Satterthwaite's degrees of freedom (Pustejovsky and Tipton, 2018), as clubSandwich has them.
//!
//! On complete data without a period, a contrast's test is the paired t test or Welch's, and an effect's test within
//! participants is the ANOVA with Greenhouse and Geisser's correction.

use super::{design::Design, unequal::Weighted};
use crate::{
    matrix::{self, Matrix},
    span::dot,
};

#[derive(Debug, Clone)]
pub(super) struct Robust {
    pub coefficients: Vec<f64>,
    covariance: Matrix,
    /// The factor of the inverse of the covariance that the model assumes.
    lower: Matrix,
    people: Vec<Influence>,
}

/// Of one participant, in coordinates in which the model makes their values and the coefficients standard normal.
#[derive(Debug, Clone)]
struct Influence {
    x: Matrix,
    /// What each of their residuals adds to the coefficients' error.
    effects: Matrix,
}

impl Robust {
    /// `components` are each cell's residual variance, and then the intercept's.
    pub fn new(design: &Design, components: &[f64]) -> Option<Self> {
        let Weighted { coefficients, lower, .. } = Weighted::new(design, components)?;
        let (mut meat, mut people) = (matrix::zeros(design.width(), design.width()), Vec::new());
        for person in &design.people {
            let size = person.cells.len();
            let mut assumed = vec![vec![components[components.len() - 1]; size]; size];
            person.cells.iter().enumerate().for_each(|(at, &cell)| assumed[at][at] += components[cell]);
            let (mut x, mut rest, mut variances) = (Matrix::new(), Vec::new(), Vec::new());
            for (variance, mut axis) in matrix::eigen(assumed) {
                let variance = Some(variance).filter(|&variance| variance > 0.0)?;
                axis.iter_mut().for_each(|value| *value /= variance.sqrt());
                let row = matrix::combine(&axis, &person.x);
                rest.push(dot(&axis, &person.y) - dot(&row, &coefficients));
                x.push(matrix::solve_lower(&lower, &row));
                variances.push(variance);
            }
            let effects = Vec::from_iter(enlargement(&x, &variances).iter().map(|row| matrix::combine(row, &x)));
            let error = matrix::combine(&rest, &effects);
            matrix::add_outer(&mut meat, 1.0, &error, &error);
            people.push(Influence { x, effects });
        }
        Some(Self { coefficients, covariance: meat, lower, people })
    }

    /// The variance of a combination of the coefficients, and its degrees of freedom.
    pub fn variance(&self, combination: &[f64]) -> (f64, f64) {
        let row = matrix::solve_lower(&self.lower, combination);
        // The estimator is a quadratic form in the errors. These are the traces of its matrix and of the square.
        let (mut trace, mut squares, mut shared) = (0.0, 0.0, matrix::zeros(row.len(), row.len()));
        for person in &self.people {
            let weights = matrix::apply(&person.effects, &row);
            let fitted = matrix::combine(&weights, &person.x);
            let (whole, taken) = (dot(&weights, &weights), dot(&fitted, &fitted));
            trace += whole - taken;
            squares += whole * (whole - 2.0 * taken);
            matrix::add_outer(&mut shared, 1.0, &fitted, &fitted);
        }
        (matrix::form(&self.covariance, &row), trace * trace / (squares + matrix::inner(&shared, &shared)))
    }

    /// F and its two degrees of freedom by Box's approximation, for combinations that came out as `estimates`, and that
    /// would be independent with a variance of 1 if one residual variance held. `None` if none of them varies.
    pub fn test(&self, hypothesis: &[Vec<f64>], estimates: &[f64]) -> Option<(f64, f64, f64)> {
        let rows = Vec::from_iter(hypothesis.iter().map(|row| matrix::solve_lower(&self.lower, row)));
        let mut axes = matrix::eigen(matrix::sandwich(&rows, &self.covariance));
        axes.retain(|(variance, _)| *variance > SMALL);
        let sum =
            |of: &dyn Fn(f64, &[f64]) -> f64| axes.iter().map(|(variance, axis)| of(*variance, axis)).sum::<f64>();
        let (total, squares) = (sum(&|variance, _| variance), sum(&|variance, _| variance.powi(2)));
        let noise = sum(&|variance, axis| variance.powi(2) / self.variance(&matrix::combine(axis, hypothesis)).1);
        (!axes.is_empty()).then(|| (dot(estimates, estimates) / total, total * total / squares, total * total / noise))
    }
}

/// A share of a variance that is only rounding.
pub(super) const SMALL: f64 = 1e-9;

/// Residuals are smaller than errors, because the fit follows them. This makes up for that, a row for each residual.
fn enlargement(x: &[Vec<f64>], variances: &[f64]) -> Matrix {
    let mut left = matrix::cross(x, x);
    for (a, row) in left.iter_mut().enumerate() {
        let entries = row.iter_mut().enumerate();
        entries.for_each(|(b, value)| *value = variances[a] * variances[b] * (f64::from(a == b) - *value));
    }
    let mut enlargement = matrix::zeros(x.len(), x.len());
    for (size, axis) in matrix::eigen(left) {
        let scaled = Vec::from_iter(axis.iter().zip(variances).map(|(value, variance)| value * variance));
        if size > SMALL * dot(&scaled, &scaled) {
            matrix::add_outer(&mut enlargement, 1.0 / size.sqrt(), &scaled, &axis);
        }
    }
    enlargement
}
