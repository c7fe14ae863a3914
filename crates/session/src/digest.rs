//! Seeds and state hashes. Both come from SHA-256, which is the same on every machine and in every version.

use std::io::Write;

use serde::Serialize;
use sha2::{Digest, Sha256};
use sightline_recording::Hashes;
use sightline_tick::{Outcome, Signal, Stage};

/// A seed that tells nothing of `seed` or of those for other purposes.
pub(crate) fn derive(seed: u64, purpose: &str) -> u64 {
    first_word(Sha256::new().chain_update(seed.to_le_bytes()).chain_update(purpose))
}

fn first_word(hasher: Sha256) -> u64 {
    hasher.finalize().iter().take(8).fold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// Hashes the state, and all signals since the last time.
#[derive(Default)]
pub(crate) struct Digester {
    signals: Sha256,
}

impl Digester {
    pub fn hear(&mut self, tick: u64, signal: &Signal) {
        // A hasher takes every byte.
        drop(write!(self.signals, "{tick}{signal:?}"));
    }

    pub fn hashes(&mut self, stage: &Stage, outcome: &Outcome) -> Hashes {
        let parts = [
            ("things", of(&stage.things)),
            ("panels", of(&(&stage.panels, stage.beacon))),
            ("hums", of(&stage.hums)),
            ("measures", of(&outcome.measures)),
            ("memory", of(&outcome.memory)),
            ("signals", std::mem::take(&mut self.signals)),
        ];
        Hashes { parts: parts.map(|(part, hasher)| (part.into(), format!("{:016x}", first_word(hasher)))).into() }
    }
}

fn of(value: &impl Serialize) -> Sha256 {
    Sha256::new_with_prefix(serde_json::to_vec(value).unwrap_or_default())
}
