//! Participant ids, which are also the names of folders on every system.

use std::{fmt, str::FromStr};

/// Letters, digits, `-` and `_`, starting with a letter or digit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ParticipantId(String);

impl ParticipantId {
    /// As it was typed, without space around it.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Why a text is no [`ParticipantId`].
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IdError {
    /// It is empty or too long, or has another character.
    #[error("an id is up to 48 letters, digits, `-` and `_`, and starts with a letter or digit: P01")]
    Malformed,
    /// It is the name of a device.
    #[error("Windows cannot name a folder `{0}`; choose another id")]
    Reserved(String),
    /// It is the name of a folder that lies beside the participants'.
    #[error("`export` is the folder of a study's tables; choose another id")]
    Export,
}

impl FromStr for ParticipantId {
    type Err = IdError;

    fn from_str(typed: &str) -> Result<Self, IdError> {
        let id = typed.trim();
        let allowed = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
        if !id.starts_with(char::is_alphanumeric) || !id.chars().all(allowed) || id.chars().count() > 48 {
            return Err(IdError::Malformed);
        }
        let lower = id.to_lowercase();
        let port = lower.strip_prefix("com").or(lower.strip_prefix("lpt"));
        let is_port = port.is_some_and(|rest| rest.chars().count() == 1 && rest.starts_with(char::is_numeric));
        if is_port || ["con", "prn", "aux", "nul"].contains(&lower.as_str()) {
            return Err(IdError::Reserved(id.into()));
        }
        if lower == "export" {
            return Err(IdError::Export);
        }
        Ok(Self(id.into()))
    }
}

impl fmt::Display for ParticipantId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
