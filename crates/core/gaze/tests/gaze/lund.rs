//! The Lund2013 recordings, which two people coded, and how far labels agree with theirs.

use std::{fs, path::PathBuf};

use bevy_math::Vec2;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use sightline_gaze::{Multiples, Point, classify_with, direction};

#[derive(Clone)]
pub struct Recording {
    pub path: PathBuf,
    /// Time, the gaze in degrees, and the labels of coders a and b.
    pub rows: Vec<(f64, Option<Vec2>, [String; 2])>,
}

/// Those of one `kind` of stimulus.
pub fn load(kind: &str) -> Vec<Recording> {
    let entries = fs::read_dir(sightline_public_data::path!("gaze")).unwrap();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    paths.retain(|path| path.file_name().unwrap().to_string_lossy().contains(&format!("_{kind}_")));
    paths.sort();
    assert!(!paths.is_empty(), "no recording is of the kind {kind}");
    let row = |line: &str| {
        let cells = Vec::from_iter(line.split(','));
        let gaze = cells[1].parse().ok().zip(cells[2].parse().ok()).map(Vec2::from);
        (cells[0].parse().unwrap(), gaze, [cells[3].into(), cells[4].into()])
    };
    let read = |path| Recording { rows: fs::read_to_string(&path).unwrap().lines().skip(1).map(row).collect(), path };
    paths.into_iter().map(read).collect()
}

/// As a tracker would have recorded them at `rate_hz` or less, with more noise, and with a share of its rows missing.
pub fn degraded(recordings: &[Recording], rate_hz: f64, noise_deg: f32, missing: f64) -> Vec<Recording> {
    let (mut recordings, mut random) = (recordings.to_vec(), ChaCha8Rng::seed_from_u64(1));
    for recording in &mut recordings {
        let mut due_s = recording.rows[0].0;
        recording.rows.retain_mut(|(time_s, gaze, _)| {
            let is_due = *time_s >= due_s - 0.001;
            due_s += f64::from(is_due) / rate_hz;
            let noise = Vec2::from([(); 2].map(|()| random.sample::<f32, _>(StandardNormal)));
            *gaze = gaze.map(|gaze| gaze + noise * noise_deg);
            is_due && !random.random_bool(missing)
        });
    }
    recordings
}

impl Recording {
    pub fn points(&self) -> Vec<Point> {
        self.rows.iter().map(|&(time_s, gaze, _)| Point { time_s, direction: gaze.map(direction) }).collect()
    }

    /// The classifier's label and a coder's, for each sample.
    pub fn pairs(&self, multiples: Multiples, coder: usize) -> Vec<[&str; 2]> {
        let labels = classify_with(&self.points(), multiples).into_iter().zip(&self.rows);
        labels.map(|(label, (.., coded))| [label.name(), &coded[coder]]).collect()
    }
}

/// Cohen's kappa for fixations and for saccades: one class against the rest, with all samples pooled.
pub fn kappas(pairs: &[[&str; 2]]) -> [f64; 2] {
    ["fixation", "saccade"].map(|class| {
        let share = |is: &dyn Fn([bool; 2]) -> bool| {
            pairs.iter().filter(|pair| is(pair.map(|label| label == class))).count() as f64 / pairs.len() as f64
        };
        let (agreed, first, second) = (share(&|[a, b]| a == b), share(&|[a, _]| a), share(&|[_, b]| b));
        let by_chance = first * second + (1.0 - first) * (1.0 - second);
        (agreed - by_chance) / (1.0 - by_chance)
    })
}

pub fn agreement(recordings: &[Recording], multiples: Multiples, coder: usize) -> [f64; 2] {
    kappas(&Vec::from_iter(recordings.iter().flat_map(|recording| recording.pairs(multiples, coder))))
}
