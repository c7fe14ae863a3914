//! The conditions under which a trial must not go on, and the pause that each of them asks for.

/// The recorded reason for a pause by Escape or the console.
pub(crate) const BY_OPERATOR: &str = "Paused by the operator.";
/// The one pause that the participant can end.
pub(crate) const TAKEN_OFF: &str = "The headset is off, has lost its tracking, or shows its own menu.";
const NO_SOUND: &str = "The sound device has stopped, so speech cannot be heard.";
/// To resume from this one is to go on with the new device.
pub(crate) const SOUND_MOVED: &str = "The sound now goes to another device, so the participant may not hear speech.\n    \
    Connect the headphones again and make them the default, or resume to go on with this device.";
const NO_EYES: &str = "The eye tracker sends no gaze, and this study requires it.";
const NO_HEARING: &str = "The microphone or the transcription has failed, and this study listens.";

/// What is wrong with the equipment during a trial.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Faults {
    pub(crate) absent: bool,
    pub(crate) no_sound: bool,
    pub(crate) sound_moved: bool,
    pub(crate) no_eyes: bool,
    pub(crate) no_hearing: bool,
}

impl Faults {
    /// Takes the faults as they are `now`, and gives the reason to pause, if there is one. Nobody can go on without
    /// the headset, or unawares on another sound device. The other faults pause once, and then the operator decides.
    pub(crate) fn update(&mut self, now: Self) -> Option<&'static str> {
        let before = std::mem::replace(self, now);
        // First those that the participant cannot dismiss.
        let reasons = [
            (now.no_sound && !before.no_sound, NO_SOUND),
            (now.sound_moved, SOUND_MOVED),
            (now.no_eyes && !before.no_eyes, NO_EYES),
            (now.no_hearing && !before.no_hearing, NO_HEARING),
            (now.absent, TAKEN_OFF),
        ];
        reasons.into_iter().find_map(|(is_new, reason)| is_new.then_some(reason))
    }
}

/// Follows the sound device through a run.
#[derive(Debug, Default)]
pub(crate) struct SoundWatch {
    /// The one that the run began with or that the operator has since gone on with, and the present one.
    agreed: String,
    now: String,
}

impl SoundWatch {
    /// Gives the name if it is news for the record.
    pub(crate) fn update(&mut self, name: String) -> Option<String> {
        if self.agreed.is_empty() {
            self.agreed.clone_from(&name);
        }
        (std::mem::replace(&mut self.now, name) != self.now).then(|| self.now.clone())
    }

    pub(crate) fn has_moved(&self) -> bool {
        self.now != self.agreed
    }

    pub(crate) fn agree(&mut self) {
        self.agreed.clone_from(&self.now);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sound_that_leaves_its_device_is_noticed_until_it_is_back_or_the_operator_goes_on() {
        let mut sound = SoundWatch::default();
        let mut see = |name: &str| (sound.update(name.into()).is_some(), sound.has_moved());
        let seen = ["Headset", "Headset", "Monitor", "Monitor", "Headset", "Speakers"].map(&mut see);
        assert_eq!(seen, [(true, false), (false, false), (true, true), (false, true), (true, false), (true, true)]);
        sound.agree();
        assert!(!sound.has_moved());
    }

    #[test]
    fn absence_always_pauses_and_other_faults_only_when_they_begin() {
        let mut faults = Faults::default();
        let mut update =
            |absent, no_sound, no_eyes| faults.update(Faults { absent, no_sound, no_eyes, ..Faults::default() });
        assert_eq!(update(false, false, false), None);
        assert_eq!([update(true, false, false), update(true, false, false)], [Some(TAKEN_OFF); 2]);
        assert_eq!([update(false, true, false), update(false, true, false)], [Some(NO_SOUND), None]);
        assert_eq!([update(true, true, true), update(false, false, true)], [Some(NO_EYES), None]);
        assert_eq!(update(false, true, true), Some(NO_SOUND));
        let moved = Faults { sound_moved: true, ..Faults::default() };
        assert_eq!([faults.update(moved), faults.update(moved)], [Some(SOUND_MOVED); 2]);
        let deaf = Faults { no_hearing: true, ..Faults::default() };
        assert_eq!([faults.update(deaf), faults.update(deaf)], [Some(NO_HEARING), None]);
    }
}
