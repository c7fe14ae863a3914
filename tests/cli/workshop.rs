//! The built-in workshop study, from a pilot to its report, and a later study that starts from its times.

use std::fs;

use crate::{Lab, Row};

fn mean(rows: &[Row], column: &str) -> f64 {
    let values = Vec::from_iter(
        rows.iter().filter(|row| row["block"] == "assembly").map(|row| row[column].parse::<f64>().unwrap()),
    );
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn a_pilot_is_reported_and_its_times_start_a_later_one_but_no_study_with_people() {
    let lab = Lab::new();
    let (out, _) = lab.run("check workshop stool", 0);
    assert_eq!(out.matches("no problems").count(), 3, "{out}");
    lab.run("pilot workshop --participants 4", 0);
    lab.run("replay data/workshop/sim-001/001.mcap --verify", 0);
    lab.run("report data/workshop --out report.html", 0);
    let report = String::from_utf8(lab.read("report.html")).unwrap();
    assert!(
        ["Parts taken out again", "gluing", "not the effect of adaptation"].iter().all(|words| report.contains(words))
    );

    lab.run("new later --from workshop", 0);
    let study = String::from_utf8(lab.read("later/later.toml")).unwrap();
    let setting = "settings = { starting_times = \"../data/workshop/export/steps.csv\" }\nbefore =";
    fs::write(lab.path("later/later.toml"), study.replacen("before =", setting, 1)).unwrap();
    lab.run("pilot later/later.toml --participants 4 --seed 9 --data second", 0);
    lab.run("replay second/later/sim-001/001.mcap --verify", 0);
    lab.run("pilot workshop --participants 4 --seed 9 --data second", 0);
    let [typed, started] = ["workshop", "later"]
        .map(|name| mean(&lab.table(&format!("second/{name}/export/trials.csv")), "prediction_error_before_s"));
    assert!(started < typed, "{started} {typed}");
    let (_, error) = lab.run("run later/later.toml --participant P01 --data people", 1);
    assert!(error.contains("those of simulated participants"), "{error}");
}
