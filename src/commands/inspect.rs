//! `sightline inspect`: what a recording is, and whether it is whole.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use serde_json::json;
use sightline_recording::{Ending, Reader, Record};
use sightline_tick::seconds;

use crate::print;

#[derive(clap::Args)]
pub struct Args {
    /// A recording (.mcap)
    file: PathBuf,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(Args { file, json }: Args) -> Result<()> {
    let mut reader = Reader::open(&file).map_err(|error| anyhow!("{}: {error}", file.display()))?.results_only();
    let trials = reader.by_ref().filter(|(_, record)| matches!(record, Record::TrialStart(_))).count();
    let ending = reader.ending();
    let header = reader.header();
    let facts = [
        ("format_version", json!(header.format_version)),
        ("build", json!(header.build)),
        ("study", json!(header.study)),
        ("plugins", json!(header.plugins)),
        ("participant", json!(header.participant)),
        ("enrolment", json!(header.enrolment)),
        ("simulated", json!(header.simulated)),
        ("device", json!(header.device)),
        ("models", json!(header.models)),
        ("speech", json!(header.speech)),
        ("seed", json!(header.seed)),
        ("group", json!(header.group)),
        ("order", json!(header.order)),
        ("sitting", json!(header.sitting)),
        ("started_unix_ms", json!(header.started_unix_ms)),
        ("trials", json!(trials)),
        ("duration_s", json!((seconds(reader.ticks()) * 1000.0).round() / 1000.0)),
        ("complete", json!(ending == Ending::Complete)),
        ("damaged", json!(matches!(ending, Ending::Damaged(_)))),
    ];
    if json {
        print(serde_json::Value::from_iter(facts))?;
    } else {
        for (name, value) in facts {
            print(format_args!("{name:<16} {}", value.as_str().map_or(value.to_string(), Into::into)))?;
        }
    }
    if let Ending::Damaged(cause) = ending {
        bail!(
            "{}: is damaged ({cause})\n    Every sound part of it is still used. Restore it from a copy if there is one.",
            file.display()
        );
    }
    Ok(())
}
