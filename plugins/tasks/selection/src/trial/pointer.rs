//! What the participant points with, and where it points.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use sightline_tick::{Body, Pose, Ray, Sample};
use sightline_trial_gaze::{Eyes, Mode, Mount, pointing};

use super::Tv;

/// A phone this far below the eyes is at the side.
const LOWERED_M: f32 = 0.45;

#[derive(Component)]
pub(crate) struct Pointer {
    pub mode: Mode,
    /// How near to the middle it must be for a trial to start.
    return_deg: f32,
    pub(super) body: Body,
    /// Where the head was last tracked.
    pub(super) eye: Vec3,
    eyes: Eyes,
    pub(super) mount: Option<Mount>,
    phone_side: Option<usize>,
}

impl Pointer {
    pub(super) fn new(mode: Mode, return_deg: f32, eye: Vec3) -> Self {
        Self { mode, return_deg, body: Body::default(), eye, eyes: Eyes::default(), mount: None, phone_side: None }
    }

    /// Once a trial `has_started`, the phone stays in its hand.
    pub(super) fn see(&mut self, sample @ Sample { body, .. }: &Sample, has_started: bool) {
        self.eyes.see(sample);
        self.body = *body;
        self.eye = body.head.map_or(self.eye, |head| head.position);
        if !has_started || self.phone_side.is_none() {
            self.phone_side = pointing::phone_side(body).or(self.phone_side);
        }
    }

    pub(super) fn phone(&self) -> Option<Pose> {
        let side = self.phone_side.filter(|_| self.mode == Mode::Phone)?;
        Some(self.body.hands[side]?.pose * pointing::phone_in_hand(side))
    }

    pub(super) fn ray(&self) -> Option<Ray> {
        match self.mode {
            Mode::Gaze => self.eyes.ray,
            Mode::Head => self.body.head.map(pointing::ahead),
            Mode::Body => self.mount?.ray(&self.body),
            Mode::Phone => self.phone().map(pointing::ahead),
        }
    }

    pub(super) fn ray_at(&self, displayed_us: u64, press_us: u64) -> Option<Ray> {
        if self.mode == Mode::Gaze { self.eyes.at_press(displayed_us, press_us) } else { self.ray() }
    }

    /// Of the eyes, above the participant's spot.
    pub(super) fn height_m(&self, tv: &Tv) -> f32 {
        self.eye.y - tv.layout.spot.position.y
    }

    /// The chest has no direction of its own until it is zeroed, so the head speaks for it.
    pub(super) fn off_centre_deg(&self, tv: &Tv) -> Option<f32> {
        let ray = match self.mode {
            Mode::Phone => None,
            Mode::Body => self.body.head.map(pointing::ahead),
            Mode::Gaze | Mode::Head => self.ray(),
        };
        Some(tv.screen().miss(self.eye, &ray?, tv.screen().centre()).deg)
    }

    pub(super) fn has_returned(&self, tv: &Tv) -> bool {
        match self.mode {
            // A hand at the side is often out of the headset's sight.
            Mode::Phone => self.phone().is_none_or(|phone| self.eye.y - phone.position.y > LOWERED_M),
            _ => self.off_centre_deg(tv).is_some_and(|deg| deg <= self.return_deg),
        }
    }
}
