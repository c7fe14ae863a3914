//! Judges a finished task: each excess costs in proportion to how near it came to ruin.

use super::Tracker;
use crate::activity::{Usage, WORST_LOSS};

/// One reason why a finished task's quality is below 1.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Loss {
    /// The task's name.
    pub task: String,
    /// The id of the step that went too far or, after a wait, came too late. Absent if no step asks for the property.
    pub step: Option<String>,
    /// The kind of thing.
    pub item: String,
    /// The property that it has too much of.
    pub property: String,
    /// `left_too_long`, `too_much` or `not_asked_for`.
    pub cause: &'static str,
    /// A task's losses add up to 1 minus its quality.
    pub lost: f32,
}

impl Tracker {
    /// Why the finished tasks fell short, in the order in which they were finished.
    pub fn losses(&self) -> &[Loss] {
        &self.losses
    }

    /// A thing that goes because it was mixed into another still counts for that one's quality.
    pub(super) fn keep_as_part(&mut self, thing: u32) {
        let (activity, Some(part)) = (self.activity.clone(), self.object(thing).filter(|it| !it.spoiled).cloned())
        else {
            return;
        };
        let Some((host, property)) =
            self.last_mixed.filter(|&(_, it)| activity.properties[it] == activity.kinds[part.kind].id)
        else {
            return;
        };
        let steps = activity.steps.iter().map(|step| &step.rule);
        let mut adding = steps.filter(|rule| rule.uses_up && rule.property == property);
        let role = adding.find(|rule| self.bound(rule.item).is_some_and(|it| it.id == host)).and_then(|rule| rule.with);
        if let (Some(role), Some(host)) = (role, self.index_of(host)) {
            self.objects[host].parts.extend(part.parts.into_iter().chain([(role, part.values)]));
        }
    }

    /// Takes a finished task's things out of play, and gives its quality.
    pub(super) fn retire(&mut self, task: usize) -> f32 {
        let (activity, mut quality) = (self.activity.clone(), 1.0);
        for role in activity.tasks[task].roles.clone() {
            let leaves = matches!(activity.usage_of(role), Usage::Supplied | Usage::Kept);
            let Some(index) = self.bindings[role].thing.and_then(|thing| self.index_of(thing)).filter(|_| leaves)
            else {
                continue;
            };
            self.objects[index].retired = true;
            let object = &self.objects[index];
            for (role, values) in object.parts.clone().into_iter().chain([(role, object.values.clone())]) {
                for (property, limit) in activity.kinds[activity.roles[role].kind].limits.iter().enumerate() {
                    let amount = values[property].amount();
                    if let Some(limit) = limit.as_ref().filter(|limit| amount > limit.good) {
                        let before = quality;
                        quality *= 1.0 - WORST_LOSS * ((amount - limit.good) / (limit.ruins - limit.good)).min(1.0);
                        self.losses
                            .extend((quality < before).then(|| self.loss(task, role, property, before - quality)));
                    }
                }
            }
        }
        self.quality[task] = Some(quality);
        quality
    }

    fn loss(&self, task: usize, role: usize, property: usize, lost: f32) -> Loss {
        let activity = &self.activity;
        let (task, kind) = (&activity.tasks[task], &activity.kinds[activity.roles[role].kind]);
        let mut steps = activity.steps[task.steps.clone()].iter();
        let asking = steps.rfind(|step| step.rule.item == Some(role) && step.rule.property == property);
        let property = activity.properties[property].clone();
        let (step, cause) = match asking {
            Some(wait) if wait.wait.is_some() => {
                let rescue = wait.rule.needed_by.iter().find(|&&later| activity.is_urgent(later));
                (Some(rescue.map_or(wait, |&later| &activity.steps[later])), "left_too_long")
            }
            Some(step) => (Some(step), "too_much"),
            None => (None, "not_asked_for"),
        };
        let step = step.map(|step| step.id.clone());
        Loss { task: task.name.clone(), step, item: kind.id.clone(), property, cause, lost }
    }
}
