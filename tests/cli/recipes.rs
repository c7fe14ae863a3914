//! A recipe of one's own: checked, imported, cooked and replayed.

use std::fs;

use crate::{Lab, columns};

const TEA: &str = "Tear the @mint{2%sprigs} into a #jug.\n\nSteep for ~{20%seconds}.\n\nServe.";

#[test]
fn a_recipe_is_checked_imported_and_cooked_and_its_recording_verifies_without_it() {
    let lab = Lab::new();
    fs::write(lab.path("tea.cook"), TEA).unwrap();
    lab.run("import tea.cook --out tea.toml", 0);
    assert_eq!(lab.run("import tea.cook", 0).0.as_bytes(), lab.read("tea.toml"));
    assert!(lab.run("import tea.cook --out tea.toml", 1).1.contains("tea.toml cannot be made"));
    assert!(lab.run("import tea.toml", 1).1.contains("neither a recipe nor a task graph"));
    assert!(lab.run("check tea.cook tea.toml", 0).0.contains("tea.cook: no problems in this recipe"));

    lab.run("cook tea.cook --simulate --headless --speed 100000", 0);
    fs::remove_file(lab.path("tea.cook")).unwrap();
    lab.run("replay data/cook/sim-001/001.mcap --verify", 0);
    lab.run("export data/cook --out tables", 0);
    assert_eq!(columns(&lab.table("tables/trials.csv"), "status dishes_served"), ["completed 1"]);
}
