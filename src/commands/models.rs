//! `sightline models`: fetches the models that are missing, and lists them all.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use sightline_models::{MODELS, Store};
use sightline_runner::progress_bar;

use crate::print;

#[derive(clap::Args)]
pub struct Args {
    /// Only list the models; download nothing
    #[arg(long)]
    list: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// The models folder [default: SIGHTLINE_MODELS_DIR, then `models_dir` in sightline.toml, then the user's cache]
    #[arg(long, value_name = "DIR")]
    models_dir: Option<PathBuf>,
}

pub fn run(Args { list, json, models_dir }: Args) -> Result<()> {
    let store = Store::locate(models_dir.as_deref())?;
    for model in MODELS.iter().filter(|_| !list) {
        let (mut bar, doing) = (None, format!("Downloading {}", model.name));
        store.fetch(model, |done| {
            bar.get_or_insert_with(|| progress_bar(&doing, model.bytes(), true)).set_position(done)
        })?;
    }
    let found = MODELS.iter().map(|model| (model, store.has(model)));
    if json {
        let models = found.map(|(model, present)| {
            json!({
                "name": model.name,
                "purpose": model.purpose,
                "repository": model.repository,
                "bytes": model.bytes(),
                "present": present,
            })
        });
        let folder = store.folder().display().to_string();
        return Ok(print(json!({ "folder": folder, "models": models.collect::<Vec<_>>() }))?);
    }
    print(format_args!("Models in {}", store.folder().display()))?;
    for (model, present) in found {
        let state = if present { "ready" } else { "missing: `sightline models` fetches it" };
        print(format_args!("  {}  {}  {:.0} MB  {state}", model.name, model.purpose, model.bytes() as f64 / 1e6))?;
    }
    Ok(())
}
