//! The default ranker: a weighted sum of four signals. `docs/evaluation/literature.md` says how the weights were
//! fitted.

use super::{Likeness, best_first, word_scores};
use crate::{error::Result, graph::Graph};

const RESTART: f64 = 0.3;
const STEPS: usize = 20;
/// Only so many papers, the best by walk and wording, are embedded. More raised no recall.
const SHORTLIST: usize = 200;
/// The logarithms of the walk and of the votes have a weight of 1.
const MEANING: f64 = 11.0;
const WORDING: f64 = 3.5;
/// A paper's vote grows by e with each tenth of cosine.
const SHARPNESS: f64 = 10.0;
const LEAST_WALK: f64 = 1e-4;
const LEAST_VOTES: f64 = 1e-2;

/// Minus infinity for the papers that miss the shortlist.
pub(super) fn scores(graph: &Graph, clips: &[String], likeness: Likeness) -> Result<Vec<f64>> {
    let edges = Vec::from_iter(graph.citations.keys().copied());
    let walk = Vec::from_iter(walk(graph, &edges).into_iter().map(|share| share + LEAST_WALK));
    let wording = word_scores(&clips.join(" "), &graph.papers);
    let top = wording.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let rough = Vec::from_iter(walk.iter().zip(wording).map(|(walk, wording)| walk.ln() + WORDING * wording / top));

    let others = best_first(&rough, |at| &graph.papers[at].id).into_iter().filter(|at| *at >= graph.seeds);
    let shortlist = Vec::from_iter((0..graph.seeds).chain(others.take(SHORTLIST)));
    let cosines = likeness(&Vec::from_iter(shortlist.iter().map(|at| graph.papers[*at].gist())))?;

    // The papers that are most like the clips, and near the seeds, vote for what they cite.
    let (mut say, mut votes) = (vec![0.0; walk.len()], vec![LEAST_VOTES; walk.len()]);
    for (at, cosine) in shortlist.iter().zip(&cosines) {
        say[*at] = (SHARPNESS * f64::from(*cosine)).exp() * walk[*at].sqrt();
    }
    let total: f64 = say.iter().sum();
    edges.iter().for_each(|(citing, cited)| votes[*cited] += say[*citing] / total);

    let mut scores = vec![f64::NEG_INFINITY; walk.len()];
    for (at, cosine) in shortlist.into_iter().zip(cosines) {
        scores[at] = rough[at] + MEANING * f64::from(cosine) + votes[at].ln();
    }
    Ok(scores)
}

/// Personalised PageRank, along citations in either direction.
fn walk(graph: &Graph, edges: &[(usize, usize)]) -> Vec<f64> {
    let count = graph.papers.len();
    let start = Vec::from_iter((0..count).map(|at| if at < graph.seeds { 1.0 / graph.seeds as f64 } else { 0.0 }));
    let mut degrees = vec![0.0_f64; count];
    edges.iter().flat_map(|(a, b)| [a, b]).for_each(|end| degrees[*end] += 1.0);
    (0..STEPS).fold(start.clone(), |shares, _| {
        let leaving = Vec::from_iter(
            shares.iter().zip(&degrees).map(|(share, degree)| (1.0 - RESTART) * share / degree.max(1.0)),
        );
        let mut next = Vec::from_iter(start.iter().map(|share| RESTART * share));
        for &(a, b) in edges {
            next[a] += leaving[b];
            next[b] += leaving[a];
        }
        next
    })
}
