//! How many ticks are due. Bevy's fixed step would drop whatever a frame takes beyond 250 ms.

use std::time::{Duration, Instant, SystemTime};

use sightline_tick::TICK_HZ;

/// A frame longer than this is a stall: the participant could not have been taking part.
const STALL: Duration = Duration::from_secs(5);

/// The most of a stall that is made up for with paused ticks.
const LONGEST: Duration = Duration::from_secs(600);

pub(crate) struct Clock {
    last: (Instant, SystemTime),
    /// The part of a tick that is left over, from -0.5 to 1.5.
    owed: f64,
}

impl Clock {
    pub(crate) fn new(now: Instant, wall: SystemTime) -> Self {
        Self { last: (now, wall), owed: 0.0 }
    }

    /// The ticks since the last call, and the length of the stall if there was one.
    pub(crate) fn advance(&mut self, now: Instant, wall: SystemTime, speed: f64) -> (u64, Option<Duration>) {
        let (before, wall_before) = std::mem::replace(&mut self.last, (now, wall));
        let passed = now.duration_since(before);
        let earned = passed.min(LONGEST).as_secs_f64() * speed * TICK_HZ as f64;
        let owed = self.owed + earned;
        // At the tick's own rate, a frame's jitter must not become two ticks and then none: held things would judder.
        let is_in_step = (0.7..1.3).contains(&earned) && (0.5..2.5).contains(&owed);
        let due = if is_in_step { 1.0 } else { owed.floor().max(0.0) };
        self.owed = owed - due;
        // On Linux only the wall clock shows that the machine slept. It never counts towards a duration.
        let gap = passed.max(wall.duration_since(wall_before).unwrap_or_default());
        (due as u64, (gap > STALL).then_some(gap))
    }

    /// The time of the last call on the recording's clock, which runs one tick behind so that a tick can hold what
    /// arrived during it. `next_us` is the time of the first of the `due` ticks.
    pub(crate) fn time_us(&self, next_us: u64, due: u64) -> u64 {
        next_us.saturating_add_signed(((due as f64 + self.owed - 1.0) * 1e6 / TICK_HZ as f64) as i64)
    }

    /// Any `instant` on the recording's clock, given the [`Clock::time_us`] of the last call.
    pub(crate) fn time_of(&self, instant: Instant, last_us: u64) -> u64 {
        let (later, earlier) = (instant.duration_since(self.last.0), self.last.0.duration_since(instant));
        (last_us + later.as_micros() as u64).saturating_sub(earlier.as_micros() as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_minute_holds_the_same_ticks_at_any_frame_rate() {
        for frame_ms in [4, 16, 300, 4000] {
            let (start, wall) = (Instant::now(), SystemTime::now());
            let mut clock = Clock::new(start, wall);
            let times = (1..=60_000 / frame_ms).map(|frame| Duration::from_millis(frame * frame_ms + 1));
            let frames: Vec<_> = times.map(|time| clock.advance(start + time, wall + time, 1.0)).collect();
            assert_eq!(frames.iter().map(|(ticks, _)| ticks).sum::<u64>(), 60 * TICK_HZ);
            assert!(frames.iter().all(|(_, stall)| stall.is_none()));
        }
    }

    #[test]
    fn a_jittery_90_hz_gives_one_tick_a_frame_and_samples_keep_their_own_time() {
        for (hz, steady) in [(90, true), (72, false), (120, false)] {
            let (start, wall) = (Instant::now(), SystemTime::now());
            let (mut clock, mut ticks) = (Clock::new(start, wall), 0);
            for frame in 1..=900_u64 {
                let time = Duration::from_micros(frame * 1_000_000 / hz + frame * 7919 % 2000 - 1000);
                let (due, _) = clock.advance(start + time, wall + time, 1.0);
                let stamp_us = clock.time_us(ticks * 1_000_000 / TICK_HZ, due);
                assert!(due == 1 || !steady, "{due} ticks in frame {frame}");
                assert!(frame < 3 || (stamp_us + 11_111).abs_diff(time.as_micros() as u64) <= 2);
                let [before, after] =
                    [start + time - Duration::from_millis(3), start + time + Duration::from_millis(20)];
                assert_eq!(clock.time_of(before, stamp_us), stamp_us.saturating_sub(3000));
                assert_eq!(clock.time_of(after, stamp_us), stamp_us + 20_000);
                ticks += due;
            }
            assert!(ticks.abs_diff(900 * TICK_HZ / hz) <= 1);
        }
    }

    #[test]
    fn a_freeze_and_a_sleep_are_stalls_and_the_wall_clock_adds_no_tick() {
        let (start, wall, seconds) = (Instant::now(), SystemTime::now(), Duration::from_secs);
        let after = |passed, wall_now| Clock::new(start, wall).advance(start + seconds(passed), wall_now, 1.0);
        assert_eq!(after(8, wall + seconds(8)), (8 * TICK_HZ, Some(seconds(8))));
        assert_eq!(after(1, wall + seconds(3600)), (TICK_HZ, Some(seconds(3600))));
        assert_eq!(after(1, wall - seconds(3600)), (TICK_HZ, None));
    }
}
