//! Synergi's ranker: loopy belief propagation, with each citation weighted by its words and by shared references.

use std::collections::HashMap;

use super::Likeness;
use crate::{error::Result, graph::Graph};

const SEED_PRIOR: f64 = 0.99;
/// The paper leaves open how a weight becomes a factor. Here a citation of weight 1 makes its two papers agree with a
/// probability this much over a half.
const COUPLING: f64 = 0.16;
const MAX_SWEEPS: usize = 200;
const TOLERANCE: f64 = 1e-9;
/// Keeps the product of a hub's messages finite.
const MAX_ODDS: f64 = 1e100;

/// Each paper's probability of being relevant.
pub(super) fn scores(graph: &Graph, likeness: Likeness) -> Result<Vec<f64>> {
    let titles = graph.papers.iter().map(|paper| paper.name().to_owned());
    let cosines = likeness(&Vec::from_iter(titles.chain(graph.citations.values().flatten().cloned())))?;
    let (of_titles, mut of_contexts) = cosines.split_at(graph.papers.len());
    let references = references(graph);
    let factors = graph.citations.iter().map(|(&(citing, cited), contexts)| {
        let own = of_contexts.split_off(..contexts.len()).unwrap_or_default();
        let similarity = (own.iter().sum::<f32>() + of_titles[citing] + of_titles[cited]) / (own.len() + 2) as f32;
        let shared = references[citing].iter().filter(|it| references[cited].binary_search(it).is_ok()).count();
        let weight = f64::from(similarity.max(0.0)) / (1.0 + (-(shared as f64)).exp());
        (citing, cited, 0.5 + COUPLING * weight)
    });
    let priors = Vec::from_iter((0..graph.papers.len()).map(|at| if at < graph.seeds { SEED_PRIOR } else { 0.5 }));
    Ok(marginals(&priors, &Vec::from_iter(factors)))
}

/// What each paper is known to cite, inside the graph or not, as sorted numbers.
fn references(graph: &Graph) -> Vec<Vec<usize>> {
    let mut numbers = HashMap::<&str, usize>::from_iter(graph.papers.iter().map(|paper| paper.id.as_str()).zip(0..));
    let mut references = vec![Vec::new(); graph.papers.len()];
    graph.citations.keys().for_each(|(citing, cited)| references[*citing].push(*cited));
    for (paper, own) in graph.papers.iter().zip(&mut references) {
        for id in &paper.references {
            let next = numbers.len();
            own.push(*numbers.entry(id).or_insert(next));
        }
        own.sort_unstable();
        own.dedup();
    }
    references
}

/// The probability that each variable is true, by the sum-product rule, which is exact on a tree. A factor is two
/// variables' places and the probability that they agree. All probabilities lie strictly between 0 and 1.
pub fn marginals(priors: &[f64], factors: &[(usize, usize, f64)]) -> Vec<f64> {
    // Beliefs and messages are odds, so that a sweep needs no logarithm.
    let mut messages = vec![[1.0; 2]; factors.len()];
    let beliefs = |messages: &[[f64; 2]]| {
        let mut odds = Vec::from_iter(priors.iter().map(|prior| prior / (1.0 - prior)));
        for (&(a, b, _), [to_a, to_b]) in factors.iter().zip(messages) {
            odds[a] = (odds[a] * to_a).clamp(1.0 / MAX_ODDS, MAX_ODDS);
            odds[b] = (odds[b] * to_b).clamp(1.0 / MAX_ODDS, MAX_ODDS);
        }
        odds
    };
    for _ in 0..MAX_SWEEPS {
        let (mut odds, mut change) = (beliefs(&messages), 0.0_f64);
        for (&(a, b, agree), [to_a, to_b]) in factors.iter().zip(&mut messages) {
            let pass = |odds: f64| (agree * odds + 1.0 - agree) / ((1.0 - agree) * odds + agree);
            let (of_a, of_b) = (odds[a] / *to_a, odds[b] / *to_b);
            let (new_a, new_b) = (pass(of_b), pass(of_a));
            change = change.max((new_a - *to_a).abs()).max((new_b - *to_b).abs());
            (*to_a, *to_b, odds[a], odds[b]) =
                (new_a, new_b, (of_a * new_a).min(MAX_ODDS), (of_b * new_b).min(MAX_ODDS));
        }
        if change < TOLERANCE {
            break;
        }
    }
    beliefs(&messages).into_iter().map(|odds| odds / (1.0 + odds)).collect()
}
