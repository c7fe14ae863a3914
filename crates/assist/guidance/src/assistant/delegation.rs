//! Leaves the choice of step, modalities and words to a policy from outside, which answers some ticks later.

use serde::{Deserialize, Serialize};

use super::{
    Event, Policy, Slot,
    guide::{Deciding, Guide, available},
};
use crate::{Estimator, Modalities, Tracker};

/// All that a policy is told. `python/sightline/guidance.py` describes each field.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Situation {
    time: f64,
    steps: Vec<StepState>,
    modalities: Vec<String>,
    cue: Option<Cued>,
    amma: Cued,
    reason: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
struct StepState {
    id: String,
    text: String,
    task: String,
    kind: String,
    done: bool,
    possible: bool,
    progress: f32,
    is_wait: bool,
    running: bool,
    spoils_in_s: Option<f32>,
    predicted_s: f32,
    /// For each combination of modalities, while the step is possible.
    predictions: Vec<(Vec<String>, f32)>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
struct Cued {
    step: String,
    modalities: Vec<String>,
    words: String,
    since: f64,
}

/// A policy's answer. What it leaves out is as the assistant would have it.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Choice {
    /// The id of a step that is possible. With none, the cue stays as it is.
    pub step: Option<String>,
    /// By name.
    pub modalities: Option<Vec<String>>,
    /// In place of the step's own sentence.
    pub words: Option<String>,
    /// For the record.
    pub reason: String,
    /// The policy is asked again after so long, even if nothing has changed.
    pub again_in_s: Option<f64>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Delegation {
    /// The assistant's own, at the last question.
    plan: Vec<Slot>,
    /// Those that the policy last named for this cue. To name them again does not undo the person's switches.
    modalities: Option<Modalities>,
    again_at_s: Option<f64>,
}

impl Guide {
    /// From now on it only proposes, with [`Event::Undecided`], and cues what [`Guide::obey`] is given.
    pub fn delegate(&mut self) {
        self.delegation = Some(Delegation::default());
    }

    /// Call it before each [`Guide::replan`], with any answers that have come. One whose step has meanwhile become
    /// impossible is dropped: that change is a new question.
    pub fn obey(&mut self, now_s: f64, choices: &[Choice], tracker: &mut Tracker, model: &Estimator, policy: &Policy) {
        let activity = self.activity.clone();
        for choice in choices {
            Deciding { guide: self, activity: &activity, tracker, estimator: model, policy }.obey(now_s, choice);
        }
        let Some(delegation) = &mut self.delegation else { return };
        if let Some(last) = choices.last() {
            delegation.again_at_s = last.again_in_s.map(|after_s| now_s + after_s);
        }
        self.must_replan |= delegation.again_at_s.take_if(|at_s| now_s >= *at_s).is_some();
    }
}

impl Deciding<'_> {
    pub(super) fn propose(&mut self, now_s: f64, step: usize, reason: String, plan: Vec<Slot>) {
        let cued = |step: usize, modalities, words: &str, since| Cued {
            step: self.activity.steps[step].id.clone(),
            modalities: self.activity.names_of(modalities),
            words: words.into(),
            since,
        };
        let current = self.guide.current.as_ref().filter(|current| self.is_possible(current.step));
        let goes_on = current.filter(|current| current.step == step);
        let modalities = goes_on.map_or_else(|| self.choose_modalities(step).0, |_| self.guide.modalities);
        // The steps that undo others are among the activity's, and are shown only while they are to be done.
        let is_shown = |&step: &usize| step < self.activity.steps().len() || self.tracker.is_pending(step);
        let situation = Situation {
            time: now_s,
            steps: (0..self.activity.steps.len()).filter(is_shown).map(|step| self.state_of(step)).collect(),
            modalities: self.activity.names_of(available(self.activity, self.policy)),
            cue: current.map(|it| cued(it.step, self.guide.modalities, &it.text, it.since_s)),
            amma: cued(step, modalities, self.sentence(step), goes_on.map_or(now_s, |it| it.since_s)),
            reason,
        };
        self.guide.delegation.get_or_insert_default().plan = plan;
        self.guide.events.push(Event::Undecided(situation.into()));
    }

    fn is_possible(&self, step: usize) -> bool {
        self.tracker.is_pending(step) && self.tracker.is_ready(step)
    }

    fn state_of(&self, index: usize) -> StepState {
        let (step, possible) = (&self.activity.steps[index], self.is_possible(index));
        let (done, sets) = (!self.tracker.is_pending(index), available(self.activity, self.policy).subsets());
        let predict = |set| (self.activity.names_of(set), self.estimate(index, set).0);
        StepState {
            id: step.id.clone(),
            text: self.sentence(index).into(),
            task: step.task().unwrap_or_default().into(),
            kind: self.activity.type_of(index).name.clone(),
            done,
            possible,
            progress: if done { 1.0 } else { self.tracker.progress(index).clamp(0.0, 1.0) },
            is_wait: step.wait.is_some(),
            running: step.wait.is_some() && self.tracker.is_going_on(index),
            spoils_in_s: possible.then(|| self.spoils_in_s(index, 1.0)).flatten(),
            predicted_s: self.estimate(index, self.expected_modalities(index)).0,
            predictions: sets.filter(|_| possible).map(predict).collect(),
        }
    }

    fn obey(&mut self, now_s: f64, choice: &Choice) {
        let is_it = |&step: &usize| Some(&self.activity.steps[step].id) == choice.step.as_ref();
        let Some(step) = self.tracker.pending().filter(is_it).find(|&step| self.is_possible(step)) else { return };
        let is_new = self.turn_to(now_s, step);
        // A wait that the assistant's own plan would start later begins when it is cued.
        self.tracker.begin(step);
        let words = choice.words.clone().unwrap_or_else(|| self.sentence(step).into());
        let named = choice.modalities.as_ref().map(|names| {
            let own = self.activity.modalities().enumerate().filter(|&(at, _)| !self.policy.unavailable.has(at));
            own.fold(Modalities::default(), |set, (at, own)| set.with(at, names.iter().any(|name| name == own)))
        });
        let Guide { current: Some(current), delegation: Some(delegation), modalities, events, .. } = &mut *self.guide
        else {
            return;
        };
        let before = (*modalities, std::mem::replace(&mut delegation.modalities, named));
        if let Some(named) = named.filter(|_| is_new || named != before.1) {
            (*modalities, current.modalities_reason) = (named, "the policy chose them".into());
        }
        let is_reworded = std::mem::replace(&mut current.text, words) != current.text;
        if !is_new && (is_reworded || *modalities != before.0) {
            current.is_clean = false;
            events.push(Event::Presented { is_reworded });
        }
        // The assistant's plan is the one behind the cue only if it starts with that step.
        let is_followed =
            delegation.plan.iter().any(|slot| slot.start_s == 0.0 && Some(&slot.step) == choice.step.as_ref());
        let plan = if is_followed { delegation.plan.clone() } else { Vec::new() };
        self.tell(is_new, choice.reason.clone(), plan);
    }
}
