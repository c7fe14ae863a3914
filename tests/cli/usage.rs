//! Wrong usage, bad files, and the commands that only read.

use std::{fs, io, process::Stdio};

use crate::{Lab, columns};

const VERSION_1: &[u8] = include_bytes!("../../crates/study/recording/tests/fixtures/version-1.mcap");

#[test]
fn wrong_usage_is_status_2_and_leaves_nothing_behind() {
    let lab = Lab::new();
    for (arguments, words) in [
        ("juggle", "juggle"),
        ("run cooking", "--participant"),
        ("run cooking --participant ../P1", "letters, digits"),
        ("run cooking --participant P1 --headless", "--simulate"),
        ("run cooking --participant P1 --speed 2", "--simulate"),
        ("run cooking --participant P1 --xr --desktop", "--desktop"),
        ("run cooking --participant P1 --simulate --speed 0", "from 0.01 up"),
        ("run cooking --participant P1 --simulate --speed NaN", "from 0.01 up"),
        ("pilot cooking --participants 0", "--participants"),
        ("export data", "--out"),
        ("check", "FILE"),
    ] {
        assert!(lab.run(arguments, 2).1.contains(words), "{arguments}");
    }
    assert_eq!(fs::read_dir(lab.path("")).unwrap().count(), 0);
}

#[test]
fn failures_are_status_1_name_their_cause_and_leave_nothing_behind() {
    let lab = Lab::new();
    for (arguments, words) in [
        ("pilot cookin --participants 1", "Did you mean `cooking`?"),
        ("export nowhere --out tables", "nowhere"),
        ("inspect nothing.mcap", "nothing.mcap: cannot be read"),
    ] {
        assert!(lab.run(arguments, 1).1.contains(words), "{arguments}");
    }
    assert_eq!(fs::read_dir(lab.path("")).unwrap().count(), 0);
}

#[test]
fn an_old_recording_is_inspected_and_exported_whole_or_cut() {
    let lab = Lab::new();
    fs::write(lab.path("whole.mcap"), VERSION_1).unwrap();
    fs::write(lab.path("cut.mcap"), &VERSION_1[..VERSION_1.len() - 50]).unwrap();
    for (name, complete) in [("whole.mcap", true), ("cut.mcap", false)] {
        let facts = lab.inspect(name);
        assert!(facts["format_version"] == 1 && facts["complete"] == complete, "{facts}");
        assert_eq!(facts["duration_s"], 5.911);
        lab.run(&format!("export {name} --out tables"), 0);
        let rows = lab.table("tables/trials.csv");
        assert_eq!(
            columns(&rows, "study participant simulated status duration_s paused_s"),
            ["toy P1 true completed 0.678 0.222"]
        );
    }
    fs::write(lab.path("notes.mcap"), "not a recording at all").unwrap();
    assert!(lab.run("export . --out all", 1).1.contains("notes.mcap"));
    assert_eq!(lab.table("all/trials.csv").len(), 1);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let lab = Lab::new();
    let status = lab.command("check nasa-tlx").stdout(writer).stderr(Stdio::null()).status().unwrap();
    assert_eq!(status.code(), Some(0));
}

#[test]
fn what_could_be_misread_is_refused_and_names_that_look_alike_are_one() {
    let lab = Lab::new();
    let write = |name: &str, text: &str| std::fs::write(lab.path(name), text).unwrap();
    write("de.csv", "participant;condition;value\nP1;a;950\nP1;b;1.200\nP2;a;980\nP2;b;1.150\n");
    assert!(lab.run("stats de.csv", 1).1.contains("de.csv:3: the point in `1.200` may mark decimals or thousands"));
    write("graph.json", r#"{"name": "g", "steps": [{"id": 1, "seconds": 600}, {"id": 2, "after": [1]}], "edges": []}"#);
    let problems = lab.run("check graph.json", 1).0;
    assert!(problems.contains("Give `duration_s`") && problems.contains("in `edges`"), "{problems}");

    let clean = "participant,condition,value\nZoé,a b,1\nZoé,c,3\nAl,a b,2\nAl,c,5\nBo,a b,2\nBo,c,3\n";
    write("clean.csv", clean);
    write("typed.csv", &clean.replacen("Zoé,a b", "Zoe\u{301},a\u{a0}b", 1));
    let pairs = |name: &str| {
        let results: serde_json::Value = serde_json::from_str(&lab.run(&format!("stats {name} --json"), 0).0).unwrap();
        results["pairs"].as_array().unwrap().clone()
    };
    assert!(pairs("clean.csv").len() == 1 && pairs("typed.csv") == pairs("clean.csv"));
}
