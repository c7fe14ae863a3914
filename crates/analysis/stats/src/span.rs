//! Least squares by projection.

/// The space that some columns span, as an orthonormal basis.
#[derive(Debug, Default)]
pub(crate) struct Span(Vec<Vec<f64>>);

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Span {
    pub fn rank(&self) -> usize {
        self.0.len()
    }

    /// Adds a column of magnitude about 1, unless the others already span it.
    pub fn add(&mut self, column: Vec<f64>) {
        let rest = self.residual(column);
        let length = dot(&rest, &rest).sqrt();
        if length > 1e-7 {
            self.0.push(rest.into_iter().map(|value| value / length).collect());
        }
    }

    pub fn residual(&self, mut values: Vec<f64>) -> Vec<f64> {
        for axis in &self.0 {
            let along = dot(axis, &values);
            values.iter_mut().zip(axis).for_each(|(value, axis)| *value -= along * axis);
        }
        values
    }

    /// The sum of squares of `values` that the columns added after the rank was `since` explain.
    pub fn explained(&self, since: usize, values: &[f64]) -> f64 {
        self.0[since..].iter().map(|axis| dot(axis, values).powi(2)).sum()
    }
}
