//! Who is who in a table that somebody typed.

use std::collections::{BTreeMap, BTreeSet};

use sightline_files::{Problem, folded};

use super::{Columns, Reading};

/// A column with one of these words in its name usually describes a person, who has only one of its levels.
const TRAITS: [&str; 19] = [
    "group",
    "groups",
    "grp",
    "gruppe",
    "groupe",
    "grupo",
    "cohort",
    "arm",
    "team",
    "site",
    "population",
    "sex",
    "gender",
    "age",
    "handedness",
    "expertise",
    "experience",
    "skill",
    "diagnosis",
];
/// Those that cannot change during a study, even if the column is no factor.
const LASTING: [&str; 4] = ["sex", "gender", "age", "handedness"];

/// An id without what spreadsheets and typists vary: leading zeros, `.0`, and marks between letters and a number.
fn bare(id: &str) -> String {
    let id = folded(id);
    let id = id.trim_start_matches('\'');
    let whole = id.strip_suffix(".0").or(id.strip_suffix(",0"));
    let id = whole.filter(|whole| whole.parse::<u64>().is_ok()).unwrap_or(id);
    let mut bare = String::new();
    for run in Vec::from_iter(id.chars()).chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        let run = String::from_iter(run);
        let letters = run.trim_end_matches([' ', '-', '_']);
        bare += match run.trim_start_matches('0') {
            "" => "0",
            _ if letters.ends_with(char::is_alphabetic) => letters,
            rest => rest,
        };
    }
    bare
}

/// What stands before the number that an id ends in, and that number.
fn numbered(id: &str) -> Option<(String, u64)> {
    let id = bare(id);
    let prefix = id.trim_end_matches(|letter: char| letter.is_ascii_digit());
    Some((prefix.into(), id[prefix.len()..].parse().ok()?))
}

impl Reading<'_> {
    /// The participants' ids, and each row's among them. Spellings such as `001` and `1` are one participant.
    pub(super) fn people(&mut self, person: usize, by: &[usize]) -> Result<(Vec<String>, Vec<usize>), Problem> {
        if self.is_own() {
            return self.levels(person, None, str::to_owned);
        }
        let mut seen = BTreeMap::new();
        for row in self.table.rows() {
            let (id, cell) = (&row.cells[person], Vec::from_iter(by.iter().map(|&column| folded(&row.cells[column]))));
            let earlier = *seen.entry((bare(id), cell)).or_insert(id);
            if folded(earlier) != folded(id) {
                let message =
                    format!("`{earlier}` and `{id}` are in the same condition, and may be one participant or two");
                let remedy = "Spell them alike if they are one, or give one of them a different number or letter.";
                return Err(self.table.problem(row.line, message, remedy));
            }
        }
        self.levels(person, None, bare)
    }

    /// Refuses a factor that could as well be within participants as between them. `own` has each row's level.
    pub(super) fn check_factor(
        &mut self,
        columns: &Columns,
        column: usize,
        (ids, people): (&[String], &[usize]),
        own: &[usize],
        orders: Option<&[Option<f64>]>,
    ) -> Result<(), Problem> {
        let (name, mut met) = (self.table.columns()[column].clone(), vec![BTreeSet::new(); ids.len()]);
        people.iter().zip(own).for_each(|(&person, &level)| met[person].extend([level]));
        let is_declared = columns.between.iter().chain(&columns.within).any(|it| self.table.column(it) == Some(column));
        if is_declared || self.is_own() {
            return Ok(());
        }
        let Some(shared) = met.iter().position(|levels| levels.len() > 1) else {
            return self.check_prefixes(&name, ids, &met);
        };
        let remedy =
            format!("Add --between {name} if each {name} has its own people, or --within {name} if they are the same.");
        let refuse = |evidence: String| {
            let message =
                format!("`{}` has more than one {name}, but {evidence}, so they may be different people", ids[shared]);
            Err(self.problem(message, &remedy))
        };
        if name.split('_').any(|word| TRAITS.contains(&word)) {
            return refuse(format!("a person usually has only one {name}"));
        }
        for (trait_name, at) in LASTING.iter().filter_map(|name| Some((name, self.table.column(name)?))) {
            let rows = || people.iter().zip(own).zip(self.cells(at)).filter(|(_, cell)| !cell.is_empty());
            let values = BTreeSet::from_iter(rows().map(|((person, _), cell)| (person, folded(cell))));
            let changed = Vec::from_iter(values).chunk_by(|a, b| a.0 == b.0).filter(|own| own.len() > 1).count();
            // One may be a slip, and people age between sessions.
            let ages =
                |person: usize| rows().filter(move |it| *it.0.0 == person).filter_map(|it| it.1.parse::<f64>().ok());
            let is_years_apart =
                || (0..ids.len().min(200)).any(|it| ages(it).zip(ages(it).skip(1)).any(|(a, b)| (a - b).abs() > 5.0));
            if changed > 1 && (*trait_name != "age" || is_years_apart()) {
                return refuse(format!("{changed} ids have more than one {trait_name}"));
            }
        }
        // Trials that are numbered through all of an id's levels are one person's.
        let firsts = orders.map(|orders| {
            let mut firsts = BTreeMap::new();
            for ((person, level), order) in people.iter().zip(own).zip(orders) {
                let first = firsts.entry((person, level)).or_insert(f64::INFINITY);
                *first = order.map_or(*first, |order| order.min(*first));
            }
            Vec::from_iter(firsts)
        });
        let goes_on = |firsts: Vec<((&usize, &usize), f64)>| {
            firsts.windows(2).any(|it| it[0].0.0 == it[1].0.0 && it[0].1 != it[1].1)
        };
        let numbers: Option<Vec<_>> = ids.iter().map(|id| numbered(id)).collect();
        let Some(numbers) = numbers.filter(|_| !firsts.is_some_and(goes_on)) else { return Ok(()) };
        // Groups that are each numbered from the start: an id has every level that a higher one has.
        let mut sorted = Vec::from_iter(numbers.iter().zip(&met).zip(ids));
        sorted.sort();
        if sorted.windows(2).all(|pair| pair[0].0.0.0 == pair[1].0.0.0 && pair[1].0.1.is_subset(pair[0].0.1)) {
            let all = sorted[0].0.1.len();
            match &Vec::from_iter(sorted.iter().filter(|it| it.0.1.len() < all).map(|it| it.1.as_str()))[..] {
                [] => {}
                [last] => self.notes.push(format!(
                    "Only the last id, {last}, lacks a {name}. If each {name} has its own people, numbered from the \
                     start, add --between {name}."
                )),
                [first, ..] => {
                    return refuse(format!(
                        "the ids from `{first}` up lack one, as in groups that are \
                 each numbered from the start"
                    ));
                }
            }
        }
        Ok(())
    }

    /// Refuses groups that are `P1`, `P2` and so on in one level, and `1`, `2` in another.
    fn check_prefixes(&self, name: &str, ids: &[String], met: &[BTreeSet<usize>]) -> Result<(), Problem> {
        let numbers = Vec::from_iter(ids.iter().zip(met).filter_map(|(id, levels)| Some((numbered(id)?, id, levels))));
        let plain = BTreeMap::from_iter(numbers.iter().filter(|it| it.0.0.is_empty()).map(|it| (it.0.1, it)));
        let twins = Vec::from_iter(
            numbers.iter().filter_map(|it| Some((it, plain.get(&it.0.1).filter(|plain| plain.2 != it.2)?))),
        );
        let [(first, second), _, ..] = twins[..] else { return Ok(()) };
        let message =
            format!("`{}` and `{}` each have their own {name}, and may be one participant or two", first.1, second.1);
        Err(self.problem(message, format!("Spell the ids alike if they are the same people, or add --between {name}.")))
    }
}
