//! `sightline cues`: the nonverbal cues in a picture, a video or a webcam's view.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use sightline_conversation::cues::{Cues, Frames, USUAL_VIEW_DEG, Watcher};
use sightline_model_store::{Mediapipe, Store};

use crate::{print, tell};

#[derive(clap::Args)]
pub struct Args {
    /// A picture or a video
    #[arg(required_unless_present = "webcam")]
    media: Option<PathBuf>,
    /// Watch a webcam until Ctrl+C, as with --frames: /dev/video0 on Linux, or its name on Windows
    #[arg(long, value_name = "DEVICE", num_args = 0..=1, default_missing_value = "", conflicts_with_all = ["media", "json"])]
    webcam: Option<String>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// Print the cues at every frame, in JSON Lines
    #[arg(long, conflicts_with = "json")]
    frames: bool,
    /// The camera's field of view along the picture's longer side, used to estimate distance
    #[arg(long, value_name = "DEGREES", default_value_t = USUAL_VIEW_DEG)]
    view: f32,
}

pub fn run(Args { media, webcam, json, frames, view }: Args) -> Result<()> {
    let store = Store::locate(None)?;
    let source = match &webcam {
        Some(device) => Frames::camera(device)?,
        None => Frames::open(&media.unwrap_or_default())?,
    };
    if !Mediapipe::of(&store).is_ready() {
        tell("Setting up mediapipe, once only…");
    }
    let mut watcher = Watcher::new(source, &store, view)?;
    if frames || webcam.is_some() {
        return watcher.try_for_each(|moment| Ok(print(json!(moment?))?));
    }
    let cues = watcher.summary()?;
    if json {
        return Ok(print(json!(cues))?);
    }
    let Cues { expression, gestures, distance } = cues;
    let gestures = Vec::from_iter(gestures.iter().map(|gesture| gesture.name())).join(", ");
    let gestures = if gestures.is_empty() { "none" } else { &gestures };
    Ok(print(format_args!("Expression: {expression}\nGestures:   {gestures}\nDistance:   {distance}"))?)
}
