//! `sightline gaze`: the recordings' classifier, on any tracker's samples.

use std::{io, path::PathBuf};

use anyhow::Result;
use sightline_gaze::GazeFile;
use sightline_source::Problems;

use crate::tell;

#[derive(clap::Args)]
pub struct Args {
    /// A CSV file with the columns t_s, x_deg and y_deg, or the gaze.csv of a Pupil Labs Neon export
    file: PathBuf,
}

pub fn run(Args { file: path }: Args) -> Result<()> {
    let file = GazeFile::open(&path).map_err(Problems::from)?;
    file.notes().iter().for_each(|note| tell(format_args!("note: {}: {note}", path.display())));
    match file.write_labels(io::stdout().lock()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}
