//! Sound of any rate and channel count, as the frames that the rest works on.

use std::{ops::RangeInclusive, time::Duration};

use rubato::{Fft, FixedSync, Resampler, audioadapter_buffers::direct::InterleavedSlice};

use crate::mixer::{Mixer, bounded};

pub(crate) const RATE_HZ: usize = 16_000;
pub(crate) const FRAME_SAMPLES: usize = 256;
pub(crate) const FRAME_US: u64 = 16_000;

const RATES_HZ: RangeInclusive<u32> = 1_000..=768_000;

/// 16 ms of mono sound, from -1 to 1. Times are counted in frames.
pub(crate) type Frame = [f32; FRAME_SAMPLES];

/// The frames in so many milliseconds.
pub(crate) const fn frames(milliseconds: u64) -> u64 {
    milliseconds * 1000 / FRAME_US
}

pub(crate) const fn duration(frames: u64) -> Duration {
    Duration::from_micros(frames * FRAME_US)
}

pub(crate) fn power(frame: &Frame) -> f32 {
    frame.iter().map(|sample| sample * sample).sum::<f32>() / FRAME_SAMPLES as f32
}

/// Relative to full scale. Digital silence is -100.
pub(crate) fn decibels(power: f32) -> f32 {
    10.0 * power.max(1e-10).log10()
}

/// Mixes down and resamples, with no shift in time.
pub(crate) struct Framer {
    pub(crate) rate_hz: u32,
    mixer: Mixer,
    resampler: Option<Fft<f32>>,
    /// What is left of the resampler's delay.
    to_skip: usize,
    mixed: Vec<f32>,
    resampled: Vec<f32>,
}

impl Framer {
    pub(crate) fn new(rate_hz: u32) -> Result<Self, String> {
        if !RATES_HZ.contains(&rate_hz) {
            return Err(format!("its rate of {rate_hz} Hz is not from {} to {}", RATES_HZ.start(), RATES_HZ.end()));
        }
        let rate = rate_hz as usize;
        let resampler = (rate != RATE_HZ).then(|| Fft::new(rate, RATE_HZ, rate / 50, 1, FixedSync::Both));
        let resampler = resampler.transpose().map_err(|error| error.to_string())?;
        let to_skip = resampler.as_ref().map_or(0, Resampler::output_delay);
        Ok(Self { rate_hz, mixer: Mixer::default(), resampler, to_skip, mixed: Vec::new(), resampled: Vec::new() })
    }

    /// Takes interleaved samples, and gives the frames that they complete.
    pub(crate) fn push(&mut self, samples: &[f32], channels: usize) -> Vec<Frame> {
        self.mixed.extend(self.mixer.mix(samples, channels, self.rate_hz));
        match &mut self.resampler {
            None => self.resampled.append(&mut self.mixed),
            Some(resampler) => {
                let length = resampler.input_frames_next();
                for chunk in self.mixed.chunks_exact(length) {
                    let input = InterleavedSlice::new(chunk, 1, length).expect("the chunk has that length");
                    let output = resampler.process(&input, None).expect("it asked for that length").take_data();
                    let skipped = self.to_skip.min(output.len());
                    self.resampled.extend(output[skipped..].iter().copied().map(bounded));
                    self.to_skip -= skipped;
                }
                self.mixed.drain(..self.mixed.len() / length * length);
            }
        }
        let whole = self.resampled.as_chunks().0.to_vec();
        self.resampled.drain(..whole.len() * FRAME_SAMPLES);
        whole
    }

    /// What is still held back, followed by a little silence.
    pub(crate) fn finish(mut self) -> Vec<Frame> {
        let held = self.resampler.as_ref().map_or(0, |resampler| 2 * resampler.input_frames_next());
        self.push(&vec![0.0; held + self.rate_hz as usize * FRAME_SAMPLES / RATE_HZ], 1)
    }
}
