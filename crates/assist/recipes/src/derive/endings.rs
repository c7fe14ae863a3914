//! Takes off the heat what a recipe leaves on it. Only the last that is done to a vessel is ever such an ending, so
//! nothing is cooked after it.

use super::{
    steps::Step,
    vessels::{Heat, Sign, Vessels},
};

const TAKING_OFF_S: f64 = 15.0;

/// For the vessels that are still on the heat after the last step.
pub fn clear_the_heat(steps: &mut Vec<Step>, vessels: &mut Vessels) {
    for vessel in vessels.recent() {
        vessels.take_off(vessel);
        let (Some(sign), Some(last)) = (vessels.signs.pop(), steps.last()) else { continue };
        let is_done = |step: &Step| step.waits.is_none() && !step.signs.is_empty() && !step.is_stated;
        let emptied =
            steps.iter().rposition(|step| step.touched.contains(&vessel)).filter(|_| !vessels[vessel].holds());
        let is_cooking = last.heat != Heat::Off || last.signs.contains(&Sign::Bake(vessel));
        match emptied.filter(|&at| is_done(&steps[at])).or((is_done(last) && !is_cooking).then_some(steps.len() - 1)) {
            Some(at) => {
                steps[at].signs.push(sign);
                steps[at].touched.push(vessel);
            }
            None if last.waits.is_some() && is_cooking => steps.push(Step { serves: true, ..taking_off(sign) }),
            None => {}
        }
    }
}

/// The oven is turned off with the last thing that comes out of it.
pub fn turn_oven_off(steps: &mut [Step]) {
    let needs_oven = |sign: &Sign| matches!(sign, Sign::OvenOn | Sign::Bake(_) | Sign::OutOfOven(_));
    let Some(step) = steps.iter_mut().rfind(|step| step.heat == Heat::Oven || step.signs.iter().any(needs_oven)) else {
        return;
    };
    let last = step.signs.iter().rposition(needs_oven);
    if let Some(at) = last.filter(|&at| matches!(step.signs[at], Sign::OutOfOven(_))) {
        step.signs.insert(at + 1, Sign::OvenOff);
    }
}

fn taking_off(sign: Sign) -> Step {
    let text = sign.sentence().unwrap_or_default();
    Step {
        signs: vec![sign],
        touched: sign.takes_off().into_iter().collect(),
        ..Step::implied(text, "added, so that it cooks no longer than its time", TAKING_OFF_S)
    }
}
