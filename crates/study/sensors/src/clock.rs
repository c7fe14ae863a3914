//! Joins three clocks: the session's, the system's, and this computer's LSL clock, which keeps step with the system's.

use std::{sync::LazyLock, time::Instant};

/// One moment on the system's clock and, in seconds, on LSL's.
static EPOCH: LazyLock<(Instant, f64)> = LazyLock::new(|| {
    // The thread may be interrupted between the readings, so the closest of several pairs counts.
    let read = |_| {
        let (before, lsl_s) = (Instant::now(), labstream::clock());
        (before.elapsed(), before, lsl_s)
    };
    let (took, before, lsl_s) = (0..9).map(read).min_by_key(|pair| pair.0).expect("there are nine");
    (before + took / 2, lsl_s)
});

/// The session's clock is told anew in each frame, and differs by less than this through rounding alone.
const ROUNDING_US: u64 = 100;

/// An instant on this computer's LSL clock.
pub(crate) fn lsl_us(instant: Instant) -> i64 {
    let (epoch, lsl_s) = *EPOCH;
    (lsl_s * 1e6) as i64 + instant.duration_since(epoch).as_micros() as i64
        - epoch.duration_since(instant).as_micros() as i64
}

#[derive(Default)]
pub(crate) struct Clock {
    /// The LSL clock when the session's showed 0.
    origin_us: i64,
}

impl Clock {
    pub fn set(&mut self, instant: Instant, time_us: u64) {
        let origin_us = lsl_us(instant) - time_us as i64;
        if origin_us.abs_diff(self.origin_us) > ROUNDING_US {
            self.origin_us = origin_us;
        }
    }

    pub fn session_us(&self, lsl_us: i64) -> i64 {
        lsl_us.saturating_sub(self.origin_us)
    }

    pub fn lsl_s(&self, session_us: i64) -> f64 {
        (self.origin_us + session_us) as f64 / 1e6
    }
}
