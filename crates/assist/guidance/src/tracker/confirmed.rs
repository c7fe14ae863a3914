//! Steps that nothing senses: the person confirms those done by hand, and the clock ends the waits.

use std::sync::Arc;

use super::{Change, Mistake, Tracker};
use crate::{Activity, activity::mistakes};

/// By step: when a confirmed wait began, and whether a confirmed step is done.
#[derive(Debug, Clone, Copy, Default)]
pub struct Mark {
    began_s: Option<f64>,
    pub is_done: bool,
}

impl Tracker {
    /// One that senses nothing, and takes the person's word for every step.
    pub(crate) fn by_word(activity: Arc<Activity>) -> Self {
        let mut tracker = Self { by_word: true, ..Self::new(activity, []) };
        tracker.settle();
        tracker
    }

    /// Takes the person's word that a step, known by its id, is done. A step that is sensed, or done, is ignored.
    pub fn confirm(&mut self, step: &str) -> Vec<Change> {
        let activity = self.activity.clone();
        let found =
            activity.steps.iter().position(|other| other.id == step && (self.by_word || other.confirmed.is_some()));
        let Some(index) = found.filter(|&index| self.is_pending(index)) else { return Vec::new() };
        let left_out = self.left_out(index);
        let mistake = left_out.first().map(|&need| Mistake {
            kind: mistakes::WRONG_ORDER.into(),
            item: String::new(),
            thing: u32::MAX,
            step: Some(activity.steps[need].id.clone()),
            left_out: left_out.iter().map(|&need| activity.steps[need].id.clone()).collect(),
            text: activity.notice_of_no_item(mistakes::WRONG_ORDER),
        });
        mistake.map(Change::Mistake).into_iter().chain(self.finish(&[index])).collect()
    }

    /// Begins a confirmed wait, if its needs are done and its resources free. Which of those that want a resource
    /// gets it first is for a plan to say.
    pub(crate) fn begin(&mut self, index: usize) {
        let step = &self.activity.steps[index];
        let is_due = step.confirmed.is_some() && step.wait.is_some() && self.marks[index].began_s.is_none();
        if is_due && self.is_ready(index) && self.has_room_for(index) {
            self.marks[index].began_s = Some(self.now_s);
        }
    }

    /// Whether a wait has begun and is not over.
    pub(crate) fn is_going_on(&self, wait: usize) -> bool {
        self.is_ready(wait) && (self.activity.steps[wait].confirmed.is_none() || self.marks[wait].began_s.is_some())
    }

    /// Ends the confirmed waits whose time is up, and begins those that want no resource.
    pub fn pass_time(&mut self, now_s: f64) -> Vec<Change> {
        self.now_s = now_s;
        let activity = self.activity.clone();
        let mut changes = Vec::new();
        let waits = || {
            let steps = activity.steps.iter().enumerate();
            steps.filter(|(_, step)| step.confirmed.is_some() && step.wait.is_some()).map(|(index, _)| index)
        };
        loop {
            waits().filter(|&step| activity.steps[step].uses.is_empty()).for_each(|step| self.begin(step));
            let over: Vec<usize> = waits().filter(|&step| self.left_s(step).is_some_and(|left| left <= 0.0)).collect();
            if over.is_empty() {
                return changes;
            }
            changes.extend(self.finish(&over));
        }
    }

    /// How long it is until the next confirmed wait ends, if one is going on.
    pub fn next_alarm_s(&self) -> Option<f64> {
        (0..self.marks.len()).filter_map(|step| self.left_s(step)).reduce(f64::min)
    }

    /// How far a confirmed step has come, where 1 is done. A wait goes on past that.
    pub(super) fn confirmed_progress(&self, step: usize) -> f32 {
        let (mark, seconds) = (self.marks[step], f64::from(self.activity.steps[step].seconds));
        let began_s = mark.began_s.filter(|_| seconds > 0.0);
        began_s.map_or(f32::from(mark.is_done), |began_s| ((self.now_s - began_s) / seconds) as f32)
    }

    /// The steps that are left of all that one comes `after`, directly or not, the nearest first.
    fn left_out(&self, step: usize) -> Vec<usize> {
        let (mut earlier, mut seen, mut next) = (vec![step], vec![false; self.marks.len()], 0);
        while let Some(&later) = earlier.get(next) {
            let needs = self.activity.steps[later].rule.strict.iter();
            earlier.extend(needs.filter(|&&need| !std::mem::replace(&mut seen[need], true)));
            next += 1;
        }
        earlier.into_iter().skip(1).filter(|&need| self.is_pending(need)).collect()
    }

    /// Of a confirmed wait that is going on.
    fn left_s(&self, step: usize) -> Option<f64> {
        let began_s = self.marks[step].began_s.filter(|_| !self.marks[step].is_done)?;
        Some(began_s + f64::from(self.activity.steps[step].seconds) - self.now_s)
    }

    fn has_room_for(&self, step: usize) -> bool {
        let steps = &self.activity.steps;
        steps[step].uses.iter().all(|&(resource, amount)| {
            let going_on = (0..steps.len()).filter(|&other| self.left_s(other).is_some());
            let taken = going_on.flat_map(|other| &steps[other].uses).filter(|used| used.0 == resource);
            taken.map(|used| used.1).sum::<u32>() + amount <= self.activity.resources()[resource].capacity
        })
    }

    fn finish(&mut self, steps: &[usize]) -> Vec<Change> {
        steps.iter().for_each(|&step| self.marks[step].is_done = true);
        let before = self.status.clone();
        self.settle();
        self.changes(&before)
    }
}
