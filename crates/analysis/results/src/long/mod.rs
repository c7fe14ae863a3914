//! Any long table as a sample for the statistics, under the rules that the report keeps.

mod adjust;
mod codes;
mod ids;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use sightline_files::{Problem, Table, flag, folded};
use sightline_stats::{Factor, Observation, Sample};

const STATUSES: [&str; 3] = ["completed", "aborted", "skipped"];
const COLUMNS: &str =
    "Name your columns with --participant, --by and --value, or call them participant, condition and value.";

/// Which columns of a long table mean what, and which rows are wanted.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Columns {
    /// Whose row it is.
    pub participant: String,
    /// The measure.
    pub value: String,
    /// The factors. One is between participants if nobody has two of its levels.
    pub by: Vec<String>,
    /// Factors whose levels are different people even where ids repeat.
    pub between: Vec<String>,
    /// Factors whose levels are the same people, even where the table looks otherwise.
    pub within: Vec<String>,
    /// Counterbalanced material. `None` stands for what Sightline's own trials show to be so.
    pub adjust: Option<Vec<String>>,
    /// Numbers for the model to allow for.
    pub covariates: Vec<String>,
    /// Codes for a missing value. `None` stands for those that can be recognised.
    pub missing: Option<Vec<String>>,
    /// Whether simulated participants are refused.
    pub only_people: bool,
    /// A number that grows from each of a participant's trials to the next.
    pub order: Option<String>,
    /// Columns, each with a value. A row must have one of the values given for each column.
    pub only: Vec<(String, String)>,
    /// Whether desktop and headset trials may be taken together.
    pub pool_devices: bool,
}

impl Default for Columns {
    fn default() -> Self {
        let (participant, value, by) = ("participant".into(), "value".into(), vec!["condition".into()]);
        Self {
            participant,
            value,
            by,
            between: Vec::new(),
            within: Vec::new(),
            adjust: None,
            covariates: Vec::new(),
            missing: None,
            only_people: false,
            order: None,
            only: Vec::new(),
            pool_devices: false,
        }
    }
}

struct Reading<'a> {
    path: &'a Path,
    table: Table,
    notes: Vec<String>,
}

/// The sample in a CSV file, and sentences on what was left out of it or made of it.
pub fn read_long(path: &Path, columns: &Columns) -> Result<(Sample, Vec<String>), Problem> {
    let Columns { participant, value, by, between, within, adjust, covariates, order, only, .. } = columns;
    let named = [participant].into_iter().chain(by).chain([value]).chain(between).chain(within).chain(order);
    let named = named.chain(adjust.iter().flatten()).chain(covariates);
    let required = Vec::from_iter(named.chain(only.iter().map(|(name, _)| name)).map(String::as_str));
    let table =
        Table::open(path, &required).map_err(|problem| match problem.message.starts_with("there is no column") {
            true => Problem { remedy: COLUMNS.into(), ..problem },
            false => problem,
        })?;
    let mut reading = Reading { path, table, notes: Vec::new() };
    let sample = reading.sample(columns)?;
    Ok((sample, reading.notes))
}

fn is_same(a: &str, b: &str) -> bool {
    folded(a) == folded(b)
}

impl Reading<'_> {
    fn problem(&self, message: impl Into<String>, remedy: impl Into<String>) -> Problem {
        Problem::of_file(self.path.display(), message, remedy)
    }

    /// Whether Sightline wrote it, so that its ids and numbers mean just what they say.
    fn is_own(&self) -> bool {
        ["analysed", "attempt", "simulated"].iter().all(|name| self.table.column(name).is_some())
    }

    fn column(&self, name: &str) -> Result<usize, Problem> {
        self.table.column(name).ok_or_else(|| self.problem(format!("there is no column `{name}`"), COLUMNS))
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.table.rows().iter().map(move |row| row.cells[column].as_str())
    }

    /// A column of true and false, if the table has one of that name.
    fn flags(&self, name: &str) -> Result<Option<Vec<bool>>, Problem> {
        let Some(column) = self.table.column(name) else { return Ok(None) };
        let read = |row: &sightline_files::Row| {
            let message = || format!("`{name}` is `{}`", row.cells[column]);
            flag(&row.cells[column])
                .or(row.cells[column].is_empty().then_some(false))
                .ok_or_else(|| self.table.problem(row.line, message(), "Write true or false, or rename the column."))
        };
        self.table.rows().iter().map(read).collect::<Result<_, _>>().map(Some)
    }

    fn sample(&mut self, columns: &Columns) -> Result<Sample, Problem> {
        let (person, value) = (self.column(&columns.participant)?, self.column(&columns.value)?);
        let between = columns.between.iter().map(|name| self.column(name)).collect::<Result<Vec<_>, _>>()?;
        let mut by = between.clone();
        for name in columns.by.iter().chain(&columns.within) {
            by.extend(Some(self.column(name)?).filter(|column| !by.contains(column)));
        }
        if let Some(both) =
            columns.within.iter().find(|name| self.table.column(name).is_some_and(|it| between.contains(&it)))
        {
            return Err(self.problem(format!("`{both}` cannot be both between and within"), "Give it to one option."));
        }
        self.choose(columns, person, value, &by)?;
        self.refuse_pooling(columns, &by)?;
        let mut values = self.numbers(value, columns.missing.as_deref())?;
        self.void_attempts(person, &by, &mut values)?;
        let orders = self.orders(columns, &by)?;

        let (ids, people) = self.people(person, &by)?;
        let (mut factors, mut levels) = (Vec::new(), Vec::new());
        for &column in &by {
            let (names, own) = self.levels(column, Some(person), folded)?;
            self.check_factor(columns, column, (&ids, &people), &own, orders.as_deref())?;
            let met = BTreeSet::from_iter(own.iter().zip(&people));
            let is_nested = met.len() == ids.len() && names.len() > 1;
            let name = self.table.columns()[column].clone();
            for alone in Vec::from_iter(met).chunk_by(|a, b| a.0 == b.0).filter(|_| ids.len() > 2).take(100) {
                if let [(level, person)] = *alone {
                    self.notes
                        .push(format!("Only {} has the {name} `{}`: is it misspelt?", ids[*person], names[*level]));
                }
            }
            factors.push(Factor { name, between: between.contains(&column) || is_nested, levels: names });
            levels.push(own);
        }
        let observations = Vec::from_iter(values.into_iter().enumerate().map(|(row, value)| Observation {
            participant: ids[people[row]].clone(),
            levels: levels.iter().map(|own| own[row]).collect(),
            value,
            order: orders.as_ref().and_then(|orders| orders[row]),
        }));
        let remedy = "Check that --by and --value name the right columns, or choose rows with --where.";
        let sample =
            Sample::new(factors, observations.clone()).map_err(|error| self.problem(error.to_string(), remedy))?;
        let sample = self.adjust(sample, &observations, columns, &[&by[..], &[person, value]].concat())?;
        if sample.people.len() > 1 && sample.people.iter().all(|person| !person.missing.is_empty()) {
            let advice = "If a column combines several factors, give each a column and name them with --by.";
            self.notes.push(format!("Nobody has a value in every condition. {advice}"));
        }
        Ok(sample)
    }

    /// Keeps the rows that were asked for and are not practice.
    fn choose(&mut self, columns: &Columns, person: usize, value: usize, by: &[usize]) -> Result<(), Problem> {
        let mut wanted = BTreeMap::<usize, Vec<&str>>::new();
        for (name, cell) in &columns.only {
            let column = self.column(name)?;
            if !self.cells(column).any(|other| is_same(other, cell)) {
                let known = BTreeSet::from_iter(self.cells(column)).into_iter().take(30);
                return Err(
                    self.problem(format!("no row has `{cell}` as its `{name}`"), sightline_files::suggest(cell, known))
                );
            }
            wanted.entry(column).or_default().push(cell);
        }
        self.table.retain(|row| wanted.iter().all(|(&at, cells)| cells.iter().any(|it| is_same(it, &row.cells[at]))));

        let is_factor = self.table.column("practice").is_some_and(|column| by.contains(&column) || column == value);
        if let Some(practice) = if is_factor { None } else { self.flags("practice")? } {
            let before = BTreeSet::from_iter(self.cells(person).map(str::to_owned));
            let mut flags = practice.iter();
            self.table.retain(|_| flags.next() == Some(&false));
            self.note_rows(practice.len() - self.table.rows().len(), "of practice");
            let after = BTreeSet::from_iter(self.cells(person).map(str::to_owned));
            let only_practised = Vec::from_iter(before.difference(&after).cloned()).join(", ");
            if !only_practised.is_empty() {
                self.notes.push(format!("Left out, since they have only practice trials: {only_practised}."));
            }
        }
        // A remark below the table fills one cell.
        let count = self.table.rows().len();
        self.table.retain(|row| by.iter().chain([&value]).any(|&column| !row.cells[column].is_empty()));
        self.note_rows(count - self.table.rows().len(), "with neither a condition nor a value");
        if self.table.rows().is_empty() {
            return Err(self.problem("has no rows to analyse", "Give it a row for each participant and condition."));
        }
        Ok(())
    }

    fn note_rows(&mut self, count: usize, which: &str) {
        match count {
            0 => {}
            1 => self.notes.push(format!("One row {which} is left out.")),
            _ => self.notes.push(format!("{count} rows {which} are left out.")),
        }
    }

    fn refuse_pooling(&mut self, columns: &Columns, by: &[usize]) -> Result<(), Problem> {
        if let Some(simulated) = self.flags("simulated")?.filter(|flags| flags.contains(&true)) {
            if columns.only_people {
                let remedy = "Give people's data, choose their rows with --where simulated=false, or name an effect \
                 with --effect.";
                return Err(
                    self.problem("holds simulated participants, whose effects say nothing about people's", remedy)
                );
            }
            if simulated.contains(&false) {
                let remedy = "Choose with --where simulated=false or --where simulated=true.";
                return Err(self.problem("holds both people and simulated participants, who are never pooled", remedy));
            }
            self.notes.insert(0, "SIMULATED participants, not people.".into());
        }
        let kinds = |name: &str| {
            let column = self.table.column(name).filter(|column| !by.contains(column))?;
            Some(BTreeSet::from_iter(self.cells(column).map(str::to_lowercase))).filter(|kinds| kinds.len() > 1)
        };
        let list = |kinds: BTreeSet<String>| Vec::from_iter(kinds.into_iter().take(8)).join(", ");
        if let Some(studies) = kinds("study") {
            return Err(self
                .problem(format!("holds several studies: {}", list(studies)), "Choose one with --where study=NAME."));
        }
        let (devices, blocks, questions) = (kinds("device"), kinds("block"), kinds("question"));
        if let Some(devices) = devices {
            if devices.contains("desktop") && !columns.pool_devices {
                let remedy = "Choose with --where device=NAME, or take them together with --pool-devices.";
                return Err(self.problem(format!("holds trials of several devices: {}", list(devices)), remedy));
            }
            self.notes.push(format!("These devices are pooled: {}.", list(devices)));
        }
        self.notes.extend(blocks.map(|blocks| format!("These blocks are pooled: {}.", list(blocks))));
        if let Some(questions) = questions.filter(|_| self.table.column("questionnaire").is_some()) {
            self.notes.push(format!("The answers to {} questions are averaged.", questions.len()));
        }
        Ok(())
    }

    /// Takes the value from each row that does not count. The row stays, so that a participant with no other is named.
    fn void_attempts(&mut self, person: usize, by: &[usize], values: &mut [Option<f64>]) -> Result<(), Problem> {
        let (counts, which) = match self.flags("analysed")? {
            Some(counts) => (counts.clone(), format!("with `analysed` false{}", self.reasons(&counts))),
            None => (self.last_completed(person, by)?, "not completed, or replaced by a later attempt,".into()),
        };
        values.iter_mut().zip(&counts).filter(|(_, counts)| !**counts).for_each(|(value, _)| *value = None);
        self.note_rows(counts.iter().filter(|counts| !**counts).count(), &which);
        Ok(())
    }

    /// Why Sightline left trials out, in brackets.
    fn reasons(&self, counts: &[bool]) -> String {
        const MOST: usize = 5;
        let column = self.table.column("excluded_because");
        let given = column.into_iter().flat_map(|column| self.cells(column)).zip(counts);
        let reasons =
            BTreeSet::from_iter(given.filter(|(why, counts)| !**counts && !why.is_empty()).map(|(why, _)| why));
        let listed = Vec::from_iter(reasons.iter().copied().take(MOST).chain((reasons.len() > MOST).then_some("…")));
        if listed.is_empty() { String::new() } else { format!(" ({})", listed.join("; ")) }
    }

    /// Whether each row is the last completed attempt at its trial.
    fn last_completed(&self, person: usize, by: &[usize]) -> Result<Vec<bool>, Problem> {
        let mut counts = vec![true; self.table.rows().len()];
        let is_status = |cell: &str| STATUSES.iter().any(|status| is_same(status, cell));
        let status = self.table.column("status").filter(|column| !by.contains(column));
        if let Some(column) = status.filter(|&column| self.cells(column).any(is_status)) {
            counts.iter_mut().zip(self.cells(column)).for_each(|(counts, cell)| *counts &= is_same(cell, "completed"));
        }
        let attempt = self.table.column("attempt").filter(|column| !by.contains(column));
        if let Some((attempt, trial)) = attempt.zip(self.table.column("trial")) {
            let (attempts, rows) = (self.table.numbers(attempt)?, self.table.rows());
            let key = |row: usize| Vec::from_iter([person, trial].iter().chain(by).map(|&at| &rows[row].cells[at]));
            let mut last = BTreeMap::new();
            for row in (0..rows.len()).filter(|&row| counts[row]) {
                let latest = last.entry(key(row)).or_insert(attempts[row]);
                *latest = if attempts[row] > *latest { attempts[row] } else { *latest };
            }
            (0..rows.len()).for_each(|row| counts[row] &= last.get(&key(row)) == Some(&attempts[row]));
        }
        Ok(counts)
    }

    /// A column's different cells, sorted, and each row's among them. Spellings with the same `key` are one
    /// level, unless the same `person` has both.
    fn levels(
        &mut self,
        column: usize,
        person: Option<usize>,
        key: fn(&str) -> String,
    ) -> Result<(Vec<String>, Vec<usize>), Problem> {
        let (name, mut spellings) = (&self.table.columns()[column], BTreeMap::<String, BTreeMap<&str, usize>>::new());
        let mut own = BTreeMap::new();
        for row in self.table.rows() {
            let cell = row.cells[column].as_str();
            if cell.is_empty() {
                let remedy = "Fill it in on every row, remove the row, or choose rows with --where.";
                return Err(self.table.problem(row.line, format!("this row has no `{name}`"), remedy));
            }
            *spellings.entry(key(cell)).or_default().entry(cell).or_default() += 1;
            let earlier = person.and_then(|person| own.insert((&row.cells[person], key(cell)), cell));
            if let Some(earlier) = earlier.filter(|&earlier| earlier != cell) {
                let message = format!("this participant has both `{earlier}` and `{cell}` as `{name}`");
                return Err(self.table.problem(row.line, message, "Spell them alike, or give them different names."));
            }
        }
        let mut levels = Vec::new();
        let mut taken = Vec::new();
        for (key, counts) in &spellings {
            let usual = counts.iter().rev().max_by_key(|(_, count)| **count).map_or("", |(spelling, _)| spelling);
            let others = counts.keys().filter(|spelling| **spelling != usual);
            taken.extend(others.map(|other| (other, usual)));
            levels.push((usual.to_owned(), key));
        }
        let said = taken.iter().take(if taken.len() > 4 { 3 } else { 4 });
        self.notes.extend(said.map(|(other, usual)| format!("The {name} `{other}` is taken to be `{usual}`.")));
        self.notes.extend((taken.len() > 4).then(|| format!("{} more are joined in the same way.", taken.len() - 3)));
        levels.sort();
        let places = BTreeMap::from_iter(levels.iter().enumerate().map(|(at, (_, key))| (*key, at)));
        let rows = self.table.rows().iter().map(|row| places[&key(&row.cells[column])]).collect();
        Ok((levels.into_iter().map(|(name, _)| name).collect(), rows))
    }
}
