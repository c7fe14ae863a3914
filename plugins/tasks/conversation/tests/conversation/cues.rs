//! Cues from simulated landmarks, which shows that the rules are wired as meant, and from real pictures.

use std::{f32::consts::TAU, fs, path::Path, process::Command};

use bevy_math::{Quat, Vec3, vec3};
use sightline_conversation::cues::{
    Cues, Distance,
    Expression::{self, *},
    Frames, Gesture, Landmarker, Landmarks, Tracker, USUAL_VIEW_DEG, Watcher,
};

use crate::store;

/// A face at rest, with these points and their mirror images moved, in spans of the eyes.
pub fn face(moves: &[(usize, Vec3)], turn: Quat, span_px: f32) -> Landmarks {
    let pairs = [
        (263, 33, vec3(0.5, 0.0, 0.0)),
        (362, 133, vec3(0.2, 0.0, 0.0)),
        (386, 159, vec3(0.35, -0.054, 0.0)),
        (374, 145, vec3(0.35, 0.054, 0.0)),
        (285, 55, vec3(0.14, -0.176, 0.0)),
        (334, 105, vec3(0.35, -0.294, 0.0)),
        (291, 61, vec3(0.276, 0.764, 0.143)),
        (358, 129, vec3(0.229, 0.411, 0.0)),
        (425, 205, vec3(0.44, 0.464, 0.0)),
        (0, 0, vec3(0.0, 0.665, 0.0)),
        (17, 17, vec3(0.0, 0.874, 0.0)),
        (13, 13, vec3(0.0, 0.75, 0.0)),
        (14, 14, vec3(0.0, 0.75, 0.0)),
        (2, 2, vec3(0.0, 0.5, 0.0)),
        (10, 10, vec3(0.0, -0.7, 0.0)),
        (152, 152, vec3(0.0, 1.3, 0.0)),
    ];
    let mut points = vec![Vec3::ZERO; 478];
    let moved = |index| moves.iter().filter(|(own, _)| *own == index).map(|(_, by)| *by).sum::<Vec3>();
    for (right, left, at) in pairs {
        points[left] = (at + moved(right)) * vec3(-1.0, 1.0, 1.0) + moved(left);
        points[right] = at + moved(right);
    }
    let face = points.iter().map(|point| turn * *point * span_px + vec3(320.0, 200.0, 0.0)).collect();
    Landmarks { face, longer_side_px: 640, ..Landmarks::default() }
}

const SMILE: [(usize, Vec3); 1] = [(291, vec3(0.05, -0.05, 0.02))];

fn hand(x: f32, is_open: bool, thumb_tip: Vec3) -> [Vec3; 21] {
    let point = |index: usize| match index {
        0 => Vec3::ZERO,
        1..=3 => vec3(0.4, -0.4, 0.0),
        4 => thumb_tip,
        _ => vec3(
            if is_open { [1.0, 1.4, 1.6, 1.8] } else { [1.0, 1.3, 1.1, 0.9] }[(index - 5) % 4],
            index as f32 / 30.0 - 0.4,
            0.0,
        ),
    };
    std::array::from_fn(|index| 50.0 * point(index) + vec3(x, 300.0, 0.0))
}

fn still(landmarks: &Landmarks) -> Cues {
    Tracker::new(USUAL_VIEW_DEG).still(landmarks)
}

fn track(frames: impl IntoIterator<Item = Landmarks>) -> Vec<Cues> {
    let mut tracker = Tracker::new(USUAL_VIEW_DEG);
    (0..).zip(frames).map(|(at, frame)| tracker.see(at * 100_000, &frame).clone()).collect()
}

fn of_file(path: &Path) -> Cues {
    Watcher::new(Frames::open(path).unwrap(), &store(), USUAL_VIEW_DEG).unwrap().summary().unwrap()
}

#[test]
fn each_expression_is_told_at_any_tilt_and_none_from_the_side() {
    let knit = (285, vec3(-0.02, 0.06, 0.0));
    let cases: [(Expression, &[(usize, Vec3)]); 6] = [
        (Neutral, &[]),
        (Happiness, &SMILE),
        (Frowning, &[knit]),
        (Anger, &[knit, (386, vec3(0.0, 0.04, 0.0))]),
        (Sadness, &[(291, vec3(0.0, 0.045, 0.0)), (285, vec3(0.0, -0.04, 0.0))]),
        (Confusion, &[(105, vec3(0.0, -0.09, 0.0))]),
    ];
    for (expression, moves) in cases {
        let tilted = Quat::from_rotation_z(0.6) * Quat::from_rotation_y(0.2);
        assert_eq!(still(&face(moves, tilted, 60.0)).expression, expression);
        assert_eq!(still(&face(moves, Quat::from_rotation_y(0.8), 60.0)).expression, Unknown);
    }
    assert_eq!(still(&Landmarks::default()), Cues::default());
    let hands = vec![hand(280.0, false, Vec3::new(0.4, -1.1, 0.0))];
    assert_eq!(still(&Landmarks { hands, ..face(&SMILE, Quat::IDENTITY, 60.0) }).expression, Unknown);
    let distances = [150.0, 50.0, 15.0].map(|span_px| still(&face(&[], Quat::IDENTITY, span_px)).distance);
    assert_eq!(distances, [Distance::TooClose, Distance::Proper, Distance::TooFar]);
}

#[test]
fn a_flicker_changes_nothing_and_a_face_that_is_gone_is_unknown() {
    let frame = |at| match at {
        // Speech.
        3..10 => face(&[14, 17].map(|lip| (lip, vec3(0.0, 0.04, 0.0))), Quat::IDENTITY, 60.0),
        10 | 11 | 20..40 => face(&SMILE, Quat::IDENTITY, 60.0),
        30.. | 15 => Landmarks::default(),
        _ => face(&[], Quat::IDENTITY, 60.0),
    };
    let mut seen = Vec::from_iter(track((0..55).map(frame)).iter().map(|cues| cues.expression));
    seen.dedup();
    assert_eq!(seen, [Unknown, Neutral, Happiness, Unknown]);
}

#[test]
fn nods_and_shakes_are_told_from_a_glance_and_hands_from_a_passing_shape() {
    let gestures = |turn: fn(f32) -> Quat, hertz: f32| {
        track((0..20).map(|at| face(&[], turn(0.15 * (TAU * hertz * at as f32 / 10.0).sin()), 60.0)))
            .pop()
            .unwrap()
            .gestures
    };
    assert_eq!(gestures(Quat::from_rotation_x, 1.5), [Gesture::Nodding]);
    assert_eq!(gestures(Quat::from_rotation_y, 1.5), [Gesture::ShakingHead]);
    assert_eq!(gestures(Quat::from_rotation_y, 0.25), []);

    let (up, down) = (vec3(0.4, -1.1, 0.0), vec3(0.4, 0.6, 0.0));
    let held = |hands: &[[Vec3; 21]], frames| {
        let hands = Landmarks { hands: hands.into(), ..Landmarks::default() };
        track(vec![hands; frames]).pop().unwrap().gestures
    };
    assert_eq!(held(&[hand(100.0, false, up)], 4), [Gesture::ThumbsUp]);
    assert_eq!(held(&[hand(100.0, true, up), hand(400.0, true, up)], 4), [Gesture::HandsSpreading]);
    for none in
        [held(&[hand(100.0, false, up)], 2), held(&[hand(100.0, false, down)], 4), held(&[hand(100.0, true, up)], 4)]
    {
        assert_eq!(none, []);
    }
}

#[test]
fn the_real_side_process_finds_nobody_in_a_test_card_and_ffmpeg_names_a_bad_file() {
    let folder = tempfile::tempdir().unwrap();
    let (video, text) = (folder.path().join("-a b:c.avi"), folder.path().join("notes.mp4"));
    let mut ffmpeg = Command::new("ffmpeg");
    assert!(
        ffmpeg
            .args(["-v", "error", "-f", "lavfi", "-i", "testsrc=d=1:s=161x121"])
            .arg(&video)
            .status()
            .unwrap()
            .success()
    );
    assert_eq!((Frames::open(&video).unwrap().count(), of_file(&video)), (10, Cues::default()));
    fs::write(&text, "No video").unwrap();
    assert!(Frames::first_of(&text).unwrap_err().to_string().contains("notes.mp4: ffmpeg cannot read it"));
}

#[sightline_public_data::test]
fn real_smiles_and_thumbs_are_found() {
    let folder = sightline_public_data::path!("faces");
    let (mut landmarker, mut right) = (Landmarker::start(&store(), true).unwrap(), Vec::new());
    for row in fs::read_to_string(folder.join("labels.csv")).unwrap().lines().skip(1) {
        let [file, kind, label, ..] = Vec::from_iter(row.split(','))[..] else { panic!("{row}") };
        if kind != "expression" {
            let expected = Vec::from_iter((label == "thumbs_up").then_some(Gesture::ThumbsUp));
            assert_eq!(of_file(&folder.join(file)).gestures, expected, "{file}");
        } else if label != "angry" {
            let found = still(&landmarker.find(&Frames::first_of(&folder.join(file)).unwrap()).unwrap());
            right.push(found.expression == if label == "smiling" { Happiness } else { Neutral });
        }
    }
    assert!(100 * right.iter().filter(|is_right| **is_right).count() >= 85 * right.len(), "{right:?}");
}
