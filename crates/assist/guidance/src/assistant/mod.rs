//! The assistant: tracker, user model and planner together, giving one cue at a time.

mod presentation;
mod sequence;

use std::sync::Arc;

use serde::Serialize;

use crate::{Action, Activity, Change, Estimator, Mistake, Modalities, Step, Targets, Timing, Tracker, UserModel};

/// A step that is done sooner after its cue was begun before it, and is not timed.
const SHORTEST_STEP_S: f64 = 1.0;
/// A level that has stood this long was chosen, and not passed through.
const LEVEL_STANDS_S: f64 = 4.0;

/// How an assistant guides.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Policy {
    /// Which step is next.
    pub sequence: Sequence,
    /// Which modalities carry it.
    pub presentation: Presentation,
    /// Whether plans use the person's own times. If not, they use a stranger's, though the model still learns.
    pub personal_times: bool,
    /// From 0, to finish soonest, to 1, for the best result. Nothing is planned to spoil at any weight.
    pub quality_weight: f32,
    /// Modalities that cannot be had.
    pub unavailable: Modalities,
}

impl Policy {
    pub(crate) const QUALITY_WEIGHT: f32 = 0.5;

    /// With the person's own times, speed and quality weighted alike, and every modality available.
    pub fn new(sequence: Sequence, presentation: Presentation) -> Self {
        let (quality_weight, unavailable) = (Self::QUALITY_WEIGHT, Modalities::default());
        Self { sequence, presentation, personal_times: true, quality_weight, unavailable }
    }
}

/// How the next step is chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sequence {
    /// By planning the rest again at every event.
    Planned,
    /// By an order that is planned once, at the start. Only what would spoil goes out of its turn.
    Fixed,
    /// The first that is left in written order.
    Written,
}

/// How a step's modalities are chosen. The person can always switch them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Presentation {
    /// Those with which the person is fastest, as far as their preferences allow.
    Learned,
    /// All at first, and then as the person leaves them.
    Manual,
    /// Each combination in turn, to learn about them all.
    Rotating,
}

/// What the person is asked to do now.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Cue<'a> {
    /// The step.
    pub step: &'a Step,
    /// Its sentence, as things stood when it was cued.
    pub text: &'a str,
    /// The title of its task, unless it is to throw something away.
    pub task: Option<&'a str>,
    /// The things it is about.
    pub targets: Targets,
    /// Those that are on.
    pub modalities: Modalities,
    /// Whether something spoils if it is put off.
    pub urgent: bool,
}

/// A wait that is going on, or is over and not yet seen to.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Timer<'a> {
    /// What is waited for.
    pub label: &'a str,
    /// Below 0 once it is over.
    pub left_s: f32,
    /// From 0 to 1.
    pub fraction: f32,
}

/// A choice of step and modalities, and why.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Decision {
    /// The step's id.
    pub step: String,
    /// Its sentence.
    pub text: String,
    /// False if the step was already being cued, and only the plan behind it is new.
    pub is_new: bool,
    /// Why this step.
    pub reason: String,
    /// Those that are on.
    pub modalities: Vec<String>,
    /// Why those.
    pub modalities_reason: String,
    /// All that is left, in seconds from now.
    pub plan: Vec<Slot>,
}

/// A step's place in a plan.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Slot {
    /// Its id.
    pub step: String,
    /// To a tenth of a second.
    pub start_s: f64,
    /// Likewise.
    pub end_s: f64,
}

/// What the assistant noticed or decided.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The tracker's news.
    Changed(Change),
    /// A step was timed, and the user model learned from it.
    Timed(Timing),
    /// It planned again.
    Decided(Decision),
    /// The person turned a modality, known by its position, on or off.
    Switched(usize, bool),
}

#[derive(Debug, Clone)]
struct Current {
    step: usize,
    since_s: f64,
    text: String,
    modalities_reason: String,
    /// Whether its duration is that of one whole step under one combination of modalities.
    is_clean: bool,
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

/// Guides one person through one activity. Tell it what happens, and call [`Assistant::advance`] every tick.
#[derive(Debug, Clone)]
pub struct Assistant {
    activity: Arc<Activity>,
    tracker: Tracker,
    estimator: Estimator,
    /// What plans are made with instead, if not with the person's own times.
    stranger: Option<Estimator>,
    policy: Policy,
    current: Option<Current>,
    modalities: Modalities,
    /// By step: whether it was cued and left unfinished.
    broken_off: Vec<bool>,
    /// By step: its place in the plan from which the next one starts.
    places: Vec<Option<usize>>,
    /// What the last plan was made for: each step that was left, and whether it was ready.
    planned_for: Vec<(usize, bool)>,
    must_replan: bool,
    misset: Vec<Misset>,
    cues_given: usize,
    events: Vec<Event>,
}

impl Assistant {
    /// Starts from a tracker, and what is known of the person.
    pub fn new(tracker: Tracker, model: UserModel, policy: Policy) -> Self {
        let activity = tracker.activity.clone();
        let mut assistant = Self {
            estimator: Estimator::new(&activity, model),
            stranger: (!policy.personal_times).then(|| Estimator::new(&activity, UserModel::default())),
            places: vec![None; activity.steps.len()],
            broken_off: vec![false; activity.steps.len()],
            activity,
            tracker,
            policy,
            current: None,
            modalities: Modalities::default(),
            planned_for: Vec::new(),
            must_replan: true,
            misset: Vec::new(),
            cues_given: 0,
            events: Vec::new(),
        };
        assistant.modalities = assistant.available();
        assistant
    }

    /// Takes in an action.
    pub fn observe(&mut self, action: &Action) {
        let changes = self.tracker.observe(action);
        self.take(changes);
    }

    /// Takes in that a thing is gone.
    pub fn remove(&mut self, thing: u32) {
        let changes = self.tracker.remove(thing);
        self.take(changes);
    }

    /// Takes the person's word that a step which nothing senses, known by its id, is done.
    pub fn confirm(&mut self, step: &str) {
        let changes = self.tracker.confirm(step);
        self.take(changes);
    }

    /// The person turns a modality on if it is off, and off if it is on. One that cannot be had stays off.
    pub fn switch(&mut self, modality: usize) {
        let Some(current) = &mut self.current else { return };
        if modality >= self.activity.modalities.len() || self.policy.unavailable.has(modality) {
            return;
        }
        let on = !self.modalities.has(modality);
        self.modalities = self.modalities.with(modality, on);
        (current.is_clean, current.modalities_reason) = (false, "the person switched them".into());
        self.estimator.learn_switch(&self.activity.steps[current.step], modality, on);
        self.events.push(Event::Switched(modality, on));
        self.must_replan = true;
    }

    /// Decides what to cue at `now_s`, and gives all that has happened since the last call.
    pub fn advance(&mut self, now_s: f64) -> Vec<Event> {
        let changes = self.tracker.pass_time(now_s);
        self.take(changes);
        self.close_current(now_s);
        self.judge_levels(now_s);
        let left = || self.tracker.pending().map(|step| (step, self.tracker.is_ready(step)));
        let interruption = self.interruption(now_s);
        let changed = self.must_replan || interruption.is_some() || !left().eq(self.planned_for.iter().copied());
        if self.tracker.is_finished() {
            self.current = None;
        } else if changed {
            (self.planned_for, self.must_replan) = (left().collect(), false);
            self.decide(now_s, interruption);
        }
        std::mem::take(&mut self.events)
    }

    /// What is asked now.
    pub fn cue(&self) -> Option<Cue<'_>> {
        let Current { step: index, ref text, .. } = *self.current.as_ref()?;
        let step = &self.activity.steps[index];
        Some(Cue {
            step,
            text,
            task: step.rule.task.map(|task| self.activity.tasks[task].title.as_str()),
            targets: self.tracker.targets(index),
            modalities: self.modalities,
            urgent: self.activity.type_of(index).urgent,
        })
    }

    /// The waits that are going on or overdue, in written order.
    pub fn timers(&self) -> impl Iterator<Item = Timer<'_>> {
        self.activity.steps.iter().enumerate().filter_map(|(index, step)| {
            let wait = step.wait.as_ref()?;
            let mut rescues = step.rule.needed_by.iter().filter(|&&later| self.activity.type_of(later).urgent);
            let overdue = !self.tracker.is_pending(index) && rescues.any(|&later| self.tracker.is_ready(later));
            let progress = (overdue || self.tracker.is_going_on(index)).then(|| self.tracker.progress(index))?;
            Some(Timer { label: &wait.timer, left_s: step.seconds * (1.0 - progress), fraction: progress.min(1.0) })
        })
    }

    /// The state of the activity.
    pub fn tracker(&self) -> &Tracker {
        &self.tracker
    }

    /// What is known of the person by now.
    pub fn model(&self) -> &UserModel {
        self.estimator.model()
    }

    fn take(&mut self, changes: Vec<Change>) {
        self.must_replan |= !changes.is_empty();
        self.events.extend(changes.into_iter().map(Event::Changed));
    }

    /// Counts a wrong level once it has stood, and not again until it has been put right.
    fn judge_levels(&mut self, now_s: f64) {
        let before = std::mem::take(&mut self.misset);
        for (level, mistake) in self.tracker.misset() {
            let thing = mistake.thing;
            let known =
                before.iter().find(|known| known.thing == thing && (known.level == level || known.mistake.is_none()));
            let mut misset = known.cloned().unwrap_or(Misset { thing, level, since_s: now_s, mistake: Some(mistake) });
            let chosen = misset.mistake.take_if(|_| now_s - misset.since_s >= LEVEL_STANDS_S);
            self.events.extend(chosen.map(|mistake| Event::Changed(Change::Mistake(mistake))));
            self.misset.push(misset);
        }
    }

    fn available(&self) -> Modalities {
        let all = Modalities::first(self.activity.modalities.len());
        (0..Modalities::MAX)
            .fold(all, |set, modality| set.with(modality, set.has(modality) && !self.policy.unavailable.has(modality)))
    }

    /// Ends the cue if its step is no longer left, and learns from its duration if that was all its own.
    fn close_current(&mut self, now_s: f64) {
        let Some(current) = &mut self.current else { return };
        let step = &self.activity.steps[current.step];
        let mut done = self.events.iter().filter_map(|event| match event {
            Event::Changed(Change::StepDone { step }) => Some(step),
            _ => None,
        });
        if self.tracker.is_pending(current.step) {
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
                nominal_s: step.seconds,
                seconds: (now_s - current.since_s) as f32,
            };
            self.estimator.learn(timing.clone());
            self.events.push(Event::Timed(timing));
        }
        self.current = None;
    }

    fn decide(&mut self, now_s: f64, interruption: Option<usize>) {
        let Some((step, reason, plan)) = self.choose_step(now_s, interruption) else {
            self.current = None;
            return;
        };
        let is_new = self.current.as_ref().is_none_or(|current| current.step != step);
        if is_new {
            if let Some(unfinished) = self.current.take() {
                self.broken_off[unfinished.step] = true;
            }
            let (modalities, modalities_reason) = self.choose_modalities(step);
            let begun = self.broken_off[step] || self.tracker.progress(step) > 0.0;
            let is_clean = !begun && !self.activity.steps[step].has_fixed_time();
            let cued = &self.activity.steps[step];
            let at_hand =
                cued.text_at_hand.as_ref().filter(|_| cued.rule.item.is_some_and(|role| self.tracker.is_bound(role)));
            let text = at_hand.unwrap_or(&cued.text).clone();
            self.current = Some(Current { step, since_s: now_s, text, modalities_reason, is_clean });
            (self.modalities, self.cues_given) = (modalities, self.cues_given + 1);
            self.tracker.focus = self.activity.steps[step].rule.task.or(self.tracker.focus);
        }
        let Some(current) = &self.current else { return };
        self.events.push(Event::Decided(Decision {
            step: self.activity.steps[step].id.clone(),
            text: current.text.clone(),
            is_new,
            reason,
            modalities: self.activity.names_of(self.modalities),
            modalities_reason: current.modalities_reason.clone(),
            plan,
        }));
    }
}
