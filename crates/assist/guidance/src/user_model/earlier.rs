//! What the participants of an earlier study took over each step.
//!
//! Their table of steps is pooled as it is read, and only [`StepTimes`] goes any further. It names nobody and holds
//! nobody's rows, so a later study's recordings have nothing of theirs to erase.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use serde::{Deserialize, de::IgnoredAny};
use sightline_files::{Library, Problem, Problems, Row, Source, Spanned, Table};

use super::{
    history::number,
    population::{Population, Sample, habit},
};
use crate::log::{column, key};

/// With fewer, a step's time would be one person's own.
const FEWEST_PEOPLE: usize = 2;
/// The spreads are taken from no fewer people than this, and no fewer timings of each on average.
const FEWEST_FOR_SPREADS: (usize, usize) = (6, 10);
/// No step that was timed has taken more than a day.
const MOST_S: f64 = 86_400.0;

/// What earlier people took over each step, pooled. It is stored as TOML, in the format `step-times/1`.
#[derive(Debug, Clone)]
pub struct StepTimes {
    /// What messages call the table.
    pub(super) file: String,
    /// That of its header. It is not stored, so that a table which was only saved again gives the same text.
    pub(super) line: usize,
    pub(super) pooled: Pooled,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Pooled {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    pub simulated: bool,
    pub people: usize,
    pub spreads: Option<Spreads>,
    pub steps: Vec<StepTime>,
}

/// Standard deviations of the log of a duration.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Spreads {
    pub person: f32,
    /// Only if people did more than one trial.
    pub today_share: Option<f32>,
    /// Of one person's way with a type of step. Only if the table names the types.
    pub habit: Option<f32>,
    pub noise: f32,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StepTime {
    pub step: String,
    /// Empty if it is not known.
    pub step_type: String,
    pub people: usize,
    pub timings: usize,
    pub typical_s: f64,
    /// By modality: the share of the timings in which it was on.
    pub on: BTreeMap<String, f64>,
}

/// A row that may be used.
struct Timed<'a> {
    row: &'a Row,
    seconds: f64,
    is_simulated: bool,
}

impl StepTimes {
    /// The columns that a table of steps must have. It may also have `timed`, `analysed`, `simulated`, `modalities`,
    /// `step_type`, `study` and `trial`.
    pub const COLUMNS: [&str; 3] = ["participant", "step", "duration_s"];

    /// Pools the table that the file `from` names. The `library` keeps only the pooled times for the recording, and
    /// reads the table once however often it is named.
    pub fn follow(library: &Library, name: &Spanned<String>, from: &Source) -> Result<Self, Problems> {
        // The library would place a fault at the name, and the table's own line is of more use.
        let mut fault = None;
        let source = library.embed("step times", name, from, |path| {
            let pooled = Table::open(path, &Self::COLUMNS).and_then(|table| Self::pool(&table));
            pooled.map(|it| it.to_string()).map_err(|problem| fault = Some(problem)).map_err(|()| Default::default())
        });
        Ok(Self::read(&source.map_err(|problem| fault.unwrap_or(problem))?)?)
    }

    /// Reads the stored form.
    pub fn read(source: &Source) -> Result<Self, Problem> {
        Ok(Self { file: source.name().into(), line: 1, pooled: source.parse("step-times", 1)? })
    }

    /// Pools the rows of a table of steps that are `timed` and `analysed`. If any of them is a real person's, those of
    /// simulated participants are left out.
    pub fn pool(table: &Table) -> Result<Self, Problem> {
        let fault = |message: &str, remedy: &str| table.problem(table.header_line(), message, remedy);
        let rows = timed_rows(table)?;
        let Some(first) = rows.first() else {
            let remedy = "Use the steps.csv of a study with trials outside practice. A row is used if `timed` and \
                `analysed` are true, and `duration_s` is above 0.";
            return Err(fault("no row can be used", remedy));
        };
        let [study, participant, trial, step, step_type, modalities] =
            ["study", "participant", "trial", "step", "step_type", "modalities"].map(|name| table.column(name));
        let [mut studies, mut people, mut trials, mut steps, mut types] = <[Names; 5]>::default();
        let (mut samples, mut kinds, mut combinations) = (Vec::new(), Vec::new(), BTreeMap::<_, usize>::new());
        let (mut persons, mut performances) = (BTreeMap::new(), BTreeMap::new());
        for Timed { row, seconds, .. } in &rows {
            let person =
                number(&mut persons, (studies.number(cell(row, study)), people.number(cell(row, participant))));
            let performance = number(&mut performances, (person, trials.number(cell(row, trial))));
            let step = steps.number(cell(row, step));
            samples.push(Sample { person, performance, step, log_s: libm::log(*seconds) });
            kinds.push(types.number(cell(row, step_type)));
            *combinations.entry((step, cell(row, modalities))).or_default() += 1;
        }
        let population = Population::fit(&samples, steps.keys.len(), persons.len(), performances.len());
        let (type_names, mut times) =
            (types.into_keys(), Vec::from_iter(steps.into_keys().into_iter().map(StepTime::of)));
        for (sample, &kind) in samples.iter().zip(&kinds) {
            let time = &mut times[sample.step];
            time.timings += 1;
            if time.step_type.is_empty() {
                time.step_type.clone_from(&type_names[kind]);
            }
        }
        for (step, _) in BTreeSet::from_iter(samples.iter().map(|it| (it.step, it.person))) {
            times[step].people += 1;
        }
        for ((step, names), count) in combinations {
            let time = &mut times[step];
            for name in BTreeSet::from_iter(names.split('+').map(str::trim).filter(|it| !it.is_empty()).map(key)) {
                *time.on.entry(name).or_default() += count as f64 / time.timings as f64;
            }
        }
        times.iter_mut().zip(&population.norms).for_each(|(time, norm)| time.typical_s = libm::exp(norm.log_s));
        times.retain(|time| time.people >= FEWEST_PEOPLE);
        times.sort_by(|a, b| a.step.cmp(&b.step));
        if times.is_empty() {
            let remedy = "One person's times say little of a stranger's. Use the table of a study with more people.";
            return Err(fault(&format!("no step was done by {FEWEST_PEOPLE} participants or more"), remedy));
        }

        let (people, template) = (persons.len(), &population.template);
        let spreads = (people >= FEWEST_FOR_SPREADS.0 && samples.len() >= FEWEST_FOR_SPREADS.1 * people).then(|| {
            let by_type = Vec::from_iter(samples.iter().zip(kinds).map(|(sample, step)| Sample { step, ..*sample }));
            let has_types = type_names.iter().all(|name| !name.is_empty());
            let habit = has_types.then(|| habit(&by_type, &population.residuals, template.noise.into()) as f32);
            let today_share = (2 * performances.len() >= 3 * people).then_some(template.today_share);
            Spreads { person: template.person, today_share, habit, noise: template.noise }
        });
        let (line, simulated) = (table.header_line(), first.is_simulated);
        let pooled = Pooled { _format: IgnoredAny, simulated, people, spreads, steps: times };
        // By way of the stored form, so that a recording's times are to the last digit those that were used.
        let file = fault("", "").file;
        Ok(Self { line, ..Self::read(&Source::new(&file, &pooled.to_string()))? })
    }

    /// Whether the times are those of simulated participants, and so no model of people.
    pub fn is_simulated(&self) -> bool {
        self.pooled.simulated
    }

    /// How many participants they are from.
    pub fn people(&self) -> usize {
        self.pooled.people
    }
}

impl StepTime {
    fn of(step: String) -> Self {
        Self { step, step_type: String::new(), people: 0, timings: 0, typical_s: 0.0, on: BTreeMap::new() }
    }
}

/// The stored form.
impl fmt::Display for StepTimes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.pooled.fmt(f)
    }
}

impl fmt::Display for Pooled {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { simulated, people, spreads, steps, .. } = self;
        writeln!(f, "format = \"step-times/1\"\nsimulated = {simulated}\npeople = {people}")?;
        if let Some(Spreads { person, today_share, habit, noise }) = *spreads {
            let all =
                [("person", Some(person)), ("today_share", today_share), ("habit", habit), ("noise", Some(noise))];
            let known = all.into_iter().filter_map(|(name, value)| Some(format!("{name} = {:.3}", value?)));
            writeln!(f, "spreads = {{ {} }}", Vec::from_iter(known).join(", "))?;
        }
        writeln!(f, "steps = [")?;
        for StepTime { step, step_type, people, timings, typical_s, on } in steps {
            let on = Vec::from_iter(on.iter().map(|(name, share)| format!("{} = {share:.2}", quoted(name)))).join(", ");
            let (step, step_type) = (quoted(step), quoted(step_type));
            write!(f, "    {{ step = {step}, step_type = {step_type}, people = {people}, timings = {timings}, ")?;
            writeln!(f, "typical_s = {typical_s:.2}, on = {{ {on} }} }},")?;
        }
        writeln!(f, "]")
    }
}

fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter.is_control() || matches!(letter, '"' | '\\') {
        true => format!("\\u{:04X}", u32::from(letter)),
        false => letter.into(),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

/// Numbers names whatever their case. A table spells each in few ways, so each spelling is folded once.
#[derive(Default)]
struct Names<'a> {
    spellings: BTreeMap<&'a str, usize>,
    keys: BTreeMap<String, usize>,
}

impl<'a> Names<'a> {
    fn number(&mut self, name: &'a str) -> usize {
        *self.spellings.entry(name).or_insert_with(|| number(&mut self.keys, key(name)))
    }

    /// By number.
    fn into_keys(self) -> Vec<String> {
        let mut keys = Vec::from_iter(self.keys);
        keys.sort_by_key(|(_, number)| *number);
        keys.into_iter().map(|(key, _)| key).collect()
    }
}

fn cell(row: &Row, column: Option<usize>) -> &str {
    column.map_or("", |at| &row.cells[at])
}

/// Those of real people, or else those of simulated participants.
fn timed_rows(table: &Table) -> Result<Vec<Timed<'_>>, Problem> {
    let [participant, step, duration] = StepTimes::COLUMNS.map(|name| column(table, name));
    let (participant, step, durations) = (participant?, step?, table.numbers(duration?)?);
    let [timed, analysed, simulated] = ["timed", "analysed", "simulated"].map(|name| table.column(name));
    let mut rows = Vec::new();
    for (row, seconds) in table.rows().iter().zip(durations) {
        let holds = |column: Option<usize>| Ok(column.is_none() || flag(table, row, column)? == Some(true));
        let is_wanted = holds(timed)? && holds(analysed)?;
        let Some(seconds) = seconds.filter(|seconds| is_wanted && *seconds != 0.0) else { continue };
        if !(0.0..=MOST_S).contains(&seconds) {
            let remedy = format!("Give the seconds that the step took, at most {MOST_S}, or remove the row.");
            return Err(table.problem(row.line, format!("`duration_s` is {seconds}"), remedy));
        }
        if let Some(at) = [participant, step].into_iter().find(|&at| row.cells[at].is_empty()) {
            let message = format!("`{}` is empty", table.columns()[at]);
            return Err(table.problem(row.line, message, "Fill it in on every row."));
        }
        let is_simulated = flag(table, row, simulated)?.unwrap_or_else(|| is_of_pilot(&row.cells[participant]));
        rows.push(Timed { row, seconds, is_simulated });
    }
    if rows.iter().any(|it| !it.is_simulated) {
        rows.retain(|it| !it.is_simulated);
    }
    Ok(rows)
}

/// Whether an id is such as `pilot` gives.
fn is_of_pilot(id: &str) -> bool {
    id.split_once('-').is_some_and(|(start, rest)| {
        start.eq_ignore_ascii_case("sim") && rest.starts_with(|letter: char| letter.is_ascii_digit())
    })
}

/// None for an empty cell, or where there is no such column.
fn flag(table: &Table, row: &Row, column: Option<usize>) -> Result<Option<bool>, Problem> {
    let Some((at, text)) = column.map(|at| (at, &row.cells[at])).filter(|(_, text)| !text.is_empty()) else {
        return Ok(None);
    };
    let wrong =
        || table.problem(row.line, format!("`{}` is `{text}`", table.columns()[at]), "Write `true` or `false`.");
    sightline_files::flag(text).map(Some).ok_or_else(wrong)
}
