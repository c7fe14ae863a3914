//! The built-in cooking study, with the real kitchen and its simulated participant.

use std::{collections::BTreeSet, fs, process::Stdio, thread, time::Duration};

use crate::{Lab, columns};

/// One dish, twice: the shortest study with something to resume.
const SHORT: &str = r#"format = "study/1"
title = "Short"
task = "cooking"
scene = "kitchen"
settings = { menu = "menu-training", guidance = "adaptive" }
blocks = [{ name = "first", remember = true }, { name = "second", questionnaires = ["nasa-tlx"] }]
"#;

#[test]
fn built_in_files_pass_the_check() {
    let (out, _) = Lab::new().run("check cooking nasa-tlx kitchen menu-fish", 0);
    assert_eq!(out.matches("no problems").count(), 4, "{out}");
}

#[test]
fn check_reports_every_problem_of_every_file_with_its_line() {
    let lab = Lab::new();
    let broken = SHORT.replace("menu-training", "menu-trainin").replace("remember", "remembr");
    fs::write(lab.path("mine.toml"), broken).unwrap();
    fs::write(lab.path("odd.toml"), "\nformat = \"stdy/1\"").unwrap();
    let (out, _) = lab.run("check mine.toml odd.toml gone.toml", 1);
    for words in ["mine.toml:5:", "`menu-training`", "mine.toml:6:", "`remember`", "odd.toml:2:", "gone.toml:"] {
        assert!(out.contains(words), "{words}\n{out}");
    }
}

#[test]
fn a_pilot_is_balanced_exported_repeatable_and_never_redone() {
    let lab = Lab::new();
    let (out, _) = lab.run("pilot cooking --participants 4 --seed 5", 0);
    assert!(["SIMULATED", "adaptive", "static"].iter().all(|words| out.contains(words)), "{out}");
    let rows = lab.table("data/cooking/export/trials.csv");
    assert_eq!(
        columns(&rows, "study simulated device gaze_source status"),
        ["cooking true simulated simulated completed"; 16]
    );
    let (practice, meals): (Vec<_>, Vec<_>) = rows.iter().cloned().partition(|row| row["practice"] == "true");
    assert_eq!(columns(&practice[..2], "trial block tlx_score"), ["1 training ", "2 personalisation "]);
    assert_eq!((meals.len(), BTreeSet::from_iter(columns(&meals, "trial condition menu")).len()), (8, 8));

    let answers = lab.table("data/cooking/export/responses.csv");
    for meal in &meals {
        let own = answers.iter().filter(|row| ["participant", "trial"].iter().all(|key| row[*key] == meal[*key]));
        let values: Vec<f64> = own.map(|row| row["value"].parse().unwrap()).collect();
        assert_eq!((values.len(), meal["tlx_score"].parse()), (6, Ok(values.iter().sum::<f64>() / 6.0)));
    }

    let files = || ["sim-004/001.mcap", "export/trials.csv"].map(|name| lab.read(&format!("data/cooking/{name}")));
    let before = files();
    assert!(lab.run("pilot cooking --participants 4 --seed 6", 1).1.contains("with the seed 5"));
    assert!(lab.run("pilot cooking --participants 4 --seed 5", 0).1.contains("4 of 4 had finished"));
    assert!(files() == before);

    // One participant is one thread.
    lab.run("pilot cooking --participants 1 --seed 5 --data again", 0);
    assert_eq!(lab.table("again/cooking/export/trials.csv"), rows[..4]);
}

#[test]
fn a_killed_run_continues_with_the_same_command_and_the_same_results() {
    let lab = Lab::new();
    fs::write(lab.path("short.toml"), SHORT).unwrap();
    let run = "run short.toml --participant P1 --simulate --headless";
    let mut child = lab.command(&format!("{run} --speed 40")).stderr(Stdio::null()).spawn().unwrap();
    let recording = "data/short/P1/001.mcap";
    let in_second_trial = (0..3000).any(|_| {
        thread::sleep(Duration::from_millis(100));
        let seen = lab.command(&format!("inspect {recording} --json")).output().unwrap();
        serde_json::from_slice::<serde_json::Value>(&seen.stdout).is_ok_and(|facts| facts["trials"] == 2)
    });
    let second = lab.command(run).output().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(in_second_trial && String::from_utf8_lossy(&second.stderr).contains("another Sightline"));
    assert_eq!(lab.inspect(recording)["complete"], false);

    let run = format!("{run} --speed 100000");
    assert!(lab.run(&run, 0).1.contains("Continuing P1 at trial 2"));
    assert!(lab.run(&run, 0).0.contains("already finished"));
    assert!(lab.run("run short.toml --participant P1", 1).1.contains("simulated"));
    lab.run("export data --out tables", 0);
    let mut resumed = lab.table("tables/trials.csv");
    assert_eq!(columns(&resumed, "trial attempt status"), ["1 1 completed", "2 1 aborted", "2 2 completed"]);

    lab.run(&format!("{run} --data plain"), 0);
    lab.run("export plain/short/P1 --out plain-tables", 0);
    resumed.remove(1);
    assert_eq!(resumed[1]["repeated"], "true");
    resumed[1].extend([("attempt", "1"), ("sitting", "1"), ("repeated", "false")].map(|(a, b)| (a.into(), b.into())));
    assert_eq!(resumed, lab.table("plain-tables/trials.csv"));
}

#[test]
fn free_play_cooks_a_file_of_the_working_folder() {
    let lab = Lab::new();
    fs::create_dir(lab.path("mine")).unwrap();
    fs::write(lab.path("mine/lunch.toml"), include_str!("../../assets/activities/menu-training.toml")).unwrap();
    let (out, _) = lab.run("cook mine/lunch.toml --guidance static --simulate --headless --speed 100000", 0);
    assert!(out.contains("sim-001"), "{out}");
    lab.run("export data/cook --out tables", 0);
    assert_eq!(columns(&lab.table("tables/trials.csv"), "study guidance status"), ["cook static completed"]);
    assert!(lab.run("cook mine/dinner.toml --simulate --headless", 1).1.contains("mine/dinner.toml"));
}
