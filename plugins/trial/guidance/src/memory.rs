//! What is carried from one of a participant's trials to the next.

use serde::{Deserialize, Serialize};
use sightline_guidance::UserModel;
use sightline_tick::Setup;

/// What the assistant remembers of a participant.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Memory {
    pub(crate) format: Format,
    /// The model as it stood when personalisation began, once it has.
    pub(crate) before: Option<UserModel>,
    pub(crate) model: UserModel,
}

/// It is named after the first task that had it, and is the same in all.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) enum Format {
    #[default]
    #[serde(rename = "cooking-memory/1")]
    One,
}

impl Memory {
    /// What a trial starts from. Fails as [`Plan::start`](sightline_tick::Plan::start) does.
    pub fn of(setup: &Setup) -> Result<Self, String> {
        let memory: Option<Self> = serde_json::from_value(setup.memory.clone()).map_err(|error| {
            format!("the stored user model cannot be read, and may be a newer Sightline's: {error}")
        })?;
        Ok(memory.unwrap_or_default())
    }
}
