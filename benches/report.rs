//! The real program's time for the report, and its time and memory for exports, on pilots of the cooking study.
//!
//! The pilots take minutes, and are kept in the build folder for the next run. Each export of 12 is compared with the
//! time that pandas takes to read it back, in the Python that `SIGHTLINE_PYTHON` names.

use std::{
    env, fs,
    path::Path,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use sightline_bench::{Target::*, figure, peak_memory_mb, quantile};

const MAX_REPORT_S: f64 = 5.0;
const MAX_RATIO: f64 = 12.0;
const MAX_EXPORT_MB: f64 = 300.0;
const MAX_SHARE_OF_READING: f64 = 0.5;

/// Prints the seconds that pandas takes for every table under a folder, with its defaults and without starting up.
const READ_BACK: &str = "
import pathlib, sys, time
import pandas, pyarrow.parquet
started = time.perf_counter()
for path in pathlib.Path(sys.argv[1]).rglob('*'):
    if path.suffix == '.csv':
        pandas.read_csv(path)
    elif path.suffix == '.parquet':
        pandas.read_parquet(path)
    elif path.suffix in ('.tsv', '.gz'):
        pandas.read_table(path, header=0 if path.suffix == '.tsv' else None)
print(time.perf_counter() - started)
";

/// The seconds that a command takes, and the most memory that it holds, in MB.
fn run(folder: &Path, arguments: &str) -> Result<(f64, Option<f64>)> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sightline"));
    let (started, mut peak_mb) = (Instant::now(), None);
    let mut child = command.args(arguments.split(' ')).current_dir(folder).stdout(Stdio::null()).spawn()?;
    loop {
        peak_mb = peak_memory_mb(child.id()).or(peak_mb);
        if let Some(status) = child.try_wait()? {
            ensure!(status.success(), "sightline {arguments} failed");
            return Ok((started.elapsed().as_secs_f64(), peak_mb));
        }
        thread::sleep(Duration::from_millis(5));
    }
}

/// The seconds that pandas takes to read an export.
fn read_back(tables: &Path) -> Result<f64> {
    let python = env::var_os("SIGHTLINE_PYTHON").context("set SIGHTLINE_PYTHON, or run `scripts/bench report`")?;
    let output = Command::new(python).args(["-c", READ_BACK]).arg(tables).output()?;
    ensure!(output.status.success(), "pandas failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.trim().parse()?)
}

fn main() -> Result<()> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("report-pilots");
    fs::create_dir_all(&folder)?;
    let mut medians = Vec::new();
    for count in [12, 120] {
        run(&folder, &format!("pilot cooking --participants {count} --data {count}"))?;
        let once = |_| run(&folder, &format!("report {count} --out {count}.html")).map(|(took_s, _)| took_s);
        medians.push(quantile((0..3).map(once).collect::<Result<Vec<_>>>()?, 0.5));
    }
    let ratio = medians[1] / medians[0];
    figure("Report of 12 participants", medians[0], "s", Under(MAX_REPORT_S));
    figure("Report of 120", ratio, "times as long", Under(MAX_RATIO));

    let mut most_mb = 0.0_f64;
    for (count, format) in [(12, "csv"), (12, "parquet"), (12, "bids"), (120, "parquet")] {
        let (took_s, peak_mb) = run(&folder, &format!("export {count} --out tables --format {format}"))?;
        // pandas would need several gigabytes for the larger study.
        let reading_s = (count == 12).then(|| read_back(&folder.join("tables")));
        fs::remove_dir_all(folder.join("tables"))?;
        figure(&format!("Export of {count} as {format}"), took_s, "s", Untargeted);
        if let Some(reading_s) = reading_s.transpose()? {
            figure("pandas reads it back in", reading_s, "s", Untargeted);
            figure("The export takes", took_s / reading_s, "times as long", Under(MAX_SHARE_OF_READING));
        }
        figure("Its memory", peak_mb.unwrap_or(f64::NAN), "MB", Under(MAX_EXPORT_MB));
        most_mb = most_mb.max(peak_mb.unwrap_or(0.0));
    }
    ensure!(medians[0] < MAX_REPORT_S, "the report of 12 should take under {MAX_REPORT_S} s");
    ensure!(ratio <= MAX_RATIO, "the report of 120 should take at most {MAX_RATIO} times as long");
    ensure!(most_mb < MAX_EXPORT_MB, "an export should hold under {MAX_EXPORT_MB} MB");
    Ok(())
}
