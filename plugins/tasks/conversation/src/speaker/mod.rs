//! Who is speaking: by the vibration of the wearer's head, by two audio channels, or by a held button.
//!
//! Each source tells a [`Floor`] who had it when. The floor then says whose a sentence was. All of it is pure.

mod imu;
mod vibration;

use std::collections::VecDeque;

pub use imu::{Sample, Span, read_file, read_stream, spans_of_file};
use serde::{Deserialize, Serialize};
pub use vibration::{Calibration, Energy, Vibration};

use crate::named::named;

/// Older spans are forgotten. A sentence arrives within seconds of its end.
const KEPT_US: u64 = 120_000_000;
/// Root mean square, of full scale. Below it a channel holds no speech.
const QUIET: f32 = 0.003;
/// 3 dB.
const LOUDER: f32 = 1.41;

named! {
    /// One side of a conversation.
    Party { Wearer = "wearer", Partner = "partner" }
}

named! {
    /// What tells the two apart.
    Sensor { Imu = "imu", Channels = "channels", Button = "button" }
}

/// Whose some speech was, for the record.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Attribution {
    /// Who had the floor for most of it.
    pub party: Party,
    /// How that is known.
    pub source: Sensor,
    /// Their part of the time in which anyone had it, from 0.5 to 1.
    pub share: f64,
}

/// Whose microphone is clearly the louder, by the wearer's and the partner's root mean square.
pub(crate) fn louder([wearer, partner]: [f32; 2]) -> Option<Party> {
    let is_clear = wearer.max(partner) > QUIET.max(LOUDER * wearer.min(partner));
    is_clear.then_some(if wearer > partner { Party::Wearer } else { Party::Partner })
}

/// Who had the floor lately, by one sensor. Times are microseconds on the clock of the speech.
#[derive(Debug, Clone)]
pub struct Floor {
    sensor: Sensor,
    /// Start, end and whose.
    spans: VecDeque<(u64, u64, Party)>,
}

impl Floor {
    /// With nothing known yet. A button counts as released.
    pub fn new(sensor: Sensor) -> Self {
        Self { sensor, spans: VecDeque::from_iter((sensor == Sensor::Button).then_some((0, u64::MAX, Party::Partner))) }
    }

    /// Takes a window of vibration. Whatever is said while the head is still is the partner's.
    pub fn feel(&mut self, energy: Energy, calibration: &Calibration) {
        self.note(energy.start_us, energy.end_us, calibration.party(energy));
    }

    /// Takes an edge of the button, which the wearer holds while they speak.
    pub fn press(&mut self, time_us: u64, is_down: bool) {
        self.note(time_us, u64::MAX, if is_down { Party::Wearer } else { Party::Partner });
    }

    /// `None` if the sensor told nothing about that time.
    pub fn who(&self, start_us: u64, end_us: u64) -> Option<Attribution> {
        let end_us = end_us.max(start_us.saturating_add(1));
        let time_of = |party| -> u64 {
            let own = self.spans.iter().filter(|span| span.2 == party);
            own.map(|(from, to, _)| end_us.min(*to).saturating_sub(start_us.max(*from))).sum()
        };
        let (wearer, partner) = (time_of(Party::Wearer), time_of(Party::Partner));
        let party = if wearer > partner { Party::Wearer } else { Party::Partner };
        let share = wearer.max(partner) as f64 / (wearer + partner) as f64;
        (wearer + partner > 0).then_some(Attribution { party, source: self.sensor, share })
    }

    pub(crate) fn note(&mut self, start_us: u64, end_us: u64, party: Party) {
        if let Some(last) = self.spans.back_mut() {
            last.1 = last.1.min(start_us);
        }
        while self.spans.pop_front_if(|span| span.1.saturating_add(KEPT_US) < start_us).is_some() {}
        self.spans.push_back((start_us, end_us, party));
    }
}
