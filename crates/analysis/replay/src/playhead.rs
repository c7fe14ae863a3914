//! Where playing has got to.

use std::{ops::RangeInclusive, time::Duration};

use sightline_tick::{TICK_HZ, seconds};

/// A place in a recording, and how it moves.
#[derive(Debug, Clone, PartialEq)]
pub struct Playhead {
    /// In ticks, with the fraction that slow playing needs.
    place: f64,
    last: u64,
    speed: f64,
    playing: bool,
    jumps: u64,
}

impl Playhead {
    /// From the slowest to the fastest.
    pub const SPEEDS: RangeInclusive<f64> = 0.1..=16.0;

    /// Paused at the start of a recording of this length.
    pub fn new(ticks: u64) -> Self {
        Self { place: 0.0, last: ticks.saturating_sub(1), speed: 1.0, playing: false, jumps: 0 }
    }

    /// The tick that is on show at a time.
    pub fn tick_at(time_s: f64) -> u64 {
        // The time of a tick, divided and multiplied again, must not fall just short of it.
        (time_s * TICK_HZ as f64 + 1e-6) as u64
    }

    /// The tick on show.
    pub fn tick(&self) -> u64 {
        Self::tick_at(self.time_s())
    }

    /// The time since the recording began.
    pub fn time_s(&self) -> f64 {
        self.place / TICK_HZ as f64
    }

    /// The recording's last tick.
    pub fn last(&self) -> u64 {
        self.last
    }

    /// How many times faster than life it plays.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// Whether it moves with the clock.
    pub fn is_playing(&self) -> bool {
        self.playing
    }

    /// Counts all changes but the passing of time. Sound starts afresh after each.
    pub fn jumps(&self) -> u64 {
        self.jumps
    }

    /// Sets the speed, within [`Playhead::SPEEDS`].
    pub fn set_speed(&mut self, speed: f64) {
        (self.speed, self.jumps) = (speed.max(*Self::SPEEDS.start()).min(*Self::SPEEDS.end()), self.jumps + 1);
    }

    /// Plays or pauses. Playing from the end starts over.
    pub fn set_playing(&mut self, playing: bool) {
        if playing && self.tick() == self.last {
            self.place = 0.0;
        }
        (self.playing, self.jumps) = (playing, self.jumps + 1);
    }

    /// Goes to a tick, or to the nearest that there is.
    pub fn seek(&mut self, tick: u64) {
        (self.place, self.jumps) = (tick.min(self.last) as f64, self.jumps + 1);
    }

    /// Goes so many ticks on, or back.
    pub fn skip(&mut self, ticks: i64) {
        self.seek(self.tick().saturating_add_signed(ticks));
    }

    /// Lets real time pass. It pauses at the end.
    pub fn advance(&mut self, elapsed: Duration) {
        if self.playing {
            self.place = (self.place + elapsed.as_secs_f64() * self.speed * TICK_HZ as f64).min(self.last as f64);
            self.playing = self.place < self.last as f64;
        }
    }
}

/// A tick's time as `m:ss` or `h:mm:ss`, with so many decimals.
pub fn clock(tick: u64, decimals: u32) -> String {
    let whole = tick / TICK_HZ;
    let (hours, minutes, second) = (whole / 3600, whole / 60 % 60, whole % 60);
    let text = if hours > 0 { format!("{hours}:{minutes:02}:{second:02}") } else { format!("{minutes}:{second:02}") };
    let fraction = (seconds(tick % TICK_HZ) * 10_f64.powi(decimals as i32) + 1e-6) as u64;
    if decimals == 0 { text } else { format!("{text}.{fraction:0width$}", width = decimals as usize) }
}
