//! Judges an action. One action is at most one mistake, and a mistake that goes on is counted once.

use super::{Mistake, Status, Tracker, Value};
use crate::activity::{Goal, Usage, mistakes};

impl Tracker {
    /// Judges what an action did to a thing, whatever task it is for, and spoils the thing if it is past saving.
    /// `changed` is a property and its value before.
    pub(super) fn judge_thing(
        &mut self,
        index: usize,
        action: &str,
        is_new: bool,
        changed: Option<(usize, Value)>,
    ) -> Option<Mistake> {
        let activity = self.activity.clone();
        let object = &mut self.objects[index];
        if object.spoiled || object.retired {
            return None;
        }
        let kind = &activity.kinds[object.kind];
        let supplied = kind.usage == Usage::Supplied;
        let mistake = if supplied && is_new && !activity.is_used(object.kind) {
            object.spoiled = true;
            mistakes::WRONG_ITEM
        } else if let Some(mistake) = activity.spoilers.get(action).filter(|_| supplied) {
            object.spoiled = true;
            mistake
        } else {
            let (property, before) = changed?;
            let (limit, now) = (kind.limits[property].as_ref()?, object.values[property].amount());
            object.spoiled = supplied && now >= limit.ruins;
            let counted = before.amount() > limit.allowed;
            if counted || !(object.spoiled || now > limit.allowed) {
                return None;
            }
            &limit.mistake
        };
        Some(self.mistake(mistake, index, None))
    }

    /// Judges a change of a property by the steps that it bears on: was something left out?
    pub(super) fn judge_steps(&self, index: usize, property: usize, before: &[Status]) -> Option<Mistake> {
        let (activity, object) = (&self.activity, &self.objects[index]);
        let about_this =
            |&step: &usize| activity.steps[step].rule.property == property && self.is_about(step, object.id);
        for step in (0..activity.steps.len()).filter(about_this) {
            let just_done = before[step].pending && !before[step].holds && self.status[step].holds;
            if !just_done || activity.steps[step].wait.is_some() {
                continue;
            }
            let left_out = |&&need: &&usize| !self.status[need].holds && !self.status[need].latched;
            if let Some(&need) = activity.steps[step].rule.strict.iter().find(left_out) {
                let kind = match &activity.steps[need].wait {
                    Some(wait) => wait.early.as_deref().unwrap_or(mistakes::WRONG_ORDER),
                    None if self.progress(need) > 0.0 => mistakes::WRONG_AMOUNT,
                    None => mistakes::WRONG_ORDER,
                };
                return Some(self.mistake(kind, index, Some(need)));
            }
        }
        None
    }

    /// The levels that are set wrongly now, each with its mistake. Turning a knob passes through wrong levels,
    /// so it is for the caller, who has a clock, to say when one has been chosen.
    pub(crate) fn misset(&self) -> impl Iterator<Item = (f32, Mistake)> {
        let activity = &self.activity;
        let tools =
            self.objects.iter().enumerate().filter(|(_, object)| activity.kinds[object.kind].usage == Usage::Held);
        tools.filter_map(move |(index, object)| {
            let of_kind = |&step: &usize| {
                activity.steps[step].rule.item_kind == object.kind && activity.type_of(step).goal == Goal::Exactly
            };
            let levels = || (0..activity.steps.len()).filter(of_kind);
            let level = object.values[activity.steps[levels().next()?].rule.property].amount();
            if level == 0.0 {
                return None;
            }
            let own = || levels().filter(|&step| self.is_about(step, object.id));
            let mistake = if own().any(|step| self.status[step].holds) {
                return None;
            } else if own().next().is_none() {
                self.mistake(mistakes::WRONG_CONTROL, index, None)
            } else {
                self.mistake(mistakes::WRONG_AMOUNT, index, Some(own().find(|&step| self.is_pending(step))?))
            };
            Some((level, mistake))
        })
    }

    fn is_about(&self, step: usize, thing: u32) -> bool {
        self.activity.steps[step].rule.item.is_some_and(|role| self.bindings[role].thing == Some(thing))
    }

    fn mistake(&self, kind: &str, index: usize, step: Option<usize>) -> Mistake {
        let item = self.objects[index].kind;
        Mistake {
            kind: kind.into(),
            item: self.activity.kinds[item].id.clone(),
            thing: self.objects[index].id,
            step: step.map(|step| self.activity.steps[step].id.clone()),
            left_out: Vec::new(),
            text: self.activity.notice(kind, item),
        }
    }
}
