//! Takes off the heat what a recipe leaves on it. A vessel is taken off the hob only if it is not cooked in again.

use super::{
    order,
    steps::Step,
    vessels::{Heat, Sign, Vessels},
    words::{has, words},
};

const GROUNDS: &str = "added, so that it cooks no longer than its time";
const TAKING_OFF_S: f64 = 15.0;
/// Food may stay on the hob this much longer than its grace before a step is added to take it off.
const OVERDUE_S: f64 = 120.0;

/// For the vessels that are still on the heat after the last step.
pub fn clear_the_heat(steps: &mut Vec<Step>, vessels: &mut Vessels) {
    for vessel in vessels.recent() {
        let (heat, holds) = (vessels[vessel].heat, vessels[vessel].has_food);
        vessels.take_off(vessel);
        // Any later cooking may have been meant for this vessel.
        let last = steps.iter().rposition(|step| step.touched.contains(&vessel) || (holds && step.heat == heat));
        let Some((sign, at)) = vessels.signs.pop().zip(last) else { continue };
        let step = &mut steps[at];
        if step.waits.is_some() || step.is_stated || step.signs.is_empty() || (holds && step.heat != Heat::Off) {
            steps.insert(at + 1, taking_off(sign));
        } else if !step.signs.contains(&Sign::Bake(vessel)) {
            step.signs.push(sign);
            step.touched.push(vessel);
        }
    }
    if let Some(last) = steps.last().filter(|last| last.grace_s().is_some()) {
        let text = if last.heat == Heat::Oven { "Take it out of the oven." } else { "Take it off the heat." };
        steps.push(Step::implied(text.into(), GROUNDS, TAKING_OFF_S));
    }
}

/// Where other work stands between a wait on the heat and the step that takes the vessel off, that is done
/// out of its turn.
pub fn end_on_time(steps: &mut Vec<Step>) {
    let mut wait = 0;
    while wait < steps.len() {
        if let Some((at, sign)) = overdue_ending(steps, wait) {
            let is_only_ending = steps[at].signs.iter().all(|it| *it == sign || matches!(it, Sign::Drain(_)));
            if !is_only_ending || !has(&words(&steps[at].text.0), "take|remove|drain|strain|turn off") {
                steps[at].signs.retain(|it| *it != sign);
                steps.insert(at, taking_off(sign));
            }
            steps[at].goes_out_of_turn = true;
        }
        wait += 1;
    }
}

fn overdue_ending(steps: &mut [Step], wait: usize) -> Option<(usize, Sign)> {
    let (grace_s, vessel) = steps[wait].grace_s().zip(steps[wait].vessel)?;
    let at = (wait + 1..steps.len()).find(|&at| steps[at].touched.contains(&vessel))?;
    let ends = steps[at].signs.iter().position(|sign| sign.takes_off() == Some(vessel))?;
    let is_first = steps[at].signs[..ends].iter().all(|sign| sign.takes_off().is_some());
    let is_heated_again = steps[at..].iter().any(|step| step.signs.contains(&Sign::Heat(vessel)));
    // Another recipe may be waiting for the oven.
    let slack_s = match steps[wait].heat {
        Heat::Oven => 0.0,
        _ if steps[wait].is_stated && is_first && !is_heated_again => grace_s + OVERDUE_S,
        _ => return None,
    };
    order::link(steps);
    let starts = order::earliest_starts_s(steps);
    (starts[at] > starts[wait] + steps[wait].seconds.0 + slack_s).then_some((at, steps[at].signs[ends]))
}

/// The oven is turned off with the last thing that comes out of it.
pub fn turn_oven_off(steps: &mut [Step]) {
    let needs_oven = |sign: &Sign| matches!(sign, Sign::OvenOn | Sign::Bake(_) | Sign::OutOfOven(_));
    let is_at_oven = |step: &&mut Step| step.heat == Heat::Oven || step.signs.iter().any(needs_oven);
    let Some(step) = steps.iter_mut().rfind(is_at_oven).filter(|step| !step.shares_oven) else { return };
    let last = step.signs.iter().rposition(needs_oven);
    if let Some(at) = last.filter(|&at| matches!(step.signs[at], Sign::OutOfOven(_))) {
        step.signs.insert(at + 1, Sign::OvenOff);
    }
}

fn taking_off(sign: Sign) -> Step {
    let text = sign.sentence().unwrap_or_default();
    Step {
        signs: vec![sign],
        vessel: sign.takes_off(),
        touched: sign.takes_off().into_iter().collect(),
        ..Step::implied(text, GROUNDS, TAKING_OFF_S)
    }
}
