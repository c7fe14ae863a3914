//! `sightline export`: tables from recordings.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use sightline_results::{Export, ExportOptions, Progress, Remarks};

use crate::{print, tell};

#[derive(clap::Args)]
pub struct Args {
    /// The data folder, a study's or a participant's folder in it, or one recording; several for several computers
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// Where the tables go
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The tables' format
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Csv)]
    format: Format,
    /// Leave out gaze, poses, streams, fixations, saccades and dwell, which are nearly all of the size and time
    #[arg(long)]
    no_samples: bool,
    /// For sharing: give new ids, and leave out the names of files, all speech and all free text
    #[arg(long, alias = "anonymize")]
    anonymise: bool,
    /// In BIDS: keep speech, notes and models' replies in the events, which are otherwise left out
    #[arg(long, conflicts_with = "anonymise")]
    keep_words: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Csv,
    Parquet,
    Bids,
    Xdf,
}

pub fn run(Args { data, out, format, no_samples, anonymise, keep_words }: Args) -> Result<()> {
    let mut options = ExportOptions::default();
    (options.without_samples, options.anonymise, options.keep_words) = (no_samples, anonymise, keep_words);
    options.more_data = data[1..].into();
    options.format = match format {
        Format::Csv => sightline_results::Format::Csv,
        Format::Parquet => sightline_results::Format::Parquet,
        Format::Bids => sightline_results::Format::Bids,
        Format::Xdf => sightline_results::Format::Xdf,
    };
    let export = with_progress("Exporting", |progress| sightline_results::export(&data[0], &out, &options, progress))??;
    report(&export, &out)
}

/// Shows how many participants some work has got through.
pub fn with_progress<T>(verb: &str, work: impl FnOnce(Progress) -> T) -> Result<T> {
    let style =
        ProgressStyle::with_template(&format!("{verb} {{wide_bar}} {{pos}}/{{len}} participants, {{eta}} left"))?;
    let bar = ProgressBar::no_length().with_style(style);
    let result = work(&mut |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
        crate::attached::step(&format!("{verb} participants"), done as u64, total as u64);
    });
    bar.finish_and_clear();
    Ok(result)
}

/// Says what was written and what was not. Fails if a recording could not be read in full.
pub fn report(export: &Export, out: &Path) -> Result<()> {
    let noun = if export.trials() == 1 { "trial" } else { "trials" };
    conclude(&export.remarks, format!("Exported {} {noun} to {}", export.trials(), out.display()))
}

/// Tells the notes and prints the result, then fails if there were faults.
pub fn conclude(remarks: &Remarks, result: String) -> Result<()> {
    remarks.notes.iter().for_each(|note| tell(format_args!("note: {note}")));
    print(result)?;
    ensure!(
        remarks.faults.is_empty(),
        "the output was written, but these problems need attention:\n{}",
        remarks.faults.join("\n")
    );
    Ok(())
}
