//! All tests of one sample, and the document that they serialise to.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer, ser::SerializeMap};

use crate::{
    Factor, Sample, Summary, Tested,
    anova::{self, Effect, FTest},
    order::{self, OrderEffect},
    pairs::{self, Comparison, Pair},
};

/// Every test that fits a sample's design. It serialises as `docs/reference/statistics.md` describes, with null for
/// a test that could not be computed; [`Results::sentences`] says why.
#[derive(Debug, Clone)]
pub struct Results<'a> {
    pub(crate) sample: &'a Sample,
    pub(crate) effects: Vec<Effect>,
    pub(crate) comparisons: Vec<Comparison>,
    pub(crate) order: Option<Tested<OrderEffect>>,
}

impl Sample {
    /// Runs the tests, on the participants with complete data.
    pub fn analyse(&self) -> Results<'_> {
        Results {
            sample: self,
            effects: anova::anova(self),
            comparisons: pairs::compare(self),
            order: order::check(self),
        }
    }
}

impl Results<'_> {
    /// Has the sentences apply Greenhouse and Geisser's correction whatever Mauchly's test shows.
    pub fn always_correct_sphericity(&mut self) {
        let tests = self.effects.iter_mut().filter_map(|effect| effect.test.as_mut().ok());
        tests.filter_map(|test| test.sphericity.as_mut()).for_each(|sphericity| sphericity.is_planned = true);
    }
}

#[derive(Serialize)]
struct NamedEffect<'a> {
    factors: Vec<&'a str>,
    #[serde(flatten)]
    test: Option<FTest>,
}

#[derive(Serialize)]
struct NamedOrder<'a> {
    #[serde(flatten)]
    test: FTest,
    means: &'a [f64],
}

/// Something whose levels are indices, with the factors that name them.
struct Named<'a, T>(&'a T, &'a [Factor]);

impl Serialize for Results<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (sample, mut map) = (self.sample, serializer.serialize_map(None)?);
        let incomplete = sample.people.iter().filter(|person| !person.missing.is_empty());
        let summaries = sample.summaries();
        let each =
            |of: fn(&Summary) -> Option<f64>| Vec::from_iter(summaries.iter().map(|it| it.as_ref().and_then(of)));
        map.serialize_entry("factors", &sample.factors)?;
        map.serialize_entry("participants", &sample.complete().count())?;
        map.serialize_entry("participants_dropped", &incomplete.clone().count())?;
        map.serialize_entry("incomplete", &Vec::from_iter(incomplete.map(|person| &person.id)))?;
        map.serialize_entry("conditions", &sample.cell_names())?;
        map.serialize_entry("ns", &Vec::from_iter(summaries.iter().map(|it| it.map_or(0, |it| it.n))))?;
        map.serialize_entry("means", &each(|it| Some(it.mean)))?;
        map.serialize_entry("medians", &each(|it| Some(it.median)))?;
        map.serialize_entry("sds", &each(|it| it.sd))?;
        map.serialize_entry("cis", &Vec::from_iter(summaries.iter().map(|it| it.and_then(|it| it.ci))))?;
        if let [factor] = &sample.factors[..] {
            let test = self.effects.first().and_then(|effect| effect.test.ok());
            map.serialize_entry(if factor.between { "one_way_anova" } else { "rm_anova" }, &test)?;
            if !factor.between {
                map.serialize_entry("mauchly", &test.and_then(|test| test.sphericity?.mauchly))?;
            }
            tests_of(self.comparisons.first(), factor, &mut map)?;
        } else {
            let effects = self.effects.iter().map(|effect| NamedEffect {
                factors: effect.factors.iter().map(|&factor| sample.factors[factor].name.as_str()).collect(),
                test: effect.test.ok(),
            });
            map.serialize_entry("sums_of_squares", "type III")?;
            map.serialize_entry("anova", &Vec::from_iter(effects))?;
            let comparisons = self.comparisons.iter().map(|comparison| Named(comparison, &sample.factors));
            map.serialize_entry("comparisons", &Vec::from_iter(comparisons))?;
        }
        let order = self.order.as_ref().and_then(|order| order.as_ref().ok());
        map.serialize_entry("order", &order.map(|order| NamedOrder { test: order.test, means: &order.means }))?;
        map.end()
    }
}

impl Serialize for Named<'_, Comparison> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (Self(comparison, factors), mut map) = (self, serializer.serialize_map(None)?);
        let at = comparison.at.iter().map(|&(factor, level)| (&factors[factor].name, &factors[factor].levels[level]));
        map.serialize_entry("factor", &factors[comparison.factor].name)?;
        map.serialize_entry("at", &BTreeMap::from_iter(at))?;
        tests_of(Some(comparison), &factors[comparison.factor], &mut map)?;
        map.end()
    }
}

struct NamedPair<'a>(&'a Pair, &'a Factor);

impl Serialize for NamedPair<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (Self(pair, factor), mut map) = (self, serializer.serialize_map(None)?);
        map.serialize_entry("a", &factor.levels[pair.levels[0]])?;
        map.serialize_entry("b", &factor.levels[pair.levels[1]])?;
        map.serialize_entry(if factor.between { "welch_t" } else { "paired_t" }, &pair.means.ok())?;
        map.serialize_entry(if factor.between { "mann_whitney" } else { "wilcoxon" }, &pair.ranks.ok())?;
        map.end()
    }
}

fn tests_of<M: SerializeMap>(comparison: Option<&Comparison>, factor: &Factor, map: &mut M) -> Result<(), M::Error> {
    let omnibus = comparison.and_then(|comparison| comparison.omnibus.ok());
    map.serialize_entry(if factor.between { "kruskal_wallis" } else { "friedman" }, &omnibus)?;
    let pairs = comparison.iter().flat_map(|comparison| &comparison.pairs).map(|pair| NamedPair(pair, factor));
    map.serialize_entry("pairs", &Vec::from_iter(pairs))
}
