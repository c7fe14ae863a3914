//! What the model allows for: the order, counterbalanced material and covariates.

use std::collections::{BTreeMap, BTreeSet};

use sightline_files::{Problem, folded};
use sightline_stats::{Observation, Sample};

use super::{Columns, Reading};

/// Columns that tell what happened in a trial, and so are never material.
const OUTCOMES: [&str; 9] = [
    "status",
    "completed",
    "repeated",
    "interrupted",
    "revision",
    "gaze_source",
    "device",
    "validation",
    "validation_after",
];
/// More kinds than this are not looked for as material.
const MOST_KINDS: usize = 16;

impl Reading<'_> {
    /// Each row's place in its participant's order, if the table says.
    pub(super) fn orders(&mut self, columns: &Columns, by: &[usize]) -> Result<Option<Vec<Option<f64>>>, Problem> {
        let first_of =
            |names: &[&str]| names.iter().filter_map(|name| self.table.column(name)).find(|it| !by.contains(it));
        let column = match &columns.order {
            Some(name) => Some(self.column(name)?),
            None if self.table.column("analysed").is_some() => first_of(&["position", "trial"]),
            None => {
                if let Some(name) = first_of(&["period", "order", "trial"]).filter(|&it| self.table.is_numeric(it)) {
                    let name = &self.table.columns()[name];
                    self.notes.push(format!(
                        "If `{name}` is the order of the trials, add --order {name} to allow for practice."
                    ));
                }
                None
            }
        };
        column.map(|column| self.table.numbers(column)).transpose()
    }

    /// `taken` are the columns of the participant, the value and the factors.
    pub(super) fn adjust(
        &mut self,
        mut sample: Sample,
        rows: &[Observation],
        columns: &Columns,
        taken: &[usize],
    ) -> Result<Sample, Problem> {
        let named = |names: &[String]| names.iter().map(|name| self.column(name)).collect::<Result<Vec<_>, _>>();
        let covariates = named(&columns.covariates)?;
        let material = match &columns.adjust {
            Some(names) => named(names)?,
            None => self.counterbalanced(rows, &[taken, &covariates].concat()),
        };
        let mut taken = taken.to_vec();
        for (at, &column) in material.iter().chain(&covariates).enumerate() {
            let name = self.table.columns()[column].clone();
            if taken.contains(&column) {
                return Err(
                    self.problem(format!("the column `{name}` is named twice"), "Give each column to one option.")
                );
            }
            taken.push(column);
            let (adjusted, remedy) = if at < material.len() {
                let mut used = self.table.rows().iter().zip(rows).filter(|(_, it)| it.value.is_some());
                if let Some((row, _)) = used.find(|(row, _)| row.cells[column].is_empty()) {
                    let remedy = "Fill it in on every row that has a value, or choose rows with --where.";
                    return Err(self.table.problem(row.line, format!("this row has no `{name}`"), remedy));
                }
                (
                    sample.with_material(&name, self.cells(column).map(folded)),
                    "If it is a number, name it with --covariate.",
                )
            } else {
                let values = self.numbers(column, columns.missing.as_deref()).map_err(|problem| Problem {
                    remedy: format!(
                        "{} If the column has categories and not numbers, name it with --adjust.",
                        problem.remedy
                    ),
                    ..problem
                })?;
                (sample.with_covariate(&name, values), "Give it in a larger unit.")
            };
            sample = adjusted.map_err(|error| self.problem(error.to_string(), remedy))?;
        }
        Ok(sample)
    }

    /// In Sightline's own trials, the settings that every participant has another of in another condition, and that do
    /// not go with the condition.
    fn counterbalanced(&mut self, rows: &[Observation], taken: &[usize]) -> Vec<usize> {
        let is_material = |&column: &usize| {
            let used = || rows.iter().zip(self.cells(column)).filter(|(row, _)| row.value.is_some());
            let kinds = BTreeSet::from_iter(used().map(|(_, cell)| cell));
            if !(2..=MOST_KINDS).contains(&kinds.len()) || kinds.contains("") || self.table.is_numeric(column) {
                return false;
            }
            let mut people = BTreeMap::<_, BTreeSet<_>>::new();
            for (row, cell) in used() {
                people.entry(&row.participant).or_default().insert((&row.levels, cell));
            }
            let is_varied = |own: &BTreeSet<(&Vec<usize>, &str)>| {
                let cells = BTreeSet::from_iter(own.iter().map(|it| it.0)).len();
                own.len() == cells && (cells == 1 || BTreeSet::from_iter(own.iter().map(|it| it.1)).len() > 1)
            };
            let pairs = BTreeSet::from_iter(people.values().flatten());
            let is_crossed = pairs.len() > BTreeSet::from_iter(pairs.iter().map(|it| it.0)).len();
            // A time or a file's name is different in nearly every row.
            let is_shared = 2 * kinds.len() <= people.values().map(BTreeSet::len).sum();
            is_crossed && is_shared && people.values().all(is_varied) && people.values().any(|own| own.len() > 1)
        };
        let names = self
            .table
            .columns()
            .iter()
            .enumerate()
            .filter(|(at, name)| !taken.contains(at) && !OUTCOMES.contains(&name.as_str()));
        // The column `condition` only joins the factors' levels.
        let open = names.filter(|(_, name)| self.is_own() && *name != "condition").map(|(at, _)| at);
        let found = Vec::from_iter(open.filter(is_material));
        if !found.is_empty() {
            let names = Vec::from_iter(found.iter().map(|&at| format!("`{}`", self.table.columns()[at]))).join(" and ");
            self.notes.push(format!(
                "The model allows for {names} as counterbalanced. Choose otherwise with \
             --adjust COLUMN or --adjust none."
            ));
        }
        found
    }
}
