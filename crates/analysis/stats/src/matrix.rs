//! The little linear algebra that the models need, on small symmetric matrices.

use crate::span::dot;

/// A list of rows.
pub(crate) type Matrix = Vec<Vec<f64>>;

pub(crate) fn zeros(rows: usize, columns: usize) -> Matrix {
    vec![vec![0.0; columns]; rows]
}

pub(crate) fn apply(matrix: &[Vec<f64>], vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

/// The quadratic form `vector' matrix vector`.
pub(crate) fn form(matrix: &[Vec<f64>], vector: &[f64]) -> f64 {
    matrix.iter().zip(vector).map(|(row, value)| value * dot(row, vector)).sum()
}

/// Each row of `a` times each row of `b`, which is `a b'`.
pub(crate) fn cross(a: &[Vec<f64>], b: &[Vec<f64>]) -> Matrix {
    a.iter().map(|row| apply(b, row)).collect()
}

/// `outer inner outer'`, for a symmetric `inner`.
pub(crate) fn sandwich(outer: &[Vec<f64>], inner: &[Vec<f64>]) -> Matrix {
    cross(&cross(outer, inner), outer)
}

/// The sum of the products of corresponding entries.
pub(crate) fn inner(a: &[Vec<f64>], b: &[Vec<f64>]) -> f64 {
    a.iter().zip(b).map(|(a, b)| dot(a, b)).sum()
}

pub(crate) fn add(sum: &mut [f64], weight: f64, vector: &[f64]) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += weight * value);
}

/// Adds `weight a b'`.
pub(crate) fn add_outer(sum: &mut [Vec<f64>], weight: f64, a: &[f64], b: &[f64]) {
    sum.iter_mut().zip(a).filter(|(_, value)| **value != 0.0).for_each(|(row, value)| add(row, weight * value, b));
}

/// The rows, each times its weight, added up.
pub(crate) fn combine(weights: &[f64], rows: &[Vec<f64>]) -> Vec<f64> {
    let mut sum = vec![0.0; rows.first().map_or(0, Vec::len)];
    weights.iter().zip(rows).for_each(|(&weight, row)| add(&mut sum, weight, row));
    sum
}

/// The lower triangle `L` with `L L' = matrix`, each row ending at the diagonal. `None` unless it is positive definite.
pub(crate) fn cholesky(matrix: &[Vec<f64>]) -> Option<Matrix> {
    let mut lower = Matrix::with_capacity(matrix.len());
    for (at, given) in matrix.iter().enumerate() {
        let mut row = solve_lower(&lower, given);
        let rest = Some(given[at] - dot(&row, &row)).filter(|&rest| rest > 1e-15 * given[at] && rest.is_finite())?;
        row.push(rest.sqrt());
        lower.push(row);
    }
    Some(lower)
}

/// `x` with `lower x = vector`.
pub(crate) fn solve_lower(lower: &[Vec<f64>], vector: &[f64]) -> Vec<f64> {
    let mut found = Vec::with_capacity(lower.len() + 1);
    for (at, row) in lower.iter().enumerate() {
        found.push((vector[at] - dot(row, &found)) / row[at]);
    }
    found
}

/// Of the matrix that `lower` is the factor of.
pub(crate) fn log_determinant(lower: &[Vec<f64>]) -> f64 {
    lower.iter().enumerate().map(|(at, row)| 2.0 * row[at].ln()).sum()
}

/// Of the matrix that `lower` is the factor of.
pub(crate) fn inverse(lower: &[Vec<f64>]) -> Matrix {
    let columns = Vec::from_iter(identity(lower.len()).iter().map(|unit| solve_lower(lower, unit)));
    cross(&columns, &columns)
}

pub(crate) fn identity(size: usize) -> Matrix {
    (0..size).map(|row| (0..size).map(|column| f64::from(row == column)).collect()).collect()
}

/// Each eigenvalue with its vector, by Jacobi's rotations, which keep small eigenvalues accurate beside large ones.
pub(crate) fn eigen(mut matrix: Matrix) -> Vec<(f64, Vec<f64>)> {
    const MAX_SWEEPS: usize = 40;
    let (size, mut vectors) = (matrix.len(), identity(matrix.len()));
    for _ in 0..MAX_SWEEPS {
        let mut is_diagonal = true;
        for (a, b) in (0..size).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let (first, second, off) = (matrix[a][a], matrix[b][b], matrix[a][b]);
            if off.abs() <= 1e-14 * (first * second).abs().sqrt() + 1e-100 {
                continue;
            }
            is_diagonal = false;
            let cotangent = (second - first) / (2.0 * off);
            let tangent = cotangent.signum() / (cotangent.abs() + cotangent.hypot(1.0));
            let cosine = 1.0 / (1.0 + tangent * tangent).sqrt();
            let rotate = |x: f64, y: f64| (cosine * (x - tangent * y), cosine * (tangent * x + y));
            for rows in [&mut matrix, &mut vectors] {
                let (above, below) = rows.split_at_mut(b);
                above[a].iter_mut().zip(&mut below[0]).for_each(|(x, y)| (*x, *y) = rotate(*x, *y));
            }
            matrix.iter_mut().for_each(|row| (row[a], row[b]) = rotate(row[a], row[b]));
            (matrix[a][b], matrix[b][a]) = (0.0, 0.0);
        }
        if is_diagonal {
            break;
        }
    }
    vectors.into_iter().enumerate().map(|(at, vector)| (matrix[at][at], vector)).collect()
}
