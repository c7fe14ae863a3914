//! Taking notes outside any study.

use sightline_llm::Settings;
use sightline_tick::FreePlay;

/// Where in the data folder its recordings go.
pub const FOLDER: &str = "notes";

/// What the operator is told when free play goes without a model.
pub const NO_MODEL: &str = "No language model is set, so offers come from the transcript.";

const INSTRUCTIONS: &str = "Rest your thumb on the controller's lower button, or bring it near your index finger, to \
    see the keywords. At a desk, hold Shift or press T.\n\n\
    Look at a keyword and click to select it, then click a sentence to keep it. Double-click a keyword at the top for \
    related words, or one on the right to keep just the keywords.\n\n\
    The red button shows your notes, and ends the talk.";

/// A study of one talk. `given` are the task's settings where they differ from those of the built-in talk.
pub fn study(given: toml::Table, has_model: bool, passthrough: bool) -> toml::Table {
    let mut settings = toml::toml! {
        talk = "bees"
        layout = "headset"
        own_keywords = "what,why,how,?"
        walking = false
        language_model = has_model
        head_start = true
        open_ended = true
        time_limit_s = 14400
    };
    settings.extend(given);
    let scene = if settings["walking"] == true.into() { "walking-room" } else { "lecture-room" };
    let requires = Vec::from_iter(passthrough.then_some("passthrough"));
    toml::toml! {
        format = "study/1"
        title = "Taking notes"
        task = "notes"
        scene = scene
        requires = requires
        thanks = "Your notes are saved."

        [[blocks]]
        name = "notes"
        title = "Taking notes"
        practice = true
        instructions = INSTRUCTIONS
        settings = settings
    }
}

/// Whether this machine's settings name a chat model, or what is wrong with them.
pub fn has_model() -> Result<bool, sightline_files::Problem> {
    Ok(Settings::load()?.chat_model.is_some())
}

pub(crate) fn tab() -> FreePlay {
    let about = "Take notes by gaze on a built-in talk. They are saved beside the recording. Without a language model, \
        the offers come from the transcript.";
    FreePlay::new(FOLDER, "Notes", about, |_, _| {
        Ok(study(toml::Table::new(), has_model().map_err(|problem| problem.to_string())?, false).to_string())
    })
}
