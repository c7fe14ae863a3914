//! The cue that is being given, and when to choose another.

use std::sync::Arc;

use super::{Cue, Decision, Event, Policy, Slot, Timer, delegation::Delegation};
use crate::{Activity, Change, Estimator, Mistake, Modalities, Spot, Step, Timing, Tracker, UserModel};

/// A step that is done sooner after its cue was begun before it, and is not timed.
const SHORTEST_STEP_S: f64 = 1.0;
/// A level that has stood this long was chosen, and not passed through.
const LEVEL_STANDS_S: f64 = 4.0;

#[derive(Debug, Clone)]
pub(super) struct Current {
    pub step: usize,
    pub since_s: f64,
    pub text: String,
    pub modalities_reason: String,
    /// Whether its duration is that of one whole step under one combination of modalities.
    pub is_clean: bool,
}

/// A thing at a wrong level.
#[derive(Debug, Clone)]
struct Misset {
    thing: u32,
    level: f32,
    since_s: f64,
    /// Until it has been counted.
    mistake: Option<Mistake>,
}

/// Gives one person one cue at a time. In each tick it must [take](Guide::take) the tracker's changes, then
/// [learn](Guide::learn), and then [replan](Guide::replan).
#[derive(Debug, Clone)]
pub struct Guide {
    pub(super) activity: Arc<Activity>,
    pub(super) delegation: Option<Delegation>,
    /// What plans are made with instead, if not with the person's own times.
    pub(super) stranger: Option<Estimator>,
    pub(super) current: Option<Current>,
    pub(super) modalities: Modalities,
    /// Those that could be had at the last plan.
    available: Modalities,
    /// Where the steps that were cued have led the person.
    pub(super) spot: Option<Spot>,
    /// By step: whether it was cued and left unfinished.
    pub(super) broken_off: Vec<bool>,
    /// By step: its place in the plan from which the next one starts.
    pub(super) places: Vec<Option<usize>>,
    /// What the last plan was made for: each step that was left, and whether it was ready.
    planned_for: Vec<(usize, bool)>,
    pub(super) must_replan: bool,
    misset: Vec<Misset>,
    pub(super) cues_given: usize,
    pub(super) events: Vec<Event>,
}

/// What a choice of step and modalities is made from.
pub(super) struct Deciding<'a> {
    pub guide: &'a mut Guide,
    pub activity: &'a Activity,
    pub tracker: &'a mut Tracker,
    pub estimator: &'a Estimator,
    pub policy: &'a Policy,
}

impl Guide {
    /// With no cue yet, and all modalities on that can be had.
    pub fn new(tracker: &Tracker, policy: &Policy) -> Self {
        let activity = tracker.activity.clone();
        Self {
            delegation: None,
            stranger: None,
            places: vec![None; activity.steps.len()],
            broken_off: vec![false; activity.steps.len()],
            modalities: available(&activity, policy),
            available: available(&activity, policy),
            activity,
            current: None,
            spot: None,
            planned_for: Vec::new(),
            must_replan: true,
            misset: Vec::new(),
            cues_given: 0,
            events: Vec::new(),
        }
    }

    /// Takes in what the tracker has noticed.
    pub fn take(&mut self, changes: Vec<Change>) {
        self.must_replan |= !changes.is_empty();
        self.events.extend(changes.into_iter().map(Event::Changed));
    }

    /// The person turns a modality on if it is off, and off if it is on. One that cannot be had stays off.
    pub fn switch(&mut self, modality: usize, estimator: &mut Estimator, policy: &Policy) {
        let Some(current) = &mut self.current else { return };
        if modality >= self.activity.modalities.len() || policy.unavailable.has(modality) {
            return;
        }
        let on = !self.modalities.has(modality);
        self.modalities = self.modalities.with(modality, on);
        (current.is_clean, current.modalities_reason) = (false, "the person switched them".into());
        estimator.learn_switch(&self.activity.steps[current.step], modality, on);
        self.events.push(Event::Switched(modality, on));
        self.must_replan = true;
    }

    /// Teaches the user model how long a step that has just been done took, and counts wrong levels.
    pub fn learn(&mut self, now_s: f64, tracker: &Tracker, estimator: &mut Estimator) {
        self.close_current(now_s, tracker, estimator);
        self.judge_levels(now_s, tracker);
    }

    /// Decides what to cue if anything has changed, and gives all that has happened since the last call.
    pub fn replan(&mut self, now_s: f64, tracker: &mut Tracker, estimator: &Estimator, policy: &Policy) -> Vec<Event> {
        let activity = self.activity.clone();
        if !policy.personal_times && self.stranger.is_none() {
            self.stranger = Some(Estimator::new(&activity, UserModel::default()));
        }
        self.keep_to(available(&activity, policy));
        Deciding { guide: self, activity: &activity, tracker, estimator, policy }.replan(now_s);
        std::mem::take(&mut self.events)
    }

    /// The step of the [cue](Guide::cue) and its modalities, without the work of finding its things.
    pub fn cued(&self) -> Option<(&Step, Modalities)> {
        Some((&self.activity.steps[self.current.as_ref()?.step], self.modalities))
    }

    /// How many cues there have been.
    pub fn cues_given(&self) -> usize {
        self.cues_given
    }

    /// What is asked now.
    pub fn cue(&self, tracker: &Tracker) -> Option<Cue<'_>> {
        let Current { step: index, ref text, .. } = *self.current.as_ref()?;
        let step = &self.activity.steps[index];
        let own = step.rule.undoes.map_or(step, |undone| &self.activity.steps[undone]);
        Some(Cue {
            step,
            text,
            task: own.rule.task.map(|task| self.activity.tasks[task].title.as_str()),
            targets: tracker.targets(index),
            modalities: self.modalities,
            urgent: self.activity.is_urgent(index),
        })
    }

    /// The waits that are going on or overdue, in written order.
    pub fn timers<'a>(&'a self, tracker: &'a Tracker) -> impl Iterator<Item = Timer<'a>> {
        self.activity.steps.iter().enumerate().filter_map(|(index, step)| {
            let wait = step.wait.as_ref()?;
            let mut rescues = step.rule.needed_by.iter().filter(|&&later| self.activity.is_urgent(later));
            let overdue = !tracker.is_pending(index) && rescues.any(|&later| tracker.is_ready(later));
            let progress = (overdue || tracker.is_going_on(index)).then(|| tracker.progress(index))?;
            Some(Timer { label: &wait.timer, left_s: step.seconds * (1.0 - progress), fraction: progress.min(1.0) })
        })
    }

    /// Turns off a modality that has been lost, as haptics are with the controllers, and turns on one that is back.
    fn keep_to(&mut self, available: Modalities) {
        let before = std::mem::replace(&mut self.available, available);
        for modality in (0..Modalities::MAX).filter(|&it| available.has(it) != before.has(it)) {
            (self.modalities, self.must_replan) = (self.modalities.with(modality, available.has(modality)), true);
            if let Some(current) = &mut self.current {
                (current.is_clean, current.modalities_reason) = (false, "the equipment changed".into());
            }
        }
    }

    /// Counts a wrong level once it has stood, and not again until it has been put right.
    fn judge_levels(&mut self, now_s: f64, tracker: &Tracker) {
        let before = std::mem::take(&mut self.misset);
        for (level, mistake) in tracker.misset() {
            let thing = mistake.thing;
            let known =
                before.iter().find(|known| known.thing == thing && (known.level == level || known.mistake.is_none()));
            let mut misset = known.cloned().unwrap_or(Misset { thing, level, since_s: now_s, mistake: Some(mistake) });
            let chosen = misset.mistake.take_if(|_| now_s - misset.since_s >= LEVEL_STANDS_S);
            self.events.extend(chosen.map(|mistake| Event::Changed(Change::Mistake(mistake))));
            self.misset.push(misset);
        }
    }

    /// Ends the cue if its step is no longer left, and learns from its duration if that was all its own.
    fn close_current(&mut self, now_s: f64, tracker: &Tracker, estimator: &mut Estimator) {
        let Some(current) = &mut self.current else { return };
        let step = &self.activity.steps[current.step];
        let mut done = self.events.iter().filter_map(|event| match event {
            Event::Changed(Change::StepDone { step }) => Some(step),
            _ => None,
        });
        if tracker.is_pending(current.step) {
            let by_hand = |id: &String| self.activity.steps.iter().any(|step| step.id == *id && step.wait.is_none());
            current.is_clean &= !done.any(by_hand);
            return;
        }
        self.broken_off[current.step] = false;
        if current.is_clean && now_s - current.since_s >= SHORTEST_STEP_S && done.any(|id| *id == step.id) {
            let step_type = self.activity.type_of(current.step);
            let timing = Timing {
                step: step.id.clone(),
                step_type: step_type.name.clone(),
                family: step_type.family.clone(),
                modalities: self.activity.names_of(self.modalities),
                nominal_s: step.typed_s.unwrap_or(step.seconds),
                seconds: (now_s - current.since_s) as f32,
            };
            estimator.learn(timing.clone());
            self.events.push(Event::Timed(timing));
        }
        self.current = None;
    }
}

impl Deciding<'_> {
    fn replan(&mut self, now_s: f64) {
        let left = || self.tracker.pending().map(|step| (step, self.tracker.is_ready(step)));
        let interruption = self.interruption(now_s);
        let changed =
            self.guide.must_replan || interruption.is_some() || !left().eq(self.guide.planned_for.iter().copied());
        if self.tracker.is_finished() {
            self.guide.current = None;
        } else if changed {
            (self.guide.planned_for, self.guide.must_replan) = (left().collect(), false);
            self.decide(now_s, interruption);
        }
    }

    fn decide(&mut self, now_s: f64, interruption: Option<usize>) {
        let Some((step, reason, plan)) = self.choose_step(now_s, interruption) else {
            self.guide.current = None;
            return;
        };
        match self.guide.delegation {
            Some(_) => self.propose(now_s, step, reason, plan),
            None => {
                let is_new = self.turn_to(now_s, step);
                self.tell(is_new, reason, plan);
            }
        }
    }

    /// A step's own sentence, as things stand.
    pub(super) fn sentence(&self, step: usize) -> &str {
        let step = &self.activity.steps[step];
        let at_hand = step.text_at_hand.as_ref().filter(|_| step.rule.item.is_some_and(|it| self.tracker.is_bound(it)));
        at_hand.unwrap_or(&step.text)
    }

    /// Cues a step, and says whether that is a new cue.
    pub(super) fn turn_to(&mut self, now_s: f64, step: usize) -> bool {
        let is_new = self.guide.current.as_ref().is_none_or(|current| current.step != step);
        if is_new {
            if let Some(unfinished) = self.guide.current.take() {
                self.guide.broken_off[unfinished.step] = true;
            }
            let (modalities, modalities_reason) = self.choose_modalities(step);
            let begun = self.guide.broken_off[step] || self.tracker.progress(step) > 0.0;
            let is_clean = !begun && !self.activity.steps[step].has_fixed_time();
            let text = self.sentence(step).to_owned();
            self.guide.current = Some(Current { step, since_s: now_s, text, modalities_reason, is_clean });
            (self.guide.modalities, self.guide.cues_given) = (modalities, self.guide.cues_given + 1);
            self.tracker.focus = self.activity.steps[step].rule.task.or(self.tracker.focus);
        }
        is_new
    }

    /// Makes the cue known, with the plan behind it.
    pub(super) fn tell(&mut self, is_new: bool, reason: String, plan: Vec<Slot>) {
        let Some(current) = &self.guide.current else { return };
        self.guide.events.push(Event::Decided(Decision {
            step: self.activity.steps[current.step].id.clone(),
            text: current.text.clone(),
            is_new,
            reason,
            modalities: self.activity.names_of(self.guide.modalities),
            modalities_reason: current.modalities_reason.clone(),
            plan,
        }));
    }
}

/// The modalities that can be had.
pub(super) fn available(activity: &Activity, policy: &Policy) -> Modalities {
    let all = Modalities::first(activity.modalities.len());
    (0..Modalities::MAX)
        .fold(all, |set, modality| set.with(modality, set.has(modality) && !policy.unavailable.has(modality)))
}
