//! The state tracker. It keeps no list of what was done: it compares things as they are with the steps' goals, and
//! works back from the tasks' ends to what is left. So any order is accepted, and recovery is the same computation
//! as progress.

mod binding;
mod confirmed;
mod mistakes;
mod progress;
mod quality;
mod undoing;

use std::{collections::BTreeSet, sync::Arc};

pub use quality::Loss;
use serde::Serialize;

use crate::activity::{Activity, Goal, Step, Usage};

/// Something that the application sensed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Action<'a> {
    /// One of the activity's action types.
    pub name: &'a str,
    /// The application's id of the thing that it changed.
    pub thing: u32,
    /// That thing's kind.
    pub kind: &'a str,
    /// The property that changed, and its new value.
    pub sets: Option<(&'a str, Value)>,
}

/// The value of a property. Each starts as an amount of 0.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value {
    /// A count, level or progress.
    Amount(f32),
    /// Another thing, such as what this one is in.
    Thing(u32),
}

impl Value {
    fn amount(self) -> f32 {
        match self {
            Self::Amount(amount) => amount,
            Self::Thing(_) => 0.0,
        }
    }
}

/// What an action led to.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Change {
    /// A step that was left is done.
    StepDone {
        /// Its id.
        step: String,
    },
    /// Steps that were done, or not needed, are left to do again.
    Reopened {
        /// Their ids.
        steps: Vec<String>,
    },
    /// Something was done wrong.
    Mistake(Mistake),
    /// A task is finished, and stays so.
    TaskDone {
        /// Its name.
        task: String,
        /// From 0 to 1.
        quality: f32,
    },
}

/// Something done wrong.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mistake {
    /// One of the activity's mistakes.
    pub kind: String,
    /// The kind of thing it was done to.
    pub item: String,
    /// The application's id of that thing.
    pub thing: u32,
    /// The step that was left out or done wrong, if it is about one.
    pub step: Option<String>,
    /// For a step that was confirmed too soon: all that is left of what it comes `after`, directly or not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
    /// The sentence that tells of it.
    pub text: String,
}

/// What to point at.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    /// This very thing.
    Thing(u32),
    /// Wherever a new one of this kind comes from.
    Supply(String),
}

/// The things that a step is about now.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Targets {
    /// What it changes.
    pub item: Option<Target>,
    /// Where that goes.
    pub to: Option<Target>,
    /// The tool or substance.
    pub with: Option<Target>,
}

#[derive(Debug, Clone)]
struct Object {
    id: u32,
    kind: usize,
    /// By property.
    values: Vec<Value>,
    spoiled: bool,
    /// Part of a finished task.
    retired: bool,
    /// What was mixed into it: each one's role, and its values then.
    parts: Vec<(usize, Vec<Value>)>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Status {
    /// Its goal is true of the world.
    holds: bool,
    /// It is left to do.
    pending: bool,
    /// A step kept `once` that has been done in its turn.
    latched: bool,
}

/// Follows one person through one activity.
#[derive(Debug, Clone)]
pub struct Tracker {
    pub(crate) activity: Arc<Activity>,
    objects: Vec<Object>,
    /// By role.
    bindings: Vec<binding::Binding>,
    /// By step.
    status: Vec<Status>,
    /// By step.
    marks: Vec<confirmed::Mark>,
    /// Whether nothing is sensed, so that every step is confirmed.
    by_word: bool,
    /// The time of the last [`Tracker::pass_time`].
    now_s: f64,
    /// By task, once it is finished.
    quality: Vec<Option<f32>>,
    losses: Vec<Loss>,
    wasted: BTreeSet<u32>,
    /// By task: whether something for it was wasted.
    remade: Vec<bool>,
    /// The thing and the property of the last action. What goes straight after being added was mixed in.
    last_mixed: Option<(u32, usize)>,
    /// The task being cued, which has first claim on work that could serve several.
    pub(crate) focus: Option<usize>,
}

impl Tracker {
    /// Starts with the things that are there, each an id and a kind. Kinds that the activity lacks are ignored.
    pub fn new<'a>(activity: Arc<Activity>, things: impl IntoIterator<Item = (u32, &'a str)>) -> Self {
        let mut tracker = Self {
            objects: Vec::new(),
            bindings: vec![binding::Binding::default(); activity.roles.len()],
            status: vec![Status::default(); activity.steps.len()],
            marks: vec![confirmed::Mark::default(); activity.steps.len()],
            by_word: false,
            now_s: 0.0,
            quality: vec![None; activity.tasks.len()],
            losses: Vec::new(),
            wasted: BTreeSet::new(),
            remade: vec![false; activity.tasks.len()],
            last_mixed: None,
            focus: None,
            activity,
        };
        for (id, kind) in things {
            if let Some(kind) = tracker.activity.kind(kind) {
                tracker.add(id, kind);
            }
        }
        tracker.settle();
        tracker
    }

    /// Starts with the equipment that the activity asks for. `count` says how much of a kind there is, where it knows.
    pub(crate) fn equipped(activity: &Arc<Activity>, count: impl Fn(&str) -> Option<usize>) -> Self {
        let equipment = activity.kinds.iter().enumerate().flat_map(|(index, kind)| {
            let wanted = activity.roles.iter().filter(|role| role.kind == index).count();
            let number = match kind.usage {
                Usage::Supplied | Usage::Made => 0,
                Usage::Kept => wanted,
                Usage::Held | Usage::Shared => count(&kind.id).unwrap_or(1).min(wanted),
            };
            std::iter::repeat_n(kind.id.as_str(), number)
        });
        Self::new(activity.clone(), (0..).zip(equipment))
    }

    /// Takes in an action. A thing not seen before is a new one.
    pub fn observe(&mut self, action: &Action) -> Vec<Change> {
        let Some(kind) = self.activity.kind(action.kind) else { return Vec::new() };
        let known = self.index_of(action.thing);
        let object = known.unwrap_or_else(|| self.add(action.thing, kind));
        let sets = action.sets.and_then(|(name, value)| Some((self.activity.property(name)?, value)));
        let earlier =
            sets.map(|(property, value)| std::mem::replace(&mut self.objects[object].values[property], value));
        let property = sets.map(|(property, _)| property);
        self.last_mixed = property.map(|property| (action.thing, property));
        let before = self.status.clone();
        if self.activity.kinds[kind].is_made {
            // Whether an ingredient is wrong depends on what this is taken to be.
            self.bind(&self.wanted());
        }
        let mut mistake = self.judge_thing(object, action.name, known.is_none(), property.zip(earlier));
        if self.objects[object].spoiled {
            self.waste(action.thing);
        }
        self.settle();
        if let (None, Some(property)) = (&mistake, property.filter(|_| sets.map(|(_, value)| value) != earlier)) {
            mistake = self.judge_steps(object, property, &before);
        }
        mistake.map(Change::Mistake).into_iter().chain(self.changes(&before)).collect()
    }

    /// Takes in that a thing is gone.
    pub fn remove(&mut self, thing: u32) -> Vec<Change> {
        self.keep_as_part(thing);
        self.last_mixed = None;
        self.objects.retain(|object| object.id != thing);
        let before = self.status.clone();
        self.settle();
        self.changes(&before)
    }

    /// Whether every task is finished.
    pub fn is_finished(&self) -> bool {
        self.quality.iter().all(Option::is_some)
    }

    /// The steps left to do, in written order after any throwing away, and before any undoing.
    pub fn left(&self) -> impl Iterator<Item = &Step> {
        self.pending().map(|step| &self.activity.steps[step])
    }

    /// The steps that can be done, or are going on by themselves, now.
    pub fn next(&self) -> impl Iterator<Item = (&Step, Targets)> {
        self.pending().filter(|&step| self.is_ready(step)).map(|step| (&self.activity.steps[step], self.targets(step)))
    }

    /// Whether a thing is part of a finished task.
    pub fn is_retired(&self, thing: u32) -> bool {
        self.object(thing).is_some_and(|object| object.retired)
    }

    /// The kind that a thing is taken to be. For something made, that follows from what is in it so far.
    pub fn kind_of(&self, thing: u32) -> Option<&str> {
        self.object(thing).map(|object| self.activity.kinds[object.kind].id.as_str())
    }

    /// Whether a step that is left is to mix a thing into something made.
    pub fn is_ingredient(&self, thing: u32) -> bool {
        let mut roles = self.activity.roles.iter().zip(&self.bindings);
        roles.any(|(role, binding)| role.used_up_by.is_some() && binding.thing == Some(thing))
    }

    /// Whether a thing must be thrown away.
    pub fn is_spoiled(&self, thing: u32) -> bool {
        self.object(thing).is_some_and(|object| object.spoiled)
    }

    /// Whether a task has begun to use a thing, as opposed to setting it aside.
    pub fn is_in_use(&self, thing: u32) -> bool {
        self.bindings.iter().any(|binding| binding.thing == Some(thing) && binding.worked_on)
    }

    pub(crate) fn pending(&self) -> impl Iterator<Item = usize> {
        (0..self.status.len()).filter(|&step| self.status[step].pending)
    }

    pub(crate) fn is_pending(&self, step: usize) -> bool {
        self.status[step].pending
    }

    pub(crate) fn is_ready(&self, step: usize) -> bool {
        let rule = &self.activity.steps[step].rule;
        self.is_pending(step)
            && !rule.waits_for.iter().any(|&earlier| self.is_pending(earlier))
            && rule.uses.iter().all(|&role| self.is_bound(role))
    }

    pub(crate) fn is_bound(&self, role: usize) -> bool {
        self.bindings[role].thing.is_some()
    }

    /// How many usable things of a kind there are.
    pub(crate) fn count(&self, kind: usize) -> usize {
        self.objects.iter().filter(|object| object.kind == kind && !object.retired).count()
    }

    /// How far a step has come, where 1 is its goal. Only amounts that rise have parts.
    pub(crate) fn progress(&self, step: usize) -> f32 {
        if self.activity.steps[step].confirmed.is_some() {
            return self.confirmed_progress(step);
        }
        let rising = self.activity.type_of(step).goal == Goal::AtLeast;
        let step = &self.activity.steps[step];
        let item = self.bound(step.rule.item).filter(|_| rising);
        item.map_or(0.0, |object| object.values[step.rule.property].amount() / step.amount)
    }

    pub(crate) fn targets(&self, step: usize) -> Targets {
        let (activity, rule) = (&self.activity, &self.activity.steps[step].rule);
        if let Some(undone) = rule.undoes {
            return Targets { item: self.in_the_way(undone).map(|it| Target::Thing(it.id)), ..self.targets(undone) };
        }
        let target = |role: Option<usize>| {
            let (role, kind) = (role?, activity.roles[role?].kind);
            match (self.bindings[role].thing, activity.kinds[kind].usage) {
                (Some(thing), _) => Some(Target::Thing(thing)),
                (None, Usage::Supplied) => Some(Target::Supply(activity.kinds[kind].id.clone())),
                (None, _) => None,
            }
        };
        let spoiled = || self.objects.iter().find(|object| object.kind == rule.item_kind && object.spoiled);
        let item =
            if rule.item.is_some() { target(rule.item) } else { spoiled().map(|object| Target::Thing(object.id)) };
        Targets { item, to: target(rule.to), with: target(rule.with) }
    }

    fn add(&mut self, id: u32, kind: usize) -> usize {
        let values = vec![Value::Amount(0.0); self.activity.properties.len()];
        self.objects.push(Object { id, kind, values, spoiled: false, retired: false, parts: Vec::new() });
        self.objects.len() - 1
    }

    fn index_of(&self, thing: u32) -> Option<usize> {
        self.objects.iter().position(|object| object.id == thing)
    }

    fn object(&self, thing: u32) -> Option<&Object> {
        self.objects.iter().find(|object| object.id == thing)
    }

    fn is_in(&self, object: &Object, place: u32) -> bool {
        self.activity.places.iter().any(|&property| object.values[property] == Value::Thing(place))
    }

    fn bound(&self, role: Option<usize>) -> Option<&Object> {
        self.object(self.bindings[role?].thing?)
    }

    /// Tells what differs from `before`, and finishes the tasks that have nothing left.
    fn changes(&mut self, before: &[Status]) -> Vec<Change> {
        let activity = self.activity.clone();
        let (mut changes, mut reopened) = (Vec::new(), Vec::new());
        for ((step, was), now) in activity.steps.iter().zip(before).zip(&self.status) {
            if was.pending && !now.pending && now.holds {
                changes.push(Change::StepDone { step: step.id.clone() });
            } else if !was.pending && now.pending {
                reopened.push(step.id.clone());
            }
        }
        if !reopened.is_empty() {
            changes.push(Change::Reopened { steps: reopened });
        }
        for (index, task) in activity.tasks.iter().enumerate() {
            if self.quality[index].is_none() && !task.steps.clone().any(|step| self.is_pending(step)) {
                let quality = self.retire(index);
                changes.push(Change::TaskDone { task: task.name.clone(), quality });
            }
        }
        changes
    }
}
