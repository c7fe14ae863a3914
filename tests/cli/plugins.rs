//! A program that adds a plugin to the kitchen.

use std::{
    env::consts::EXE_SUFFIX,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::Lab;

const STUDY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/plugin");

pub fn example_program(name: &str) -> PathBuf {
    Path::new(env!("CARGO_BIN_EXE_sightline")).with_file_name(format!("examples/{name}{EXE_SUFFIX}"))
}

fn example(lab: &Lab, arguments: &[&str]) -> String {
    let output = Command::new(example_program("plugin")).args(arguments).current_dir(lab.path("")).output().unwrap();
    let told = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{told}");
    told
}

#[test]
fn the_example_plugin_is_short_and_is_piloted_named_verified_and_reported() {
    assert!(include_str!("../../examples/plugin/main.rs").lines().count() < 60);
    let (lab, recording) = (Lab::new(), "data/plugin/sim-001/001.mcap");
    example(&lab, &["pilot", STUDY, "--participants", "4"]);
    let hints: usize =
        lab.table("data/plugin/export/trials.csv").iter().map(|row| row["hints"].parse::<usize>().unwrap()).sum();
    let events = lab.table("data/plugin/export/events.csv");
    assert!(hints > 0 && events.iter().filter(|row| row["kind"] == "hint").count() == hints, "{hints}");
    assert!(example(&lab, &["replay", recording, "--verify"]).contains("is verified"));

    // The stock program reads the data, and says what it would need to run it.
    assert_eq!(lab.inspect(recording)["plugins"], serde_json::json!(["plugin::search_hint"]));
    lab.run("report data --out hints.html", 0);
    assert!(String::from_utf8(lab.read("hints.html")).unwrap().contains("Hints"));
    assert!(lab.run(&format!("replay {recording} --verify"), 1).1.contains("with the plugin plugin::search_hint"));
}

#[test]
fn a_study_that_gains_a_plugin_has_changed_and_its_earlier_recordings_verify_without_it() {
    let lab = Lab::new();
    let study = include_str!("../../examples/plugin/plugin.toml");
    fs::write(lab.path("meal.toml"), study.split("[analysis]").next().unwrap()).unwrap();
    lab.run("pilot meal.toml --participants 1", 0);
    assert!(example(&lab, &["replay", "data/meal/sim-001/001.mcap", "--verify"]).contains("is verified"));
    let next = ["run", "meal.toml", "--participant", "S2", "--simulate", "--headless", "--speed", "1000"];
    assert!(example(&lab, &next).contains("the plugin plugin::search_hint is new"));
}
