use bevy_math::{Quat, Vec3};
use sightline_gaze::{Fault, FlawedTracker, Flaws, Limits, Quality, Validation};
use sightline_tick::{GazeSource, Pose, Ray};

use crate::{EYES, frame, ray, time_us};

/// `tracker` makes the head's rotation and a gaze of the tick, the point on show and the ray to it.
fn validate(
    limits: Limits,
    source: GazeSource,
    mut tracker: impl FnMut(u64, usize, Ray) -> (Quat, Option<Ray>),
) -> Quality {
    let (mut validation, plane) = (Validation::new(limits, 0.9), Pose::upright(EYES + Vec3::NEG_Z * 0.9, 0.0));
    let tick = |tick| {
        let wanted = Ray::through(EYES, plane.point(validation.place_m().extend(0.0)));
        let (rotation, ray) = tracker(tick, validation.point(), wanted);
        let mut frame = frame(tick, ray, source);
        frame.samples[0].body.head = Some(Pose::new(EYES, rotation));
        validation.tick(&frame, plane)
    };
    (0..9 * 5 * 90).find_map(tick).unwrap()
}

fn flawed(flaws: &str, limits: Limits) -> Quality {
    let mut tracker = FlawedTracker::new(flaws.parse::<Flaws>().unwrap(), 4);
    validate(limits, GazeSource::Eye, |tick, _, ray| {
        (Quat::IDENTITY, tracker.measure(time_us(tick), Pose::default(), Some(ray)).map(|(ray, _)| ray))
    })
}

fn is_near(found: Option<f64>, wanted: f64, within: f64) -> bool {
    (found.unwrap() - wanted).abs() <= within
}

#[test]
fn it_measures_the_flaws_that_a_tracker_has() {
    for points in [5, 9] {
        let found = flawed("offset_deg=1.2,jitter_deg=0.2,delay_ms=80", Limits { points, ..Limits::default() });
        assert_eq!((found.faults.len(), found.points.len(), found.data_loss_percent), (0, points, Some(0.0)));
        // White noise of σ on each axis has steps of 2σ, and is √2σ from its mean.
        assert!(is_near(found.accuracy_deg, 1.2, 0.03) && is_near(found.precision_deg, 0.4, 0.03), "{found:?}");
        assert!(is_near(found.scatter_deg, 0.283, 0.02) && found.points.iter().all(|point| point.samples == 90));
    }
    let quarter =
        validate(Limits::default(), GazeSource::Eye, |tick, _, ray| (Quat::IDENTITY, (tick % 9 > 2).then_some(ray)));
    assert_eq!((quarter.faults, quarter.data_loss_percent), (vec![Fault::DataLoss], Some(33.333)));
}

#[test]
fn offsets_are_to_the_right_and_up_at_every_point() {
    let left = Quat::from_rotation_y(1_f32.to_radians());
    let turned = |_, _, ray: Ray| (Quat::IDENTITY, Some(Ray { direction: left * ray.direction, ..ray }));
    for point in validate(Limits::default(), GazeSource::Eye, turned).points {
        // A turn about the vertical moves a raised point by the cosine of its elevation.
        let [across, up] = point.target_deg.map(|angle| libm::tan(angle.to_radians()));
        let moved_deg = ((1.0 + across * across) / (1.0 + across * across + up * up)).sqrt();
        let [x, y] = point.offset_deg.unwrap();
        assert!(is_near(point.accuracy_deg, moved_deg, 0.002) && (x + moved_deg).abs() < 0.002 && y.abs() < 0.005);
    }
}

#[test]
fn each_limit_fails_its_own_fault_and_can_be_raised() {
    assert_eq!(flawed("typical", Limits::default()).faults, []);
    assert_eq!(flawed("offset_deg=5", Limits::default()).faults, [Fault::Accuracy, Fault::WorstPoint]);
    assert_eq!(
        flawed("offset_deg=5", Limits { accuracy_deg: 6.0, worst_point_deg: 6.0, ..Limits::default() }).faults,
        []
    );
    assert_eq!(flawed("jitter_deg=0.8", Limits::default()).faults, [Fault::Precision]);
    let last = |give: fn(Ray) -> Option<Ray>| {
        validate(Limits::default(), GazeSource::Eye, |_, point, ray| {
            (Quat::IDENTITY, if point == 8 { give(ray) } else { Some(ray) })
        })
    };
    assert_eq!(last(|_| Some(ray(-10.0, 0.0))).faults, [Fault::WorstPoint]);
    assert_eq!(last(|_| None).faults, [Fault::MissingPoint]);
    let silent = validate(Limits::default(), GazeSource::Eye, |_, _, _| (Quat::IDENTITY, None));
    assert_eq!((silent.faults, silent.accuracy_deg), (vec![Fault::MissingPoint, Fault::DataLoss], None));
}

#[test]
fn a_frozen_tracker_fails_even_if_the_head_points_for_it() {
    let stuck = |source| validate(Limits::default(), source, |_, _, _| (Quat::IDENTITY, Some(ray(1.0, 0.0)))).faults;
    assert_eq!(stuck(GazeSource::Eye), [Fault::Frozen, Fault::Accuracy, Fault::WorstPoint]);
    let facing = |_, _, ray: Ray| (Quat::from_rotation_arc(Vec3::NEG_Z, ray.direction), Some(ray));
    assert_eq!(validate(Limits::default(), GazeSource::Eye, facing).faults, [Fault::Frozen]);
    assert_eq!(validate(Limits::default(), GazeSource::Head, facing).faults, [Fault::NoTracker]);
    assert_eq!(stuck(GazeSource::Mouse), [Fault::Accuracy, Fault::WorstPoint]);
}

#[test]
fn a_slow_mouse_that_is_then_held_still_passes() {
    let (mut at, mut since) = (ray(0.0, 0.0), (0, 0));
    let found = validate(Limits::default(), GazeSource::Mouse, |tick, point, wanted| {
        since = if since.0 == point { since } else { (point, tick) };
        if tick > since.1 + 120 {
            at.direction = at.direction.move_towards(wanted.direction, 0.006).normalize();
        }
        (Quat::IDENTITY, Some(at))
    });
    assert_eq!((found.faults, found.worst_point_deg, found.precision_deg), (vec![], Some(0.0), Some(0.0)));
}
