//! Finds the faults of a task as a whole. `needs` gives each step's needs by their places in the task.

use sightline_files::{Problem, Problems};

use super::{
    Goal, Keeps, Step, Usage, World,
    cast::Cast,
    file::{self, Merged, Placed},
    graph,
};

/// Finds cycles, and steps that could never be asked for or never all hold.
pub fn check(placed: &Placed<file::Task>, needs: &[Vec<usize>], cast: &Cast, merged: &Merged, problems: &mut Problems) {
    let steps = &placed.value.steps;
    let id = |offset: usize| steps[offset].get_ref().id.get_ref().to_string();
    let problem = |offset: usize, message: String, remedy: &str| -> Problem {
        placed.source.problem(steps[offset].span(), message, remedy)
    };
    if steps.is_empty() {
        problems.push(placed.problem("this task has no steps", "Add some, or remove the task."));
    }
    for cycle in graph::cycles(needs) {
        let path: Vec<String> = cycle.iter().chain(&cycle[..1]).map(|&offset| id(offset)).collect();
        let message = format!("these steps wait for each other in a cycle: {}", path.join(" needs "));
        problems.push(problem(cycle[0], message, "Remove one of these dependencies."));
    }
    let type_of =
        |offset: usize| Some(&merged.step_types.get(steps[offset].get_ref().step_type.as_ref()?.get_ref())?.value);
    let clash = |a: usize, b: usize| {
        let (Some(type_a), Some(type_b)) = (type_of(a), type_of(b)) else { return false };
        let amounts = [steps[a].get_ref().amount.or(type_a.amount), steps[b].get_ref().amount.or(type_b.amount)];
        let (a, b) = (&cast.steps[a], &cast.steps[b]);
        let differ = match (type_a.goal, type_b.goal) {
            (Goal::Is, Goal::Is) => a.to != b.to,
            (Goal::Is, Goal::IsNot) | (Goal::IsNot, Goal::Is) => a.to == b.to,
            (Goal::Exactly, Goal::Exactly) => amounts[0] != amounts[1],
            (Goal::AtLeast, Goal::AtMost) => amounts[0] > amounts[1],
            (Goal::AtMost, Goal::AtLeast) => amounts[0] < amounts[1],
            _ => false,
        };
        a.item == b.item && type_a.property == type_b.property && differ
    };
    let keeps = |offset: usize| type_of(offset).map(|step_type| step_type.keeps);
    let lasting: Vec<usize> = (0..steps.len()).filter(|&offset| keeps(offset) == Some(Keeps::Result)).collect();
    for (offset, needed) in needs.iter().enumerate() {
        if keeps(offset) == Some(Keeps::Setup) && !needs.iter().any(|others| others.contains(&offset)) {
            let message = format!("step `{}` only prepares for others, but none needs it", id(offset));
            problems.push(problem(offset, message, "Name it in a later step's `after` or `follows`."));
        }
        if lasting.contains(&offset)
            && let Some(&other) = lasting.iter().find(|&&other| other < offset && clash(other, offset))
        {
            let message = format!("steps `{}` and `{}` cannot both hold at the end", id(other), id(offset));
            problems.push(problem(offset, message, "Give the earlier one a type with `keeps = \"setup\"`."));
        }
        // Its amount stands for the whole wait, so a second one would be over as soon as the first is.
        let is_same_wait = |&other: &usize| {
            let [a, b] =
                [other, offset].map(|step| type_of(step).filter(|it| it.wait.is_some()).map(|it| &it.property));
            let [amount_a, amount_b] = [other, offset].map(|step| steps[step].get_ref().amount);
            a == b && amount_a == amount_b && cast.steps[other].item == cast.steps[offset].item
        };
        let is_lasting_wait = type_of(offset).is_some_and(|it| it.wait.is_some() && it.keeps == Keeps::Result);
        if is_lasting_wait && let Some(other) = before(needs, offset).into_iter().find(is_same_wait) {
            let message = format!("step `{}` is over as soon as `{}` is", id(offset), id(other));
            problems.push(problem(offset, message, "Join the two into one wait."));
        }
        let together: Vec<usize> = needed.iter().copied().filter(|&n| keeps(n) != Some(Keeps::Once)).collect();
        if let Some((a, b)) = together.iter().find_map(|&a| Some((a, *together.iter().find(|&&b| clash(a, b))?))) {
            let message = format!("step `{}` needs `{}` and `{}`, which undo each other", id(offset), id(a), id(b));
            problems.push(problem(offset, message, "Name only the later of the two."));
        }
    }
}

/// The other steps that one needs, directly or not, the nearest first.
fn before(needs: &[Vec<usize>], step: usize) -> Vec<usize> {
    let (mut found, mut is_found, mut next) = (vec![step], vec![false; needs.len()], 0);
    is_found[step] = true;
    while let Some(&later) = found.get(next) {
        found.extend(needs[later].iter().filter(|&&need| !std::mem::replace(&mut is_found[need], true)));
        next += 1;
    }
    found.split_off(1)
}

/// Asks the world about each step that has no other fault.
pub fn check_against(
    world: &dyn World,
    placed: &Placed<file::Task>,
    steps: &[Option<Step>],
    needs: &[Vec<usize>],
    merged: &Merged,
    problems: &mut Problems,
) {
    let is_made = |kind: &String| merged.things.get(kind).is_some_and(|thing| thing.value.usage == Usage::Made);
    for ((written, step), needs) in placed.value.steps.iter().zip(steps).zip(needs) {
        let needs: Option<Vec<&Step>> = needs.iter().map(|&need| steps[need].as_ref()).collect();
        let (Some(step), Some(needs)) = (step, needs) else { continue };
        let mut kinds = [Some(&step.item), step.to.as_ref(), step.with.as_ref()].into_iter().flatten();
        let is_there = |kind: &String| world.count(kind).is_some() || is_made(kind);
        if (step.confirmed.is_some() || kinds.all(is_there))
            && let Some((message, remedy)) = world.objection(step, &needs)
        {
            let message = format!("step `{}` is impossible: {message}", written.get_ref().id.get_ref());
            problems.push(placed.source.problem(written.span(), message, remedy));
        }
    }
}
