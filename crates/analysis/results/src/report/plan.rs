//! The plan of analysis that the report follows, and how later recordings changed it.

use chrono::DateTime;
use sightline_recording::{Analysis, Design, Header};

use super::{
    Part,
    page::{Block, Entry},
};
use crate::rules;

/// A measure's place in the plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Primary,
    /// It has a planned contrast or a test of equivalence.
    Secondary,
    Exploratory,
    /// It is not tested.
    Descriptive,
}

/// How a plan differs from the one before it.
pub(super) struct Change<'a> {
    /// The first recording that has the new plan. None if it is only in the study file.
    pub header: Option<&'a Header>,
    pub differences: Vec<String>,
}

impl Role {
    pub fn of(analysis: &Analysis) -> Self {
        match analysis {
            Analysis { primary: true, .. } => Self::Primary,
            _ if analysis.test == "none" => Self::Descriptive,
            _ if !analysis.contrasts.is_empty() || analysis.equivalence.is_some() => Self::Secondary,
            _ => Self::Exploratory,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Primary => "primary",
            Self::Secondary => "secondary",
            Self::Exploratory => "exploratory",
            Self::Descriptive => "descriptive",
        }
    }
}

/// The day on which a recording began, in UTC.
pub(super) fn date(header: &Header) -> String {
    let time = DateTime::from_timestamp_millis(header.started_unix_ms.try_into().unwrap_or(i64::MAX));
    time.map_or("an unknown date".into(), |time| time.date_naive().to_string())
}

/// In the order in which they were made, and last how the study file differs from the first plan if it is followed.
pub(super) fn changes<'a>(part: &Part<'a>) -> Vec<Change<'a>> {
    let mut headers = Vec::from_iter(part.headers());
    headers.sort_by_key(|header| rules::age(header));
    let (mut seen, mut changes) = (vec![&part.first.design], Vec::new());
    for header in headers {
        // Two machines may go on with different plans for a while, and each is told of once.
        if seen.iter().all(|plan| !differences(plan, &header.design).is_empty()) {
            let differences = differences(seen[seen.len() - 1], &header.design);
            changes.push(Change { header: Some(header), differences });
            seen.push(&header.design);
        }
    }
    let differences = differences(&part.first.design, part.plan);
    changes.extend((!differences.is_empty()).then_some(Change { header: None, differences }));
    changes
}

pub(super) fn warning(part: &Part) -> Option<String> {
    let changes = changes(part);
    let first = date(part.first);
    if changes.last()?.header.is_none() {
        let rules = match part.plan.exclusions == part.first.design.exclusions {
            true => "",
            false => " The rules for exclusion are still the recorded ones, as in the tables.",
        };
        return Some(format!(
            "The measures and tests are those of the study file as it is now, and not those first recorded on {first}. \
             The differences are under “Plan of analysis”.{rules}"
        ));
    }
    let dates = super::distinct(changes.iter().filter_map(|change| change.header).map(date));
    Some(format!(
        "The plan of analysis was changed during the study, on {}. This report follows the first plan, recorded on \
         {first}. The changes are under “Plan of analysis”.",
        super::listed(&dates)
    ))
}

pub(super) fn entries(part: &Part) -> Vec<Entry> {
    if part.outcomes().next().is_none() {
        return Vec::new();
    }
    let (first, changes) = (part.first, changes(part));
    let unchanged = if changes.is_empty() { " No later recording has another." } else { "" };
    let mut blocks = vec![Block::text(format!(
        "The plan was first recorded on {} (UTC), with {}.{unchanged}",
        date(first),
        first.participant
    ))];
    let planned = part.plan.analyses.iter().filter(|it| Role::of(it) < Role::Exploratory);
    let rows = planned.map(|it| {
        let bound = it.equivalence.map_or("–".into(), |bound| format!("±{bound}"));
        let contrasts = if it.contrasts.is_empty() { "every pair".into() } else { contrasts(it) };
        vec![title(it).into(), Role::of(it).name().into(), contrasts, bound]
    });
    if let rows @ [_, ..] = &Vec::from_iter(rows)[..] {
        blocks.push(Block::table(["Measure", "Role", "Contrasts", "Bounds of equivalence"], rows.to_vec(), 4));
    }
    blocks.push(Block::text(match &first.design.exclusions[..] {
        [] => "The plan has no rules for exclusion.".into(),
        all => format!("The plan leaves out {}.", Vec::from_iter(all.iter().map(rules::words)).join("; ")),
    }));
    let rows = changes.iter().map(|Change { header, differences }| match header {
        Some(header) => vec![date(header), header.participant.clone(), differences.join("\n")],
        None => vec!["Not recorded".into(), "The study file".into(), differences.join("\n")],
    });
    let table = Block::table(["Date", "First with", "Change"], rows.collect(), 3);
    let how =
        Block::aside("To see the results under the plan that the study file has now, add --study with that file.");
    let changed = (!changes.is_empty()).then(|| Entry::new("Changes to the plan", [table, how]));
    [Entry::new("", blocks)].into_iter().chain(changed).collect()
}

pub(super) fn title(analysis: &Analysis) -> &str {
    if analysis.title.is_empty() { &analysis.name } else { &analysis.title }
}

fn contrasts(analysis: &Analysis) -> String {
    Vec::from_iter(analysis.contrasts.iter().map(|[a, b]| format!("{a} − {b}"))).join(", ")
}

/// The keys of a measure that decide its result, with their values in words.
fn keys(it: &Analysis) -> [(&'static str, String); 8] {
    [
        ("blocks", it.blocks.join(", ")),
        ("by", it.by.join(", ")),
        ("only", it.only.join(", ")),
        ("test", it.test.clone()),
        ("primary", it.primary.to_string()),
        ("contrasts", contrasts(it)),
        ("equivalence", it.equivalence.map(|bound| bound.to_string()).unwrap_or_default()),
        ("covariates", it.covariates.join(", ")),
    ]
}

/// Headings, notes, maps, others' figures and the order of the measures change no result, and so are no differences.
fn differences(old: &Design, new: &Design) -> Vec<String> {
    let mut told = Vec::new();
    let changed = |what: String, old: &str, new: &str| {
        let [old, new] = [old, new].map(|value| if value.is_empty() { "not given" } else { value });
        (old != new).then(|| format!("{what} was {old}, and is now {new}."))
    };
    let sphericity = |plan: &Design| if plan.always_correct_sphericity { "always" } else { "mauchly" };
    let correction = |plan: &Design| if plan.correction == "bonferroni" { "bonferroni" } else { "holm" };
    told.extend(changed("`correction`".into(), correction(old), correction(new)));
    told.extend(changed("`sphericity`".into(), sphericity(old), sphericity(new)));
    let (mut gone, mut added) = (Vec::from_iter(&old.analyses), Vec::new());
    for it in &new.analyses {
        match gone.iter().position(|old| old.name == it.name && keys(old) == keys(it)) {
            Some(at) => _ = gone.remove(at),
            None => added.push(it),
        }
    }
    for it in added {
        let Some(at) = gone.iter().position(|old| old.name == it.name) else {
            told.push(format!("{} was added ({}).", it.name, Role::of(it).name()));
            continue;
        };
        let pairs = keys(gone.remove(at)).into_iter().zip(keys(it));
        told.extend(pairs.filter_map(|((key, old), (_, new))| changed(format!("`{key}` of {}", it.name), &old, &new)));
    }
    told.extend(gone.iter().map(|it| format!("{} was removed.", it.name)));
    for (these, those, verb) in [(old, new, "removed"), (new, old, "added")] {
        let own = these.exclusions.iter().filter(|rule| !those.exclusions.contains(rule));
        told.extend(own.map(|rule| format!("A rule was {verb} that leaves out {}.", rules::words(rule))));
    }
    told
}
