//! What a meal measures, what it puts on the record, and what is remembered of the cook.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sightline_guidance::{Activity, Change, Estimator, Event, Loss, Policy, Presentation, Tracker, UserModel, Value};
use sightline_tick::{Measure, Outcome, Signal, Sound, seconds};
use sightline_trial::Signals;
use sightline_trial_guidance::{self as guidance, ActivityClock, Guidance, Guided, Observed};

use super::{Announced, Follower, Menu, signs::Watching, timeline};
use crate::simulation::{Deed, Sensed};

const fn measure(name: &'static str, unit: &'static str, meaning: &'static str) -> Measure {
    Measure { name, unit, meaning }
}

/// [`outcome`] gives their values in this order.
pub const MEASURES: [Measure; 10] = [
    measure(
        "completion_time_s",
        "s",
        "From the first cue to the last dish served. Empty unless the meal was finished.",
    ),
    measure(
        "dish_quality",
        "",
        "The mean over the dishes served, from 0 to 1. Overcooking and excess or wrong seasoning lower it.",
    ),
    measure("dishes_served", "", "How many dishes were finished."),
    measure(
        "mistakes",
        "",
        "Wrong ingredients, amounts, methods and orders, and undercooked, overcooked, burnt or dropped food.",
    ),
    measure("manual_switches", "", "How often the participant turned a modality on or off."),
    measure(
        "steps_timed",
        "",
        "Steps done from cue to goal with no switch and no other step in between. Prediction errors are over these.",
    ),
    measure(
        "prediction_error_before_s",
        "s",
        "The mean absolute error of step durations predicted by the user model as it stood before personalisation.",
    ),
    measure(
        "prediction_error_after_s",
        "s",
        "The same, on the same steps, for the user model as it stood when this trial began.",
    ),
    measure("items_wasted", "", "Pieces of food and mixtures that were spoiled, spilled or put in the bin."),
    measure(
        "first_attempt_quality",
        "",
        "As dish_quality, but a dish counts as 0 if some of it was wasted and had to be made again.",
    ),
];

/// What is carried from one of a participant's trials to the next.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Memory {
    format: Format,
    /// The model as it stood when personalisation began, once it has.
    before: Option<UserModel>,
    pub model: UserModel,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
enum Format {
    #[default]
    #[serde(rename = "cooking-memory/1")]
    One,
}

#[derive(Resource)]
pub struct Tally {
    before: Option<UserModel>,
    /// The frozen models from before and after personalisation, once there has been one.
    frozen: Option<[Estimator; 2]>,
    errors_s: [f64; 2],
    steps_timed: u32,
    mistakes: u32,
    switches: u32,
    dishes: u32,
    /// Of the dishes in which anything is sensed.
    qualities: Vec<f64>,
    /// The same, with 0 for each that was made again.
    first_qualities: Vec<f64>,
    /// By food that was wasted: the last tick at which it was spoiled or thrown away.
    wasted: BTreeMap<u32, u64>,
    /// The dishes whose steps were opened again by that.
    remade: BTreeSet<String>,
    /// The tick at which the last dish that has a confirmed step was finished.
    confirmed: Option<u64>,
    /// By thing: the tick at which the participant last did something to it.
    touched: BTreeMap<u32, u64>,
}

/// To a thousandth, which is finer than anything here is measured.
fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

/// The record of why the dish that an event finishes fell short, if it did.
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

/// Puts what the kitchen sensed on the record, and tells the assistant.
pub fn record_actions(
    mut sensed: MessageReader<Sensed>,
    clock: ActivityClock,
    watching: Single<&Watching>,
    mut tally: ResMut<Tally>,
    mut observed: MessageWriter<Observed>,
    mut signals: ResMut<Signals>,
) {
    for sensed in sensed.read() {
        let seen = match sensed {
            Sensed::Felt(signal) => {
                signals.push(signal.clone());
                continue;
            }
            Sensed::UsedUp(thing) => {
                observed.write(Observed::Gone(*thing));
                continue;
            }
            Sensed::Done(Deed::Wasted(thing)) if !watching.has_borrowed(*thing) => {
                tally.wasted.insert(*thing, clock.ticks());
                continue;
            }
            Sensed::Done(_) => continue,
            Sensed::Seen(seen) => seen,
        };
        match seen {
            Observed::Gone(thing) => signals.event("action", json!({ "action": "discard", "thing": thing })),
            // Heat is not an act of the participant's, and is reported four times a second.
            Observed::Did { action, thing, kind, sets } if !matches!(*action, "cook" | "heat") => {
                tally.touched.insert(*thing, clock.ticks());
                let (property, value) = sets.as_ref().map(|(property, value)| (&**property, *value)).unzip();
                let value = value.map(|value| match value {
                    Value::Amount(amount) => json!(rounded(amount.into())),
                    Value::Thing(place) => json!({ "thing": place }),
                });
                let data =
                    json!({ "action": action, "thing": thing, "item": &**kind, "property": property, "value": value });
                signals.event("action", data);
            }
            _ => {}
        }
        if !matches!(seen, Observed::Did { thing, .. } if watching.has_borrowed(*thing)) {
            observed.write(seen.clone());
        }
    }
}

/// Counts and records what the assistant noticed and decided. A cued step that is done gets its chime.
pub fn record_guidance(
    mut guided: MessageReader<Guided>,
    guidance: Guidance,
    menu: Res<Menu>,
    clock: ActivityClock,
    display: Single<(&Announced, &Follower)>,
    mut tally: ResMut<Tally>,
    mut signals: ResMut<Signals>,
) {
    let (announced, follower) = *display;
    for told @ Guided(event) in guided.read() {
        if matches!(event, Event::Changed(Change::StepDone { step }) if *step == announced.step) {
            signals.push(Signal::Play(Sound::Chime, follower.ahead()));
        }
        if let Event::Changed(Change::Mistake(mistake)) = event
            && guidance.tracker().is_spoiled(mistake.thing)
        {
            tally.wasted.insert(mistake.thing, clock.ticks());
        }
        let record = tally.count(event, &menu.activity, clock.ticks());
        let drawn = timeline::entry(event, guidance.cue().map(|cue| cue.step), record.as_ref());
        let marks = told.marks().into_iter().map(Signal::Mark);
        signals.extend(record.into_iter().chain(marks).chain(losses(event, guidance.tracker())).chain(drawn));
    }
}

impl Tally {
    pub fn new(activity: &Arc<Activity>, memory: Memory, policy: &Policy) -> Self {
        let personalises = policy.presentation == Presentation::Rotating;
        let before = memory.before.clone().filter(|_| !personalises);
        Self {
            frozen: before.map(|before| [before, memory.model.clone()].map(|model| Estimator::new(activity, model))),
            before: memory.before.or(personalises.then_some(memory.model)),
            errors_s: [0.0; 2],
            steps_timed: 0,
            mistakes: 0,
            switches: 0,
            dishes: 0,
            qualities: Vec::new(),
            first_qualities: Vec::new(),
            wasted: BTreeMap::new(),
            remade: BTreeSet::new(),
            confirmed: None,
            touched: BTreeMap::new(),
        }
    }

    /// Counts an event, and gives its record.
    fn count(&mut self, event: &Event, activity: &Activity, tick: u64) -> Option<Signal> {
        let (kind, data) = match event {
            Event::Decided(decision) => ("decision", json!(decision)),
            Event::Changed(change @ Change::StepDone { .. }) => ("step_done", json!(change)),
            Event::Changed(change @ Change::Reopened { steps }) => {
                let is_by_waste = self.wasted.values().any(|wasted| *wasted == tick);
                let reopened = activity.steps().iter().filter(|step| is_by_waste && steps.contains(&step.id));
                self.remade.extend(reopened.filter_map(|step| step.task().map(String::from)));
                ("steps_reopened", json!(change))
            }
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
                self.dishes += 1;
                self.qualities.extend(quality);
                let is_remade = self.remade.contains(task);
                self.first_qualities.extend(quality.map(|quality| if is_remade { 0.0 } else { quality }));
                ("dish_served", json!({ "dish": task, "quality": quality.map(rounded), "remade": is_remade }))
            }
            Event::Switched(modality, on) => {
                self.switches += 1;
                ("switch", json!({ "modality": activity.modalities().nth(*modality), "on": on }))
            }
            Event::Timed(timing) => {
                self.steps_timed += 1;
                let took_s = rounded(timing.seconds.into());
                let predict = |model: &Estimator| rounded(model.predict(timing).median_s.into());
                let predicted_s = self.frozen.as_ref().map(|models| models.each_ref().map(predict));
                for (error_s, predicted_s) in self.errors_s.iter_mut().zip(predicted_s.into_iter().flatten()) {
                    *error_s += (predicted_s - took_s).abs();
                }
                let data = json!({
                    "step": timing.step,
                    "step_type": timing.step_type,
                    "modalities": timing.modalities,
                    "duration_s": took_s,
                    "predicted_before_s": predicted_s.map(|both| both[0]),
                    "predicted_after_s": predicted_s.map(|both| both[1]),
                });
                ("step_timed", data)
            }
            _ => return None,
        };
        Some(Signal::Event { kind, data })
    }
}

/// The first tick gave the first cue.
pub fn outcome(
    InMut(outcome): InMut<Outcome>,
    tally: Res<Tally>,
    clock: ActivityClock,
    assistant: Single<(&guidance::Progress, &guidance::UserModel)>,
) {
    let (tracker, model) = *assistant;
    // The oven may be turned off after the last plate is down; the meal was served before that.
    let served = tally.touched.iter().filter(|(thing, _)| tracker.is_retired(**thing)).map(|(_, &tick)| tick).max();
    let mean = |sum: f64, count: usize| (count > 0).then(|| sum / count as f64);
    let error_s = |model: usize| tally.frozen.as_ref().and(mean(tally.errors_s[model], tally.steps_timed as usize));
    let values = [
        tracker.is_finished().then(|| seconds(served.max(tally.confirmed).unwrap_or(clock.ticks().saturating_sub(1)))),
        mean(tally.qualities.iter().sum(), tally.qualities.len()),
        Some(tally.dishes.into()),
        Some(tally.mistakes.into()),
        Some(tally.switches.into()),
        Some(tally.steps_timed.into()),
        error_s(0),
        error_s(1),
        Some(tally.wasted.len() as f64),
        mean(tally.first_qualities.iter().sum(), tally.first_qualities.len()),
    ];
    let measures =
        MEASURES.iter().zip(values).filter_map(|(measure, value)| Some((measure.name.to_owned(), rounded(value?))));
    let memory = Memory { format: Format::One, before: tally.before.clone(), model: model.model().clone() };
    outcome.measures.extend(measures);
    (outcome.completed, outcome.memory) = (tracker.is_finished(), json!(memory));
}
