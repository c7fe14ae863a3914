//! The workbench under tracked hands, which tremble and are never exact.

use bevy_math::{Quat, Vec3};
use serde_json::json;
use sightline_tick::{Body, Hand, Pose};
use sightline_workshop::Support;

use crate::{
    mouse::MAT,
    sitting::{EYES, Sitting},
};

/// The left hand, in half a second.
fn sweep(sitting: &mut Sitting, from: Pose, to: Pose, grip: bool) -> Pose {
    for step in 1..=45 {
        let hand = Hand { pose: from.towards(&to, step as f32 / 45.0), grip };
        let head = Some(Pose::upright(EYES - Vec3::Z * 0.35, 0.0));
        sitting.step(&sitting.frame(Body { head, hands: [Some(hand), None], ..Body::default() }));
    }
    to
}

fn grab(sitting: &mut Sitting, at: Vec3) -> Pose {
    let hand = sweep(sitting, Pose::upright(at, 0.0), Pose::upright(at, 0.0), false);
    sweep(sitting, hand, hand, true)
}

#[test]
fn a_board_goes_in_from_near_its_place_and_is_otherwise_put_down() {
    for (off, tilt_rad, goes_in) in [(0.05, 0.4, true), (0.2, 0.0, false), (0.0, 1.3, false)] {
        let mut sitting = Sitting::new(json!({}));
        let seat = sitting.items("seat")[0].pose.position;
        let hand = grab(&mut sitting, seat);
        let over = Pose::new(MAT + Vec3::new(off, 0.06, 0.0), Quat::from_rotation_x(std::f32::consts::PI - tilt_rad));
        sweep(&mut sitting, hand, over, true);
        sweep(&mut sitting, over, over, true);
        (0..2).for_each(|_| _ = sweep(&mut sitting, over, over, false));
        let seat = &sitting.items("seat")[0];
        assert_eq!((matches!(seat.support, Support::Fitted(_)), sitting.mistakes().len()), (goes_in, 0), "{seat:?}");
        assert!((seat.pose.position.y - 0.934).abs() < 0.003, "it lies flat");
    }
}

#[test]
fn a_fitted_part_stays_in_a_hand_that_does_not_pull_and_a_dropped_one_comes_back() {
    let mut sitting = Sitting::new(json!({}));
    sitting.fit("seat", MAT, true);
    let hand = grab(&mut sitting, MAT + Vec3::Y * 0.03);
    let moved = |by: Vec3| Pose { position: hand.position + by, ..hand };
    let nudged = sweep(&mut sitting, hand, moved(Vec3::Y * 0.02), true);
    assert_eq!(sitting.cue(), "glue-left");
    let away = sweep(&mut sitting, nudged, moved(Vec3::new(0.0, 0.2, 0.8)), true);
    assert_eq!(sitting.cue(), "seat");
    (0..3).for_each(|_| _ = sweep(&mut sitting, away, away, false));
    assert!(sitting.items("seat")[0].pose.position.distance(Vec3::new(-0.58, 0.932, -0.64)) < 0.05);
}

#[test]
fn a_wrist_that_twists_to_and_fro_drives_a_screw_and_tremor_does_not() {
    let mut sitting = Sitting::new(json!({}));
    sitting.fit("seat", MAT, true);
    sitting.fit("batten", Vec3::new(0.0, 0.95, -0.652), true);
    sitting.fit("short-screw", Vec3::new(-0.07, 0.97, -0.652), true);
    let tool = sitting.items("screwdriver")[0].pose.position;
    let mut hand = grab(&mut sitting, tool);
    // The fingers point down, a little off the screw. Clockwise from above is a negative turn about the vertical.
    let mut twist = |sitting: &mut Sitting, turns_rad: &[f32]| {
        for &turn_rad in turns_rad {
            let rotation = Quat::from_rotation_y(-turn_rad) * Quat::from_rotation_x(-1.5);
            hand = sweep(sitting, hand, Pose::new(Vec3::new(-0.06, 1.16, -0.645), rotation), true);
        }
        sitting.items("short-screw")[0].tight
    };
    assert_eq!(twist(&mut sitting, &[0.0, -0.7]), 0.0, "winding up does not choose the way");
    let begun = twist(&mut sitting, &[0.7, -0.7, 0.7]);
    assert!((0.2..0.4).contains(&begun), "{begun}");
    assert!((twist(&mut sitting, &[0.62, 0.7].repeat(20)) - begun).abs() < 0.005);
    assert_eq!(twist(&mut sitting, &[-0.7, 0.7].repeat(8)), 1.0);
}
