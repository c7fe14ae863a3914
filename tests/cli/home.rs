//! What the home screen's buttons rely on, and the commands that came with it.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::Stdio,
};

use serde_json::{Value, json};

use crate::{Lab, columns, served::serve};

pub const STUDY: &str = "format = 'study/1'\ntitle = 'A short look'\ntask = 'viewing'\nscene = 'desk-room'\n\
    [[blocks]]\nname = 'look'\ninstructions = 'Look around.'\nconditions = [{ name = 'a' }, { name = 'b' }]\nsettings = { duration_s = 1 }\n";

fn lab() -> Lab {
    let lab = Lab::new();
    fs::write(lab.path("look.toml"), STUDY).unwrap();
    lab
}

#[test]
fn a_pilot_never_shows_the_results_of_an_earlier_study_or_seed() {
    let lab = lab();
    lab.run("pilot look.toml --participants 3", 0);
    assert!(
        lab.run("pilot look.toml --participants 3 --seed 4", 1).1.contains("sim-001 was simulated with the seed 0")
    );
    fs::write(lab.path("look.toml"), STUDY.replace("duration_s = 1", "duration_s = 2")).unwrap();
    assert!(lab.run("pilot look.toml --participants 3", 1).1.contains("Add --afresh"));
    for _ in 0..2 {
        lab.run("pilot look.toml --participants 2 --afresh", 0);
        let rows = columns(&lab.table("data/look/export/trials.csv"), "participant viewing_time_s");
        assert_eq!(rows, ["sim-001 2", "sim-001 2", "sim-002 2", "sim-002 2"]);
    }
}

#[test]
fn an_area_that_was_never_looked_at_has_a_row_of_zeros() {
    let lab = lab();
    lab.run("pilot look.toml --participants 2", 0);
    lab.run("export data --out tables", 0);
    let (rows, events) = (lab.table("tables/dwell.csv"), lab.table("tables/events.csv"));
    let shown = events.iter().find(|row| row["kind"] == "areas_shown").unwrap();
    let areas = serde_json::from_str::<Value>(&shown["data"]).unwrap()["areas"].as_array().unwrap().clone();
    for area in &areas {
        assert_eq!(rows.iter().filter(|row| *area == row["object"]).count(), 4, "{area}");
    }
    let unseen = Vec::from_iter(rows.into_iter().filter(|row| row["dwell_s"] == "0"));
    assert!(!unseen.is_empty() && columns(&unseen, "fixations visits first_fixation_s").iter().all(|it| it == "0 0 "));
}

#[test]
fn a_cancelled_export_leaves_no_part_of_a_table() {
    let lab = lab();
    fs::write(lab.path("look.toml"), STUDY.replace("duration_s = 1", "duration_s = 100")).unwrap();
    lab.run("pilot look.toml --participants 12", 0);
    let mut command = lab.command("export data --out tables");
    let mut export =
        command.env("SIGHTLINE_ATTACHED", "1").stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut told = BufReader::new(export.stderr.take().unwrap()).lines();
    assert_eq!(told.next().unwrap().unwrap(), "progress: 0 12 Exporting participants");
    // This closes its standard input.
    assert!(!export.wait().unwrap().success());
    assert_eq!(fs::read_dir(lab.path("tables")).unwrap().count(), 0);
}

#[test]
fn a_model_is_scored_on_the_prompts_of_a_study() {
    let lab = Lab::new();
    serve(&lab, |request, _| {
        let asked = request["messages"].as_array()?.last()?["content"].as_str()?;
        Some(if asked.contains("single words") { "ray\nharbour" } else { "The light is far.\nSee the light." }.into())
    });
    let scored: Value = serde_json::from_str(&lab.run("doctor --model notes-talk --json", 0).0).unwrap();
    let rows = scored["scores"].as_array().unwrap().iter().map(|it| json!([it["prompt"], it["kept"], it["wanted"]]));
    assert_eq!(Value::from_iter(rows), json!([["notes-derive", 6, 6], ["notes-sentences", 2, 18]]));
    assert!(lab.run("doctor --model notes-talk", 0).0.contains("teller breaks too many rules"));
    assert!(lab.run("doctor --model cooking", 1).1.contains("has no prompts"));
}
