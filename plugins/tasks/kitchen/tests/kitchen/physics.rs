//! What is thrown, dropped or pushed into the furniture.

use bevy_math::{Quat, Vec3};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sightline_tick::{Body, Hand, Pose, TICK_S, Thing};

use crate::{bench::Bench, courses::handle, human::ROOM};

struct Thrower {
    bench: Bench,
    at: Vec3,
    id: u32,
}

impl Thrower {
    fn holding(model: &str) -> Self {
        let bench = Bench::of("tomato-salad", "static");
        let at = handle(bench.stage().things.iter().find(|thing| &*thing.model == model).unwrap());
        let mut thrower = Self { bench, at, id: 0 };
        thrower.go(at, 5, false);
        thrower.go(at, 20, true);
        let things = thrower.bench.stage().things;
        let taken = things.iter().filter(|thing| &*thing.model == model.trim_end_matches("-supply"));
        thrower.id =
            taken.min_by(|a, b| a.pose.position.distance(at).total_cmp(&b.pose.position.distance(at))).unwrap().id;
        thrower.go(at + Vec3::Y * 0.3, 40, true);
        thrower
    }

    fn go(&mut self, to: Vec3, ticks: u32, grip: bool) {
        let from = std::mem::replace(&mut self.at, to);
        for tick in 1..=ticks {
            let pose = Pose::new(from.lerp(to, tick as f32 / ticks as f32), Quat::IDENTITY);
            self.bench.step_as(Body { hands: [None, Some(Hand { pose, grip })], ..Body::default() });
        }
    }

    fn thing(&self) -> Option<Thing> {
        self.bench.stage().things.into_iter().find(|thing| thing.id == self.id)
    }

    /// Gives its path, a point for each tick of seven seconds, while it is there.
    fn throw(&mut self, from: Vec3, velocity: Vec3) -> Vec<Vec3> {
        self.go(from - velocity * 10.0 * TICK_S, 200, true);
        self.go(self.at, 10, true);
        self.go(from, 10, true);
        let path = (0..630).map_while(|_| {
            self.go(self.at, 1, false);
            Some(self.thing()?.pose.position)
        });
        path.collect()
    }
}

#[test]
fn a_thrown_tomato_keeps_its_speed_bounces_and_comes_to_rest() {
    let mut thrower = Thrower::holding("tomato-supply");
    let path = thrower.throw(Vec3::new(-2.0, 1.3, -0.7), Vec3::new(3.0, 1.0, 0.0));
    let speed = (path[25].x - path[1].x) / (24.0 * TICK_S);
    assert!((speed - 3.0).abs() < 0.3, "{speed}");
    let struck = path.iter().position(|at| at.y < 0.03).unwrap();
    let bounce = path[struck..].iter().map(|at| at.y).fold(0.0, f32::max);
    assert!((0.06..0.5).contains(&bounce), "{bounce}");
    let rest = thrower.thing().unwrap().pose;
    assert!(rest.position == path[400] && rest.position.y == 0.0 && rest.position.x > path[struck].x + 0.1, "{rest:?}");
    assert!(path.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.08));
    assert_eq!(thrower.bench.texts("mistake", "kind"), ["dropped"]);
}

#[test]
fn a_dropped_pan_bounces_and_one_that_is_put_down_does_not() {
    let rises = |height: f32| {
        let path = Thrower::holding("pan").throw(Vec3::new(0.3, height, 0.75), Vec3::ZERO);
        assert_eq!(path[629].y, 0.9);
        path.windows(2).map(|pair| (pair[1].y - pair[0].y).max(0.0)).sum::<f32>()
    };
    assert!(rises(1.5) > 0.03 && rises(1.05) == 0.0);
}

#[test]
fn food_can_be_thrown_into_the_bin() {
    let mut thrower = Thrower::holding("tomato-supply");
    let path = thrower.throw(Vec3::new(-1.65, 1.25, 0.2), Vec3::X * 1.75);
    assert!(path.len() < 90 && thrower.bench.all("mistake").count() == 0, "{:?}", path.last());
}

#[test]
fn a_held_thing_stays_on_the_worktop_however_deep_the_hand_goes() {
    for model in ["pan", "plate", "tomato-supply", "knife"] {
        let mut thrower = Thrower::holding(model);
        thrower.go(Vec3::new(0.3, 1.3, 0.6), 120, true);
        for depth in 0..60 {
            thrower.go(Vec3::new(0.3, 1.1 - depth as f32 / 100.0, 0.6), 2, true);
            assert!(thrower.thing().unwrap().pose.position.y > 0.89, "{model} at {depth}");
        }
        assert!(thrower.thing().unwrap().pose.position.y < 0.95, "{model}");
    }
}

#[test]
fn whatever_is_thrown_anywhere_ends_upright_in_the_room_and_the_meal_is_finished() {
    for seed in 0..std::env::var("SIGHTLINE_WRECKS").map_or(24, |cases| cases.parse().unwrap()) {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut thrower =
            Thrower::holding(["knife", "plate", "salt", "tomato-supply", "oil", "spoon"][seed as usize % 6]);
        let velocity = (Vec3::from(random.random::<[f32; 3]>()) - Vec3::new(0.5, 0.3, 0.5)) * 9.0;
        let path = thrower.throw(Vec3::new(random.random_range(-2.0..2.0), 1.4, -0.7), velocity);
        if let Some(Thing { pose, .. }) = thrower.thing() {
            let is_upright = (pose.rotation * Vec3::Y).y > 0.999;
            let is_inside = ROOM.inside.contains(pose.position + Vec3::Y * 0.01) && pose.position.y < 1.75;
            assert!(is_upright && is_inside && path[600] == pose.position, "{seed}: {pose:?}");
        }
        thrower.bench.finish(seed);
    }
}
