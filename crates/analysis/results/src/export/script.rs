//! Two R scripts beside the CSV tables: one reads them with the right types, and one repeats the report's models.
//!
//! The second finds its own numbers in the tables. Only the plan, and the report's p values to compare with, are
//! written into it. Text from a study is only ever in a string.

use std::{collections::BTreeSet, path::Path};

use sightline_recording::When;
use sightline_stats::{Correction, Role as Term, Variances};

use super::{rows::Layout, table::Column};
use crate::{
    AnalysisError,
    participant::Participant,
    report::{Cells, Dataset, Fitted, Part, Role, Split, datasets, plain_parts},
};

const TABLES: &str = include_str!("tables.R");
const FUNCTIONS: &str = include_str!("analysis.R");
const OPENING: &str = r#"# Repeats the models of Sightline's report from the tables beside this file, and compares the results with the report's.
#
#   install.packages(c("lmerTest", "emmeans", "clubSandwich"))
#   source("tables/analysis.R")
#
# The plan is at the end of this file. Afterwards `results` holds each measure's data, fitted model and tests.
# Sightline writes this file again with every export, so edit a copy.

"#;

/// The columns of the tables of trials and of participants.
struct Columns(Vec<Column>, Vec<Column>);

pub(super) fn write(out: &Path, participants: &[Participant]) -> Result<(), AnalysisError> {
    let columns = Columns(Layout::of_trials(participants).columns, Layout::of_participants(participants).columns);
    let reader = TABLES.split_once("tables_folder").map_or("", |(_, rest)| rest);
    let mut script = format!("{OPENING}tables_folder{reader}\n{FUNCTIONS}");
    for part in plain_parts(participants).iter().filter(|part| part.outcomes().next().is_some()) {
        let between =
            part.design.factors.iter().filter(|it| it.between).map(|it| columns.of_trials("factor_", &it.name));
        let device = part.devices.first().copied().unwrap_or_default();
        let (study, simulated) = (text(&part.header.study), flag(part.header.simulated));
        script += &format!("\npart <- part_of({study}, {simulated}, {}, between = {})\n", text(device), texts(between));
        script.extend(datasets(part).iter().filter_map(|dataset| call(part, dataset, &columns)));
    }
    script += "\nconclude()\n";
    for (name, text) in [("tables.R", TABLES), ("analysis.R", &script)] {
        let path = out.join(name);
        sightline_files::write_whole(&path, text.as_bytes()).map_err(AnalysisError::write(&path))?;
    }
    Ok(())
}

impl Columns {
    /// A column has its prefix only where another one has its name.
    fn named(columns: &[Column], prefix: &str, name: &str) -> String {
        Some(format!("{prefix}{name}")).filter(|long| columns.iter().any(|it| it.name == *long)).unwrap_or(name.into())
    }

    fn of_trials(&self, prefix: &str, name: &str) -> String {
        Self::named(&self.0, prefix, name)
    }

    /// Of a score or `questionnaire/question` that was asked once.
    fn of_answer(&self, when: When, name: &str) -> String {
        let time = if when == When::Before { "before" } else { "after" };
        Self::named(&self.1, "answer_", &format!("{time}_{}", name.replacen('/', "_", 1)))
    }

    /// The answer before the study, if it was asked then.
    fn of_trait(&self, name: &str) -> String {
        let before = self.of_answer(When::Before, name);
        if self.1.iter().any(|it| it.name == before) { before } else { self.of_answer(When::After, name) }
    }

    fn of_split(&self, part: &Part, dataset: &Dataset, split: Split) -> String {
        match split {
            Split::Option => ".option".into(),
            Split::When => ".time".into(),
            Split::Named("condition") => "own_condition".into(),
            Split::Named("block") => "block".into(),
            Split::Named(name) if part.outcomes().any(|it| it.start.levels.contains_key(name)) => {
                Self::named(if dataset.blocks.is_empty() { &self.1 } else { &self.0 }, "factor_", name)
            }
            Split::Named(name) if name.contains('/') => self.of_trait(name),
            Split::Named(name) => self.of_trials("setting_", name),
        }
    }
}

/// The call that repeats one measure's model, if it has one.
fn call(part: &Part, dataset: &Dataset, columns: &Columns) -> Option<String> {
    let (analysis, role) = (&dataset.analysis, Role::of(&dataset.analysis));
    if role == Role::Descriptive || dataset.data.is_empty() || dataset.is_in_words() {
        return None;
    }
    let cells = Cells::new(part, dataset).ok()?;
    let Fitted { model, correction, planned, equivalences } = Fitted::new(&cells, analysis, part.plan).ok()?;
    let terms = |role: Term| model.effects.iter().filter(move |it| it.role == role).map(|it| it.term.as_str());
    let factors = cells.whole.factors.iter().zip(&cells.splits).map(|(factor, &split)| {
        let (column, levels) = (text(&columns.of_split(part, dataset, split)), texts(&factor.levels));
        (
            factor.name.as_str(),
            format!("list(column = {column}, between = {}, levels = {levels})", flag(factor.between)),
        )
    });
    let period = [(Term::Period, "turns"), (Term::Trend, "trend")].into_iter().find(|it| terms(it.0).next().is_some());

    // R's grid has only the factors that vary among the values.
    let (all, is_varied) = (cells.whole.cells(), |name: &str| terms(Term::Condition).any(|term| term == name));
    let cell = |&at: &usize| {
        let levels = cells.whole.factors.iter().zip(&all[at]).filter(|(factor, _)| is_varied(&factor.name));
        Vec::from_iter(levels.map(|(factor, &level)| factor.levels[level].as_str())).join(" / ")
    };
    let planned = Vec::from_iter(planned.iter().filter_map(|contrast| Some((contrast, contrast.test.as_ref()?))));
    let contrasts = planned.iter().map(|(it, _)| {
        let [a, b] = it.sides.each_ref().map(|side| texts(side.iter().map(cell)));
        (it.names.join(" - "), format!("list(a = {a}, b = {b})"))
    });
    let effects = model.effects.iter().filter(|it| it.role == Term::Condition).map(|it| Some(it.test.ok()?.p));
    let pairs = model.contrasts.iter().filter(|it| it.at.is_empty() && planned.is_empty()).map(|it| it.test);
    let tests = planned.iter().map(|(_, it)| it.test).chain(pairs).map(|test| Some(test.ok()?.corrected(correction)));
    let bounded = planned.iter().map(|it| it.1).filter(|_| analysis.equivalence.is_some()).chain(&equivalences);
    let reported = effects.chain(tests).chain(bounded.map(|it| Some(it.equivalence?.p)));
    let reported = Vec::from_iter(reported.map(|p| p.map_or("NA".into(), |p| format!("{p:.5e}"))));

    let simulated = if part.header.simulated { "SIMULATED: " } else { "" };
    let arguments = [
        ("rows", rows(dataset, columns)),
        ("factors", list(factors)),
        ("period", text(period.map_or("none", |it| it.1))),
        ("material", list(terms(Term::Material).map(|name| (name, text(&columns.of_trials("setting_", name)))))),
        ("covariates", list(terms(Term::Covariate).map(|name| (name, text(&columns.of_trait(name)))))),
        ("variances", text(if model.variances == Variances::Equal { "equal" } else { "unequal" })),
        ("correction", text(if correction == Correction::Holm { "holm" } else { "bonferroni" })),
        ("contrasts", list(contrasts)),
        ("equivalence", analysis.equivalence.map_or("NULL".into(), |bound| format!("{bound:e}"))),
        ("reported", format!("c({})", reported.join(", "))),
    ];
    let title = text(&format!("{simulated}{} ({})", dataset.title, role.name()));
    let arguments = String::from_iter(arguments.iter().map(|(name, value)| format!(",\n  {name} = {value}")));
    Some(format!("\nanalyse({title}{arguments}\n)\n"))
}

/// The call that finds a measure's values in the tables.
fn rows(dataset: &Dataset, columns: &Columns) -> String {
    let name = &dataset.analysis.name;
    if dataset.blocks.is_empty() {
        let asked = BTreeSet::from_iter(dataset.data.iter().map(|datum| (datum.when, datum.option)));
        let column = |&(when, option): &(When, Option<&str>)| {
            columns.of_answer(when, &option.map_or(name.clone(), |option| format!("{name}.{option}")))
        };
        let times = texts(asked.iter().map(|it| if it.0 == When::Before { "before" } else { "after" }));
        let options = texts(asked.iter().map(|it| it.1.unwrap_or_default()));
        return format!("from_people(part, {}, time = {times}, option = {options})", texts(asked.iter().map(column)));
    }
    let mut place = format!("blocks = {}", texts(&dataset.blocks));
    if !dataset.analysis.only.is_empty() {
        let wanted = dataset.data.iter().filter(|datum| datum.is_wanted).filter_map(|datum| datum.attempt);
        place += &format!(", conditions = {}", texts(BTreeSet::from_iter(wanted.map(|it| &it.start.condition))));
    }
    match name.split_once('/').filter(|_| !dataset.is_of_trials) {
        Some((form, question)) => format!("from_answers(part, {}, {}, {place})", text(form), text(question)),
        None => {
            let column = columns.of_trials(if dataset.is_of_trials { "task_" } else { "score_" }, name);
            format!("from_trials(part, {}, {place})", text(&column))
        }
    }
}

fn flag(flag: bool) -> &'static str {
    if flag { "TRUE" } else { "FALSE" }
}

/// An R string that is all ASCII, and so reads the same in every locale.
fn text(text: &str) -> String {
    let mut quoted = String::from('"');
    for letter in text.chars().filter(|&letter| letter != '\0') {
        match letter {
            '"' | '\\' => quoted.extend(['\\', letter]),
            ' '..='~' => quoted.push(letter),
            _ => quoted += &format!("\\U{{{:x}}}", u32::from(letter)),
        }
    }
    quoted + "\""
}

fn texts<T: AsRef<str>>(all: impl IntoIterator<Item = T>) -> String {
    match &Vec::from_iter(all.into_iter().map(|it| text(it.as_ref())))[..] {
        [] => "character()".into(),
        [only] => only.clone(),
        all => format!("c({})", all.join(", ")),
    }
}

/// From names, and values that are R already.
fn list<T: AsRef<str>>(all: impl IntoIterator<Item = (T, String)>) -> String {
    let entries = Vec::from_iter(all.into_iter().map(|(name, value)| format!("{} = {value}", text(name.as_ref()))));
    if entries.len() > 1 {
        format!("list(\n    {}\n  )", entries.join(",\n    "))
    } else {
        format!("list({})", entries.concat())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_cannot_leave_its_string() {
        assert_eq!(super::text("a\"); q(\"\\\n語"), r#""a\"); q(\"\\\U{a}\U{8a9e}""#);
    }
}
