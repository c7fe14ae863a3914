//! How often the configured vision model names the target in a grid of the shared photos: from crops at the gaze, from
//! crops 7 degrees off, from the whole picture, and from the clean photo. `SIGHTLINE_BENCH_TRIALS` shortens it.

#![expect(clippy::unwrap_used, reason = "a benchmark fails by panicking")]

use std::{f32::consts::TAU, path::Path, time::Instant};

use bevy_math::{Quat, Vec2, Vec3, ops};
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use sightline_bench::{Target::Untargeted, figure};
use sightline_camera::{DEFAULT_FIELDS_DEG, crops_of_panel};
use sightline_files::{Library, Shelf, Source, Spanned};
use sightline_selection::{Grid, GridPlace, Scorer, Stimuli};
use sightline_tick::Pose;

const CONDITIONS: [&str; 4] = ["crops at the gaze", "crops 7 degrees off", "the whole picture", "the clean photo"];
/// Across the paper's camera, which takes in all 25 places.
const WHOLE_DEG: f32 = 66.0;

fn main() {
    let root = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../.."));
    let library = Library::from_checkout(root).unwrap();
    let stimuli = Stimuli::open(
        &Spanned::new(0..0, "../shared/data/photos".into()),
        &Source::in_folder("bench", "", root),
        &library,
    );
    let Ok(stimuli) = stimuli else { return println!("skipped: ../shared/data/photos is absent") };
    let settings = sightline_llm::Settings::load().unwrap();
    let mut scorer = Scorer::new(&settings, &library.open(Shelf::Prompts, "identify").unwrap()).unwrap();
    let labels = Vec::from_iter(stimuli.labels().into_iter().map(String::from));
    let trials = std::env::var("SIGHTLINE_BENCH_TRIALS").map_or(usize::MAX, |count| count.parse().unwrap());
    let (mut luck, mut places) = (ChaCha8Rng::seed_from_u64(0), Vec::from_iter(0..25));
    places.shuffle(&mut luck);

    // For each condition: right, answered, and seconds.
    let mut tally = [(0, 0, 0.0); CONDITIONS.len()];
    for (target, place) in stimuli.targets(25).unwrap().into_iter().zip(places).take(trials) {
        let target_m =
            (Vec2::new((place % 5) as f32, (place / 5) as f32) - 2.0).map(|steps| ops::tan((8.0 * steps).to_radians()));
        let screen = Pose::upright(Vec3::NEG_Z, 0.0);
        let tv = GridPlace {
            screen,
            size_m: Vec2::new(1.66, 0.934),
            distance_m: 1.0,
            target_m: Some(target_m),
            is_marked: true,
        };
        let panel = Grid::new(&stimuli, target, [8.0, 2.0], luck.random()).panel(&tv);
        let gaze = Pose::facing(Vec3::ZERO, target_m.extend(-1.0));
        let slip = Quat::from_axis_angle(Vec2::from_angle(luck.random_range(0.0..TAU)).extend(0.0), 7_f32.to_radians());
        let off = Pose::facing(Vec3::ZERO, gaze.rotation * slip * Vec3::NEG_Z);
        let crops = |camera, fields: &[f32]| {
            Vec::from_iter(crops_of_panel(camera, &panel, fields).unwrap().iter().map(|it| it.still().unwrap()))
        };
        let (label, clean) = &stimuli.pictures[target];
        let views = [
            crops(gaze, &DEFAULT_FIELDS_DEG),
            crops(off, &DEFAULT_FIELDS_DEG),
            crops(Pose::default(), &[WHOLE_DEG]),
            vec![clean.clone()],
        ];
        let mut answers = Vec::new();
        for (pictures, (right, answered, time_s)) in views.iter().zip(&mut tally) {
            let began = Instant::now();
            let answer = scorer.identify(pictures, &labels);
            *right += u32::from(answer.as_ref() == Ok(label));
            (*answered, *time_s) = (*answered + u32::from(answer.is_ok()), *time_s + began.elapsed().as_secs_f64());
            answers.push(answer.unwrap_or_else(|failure| failure.message));
        }
        println!("  {label}: {}", answers.join(" | "));
    }
    println!("{}, among {} labels:", scorer.name(), labels.len());
    for (name, (right, answered, time_s)) in CONDITIONS.into_iter().zip(tally) {
        println!("{name}: {:.1} s each", time_s / f64::from(answered));
        let percent = 100.0 * f64::from(right) / f64::from(answered);
        figure(&format!("Named rightly from {name}, of {answered}"), percent, "%", Untargeted);
    }
}
