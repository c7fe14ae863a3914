//! How many times faster than real time the real program simulates and records a participant of the cooking study.

use std::{process::Command, time::Instant};

use anyhow::{Context, Result, ensure};
use sightline_bench::{Target::AtLeast, figure, quantile};

const SIGHTLINE: &str = env!("CARGO_BIN_EXE_sightline");

fn main() -> Result<()> {
    let mut speeds = Vec::new();
    for seed in ["1", "2", "3", "4", "5"] {
        let data = tempfile::tempdir()?;
        let mut pilot = Command::new(SIGHTLINE);
        pilot.args(["pilot", "cooking", "--participants", "1", "--seed", seed, "--data"]).arg(data.path());
        let started = Instant::now();
        ensure!(pilot.output()?.status.success(), "the pilot failed");
        let took_s = started.elapsed().as_secs_f64();
        let recording = data.path().join("cooking/sim-001/001.mcap");
        let inspected = Command::new(SIGHTLINE).args(["inspect", "--json"]).arg(recording).output()?;
        let facts: serde_json::Value = serde_json::from_slice(&inspected.stdout)?;
        speeds.push(facts["duration_s"].as_f64().context("no duration")? / took_s);
    }
    figure("Simulating a participant", quantile(speeds, 0.5), "times real time", AtLeast(200.0));
    Ok(())
}
