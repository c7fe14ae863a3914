//! A starting model: what the participants of an earlier study took, in place of an activity file's guesses.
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
    population::{LEAST_SPREAD, Population, Sample, habit},
};
use crate::{
    Activity, Step,
    log::{column, key},
};

/// With fewer, a step's time would be one person's own.
const FEWEST_PEOPLE: usize = 2;
/// The spreads are taken from no fewer people than this, and no fewer timings of each on average.
const FEWEST_FOR_SPREADS: (usize, usize) = (6, 10);
/// How far off typed times are, as standard deviations of the log: all alike, each type besides, and each step besides.
const GUESSES_ERR: [f64; 3] = [0.4, 0.3, 0.25];
/// What an activity file may give a step, at the least.
const LEAST_S: f64 = 0.1;
/// No step that was timed has taken more than a day.
const MOST_S: f64 = 86_400.0;

/// What earlier people took over each step, pooled. It is stored as TOML, in the format `step-times/1`.
#[derive(Debug, Clone)]
pub struct StepTimes {
    /// What messages call the table.
    file: String,
    /// That of its header. It is not stored, so that a table which was only saved again gives the same text.
    line: usize,
    pooled: Pooled,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Pooled {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    simulated: bool,
    people: usize,
    spreads: Option<Spreads>,
    steps: Vec<StepTime>,
}

/// Standard deviations of the log of a duration.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
struct Spreads {
    person: f32,
    /// Only if people did more than one trial.
    today_share: Option<f32>,
    /// Of one person's way with a type of step. Only if the table names the types.
    habit: Option<f32>,
    noise: f32,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct StepTime {
    step: String,
    /// Empty if it is not known.
    step_type: String,
    people: usize,
    timings: usize,
    typical_s: f64,
    /// By modality: the share of the timings in which it was on.
    on: BTreeMap<String, f64>,
}

/// A row that may be used.
struct Timed<'a> {
    row: &'a Row,
    seconds: f64,
    is_simulated: bool,
}

/// Evidence of the log of the factor by which typed times are off.
#[derive(Clone, Copy, Default)]
struct Evidence {
    /// Weighted by `precision`.
    sum: f64,
    precision: f64,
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
    let is_among = |words: [&str; 4]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    match (is_among(["true", "yes", "1", "1.0"]), is_among(["false", "no", "0", "0.0"])) {
        (false, false) => {
            Err(table.problem(row.line, format!("`{}` is `{text}`", table.columns()[at]), "Write `true` or `false`."))
        }
        (is_true, _) => Ok(Some(is_true)),
    }
}

impl Evidence {
    fn of(value: f64, variance: f64) -> Self {
        Self { sum: value / variance, precision: 1.0 / variance }
    }

    fn add(&mut self, other: Self) {
        (self.sum, self.precision) = (self.sum + other.sum, self.precision + other.precision);
    }

    /// What it says of the group whose members differ by that spread.
    fn of_group(self, spread: f64) -> Self {
        let kept = 1.0 / (1.0 + self.precision * spread * spread);
        Self { sum: self.sum * kept, precision: self.precision * kept }
    }

    /// The best guess for one member of such a group: the group's own, and as far from it as the evidence goes.
    fn within(self, group: f64, spread: f64) -> f64 {
        (self.sum + group / (spread * spread)) / (self.precision + 1.0 / (spread * spread))
    }
}

impl Activity {
    /// Replaces the stranger's times of the steps that are done by hand with what earlier people took, and the
    /// template's spreads with theirs if they were enough. A step that nobody did keeps its typed time, scaled by what
    /// is known of its type, or else of all steps. Thin evidence moves a time only part of the way.
    ///
    /// A [`UserModel`](super::UserModel) is relative to these times. So start every activity that shares one from the
    /// same `times`, and each only once. Ask [`StepTimes::is_simulated`] before a person meets the result.
    pub fn start_from(&mut self, times: &StepTimes) -> Result<(), Problems> {
        let pooled = &times.pooled;
        let (of_steps, mut of_types) = self.evidence(pooled);
        let [all_err, type_errs, step_errs] = GUESSES_ERR;
        for (&step, evidence) in &of_steps {
            of_types.entry(self.steps[step].rule.step_type).or_default().add(evidence.of_group(step_errs));
        }
        if of_types.is_empty() {
            let message = format!("no step here is a step of “{}”, or has one of its step types", self.title());
            let remedy = "Use the steps.csv of a study with like tasks, and keep its column `step_type`.";
            return Err(Problem { line: Some(times.line), ..Problem::of_file(&times.file, message, remedy) }.into());
        }
        let mut of_all = Evidence::default();
        of_types.values().for_each(|evidence| of_all.add(evidence.of_group(type_errs)));
        if let Some(spreads) = pooled.spreads {
            self.take_spreads(spreads);
        }
        // A few people may be slow or quick by chance, which shows in all steps alike and is no fault of the guesses.
        let chance = f64::from(self.template.person * self.template.person) / pooled.people.max(1) as f64;
        let shared = of_all.within(0.0, (all_err * all_err + chance).sqrt());
        let by_chance = shared * chance / (all_err * all_err + chance);
        for (at, step) in self.steps.iter_mut().enumerate().filter(|(_, step)| is_by_hand(step)) {
            let of_type = of_types.get(&step.rule.step_type).copied().unwrap_or_default().within(shared, type_errs);
            let own = of_steps.get(&at).copied().unwrap_or_default().within(of_type, step_errs);
            step.seconds = (f64::from(step.seconds) * libm::exp(own - by_chance)).max(LEAST_S) as f32;
        }
        Ok(())
    }

    /// By step, what is known of this activity's own. By type, what the steps of other activities tell.
    fn evidence(&self, pooled: &Pooled) -> (BTreeMap<usize, Evidence>, BTreeMap<usize, Evidence>) {
        let ids = BTreeMap::from_iter(self.steps.iter().enumerate().map(|(at, step)| (key(&step.id), at)));
        let modalities = Vec::from_iter(self.modalities.iter().map(|it| (key(&it.name), libm::log(it.without.into()))));
        let is_told = pooled.steps.iter().any(|time| modalities.iter().any(|(name, _)| time.on.contains_key(name)));
        let [family, step_type, noise] = [self.template.family, self.template.step_type, self.template.noise]
            .map(|spread| f64::from(spread).max(LEAST_SPREAD))
            .map(|spread| spread * spread);
        let (mut of_steps, mut of_types) = (BTreeMap::new(), BTreeMap::<_, Evidence>::new());
        for time in pooled.steps.iter().filter(|time| time.people > 0 && time.timings > 0) {
            let off = modalities.iter().map(|(name, cost)| cost * (1.0 - time.on.get(name).unwrap_or(&0.0)));
            let log_s = libm::log(time.typical_s.max(LEAST_S)) - if is_told { off.sum() } else { 0.0 };
            let variance = (family + step_type) / time.people as f64 + noise / time.timings as f64;
            let against = |typed_log_s: f64| Evidence::of(log_s - typed_log_s, variance);
            if let Some(&at) = ids.get(&time.step) {
                let step = Some(&self.steps[at]).filter(|step| is_by_hand(step));
                of_steps.extend(step.map(|step| (at, against(libm::log(step.seconds.into())))));
            } else if let Some((step_type, typed_log_s)) = self.typed_like(time) {
                of_types.entry(step_type).or_default().add(against(typed_log_s).of_group(GUESSES_ERR[2]));
            }
        }
        (of_steps, of_types)
    }

    /// The type of another activity's step, and the log of the time that was probably typed for it: that of its
    /// namesakes here, as `steak.salt` is one of `fish.salt`, or else of all steps of its type. If the table has no
    /// types, its namesakes must agree on one. Confirmed steps share a type and nothing else.
    fn typed_like(&self, time: &StepTime) -> Option<(usize, f64)> {
        let is_typed = !time.step_type.is_empty();
        let is_of_type = |step: &Step| !is_typed || key(&self.step_types[step.rule.step_type].name) == time.step_type;
        let alike = self.steps.iter().filter(|step| step.confirmed.is_none() && is_by_hand(step) && is_of_type(step));
        let is_namesake = |step: &&Step| time.step.ends_with(&key(&format!(".{}", step.written_id)));
        let mut steps = Vec::from_iter(alike.clone().filter(is_namesake));
        if steps.is_empty() && is_typed {
            steps.extend(alike);
        }
        let step_type = steps.first()?.rule.step_type;
        let log_s = steps.iter().map(|step| libm::log(step.seconds.into())).sum::<f64>() / steps.len() as f64;
        steps.iter().all(|step| step.rule.step_type == step_type).then_some((step_type, log_s))
    }

    /// A habit is a part of what was taken for noise. It is shared out between family and type as the file has them.
    fn take_spreads(&mut self, Spreads { person, today_share, habit, noise }: Spreads) {
        let (template, least) = (&mut self.template, LEAST_SPREAD as f32);
        (template.person, template.noise) = (person, noise);
        template.today_share = today_share.unwrap_or(template.today_share);
        let typed = libm::hypotf(template.family, template.step_type);
        if let Some(habit) = habit.filter(|_| typed > 0.0) {
            let scale = habit.max(least) / typed;
            (template.family, template.step_type) = (template.family * scale, template.step_type * scale);
            template.noise = (noise * noise - habit * habit).max(least * least).sqrt();
        }
    }
}

/// A step that is typed to take no time only marks a place in the order.
fn is_by_hand(step: &Step) -> bool {
    !step.has_fixed_time() && step.seconds > 0.0
}
