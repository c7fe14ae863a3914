//! When each participant met each condition.

use std::collections::BTreeMap;

use crate::{Sample, Summary, means::mean, sample::Trial};

/// For each participant and cell, where the order is known.
type ByCell<T> = Vec<Vec<Option<T>>>;

pub(super) enum Periods {
    /// The conditions came one after the other: first, second and so on, from 0.
    Turns(ByCell<usize>),
    /// Their trials were mixed: how many trials after the participant's middle one they came, on average.
    Trend(ByCell<f64>),
}

/// One participant's time in one condition.
struct Turn {
    condition: usize,
    first: f64,
    middle: f64,
    last: f64,
    has_value: bool,
}

/// `None` where nothing is within participants, or no order is known.
pub(super) fn periods(sample: &Sample) -> Option<Periods> {
    let mut people = vec![Vec::new(); sample.people.len()];
    sample.trials.iter().for_each(|it| people[it.person].extend(it.order.map(|order| (order, it))));
    if sample.own_cells() < 2 || !people.iter().flatten().any(|(_, trial)| trial.has_value) {
        return None;
    }
    people.iter_mut().for_each(|trials| trials.sort_by(|a, b| a.0.total_cmp(&b.0)));
    let in_turns = sample.partitions().into_iter().find_map(|(count, conditions)| {
        let turns = Vec::from_iter(people.iter().map(|trials| turns(trials, &conditions)));
        // A few who made up for a trial later do not undo a design in blocks.
        let overlaps = |turns: &&Vec<Turn>| {
            Vec::from_iter(turns.iter().filter(|it| it.has_value)).windows(2).any(|it| it[0].last >= it[1].first)
        };
        let several = turns.iter().filter(|turns| turns.len() > 1);
        (4 * several.clone().filter(overlaps).count() <= several.count()).then(|| {
            let usual = usual_times(&turns, count);
            let by_cell = |turns: &Vec<Turn>| {
                let places = places(turns, &usual);
                conditions
                    .iter()
                    .map(|&own| turns.iter().position(|it| it.condition == own).map(|at| places[at]))
                    .collect()
            };
            turns.iter().map(by_cell).collect()
        })
    });
    let cells = sample.cells().len();
    Some(in_turns.map_or_else(|| Periods::Trend(people.iter().map(|it| trend(it, cells)).collect()), Periods::Turns))
}

/// In order of time. A condition without a value keeps its turn, so that the later ones keep theirs.
fn turns(trials: &[(f64, &Trial)], conditions: &[usize]) -> Vec<Turn> {
    let mut orders = BTreeMap::<usize, [Vec<f64>; 2]>::new();
    for (order, trial) in trials {
        orders.entry(conditions[trial.cell]).or_default()[usize::from(trial.has_value)].push(*order);
    }
    let mut turns = Vec::from_iter(orders.into_iter().map(|(condition, [without, with])| {
        let (has_value, own) = if with.is_empty() { (false, without) } else { (true, with) };
        Turn { condition, first: own[0], middle: own[own.len() / 2], last: own[own.len() - 1], has_value }
    }));
    turns.sort_by(|a, b| a.middle.total_cmp(&b.middle));
    turns
}

/// The number that each period usually has. Where the numbers are periods already, those are they.
fn usual_times(people: &[Vec<Turn>], conditions: usize) -> Vec<f64> {
    let mut all = Vec::from_iter(people.iter().flatten().map(|turn| turn.middle));
    all.sort_by(f64::total_cmp);
    all.dedup();
    let most = people.iter().map(Vec::len).max().unwrap_or(0);
    if (most..=conditions).contains(&all.len()) {
        return all;
    }
    let fullest = || people.iter().filter(|turns| turns.len() == most);
    let median = |at: usize| Summary::of(&Vec::from_iter(fullest().map(|turns| turns[at].middle))).map(|it| it.median);
    (0..most).filter_map(median).collect()
}

/// Each turn's period. Whoever has no row at all for a condition is placed by when the others had theirs.
fn places(turns: &[Turn], usual: &[f64]) -> Vec<usize> {
    let mut earliest = 0;
    let place = |(at, turn): (usize, &Turn)| {
        let distance = |place: &usize| (usual[*place] - turn.middle).abs();
        let open = earliest..=usual.len() - (turns.len() - at);
        let place = open.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(earliest);
        earliest = place + 1;
        place
    };
    turns.iter().enumerate().map(place).collect()
}

fn trend(trials: &[(f64, &Trial)], cells: usize) -> Vec<Option<f64>> {
    let (mut ranks, mut below) = (vec![Vec::new(); cells], 0);
    for tie in trials.chunk_by(|a, b| a.0 == b.0) {
        let rank = below as f64 + (tie.len() as f64 - trials.len() as f64) / 2.0;
        tie.iter().filter(|(_, trial)| trial.has_value).for_each(|(_, trial)| ranks[trial.cell].push(rank));
        below += tie.len();
    }
    ranks.iter().map(|own| (!own.is_empty()).then(|| mean(own))).collect()
}
