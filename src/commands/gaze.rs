//! `sightline gaze`: the recordings' classifier, on any tracker's samples.

use std::{io, path::PathBuf};

use anyhow::Result;
use sightline_files::Problems;
use sightline_gaze::{AngleUnit, GazeFile};

use crate::tell;

#[derive(clap::Args)]
pub struct Args {
    /// A CSV file or a workbook with the columns t_s, x_deg and y_deg, or the gaze.csv of a Pupil Labs Neon export
    file: PathBuf,
    /// What x_deg and y_deg really hold [default: degrees, but angles that look like radians are refused]
    #[arg(long, value_enum, ignore_case = true)]
    angles: Option<Angles>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Angles {
    Degrees,
    Radians,
}

pub fn run(Args { file: path, angles }: Args) -> Result<()> {
    let unit = angles.map(|angles| match angles {
        Angles::Degrees => AngleUnit::Degrees,
        Angles::Radians => AngleUnit::Radians,
    });
    let file = GazeFile::open_as(&path, unit).map_err(Problems::from)?;
    file.notes().iter().for_each(|note| tell(format_args!("note: {}: {note}", path.display())));
    match file.write_labels(io::stdout().lock()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}
