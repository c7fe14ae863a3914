//! An accelerometer's samples, from a table or from a stream of lines: `t_s,ax,ay,az`.

use std::{
    io::{BufRead, Read},
    ops::RangeInclusive,
    path::Path,
};

use serde::Serialize;
use sightline_files::{Problem, Source, Table};

use super::{Calibration, Energy, Party, Sensor, Vibration, vibration::LONGEST_STEP_US};

const COLUMNS: [&str; 4] = ["t_s", "ax", "ay", "az"];
const MAX_LINE_BYTES: u64 = 1024;
/// A stream's header comes within this many lines.
const MAX_PREAMBLE: usize = 20;

/// One reading.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sample {
    /// On the sensor's clock.
    pub time_us: u64,
    /// In any unit, with or without gravity.
    pub acceleration: [f64; 3],
}

/// A stretch of a file in which speech would be one party's.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Span {
    /// On the file's clock.
    pub start_s: f64,
    /// Likewise.
    pub end_s: f64,
    /// The partner's stands for silence too.
    pub speaker: Party,
    /// How that is known.
    pub source: Sensor,
}

/// Every sample of a table, at 25 a second or more. A row with an empty cell is a lost sample.
pub fn read_file(path: &Path) -> Result<Vec<Sample>, Problem> {
    let table = Table::open(path, &COLUMNS)?;
    let samples = samples(&table)?;
    if let Some(pair) = samples.windows(2).find(|pair| pair[1].1.time_us < pair[0].1.time_us) {
        return Err(table.problem(
            pair[1].0,
            "`t_s` goes backwards",
            "Sort the rows by time, one recording to a file.",
        ));
    }
    let mut steps_us = Vec::from_iter(samples.windows(2).map(|pair| pair[1].1.time_us - pair[0].1.time_us));
    steps_us.sort_unstable();
    let remedy = "Give 25 or more samples a second, each with its own `t_s` in seconds.";
    match steps_us.get(steps_us.len() / 2) {
        Some(1..=LONGEST_STEP_US) => Ok(samples.into_iter().map(|(_, sample)| sample).collect()),
        Some(step_us) => {
            Err(Problem::of_file(path.display(), format!("its samples are {} s apart", *step_us as f64 / 1e6), remedy))
        }
        None => Err(Problem::of_file(path.display(), "has fewer than two rows with all of t_s, ax, ay and az", remedy)),
    }
}

/// Each sample as its line arrives, as from a pipe or a serial port. The columns are `t_s,ax,ay,az` unless a header
/// says otherwise. A bad line gives a problem, and the stream goes on. Blocks.
pub fn read_stream(name: &str, mut reader: impl BufRead) -> impl Iterator<Item = Result<Sample, Problem>> {
    let (mut header, mut number, mut has_begun) = (COLUMNS.join(","), 0, false);
    std::iter::from_fn(move || {
        loop {
            let mut bytes = Vec::new();
            reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).ok().filter(|read| *read > 0)?;
            number += 1;
            let line = String::from_utf8_lossy(&bytes);
            let read = |text: &str| Table::read(&Source::new(name, text), &COLUMNS);
            if line.to_lowercase().contains("t_s") && read(&line).is_ok() {
                header = line.trim_end().into();
                continue;
            }
            match read(&format!("{header}\n{line}")).and_then(|table| samples(&table)).map(|mut found| found.pop()) {
                Ok(None) => {}
                Ok(Some((_, sample))) => {
                    has_begun = true;
                    return Some(Ok(sample));
                }
                Err(_) if !has_begun && number <= MAX_PREAMBLE => {}
                Err(problem) => return Some(Err(Problem { line: Some(number), ..problem })),
            }
        }
    })
}

/// Calibrates on two stretches of a file, in seconds of its own clock, and then divides all of it.
pub fn spans_of_file(
    path: &Path,
    speaking_s: RangeInclusive<f64>,
    silent_s: RangeInclusive<f64>,
) -> Result<(Calibration, Vec<Span>), Problem> {
    let mut vibration = Vibration::default();
    let energies = Vec::from_iter(read_file(path)?.into_iter().filter_map(|sample| vibration.feel(sample)));
    let times_s = |energy: &Energy| [energy.start_us, energy.end_us].map(|time_us| time_us as f64 / 1e6);
    let within = |range: RangeInclusive<f64>| {
        Vec::from_iter(energies.iter().copied().filter(|it| times_s(it).iter().all(|time| range.contains(time))))
    };
    let calibration = Calibration::find(&within(speaking_s), &within(silent_s))
        .map_err(|(cause, remedy)| Problem::of_file(path.display(), cause, remedy))?;
    let mut spans: Vec<Span> = Vec::new();
    for energy in &energies {
        let ([start_s, end_s], speaker) = (times_s(energy), calibration.party(*energy));
        match spans.last_mut() {
            Some(last) if last.speaker == speaker && last.end_s == start_s => last.end_s = end_s,
            _ => spans.push(Span { start_s, end_s, speaker, source: Sensor::Imu }),
        }
    }
    Ok((calibration, spans))
}

/// Each with its line.
fn samples(table: &Table) -> Result<Vec<(usize, Sample)>, Problem> {
    let columns = COLUMNS.iter().filter_map(|name| table.column(name)).map(|column| table.numbers(column));
    let columns: Vec<_> = columns.collect::<Result<_, _>>()?;
    let mut samples = Vec::new();
    for (at, row) in table.rows().iter().enumerate() {
        let [Some(t_s), Some(x), Some(y), Some(z)] = [0, 1, 2, 3].map(|column| columns[column][at]) else { continue };
        if !(0.0..1e10).contains(&t_s) {
            return Err(table.problem(row.line, format!("`t_s` is {t_s}"), "Give seconds, from 0 up."));
        }
        samples.push((row.line, Sample { time_us: (t_s * 1e6).round() as u64, acceleration: [x, y, z] }));
    }
    Ok(samples)
}
