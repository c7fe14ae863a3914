use bevy_math::{Quat, Vec2, Vec3};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sightline_gaze::{Label, Multiples, Point, classify, direction, runs};

use crate::{eyes, lund};

fn count(labels: &[Label], wanted: Label) -> usize {
    runs(labels).filter(|(label, _)| *label == wanted).count()
}

fn track(samples: u32, path: impl Fn(f32) -> Option<Vec2>) -> Vec<Label> {
    let times = (0..samples).map(|at| f64::from(at) / 500.0);
    classify(&Vec::from_iter(times.map(|time_s| Point { time_s, direction: path(time_s as f32).map(direction) })))
}

#[sightline_public_data::test]
fn it_agrees_with_a_human_coder_on_real_eyes() {
    let images = lund::load("img");
    let coders = images.iter().flat_map(|it| &it.rows).map(|(.., [a, b])| [a.as_str(), b.as_str()]);
    // The data's own figures, which check the kappa itself.
    assert_eq!(lund::kappas(&Vec::from_iter(coders)).map(|kappa| (kappa * 1000.0).round()), [817.0, 904.0]);
    for (rate_hz, least) in [(1000.0, [0.82, 0.89]), (90.0, [0.78, 0.8])] {
        let found = lund::agreement(&lund::degraded(&images, rate_hz, 0.0, 0.0), Multiples::default(), 0);
        assert!(found[0] >= least[0] && found[1] >= least[1], "{rate_hz} Hz: {found:?}");
    }
}

#[test]
fn it_finds_every_saccade_at_any_rate_and_noise() {
    for (rate_hz, noise_deg) in [(60.0, 0.05), (90.0, 0.0), (90.0, 0.2), (200.0, 0.2), (500.0, 0.01), (1000.0, 0.15)] {
        let (points, truth) = eyes::watch(40.0, rate_hz, noise_deg, 7);
        let labels = classify(&points);
        assert_eq!(count(&labels, Label::Saccade), count(&truth, Label::Saccade), "{rate_hz} Hz, {noise_deg}°");
        let agreed = labels.iter().zip(&truth).filter(|(a, b)| a == b).count() as f64 / truth.len() as f64;
        assert!(agreed > 0.9, "{rate_hz} Hz, {noise_deg}°: {agreed}");
        assert!(labels.iter().zip(&truth).all(|(a, b)| (*a == Label::Lost) == (*b == Label::Lost)));
    }
}

#[test]
fn where_the_participant_faces_and_when_makes_no_difference() {
    let (points, _) = eyes::watch(20.0, 90.0, 0.05, 3);
    let labels = classify(&points);
    // Behind them, where an azimuth wraps round, and straight down, where it has no meaning.
    for turn in [Quat::from_rotation_y(std::f32::consts::PI), Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2)] {
        let moved = |it: &Point| Point { time_s: it.time_s + 1.7e9, direction: it.direction.map(|it| turn * it) };
        let other = classify(&Vec::from_iter(points.iter().map(moved)));
        assert!(labels.iter().zip(&other).filter(|(a, b)| a != b).count() < labels.len() / 100);
    }
}

#[test]
fn a_spike_is_no_saccade_and_following_something_is_no_fixation() {
    let spiked = track(500, |time_s| Some(Vec2::X * if (0.499..0.503).contains(&time_s) { 6.0 } else { 0.0 }));
    assert_eq!(spiked, [Label::Fixation; 500]);
    assert_eq!(track(500, |time_s| Some(Vec2::X * 40.0 * time_s)), [Label::Pursuit; 500]);
}

#[test]
fn the_lid_beside_a_loss_is_a_blink_and_a_clean_dropout_has_none() {
    let lid = |time_s: f32| (0.1 - (time_s - 0.5).abs()).max(0.0) * -300.0;
    let blink = track(500, |time_s| ((time_s - 0.5).abs() > 0.05).then(|| Vec2::Y * lid(time_s)));
    let order = Vec::from_iter(runs(&blink).map(|(label, _)| label.name()));
    assert_eq!(order, ["fixation", "blink", "lost", "blink", "fixation"]);
    let dropout = track(500, |time_s| ((time_s - 0.5).abs() > 0.05).then_some(Vec2::X * time_s.round() * 10.0));
    assert_eq!(Vec::from_iter(runs(&dropout).map(|(label, _)| label.name())), ["fixation", "lost", "fixation"]);
}

#[test]
fn any_samples_get_a_label_each() {
    let mut random = ChaCha8Rng::seed_from_u64(5);
    for round in 0..3000 {
        let (mut time_s, mut at) = (0.0, Vec2::ZERO);
        let points = Vec::from_iter((0..round % 60).map(|_| {
            time_s += [0.002, 0.002, 0.002, 0.011, 0.0, 1e-12, -0.004, 0.5, 1e30][random.random_range(0..=round % 9)];
            at += Vec2::splat([0.0, 0.0, 0.01, 1.0, -3.0][random.random_range(0..5)]);
            let odd = [None, Some(Vec3::NAN)].get(random.random_range(0..20)).copied();
            Point { time_s, direction: odd.unwrap_or(Some(direction(at))) }
        }));
        let labels = classify(&points);
        assert_eq!(labels.len(), points.len());
        let is_lost = |point: &Point| !point.direction.is_some_and(Vec3::is_finite);
        assert!(points.iter().zip(labels).all(|(point, label)| is_lost(point) == (label == Label::Lost)));
    }
}
