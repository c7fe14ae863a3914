//! The entries of references: their keys, what is merged into them, corrections, and which PDF is whose.

use serde_json::{Value, json};

use crate::{
    Lab, assert_says, restore,
    sample::{self, column, pdf},
    tab::Tab,
};

/// Each key with its title, sorted.
fn keys(tab: &Tab) -> Vec<String> {
    let bibtex = tab.get("export/references.bib");
    let entries = bibtex.split("\n@").map(|entry| {
        let between = |start, end| entry.split_once(start).unwrap().1.split_once(end).unwrap().0;
        format!("{}: {}", between("{", ","), between("title = {{", "}}"))
    });
    let mut entries = Vec::from_iter(entries);
    entries.sort();
    entries
}

#[test]
fn a_key_stays_with_its_paper_whatever_is_added_or_removed() {
    // In one of the two orders the later paper has the earlier id.
    for titles in [["Dwell Time in Cars", "Dwell Time at Home"], ["Dwell Time at Home", "Dwell Time in Cars"]] {
        let lab = Lab::new();
        let tab = Tab::open(&lab);
        let [first, second] = titles.map(|title| tab.clip(title, "Assistants", "free.").0);
        let (node, _) = (tab.import(&first), tab.import(&second));
        let both = [format!("dwelltime-2: {}", titles[1]), format!("dwelltime: {}", titles[0])];
        assert_eq!(keys(&tab), both);
        tab.edit(json!({ "type": "remove", "node": node }));
        assert_eq!(keys(&Tab::open(&lab)), both[..1]);
        tab.import(&first);
        assert_eq!(keys(&tab), both);
    }
}

#[test]
fn papers_of_one_title_by_different_authors_get_keys_of_their_own() {
    let lab = Lab::new();
    let tab = Tab::open(&lab);
    for author in ["Ann Oak", "Bo Elm", "A. Oak"] {
        let text = "Trees have been known to grow for a long time.\n".repeat(6);
        let page = column(72.0, 72.0, &format!("!Growth of Trees\n\n{author}\n\n#Abstract\n{text}"));
        tab.import(&tab.drag(&tab.read(&pdf(&[page], "")), "have", "grow")["clip"]);
    }
    assert_eq!(keys(&tab), ["elmgrowth: Growth of Trees", "oakgrowth: Growth of Trees"]);
}

#[test]
fn a_search_keeps_keys_and_only_adds_to_entries() {
    let lab = Lab::new();
    let tab = Tab::open(&lab);
    let (clip, _) = tab.clip("Choosing with the Eyes", "Selecting", "[1],");
    tab.import(&clip);
    let change = |from: &str, to: &str| lab.rewrite("papers.jsonl", |text| text.replace(from, to));
    change(r#""id":"p0""#, r#""id":"p0","venue":"Eyes""#);
    tab.search(&clip);
    let entry = "@article{author2008dwell,\n  author = {A. Author and B. Author},\n  title = {{Dwell Time Selection \
        with an Eye Tracker}},\n  journal = {Eyes},";
    assert_says(tab.get("export/references.bib"), entry);
    // The next record is longer, but has no venue.
    change(r#""venue":"Eyes""#, r#""doi":"10.1000/a-long-name-for-a-paper""#);
    tab.search(&clip);
    assert_says(tab.get("export/references.bib"), entry);
    assert_says(tab.get("export/references.bib"), "doi = {10.1000/a-long-name-for-a-paper}");
}

#[test]
fn a_correction_is_checked_keeps_the_key_and_outlasts_a_search() {
    let lab = Lab::new();
    let tab = Tab::open(&lab);
    let (clip, _) = tab.clip("Choosing with the Eyes", "Selecting", "[1],");
    tab.import(&clip);
    let path = "references/author2008dwell";
    for bad in [json!({ "year": "soon" }), json!({ "title": " " }), json!({ "doi": "none" }), json!({ "id": "p9" })] {
        assert_eq!(tab.send(path, bad.to_string().as_bytes()).0, 422, "{bad}");
    }
    assert_eq!(tab.send("references/none", br#"{"year":"2001"}"#).0, 422);
    tab.post(path, json!({ "authors": ["Oak, Ann", " "], "year": "2007" }));
    tab.post(path, json!({ "pages": "1-10" }));
    tab.search(&clip);
    assert_says(
        Tab::open(&lab).get("export/references.bib"),
        "@misc{author2008dwell,\n  author = {Oak, Ann},\n  title = {{Dwell Time Selection with an Eye Tracker}},\n  \
            pages = {1--10},\n  year = {2007},\n}",
    );
    assert_says(tab.get("export/outline.md"), "- `author2008dwell` Oak, Ann. 2007. Dwell");
}

#[test]
fn a_desk_of_version_1_keeps_the_keys_that_it_exported() {
    let (lab, file) = (Lab::new(), "data/literature/desk.sqlite");
    restore("desk-1.sql", &lab.path(file));
    restore("desk-1-keys.sql", &lab.path(file));
    let tab = Tab::open(&lab);
    let mut known = vec!["gazetyping2009: Gaze Typing", "oak2008dwell-2: Dwell Typing", "oak2008dwell: Dwell Time"];
    assert_eq!(keys(&tab), known);
    assert_says(tab.get("export/references.bib"), "{gazetyping2009,\n  author = {B. Elm},");
    assert_eq!(tab.edit(json!({ "type": "redo" })), 200);
    known.insert(2, "oak2008dwell-3: Dwell Again");
    assert_eq!(keys(&tab), known);
}

#[test]
fn a_desk_of_version_2_is_read_and_a_work_with_two_keys_answers_to_both() {
    let lab = Lab::new();
    restore("desk-2.sql", &lab.path("data/literature/desk.sqlite"));
    let tab = Tab::open(&lab);
    assert_eq!(keys(&tab), ["oak2007dwell: Dwell Time", "oak2008dwell: Dwell Time"]);
    assert_eq!(tab.get("export/references.bib").matches("author = {Ann Oak}").count(), 2);
    let state = tab.state();
    assert_eq!(state["references"].as_array().unwrap().len(), 1);
    assert_eq!(state["clips"][0][1]["stretches"], json!([[4, 5], [9, 9]]));
}

#[test]
fn any_paper_of_a_search_can_be_added_by_its_title() {
    let lab = Lab::new();
    restore("desk-1.sql", &lab.path("data/literature/desk.sqlite"));
    let tab = Tab::open(&lab);
    let add = |id| tab.edit(json!({ "type": "import_paper", "place": { "parent": 1 }, "search": 1, "paper": id }));
    assert_eq!([add("p0"), add("p9")], [200, 422]);
    assert_eq!((tab.outline().as_str(), &*keys(&tab)[0]), ("Mine(Dwell Time)", "oak2008dwell: Dwell Time"));
}

fn authors_and_year(tab: &Tab, pdf: &[u8]) -> (String, Value) {
    tab.read(pdf);
    let paper = tab.state()["documents"][0][1].take();
    let names = paper["authors"].as_array().unwrap().iter().map(|name| name.as_str().unwrap());
    (Vec::from_iter(names).join("; "), paper["year"].clone())
}

#[test]
fn a_file_gives_its_authors_and_year() {
    let lab = Lab::new();
    let tab = Tab::open(&lab);
    let heads = [
        (
            "Ann Oak^1^, Bo van Elm^2^ and C. D. Fir\nUniversity of Trees, Green Bay",
            "~Copyright 2021 by us",
            json!(2021),
        ),
        ("ANN OAK, Tree University, USA\nBo van Elm\nC. D. Fir", "~Proceedings of Trees 2019, pages 1-9", json!(2019)),
        ("Ann Oak, Bo van\nElm, C. D. Fir", "~As Pine said in 2001.", Value::Null),
    ];
    for (names, foot, year) in heads {
        let text = "Trees have been known to grow since 1999 at the latest.\n".repeat(6);
        let page = column(72.0, 72.0, &format!("!On the Growth of Trees\n\n{names}\n\n#Abstract\n{text}\n{foot}"));
        assert_eq!(authors_and_year(&tab, &pdf(&[page], "")), ("Ann Oak; Bo van Elm; C. D. Fir".into(), year));
    }
    assert_eq!(authors_and_year(&tab, &sample::paper("No One Wrote This")), (String::new(), Value::Null));
}

#[sightline_public_data::test]
fn published_papers_give_their_authors_and_year() {
    let papers = [
        ("papers/ammar2018_authoryear_2col.pdf", "Waleed Ammar", 23, 2018),
        ("papers/tully2010_numeric_2col.pdf", "Nuala E. Tully", 4, 2010),
        ("service-samples/grobid/acl-2020-specter.pdf", "Arman Cohan", 5, 2020),
        ("service-samples/grobid/jner-2016-fes.pdf", "Cristiano De Marchis", 5, 2016),
    ];
    let lab = Lab::new();
    let tab = Tab::open(&lab);
    for (name, first, count, year) in papers {
        let (authors, own) = authors_and_year(&tab, &std::fs::read(sightline_public_data::path!(name)).unwrap());
        assert!(authors.starts_with(first) && authors.split("; ").count() == count && own == year, "{authors} {own}");
    }
}

#[test]
fn a_pdf_is_a_papers_file_only_if_it_bears_its_title() {
    let lab = Lab::new();
    let tab = Tab::open(&lab);
    let (clip, _) = tab.clip("Choosing with the Eyes", "Selecting", "[1],");
    tab.search(&clip);
    let before = tab.state()["documents"].take();
    // Each of these also has the title among its references.
    for title in ["Choosing with the Eyes", "Dwell Time Selection with a Head Tracker", "Dwell Time Selection"] {
        let (status, message) = tab.send("documents?paper=p0", &sample::paper(title));
        assert_eq!((status, &tab.state()["documents"]), (422, &before), "{title}");
        assert_says(message, &format!("this PDF is “{title}”, and not “Dwell Time Selection with an Eye Tracker”"));
    }
    let own = "!Dwell time selection with an eye-tracker:\n!A study\n\n";
    let text = "It is the paper itself, and has some lines of text.\n".repeat(9);
    let pages = [column(72.0, 72.0, "!The Repository of Examples"), column(72.0, 72.0, &format!("{own}{text}"))];
    assert_eq!(tab.send("documents?paper=p0", &pdf(&pages, "")).0, 200);
    assert_eq!(tab.state()["documents"][0][1]["id"], "p0");
}
