//! `plan`, `track` and `predict`, on the shelf in `examples/` and on files as spreadsheets save them.

use std::fs;

use serde_json::{Value, json};

use crate::{Lab, columns};

fn lab() -> Lab {
    let lab = Lab::new();
    fs::write(lab.path("shelf.toml"), include_str!("../../examples/shelf/shelf.toml")).unwrap();
    fs::write(lab.path("log.csv"), include_str!("../../examples/shelf/log.csv")).unwrap();
    lab
}

fn document(lab: &Lab, arguments: &str) -> Value {
    serde_json::from_str(&lab.run(arguments, 0).0).unwrap()
}

#[test]
fn plans_come_as_json_text_and_svg_with_ids_as_given() {
    let lab = lab();
    let steps = json!([{ "id": 7, "text": "Peel", "duration_s": 1.5 }, { "id": "8", "text": "Eat", "duration_s": 2 }]);
    fs::write(lab.path("snack.json"), json!({ "steps": steps, "edges": [["8", 7]] }).to_string()).unwrap();
    let plan = document(&lab, "plan snack.json --json");
    let slots =
        plan["steps"].as_array().unwrap().iter().map(|it| json!([it["id"], it["text"], it["start_s"], it["end_s"]]));
    assert_eq!(slots.collect::<Value>(), json!([["8", "Eat", 0.0, 2.0], [7, "Peel", 2.0, 3.5]]));
    assert_eq!(plan["makespan_s"], 3.5);

    assert!(lab.run("plan shelf.toml --svg shelf.svg", 0).0.contains("against 1:02:00 in written order"));
    assert!(String::from_utf8(lab.read("shelf.svg")).unwrap().contains("Sand the loose board."));
    assert!(lab.run("plan steak --svg shelf.toml", 1).1.contains("ends in .svg"));
    assert!(lab.run("plan cooking-basics", 1).1.contains("has no steps"));
}

#[test]
fn a_plan_has_the_kitchens_two_pans() {
    let plan = document(&lab(), "plan steak fish-fillet --json");
    let time = |id: String, key: &str| {
        plan["steps"].as_array().unwrap().iter().find(|it| it["id"] == id).unwrap()[key].as_f64()
    };
    let has_pan_before = |a, b| time(format!("{a}.hob"), "start_s") < time(format!("{b}.plate"), "end_s");
    assert!(has_pan_before("steak", "fish-fillet") && has_pan_before("fish-fillet", "steak"));
}

#[test]
fn a_log_is_tracked_one_recording_at_a_time() {
    let lab = lab();
    let found = document(&lab, "track shelf.toml log.csv --json");
    let brief = |it: &Value| json!([it["kind"], it["step"], it["before"]]);
    let found: Value = found["mistakes"].as_array().unwrap().iter().map(brief).collect();
    assert_eq!(found, json!([["out_of_order", "back", ["frame-sets"]], ["skipped", "wipe", null]]));

    fs::write(lab.path("two.csv"), "Recording;Step ID;start_s;end_s\r\na;unpack;0;1,5\r\nb;sand;0;2\r\n").unwrap();
    assert!(lab.run("track shelf.toml two.csv", 1).1.contains("--recording"));
    let text = lab.run("track shelf.toml two.csv --recording b", 0).0;
    assert!(text.contains("Step unpack was skipped") && !text.contains("Step sand"), "{text}");
}

#[test]
fn predictions_keep_the_planned_rows_and_their_other_columns() {
    let lab = Lab::new();
    let timings = "ann,tea,1,0,10\nann,tea,2,10,110\nbob,tea,1,5,15\nbob,tea,2,,\n".repeat(5);
    fs::write(lab.path("history.csv"), format!("person,recipe,step_id,start_s,end_s\n{timings}")).unwrap();
    fs::write(lab.path("planned.csv"), "note;person;recipe;step_id\n=1+1;bob;tea;2\n-1,5;cy;tea;1\n").unwrap();
    let (out, err) = lab.run("predict history.csv planned.csv", 0);
    assert!(
        out.starts_with("note,person,recipe,step_id,predicted_s,low_s,high_s\n") && err.contains("person of 1 of 2")
    );
    fs::write(lab.path("out.csv"), out).unwrap();
    let rows = lab.table("out.csv");
    assert_eq!(columns(&rows, "note person"), ["'=1+1 bob", "-1,5 cy"]);
    for (row, expected_s) in rows.iter().zip([100.0, 10.0]) {
        let [low_s, predicted_s, high_s] =
            ["low_s", "predicted_s", "high_s"].map(|key| row[key].parse::<f64>().unwrap());
        assert!(low_s < predicted_s && predicted_s < high_s && (predicted_s / expected_s - 1.0).abs() < 0.05);
    }
    assert!(lab.run("predict planned.csv planned.csv", 1).1.contains("planned.csv:1: there is no column `start_s`"));
}

#[test]
fn online_predictions_follow_the_earlier_steps_of_their_own_recording() {
    let lab = Lab::new();
    let header = "recording,person,recipe,step_id,start_s,end_s\n";
    let history = "a,ann,tea,1,0,8\na,ann,tea,2,8,88\nb,ann,tea,1,0,12\nb,ann,tea,2,12,132\n";
    let planned = "slow,ann,tea,2,20,220\nslow,ann,tea,1,0,20\nother,ann,tea,2,20,220\n";
    fs::write(lab.path("history.csv"), format!("{header}{history}")).unwrap();
    fs::write(lab.path("planned.csv"), format!("{header}{planned}")).unwrap();
    let predicted_s = |arguments: &str| -> Vec<f64> {
        let out = lab.run(arguments, 0).0;
        assert!(out.starts_with("recording,person,recipe,step_id,start_s,end_s,predicted_s,low_s,high_s\n"));
        out.lines().skip(1).map(|line| line.split(',').nth(6).unwrap().parse().unwrap()).collect()
    };
    let before = predicted_s("predict history.csv planned.csv");
    let online = predicted_s("predict history.csv planned.csv --online");
    assert!(online[0] > 1.03 * before[0], "{online:?} {before:?}");
    assert_eq!(online[1..], before[1..]);
    fs::write(lab.path("bare.csv"), "person,recipe,step_id\nann,tea,1\n").unwrap();
    assert!(lab.run("predict history.csv bare.csv --online", 1).1.contains("there is no column `recording`"));
}
