//! Whose each sentence is, by whichever sensor there is, and the calibration of a live accelerometer.

use std::collections::VecDeque;

use serde_json::json;
use sightline_tick::Signal;

use super::wire::FloorSensor;
use crate::{
    Party,
    speaker::{Calibration, Energy, Floor, Sensor},
};

/// Of each half of a calibration: the time to read its words, and its whole length.
const READ_US: u64 = 1_500_000;
const HALF_US: u64 = 6_500_000;
/// After so many, the button takes the accelerometer's place.
const MOST_TRIES: u8 = 2;

pub(super) struct Ears {
    pub sensor: Sensor,
    floor: Floor,
    /// Spans of a file that have not begun.
    coming: VecDeque<(u64, u64, Party)>,
    calibration: Option<Calibration>,
    calibrating: Option<Calibrating>,
}

#[derive(Default)]
struct Calibrating {
    since_us: u64,
    failures: u8,
    /// While speaking, and while silent.
    energies: [Vec<Energy>; 2],
}

impl Ears {
    pub fn new(floor: &FloorSensor) -> Self {
        let sensor = match floor {
            FloorSensor::Button => Sensor::Button,
            FloorSensor::Channels(_) => Sensor::Channels,
            FloorSensor::ImuFile(..) | FloorSensor::ImuStream(_) => Sensor::Imu,
        };
        let calibrating = matches!(floor, FloorSensor::ImuStream(_)).then(Calibrating::default);
        Self { sensor, floor: Floor::new(sensor), coming: VecDeque::new(), calibration: None, calibrating }
    }

    /// What the wearer is to do, until the calibration is over.
    pub fn instruction(&self, now_us: u64) -> Option<&'static str> {
        let is_first_half = now_us < self.calibrating.as_ref()?.since_us + HALF_US;
        Some(if is_first_half {
            "To set up, count aloud from one until this changes."
        } else {
            "Now be silent, and keep your head as usual."
        })
    }

    pub fn press(&mut self, time_us: u64, is_down: bool) {
        if self.sensor == Sensor::Button {
            self.floor.press(time_us, is_down);
        }
    }

    pub fn note(&mut self, until_us: u64, length_us: u64, party: Party) {
        self.coming.extend((length_us > 0).then_some((until_us.saturating_sub(length_us), until_us, party)));
    }

    pub fn feel(&mut self, now_us: u64, length_us: u64, value: f64) {
        let energy = Energy { start_us: now_us.saturating_sub(length_us), end_us: now_us, value };
        match (&mut self.calibrating, &self.calibration) {
            (Some(Calibrating { since_us, energies, .. }), _) if (now_us - *since_us) % HALF_US > READ_US => {
                energies[usize::from(now_us >= *since_us + HALF_US)].push(energy);
            }
            (None, Some(calibration)) => self.floor.feel(energy, calibration),
            _ => {}
        }
    }

    pub fn advance(&mut self, now_us: u64, signals: &mut Vec<Signal>) {
        while let Some((start_us, end_us, party)) = self.coming.pop_front_if(|span| span.0 <= now_us) {
            self.floor.note(start_us, end_us, party);
        }
        let Some(over) = self.calibrating.take_if(|it| now_us >= it.since_us + 2 * HALF_US) else { return };
        let found = Calibration::find(&over.energies[0], &over.energies[1]);
        match &found {
            Ok(calibration) => self.calibration = Some(*calibration),
            Err(_) if over.failures + 1 < MOST_TRIES => {
                self.calibrating =
                    Some(Calibrating { since_us: now_us, failures: over.failures + 1, ..Calibrating::default() });
            }
            Err(_) => *self = Self::new(&FloorSensor::Button),
        }
        let failure = found.as_ref().err().map(|(cause, _)| cause.clone());
        signals.push(Signal::Event {
            kind: "imu_calibrated",
            data: json!({ "calibration": found.ok(), "failure": failure, "source": self.sensor }),
        });
    }

    /// With how that is known. What no sensor tells of is taken for the partner's.
    pub fn who(&self, start_us: u64, end_us: u64) -> (Party, &'static str) {
        self.floor.who(start_us, end_us).map_or((Party::Partner, "none"), |found| (found.party, found.source.name()))
    }
}
