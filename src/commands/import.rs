//! `sightline import`: a recipe or task graph as an activity file to edit.

use std::{fs::OpenOptions, io::Write, path::PathBuf};

use anyhow::{Context, Result};
use sightline_files::{Problems, Source};

use crate::{print, tell};

#[derive(clap::Args)]
pub struct Args {
    /// Cooklang (.cook), a schema.org recipe (.json, or a saved .html page) or a task graph (.json)
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The activity file to make, which must not exist yet. Without it, standard output
    #[arg(short, long, value_name = "FILE.toml")]
    out: Option<PathBuf>,
}

pub fn run(Args { file, out }: Args) -> Result<()> {
    let text = sightline_recipes::import(&Source::open(&file).map_err(Problems::from)?)?;
    let Some(out) = out else { return Ok(print(text.trim_end())?) };
    // An earlier import may have been edited since.
    let made = OpenOptions::new().write(true).create_new(true).open(&out);
    made.and_then(|mut made| made.write_all(text.as_bytes()))
        .with_context(|| format!("{} cannot be made: name a new file in a folder that exists", out.display()))?;
    tell(format!(
        "Wrote {}. Look over the {} lines marked `# guess`.",
        out.display(),
        text.matches("# guess: ").count()
    ));
    Ok(())
}
