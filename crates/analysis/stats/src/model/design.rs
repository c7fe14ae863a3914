//! From a sample to the model's rows: a column for each cell of the design, and then for all that is allowed for.
//!
//! The latter columns are centred, so a cell's coefficient is its adjusted mean.

use std::collections::BTreeSet;

use super::{
    Caution, Role,
    period::{Periods, periods},
};
use crate::{
    Sample, Tested, Untestable, is_noise,
    matrix::{self, Matrix},
    means::{mean, variance},
    scale,
    span::{Span, dot},
};

/// A trend of which the conditions leave less than this share varies only by the accident of lost trials.
const OWN_SHARE_OF_TREND: f64 = 0.1;

/// One participant's means.
#[derive(Debug, Clone)]
pub(super) struct Rows {
    /// The column of each row's cell.
    pub cells: Vec<usize>,
    pub x: Matrix,
    /// What [`Design::start`] leaves of each value, in units of [`Design::unit`].
    pub y: Vec<f64>,
}

/// Something that is allowed for.
#[derive(Debug, Clone)]
pub(super) struct Term {
    pub name: String,
    pub role: Role,
    /// Combinations of the coefficients that are all zero if it has no effect.
    pub hypothesis: Matrix,
}

#[derive(Debug, Clone)]
pub(super) struct Design {
    pub people: Vec<Rows>,
    /// Each cell's column, if it has data.
    pub columns: Vec<Option<usize>>,
    pub terms: Vec<Term>,
    pub cautions: Vec<Caution>,
    /// The coefficients of least squares. Fitting only what they leave keeps large effects from costing precision.
    pub start: Vec<f64>,
    pub unit: f64,
    /// The participant and cell of each row.
    pub places: Vec<(usize, usize)>,
}

/// A term as it is given: for each participant and cell, a number or each level's share of the trials.
struct Given<'a> {
    name: &'a str,
    role: Role,
    values: Vec<Vec<Option<Vec<f64>>>>,
}

fn given(sample: &Sample) -> Vec<Given<'_>> {
    fn each<T>(all: Vec<Vec<Option<T>>>, to: impl Fn(T) -> Vec<f64>) -> Vec<Vec<Option<Vec<f64>>>> {
        all.into_iter().map(|own| own.into_iter().map(|it| it.map(&to)).collect()).collect()
    }
    let period = periods(sample).map(|periods| match periods {
        Periods::Turns(places) => {
            let count = places.iter().flatten().flatten().max().map_or(0, |last| last + 1);
            (Role::Period, each(places, |own| (0..count).map(|place| f64::from(place == own)).collect()))
        }
        Periods::Trend(ranks) => (Role::Trend, each(ranks, |rank| vec![rank])),
    });
    let is_taken = sample.factors.iter().map(|it| &it.name).chain(sample.adjustments.iter().map(|it| &it.name));
    let name = if is_taken.into_iter().any(|name| name == "period") { "place_in_order" } else { "period" };
    let others = sample.adjustments.iter().map(|it| Given { name: &it.name, role: it.role, values: it.means.clone() });
    period.map(|(role, values)| Given { name, role, values }).into_iter().chain(others).collect()
}

impl Design {
    pub fn new(sample: &Sample) -> Tested<Self> {
        let (mut given, mut cautions, cells) = (given(sample), Vec::new(), sample.cells().len());
        let all = (0..sample.people.len()).flat_map(|person| (0..cells).map(move |cell| (person, cell)));
        let mut places = Vec::from_iter(all.filter(|&(person, cell)| sample.people[person].values[cell].is_some()));
        given.retain(|term| {
            let is_known = |&(person, cell): &(usize, usize)| term.values[person][cell].is_some();
            if !places.iter().any(is_known) {
                cautions.push(Caution::Unknown(term.name.into()));
                return false;
            }
            let lacking = BTreeSet::from_iter(places.iter().filter(|it| !is_known(it)).map(|&(person, _)| person));
            let ids = Vec::from_iter(lacking.into_iter().map(|person| sample.people[person].id.clone()));
            cautions.extend((!ids.is_empty()).then(|| Caution::Lacking(term.name.into(), ids)));
            places.retain(is_known);
            true
        });
        let values = Vec::from_iter(places.iter().filter_map(|&(person, cell)| sample.people[person].values[cell]));
        let present = Vec::from_iter(BTreeSet::from_iter(places.iter().map(|&(_, cell)| cell)));
        match values.first() {
            None => return Err(Untestable::TooFewForModel),
            Some(_) if present.len() < 2 => return Err(Untestable::OneCondition),
            Some(first) if values.iter().all(|value| value == first) => return Err(Untestable::Constant),
            Some(_) => {}
        }

        let mut builder = Builder { cautions, ..Builder::default() };
        builder.others.add(vec![1.0; places.len()]);
        for &cell in &present {
            builder.push(places.iter().map(|&(_, own)| f64::from(own == cell)).collect());
        }
        for term in &given {
            builder.allow_for(term, &Vec::from_iter(places.iter().filter_map(|&(a, b)| term.values[a][b].as_ref())));
        }
        let Builder { columns, all, mut terms, cautions, .. } = builder;
        terms.iter_mut().flat_map(|term| &mut term.hypothesis).for_each(|row| row.resize(columns.len(), 0.0));

        let centre = mean(&values);
        let centred = Vec::from_iter(values.iter().map(|value| value - centre));
        let lower = matrix::cholesky(&matrix::cross(&columns, &columns)).ok_or(Untestable::TooFewForModel)?;
        let mut start = matrix::apply(&matrix::inverse(&lower), &matrix::apply(&columns, &centred));
        start[..present.len()].iter_mut().for_each(|mean| *mean += centre);
        let rest = all.residual(centred);
        let unit = check_spread(&places, &columns, &values, &rest)?;

        let mut rows = 0..;
        let people = places.chunk_by(|a, b| a.0 == b.0).map(|own| {
            let rows = Vec::from_iter(rows.by_ref().take(own.len()));
            Rows {
                cells: own.iter().map(|(_, cell)| present.partition_point(|other| other < cell)).collect(),
                x: rows.iter().map(|&row| columns.iter().map(|column| column[row]).collect()).collect(),
                y: rows.iter().map(|&row| rest[row] / unit).collect(),
            }
        });
        let (people, columns) = (people.collect(), (0..cells).map(|cell| present.binary_search(&cell).ok()).collect());
        Ok(Self { people, columns, terms, cautions, start, unit, places })
    }

    /// How many coefficients there are.
    pub fn width(&self) -> usize {
        self.start.len()
    }

    /// Whether anyone has several rows, which is what a random intercept needs.
    pub fn is_mixed(&self) -> bool {
        self.places.len() > self.people.len()
    }

    /// How many participants each cell with data has.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.columns.iter().flatten().count()];
        self.people.iter().flat_map(|rows| &rows.cells).for_each(|&cell| counts[cell] += 1);
        counts
    }

    /// Weights of the cells as weights of the coefficients.
    pub fn combination(&self, weights: &[f64]) -> Tested<Vec<f64>> {
        let mut combination = vec![0.0; self.width()];
        for (&weight, column) in weights.iter().zip(&self.columns).filter(|(weight, _)| **weight != 0.0) {
            combination[column.ok_or(Untestable::EmptyCell)?] = weight;
        }
        Ok(combination)
    }
}

/// The size of the residuals, if there is variance left both within and between participants.
fn check_spread(places: &[(usize, usize)], columns: &[Vec<f64>], values: &[f64], rest: &[f64]) -> Tested<f64> {
    let people = Vec::from_iter(places.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len));
    let centred = |mut column: &[f64]| {
        let own = people.iter().filter_map(|&count| column.split_off(..count)).map(|own| (mean(own), own));
        Vec::from_iter(own.flat_map(|(mean, own)| own.iter().map(move |value| value - mean)))
    };
    let size = |values: &[f64]| (dot(values, values) / values.len() as f64).sqrt();
    let mut within = Span::default();
    columns.iter().for_each(|column| within.add(centred(column)));
    let is_mixed = places.len() > people.len();
    if people.len() + within.rank() <= columns.len() || is_mixed && places.len() <= people.len() + within.rank() {
        return Err(Untestable::TooFewForModel);
    }
    let (unit, scale) = (size(rest), scale(values));
    let error = if is_mixed { size(&within.residual(centred(rest))) } else { unit };
    match is_noise(error, scale) || error < 1e-6 * unit {
        true if !is_mixed => Err(Untestable::NoSpread),
        true if is_noise(size(&centred(values)), scale) => Err(Untestable::NoDifference),
        true => Err(Untestable::SameDifference),
        false => Ok(unit),
    }
}

#[derive(Default)]
struct Builder {
    columns: Matrix,
    all: Span,
    /// A constant and all that is allowed for, without the conditions.
    others: Span,
    terms: Vec<Term>,
    cautions: Vec<Caution>,
}

impl Builder {
    fn push(&mut self, column: Vec<f64>) {
        self.all.add(column.clone());
        self.columns.push(column);
    }

    /// Adds as much of a term as the columns so far leave. What cannot be told from them is taken to have no effect,
    /// which does not depend on how the levels are named.
    fn allow_for(&mut self, term: &Given, rows: &[&Vec<f64>]) {
        let (name, role) = (term.name.to_owned(), term.role);
        let mut levels = Vec::from_iter((0..rows[0].len()).map(|at| Vec::from_iter(rows.iter().map(|row| row[at]))));
        let is_number = matches!(role, Role::Trend | Role::Covariate);
        if is_number {
            let (centre, spread) = (mean(&levels[0]), variance(&levels[0]).sqrt());
            let spread = if is_noise(spread, scale(&levels[0])) { f64::INFINITY } else { spread };
            levels[0].iter_mut().for_each(|value| *value = (*value - centre) / spread);
        } else {
            levels.retain(|shares| shares.iter().any(|&share| share > 0.0));
            let even = 1.0 / levels.len() as f64;
            levels.iter_mut().flatten().for_each(|share| *share -= even);
        }
        let least = if role == Role::Trend { OWN_SHARE_OF_TREND } else { 1e-10 } * rows.len() as f64;
        let beyond = |span: &Span| {
            let rest = Vec::from_iter(levels.iter().map(|level| span.residual(level.clone())));
            let axes = matrix::eigen(matrix::cross(&rest, &rest)).into_iter();
            Vec::from_iter(axes.filter(|(size, _)| *size > least).map(|(_, axis)| axis))
        };
        let (axes, without_conditions) = (beyond(&self.all), beyond(&self.others).len());
        if axes.len() < without_conditions {
            self.cautions.push(Caution::Confounded { name: name.clone(), role, is_wholly: axes.is_empty() });
        } else if axes.is_empty() && !matches!(role, Role::Period | Role::Trend) {
            self.cautions.push(Caution::Redundant(name.clone()));
        }
        if axes.is_empty() {
            return;
        }
        // Each level against the first, as lmerTest has it: Satterthwaite's degrees of freedom depend on the choice.
        let own = match axes.len() + 1 == levels.len() {
            true => (1..levels.len()).map(|level| axes.iter().map(|axis| axis[level] - axis[0]).collect()).collect(),
            false => matrix::identity(axes.len()),
        };
        let hypothesis = own.into_iter().map(|row| [vec![0.0; self.columns.len()], row].concat()).collect();
        self.terms.push(Term { name, role, hypothesis });
        axes.iter().for_each(|axis| self.push(matrix::combine(axis, &levels)));
        levels.into_iter().for_each(|level| self.others.add(level));
    }
}
