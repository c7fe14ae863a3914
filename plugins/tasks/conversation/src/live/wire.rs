//! What passes between a trial and its aide. A recording holds the news as inputs.

use serde::{Deserialize, Serialize};
use serde_json::json;
use sightline_tick::Signal;
use sightline_trial::Signals;

use crate::{Advice, Cues, Meeting, Party, Query, Turn};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Order {
    Begin(Box<Beginning>),
    Ask(Box<Query>),
    /// For learning, however the conversation ends.
    Said(Turn),
    End,
}

impl Order {
    pub fn send(&self, signals: &mut Signals) {
        signals.push(Signal::Tell(json!(self)));
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Beginning {
    /// With none, nothing is suggested or learned.
    pub meeting: Option<Meeting>,
    pub sensors: Sensors,
    /// The partner says the same every time.
    pub is_scripted: bool,
    /// The settings `cache` and `memory`.
    pub stores: [Option<String>; 2],
}

/// Paths are as the study gives them.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Sensors {
    pub video: Option<String>,
    pub webcam: Option<String>,
    /// What either sees across the longer side of its picture, if that is not the usual.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub view_deg: Option<f32>,
    pub floor: FloorSensor,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) enum FloorSensor {
    #[default]
    Button,
    /// Of this audio file, or else of the microphone. The first is the wearer's.
    Channels(Option<String>),
    /// With the seconds in which the wearer speaks, and is silent.
    ImuFile(String, [[f64; 2]; 2]),
    ImuStream(String),
}

/// A time is from the start of a file. With none, it is now.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum News {
    Advice(Advice),
    /// A query got no advice.
    Unanswered(String),
    Cues(Option<u64>, Cues),
    /// Who had the floor for so long, up to that time.
    Floor {
        until_us: Option<u64>,
        length_us: u64,
        party: Party,
    },
    /// The head's vibration over the last so many microseconds.
    Vibration {
        length_us: u64,
        energy: f64,
    },
    /// Facts that are now stored.
    Learned(Vec<(Party, String)>),
    /// A sensor, the memory or the weather has failed: the cause, and the remedy on a second line.
    Trouble(String),
}
