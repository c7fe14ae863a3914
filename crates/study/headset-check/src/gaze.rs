//! The step for the eye tracker: a study's validation, and how often and how late its samples come.

use serde_json::json;
use sightline_gaze::{Limits, Quality, Validation};
use sightline_headset::Tracking;
use sightline_session::DISTANCE_M;

use crate::{Finding, State, report::quantile};

/// Fewer samples miss short fixations, and older ones make a choice by gaze lag.
const LEAST_HZ: f64 = 28.0;
const OLDEST_MS: f64 = 60.0;

pub(crate) struct GazeStep {
    pub validation: Validation,
    seconds: f64,
    last_ns: Option<i64>,
    samples: u32,
    /// Of each sample that had the tracker's own time, when it was first read.
    ages_ms: Vec<f64>,
}

impl GazeStep {
    pub fn new() -> Self {
        let validation = Validation::new(Limits::default(), DISTANCE_M);
        Self { validation, seconds: 0.0, last_ns: None, samples: 0, ages_ms: Vec::new() }
    }

    pub fn take_in(&mut self, tracking: &Tracking) {
        self.seconds += f64::from(tracking.passed_s);
        let Some(eye) = tracking.fresh_eye().filter(|eye| self.last_ns != Some(eye.measured_ns)) else { return };
        (self.last_ns, self.samples) = (Some(eye.measured_ns), self.samples + 1);
        self.ages_ms.extend(eye.is_timed.then(|| (tracking.read_ns - eye.measured_ns) as f64 / 1e6));
    }

    pub fn finding(&self, quality: &Quality) -> Finding {
        let (rate_hz, age_ms) = (f64::from(self.samples) / self.seconds, quantile(&self.ages_ms, 0.5));
        let accuracy = quality.accuracy_deg.map_or("No accuracy could be measured".into(), |accuracy_deg| {
            format!("The gaze is {accuracy_deg:.1}° off on average")
        });
        let age = age_ms.map_or("and the runtime does not tell their age".into(), |ms| format!("each {ms:.0} ms old"));
        let found = format!("{accuracy}. {rate_hz:.0} samples come a second, {age}.");
        let limited = |remedy| Finding::new(State::Limited, &found, remedy);
        let finding = match age_ms {
            _ if !quality.faults.is_empty() => {
                let remedies = Vec::from_iter(quality.faults.iter().map(ToString::to_string));
                Finding::new(State::Failed, &found, remedies.join(" "))
            }
            _ if rate_hz < LEAST_HZ => limited("Short fixations will be missed. Mend any dropped frames first."),
            Some(ms) if ms > OLDEST_MS => limited("Choosing by gaze will lag. Use a cable, and update the runtime."),
            Some(_) => Finding::ok(&found),
            None => limited("Gaze times will be late by the tracker's delay, so do not report latencies of the eyes."),
        };
        Finding { figures: json!({ "rate_hz": rate_hz, "age_ms": age_ms, "validation": quality }), ..finding }
    }
}

pub(crate) fn no_tracker() -> Finding {
    let remedy = "Studies that require eye gaze will not start. If the headset has a tracker, switch it on there and in \
        the runtime, allow Sightline to use it, and calibrate it.";
    Finding::new(State::Limited, "No eye tracker sends anything, so the head stands in for the eyes.", remedy)
}
