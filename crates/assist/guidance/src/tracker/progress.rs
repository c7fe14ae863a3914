//! Works back from the tasks' ends to the steps that are left.

use super::{Object, Tracker, Value};
use crate::activity::{Goal, Keeps, Usage};

/// Which things serve a task depends on what is left of it, and the reverse. They agree within this many rounds.
const ROUNDS: usize = 4;

impl Tracker {
    /// Brings bindings and statuses up to date with the things.
    pub(super) fn settle(&mut self) {
        let mut wanted = self.wanted();
        let mut holds = Vec::new();
        for round in 0..ROUNDS {
            self.bind(&wanted);
            self.regress();
            if round == 0 {
                holds = self.status.iter().map(|status| status.holds).collect();
            }
            let now_wanted = self.wanted();
            if now_wanted == wanted {
                break;
            }
            wanted = now_wanted;
        }
        // A step that has just let go of its tool was still done by this action.
        for (status, held) in self.status.iter_mut().zip(holds) {
            status.holds |= held && !status.pending;
        }
    }

    /// By role: whether its task needs a thing for it now.
    pub(super) fn wanted(&self) -> Vec<bool> {
        let activity = &self.activity;
        let lasting = |index: usize| {
            let role = &activity.roles[index];
            let is_needed = |step: usize| {
                let rule = &activity.steps[step].rule;
                rule.item == Some(index) && rule.needed_by.iter().any(|&later| self.is_pending(later))
            };
            let is_left = match role.used_up_by {
                Some(step) => self.is_pending(step),
                None => !role.is_passing || activity.tasks[role.task].steps.clone().any(is_needed),
            };
            self.quality[role.task].is_none() && activity.usage_of(index) != Usage::Held && is_left
        };
        let mut wanted: Vec<bool> = (0..activity.roles.len()).map(lasting).collect();
        for (index, step) in activity.steps.iter().enumerate() {
            let open = step.rule.task.is_some_and(|task| self.quality[task].is_none());
            // A result on a tool is checked to the end, so the tool is not let go before.
            let result = step.rule.keeps == Keeps::Result;
            let place = step.rule.to.filter(|_| activity.places.contains(&step.rule.property));
            let checked = [step.rule.item, place].into_iter().flatten().filter(|_| open && result);
            checked
                .chain(step.rule.uses.iter().copied().filter(|_| self.is_pending(index)))
                .for_each(|role| wanted[role] = true);
        }
        wanted
    }

    fn regress(&mut self) {
        let activity = self.activity.clone();
        if self.by_word {
            for ((status, mark), step) in self.status.iter_mut().zip(&self.marks).zip(&activity.steps) {
                (status.holds, status.pending) = (mark.is_done, step.rule.task.is_some() && !mark.is_done);
            }
            return;
        }
        for step in 0..self.status.len() {
            self.status[step].holds = self.holds(step);
        }
        // Steps that hold now, but will have to be done again after an earlier one.
        let mut again = vec![false; self.status.len()];
        loop {
            for &step in activity.sorted.iter().rev() {
                let (rule, keeps) = (&activity.steps[step].rule, activity.steps[step].rule.keeps);
                let open = rule.task.is_none_or(|task| self.quality[task].is_none());
                let required = keeps != Keeps::Setup || rule.needed_by.iter().any(|&later| self.is_pending(later));
                let status = &mut self.status[step];
                status.pending = open && required && (again[step] || !(status.holds || status.latched));
            }
            let mut grew = false;
            for &step in &activity.sorted {
                let rule = &activity.steps[step].rule;
                let earlier =
                    if activity.steps[step].rule.keeps == Keeps::Once { &rule.needs } else { &rule.undone_by };
                if !again[step] && earlier.iter().any(|&earlier| self.is_pending(earlier)) {
                    (again[step], grew) = (true, true);
                }
            }
            if !grew {
                break;
            }
        }
        for (index, step) in activity.steps.iter().enumerate() {
            if let Some(pending) = step.rule.undoes.map(|undone| self.in_the_way(undone).is_some()) {
                (self.status[index].pending, self.status[index].holds) = (pending, !pending);
            }
        }
        for (step, status) in self.status.iter_mut().enumerate() {
            status.latched = activity.steps[step].rule.keeps == Keeps::Once && !status.pending;
        }
    }

    fn holds(&self, step: usize) -> bool {
        let rule = &self.activity.steps[step].rule;
        if self.activity.steps[step].confirmed.is_some() {
            return self.marks[step].is_done;
        }
        if rule.item.is_none() {
            return !self.objects.iter().any(|object| object.kind == rule.item_kind && object.spoiled);
        }
        let Some(item) = self.bound(rule.item) else { return false };
        match rule.to {
            Some(to) if self.activity.type_of(step).goal == Goal::Is && self.activity.usage_of(to) != Usage::Shared => {
                self.bindings[to].thing.is_some_and(|thing| item.values[rule.property] == Value::Thing(thing))
            }
            _ => self.would_hold(step, item),
        }
    }

    /// Whether a step's goal is true of `item`, taking any thing of the right kind as its place.
    pub(super) fn would_hold(&self, step: usize, item: &Object) -> bool {
        let goal = self.activity.type_of(step).goal;
        let step = &self.activity.steps[step];
        let value = item.values[step.rule.property];
        let is_there = || match value {
            Value::Thing(place) => self.object(place).map(|place| place.kind) == step.rule.to_kind,
            Value::Amount(_) => false,
        };
        match goal {
            Goal::AtLeast => value.amount() >= step.amount,
            Goal::AtMost => value.amount() <= step.amount,
            Goal::Exactly => value.amount() == step.amount,
            Goal::Is => is_there(),
            Goal::IsNot => !is_there(),
            Goal::Gone | Goal::Undone => false,
        }
    }
}
