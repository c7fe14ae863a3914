//! Counterbalanced and shuffled orders.

use std::ops::Deref;

use sha2::{Digest, Sha256};

/// What a study file calls them. The first is the default.
pub(crate) const NAMES: [&str; 4] = ["latin-square", "permutation", "shuffle", "fixed"];

/// What tells each of a study's groups from the others, and the sequence in which participants are given them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Orders {
    pub(crate) labels: Vec<Vec<String>>,
    pub(crate) sequence: Vec<usize>,
}

impl Orders {
    /// Every group once, such that a study that stops early is as balanced as it can be. Recordings hold the groups'
    /// numbers, so those must stay as they are even if this changes.
    pub fn sequence(&self) -> impl Iterator<Item = usize> {
        self.sequence.iter().copied()
    }
}

/// Groups that are given out by their numbers.
impl From<Vec<Vec<String>>> for Orders {
    fn from(labels: Vec<Vec<String>>) -> Self {
        Self { sequence: (0..labels.len()).collect(), labels }
    }
}

impl Deref for Orders {
    type Target = [Vec<String>];

    fn deref(&self) -> &Self::Target {
        &self.labels
    }
}

impl IntoIterator for Orders {
    type Item = Vec<String>;
    type IntoIter = std::vec::IntoIter<Vec<String>>;

    fn into_iter(self) -> Self::IntoIter {
        self.labels.into_iter()
    }
}

/// A balanced Latin square (Williams's design): each of `n` items is in every position, and follows every other
/// item, equally often. That takes `n` orders when `n` is even, and `2n` when it is odd.
pub(crate) fn latin_square(n: usize) -> Vec<Vec<usize>> {
    let first = |place: usize| if place % 2 == 1 { place.div_ceil(2) } else { n - place / 2 };
    let mut orders: Vec<Vec<usize>> = Vec::new();
    for shift in 0..n {
        let order: Vec<usize> = (0..n).map(|place| (first(place) + shift) % n).collect();
        orders.push(order.clone());
        if n % 2 == 1 && n > 1 {
            orders.push(order.into_iter().rev().collect());
        }
    }
    orders
}

/// The row of [`latin_square`] that orders the materials, such as talks, of someone whose conditions are in `row`.
///
/// Within each `round`, the rows together pair every condition with every material equally often. They also have
/// every order of materials once if `n` is odd, and all but one if it is even, which is the most that such a square
/// allows. Over all rounds, each row meets each row once.
pub(crate) fn partner(n: usize, row: usize, round: usize) -> usize {
    if n.is_multiple_of(2) {
        let step = if row < n / 2 { row } else { n / 2 + (row + 1) % (n / 2) };
        return (row + step + round) % n;
    }
    // Odd rows run backwards. A material is then a fixed step from its condition if both rows run the same way, and
    // has a fixed sum with it if they do not.
    let (shift, backwards, opposed) = (row / 2, row % 2, round % 2);
    let own = shift * (2 - opposed) + round / 2 + n - backwards;
    2 * (own % n) + (backwards ^ opposed)
}

/// Every order of `n` items. Each `n` in turn are rotations of one, and so have every item in every position.
pub(crate) fn permutations(n: usize) -> Vec<Vec<usize>> {
    let mut cycles = vec![vec![0]];
    for item in 1..n {
        let inserted = |cycle: &[usize], at: usize| [&cycle[..at], &[item], &cycle[at..]].concat();
        cycles = cycles.iter().flat_map(|cycle| (1..=item).rev().map(move |at| inserted(cycle, at))).collect();
    }
    cycles.iter().flat_map(|cycle| (0..n).map(move |by| [&cycle[by..], &cycle[..by]].concat())).collect()
}

/// `0..n` sorted by SHA-256, so that a seed gives the same order in every version of every library.
pub(crate) fn shuffled(n: usize, seed: u64, purpose: &str) -> Vec<usize> {
    let mut order: Vec<usize> = (0..n).collect();
    order.sort_by_cached_key(|item| Sha256::digest(format!("{seed} {purpose} {item}")));
    order
}

/// Which of a block's `n` orders a group gets, when the blocks before have `earlier` combinations. All combinations
/// come up, and each `n` groups in turn have each of this block's orders once.
pub(crate) fn cross(group: usize, earlier: usize, n: usize) -> usize {
    let common = (1..=n).map(|times| times * earlier).find(|multiple| multiple % n == 0).unwrap_or(1);
    let group = group % (earlier * n);
    (group + group / common) % n
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn permutations_are_all_there_and_balanced_early() {
        for (n, count) in [(1, 1), (2, 2), (3, 6), (4, 24), (6, 720)] {
            let orders = permutations(n);
            assert_eq!((orders.len(), BTreeSet::from_iter(&orders).len()), (count, count));
            for (square, place) in orders.chunks(n).flat_map(|square| (0..n).map(move |place| (square, place))) {
                assert_eq!(BTreeSet::from_iter(square.iter().map(|order| order[place])).len(), n);
            }
        }
    }

    #[test]
    fn shuffles_are_even() {
        let orders: Vec<_> = (0..6000).map(|seed| shuffled(3, seed, "x")).collect();
        for order in permutations(3) {
            assert!((900..1100).contains(&orders.iter().filter(|other| **other == order).count()));
        }
    }

    #[test]
    fn crossing_meets_every_combination_and_keeps_each_block_balanced() {
        for (earlier, n) in (1..=12).flat_map(|earlier| (1..=12).map(move |n| (earlier, n))) {
            let picks: Vec<_> = (0..earlier * n).map(|group| (group % earlier, cross(group, earlier, n))).collect();
            assert_eq!(BTreeSet::from_iter(&picks).len(), earlier * n);
            assert!(picks.chunks(n).all(|round| BTreeSet::from_iter(round.iter().map(|pick| pick.1)).len() == n));
        }
    }

    #[test]
    fn positions_and_neighbours_are_equally_common() {
        for n in 2..=12 {
            let orders = latin_square(n);
            let times = 1 + n % 2;
            assert_eq!(orders.len(), n * times);
            for (a, b) in (0..n).flat_map(|a| (0..n).map(move |b| (a, b))) {
                assert_eq!(orders.iter().filter(|order| order[b] == a).count(), times);
                let follows = orders.iter().flat_map(|order| order.windows(2)).filter(|pair| *pair == [a, b]).count();
                assert_eq!(follows, if a == b { 0 } else { times });
            }
        }
    }
}
