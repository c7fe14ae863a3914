//! The levels of one factor against each other, with corrections for making several comparisons.

use serde::Serialize;

use crate::{
    Sample, Summary, Tested,
    means::{self, TTest},
    ranks::{self, Omnibus, RankTest},
};

/// Which correction for several comparisons is worded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Correction {
    /// Holm's stepwise one, which rejects all that Bonferroni's does and often more.
    Holm,
    /// p times the number of comparisons.
    Bonferroni,
}

impl Correction {
    pub(crate) fn of_p_in_words(self, family: usize) -> String {
        let method = if self == Self::Holm { "Holm" } else { "Bonferroni" };
        format!("with {method}’s correction for {family} comparisons")
    }

    /// For tests that come with intervals.
    pub(crate) fn in_words(self, family: usize) -> String {
        format!("{} (of *p*; intervals are not corrected)", self.of_p_in_words(family))
    }
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct P {
    pub p: f64,
    pub p_bonferroni: f64,
    pub p_holm: f64,
}

impl P {
    pub fn new(p: f64) -> Self {
        Self { p, p_bonferroni: p, p_holm: p }
    }

    pub fn corrected(&self, correction: Correction) -> f64 {
        match correction {
            Correction::Holm => self.p_holm,
            Correction::Bonferroni => self.p_bonferroni,
        }
    }
}

/// One factor's levels, averaged over the other factors or at one combination of theirs.
#[derive(Debug, Clone)]
pub(crate) struct Comparison {
    pub factor: usize,
    /// The other factors, each with its level. None stands for the average.
    pub at: Vec<(usize, usize)>,
    pub summaries: Vec<Option<Summary>>,
    pub omnibus: Tested<Omnibus>,
    pub pairs: Vec<Pair>,
    /// How many comparisons the p values are corrected for.
    pub family: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct Pair {
    pub levels: [usize; 2],
    pub means: Tested<TTest>,
    pub ranks: Tested<RankTest>,
}

/// Each factor on average, then each factor at each combination of the others.
pub(crate) fn compare(sample: &Sample) -> Vec<Comparison> {
    let varied = Vec::from_iter((0..sample.factors.len()).filter(|&factor| sample.factors[factor].levels.len() > 1));
    let mut all = Vec::from_iter(varied.iter().flat_map(|&factor| family(sample, factor, vec![Vec::new()])));
    for &factor in varied.iter().filter(|_| varied.len() > 1) {
        let others = |cell: Vec<usize>| varied.iter().filter(|&&it| it != factor).map(|&it| (it, cell[it])).collect();
        let places = sample.cells().into_iter().filter(|cell| cell[factor] == 0).map(others);
        all.extend(family(sample, factor, places.collect()));
    }
    all
}

fn family(sample: &Sample, factor: usize, places: Vec<Vec<(usize, usize)>>) -> Vec<Comparison> {
    let (count, between) = (sample.factors[factor].levels.len(), sample.factors[factor].between);
    let family = places.len() * count * (count - 1) / 2;
    let comparison = |at: Vec<(usize, usize)>| {
        let values = sample.by_level(factor, |cell| at.iter().all(|&(other, level)| cell[other] == level));
        let pair = |levels: [usize; 2]| match levels.map(|level| &values[level]) {
            [a, b] if between => Pair { levels, means: means::welch_t(a, b), ranks: ranks::mann_whitney(a, b) },
            [a, b] => Pair { levels, means: means::paired_t(a, b), ranks: ranks::wilcoxon(a, b) },
        };
        let pairs = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b])).map(pair).collect();
        let omnibus = if between { ranks::kruskal_wallis(&values) } else { ranks::friedman(&values) };
        let summaries = values.iter().map(|values| Summary::of(values)).collect();
        Comparison { factor, at, summaries, omnibus, pairs, family }
    };
    let mut all: Vec<Comparison> = places.into_iter().map(comparison).collect();
    let (mut of_means, mut of_ranks) = (Vec::new(), Vec::new());
    for pair in all.iter_mut().flat_map(|comparison| &mut comparison.pairs) {
        of_means.extend(pair.means.as_mut().map(|test| &mut test.p));
        of_ranks.extend(pair.ranks.as_mut().map(|test| &mut test.p));
    }
    correct(of_means, family);
    correct(of_ranks, family);
    all
}

/// A pair that could not be tested still counts as a comparison.
pub(crate) fn correct(mut tests: Vec<&mut P>, family: usize) {
    tests.sort_by(|a, b| a.p.total_cmp(&b.p));
    let mut floor = 0.0_f64;
    for (smaller, test) in tests.into_iter().enumerate() {
        floor = floor.max(test.p * (family - smaller) as f64).min(1.0);
        (test.p_holm, test.p_bonferroni) = (floor, (test.p * family as f64).min(1.0));
    }
}
