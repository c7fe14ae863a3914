//! What an eye tracker does to a gaze, for a mouse or a simulated participant to suffer from too.

use std::{collections::VecDeque, f32::consts::TAU, fmt, str::FromStr};

use bevy_math::{Quat, Vec2, Vec3};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use sightline_files::suggest;
use sightline_tick::{Pose, Ray};

use crate::direction;

/// A dropout lasts as long as a blink: between these.
const DROPOUT_S: [f32; 2] = [0.05, 0.25];

/// The names of the fields of [`Flaws`], each with the most that it may be.
const KEYS: [(&str, f32); 4] =
    [("offset_deg", 20.0), ("jitter_deg", 5.0), ("delay_ms", 1000.0), ("dropouts_percent", 90.0)];

/// A tracker's flaws. It is written as `offset_deg=1,jitter_deg=0.2`, or `typical`, or `typical,delay_ms=80`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Flaws {
    /// A constant error, in a direction that is fixed in the head.
    pub offset_deg: f32,
    /// The standard deviation of white noise along each axis.
    pub jitter_deg: f32,
    /// How old each sample is.
    pub delay_ms: f32,
    /// The share of the time for which the gaze is lost.
    pub dropouts_percent: f32,
}

impl Flaws {
    /// About those of a headset's tracker.
    pub const TYPICAL: Self = Self { offset_deg: 1.0, jitter_deg: 0.15, delay_ms: 50.0, dropouts_percent: 3.0 };

    fn fields(&mut self) -> [&mut f32; 4] {
        [&mut self.offset_deg, &mut self.jitter_deg, &mut self.delay_ms, &mut self.dropouts_percent]
    }
}

impl FromStr for Flaws {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.to_lowercase();
        let parts = || text.split(',').map(str::trim);
        let mut flaws = if parts().any(|part| part == "typical") { Self::TYPICAL } else { Self::default() };
        for part in parts().filter(|part| *part != "typical") {
            let wrong = || format!("`{part}` is no flaw. Give `typical`, or such as offset_deg=1.5,delay_ms=50");
            let (name, value) =
                part.split_once('=').map(|(name, value)| (name.trim(), value.trim())).ok_or_else(wrong)?;
            let unknown = || format!("unknown flaw `{name}`. {}", suggest(name, KEYS.map(|(name, _)| name)));
            let at = KEYS.iter().position(|(known, _)| *known == name).ok_or_else(unknown)?;
            let value = value.parse().ok().filter(|value| (0.0..=KEYS[at].1).contains(value));
            *flaws.fields()[at] = value.ok_or_else(|| format!("give `{name}` a number from 0 to {}", KEYS[at].1))?;
        }
        Ok(flaws)
    }
}

impl fmt::Display for Flaws {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut flaws = *self;
        let parts = KEYS.iter().zip(flaws.fields()).map(|((name, _), value)| format!("{name}={value}"));
        f.write_str(&Vec::from_iter(parts).join(","))
    }
}

/// Measures a true gaze with some [`Flaws`]. The same seed and rays give the same measurements.
#[derive(Debug, Clone)]
pub struct FlawedTracker {
    flaws: Flaws,
    random: ChaCha8Rng,
    /// From the true gaze to the measured one, in the head.
    offset_deg: Vec2,
    /// The true gazes of the last delay, and the newest before those, each with the head's rotation.
    waiting: VecDeque<(u64, Quat, Option<Ray>)>,
    /// The dropout that is running or coming.
    dropout_us: Option<[u64; 2]>,
}

impl FlawedTracker {
    /// The seed decides the offset's direction, the noise and when the dropouts come.
    pub fn new(flaws: Flaws, seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let offset_deg = Vec2::from_angle(random.random::<f32>() * TAU) * flaws.offset_deg;
        Self { flaws, random, offset_deg, waiting: VecDeque::new(), dropout_us: None }
    }

    /// What the tracker says at `time_us`, with how old that is, if the gaze is then `ray`. Times must not fall.
    pub fn measure(&mut self, time_us: u64, head: Pose, ray: Option<Ray>) -> Option<(Ray, i32)> {
        let delay_us = (self.flaws.delay_ms * 1e3) as u64;
        self.waiting.push_back((time_us, head.rotation, ray));
        while self.waiting.get(1).is_some_and(|&(then_us, ..)| then_us + delay_us <= time_us) {
            self.waiting.pop_front();
        }
        let &(then_us, head, ray) = self.waiting.front()?;
        let noise_deg =
            Vec2::from([(); 2].map(|()| self.random.sample::<f32, _>(StandardNormal))) * self.flaws.jitter_deg;
        let is_lost = self.is_in_dropout(time_us) || then_us + delay_us > time_us;
        let ray = ray.filter(|_| !is_lost)?;
        let eye = head * Quat::from_rotation_arc(Vec3::NEG_Z, head.inverse() * ray.direction);
        let measured = Ray { direction: (eye * direction(self.offset_deg + noise_deg)).normalize(), ..ray };
        Some((measured, i32::try_from(time_us - then_us).unwrap_or(i32::MAX)))
    }

    fn is_in_dropout(&mut self, time_us: u64) -> bool {
        let share = self.flaws.dropouts_percent / 100.0;
        if share > 0.0 && self.dropout_us.is_none_or(|[_, end_us]| time_us >= end_us) {
            let length_s = self.random.random_range(DROPOUT_S[0]..DROPOUT_S[1]);
            let wait_s =
                self.random.random_range(0.2..1.8) * DROPOUT_S[0].midpoint(DROPOUT_S[1]) * (1.0 - share) / share;
            self.dropout_us =
                Some([wait_s, wait_s + length_s].map(|after_s| time_us.saturating_add((after_s * 1e6) as u64)));
        }
        self.dropout_us.is_some_and(|[start_us, _]| time_us >= start_us)
    }
}
