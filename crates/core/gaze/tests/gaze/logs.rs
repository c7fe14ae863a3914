//! One gaze as different loggers write it.

use std::fs;

use bevy_math::Vec2;
use sightline_files::Problem;
use sightline_gaze::{AngleUnit, GazeFile, Label, azimuth_elevation_deg, runs};

use crate::eyes;

type Samples = Vec<(f64, Option<Vec2>)>;

fn watch(rate_hz: f64, noise_deg: f32, seed: u64) -> Samples {
    let (points, _) = eyes::watch(12.0, rate_hz, noise_deg, seed);
    points.iter().map(|it| (it.time_s, it.direction.map(azimuth_elevation_deg))).collect()
}

fn changed(samples: &Samples, change: impl Fn(Vec2) -> Vec2) -> Samples {
    samples.iter().map(|&(time_s, gaze)| (time_s, gaze.map(&change))).collect()
}

fn open(samples: &Samples, unit: Option<AngleUnit>) -> Result<GazeFile, Problem> {
    let cells = |gaze: Option<Vec2>| gaze.map_or(",".into(), |gaze| format!("{},{}", gaze.x, gaze.y));
    let rows = String::from_iter(samples.iter().map(|&(time_s, gaze)| format!("{time_s},{}\n", cells(gaze))));
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("gaze.csv"), format!("t_s,x_deg,y_deg\n{rows}")).unwrap();
    GazeFile::open_as(&folder.path().join("gaze.csv"), unit)
}

fn labels(samples: &Samples) -> Vec<Label> {
    open(samples, None).unwrap().labels()
}

fn saccades(labels: &[Label]) -> usize {
    runs(labels).filter(|(label, _)| *label == Label::Saccade).count()
}

/// The newest sample at each frame.
fn logged(samples: &Samples, frame_hz: f64) -> Samples {
    let times = (0..).map(|frame| f64::from(frame) / frame_hz).take_while(|&it| it <= samples.last().unwrap().0);
    times.map(|time_s| (time_s, samples[samples.partition_point(|it| it.0 <= time_s) - 1].1)).collect()
}

#[test]
fn a_slow_tracker_logged_at_every_frame_has_the_saccades_that_it_measured() {
    let rates = [(30.0, 90.0, 0.1), (60.0, 90.0, 0.05), (72.0, 90.0, 0.05), (30.0, 144.0, 0.0), (60.0, 1000.0, 0.1)];
    for (seed, (tracker_hz, frame_hz, noise_deg)) in (0..).zip(rates) {
        let measured = watch(tracker_hz, noise_deg, seed);
        let file = open(&logged(&measured, frame_hz), None).unwrap();
        let (found, due) = (saccades(&file.labels()), saccades(&labels(&measured)));
        assert!(due > 20 && found.abs_diff(due) <= 1, "{tracker_hz} Hz at {frame_hz}: {found} for {due}");
        assert!(file.notes()[0].contains("repeat the last value"));
    }
    // The tracker's own time may be logged with its value.
    let measured = watch(30.0, 0.1, 7);
    let fivefold = Vec::from_iter(labels(&measured).into_iter().flat_map(|label| [label; 5]));
    assert_eq!(labels(&measured.iter().flat_map(|&sample| [sample; 5]).collect()), fivefold);
}

#[test]
fn values_that_repeat_because_they_are_rounded_or_free_of_noise_are_all_measurements() {
    for (rate_hz, noise_deg, step_deg) in
        [(500.0, 0.02, 0.1), (90.0, 0.2, 1.0), (30.0, 0.0, 0.001), (250.0, 0.0, 0.001)]
    {
        let samples = changed(&watch(rate_hz, noise_deg, 3), |gaze| (gaze / step_deg).round() * step_deg);
        let file = open(&samples, None).unwrap();
        assert!(file.notes().iter().all(|note| note.contains("taken as gaze")), "{rate_hz} Hz: {:?}", file.notes());
        assert!(file.labels().iter().zip(&samples).all(|(label, it)| (*label == Label::Lost) == it.1.is_none()));
    }
}

#[test]
fn a_stand_in_or_the_last_value_for_a_lost_gaze_is_lost() {
    let mut samples = watch(120.0, 0.05, 4);
    samples[300].1 = None;
    let filled = |samples: &Samples, with| samples.iter().map(|it| (it.0, it.1.or(Some(with)))).collect::<Samples>();
    for samples in [logged(&samples, 360.0), samples] {
        for stand_in in [Vec2::ZERO, Vec2::NEG_ONE] {
            assert_eq!(labels(&filled(&samples, stand_in)), labels(&samples));
        }
    }
    let samples = watch(120.0, 0.05, 5);
    let kept = samples.iter().scan(None, |last, &(time_s, gaze)| {
        *last = gaze.or(*last);
        Some((time_s, *last))
    });
    assert!(labels(&samples).contains(&Label::Lost) && labels(&kept.collect()) == labels(&samples));

    let noiseless = open(&filled(&watch(120.0, 0.0, 4), Vec2::ZERO), None).unwrap();
    assert!(noiseless.notes()[0].contains("taken as gaze") && !noiseless.labels().contains(&Label::Lost));
}

#[test]
fn angles_from_0_to_360_are_the_same_directions() {
    let samples = changed(&watch(120.0, 0.05, 6), |gaze| (gaze * 1024.0).round() / 1024.0 + 0.5 / 1024.0);
    let file = open(&changed(&samples, |gaze| gaze.rem_euclid(Vec2::splat(360.0))), None).unwrap();
    assert!(file.labels() == labels(&samples) && file.notes().is_empty());
}

#[test]
fn radians_are_refused_until_their_unit_is_given_and_small_degrees_are_not() {
    for (rate_hz, noise_deg, turn) in
        [(120.0, 0.02, None), (60.0, 0.3, None), (500.0, 0.0, None), (90.0, 0.1, Some(360.0))]
    {
        let samples = watch(rate_hz, noise_deg, 8);
        let radians = changed(&samples, |gaze| gaze.map(|it| turn.map_or(it, |turn| it.rem_euclid(turn)).to_radians()));
        assert!(open(&radians, None).unwrap_err().message.contains("radians"), "{rate_hz} Hz");
        assert_eq!(saccades(&open(&radians, Some(AngleUnit::Radians)).unwrap().labels()), saccades(&labels(&samples)));
        assert!(open(&radians, Some(AngleUnit::Degrees)).is_ok());
    }
    let narrow = changed(&watch(250.0, 0.03, 9), |gaze| gaze * Vec2::new(0.3, 0.08));
    assert!(saccades(&labels(&narrow)) > 15);
    let steady = watch(250.0, 0.05, 9).into_iter().take(35).collect();
    assert_eq!(labels(&steady), [Label::Fixation; 35]);
}
