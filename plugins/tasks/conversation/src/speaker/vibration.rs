//! The energy of an accelerometer from 3 to 10 Hz, and the threshold above which the wearer is speaking.

use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

use super::{Party, Sample};

const BAND_HZ: [f64; 2] = [3.0, 10.0];
/// The two stages of a Butterworth filter of the fourth order.
const DAMPINGS: [f64; 2] = [1.847_759, 0.765_367];
const WINDOW_US: u64 = 300_000;
/// Slower samples do not hold the band.
pub(super) const LONGEST_STEP_US: u64 = 41_000;
/// After a longer silence of the sensor, the filters start afresh.
const GAP_US: u64 = 150_000;
/// Of each kind, for a calibration: a second and a half.
const LEAST_WINDOWS: usize = 5;
const LEAST_ACCURACY: f64 = 0.8;

/// The vibration in one window of 300 ms.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Energy {
    /// On the clock of the samples.
    pub start_us: u64,
    /// Likewise.
    pub end_us: u64,
    /// The mean square in the band, summed over the axes, in the square of the sensor's unit.
    pub value: f64,
}

/// Turns samples into energies. They may come unevenly.
#[derive(Debug, Clone, Default)]
pub struct Vibration {
    /// The first sample, which stands for gravity, and the time of the last.
    run: Option<(Sample, u64)>,
    /// By axis, edge of the band and stage: a state-variable filter's two integrators.
    states: [[[[f64; 2]; 2]; 2]; 3],
    start_us: u64,
    sum: f64,
}

impl Vibration {
    /// Takes the next sample, and gives the window that it completes.
    pub fn feel(&mut self, sample: Sample) -> Option<Energy> {
        let time_us = sample.time_us;
        let Some((first, last_us)) = self.run.filter(|(_, last_us)| time_us.abs_diff(*last_us) <= GAP_US) else {
            *self = Self { run: Some((sample, time_us)), start_us: time_us, ..Self::default() };
            return None;
        };
        let step_us = time_us.checked_sub(last_us).filter(|step_us| *step_us > 0)?;
        self.run = Some((first, time_us));
        let gains = BAND_HZ.map(|hertz| libm::tan(PI * hertz * step_us.min(LONGEST_STEP_US) as f64 / 1e6));
        for (axis, edges) in self.states.iter_mut().enumerate() {
            let mut value = sample.acceleration[axis] - first.acceleration[axis];
            for (edge, (stages, gain)) in edges.iter_mut().zip(gains).enumerate() {
                for (state, damping) in stages.iter_mut().zip(DAMPINGS) {
                    let high = (value - (damping + gain) * state[0] - state[1]) / (1.0 + gain * (damping + gain));
                    let band = gain * high + state[0];
                    let low = gain * band + state[1];
                    *state = [band + gain * high, low + gain * band];
                    value = [high, low][edge];
                }
            }
            self.sum += value * value * step_us as f64;
        }
        (time_us - self.start_us >= WINDOW_US).then(|| {
            let start_us = std::mem::replace(&mut self.start_us, time_us);
            Energy { start_us, end_us: time_us, value: std::mem::take(&mut self.sum) / (time_us - start_us) as f64 }
        })
    }
}

/// The threshold of one wearer and one sensor.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// As [`Energy::value`].
    pub threshold: f64,
    /// The mean of the shares of speaking and of silent windows that it gets right, in the calibration itself.
    pub accuracy: f64,
    /// The share of its silent windows that are taken for the wearer's speech.
    #[serde(default)]
    pub false_accept_rate: f64,
    /// The share of its speaking windows that are not.
    #[serde(default)]
    pub false_reject_rate: f64,
}

impl Calibration {
    /// The threshold that best separates windows in which the wearer spoke from those in which they did not. Fails
    /// with the cause and the remedy.
    pub fn find(speaking: &[Energy], silent: &[Energy]) -> Result<Self, (String, &'static str)> {
        if speaking.len().min(silent.len()) < LEAST_WINDOWS {
            let cause = "the calibration has less than 1.5 s of speech or of silence";
            return Err((cause.into(), "Give about five seconds of each."));
        }
        let mut values = Vec::from_iter(speaking.iter().chain(silent).map(|energy| energy.value));
        values.sort_by(f64::total_cmp);
        let candidates = values.windows(2).map(|pair| {
            // Energies spread by factors, so the middle is the geometric one.
            let threshold = (pair[0].max(1e-4 * pair[1]) * pair[1]).sqrt();
            let above = |all: &[Energy]| all.iter().filter(|it| it.value > threshold).count() as f64 / all.len() as f64;
            let (found, false_accept_rate) = (above(speaking), above(silent));
            let accuracy = (found + 1.0 - false_accept_rate) / 2.0;
            Self { threshold, accuracy, false_accept_rate, false_reject_rate: 1.0 - found }
        });
        let best = candidates.max_by(|a, b| a.accuracy.total_cmp(&b.accuracy));
        best.filter(|best| best.accuracy >= LEAST_ACCURACY).ok_or_else(|| {
            let percent = 100.0 * best.map_or(0.0, |best| best.accuracy);
            let cause = format!("vibration does not tell speech from silence: at best {percent:.0}% are right");
            (cause, "Fit the sensor tightly, keep the head still, and calibrate again; or use a button.")
        })
    }

    /// Whose speech in this window would be.
    pub fn party(&self, energy: Energy) -> Party {
        if energy.value > self.threshold { Party::Wearer } else { Party::Partner }
    }
}
