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

impl FromStr for ParticipantId {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let id = typed.trim();
        let allowed = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
        if !id.starts_with(char::is_alphanumeric) || !id.chars().all(allowed) || id.chars().count() > 48 {
            return Err("an id is up to 48 letters, digits, `-` and `_`, and starts with a letter or digit: P01".into());
        }
        let lower = id.to_lowercase();
        let port = lower.strip_prefix("com").or(lower.strip_prefix("lpt"));
        let is_port = port.is_some_and(|rest| rest.chars().count() == 1 && rest.starts_with(char::is_numeric));
        if is_port || ["con", "prn", "aux", "nul"].contains(&lower.as_str()) {
            return Err(format!("Windows cannot name a folder `{id}`; choose another id"));
        }
        if lower == "export" {
            return Err("`export` is the folder of a study's tables; choose another id".into());
        }
        Ok(Self(id.into()))
    }
}

impl fmt::Display for ParticipantId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
