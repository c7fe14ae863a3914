//! The step for the picture: what a frame costs, and how many the display misses.

use std::time::Duration;

use serde_json::{Value, json};
use sightline_headset::Tracking;
use sightline_settings::Quality;

use crate::{Finding, State, report::quantile};

/// The share of the display's refreshes that may go without a new picture.
const MOST_DROPPED_PERCENT: f64 = 1.0;

/// At one quality.
pub(crate) struct Frames {
    pub quality: Quality,
    refresh_hz: f32,
    shown: u64,
    dropped: u64,
    /// The processor's and the GPU's.
    times_ms: [Vec<f64>; 2],
}

impl Frames {
    pub fn new(quality: Quality) -> Self {
        Self { quality, refresh_hz: 0.0, shown: 0, dropped: 0, times_ms: Default::default() }
    }

    pub fn take_in(&mut self, tracking: &Tracking, times: &[Vec<Duration>; 2]) {
        self.refresh_hz = tracking.refresh_hz;
        (self.shown, self.dropped) = (self.shown + 1, self.dropped + u64::from(tracking.dropped_frames));
        for (all, new) in self.times_ms.iter_mut().zip(times) {
            all.extend(new.iter().map(|time| time.as_secs_f64() * 1e3));
        }
    }

    pub fn drops_too_many(&self) -> bool {
        self.dropped_percent() > MOST_DROPPED_PERCENT
    }

    fn dropped_percent(&self) -> f64 {
        100.0 * self.dropped as f64 / (self.shown + self.dropped).max(1) as f64
    }

    /// The median and the 99th percentile, of the processor and of the GPU.
    fn costs_ms(&self) -> [Option<(f64, f64)>; 2] {
        self.times_ms.each_ref().map(|times| quantile(times, 0.5).zip(quantile(times, 0.99)))
    }

    pub fn figures(&self) -> Value {
        let [cpu, gpu] = self.costs_ms().map(|cost| cost.map(|(median, p99)| json!({ "median": median, "p99": p99 })));
        json!({
            "quality": self.quality.to_string(),
            "refresh_hz": self.refresh_hz,
            "shown": self.shown,
            "dropped": self.dropped,
            "cpu_ms": cpu,
            "gpu_ms": gpu,
        })
    }

    pub fn finding(&self, is_software: bool) -> Finding {
        let (budget_ms, costs) = (1e3 / f64::from(self.refresh_hz), self.costs_ms());
        let [cpu, gpu] = costs.map(|cost| {
            cost.map_or("an unknown time".into(), |(median, p99)| format!("{median:.1} ms (99%: {p99:.1})"))
        });
        let found = format!(
            "At {} quality and {:.0} Hz, {:.1}% were dropped. Of its {budget_ms:.1} ms, a frame takes the processor \
             {cpu} and the GPU {gpu}.",
            self.quality,
            self.refresh_hz,
            self.dropped_percent(),
        );
        let remedy = match costs.map(|cost| cost.is_some_and(|(_, p99)| p99 > budget_ms)) {
            _ if is_software => {
                "There is no GPU. Install the graphics card's driver, and connect the headset to that card."
            }
            _ if !self.drops_too_many() => return Finding::ok(found),
            // The processor's time includes any wait for the GPU.
            [_, true] => {
                "The GPU is too slow. Lower the resolution or the refresh rate in the runtime, or the quality here."
            }
            [true, _] => {
                "The processor is too slow. Close other programs, plug a laptop in, and use a release build. Or lower the \
                 refresh rate in the runtime, or the quality here."
            }
            _ => {
                "Each kept within its time, but the runtime needs some too. Lower its resolution, switch off its motion \
                 smoothing, and use a cable. Or lower the quality here."
            }
        };
        Finding::new(State::Failed, found, remedy)
    }
}
