//! The conditions under which a trial must not go on, and the pause that each of them asks for.

/// The recorded reason for a pause by Escape or the console.
pub(crate) const BY_OPERATOR: &str = "Paused by the operator.";
/// The one pause that the participant can end.
pub(crate) const TAKEN_OFF: &str = "The headset is off, has lost its tracking, or shows its own menu.";
const NO_SOUND: &str = "The sound device has stopped, so speech cannot be heard.";
const NO_EYES: &str = "The eye tracker sends no gaze, and this study requires it.";
const NO_HEARING: &str = "The microphone or the transcription has failed, and this study listens.";

/// What is wrong with the equipment during a trial.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Faults {
    pub(crate) absent: bool,
    pub(crate) no_sound: bool,
    pub(crate) no_eyes: bool,
    pub(crate) no_hearing: bool,
}

impl Faults {
    /// Takes the faults as they are `now`, and gives the reason to pause, if there is one. Nobody can go on without
    /// the headset. The other faults pause once, and then the operator decides.
    pub(crate) fn update(&mut self, now: Self) -> Option<&'static str> {
        let before = std::mem::replace(self, now);
        // First those that the participant cannot dismiss.
        let reasons = [
            (now.no_sound && !before.no_sound, NO_SOUND),
            (now.no_eyes && !before.no_eyes, NO_EYES),
            (now.no_hearing && !before.no_hearing, NO_HEARING),
            (now.absent, TAKEN_OFF),
        ];
        reasons.into_iter().find_map(|(is_new, reason)| is_new.then_some(reason))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn absence_always_pauses_and_other_faults_only_when_they_begin() {
        let mut faults = Faults::default();
        let mut update =
            |absent, no_sound, no_eyes| faults.update(Faults { absent, no_sound, no_eyes, no_hearing: false });
        assert_eq!(update(false, false, false), None);
        assert_eq!([update(true, false, false), update(true, false, false)], [Some(TAKEN_OFF); 2]);
        assert_eq!([update(false, true, false), update(false, true, false)], [Some(NO_SOUND), None]);
        assert_eq!([update(true, true, true), update(false, false, true)], [Some(NO_EYES), None]);
        assert_eq!(update(false, true, true), Some(NO_SOUND));
        let deaf = Faults { no_hearing: true, ..Faults::default() };
        assert_eq!([faults.update(deaf), faults.update(deaf)], [Some(NO_HEARING), None]);
    }
}
