//! `sightline track`: the mistakes in a log of what someone did.

use std::{collections::BTreeSet, path::PathBuf};

use anyhow::Result;
use serde_json::json;
use sightline_files::{Problem, Problems, Table, suggest};
use sightline_guidance::{Lapse, LapseKind, Log};

use crate::print;

#[derive(clap::Args)]
pub struct Args {
    /// An activity file, a recipe, a task graph or a built-in name
    activity: String,
    /// A CSV file with the columns step_id, start_s and end_s
    log: PathBuf,
    /// Use only the rows that have this in the column `recording`
    #[arg(long, value_name = "ID")]
    recording: Option<String>,
    /// Print the mistakes as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let activity = std::sync::Arc::new(super::plan::open(std::slice::from_ref(&args.activity))?);
    let lapses = Log::read(activity, &performance(&args).map_err(Problems::from)?)?.lapses();
    Ok(print(match () {
        () if args.json => serde_json::to_string_pretty(&json!({ "mistakes": lapses }))?,
        () if lapses.is_empty() => "No mistakes.".into(),
        () => Vec::from_iter(lapses.iter().map(line)).join("\n"),
    })?)
}

/// The rows of one performance. Several read as one would hide each other's mistakes.
fn performance(args: &Args) -> Result<Table, Problem> {
    let required = Vec::from_iter(Log::COLUMNS.into_iter().chain(args.recording.as_ref().map(|_| "recording")));
    let mut table = Table::open(&args.log, &required)?;
    let Some(column) = table.column("recording") else { return Ok(table) };
    let names: BTreeSet<String> = table.rows().iter().map(|row| row.cells[column].clone()).collect();
    let problem = |message: String, remedy: String| Err(Problem::of_file(args.log.display(), message, remedy));
    match &args.recording {
        Some(name) if names.contains(name) => table.retain(|row| row.cells[column] == *name),
        Some(name) => {
            return problem(format!("has no recording `{name}`"), suggest(name, names.iter().map(|it| &**it)));
        }
        None if names.iter().filter(|name| !name.is_empty()).count() > 1 => {
            return problem(format!("holds {} recordings", names.len()), "Choose one with --recording ID.".into());
        }
        None => {}
    }
    Ok(table)
}

fn line(Lapse { kind, step, text, before, .. }: &Lapse) -> String {
    let what = match kind {
        LapseKind::OutOfOrder => {
            format!("done before {}", Vec::from_iter(before.iter().map(|id| id.to_string())).join(", "))
        }
        _ => "skipped".into(),
    };
    format!("Step {step} was {what}: {text}").replace(char::is_control, " ")
}
