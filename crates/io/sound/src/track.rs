//! A ring of samples to add noise and tones to. What passes its end wraps round, which makes loops seamless.

use std::{f32::consts::TAU, ops::Range};

use libm::{expf, powf, sinf};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const RATE: f32 = crate::RATE_HZ as f32;

/// An exponential decay is inaudible after this many time constants.
const TAIL: f32 = 7.0;

pub(crate) struct Track {
    samples: Vec<f32>,
    rng: ChaCha8Rng,
}

impl Track {
    pub(crate) fn new(seconds: f32, seed: u64) -> Self {
        Self { samples: vec![0.0; count(seconds)], rng: ChaCha8Rng::seed_from_u64(seed) }
    }

    /// A number in a positive range, as likely in one octave as in another.
    pub(crate) fn pick(&mut self, range: Range<f32>) -> f32 {
        range.start * powf(range.end / range.start, self.rng.random())
    }

    /// Calls `event` at random moments, `rate_hz` times a second on average.
    pub(crate) fn scatter(&mut self, rate_hz: f32, mut event: impl FnMut(&mut Self, f32)) {
        let seconds = self.samples.len() as f32 / RATE;
        for _ in 0..(rate_hz * seconds) as usize {
            let at_s = self.rng.random_range(0.0..seconds);
            event(self, at_s);
        }
    }

    /// Noise throughout, which swells and sinks by the fraction `sway`.
    pub(crate) fn bed(&mut self, band_hz: Range<f32>, level: f32, sway: f32) {
        let length = self.samples.len();
        let noise = self.noise(length, band_hz);
        self.add(0.0, length, |index, _| {
            let turn = TAU * index as f32 / length as f32;
            noise[index] * level * (1.0 + sway * (sinf(3.0 * turn) + sinf(7.0 * turn + 1.0) + sinf(19.0 * turn)) / 3.0)
        });
    }

    /// Noise that rises and dies away.
    pub(crate) fn burst(&mut self, at_s: f32, band_hz: Range<f32>, attack_s: f32, decay_s: f32, level: f32) {
        let noise = self.noise(count(decay_s * TAIL), band_hz);
        self.add(at_s, noise.len(), |index, t| noise[index] * level * envelope(t, attack_s, decay_s));
    }

    /// A struck tone whose pitch changes by the fraction `glide` in each `decay_s`; a bubble's rises.
    pub(crate) fn ring(&mut self, at_s: f32, pitch_hz: f32, glide: f32, decay_s: f32, level: f32) {
        self.add(at_s, count(decay_s * TAIL), |_, t| {
            let phase = TAU * pitch_hz * t * (1.0 + glide * t / decay_s / 2.0);
            sinf(phase) * level * envelope(t, decay_s / 40.0, decay_s)
        });
    }

    /// As a loop of this root mean square. The loudest crackles are rounded off.
    pub(crate) fn looped(self, rms: f32) -> Vec<f32> {
        let gain = rms / root_mean_square(&self.samples);
        self.samples.iter().map(|sample| 0.5 * libm::tanhf(2.0 * sample * gain)).collect()
    }

    /// As a single sound of this peak.
    pub(crate) fn once(self, peak: f32) -> Vec<f32> {
        let gain = peak / self.samples.iter().fold(0.0, |most: f32, sample| most.max(sample.abs()));
        self.samples.iter().map(|sample| sample * gain).collect()
    }

    fn add(&mut self, at_s: f32, length: usize, sample: impl Fn(usize, f32) -> f32) {
        let (start, ring) = (count(at_s), self.samples.len());
        for index in 0..length {
            self.samples[(start + index) % ring] += sample(index, index as f32 / RATE);
        }
    }

    /// Band-limited, of root mean square 1, and seamless: the filters go round twice and the second round is kept.
    fn noise(&mut self, length: usize, band_hz: Range<f32>) -> Vec<f32> {
        let white: Vec<f32> = (0..length).map(|_| self.rng.random_range(-1.0..1.0)).collect();
        let [slow, fast] = [band_hz.start, band_hz.end].map(|corner_hz| 1.0 - expf(-TAU * corner_hz / RATE));
        let mut poles = [0.0; 4];
        let filter = |&input: &f32| {
            poles[0] += fast * (input - poles[0]);
            poles[1] += fast * (poles[0] - poles[1]);
            poles[2] += slow * (poles[1] - poles[2]);
            poles[3] += slow * (poles[1] - poles[2] - poles[3]);
            poles[1] - poles[2] - poles[3]
        };
        let noise = white.iter().chain(&white).map(filter).collect::<Vec<_>>().split_off(length);
        let rms = root_mean_square(&noise);
        noise.iter().map(|sample| sample / rms).collect()
    }
}

fn count(seconds: f32) -> usize {
    (seconds * RATE) as usize
}

fn envelope(t: f32, attack_s: f32, decay_s: f32) -> f32 {
    (1.0 - expf(-t / attack_s)) * expf(-t / decay_s)
}

fn root_mean_square(samples: &[f32]) -> f32 {
    (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
}
