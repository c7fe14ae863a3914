//! What a script tells the engine, as `python/sightline/trial.py` writes it. That has checked each value.

use bevy_math::Vec3;
use serde::Deserialize;
use serde_json::Value;

/// All that a script did between two waits.
#[derive(Debug, Deserialize)]
pub struct Answer {
    /// That of the order which woke it.
    pub tick: u64,
    pub commands: Vec<Command>,
    pub memory: Option<Value>,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    Show(Show),
    Change(Change),
    Panel(Layout),
    Close { id: u32 },
    Clear,
    Play { sound: String, at: Vec3 },
    Say { text: String },
    Ask { prompt: String, system: Option<String>, max_tokens: u32, deadline_s: f64 },
    Event { kind: String, data: Value },
    Measure { name: String, value: Option<f64> },
    Wait(Wait),
    Finish,
}

#[derive(Debug, Deserialize)]
pub struct Show {
    pub id: u32,
    pub model: String,
    pub name: String,
    pub colour: Option<String>,
    pub at: Vec3,
    /// Its longest side, or all three, or none for its own size.
    pub size: Vec<f32>,
    pub is_graspable: bool,
}

#[derive(Debug, Deserialize)]
pub struct Change {
    pub id: u32,
    pub at: Option<Vec3>,
    pub turn_deg: Option<Vec3>,
    pub colour: Option<String>,
    pub highlighted: Option<bool>,
    pub is_shown: Option<bool>,
}

#[derive(Debug, Deserialize)]
pub struct Layout {
    pub id: u32,
    pub text: String,
    pub buttons: Vec<String>,
    pub at: Vec3,
    pub width: f32,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Wait {
    #[serde(default)]
    pub conditions: Vec<Condition>,
    pub timeout_s: Option<f64>,
    /// Only a simulated participant reads it.
    pub act: Option<Act>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Condition {
    Press { hand: Option<Hand> },
    Select { targets: Vec<Target>, by: Pointer, misses: bool },
    Dwell { targets: Vec<Target>, by: Pointer, seconds: f64 },
    Grab { targets: Vec<Target> },
    Release,
    Click { panel: u32 },
    Spoken,
    Answer,
}

/// A thing's id, or the name of a thing or an area. For a click, a button's place on its panel.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(untagged)]
pub enum Target {
    Id(u32),
    Name(String),
    /// Only for a simulated participant.
    Point(Vec3),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pointer {
    Gaze,
    Head,
    Hand,
}

/// In the order of a body's hands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Hand {
    Left,
    Right,
}

/// What a simulated participant is to do.
#[derive(Debug, Clone, Deserialize)]
pub struct Act {
    /// Its place among the wait's.
    pub condition: usize,
    pub target: Option<Target>,
    pub after_s: Option<f32>,
    pub hand: Hand,
}

impl Condition {
    pub fn pointer(&self) -> Option<Pointer> {
        if let Self::Select { by, .. } | Self::Dwell { by, .. } = self { Some(*by) } else { None }
    }
}
