//! The assistant: tracker, user model and planner together, giving one cue at a time.

mod delegation;
mod guide;
mod presentation;
mod sequence;

use serde::Serialize;

pub use self::{
    delegation::{Choice, Situation},
    guide::Guide,
};
use crate::{Action, Change, Estimator, Modalities, Step, Targets, Timing, Tracker, UserModel};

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
    /// A policy from outside is to choose. See [`Guide::delegate`].
    Undecided(Box<Situation>),
    /// Such a policy gave the cue other words, or turned a modality on or off.
    Presented {
        /// Whether the words are new.
        is_reworded: bool,
    },
}

/// A [`Tracker`], an [`Estimator`] and a [`Guide`] together, for use outside a trial's world. Tell it what happens, and
/// call [`Assistant::advance`] every tick.
#[derive(Debug, Clone)]
pub struct Assistant {
    tracker: Tracker,
    estimator: Estimator,
    policy: Policy,
    guide: Guide,
}

impl Assistant {
    /// Starts from a tracker, and what is known of the person.
    pub fn new(tracker: Tracker, model: UserModel, policy: Policy) -> Self {
        Self {
            estimator: Estimator::new(&tracker.activity, model),
            guide: Guide::new(&tracker, &policy),
            tracker,
            policy,
        }
    }

    /// Takes in an action.
    pub fn observe(&mut self, action: &Action) {
        self.guide.take(self.tracker.observe(action));
    }

    /// Takes in that a thing is gone.
    pub fn remove(&mut self, thing: u32) {
        self.guide.take(self.tracker.remove(thing));
    }

    /// Takes the person's word that a step which nothing senses, known by its id, is done.
    pub fn confirm(&mut self, step: &str) {
        self.guide.take(self.tracker.confirm(step));
    }

    /// As [`Guide::switch`].
    pub fn switch(&mut self, modality: usize) {
        self.guide.switch(modality, &mut self.estimator, &self.policy);
    }

    /// Decides what to cue at `now_s`, and gives all that has happened since the last call.
    pub fn advance(&mut self, now_s: f64) -> Vec<Event> {
        self.guide.take(self.tracker.pass_time(now_s));
        self.guide.learn(now_s, &self.tracker, &mut self.estimator);
        self.guide.replan(now_s, &mut self.tracker, &self.estimator, &self.policy)
    }

    /// What is asked now.
    pub fn cue(&self) -> Option<Cue<'_>> {
        self.guide.cue(&self.tracker)
    }

    /// As [`Guide::timers`].
    pub fn timers(&self) -> impl Iterator<Item = Timer<'_>> {
        self.guide.timers(&self.tracker)
    }

    /// The state of the activity.
    pub fn tracker(&self) -> &Tracker {
        &self.tracker
    }

    /// What is known of the person by now.
    pub fn model(&self) -> &UserModel {
        self.estimator.model()
    }
}
