//! Replays a log of what someone did, and when, through the tracker.

use std::{collections::BTreeMap, sync::Arc};

use serde::Serialize;
use sightline_files::{Problem, Problems, Table, suggest};

use crate::{Activity, Change, Tracker, WrittenId};

/// The start and end of a step, in seconds.
type Span = (f64, f64);

/// One performance of an activity.
#[derive(Debug, Clone)]
pub struct Log {
    activity: Arc<Activity>,
    /// By step: the first time that it was done.
    spans: Vec<Option<Span>>,
}

/// Something that a log shows to have gone wrong.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Lapse {
    /// What went wrong.
    pub kind: LapseKind,
    /// With which step: its id as written, or `task.step` if tasks share ids.
    pub step: WrittenId,
    /// That step's sentence.
    pub text: String,
    /// Its prerequisites, direct or not, that were done later, in the order in which they were.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub before: Vec<WrittenId>,
}

/// The kinds of [`Lapse`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LapseKind {
    /// Done too soon.
    OutOfOrder,
    /// Never done.
    Skipped,
}

impl Log {
    /// The columns of a log.
    pub const COLUMNS: [&str; 3] = ["step_id", "start_s", "end_s"];

    /// Reads a table with those [`Self::COLUMNS`], in any order of rows. A row without times was not done.
    pub fn read(activity: Arc<Activity>, table: &Table) -> Result<Self, Problems> {
        let (mut exact, mut loose) = (BTreeMap::<_, Vec<usize>>::new(), BTreeMap::<_, Vec<usize>>::new());
        for (index, step) in activity.steps.iter().enumerate().filter(|(_, step)| step.rule.task.is_some()) {
            for name in [step.written_id.to_string(), step.id.clone()] {
                loose.entry(key(&name)).or_default().push(index);
                exact.entry(name).or_default().push(index);
            }
        }
        let (ids, mut problems) = (column(table, "step_id")?, Problems::default());
        let mut first: Vec<Option<Span>> = vec![None; activity.steps.len()];
        for (row, span) in table.rows().iter().zip(spans(table)?) {
            let id = &row.cells[ids];
            let (message, remedy) = match exact.get(id).or_else(|| loose.get(&key(id))).map(Vec::as_slice) {
                Some(&[step]) => {
                    first[step] = first[step]
                        .into_iter()
                        .chain(span)
                        .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
                    continue;
                }
                Some(steps) => {
                    let names: Vec<&str> = steps.iter().map(|&step| activity.steps[step].id.as_str()).collect();
                    (format!("several steps are called `{id}`"), format!("Write one of: {}.", names.join(", ")))
                }
                None if id.is_empty() => ("`step_id` is empty".into(), "Name the step, or remove the row.".into()),
                None => {
                    let names: Vec<String> = activity.plain_ids().iter().map(WrittenId::to_string).collect();
                    let names = &names[activity.steps.len() - activity.steps().len()..];
                    (format!("{} has no step `{id}`", activity.title()), suggest(id, names.iter().map(String::as_str)))
                }
            };
            problems.push(table.problem(row.line, message, remedy));
            if problems.iter().count() == MOST_PROBLEMS {
                break;
            }
        }
        problems.or(Self { activity, spans: first })
    }

    /// The steps done out of order, as they were done, and then those skipped.
    ///
    /// A step is out of order if a prerequisite both began and ended after it did. So work that overlaps its
    /// prerequisite is in order, and so is doing a step again. A skipped step is blamed on no other.
    pub fn lapses(&self) -> Vec<Lapse> {
        let (steps, ids) = (&self.activity.steps, self.activity.plain_ids());
        let index_of: BTreeMap<&str, usize> =
            steps.iter().enumerate().map(|(index, step)| (&*step.id, index)).collect();
        let lapse =
            |kind, step: usize, before| Lapse { kind, step: ids[step].clone(), text: steps[step].text.clone(), before };
        // Of steps that start together, prerequisites come first.
        let mut done: Vec<(usize, Span)> =
            self.activity.sorted.iter().filter_map(|&step| Some((step, self.spans[step]?))).collect();
        done.sort_by(|a, b| a.1.0.total_cmp(&b.1.0));
        let (mut tracker, mut lapses) = (Tracker::by_word(self.activity.clone()), Vec::new());
        for &(step, (_, end_s)) in &done {
            for change in tracker.confirm(&steps[step].id) {
                let Change::Mistake(mistake) = change else { continue };
                let mut is_left_out = vec![false; steps.len()];
                mistake.left_out.iter().for_each(|id| is_left_out[index_of[id.as_str()]] = true);
                let later = done.iter().filter(|(other, span)| is_left_out[*other] && span.1 > end_s);
                let before: Vec<WrittenId> = later.map(|(other, _)| ids[*other].clone()).collect();
                lapses.extend((!before.is_empty()).then(|| lapse(LapseKind::OutOfOrder, step, before)));
            }
        }
        lapses.extend(tracker.pending().map(|step| lapse(LapseKind::Skipped, step, Vec::new())));
        lapses
    }
}

/// A table is not read beyond this many faults.
const MOST_PROBLEMS: usize = 20;
/// No step lasts longer: a leap year.
const LONGEST_S: f64 = 366.0 * 86_400.0;

pub(crate) fn column(table: &Table, name: &str) -> Result<usize, Problem> {
    table.column(name).ok_or_else(|| table.problem(1, format!("there is no column `{name}`"), "Add it."))
}

/// A name, whatever its case, and a whole number even if a data frame has written it as `3.0`.
pub(crate) fn key(name: &str) -> String {
    let whole = name.split_once(['.', ',']).filter(|(whole, rest)| whole.parse::<i64>().is_ok() && *rest == "0");
    sightline_files::folded(whole.map_or(name, |(whole, _)| whole))
}

/// Each row's `start_s` and `end_s`, unless both are empty.
pub(crate) fn spans(table: &Table) -> Result<Vec<Option<Span>>, Problems> {
    let (starts, ends) = (table.numbers(column(table, "start_s")?)?, table.numbers(column(table, "end_s")?)?);
    let mut problems = Problems::default();
    let faults = table.rows().iter().zip(starts.iter().zip(&ends)).filter_map(|(row, times)| {
        let (message, remedy) = match times {
            (Some(start), Some(end)) if end < start => {
                (format!("the step ends at {end} s, before it starts at {start} s"), "Correct or swap the two times.")
            }
            (Some(start), Some(end)) if end - start > LONGEST_S => {
                ("the step lasts more than a year".into(), "Give both times in seconds, by the same clock.")
            }
            (Some(start), Some(end)) if start == end && *end < 0.0 => {
                (format!("both times are {end}"), "Leave both empty for a step that was not done.")
            }
            (Some(_), None) | (None, Some(_)) => (
                "only one of `start_s` and `end_s` is given".into(),
                "Give both, or leave both empty for a step that was not done.",
            ),
            _ => return None,
        };
        Some(table.problem(row.line, message, remedy))
    });
    faults.take(MOST_PROBLEMS).for_each(|problem| problems.push(problem));
    problems.or(starts.into_iter().zip(ends).map(|(start, end)| start.zip(end)).collect())
}
