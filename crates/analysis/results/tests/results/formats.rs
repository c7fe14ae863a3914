//! The exports as pandas and the BIDS validator read them.

use sightline_tick::GazeSource;

use super::{tables::looking, *};

fn awkward_study(lab: &Lab, ids: &[&str]) {
    for id in ids {
        let mut header = header(id, 1);
        header.design.factors = vec![Factor { name: "skill".into(), between: true, levels: vec!["low".into()] }];
        let source = if *id == "mouse" { GazeSource::Mouse } else { GazeSource::Eye };
        lab.sit(header, |it| {
            let settings =
                [("menu", json!(AWKWARD)), ("duration", json!(2.5)), ("hint", json!("=1+1")), ("on", json!(true))];
            let (settings, levels) =
                (settings.map(|(name, it)| (name.into(), it)).into(), [("skill".into(), "low".into())].into());
            it.answer(When::Before, &[("age", json!(31)), ("said", json!(AWKWARD))]);
            it.begin(TrialStart { settings, levels, ..start(1, 1, "a") })
                .stand(80, looking(source))
                .stand(10, Body::default());
            it.event("note", json!({ "text": AWKWARD })).end(Status::Completed, 90, -0.1).done();
        });
    }
}

#[test]
fn csv_and_parquet_read_the_same_in_pandas() {
    let lab = Lab::new();
    awkward_study(&lab, &["P1", "P2"]);
    // More rows than one group of a Parquet file holds.
    lab.sit(header("P3", 1), |it| it.stand(50_100, Body::default()).done());
    lab.export(Format::Csv);
    lab.export(Format::Parquet);
    let script = r#"
import json, pandas as pd
for name in ["trials", "participants", "responses", "events", "gaze", "poses"]:
    text = pd.read_csv(f"out/{name}.csv", dtype={"seed": str, "value": str}).replace("'=1+1", "=1+1")
    typed = pd.read_parquet(f"out/{name}.parquet")
    assert list(text) == list(typed) and len(text) == len(typed), name
    for column in text:
        given = typed[column].notna()
        assert text[column].notna().equals(given) and (text[column][given] == typed[column][given]).all(), column
trials = pd.read_parquet("out/trials.parquet")
note = pd.read_csv("out/events.csv").query("kind == 'note'").data.iloc[0]
types = [trials[column].dtype.kind for column in ["trial", "practice", "error", "on"]]
print(json.dumps([trials.menu[0], json.loads(note)["text"], trials.hint[0], pd.read_csv("out/trials.csv").hint[0], types, len(typed)]))
"#;
    let read: Value = serde_json::from_str(&lab.python(script)).unwrap();
    assert_eq!(read, json!([AWKWARD, AWKWARD, "=1+1", "'=1+1", ["i", "b", "f", "b"], 50_280]));
}

/// The codes of the validator's errors.
fn errors(dataset: &Path) -> Vec<String> {
    let mut validator = Command::new(python().with_file_name("bids-validator-deno"));
    let output = validator.arg(dataset).args(["--format", "json", "--max-rows", "-1"]).output().unwrap();
    let verdict: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    let issues = verdict["issues"]["issues"].as_array().unwrap().iter().filter(|issue| issue["severity"] == "error");
    issues.map(Value::to_string).collect()
}

#[test]
fn bids_passes_the_official_validator() {
    let lab = Lab::new();
    awkward_study(&lab, &["P-1", "P1", "語", "mouse", "sim1"]);
    let notes = lab.export(Format::Bids).remarks.notes;
    assert!(notes[0].contains("1 of its runs had no eye tracker") && notes[1].ends_with("study, study-simulated"));
    let ids = lab.table("study/participants.tsv", "participant_id participant");
    assert_eq!(ids, ["sub-P1|P-1", "sub-P1x2|P1", "sub-mouse|mouse", "sub-p|語"]);
    let stem = "out/study/sub-P1/beh/sub-P1_task-study_acq-desktop_run-1_recording-eye1_physio";
    let script = format!(
        "import pandas as pd; t = pd.read_csv('{stem}.tsv.gz', sep='\\t', header=None); print(len(t), t[1].count(), round(t[1][0]))"
    );
    assert_eq!(lab.python(&script).trim(), "90 80 45");
    assert_eq!(errors(&lab.path("out/study")), [""; 0]);

    // The validator does look at the eye tracking.
    let sidecar = lab.path(&format!("{stem}.json"));
    fs::write(&sidecar, fs::read_to_string(&sidecar).unwrap().replace("RecordedEye", "Eye")).unwrap();
    assert!(errors(&lab.path("out/study"))[0].contains("RecordedEye"));

    lab.withdraw("mouse");
    assert!(lab.export(Format::Bids).remarks.faults[0].contains("sub-mouse: is not of this export"));
}
