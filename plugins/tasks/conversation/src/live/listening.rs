//! Whose each sentence is, by whichever sensor there is, and the calibration of a live accelerometer.

use std::collections::VecDeque;

use bevy_ecs::prelude::*;
use serde_json::json;
use sightline_tick::{Button, Command, Signal};
use sightline_trial::{Clock, Frame, Signals};

use super::{
    task::{Rules, Voices},
    wire::FloorSensor,
};
use crate::{
    Party,
    speaker::{Calibration, Energy, Floor, Sensor},
};

/// Of each half of a calibration: the time to read its words, and its whole length.
const READ_US: u64 = 1_500_000;
const HALF_US: u64 = 6_500_000;
/// After so many, the button takes the accelerometer's place.
const MOST_TRIES: u8 = 2;

/// The button that the wearer holds while they speak.
#[derive(Component, Debug, Default)]
pub(super) struct TalkButton {
    pub is_held: bool,
}

#[derive(Component)]
pub(super) struct Ears {
    pub sensor: Sensor,
    /// What was said before this was only for the calibration.
    pub calibrated_us: u64,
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
        let floor = Floor::new(sensor);
        Self { sensor, calibrated_us: 0, floor, coming: VecDeque::new(), calibration: None, calibrating }
    }

    pub fn is_calibrating(&self) -> bool {
        self.calibrating.is_some()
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

    fn press(&mut self, time_us: u64, is_down: bool) {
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

    fn advance(&mut self, now_us: u64, signals: &mut Vec<Signal>) {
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
            Err(_) => *self = Self { calibrated_us: self.calibrated_us, ..Self::new(&FloorSensor::Button) },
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

pub(super) fn hold_button(
    frame: Res<Frame>,
    clock: Res<Clock>,
    rules: Res<Rules>,
    wearer: Single<(&mut TalkButton, &mut Ears)>,
    mut signals: ResMut<Signals>,
) {
    let (mut button, mut ears) = wearer.into_inner();
    for edge in frame.edges.iter().filter(|edge| edge.button == Button::Ask) {
        button.is_held = edge.pressed;
        ears.press(edge.time_us, edge.pressed);
        // So that no sentence runs from one party's words into the other's.
        let parts = matches!(rules.voices, Voices::Microphone) && ears.sensor == Sensor::Button;
        signals.extend(parts.then_some(Signal::Settle(edge.time_us)));
    }
    if frame.commands.contains(&Command::Resume) && std::mem::take(&mut button.is_held) {
        ears.press(clock.now_us(), false);
    }
}

pub(super) fn follow_floor(clock: Res<Clock>, mut ears: Single<&mut Ears>, mut signals: ResMut<Signals>) {
    ears.advance(clock.now_us(), &mut signals);
    if ears.is_calibrating() {
        ears.calibrated_us = clock.now_us();
    }
}
