//! A live conversation outside any study.

use std::path::Path;

use sightline_tick::FreePlay;
use toml::Table;

/// Where in the data folder its recordings go.
pub const FOLDER: &str = "social";

/// The simulated partner when none is named.
pub const DEFAULT_PARTNER: &str = "colleague";

const WITH_SIMULATED: &str = "A simulated partner talks with you. Answer aloud, and they go on; or choose Go on.\n\n\
    Suggestions appear above their head.";
const UNHEARD: &str = "A simulated partner talks with you. No microphone is listening, so choose Go on when you have \
    answered.\n\nSuggestions appear above their head.";
const WITH_PERSON: &str = "Suggestions appear above your partner's face. Unless a sensor tells who is speaking, hold a \
    trigger, a pinch or the space bar while you speak.\n\n\
    What both of you say is recorded and remembered, so ask your partner first.";

/// A study of one conversation, with the `given` settings. The personas and the cache are those of `data`.
pub fn study(given: Table, microphone: bool, passthrough: bool, data: &Path) -> Table {
    let instructions = match (given.contains_key("simulated_partner"), microphone) {
        (true, true) => WITH_SIMULATED,
        (true, false) => UNHEARD,
        (false, _) => WITH_PERSON,
    };
    let (memory, requires) = (data.display().to_string(), Vec::from_iter(passthrough.then_some("passthrough")));
    let mut settings = toml::toml! {
        microphone = microphone
        memory = memory
        show_cues = true
        show_learned = true
        time_limit_s = 14400
    };
    settings.extend(given);
    toml::toml! {
        format = "study/1"
        title = "A conversation"
        task = "conversation"
        scene = "practice-room"
        requires = requires
        settings = settings
        thanks = "The conversation is recorded."

        [[blocks]]
        name = "social"
        title = "A conversation"
        practice = true
        instructions = instructions
    }
}

pub(crate) fn tab() -> FreePlay {
    let about = "Talk with a simulated partner, and get suggestions from a language model.";
    FreePlay::new(FOLDER, "Talk", about, |chosen, data| {
        Ok(study(toml::toml! { simulated_partner = DEFAULT_PARTNER }, chosen.is_empty(), false, data).to_string())
    })
    .with_switch("Go without a microphone")
}
