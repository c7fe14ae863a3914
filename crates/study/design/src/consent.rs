//! Holds a study to what its consent form says of the voice and of other computers.

use sightline_files::{Problems, Source};
use sightline_language::Language;

use crate::file::StudyFile;

const NO_SOUND: &str = "No sound or camera picture of you is recorded.";
const VOICE: &str = "Your voice is recorded while you do the tasks, and what you say is written down afterwards.";
const NOTHING_SENT: &str = "Nothing about you is sent to another computer.";
const LAB_NETWORK: &str = "What you do is also sent to other computers in this lab, to be recorded there.";

/// `consent` is the form as the participant reads it.
pub(crate) fn check(file: &StudyFile, consent: &str, language: &Language, source: &Source, problems: &mut Problems) {
    let plain = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ").to_lowercase();
    let says = |words: &str| plain(consent).contains(&plain(language.words(words)));
    if let Some(key) = file.think_aloud.as_ref().filter(|it| *it.get_ref()) {
        let words = language.setting("language-words-for-voice").unwrap_or_default();
        let fault = match () {
            () if says(NO_SOUND) => Some(("says that no sound is recorded", format!("Replace that with “{VOICE}”"))),
            () if !words.split_whitespace().any(says) => {
                Some(("does not say so", format!("Add “{VOICE}” to `consent`.")))
            }
            () => None,
        };
        if let Some((what, remedy)) = fault {
            problems.push(source.problem(
                key.span(),
                format!("the voice is to be recorded, but the consent form {what}"),
                remedy,
            ));
        }
    }
    if let Some(key) = file.lsl.publishing().filter(|_| says(NOTHING_SENT)) {
        let message =
            "this is published on the network, but the consent form says that nothing is sent to another computer";
        problems.push(source.problem(key.span(), message, format!("Replace that with “{LAB_NETWORK}”")));
    }
}
