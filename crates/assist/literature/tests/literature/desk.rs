//! The server's routes: clips, the outline with its history, two tabs, exports, and what is refused.

use std::fs;

use serde_json::{Value, json};
use sightline_literature::Server;

use crate::{
    Lab, assert_says,
    mock::{Mock, reply},
    reading::TEI,
    restore, sample,
    tab::Tab,
};

const TITLE: &str = "Eyes & {Hands} at 100%";

#[test]
fn every_edit_is_kept_logged_undone_and_redone() {
    let lab = Lab::new();
    let tab = Tab::open(&lab);
    let (a, d) = (tab.create(0, "a"), tab.create(0, "d"));
    let (b, _) = (tab.create(a, "b"), tab.create(a, "c"));
    let steps = [
        (json!({ "type": "move", "node": d, "place": { "parent": a, "before": b } }), "a(d b c)"),
        (json!({ "type": "move", "node": b, "place": { "parent": d } }), "a(d(b) c)"),
        (json!({ "type": "edit", "node": b, "was": "b", "text": " =e\n" }), "a(d(=e) c)"),
        (json!({ "type": "merge", "node": a }), "d(=e) c"),
        (json!({ "type": "remove", "node": d }), "c"),
    ];
    for (edit, outline) in &steps {
        assert_eq!((tab.edit(edit.clone()), tab.outline().as_str()), (200, *outline));
    }
    // Another process finds it all, history included, though the first never closed the file.
    let tab = Tab::open(&lab);
    for outline in ["d(=e) c", "a(d(=e) c)", "a(d(b) c)", "a(d b c)", "a(b c) d", "a(b) d", "a d", "a", ""] {
        assert_eq!((tab.edit(json!({ "type": "undo" })), tab.outline().as_str()), (200, outline));
    }
    assert_eq!([tab.edit(json!({ "type": "undo" })), tab.edit(json!({ "type": "redo" }))], [422, 200]);
    assert!(tab.create(a, "f") > b && tab.outline() == "a(f)" && tab.edit(json!({ "type": "redo" })) == 422);

    let log = tab.get("export/actions.csv");
    let rows = Vec::from_iter(csv::Reader::from_reader(log.as_bytes()).into_records().map(Result::unwrap));
    assert!(
        log.starts_with("user,time,type,details\n") && rows.iter().all(|row| &row[0] == "P01" && row[1].ends_with('Z'))
    );
    assert_eq!(
        Vec::from_iter(rows[3..10].iter().map(|row| &row[2])),
        ["create", "move", "move", "edit", "merge", "remove", "undo"]
    );
    assert_eq!(serde_json::from_str::<Value>(&rows[6][3]).unwrap(), json!({ "node": b, "was": "b", "text": "=e" }));
}

#[test]
fn a_change_that_changes_nothing_keeps_redo_and_is_not_logged() {
    let lab = Lab::new();
    let tab = Tab::open(&lab);
    let (a, b, _) = (tab.create(0, "a"), tab.create(0, "b"), tab.create(0, "c"));
    tab.edit(json!({ "type": "undo" }));
    let before = tab.state();
    let idle = [
        json!({ "type": "edit", "node": a, "was": "a", "text": " a " }),
        json!({ "type": "move", "node": a, "place": { "parent": 0, "before": a } }),
        json!({ "type": "move", "node": a, "place": { "parent": 0, "before": b } }),
        json!({ "type": "move", "node": b, "place": { "parent": 0 } }),
    ];
    for edit in idle {
        assert_eq!((tab.edit(edit), tab.state()), (200, before.clone()));
    }
    assert_eq!((tab.edit(json!({ "type": "redo" })), tab.outline().as_str()), (200, "a b c"));
}

#[test]
fn a_stale_tab_adds_to_the_outline_but_takes_nothing_away() {
    let lab = Lab::new();
    let tab = Tab::open(&lab);
    let a = tab.create(0, "a");
    let (stale, b) = (tab.state()["revision"].take(), tab.create(a, "b"));
    assert_eq!(tab.edit(json!({ "type": "edit", "node": a, "was": "a", "text": "A" })), 200);
    let refused = [
        (json!({ "type": "remove", "node": a, "revision": stale }), 409),
        (json!({ "type": "undo", "revision": stale }), 409),
        (json!({ "type": "edit", "node": a, "was": "a", "text": "mine" }), 409),
        (json!({ "type": "move", "node": b, "place": { "parent": 99 } }), 409),
        (json!({ "type": "move", "node": a, "place": { "parent": b } }), 422),
        (json!({ "type": "create", "place": { "parent": a }, "text": " " }), 422),
        (json!({ "type": "import", "place": { "parent": a }, "search": 1, "thread": [0] }), 422),
    ];
    for (edit, status) in refused {
        assert_eq!((tab.edit(edit), tab.outline().as_str()), (status, "A(b)"));
    }
    let deepest = (2..12).fold(b, |parent, _| tab.create(parent, "x"));
    assert_eq!(tab.edit(json!({ "type": "create", "place": { "parent": deepest }, "text": "x" })), 422);
}

#[test]
fn exports_rank_references_by_use_and_keep_text_as_text() {
    let lab = Lab::new();
    let tab = Tab::open(&lab);
    let ((whole, three), (part, two)) = (tab.clip(TITLE, "Selecting", "3]."), tab.clip(TITLE, "causes", "3]."));
    assert_eq!([three, two], [3, 2]);
    let (first, second) = (tab.create(0, sample::HOSTILE), tab.create(0, "Errors"));
    tab.post("outline", json!({ "type": "import_clip", "clip": whole, "place": { "parent": first } }));
    let node =
        tab.post("outline", json!({ "type": "import_clip", "clip": part, "place": { "parent": second } }))["node"]
            .take();
    tab.post(
        "outline",
        json!({ "type": "edit", "node": node, "was": "causes unintended selections [2, 3].", "text": "It errs" }),
    );

    let markdown = tab.get("export/outline.md");
    assert_says(
        &markdown,
        "## \\<img src=x onerror=alert(1)\\> \\& \\{50%\\}\n\n- “Selecting by gaze with a dwell time is fast \
            \\[1\\], but",
    );
    assert_says(
        &markdown,
        "- It errs (edited, after [@eyeshands] (PDF page 1), citing [@author2009adaptive; @author2011gaze])",
    );
    let bibtex = tab.get("export/references.bib");
    let keys = Vec::from_iter(bibtex.lines().filter_map(|line| line.strip_prefix("@misc{")));
    assert_eq!(keys, ["eyeshands,", "author2009adaptive,", "author2011gaze,", "author2008dwell,"]);
    assert_says(&bibtex, r"title = {{Eyes \& \textbraceleft{}Hands\textbraceright{} at 100\%}},");
    assert_says(
        &bibtex,
        "author = {A. Author and B. Author},\n  title = {{Dwell time selection with an eye tracker}},\n  year = \
            {2008},",
    );
}

#[test]
fn the_sheet_counts_what_each_node_holds_and_has_no_formula() {
    let lab = Lab::new();
    let tab = Tab::open(&lab);
    let (clip, _) = tab.clip(TITLE, "causes", "3].");
    let outer = tab.create(0, "=SUM(A1)");
    for parent in [tab.create(outer, "Errors"), 0] {
        tab.post("outline", json!({ "type": "import_clip", "clip": clip, "place": { "parent": parent } }));
    }
    let excerpt =
        "excerpt,\"causes unintended selections [2, 3].\",eyeshands author2009adaptive author2011gaze,0,1,3,,";
    assert_eq!(
        Vec::from_iter(tab.get("export/outline.csv").lines()),
        [
            "level,kind,text,papers,threads,excerpts,references,rating,comment",
            "0,outline,Your outline,,2,2,3,,",
            "1,thread,'=SUM(A1),,1,1,3,,",
            "2,thread,Errors,,0,1,3,,",
            format!("3,{excerpt}").as_str(),
            format!("1,{excerpt}").as_str(),
        ]
    );
}

#[test]
fn a_search_replaces_printed_entries_and_the_clipped_paper_by_their_records() {
    let lab = Lab::new();
    let tab = Tab::open(&lab);
    let (clip, _) = tab.clip(sample::papers()[8][0], "Selecting", "3].");
    tab.post("outline", json!({ "type": "import_clip", "clip": clip, "place": { "parent": 0 } }));
    tab.search(&clip);
    let references = tab.state()["references"].take();
    let ids = Vec::from_iter(references.as_array().unwrap().iter().map(|it| &it["paper"]["id"]));
    assert_eq!(ids, ["p8", "p0", "p1", "p3"]);
}

#[test]
fn a_clip_cites_what_grobid_saw_under_it() {
    let (mut lab, grobid) = (Lab::new(), Mock::start(|_| reply(200, TEI)));
    lab.setup.settings.grobid_url = Some(grobid.address.clone());
    let tab = Tab::open(&lab);
    assert_eq!([tab.clip(TITLE, "Selecting", "3].").1, tab.clip(TITLE, "causes", "3].").1], [1, 0]);
}

#[test]
fn bibtex_has_the_volume_number_and_pages() {
    let (mut lab, grobid) = (Lab::new(), Mock::start(|_| reply(200, TEI)));
    lab.setup.settings.grobid_url = Some(grobid.address.clone());
    let tab = Tab::open(&lab);
    let (clip, _) = tab.clip(TITLE, "Selecting", "3].");
    tab.post("outline", json!({ "type": "import_clip", "clip": clip, "place": { "parent": 0 } }));
    assert_says(tab.get("export/references.bib"), "volume = {7},\n  number = {2},\n  pages = {12--19},");
}

#[test]
fn other_sites_and_unusable_files_are_refused() {
    let lab = Lab::new();
    let tab = Tab::open(&lab);
    for (name, value) in [
        ("host", "example.org"),
        ("host", "localhost.example.org"),
        ("origin", "http://localhost:1"),
        ("origin", "null"),
        ("sec-fetch-site", "cross-site"),
    ] {
        assert_eq!(
            tab.agent.get(tab.server.url() + "api/news").header(name, value).call().unwrap().status(),
            403,
            "{name}: {value}"
        );
    }
    let (status, message) = tab.send("documents", &sample::scan());
    assert!(status == 422 && message.contains("scanned") && tab.state()["documents"] == json!([]));
    let port = tab.server.url().trim_end_matches('/').rsplit(':').next().unwrap().parse().unwrap();
    assert_says(Server::start(port, &lab.path("data"), "P01", lab.setup.clone()).err().unwrap(), "--port");
}

#[test]
fn a_desk_of_version_1_is_read_and_a_newer_or_foreign_file_is_left_alone() {
    let lab = Lab::new();
    let path = lab.path("data/literature/desk.sqlite");
    let connection = restore("desk-1.sql", &path);
    let tab = Tab::open(&lab);
    assert_eq!(tab.edit(json!({ "type": "import", "place": { "parent": 1 }, "search": 1, "thread": [0] })), 200);
    assert_eq!(tab.outline(), "Mine(Dwell time(It is fast [1].))");
    assert_says(tab.get("export/references.bib"), "@article{oak2008dwell,");
    assert_eq!(tab.state()["clips"][0][1]["excerpt"]["text"], "A note");

    let start = || Server::start(0, &lab.path("data"), "P01", lab.setup.clone()).err().unwrap();
    connection.pragma_update(None, "user_version", 3).unwrap();
    assert_says(start(), "is of version 3");
    connection.pragma_update(None, "user_version", 0).unwrap();
    assert_says(start(), "another program's database");
    drop((tab, connection));
    fs::write(&path, "My notes, which are no database").unwrap();
    assert_says(start(), "desk.sqlite cannot be used");
    assert_eq!(fs::read_to_string(&path).unwrap(), "My notes, which are no database");
}
