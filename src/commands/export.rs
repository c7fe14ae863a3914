//! `sightline export`: tables from recordings.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use sightline_analysis::{Export, Include};

use crate::{print, tell};

#[derive(clap::Args)]
pub struct Args {
    /// The data folder, a study's or a participant's folder in it, or one recording
    data: PathBuf,
    /// Where the tables go
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The tables' format
    #[arg(long, default_value = "csv", value_parser = ["csv"])]
    format: String,
}

pub fn run(Args { data, out, format: _ }: Args) -> Result<()> {
    let style = ProgressStyle::with_template("Exporting {wide_bar} {pos}/{len} recordings")?;
    let bar = ProgressBar::no_length().with_style(style);
    let export = sightline_analysis::export(&data, &out, Include::All, &mut |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    });
    bar.finish_and_clear();
    report(&export?, &out)
}

/// Says what was written and what was not. Fails if a recording could not be read in full.
pub fn report(export: &Export, out: &Path) -> Result<()> {
    export.notes.iter().for_each(|note| tell(format_args!("note: {note}")));
    print(format_args!("Exported {} trials to {}", export.trials(), out.join("trials.csv").display()))?;
    ensure!(export.faults.is_empty(), "the tables lack what could not be read:\n{}", export.faults.join("\n"));
    Ok(())
}
