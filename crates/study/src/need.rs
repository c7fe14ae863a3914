//! The equipment that a study can require.

use sightline_source::{Problems, Source, Spanned, suggest};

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
        let typed = name.get_ref().trim().to_lowercase().replace([' ', '_'], "-");
        let found = NAMES.iter().find(|(known, _)| *known == typed).map(|&(_, need)| need);
        if found.is_none() {
            let remedy = suggest(&typed, NAMES.map(|(known, _)| known));
            problems.push(source.problem(name.span(), format!("unknown equipment `{}`", name.get_ref()), remedy));
        }
        found
    }
}
