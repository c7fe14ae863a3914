//! One study on two computers.

use crate::{Lab, columns};

const STUDY: &str = "format = 'study/1'\ntitle = 'Four'\ntask = 'viewing'\nscene = 'empty-room'\n\
    settings = { duration_s = 0.5 }\n\
    blocks = [{ name = 'a', conditions = [{ name = 'p' }, { name = 'q' }, { name = 'r' }, { name = 's' }] }]";

fn lab() -> Lab {
    let lab = Lab::new();
    std::fs::write(lab.path("four.toml"), STUDY).unwrap();
    lab
}

fn run(id: &str, rest: &str) -> String {
    format!("run four.toml --participant {id} --simulate --headless --speed 100000 {rest}")
}

fn groups(lab: &Lab, folders: &str) -> Vec<String> {
    lab.run(&format!("export {folders} --out out --no-samples"), 0);
    columns(&lab.table("out/participants.csv"), "participant group")
}

#[test]
fn two_stations_fill_all_groups_and_their_folders_are_analysed_together() {
    let lab = lab();
    for id in ["A1", "A2"] {
        lab.run(&run(id, "--data a --station 1/2"), 0);
        let mut at_second = lab.command(&run(&id.replace('A', "B"), "--data b"));
        assert!(at_second.env("SIGHTLINE_STATION", "2 of 2").output().unwrap().status.success());
    }
    let all = ["A1 1", "A2 2", "B1 3", "B2 4"];
    assert_eq!(groups(&lab, "a b"), all);
    assert_eq!(groups(&lab, "a b/four ./a/four/A1"), all, "nobody counts twice");
    lab.run("report a b --out report.html", 0);
    assert!(String::from_utf8(lab.read("report.html")).unwrap().contains("We recorded 4 simulated participants"));

    assert!(lab.run("export a c --out out", 1).1.contains("c: "));
    lab.run("participants four.toml --data b --withdraw B1", 0);
    assert_eq!(groups(&lab, "a b"), ["A1 1", "A2 2", "B2 4"]);
}

#[test]
fn the_same_id_at_both_stations_stays_two_people() {
    let lab = lab();
    lab.run(&run("P1", "--data a --station 1/2"), 0);
    lab.run(&run("P1", "--data b --station 2/2"), 0);
    assert_eq!(groups(&lab, "a b").len(), 2);
}

#[test]
fn a_named_group_is_given_and_later_participants_fill_the_others() {
    let lab = lab();
    assert!(lab.run(&run("A", "--group 5"), 1).1.contains("from 1 to 4"));
    for (id, rest) in [("A", "--group 3"), ("B", "--group 3,4"), ("C", "--seed 0"), ("D", "--seed 0")] {
        lab.run(&run(id, rest), 0);
    }
    assert_eq!(groups(&lab, "data"), ["A 3", "B 4", "C 1", "D 2"]);
    assert!(lab.run(&run("E", "--station 3/2"), 2).1.contains("as in 1/2"));
}
