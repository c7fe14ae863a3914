//! What a pilot records in place of a stream: signals that wander, and that have nothing to do with any condition.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sightline_design::{Simulation, WantedStream};
use sightline_recording::{Channel, Samples, StreamInfo};
use sightline_session::{Participant, Session};
use sightline_tick::InputFrame;

use crate::{finding::make_unique, inflow::reading};

/// The time in which a signal forgets most of where it was.
const MEMORY_S: f64 = 20.0;
const BLOCK_US: i64 = 100_000;

pub(crate) struct SimulatedStream {
    info: Arc<StreamInfo>,
    simulation: Simulation,
    is_read: bool,
    random: ChaCha8Rng,
    /// Each channel's distance from the mean, in standard deviations.
    levels: Vec<f64>,
    made: u64,
    waiting: Samples,
}

/// With a mean of 0 and a variance of 1.
fn noise(random: &mut ChaCha8Rng) -> f64 {
    (0..3).map(|_| random.random_range(-1.0..1.0)).sum()
}

impl SimulatedStream {
    pub fn new(wanted: &WantedStream, participant: &Participant) -> Self {
        let mut labels = wanted.channels.clone();
        for needed in wanted.needed_channels() {
            labels.extend((!labels.iter().any(|label| label.eq_ignore_ascii_case(needed))).then(|| needed.clone()));
        }
        labels.resize(labels.len().max(1), String::new());
        let mut channels = Vec::from_iter(labels.into_iter().map(|label| Channel { label, unit: String::new() }));
        make_unique(&mut channels);
        let names = participant.id.as_str().bytes().chain(wanted.name.bytes());
        let seed = names.fold(participant.seed, |seed, byte| (seed ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let levels = channels.iter().map(|_| noise(&mut random)).collect();
        let kind = wanted.properties.iter().find(|(key, _)| *key == "type").map(|(_, kind)| kind.clone());
        let info = StreamInfo {
            stream: wanted.name.clone(),
            name: format!("Simulated {}", wanted.name),
            kind: kind.unwrap_or_default(),
            rate_hz: wanted.simulation.rate_hz,
            channels,
            ..StreamInfo::default()
        };
        let (simulation, is_read) = (wanted.simulation, wanted.is_read);
        Self { info: Arc::new(info), simulation, is_read, random, levels, made: 0, waiting: Samples::default() }
    }

    /// Makes the samples up to the next tick, records them, and gives the task the latest.
    pub fn pass_on(&mut self, frame: &mut InputFrame, session: &Session) {
        let (Simulation { rate_hz, mean, sd }, now_us, before) = (self.simulation, session.time_us() as i64, self.made);
        let time_us = |sample: u64| (sample as f64 * 1e6 / rate_hz) as i64;
        let value = |level: &f64| f64::from((mean + sd * level) as f32);
        let kept = 1.0 / (1.0 + 1.0 / (rate_hz * MEMORY_S));
        while time_us(self.made) <= now_us {
            self.levels
                .iter_mut()
                .for_each(|it| *it = kept * *it + (1.0 - kept * kept).sqrt() * noise(&mut self.random));
            self.waiting.times_us.push(time_us(self.made));
            self.waiting.numbers.extend(self.levels.iter().map(value));
            self.made += 1;
        }
        if self.is_read && session.trial().is_some() && (self.made > before || session.progress().trial_begins) {
            frame.readings.push(reading(&self.info, time_us(self.made - 1), self.levels.iter().map(value)));
        }
        if self.waiting.times_us.first().is_some_and(|first| now_us - first >= BLOCK_US) {
            self.record(session);
        }
    }

    pub fn record(&mut self, session: &Session) {
        session.record_samples(&self.info, std::mem::take(&mut self.waiting));
    }
}
