//! An hour of a sender whose clock differs from ours, on a network that is sometimes slow.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sightline_sensors::Drift;

/// The largest error of any sample's time. `clock` is the sender's LSL clock at one of our times, and `stamp` the
/// timestamp that it gives a sample then.
fn worst_s(clock: impl Fn(f64) -> f64, stamp: impl Fn(f64) -> f64, is_regular: bool) -> f64 {
    let (mut drift, mut random) = (Drift::new(is_regular), ChaCha8Rng::seed_from_u64(1));
    let (mut worst, mut last, mut arrival) = (0_f64, f64::MIN, 0_f64);
    for sample in 0..360_000 {
        let now = 1000.0 + f64::from(sample) / 100.0;
        if sample % 200 == 0 {
            let is_slow = sample > 1000 && random.random_bool(0.1);
            drift.measure(now, now - clock(now) + random.random_range(-1.0..1.0) * if is_slow { 0.03 } else { 0.0003 });
        }
        arrival = arrival.max(now + random.random_range(0.001..0.004) + if sample % 997 == 996 { 0.3 } else { 0.0 });
        let time = drift.time(stamp(now), arrival);
        assert!(time > last, "sample {sample} is out of order");
        (worst, last) = (worst.max((time - now).abs()), time);
    }
    worst
}

#[test]
fn a_clock_that_is_100_ppm_fast_or_slow_is_followed_within_a_millisecond() {
    for (rate, is_regular) in [(1.0001, true), (0.9999, true), (1.0001, false)] {
        let clock = |now: f64| 77_000.0 + now * rate;
        let worst = worst_s(clock, clock, is_regular);
        assert!(worst < 0.001, "{worst} at {rate}");
    }
}

#[test]
fn a_device_that_runs_ahead_of_its_own_computer_stays_within_a_tick() {
    let worst = worst_s(|now| now + 50.0, |now| 1050.0 + (now - 1000.0) * 1.0001, true);
    assert!(worst < 0.005, "{worst}");
}

#[test]
fn timestamps_of_the_calendar_are_set_by_the_quickest_arrivals() {
    for rate in [1.0001, 0.9999] {
        let worst = worst_s(|now| now, |now| 1.7e9 + now * rate, true);
        assert!(worst < 0.005, "{worst}");
    }
}

#[test]
fn a_marker_keeps_a_time_to_come_and_one_stray_timestamp_moves_no_other() {
    let mut markers = Drift::new(false);
    markers.measure(0.0, 5.0);
    assert!((0..9).map(f64::from).all(|now| markers.time(now - 4.9, now) == now - 4.9 + 5.0));

    let mut regular = Drift::new(true);
    regular.measure(0.0, 0.0);
    for now in (0..900).map(|sample| f64::from(sample) / 100.0) {
        let stamp = if now == 5.0 { 9.0 } else { now };
        assert_eq!(regular.time(stamp, now + 0.001), stamp);
    }
}
