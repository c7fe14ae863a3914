//! Tracking one action, and planning three dishes afresh.
#![allow(missing_docs, clippy::unwrap_used, reason = "a benchmark")]

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use sightline_guidance::{Assistant, Policy, Presentation, Sequence, UserModel};

#[expect(dead_code, reason = "shared with the tests")]
#[path = "../tests/guidance/world.rs"]
mod world;

fn guidance(criterion: &mut Criterion) {
    let activity = world::activity("menu-fish");
    // The tracker before each step of a meal, with that step.
    let mut tracker = world::tracker(&activity);
    let mut moments = Vec::new();
    while !tracker.is_finished() {
        let (step, targets) = tracker.next().next().map(|(step, targets)| (step.clone(), targets)).unwrap();
        let (before, fresh) = (tracker.clone(), 100 + moments.len() as u32);
        tracker.observe(&world::doing(&step, &targets, fresh).unwrap());
        moments.push((before, step, targets, fresh));
    }
    let mut each_in_turn = moments.iter().cycle();
    criterion.bench_function("track one action", |bencher| {
        let mut next = || {
            let (tracker, step, targets, fresh) = each_in_turn.next().unwrap();
            (tracker.clone(), world::doing(step, targets, *fresh).unwrap())
        };
        bencher.iter_batched_ref(&mut next, |(tracker, action)| tracker.observe(action), BatchSize::SmallInput);
    });

    let policy = Policy::new(Sequence::Planned, Presentation::Learned);
    let assistant = Assistant::new(world::tracker(&activity), UserModel::default(), policy);
    criterion.bench_function("replan three dishes", |bencher| {
        bencher.iter_batched_ref(|| assistant.clone(), |assistant| assistant.advance(0.0), BatchSize::LargeInput);
    });
}

criterion_group!(benches, guidance);
criterion_main!(benches);
