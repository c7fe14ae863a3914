//! How many ticks are due. Bevy's fixed step would drop whatever a frame takes beyond 250 ms.

use std::time::{Duration, Instant, SystemTime};

use sightline_tick::TICK_HZ;

/// A frame longer than this is a stall: the participant could not have been taking part.
const STALL: Duration = Duration::from_secs(5);

/// The most of a stall that is made up for with paused ticks.
const LONGEST: Duration = Duration::from_secs(600);

pub(crate) struct Clock {
    last: (Instant, SystemTime),
    /// The part of a tick that is left over.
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
        let due = self.owed + passed.min(LONGEST).as_secs_f64() * speed * TICK_HZ as f64;
        self.owed = due.fract();
        // On Linux only the wall clock shows that the machine slept. It never counts towards a duration.
        let gap = passed.max(wall.duration_since(wall_before).unwrap_or_default());
        (due as u64, (gap > STALL).then_some(gap))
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
    fn a_freeze_and_a_sleep_are_stalls_and_the_wall_clock_adds_no_tick() {
        let (start, wall, seconds) = (Instant::now(), SystemTime::now(), Duration::from_secs);
        let after = |passed, wall_now| Clock::new(start, wall).advance(start + seconds(passed), wall_now, 1.0);
        assert_eq!(after(8, wall + seconds(8)), (8 * TICK_HZ, Some(seconds(8))));
        assert_eq!(after(1, wall + seconds(3600)), (TICK_HZ, Some(seconds(3600))));
        assert_eq!(after(1, wall - seconds(3600)), (TICK_HZ, None));
    }
}
