//! Task graphs, and the confirmed steps that they become.

use std::sync::Arc;

use serde_json::{Value, json};
use sightline_guidance::{Assistant, Change, PERSON, Policy, Presentation, Sequence, Tracker, UserModel};

use crate::{load, problems, shared};

const TEA: &str = r#"{"name": "Tea", "resources": {"kettle": 1}, "steps": [
    {"id": 1, "text": "Fill the {big} \"kettle\"", "duration_s": 5},
    {"id": "2", "text": "Boil", "duration_s": 60.5, "uses": {"kettle": 1}},
    {"id": "a.b", "text": "Boil more", "duration_s": 10, "uses": {"kettle": 1}, "note": "mine"},
    {"id": 2.5, "text": "Pour", "duration_s": 0}
], "edges": [[1, "2"], [1, "a.b"], ["2", 2.5]]}"#;

#[test]
fn ids_texts_and_uses_come_back_as_given() {
    for text in [TEA.to_owned(), format!("\u{feff}{}", TEA.replace('\n', "\r\n"))] {
        let activity = load("tea.JSON", &text).unwrap();
        let steps = activity.steps();
        assert_eq!(json!(steps.iter().map(|step| &step.written_id).collect::<Vec<_>>()), json!([1, "2", "a.b", 2.5]));
        assert_eq!((activity.title(), steps[0].text.as_str()), ("Tea", "Fill the {big} \"kettle\""));
        assert_eq!(steps.iter().map(|step| step.seconds).collect::<Vec<_>>(), [5.0, 60.5, 10.0, 0.0]);
        assert_eq!((&steps[0].uses, &steps[1].uses), (&vec![(PERSON, 1)], &vec![(1, 1)]));
        assert_eq!(steps.iter().map(|step| step.wait.is_some()).collect::<Vec<_>>(), [false, true, true, false]);
        assert_eq!(activity.needs(&steps[3]).map(|step| &step.id).collect::<Vec<_>>(), ["tea.2"]);
    }
}

#[test]
fn waits_take_their_time_and_share_a_resource_in_turn() {
    let tracker = Tracker::new(Arc::new(load("tea.json", TEA).unwrap()), []);
    let policy = Policy::new(Sequence::Written, Presentation::Manual);
    let mut assistant = Assistant::new(tracker, UserModel::default(), policy);
    let mut left_at = |now_s: f64, confirmed: &str| {
        assistant.confirm(confirmed);
        assistant.advance(now_s);
        assistant.tracker().left().count()
    };
    assert_eq!([left_at(0.0, ""), left_at(100.0, ""), left_at(100.0, "tea.1")], [4, 4, 3]);
    assert_eq!([left_at(160.0, ""), left_at(160.5, ""), left_at(170.0, ""), left_at(170.5, "")], [3, 2, 2, 1]);
    assert_eq!(left_at(171.0, "tea.2.5"), 0);
}

#[test]
fn confirming_a_step_before_its_need_is_a_mistake() {
    let mut tracker = Tracker::new(Arc::new(load("tea.json", TEA).unwrap()), []);
    let changes = tracker.confirm("tea.2.5");
    assert!(matches!(&changes[0], Change::Mistake(it) if it.kind == "wrong_order" && it.step == Some("tea.2".into())));
    assert_eq!(changes[1], Change::StepDone { step: "tea.2.5".into() });
    assert_eq!(tracker.confirm("tea.2.5"), []);
}

#[test]
fn faults_have_their_lines_in_the_graph() {
    for (from, to, expected) in [
        ("[\"2\", 2.5]", "[\"2\", 7]", "6 an edge names `7`"),
        ("[\"2\", 2.5]", "[\"2\", 2.5], [2.5, 1]", "2 these steps wait for each other in a cycle: 1 needs 2.5 needs 2"),
        ("[\"2\", 2.5]", "[2]", "6 an edge is not a pair"),
        ("60.5", "-1", "3 step `2`: `duration_s` is no duration"),
        ("\"duration_s\": 5", "\"duration\": 5", "2 unknown key `duration` Did you mean `duration_s`?"),
        ("1}, \"note\"", "2}, \"note\"", "4 step `a.b`: it uses 2 of `kettle`, whose capacity is 1"),
        ("{\"kettle\": 1}, \"note", "{\"ketle\": 1}, \"note", "4 step `a.b`: `ketle` is not in `resources`"),
        ("\"duration_s\": 0}", "\"duration_s\": 0},", "6 the JSON cannot be read"),
        ("{\"id\": 2.5,", "{\"id\": 1}, {\"id\": 2.5,", "5 two steps of `tea` are called `1`"),
        ("\"id\": 2.5, ", "", "5 a step has no `id`"),
    ] {
        let found = problems("tea.json", &TEA.replace(from, to));
        assert!(found.len() == 1 && found[0].starts_with(expected), "{found:?}");
    }
}

#[sightline_public_data::test]
fn every_shared_graph_keeps_its_ids_and_edges() {
    let files = shared("scheduling").into_iter().chain(shared("captaincook/graphs"));
    for path in files.filter(|path| path.extension().is_some_and(|extension| extension == "json")) {
        let text = std::fs::read_to_string(&path).unwrap();
        let (graph, activity): (Value, _) = (serde_json::from_str(&text).unwrap(), load("graph.json", &text).unwrap());
        let ids: Vec<&Value> = graph["steps"].as_array().unwrap().iter().map(|step| &step["id"]).collect();
        assert_eq!(json!(activity.steps().iter().map(|step| &step.written_id).collect::<Vec<_>>()), json!(ids));
        let edges = activity.steps().iter().flat_map(|step| {
            activity.needs(step).map(move |need| json!([need.written_id, step.written_id]).to_string())
        });
        let given = graph["edges"].as_array().unwrap().iter().map(Value::to_string);
        assert_eq!(edges.collect::<std::collections::BTreeSet<_>>(), given.collect(), "{}", path.display());
    }
}
