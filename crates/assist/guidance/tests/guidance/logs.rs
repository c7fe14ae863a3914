//! Logs replayed through the tracker.

use std::{collections::BTreeMap, sync::Arc};

use serde_json::{Value, json};
use sightline_files::{Problems, Source, Table};
use sightline_guidance::{Activity, LapseKind, Log};

use crate::{
    instances::shared,
    world::{activity, graph},
};

fn read(activity: &Arc<Activity>, text: &str) -> Result<Log, Problems> {
    Log::read(activity.clone(), &Table::read(&Source::new("log.csv", text), &Log::COLUMNS)?)
}

/// Rows are separated by spaces. Each lapse is its step, and what it came before.
fn lapses(activity: &Arc<Activity>, rows: &str) -> Value {
    let log = read(activity, &format!("step_id,start_s,end_s\n{}", rows.replace(' ', "\n"))).unwrap();
    log.lapses()
        .iter()
        .map(|it| if it.kind == LapseKind::Skipped { json!(it.step) } else { json!([it.step, it.before]) })
        .collect()
}

/// 1, 2 and 3 in a chain, and `x` by itself.
fn chain() -> Arc<Activity> {
    let steps = [json!(3), json!(2), json!(1), json!("x")].map(|id| json!({ "id": id, "text": "Do it" }));
    graph(&json!({ "steps": steps, "edges": [[1, 2], [2, 3]] }))
}

#[test]
fn overlapping_repeated_and_unsorted_steps_are_in_order() {
    for rows in [
        "3,20,30 x,0,1 1,0,10 2,10,20",
        "1,0,50 2,5,10 3,8,60 x,0,1",
        "1,0,0 2,0,0 3,0,0 x,0,0",
        "2,0,20 1,5,10 3,20,30 x,0,1",
        "1,0,10 2,10,20 3,20,30 1,40,50 2,, x,0,1",
        "1.0,0,10 2.0,10,20 3.0,20,30 X,0,1",
    ] {
        assert_eq!(lapses(&chain(), rows), json!([]), "{rows}");
    }
}

#[test]
fn an_early_step_names_all_its_later_prerequisites_and_a_skipped_one_blames_no_other() {
    assert_eq!(lapses(&chain(), "3,0,5 1,10,15 2,20,25 3,30,35 x,0,1"), json!([[3, [1, 2]]]));
    assert_eq!(lapses(&chain(), "1,0,5 3,10,15 2,, x,0,1"), json!([2]));
    assert_eq!(lapses(&chain(), "3,0,5 1,3,15"), json!([[3, [1]], 2, "x"]));
    assert_eq!(lapses(&chain(), ""), json!([3, 2, 1, "x"]));
}

#[test]
fn a_sensed_dish_is_judged_by_what_its_steps_come_after() {
    let early = "fetch pepper heat oil hob in salt fry flip fry-other plate serve";
    let rows: Vec<String> = early.split(' ').zip(0..).map(|(id, at)| format!("{id},{at},{at}.5")).collect();
    assert_eq!(lapses(&activity("steak"), &rows.join(" ")), json!([["in", ["salt"]], "off"]));
}

#[test]
fn faults_have_their_lines() {
    for (activity, row, expected) in [
        (chain(), "7,0,1", "has no step `7`"),
        (chain(), "1,5,2", "before it starts"),
        (chain(), "1,-1,-1", "Leave both empty"),
        (chain(), "1,5,", "only one of"),
        (chain(), "1,soon,2", "not a number"),
        (activity("menu-fish"), "serve,0,1", "fish-fillet.serve"),
    ] {
        let problems = read(&activity, &format!("step_id,start_s,end_s\n\n{row}")).unwrap_err().to_string();
        assert!(problems.starts_with("log.csv:3:") && problems.contains(expected), "{problems}");
    }
}

#[sightline_public_data::test]
fn real_cooks_order_errors_and_skipped_steps_are_found() {
    let text = shared("captaincook/performances.csv");
    let mut recordings = BTreeMap::<&str, Vec<Vec<&str>>>::new();
    for cells in text.lines().skip(1).map(|line| line.split(',').collect::<Vec<_>>()) {
        recordings.entry(cells[0]).or_default().push(cells);
    }
    let (mut counts, mut skipped) = ([[0.0_f64; 2]; 2], 0);
    for rows in recordings.values() {
        let recipe = serde_json::from_str(&shared(&format!("captaincook/graphs/{}.json", rows[0][2]))).unwrap();
        let log: String = rows.iter().map(|cells| format!("\n{}", cells[3..6].join(","))).collect();
        let lapses = read(&graph(&recipe), &format!("step_id,start_s,end_s{log}")).unwrap().lapses();
        let flagged =
            |kind| lapses.iter().filter(move |it| it.kind == kind).flat_map(|it| it.before.iter().chain([&it.step]));
        for cells in rows {
            let is = |kind| flagged(kind).any(|id| id.to_string() == cells[3]);
            // One step has both a row without times and a row with them.
            let was_skipped = rows.iter().all(|other| other[3] != cells[3] || other[4].is_empty());
            assert_eq!(is(LapseKind::Skipped), was_skipped, "{cells:?}");
            skipped += usize::from(was_skipped);
            if !cells[4].is_empty() {
                counts[usize::from(is(LapseKind::OutOfOrder))][usize::from(cells[6].contains("Order Error"))] += 1.0;
            }
        }
    }
    let [[_, missed], [false_alarms, found]] = counts;
    let f1 = 2.0 * found / (2.0 * found + false_alarms + missed);
    println!("{} recordings: {skipped} skipped steps, all found", recordings.len());
    println!("order errors: {found} found, {false_alarms} false, {missed} missed, F1 {f1:.3}");
    assert!(f1 >= 0.9);
}
