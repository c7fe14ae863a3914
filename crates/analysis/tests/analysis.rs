//! Tables from recordings that are written here, record by record.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::{collections::BTreeMap, fs, path::Path};

use serde_json::json;
use sightline_analysis::{Export, ExportError, Include, export};
use sightline_recording::*;

fn write(data: &Path, participant: &str, sitting: u32, records: Vec<(u64, Record)>) {
    let folder = data.join("study").join(participant);
    fs::create_dir_all(&folder).unwrap();
    let header = Header {
        format_version: FORMAT_VERSION,
        study: "study".into(),
        participant: participant.into(),
        simulated: participant.starts_with("sim"),
        sitting,
        measures: vec![Measure { name: "error".into(), unit: "s".into(), meaning: "How far off.".into() }],
        ..Header::default()
    };
    let recorder = Recorder::create(&folder.join(format!("{sitting:03}.mcap")), header, Vec::new()).unwrap();
    records.into_iter().for_each(|(tick, record)| recorder.record(tick, record));
    recorder.finish().unwrap();
}

fn start(attempt: u32, condition: &str) -> Record {
    let settings = [("menu".into(), json!("a, \"b\"\n語")), ("status".into(), json!(-1))].into();
    let (block, condition) = ("meal".into(), condition.into());
    Record::TrialStart(TrialStart { trial: 1, attempt, block, condition, settings, ..TrialStart::default() })
}

fn end(ticks: u64, error: f64) -> Record {
    Record::TrialEnd(TrialEnd {
        dropped_frames: None,
        trial: 1,
        status: Status::Completed,
        interrupted: false,
        ticks,
        paused_ticks: 0,
        gaze_source: "mouse".into(),
        measures: [("error".into(), error)].into(),
        memory: json!(null),
    })
}

fn run(data: &Path, include: Include) -> Result<Export, ExportError> {
    export(data, &data.join("out"), include, &mut |_, _| {})
}

/// The named columns of a table, a row to a line.
fn table(data: &Path, name: &str, columns: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_path(data.join("out").join(name)).unwrap();
    let rows = reader.deserialize::<BTreeMap<String, String>>().map(Result::unwrap);
    rows.map(|row| Vec::from_iter(columns.split(' ').map(|column| row[column].as_str())).join("|")).collect()
}

#[test]
fn a_crashed_attempt_is_kept_and_the_score_goes_to_the_one_that_ended() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path();
    let pause = |reason: Option<&str>| Record::Pause(Pause { reason: reason.map(Into::into) });
    let burnt = Record::Event(Event { kind: "burnt".into(), data: json!({ "food": "fish" }) });
    write(data, "P1", 1, vec![(90, start(1, "=A1")), (180, pause(Some("door"))), (450, pause(None)), (495, burnt)]);
    write(data, "P1", 2, vec![(90, start(2, "=A1")), (990, end(900, -0.25))]);
    let responses = Responses {
        trial: 1,
        questionnaire: "tlx".into(),
        credit: "Hart".into(),
        answers: vec![Answer { question: "effort".into(), meaning: "How hard?".into(), value: json!(35) }],
        scores: vec![Score { name: "tlx_score".into(), meaning: "Workload.".into(), value: 35.0 }],
        ..Responses::default()
    };
    write(data, "P1", 3, vec![(9, Record::Responses(responses))]);

    assert!(run(data, Include::All).unwrap().faults.is_empty());
    assert_eq!(
        table(data, "trials.csv", "condition attempt status interrupted duration_s paused_s error tlx_score"),
        ["'=A1|1|aborted|true|1.5|3||", "'=A1|2|completed|false|10|0|-0.25|35"]
    );
    assert_eq!(table(data, "trials.csv", "menu setting_status")[0], "a, \"b\"\n語|-1");
    assert_eq!(table(data, "responses.csv", "block trial attempt question value"), ["meal|1|2|effort|35"]);
    assert_eq!(table(data, "events.csv", "time_s trial_time_s kind data")[3], r#"5.5|1.5|burnt|{"food":"fish"}"#);
    let codebook = table(data, "codebook.csv", "table column");
    for name in ["trials.csv", "responses.csv", "events.csv"] {
        let mut reader = csv::Reader::from_path(data.join("out").join(name)).unwrap();
        assert!(reader.headers().unwrap().iter().all(|column| codebook.contains(&format!("{name}|{column}"))));
    }
}

#[test]
fn means_never_pool_people_with_simulations() {
    let folder = tempfile::tempdir().unwrap();
    for (participant, ticks) in [("P1", 9000), ("sim1", 90), ("sim2", 270), ("sim3", 450)] {
        write(folder.path(), participant, 1, vec![(0, start(1, "a")), (ticks, end(ticks, 0.0))]);
    }
    let all = run(folder.path(), Include::All).unwrap();
    let means = Vec::from_iter(all.conditions().iter().map(|condition| (condition.simulated, condition.means[0])));
    assert_eq!(means, [(false, Some((100.0, None))), (true, Some((3.0, Some(2.0))))]);
    assert!(all.notes[0].contains("both real and simulated"));
    assert_eq!(run(folder.path(), Include::Simulated).unwrap().trials(), 3);
    assert_eq!(run(&folder.path().join("study/P1"), Include::All).unwrap().trials(), 1);
}

#[test]
fn unreadable_cut_and_copied_recordings_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path();
    assert!(matches!(run(data, Include::All), Err(ExportError::Nothing { .. })));
    write(data, "P1", 1, vec![(0, start(1, "a")), (90, end(90, 0.0))]);
    write(data, "P2", 1, vec![(0, start(1, "a")), (90, end(90, 0.0))]);
    let (first, second) = (data.join("study/P1/001.mcap"), data.join("study/P2/001.mcap"));
    fs::copy(&first, data.join("study/P2/backup.mcap")).unwrap();
    fs::write(data.join("study/P1/002.mcap"), "some other kind of file").unwrap();
    let bytes = fs::read(&second).unwrap();
    fs::write(&second, &bytes[..bytes.len() - 100]).unwrap();

    let export = run(data, Include::All).unwrap();
    assert_eq!(table(data, "trials.csv", "participant status"), ["P1|completed", "P2|completed"]);
    assert!(matches!(&export.faults[..], [fault] if fault.contains("002.mcap: is not a Sightline recording")));
    assert!(matches!(&export.notes[..], [cut, copy] if cut.contains("not closed") && copy.contains("is a copy")));
}
