//! Guides a person who makes no mistake through an activity, to find one that never ends or goes round in circles.

use std::sync::Arc;

use sightline_files::Problem;

use crate::{
    Action, Activity, Assistant, Policy, Step, Target, Targets, Tracker, UserModel, Value,
    activity::{Goal, Usage},
};

/// Such a person may have to put something back once. To do the same step again after that is a circle.
const MOST_TIMES: u32 = 2;

struct Rehearsal<'a> {
    activity: &'a Activity,
    assistant: Assistant,
    now_s: f64,
    next_thing: u32,
    /// Equipment, its kind, and the equipment that it stands on.
    standing: Vec<(u32, &'a str, u32)>,
}

/// Rehearses an activity under a policy, which messages call `name`. `count` is as for [`Plan::new`](crate::Plan::new).
pub fn rehearse(
    activity: &Arc<Activity>,
    count: impl Fn(&str) -> Option<usize>,
    policy: Policy,
    name: &str,
) -> Result<(), Problem> {
    // Confirmed steps are never undone.
    if activity.steps().iter().all(|step| step.confirmed.is_some()) {
        return Ok(());
    }
    let assistant = Assistant::new(Tracker::equipped(activity, count), UserModel::default(), policy);
    let mut rehearsal = Rehearsal { activity, assistant, now_s: 0.0, next_thing: u32::MAX / 2, standing: Vec::new() };
    let mut times = vec![0; activity.steps.len()];
    loop {
        rehearsal.assistant.advance(rehearsal.now_s);
        let cue = rehearsal.assistant.cue().map(|cue| (cue.step.id.clone(), cue.targets));
        let cued = cue.and_then(|(id, targets)| Some((activity.steps.iter().position(|step| step.id == id)?, targets)));
        let Some((index, targets)) = cued else {
            let Some(step) = rehearsal.assistant.tracker().left().next() else { return Ok(()) };
            let message = format!("under `{name}` guidance, step `{}` is never reached", step.written_id);
            return Err(step.problem(message, "It needs more equipment at once than there is. Use less, or add some."));
        };
        let step = &activity.steps[index];
        times[index] += 1;
        // A wait is cued again whenever another has ended in the middle of it.
        if times[index] > if step.wait.is_some() { activity.steps.len() as u32 } else { MOST_TIMES } {
            let message = format!(
                "under `{name}` guidance this goes round in circles: step `{}` is undone and cued again and again",
                step.written_id
            );
            let remedy =
                "Give each vessel its own place and its own step that sets it up, or order the steps with `after`.";
            return Err(step.problem(message, remedy));
        }
        rehearsal.spend_time_on(step);
        if step.wait.is_none() {
            rehearsal.perform(step, &targets);
        }
    }
}

impl<'a> Rehearsal<'a> {
    /// Lets the waits go on for as long as a step takes or, if that is a wait, until the first of them ends.
    fn spend_time_on(&mut self, cued: &Step) {
        let (activity, tracker) = (self.activity, self.assistant.tracker());
        let is_sensed_wait =
            |&step: &usize| activity.steps[step].wait.is_some() && activity.steps[step].confirmed.is_none();
        let going = tracker.pending().filter(|&step| tracker.is_ready(step)).filter(is_sensed_wait);
        let waits =
            Vec::from_iter(going.map(|step| (&activity.steps[step], tracker.progress(step), tracker.targets(step))));
        let left_s = waits.iter().map(|(step, progress, _)| f64::from(step.seconds * (1.0 - progress)));
        let first_end_s = left_s.chain(tracker.next_alarm_s()).reduce(f64::min).filter(|_| cued.wait.is_some());
        let spent_s = first_end_s.unwrap_or(cued.seconds.into()) + 0.1;
        self.now_s += spent_s;
        for (step, progress, targets) in waits {
            let (thing, reached) = (self.thing(&targets.item), (progress + spent_s as f32 / step.seconds).min(1.0));
            self.set(step, thing, &step.item, &step.property, Value::Amount(reached * step.amount));
        }
    }

    fn perform(&mut self, step: &'a Step, targets: &Targets) {
        if step.confirmed.is_some() {
            return self.assistant.confirm(&step.id);
        }
        let (activity, thing) = (self.activity, self.thing(&targets.item));
        let place = if let Some(Target::Thing(place)) = targets.to { Some(place) } else { None };
        match (activity.step_types[step.rule.step_type].goal, place) {
            (Goal::Gone, _) => self.assistant.remove(thing),
            (Goal::Is | Goal::IsNot, None) => {}
            (goal @ (Goal::Is | Goal::IsNot), Some(place)) => {
                self.standing.retain(|other| other.0 != thing);
                let is_equipment =
                    |role: Option<usize>| role.is_some_and(|role| activity.usage_of(role) == Usage::Held);
                if goal == Goal::Is && is_equipment(step.rule.item) && is_equipment(step.rule.to) {
                    // There is room for one.
                    if let Some(at) = self.standing.iter().position(|other| other.2 == place) {
                        let (other, kind, _) = self.standing.remove(at);
                        self.set(step, other, kind, &step.property, Value::Amount(0.0));
                    }
                    self.standing.push((thing, &step.item, place));
                }
                let value = if goal == Goal::Is { Value::Thing(place) } else { Value::Amount(0.0) };
                self.set(step, thing, &step.item, &step.property, value);
            }
            _ => {
                self.set(step, thing, &step.item, &step.property, Value::Amount(step.amount));
                let is_new = matches!(targets.item, Some(Target::Supply(_)));
                if let (true, Some(place), Some(&at)) = (is_new, place, activity.places.first()) {
                    self.set(step, thing, &step.item, &activity.properties[at], Value::Thing(place));
                }
                if let (true, Some(Target::Thing(with))) = (step.rule.uses_up, &targets.with) {
                    self.assistant.remove(*with);
                }
            }
        }
    }

    /// The thing that is meant, or a new one.
    fn thing(&mut self, target: &Option<Target>) -> u32 {
        self.next_thing += 1;
        if let Some(Target::Thing(thing)) = target { *thing } else { self.next_thing }
    }

    fn set(&mut self, step: &Step, thing: u32, kind: &str, property: &str, value: Value) {
        self.assistant.observe(&Action { name: &step.action, thing, kind, sets: Some((property, value)) });
    }
}
