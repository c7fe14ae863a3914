//! Records what the assistant noticed and decided, and measures what any guided task does.

use bevy_ecs::prelude::*;
use serde_json::json;
use sightline_guidance::{Activity, Change, Estimator, Event, Loss, Presentation, Step, Timing, Tracker, UserModel};
use sightline_tick::{Measure, Outcome, Signal};
use sightline_trial::Signals;

use crate::{ActivityClock, Assistance, Guidance, Guided, Memory, Progress};

/// The plugin gives these values, and the measure `mistakes`, which each task explains in its own words.
pub const MEASURES: [Measure; 4] = [
    Measure { name: "manual_switches", unit: "", meaning: "How often the participant turned a modality on or off." },
    Measure {
        name: "steps_timed",
        unit: "",
        meaning: "Steps done from cue to goal with no switch and no other step in between. Prediction errors are over these.",
    },
    Measure {
        name: "prediction_error_before_s",
        unit: "s",
        meaning: "The mean absolute error of step durations predicted by the user model as it stood before personalisation.",
    },
    Measure {
        name: "prediction_error_after_s",
        unit: "s",
        meaning: "The same, on the same steps, for the user model as it stood when this trial began.",
    },
];

/// A task's own words for the record and for the report's timeline.
#[derive(Debug, Clone, Copy)]
pub struct Terms {
    /// What one of the activity's tasks is, such as `dish`.
    pub task: &'static str,
    /// The event for one that is finished, such as `dish_served`.
    pub finished: &'static str,
    /// The kind of work that a step is. There must be few enough for a legend.
    pub occupation: fn(&Step) -> &'static str,
}

/// What has been counted so far.
#[derive(Resource)]
pub struct Tally {
    terms: Terms,
    before: Option<UserModel>,
    /// The frozen models from before and after personalisation, once there has been one.
    frozen: Option<[Estimator; 2]>,
    errors_s: [f64; 2],
    steps_timed: u32,
    mistakes: u32,
    switches: u32,
    /// For each finished task but a lesson: its quality if anything in it is sensed, and whether it was made again.
    pub finished: Vec<(Option<f64>, bool)>,
    /// The tick at which the last task that has a confirmed step was finished.
    pub confirmed: Option<u64>,
}

impl Tally {
    /// Adds the measures that have a value to an outcome, as finely as anything here is measured.
    pub fn fill<'a>(outcome: &mut Outcome, values: impl IntoIterator<Item = (&'a str, Option<f64>)>) {
        outcome.measures.extend(values.into_iter().filter_map(|(name, value)| Some((name.into(), rounded(value?)))));
    }

    pub(crate) fn new(Assistance { activity, policy, .. }: &Assistance, memory: Memory, terms: Terms) -> Self {
        let personalises = policy.presentation == Presentation::Rotating;
        let before = memory.before.clone().filter(|_| !personalises);
        Self {
            terms,
            frozen: before.map(|before| [before, memory.model.clone()].map(|model| Estimator::new(activity, model))),
            before: memory.before.or(personalises.then_some(memory.model)),
            errors_s: [0.0; 2],
            steps_timed: 0,
            mistakes: 0,
            switches: 0,
            finished: Vec::new(),
            confirmed: None,
        }
    }

    /// Counts an event, and gives its record.
    fn count(&mut self, event: &Event, activity: &Activity, tracker: &Tracker, tick: u64) -> Option<Signal> {
        let (kind, data) = match event {
            Event::Decided(decision) => ("decision", json!(decision)),
            Event::Changed(change @ Change::StepDone { .. }) => ("step_done", json!(change)),
            Event::Changed(change @ Change::Reopened { .. }) => ("steps_reopened", json!(change)),
            Event::Changed(Change::Mistake(mistake)) => {
                self.mistakes += 1;
                ("mistake", json!(mistake))
            }
            Event::Changed(Change::TaskDone { task, quality }) => {
                let steps = || activity.steps().iter().filter(|step| step.task() == Some(task));
                if steps().all(|step| step.confirmed.as_ref().is_some_and(|it| it.teaches)) {
                    return None;
                }
                let quality = steps().any(|step| step.confirmed.is_none()).then_some(f64::from(*quality));
                self.confirmed = steps().any(|step| step.confirmed.is_some()).then_some(tick).or(self.confirmed);
                let is_remade = tracker.is_remade(task);
                self.finished.push((quality, is_remade));
                let data = json!({ self.terms.task: task, "quality": quality.map(rounded), "remade": is_remade });
                (self.terms.finished, data)
            }
            Event::Switched(modality, on) => {
                self.switches += 1;
                ("switch", json!({ "modality": activity.modalities().nth(*modality), "on": on }))
            }
            Event::Timed(timing) => ("step_timed", self.time(timing)),
            _ => return None,
        };
        Some(Signal::Event { kind, data })
    }

    fn time(&mut self, timing: &Timing) -> serde_json::Value {
        self.steps_timed += 1;
        let took_s = rounded(timing.seconds.into());
        let predict = |model: &Estimator| rounded(model.predict(timing).median_s.into());
        let predicted_s = self.frozen.as_ref().map(|models| models.each_ref().map(predict));
        for (error_s, predicted_s) in self.errors_s.iter_mut().zip(predicted_s.into_iter().flatten()) {
            *error_s += (predicted_s - took_s).abs();
        }
        json!({
            "step": timing.step,
            "step_type": timing.step_type,
            "modalities": timing.modalities,
            "duration_s": took_s,
            "predicted_before_s": predicted_s.map(|both| both[0]),
            "predicted_after_s": predicted_s.map(|both| both[1]),
        })
    }

    /// What an event adds to the report's timeline and its figure of predictions. `record` is the event's own record.
    fn drawn(&self, event: &Event, cued: Option<&Step>, record: Option<&Signal>) -> Option<Signal> {
        let (kind, label) = match (event, record) {
            (Event::Decided(decision), _) if decision.is_new => ("timeline_span", (self.terms.occupation)(cued?)),
            (Event::Changed(Change::Mistake(_)), _) => ("timeline_mark", "mistake"),
            (Event::Changed(Change::TaskDone { .. }), Some(_)) => ("timeline_mark", self.terms.finished),
            (Event::Switched(..), _) => ("timeline_mark", "manual switch"),
            (Event::Timed(_), Some(Signal::Event { data, .. })) if !data["predicted_after_s"].is_null() => {
                let data = json!({
                    "quantity": "step duration",
                    "unit": "s",
                    "actual": data["duration_s"],
                    "predicted": [
                        ["before personalisation", data["predicted_before_s"]],
                        ["after personalisation", data["predicted_after_s"]],
                    ],
                });
                return Some(Signal::Event { kind: "prediction", data });
            }
            _ => return None,
        };
        Some(Signal::Event { kind, data: json!({ "label": label.replace('_', " ") }) })
    }
}

/// To a thousandth, which is finer than anything here is measured.
pub(crate) fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

/// The record of why the task that an event finishes fell short, if it did.
fn losses(event: &Event, tracker: &Tracker) -> impl Iterator<Item = Signal> {
    let is_of_it =
        move |loss: &&Loss| matches!(event, Event::Changed(Change::TaskDone { task, .. }) if *task == loss.task);
    tracker.losses().iter().filter(is_of_it).map(|Loss { task, step, item, property, cause, lost, .. }| Signal::Event {
        kind: "quality_lost",
        data: json!({
            "task": task, "step": step, "item": item, "property": property, "cause": cause,
            "lost": rounded((*lost).into()),
        }),
    })
}

pub(crate) fn record(
    mut guided: MessageReader<Guided>,
    guidance: Guidance,
    assistance: Res<Assistance>,
    clock: ActivityClock,
    mut tally: ResMut<Tally>,
    mut signals: ResMut<Signals>,
) {
    for told @ Guided(event) in guided.read() {
        let record = tally.count(event, &assistance.activity, guidance.tracker(), clock.ticks());
        let drawn = tally.drawn(event, guidance.cued().map(|(step, _)| step), record.as_ref());
        let marks = told.marks().into_iter().map(Signal::Mark);
        signals.extend(record.into_iter().chain(marks).chain(losses(event, guidance.tracker())).chain(drawn));
    }
}

pub(crate) fn outcome(
    InMut(outcome): InMut<Outcome>,
    tally: Res<Tally>,
    assistant: Single<(&Progress, &crate::UserModel)>,
) {
    let (tracker, model) = *assistant;
    let is_predicted = tally.frozen.is_some() && tally.steps_timed > 0;
    let [before_s, after_s] = tally.errors_s.map(|sum| is_predicted.then(|| sum / f64::from(tally.steps_timed)));
    let values = [Some(tally.switches.into()), Some(tally.steps_timed.into()), before_s, after_s];
    Tally::fill(
        outcome,
        MEASURES.iter().map(|it| it.name).zip(values).chain([("mistakes", Some(tally.mistakes.into()))]),
    );
    let memory = Memory { before: tally.before.clone(), model: model.model().clone(), ..Memory::default() };
    (outcome.completed, outcome.memory) = (tracker.is_finished(), json!(memory));
}
