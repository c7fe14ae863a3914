//! A local corpus, as people save it, and the neighbourhood in it.

use std::fs;

use serde_json::json;
use sightline_literature::{Graph, read_notes};

use crate::{Lab, assert_says, fixture, query, sample::CLIP};

fn graph(lab: &Lab) -> Graph {
    query(CLIP, &["p0"]).neighbourhood(&lab.setup, &|_| true).unwrap()
}

#[test]
fn a_corpus_reads_the_same_however_it_was_saved() {
    let (plain, lab) = (graph(&Lab::new()), Lab::new());
    lab.rewrite("papers.jsonl", |text| {
        format!(
            "\u{feff}{}",
            text.replace("\"title\"", "\"Title\"").replace("2008", "\"2008\"").replace('\n', "\r\n \r\n")
        )
    });
    lab.rewrite("citations.jsonl", |text| text.replace("\"cited\":\"p", "\"cited\":\" P").repeat(2).trim_end().into());
    let saved = graph(&lab);
    assert_eq!((saved.papers, saved.citations), (plain.papers, plain.citations));
}

#[test]
fn a_corpus_may_give_volume_issue_and_pages() {
    let lab = Lab::new();
    lab.rewrite("papers.jsonl", |text| text.replacen('{', r#"{"volume": 10.0, "issue": 2, "pages": "12-19", "#, 1));
    let seed = graph(&lab).papers.remove(0);
    assert_eq!([seed.volume, seed.issue, seed.pages], ["10", "2", "12-19"]);
}

#[test]
fn a_fault_is_named_with_its_file_and_line() {
    let faults = [
        ("papers.jsonl", "{\"id\": \"x\", \"title\": \"Cut", "papers.jsonl:2: the line is not a JSON object"),
        ("papers.jsonl", "{\"title\": \"No id\"}", "papers.jsonl:2: `id` is missing"),
        ("papers.jsonl", "{\"id\": 7, \"title\": \"T\", \"year\": \"soon\"}", "papers.jsonl:2: `year` is `soon`"),
        ("citations.jsonl", "{\"source\": \"p1\", \"cited\": \"p0\"}", "citations.jsonl:2: `citing` is missing"),
        ("citations.jsonl", &"[".repeat(2 << 20), "citations.jsonl:2: the line is longer than 1 MiB"),
    ];
    for (file, line, message) in faults {
        let lab = Lab::new();
        lab.rewrite(file, |text| text.replacen('\n', &format!("\n{line}\n"), 1));
        assert_says(query(CLIP, &["p0"]).neighbourhood(&lab.setup, &|_| true).unwrap_err(), message);
    }
    let mut lab = Lab::new();
    assert_says(
        query(CLIP, &["p0", "p99"]).run(&lab.setup, &|_| true).unwrap_err(),
        "the seed `p99` is not in the corpus",
    );
    assert_says(query(" ", &["p0"]).run(&lab.setup, &|_| true).unwrap_err(), "empty");
    lab.setup.settings.literature_corpus = None;
    assert_says(query(CLIP, &["p0"]).run(&lab.setup, &|_| true).unwrap_err(), "--corpus");
}

#[test]
fn each_of_two_hops_keeps_the_fifty_most_cited_in_both_directions() {
    let lab = Lab::new();
    let mut edges = vec![
        ("far".to_owned(), "beside".to_owned()),
        ("beside".into(), "old59".into()),
        ("new00".into(), "older".into()),
    ];
    for at in 0..60 {
        edges.extend([("seed".into(), format!("old{at:02}")), (format!("new{at:02}"), "seed".into())]);
        // Each of the last fifty is cited once more.
        edges.extend((at >= 10).then(|| (format!("fan{at:02}"), format!("old{at:02}"))));
    }
    let ids = std::collections::BTreeSet::from_iter(edges.iter().flat_map(|(a, b)| [a, b]));
    fs::write(
        lab.path("papers.jsonl"),
        String::from_iter(ids.iter().map(|id| format!("{}\n", json!({ "id": id, "title": id })))),
    )
    .unwrap();
    fs::write(
        lab.path("citations.jsonl"),
        String::from_iter(edges.iter().map(|(a, b)| format!("{}\n", json!({ "citing": a, "cited": b })))),
    )
    .unwrap();
    let graph = query("nothing matches", &["seed", "SEED"]).neighbourhood(&lab.setup, &|_| true).unwrap();
    let count = |start: &str| graph.papers.iter().filter(|paper| paper.id.starts_with(start)).count();
    assert_eq!(
        ["seed", "old0", "old1", "new", "fan", "beside", "older", "far"].map(count),
        [1, 0, 10, 50, 50, 1, 1, 0]
    );
}

#[test]
fn notes_of_version_1_are_clips() {
    let path = fixture("notes-1.json");
    assert_eq!(read_notes(&path, &[2]).unwrap(), ["smart glasses, walking"]);
    assert_eq!(read_notes(&path, &[]).unwrap().len(), 2);
    assert_says(read_notes(&path, &[3]).unwrap_err(), "has no note 3");
    assert_says(read_notes(&fixture("papers.txt"), &[]).unwrap_err(), "papers.txt:1: these are not Sightline's notes");
}
