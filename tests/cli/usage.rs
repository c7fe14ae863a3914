//! Wrong usage, bad files, and the commands that only read.

use std::{fs, io, process::Stdio};

use crate::{Lab, columns};

const VERSION_1: &[u8] = include_bytes!("../../crates/recording/tests/fixtures/version-1.mcap");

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
