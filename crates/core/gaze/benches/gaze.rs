//! The classifier's agreement with human coders, and its speed. See `docs/evaluation/gaze.md`.

#![expect(clippy::unwrap_used, reason = "a benchmark fails by panicking")]

#[path = "../tests/gaze/eyes.rs"]
mod eyes;
#[path = "../tests/gaze/lund.rs"]
mod lund;

use std::{collections::BTreeSet, fs, hint::black_box, io, time::Instant};

use lund::{Recording, agreement, degraded, kappas};
use sightline_bench::{Target::AtLeast, figure, quantile};
use sightline_gaze::{GazeFile, Multiples, azimuth_elevation_deg, classify};

const LEAST_SAMPLES_A_SECOND: f64 = 1e6;

fn show(name: &str, [fixation, saccade]: [f64; 2]) {
    println!("{name:<52} {fixation:>8.3} {saccade:>8.3}");
}

fn person(recording: &Recording) -> String {
    recording.path.file_name().unwrap().to_string_lossy().split('_').next().unwrap().into()
}

/// Fits the multiples to everyone but one person, and labels that person with them.
fn leave_people_out(images: &[Recording]) {
    let grid = [4.0, 5.0, 6.0, 7.0, 8.0].into_iter().flat_map(|peak| {
        [2.0, 3.0, 4.0].into_iter().flat_map(move |edge| [2.0, 2.5, 3.5].map(|rest| Multiples { peak, edge, rest }))
    });
    let grid = Vec::from_iter(grid);
    let mut pairs = Vec::new();
    for left_out in BTreeSet::from_iter(images.iter().map(person)) {
        let others = Vec::from_iter(images.iter().filter(|it| person(it) != left_out).cloned());
        let merits = grid.iter().map(|&multiples| (agreement(&others, multiples, 0).iter().sum::<f64>(), multiples));
        let (_, best) = merits.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let own = || images.iter().filter(|it| person(it) == left_out);
        pairs.extend(own().flat_map(|it| it.pairs(best, 0)));
        show(&format!("  {left_out} alone"), agreement(&Vec::from_iter(own().cloned()), Multiples::default(), 0));
    }
    show("images, multiples fitted to the other people", kappas(&pairs));
    let all = Vec::from_iter(grid.iter().map(|&multiples| agreement(images, multiples, 0)));
    for (name, pick) in [("worst", f64::min as fn(f64, f64) -> f64), ("best", f64::max)] {
        let found = [0, 1].map(|class| all.iter().map(|kappas| kappas[class]).reduce(pick).unwrap());
        show(&format!("images, {name} of the {} multiples tried", grid.len()), found);
    }
}

fn agree() {
    let (images, usual) = (lund::load("img"), Multiples::default());
    println!("{:<52} fixation  saccade", "Cohen's kappa against coder a");
    show("images", agreement(&images, usual, 0));
    show("images, against coder b", agreement(&images, usual, 1));
    let harder = [
        ("images at 90 Hz", 90.0, 0.0, 0.0),
        ("images at 90 Hz, with 0.1° more noise", 90.0, 0.1, 0.0),
        ("images with 0.1° more noise", 1e3, 0.1, 0.0),
        ("images with 30% of the rows missing", 1e3, 0.0, 0.3),
    ];
    for (name, rate_hz, noise_deg, missing) in harder {
        show(name, agreement(&degraded(&images, rate_hz, noise_deg, missing), usual, 0));
    }
    for kind in ["video", "dots"] {
        show(kind, agreement(&lund::load(kind), usual, 0));
    }
    leave_people_out(&images);
}

/// The median of five runs.
fn samples_a_second(samples: usize, run: impl Fn()) -> f64 {
    let rates = [(); 5].map(|()| {
        let started = Instant::now();
        run();
        samples as f64 / started.elapsed().as_secs_f64()
    });
    quantile(rates, 0.5)
}

fn main() {
    if sightline_public_data::folder!().is_dir() {
        agree();
    } else {
        println!("skipped: the agreement with coders needs ../shared/data");
    }
    let folder = tempfile::tempdir().unwrap();
    for rate_hz in [90.0, 500.0] {
        let (points, _) = eyes::watch(1e6 / rate_hz, rate_hz, 0.03, 1);
        let rows = points.iter().map(|point| match point.direction.map(azimuth_elevation_deg) {
            Some(gaze) => format!("{:.6},{:.4},{:.4}\n", point.time_s, gaze.x, gaze.y),
            None => format!("{:.6},,\n", point.time_s),
        });
        let path = folder.path().join("gaze.csv");
        fs::write(&path, "t_s,x_deg,y_deg\n".to_owned() + &String::from_iter(rows)).unwrap();
        let alone = samples_a_second(points.len(), || drop(black_box(classify(&points))));
        let whole = samples_a_second(points.len(), || GazeFile::open(&path).unwrap().write_labels(io::sink()).unwrap());
        for (work, rate) in [("Classifying", alone), ("From CSV to CSV", whole)] {
            let target = AtLeast(LEAST_SAMPLES_A_SECOND / 1e6);
            figure(&format!("{work}, at {rate_hz} Hz"), rate / 1e6, "million samples a second", target);
        }
        assert!(alone >= LEAST_SAMPLES_A_SECOND, "it should label {LEAST_SAMPLES_A_SECOND} samples a second");
    }
}
