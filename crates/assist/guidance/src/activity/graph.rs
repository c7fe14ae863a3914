//! What follows from which steps need which.

use super::{Activity, Goal, Keeps, Usage};

/// One cycle for each knot in a graph given as each node's needs.
pub fn cycles(needs: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut needs = needs.to_vec();
    let mut found = Vec::new();
    loop {
        let mut stuck = vec![true; needs.len()];
        sort(&needs).into_iter().for_each(|node| stuck[node] = false);
        let Some(start) = stuck.iter().position(|&stuck| stuck) else { return found };
        // Every stuck node needs another, so following them must come round.
        let mut path = vec![start];
        while let Some(&next) = needs[path[path.len() - 1]].iter().find(|&&need| stuck[need]) {
            if let Some(again) = path.iter().position(|&node| node == next) {
                path.drain(..again);
                break;
            }
            path.push(next);
        }
        path.iter().for_each(|&node| needs[node].clear());
        found.push(path);
    }
}

/// Nodes after their needs. Those in or behind a cycle are left out.
fn sort(needs: &[Vec<usize>]) -> Vec<usize> {
    let needed_by = invert(needs);
    let mut missing: Vec<usize> = needs.iter().map(Vec::len).collect();
    let mut sorted: Vec<usize> = (0..needs.len()).filter(|&node| missing[node] == 0).collect();
    let mut next = 0;
    while let Some(&node) = sorted.get(next) {
        for &later in &needed_by[node] {
            missing[later] -= 1;
            if missing[later] == 0 {
                sorted.push(later);
            }
        }
        next += 1;
    }
    sorted
}

fn invert(needs: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut needed_by = vec![Vec::new(); needs.len()];
    for (node, needed) in needs.iter().enumerate() {
        needed.iter().for_each(|&need| needed_by[need].push(node));
    }
    needed_by
}

/// Derives the rest of each step's rule in an activity with no problems.
pub fn link(activity: &mut Activity) {
    let count = activity.steps.len();
    let discards = count - activity.steps().len();
    for step in discards..count {
        // Work on a new item starts once the spoiled one is out of the way.
        let rule = &activity.steps[step].rule;
        let first = !rule.needs.iter().any(|&need| activity.steps[need].rule.item == rule.item);
        let discard = (0..discards).find(|&discard| activity.steps[discard].rule.item_kind == rule.item_kind);
        activity.steps[step].rule.needs.extend(discard.filter(|_| first));
    }
    let needs: Vec<Vec<usize>> = activity.steps.iter().map(|step| step.rule.needs.clone()).collect();
    activity.sorted = sort(&needs);
    let mut earlier = vec![vec![false; count]; count];
    for &step in &activity.sorted {
        for &need in &needs[step] {
            earlier[step] = (0..count).map(|s| s == need || earlier[step][s] || earlier[need][s]).collect();
        }
    }
    let needed_by = invert(&needs);
    for step in 0..count {
        let before = || (0..count).filter(|&other| earlier[step][other]);
        let undone_by: Vec<usize> =
            before().filter(|&other| other >= discards && undoes(activity, other, step)).collect();
        let is_disturbed =
            |other: usize| undone_by.iter().any(|&setup| setup == other || needs[other].contains(&setup));
        let waits_for = before().filter(|&other| needs[step].contains(&other) || is_disturbed(other)).collect();
        let uses = uses(activity, step);
        occupy(activity, step, &uses);
        let rule = &mut activity.steps[step].rule;
        if let Some(with) = rule.with.filter(|_| rule.uses_up) {
            activity.roles[with].used_up_by = Some(step);
        }
        (rule.needed_by, rule.undone_by, rule.waits_for, rule.uses) =
            (needed_by[step].clone(), undone_by, waits_for, uses);
    }
    for role in 0..activity.roles.len() {
        let mut steps = activity.steps.iter().filter(|step| step.rule.item == Some(role)).peekable();
        let only_prepares = steps.peek().is_some() && steps.all(|step| step.rule.keeps == Keeps::Setup);
        activity.roles[role].is_passing = only_prepares && activity.usage_of(role) == Usage::Supplied;
    }
    for index in 0..activity.tasks.len() {
        let (steps, roles) = (activity.tasks[index].steps.clone(), activity.tasks[index].roles.len());
        // As many rounds as roles, so that things which go into each other in turn still end.
        for step in (0..roles).flat_map(|_| steps.clone()) {
            if let (Some(item), Some(to)) = (activity.steps[step].rule.item, activity.steps[step].rule.to) {
                activity.roles[to].depth = activity.roles[to].depth.max(activity.roles[item].depth + 1).min(roles);
            }
        }
    }
}

/// A sensed wait takes one of each resource that is named after its equipment, as a confirmed one says that it does.
fn occupy(activity: &mut Activity, step: usize, roles: &[usize]) {
    for &role in if activity.steps[step].wait.is_some() { roles } else { &[] } {
        let kind = &activity.kinds[activity.roles[role].kind].id;
        let resource = activity.resources.iter().position(|resource| resource.name == *kind);
        let uses = &mut activity.steps[step].uses;
        uses.extend(resource.filter(|resource| uses.iter().all(|used| used.0 != *resource)).map(|it| (it, 1)));
    }
}

/// Whether doing `earlier` again overwrites what `later` achieved. Amounts that only rise never do.
fn undoes(activity: &Activity, earlier: usize, later: usize) -> bool {
    let (a, b) = (&activity.steps[earlier].rule, &activity.steps[later].rule);
    let rising = [earlier, later].iter().all(|&step| activity.type_of(step).goal == Goal::AtLeast);
    a.item == b.item && a.property == b.property && !rising
}

/// The exclusive roles in a step, and in the set-up that must last while it is done.
fn uses(activity: &Activity, step: usize) -> Vec<usize> {
    let setups =
        activity.steps[step].rule.needs.iter().filter(|&&need| activity.steps[need].rule.keeps == Keeps::Setup);
    let rules = setups.chain([&step]).map(|&step| &activity.steps[step].rule);
    let mut roles: Vec<usize> = rules.flat_map(|rule| [rule.item, rule.to, rule.with]).flatten().collect();
    roles.retain(|&role| matches!(activity.usage_of(role), Usage::Held | Usage::Kept));
    roles.sort_unstable();
    roles.dedup();
    roles
}
