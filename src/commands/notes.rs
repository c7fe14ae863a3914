//! `sightline notes`: taking notes on a talk, outside any study.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Error, Result};
use sightline_llm::Settings;
use sightline_notes::Notebook;
use sightline_session::{Need, PendingSession};

use super::{Play, Store};
use crate::{launch, print, tell};

const INSTRUCTIONS: &str = "Rest your thumb on the controller's lower button, or bring it near your index finger, to \
    see the keywords. At a desk, hold Shift or press T.\n\n\
    Look at a keyword and click to select it, then click a sentence to keep it. Double-click a keyword at the top for \
    related words, or one on the right to keep just the keywords.\n\n\
    The red button shows your notes, and ends the talk.";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    talk: Talk,
    /// Print the notes of this recording as Markdown, instead of taking any
    #[arg(long, value_name = "RECORDING", conflicts_with_all = ["Talk", "Play"])]
    export: Option<PathBuf>,
    /// Print them as JSON
    #[arg(long, requires = "export")]
    json: bool,
    #[command(flatten)]
    store: Store,
    #[command(flatten)]
    play: Play,
}

/// What is listened to, and where.
#[derive(clap::Args, Default)]
pub struct Talk {
    /// Listen to an audio file: WAV, FLAC, MP3, M4A, Ogg, Opus or WebM
    #[arg(long, value_name = "FILE", conflicts_with_all = ["microphone", "talk"])]
    audio: Option<String>,
    /// Listen to the microphone
    #[arg(long, conflicts_with = "talk")]
    microphone: bool,
    /// Listen to a talk file or a built-in talk in the local voice [default: bees]
    #[arg(long, value_name = "TALK")]
    talk: Option<String>,
    /// Where to listen
    #[arg(long, value_enum, default_value_t)]
    room: Room,
    /// Your own keywords, separated by commas [default: what,why,how,?]
    #[arg(long, value_name = "WORDS")]
    keywords: Option<String>,
    /// A layout file [default: headset]
    #[arg(long, value_name = "FILE")]
    layout: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Room {
    #[default]
    Lecture,
    Walk,
    Passthrough,
}

pub fn run(Args { talk, export, json, store, play }: Args) -> Result<()> {
    if let Some(recording) = export {
        let notebook = Notebook::read(&recording).map_err(Error::msg)?;
        return Ok(print(if json { notebook.to_json() } else { notebook.to_markdown() }.trim_end())?);
    }
    let headset = play.check(if talk.room == Room::Passthrough { &[Need::Passthrough] } else { &[] })?;
    let sitting = talk.open(&store.data, play.simulate, store.seed)?;
    let folder = sitting.folder().to_owned();
    // However the run ends, its notes are wanted.
    let played = play.play(headset, sitting);
    played.and(write_notes(&folder))
}

impl Talk {
    /// Under a new id in `data/notes`.
    pub fn open(self, data: &Path, simulated: bool, seed: u64) -> Result<PendingSession> {
        let has_model = Settings::load().map_err(Error::msg)?.chat_model.is_some();
        if !has_model {
            tell("No language model is set, so offers come from the transcript. See docs/models.md.");
        }
        let talk = self.audio.or(self.talk).unwrap_or(if self.microphone { "microphone" } else { "bees" }.into());
        let (walking, layout) = (self.room == Room::Walk, self.layout.unwrap_or("headset".into()));
        let keywords = self.keywords.unwrap_or("what,why,how,?".into());
        let scene = if walking { "walking-room" } else { "lecture-room" };
        let requires = Vec::from_iter((self.room == Room::Passthrough).then_some("passthrough"));
        let file = toml::toml! {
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

            [blocks.settings]
            talk = talk
            layout = layout
            own_keywords = keywords
            walking = walking
            language_model = has_model
            open_ended = true
            time_limit_s = 14400
        };
        launch::free_sitting("notes", &file, data, simulated, seed)
    }
}

/// Beside the recording, if one was begun.
fn write_notes(folder: &Path) -> Result<()> {
    for recording in sightline_recording::recordings_in(folder).unwrap_or_default() {
        let notebook = Notebook::read(&recording).map_err(Error::msg)?;
        for (name, text) in [("notes.md", notebook.to_markdown()), ("notes.json", notebook.to_json())] {
            let path = folder.join(name);
            fs::write(&path, text).with_context(|| format!("{} cannot be written", path.display()))?;
        }
        print(format_args!("The notes are in {}, and in notes.json beside it.", folder.join("notes.md").display()))?;
    }
    Ok(())
}
