//! `sightline report`: one page of statistics and plots from recordings.

use std::path::PathBuf;

use anyhow::Result;
use sightline_results::ReportOptions;

use super::export::{conclude, with_progress};
use crate::launch;

#[derive(clap::Args)]
pub struct Args {
    /// The data folder, a study's or a participant's folder in it, or one recording; several for several computers
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The page to write
    #[arg(long, value_name = "FILE.html", value_parser = page)]
    out: PathBuf,
    /// Report only this study, with the measures and tests that its file names now
    #[arg(long, value_name = "STUDY")]
    study: Option<String>,
    /// Analyse desktop and headset trials together
    #[arg(long)]
    pool_devices: bool,
}

pub fn run(Args { data, out, study, pool_devices }: Args) -> Result<()> {
    let mut options = ReportOptions::default();
    (options.pool_devices, options.more_data) = (pool_devices, data[1..].into());
    if let Some(study) = study {
        let protocol = launch::study(&study)?;
        options.study = Some((protocol.study().name.clone(), protocol.design()));
    }
    let remarks = with_progress("Reading", |progress| sightline_results::report(&data[0], &out, &options, progress))??;
    conclude(&remarks, format!("Wrote {}", out.display()))
}

/// A slip must not put the page in place of a recording or a study file.
fn page(text: &str) -> Result<PathBuf, &'static str> {
    let is_page = [".html", ".htm"].iter().any(|ending| text.to_lowercase().ends_with(ending));
    is_page.then(|| text.into()).ok_or("name a file that ends in .html")
}
