//! Gaze times, the refresh rate and held things, on stand-ins that answer as real runtimes do.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::{
    collections::BTreeSet,
    sync::{
        Arc, Mutex,
        atomic::{AtomicI64, Ordering::SeqCst},
        mpsc,
    },
    thread::{self, ThreadId},
};

use bevy_math::{Quat, Vec3};
use sightline_gaze::angle_deg;
use sightline_headset::{Carrying, EyeTracker, Fit, GazeRuntime, HeadsetInput, Pacing, Tracking, between_eyes};
use sightline_tick::{Body, Hand, Pose, Room, Sample, Solid, Stage, Thing};

const MS: i64 = 1_000_000;
const RATES_HZ: [i64; 3] = [72, 90, 120];
/// The runtime's clock does not start with the recording's.
const EPOCH_NS: i64 = 5_000_000 * MS;
const LEAD_NS: i64 = 30 * MS;
/// A tracker at 60 Hz, whose samples take 20 ms to arrive.
const SAMPLE_NS: i64 = 1000 * MS / 60;
const DELAY_NS: i64 = 20 * MS;
const TURN_DEG_S: f32 = 50.0;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    /// As the specification has it: the last sample, with its own time.
    Clamping,
    /// The last eye pose on the head of the time asked for, and that time as the sample's.
    VirtualDesktop,
    /// The same, with a sample time of 0.
    Wivrn,
}

struct Runtime(Kind, AtomicI64);

/// It turns steadily, while the eyes stay on what is straight ahead in the room.
fn head(at_ns: i64) -> Pose {
    Pose::upright(Vec3::Y * 1.7, (TURN_DEG_S * (at_ns - EPOCH_NS) as f32 / 1e9).to_radians())
}

fn last_sample_ns(now_ns: i64) -> i64 {
    (now_ns - DELAY_NS) / SAMPLE_NS * SAMPLE_NS
}

impl GazeRuntime for Runtime {
    fn now_ns(&self) -> i64 {
        self.1.load(SeqCst)
    }

    fn gaze(&self, at_ns: i64) -> Option<(Pose, i64)> {
        let (measured_ns, ahead) = (last_sample_ns(self.now_ns()), Pose::upright(Vec3::Y * 1.7, 0.0));
        let on_later_head = head(at_ns) * (head(measured_ns).inverse() * ahead);
        Some(match self.0 {
            Kind::Clamping => (ahead, measured_ns),
            Kind::VirtualDesktop => (on_later_head, at_ns),
            Kind::Wivrn => (on_later_head, 0),
        })
    }

    fn head(&self, at_ns: i64) -> Option<Pose> {
        Some(head(at_ns))
    }
}

/// A second of samples, each with the runtime's time at its reading. Frames wake unevenly, and the two clocks are read
/// up to 40 microseconds apart.
fn samples(kind: Kind, hz: i64) -> Vec<(i64, Sample)> {
    let runtime = Arc::new(Runtime(kind, AtomicI64::new(0)));
    let inside = Solid { min: Vec3::splat(-3.0), max: Vec3::splat(3.0) };
    let room = Room { inside, solids: Vec::new(), start: Pose::default() };
    let mut input = HeadsetInput::new(room, Fit { eye_gaze: true, ..Fit::default() });
    input.read(&Tracking { worn: true, head: Some(head(EPOCH_NS)), ..Tracking::default() }, &[], false);
    let mut tracker = EyeTracker::new(runtime.clone());
    let read = |frame: i64| {
        let display_ns = EPOCH_NS + 100 * MS + frame * 1000 * MS / hz;
        let read_ns = display_ns - LEAD_NS + frame * 7919 % 400 * 1000;
        runtime.1.store(read_ns, SeqCst);
        let (head, eye) = (Some(head(display_ns)), tracker.read());
        let moment =
            input.read(&Tracking { read_ns, display_ns, worn: true, head, eye, ..Tracking::default() }, &[], false);
        (read_ns, input.sample(&moment, ((read_ns - EPOCH_NS) / 1000 + frame * 13 % 40) as u64))
    };
    (0..hz).map(read).collect()
}

fn gaze_time_us(sample: &Sample) -> i64 {
    sample.time_us as i64 - i64::from(sample.body.gaze_age_us)
}

#[test]
fn each_measurement_has_one_time_and_the_head_of_its_own_moment() {
    for (kind, hz) in
        [Kind::Clamping, Kind::VirtualDesktop, Kind::Wivrn].into_iter().flat_map(|it| RATES_HZ.map(|hz| (it, hz)))
    {
        let samples = samples(kind, hz);
        let measured = BTreeSet::from_iter(samples.iter().map(|(read_ns, _)| last_sample_ns(*read_ns)));
        let times = BTreeSet::from_iter(samples.iter().map(|(_, sample)| gaze_time_us(sample)));
        assert!(times.len() == measured.len() && times.len() <= 61, "{kind:?} at {hz} Hz has {}", times.len());
        for (read_ns, sample) in &samples {
            let true_ns = last_sample_ns(*read_ns);
            let late_us = gaze_time_us(sample) - (true_ns - EPOCH_NS) / 1000;
            // With no time from the runtime, the delay and up to a frame cannot be known.
            let most_us = if kind == Kind::Clamping { 50 } else { DELAY_NS / 1000 + 1_000_000 / hz.min(60) + 500 };
            assert!((-2..most_us).contains(&late_us), "{kind:?} at {hz} Hz is {late_us} µs late");
            let in_head = head(true_ns).rotation.inverse() * Vec3::NEG_Z;
            assert!(angle_deg(sample.body.gaze_in_head().unwrap(), in_head) < 0.01, "{kind:?} at {hz} Hz");
            let off_deg = angle_deg(sample.body.gaze.unwrap().ray.direction, Vec3::NEG_Z);
            assert!(off_deg < 0.01 + TURN_DEG_S * late_us as f32 / 1e6, "the lead adds nothing to {off_deg}°");
            let lit_ns = EPOCH_NS + (sample.time_us as i64 + i64::from(sample.body.lead_us)) * 1000;
            assert!(angle_deg(sample.body.head.unwrap().forward(), head(lit_ns).forward()) < 0.01);
        }
    }
}

/// Each query takes 16 ms of its clock, as on a Vive Pro Eye. One from another thread than the test's waits for leave.
struct Blocking {
    now_ns: AtomicI64,
    frames: ThreadId,
    leave: Mutex<mpsc::Receiver<()>>,
}

impl GazeRuntime for Blocking {
    fn now_ns(&self) -> i64 {
        self.now_ns.load(SeqCst)
    }

    fn gaze(&self, _: i64) -> Option<(Pose, i64)> {
        if thread::current().id() != self.frames {
            self.leave.lock().unwrap().recv().ok()?;
        }
        Some((Pose::default(), self.now_ns.fetch_add(16 * MS, SeqCst) - MS))
    }

    fn head(&self, _: i64) -> Option<Pose> {
        None
    }
}

#[test]
fn a_query_that_blocks_leaves_the_frame_and_its_samples_still_come() {
    let (give_leave, leave) = mpsc::sync_channel(0);
    let runtime = Arc::new(Blocking { now_ns: EPOCH_NS.into(), frames: thread::current().id(), leave: leave.into() });
    let mut tracker = EyeTracker::new(runtime.clone());
    let last = (0..120).map(|_| tracker.read().unwrap()).last().unwrap();
    assert_eq!(runtime.now_ns() - EPOCH_NS, 3 * 16 * MS, "only three frames waited");
    // The second query begins only when the first is in.
    (0..2).for_each(|_| give_leave.send(()).unwrap());
    assert!(tracker.read().unwrap().measured_ns > last.measured_ns);
}

#[test]
fn two_eyes_give_the_gaze_between_them_and_a_wink_gives_none() {
    let point = Vec3::new(0.2, 0.1, -0.6);
    let [left, right] = [-0.032, 0.032].map(|x| Some(Pose::facing(Vec3::X * x, point - Vec3::X * x)));
    let gaze = between_eyes([left, right]).unwrap();
    assert!(gaze.position.length() < 1e-6 && angle_deg(gaze.forward(), point) < 0.1);
    assert_eq!(between_eyes([left, None]), None);
}

#[test]
fn a_halved_rate_drops_frames_and_a_new_rate_of_the_display_does_not() {
    let (mut pacing, mut display_ns) = (Pacing::default(), 0);
    let mut second = |hz: i64| {
        let dropped = (0..hz).map(|_| {
            display_ns += 1000 * MS / hz;
            pacing.dropped(display_ns, 1000 * MS / hz)
        });
        (dropped.sum::<u32>(), pacing.refresh_hz().round() as i64)
    };
    let expected = [(0, 120), (0, 72), (0, 90), (45, 90), (0, 90), (0, 144), (0, 90)];
    assert_eq!([120, 72, 90, 45, 90, 144, 90].map(&mut second), expected);

    let mut pacing = Pacing::default();
    let frames = [(1000, 100), (1103, 100), (1198, 100), (1500, 100), (1700, 200), (1900, 200), (1900, 100)];
    assert_eq!(frames.map(|(display, period)| pacing.dropped(display, period)), [0, 0, 0, 2, 1, 1, 0]);
}

#[test]
fn an_app_that_is_slow_from_the_start_or_unevenly_slow_still_drops_frames() {
    let dropped_and_rate = |periods_us: &[i64]| {
        let (mut pacing, mut display_ns) = (Pacing::default(), 0);
        let dropped = Vec::from_iter(periods_us.iter().map(|period_us| {
            display_ns += period_us * 1000;
            pacing.dropped(display_ns, period_us * 1000)
        }));
        (dropped, pacing.refresh_hz().round() as i64)
    };
    assert_eq!(dropped_and_rate(&[22_222; 3]), (vec![0, 1, 1], 90));
    assert_eq!(dropped_and_rate(&[27_778; 3]), (vec![0, 1, 1], 72));
    assert_eq!(dropped_and_rate(&[33_333, 22_222, 33_333, 11_111]), (vec![0, 1, 2, 0], 90));
    assert_eq!(dropped_and_rate(&[11_111, 35_000, 1_000_000]), (vec![0, 2, 89], 90));
}

#[test]
fn a_held_thing_is_drawn_in_the_fresh_hand_and_nothing_else_moves() {
    let hand = |time_s: f32| Pose::new(Vec3::new(time_s, 1.0, 0.0), Quat::from_rotation_y(time_s));
    let body = |time_s| Body { hands: [None, Some(Hand { pose: hand(time_s), grip: true })], ..Body::default() };
    let (seat, worktop) = (Pose::upright(Vec3::NEG_Z * 0.2, 0.5), Pose::upright(Vec3::X, 0.0));
    for hz in RATES_HZ {
        let (mut carrying, mut ticked_s, mut left_at) = (Carrying::default(), 0.0, None);
        for frame in 1..2 * hz {
            let now_s = frame as f32 / hz as f32;
            if frame * 90 / hz > (frame - 1) * 90 / hz {
                ticked_s = now_s;
            }
            // It is let go after a second.
            let pan =
                if ticked_s < 1.0 { hand(ticked_s) * seat } else { *left_at.get_or_insert(hand(ticked_s) * seat) };
            let things = vec![Thing::new(1, "pan".into(), pan), Thing::new(2, "plate".into(), worktop)];
            let mut stage = Stage { things, ..Stage::default() };
            carrying.follow(&mut stage, &body(ticked_s), &body(now_s));
            let off_m = |expected: Pose| stage.things[0].pose.position.distance(expected.position);
            assert_eq!(stage.things[1].pose, worktop);
            assert!(!(0.05..1.0).contains(&now_s) || off_m(hand(now_s) * seat) < 1e-4, "{hz} Hz, frame {frame}");
            assert!(now_s < 1.05 || off_m(pan) == 0.0, "{hz} Hz, frame {frame}");
        }
    }
}
