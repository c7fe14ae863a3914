//! Asking outside any study.

use sightline_tick::FreePlay;
use toml::{Table, Value};

/// Where in the data folder its recordings go.
pub const FOLDER: &str = "ask";

const WHEN_SPOKEN: &str = "Look at something, hold a trigger or a pinch, and ask about it aloud. Let go for the answer.\n\n\
    At a desk, the mouse is your gaze: hold its button or the space bar, or press Enter and type.\n\n\
    Press again to interrupt, or to ask more.";
const WHEN_TYPED: &str = "Look at something and press Enter. Type your question, and press Enter again for the answer.\n\n\
    At a desk, the mouse is your gaze. No microphone is listening.";
const ASKING_TOO: &str = "\n\nTo ask about what you are looking at, hold a trigger or a pinch close to your face while you \
    speak. At a desk, hold the space bar, or press Enter and type.";
const TYPING_TOO: &str = "\n\nTo ask about something, look at it, press Enter and type.";

/// A study of questions about the things on a desk, or about the footage that the `given` settings name.
pub fn study(given: Table, microphone: bool) -> Table {
    let has_footage = ["photo", "video", "webcam"].iter().any(|key| given.contains_key(*key));
    let scene = if has_footage { "tv-room" } else { "desk-room" };
    let instructions = if microphone { WHEN_SPOKEN } else { WHEN_TYPED };
    let mut settings = toml::toml! {
        mode = "any"
        show_crops = true
        time_limit_s = 14400
        microphone = microphone
    };
    settings.extend(given);
    toml::toml! {
        format = "study/1"
        title = "Look and ask"
        task = "asking"
        scene = scene
        settings = settings
        thanks = "Your questions and their answers are recorded."

        [[blocks]]
        name = "ask"
        title = "Look and ask"
        practice = true
        instructions = instructions
    }
}

/// Adds questions to another task's free play. `task` is the name of that task [with asking](crate::WithAsking).
pub fn add_to(study: &mut Table, task: &str, microphone: bool) {
    study.insert("task".into(), task.into());
    study.insert("settings".into(), toml::toml! { microphone = microphone }.into());
    for block in study.get_mut("blocks").and_then(Value::as_array_mut).into_iter().flatten() {
        if let Some(Value::String(instructions)) = block.get_mut("instructions") {
            instructions.push_str(if microphone { ASKING_TOO } else { TYPING_TOO });
        }
    }
}

pub(crate) fn tab() -> FreePlay {
    let about = "Look at the things on a desk, and ask a vision model about them.";
    FreePlay::new(FOLDER, "Ask", about, |chosen, _| Ok(study(Table::new(), chosen.is_empty()).to_string()))
        .with_switch("Go without a microphone")
}
