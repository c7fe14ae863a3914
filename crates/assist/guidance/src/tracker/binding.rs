//! Decides which thing plays which role. A person may take any pan, or start a second fillet: the thing that shows
//! the most work towards a task is taken to be that task's.

use std::cmp::Reverse;

use super::{Object, Tracker, Value};
use crate::activity::{Goal, Usage};

// The weights of a claim. Each outweighs what usually stands below it.
const HOLDS_THE_ITEM: i32 = 256;
const HOLDS_SOMETHING_ELSE: i32 = -12;
const UNIT_OF_WORK: i32 = 8;
const WORKED_ON_BEFORE: i32 = 4;
const BEING_CUED: i32 = 2;
const SET_ASIDE_BEFORE: i32 = 1;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Binding {
    pub thing: Option<u32>,
    /// Whether the thing showed work towards the task, as opposed to being set aside for it.
    pub worked_on: bool,
}

impl Tracker {
    /// Binds the `wanted` roles, contents before their containers, and the strongest claims first.
    pub(super) fn bind(&mut self, wanted: &[bool]) {
        let activity = self.activity.clone();
        let before = std::mem::replace(&mut self.bindings, vec![Binding::default(); wanted.len()]);
        let mut taken = vec![false; self.objects.len()];
        let mut claims = Vec::new();
        let is_made = |kind: usize| activity.kinds[kind].is_made;
        for depth in 0..=activity.roles.iter().map(|role| role.depth).max().unwrap_or(0) {
            for (index, role) in activity.roles.iter().enumerate() {
                // A task that waits for one tool sets no further ones aside.
                let waits = || self.lacking(role.task, wanted).any(|other| activity.roles[other].depth < depth);
                if role.depth != depth || !wanted[index] || (activity.usage_of(index) == Usage::Held && waits()) {
                    continue;
                }
                for (position, object) in self.objects.iter().enumerate() {
                    let may_be = object.kind == role.kind || (is_made(role.kind) && is_made(object.kind));
                    if may_be && !object.spoiled && !object.retired {
                        let (strength, worked_on) = self.claim(index, object, before[index]);
                        claims.push((Reverse(strength), index, position, worked_on));
                    }
                }
            }
            claims.sort_unstable();
            for (_, role, position, worked_on) in claims.drain(..) {
                if !self.is_bound(role) && !taken[position] {
                    self.bindings[role] = Binding { thing: Some(self.objects[position].id), worked_on };
                    self.objects[position].kind = activity.roles[role].kind;
                    taken[position] = activity.usage_of(role) != Usage::Shared;
                }
            }
        }
        self.break_deadlock(wanted);
    }

    /// The tools that a task wants and has not got.
    fn lacking(&self, task: usize, wanted: &[bool]) -> impl Iterator<Item = usize> {
        let roles = self.activity.tasks[task].roles.clone();
        roles.filter(|&role| wanted[role] && !self.is_bound(role) && self.activity.usage_of(role) == Usage::Held)
    }

    /// If every task waits for a tool that another has, the first takes what it lacks.
    fn break_deadlock(&mut self, wanted: &[bool]) {
        let open = || (0..self.quality.len()).filter(|&task| self.quality[task].is_none());
        let Some(first) = open().next() else { return };
        if open().any(|task| self.lacking(task, wanted).next().is_none()) {
            return;
        }
        for role in self.lacking(first, wanted).collect::<Vec<_>>() {
            let candidates = self.objects.iter().filter(|object| object.kind == self.activity.roles[role].kind);
            let best = candidates.max_by_key(|object| self.claim(role, object, Binding::default()).0);
            let thing = best.map(|object| object.id);
            self.bindings.iter_mut().filter(|other| other.thing == thing).for_each(|other| *other = Binding::default());
            self.bindings[role] = Binding { thing, worked_on: true };
        }
    }

    /// How strongly a role claims a thing, and whether any work shows on it.
    fn claim(&self, role: usize, object: &Object, before: Binding) -> (i32, bool) {
        let activity = &self.activity;
        let (task, kind) = (activity.roles[role].task, &activity.kinds[activity.roles[role].kind]);
        let (mut work, mut holds_the_item) = (0, false);
        for index in activity.tasks[task].steps.clone() {
            let step = &activity.steps[index];
            if step.rule.to == Some(role) {
                holds_the_item |= self.bound(step.rule.item).is_some_and(|item| self.is_in(item, object.id));
            } else if step.rule.item == Some(role) && object.values[step.rule.property] != Value::Amount(0.0) {
                work += match (activity.type_of(index).goal, self.would_hold(index, object)) {
                    // The first of three eggs is as much an omelette's as the only egg of a batter.
                    (Goal::AtLeast, holds) if holds || kind.is_made => 2,
                    (Goal::AtLeast, false) | (Goal::Is | Goal::Exactly, true) => 1,
                    _ => 0,
                };
            }
        }
        if kind.is_made {
            let limited = kind.limits.iter().zip(&object.values);
            work -= 2 * limited
                .filter(|(limit, value)| limit.as_ref().is_some_and(|it| value.amount() > it.allowed))
                .count() as i32;
        }
        let occupied = || self.objects.iter().any(|other| !other.spoiled && self.is_in(other, object.id));
        let mut strength = UNIT_OF_WORK * work;
        if holds_the_item {
            strength += HOLDS_THE_ITEM;
        } else if activity.roles[role].depth > 0 && occupied() {
            strength += HOLDS_SOMETHING_ELSE;
        }
        let worked_on = holds_the_item || work > 0;
        if before.thing == Some(object.id) {
            strength += if before.worked_on { WORKED_ON_BEFORE } else { SET_ASIDE_BEFORE };
        }
        if worked_on && self.focus == Some(task) {
            strength += BEING_CUED;
        }
        (strength, worked_on)
    }
}
