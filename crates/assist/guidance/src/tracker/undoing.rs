//! Finds what has to be taken apart, and counts what was wasted.

use super::{Object, Tracker, Value};
use crate::activity::{Goal, Usage};

impl Tracker {
    /// Takes in that a thing is thrown away or lost, just before it is [removed](Tracker::remove).
    pub fn waste(&mut self, thing: u32) {
        if !self.wasted.insert(thing) {
            return;
        }
        let Some(kind) = self.object(thing).map(|object| object.kind) else { return };
        let (activity, wanted) = (&self.activity, self.wanted());
        let roles = || (0..activity.roles.len()).filter(|&role| activity.usage_of(role) == Usage::Supplied);
        // What is spoiled on its way from the supply has no role yet, but would have had one.
        let vacant = roles().filter(|&role| wanted[role] && !self.is_bound(role) && activity.roles[role].kind == kind);
        let vacant = vacant.min_by_key(|&role| Some(activity.roles[role].task) != self.focus);
        if let Some(role) = roles().find(|&role| self.bindings[role].thing == Some(thing)).or(vacant) {
            self.remade[activity.roles[role].task] = true;
        }
    }

    /// How many things have been spoiled or [wasted](Tracker::waste).
    pub fn wasted(&self) -> usize {
        self.wasted.len()
    }

    /// Whether one of those was for the task of that name.
    pub fn is_remade(&self, task: &str) -> bool {
        self.activity.tasks.iter().zip(&self.remade).any(|(it, is_remade)| *is_remade && it.name == task)
    }

    /// The thing on which a step that is left has to be undone: a spoiled one in the step's place, or the step's own if
    /// something under it is left to do.
    pub(super) fn in_the_way(&self, step: usize) -> Option<&Object> {
        let (activity, rule) = (&self.activity, &self.activity.steps[step].rule);
        let placing =
            rule.strict.iter().copied().chain([step]).rfind(|&other| {
                activity.steps[other].rule.item == rule.item && activity.type_of(other).goal == Goal::Is
            });
        let is_misplaced = |object: &&Object| object.spoiled && placing.is_some_and(|it| self.would_hold(it, object));
        let own = || self.bound(rule.item).filter(|_| rule.undone_by.iter().any(|&under| self.is_pending(under)));
        let shows_work = |object: &&Object| match activity.type_of(step).goal {
            Goal::Is => self.would_hold(step, object),
            _ => object.values[rule.property] != Value::Amount(0.0),
        };
        self.objects.iter().find(is_misplaced).or_else(own).filter(shows_work).filter(|_| self.is_pending(step))
    }
}
