//! Made-up eyes, whose fixations, saccades and blinks are known.

use bevy_math::Vec2;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use sightline_gaze::{Label, Point, direction};

/// Looks about for `length_s`, at a rate that is uneven by a fifth. Gives what was seen, and the truth.
pub fn watch(length_s: f64, rate_hz: f64, noise_deg: f32, seed: u64) -> (Vec<Point>, Vec<Label>) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let (mut points, mut truth, mut time_s, mut at) = (Vec::new(), Vec::new(), 0.0, Vec2::ZERO);
    for turn in 0.. {
        let (label, to) = match turn % 20 {
            19 => (Label::Lost, at),
            odd if odd % 2 == 1 => {
                let heading = Vec2::from_angle((-at).to_angle() + random.random_range(-1.0..1.0));
                (Label::Saccade, at + heading * random.random_range(4.0..15.0))
            }
            _ => (Label::Fixation, at),
        };
        // A saccade's length follows the main sequence, and its course has the least jerk.
        let saccade_s = 0.021 + 0.0022 * f64::from(at.distance(to));
        let (start_s, span_s) = (time_s, if to == at { random.random_range(0.15..0.45) } else { saccade_s });
        while time_s < start_s + span_s {
            let done = ((time_s - start_s) / span_s) as f32;
            let noise = Vec2::from([(); 2].map(|()| random.sample::<f32, _>(StandardNormal))) * noise_deg;
            let gaze = at.lerp(to, done.powi(3) * (10.0 - 15.0 * done + 6.0 * done * done)) + noise;
            points.push(Point { time_s, direction: (label != Label::Lost).then(|| direction(gaze)) });
            truth.push(label);
            time_s += random.random_range(0.8..1.2) / rate_hz;
        }
        at = to;
        if time_s >= length_s && label == Label::Fixation {
            break;
        }
    }
    (points, truth)
}
