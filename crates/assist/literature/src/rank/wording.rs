//! BM25: how well the words of each paper's title and abstract match a text's.

use std::collections::HashMap;

use crate::{
    paper::Paper,
    text::{is_function_word, singular, words},
};

const K1: f64 = 1.2;
const B: f64 = 0.75;

pub(crate) fn word_scores(text: &str, papers: &[Paper]) -> Vec<f64> {
    let (text, mut terms) = (text.to_lowercase(), HashMap::new());
    // By first byte and length, which spares most words the hashing.
    let mut may_match = [0_u64; 256];
    let shape = |word: &str| (usize::from(word.as_bytes()[0]), 1_u64 << word.len().min(63));
    for term in words(&text).filter(|word| !is_function_word(word)).map(singular) {
        let next = terms.len();
        terms.entry(term).or_insert(next);
        may_match[shape(term).0] |= shape(term).1;
    }
    let (mut spread, mut found) = (vec![0.0; terms.len()], Vec::new());
    for paper in papers {
        let (mut length, mut matched) = (0.0, Vec::new());
        for part in [&paper.title, &paper.summary] {
            for word in words(&part.to_lowercase()).map(singular) {
                length += 1.0;
                if may_match[shape(word).0] & shape(word).1 != 0 {
                    matched.extend(terms.get(word).copied());
                }
            }
        }
        matched.sort_unstable();
        matched.chunk_by(usize::eq).for_each(|run| spread[run[0]] += 1.0);
        found.push((length, matched));
    }
    let count = papers.len() as f64;
    let rarity = Vec::from_iter(spread.iter().map(|spread: &f64| (1.0 + (count - spread + 0.5) / (spread + 0.5)).ln()));
    let mean_length = found.iter().map(|(length, _)| length).sum::<f64>() / count;
    let score = |(length, matched): &(f64, Vec<usize>)| {
        let damping = K1 * (1.0 - B + B * length / mean_length);
        let of_term = |run: &[usize]| rarity[run[0]] * run.len() as f64 * (K1 + 1.0) / (run.len() as f64 + damping);
        matched.chunk_by(usize::eq).map(of_term).sum()
    };
    found.iter().map(score).collect()
}
