//! Which thing each step of a task means, where the task has several of a kind.
//!
//! A label tells them apart, as in `pan#sauce`. Equipment that other equipment stands on needs none: a pot and a pan
//! that are each put on a `burner` and heated get one each.

use super::{
    Goal, Keeps, Usage,
    file::{Merged, Name, Task, WrittenStep},
};

/// One thing of a task.
#[derive(Debug, Clone, PartialEq)]
pub struct Named {
    pub kind: Name,
    pub label: String,
}

/// The things of one step.
#[derive(Debug, Clone)]
pub struct Things {
    pub item: Option<Named>,
    pub to: Option<Named>,
    pub with: Option<Named>,
}

/// The things of each step of a task, by the step's place in it.
pub struct Cast<'a> {
    pub steps: Vec<Things>,
    task: &'a Task,
    merged: &'a Merged,
}

impl<'a> Cast<'a> {
    /// `needs` gives each step's needs by their places.
    pub fn new(task: &'a Task, needs: &[Vec<usize>], merged: &'a Merged) -> Self {
        let named = |name: &Option<Name>| {
            let name = name.as_ref()?;
            let (kind, label) = name.get_ref().split_once('#').unwrap_or((name.get_ref(), ""));
            Some(Named { kind: Name::new(name.span(), kind.trim().into()), label: label.trim().into() })
        };
        let things =
            |step: &WrittenStep| Things { item: named(&step.item), to: named(&step.to), with: named(&step.with) };
        let mut cast = Self { steps: task.steps.iter().map(|step| things(step.get_ref())).collect(), task, merged };
        for step in 0..cast.steps.len() {
            if let Some(place) = cast.unlabelled_place(step).cloned() {
                cast.share_out(&place, needs);
            }
        }
        cast
    }

    /// What a step mixes into something made. That is gone afterwards.
    pub fn used_up_by(&self, step: usize) -> Option<&Named> {
        let Things { item, with, .. } = &self.steps[step];
        let is_made = self.usage(item.as_ref()?) == Some(Usage::Made);
        with.as_ref().filter(|with| is_made && self.is_food(with))
    }

    /// The steps whose results go into a step with what it uses up. They need only hold until then.
    pub fn feeding(&self, step: usize) -> impl Iterator<Item = usize> {
        let used_up = self.used_up_by(step);
        (0..self.steps.len()).filter(move |&other| {
            used_up.is_some() && self.steps[other].item.as_ref() == used_up && self.has(other, Keeps::Result)
        })
    }

    /// The ingredient that a step is for: what goes into its equipment, or else the task's first.
    pub fn main(&self, step: usize) -> Option<&Named> {
        let mut thing = self.steps[step].item.as_ref().filter(|item| !self.is_food(item));
        // A burner carries a pan, which carries the food.
        for _ in 0..3 {
            let going_in = self.steps.iter().filter(|other| thing.is_some() && other.to.as_ref() == thing);
            thing =
                going_in.filter_map(|other| other.item.as_ref()).min_by_key(|it| self.usage(it) != Some(Usage::Made));
            if thing.is_some_and(|thing| self.is_food(thing)) {
                return thing;
            }
        }
        self.steps.iter().filter_map(|step| step.item.as_ref()).find(|item| self.is_food(item))
    }

    /// Whether an earlier step of the same type has put something else in the same place.
    pub fn joins_another(&self, step: usize) -> bool {
        let step_type = |step: usize| &self.task.steps[step].get_ref().step_type;
        let own = &self.steps[step];
        (0..step).any(|earlier| {
            let other = &self.steps[earlier];
            own.to.is_some() && other.to == own.to && other.item != own.item && step_type(earlier) == step_type(step)
        })
    }

    fn usage(&self, thing: &Named) -> Option<Usage> {
        self.merged.things.get(thing.kind.get_ref()).map(|thing| thing.value.usage)
    }

    fn is_food(&self, thing: &Named) -> bool {
        matches!(self.usage(thing), Some(Usage::Supplied | Usage::Made))
    }

    fn goal_and_keeps(&self, step: usize) -> Option<(Goal, Keeps)> {
        let name = self.task.steps[step].get_ref().step_type.as_ref()?;
        self.merged.step_types.get(name.get_ref()).map(|placed| (placed.value.goal, placed.value.keeps))
    }

    fn has(&self, step: usize, keeps: Keeps) -> bool {
        self.goal_and_keeps(step).is_some_and(|own| own.1 == keeps)
    }

    /// The equipment on which a step stands other equipment, unless the file says which.
    fn unlabelled_place(&self, step: usize) -> Option<&Named> {
        let Things { item, to, .. } = &self.steps[step];
        let is_held = |thing: &Named| self.usage(thing) == Some(Usage::Held);
        let places = matches!(self.goal_and_keeps(step), Some((Goal::Is | Goal::IsNot, _)));
        to.as_ref().filter(|to| places && to.label.is_empty() && is_held(to) && item.as_ref().is_some_and(is_held))
    }

    /// Gives each thing that stands on `place` one of its own, if the task sets one up for each.
    fn share_out(&mut self, place: &Named, needs: &[Vec<usize>]) {
        let steps = 0..self.steps.len();
        let standing: Vec<Option<&Named>> = (steps.clone())
            .map(|step| self.steps[step].item.as_ref().filter(|_| self.unlabelled_place(step) == Some(place)))
            .collect();
        let owners: Vec<Option<&Named>> = (steps.clone())
            .map(|step| match self.steps[step].item.as_ref() == Some(place) {
                true => nearest(step, needs, |other| standing[other].is_some()).and_then(|other| standing[other]),
                false => standing[step],
            })
            .collect();
        let is_set_up = |thing: &Named| {
            steps
                .clone()
                .any(|step| owners[step] == Some(thing) && standing[step].is_none() && self.has(step, Keeps::Setup))
        };
        let mut things = standing.iter().flatten();
        if !things.clone().all(|thing| is_set_up(thing))
            || things.next().is_none_or(|first| things.all(|it| it == first))
        {
            return;
        }
        let labels = Vec::from_iter(owners.iter().map(|it| it.map(|it| format!("{}#{}", it.kind.get_ref(), it.label))));
        for (things, label) in self.steps.iter_mut().zip(labels) {
            let meant = [&mut things.item, &mut things.to].into_iter().flatten().find(|thing| *thing == place);
            meant.zip(label).into_iter().for_each(|(thing, label)| thing.label = label);
        }
    }
}

/// The step that passes a test and is the fewest dependencies away, either way. Of two, the nearer in the file.
fn nearest(from: usize, needs: &[Vec<usize>], test: impl Fn(usize) -> bool) -> Option<usize> {
    let (mut seen, mut ring) = (vec![false; needs.len()], vec![from]);
    while !ring.is_empty() {
        if let Some(found) = ring.iter().copied().filter(|&step| test(step)).min_by_key(|step| step.abs_diff(from)) {
            return Some(found);
        }
        ring.iter().for_each(|&step| seen[step] = true);
        let is_beside =
            |other: usize| ring.iter().any(|&step| needs[step].contains(&other) || needs[other].contains(&step));
        ring = (0..needs.len()).filter(|&other| !seen[other] && is_beside(other)).collect();
    }
    (0..needs.len()).filter(|&step| test(step)).min_by_key(|step| step.abs_diff(from))
}
