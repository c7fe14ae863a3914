//! The rays of the eyes, the head and the hand, and presses with the rays of their own moment.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use sightline_tick::{Button, Edge, GazeSource, InputFrame, Pose, Ray, Sample, Thing};
use sightline_trial::Staged;
use sightline_trial_gaze::Eyes;

use crate::{
    commands::{Hand, Pointer},
    things::Things,
    waiting::Waiting,
};

/// A press is that of a hand which closed within this long.
const CLOSED_US: u64 = 150_000;
/// A tracker that has been silent for this long has lost the gaze.
const SILENCE_US: u64 = 250_000;
/// A ray that meets nothing is drawn this long.
const FAR_M: f32 = 4.0;
const CURSOR_RAD: f32 = 0.008;
const RAY_RADIUS_M: f32 = 0.0015;

#[derive(Resource, Default)]
pub struct Pointing {
    eyes: Eyes,
    /// As it was last tracked.
    pub head: Pose,
    /// In the order of [`Pointer`]. `None` while lost.
    rays: [Option<Ray>; 3],
    sampled_us: u64,
    /// For each hand that is closed, since when.
    closed_us: [Option<u64>; 2],
    is_at_desk: bool,
}

/// What a frame holds, in the order of its times.
pub enum Moment {
    /// A sample, whose rays [`Pointing`] now has.
    Sampled(u64),
    Pressed(Press),
}

#[derive(Debug, Clone, Copy)]
pub struct Press {
    pub time_us: u64,
    pub hand: Hand,
    rays: [Option<Ray>; 3],
}

impl Press {
    pub fn ray(&self, by: Pointer) -> Option<Ray> {
        self.rays[by as usize]
    }
}

impl Pointing {
    pub fn ray(&self, by: Pointer) -> Option<Ray> {
        self.rays[by as usize]
    }

    /// Takes in a frame. A fixation from before `onset_us` is not taken for the aim of a press.
    pub fn follow(&mut self, frame: &InputFrame, onset_us: u64, mut each: impl FnMut(&Self, Moment)) {
        let mut samples = frame.samples.iter().peekable();
        for edge in frame.edges.iter().filter(|edge| edge.pressed) {
            while let Some(sample) = samples.next_if(|sample| sample.time_us <= edge.time_us) {
                self.see(sample);
                each(self, Moment::Sampled(sample.time_us));
            }
            self.press(edge, onset_us).into_iter().for_each(|press| each(self, Moment::Pressed(press)));
        }
        for sample in samples {
            self.see(sample);
            each(self, Moment::Sampled(sample.time_us));
        }
    }

    fn see(&mut self, sample @ &Sample { time_us, body }: &Sample) {
        self.eyes.see(sample);
        self.is_at_desk = body.gaze.map_or(self.is_at_desk, |gaze| gaze.source == GazeSource::Mouse);
        (self.head, self.sampled_us) = (body.head.unwrap_or(self.head), time_us);
        let head = body.head.map(|head| Ray { origin: head.position, direction: head.forward() });
        // At a desk the mouse stands for all three. Elsewhere none stands for another, which would be another condition.
        self.rays = if self.is_at_desk { [self.eyes.ray; 3] } else { [self.eyes.ray, head, body.pointer] };
        for (closed_us, hand) in self.closed_us.iter_mut().zip(body.hands) {
            *closed_us = hand.filter(|hand| hand.grip).map(|_| closed_us.unwrap_or(time_us));
        }
    }

    fn press(&self, &Edge { time_us, button, .. }: &Edge, onset_us: u64) -> Option<Press> {
        let [left_us, right_us] = self.closed_us.map(|since| since.filter(|since| time_us < since + CLOSED_US));
        let hand = match button {
            Button::Ask if left_us > right_us => Hand::Left,
            Button::Ask => Hand::Right,
            Button::Switch(0) if self.is_at_desk => Hand::Left,
            Button::Switch(1) if self.is_at_desk => Hand::Right,
            _ => return None,
        };
        let gaze = self.eyes.at_press(onset_us, time_us);
        let rays = if self.is_at_desk { self.rays } else { [gaze, self.rays[1], self.rays[2]] };
        Some(Press { time_us, hand, rays: rays.map(|ray| ray.filter(|_| time_us < self.sampled_us + SILENCE_US)) })
    }
}

/// For the head and the hand. A cursor for the eyes would lead them astray, and a mouse has its own.
pub fn show_cursor(pointing: Res<Pointing>, waiting: Res<Waiting>, things: Res<Things>, mut staged: ResMut<Staged>) {
    let Some((by, ray)) = waiting.pointer().and_then(|by| Some((by, pointing.ray(by)?))) else { return };
    if by == Pointer::Gaze || pointing.is_at_desk {
        return;
    }
    let end = things.meet(&ray, None).map_or(ray.at(FAR_M), |met| met.point);
    let cursor = Thing::new(u32::MAX - 1, "cursor".into(), Pose::upright(end, 0.0));
    staged.things.push(Thing { scale: Vec3::splat(CURSOR_RAD * end.distance(pointing.head.position)), ..cursor });
    if by == Pointer::Hand {
        let pose = Pose::new(ray.origin, Quat::from_rotation_arc(Vec3::NEG_Z, ray.direction));
        let scale = Vec3::new(RAY_RADIUS_M, RAY_RADIUS_M, end.distance(ray.origin));
        staged.things.push(Thing { scale, ..Thing::new(u32::MAX - 2, "cursor-ray".into(), pose) });
    }
}
