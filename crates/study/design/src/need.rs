//! The equipment that a study can require.

use sightline_files::{Problems, Source, Spanned};

use crate::keys::one_of;

const NAMES: [(&str, Need); 3] =
    [("headset", Need::Headset), ("eye-tracker", Need::EyeTracker), ("passthrough", Need::Passthrough)];

/// An entry of a study's `requires`. Each of them needs a headset.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Need {
    /// Any headset.
    Headset,
    /// Gaze from the eyes, and never from the head.
    EyeTracker,
    /// The real room in place of the scene's.
    Passthrough,
}

impl Need {
    pub(crate) fn read(source: &Source, name: &Spanned<String>, problems: &mut Problems) -> Option<Self> {
        let found = one_of(source, "equipment", name, &NAMES.map(|(known, _)| known), problems)?;
        NAMES.iter().find(|(known, _)| *known == found).map(|&(_, need)| need)
    }
}
