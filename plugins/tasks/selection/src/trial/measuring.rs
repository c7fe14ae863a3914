//! What a trial measures, and what it remembers for the next.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use serde_json::json;
use sightline_tick::{Outcome, Ray};
use sightline_trial::Signals;

use super::{Memory, Target, Tv};

/// The values so far, by their names in [`crate::measures::MEASURES`].
#[derive(Component, Debug)]
pub(super) struct Measures(BTreeMap<&'static str, f64>);

/// The participant selected the target, as things stood at the press.
#[derive(Message, Debug, Clone, Copy)]
pub(crate) struct Aimed {
    pub eye: Vec3,
    pub ray: Ray,
    /// Since the target reached the display.
    pub took_us: u64,
    /// What told how the chest was turned, if that is what points.
    pub chest_from: Option<&'static str>,
}

impl Measures {
    pub fn of(&Target { deg, wait_s, .. }: &Target) -> Self {
        let known = [("target_x_deg", rounded(deg.x)), ("target_y_deg", rounded(deg.y)), ("wait_s", wait_s)];
        Self(known.into_iter().chain(["early_presses", "lost_presses", "restarts"].map(|name| (name, 0.0))).collect())
    }

    pub fn count(&mut self, name: &'static str) {
        *self.0.entry(name).or_default() += 1.0;
    }

    pub fn set(&mut self, name: &'static str, value: Option<f64>) {
        self.0.remove(name);
        self.0.extend(value.map(|value| (name, value)));
    }
}

/// To a ten-thousandth, which is finer than poses are recorded.
pub(super) fn rounded(value: f32) -> f64 {
    (f64::from(value) * 1e4).round() / 1e4 + 0.0
}

pub(super) fn measure_selection(
    mut aimed: MessageReader<Aimed>,
    tv: Single<&Tv>,
    target: Single<(&Target, &mut Measures)>,
    mut signals: ResMut<Signals>,
) {
    let (target, mut measures) = target.into_inner();
    for &Aimed { eye, ray, took_us, chest_from } in aimed.read() {
        let (screen, cross) = (tv.screen(), target.position(&tv));
        let miss = screen.miss(eye, &ray, cross);
        measures.0.extend([
            ("error_deg", rounded(miss.deg)),
            ("error_x_deg", rounded(miss.towards_deg.x)),
            ("error_y_deg", rounded(miss.towards_deg.y)),
            ("selection_time_s", took_us as f64 / 1e6),
            ("eye_distance_m", rounded(screen.distance_m(eye))),
        ]);
        measures.set("chest_tracked", chest_from.map(|source| f64::from(source == "tracker")));
        signals.event("selected", json!({ "eye": eye, "ray": ray, "target": cross, "chest_from": chest_from }));
    }
}

pub(super) fn outcome(InMut(outcome): InMut<Outcome>, tv: Single<&Tv>, measures: Single<&Measures>) {
    outcome.completed = measures.0.contains_key("error_deg");
    outcome.measures.extend(measures.0.iter().map(|(&name, &value)| (name.into(), value)));
    outcome.memory = json!(tv.is_fitted.then_some(Memory::One { eye_m: tv.eye_m }));
}
