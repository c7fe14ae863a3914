//! What happened in a recording: its trials, the marks of its timeline, and the assistant's plans.

use std::{collections::BTreeSet, ops::Range, sync::Arc};

use serde_json::Value;
use sightline_recording::{Event, Record, Status};
use sightline_tick::{self as task, Lane, PlanMark, PlannedStep, seconds};

use crate::Query;

/// The end of what is still going on.
const OPEN: u64 = u64::MAX;

/// All of it is in order of time.
#[derive(Debug, Default, PartialEq)]
pub struct Story {
    trials: Vec<TrialSpan>,
    pauses: Vec<Range<u64>>,
    marks: Vec<Mark>,
    /// The last of them is an event's, which the task may yet put in its own words.
    awaits_label: bool,
    plans: Vec<Plan>,
    /// Each as it stood from that tick on.
    queries: Vec<(u64, Query)>,
    /// Hours of plans name the same few steps over and over.
    steps: BTreeSet<Arc<str>>,
}

/// One attempt at a trial.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct TrialSpan {
    /// Pauses included.
    pub ticks: Range<u64>,
    /// Its number, block and condition.
    pub label: String,
    /// `None` if the recording ends within it.
    pub status: Option<Status>,
}

/// Something to find on the timeline.
#[derive(Debug, Clone, PartialEq)]
pub struct Mark {
    /// When.
    pub tick: u64,
    /// What sort.
    pub kind: MarkKind,
    /// What happened.
    pub text: String,
}

/// The sorts of [`Mark`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum MarkKind {
    /// A trial's start or end, a pause, or a questionnaire.
    Trial,
    /// A step was done.
    Step,
    /// The participant was told what to do.
    Cue,
    /// Something was done wrong.
    Mistake,
    /// The operator wrote or did something.
    Note,
    /// Added afterwards, in the viewer.
    Annotation,
    /// Any other event of the task.
    Event,
    /// The participant said a sentence.
    Speech,
    /// A recorded stream sent a text.
    Stream,
}

/// A decision of the assistant, with the plan behind it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// When it was made.
    pub tick: u64,
    /// The id of the step that is cued.
    pub step: String,
    /// Its sentence.
    pub text: String,
    /// Why this step.
    pub reason: String,
    /// Those that were on.
    pub modalities: Vec<String>,
    /// Why those.
    pub modalities_reason: String,
    /// All that was left to do.
    pub slots: Vec<Slot>,
    /// Every task that the trial's plans have named so far, in order of appearance.
    pub tasks: Vec<Arc<str>>,
}

/// A bar of the Gantt chart.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Slot {
    /// The step's id: its task, a dot, and its own name.
    pub step: Arc<str>,
    /// Since the plan was made.
    pub start_s: f32,
    /// Likewise.
    pub end_s: f32,
}

impl MarkKind {
    /// All of them.
    pub const ALL: [Self; 9] = [
        Self::Trial,
        Self::Step,
        Self::Cue,
        Self::Mistake,
        Self::Note,
        Self::Annotation,
        Self::Event,
        Self::Speech,
        Self::Stream,
    ];

    /// In the singular.
    pub fn name(self) -> &'static str {
        ["trial", "step", "cue", "mistake", "note", "annotation", "event", "sentence", "stream"][self as usize]
    }
}

impl From<Lane> for MarkKind {
    fn from(lane: Lane) -> Self {
        match lane {
            Lane::Step => Self::Step,
            Lane::Cue => Self::Cue,
            Lane::Mistake => Self::Mistake,
            _ => Self::Event,
        }
    }
}

impl Mark {
    /// Whether each word of `query` is in its text or the name of its kind, in any case.
    pub fn matches(&self, query: &str) -> bool {
        let text = format!("{} {}", self.kind.name(), self.text).to_lowercase();
        query.split_whitespace().all(|word| text.contains(&word.to_lowercase()))
    }
}

impl Story {
    /// Every attempt at a trial.
    pub fn trials(&self) -> &[TrialSpan] {
        &self.trials
    }

    /// The ticks in which the run was paused.
    pub fn pauses(&self) -> &[Range<u64>] {
        &self.pauses
    }

    /// The recording's own marks, without annotations.
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// The trial that is running at a tick, or else the last before it.
    pub fn latest_trial(&self, tick: u64) -> Option<&TrialSpan> {
        self.trials[..self.trials.partition_point(|trial| trial.ticks.start <= tick)].last()
    }

    /// The plan in force at a tick.
    pub fn plan_at(&self, tick: u64) -> Option<&Plan> {
        let trial = self.latest_trial(tick).filter(|trial| trial.ticks.contains(&tick))?;
        let plan = self.plans[..self.plans.partition_point(|plan| plan.tick <= tick)].last();
        plan.filter(|plan| plan.tick >= trial.ticks.start)
    }

    /// What was last captured or asked in the trial that runs at a tick.
    pub fn query_at(&self, tick: u64) -> Option<&Query> {
        let trial = self.latest_trial(tick).filter(|trial| trial.ticks.contains(&tick))?;
        let (since, query) = self.queries[..self.queries.partition_point(|(since, _)| *since <= tick)].last()?;
        (*since >= trial.ticks.start).then_some(query)
    }

    /// How long some ticks lasted on a trial's clock, which stands still in a pause.
    pub fn unpaused_s(&self, ticks: Range<u64>) -> f64 {
        let overlap = |pause: &Range<u64>| pause.end.min(ticks.end).saturating_sub(pause.start.max(ticks.start));
        seconds(ticks.end.saturating_sub(ticks.start).saturating_sub(self.pauses.iter().map(overlap).sum()))
    }

    /// Whether the run was paused at a tick.
    pub fn is_paused(&self, tick: u64) -> bool {
        self.pauses.get(self.pauses.partition_point(|pause| pause.end <= tick)).is_some_and(|next| next.start <= tick)
    }

    pub(crate) fn add(&mut self, tick: u64, record: &Record) {
        self.awaits_label = matches!(record, Record::Event(_));
        let (kind, text) = match record {
            Record::TrialStart(start) => {
                let again = if start.attempt > 1 { format!("(attempt {})", start.attempt) } else { String::new() };
                let parts = [format!("Trial {}:", start.trial), start.block.clone(), start.condition.clone(), again];
                let label = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" ");
                // Damage may have cost the end of the one before.
                self.trials.last_mut().into_iter().for_each(|last| last.ticks.end = last.ticks.end.min(tick));
                self.trials.push(TrialSpan { ticks: tick..OPEN, label: label.clone(), status: None });
                (MarkKind::Trial, label)
            }
            Record::TrialEnd(end) => {
                if let Some(trial) = self.trials.last_mut().filter(|trial| trial.ticks.end == OPEN) {
                    (trial.ticks.end, trial.status) = (tick, Some(end.status));
                }
                let status = format!("{:?}", end.status).to_lowercase();
                (MarkKind::Trial, format!("Trial {} {status} after {:.1} s", end.trial, seconds(end.ticks)))
            }
            Record::Lost(lost) => {
                (MarkKind::Trial, format!("Damaged: {:.1} s are missing", seconds(lost.until.saturating_sub(tick))))
            }
            Record::Responses(responses) => (MarkKind::Trial, format!("Questionnaire {}", responses.questionnaire)),
            Record::Pause(pause) => {
                self.pauses.last_mut().into_iter().for_each(|last| last.end = last.end.min(tick));
                let Some(reason) = &pause.reason else { return };
                self.pauses.push(tick..OPEN);
                (MarkKind::Trial, format!("Pause: {reason}"))
            }
            Record::Said(said) if !said.lines.is_empty() => {
                let mut now = self.marks.iter().rev().take_while(|mark| mark.tick == tick);
                if now.any(|mark| matches!(mark.kind, MarkKind::Cue | MarkKind::Mistake)) {
                    return;
                }
                (MarkKind::Cue, said.lines.join(" "))
            }
            Record::Event(event) => match (event.kind.as_str(), event.data["text"].as_str()) {
                ("note", Some(text)) => (MarkKind::Note, text.into()),
                ("skip" | "redo" | "abort", _) => (MarkKind::Note, format!("The operator chose {}", in_words(event))),
                _ => (MarkKind::Event, in_words(event)),
            },
            _ => return,
        };
        self.marks.push(Mark { tick, kind, text });
    }

    pub(crate) fn add_mark(&mut self, tick: u64, mark: task::Mark) {
        let is_label = matches!(mark, task::Mark::Label { .. });
        match mark {
            task::Mark::Timeline { lane, text } | task::Mark::Label { lane, text } => {
                let replaces = std::mem::take(&mut self.awaits_label) && is_label;
                self.marks.pop_if(|last| replaces && last.tick == tick);
                self.marks.push(Mark { tick, kind: lane.into(), text });
            }
            task::Mark::Plan(plan) => self.add_plan(tick, *plan),
            task::Mark::Caption(part) => {
                self.queries.push((tick, self.query_at(tick).cloned().unwrap_or_default().with(part)));
            }
            _ => {}
        }
    }

    fn add_plan(&mut self, tick: u64, PlanMark { step, text, reason, modalities, modalities_reason, plan }: PlanMark) {
        let mut tasks = self.plan_at(tick).map(|last| last.tasks.clone()).unwrap_or_default();
        let slot = |PlannedStep { step, start_s, end_s }| {
            let task = step.split_once('.').map(|(task, _)| task);
            let new = task.filter(|task| tasks.iter().all(|known| **known != **task));
            tasks.extend(new.map(Into::into));
            let step = self.steps.get(&*step).cloned().unwrap_or_else(|| step.into());
            self.steps.insert(step.clone());
            Slot { step, start_s: start_s as f32, end_s: end_s as f32 }
        };
        let slots = plan.into_iter().map(slot).collect();
        self.plans.push(Plan { tick, step, text, reason, modalities, modalities_reason, slots, tasks });
    }

    /// Ends what the recording leaves open, and adds the marks that have times of their own.
    pub(crate) fn close(&mut self, ticks: u64, marks: impl Iterator<Item = Mark>) {
        self.marks.extend(marks);
        let spans = self.trials.iter_mut().map(|trial| &mut trial.ticks).chain(&mut self.pauses);
        spans.for_each(|span| span.end = span.end.min(ticks).max(span.start));
        self.marks.sort_by_key(|mark| mark.tick);
    }
}

/// The kind and the plain fields of an event, to read and to search.
pub(crate) fn in_words(Event { kind, data }: &Event) -> String {
    let plain = data.as_object().into_iter().flatten().filter_map(|(name, value)| match value {
        Value::String(text) => Some(format!(", {name} {text}")),
        Value::Number(_) | Value::Bool(_) => Some(format!(", {name} {value}")),
        _ => None,
    });
    kind.replace('_', " ") + &plain.collect::<String>().replacen(',', ":", 1)
}
