//! Tracking one action, and planning three dishes afresh.
#![allow(clippy::unwrap_used, reason = "a benchmark")]

use std::{hint::black_box, time::Instant};

use sightline_bench::{Target::Under, figure, quantile};
use sightline_guidance::{Assistant, Policy, Presentation, Sequence, UserModel};

#[expect(dead_code, reason = "shared with the tests")]
#[path = "../tests/guidance/world.rs"]
mod world;

const ROUNDS: usize = 200;

fn main() {
    measure("menu-fish", "");
    measure("scrambled-eggs pancakes pasta-with-tomato-sauce", ", with mixtures");
}

fn measure(menu: &str, which: &str) {
    let activity = world::activity(menu);
    // The tracker before each step of a meal, with that step.
    let mut tracker = world::tracker(&activity);
    let mut moments = Vec::new();
    while !tracker.is_finished() {
        let (step, targets) = tracker.next().next().map(|(step, targets)| (step.clone(), targets)).unwrap();
        let (before, fresh) = (tracker.clone(), 100 + moments.len() as u32);
        tracker.observe(&world::doing(&step, &targets, fresh).unwrap());
        moments.push((before, step, targets, fresh));
    }
    let meal_s = |_| {
        let each = moments.iter().map(|(tracker, step, targets, fresh)| {
            let (mut tracker, action) = (tracker.clone(), world::doing(step, targets, *fresh).unwrap());
            timed_s(|| tracker.observe(&action))
        });
        each.sum::<f64>() / moments.len() as f64
    };
    figure(&format!("Tracking one action{which}"), quantile((0..ROUNDS).map(meal_s), 0.5) * 1e6, "µs", Under(50.0));

    let policy = Policy::new(Sequence::Planned, Presentation::Learned);
    let assistant = Assistant::new(world::tracker(&activity), UserModel::default(), policy);
    let replans_s = std::iter::repeat_n(assistant, ROUNDS).map(|mut assistant| timed_s(|| assistant.advance(0.0)));
    figure(&format!("Planning three dishes afresh{which}"), quantile(replans_s, 0.5) * 1e3, "ms", Under(5.0));

    // The first step is done, with all the rest still to plan.
    let mut assistant = Assistant::new(world::tracker(&activity), UserModel::default(), policy);
    assistant.advance(0.0);
    let (step, targets) = assistant.cue().map(|cue| (cue.step.clone(), cue.targets)).unwrap();
    assistant.observe(&world::doing(&step, &targets, 100).unwrap());
    let replans_s = std::iter::repeat_n(assistant, ROUNDS).map(|mut assistant| timed_s(|| assistant.advance(10.0)));
    figure(&format!("Planning them again{which}"), quantile(replans_s, 0.5) * 1e3, "ms", Under(5.0));
}

fn timed_s<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    black_box(work());
    started.elapsed().as_secs_f64()
}
