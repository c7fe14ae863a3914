//! From observations to each participant's mean in each cell of the design.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::{Role, Summary, means::mean};

const MAX_FACTORS: usize = 3;
const MAX_CELLS: usize = 64;
const MAX_MATERIAL: usize = 64;
/// Squares of larger values could overflow.
const MAX_VALUE: f64 = 1e100;

/// Something that is varied.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Factor {
    /// What sentences call it.
    pub name: String,
    /// Whether each participant meets only one of its levels.
    pub between: bool,
    /// In the order that results have them.
    pub levels: Vec<String>,
}

/// One trial's result.
#[derive(Debug, Clone, PartialEq)]
pub struct Observation {
    /// Whose. The same id under other levels of a between-factor is someone else.
    pub participant: String,
    /// For each factor, an index into its levels.
    pub levels: Vec<usize>,
    /// `None` if it is missing.
    pub value: Option<f64>,
    /// Any number that grows from each of the participant's trials to the next. It gives the model its period.
    pub order: Option<f64>,
}

/// Why observations cannot be analysed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DesignError {
    /// Too many factors, or none.
    #[error("there are {0} factors, and from 1 to {MAX_FACTORS} can be analysed")]
    Factors(usize),
    /// Too many combinations of levels, or none.
    #[error("there are {0} conditions, and from 1 to {MAX_CELLS} can be analysed")]
    Cells(usize),
    /// An observation does not fit the factors.
    #[error("an observation of {0} has a level that its factor lacks")]
    Level(String),
    /// A value is too large, or not a number.
    #[error("{0} has the value {1:e}, and values up to {MAX_VALUE:e} can be analysed")]
    Value(String, f64),
    /// Material has too many levels.
    #[error("`{0}` has {1} different values, and material may have up to {MAX_MATERIAL}")]
    Material(String, usize),
    /// Material or a covariate does not fit the observations.
    #[error("`{0}` does not have one value for each observation")]
    Length(String),
}

/// Where an observation went.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Trial {
    pub person: usize,
    pub cell: usize,
    pub has_value: bool,
    pub order: Option<f64>,
}

/// Material or a covariate.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Adjustment {
    pub name: String,
    pub role: Role,
    /// For each participant and cell, each level's share of the trials, or the one mean.
    pub means: Vec<Vec<Option<Vec<f64>>>>,
}

/// One participant's means.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Person {
    /// Their id.
    pub id: String,
    /// For each cell, their mean there.
    pub values: Vec<Option<f64>>,
    /// The names of their own cells in which they have no value. With any, they are in the model, but in no classical
    /// test or summary.
    pub missing: Vec<String>,
    /// Their level of each between-factor, and 0 for the others.
    pub(crate) levels: Vec<usize>,
    /// For each cell, the order of their first and last trial in it.
    pub(crate) turns: Vec<Option<(f64, f64)>>,
}

/// The data of one measure. Its cells are all combinations of levels, with the last factor changing fastest.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// What was varied.
    pub factors: Vec<Factor>,
    /// In order of their first observation.
    pub people: Vec<Person>,
    pub(crate) trials: Vec<Trial>,
    pub(crate) adjustments: Vec<Adjustment>,
}

impl Sample {
    /// Averages each participant's observations in each cell.
    pub fn new(factors: Vec<Factor>, observations: impl IntoIterator<Item = Observation>) -> Result<Self, DesignError> {
        if !(1..=MAX_FACTORS).contains(&factors.len()) {
            return Err(DesignError::Factors(factors.len()));
        }
        let count = factors.iter().fold(1_usize, |count, factor| count.saturating_mul(factor.levels.len()));
        if !(1..=MAX_CELLS).contains(&count) {
            return Err(DesignError::Cells(count));
        }
        let mut sample = Self { factors, people: Vec::new(), trials: Vec::new(), adjustments: Vec::new() };
        let (cells, mut places, mut trials) = (sample.cells(), BTreeMap::new(), Vec::new());
        for Observation { participant, levels, value, order } in observations {
            let Ok(cell) = cells.binary_search(&levels) else { return Err(DesignError::Level(participant)) };
            if let Some(value) = value.filter(|value| !(-MAX_VALUE..=MAX_VALUE).contains(value)) {
                return Err(DesignError::Value(participant, value));
            }
            let at = *places.entry((participant, sample.group(&levels))).or_insert_with_key(|(id, levels)| {
                let (id, levels, turns) = (id.clone(), levels.clone(), vec![None; count]);
                sample.people.push(Person { id, values: Vec::new(), missing: Vec::new(), levels, turns });
                trials.push(vec![Vec::new(); count]);
                trials.len() - 1
            });
            trials[at][cell].extend(value);
            sample.trials.push(Trial { person: at, cell, has_value: value.is_some(), order });
            if let Some(order) = order.filter(|_| value.is_some()) {
                let turn = sample.people[at].turns[cell].get_or_insert((order, order));
                *turn = (turn.0.min(order), turn.1.max(order));
            }
        }
        let (groups, names) = (Vec::from_iter(cells.iter().map(|cell| sample.group(cell))), sample.cell_names());
        for (person, trials) in sample.people.iter_mut().zip(trials) {
            person.values = trials.iter().map(|values| (!values.is_empty()).then(|| mean(values))).collect();
            let lacking = (0..count).filter(|&cell| groups[cell] == person.levels && trials[cell].is_empty());
            person.missing = lacking.map(|cell| names[cell].clone()).collect();
        }
        Ok(sample)
    }

    /// Has the model allow for something counterbalanced, such as the dish. `levels` has one for each observation, in
    /// their order. Where a cell's trials differ in it, each level counts by its share of them.
    pub fn with_material<T: AsRef<str>>(
        self,
        name: &str,
        levels: impl IntoIterator<Item = T>,
    ) -> Result<Self, DesignError> {
        let levels = Vec::from_iter(levels);
        let used = levels.iter().zip(&self.trials).filter(|(_, trial)| trial.has_value);
        let known = BTreeSet::from_iter(used.map(|(level, _)| level.as_ref()));
        if known.len() > MAX_MATERIAL {
            return Err(DesignError::Material(name.into(), known.len()));
        }
        let shares = |level: &T| Some(known.iter().map(|&it| f64::from(it == level.as_ref())).collect());
        self.with(name, Role::Material, levels.iter().map(shares))
    }

    /// Has the model allow for a number, such as age. `values` has one for each observation, in their order. A
    /// participant's cell in which none is known is left out of the model, and named.
    pub fn with_covariate(
        self,
        name: &str,
        values: impl IntoIterator<Item = Option<f64>>,
    ) -> Result<Self, DesignError> {
        let values = Vec::from_iter(values);
        if let Some(&value) = values.iter().flatten().find(|value| !(-MAX_VALUE..=MAX_VALUE).contains(*value)) {
            return Err(DesignError::Value(name.into(), value));
        }
        self.with(name, Role::Covariate, values.into_iter().map(|value| value.map(|value| vec![value])))
    }

    fn with(
        mut self,
        name: &str,
        role: Role,
        rows: impl ExactSizeIterator<Item = Option<Vec<f64>>>,
    ) -> Result<Self, DesignError> {
        if rows.len() != self.trials.len() {
            return Err(DesignError::Length(name.into()));
        }
        let mut sums = vec![vec![(0.0, Vec::new()); self.cells().len()]; self.people.len()];
        for (trial, row) in self.trials.iter().zip(rows) {
            let Some(row) = row.filter(|_| trial.has_value) else { continue };
            let (count, sum) = &mut sums[trial.person][trial.cell];
            *count += 1.0;
            sum.resize(row.len(), 0.0);
            crate::matrix::add(sum, 1.0, &row);
        }
        let mean = |(count, sum): &(f64, Vec<f64>)| (*count > 0.0).then(|| sum.iter().map(|it| it / count).collect());
        let means = sums.iter().map(|own| own.iter().map(mean).collect()).collect();
        self.adjustments.push(Adjustment { name: name.into(), role, means });
        Ok(self)
    }

    /// Each cell's level of each factor.
    pub fn cells(&self) -> Vec<Vec<usize>> {
        self.factors.iter().fold(vec![Vec::new()], |cells, factor| {
            let levels = || 0..factor.levels.len();
            cells.iter().flat_map(|cell| levels().map(move |level| [&cell[..], &[level]].concat())).collect()
        })
    }

    /// Each cell's levels in words.
    pub fn cell_names(&self) -> Vec<String> {
        let name = |cell: &Vec<usize>| {
            Vec::from_iter(cell.iter().zip(&self.factors).map(|(&level, it)| it.levels[level].as_str())).join(" / ")
        };
        self.cells().iter().map(name).collect()
    }

    /// Of each cell, over the participants with complete data.
    pub fn summaries(&self) -> Vec<Option<Summary>> {
        let summary = |cell| Summary::of(&Vec::from_iter(self.complete().filter_map(|person| person.values[cell])));
        (0..self.cells().len()).map(summary).collect()
    }

    pub(crate) fn complete(&self) -> impl Iterator<Item = &Person> {
        self.people.iter().filter(|person| person.missing.is_empty())
    }

    /// How many cells each participant is in.
    pub(crate) fn own_cells(&self) -> usize {
        self.factors.iter().filter(|factor| !factor.between).map(|factor| factor.levels.len()).product()
    }

    /// For each level of a factor, each complete participant's mean over those of its cells that are wanted.
    pub(crate) fn by_level(&self, factor: usize, wanted: impl Fn(&[usize]) -> bool) -> Vec<Vec<f64>> {
        let cells = self.cells();
        let at_level = |level: usize| {
            let chosen =
                Vec::from_iter((0..cells.len()).filter(|&at| cells[at][factor] == level && wanted(&cells[at])));
            let own = self.complete().map(|person| Vec::from_iter(chosen.iter().filter_map(|&at| person.values[at])));
            own.filter(|values| !values.is_empty()).map(|values| mean(&values)).collect()
        };
        (0..self.factors[factor].levels.len()).map(at_level).collect()
    }

    /// What may have come one after the other: the cells or, where those were interleaved, one factor's levels. Each
    /// is how many of them a participant meets, and which of them each cell is in.
    pub(crate) fn partitions(&self) -> Vec<(usize, Vec<usize>)> {
        let cells = self.cells();
        let within = self.factors.iter().enumerate().filter(|(_, it)| !it.between && it.levels.len() > 1);
        let by_factor = within.map(|(at, it)| (it.levels.len(), cells.iter().map(|cell| cell[at]).collect()));
        [(self.own_cells(), (0..cells.len()).collect())].into_iter().chain(by_factor).collect()
    }

    pub(crate) fn group(&self, levels: &[usize]) -> Vec<usize> {
        levels.iter().zip(&self.factors).map(|(&level, factor)| if factor.between { level } else { 0 }).collect()
    }
}
