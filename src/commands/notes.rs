//! `sightline notes`: taking notes on a talk, outside any study.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Error, Result};
use sightline_notes::{Notebook, free_play};
use sightline_session::{Need, PendingSession};

use super::{Play, Store, texts};
use crate::{launch, print, tell};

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
#[derive(clap::Args)]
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
    fn open(self, data: &Path, simulated: bool, seed: u64) -> Result<PendingSession> {
        let has_model = free_play::has_model().map_err(Error::msg)?;
        if !has_model {
            tell(format_args!("{} See docs/reference/models.md.", free_play::NO_MODEL));
        }
        let talk = self.audio.or(self.talk).or(self.microphone.then(|| "microphone".into()));
        let mut settings = texts([("talk", talk), ("layout", self.layout), ("own_keywords", self.keywords)]);
        settings.insert("walking".into(), (self.room == Room::Walk).into());
        let study = free_play::study(settings, has_model, self.room == Room::Passthrough);
        launch::free_play(free_play::FOLDER, &study.to_string(), data, simulated, seed)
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
