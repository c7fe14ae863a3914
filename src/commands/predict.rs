//! `sightline predict`: how long planned steps will take, from how long past ones took.

use std::path::PathBuf;

use anyhow::Result;
use sightline_files::{Problems, Table, as_text};
use sightline_guidance::History;

use crate::{print, tell};

const ADDED: [&str; 3] = ["predicted_s", "low_s", "high_s"];

#[derive(clap::Args)]
pub struct Args {
    /// A CSV file with the columns person, recipe, step_id, start_s and end_s
    history: PathBuf,
    /// A CSV file with the columns person, recipe and step_id
    planned: PathBuf,
    /// Also learn from the earlier steps of each row's recording. PLANNED then needs recording, start_s and end_s
    #[arg(long)]
    online: bool,
}

pub fn run(Args { history, planned, online }: Args) -> Result<()> {
    let history = History::fit(&Table::open(&history, &History::COLUMNS).map_err(Problems::from)?)?;
    let columns: &[&str] = if online { &History::PERFORMED } else { &History::PLANNED };
    let planned = Table::open(&planned, columns).map_err(Problems::from)?;
    let forecasts = if online { history.forecast_online(&planned) } else { history.forecast(&planned) }?;
    // An earlier prediction's columns are replaced.
    let is_kept = |&(_, name): &(usize, &String)| !name.is_empty() && !ADDED.contains(&name.as_str());
    let kept: Vec<usize> = planned.columns().iter().enumerate().filter(is_kept).map(|(at, _)| at).collect();
    let cells = |row: &[String]| Vec::from_iter(kept.iter().map(|&at| as_text(&row[at]).into_owned()));
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells(planned.columns()).into_iter().chain(ADDED.map(String::from)))?;
    for (row, it) in planned.rows().iter().zip(&forecasts) {
        let numbers = [it.predicted_s, it.low_s, it.high_s].map(|seconds| format!("{seconds:.3}"));
        writer.write_record(cells(&row.cells).into_iter().chain(numbers))?;
    }
    let unseen = [
        ("person", forecasts.iter().filter(|it| !it.knows_person).count()),
        ("step", forecasts.iter().filter(|it| !it.knows_step).count()),
    ];
    for (what, count) in unseen.into_iter().filter(|(_, count)| *count > 0) {
        let rows = forecasts.len();
        tell(format_args!("The history lacks the {what} of {count} of {rows} rows, so those use general estimates."));
    }
    Ok(print(String::from_utf8(writer.into_inner()?)?.trim_end())?)
}
