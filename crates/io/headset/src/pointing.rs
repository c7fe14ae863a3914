//! A hand's ray, steadied, and what it has been resting on.

use bevy_math::ops;
use sightline_tick::{Panel, Ray};

/// Takes out most of a tremor, and of the jerk of pulling the trigger, and still feels attached.
const SMOOTHING_S: f32 = 0.06;
/// A hand that closes on a pan while its ray happens to cross a button must not choose it.
const PANEL_REST_S: f32 = 0.15;
const FLOOR_REST_S: f32 = 0.4;

#[derive(Debug, Clone, Default)]
pub(crate) struct Pointing {
    /// In the headset's space, so that a teleport does not smear it.
    pub ray: Option<Ray>,
    on_panel_s: Option<f32>,
    on_floor_s: Option<f32>,
}

impl Pointing {
    pub fn steady(&mut self, aim: Option<Ray>, passed_s: f32) {
        let share = 1.0 - ops::exp(-passed_s / SMOOTHING_S);
        self.ray = aim.map(|aim| {
            let before = self.ray.unwrap_or(aim).direction;
            Ray { direction: before.lerp(aim.direction, share).normalize_or(aim.direction), ..aim }
        });
    }

    /// Notes where `ray`, in the world, points now.
    pub fn rest(&mut self, ray: Option<Ray>, panels: &[Panel], on_floor: bool, passed_s: f32) {
        let on_panel =
            ray.is_some_and(|ray| panels.iter().any(|panel| panel.has_buttons() && panel.hit(&ray).is_some()));
        let count = |since: Option<f32>, on: bool| on.then(|| since.map_or(0.0, |since| since + passed_s));
        self.on_panel_s = count(self.on_panel_s, on_panel);
        self.on_floor_s = count(self.on_floor_s, on_floor && !on_panel);
    }

    pub fn is_on_panel(&self) -> bool {
        self.on_panel_s.is_some_and(|since| since >= PANEL_REST_S)
    }

    pub fn is_on_floor(&self) -> bool {
        self.on_floor_s.is_some_and(|since| since >= FLOOR_REST_S)
    }
}
