//! `sightline models`: fetches the models that are missing, and lists them all.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use serde_json::json;
use sightline_model_store::{Error, MODELS, Mediapipe, PretrainedModel, Store, WHISPERS, Whisper};
use sightline_settings::Settings;
use sightline_speech_to_text::SpeechModel;
use sightline_theme::progress_bar;

use crate::{print, tell};

#[derive(clap::Args)]
pub struct Args {
    /// Fetch only these, instead of all that the settings need
    #[arg(value_name = "NAME", value_parser = PossibleValuesParser::new(names()))]
    names: Vec<String>,
    /// Only list the models; download nothing
    #[arg(long, conflicts_with = "names")]
    list: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// The models folder [default: SIGHTLINE_MODELS_DIR, then `models_dir` in sightline.toml, then the user's cache]
    #[arg(long, value_name = "DIR")]
    models_dir: Option<PathBuf>,
}

/// Every model as it is published, and what it is converted to if it is Whisper.
fn catalogue() -> impl Iterator<Item = (&'static PretrainedModel, Option<&'static Whisper>)> {
    MODELS.iter().map(|model| (model, None)).chain(WHISPERS.iter().map(|whisper| (&whisper.published, Some(whisper))))
}

fn names() -> impl Iterator<Item = &'static str> {
    catalogue().map(|(model, _)| model.name).chain([Mediapipe::NAME])
}

pub fn run(Args { names, list, json, models_dir }: Args) -> Result<()> {
    let mut settings = Settings::load().map_err(Error::Settings)?;
    settings.models_dir = models_dir.or(settings.models_dir);
    let store = Store::of(&settings)?;
    let [live, recorded] = [SpeechModel::choose(&settings)?, SpeechModel::for_recordings(&settings)?];
    let chosen = [&live, &recorded].map(|model| model.catalogued().map(|whisper| whisper.published.name));
    let mut rows = Vec::new();
    for (model, whisper) in catalogue() {
        let needed = whisper.is_none() || chosen.contains(&Some(model.name));
        let fetched = !list && if names.is_empty() { needed } else { names.iter().any(|name| name == model.name) };
        let (mut bar, doing) = (None, format!("Downloading {}", model.name));
        let progress = |done| bar.get_or_insert_with(|| progress_bar(&doing, model.bytes(), true)).set_position(done);
        let present = match whisper {
            Some(whisper) if fetched => whisper.fetch(&store, progress).map(|()| true)?,
            Some(whisper) => whisper.is_in(&store),
            None if fetched => store.fetch(model, progress).map(|()| true)?,
            None => store.has(model),
        };
        rows.push((model.name, model.purpose, model.repository, model.bytes(), needed, present));
    }
    let (mediapipe, is_named) = (Mediapipe::of(&store), names.iter().any(|name| name == Mediapipe::NAME));
    if !list && (is_named || names.is_empty()) && !mediapipe.is_ready() {
        tell("Setting up mediapipe…");
        match mediapipe.set_up() {
            // Only cues need it, so a machine with no Python is set up all the same.
            Err(error) if !is_named => tell(error),
            set_up => set_up?,
        }
    }
    rows.push((Mediapipe::NAME, "cues", "pypi:mediapipe", Mediapipe::BYTES, false, mediapipe.is_ready()));
    if json {
        let models = rows.into_iter().map(|(name, purpose, repository, bytes, needed, present)| {
            json!({
                "name": name,
                "purpose": purpose,
                "repository": repository,
                "bytes": bytes,
                "needed": needed,
                "present": present,
            })
        });
        let folder = store.folder().display().to_string();
        return Ok(print(json!({ "folder": folder, "models": models.collect::<Vec<_>>() }))?);
    }
    print(format_args!("Models in {}", store.folder().display()))?;
    for (name, purpose, _, bytes, needed, present) in rows {
        let state = match (present, needed) {
            (true, _) => "ready".into(),
            (false, true) => "missing: `sightline models` fetches it".into(),
            (false, false) => format!("optional: `sightline models {name}` fetches it"),
        };
        print(format_args!("  {name:<23}{purpose:<11}{:>4.0} MB  {state}", bytes as f64 / 1e6))?;
    }
    let larger = if chosen[0] == chosen[1] { "" } else { ", or the larger one if this machine keeps up with it" };
    Ok(print(format_args!("Recordings are transcribed by {recorded}.\nListening uses {live}{larger}"))?)
}
