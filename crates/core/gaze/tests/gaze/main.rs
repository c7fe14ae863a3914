//! The classifier on made-up and real eyes, gaze files, selection and validation.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod classifying;
mod eyes;
mod files;
mod logs;
mod lund;
mod selecting;
mod validating;

use bevy_math::{Vec2, Vec3};
use sightline_gaze::direction;
use sightline_tick::{Body, Gaze, GazeSource, InputFrame, Pose, Ray, Sample};

const EYES: Vec3 = Vec3::new(0.3, 1.6, 0.5);

fn ray(x_deg: f32, y_deg: f32) -> Ray {
    Ray { origin: EYES, direction: direction(Vec2::new(x_deg, y_deg)) }
}

fn time_us(tick: u64) -> u64 {
    tick * 1_000_000 / 90
}

fn frame(tick: u64, ray: Option<Ray>, source: GazeSource) -> InputFrame {
    let body =
        Body { head: Some(Pose::upright(EYES, 0.0)), gaze: ray.map(|ray| Gaze { ray, source }), ..Body::default() };
    InputFrame { samples: vec![Sample { time_us: time_us(tick), body }], ..InputFrame::default() }
}
