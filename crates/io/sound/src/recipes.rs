//! What each sound is made of. Loops stay some 10 dB under speech, so that a cue is heard over a full hob.

use crate::track::Track;

/// The hiss of steam, and droplets bursting in the oil.
pub(crate) fn sizzle() -> Vec<f32> {
    let mut track = Track::new(4.0, 1);
    track.bed(2500.0..7000.0, 0.25, 0.3);
    track.scatter(260.0, |track, at_s| {
        let (level, decay_s) = (track.pick(0.1..1.6), track.pick(0.0003..0.0015));
        track.burst(at_s, 1800.0..8000.0, 0.0001, decay_s, level);
    });
    track.scatter(7.0, |track, at_s| {
        let pitch_hz = track.pick(900.0..2600.0);
        track.ring(at_s, pitch_hz, 0.1, 0.003, 1.2);
    });
    track.looped(0.035)
}

/// Large bubbles over a rumble.
pub(crate) fn boil() -> Vec<f32> {
    let mut track = Track::new(4.0, 2);
    track.bed(70.0..350.0, 0.12, 0.4);
    track.bed(1500.0..4000.0, 0.012, 0.4);
    bubbles(&mut track, 45.0, 190.0..950.0);
    track.looped(0.04)
}

/// Many small bubbles in a rush of water.
pub(crate) fn pour() -> Vec<f32> {
    let mut track = Track::new(3.0, 3);
    track.bed(600.0..3500.0, 0.2, 0.25);
    bubbles(&mut track, 220.0, 450.0..2800.0);
    track.looped(0.04)
}

/// A soft roar and the hiss of gas.
pub(crate) fn flame() -> Vec<f32> {
    let mut track = Track::new(3.0, 4);
    track.bed(60.0..320.0, 1.0, 0.25);
    track.bed(1200.0..3500.0, 0.15, 0.1);
    track.looped(0.02)
}

/// The blade through food, then the knock of the board.
pub(crate) fn chop() -> Vec<f32> {
    let mut track = Track::new(0.25, 5);
    track.burst(0.0, 1500.0..5000.0, 0.01, 0.015, 0.25);
    track.burst(0.035, 400.0..3000.0, 0.0002, 0.005, 0.6);
    for (pitch_hz, decay_s, level) in [(185.0, 0.028, 1.0), (430.0, 0.018, 0.7), (910.0, 0.009, 0.4)] {
        track.ring(0.035, pitch_hz, 0.0, decay_s, level);
    }
    track.once(0.45)
}

/// Grains against one end of the shaker, then the other.
pub(crate) fn shake() -> Vec<f32> {
    let mut track = Track::new(0.3, 6);
    track.burst(0.0, 3500.0..9000.0, 0.012, 0.02, 1.0);
    track.burst(0.11, 2800.0..7500.0, 0.012, 0.025, 0.6);
    track.once(0.25)
}

pub(crate) fn thud() -> Vec<f32> {
    let mut track = Track::new(0.25, 7);
    track.ring(0.0, 150.0, -0.08, 0.032, 1.0);
    track.burst(0.0, 150.0..800.0, 0.001, 0.014, 0.45);
    track.once(0.35)
}

/// The uneven overtones of a plate.
pub(crate) fn clink() -> Vec<f32> {
    let mut track = Track::new(0.5, 8);
    track.burst(0.0, 300.0..4000.0, 0.0002, 0.004, 0.5);
    for (pitch_hz, decay_s, level) in
        [(1180.0, 0.07, 0.7), (2010.0, 0.05, 0.6), (3170.0, 0.03, 0.4), (4730.0, 0.02, 0.2)]
    {
        track.ring(0.0, pitch_hz, 0.0, decay_s, level);
    }
    track.once(0.28)
}

pub(crate) fn click() -> Vec<f32> {
    let mut track = Track::new(0.06, 9);
    track.burst(0.0, 1200.0..5000.0, 0.0001, 0.0015, 0.6);
    track.ring(0.0, 1400.0, 0.0, 0.004, 0.8);
    track.ring(0.012, 950.0, 0.0, 0.005, 0.5);
    track.once(0.25)
}

/// A rising fifth.
pub(crate) fn chime() -> Vec<f32> {
    let mut track = Track::new(1.3, 10);
    for (at_s, pitch_hz) in [(0.0, 659.26), (0.11, 987.77)] {
        track.ring(at_s, pitch_hz, 0.0, 0.16, 1.0);
        track.ring(at_s, 2.0 * pitch_hz, 0.0, 0.07, 0.2);
    }
    track.once(0.22)
}

fn bubbles(track: &mut Track, rate_hz: f32, pitches_hz: std::ops::Range<f32>) {
    track.scatter(rate_hz, |track, at_s| {
        let (pitch_hz, level) = (track.pick(pitches_hz.clone()), track.pick(0.1..1.0));
        // Small bubbles ring higher and shorter.
        track.ring(at_s, pitch_hz, 0.12, 7.0 / pitch_hz, level);
    });
}
