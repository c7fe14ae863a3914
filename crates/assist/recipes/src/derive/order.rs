//! What each step comes after. Steps begin in written order, and a wait is over before the next step begins unless the
//! words show that this step has nothing to do with it.

use super::{
    steps::Step,
    vessels::{Heat, Sign},
};

/// Unless the recipe says `meanwhile`, no work fills a longer wait: it would be cold or stale by the end.
const LONGEST_FILLED_S: f64 = 45.0 * 60.0;

/// Sets what each step comes `after`.
pub fn link(steps: &mut [Step]) {
    // What the next step follows in any case, and the waits that no step has waited for.
    let (mut reached, mut going) = (Vec::new(), Vec::<usize>::new());
    for at in 0..steps.len() {
        let is_own = |&wait: &usize| {
            steps[wait].waits.is_some() && steps[wait].vessel.is_some_and(|it| steps[at].touched.contains(&it))
        };
        if let Some(wait) = (0..at).rfind(is_own).filter(|_| steps[at].goes_out_of_turn) {
            (steps[at].after, steps[at].grounds) = (vec![wait], "it ends the wait, whatever else is going on");
            steps[at].shares_oven = steps[wait].shares_oven;
            going.retain(|&other| other != wait);
            reached.push(at);
            continue;
        }
        let (passed, awaited): (Vec<usize>, Vec<usize>) = going.iter().partition(|&&wait| passes(steps, at, wait));
        awaited.iter().for_each(|&wait| keep_pan_cold(steps, at, wait));
        reached.extend(awaited);
        steps[at].after.clone_from(&reached);
        steps[at].grounds = match passed.iter().find(|&&wait| !steps[wait].heats_oven) {
            _ if at == 0 => "nothing comes before it",
            Some(_) if steps[at].is_meanwhile => "it is done meanwhile",
            Some(_) => "it has nothing to do with the wait before it",
            None => "the written order",
        };
        steps[at].shares_oven = passed.iter().any(|&wait| steps[wait].heat == Heat::Oven);
        going = passed;
        match steps[at].waits {
            Some(_) => going.push(at),
            None => reached = vec![at],
        }
    }
    for at in 0..steps.len() {
        let implied = ancestry(steps, steps[at].after.iter().flat_map(|&before| steps[before].after.clone()));
        steps[at].after.retain(|&before| !implied[before]);
        steps[at].after.sort_unstable();
        steps[at].after.dedup();
    }
}

/// By step, if it had to wait only for what it comes after.
pub fn earliest_starts_s(steps: &[Step]) -> Vec<f64> {
    steps.iter().fold(Vec::new(), |mut starts, step| {
        starts.push(step.after.iter().map(|&at| starts[at] + steps[at].seconds.0).fold(0.0, f64::max));
        starts
    })
}

/// Whether a step may begin while a wait is going on.
fn passes(steps: &[Step], at: usize, wait: usize) -> bool {
    let (step, going) = (&steps[at], &steps[wait]);
    if going.heats_oven {
        let needs_oven = step.heat == Heat::Oven || step.signs.iter().any(|sign| matches!(sign, Sign::Bake(_)));
        return !needs_oven && at + 1 < steps.len();
    }
    let is_first = at == wait + 1;
    match () {
        () if step.serves || going.vessel.is_some_and(|vessel| step.touched.contains(&vessel)) => false,
        () if step.sentence == going.sentence => false,
        () if step.is_meanwhile || step.is_started => true,
        () if is_first => step.is_fresh && going.is_understood && going.seconds.0 <= LONGEST_FILLED_S,
        () => !step.is_vague && (step.is_fresh || step.vessel.is_some()) && at + 1 < steps.len(),
    }
}

/// A pan is not heated while what goes into it is still being waited for.
fn keep_pan_cold(steps: &mut [Step], at: usize, wait: usize) {
    let is_at_hob = |step: &Step| step.waits.is_none() && step.leaves_on_hob && !step.is_meanwhile;
    let first = (wait + 1..at).rev().take_while(|&earlier| is_at_hob(&steps[earlier])).last();
    if let Some(first) = first.filter(|_| !steps[wait].heats_oven) {
        steps[first].after.push(wait);
        steps[first].grounds = "the written order";
    }
}

/// By step: whether it is one of `from`, or comes before one.
fn ancestry(steps: &[Step], from: impl IntoIterator<Item = usize>) -> Vec<bool> {
    let (mut seen, mut open) = (vec![false; steps.len()], Vec::from_iter(from));
    while let Some(at) = open.pop() {
        if !std::mem::replace(&mut seen[at], true) {
            open.extend(&steps[at].after);
        }
    }
    seen
}
