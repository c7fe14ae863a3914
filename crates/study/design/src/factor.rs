//! Factors, and the cells that crossing them gives.

use std::collections::BTreeMap;

use serde_json::Value;
use sightline_files::{Problems, Source, Spanned};

use crate::{
    file::{self, Factors, Short, Values},
    keys::{check_names, tidy, words},
};

pub(crate) const MAX_CELLS: usize = 64;

/// Something that a study varies.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Factor {
    /// Its column in the tables.
    pub name: String,
    /// Whether each participant meets one level only.
    pub between: bool,
    /// In the order written.
    pub levels: Vec<String>,
}

/// One level of each of some factors.
#[derive(Debug, Clone, Default)]
pub(crate) struct Cell {
    pub names: Vec<String>,
    pub levels: BTreeMap<String, String>,
    pub settings: Values,
    pub instructions: Vec<String>,
}

impl Cell {
    pub fn of(source: &Source, level: &file::Level, problems: &mut Problems) -> Self {
        let instructions = vec![words(source, &level.instructions, 20_000, problems)];
        Self { names: vec![tidy(&level.name)], settings: level.settings.clone(), instructions, ..Self::default() }
    }

    /// Both cells at once. A setting that both give is a problem, since one factor would undo the other.
    pub fn with(&self, other: &Self, source: &Source, problems: &mut Problems) -> Self {
        let mut both = self.clone();
        both.names.extend(other.names.clone());
        both.levels.extend(other.levels.clone());
        both.instructions.extend(other.instructions.clone());
        for (key, value) in &other.settings {
            if both.settings.insert(key.clone(), value.clone()).is_some() {
                let message = format!("`{key}` is varied here, and by another factor or list too");
                problems.push(source.problem(value.span(), message, "Vary it in one place."));
            }
        }
        both
    }
}

/// A value as the tables and labels spell it.
pub(crate) fn spell(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| text.trim().into())
}

/// Every combination of the factors' levels, the first factor changing most slowly. Adds the factors to `known`.
pub(crate) fn cross(
    source: &Source,
    factors: &Factors,
    between: bool,
    known: &mut Vec<Factor>,
    problems: &mut Problems,
) -> Option<Vec<Cell>> {
    let mut written: Vec<_> = factors.iter().collect();
    written.sort_by_key(|(_, levels)| levels.span().start);
    let mut cells = vec![Cell::default()];
    for (name, levels) in written {
        let mut fault = |message: String, remedy: &str| problems.push(source.problem(levels.span(), message, remedy));
        // A block may add one more level to an earlier block's factor.
        let is_known = known.iter().any(|factor| factor.name == name.trim());
        if levels.get_ref().len() < 2 - usize::from(is_known) {
            fault(
                format!("the factor `{name}` has fewer than two levels"),
                "Add one, or make it one of the `settings`.",
            );
            return None;
        }
        if cells.len() * levels.get_ref().len() > MAX_CELLS {
            fault(
                format!("with `{name}` there are more than {MAX_CELLS} conditions"),
                "Use fewer levels, or `trials`.",
            );
            return None;
        }
        if ["", "study", "participant", "block", "condition", "trial", "group"].contains(&name.trim()) {
            fault(format!("`{name}` cannot name a factor"), "The tables use that name; choose another.");
        }
        let at = known.iter().position(|factor| factor.name == *name).unwrap_or_else(|| {
            known.push(Factor { name: name.clone(), between, levels: Vec::new() });
            known.len() - 1
        });
        if known[at].between != between {
            fault(format!("`{name}` varies both between and within participants"), "Keep it in one of the two.");
        }
        let mut own: Vec<Cell> = levels.get_ref().iter().map(|level| read(source, name, level, problems)).collect();
        let placed =
            own.iter().zip(levels.get_ref()).map(|(cell, level)| Spanned::new(level.span(), cell.names.concat()));
        check_names(source, "level", &placed.collect::<Vec<_>>(), problems);
        for cell in &mut own {
            let level = cell.names.concat();
            if !known[at].levels.contains(&level) {
                known[at].levels.push(level.clone());
            }
            cell.levels.insert(name.clone(), level);
        }
        let pairs = cells.iter().flat_map(|cell| own.iter().map(move |level| (cell, level)));
        cells = pairs.map(|(cell, level)| cell.with(level, source, problems)).collect();
    }
    Some(cells)
}

/// A plain value is given to the setting that the factor is named after.
fn read(source: &Source, factor: &str, level: &Spanned<Short<file::Level>>, problems: &mut Problems) -> Cell {
    match level.get_ref() {
        Short::Full(level) => Cell::of(source, level, problems),
        Short::Plain(value) => Cell {
            names: vec![spell(value)],
            settings: [(factor.to_owned(), Spanned::new(level.span(), value.clone()))].into(),
            ..Cell::default()
        },
    }
}
