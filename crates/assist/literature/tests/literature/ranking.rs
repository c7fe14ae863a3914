//! Belief propagation against exact marginals, and what each ranker heeds.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sightline_literature::{Graph, Paper, Ranker, marginals};

/// By summing over every assignment.
fn exact(priors: &[f64], factors: &[(usize, usize, f64)]) -> Vec<f64> {
    let weight = |states: usize| {
        let chance = |is_so: bool, chance: f64| if is_so { chance } else { 1.0 - chance };
        let own = priors.iter().enumerate().map(|(at, prior)| chance(states >> at & 1 == 1, *prior));
        own.chain(factors.iter().map(|(a, b, agree)| chance(states >> a & 1 == states >> b & 1, *agree)))
            .product::<f64>()
    };
    let sum = |mask: usize| (0..1 << priors.len()).filter(|states| states & mask == mask).map(weight).sum::<f64>();
    (0..priors.len()).map(|at| sum(1 << at) / sum(0)).collect()
}

fn worst_error(priors: &[f64], factors: &[(usize, usize, f64)]) -> f64 {
    marginals(priors, factors)
        .iter()
        .zip(exact(priors, factors))
        .map(|(own, exact)| (own - exact).abs())
        .fold(0.0, f64::max)
}

#[test]
fn marginals_are_exact_on_trees_and_close_on_a_loop() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for count in (1..=10).cycle().take(100) {
        let priors = Vec::from_iter((0..count).map(|_| random.random_range(0.01..0.99)));
        let factors =
            Vec::from_iter((1..count).map(|at| (random.random_range(0..at), at, random.random_range(0.05..0.95))));
        assert!(worst_error(&priors, &factors) < 1e-8, "{priors:?} {factors:?}");
    }
    assert!(worst_error(&[0.99, 0.5, 0.5, 0.5], &[(0, 1, 0.6), (1, 2, 0.6), (2, 3, 0.6), (3, 0, 0.6)]) < 1e-3);
    let star = marginals(&[0.99; 5000], &Vec::from_iter((1..5000).map(|leaf| (0, leaf, 0.9))));
    assert!(star.iter().all(|chance| (0.99..=1.0).contains(chance)));
}

/// The first paper is the seed. A text's cosine is the number in it.
fn ranked(ranker: Ranker, titles: &[&str], citations: &[(usize, usize, &[&str])]) -> Vec<(usize, f64)> {
    let papers = titles.iter().enumerate().map(|(at, title)| Paper {
        id: format!("p{at}"),
        title: (*title).into(),
        ..Paper::default()
    });
    let citations =
        citations.iter().map(|(a, b, contexts)| ((*a, *b), contexts.iter().map(|it| (*it).into()).collect()));
    let graph = Graph { papers: papers.collect(), seeds: 1, citations: citations.collect() };
    ranker
        .rank(&graph, &["clip".into()], &mut |texts| Ok(texts.iter().map(|text| text.parse().unwrap()).collect()))
        .unwrap()
}

#[test]
fn a_citation_weighs_its_mean_similarity_times_the_sigmoid_of_shared_references() {
    let sigmoid = |shared: f64| 1.0 / (1.0 + (-shared).exp());
    let agree = |similarity: f64, shared: f64| 0.5 + 0.16 * similarity * sigmoid(shared);
    let factors = [(0, 1, agree(0.625, 1.0)), (0, 2, agree(0.375, 0.0)), (1, 2, agree(0.375, 0.0))];
    let expected = marginals(&[0.99, 0.5, 0.5], &factors);
    let found = ranked(Ranker::Belief, &["0.5", "0.5", "0.25"], &[(0, 1, &["1", "0.5"]), (0, 2, &[]), (1, 2, &[])]);
    assert_eq!(Vec::from_iter(found.iter().map(|(at, _)| *at)), [1, 2]);
    assert!(found.iter().all(|(at, score)| (score - expected[*at]).abs() < 1e-9), "{found:?} {expected:?}");
}

#[test]
fn the_default_ranker_heeds_meaning_and_nearness_and_breaks_ties_by_id() {
    let citations: [(usize, usize, &[&str]); 4] = [(1, 0, &[]), (2, 0, &[]), (3, 0, &[]), (4, 3, &[])];
    let found = ranked(Ranker::Blend, &["0.9", "0.3", "0.3", "0.6", "0.3"], &citations);
    assert_eq!(Vec::from_iter(found.into_iter().map(|(at, _)| at)), [3, 1, 2, 4]);
}
