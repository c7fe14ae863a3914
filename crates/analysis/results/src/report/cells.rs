//! Sorts a measure's values into the cells of the design, for the model and for the classical tests.

use std::collections::{BTreeMap, BTreeSet};

use sightline_recording::When;
use sightline_stats::{DesignError, Factor, Observation, Sample};

use super::{
    Part,
    data::{Dataset, Datum},
    distinct,
    part::{counterbalanced, spelled},
};
use crate::participant::Attempt;

const CONDITION: Split = Split::Named("condition");

/// What the values are split by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Split<'a> {
    /// A factor, a setting, an answer, `condition` or `block`.
    Named(&'a str),
    Option,
    When,
}

/// A measure's values, arranged.
pub(crate) struct Cells<'a> {
    /// One for each factor of `whole`.
    pub splits: Vec<Split<'a>>,
    /// For the model. It keeps the conditions that have no value, since they took a place in the order.
    pub whole: Sample,
    /// For the plot, the table and the classical tests: only the levels at which someone has a value.
    pub shown: Sample,
    /// The levels that drop out, each with whether any of its trials counts.
    pub dropped: Vec<(String, bool)>,
    /// Those who did not give an answer that the values are split by, with the question.
    pub unanswered: Vec<(&'a str, &'a str)>,
    data: Vec<&'a Datum<'a>>,
    /// For each factor of `whole`, each datum's level.
    levels: Vec<Vec<usize>>,
}

impl Datum<'_> {
    pub(crate) fn level(&self, split: Split) -> Option<String> {
        let name = match split {
            Split::Option => return self.option.map(Into::into),
            Split::When => return Some(if self.when == When::Before { "before" } else { "after" }.into()),
            Split::Named(name) => name,
        };
        let own = match self.attempt {
            None => self.member.participant.level(name).cloned(),
            Some(attempt @ Attempt { start, .. }) => start.levels.get(name).cloned().or_else(|| match name {
                "block" => Some(start.block.clone()),
                "condition" => {
                    Some(attempt.own_condition().unwrap_or(&start.condition).to_owned()).filter(|it| !it.is_empty())
                }
                _ => start.settings.get(name).map(spelled),
            }),
        };
        own.or_else(|| is_answer(name).then(|| self.member.answer(name).as_ref().map(spelled))?)
    }

    fn has_value(&self) -> bool {
        !self.value.is_null()
    }
}

pub(crate) fn is_answer(name: &str) -> bool {
    name.contains('/')
}

impl<'a> Cells<'a> {
    pub fn new(part: &'a Part<'a>, dataset: &'a Dataset<'a>) -> Result<Self, DesignError> {
        let has_options = dataset.data.iter().any(|datum| datum.option.is_some());
        let mut data = Vec::from_iter(dataset.data.iter().filter(|datum| datum.option.is_some() == has_options));
        let mut unanswered = Vec::new();
        for name in dataset.analysis.by.iter().filter(|name| is_answer(name)) {
            let (known, unknown): (Vec<_>, Vec<&Datum>) =
                data.into_iter().partition(|datum| datum.level(Split::Named(name)).is_some());
            unanswered.extend(distinct(unknown.iter().map(|datum| (datum.member.id(), name.as_str()))));
            data = known;
        }
        let wanted = Vec::from_iter(data.iter().copied().filter(|datum| datum.is_wanted));
        let valued = Vec::from_iter(wanted.iter().copied().filter(|datum| datum.has_value()));
        let mut splits = splits(part, &dataset.analysis.by, &wanted);
        if has_hole(part, &splits, &valued) {
            splits.retain(|&split| is_declared(part, split) != Some(false));
            splits.push(CONDITION);
        }

        let (splits, factors, levels) = arrange(part, &splits, &data);
        // By factor and level: whether anyone has a value there, and whether any of its trials counts.
        let mut states = BTreeMap::<(usize, usize), (bool, bool)>::new();
        let own_levels = |at: usize| levels.iter().map(move |own| own[at]).enumerate();
        for (at, datum) in data.iter().enumerate().filter(|(_, datum)| datum.is_wanted) {
            for level in own_levels(at) {
                let (has_value, counts) = states.entry(level).or_default();
                *has_value |= datum.has_value();
                *counts |= datum.attempt.is_none_or(|attempt| attempt.analysed);
            }
        }
        let empty = states.iter().filter(|(_, (has_value, _))| !has_value);
        let dropped = empty.map(|(&(at, level), &(_, counts))| (factors[at].levels[level].clone(), counts)).collect();
        let is_live = |&at: &usize| data[at].is_wanted && own_levels(at).all(|level| states[&level].0);
        let live = Vec::from_iter((0..data.len()).filter(is_live).map(|at| data[at]));
        let (_, shown_factors, shown_levels) = arrange(part, &splits, &live);
        let shown = sample(shown_factors, &shown_levels, &live)?;

        let mut whole = sample(factors, &levels, &data)?;
        for name in material(&splits, &valued) {
            let of = |datum: &&Datum| datum.attempt.and_then(|it| it.start.settings.get(name)).map(spelled);
            whole = whole.with_material(name, data.iter().map(|datum| of(datum).unwrap_or_default()))?;
        }
        for name in &dataset.analysis.covariates {
            whole = whole.with_covariate(name, data.iter().map(|datum| datum.member.answer(name)?.as_f64()))?;
        }
        Ok(Self { splits, whole, shown, dropped, unanswered, data, levels })
    }

    pub fn has_options(&self) -> bool {
        self.splits.contains(&Split::Option)
    }

    /// For each side of a contrast, the cells of `whole` that it is the mean of. A side may have none yet.
    pub fn sides(&self, names: &[String; 2]) -> [Vec<usize>; 2] {
        let (cells, factors) = (self.whole.cells(), &self.whole.factors);
        let valued = || (0..self.data.len()).filter(|&at| self.data[at].has_value());
        let live = BTreeSet::from_iter(valued().flat_map(|at| self.levels.iter().map(move |own| own[at]).enumerate()));
        let factor = factors.iter().position(|it| names.iter().all(|name| it.levels.contains(name)));
        names.each_ref().map(|name| {
            // Without a factor that has both, it names whole conditions, or levels of factors that were merged.
            let is_named = |it: &Attempt| {
                it.start.levels.values().chain([&it.start.condition]).any(|own| own == name)
                    || it.own_condition() == Some(name)
            };
            let named = valued().filter(|&at| self.data[at].attempt.is_some_and(is_named));
            let named = BTreeSet::from_iter(named.map(|at| Vec::from_iter(self.levels.iter().map(|own| own[at]))));
            let is_meant = |cell: &Vec<usize>| match factor {
                Some(at) => {
                    factors[at].levels[cell[at]] == *name
                        && cell.iter().copied().enumerate().all(|it| live.contains(&it))
                }
                None => named.contains(cell),
            };
            (0..cells.len()).filter(|&at| is_meant(&cells[at])).collect()
        })
    }

    /// Which cell of `whole` each cell of `shown` is.
    pub fn places(&self) -> Vec<Option<usize>> {
        let (cells, valued) = (self.whole.cells(), self.data.iter().position(|datum| datum.has_value()));
        let place = |own: Vec<usize>| {
            let level = |(at, factor): (usize, &Factor)| match self
                .shown
                .factors
                .iter()
                .zip(&own)
                .find(|(it, _)| it.name == factor.name)
            {
                Some((it, &level)) => factor.levels.iter().position(|name| *name == it.levels[level]),
                None => Some(self.levels[at][valued?]),
            };
            let levels: Option<Vec<usize>> = self.whole.factors.iter().enumerate().map(level).collect();
            cells.binary_search(&levels?).ok()
        };
        self.shown.cells().into_iter().map(place).collect()
    }
}

/// Whether a factor of the study is between participants, if it is one.
fn is_declared(part: &Part, split: Split) -> Option<bool> {
    part.design.factors.iter().find(|it| split == Split::Named(&it.name)).map(|it| it.between)
}

fn splits<'a>(part: &'a Part<'a>, by: &'a [String], data: &[&Datum]) -> Vec<Split<'a>> {
    let (is_once, has_options) =
        (data.iter().all(|it| it.attempt.is_none()), data.iter().any(|it| it.option.is_some()));
    let varies = |split: &Split| BTreeSet::from_iter(data.iter().filter_map(|it| it.level(*split))).len() > 1;
    let named = |between: bool| {
        part.design.factors.iter().filter(move |it| it.between == between).map(|it| Split::Named(&it.name))
    };
    let mut splits = Vec::from_iter(by.iter().map(|name| Split::Named(name)));
    if splits.is_empty() {
        let is_listed = data.iter().filter_map(|it| it.attempt).any(|it| it.start.levels.contains_key("condition"));
        splits.extend(named(true).chain(named(false).filter(|_| !is_once)).filter(varies));
        if is_listed || splits.len() > 3 - usize::from(has_options) || splits.is_empty() && !is_once {
            splits = named(true).filter(varies).chain([CONDITION]).collect();
        }
    }
    splits.extend([Split::When].into_iter().filter(|_| is_once).chain([Split::Option]).filter(varies));
    splits
}

/// Whether nobody has a value in some combination of the factors within participants. The classical tests would
/// then leave out everyone, so the combinations that do have values are taken as one factor.
fn has_hole(part: &Part, splits: &[Split], valued: &[&Datum]) -> bool {
    let within = Vec::from_iter(splits.iter().copied().filter(|&split| is_declared(part, split) == Some(false)));
    let met = BTreeSet::from_iter(valued.iter().map(|it| Vec::from_iter(within.iter().map(|&split| it.level(split)))));
    let counts = (0..within.len()).map(|at| BTreeSet::from_iter(met.iter().map(|levels| &levels[at])).len());
    within.len() > 1 && met.len() < counts.product() && !splits.contains(&CONDITION)
}

/// The splits that make factors, those factors, and for each of them each datum's level.
fn arrange<'a>(part: &Part, splits: &[Split<'a>], data: &[&Datum]) -> (Vec<Split<'a>>, Vec<Factor>, Vec<Vec<usize>>) {
    let mut all = Vec::from_iter(splits.iter().filter_map(|&split| Some((split, factor(part, split, data)?))));
    // A factor of one level is named only if there is no other.
    if all.iter().any(|(_, (factor, _))| factor.levels.len() > 1) {
        all.retain(|(_, (factor, _))| factor.levels.len() > 1);
    }
    all.sort_by_key(|(_, (factor, _))| !factor.between);
    let (splits, mut factors): (Vec<_>, Vec<_>) = all.into_iter().unzip();
    if factors.is_empty() {
        factors.push(everyone(data.len()));
    }
    let (factors, levels) = factors.into_iter().unzip();
    (splits, factors, levels)
}

fn sample(factors: Vec<Factor>, levels: &[Vec<usize>], data: &[&Datum]) -> Result<Sample, DesignError> {
    let observations = data.iter().enumerate().map(|(at, datum)| Observation {
        participant: datum.member.id().into(),
        levels: levels.iter().map(|own| own[at]).collect(),
        value: datum.value.as_f64(),
        order: datum.attempt.filter(|_| datum.option.is_none()).map(|attempt| attempt.position as f64),
    });
    Sample::new(factors, observations)
}

/// The settings that were counterbalanced in every trial that has a value, unless they are factors here.
fn material<'a>(splits: &[Split], valued: &[&Datum<'a>]) -> Vec<&'a str> {
    let own = |it: &Datum<'a>| Vec::from_iter(it.attempt.into_iter().flat_map(counterbalanced).map(|(name, _)| name));
    let mut names = valued.first().map(|datum| own(datum)).unwrap_or_default();
    names.retain(|name| !splits.contains(&Split::Named(name)) && valued.iter().all(|it| own(it).contains(name)));
    names
}

/// With each datum's level. `None` if none has one.
pub(super) fn factor(part: &Part, split: Split, data: &[&Datum]) -> Option<(Factor, Vec<usize>)> {
    let own = Vec::from_iter(data.iter().map(|datum| datum.level(split)));
    own.iter().flatten().next()?;
    let own = Vec::from_iter(own.into_iter().map(|level| level.unwrap_or_else(|| "(none)".into())));
    let mut levels = distinct(own.iter().cloned());
    let name = match split {
        Split::Named(name) => name,
        Split::Option => "option",
        Split::When => "time",
    };
    let declared = part.design.factors.iter().find(|it| split == Split::Named(&it.name));
    match (declared, split) {
        (Some(it), _) => {
            levels.sort_by_key(|level| it.levels.iter().position(|known| known == level).unwrap_or(usize::MAX))
        }
        (_, Split::When) => levels.sort_by_key(|level| level != "before"),
        (_, Split::Option | Split::Named("block")) => {}
        _ => {
            let number = |level: &String| level.parse().unwrap_or(f64::INFINITY);
            levels.sort_by(|a, b| number(a).total_cmp(&number(b)).then(a.cmp(b)));
        }
    }
    let ids = || data.iter().map(|datum| datum.member.id());
    let is_nested = match split {
        CONDITION => data.iter().filter_map(|it| it.attempt).all(|it| it.own_condition().is_none()),
        Split::Named("block") | Split::Option | Split::When => false,
        // A setting or an answer is between participants if nobody has two of its values.
        Split::Named(_) => BTreeSet::from_iter(ids().zip(&own)).len() == BTreeSet::from_iter(ids()).len(),
    };
    let places = BTreeMap::from_iter(levels.iter().zip(0..));
    let own = own.iter().map(|level| places[level]).collect();
    Some((Factor { name: name.into(), between: declared.map_or(is_nested, |it| it.between), levels }, own))
}

/// For data that nothing splits.
pub(super) fn everyone(count: usize) -> (Factor, Vec<usize>) {
    (Factor { name: "participants".into(), between: true, levels: vec!["all".into()] }, vec![0; count])
}
