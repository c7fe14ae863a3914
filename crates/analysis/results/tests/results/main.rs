//! Tables and reports from recordings that are written here, record by record.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod counting;
mod formats;
mod heat;
mod long;
mod looks;
mod plans;
mod predictions;
mod report;
mod sharing;
mod steps;
mod tables;
mod version_1;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::{Value, json};
use sightline_recording::*;
use sightline_results::{Export, ExportOptions, Format};
use sightline_tick::{Body, InputFrame, Sample};
use tempfile::TempDir;

/// Text that every format must keep as text.
const AWKWARD: &str = "a, \"b\"\n\t語 <i>ü</i>";

/// A folder that holds `data`, and whatever is made of it.
struct Lab(TempDir);

/// A recording being written. Each trial takes the ticks after the last.
struct Recording {
    recorder: Recorder,
    tick: u64,
    trial: u32,
}

fn header(participant: &str, sitting: u32) -> Header {
    let simulated = participant.starts_with("sim");
    Header {
        format_version: FORMAT_VERSION,
        study: "study".into(),
        title: "A study".into(),
        participant: participant.into(),
        enrolment: format!("enrolment of {participant}"),
        simulated,
        device: if simulated { "simulated" } else { "desktop" }.into(),
        sitting,
        group: 1,
        order: vec!["meal/a".into(), "meal/b".into()],
        measures: vec![Measure { name: "error".into(), unit: "s".into(), meaning: "How far off.".into() }],
        ..Header::default()
    }
}

fn start(trial: u32, attempt: u32, condition: &str) -> TrialStart {
    TrialStart { trial, attempt, block: "meal".into(), condition: condition.into(), ..TrialStart::default() }
}

impl Lab {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn sit(&self, header: Header, play: impl FnOnce(&mut Recording)) {
        let folder = self.path("data/study").join(&header.participant);
        fs::create_dir_all(&folder).unwrap();
        let recorder =
            Recorder::create(&folder.join(format!("{:03}.mcap", header.sitting)), header, Vec::new()).unwrap();
        let mut sitting = Recording { recorder, tick: 0, trial: 0 };
        play(&mut sitting);
        sitting.recorder.finish().unwrap();
    }

    /// Someone who completes condition a and then b, with these errors.
    fn both(&self, header: Header, [a, b]: [f64; 2]) {
        self.sit(header, |it| it.complete(start(1, 1, "a"), a).complete(start(2, 1, "b"), b).done());
    }

    fn withdraw(&self, participant: &str) {
        let folder = self.path("data/study").join(participant);
        fs::create_dir_all(&folder).and_then(|()| fs::write(folder.join("withdrawn.txt"), "")).unwrap();
    }

    fn export(&self, format: Format) -> Export {
        let mut options = ExportOptions::default();
        options.format = format;
        sightline_results::export(&self.path("data"), &self.path("out"), &options, &mut |_, _| {}).unwrap()
    }

    /// The named columns of an exported table, a row to a line.
    fn table(&self, name: &str, columns: &str) -> Vec<String> {
        let separator = if name.ends_with("tsv") { b'\t' } else { b',' };
        let mut reader = csv::ReaderBuilder::new().delimiter(separator).from_path(self.path("out").join(name)).unwrap();
        let rows = reader.deserialize::<BTreeMap<String, String>>().map(Result::unwrap);
        rows.map(|row| Vec::from_iter(columns.split(' ').map(|column| row[column].as_str())).join("|")).collect()
    }

    /// Runs a script in the folder, and gives what it prints.
    fn python(&self, script: &str) -> String {
        let output = Command::new(python()).args(["-X", "utf8", "-c", script]).current_dir(&self.0).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }
}

fn python() -> PathBuf {
    let named = std::env::var_os("SIGHTLINE_PYTHON");
    Path::new(&named.expect("set SIGHTLINE_PYTHON to a Python with pandas, pyarrow and bids-validator-deno")).into()
}

impl Recording {
    fn record(&mut self, record: Record) -> &mut Self {
        self.recorder.record(self.tick, record);
        self
    }

    fn wait(&mut self, ticks: u64) -> &mut Self {
        self.tick += ticks;
        self
    }

    /// A sample at each of so many ticks.
    fn stand(&mut self, ticks: u64, body: Body) -> &mut Self {
        for tick in self.tick..self.tick + ticks {
            let samples = vec![Sample { time_us: tick * 1_000_000 / 90, body }];
            self.recorder.input(tick, InputFrame { samples, ..InputFrame::default() });
        }
        self.wait(ticks)
    }

    fn begin(&mut self, start: TrialStart) -> &mut Self {
        self.trial = start.trial;
        self.record(Record::TrialStart(start))
    }

    fn end(&mut self, status: Status, ticks: u64, error: f64) -> &mut Self {
        self.record(Record::TrialEnd(TrialEnd {
            dropped_frames: Some(3),
            gaze_lost_ticks: None,
            trial: self.trial,
            status,
            interrupted: false,
            ticks,
            paused_ticks: 0,
            gaze_source: "eye".into(),
            measures: [("error".into(), error)].into(),
            memory: Value::Null,
        }))
    }

    fn complete(&mut self, start: TrialStart, error: f64) -> &mut Self {
        self.begin(start).wait(90).end(Status::Completed, 90, error)
    }

    fn pause(&mut self, reason: Option<&str>) -> &mut Self {
        self.record(Record::Pause(Pause { reason: reason.map(Into::into) }))
    }

    fn event(&mut self, kind: &str, data: Value) -> &mut Self {
        self.record(Record::Event(Event { kind: kind.into(), data }))
    }

    /// Answers the questionnaire `form`, whose score is its first answer if that is a number.
    fn answer(&mut self, when: When, answers: &[(&str, Value)]) -> &mut Self {
        let answer = |(name, value): &(&str, Value)| Answer {
            question: (*name).into(),
            meaning: "How so?".into(),
            value: json!(value),
        };
        let score = |value| Score { name: "score".into(), meaning: "Workload.".into(), value, ..Score::default() };
        self.record(Record::Responses(Responses {
            when,
            trial: if when == When::Condition { self.trial } else { 0 },
            questionnaire: "form".into(),
            credit: String::new(),
            answers: answers.iter().map(answer).collect(),
            scores: Vec::from_iter(answers.first().and_then(|(_, value)| value.as_f64()).map(score)),
        }))
    }

    fn done(&mut self) {
        self.record(Record::End(End { finished: true }));
    }
}
